//! The text of the replies about clubs.

use super::reply::LoginCard;
use super::roster::{Details, MemberRow, MemberState, Roster};
use crate::model::{Club, Lang, Name};
use crate::render::{Page, Paged, cells, clip, phrases, say, tables, tr};

/// The rows of a roster that fill a 24-line screen, with the lines above and below them.
const PAGE_ROWS: usize = 16;

/// Each form of `club`: its first word, and then how it is typed and what it does in English and in Chinese.
const FORMS: [(&str, [&str; 4]); 17] = [
    (
        "",
        [
            "club [NAME]",
            "shows a club, and makes the rest act on it",
            "社团 [名称]",
            "查看社团，以下命令都作用于它",
        ],
    ),
    ("new", ["club new NAME", "makes one", "社团 新建 名称", "新建社团"]),
    (
        "join",
        [
            "club join CODE, club leave",
            "joins one, or leaves it",
            "社团 加入 邀请码 / 退出",
            "加入或退出",
        ],
    ),
    ("", ["top club", "narrows any table to it", "排行 社团", "任何排行都可只看本社团"]),
    ("say", ["club say TEXT", "chats within it", "社团 说 内容", "在社团内聊天"]),
    (
        "race",
        [
            "club race [MOVES]",
            "opens a race for its members",
            "社团 比赛 [步数]",
            "发起仅限成员的比赛",
        ],
    ),
    (
        "add",
        [
            "club add [NAME, NAME...]",
            "makes hidden accounts for pupils",
            "社团 添加 [名字，名字...]",
            "为学生创建对外隐藏的账号",
        ],
    ),
    ("key", ["club key NAME...", "replaces pupils' keys", "社团 密钥 名字...", "更换学生的密钥"]),
    (
        "game",
        [
            "club game NAME [LAYOUT]",
            "reviews a member's latest game",
            "社团 对局 名字 [关卡]",
            "复盘成员最近的一局",
        ],
    ),
    (
        "contest",
        [
            "club contest ID --fresh 6,10 --minutes 40",
            "opens a contest on new boards",
            "社团 竞赛 代号 --fresh 6,10 --minutes 40",
            "用新题举办竞赛",
        ],
    ),
    (
        "contest",
        [
            "  or --layouts A,B, and --starts 14:00",
            "on layouts or packs, or later",
            "  或 --layouts A,B，另可加 --starts 14:00",
            "用现有关卡，或稍后开始",
        ],
    ),
    (
        "contest",
        [
            "club contest extend ID --minutes 10",
            "adds time; --for NAME for one",
            "社团 竞赛 延长 代号 --minutes 10",
            "加时，--for 名字 只给一人",
        ],
    ),
    ("contest", ["club contest close ID", "ends it now", "社团 竞赛 结束 代号", "立即结束"]),
    (
        "export",
        [
            "club export [CONTEST]",
            "prints results for a spreadsheet",
            "社团 导出 [竞赛]",
            "导出成绩表",
        ],
    ),
    (
        "chat",
        [
            "club chat on|off, club public on|off",
            "allows chat, or shows the pupils",
            "社团 聊天 开|关 / 公开 开|关",
            "允许聊天，或公开学生",
        ],
    ),
    (
        "remove",
        [
            "club remove NAME, club code",
            "removes a member, or the old code",
            "社团 移除 名字 / 邀请码",
            "移除成员，或更换邀请码",
        ],
    ),
    (
        "owner",
        [
            "club owner NAME, club close",
            "hands it over, or closes it",
            "社团 社长 名字 / 解散",
            "转让或解散",
        ],
    ),
];

/// How many of the first [`FORMS`] any member may use.
const FOR_MEMBERS: usize = 6;

/// Lists the forms of `club` that begin with `word`, or else all of them.
pub fn help(page: &mut Page<'_>, word: Option<&str>) {
    let first = if page.voice.lang == Lang::En { 0 } else { 2 };
    let write = |page: &mut Page<'_>, forms: &[(&str, [&str; 4])]| {
        let forms = forms.iter().filter(|(own, _)| word.is_none_or(|word| *own == word));
        let rows: Vec<_> = forms
            .map(|(_, texts)| vec![format!("  {}", texts[first]), texts[first + 1].to_owned()])
            .collect();
        page.table("<<", &rows);
    };
    write(page, &FORMS[..FOR_MEMBERS]);
    if word.is_none() {
        say!(page, "For its owner:", "社长还可以：");
    }
    write(page, &FORMS[FOR_MEMBERS..]);
}

pub fn made(page: &mut Page<'_>, Club { name, code, .. }: &Club) {
    say!(
        page,
        "You own the club {name}. Friends join it by typing \"club join {code}\". For a class, \"club add\" makes accounts that nobody outside can see. \"club help\" has the rest.",
        "你已成为 {name} 的社长。朋友输入 \"社团 加入 {code}\" 即可加入。带班的话，输入 \"社团 添加\" 可为学生创建外人看不到的账号。输入 \"社团 帮助\" 查看更多。"
    );
}

pub fn joined(page: &mut Page<'_>, Club { name, .. }: &Club) {
    say!(
        page,
        "You are in the club {name}. Its owner can see your games. \"top club\" is its table, and \"club leave\" leaves it.",
        "你已加入 {name}，社长可以查看你的对局。输入 \"排行 社团\" 查看社团排行，\"社团 退出\" 可退出。"
    );
}

