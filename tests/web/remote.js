// Drives a browser over its own debugging socket, for what Playwright cannot do.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import WebSocket from "ws";
import { eventually } from "./harness.js";

/**
 * Starts `program` with the flags that `flagsFor` gives for a new profile, until the test ends. Returns the
 * function that sends it a command, and the events that it has sent.
 */
export async function remote(context, program, flagsFor, path = "") {
  const profile = mkdtempSync(join(tmpdir(), "klotski-"));
  const browser = spawn(program, [...flagsFor(profile), "about:blank"], {
    env: { ...process.env, HOME: profile, LANG: "en_GB.UTF-8" },
    // The program may be a script that starts the browser, so its whole process group is ended.
    detached: true,
  });
  const closed = once(browser, "close");
  context.after(async () => {
    process.kill(-browser.pid, "SIGKILL");
    await closed;
    rmSync(profile, { recursive: true, maxRetries: 5 });
  });
  let log = "";
  browser.stdout.resume();
  browser.stderr.on("data", (data) => {
    log += data;
  });
  await eventually(() => /listening on ws:\S+\s/.test(log));
  const socket = new WebSocket(log.match(/listening on (ws:\S+)/)[1] + path);
  await once(socket, "open");
  const [replies, events] = [new Map(), []];
  socket.on("message", (data) => {
    const message = JSON.parse(data);
    if (message.id) replies.set(message.id, message);
    else events.push(message);
  });
  let count = 0;
  const send = async (method, params = {}, envelope = {}) => {
    const id = ++count;
    socket.send(JSON.stringify({ id, method, params, ...envelope }));
    await eventually(() => replies.has(id));
    assert.ok(!replies.get(id).error, JSON.stringify(replies.get(id)));
    return replies.get(id).result;
  };
  return { send, events };
}
