// A test with a page, a server of its own, and the network between them.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Server, eventually, launch, network, press, visitor } from "./harness.js";

export const browser = await launch();
after(() => browser.close());

/** `play` gets a page, a server, and the network between them. */
export function scene(name, device, play) {
  test(name, async (context) => {
    const server = await Server.start({ "config/server.toml": "[race]\ncountdown_seconds = 1" });
    const [net, page] = [await network(server), await visitor(browser, device)];
    context.after(async () => {
      await page.context().close();
      net.close();
      await server.close();
    });
    page.open = async (path, sign = ".stage .piece") => {
      await page.goto(net.url + path);
      await page.locator(sign).first().waitFor();
    };
    await play(page, server, net);
    assert.deepEqual(page.context().faults, []);
  });
}

/** Takes a name in the browser, and returns its key. */
export async function takeName(page, name) {
  await page.open("/me", "form");
  return fillInName(page, name);
}

/** Does the same in a form that is open already. */
export async function fillInName(page, name) {
  await page.getByLabel("Name", { exact: true }).fill(name);
  await press(page, "Take it");
  const key = await page.getByRole("dialog").getByLabel("Key").inputValue();
  await press(page, "Close");
  return key;
}

/** Name and moves of those who are connected, as the server has them. */
export function connected(server) {
  return JSON.parse(server.admin("--json who")).rows.map(({ name, moves }) => `${name} ${moves}`);
}

export async function serverHas(server, moves) {
  await eventually(
    () => connected(server).length === 1 && connected(server)[0].endsWith(` ${moves}`),
  );
  return connected(server)[0].split(" ")[0];
}