pub fn roster(page: &mut Page<'_>, roster: &Roster, number: usize) {
    let (lang, Club { name, code, .. }) = (page.voice.lang, &*roster.club);
    let (members, shown) = (
        phrases::counted(lang, roster.rows.len() as u64, "member", "人"),
        Paged::new(&roster.rows, PAGE_ROWS, number),
    );
    if roster.is_for_owner {
        say!(
            page,
            "{name}: {members}. The code is {code}.",
            "{name}：共 {members}，邀请码 {code}。"
        );
        let stuck = roster.count(&[MemberState::Stuck, MemberState::Idle]);
        let [working, finished, away] =
            [MemberState::Working, MemberState::Finished, MemberState::Away]
                .map(|state| roster.count(&[state]));
        say!(
            page,
            "{stuck} stuck, {working} working, {finished} finished, {away} away.",
            "{stuck} 人卡住，{working} 人在做，{finished} 人完成，{away} 人不在。"
        );
        let contest = roster
            .contests
            .open
            .as_ref()
            .map(|(id, _)| clip(id.as_str(), 8, page.voice.charset))
            .unwrap_or_default();
        let mut rows = vec![cells(&tr!(
            lang,
            "name|state|lessons|{contest}|playing, or last here",
            "成员|状态|课程|{contest}|在玩或上次来"
        ))];
        rows.extend(
            shown
                .rows
                .iter()
                .filter_map(|row| Some(detailed(page, roster, row, row.details.as_ref()?))),
        );
        page.table("<<>><", &rows);
    } else {
        say!(page, "{name}: {members}.", "{name}：共 {members}。");
        let word = |applies: bool, words| if applies { lang.pick(words) } else { "" }.to_owned();
        let row = |row: &MemberRow| {
            vec![
                row.name.to_string(),
                word(roster.club.is_owned_by(row.id), ["owner", "社长"]),
                word(row.is_online, ["here", "在线"]),
            ]
        };
        page.table("<<<", &shown.rows.iter().map(row).collect::<Vec<_>>());
    }
    tables::page_footer(page, shown.number, shown.pages, &tr!(lang, "club page", "社团 页"));
    if !roster.others.is_empty() {
        let others =
            roster.others.iter().map(|club| club.name.as_str()).collect::<Vec<_>>().join(", ");
        say!(
            page,
            "\"club NAME\" goes to another of yours: {others}.",
            "输入 \"社团 名称\" 可切换到：{others}。"
        );
    }
    if roster.is_for_owner {
        say!(
            page,
            "\"club game NAME\" opens a member's game. \"club help\" has the rest.",
            "输入 \"社团 对局 名字\" 查看成员的对局，\"社团 帮助\" 查看更多。"
        );
    } else {
        say!(
            page,
            "\"top club\" is its table. \"club help\" has the rest.",
            "输入 \"排行 社团\" 查看排行，\"社团 帮助\" 查看更多。"
        );
    }
}

/// Returns the cells of one row of the owner's roster.
fn detailed(page: &Page<'_>, roster: &Roster, row: &MemberRow, details: &Details) -> Vec<String> {
    let (lang, minutes) = (page.voice.lang, details.stuck_for.unwrap_or_default().as_secs() / 60);
    let state = match details.state {
        _ if roster.club.is_owned_by(row.id) => tr!(lang, "owner", "社长"),
        MemberState::Stuck => tr!(lang, "STUCK {minutes} min", "卡住 {minutes} 分"),
        MemberState::Idle => tr!(lang, "IDLE {minutes} min", "没动 {minutes} 分"),
        MemberState::Working => tr!(lang, "working", "在做"),
        MemberState::Finished => tr!(lang, "finished", "完成"),
        MemberState::Away => tr!(lang, "away", "不在"),
    };
    let solved = roster.contests.solved.get(&row.id).copied().unwrap_or_default();
    let whereabouts = match (&details.playing, details.seen) {
        (Some(playing), _) => format!(
            "{} ({})",
            clip(playing.level.id.as_str(), 18, page.voice.charset),
            playing.moves
        ),
        (None, Some(seen)) => page.voice.zone.to_the_minute(seen),
        (None, None) => tr!(lang, "never", "从未来过"),
    };
    vec![
        row.name.to_string(),
        state,
        format!("{}/{}", details.lessons, roster.lessons),
        roster
            .contests
            .open
            .as_ref()
            .map(|(_, boards)| format!("{solved}/{boards}"))
            .unwrap_or_default(),
        whereabouts,
    ]
}

pub fn cards(page: &mut Page<'_>, cards: &[LoginCard]) {
    for LoginCard { name, key, .. } in cards {
        page.line(&format!("  {}", phrases::login_line(name, key)));
    }
    for (name, asked) in cards.iter().filter_map(|card| Some((&card.name, card.asked.as_ref()?))) {
        say!(
            page,
            "{asked} was taken, so that pupil is {name}.",
            "{asked} 已被占用，这位学生的名字是 {name}。"
        );
    }
    say!(
        page,
        "Give each pupil their line. The keys are shown only now, and \"club key NAME\" replaces one. In a browser, this prints as cards with QR codes.",
        "请把各行分给对应的学生。密钥只显示这一次，输入 \"社团 密钥 名字\" 可更换。在浏览器里操作可打印带二维码的登录卡。"
    );
}

pub fn removed(page: &mut Page<'_>, Club { name: club, .. }: &Club, name: &Name, was_pupil: bool) {
    say!(
        page,
        "{name} is no longer in {club}. \"club code\" replaces the code, if they know it.",
        "{name} 已被移出 {club}。如果对方知道邀请码，可输入 \"社团 邀请码\" 更换。"
    );
    if was_pupil {
        say!(
            page,
            "Their account stays, and stays hidden. To undo this, they join by the code.",
            "其账号会保留，并继续隐藏。凭邀请码重新加入即可恢复。"
        );
    }
}
