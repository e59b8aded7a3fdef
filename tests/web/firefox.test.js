// Plays a level in real Firefox, at a phone's size. FIREFOX names the browser if it is not on the PATH.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Server, eventually } from "./harness.js";
import { remote } from "./remote.js";

const FLAGS = "--headless --no-remote --remote-debugging-port 0 --width 360 --height 700".split(
  " ",
);

test("a level is solved by dragging in Firefox", async (context) => {
  const program = process.env.FIREFOX ?? "firefox-esr";
  const { send, events } = await remote(
    context,
    program,
    (profile) => [...FLAGS, "--profile", profile],
    "/session",
  );
  const server = await Server.start();
  context.after(() => server.close());
  const { capabilities } = await send("session.new", { capabilities: {} });
  context.diagnostic(`Firefox ${capabilities.browserVersion}`);
  await send("session.subscribe", { events: ["log.entryAdded"] });
  const [{ context: tab }] = (await send("browsingContext.getTree", {})).contexts;
  const evaluate = async (read, argument) => {
    const expression = `JSON.stringify((${read})(${JSON.stringify(argument)}) ?? null)`;
    const { result } = await send("script.evaluate", {
      expression,
      target: { context: tab },
      awaitPromise: false,
    });
    return JSON.parse(result.value);
  };
  const shows = (text) =>
    eventually(() => evaluate((text) => document.body.textContent.includes(text), text));
  const box = (selector) =>
    evaluate((selector) => document.querySelector(selector).getClientRects()[0], selector);
  const stroke = async (selector, steps = "", cell = 0) => {
    await eventually(() => evaluate(() => document.getAnimations().length === 0));
    const { x, y, width, height } = await box(selector);
    const point = { x: x + width / 2, y: y + height / 2 };
    const moveTo = () => ({
      type: "pointerMove",
      x: Math.round(point.x),
      y: Math.round(point.y),
      duration: 60,
    });
    const actions = [moveTo(), { type: "pointerDown", button: 0 }];
    for (const step of steps) {
      point["lr".includes(step) ? "x" : "y"] += "ul".includes(step) ? -cell : cell;
      actions.push(moveTo());
    }
    actions.push({ type: "pointerUp", button: 0 });
    await send("input.performActions", {
      context: tab,
      actions: [{ type: "pointer", id: "mouse", actions }],
    });
  };

  await send("browsingContext.navigate", { context: tab, url: server.url, wait: "complete" });
  await shows("New here?");
  await stroke(".note a:last-of-type");
  await shows("First Lesson");
  const [board, [width, height]] = [
    await box(".stage .floor"),
    await evaluate(() => [innerWidth, innerHeight]),
  ];
  assert.ok(
    width <= 500 && board.height > height / 2 && board.bottom < height,
    JSON.stringify({ board, width, height }),
  );
  for (const move of ["9u", "8dr", "0r"])
    await stroke(`[data-number="${move[0]}"] .top`, move.slice(1), board.width / 4);
  await shows("You hold the record!");
  await stroke(".ending .link");
  await shows("A guest's results expire");
  if (process.env.SHOTS) {
    const { data } = await send("browsingContext.captureScreenshot", { context: tab });
    writeFileSync(join(process.env.SHOTS, "firefox.png"), data, "base64");
  }
  assert.equal((await (await server.nc()).ask("top first-lesson")).rows[0].moves, 3);
  assert.deepEqual(
    events.filter(({ params }) => params.type === "javascript"),
    [],
  );
});
