// Playing by finger, mouse and keyboard, and through whatever happens to the connection.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";

import {
  DESKTOP,
  PHONE,
  drag,
  drawn,
  eventually,
  hasMoves,
  pointer,
  press,
  solution,
  stroke,
  track,
  wayOnScreen,
} from "./harness.js";
import { connected, scene, serverHas } from "./scene.js";

for (const [how, device] of [
  ["touch", PHONE],
  ["mouse", DESKTOP],
]) {
  scene(`a level is solved by dragging, by ${how}`, device, async (page, server) => {
    await page.open("/");
    await press(page, "Try an easy one");
    await page.getByRole("heading", { name: "First Lesson" }).waitFor();
    await drag(page, "9u", "8dr", "0r");
    await page.getByText("3 moves, the optimum").waitFor();
    const { rows } = await (await server.nc()).ask("top first-lesson");
    assert.deepEqual(
      rows.map(({ moves, steps }) => [moves, steps]),
      [[3, 4]],
    );
    await press(page, "Next level");
    await page.waitForURL("**/play/side-step");
  });

  scene(
    `a piece stops at what blocks it, and a tap moves it, by ${how}`,
    device,
    async (page, server) => {
      await page.open("/");
      await drag(page, "0d", "9lll");
      assert.equal(await drawn(page), "BAAD/BAAD/ECCF/EGHF/IJ..");
      await drag(page, "7d");
      await stroke(page, (await track(page, "5d")).slice(0, 1));
      assert.equal(await drawn(page), "BAAD/BAAD/ECC./EG.F/IJHF");
      await stroke(page, (await track(page, "2d")).slice(0, 1));
      await stroke(page, (await track(page, "6d")).slice(0, 1));
      await page.locator(".way[aria-label=up]").click();
      assert.equal(await drawn(page), "BAAD/BAAD/EGCC/E..F/IJHF");
      await serverHas(server, 5);
      await press(page, "Undo");
      await hasMoves(page, 4);
      await press(page, "Redo");
      await hasMoves(page, 5);
    },
  );

  scene(
    `a race against an nc player goes on through a reload and a restart, by ${how}`,
    device,
    async (page, server) => {
      let ada = await server.nc();
      const { key } = await ada.ask("name Ada");
      await ada.ask("race 8");
      await page.open("/race/Ada", ".chips");
      await ada.ask("go");
      await page.locator(".racers").waitFor();
      const [first, second, ...rest] = await wayOnScreen(page);
      await drag(page, first);
      await ada.ask((await ada.way())[0]);
      await page.getByRole("row", { name: "Ada 1 move" }).waitFor();
      await page.reload();
      await hasMoves(page, 1);
      await server.stop();
      await drag(page, second);
      await server.run();
      await drag(page, ...rest);
      await page.getByText("You win!").waitFor();
      ada = await server.nc();
      assert.equal((await ada.ask(`login Ada ${key}`)).game.moves, 1);
      const way = solution((await ada.ask("export json")).text);
      assert.equal((await ada.ask(way.join(" "))).result.place, 2);
      await press(page, "Review");
      await page.getByText("8 of your 8 moves led closer").waitFor();
    },
  );

  scene(
    `a guest loses the connection and carries on, by ${how}`,
    device,
    async (page, server, net) => {
      await page.open("/");
      await drag(page, "6d");
      const name = await serverHas(server, 1);
      net.cut();
      await drag(page, "9l", "5d");
      await hasMoves(page, 3);
      await page.getByText("Reconnecting").waitFor();
      net.isDown = false;
      assert.equal(await serverHas(server, 3), name);
      net.silence();
      await drag(page, "7l");
      assert.equal(await serverHas(server, 4), name);
      await server.stop("SIGKILL");
      await server.run();
      assert.equal(await serverHas(server, 4), name);
      await page.reload();
      await hasMoves(page, 4);
      assert.equal(await drawn(page), "BAAD/BAAD/ECC./EH.F/IGJF");
    },
  );
}

scene(
  "a held piece follows while the server says nothing, and is put right if it disagrees",
  PHONE,
  async (page, server, net) => {
    await page.open("/");
    net.silence();
    const [{ down, move, up }, [from, third]] = [pointer(page), await track(page, "6d")];
    await down(from);
    await move(third);
    await eventually(async () =>
      /, 333\.\d*px/.test(await page.locator(".held").getAttribute("style")),
    );
    await up();
    net.cut();
    net.isDown = false;
    await page.open("/play/first-lesson", "h1 >> text=First Lesson");
    const before = await drawn(page);
    // Every move is turned into one that the server refuses.
    await page.evaluate(() => {
      const send = WebSocket.prototype.send;
      WebSocket.prototype.send = function () {
        send.call(this, "0u");
      };
    });
    await drag(page, "9u");
    await page.getByText("That move is not possible").waitFor();
    assert.equal(await drawn(page), before);
    assert.ok(connected(server).every((row) => row.endsWith(" 0")));
  },
);

