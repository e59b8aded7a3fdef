//! The replies and refusals of races, and what is shown beside their board.

use std::cmp::Reverse;
use std::time::Duration;

use super::json::{RaceJson, RacerJson, SceneJson};
use super::rating::Rating;
use super::record::{MAX_RACERS, RaceError};
use super::state::{Finish, RaceSummary, RacerRow};
use crate::leaderboard::{Row, Table};
use crate::model::{Lang, Name};
use crate::play::sentences::{self, victory};
use crate::play::{PlayJson, WinResult};
use crate::puzzle::Metric;
use crate::render::html::{HtmlTable, Link, PageContext, RankingPage};
use crate::render::json::{self, ErrorCause, ErrorCode, ErrorParts, Json, RankingJson};
use crate::render::{Cue, GameView, Note, Page, Render, Scene, Voice, phrases, say, tables, tr};
use crate::session::Reason;

#[derive(Debug)]
pub enum RaceReply {
    Opened {
        race: RaceSummary,
        host: Name,
        is_announced: bool,
    },
    Joined(RaceSummary),
    Going(RaceSummary),
    /// The player has solved the board. `finish` is `None` if the race had already ended.
    Won {
        game: GameView,
        time: Duration,
        finish: Option<Finish>,
    },
    /// The player has given up, and this is their own game.
    Left(GameView),
    Top(Table<Rating>),
}

impl Render for RaceReply {
    fn text(&self, page: &mut Page<'_>) {
        match self {
            Self::Opened { race, host, is_announced } => opened(page, host, race, *is_announced),
            Self::Joined(race) => joined(page, race.optimum),
            Self::Going(race) => going(page, race.pace),
            Self::Won { game, time, finish } => {
                victory::solved(page, game, *time, None);
                match finish {
                    Some(Finish { is_program: true, .. }) => say!(
                        page,
                        "That counts as a program's finish, which is placed after people's. Your own game is back: \"board\" shows it.",
                        "本次按机器人计，名次排在完成的人类选手之后。原来的对局已恢复，输入 \"棋盘\" 可查看。"
                    ),
                    Some(Finish { place, is_provisional: true, .. }) => {
                        let place = phrases::ordinal(page.voice.lang, *place);
                        say!(
                            page,
                            "You finish {place} among those heard from: the other servers are out of reach just now. Your own game is back: \"board\" shows it.",
                            "你暂列比赛{place}：现在连不上其他服务器，名次可能有变。原来的对局已恢复，输入 \"棋盘\" 可查看。"
                        );
                    }
                    Some(Finish { place, .. }) => {
                        let place = phrases::ordinal(page.voice.lang, *place);
                        say!(
                            page,
                            "You finish {place} in the race. Your own game is back: \"board\" shows it.",
                            "你获得比赛{place}。原来的对局已恢复，输入 \"棋盘\" 可查看。"
                        );
                    }
                    None => {
                        say!(page, "But the race had just ended.", "可惜比赛刚刚结束。");
                    }
                }
            }
            Self::Left(_) => sentences::back_at_own_game(page),
            Self::Top(table) => top(page, table),
        }
    }

    fn json(&self, voice: Voice) -> Json {
        let fields = match self {
            Self::Opened { race, is_announced, .. } => {
                RaceJson::RaceOpened { race: race.into(), announced: *is_announced }
            }
            Self::Joined(race) => RaceJson::Joined { race: race.into() },
            Self::Going(race) => RaceJson::Going { race: race.into() },
            Self::Left(_) => RaceJson::LeftRace,
            Self::Won { game, time, finish } => {
                let mut result = WinResult::unranked(game, *time);
                result.program = finish.is_some_and(|finish| finish.is_program);
                (result.place, result.provisional) =
                    finish.map(|finish| (finish.place, finish.is_provisional)).unzip();
                return json::reply(self, voice, PlayJson::Won { result, next: None });
            }
            Self::Top(table) => {
                return json::data(RaceJson::TopRace(RankingJson::new(table, Into::into)));
            }
        };
        json::reply(self, voice, fields)
    }

