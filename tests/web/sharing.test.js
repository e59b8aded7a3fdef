// A device that passes from one person to the next.

import assert from "node:assert/strict";
import { DESKTOP, PHONE, drag, eventually, hasMoves, press, visitor } from "./harness.js";
import { browser, scene, takeName } from "./scene.js";

/** The name that another browser gets with these cookies. */
async function nameWith(cookies, url) {
  const thief = await visitor(browser, DESKTOP);
  await thief.context().addCookies(cookies);
  await thief.goto(`${url}/me`);
  const name = await thief.locator("h1").textContent();
  await thief.context().close();
  return name;
}

for (const [way, ...taps] of [
  ["logging out", "Log out", "Log out"],
  ["being forgotten", "Forget me", "Delete everything"],
]) {
  scene(
    `after ${way}, no tab and no page in the history has a message`,
    DESKTOP,
    async (page, server, net) => {
      await page.open("/");
      await drag(page, "6d");
      const asGuest = await page.context().cookies();
      await takeName(page, "Ada");
      const asAda = await page.context().cookies();
      const other = await page.context().newPage();
      await other.goto(`${net.url}/people`);
      await other.locator(".list li").waitFor();
      await (await server.nc("Bo")).ask("tell Ada a secret");
      await other.getByText("a secret").first().waitFor();
      await page.bringToFront();
      await page.open("/people", "text=a secret");
      await page.evaluate(() =>
        addEventListener(
          "pageshow",
          ({ persisted }) => persisted && sessionStorage.setItem("cached", "yes"),
        ),
      );
      await page.open("/me", "form");
      for (const tap of taps) await press(page, tap);
      const isClean = (tab) =>
        tab
          .evaluate(
            () => !/a secret|Ada/.test(document.body.textContent + JSON.stringify(localStorage)),
          )
          .catch(() => false);
      await eventually(async () => (await isClean(page)) && isClean(other));
      await other.close();
      await page.locator("h1").waitFor();
      await page.evaluate(() => history.back());
      await eventually(() =>
        page
          .evaluate(() => sessionStorage.getItem("cached") && location.pathname !== "/people")
          .catch(() => false),
      );
      await hasMoves(page, 0);
      assert.ok(await isClean(page));
      for (const cookies of [asGuest, asAda])
        assert.match(await nameWith(cookies, net.url), /^guest-/);
    },
  );
}

scene("a logout that does not reach the server says so", PHONE, async (page, _, net) => {
  await takeName(page, "Ada");
  net.cut();
  await press(page, "Log out");
  await press(page, "Log out");
  await page.getByText("Ada is still logged in here").waitFor();
});

scene("the next person is asked before they take a name or wins", PHONE, async (page, server) => {
  const key = await takeName(page, "Ada");
  await page.getByLabel("New name").fill("Bo");
  await press(page, "Rename");
  await page.getByText("Ada becomes Bo").waitFor();
  await press(page, "Not you? Log out");
  await press(page, "Log out");
  await page.getByRole("heading", { name: "guest-" }).waitFor();

  await page.open("/play/first-lesson", "h1 >> text=First Lesson");
  await drag(page, "9u", "8dr", "0r");
  await page.getByText("You hold the record!").waitFor();
  await page.open("/me", "form");
  const winner = async () => (await (await server.nc()).ask("top first-lesson")).rows[0].name;
  for (const answer of ["Cancel", "Yes, log in"]) {
    assert.match(await winner(), /^guest-/);
    await page.getByLabel("Your name").fill("Ada");
    await page.getByLabel("Key").fill(key);
    await press(page, "Log in");
    await page.getByText("has 1 win on this device").waitFor();
    await press(page, answer);
    if (answer === "Cancel")
      await eventually(async () => !(await page.getByLabel("Key").inputValue()));
  }
  await eventually(async () => (await winner()) === "Ada");
});

scene(
  "a double tap gives one key, and a save is not overwritten unasked",
  PHONE,
  async (page, server) => {
    await page.open("/me", "form");
    await page.getByLabel("Name", { exact: true }).fill("Ada");
    const isDisabled = await page.getByRole("button", { name: "Take it" }).evaluate((button) => {
      button.click();
      button.form.requestSubmit();
      return button.disabled;
    });
    const key = await page.getByRole("dialog").getByLabel("Key").inputValue();
    await press(page, "Close");
    await press(page, "Save this game");
    await eventually(async () => (await page.getByLabel("Call it").inputValue()) === "2");
    await page.getByLabel("Call it").fill("1");
    await press(page, "Save this game");
    await page.getByRole("heading", { name: "Save over 1?" }).waitFor();
    await press(page, "Cancel");
    await press(page, "Delete");
    await press(page, "Delete");
    await page.locator(".list li").waitFor({ state: "detached" });
    assert.deepEqual([isDisabled, server.log.match(/name taken/g).length], [true, 1]);
    await (await server.nc()).ask(`login Ada ${key}`);
  },
);
