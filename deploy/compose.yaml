# Two servers, PostgreSQL and HAProxy: POSTGRES_PASSWORD=... docker compose -f deploy/compose.yaml up -d
name: klotski

x-server: &server
  build: {context: .., dockerfile: deploy/Dockerfile}
  # None of these ports is published, so only the other containers reach them.
  command: [serve, --listen, "0.0.0.0:7000", --ssh, "0.0.0.0:7022", --web, "0.0.0.0:7080", --metrics, "0.0.0.0:9700"]
  environment:
    KLOTSKI_DATABASE: postgres://klotski@postgres/klotski
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password}
  configs:
    - {source: settings, target: /etc/klotski/server.toml}
  depends_on:
    postgres: {condition: service_healthy}
  restart: unless-stopped
  # A full server takes a while to store every game. It gives up by itself if the database is away.
  stop_grace_period: 10m

services:
  klotski1: *server
  klotski2: *server

  haproxy:
    image: haproxy:lts
    command: [haproxy, -db, -f, /usr/local/etc/haproxy/haproxy.cfg]
    volumes: ["./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
    ports: ["7000:7000", "7022:7022", "7080:7080"]
    networks:
      default: {ipv4_address: 172.28.70.2}
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: klotski
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, klotski]
      interval: 2s
    restart: unless-stopped

configs:
  settings:
    content: |
      proxy_from = ["172.28.70.2"]
      forwarded_from = ["172.28.70.2"]

networks:
  default:
    ipam:
      config: [{subnet: 172.28.70.0/24, ip_range: 172.28.70.128/25}]

volumes:
  postgres:
