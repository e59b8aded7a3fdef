// Visits every screen, at a phone's size and a desktop's, in both languages and themes. Each must
// pass axe and fit its window. SHOTS names a folder for pictures of them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { after, test } from "node:test";
import {
  DESKTOP,
  PHONE,
  Server,
  drag,
  hasMoves,
  launch,
  press,
  solution,
  visitor,
  wayOnScreen,
} from "./harness.js";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
const DETOUR = "8d 9u 8u 9d 8d 9u 8r 0r".split(" ");

/** 32x32, with walls, gates, odd shapes and two goals. */
function vast() {
  const [grid, goal] = [0, 1].map(() => Array.from({ length: 32 }, () => Array(32).fill(".")));
  const symbols = [..."CDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"];
  symbols.forEach((symbol, index) => {
    const [row, col] = [6 + 4 * Math.floor(index / 10), 1 + 3 * (index % 10)];
    for (const cell of [0, 1, 2, 3].filter((cell) => cell !== index % 5))
      grid[row + (cell >> 1)][col + (cell & 1)] = symbol;
  });
  grid[4].fill("#").fill("-", 12, 18);
  [grid[0][0], grid[0][1], grid[1][5], goal[30][3], goal[30][4], goal[28][28]] = "AABAAB";
  const text = (rows) => rows.map((row) => row.join("")).join("/");
  return `${text(grid)} goal: ${text(goal)}`;
}

const browser = await launch();
after(() => browser.close());

async function populated() {
  const server = await Server.start({
    "config/server.toml": "[solver]\nlayout_seconds = 1\n[sprint]\nseconds = 600",
    "config/packs/odd/vast.txt": vast(),
  });
  server.admin("contest open 7b --layouts side-step,make-way,open-sky --minutes 40");
  const players = [];
  for (const [index, name] of ["Ada", "小明", "Bartholomew-the-Long", "Dee"].entries()) {
    const player = await server.nc(name);
    for (const level of ["first-lesson", "side-step", "make-way"].slice(0, 3 - (index >> 1))) {
      await player.ask(`play ${level}`);
      await player.ask(
        (index % 2 && level === "first-lesson" ? DETOUR : solution(level)).join(" "),
      );
    }
    await player.ask("play classic");
    players.push(player);
  }
  return { server, players };
}

