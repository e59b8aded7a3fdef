// No way of leaving a game loses it.

import assert from "node:assert/strict";
import { DESKTOP, PHONE, drag, drawn, eventually, hasMoves, press } from "./harness.js";
import { scene, serverHas } from "./scene.js";

async function choose(page, level) {
  await page.locator("nav").getByText("Levels").click();
  await page.getByRole("link", { name: level }).click();
  await page.getByRole("heading", { name: level }).waitFor();
}

scene(
  "a restart can be taken back, and its game does not return by itself",
  PHONE,
  async (page) => {
    await page.open("/play/first-lesson", "h1 >> text=First Lesson");
    await drag(page, "9u", "8dr");
    await press(page, "Restart");
    await hasMoves(page, 0);
    await page.reload();
    await press(page, "Back to your 2 moves");
    await hasMoves(page, 2);
    await press(page, "Undo");
    await press(page, "Restart");
    await page.getByText("Back to your 1 move").waitFor();
    await drag(page, "9u", "8dr", "0r");
    await page.getByText("You hold the record!").waitFor();
    await choose(page, "A Side Step");
    await choose(page, "First Lesson");
    await hasMoves(page, 0);
    await page.goto(new URL("/games", page.url()).href);
    await page.getByText("1 of 2 solved.").waitFor();
    await press(page, "Resume");
    await hasMoves(page, 1);
    await page.goto(new URL("/games", page.url()).href);
    await press(page, "Review");
    await page.getByText("3 of your 3 moves led closer").waitFor();
  },
);

scene(
  "a level in progress is marked, and every way in resumes it",
  DESKTOP,
  async (page, server) => {
    await page.open("/play/side-step", "h1 >> text=A Side Step");
    await drag(page, "4r");
    await choose(page, "First Lesson");
    await drag(page, "9u", "8dr", "0r");
    await press(page, "Next level");
    await page.getByRole("heading", { name: "A Side Step" }).waitFor();
    await hasMoves(page, 1);
    await page.locator("nav").getByText("Levels").click();
    await page.getByRole("link", { name: "A Side Step In progress: 1 move" }).waitFor();

    server.admin("contest open cup --layouts side-step --minutes 40");
    await page.open("/contest/cup", ".tile");
    await press(page, "Play");
    // The game from before the contest would not count.
    await page.getByText("fewer moves give more points").waitFor();
    await hasMoves(page, 0);
    await drag(page, "4r", "6u");
    await page.open("/contest/cup", ".tile.playing");
    await press(page, "Play");
    await hasMoves(page, 2);
  },
);

scene(
  "moves, undos and a win that were made offline outlast a reload",
  PHONE,
  async (page, server, net) => {
    await page.open("/play/first-lesson", "h1 >> text=First Lesson");
    await drag(page, "8d");
    await serverHas(server, 1);
    await page.reload();
    await hasMoves(page, 1);
    net.cut();
    await press(page, "Undo");
    await hasMoves(page, 0);
    await drag(page, "9u", "8dr", "0r");
    await page.getByText("Perfect!").waitFor();
    await page.getByText("It is recorded once the connection is back").waitFor();
    await page.reload().catch(() => {});
    await eventually(() => page.url().startsWith("chrome-error:"));
    net.isDown = false;
    await page.goto(net.url);
    await page.getByText("You hold the record!").waitFor();
    assert.equal((await (await server.nc()).ask("top first-lesson")).rows[0].moves, 3);
  },
);

scene(
  "a newcomer's first moves outlast an outage that began before them",
  PHONE,
  async (page, server, net) => {
    await page.open("/");
    net.cut();
    await drag(page, "6d", "9l");
    net.isDown = false;
    await serverHas(server, 2);
    await hasMoves(page, 2);
  },
);

/** A small generator, so that a seed always gives the same run. */
function seeded(seed) {
  let state = seed;
  return (count) => {
    state = (state * 48271) % 2147483647;
    return state % count;
  };
}

/** The single steps that are legal on the board as it is drawn, but for the big piece's. */
async function legalMoves(page) {
  const rows = (await drawn(page)).split("/");
  const numbers = await page
    .locator(".stage .piece")
    .evaluateAll((all) => all.map((one) => one.dataset.number));
  const cells = rows.flatMap((row, y) => [...row].map((symbol, x) => ({ symbol, x, y })));
  const ways = Object.entries({ u: [0, -1], d: [0, 1], l: [-1, 0], r: [1, 0] });
  return numbers.flatMap((number, index) => {
    const own = cells.filter(({ symbol }) => symbol.charCodeAt(0) - 65 === index);
    const fits = ([dx, dy]) =>
      own.every(({ symbol, x, y }) => [".", symbol].includes(rows[y + dy]?.[x + dx]));
    return own.length === 4
      ? []
      : ways.filter(([, offset]) => fits(offset)).map(([way]) => number + way);
  });
}

