//! Why something was refused, and the way on.

use super::{bad_moves, coach, contests, faults, help};
use crate::analysis::Unavailable;
use crate::formats::Fault;
use crate::lobby::WatchError;
use crate::model::{LevelKind, MAX_NAME_WIDTH, MAX_SAVES, NameError, Term, Title};
use crate::model::{MAX_RACERS, RaceError};
use crate::session::{Course, Refusal, ScreenError, Unreadable};
use crate::store::intents::{Declined, MAX_CHALLENGES};
use crate::view::page::{Page, say, tr};
use crate::view::phrases;

pub fn explain(page: &mut Page<'_>, refusal: &Refusal) {
    match refusal {
        Refusal::Line(Unreadable::TooLong) => say!(
            page,
            "That line is longer than 64 KiB, so it was ignored.",
            "这一行超过了 64 KiB，已忽略。"
        ),
        // Plain ASCII, as the terminal may be unable to show anything else.
        Refusal::Line(Unreadable::Garbled) => page.paragraph(
            "That line could not be read as text, so it was ignored. Please type it again. If your \
             terminal does not use UTF-8, first type \"charset gbk\" or \"charset big5\". If you use telnet, \
             which drops part of some characters, first type \"keys\".",
        ),
        Refusal::UnknownCommand { word, nearest: Some(meant) } => {
            say!(
                page,
                "There is no command '{word}'. Did you mean \"{meant}\"?",
                "没有 '{word}' 这个命令。你是想输入 \"{meant}\" 吗？"
            );
        }
        Refusal::UnknownCommand { word, nearest: None } => say!(
            page,
            "'{word}' is neither a move nor a command. A move is a piece and a direction, such as \"6d\"; \"help\" lists the commands.",
            "'{word}' 既不是走法也不是命令。走法是棋子编号加方向，如 \"6下\"；输入 \"帮助\" 可查看命令。"
        ),
        Refusal::Screen(error) => wrong_screen(page, *error),
        Refusal::Usage(name) => help::command(page, name),
        Refusal::Interrupted => say!(page, "That was cut short.", "命令已中止。"),
        Refusal::GameOver => bad_moves::game_over(page),
        Refusal::NothingToReview(0) => say!(page, "Make some moves first.", "先走几步再来复盘吧。"),
        Refusal::NothingToReview(moves) => {
            say!(page, "Give a move from 0 to {moves}.", "请指定 0 到 {moves} 之间的步数。")
        }
        Refusal::NoSuchLayout { typed, nearest: Some(id) } => {
            say!(
                page,
                "There is no layout '{typed}'. Did you mean \"{id}\"?",
                "没有 '{typed}' 这一关。你是想找 \"{id}\" 吗？"
            );
        }
        Refusal::NoSuchLayout { typed, nearest: None } => {
            say!(
                page,
                "There is no layout '{typed}'. \"layouts\" lists them.",
                "没有 '{typed}' 这一关。输入 \"关卡\" 可查看列表。"
            );
        }
        Refusal::SeveralLayouts { typed, some, count } => {
            say!(
                page,
                "{count} layouts are called '{typed}'. Give the id of one:",
                "有 {count} 关都叫 '{typed}'，请写出代号："
            );
            for title in some {
                page.line(&format!("  {}", phrases::title(page.voice, title)));
            }
            if some.len() < *count {
                say!(
                    page,
                    "\"layouts {typed}\" lists them all.",
                    "输入 \"关卡 {typed}\" 可查看全部。"
                );
            }
        }
        Refusal::NoSuchContest(Some(id)) => say!(
            page,
            "There is no contest '{id}'. \"contest\" shows the latest.",
            "没有 '{id}' 这场竞赛。输入 \"竞赛\" 可查看最近的一场。"
        ),
        Refusal::NoSuchContest(None) => say!(
            page,
            "The admin has opened no contest yet. Meanwhile, \"daily\" is one board for everyone.",
            "管理员还没有举办过竞赛。可以先输入 \"每日\"，和大家同玩一题。"
        ),
        Refusal::ContestShut(summary) => {
            page.paragraph(&contests::invitation(page.voice.lang, summary))
        }
        Refusal::ContestHintsOff(id) => say!(
            page,
            "This board is in contest {id}, so solver help is off until that ends.",
            "这是竞赛 {id} 的题目，结束前不提供求解器帮助。"
        ),
        Refusal::ContestHidden(id) => say!(
            page,
            "That board is in contest {id}, so its solutions stay hidden until that ends.",
            "那是竞赛 {id} 的题目，结束前不公开解法。"
        ),
        Refusal::NotRanked => say!(
            page,
            "This board has no leaderboard. Name a layout, as in \"top classic\".",
            "这个棋局没有排行榜。请指定关卡，如 \"排行 classic\"。"
        ),
        Refusal::HintsOff => say!(
            page,
            "Solver help is off here, as for the daily and every contest: this one is all yours.",
            "和每日一题、各类比赛一样，这个局面不提供求解器帮助，全靠你自己了。"
        ),
        Refusal::WithinReach => say!(
            page,
            "Solver help is off here for now: this board leads to one that is being played for, such as today's daily. Try later, or on a \"random\" board.",
            "暂时不能求助：从这个局面能走到正在比赛的局面，如今天的每日一题。请稍后再试，或输入 \"随机\" 换一题。"
        ),
        Refusal::NotUntilTomorrow(daily) => coach::not_until_tomorrow(page, *daily),
        Refusal::RaceUndecided => say!(
            page,
            "Others are still racing. Ask again when the race is over.",
            "别人还在比赛，请等比赛结束再复盘。"
        ),
        Refusal::MidAttempt(LevelKind::Sprint) => say!(
            page,
            "Not during a sprint. \"leave\" stops it.",
            "冲刺期间不能这样做。输入 \"放弃\" 可提前结束。"
        ),
        Refusal::MidAttempt(_) => say!(
            page,
            "Finish this board first: you have only the one attempt. \"leave\" gives it up, as a loss.",
            "请先下完这一局，机会只有一次。输入 \"放弃\" 可结束，按输计。"
        ),
        Refusal::NothingToResume => say!(
            page,
            "You have left no game unfinished. \"next\" starts one.",
            "没有未下完的对局。输入 \"下一关\" 开始新的一局。"
        ),
        Refusal::NothingToRepeat => say!(
            page,
            "You have had no race or challenge since you came. \"race\" opens one.",
            "你这次还没有参加过比赛或挑战。输入 \"比赛\" 可以发起一场。"
        ),
        Refusal::FirstLevel => say!(
            page,
            "No level comes before this board. \"layouts\" lists them.",
            "这一局前面没有关卡了。输入 \"关卡\" 可查看列表。"
        ),
        Refusal::NoSuchDaily { today } => say!(
            page,
            "That day has no daily. Today is {today} (UTC), and the archive goes back a year.",
            "那一天没有每日一题。今天是 {today} (UTC)，可以玩最近一年的题。"
        ),
        Refusal::DailyUnsolved => say!(
            page,
            "That needs a ranked result on the daily, and you have none. \"daily\" starts today's.",
            "你在这道每日一题上还没有成绩。输入 \"每日\" 开始今天的题目。"
        ),
        Refusal::Declined(Declined::NoChallenge) => say!(
            page,
            "No such challenge waits for you. \"news\" lists those that do, and \"challenge NAME\" sends one.",
            "没有这样的挑战在等你。输入 \"消息\" 可查看，输入 \"挑战 名字\" 可发起。"
        ),
        Refusal::Declined(Declined::TooManyChallenges) => say!(
            page,
            "Too many challenges await an answer; one player may have {MAX_CHALLENGES} from you. Meanwhile, try \"puzzle\".",
            "等待应战的挑战太多了，对同一个人最多 {MAX_CHALLENGES} 个。可以先试试 \"解题\"。"
        ),
        Refusal::Yourself => say!(
            page,
            "That is you. \"who\" lists others.",
            "这就是你自己。输入 \"在线\" 看看还有谁。"
        ),
        Refusal::RivalIsGuest(name) => say!(
            page,
            "{name} is a guest, and needs a name to be challenged. Anyone can join a \"race\".",
            "{name} 是游客，起名后才能接受挑战。\"比赛\" 则人人都能参加。"
        ),
        Refusal::TooManyMessages(name) => say!(
            page,
            "That was not sent: {name} has too many unread messages. Try again once they have been here.",
            "消息没有发出：{name} 的未读留言太多了，请等对方上线后再发。"
        ),
        Refusal::AllSolved(Course::Pack(Title { id, .. })) => say!(
            page,
            "You have solved all of {id}! \"layouts packs\" shows the others.",
            "{id} 已全部通关！输入 \"关卡 关卡包\" 看看其他的。"
        ),
        Refusal::AllSolved(Course::Contest(id)) => say!(
            page,
            "You have solved every board. \"contest {id}\" shows where you can do better.",
            "所有题目都已解出。输入 \"竞赛 {id}\" 看看哪题还能提高。"
        ),
        Refusal::AllSolved(Course::Main) => say!(
            page,
            "You have solved every layout! Try \"daily\" or \"puzzle\".",
            "所有关卡都已通关！试试 \"每日\" 或 \"解题\"。"
        ),
        Refusal::BadLayout { fault, place } => {
            let cause = faults::describe(page.voice.lang, fault);
            let place = place
                .map(|(line, column)| {
                    tr!(
                        page.voice.lang,
                        " (line {line}, column {column})",
                        " (输入的第 {line} 行第 {column} 个字符)"
                    )
                })
                .unwrap_or_default();
            say!(
                page,
                "That cannot be played{place}: {cause}. Your game is as it was.",
                "无法载入{place}：{cause}。当前对局没有变动。"
            );
            if let Fault::Ambiguity(ambiguity) = fault {
                faults::readings(page, ambiguity);
            }
        }
        Refusal::Incomplete { is_first: true } => {
            say!(page, "Paste the rest. An empty line ends it.", "请继续粘贴，输入空行结束。")
        }
        Refusal::Incomplete { is_first: false } => say!(page, "Go on...", "请继续..."),
        Refusal::StartsSolved => say!(
            page,
            "That position is already solved. Try another.",
            "这个局面已经是终局了，换一个试试吧。"
        ),
        Refusal::NoCode => say!(
            page,
            "Only the traditional board and shapes have a code. Try \"export grid\".",
            "只有传统的棋盘和棋子才有编码。请改用 \"导出 grid\"。"
        ),
        Refusal::NeedsName => say!(
            page,
            "That needs a name. Take one with \"name NAME\", or log in.",
            "需要先有名字。请输入 \"起名 名字\"，或者登录。"
        ),
        Refusal::SavesFull => say!(
            page,
            "You have {MAX_SAVES} saves, which is the limit. Save over one; \"saves\" lists them.",
            "存档已达 {MAX_SAVES} 个的上限，请覆盖其中一个。输入 \"存档列表\" 可查看。"
        ),
        Refusal::NoSuchSave => say!(
            page,
            "There is no such save. \"saves\" lists yours.",
            "没有这个存档。输入 \"存档列表\" 可查看。"
        ),
        Refusal::Banned(Term::For(left)) => {
            let left = phrases::span(page.voice.lang, *left);
            say!(
                page,
                "That name is banned from this server for another {left}.",
                "这个名字已被封禁，还剩 {left}。"
            )
        }
        Refusal::Muted(Term::For(left)) => {
            let left = phrases::span(page.voice.lang, *left);
            say!(
                page,
                "The admin has muted you for another {left}. You can still play.",
                "你已被管理员禁言，还剩 {left}，但仍可继续游戏。"
            )
        }
        Refusal::Banned(Term::UntilLifted) => say!(
            page,
            "That name is banned from this server. Its admin can lift that.",
            "这个名字已被封禁，如有疑问请联系管理员。"
        ),
        Refusal::Muted(Term::UntilLifted) => say!(
            page,
            "The admin has muted you. You can still play.",
            "你已被管理员禁言，但仍可继续游戏。"
        ),
        Refusal::TooFast => say!(
            page,
            "That was not sent: you are talking too fast. Wait a few seconds.",
            "消息没有发出：说得太快了，请等几秒。"
        ),
        Refusal::NoSuchPlayer(name) => say!(
            page,
            "There is no player '{name}'. \"who\" lists those here.",
            "没有 '{name}' 这位玩家。输入 \"在线\" 看看谁在。"
        ),
        Refusal::NoResult(name) => say!(
            page,
            "{name} has no result on that layout. \"top\" shows who has.",
            "{name} 在这一关还没有成绩。输入 \"排行\" 看看谁有。"
        ),
        Refusal::DailyHidden => say!(
            page,
            "Solutions to today's daily stay hidden. Replay a layout instead.",
            "今天的每日一题不公开解法，可以回放其他关卡。"
        ),
        Refusal::TooMuchStored => say!(
            page,
            "Sorry, your address has stored too much this hour. Try again later; meanwhile \"export\" lets you keep a game yourself.",
            "抱歉，这一小时你这个地址存的内容太多了，请稍后再试。对局可以先用 \"导出\" 自行保存。"
        ),
        Refusal::TooManyPlayers => say!(
            page,
            "Sorry, your address has made too many new players this hour. Try again later.",
            "抱歉，这一小时来自你这个地址的新玩家太多了，请稍后再试。"
        ),
        Refusal::Watch(error) => cannot_watch(page, *error),
        Refusal::Race(error) => cannot_race(page, *error),
        Refusal::Solver(cause) => solver(page, *cause),
        Refusal::BadName(error) => bad_name(page, *error),
        Refusal::NameTaken(name) => say!(
            page,
            "The name {name}, or one that looks like it, is taken. If it is yours, type \"login {name} KEY\". Otherwise pick another.",
            "{name} 或与它形近的名字已有人使用。如果是你的，请输入 \"登录 {name} 密钥\"；否则请换一个。"
        ),
        Refusal::BadLogin => say!(
            page,
            "That name and key do not match. The key is the one shown when the name was taken; the admin can replace a lost one.",
            "名字和密钥不匹配。密钥是起名时显示的那一串；如果丢了，可以请管理员重置。"
        ),
        Refusal::KeyChanged => say!(
            page,
            "Your key has been replaced since you logged in here. Log in with the new one first.",
            "你在这里登录之后，密钥已被更换。请先用新密钥登录。"
        ),
        Refusal::StillGuest => say!(
            page,
            "The server cannot use its database just now, so your SSH key has not logged you in. Play as a guest, or connect again shortly.",
            "服务器暂时无法使用数据库，SSH 密钥没能为你登录。可以先以游客身份游玩，或稍后重新连接。"
        ),
        Refusal::Storage => say!(
            page,
            "The server cannot use its database just now. Your game is safe; try again shortly.",
            "服务器暂时无法使用数据库。你的对局不受影响，请稍后再试。"
        ),
    }
}