for (const [size, device, locale, colorScheme] of [
  ["phone", PHONE, "en-GB", "light"],
  ["phone", PHONE, "zh-CN", "dark"],
  ["sideways", { ...PHONE, viewport: { width: 568, height: 320 } }, "en-GB", "dark"],
  ["desktop", DESKTOP, "en-GB", "dark"],
  ["desktop", DESKTOP, "zh-CN", "light"],
]) {
  test(`every screen: ${size}, in ${locale}, ${colorScheme}`, async (context) => {
    const { server, players } = await populated();
    context.after(() => server.close());
    const [ada] = players;
    const page = await visitor(browser, device, { locale, colorScheme });
    const t = (english, chinese) => (locale === "zh-CN" ? chinese : english);
    const faults = page.context().faults;

    const look = async (name, sign) => {
      await page.locator(sign).first().waitFor();
      await page.evaluate(() =>
        Promise.allSettled(document.getAnimations().map((one) => one.finished)),
      );
      if (process.env.SHOTS)
        await page.screenshot({ path: `${process.env.SHOTS}/${size}-${locale}-${name}.png` });
      await page.evaluate(AXE);
      const { violations } = await page.evaluate(() => globalThis.axe.run());
      faults.push(...violations.map(({ id, nodes }) => `${name}: ${id}: ${nodes[0].html}`));
      const { scrollWidth, scrollHeight } = await page.evaluate(() => {
        const { scrollWidth, scrollHeight } = document.documentElement;
        return { scrollWidth, scrollHeight: document.querySelector(".table") ? scrollHeight : 0 };
      });
      const isClipped = (parts) =>
        parts.some(
          (part) =>
            part.scrollWidth > part.clientWidth || part.scrollHeight > part.clientHeight + 1,
        );
      if (await page.locator(".cover, .aside").evaluateAll(isClipped))
        faults.push(`${name} is clipped`);
      const { width, height } = device.viewport;
      if (scrollWidth > width || scrollHeight > height) faults.push(`${name} scrolls`);
    };
    const visit = async (name, path, sign) => {
      await page.goto(server.url + path);
      await look(name, sign);
    };

    await visit("first", "/", ".piece");
    await visit("guest", "/me", "form");
    await page.getByLabel(t("Name", "名字"), { exact: true }).fill("Eve");
    await press(page, t("Take it", "确定"));
    await look("key", ".dialog");
    await visit("lesson", "/play/first-lesson", "h1 a[href*=first]");
    await drag(page, ...DETOUR);
    await look("win", ".ending");
    await press(page, t("Review", "复盘"));
    await look("review", ".chart");
    await press(page, t("Retry", "重试"));
    await look("retry", `text=${t("Find the best move", "请找出最佳走法")}`);
    await visit("lessons", "/play/lessons/past-guan-yu", ".piece");
    await press(page, t("Plan", "思路"));
    await press(page, t("Show the stage", "看思路"));
    await look("stage", ".aim .halo");
    await visit("cars", "/play/cars/green-light", ".glass");
    await visit("walls", "/play/courtyards/rain-porch", ".wall[d^=M]");
    await press(page, t("Hint", "提示"));
    await press(page, t("Show a hint", "看提示"));
    await look("hint", ".hint .line >> visible=true");
    await visit("goals", "/play/moving-day", ".frame");
    await visit("vast", "/play/odd/vast", ".tag");
    await visit("daily", "/daily/easy", "h1 a[href*=daily]");
    await drag(page, ...(await wayOnScreen(page)));
    await press(page, t("Share", "分享"));
    await look("share", ".dialog");
    await visit("clubs", "/club", "form");
    await page.getByLabel(t("Its name", "社团名称")).fill("7B");
    await press(page, t("Make it", "新建"));
    await press(page, t("Add pupils", "添加学生"));
    await page.getByLabel(t("Names", "名单")).fill("Ada\n小明\nBartholomew Jones\nCy");
    await look("pupils", ".dialog");
    await press(page, t("Make the cards", "生成登录卡"));
    await look("cards", ".login-cards svg");
    const [pupil, key] = [
      await server.nc(),
      await page.locator(".login-cards code").first().innerText(),
    ];
    await pupil.ask(`login Ada-2 ${key}`);
    await press(page, t("Done", "完成"));
    await press(page, t("Open a contest", "举办竞赛"));
    await page.getByLabel(t("A short name", "竞赛代号")).fill("week-1");
    await look("club-contest", ".dialog");
    await press(page, t("Open it", "举办"));
    await look("roster", ".club-contest");
    await press(page, t("Settings", "设置"));
    await look("club-settings", ".dialog");
    await press(page, t("Close the club", "解散社团"));
    await press(page, t("Yes", "确定"));
    await pupil.event("club");
    await pupil.ask("quit");
    await visit("levels", "/levels", ".tile");
    await visit("pack", "/levels/cars", ".tile");
    await ada.ask("challenge Eve");
    await ada.ask((await ada.way()).join(" "));
    await visit("compete", "/compete", ".card");
    await press(page, t("Accept", "应战"));
    await look("ghost", "progress");
    await press(page, t("Give up", "放弃"));
    await press(page, t("Give up", "放弃"));
    await look("gave-up", ".ending");
    await page.goto(`${server.url}/compete`);
    await press(page, t("Deal one", "来一题"));
    await look("puzzle", ".piece");
    await drag(page, ...(await wayOnScreen(page)));
    await look("rated", ".ending");
    await page.goto(`${server.url}/compete`);
    await press(page, t("Start the clock", "开始计时"));
    await look("sprint", ".piece");
    await press(page, t("Give up", "放弃"));
    await press(page, t("Give up", "放弃"));
    await look("sprint-over", `text=${t("Sprint over", "冲刺结束")}`);
    await page.goto(`${server.url}/compete`);
    await press(page, t("Open a race", "发起比赛"));
    await page.locator(".chips").waitFor();
    await ada.ask("join Eve");
    await look("lobby", ".chips >> text=Ada");
    await press(page, t("Start the race", "开始比赛"));
    await ada.event("race_start");
    await ada.ask((await ada.way()).join(" "));
    await look("race", ".racers");
    await ada.ask("tell Eve Take your time");
    await page.locator("nav .unread").waitFor();
    assert.equal(await page.locator(".toast").count(), 0);
    server.admin("announce Restarting");
    await look("toast", ".toast");
    // A race redraws its counts, so each part is found and measured in one step.
    const [toast, counts] = await page.evaluate(() =>
      [".toast", ".counts"].map((part) =>
        [...document.querySelectorAll(part)].at(-1).getBoundingClientRect().toJSON(),
      ),
    );
    assert.ok(toast.y > counts.y + counts.height, "a toast covers the counts");
    await press(page, t("OK", "知道了"));
    await drag(page, ...(await wayOnScreen(page)));
    await look("race-over", ".rivals a");
    await visit("contest", "/contest/7b", ".ranking");
    await visit("contest-board", "/play/side-step", ".note a[href*=contest]");
    await ada.ask("say 大家好 <b>hello</b>");
    await ada.ask("tell Eve Good race!");
    await visit("people", "/people", ".conversation");
    await visit("someone", "/people/Ada", ".log p");
    await page.getByLabel(t("Message", "内容"), { exact: true }).fill("Thanks! 谢谢");
    await press(page, t("Send", "发送"));
    await look("answered", ".bubble.sent");
    await ada.ask("play classic");
    await visit("watch", "/watch/Ada", ".piece");
    await ada.ask("6d");
    await hasMoves(page, 1);
    await visit("warning", "/replay/Ada/first-lesson", "main .button");
    await press(page, t("Show it", "观看"));
    await look("replay", ".piece");
    await visit("games", "/games", ".list li");
    await visit("account", "/me", ".card");
    await press(page, t("Save this game", "保存当前对局"));
    await look("saves", ".list li");
    await page.getByLabel(t("New name", "新名字")).fill("Fay");
    await press(page, t("Rename", "改名"));
    await look("rename", ".dialog");
    await visit("editor", "/editor", `text=${t("Optimum", "最优解")}`);
    await visit("page-top", "/top", "table");
    await visit("page-layout", "/top/first-lesson", ".histogram");
    await visit("page-pack", "/top/cars", "table");
    await visit("page-race", "/top/race", "table");
    await visit("page-player", "/player/小明", ".histogram");
    await visit("page-contest", "/top/contest/7b?still=1", ".join");
    await visit("page-missing", "/nowhere", "h1");
    assert.deepEqual(faults, []);
  });
}
