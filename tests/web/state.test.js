// Each screen shows what the server knows, whatever the page has missed.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import {
  DESKTOP,
  PHONE,
  drag,
  drawn,
  eventually,
  hasMoves,
  press,
  visitor,
  wayOnScreen,
} from "./harness.js";
import { browser, fillInName, scene, takeName } from "./scene.js";

const finish = async (player) => player.ask((await player.way()).join(" "));
const badge = (page, section) => page.locator(`nav a[href="/${section}"] .unread`);

scene(
  "a race's clock follows the first finish, and its result outlasts giving up and a restart",
  PHONE,
  async (page, server) => {
    await takeName(page, "Bo");
    const ada = await server.nc("Ada");
    await ada.ask("race 12");
    await page.open("/race/ada", ".chips");
    await ada.ask("go");
    await page
      .locator(".clock")
      .getByText(/^(10:00|9:\d\d)$/)
      .waitFor();
    // Sooner than this, Ada would finish as a program, which starts no last minute.
    await sleep(12 * 150);
    await finish(ada);
    await page
      .locator(".clock")
      .getByText(/^0:[45]\d$/)
      .waitFor();
    await press(page, "Give up");
    await press(page, "Give up");
    const result = async () => {
      await page.getByRole("heading", { name: "You gave up" }).waitFor();
      await page.getByRole("row", { name: "1 Ada 1511 (+11) 12 moves" }).waitFor();
      await page.getByRole("row", { name: "Bo 1395 (−105) 0 moves gave up" }).waitFor();
    };
    await result();
    await server.stop();
    await server.run();
    await page.reload();
    await result();
  },
);

scene(
  "a host is shown as away, comes back, takes a name and still starts the race",
  PHONE,
  async (page, _, net) => {
    await page.open("/compete", ".card");
    await press(page, "Open a race");
    const link = await page.getByLabel("Link").inputValue();
    await page.goto("about:blank");
    const friend = await visitor(browser, DESKTOP);
    await friend.goto(link);
    await friend.getByText(/guest-\w+ \(away\)/).waitFor();
    await page.goto(net.url);
    await press(page, "Choose a name");
    await fillInName(page, "Ada");
    await friend.getByText("Ada will start it.").waitFor();
    await press(friend, "Leave");
    await friend.goto(link);
    await page.locator(".chips li").nth(1).waitFor();
    await press(page, "Start the race");
    for (const racer of [page, friend]) {
      await racer.locator(".racers").waitFor();
      await drag(racer, ...(await wayOnScreen(racer)));
    }
    await friend.getByText("You finished 2nd").waitFor();

    net.cut();
    net.isDown = false;
    await press(page, "Rematch");
    await friend.reload();
    await press(friend, "Join the rematch");
    for (const racer of [page, friend]) {
      await racer.getByRole("button", { name: "Give up" }).waitFor();
      assert.equal(await racer.locator(".racers tr").count(), 2);
    }
    assert.equal(page.url(), friend.url());
    await friend.context().close();
  },
);

scene(
  "a pupil takes a name without leaving the contest, and its board stops when it does",
  PHONE,
  async (page, server) => {
    server.admin("contest open 7b --layouts side-step --minutes 40");
    await page.open("/contest/7b", ".tile");
    await press(page, "Choose a name");
    await fillInName(page, "Ada");
    await press(page, "Play");
    await page.getByText("fewer moves give more points").waitFor();
    await page.locator(".clock").waitFor();
    server.admin("contest close 7b");
    await page.getByText("is over, so this game gives no contest points").waitFor();
    assert.equal(await page.locator(".clock").count(), 0);
    await page.getByRole("button", { name: "Hint" }).waitFor();
  },
);

scene(
  "the chosen challenge is dealt, and its end says who has won",
  DESKTOP,
  async (page, server) => {
    await takeName(page, "Bo");
    const [ada, boards] = [await server.nc("Ada"), []];
    for (const _ of [1, 2]) {
      boards.push((await ada.ask("challenge Bo")).game);
      await finish(ada);
    }
    await badge(page, "compete").getByText("2").waitFor();
    await page.open("/compete", ".list li");
    await press(page, "Accept");
    await page.getByText(`To beat: ${boards[1].optimal.moves} moves`).waitFor();
    const holes = (cells) => [...cells].map((cell) => cell === null || cell === ".").join();
    assert.equal(holes((await drawn(page)).replaceAll("/", "")), holes(boards[1].grid.flat()));
    await drag(page, ...(await wayOnScreen(page)));
    await page.locator(".ending").getByText("Ada wins the challenge.").waitFor();
    await eventually(async () => (await badge(page, "people").textContent()) === "1 new");
    await ada.ask("challenge Bo");
    await ada.ask("leave");
    await page
      .locator(".toast")
      .getByText("You win the challenge. Ada gave up.", { exact: true })
      .waitFor();
  },
);

scene(
  "the easy daily is shared without the clipboard API, with links to itself",
  PHONE,
  async (page) => {
    await page.addInitScript(() => {
      delete Navigator.prototype.clipboard;
    });
    await page.open("/daily/easy", "h1 a[href*=daily]");
    await drag(page, ...(await wayOnScreen(page)));
    await page.getByText("You hold the record!").waitFor();
    await page.open("/compete", "text=Easy ✓");
    const easy = page.locator(".row", { hasText: "Easy ✓" });
    assert.equal(await easy.getByText("Table").getAttribute("href"), "/top/daily-easy");
    await press(page, "Share");
    await press(page, "Copy");
    await page.getByText("Copied").waitFor();
    await page.evaluate(() => {
      document
        .querySelector(".dialog")
        .append(Object.assign(document.createElement("textarea"), { id: "pasted" }));
    });
    await page.locator("#pasted").press("Control+v");
    assert.match(
      await page.locator("#pasted").inputValue(),
      /^Klotski daily easy.*\/daily\/easy$/s,
    );
  },
);