fn wrong_screen(page: &mut Page<'_>, error: ScreenError) {
    match error {
        ScreenError::NoSingleKeys => say!(
            page,
            "Your client sends whole lines. For the full screen, connect with telnet or ssh. Or run \"stty raw -echo; nc HOST PORT; stty sane\" and type \"keys raw\".",
            "你的客户端只能整行发送。想用全屏，请改用 telnet 或 ssh 连接；或者运行 \"stty raw -echo; nc 主机 端口; stty sane\" 后输入 \"keys raw\"。"
        ),
        ScreenError::KeysDeclined => say!(
            page,
            "Your client declined to send single keys, as MUD clients do, so you stay in line mode. Everything works here too. For the full screen, connect with telnet or ssh.",
            "你的客户端拒绝逐键发送（MUD 客户端通常如此），所以仍用行模式，所有功能照常可用。想用全屏，请改用 telnet 或 ssh 连接。"
        ),
        ScreenError::NoTerminal => say!(
            page,
            "This SSH session has no terminal. For the full screen, connect again without -T, or with -t.",
            "这个 SSH 会话没有终端。想用全屏，请去掉 -T 或加上 -t 重新连接。"
        ),
        ScreenError::NoLineMode => say!(
            page,
            "Only telnet can go back to lines. For line mode, connect again with nc or ssh -T.",
            "只有 telnet 能切回行模式。想用行模式，请用 nc 或 ssh -T 重新连接。"
        ),
        ScreenError::OnlyJson => say!(
            page,
            "A WebSocket carries only JSON. For text, connect with nc.",
            "WebSocket 只能使用 JSON。想用文本模式，请用 nc 连接。"
        ),
        ScreenError::Exclusive => say!(
            page,
            "JSON needs line mode, and the full screen needs text mode. On telnet, \"keys off\" returns to lines; otherwise connect again with nc or ssh -T.",
            "JSON 只能在行模式下使用，全屏只能从文本模式进入。telnet 下输入 \"全屏 关\" 可回到行模式，其他情况请用 nc 或 ssh -T 重新连接。"
        ),
    }
}

