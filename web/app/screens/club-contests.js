// A club's contests: the list that every member sees, and the owner's forms.

/** @import { Child } from "../dom.js" */
/** @import { ReplyOf } from "../types.js" */
import { askIn } from "../club-commands.js";
import { closeDialog, confirm, dialog } from "../dialog.js";
import { button, field, form, h, linkButton, row } from "../dom.js";
import { toast } from "../notices.js";
import { reason } from "../refusals.js";
import { path } from "../router.js";
import { state } from "../state.js";
import { t } from "../words.js";

/** @type {(value: number) => HTMLElement} */
function minutesField(value) {
  return field(t("Minutes", "分钟"), { type: "number", min: 1, value });
}

/** Returns a form for a dialog, which closes once the command that `line` makes is done. @type {(club: string, fields: Child, label: string, line: (values: string[]) => string) => HTMLElement} */
function commandForm(club, fields, label, line) {
  return form(fields, label, async (values) => {
    const reply = await askIn(club, line(values));
    if (reply.ok) closeDialog();
    return reason(reply);
  });
}

/** @type {(club: string) => Promise<boolean>} */
export function openContest(club) {
  const fields = [
    field(t("A short name", "竞赛代号"), { maxlength: 20, placeholder: "week-1" }),
    field(t("Boards", "题目"), { value: "6, 10, 15" }),
    minutesField(40),
    field(t("Starts, if not now", "开始时间（留空为现在）"), {
      type: "datetime-local",
      required: false,
    }),
  ];
  const about = t(
    "For new boards, give the number of moves that each should take. Or name levels and packs, such as first-lesson, lessons.",
    "用新题：写出每题的步数。也可以写关卡或关卡包的代号，如 first-lesson, lessons。",
  );
  /** @type {(values: string[]) => string} */
  const line = ([id, boards, minutes, starts]) => {
    const lengths = /^[\d\s,，、]+$/.test(boards) && boards.match(/\d+/g);
    const which = lengths ? `--fresh ${lengths}` : `--layouts ${boards.split(/[,，、]/)}`;
    const when = starts ? Math.floor(new Date(starts).getTime() / 1000) : "now";
    return `club contest open ${id.replace(/\s+/g, "-")} ${which} --minutes ${minutes} --starts ${when}`;
  };
  return dialog(t("Open a contest", "举办竞赛"), [
    h("p", {}, about),
    commandForm(club, fields, t("Open it", "举办"), line),
  ]);
}

/** @type {(club: string, contest: string) => Promise<boolean>} */
function giveTime(club, contest) {
  const fields = [
    minutesField(10),
    field(t("Only for this member", "只给这位成员"), { required: false }),
  ];
  const about = t(
    "Leave the name empty to give everyone the time. That also opens a contest again that has ended.",
    "名字留空即为所有人加时。已经结束的竞赛也可以加时，成绩计入同一张榜。",
  );
  /** @type {(values: string[]) => string} */
  const line = ([minutes, name]) =>
    `club contest extend ${contest} --minutes ${minutes} ${name && `--for ${name}`}`;
  return dialog(t(`More time in ${contest}`, `给 ${contest} 加时`), [
    h("p", {}, about),
    commandForm(club, fields, t("Add it", "加时"), line),
  ]);
}

/** @type {(club: string, contest: string) => Promise<void>} */
async function end(club, contest) {
  const text = t(
    "It ends now for everyone. One that has not started is called off.",
    "竞赛将对所有人立即结束；还没开始的会被取消。",
  );
  if (!(await confirm(t(`End ${contest}?`, `要结束 ${contest} 吗？`), text, t("End it", "结束"))))
    return;
  const refusal = reason(await askIn(club, `club contest close ${contest}`));
  if (refusal) toast(refusal);
}

/** Saves the results of one contest as a file, or with none those on all levels. @type {(club: string, contest: string) => Promise<void>} */
export async function download(club, contest) {
  const reply = await askIn(club, `club export ${contest}`);
  if (reply.reply !== "club_export") return toast(reason(reply));
  // Without a byte order mark, Excel reads the file in the machine's own code page.
  const href = URL.createObjectURL(new Blob(["\ufeff", reply.text], { type: "text/csv" }));
  h("a", { href, download: `${contest || "results"}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** @type {(roster: ReplyOf<"club">) => HTMLElement[]} */
export function contestItems({ club, contests }) {
  return contests.map((id) => {
    const live = state.contests.find((contest) => contest.id === id);
    const tools =
      club.yours &&
      row(
        linkButton(t("Projector", "投影"), path("top/contest", id)),
        button(t("More time", "加时"), () => giveTime(club.id, id)),
        button(t("Spreadsheet", "成绩表"), () => download(club.id, id)),
        live && button(t("End", "结束"), () => end(club.id, id)),
      );
    const link = linkButton(id, path("contest", id), live && !club.yours ? "primary" : "link");
    // The time left is not shown, as a row that changed every second would lose a press that is under way.
    const phase = live
      ? live.open
        ? t("open", "进行中")
        : t("coming", "即将开始")
      : t("over", "已结束");
    return h(
      "li",
      { class: "club-contest" },
      h("span", {}, link, " ", h("small", {}, phase)),
      tools,
    );
  });
}
