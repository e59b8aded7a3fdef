// Freezes a page as a locked phone does. Playwright keeps its pages in view, and only a hidden one can freeze.

import assert from "node:assert/strict";
import { test } from "node:test";
import { CHROMIUM, Server, eventually, network } from "./harness.js";
import { remote } from "./remote.js";

const FLAGS = [
  "--headless",
  "--no-sandbox",
  "--remote-debugging-port=0",
  "--disable-background-networking",
];

test("a page that was frozen has missed nothing when it thaws", async (context) => {
  const { send } = await remote(context, CHROMIUM, (profile) => [
    ...FLAGS,
    `--user-data-dir=${profile}`,
  ]);
  const server = await Server.start({
    "config/server.toml": "[race]\ncountdown_seconds = 1\n[fair_play]\nfastest_move_ms = 0",
  });
  const net = await network(server);
  context.after(() => {
    net.close();
    return server.close();
  });
  const ada = await server.nc("Ada");
  await ada.ask("race 12");
  const { targetId } = await send("Target.createTarget", { url: `${net.url}/race/Ada` });
  const session = await send("Target.attachToTarget", { targetId, flatten: true });
  const evaluate = async (expression) =>
    (await send("Runtime.evaluate", { expression, returnByValue: true }, session)).result.value;
  const textOf = (selector) => evaluate(`document.querySelector('${selector}')?.textContent ?? ""`);
  await eventually(() => textOf(".chips"));
  const [, guest] = (await ada.event("race_lineup")).racers;
  await evaluate(
    `seen = []; for (const type of ["freeze", "resume"]) document.addEventListener(type, () => seen.push(type))`,
  );

  await send("Page.setWebLifecycleState", { state: "frozen" }, session);
  net.silence();
  await ada.ask("go");
  await ada.event("race_start");
  await ada.ask((await ada.way()).join(" "));
  await ada.ask(`tell ${guest} Wake up`);
  await send("Page.setWebLifecycleState", { state: "active" }, session);
  await send("Emulation.setFocusEmulationEnabled", { enabled: true }, session);

  await eventually(async () => /^0:[2-5]\d/.test(await textOf(".clock")));
  assert.deepEqual(await evaluate("seen"), ["freeze", "resume"]);
  assert.match(await textOf(".racers"), /Ada/);
  assert.equal(await textOf("nav .unread"), "1 new");
});