fn cannot_watch(page: &mut Page<'_>, error: WatchError) {
    match error {
        WatchError::NotHere => say!(
            page,
            "Nobody of that name is here. \"who\" lists those who are.",
            "这位玩家不在线。输入 \"在线\" 看看谁在。"
        ),
        WatchError::Yourself => say!(
            page,
            "That is you. \"board\" shows your board.",
            "这就是你自己。输入 \"棋盘\" 可查看。"
        ),
        WatchError::Private => {
            say!(page, "That player does not want to be watched.", "这位玩家不允许观战。")
        }
        WatchError::Hidden => say!(
            page,
            "That is today's daily, a contest's board, a challenge, or a race that you could still play. Try later.",
            "对方在玩今天的每日一题、竞赛题、一局挑战，或一场你可能还能参加的比赛，所以不能观战。"
        ),
        WatchError::Crowded => {
            say!(page, "Too many are watching already. Try later.", "观战的人太多了，请稍后再试。")
        }
    }
}

fn cannot_race(page: &mut Page<'_>, error: RaceError) {
    match error {
        RaceError::NoSuchRace => say!(
            page,
            "There is no such race. \"race\" opens one.",
            "没有这场比赛。输入 \"比赛\" 可以发起一场。"
        ),
        RaceError::Started => say!(page, "That race has already started.", "这场比赛已经开始了。"),
        RaceError::Full => say!(
            page,
            "That race has its {MAX_RACERS} racers. \"race\" opens another.",
            "这场比赛已满 {MAX_RACERS} 人。输入 \"比赛\" 可另开一场。"
        ),
        RaceError::TooMany => say!(
            page,
            "Too many races are on. \"join\" enters one.",
            "进行中的比赛太多了。输入 \"加入\" 参加一场吧。"
        ),
        RaceError::NotHost => {
            say!(page, "Only the host can start the race.", "只有发起人才能开赛。")
        }
        RaceError::NotRacing => say!(
            page,
            "You are not in a race. \"race\" opens one.",
            "你没有参加比赛。输入 \"比赛\" 可以发起一场。"
        ),
        RaceError::AlreadyRacing => say!(
            page,
            "Not while you are in a race. \"leave\" gives it up.",
            "比赛期间不能这样做。输入 \"退赛\" 可放弃比赛。"
        ),
    }
}