    fn game(&self) -> Option<&GameView> {
        match self {
            Self::Won { game, .. } | Self::Left(game) => Some(game),
            _ => None,
        }
    }

    fn game_mut(&mut self) -> Option<&mut GameView> {
        match self {
            Self::Won { game, .. } | Self::Left(game) => Some(game),
            _ => None,
        }
    }

    fn cue(&self) -> Cue {
        if let Self::Won { .. } = self { Cue::GameOver } else { Cue::Message }
    }
}

fn opened(page: &mut Page<'_>, host: &Name, race: &RaceSummary, is_announced: bool) {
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

fn joined(page: &mut Page<'_>, moves: u32) {
    let moves = phrases::amount(page.voice.lang, moves, Metric::Moves);
    say!(
        page,
        "You are in a race of {moves}. Your game will be kept for you.",
        "已加入一场 {moves}的比赛，当前对局会替你保留。"
    );
}

fn going(page: &mut Page<'_>, pace: Option<Duration>) {
    match pace.as_ref().map(Duration::as_secs_f64) {
        None => say!(page, "Get ready.", "各就各位。"),
        Some(seconds) => say!(
            page,
            "You race the solver, unrated. It makes a move every {seconds} s.",
            "你的对手是求解器，它每 {seconds} 秒走一步，本场不计等级分。"
        ),
    }
}

fn top(page: &mut Page<'_>, table: &Table<Rating>) {
    say!(page, "Race ratings: everyone starts at 1500", "比赛等级分：起始分为 1500");
    let cells = |rating: &Rating| {
        vec![rating.shown().to_string(), rating.races.to_string(), rating.wins.to_string()]
    };
    tables::ranking(
        page,
        table,
        &tr!(page.voice.lang, "rating|races|wins", "等级分|场次|胜场"),
        &tr!(page.voice.lang, "race", "比赛"),
        cells,
    );
}

pub fn racer(lang: Lang, row: &RacerRow) -> String {
    let name = row.name();
    match row.account {
        Some(_) if row.is_program => tr!(lang, "{name} (program)", "{name} (机器人)"),
        Some(_) => name.to_owned(),
        None => tr!(lang, "the solver", "求解器"),
    }
}

/// Formats the move counts of the first few racers, with the leaders first.
pub fn counts(lang: Lang, rows: &[RacerRow]) -> String {
    const SHOWN: usize = 4;
    let mut rows: Vec<_> = rows.iter().collect();
    rows.sort_by_key(|row| std::cmp::Reverse(row.progress));
    let count = |row: &&RacerRow| {
        let lead = match row {
            RacerRow { has_given_up: true, .. } => tr!(lang, " (gave up)", " (已放弃)"),
            RacerRow { is_away: true, .. } => tr!(lang, " (away)", " (暂时离开)"),
            RacerRow { is_ahead: true, .. } => tr!(lang, " (ahead)", " (领先)"),
            _ => String::new(),
        };
        format!("{} {}{lead}", racer(lang, row), row.moves)
    };
    let more = (rows.len() > SHOWN).then(|| "...".to_owned());
    rows.iter().take(SHOWN).map(count).chain(more).collect::<Vec<_>>().join(", ")
}

/// Returns the web page of the ratings in `table`.
pub fn top_html<'a>(frame: PageContext<'a>, table: &Table<Rating>) -> RankingPage<'a, 'static> {
    RankingPage {
        title: ["Race ratings", "比赛等级分"],
        about: [
            "From races between players with names. Guests are not rated.",
            "来自有名字的玩家之间的比赛，游客不计等级分。",
        ],
        table: HtmlTable::ranking(
            frame,
            table,
            ["Rating|Wins|Races", "等级分|胜场|场次"],
            |Row { entry, .. }| {
                vec![Link::plain(entry.shown()), Link::plain(entry.wins), Link::plain(entry.races)]
            },
        ),
        variants: Vec::new(),
    }
}

