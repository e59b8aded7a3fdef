//! `help`, drawn from the command table.

use crate::model::Lang;
use crate::session::{COMMANDS, HelpSection, Verb};
use crate::view::page::{Page, WIDTH, cells, say, tr, wrap};

pub fn overview(page: &mut Page<'_>) {
    let lang = page.voice.lang;
    say!(
        page,
        "Slide the pieces, never lifting one, until the goal piece gets home.",
        "滑动棋子，不能跳跃，把目标棋子送到终点就算胜利。"
    );
    let examples = [
        [
            tr!(lang, "  6d   6 down   6 2", "  6下   兵下   6d   6 2"),
            tr!(
                lang,
                "piece 6 one cell down (u d l r, or 1 2 3 4)",
                "6 号向下一格 (上下左右 = u d l r = 1 2 3 4)"
            ),
        ],
        [
            tr!(lang, "  6dr", "  6下右"),
            tr!(lang, "down, then right: one move of two steps", "先下再右：算 1 步，2 格"),
        ],
        [
            tr!(lang, "  6d 9l 5d", "  6下 9左 5下"),
            tr!(lang, "several moves on one line", "一行走好几步"),
        ],
        [tr!(lang, "  d", "  下"), tr!(lang, "the last piece again", "接着走上一枚棋子")],
    ];
    page.table("<<", &examples.map(Vec::from));
    page.end_line();
    let mut rows = Vec::new();
    for specs in COMMANDS.chunk_by(|a, b| a.section == b.section) {
        let words: Vec<_> = specs.iter().map(|spec| spec.verb.word(lang)).collect();
        let mut heading = heading(lang, specs[0].section);
        rows.extend(
            wrap(
                &words.join("  "),
                page.width.min(WIDTH).saturating_sub(13).max(14),
                page.voice.charset,
            )
            .map(|line| vec![std::mem::take(&mut heading), line.to_owned()]),
        );
    }
    page.table("<<", &rows);
    page.end_line();
    say!(
        page,
        "\"help COMMAND\" explains one, as in \"help hint\".",
        "输入 \"帮助 命令\" 查看详情，如 \"帮助 提示\"。英文命令同样可用。"
    );
}

pub fn keys(page: &mut Page<'_>) {
    let lang = page.voice.lang;
    let rows = [
        tr!(lang, "number, Tab, click|pick a piece", "数字、Tab、鼠标|选棋子"),
        tr!(
            lang,
            "arrows, WASD, hjkl|slide it, or else the only piece that can go that way",
            "方向键、WASD、hjkl|移动；它走不了而只有另一枚能走时，就走那一枚"
        ),
        tr!(lang, "drag, or click an empty cell|slide it there", "拖动，或点击空格|把棋子移过去"),
        tr!(lang, "u, r, R|undo, redo, restart", "u、r、R|撤销、重做、重来"),
        tr!(
            lang,
            "i|hint (the game is then assisted, and not ranked)",
            "i|提示 (本局将算求助局，不计入排行)"
        ),
        tr!(
            lang,
            "p, n, t|choose a layout, go to the next, see the top results",
            "p、n、t|选关、下一关、排行榜"
        ),
        tr!(lang, "c, m|chat, see earlier messages", "c、m|聊天、查看之前的消息"),
        tr!(
            lang,
            ":|any command, such as :name Ada, :race, :solve or :help",
            ":|输入任意命令，如 :起名 小明、:比赛、:求解、:帮助"
        ),
        tr!(lang, "Ctrl-L, q|redraw, quit", "Ctrl-L、q|重绘、退出"),
    ];
    page.table("<<", &rows.map(|row| cells(&row)));
}

fn heading(lang: Lang, section: HelpSection) -> String {
    match section {
        HelpSection::Game => tr!(lang, "Game", "[对局]"),
        HelpSection::Coach => tr!(lang, "Coach", "[教练]"),
        HelpSection::Puzzles => tr!(lang, "Puzzles", "[选题]"),
        HelpSection::Contests => tr!(lang, "Contests", "[竞技]"),
        HelpSection::Keeping => tr!(lang, "Saving", "[存档]"),
        HelpSection::Scores => tr!(lang, "Scores", "[成绩]"),
        HelpSection::Company => tr!(lang, "Company", "[社交]"),
        HelpSection::Races => tr!(lang, "Races", "[竞速]"),
        HelpSection::You => tr!(lang, "You", "[账号]"),
        HelpSection::Screen => tr!(lang, "Other", "[其他]"),
    }
}