scene("watching goes on after the player has reloaded", PHONE, async (page, server) => {
  await takeName(page, "Ada");
  await page.open("/");
  const watcher = await visitor(browser, DESKTOP);
  await watcher.goto(`${server.url}/watch/Ada`);
  await hasMoves(watcher, 0);
  await page.goto("about:blank");
  await watcher.locator(".stale").waitFor();
  await page.open("/");
  await drag(page, "6d");
  await hasMoves(watcher, 1);
  await watcher.getByText("Classic").waitFor();
  await watcher.context().close();
});

scene("a ban says so, and a rename shows at once", PHONE, async (page, server) => {
  await takeName(page, "Ada");
  server.admin("rename Ada Eve");
  await page.getByRole("heading", { name: "Eve" }).waitFor();
  server.admin("ban 127.0.0.1");
  await press(page, "Reconnect");
  await page.getByText("The admin has banned your network").waitFor();
  server.admin("unban 127.0.0.1");
  await page.locator(".banner").waitFor({ state: "hidden" });
});

scene("the inbox keeps both sides, and counts what is unread", DESKTOP, async (page, server) => {
  await takeName(page, "Bo");
  const [anna, cy] = [await server.nc("Anna"), await server.nc("Cy")];
  await page.open("/people/anna", "h1 >> text=Anna");
  await page.getByLabel("Message", { exact: true }).fill("Hello");
  await press(page, "Send");
  await anna.event("tell");
  await anna.ask("tell Bo Hello to you");
  await page.locator(".bubble").nth(1).waitFor();
  await cy.ask("tell Bo Psst");
  await cy.ask("say For everyone");
  await eventually(async () => (await page.title()).startsWith("(1) "));
  await page.reload();
  await page.locator(".bubble").nth(1).waitFor();
  assert.deepEqual(await page.locator(".bubble bdi").allTextContents(), ["Hello", "Hello to you"]);
  assert.match(await page.locator(".bubble time").first().textContent(), /\d:\d\d/);
  await badge(page, "people").click();
  await page.locator(".log").getByText("For everyone").waitFor();
  assert.doesNotMatch(await page.locator(".log").textContent(), /Psst|Hello/);
  await page.getByRole("link", { name: /Cy.*Psst 1 new/ }).click();
  await badge(page, "people").waitFor({ state: "detached" });
  await page.getByText("a nuisance?").click();
  assert.equal(await page.getByText("Stop ignoring").count(), 0);
  await press(page, "Ignore");
  await page.getByText("Stop ignoring").waitFor();
  assert.equal(await page.getByRole("button", { name: "Ignore", exact: true }).count(), 0);
});

scene(
  "a conversation follows its player to a new name, and not the name to a new player",
  PHONE,
  async (page, server) => {
    await takeName(page, "Bo");
    const ada = await server.nc("Ada");
    await ada.ask("tell Bo Hello");
    await page.open("/people/Ada", ".bubble");
    await ada.ask("name Eve");
    const stranger = await server.nc("Ada");
    await page.getByLabel("Message", { exact: true }).fill("A secret");
    await press(page, "Send");
    assert.equal((await ada.event("tell")).text, "A secret");
    await page.getByRole("heading", { name: "Eve" }).waitFor();
    assert.deepEqual((await stranger.ask("inbox")).rows, []);
  },
);

scene("the second of two taps on a button moves no piece", PHONE, async (page) => {
  await page.open("/");
  const { x, y } = await page.locator('[data-number="8"] .top').boundingBox();
  await page.locator('nav a[href="/"]').tap();
  await page.touchscreen.tap(x + 20, y + 20);
  await drag(page, "9l");
  await hasMoves(page, 1);
  assert.match(await drawn(page), /I\.J\.$/);
});

scene("each cost of help is stated before it is paid", PHONE, async (page) => {
  await page.open("/");
  await drag(page, "6d");
  await page.getByText("New here?").waitFor();
  const hint = async (warning) => {
    await press(page, "Hint");
    if (warning) await page.getByRole("dialog").getByText(warning).waitFor();
    if (warning) await press(page, "Show a hint");
    await page.getByText("Follow the arrow").waitFor();
  };
  await hint("this game is not ranked");
  await press(page, "Show the whole way");
  await page.getByText("none of your games on this level is ranked for 24 hours").waitFor();
  await press(page, "Back to the board");
  for (const [move, warning] of [["9l"], ["5d"], ["7l", "none of your games on this level"]]) {
    await drag(page, move);
    await hint(warning);
  }
});

scene(
  "a page whose script is missing or too new says so, and tries again",
  PHONE,
  async (page, _, net) => {
    const breakages = [
      (route) => route.abort(),
      (route) => route.fulfill({ contentType: "text/javascript", body: "const new = syntax" }),
    ];
    for (const breakage of breakages) {
      await page.route("**/bundle.js", breakage, { times: 1 });
      await page.goto(net.url);
      await page.getByText("The game has not loaded").waitFor();
      await press(page, "Try again");
      await hasMoves(page, 0);
    }
    await page.addInitScript(() => {
      Document.prototype.createElementNS = undefined;
    });
    await page.reload();
    await page.getByText("no older than Safari 15").waitFor();
    page.context().faults.length = 0;
  },
);

scene("a first visit is a handful of requests", PHONE, async (page, _, net) => {
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.open("/");
  assert.ok(requests.length <= 6 && net.received < 100_000, `${net.received}: ${requests}`);
});