#[derive(Debug)]
pub struct RaceScene {
    pub rows: Vec<RacerRow>,
    /// The time left, or `None` once the race is over.
    pub left: Option<Duration>,
}

impl Note for RaceScene {
    fn text(&self, page: &mut Page<'_>) {
        let counts = counts(page.voice.lang, &self.rows);
        say!(page, "Race: {counts}", "比赛：{counts}");
    }

    fn json(&self) -> Json {
        json::raw(&SceneJson::Race {
            rows: self.rows.iter().map(|row| RacerJson::new(row, None)).collect(),
        })
    }
}

impl Scene for RaceScene {
    fn welcome_back(&self, page: &mut Page<'_>) -> bool {
        let Some(left) = self.left.map(phrases::clock) else { return false };
        say!(page, "Your race goes on, with {left} left.", "比赛还在进行，剩余 {left}。");
        true
    }

    fn side_panel(&self, page: &mut Page<'_>) -> bool {
        let mut rows: Vec<_> = self.rows.iter().collect();
        rows.sort_by_key(|row| (row.place(), Reverse(row.progress)));
        let line = |row: &RacerRow| {
            let sign = row
                .finish
                .map_or_else(|| phrases::progress(row.progress), |(place, _)| place.to_string());
            tables::side_row(page, sign, &racer(page.voice.lang, row), row.moves)
        };
        let rows: Vec<_> = rows.into_iter().map(line).collect();
        say!(page, "Moves in the race", "比赛步数");
        page.table("><>", &rows);
        false
    }
}

impl Reason for RaceError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::NoSuchRace | Self::NothingToRepeat => ErrorCode::NoSuchRace,
            Self::Started => ErrorCode::RaceStarted,
            Self::Full | Self::TooMany => ErrorCode::RaceFull,
            Self::NotHost => ErrorCode::NotHost,
            Self::NotRacing => ErrorCode::NotRacing,
            Self::AlreadyRacing => ErrorCode::Racing,
            Self::Undecided => ErrorCode::HintsOff,
        }
    }

    fn parts(&self, _: Lang) -> ErrorParts {
        match self {
            Self::Full => ErrorParts { limit: Some(MAX_RACERS), ..ErrorParts::default() },
            Self::TooMany => ErrorCause::TooManyRaces.into(),
            Self::Undecided => ErrorCause::RaceUndecided.into(),
            _ => ErrorParts::default(),
        }
    }

    fn explain(&self, page: &mut Page<'_>) {
        match self {
            Self::NoSuchRace => say!(
                page,
                "There is no such race. \"race\" opens one.",
                "没有这场比赛。输入 \"比赛\" 可以发起一场。"
            ),
            Self::Started => say!(page, "That race has already started.", "这场比赛已经开始了。"),
            Self::Full => say!(
                page,
                "That race has its {MAX_RACERS} racers. \"race\" opens another.",
                "这场比赛已满 {MAX_RACERS} 人。输入 \"比赛\" 可另开一场。"
            ),
            Self::TooMany => say!(
                page,
                "Too many races are on. \"join\" enters one.",
                "进行中的比赛太多了。输入 \"加入\" 参加一场吧。"
            ),
            Self::NotHost => {
                say!(page, "Only the host can start the race.", "只有发起人才能开赛。")
            }
            Self::NotRacing => say!(
                page,
                "You are not in a race. \"race\" opens one.",
                "你没有参加比赛。输入 \"比赛\" 可以发起一场。"
            ),
            Self::AlreadyRacing => say!(
                page,
                "Not while you are in a race. \"leave\" gives it up.",
                "比赛期间不能这样做。输入 \"退赛\" 可放弃比赛。"
            ),
            Self::Undecided => say!(
                page,
                "Others are still racing. Ask again when the race is over.",
                "别人还在比赛，请等比赛结束再复盘。"
            ),
            Self::NothingToRepeat => say!(
                page,
                "You have had no race or challenge since you came. \"race\" opens one.",
                "你这次还没有参加过比赛或挑战。输入 \"比赛\" 可以发起一场。"
            ),
        }
    }
}