fn solver(page: &mut Page<'_>, cause: Unavailable) {
    match cause {
        Unavailable::Busy => {
            say!(page, "The solver is busy. Try again in a moment.", "求解器正忙，请稍后再试。")
        }
        Unavailable::TooHard => say!(
            page,
            "This position is beyond the solver's budget. Asking cost you nothing; try again nearer the goal.",
            "这个局面超出了求解器的能力。本次不算求助，接近目标时可以再试。"
        ),
        Unavailable::TooLargeToReview => say!(
            page,
            "This board has too many positions to review. Asking cost you nothing.",
            "这个布局的局面太多，无法复盘。本次不算求助。"
        ),
        Unavailable::Unsolvable => say!(
            page,
            "That position has no solution. Try another layout.",
            "这个局面无解，换一个试试吧。"
        ),
    }
}

fn bad_name(page: &mut Page<'_>, error: NameError) {
    let characters = MAX_NAME_WIDTH / 2;
    match error {
        NameError::TooLong => say!(
            page,
            "A name can have at most {MAX_NAME_WIDTH} letters, or {characters} Chinese characters.",
            "名字最多 {characters} 个汉字或 {MAX_NAME_WIDTH} 个字母。"
        ),
        NameError::Characters => say!(
            page,
            "A name is one word of letters, digits or Chinese characters, and may have _ - or . in it.",
            "名字只能由汉字、字母、数字和 _ - . 组成，不能有空格。"
        ),
        NameError::MixedAlphabets => say!(
            page,
            "A name cannot mix alphabets, such as Latin and Cyrillic. Keep to one.",
            "名字不能混用多种字母，如拉丁字母和西里尔字母。"
        ),
        NameError::Reserved => {
            say!(page, "That name is reserved. Pick another.", "这是保留名，请换一个。")
        }
    }
}
