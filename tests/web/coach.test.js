// The lessons, stages and mistakes, as a beginner meets them in a browser.

import assert from "node:assert/strict";
import { PHONE, drag, hasMoves, press } from "./harness.js";
import { scene } from "./scene.js";

scene("a newcomer is led into the lessons, and counts only moves", PHONE, async (page) => {
  await page.open("/");
  assert.equal(await page.locator(".counts .count").count(), 2);
  await page.getByText("Take the lessons").click();
  await page.getByRole("heading", { name: "Clear the Way" }).waitFor();
  await drag(page, "6u", "0r");
  await press(page, "Next level");
  await page.getByText("even round a corner").waitFor();
  await page.open("/me", "form");
  await page.getByLabel("Count steps too").check();
  await page.open("/", ".counts >> text=steps");
});

scene(
  "a stage is framed, outlasts a reload, and says when it is left or reached",
  PHONE,
  async (page) => {
    await page.open("/play/first-lesson");
    await press(page, "Plan");
    await press(page, "Show the stage");
    await page.getByText("Stage 1 of 2: bring").waitFor();
    await drag(page, "7r", "8d", "7l", "8u", "7r", "8d", "7l", "8u");
    await page.getByText("You have wandered far off").waitFor();
    await page.getByText("Go back").evaluate((button) => [button.click(), button.click()]);
    await hasMoves(page, 0);
    await page.reload();
    await page.locator(".aim").first().waitFor();
    await press(page, "Hint");
    await page.getByText("to go in this stage").waitFor();
    await drag(page, "9u", "8dr");
    await page.getByText("You have reached stage 1 of 2").waitFor();
    await press(page, "Next stage");
    await page.getByText("Stage 2 of 2: bring Cao Cao into the yellow frame").waitFor();
  },
);

scene(
  "a mistake is tried again from the review, and comes back as a drill",
  PHONE,
  async (page) => {
    await page.open("/play/first-lesson");
    await drag(page, "8d", "9u", "8r", "0r");
    await page.getByRole("link", { name: "Review" }).click();
    await press(page, "Retry");
    await page.getByText("This is your game before move 1").waitFor();
    await drag(page, "7r");
    await press(page, "Try again");
    await hasMoves(page, 0);
    await page.reload();
    await hasMoves(page, 0);
    await drag(page, "9u");
    await page.getByText("you have found it").waitFor();
    await press(page, "Next level");
    await page.getByRole("heading", { name: "A Side Step" }).waitFor();
    await page.open("/play/classic");
    await press(page, "Practise your mistakes (1)");
    await page.getByText("You once went wrong here").waitFor();
  },
);
