//! Races in words.

use std::time::Duration;

use crate::lobby::{Notice, RaceSummary, RacerRow};
use crate::model::{Lang, Name};
use crate::puzzle::Metric;
use crate::session::Event;
use crate::view::page::{Page, say, tr};
use crate::view::phrases;

/// Lets through only a change of lead, and few of those, so that the board stays in sight. The
/// counts are under every board that is drawn.
#[derive(Default)]
pub struct Ticker {
    /// A bit for each racer who was ahead at the last telling.
    leaders: Option<u64>,
    since_board: u8,
}

impl Ticker {
    const MAX_SINCE_BOARD: u8 = 3;

    pub fn note_board(&mut self) {
        self.since_board = 0;
    }

    pub fn admits(&mut self, event: &Event) -> bool {
        if event.game().is_some() {
            *self = Self::default();
        }
        let Event::Notice(Notice::RaceProgress(_, rows)) = event else { return true };
        let leaders = Some(rows.iter().fold(0, |bits, row| bits << 1 | u64::from(row.is_ahead)));
        let is_news = std::mem::replace(&mut self.leaders, leaders) != leaders;
        let is_admitted = is_news && self.since_board < Self::MAX_SINCE_BOARD;
        self.since_board += u8::from(is_admitted);
        is_admitted
    }
}

pub fn racer(lang: Lang, row: &RacerRow) -> String {
    row.name.as_ref().map_or_else(|| tr!(lang, "the solver", "求解器"), Name::to_string)
}

/// The first few racers' counts, with the leaders first.
pub fn counts(lang: Lang, rows: &[RacerRow]) -> String {
    const SHOWN: usize = 4;
    let mut rows: Vec<_> = rows.iter().collect();
    rows.sort_by_key(|row| std::cmp::Reverse(row.progress));
    let count = |row: &&RacerRow| {
        let lead = if row.is_ahead { tr!(lang, " (ahead)", " (领先)") } else { String::new() };
        format!("{} {}{lead}", racer(lang, row), row.moves)
    };
    let more = (rows.len() > SHOWN).then(|| "...".to_owned());
    rows.iter().take(SHOWN).map(count).chain(more).collect::<Vec<_>>().join(", ")
}

pub fn opened(page: &mut Page<'_>, host: &Name, race: &RaceSummary, is_announced: bool) {
    let moves = phrases::amount(page.voice.lang, race.optimum, Metric::Moves);
    if race.awaits_rivals {
        say!(
            page,
            "Your rematch of {moves} is open. It starts when the others type \"rematch\", or you type \"go\".",
            "已发起 {moves}的再赛。其他人都输入 \"再赛\" 后自动开赛，你也可以输入 \"开始\"。"
        );
    } else {
        say!(
            page,
            "Your race of {moves} is open: others type \"join {host}\". Type \"go\" to start, against the solver if nobody has come.",
            "已发起一场 {moves}的比赛，别人输入 \"加入 {host}\" 即可参赛。输入 \"开始\" 开赛；没人来就和求解器比。"
        );
    }
    if !is_announced {
        say!(
            page,
            "It was not announced, as you cannot chat just now.",
            "你现在不能发言，所以这场比赛没有通知大家。"
        );
    }
}

pub fn joined(page: &mut Page<'_>, moves: u32) {
    let moves = phrases::amount(page.voice.lang, moves, Metric::Moves);
    say!(
        page,
        "You are in a race of {moves}. Your game will be kept for you.",
        "已加入一场 {moves}的比赛，当前对局会替你保留。"
    );
}

pub fn going(page: &mut Page<'_>, pace: Option<Duration>) {
    match pace.as_ref().map(Duration::as_secs_f64) {
        None => say!(page, "Get ready.", "各就各位。"),
        Some(seconds) => say!(
            page,
            "You race the solver, unrated. It makes a move every {seconds} s.",
            "你的对手是求解器，它每 {seconds} 秒走一步，本场不计等级分。"
        ),
    }
}

pub fn offer_rematch(page: &mut Page<'_>) {
    say!(
        page,
        "\"rematch\" races again, and \"review\" goes through your moves.",
        "输入 \"再赛\" 再来一场，或输入 \"复盘\" 分析你的走法。"
    );
}
