// Why a line was refused, in the page's own words. The server's `message` is written for a terminal.

/** @import { Error as ServerError, ErrorCause } from "protocol" */
/** @import { Refusal, Reply } from "./types.js" */
import { cellName, clock, t } from "./words.js";

/** @typedef {(error: Omit<ServerError, "code">) => string} Wording */

/** @type {(english: string, chinese: string) => Wording} */
function fixed(english, chinese) {
  return () => t(english, chinese);
}

/** @type {(cell: ServerError["cell"]) => string} */
function place(cell) {
  return cell ? cellName({ row: cell[0], col: cell[1] }) : "";
}

/** @type {(seconds: ServerError["seconds"]) => string} */
function remaining(seconds) {
  return seconds ? t(` That lasts another ${clock(seconds)}.`, `还剩 ${clock(seconds)}。`) : "";
}

/** A cause says more than its code. @type {Record<ErrorCause, Wording>} */
const BY_CAUSE = {
  too_long: ({ limit }) =>
    t(
      `A name can have up to ${limit} letters, or half as many Chinese characters.`,
      `名字最多 ${limit} 个字母，汉字减半。`,
    ),
  characters: fixed(
    "A name is one word of letters, digits or Chinese characters. It may have _ - or . in it.",
    "名字只能由汉字、字母、数字和 _ - . 组成，不能有空格。",
  ),
  mixed_alphabets: fixed("A name cannot mix alphabets. Keep to one.", "名字不能混用多种字母。"),
  reserved: fixed("That name is reserved. Choose another.", "这是保留名，请换一个。"),
  key_changed: fixed(
    "Your key has been replaced elsewhere. Log out, and log in with the new one.",
    "密钥已在别处更换，请退出后用新密钥登录。",
  ),
  goal_on_wall: ({ cell }) =>
    t(`A goal is on the wall at ${place(cell)}.`, `${place(cell)}的终点压在墙上。`),
  nothing_moves: fixed("No piece can move. Leave room beside one.", "没有棋子能动，请留出空格。"),
  no_such_day: fixed(
    "That day has no daily. They go back a year from today.",
    "那一天没有每日一题，可以玩最近一年的题。",
  ),
  open_contest: ({ name }) =>
    !name
      ? t("A club cannot chat during its contest.", "社团竞赛期间不能聊天。")
      : t(
          `This board is in contest ${name}, so its solutions stay hidden until that ends.`,
          `这是竞赛 ${name} 的题目，结束前不公开解法。`,
        ),
  open_daily: fixed(
    "Solutions to today's daily stay hidden until the day is over.",
    "今天的每日一题要过了当天才公开解法。",
  ),
  within_reach: fixed(
    "There is no help here for now, as this board leads to one that is being played for.",
    "暂时不能求助：从这个局面能走到正在比赛的局面。",
  ),
  race_undecided: fixed(
    "Others are still racing. Ask again afterwards.",
    "别人还在比赛，请等比赛结束。",
  ),
  private: fixed("This player does not want to be watched.", "这位玩家不允许观战。"),
  too_large_to_review: fixed(
    "This board has too many positions to review.",
    "这个布局的局面太多，无法复盘。",
  ),
  too_large_to_plan: fixed(
    "This board has too many positions to cut into stages. Hints still work.",
    "这个布局的局面太多，无法划分阶段，但仍可使用提示。",
  ),
  no_mistakes: fixed("That game has no mistake to try again.", "这一局没有需要重试的失误。"),
  nothing_due: ({ seconds }) => {
    if (seconds === 0)
      return t(
        "Those games had nothing to practise. Try once more.",
        "刚查过的几局没有错题，请再试一次。",
      );
    return seconds
      ? t(
          `Nothing is due. The next mistake comes back in ${clock(seconds)}.`,
          `现在没有要复习的错题，下一道在 ${clock(seconds)} 后到期。`,
        )
      : t(
          "Nothing is due. Mistakes come from your games once they are over.",
          "现在没有要复习的错题。错题来自已经结束的对局。",
        );
  },
  offline: fixed("This player is not here just now.", "这位玩家现在不在线。"),
  yourself: fixed("That is you.", "这就是你自己。"),
  too_many_players: fixed(
    "Your network has had too many new players this hour. Try again later.",
    "你所在网络这一小时的新玩家太多了，请稍后再试。",
  ),
  too_much_stored: fixed(
    "You or your network have stored too much this hour. Try again later.",
    "你或你所在的网络这一小时存的内容太多了，请稍后再试。",
  ),
  too_much_chat: fixed(
    "That was not sent: too much has been said from your network. Try again shortly.",
    "没有发出：来自你所在网络的消息太多了，请稍后再试。",
  ),
  off_on_server: fixed(
    "Chat and messages are turned off on this server.",
    "本服务器已关闭聊天和私信。",
  ),
  off_in_club: fixed(
    "Chat is off in your club. You can still write to its owner.",
    "你的社团没有开放聊天，但你仍可以给社长发私信。",
  ),
  wrong_code: fixed(
    "No club has that code. Its owner may have replaced it.",
    "没有社团使用这个邀请码，社长可能已经更换了。",
  ),
  club_name: ({ name, limit }) =>
    name
      ? t(`You are in a club called ${name} already.`, `你已经有名为 ${name} 的社团了。`)
      : t(
          `Choose another name, of up to ${limit} letters.`,
          `请换一个名称，最多 ${limit} 个字母，汉字减半。`,
        ),
  not_owner: ({ name }) =>
    t(`Only the owner of ${name} can do that.`, `只有 ${name} 的社长可以这样做。`),
  is_owner: ({ name }) => t(`First hand ${name} over, or close it.`, `请先转让或解散 ${name}。`),
  is_pupil: ({ name }) =>
    name
      ? t(
          `Nobody was added, as ${name} is a pupil here already. Take that line out, or add an initial.`,
          `没有添加任何人：社团里已经有学生 ${name}。请删掉这一行，或在名字里加个区分。`,
        )
      : t("A pupil cannot do that.", "学生账号不能这样做。"),
  not_pupil: ({ name }) => t(`${name} has an account of their own.`, `${name} 用的是自己的账号。`),
  too_many_clubs: ({ limit }) =>
    t(`You are in ${limit} clubs, which is the most.`, `你已加入 ${limit} 个社团，不能再多了。`),
  club_full: ({ limit }) => t(`A club holds ${limit} members.`, `一个社团最多 ${limit} 人。`),
  too_many_races: fixed(
    "Too many races are on. Join one instead.",
    "进行中的比赛太多了，加入一场吧。",
  ),
  too_many_challenges: ({ limit }) =>
    t(
      `Too many challenges are waiting for an answer. One player can have ${limit} from you.`,
      `等待应战的挑战太多了，对同一个人最多 ${limit} 个。`,
    ),
};

