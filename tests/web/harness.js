// Runs the real server, real nc and real Chromium. KLOTSKI names the binary, and CHROMIUM the
// browser if it is not on the PATH. With LIVE_FILES=1, scripts and styles come from the checkout, so
// that an edit needs no build.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = resolve(dirname(fileURLToPath(import.meta.url)), "../..");
const BINARY = resolve(process.env.KLOTSKI ?? join(ROOT, "target/debug/klotski"));
export const PHONE = {
  viewport: { width: 320, height: 568 },
  hasTouch: true,
  isMobile: true,
  deviceScaleFactor: 2,
};
export const DESKTOP = { viewport: { width: 1280, height: 760 } };

export const CHROMIUM =
  process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();

export function launch() {
  // Playwright turns the back/forward cache off, but players have it.
  return chromium.launch({
    executablePath: CHROMIUM,
    ignoreDefaultArgs: ["--disable-back-forward-cache"],
  });
}

export class Server {
  static async start(files = {}) {
    const server = new Server();
    server.folder = mkdtempSync(join(tmpdir(), "klotski-"));
    for (const [file, content] of Object.entries(files)) server.write(file, content);
    await server.run();
    return server;
  }

  write(file, content) {
    mkdirSync(dirname(join(this.folder, file)), { recursive: true });
    writeFileSync(join(this.folder, file), content);
  }

  /** On the ports that it had before, if any. */
  async run() {
    const flags = [
      "--listen",
      `127.0.0.1:${this.port ?? 0}`,
      "--web",
      `127.0.0.1:${this.webPort ?? 0}`,
    ];
    this.process = spawn(BINARY, flags, { cwd: this.folder });
    this.log = "";
    this.process.stderr.on("data", (data) => {
      this.log += data;
    });
    await eventually(() => this.log.includes("listening on"));
    [this.port, this.webPort] = ["listening", "web"].map((what) =>
      Number(this.log.match(`${what} on 127.0.0.1:(\\d+)`)[1]),
    );
    this.url = `http://127.0.0.1:${this.webPort}`;
  }

  async stop(signal = "SIGTERM") {
    this.process.kill(signal);
    await once(this.process, "exit");
  }

  async close() {
    await this.stop();
    rmSync(this.folder, { recursive: true });
  }

  admin(order) {
    return execFileSync(BINARY, ["admin", ...order.split(" ")], { cwd: this.folder }).toString();
  }

  /** A player in JSON mode, through nc. */
  async nc(name) {
    const process = spawn("nc", ["127.0.0.1", this.port]);
    const heard = [];
    createInterface(process.stdout).on(
      "line",
      (line) => line.startsWith("{") && heard.push(JSON.parse(line)),
    );
    const take = async (isWanted) => {
      await eventually(() => heard.some(isWanted));
      return heard.splice(heard.findIndex(isWanted), 1)[0];
    };
    const ask = async (line) => {
      process.stdin.write(`${line}\n`);
      const reply = await take((object) => "ok" in object);
      assert.ok(reply.ok, `${line}: ${JSON.stringify(reply)}`);
      return reply;
    };
    this.process.once("exit", () => process.kill());
    await ask("mode json");
    if (name) await ask(`name ${name}`);
    const way = async () => solution((await ask("export grid")).text);
    return { ask, way, event: (kind) => take((object) => object.event === kind) };
  }
}

/** A shortest way, found outside any session. */
export function solution(puzzle) {
  return JSON.parse(execFileSync(BINARY, ["solve", "--json", puzzle])).solution.split(" ");
}

export async function eventually(holds) {
  for (const began = Date.now(); !(await holds()); await new Promise((go) => setTimeout(go, 20))) {
    assert.ok(Date.now() - began < 30000, `it never happened: ${holds}`);
  }
}

/** The network between a browser and the server, which can be slowed, silenced or cut. */
export async function network(server, delay = 0) {
  const sockets = new Set();
  const net = { isDown: false, received: 0 };
  const listener = createServer({ allowHalfOpen: true }, (near) => {
    if (net.isDown) return near.destroy();
    const far = connect(server.webPort, "127.0.0.1");
    far.on("data", (data) => {
      net.received += data.length;
    });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from.setNoDelay());
      from.on("data", (data) => setTimeout(() => from.isSilent || to.write(data), delay));
      from.on("end", () => setTimeout(() => from.isSilent || to.end(), delay));
      from.on("error", () => from.isSilent || to.destroy());
    }
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  net.url = `http://127.0.0.1:${listener.address().port}`;
  /** As a phone loses its signal: neither end is told. */
  net.silence = () => {
    for (const socket of sockets) socket.isSilent = true;
  };
  net.cut = () => {
    net.isDown = true;
    for (const socket of sockets) socket.destroy();
  };
  net.close = () => {
    net.cut();
    listener.close();
  };
  return net;
}

