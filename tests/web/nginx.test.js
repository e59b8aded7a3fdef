// Plays through deploy/nginx.conf, with only its ports and files changed.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { PHONE, ROOT, Server, drag, eventually, hasMoves, launch, visitor } from "./harness.js";

async function freePort() {
  const listener = createServer();
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const { port } = listener.address();
  listener.close();
  return port;
}

test("the nginx example carries a game over TLS, from the player's own address", async (context) => {
  const server = await Server.start({ "config/server.toml": 'forwarded_from = ["127.0.0.1"]' });
  const { folder } = server;
  const [plain, secure] = [await freePort(), await freePort()];
  const certify =
    "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout privkey.pem -out fullchain.pem";
  execFileSync("openssl", certify.split(" "), { cwd: folder, stdio: "ignore" });
  const example = readFileSync(join(ROOT, "deploy/nginx.conf"), "utf8")
    .replace("listen 80", `listen 127.0.0.1:${plain}`)
    .replace("listen 443", `listen 127.0.0.1:${secure}`)
    .replaceAll("/etc/letsencrypt/live/klotski.example.org", folder)
    .replaceAll(":7080", `:${server.webPort}`);
  const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (use) => `${use}_temp_path ${use};`,
  );
  const settings = "daemon off; master_process off; pid nginx.pid; events {}";
  writeFileSync(
    join(folder, "nginx.conf"),
    `${settings} http { access_log off; ${scratch.join(" ")}\n${example} }`,
  );
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const nginx = spawn("nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], {
    env,
    stdio: "inherit",
  });
  const browser = await launch();
  context.after(async () => {
    await browser.close();
    nginx.kill();
    await once(nginx, "exit");
    await server.close();
  });

  const redirect = () =>
    fetch(`http://127.0.0.1:${plain}/top`, { redirect: "manual" }).catch(() => {});
  await eventually(
    async () => (await redirect())?.headers.get("location") === "https://127.0.0.1/top",
  );
  const page = await visitor(browser, PHONE, { ignoreHTTPSErrors: true });
  await page.goto(`https://127.0.0.1:${secure}`);
  await drag(page, "6d");
  await eventually(() => JSON.parse(server.admin("--json who")).rows[0]?.moves === 1);
  await page.reload();
  await hasMoves(page, 1);
  const cookies = await page.context().cookies();
  assert.deepEqual(
    cookies.map(({ secure, httpOnly }) => [secure, httpOnly]),
    [[true, true]],
  );

  server.admin("ban 127.0.0.2");
  const status = (source) => {
    const flags = `-sk -o /dev/null -w %{http_code} --interface ${source} -H X-Forwarded-For:127.0.0.9`;
    return execFileSync("curl", [
      ...flags.split(" "),
      `https://127.0.0.1:${secure}/top`,
    ]).toString();
  };
  assert.deepEqual(["127.0.0.2", "127.0.0.3"].map(status), ["403", "200"]);
  assert.deepEqual(page.context().faults, []);
});
