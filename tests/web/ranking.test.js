// The daily's one attempt, times, programs and progress, as a browser shows them.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { PHONE, drag, hasMoves, press, wayOnScreen } from "./harness.js";
import { scene, takeName } from "./scene.js";

async function shoot(page, name) {
  if (process.env.SHOTS)
    await page.screenshot({ path: `${process.env.SHOTS}/ranking-${name}.png`, fullPage: true });
}

/** Makes each move at a hand's pace. */
async function byHand(page, ...moves) {
  for (const move of moves) {
    await drag(page, move);
    await sleep(200);
  }
}

scene("the daily is one attempt, through undo and a reload", PHONE, async (page) => {
  await page.open("/daily/easy", "h1 a[href*=daily]");
  await page.getByText("One attempt, and every move counts").waitFor();
  await shoot(page, "attempt");
  const way = await wayOnScreen(page);
  await byHand(page, way[0]);
  await press(page, "Undo");
  await hasMoves(page, 1);
  await page.open("/play/classic");
  await page.open("/daily/easy", "h1 a[href*=daily]");
  await hasMoves(page, 1);
  await byHand(page, ...way);
  await hasMoves(page, way.length + 1);
  await page.getByRole("link", { name: /^Time/ }).waitFor();
  await shoot(page, "won");
  await press(page, "Practise");
  await page.getByText("This is practice").waitFor();
  await hasMoves(page, 0);
  await page.reload();
  await page.getByText("This is practice").waitFor();
  await page.open("/top/daily/easy", "table");
  assert.match(await page.locator("tr.you").innerText(), new RegExp(`\\b${way.length + 1}\\b`));
});

scene(
  "a win is held against the record, which replays at its speed",
  PHONE,
  async (page, server) => {
    const [ada, paste] = [await server.nc("Ada"), await server.nc("Paste")];
    await paste.ask("play first-lesson");
    await paste.ask("9u 8dr 0r");
    await ada.ask("play first-lesson");
    for (const move of ["9u", "8dr", "0r"]) {
      await sleep(200);
      await ada.ask(move);
    }
    await page.open("/play/first-lesson");
    await byHand(page, "9u", "8dr", "0r");
    await page.getByText(/record 0:\d\d\.\d+ by Ada/).waitFor();
    await shoot(page, "time");
    await page.getByRole("link", { name: /^Time/ }).click();
    await page.locator("table").waitFor();
    assert.equal(await page.locator("tbody tr").count(), 2);
    await shoot(page, "by-time");
    await page.open("/top/first-lesson", "table");
    assert.match(await page.locator("tbody tr").last().innerText(), /Paste.*program/s);
    await shoot(page, "by-moves");
    await page.open("/replay/Ada/first-lesson?by=time", "h1");
    await press(page, "Show it");
    await page.getByLabel("At the speed it was played").waitFor();
    assert.ok(await page.getByLabel("At the speed it was played").isChecked());
    await shoot(page, "replay");
  },
);

scene("a player's page charts the rating, and their own says one thing", PHONE, async (page) => {
  await takeName(page, "Ada");
  await page.open("/play/first-lesson");
  await byHand(page, "8d", "9u", "8r", "0r");
  await page.getByRole("link", { name: /^Time/ }).waitFor();
  for (let puzzles = 0; puzzles < 2; puzzles++) {
    await page.open("/compete", ".card");
    await press(page, "Deal one");
    await page.getByText("every move counts").waitFor();
    await byHand(page, ...(await wayOnScreen(page)));
    await page.getByRole("link", { name: "Review" }).waitFor();
  }
  await page.open("/me", "form");
  await page.getByText(/wasted 1 move/).waitFor();
  await page.open("/player/Ada", ".trend .line");
  await shoot(page, "player");
});
