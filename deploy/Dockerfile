# From the top of the repository: docker build -f deploy/Dockerfile -t klotski .
FROM rust:1-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo install --locked --path . --root /opt/klotski

FROM debian:bookworm-slim
# sslmode=verify-full checks the database's certificate against these roots.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /opt/klotski/bin/klotski /usr/local/bin/
RUN mkdir -p -m 700 /var/lib/klotski /etc/klotski
RUN chown 7000:7000 /var/lib/klotski /etc/klotski
USER 7000:7000
ENV KLOTSKI_DATA=/var/lib/klotski KLOTSKI_CONFIG=/etc/klotski
VOLUME /var/lib/klotski
EXPOSE 7000
ENTRYPOINT ["klotski"]
CMD ["serve"]
