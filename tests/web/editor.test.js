// Drawing a layout, and passing it on.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { LinkifyIt } from "linkify-it";
import { find } from "linkifyjs";
import {
  FIRST,
  asFile,
  asLine,
  draftAddress,
  fileName,
  lineOfCode,
  pressed,
  resized,
} from "../../web/app/draft.js";
import {
  DESKTOP,
  PHONE,
  Server,
  drag,
  drawn,
  eventually,
  press,
  solution,
  stroke,
  visitor,
  wayOnScreen,
} from "./harness.js";
import { browser, connected, scene } from "./scene.js";

/** Drags from one cell of the drawing to another, each given as its row and column. */
async function draw(page, ...cells) {
  const points = await page.locator(".drawing").evaluate(
    (board, cells) =>
      cells.map(([row, col]) => {
        const { x, y } = new DOMPoint(col * 100 + 50, row * 100 + 50).matrixTransform(
          board.getScreenCTM(),
        );
        return { x, y };
      }),
    cells,
  );
  await stroke(page, points);
}

scene(
  "a layout is drawn, checked, played, shared and downloaded",
  DESKTOP,
  async (page, server) => {
    await page.open("/levels", ".tile");
    assert.ok(
      (await page.getByText("Draw your own").boundingBox()).y < DESKTOP.viewport.height / 2,
    );
    await press(page, "Draw your own");
    await page.getByText("Optimum: 1 move").waitFor();
    await draw(page, [2, 0], [2, 3]);
    await page.getByText("no solution").waitFor();
    // A tap that changes nothing is not a step to undo.
    await draw(page, [0, 1]);
    for (const [keys, verdict] of [
      ["Control+z", "Optimum: 1 move"],
      ["Control+Shift+z", "no solution"],
      ["Control+z", "Optimum: 1 move"],
    ]) {
      await page.keyboard.press(keys);
      await page.getByText(verdict).waitFor();
    }
    await draw(page, [2, 1], [2, 2]);
    await page.getByText("Optimum: 2 moves").waitFor();
    await press(page, "Play");
    await eventually(async () => (await drawn(page)) === ".AA./.AA./.BB./..../....");
    await page.reload();
    await page.locator(".stage[aria-busy=false] .piece").first().waitFor();
    await drag(page, ...(await wayOnScreen(page)));
    await press(page, "Back to the editor");
    await press(page, "Download");
    await page.getByLabel("The level's name").fill('My "own"');
    const [file] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
    assert.equal(file.suggestedFilename(), "my-own.toml");
    assert.equal(solution(readFileSync(await file.path(), "utf8")).length, 2);
    await press(page, "Share");
    const friend = await visitor(browser, PHONE);
    await friend.goto(await page.getByLabel("Link").inputValue());
    await eventually(async () => (await drawn(friend)) === ".AA./.AA./.BB./..../....");
    await drag(friend, ...(await wayOnScreen(friend)));
    await friend.getByText("Practice is not ranked").waitFor();
    assert.equal(connected(server).length, 2);
    await friend.context().close();
  },
);

scene("a link from an earlier release still opens", PHONE, async (page) => {
  await page.open(
    "/#board=.AA.%2F.AA.%2F.BB.%2F....%2F....+goal%3A+....%2F....%2F....%2F.AA.%2F.AA.",
  );
  await eventually(async () => (await drawn(page)) === ".AA./.AA./.BB./..../....");
});

scene("a fault is shown at its cell", DESKTOP, async (page) => {
  const marked = () =>
    page
      .locator(".fault")
      .evaluate((mark) => [mark.getBBox().y, mark.getBBox().x].map((at) => Math.floor(at / 100)));
  await page.open("/editor", "text=Optimum: 1 move");
  await draw(page, [0, 0]);
  await press(page, "Goal");
  await draw(page, [0, 0], [4, 2]);
  await page.getByText("Two pieces have their goals on row 5, column 3.").waitFor();
  assert.deepEqual(await marked(), [4, 2]);
  assert.ok(await page.getByRole("button", { name: "Share" }).isDisabled());
  await press(page, "Undo");
  await press(page, "Wall");
  await draw(page, [3, 1]);
  await page.getByText("A goal is on the wall at row 4, column 2.").waitFor();
  assert.deepEqual(await marked(), [3, 1]);
});

test("a link is found whole in a chat message, and reads back as its board", () => {
  let crowded = resized(FIRST, 32, 32);
  for (let index = 0; index < 200; index++) {
    const cell = { row: 6 + (index >> 4), col: 2 * (index % 16) };
    crowded = pressed(crowded, ["piece", "piece", "wall", "gate"][index % 4], cell);
    for (let turn = 0; turn < index % 3; turn++) crowded = pressed(crowded, "axis", cell);
  }
  const finder = new LinkifyIt();
  for (const board of [FIRST, crowded]) {
    const link = `https://klotski.example.org${draftAddress(board)}`;
    assert.equal(lineOfCode(link.split("/").pop()), asLine(board));
    for (const message of [link, `Try ${link}.`, `(${link}), it is hard`]) {
      assert.deepEqual([find(message)[0].href, finder.match(message)[0].url], [link, link]);
    }
  }
});

test("whatever a level is called, its file loads", async (context) => {
  const names = [
    "Pack",
    "README",
    "Licence",
    "copying",
    "Daily",
    "all",
    "ｐａｃｋ",
    "",
    "???",
    "横刀 立马",
    "İ".repeat(40),
  ];
  const server = await Server.start();
  context.after(() => server.close());
  const files = new Map(names.map((name) => [fileName(name), name]));
  [...files].forEach(([file, name], index) => {
    server.write(`config/layouts/${file}`, asFile(resized(FIRST, 5 + index, 5), name));
  });
  server.admin("reload");
  const ids = (await (await server.nc()).ask("layouts")).rows.map(({ id }) => `${id}.toml`);
  assert.deepEqual(
    [...files.keys()].filter((file) => !ids.includes(file)),
    [],
  );
});