for (const seed of (process.env.SEEDS ?? "1 2").split(" ").map(Number)) {
  scene(
    `the board last shown is the one that is kept, with seed ${seed}`,
    DESKTOP,
    async (page, server, net) => {
      const [pick, shown, done] = [seeded(seed * 7919), new Map(), []];
      const levels = ["Classic", "A Side Step", "Make Way"];
      let [level, isUp] = [levels[0], true];
      const look = async () =>
        `${await drawn(page)} ${await page.locator(".count.main b").textContent()}`;
      const expect = async () => {
        const agrees = async () => !shown.has(level) || (await look()) === shown.get(level);
        await eventually(agrees).catch(async () =>
          assert.fail(
            `${level} shows ${await look()}, not ${shown.get(level)}, after ${done.join(", ")}`,
          ),
        );
      };
      const mend = async () => {
        if (server.process.exitCode !== null || server.process.signalCode) await server.run();
        [net.isDown, isUp] = [false, true];
      };
      const tool = async (name) => {
        const button = page.getByRole("button", { name, exact: true });
        if (await button.isEnabled()) await button.click();
        shown.set(level, await look());
      };
      const move = async () => {
        const legal = await legalMoves(page);
        await drag(page, legal[pick(legal.length)]);
        shown.set(level, await look());
      };
      const actions = {
        move,
        moveAgain: move,
        moveOnceMore: move,
        moveTwice: () => move().then(move),
        undo: () => tool("Undo"),
        redo: () => tool("Redo"),
        mend,
        async changeLevel() {
          await mend();
          level = levels[pick(levels.length)];
          await choose(page, level);
          // The board is locked until any game in progress has been resumed.
          await page.locator(".stage[aria-busy=true]").waitFor({ state: "detached" });
        },
        async reload() {
          const address = page.url();
          if (!isUp) await page.reload().catch(() => {});
          await mend();
          await eventually(() =>
            page.goto(address).then(
              () => true,
              () => false,
            ),
          );
          await page.getByRole("heading", { name: level }).waitFor();
        },
        cut() {
          net.cut();
          isUp = false;
        },
        async kill() {
          if (server.process.signalCode) return;
          await server.stop("SIGKILL");
          isUp = false;
          if (pick(2)) await mend();
        },
      };
      await page.open("/");
      for (let turn = 0; turn < 70; turn++) {
        const name = Object.keys(actions)[pick(Object.keys(actions).length)];
        done.push(name);
        await actions[name]();
        await expect();
      }

      // From here on only the database can know the boards.
      await actions.reload();
      await page.locator("nav").getByText("Levels").click();
      await page.locator(".tile").first().waitFor();
      await page.goto(`${net.url}/top`);
      await page.evaluate(() => localStorage.clear());
      await server.stop();
      await server.run();
      await page.open("/levels", ".tile");
      assert.ok(shown.size > 1);
      for (level of shown.keys()) {
        await choose(page, level);
        await expect();
      }
    },
  );
}

scene("unsent moves outlast an older tab", DESKTOP, async (page, server, net) => {
  await page.open("/");
  await drag(page, "6d");
  await serverHas(server, 1);
  const other = await page.context().newPage();
  await other.goto(net.url);
  await hasMoves(other, 1);
  net.cut();
  await drag(other, "9l");
  await other.close();
  net.isDown = false;
  await press(page, "Play here");
  await serverHas(server, 2);
});

scene(
  "unsent moves wait out a puzzle that was begun elsewhere, and go before a logout",
  DESKTOP,
  async (page, server, net) => {
    const ada = await server.nc();
    const login = ["Ada", (await ada.ask("name Ada")).key];
    await page.open("/me", "form");
    await page.getByLabel("Your name").fill(login[0]);
    await page.getByLabel("Key").fill(login[1]);
    await press(page, "Log in");
    await hasMoves(page, 0);
    net.cut();
    await drag(page, "6d", "9l");
    const elsewhere = await server.nc();
    await elsewhere.ask(`login ${login.join(" ")}`);
    await elsewhere.ask("puzzle");
    net.isDown = false;
    await press(page, "Give up");
    await press(page, "Give up");
    await page.getByText("This attempt is over").waitFor();
    await page.reload();
    await hasMoves(page, 2);

    net.cut();
    await drag(page, "5d");
    await page.locator("nav").getByText("You").click();
    await press(page, "Log out");
    net.isDown = false;
    await press(page, "Log out");
    await page.getByRole("heading", { name: "guest-" }).waitFor();
    assert.equal((await (await server.nc()).ask(`login ${login.join(" ")}`)).game.moves, 3);
  },
);