/** A browser of one's own. Whatever it complains of is in `faults`. */
export async function visitor(browser, device, more = {}) {
  const context = await browser.newContext({ ...device, locale: "en-GB", ...more });
  context.setDefaultTimeout(30000);
  context.faults = [];
  context.on("weberror", (fault) => context.faults.push(fault.error().stack));
  context.on(
    "console",
    (line) =>
      /Content.Security|Trusted|attribute/i.test(line.text()) && context.faults.push(line.text()),
  );
  if (process.env.LIVE_FILES) {
    await context.route("**/assets/**", (route) => {
      const file = new URL(route.request().url()).pathname.split("/").slice(3).join("/");
      if (file !== "style.css")
        return route.fulfill({ path: join(ROOT, "web", file.replace("bundle.js", "main.js")) });
      const sheets = ["base", "parts", "tables", "board", "game"].map((name) =>
        readFileSync(join(ROOT, `web/${name}.css`)),
      );
      return route.fulfill({ contentType: "text/css", body: sheets.join("") });
    });
  }
  const page = await context.newPage();
  page.touch = device.hasTouch && (await context.newCDPSession(page));
  return page;
}

/** The pieces as they are drawn, in the form of a grid. */
export function drawn(page) {
  return page.evaluate(() => {
    const rows = Array.from({ length: 5 }, () => Array(4).fill("."));
    document.querySelectorAll(".stage .piece").forEach((piece, index) => {
      const [col, row] = piece.style.transform.match(/-?[\d.]+/g).map((pixels) => pixels / 100);
      const { width, height } = piece.querySelector(".top").getBBox();
      for (let down = 0; down < height / 100; down++) {
        for (let across = 0; across < width / 100; across++)
          rows[row + down][col + across] = "ABCDEFGHIJKLMNOP"[index];
      }
    });
    return rows.map((row) => row.join("")).join("/");
  });
}

/** The points that a pointer goes through to make `move`, such as `8dr`. */
export async function track(page, move) {
  const [, number, steps] = move.match(/(\d+)(\w+)/);
  const piece = page.locator(`.stage [data-number="${number}"]`);
  const { x, y, cell } = await piece.evaluate(async (node) => {
    await Promise.allSettled(document.getAnimations().map((animation) => animation.finished));
    const top = node.querySelector(".top");
    const { x, y } = top.getBBox();
    const across = [50, 150, 250].find((across) =>
      top.isPointInFill(new DOMPoint(x + across, y + 46)),
    );
    const point = new DOMPoint(x + across, y + 46).matrixTransform(node.getScreenCTM());
    return { x: point.x, y: point.y, cell: node.getScreenCTM().a * 100 };
  });
  const points = [{ x, y }];
  for (const step of [...steps].flatMap((step) => [step, step, step])) {
    const last = points.at(-1);
    const [dx, dy] = { u: [0, -1], d: [0, 1], l: [-1, 0], r: [1, 0] }[step];
    points.push({ x: last.x + (dx * cell) / 3, y: last.y + (dy * cell) / 3 });
  }
  return points;
}

/** With a finger where there is one, and otherwise the mouse. */
export function pointer(page) {
  const touch = (type) => (point) =>
    page.touch.send("Input.dispatchTouchEvent", { type, touchPoints: point ? [point] : [] });
  if (page.touch)
    return { down: touch("touchStart"), move: touch("touchMove"), up: touch("touchEnd") };
  const move = ({ x, y }) => page.mouse.move(x, y);
  return {
    down: (point) => move(point).then(() => page.mouse.down()),
    move,
    up: () => page.mouse.up(),
  };
}

export async function stroke(page, [first, ...rest]) {
  const { down, move, up } = pointer(page);
  await down(first);
  for (const point of rest) await move(point);
  await up();
}

export async function drag(page, ...moves) {
  for (const move of moves) await stroke(page, await track(page, move));
}

/** The way from a 4x5 board as it is drawn. */
export async function wayOnScreen(page) {
  const grid = await drawn(page);
  const numbers = await page
    .locator(".stage .piece")
    .evaluateAll((pieces) => pieces.map((piece) => piece.dataset.number));
  // The solver numbers the big piece 0, and the rest in reading order.
  const symbols = [...new Set(grid.replace(/[./]/g, ""))];
  const order = symbols.sort((a, b) => (grid.split(b).length === 5) - (grid.split(a).length === 5));
  return solution(grid).map((move) =>
    move.replace(/\d+/, (number) => numbers[order[number].charCodeAt(0) - 65]),
  );
}

export function hasMoves(page, count) {
  return page.locator(".count.main b").getByText(String(count), { exact: true }).waitFor();
}

export function press(page, name) {
  const roles = ["button", "link"].map((role) =>
    page.locator("main, .dialog, .toasts, .banner").getByRole(role, { name, exact: true }),
  );
  return roles[0].or(roles[1]).last().click();
}
