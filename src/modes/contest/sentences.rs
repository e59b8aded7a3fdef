//! The text of the replies and events about contests.

use std::time::Duration;

use super::record::{ContestSummary, Phase, Timing};
use super::reply::{ContestWin, Overview};
use super::table::ContestScore;
use crate::leaderboard::{Row, Table};
use crate::model::{LevelId, Name};
use crate::play::sentences::layouts;
use crate::render::{Page, Voice, phrases, say, tables, tr};

/// Beyond this many rows the first line has scrolled away, so it is repeated at the end.
const ROWS_ON_SCREEN: usize = 14;

/// Returns one sentence on whether the contest is coming, open or over.
pub fn state(Voice { lang, zone, .. }: Voice, summary: &ContestSummary) -> String {
    let ContestSummary { id, phase, boards, starts, ends, wait, left } = summary;
    let boards = phrases::counted(lang, *boards as u64, "board", "题");
    let [wait, left, length] =
        [*wait, *left, ends.since(*starts)].map(|time| phrases::span(lang, time));
    match phase {
        Phase::Coming => tr!(
            lang,
            "Contest {id} starts in {wait}: {boards}, for {length}.",
            "竞赛 {id} 将在 {wait} 后开始：共 {boards}，限时 {length}。"
        ),
        Phase::Open => tr!(
            lang,
            "Contest {id} is open: {boards}, {left} left.",
            "竞赛 {id} 正在进行：共 {boards}，剩余 {left}。"
        ),
        Phase::Over => {
            let ends = zone.to_the_second(*ends);
            tr!(lang, "Contest {id} ended at {ends}.", "竞赛 {id} 已于 {ends} 结束。")
        }
    }
}

pub fn invitation(voice: Voice, summary: &ContestSummary) -> String {
    let (lang, state, id) = (voice.lang, state(voice, summary), &summary.id);
    tr!(lang, "{state} Type \"contest {id}\".", "{state}请输入 \"竞赛 {id}\"。")
}

pub fn notice(
    page: &mut Page<'_>,
    summary: &ContestSummary,
    winners: &[Row<ContestScore>],
    is_provisional: bool,
) {
    let (lang, id) = (page.voice.lang, &summary.id);
    let winner = |Row { rank, name, entry, is_program, .. }: &Row<ContestScore>| {
        let mut points = phrases::points(entry.score.points);
        if *is_program {
            points += lang.pick([", a program", "，机器人"]);
        }
        tr!(lang, "{rank}. {name} ({points})", "第 {rank} 名 {name} ({points})")
    };
    let winners = winners.iter().map(winner).collect::<Vec<_>>().join(", ");
    match summary.phase {
        Phase::Coming | Phase::Open => {
            page.paragraph(&format!("* {}", invitation(page.voice, summary)))
        }
        Phase::Over if is_provisional => {
            let so_far = if winners.is_empty() { tr!(lang, "nobody", "暂无") } else { winners };
            say!(
                page,
                "* Contest {id} is over, but some results are still to come. Provisional winners: {so_far}.",
                "* 竞赛 {id} 已结束，但还有成绩没有送达。暂定名次：{so_far}。"
            )
        }
        Phase::Over if winners.is_empty() => say!(
            page,
            "* Contest {id} is over, with no winner to announce.",
            "* 竞赛 {id} 已结束，没有可公布的获胜者。"
        ),
        Phase::Over => say!(
            page,
            "* Contest {id} is over: {winners}. \"top contest {id}\" has the table.",
            "* 竞赛 {id} 已结束：{winners}。输入 \"排行 竞赛 {id}\" 查看全部名次。"
        ),
    }
}

/// Tells a club's owner how a contest now stands, for everyone or for one `member`.
pub fn set(page: &mut Page<'_>, summary: &ContestSummary, member: Option<&Name>) {
    let (state, id) = (state(page.voice, summary), &summary.id);
    match (member, summary.phase) {
        (Some(name), _) => say!(page, "For {name}: {state}", "对 {name}：{state}"),
        (None, Phase::Over) => say!(
            page,
            "{state} \"club export {id}\" has its results.",
            "{state}输入 \"社团 导出 {id}\" 可得到成绩表。"
        ),
        (None, _) => say!(
            page,
            "{state} Members type \"play contest\", and \"club\" shows how they are doing.",
            "{state}成员输入 \"玩 竞赛\" 即可参加，你可以输入 \"社团\" 查看进展。"
        ),
    }
}