const UNFIT = fixed(
  "That is empty, too long, or has signs that do not fit.",
  "内容为空、太长，或含有不合适的符号。",
);
const ILLEGAL = fixed("That move is not possible, so it was taken back.", "这一步走不了，已退回。");
const NO_RACE = fixed("That race is over, or none is open.", "比赛已结束，或者现在没有比赛。");

/** @type {Record<Refusal["code"], Wording>} */
const BY_CODE = {
  offline: fixed("The server cannot be reached just now.", "暂时连不上服务器。"),
  storage: fixed(
    "The server cannot use its database just now. Your game is safe; try again shortly.",
    "服务器暂时无法使用数据库。你的对局不受影响，请稍后再试。",
  ),
  busy: fixed("The server is busy. Try again in a moment.", "服务器正忙，请稍后再试。"),
  usage: UNFIT,
  line_too_long: UNFIT,
  bad_encoding: UNFIT,
  unknown_command: UNFIT,
  wrong_screen: UNFIT,
  bad_name: UNFIT,
  no_such_piece: ILLEGAL,
  bad_move: ILLEGAL,
  blocked: ILLEGAL,
  stale: ILLEGAL,
  game_over: fixed("This game is over.", "本局已经结束。"),
  game_too_long: fixed(
    "This game is too long to go on. Undo or restart.",
    "本局太长了，请撤销或重来。",
  ),
  nothing_to_undo: fixed("There is no move to undo.", "没有可以撤销的走法。"),
  nothing_to_redo: fixed("There is no move to redo.", "没有可以重做的走法。"),
  nothing_to_review: fixed("This game has no moves to review.", "这一局没有可以复盘的走法。"),
  nothing_to_resume: fixed("There is no unfinished game.", "没有未下完的对局。"),
  no_such_layout: ({ name }) =>
    name
      ? t(`There is no level “${name}”.`, `没有“${name}”这一关。`)
      : t("There is no such level.", "没有这一关。"),
  several_layouts: ({ name }) =>
    t(
      `Several levels are called “${name}”. Choose one under Levels.`,
      `有好几关都叫“${name}”，请到“关卡”里选。`,
    ),
  not_ranked: fixed("This board has no table.", "这个棋局没有排行榜。"),
  all_solved: fixed(
    "You have solved them all. Choose one to do better on.",
    "全部过关了，可以挑一关再提高成绩。",
  ),
  bad_layout: ({ fault }) => t(`That cannot be played: ${fault}.`, `无法载入：${fault}。`),
  incomplete: fixed("That layout is incomplete.", "这个布局不完整。"),
  starts_solved: fixed("Every goal piece is at its goal already.", "目标棋子已经都在终点了。"),
  unsolvable: fixed("This board has no solution.", "这个局面无解。"),
  no_code: fixed("This board has no code.", "这个棋局没有编码。"),
  too_hard: fixed(
    "This position is beyond the solver. Asking has cost you nothing.",
    "这个局面超出了求解器的能力，本次不算求助。",
  ),
  hints_off: fixed(
    "There is no help on a board that is being played for.",
    "正在比赛的局面不提供帮助。",
  ),
  needs_name: ({ name }) =>
    name
      ? t(`${name} is a guest, and needs a name for that.`, `${name} 是游客，起名后才可以。`)
      : t("That needs a name. Choose one under “You”.", "需要先起名，请到“我”页面设置。"),
  saves_full: ({ limit }) =>
    t(
      `You have ${limit} saves, which is the limit. Delete one first.`,
      `存档已达 ${limit} 个的上限，请先删除一个。`,
    ),
  no_such_save: fixed("That save is gone.", "没有这个存档。"),
  no_such_game: ({ name }) =>
    name
      ? t(`${name} has no such game yet.`, `${name} 还没有这样的对局。`)
      : t("You have no such game.", "你没有这一局。"),
  name_taken: ({ name }) =>
    t(`${name}, or a name that looks like it, is taken.`, `${name} 或与它相像的名字已经有人用了。`),
  bad_login: fixed(
    "That name and key do not match. The admin can replace a lost key.",
    "名字和密钥不匹配。密钥丢了可以请管理员重置。",
  ),
  banned: ({ seconds }) => t("That name is banned.", "这个名字已被封禁。") + remaining(seconds),
  muted: ({ seconds }) => t("The admin has muted you.", "你已被管理员禁言。") + remaining(seconds),
  too_fast: fixed("That was not sent. Wait a few seconds.", "没有发出，请等几秒。"),
  no_such_player: ({ name }) => t(`Nobody is called “${name}”.`, `没有“${name}”这位玩家。`),
  no_result: ({ name }) =>
    name
      ? t(`${name} has no result on that level.`, `${name} 在这一关还没有成绩。`)
      : t("You have no result on that daily.", "你在这道每日一题上还没有成绩。"),
  hidden: fixed(
    "This board is hidden while others could still play it for a result.",
    "别人还可能用这道题比赛，所以暂不公开。",
  ),
  cannot_watch: fixed("Too many are watching already.", "观战的人太多了。"),
  yourself: fixed("That is you.", "这就是你自己。"),
  too_many: ({ name }) =>
    t(
      `That was not sent: ${name} has too many unread messages.`,
      `没有发出：${name} 的未读消息太多了。`,
    ),
  no_such_race: NO_RACE,
  not_racing: fixed("That is already over.", "已经结束了。"),
  race_started: fixed("That race has already started.", "这场比赛已经开始了。"),
  race_full: ({ limit }) => t(`That race has its ${limit} racers.`, `这场比赛已满 ${limit} 人。`),
  not_host: fixed("Only the host can start the race.", "只有发起人才能开赛。"),
  racing: fixed(
    "You are in a race. Finish it or leave it first.",
    "你正在比赛中，请先完成或退出。",
  ),
  in_contest: fixed(
    "Finish your current attempt first, or give it up.",
    "请先完成或放弃当前这一局。",
  ),
  no_such_challenge: fixed("That challenge is no longer waiting.", "这个挑战已经不在了。"),
  no_such_club: fixed("You are not in that club.", "你不在这个社团里。"),
  not_allowed: fixed("You cannot do that.", "你不能这样做。"),
  chat_off: fixed("Chat is off.", "聊天已关闭。"),
  bad_contest: ({ fault }) => t(`That was not done: ${fault}`, `没有完成：${fault}`),
  no_such_contest: fixed("There is no such contest.", "没有这场竞赛。"),
  contest_shut: ({ name, seconds }) =>
    seconds == null
      ? t(`Contest ${name} is over.`, `竞赛 ${name} 已结束。`)
      : t(
          `Contest ${name} starts in ${clock(seconds)}.`,
          `竞赛 ${name} 将在 ${clock(seconds)} 后开始。`,
        ),
};

/** @type {(error: Refusal) => string} */
export function explain(error) {
  const wording = ("cause" in error && error.cause && BY_CAUSE[error.cause]) || BY_CODE[error.code];
  // A server that has been upgraded under this page may have a code that is new.
  if (!wording) return error.message;
  // In a list of names, it has to say which is meant.
  const which = error.code === "bad_name" && error.name ? `${error.name}: ` : "";
  return which + wording(error);
}

/** Returns why `reply` is a refusal, or nothing if it is not one. @type {(reply: Reply) => string} */
export function reason(reply) {
  return reply.reply === "refused" ? explain(reply.error) : "";
}