scene(
  "the keyboard alone solves a level, and the pieces say where they are",
  DESKTOP,
  async (page) => {
    await page.open("/play/first-lesson", "h1 >> text=First Lesson");
    for (const [number, ...arrows] of [
      ["9", "Up"],
      ["8", "Down", "Right"],
      ["0", "Right"],
    ]) {
      await eventually(async () => {
        await page.keyboard.press("Tab");
        return (await page.evaluate(() => document.activeElement.dataset?.number)) === number;
      });
      for (const arrow of arrows) await page.keyboard.press(`Arrow${arrow}`);
    }
    await page.getByRole("heading", { name: "Perfect!" }).waitFor();
    await page
      .getByRole("button", { name: "曹操 Cao Cao, 2 wide, 2 tall, row 4, column 2" })
      .waitFor();
  },
);

scene("two tabs take turns, and do not fight", DESKTOP, async (page, server, net) => {
  await page.open("/");
  await drag(page, "6d");
  const name = await serverHas(server, 1);
  const other = await page.context().newPage();
  await other.goto(net.url);
  await hasMoves(other, 1);
  await page.getByText("You are playing in another window").waitFor();
  await drag(other, "9l");
  await serverHas(server, 2);
  await press(page, "Play here");
  await hasMoves(page, 2);
  await other.getByText("You are playing in another window").waitFor();
  assert.equal(await serverHas(server, 2), name);
  assert.equal(server.log.match(/logged in/g).length, 2);
});

scene("back and forward bring back each game as it was left", DESKTOP, async (page) => {
  await page.open("/");
  await drag(page, "6d", "9l");
  await page.locator("nav").getByText("Levels").click();
  await page.getByRole("link", { name: "First Lesson" }).click();
  await page.getByRole("heading", { name: "First Lesson" }).waitFor();
  await drag(page, "9u");
  await page.goBack();
  await page.getByRole("heading", { name: "Levels" }).waitFor();
  await page.goBack();
  await page.getByRole("heading", { name: "Classic" }).waitFor();
  await hasMoves(page, 2);
  await page.goForward();
  await page.goForward();
  await page.getByRole("heading", { name: "First Lesson" }).waitFor();
  await hasMoves(page, 1);
  await page.getByText("中文").click();
  await page.getByRole("heading", { name: "初出茅庐" }).waitFor();
  await hasMoves(page, 1);
});

scene("a sprint and a race that has yet to start outlast a reload", PHONE, async (page, server) => {
  await page.open("/compete", ".card");
  await press(page, "Start the clock");
  await page.getByText("Solved so far: 0").waitFor();
  await drag(page, ...(await wayOnScreen(page)));
  await page.getByText("Solved so far: 1").waitFor();
  await page.reload();
  await page.getByText("Solved so far: 1").waitFor();
  await press(page, "Give up");
  await press(page, "Give up");
  await page.getByText("Sprint over: 1 solved").waitFor();

  await page.open("/compete", ".card");
  await press(page, "Open a race");
  const link = await page.getByLabel("Link").inputValue();
  await page.goto("about:blank");
  await eventually(() => connected(server).length === 0);
  await page.goto(link);
  await press(page, "Race the solver");
  await page.getByRole("row", { name: "The solver" }).waitFor();
});

scene(
  "a name is shared with nc, and what players write stays text",
  DESKTOP,
  async (page, server) => {
    const ada = await server.nc();
    const { key } = await ada.ask("name Ada");
    await ada.ask("6d");
    await ada.ask("save mine");
    const bo = await server.nc("Bo");
    await page.open("/me", "form");
    await page.getByLabel("Your name").fill("Ada");
    await page.getByLabel("Key").fill(key);
    await press(page, "Log in");
    await ada.event("taken_over");
    await hasMoves(page, 1);
    await drag(page, "9l");
    await page.open("/me", ".list li");
    await press(page, "Load");
    await hasMoves(page, 1);
    await page.open("/people", ".list li");
    await bo.ask("say <img src=x onerror=alert(1)>");
    await page.getByText("<img src=x onerror=alert(1)>").waitFor();
    await page.getByLabel("Message").fill("你好");
    await press(page, "Send");
    assert.equal((await bo.event("chat")).text, "你好");
    await page.open("/me", ".list li");
    await press(page, "Log out");
    await press(page, "Log out");
    await eventually(() => connected(server).some((row) => row.startsWith("guest-")));
    assert.ok(!server.log.includes(key));
  },
);

