//! Every command, in the order in which `help` lists them.
//!
//! To add a command, add a row here and write its handler.

use super::command::{Command, HelpSection, bare, with};
use super::{club, help, onward, quote, review, top};
use crate::accounts::{login, logout, names, preferences};
use crate::chat::{self, inbox, news, watching};
use crate::coach::{self, drill, exercise, stage};
use crate::modes::daily::{self, WhichDaily};
use crate::modes::{self, challenge, contest, league, puzzle, race, sprint};
use crate::play::games::WhichGame;
use crate::play::{self, course, games, levels, listing, moves, saves, transfer};
use crate::scores;
use crate::session::Need;
use crate::session::arguments::{self, count, flag, given, switch};

#[rustfmt::skip]
pub static COMMANDS: &[Command] = &[
    Command {
        words: &["board", "棋盘", "look", "show"],
        section: HelpSection::Game,
        arguments: ["", ""],
        help: [
            "Shows the board again. So does an empty line.",
            "重新显示棋盘。直接回车也可以。",
        ],
        need: Need::Nothing,
        parse: |rest| bare(moves::board, rest),
    },
    Command {
        words: &["undo", "撤销", "悔棋", "back"],
        section: HelpSection::Game,
        arguments: ["[N]", "[N]"],
        help: [
            "Takes back your last move, or N moves. It costs nothing, but in a puzzle or a challenge they still count.",
            "撤销上一步或最近 N 步，不影响成绩；但在解题和挑战中，撤销的步数照样计入。",
        ],
        need: Need::Nothing,
        parse: |rest| with(moves::undo, count(rest)),
    },
    Command {
        words: &["redo", "重做"],
        section: HelpSection::Game,
        arguments: ["[N]", "[N]"],
        help: [
            "Plays again what you undid.",
            "重走刚才撤销的走法。",
        ],
        need: Need::Nothing,
        parse: |rest| with(moves::redo, count(rest)),
    },
    Command {
        words: &["restart", "重来", "重新开始", "reset"],
        section: HelpSection::Game,
        arguments: ["", ""],
        help: [
            "Starts this layout afresh, as a game that has had no hint.",
            "从头再玩本关，新的一局不算求助过。",
        ],
        need: Need::Nothing,
        parse: |rest| bare(moves::restart, rest),
    },
    Command {
        words: &["resume", "继续"],
        section: HelpSection::Game,
        arguments: ["[LAYOUT|game ID]", "[关卡|对局 编号]"],
        help: [
            "Brings back the unfinished game that you left by restarting or starting another. It can also be your latest on a layout, or any from \"games\".",
            "回到因重来或换关而没下完的那一局。也可以指定关卡，或 \"对局\" 中列出的任何一局。",
        ],
        need: Need::OwnGame,
        parse: |rest| with(games::resume, Some(WhichGame::parse(rest))),
    },
    Command {
        words: &["games", "对局", "对局列表"],
        section: HelpSection::Game,
        arguments: ["[PAGE]", "[页码]"],
        help: [
            "Lists your games, newest first, to resume or review. Your latest 1,000 are kept, and always your bests and your latest unfinished game on each layout.",
            "从新到旧列出你的对局，可以继续或复盘。保留最近 1000 局，最佳对局和每关最近没下完的一局则一直保留。",
        ],
        need: Need::Nothing,
        parse: |rest| with(games::list, count(rest)),
    },
    Command {
        words: &["history", "历史"],
        section: HelpSection::Game,
        arguments: ["", ""],
        help: [
            "Lists your moves, in a form you can type back.",
            "列出本局的走法，可以原样输入。",
        ],
        need: Need::Nothing,
        parse: |rest| bare(moves::history, rest),
    },
    Command {
        words: &["plan", "思路", "计划"],
        section: HelpSection::Coach,
        arguments: ["", ""],
        help: [
            "Names the next stage: one or two pieces to bring onto marked cells, in up to 12 moves. You find the moves, and \"hint\" then leads to the stage. Cost: the same as a hint, once for each stage.",
            "给出下一阶段：在 12 步以内把一两枚棋子移到标出的格子上。走法由你来找，这时 \"提示\" 也会指向这个阶段。代价：每个阶段等同一次提示。",
        ],
        need: Need::Nothing,
        parse: |rest| bare(stage::plan, rest),
    },
    Command {
        words: &["hint", "提示"],
        section: HelpSection::Coach,
        arguments: ["[piece]", "[棋子]"],
        help: [
            "Gives the next best move, what it is for, and the moves left; with piece, only which piece. Cost: this game is assisted and not ranked, until you restart. Hints at four positions make all your games on the layout assisted for 24 hours.",
            "给出下一步最佳走法、它的用意和剩余步数；加上 棋子 则只说该走哪一枚。代价：本局算求助局，不计入排行，重来后恢复。在四个局面用过提示后，24 小时内本关的对局都算求助局。",
        ],
        need: Need::Nothing,
        parse: |rest| with(coach::hint, flag(rest, &["piece", "棋子"])),
    },
    Command {
        words: &["solve", "求解", "答案"],
        section: HelpSection::Coach,
        arguments: ["[show]", "[演示]"],
        help: [
            "Gives the shortest way from here; with show, board by board. Cost: all your games on this layout are assisted, and not ranked, for 24 hours.",
            "给出从当前局面起的最短解法，加上 演示 会逐步画出棋盘。代价：24 小时内本关的对局都算求助局，不计入排行。",
        ],
        need: Need::Nothing,
        parse: |rest| with(coach::solve, flag(rest, &["show", "演示"])),
    },
    Command {
        words: &["review", "复盘"],
        section: HelpSection::Coach,
        arguments: ["[N|DATE|LAYOUT|game ID|page N]", "[N|日期|关卡|对局 编号|页 N]"],
        help: [
            "Goes through your game or your last race against the solver, or shows the board after move N. With a date, it is your game of that day's daily, whose better moves are told once the day is over. With a layout, it is your latest win there. Cost: free once the game has ended; before that, the same as a hint.",
            "对照最优解分析本局或刚才的比赛，或显示第 N 步之后的局面。加上日期则分析你那天的每日一题，更好的走法要过了当天才公布。加上关卡则分析你在该关最近解出的一局。代价：对局结束后免费，结束前等同一次提示。",
        ],
        need: Need::Nothing,
        parse: |rest| with(review::review, Some(review::parse(rest))),
    },
    Command {
        words: &["retry", "重试"],
        section: HelpSection::Coach,
        arguments: ["[N]", "[N]"],
        help: [
            "Sets up the position before your first mistake in the game that you have just won or reviewed, or after its move N, for you to find the best move. \"next\" goes on to the next mistake. Cost: free once that game has ended; before that, the same as a hint.",
            "摆出刚赢下或刚复盘的那一局里第一处失误之前 (或第 N 步之后) 的局面，由你找出最佳走法。输入 \"下一关\" 看下一处失误。代价：那一局结束后免费，结束前等同一次提示。",
        ],
        need: Need::OwnGame,
        parse: |rest| with(exercise::retry, given(rest).map_or(Some(None), |rest| arguments::number(rest).map(Some))),
    },
    Command {
        words: &["drill", "错题", "复习", "drills"],
        section: HelpSection::Coach,
        arguments: ["", ""],
        help: [
            "Deals a position in which you went wrong in an earlier game, perhaps mirrored. One that you miss comes back in ten minutes, and one that you solve comes back after more and more days. It costs nothing.",
            "出一道你以前走错过的局面，可能左右翻转。答错的十分钟后再出，答对的隔的天数越来越长。没有任何代价。",
        ],
        need: Need::OwnGame,
        parse: |rest| bare(drill::drill, rest),
    },
    Command {
        words: &["tutorial", "教程", "新手", "入门", "learn", "lessons"],
        section: HelpSection::Coach,
        arguments: ["", ""],
        help: [
            "Starts your next lesson. Each teaches one technique on a small board, and the last two are the classic.",
            "开始你的下一课。每课用一个小棋盘教一种技巧，最后两课是横刀立马。",
        ],
        need: Need::OwnGame,
        parse: |_| bare(onward::tutorial, ""),
    },
    Command {
        words: &["stuck", "卡住", "卡住了", "怎么办", "不会"],
        section: HelpSection::Coach,
        arguments: ["", ""],
        help: [
            "Lists the kinds of help, and what each costs.",
            "列出各种求助方式和它们的代价。",
        ],
        need: Need::Nothing,
        parse: |_| bare(onward::stuck, ""),
    },
    Command {
        words: &["why", "为什么", "为啥", "why?"],
        section: HelpSection::Coach,
        arguments: ["", ""],
        help: [
            "Says what the hint that you have just had is for, or reviews a game that is over. It costs nothing.",
            "说明刚才那条提示的用意；对局结束后则复盘。没有任何代价。",
        ],
        need: Need::Nothing,
        parse: |_| bare(onward::why, ""),
    },
    Command {
        words: &["cost", "代价"],
        section: HelpSection::Coach,
        arguments: ["[hint|plan|solve|review|retry|replay ...]", "[提示|思路|求解|复盘|重试|回放 ...]"],
        help: [
            "Says what a hint, or any of those commands, would cost you just now. It gives no help, and costs nothing.",
            "告诉你现在要提示或使用这些命令会有什么代价。它本身不给帮助，也没有代价。",
        ],
        need: Need::Nothing,
        parse: |rest| with(quote::cost, quote::parse(rest)),
    },
    Command {
        words: &["layouts", "关卡", "布局", "levels", "list", "ls"],
        section: HelpSection::Puzzles,
        arguments: ["[PACK|new] [easy|medium|hard] [WORDS] [PAGE]", "[包名|新] [简单|中等|困难] [关键词] [页码]"],
        help: [
            "Lists the layouts from easy to hard, with your best; * marks a perfect one. WORDS are looked for in ids, names and authors. \"layouts packs\" lists the packs, and \"layouts new\" the levels added lately.",
            "从易到难列出关卡和你的最佳成绩，* 表示已达最优。关键词可查找代号、名称和作者。输入 \"关卡 关卡包\" 可列出关卡包，\"关卡 新\" 可列出最近新增的关卡。",
        ],
        need: Need::Nothing,
        parse: |rest| with(listing::layouts, Some(rest)),
    },
    Command {
        words: &["play", "玩", "选关"],
        section: HelpSection::Puzzles,
        arguments: ["ID", "代号"],
        help: [
            "Starts a layout afresh, by its id, number or either name, or a board by the code that a friend gave you. A pack's id goes on with that pack.",
            "从头开始一关，可以用代号、序号、中文名、英文名，或朋友给的编码。写关卡包的代号则接着玩那个包。",
        ],
        need: Need::OwnGame,
        parse: |rest| with(levels::play, given(rest)),
    },
    Command {
        words: &["next", "下一关"],
        section: HelpSection::Puzzles,
        arguments: ["", ""],
        help: [
            "Starts the easiest layout that you have not solved or skipped, in the pack or contest that you are in.",
            "开始你还没通关、也没跳过的最简单的一关；在关卡包或竞赛中则只在其中选。",
        ],
        need: Need::OwnGame,
        parse: |rest| bare(onward::next, rest),
    },
    Command {
        words: &["skip", "跳过"],
        section: HelpSection::Puzzles,
        arguments: ["", ""],
        help: [
            "Passes this level, which then comes after all the others, and starts the next.",
            "跳过本关，把它排到最后，并开始下一关。",
        ],
        need: Need::OwnGame,
        parse: |rest| bare(onward::skip, rest),
    },
    Command {
        words: &["previous", "上一关", "prev"],
        section: HelpSection::Puzzles,
        arguments: ["", ""],
        help: [
            "Starts the level before this one in the list.",
            "开始列表中本关的前一关。",
        ],
        need: Need::OwnGame,
        parse: |rest| bare(course::previous, rest),
    },
    Command {
        words: &["random", "随机"],
        section: HelpSection::Puzzles,
        arguments: ["[MOVES|easy|medium|hard]", "[步数|简单|中等|困难]"],
        help: [
            "Deals a practice board whose optimum is exactly MOVES, from 1 to 138.",
            "随机出一道练习题，最优步数可指定为 1 到 138。",
        ],
        need: Need::OwnGame,
        parse: |rest| with(levels::random, arguments::length(rest)),
    },
    Command {
        words: &["daily", "每日", "每日一题"],
        section: HelpSection::Competing,
        arguments: ["[easy] [DATE]", "[简单] [日期]"],
        help: [
            "Starts today's puzzle, or its easy sister: the same for everyone, with no hints and a table of its own. Only your first attempt is ranked, and every move counts. A date such as 2026-12-24, or yesterday, gives that day's as practice.",
            "开始今天的题目或较短的简单题：人人相同，没有提示，单独排行。只有第一次尝试计入排行，每步都算。加上 2026-12-24 这样的日期或 昨天，可练习往日的题。",
        ],
        need: Need::OwnGame,
        parse: |rest| with(daily::play, WhichDaily::parse(rest)),
    },
    Command {
        words: &["share", "分享"],
        section: HelpSection::Competing,
        arguments: ["[easy] [DATE]", "[简单] [日期]"],
        help: [
            "Gives your result on the daily as a few lines for your friends, which spoil nothing.",
            "把你的每日一题成绩写成几行战报，方便发给朋友，不会泄露解法。",
        ],
        need: Need::Nothing,
        parse: |rest| with(daily::share, given(rest).map_or(Some(None), |rest| WhichDaily::parse(rest).map(Some))),
    },
    Command {
        words: &["puzzle", "解题", "做题"],
        section: HelpSection::Competing,
        arguments: ["", ""],
        help: [
            "Deals a fresh board that suits your rating. You have one attempt and no hints, and every move counts, even if you undo it. The nearer the optimum and the harder the board, the more you gain. Giving up, or not coming back within a day, is a loss.",
            "按你的等级分出一道新题。只有一次机会，没有提示，撤销的步数也算。越接近最优、题目越难，得分越多。放弃或一天内不回来都算输。",
        ],
        need: Need::Nothing,
        parse: |rest| bare(puzzle::deal, rest),
    },
    Command {
        words: &["sprint", "冲刺"],
        section: HelpSection::Competing,
        arguments: ["", ""],
        help: [
            "Solve as many boards as you can against the clock, usually three minutes. They start at three moves, and each is one longer.",
            "限时解题，通常是三分钟，解出越多越好。从三步的题开始，每题多一步。",
        ],
        need: Need::FreePlay,
        parse: |rest| bare(sprint::start, rest),
    },
    Command {
        words: &["challenge", "挑战"],
        section: HelpSection::Competing,
        arguments: ["NAME", "名字"],
        help: [
            "Deals you a fresh board. Once you have solved it, that player can try it too, now or within a week. Fewer moves wins, then less time.",
            "给你出一道新题。解出后，对方可在一周内挑战同一题。步数少者胜，步数相同比用时。",
        ],
        need: Need::FreePlay,
        parse: |rest| with(challenge::challenge, given(rest)),
    },
    Command {
        words: &["accept", "应战", "接受"],
        section: HelpSection::Competing,
        arguments: ["[NAME [ID]]", "[名字 [编号]]"],
        help: [
            "Plays that player's challenge, or the oldest, with their run beside you as a ghost. The id chooses among several from one player.",
            "接受某位玩家的挑战，不写名字则接受最早的一个。对方的进度会像影子一样显示在旁边。同一个人有多个挑战时，可用编号指定。",
        ],
        need: Need::FreePlay,
        parse: |rest| with(challenge::accept, Some(given(rest))),
    },
    Command {
        words: &["contest", "竞赛", "contests"],
        section: HelpSection::Competing,
        arguments: ["[ID]", "[代号]"],
        help: [
            "Shows a contest that the admin or your club has opened: its boards, the time left and the table. Any game on one of them counts, if you begin and finish it within the contest.",
            "查看管理员或社团举办的竞赛：题目、剩余时间和名次。在竞赛期间开始并完成其中任何一题即可计分。",
        ],
        need: Need::Nothing,
        parse: |rest| with(contest::show, Some(given(rest))),
    },
    Command {
        words: &["save", "保存", "存档"],
        section: HelpSection::Saving,
        arguments: ["[SLOT]", "[存档名]"],
        help: [
            "Keeps this game on the server, under your name. A slot is up to 20 letters, digits, - or _. You may have 20.",
            "把本局存到服务器上，需要先起名。存档名最多 20 个汉字、字母、数字、- 或 _，最多存 20 个。",
        ],
        need: Need::OwnGame,
        parse: |rest| with(saves::store, saves::parse_slot(rest)),
    },
    Command {
        words: &["load", "读档", "读取"],
        section: HelpSection::Saving,
        arguments: ["[SLOT]", "[存档名]"],
        help: [
            "Brings back a save. It stays ranked, unless it was assisted.",
            "读取存档。只要没有求助过，仍可计入排行。",
        ],
        need: Need::OwnGame,
        parse: |rest| with(saves::load, saves::parse_slot(rest)),
    },
    Command {
        words: &["saves", "存档列表"],
        section: HelpSection::Saving,
        arguments: ["[delete SLOT]", "[删除 存档名]"],
        help: [
            "Lists your saves, or deletes one.",
            "列出你的存档，或删除其中一个。",
        ],
        need: Need::Nothing,
        parse: |rest| with(saves::list, saves::parse_deletion(rest)),
    },
    Command {
        words: &["export", "导出"],
        section: HelpSection::Saving,
        arguments: ["json|txt|grid|code", "json|txt|grid|code"],
        help: [
            "Prints this game for import. json holds the whole history; the others, the position.",
            "导出本局，供日后导入。json 含全部走法，其余只含当前局面。",
        ],
        need: Need::Nothing,
        parse: |rest| with(transfer::export, transfer::parse_format(rest)),
    },
    Command {
        words: &["import", "导入"],
        section: HelpSection::Saving,
        arguments: ["TEXT", "内容"],
        help: [
            "Plays an export, a code or a grid such as BAAC/BAAC/DEEF/DGHF/I..J as practice. With no TEXT, paste several lines and end with an empty one.",
            "以练习方式载入导出的对局、编码或棋盘，如 张曹曹马/张曹曹马/黄关关赵/黄甲乙赵/丙..丁。不带内容时可粘贴多行，以空行结束。",
        ],
        need: Need::OwnGame,
        parse: |rest| with(transfer::import, Some(rest)),
    },
    Command {
        words: &["top", "排行", "排行榜", "leaderboard"],
        section: HelpSection::Scores,
        arguments: ["[ID|PACK|all|daily|contest|race|puzzle|sprint] [steps|time|bots] [club] [page N]", "[代号|包名|总榜|每日|竞赛|比赛|解题|冲刺] [格数|用时|机器人] [社团] [页 N]"],
        help: [
            "Shows the best results on this layout or another, beside the optimum; or the points in all or in a pack, the daily, a contest, the ratings or this week's sprints. A move is any run of steps by one piece; a step is one cell. With time, it ranks by speed.",
            "显示本关或指定关卡的排行及与最优解的差距，也可查看总榜、关卡包、每日一题、竞赛、等级分或本周冲刺榜。同一枚棋子连续移动算一步，每移一格算一格。加 用时 则按速度排行。",
        ],
        need: Need::Nothing,
        parse: |rest| with(top::top, Some(rest)),
    },
    Command {
        words: &["stats", "战绩"],
        section: HelpSection::Scores,
        arguments: ["[NAME]", "[名字]"],
        help: [
            "Shows solves, efficiency, dailies and streaks, ratings over time, and your challenges with that player. Your own also says where you waste most moves.",
            "显示通关数、效率、每日一题成绩与连续天数、等级分走势，以及你与对方的挑战战绩。查看自己时还会指出你在哪里多走得最多。",
        ],
        need: Need::Nothing,
        parse: |rest| with(scores::stats, Some(given(rest))),
    },
    Command {
        words: &["replay", "回放"],
        section: HelpSection::Scores,
        arguments: ["NAME [ID] [time]", "名字 [代号] [用时]"],
        help: [
            "Steps through a player's best game. With time, it runs their fastest at the speed it was played. Cost: another's makes all your games on that layout assisted for 24 hours. Your own is free.",
            "逐步回放某位玩家的最佳对局；加 用时 则按原速回放其最快的一局。代价：看别人的回放后，24 小时内你在该关的对局都算求助局；看自己的免费。",
        ],
        need: Need::Nothing,
        parse: |rest| with(scores::replay, scores::parse_replay(rest)),
    },
    Command {
        words: &["who", "在线"],
        section: HelpSection::Company,
        arguments: ["[PAGE]", "[页码]"],
        help: [
            "Lists who is here, and what they are playing.",
            "列出在线玩家和各自的进度。",
        ],
        need: Need::Nothing,
        parse: |rest| with(chat::who, count(rest)),
    },
    Command {
        words: &["club", "社团", "clubs", "class", "俱乐部", "班级"],
        section: HelpSection::Company,
        arguments: ["[NAME|new NAME|join CODE|help]", "[名称|新建 名称|加入 邀请码|帮助]"],
        help: [
            "Makes, joins or shows a club: friends or a class, with tables and contests of their own. \"club help\" lists what you can do in one, and \"top club\" is its table.",
            "新建、加入或查看社团：朋友或班级，有自己的排行和竞赛。输入 \"社团 帮助\" 查看全部用法，\"排行 社团\" 查看社团排行。",
        ],
        need: Need::Nothing,
        parse: |rest| with(club::club, Some(rest)),
    },
    Command { words: &["say", "说"],
        section: HelpSection::Company,
        arguments: ["TEXT", "内容"],
        help: [
            "Says up to 200 characters to everyone.",
            "对所有人说话，最多 200 个字。",
        ],
        need: Need::Nothing,
        parse: |rest| with(chat::say, given(rest)),
    },
    Command {
        words: &["tell", "私信", "留言"],
        section: HelpSection::Company,
        arguments: ["NAME TEXT", "名字 内容"],
        help: [
            "Says up to 200 characters to one player. If they are away, it waits for a week.",
            "对一位玩家说话，最多 200 个字。对方不在线时会保留一周。",
        ],
        need: Need::Nothing,
        parse: |rest| with(chat::tell, arguments::addressed(rest)),
    },
    Command {
        words: &["inbox", "收件箱", "信箱"],
        section: HelpSection::Company,
        arguments: ["[NAME]", "[名字]"],
        help: [
            "Lists the players whom you have had messages or challenges with in the last week. With a name, it shows both sides of that conversation.",
            "列出最近一周与你有私信或挑战往来的玩家。加上名字则显示你们双方的全部往来。",
        ],
        need: Need::Nothing,
        parse: |rest| with(inbox::show, Some(given(rest))),
    },
    Command {
        words: &["ignore", "屏蔽"],
        section: HelpSection::Company,
        arguments: ["NAME", "名字"],
        help: [
            "Hides a player's chat, messages, challenges and race calls, until you unignore them.",
            "屏蔽某位玩家的发言、私信、挑战和比赛通知，直到取消屏蔽。",
        ],
        need: Need::Nothing,
        parse: |rest| with(chat::ignore, given(rest)),
    },
    Command {
        words: &["unignore", "取消屏蔽"],
        section: HelpSection::Company,
        arguments: ["NAME", "名字"],
        help: [
            "Shows a player's chat again.",
            "恢复显示某位玩家的发言。",
        ],
        need: Need::Nothing,
        parse: |rest| with(chat::unignore, given(rest)),
    },
    Command {
        words: &["report", "举报"],
        section: HelpSection::Company,
        arguments: ["NAME TEXT", "名字 内容"],
        help: [
            "Tells the admin about a player, with the recent chat and their messages to you.",
            "向管理员举报一位玩家，并附上最近的聊天和对方给你的留言。",
        ],
        need: Need::Nothing,
        parse: |rest| with(chat::report, arguments::addressed(rest)),
    },
    Command {
        words: &["quiet", "免打扰"],
        section: HelpSection::Company,
        arguments: ["[on|off]", "[开|关]"],
        help: [
            "Hides all chat, records and calls to races.",
            "不再显示聊天、纪录和比赛通知。",
        ],
        need: Need::Nothing,
        parse: |rest| with(preferences::quiet, switch(rest)),
    },
    Command {
        words: &["watch", "观战"],
        section: HelpSection::Company,
        arguments: ["NAME", "名字"],
        help: [
            "Follows a player's board live, until you move or unwatch.",
            "实时观看某位玩家的棋盘，自己走棋即停止。",
        ],
        need: Need::Nothing,
        parse: |rest| with(watching::watch, Some(given(rest))),
    },
    Command {
        words: &["unwatch", "停止观战"],
        section: HelpSection::Company,
        arguments: ["", ""],
        help: [
            "Stops watching.",
            "停止观看别人的棋盘。",
        ],
        need: Need::Nothing,
        parse: |rest| bare(watching::unwatch, rest),
    },
    Command {
        words: &["private", "隐私"],
        section: HelpSection::Company,
        arguments: ["[on|off]", "[开|关]"],
        help: [
            "Forbids others to watch your board.",
            "禁止别人观看你的棋盘。",
        ],
        need: Need::Nothing,
        parse: |rest| with(preferences::private, switch(rest)),
    },
    Command {
        words: &["race", "比赛", "竞速"],
        section: HelpSection::Races,
        arguments: ["[MOVES] [solver [PACE]]", "[步数] [求解器 [速度]]"],
        help: [
            "Opens a race on a new board of that optimum. With solver, you race it at once, unrated; PACE is slow, normal, fast or its seconds for a move.",
            "用一道新题发起比赛。加上 求解器 则立即与它比赛，不计分；速度可以是 慢、中、快 或每步的秒数。",
        ],
        need: Need::FreePlay,
        parse: |rest| with(race::commands::open, race::commands::parse_race(rest)),
    },
    Command {
        words: &["join", "加入"],
        section: HelpSection::Races,
        arguments: ["[NAME]", "[名字]"],
        help: [
            "Enters that player's race, or the newest open one.",
            "加入某位玩家的比赛，不写名字则加入最新的一场。",
        ],
        need: Need::FreePlay,
        parse: |rest| with(race::commands::join, Some(given(rest))),
    },
    Command {
        words: &["go", "开始"],
        section: HelpSection::Races,
        arguments: ["[PACE]", "[速度]"],
        help: [
            "Starts the race that you host. If you are alone, you race the solver.",
            "开始你发起的比赛。只有你一人时，对手是求解器。",
        ],
        need: Need::Nothing,
        parse: |rest| with(race::commands::go, race::commands::parse_pace(rest)),
    },
    Command {
        words: &["leave", "退赛", "放弃", "resign"],
        section: HelpSection::Races,
        arguments: ["", ""],
        help: [
            "Gives up a race, a puzzle or a challenge, as a loss, or stops a sprint.",
            "放弃比赛、解题或挑战，按输计；也可提前结束冲刺。",
        ],
        need: Need::Nothing,
        parse: |rest| bare(modes::leave, rest),
    },
    Command {
        words: &["rematch", "再赛", "再来一局"],
        section: HelpSection::Races,
        arguments: ["", ""],
        help: [
            "Repeats your last race or challenge, on a new board.",
            "用一道新题，与上一场比赛或挑战的对手再比一次。",
        ],
        need: Need::FreePlay,
        parse: |rest| bare(modes::rematch, rest),
    },
    Command {
        words: &["name", "起名", "名字", "取名"],
        section: HelpSection::You,
        arguments: ["NAME", "名字"],
        help: [
            "Takes a name, keeps your results under it and gives you a login key. If you have a name, it changes that name and your key.",
            "起一个名字来保存成绩，并获得登录密钥。已有名字时会改名，并更换密钥。",
        ],
        need: Need::Nothing,
        parse: |rest| with(names::take_name, given(rest)),
    },
    Command {
        words: &["login", "登录"],
        section: HelpSection::You,
        arguments: ["NAME KEY", "名字 密钥"],
        help: [
            "Returns to your name. What you just played as a guest comes with you.",
            "登录你的名字。刚才以游客身份下的对局会一并保留。",
        ],
        need: Need::FreePlay,
        parse: |rest| with(login::login, login::parse(rest)),
    },
    Command {
        words: &["logout", "退出登录", "登出"],
        section: HelpSection::You,
        arguments: ["", ""],
        help: [
            "Leaves your name, or your place as a guest, so that someone else can play here. Your games are kept.",
            "退出当前的名字或游客身份，好让别人在这里玩。你的对局会保留。",
        ],
        need: Need::Nothing,
        parse: |rest| bare(logout::logout, rest),
    },
    Command {
        words: &["news", "消息"],
        section: HelpSection::You,
        arguments: ["[chat]", "[聊天]"],
        help: [
            "Shows your challenges, messages and lost records, the last lines of chat, the daily and your next level. With chat, it shows more of the chat, with times.",
            "显示挑战、留言、被打破的纪录、最近的聊天、每日一题和下一关。加上 聊天 则显示更多聊天记录和时间。",
        ],
        need: Need::Nothing,
        parse: |rest| with(news::news, flag(rest, &["chat", "聊天"])),
    },
    Command {
        words: &["key", "密钥"],
        section: HelpSection::You,
        arguments: ["", ""],
        help: [
            "Replaces your login key.",
            "更换登录密钥。",
        ],
        need: Need::Nothing,
        parse: |rest| bare(names::replace_key, rest),
    },
    Command {
        words: &["bot", "机器人", "機器人"],
        section: HelpSection::You,
        arguments: ["on", "开"],
        help: [
            "Marks your name as a program's, which lists all of its results after people's, or apart from them. Only the admin can undo it.",
            "把你的名字标记为机器人，所有成绩排在人类之后或单独排名。只有管理员能撤销。",
        ],
        need: Need::FreePlay,
        parse: |rest| bare(league::become_bot, "").filter(|_| switch(rest) == Some(Some(true))),
    },
    Command {
        words: &["forget", "注销"],
        section: HelpSection::You,
        arguments: ["me", ""],
        help: [
            "Deletes your name, results, games and saves, after asking.",
            "删除你的名字、成绩、对局和存档，删除前会再次确认。",
        ],
        need: Need::FreePlay,
        parse: |rest| bare(names::forget, "").filter(|_| flag(rest, &["me", "我"]).is_some()),
    },
    Command {
        words: &["lang", "语言", "language"],
        section: HelpSection::Screen,
        arguments: ["en|zh", "en|zh"],
        help: [
            "Switches between English and Chinese.",
            "切换英文或中文。",
        ],
        need: Need::Nothing,
        parse: |rest| with(preferences::lang, preferences::parse_lang(rest)),
    },
    Command {
        words: &["keys", "全屏", "按键"],
        section: HelpSection::Screen,
        arguments: ["[raw|off]", "[raw|关]"],
        help: [
            "Plays full screen with the arrow keys, on telnet. raw is for nc after stty raw -echo.",
            "用方向键全屏游玩，需要 telnet。用 nc 时先运行 stty raw -echo，再加上 raw。",
        ],
        need: Need::Nothing,
        parse: |rest| with(preferences::keys, preferences::parse_keys(rest)),
    },
    Command {
        words: &["steps", "格数"],
        section: HelpSection::Screen,
        arguments: ["[on|off]", "[开|关]"],
        help: [
            "Counts steps beside moves. A step is one cell, and steps have an optimum and a leaderboard of their own.",
            "在步数旁边显示格数。每移一格算一格，格数另有自己的最优解和排行。",
        ],
        need: Need::Nothing,
        parse: |rest| with(preferences::steps, switch(rest)),
    },
    Command {
        words: &["color", "颜色", "colour"],
        section: HelpSection::Screen,
        arguments: ["on|off", "开|关"],
        help: [
            "Colours the pieces in line mode.",
            "在行模式下给棋子上色。",
        ],
        need: Need::Nothing,
        parse: |rest| with(preferences::color, switch(rest)),
    },
    Command {
        words: &["charset", "字符集"],
        section: HelpSection::Screen,
        arguments: ["utf8|gbk|big5|ascii", "utf8|gbk|big5|ascii"],
        help: [
            "Sets your terminal's character set, both ways.",
            "设置终端输入和输出所用的字符集。",
        ],
        need: Need::Nothing,
        parse: |rest| with(preferences::charset, preferences::parse_charset(rest)),
    },
    Command {
        words: &["mode", "模式"],
        section: HelpSection::Screen,
        arguments: ["json|text", "json|text"],
        help: [
            "Answers each line with one JSON object, for programs, or with text.",
            "切换输出格式。json 供程序使用，每行输入对应一个 JSON 对象。",
        ],
        need: Need::Nothing,
        parse: |rest| with(preferences::format, preferences::parse_format(rest)),
    },
    Command {
        words: &["help", "帮助", "?", "rules", "规则", "玩法", "说明", "怎么玩"],
        section: HelpSection::Screen,
        arguments: ["[COMMAND|all]", "[命令|全部]"],
        help: [
            "Shows the rules and the main commands, lists all the commands, or explains one.",
            "显示规则和常用命令，列出全部命令，或说明某个命令。",
        ],
        need: Need::Nothing,
        parse: |rest| with(help::help, Some(help::parse_topic(rest))),
    },
    Command {
        words: &["quit", "退出", "exit", "q", "bye"],
        section: HelpSection::Screen,
        arguments: ["", ""],
        help: [
            "Leaves. So do \"0 0\" and Ctrl-D.",
            "离开游戏。输入 \"0 0\" 或按 Ctrl-D 也可以。",
        ],
        need: Need::Nothing,
        parse: |rest| bare(play::quit, rest),
    },
];