pub fn show(page: &mut Page<'_>, Overview { summary, boards, table, others }: &Overview) {
    page.paragraph(&state(page.voice, summary));
    if !boards.is_empty() {
        layouts::level_rows(page, boards);
    }
    if !table.rows.is_empty() {
        page.end_line();
        ranking(page, &summary.id, table);
    }
    if boards.len() + table.rows.len() > ROWS_ON_SCREEN {
        page.paragraph(&state(page.voice, summary));
    }
    let next = boards.iter().find(|row| row.best.is_none()).or(boards.first());
    match (summary.phase, next.map(|row| &row.level.id)) {
        (Phase::Coming, None) => {
            say!(page, "Its boards are secret until then.", "题目在开始前保密。")
        }
        (Phase::Coming, Some(_)) => say!(
            page,
            "Only games that are begun and finished within it will count.",
            "只有在竞赛期间开始并完成的对局才计分。"
        ),
        (Phase::Open, Some(id)) => say!(
            page,
            "Each board gives 100 x optimum / your moves, and a tie goes to whoever got there first. Try as often as you like, with no hints. \"play {id}\" starts one.",
            "每题得分为 100 x 最优步数 / 你的步数，同分时先到者在前。次数不限，没有提示。输入 \"玩 {id}\" 开始。"
        ),
        (Phase::Open, None) | (Phase::Over, _) => {}
    }
    if let Some(first) = others.first() {
        let all = others.iter().map(LevelId::as_str).collect::<Vec<_>>().join(", ");
        say!(
            page,
            "Other contests: {all}. \"contest {first}\" shows one.",
            "其他竞赛：{all}。输入 \"竞赛 {first}\" 查看。"
        );
    }
}

pub fn top(page: &mut Page<'_>, summary: &ContestSummary, table: &Table<ContestScore>) {
    page.paragraph(&state(page.voice, summary));
    if summary.phase == Phase::Open || !table.rows.is_empty() {
        ranking(page, &summary.id, table);
    } else {
        say!(page, "It has no results.", "没有成绩。");
    }
}

fn ranking(page: &mut Page<'_>, id: &LevelId, table: &Table<ContestScore>) {
    let lang = page.voice.lang;
    let cells = |ContestScore { score, millis }: &ContestScore| {
        let time = phrases::span(lang, Duration::from_millis(millis.unsigned_abs()));
        vec![phrases::points(score.points), score.solved.to_string(), time]
    };
    let (columns, subject) =
        (tr!(lang, "points|solved|time", "积分|解出|用时"), tr!(lang, "contest {id}", "竞赛 {id}"));
    tables::ranking(page, table, &columns, &subject, cells);
}

pub fn win(page: &mut Page<'_>, ContestWin { id, timing, standing }: &ContestWin) {
    match (timing, standing.map(|(rank, points)| (rank, phrases::points(points)))) {
        (Timing::Within, Some((rank, points))) => say!(
            page,
            "In contest {id} you have {points} points, and rank {rank}.",
            "你在竞赛 {id} 中得 {points} 分，排第 {rank} 名。"
        ),
        (Timing::Within, None) => say!(page, "It counts for contest {id}.", "本局计入竞赛 {id}。"),
        (Timing::BegunEarly, _) => say!(
            page,
            "It began before contest {id}, and does not count there. \"restart\" begins one that does.",
            "本局在竞赛 {id} 之前就开始了，不计入竞赛。输入 \"重来\" 再下一局。"
        ),
        (Timing::FinishedLate, _) => say!(
            page,
            "Contest {id} had ended, so it does not count there.",
            "竞赛 {id} 已经结束，本局不计入竞赛。"
        ),
    }
}