scene("watching a rival leaves a finisher's own board as it was", DESKTOP, async (page, server) => {
  const ada = await server.nc("Ada");
  await ada.ask("race 3");
  await page.open("/race/Ada", ".chips");
  await ada.ask("go");
  await page.locator(".racers").waitFor();
  await drag(page, ...(await wayOnScreen(page)));
  await page.getByText("You win!").waitFor();
  await page.getByRole("link", { name: "People" }).click();
  await press(page, "Watch");
  await hasMoves(page, 0);
  await page.getByRole("link", { name: "Compete" }).click();
  await press(page, "Your last race");
  await hasMoves(page, 3);
  await press(page, "Done");
  await page.getByRole("heading", { name: "Classic" }).waitFor();
});

scene("the end of an old race does not end the next", DESKTOP, async (page, server) => {
  const ada = await server.nc("Ada");
  await ada.ask("race 3");
  await page.open("/race/Ada", ".chips");
  await ada.ask("go");
  await page.locator(".racers").waitFor();
  await drag(page, ...(await wayOnScreen(page)));
  await press(page, "Rematch");
  await press(page, "Race the solver");
  await page.getByRole("row", { name: "The solver" }).waitFor();
  await ada.ask((await ada.way()).join(" "));
  await page.locator(".toast").getByText("The race is over").waitFor();
  assert.equal(await page.locator(".racers tr").count(), 2);
  assert.ok(await page.getByRole("button", { name: "Give up" }).isVisible());
});

scene(
  "a win outlasts a reload, a sprint a restart, and its score stays on the screen after a crash",
  PHONE,
  async (page, server) => {
    await page.open("/play/first-lesson", "h1 >> text=First Lesson");
    await drag(page, "9u", "8dr", "0r");
    await page.getByText("Perfect!").waitFor();
    await page.reload();
    await press(page, "Review");
    await page.getByText("3 of your 3 moves led closer").waitFor();
    await page.open("/compete", ".card");
    await press(page, "Start the clock");
    await page.getByText("Solved so far: 0").waitFor();
    await drag(page, ...(await wayOnScreen(page)));
    await page.getByText("Solved so far: 1").waitFor();
    await server.stop();
    await server.run();
    await drag(page, ...(await wayOnScreen(page)));
    await page.getByText("Solved so far: 2").waitFor();
    await server.stop("SIGKILL");
    await server.run();
    await page.getByText("Sprint over: 2 solved").waitFor();
    await press(page, "Sprint again");
    await page.getByText("Solved so far: 0").waitFor();
  },
);

scene(
  "a player whom a locked database cannot vouch for waits, and is not made a guest",
  PHONE,
  async (page, server, net) => {
    await page.open("/");
    await drag(page, "6d");
    const name = await serverHas(server, 1);
    const script =
      "import sqlite3; db = sqlite3.connect('data/klotski.db'); db.execute('BEGIN IMMEDIATE'); print(flush=True); input()";
    const lock = spawn("python3", ["-c", script], { cwd: server.folder });
    await once(lock.stdout, "data");
    let doubts = 0;
    page.on("websocket", (socket) =>
      socket.on("framereceived", ({ payload }) => {
        doubts += payload.includes('"returned":null');
      }),
    );
    net.cut();
    net.isDown = false;
    await eventually(() => doubts > 0);
    await drag(page, "9l");
    lock.stdin.end("\n");
    assert.equal(await serverHas(server, 2), name);
  },
);

scene("a level that the admin adds is under New, and plays", PHONE, async (page, server) => {
  await page.open("/levels", ".tile");
  await page.getByRole("link", { name: "Cars" }).waitFor();
  assert.equal(await page.getByRole("link", { name: "New" }).count(), 0);
  server.write("config/layouts/mine.txt", "Homework\nBAAC\nBAAC\nDEEF\nGHIF\n.JK.");
  server.admin("reload");
  await page.open("/levels", ".tile");
  await page.getByRole("link", { name: "New" }).click();
  await page.getByText("0 of 1 solved").waitFor();
  await page.getByRole("link", { name: "Homework" }).click();
  await page.locator(".stage .piece").first().waitFor();
  assert.match(server.admin("who"), /\tmine\t/);
});
