# For other scripts to source: `serve [FLAG...]` runs $KLOTSKI in a fresh folder until the script ends.

folder=$(mktemp -d)
cd "$folder"

serve() {
  "$KLOTSKI" --listen 127.0.0.1:0 "$@" 2>log &
  server=$!
  trap 'kill $server; wait $server; rm -rf "$folder"' EXIT
  for _ in $(seq 100); do grep -q 'listening on' log && break; sleep 0.1; done
  port=$(sed -n 's/.*listening on 127.0.0.1://p' log)
}

# The moves in a line of `klotski solve --json`, on stdin.
solution_in() { sed 's/.*"solution":"\([^"]*\)".*/\1/'; }