pub fn command(page: &mut Page<'_>, verb: Verb) {
    let entry = entry(page.voice.lang, verb);
    let (arguments, meaning) = entry.split_once(": ").unwrap_or(("", &entry));
    let (english, chinese) = (verb.word(Lang::En), verb.word(Lang::Zh));
    let aside =
        if page.voice.is_ascii() { String::new() } else { format!("   (in Chinese, {chinese})") };
    let gap = if arguments.is_empty() { "" } else { " " };
    say!(
        page,
        "Usage: {english}{gap}{arguments}{aside}",
        "用法：{chinese}{gap}{arguments}   (英文命令 {english})"
    );
    page.paragraph(meaning);
}

/// The arguments, a colon and a space, and what the command does.
fn entry(lang: Lang, verb: Verb) -> String {
    match verb {
        Verb::Board => tr!(
            lang,
            ": Shows the board again. So does an empty line.",
            ": 重新显示棋盘。直接回车也可以。"
        ),
        Verb::Undo => tr!(
            lang,
            "[N]: Takes back your last move, or N moves. It costs nothing, but in a puzzle or a challenge they still count.",
            "[N]: 撤销上一步或最近 N 步，不影响成绩；但在解题和挑战中，撤销的步数照样计入。"
        ),
        Verb::Redo => tr!(lang, "[N]: Plays again what you undid.", "[N]: 重走刚才撤销的走法。"),
        Verb::Restart => tr!(
            lang,
            ": Starts this layout afresh, and clears the assisted mark.",
            ": 从头再玩本关，并清除求助标记。"
        ),
        Verb::History => tr!(
            lang,
            ": Lists your moves, in a form you can type back.",
            ": 列出本局的走法，可以原样输入。"
        ),
        Verb::Hint => tr!(
            lang,
            "[piece]: Gives the next best move and the moves left; with piece, only which piece. Cost: this game is assisted and not ranked, until you restart. Hints at four positions make all your games on the layout assisted for 24 hours.",
            "[棋子]: 给出下一步最佳走法和剩余步数；加上 棋子 则只说该走哪一枚。代价：本局算求助局，不计入排行，重来后恢复。在四个局面用过提示后，24 小时内本关的对局都算求助局。"
        ),
        Verb::Solve => tr!(
            lang,
            "[show]: Gives the shortest way from here; with show, board by board. Cost: all your games on this layout are assisted, and not ranked, for 24 hours.",
            "[演示]: 给出从当前局面起的最短解法，加上 演示 会逐步画出棋盘。代价：24 小时内本关的对局都算求助局，不计入排行。"
        ),
        Verb::Review => tr!(
            lang,
            "[N|DATE]: Goes through your game or your last race against the solver, or shows the board after move N. With a date, it is your game of that day's daily, whose better moves are told once the day is over. Cost: free once the game has ended; before that, the same as a hint.",
            "[N|日期]: 对照最优解分析本局或刚才的比赛，或显示第 N 步之后的局面。加上日期则分析你那天的每日一题，更好的走法要过了当天才公布。代价：对局结束后免费，结束前等同一次提示。"
        ),
        Verb::Layouts => tr!(
            lang,
            "[PACK|new] [easy|medium|hard] [WORDS] [PAGE]: Lists the layouts from easy to hard, with your best; * marks a perfect one. WORDS are looked for in ids, names and authors. \"layouts packs\" lists the packs, and \"layouts new\" the levels added lately.",
            "[包名|新] [简单|中等|困难] [关键词] [页码]: 从易到难列出关卡和你的最佳成绩，* 表示已达最优。关键词可查找代号、名称和作者。输入 \"关卡 关卡包\" 可列出关卡包，\"关卡 新\" 可列出最近新增的关卡。"
        ),
        Verb::Play => tr!(
            lang,
            "ID: Starts a layout afresh, by its id, number or either name, or a board by the code that a friend gave you. A pack's id goes on with that pack.",
            "代号: 从头开始一关，可以用代号、序号、中文名、英文名，或朋友给的编码。写关卡包的代号则接着玩那个包。"
        ),
        Verb::Next => tr!(
            lang,
            ": Starts the easiest layout that you have not solved or skipped, in the pack or contest that you are in.",
            ": 开始你还没通关、也没跳过的最简单的一关；在关卡包或竞赛中则只在其中选。"
        ),
        Verb::Random => tr!(
            lang,
            "[MOVES|easy|medium|hard]: Deals a practice board whose optimum is exactly MOVES, from 1 to 138.",
            "[步数|简单|中等|困难]: 随机出一道练习题，最优步数可指定为 1 到 138。"
        ),
        Verb::Daily => tr!(
            lang,
            "[easy] [DATE]: Starts today's puzzle, or its easy sister: the same for everyone, with no hints and a table of its own. A date such as 2026-12-24, or yesterday, gives that day's as practice.",
            "[简单] [日期]: 开始今天的题目或较短的简单题：人人相同，没有提示，单独排行。加上 2026-12-24 这样的日期或 昨天，可练习往日的题。"
        ),
        Verb::Save => tr!(
            lang,
            "[SLOT]: Keeps this game on the server, under your name. A slot is up to 20 letters, digits, - or _. You may have 20.",
            "[存档名]: 把本局存到服务器上，需要先起名。存档名最多 20 个汉字、字母、数字、- 或 _，最多存 20 个。"
        ),
        Verb::Load => tr!(
            lang,
            "[SLOT]: Brings back a save. It stays ranked, unless it was assisted.",
            "[存档名]: 读取存档。只要没有求助过，仍可计入排行。"
        ),
        Verb::Saves => tr!(lang, ": Lists your saves.", ": 列出你的存档。"),
        Verb::Export => tr!(
            lang,
            "json|txt|grid|code: Prints this game for import. json holds the whole history; the others, the position.",
            "json|txt|grid|code: 导出本局，供日后导入。json 含全部走法，其余只含当前局面。"
        ),
        Verb::Import => tr!(
            lang,
            "TEXT: Plays an export, a code or a grid such as BAAC/BAAC/DEEF/DGHF/I..J as practice. With no TEXT, paste several lines and end with an empty one.",
            "内容: 以练习方式载入导出的对局、编码或棋盘，如 张曹曹马/张曹曹马/黄关关赵/黄甲乙赵/丙..丁。不带内容时可粘贴多行，以空行结束。"
        ),
        Verb::Top => tr!(
            lang,
            "[ID|PACK|all|daily|contest|race|puzzle|sprint] [steps|bots] [page N]: Shows the best results on this layout or another, beside the optimum; or the points in all or in a pack, the daily, a contest, the ratings or this week's sprints. A move is any run of steps by one piece; a step is one cell.",
            "[代号|包名|总榜|每日|竞赛|比赛|解题|冲刺] [格数|机器人] [页 N]: 显示本关或指定关卡的排行及与最优解的差距，也可查看总榜、关卡包、每日一题、竞赛、等级分或本周冲刺榜。同一枚棋子连续移动算一步，每移一格算一格。"
        ),
        Verb::Name => tr!(
            lang,
            "NAME: Takes a name, keeps your results under it and gives you a login key. If you have a name, it changes that name and your key.",
            "名字: 起一个名字来保存成绩，并获得登录密钥。已有名字时会改名，并更换密钥。"
        ),
        Verb::Login => tr!(
            lang,
            "NAME KEY: Returns to your name. What you just won as a guest comes with you.",
            "名字 密钥: 登录你的名字。刚才以游客身份取得的成绩会一并保留。"
        ),
        Verb::Stats => tr!(
            lang,
            "[NAME]: Shows solves, efficiency, daily streak, ratings, and your challenges with that player.",
            "[名字]: 显示通关数、效率、每日一题连续天数、等级分，以及你与对方的挑战战绩。"
        ),
        Verb::Replay => tr!(
            lang,
            "NAME [ID]: Steps through a player's best game. Cost: another's makes all your games on that layout assisted for 24 hours. Your own is free.",
            "名字 [代号]: 逐步回放某位玩家的最佳对局。代价：看别人的回放后，24 小时内你在该关的对局都算求助局；看自己的免费。"
        ),
        Verb::Who => tr!(
            lang,
            "[PAGE]: Lists who is here, and what they are playing.",
            "[页码]: 列出在线玩家和各自的进度。"
        ),
        Verb::Say => tr!(
            lang,
            "TEXT: Says up to 200 characters to everyone.",
            "内容: 对所有人说话，最多 200 个字。"
        ),
        Verb::Ignore => tr!(
            lang,
            "NAME: Hides a player's chat, messages, challenges and race calls, until you unignore them.",
            "名字: 屏蔽某位玩家的发言、私信、挑战和比赛通知，直到取消屏蔽。"
        ),
        Verb::Unignore => {
            tr!(lang, "NAME: Shows a player's chat again.", "名字: 恢复显示某位玩家的发言。")
        }
        Verb::Quiet => tr!(
            lang,
            "[on|off]: Hides all chat, records and calls to races.",
            "[开|关]: 不再显示聊天、纪录和比赛通知。"
        ),
        Verb::Watch => tr!(
            lang,
            "NAME: Follows a player's board live, until you move or unwatch.",
            "名字: 实时观看某位玩家的棋盘，自己走棋即停止。"
        ),
        Verb::Unwatch => tr!(lang, ": Stops watching.", ": 停止观看别人的棋盘。"),
        Verb::Private => tr!(
            lang,
            "[on|off]: Forbids others to watch your board.",
            "[开|关]: 禁止别人观看你的棋盘。"
        ),
        Verb::Race => tr!(
            lang,
            "[MOVES] [solver [PACE]]: Opens a race on a new board of that optimum. With solver, you race it at once, unrated; PACE is slow, normal, fast or its seconds for a move.",
            "[步数] [求解器 [速度]]: 用一道新题发起比赛。加上 求解器 则立即与它比赛，不计分；速度可以是 慢、中、快 或每步的秒数。"
        ),
        Verb::Join => tr!(
            lang,
            "[NAME]: Enters that player's race, or the newest open one.",
            "[名字]: 加入某位玩家的比赛，不写名字则加入最新的一场。"
        ),
        Verb::Go => tr!(
            lang,
            "[PACE]: Starts the race that you host. If you are alone, you race the solver.",
            "[速度]: 开始你发起的比赛。只有你一人时，对手是求解器。"
        ),
        Verb::Leave => tr!(
            lang,
            ": Gives up a race, a puzzle or a challenge, as a loss, or stops a sprint.",
            ": 放弃比赛、解题或挑战，按输计；也可提前结束冲刺。"
        ),
        Verb::Key => tr!(lang, ": Replaces your login key.", ": 更换登录密钥。"),
        Verb::Forget => tr!(
            lang,
            "me: Deletes your name, results and saves, after asking.",
            ": 删除你的名字、成绩和存档，删除前会再次确认。"
        ),
        Verb::Lang => {
            tr!(lang, "en|zh: Switches between English and Chinese.", "en|zh: 切换英文或中文。")
        }
        Verb::Keys => tr!(
            lang,
            "[raw|off]: Plays full screen with the arrow keys, on telnet. raw is for nc after stty raw -echo.",
            "[raw|关]: 用方向键全屏游玩，需要 telnet。用 nc 时先运行 stty raw -echo，再加上 raw。"
        ),
        Verb::Color => {
            tr!(lang, "on|off: Colours the pieces in line mode.", "开|关: 在行模式下给棋子上色。")
        }
        Verb::Charset => tr!(
            lang,
            "utf8|gbk|big5|ascii: Sets your terminal's character set, both ways.",
            "utf8|gbk|big5|ascii: 设置终端输入和输出所用的字符集。"
        ),
        Verb::Mode => tr!(
            lang,
            "json|text: Answers each line with one JSON object, for programs, or with text.",
            "json|text: 切换输出格式。json 供程序使用，每行输入对应一个 JSON 对象。"
        ),
        Verb::Help => tr!(
            lang,
            "[COMMAND]: Shows the rules and commands, or explains one.",
            "[命令]: 显示规则和命令列表，或某个命令的说明。"
        ),
        Verb::Skip => tr!(
            lang,
            ": Passes this level, which then comes after all the others, and starts the next.",
            ": 跳过本关，把它排到最后，并开始下一关。"
        ),
        Verb::Previous => tr!(
            lang,
            ": Starts the level before this one in the list.",
            ": 开始列表中本关的前一关。"
        ),
        Verb::Resume => tr!(
            lang,
            ": Brings back the unfinished game that you left by restarting or starting another.",
            ": 回到因重来或换关而没下完的那一局。"
        ),
        Verb::Share => tr!(
            lang,
            ": Gives your result on the daily as a few lines for your friends, which spoil nothing.",
            ": 把你的每日一题成绩写成几行战报，方便发给朋友，不会泄露解法。"
        ),
        Verb::Contest => tr!(
            lang,
            "[ID]: Shows a contest that the admin has opened: its boards, the time left and the table. Any game on one of them counts, if you begin and finish it within the contest.",
            "[代号]: 查看管理员举办的竞赛：题目、剩余时间和名次。在竞赛期间开始并完成其中任何一题即可计分。"
        ),
        Verb::Puzzle => tr!(
            lang,
            ": Deals a fresh board that suits your rating. You have one attempt and no hints, and every move counts, even if you undo it. The nearer the optimum and the harder the board, the more you gain. Giving up, or not coming back within a day, is a loss.",
            ": 按你的等级分出一道新题。只有一次机会，没有提示，撤销的步数也算。越接近最优、题目越难，得分越多。放弃或一天内不回来都算输。"
        ),
        Verb::Sprint => tr!(
            lang,
            ": Solve as many boards as you can against the clock, usually three minutes. They start at three moves, and each is one longer.",
            ": 限时解题，通常是三分钟，解出越多越好。从三步的题开始，每题多一步。"
        ),
        Verb::Challenge => tr!(
            lang,
            "NAME: Deals you a fresh board. Once you have solved it, that player can try it too, now or within a week. Fewer moves wins, then less time.",
            "名字: 给你出一道新题。解出后，对方可在一周内挑战同一题。步数少者胜，步数相同比用时。"
        ),
        Verb::Accept => tr!(
            lang,
            "[NAME]: Plays that player's challenge, or the oldest, with their run beside you as a ghost.",
            "[名字]: 接受某位玩家的挑战，不写名字则接受最早的一个。对方的进度会像影子一样显示在旁边。"
        ),
        Verb::Rematch => tr!(
            lang,
            ": Repeats your last race or challenge, on a new board.",
            ": 用一道新题，与上一场比赛或挑战的对手再比一次。"
        ),
        Verb::Tell => tr!(
            lang,
            "NAME TEXT: Says up to 200 characters to one player. If they are away, it waits for a week.",
            "名字 内容: 对一位玩家说话，最多 200 个字。对方不在线时会保留一周。"
        ),
        Verb::Report => tr!(
            lang,
            "NAME TEXT: Tells the admin about a player, with the recent chat and their messages to you.",
            "名字 内容: 向管理员举报一位玩家，并附上最近的聊天和对方给你的留言。"
        ),
        Verb::News => tr!(
            lang,
            ": Shows your challenges, messages and lost records, the last lines of chat, the daily and your next level.",
            ": 显示挑战、留言、被打破的纪录、最近的聊天、每日一题和下一关。"
        ),
        Verb::Bot => tr!(
            lang,
            "on: Marks your name as a program's, which lists it apart in the puzzle and sprint tables. This cannot be undone.",
            "开: 把你的名字标记为机器人，在解题榜和冲刺榜上单独排名。此操作不能撤销。"
        ),
        Verb::Quit => tr!(
            lang,
            ": Leaves. So do \"0 0\" and Ctrl-D.",
            ": 离开游戏。输入 \"0 0\" 或按 Ctrl-D 也可以。"
        ),
    }
}
