//! The events of a race, as text and as JSON.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::json::{RaceEventJson, RacerJson, names};
use super::record::RaceId;
use super::reply;
use super::state::RacerRow;
use crate::model::{Account, ClubId, RatingChange};
use crate::puzzle::Metric;
use crate::render::json::{self, GameJson, Json};
use crate::render::{self, Cue, GameView, Page, Render, Voice, board, cells, phrases, say, tr};
use crate::session::Player;

/// Only the opening of a race is sent between servers. Each server makes the other events for its own racers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum RaceEvent {
    #[serde(rename = "race_opened")]
    Opened {
        race: RaceId,
        host: Account,
        #[serde(skip_serializing_if = "Option::is_none")]
        club: Option<ClubId>,
        moves: u32,
        /// Whether the invitation is only for the racers of an earlier race.
        is_rematch: bool,
    },
    /// Someone has joined, left or changed their name before the start. The host is first in `racers`.
    #[serde(skip)]
    Lineup {
        race: RaceId,
        racers: Vec<RacerRow>,
        /// Whether the race still waits for its `go`.
        is_open: bool,
    },

    #[serde(skip)]
    Countdown(u32),
    #[serde(skip)]
    Progress(RaceId, Vec<RacerRow>),
    #[serde(skip)]
    Finish {
        race: RaceId,
        row: RacerRow,
        optimum: u32,
        /// The time that the others now have, if this finish has set it.
        grace: Option<Duration>,
    },
    /// The race has ended. `rows` is empty if it never started.
    #[serde(skip)]
    Over {
        race: RaceId,
        optimum: u32,
        rows: Vec<RacerRow>,
        /// Whether the result is stored. If not, the race is rated later, unannounced.
        is_durable: bool,
        /// Whether this is in the player's news, and not told as the race ends.
        is_repeated: bool,
    },
    #[serde(skip)]
    Start { race: RaceId, game: GameView, limit: Duration },
    /// The player's own game is the current game again.
    #[serde(skip)]
    Returned(GameView),
}

impl RaceEvent {
    pub fn is_wanted(
        &self,
        player: &Player,
        is_in_audience: impl Fn(Option<ClubId>) -> bool,
    ) -> bool {
        let Self::Opened { host, club, is_rematch, .. } = self else { return true };
        player.hears(host) && is_in_audience(*club) && (*is_rematch || !player.preferences.is_quiet)
    }

    /// Returns whether `newer` makes this event obsolete.
    pub fn is_superseded_by(&self, newer: &Self) -> bool {
        matches!(
            (self, newer),
            (Self::Progress(..), Self::Progress(..)) | (Self::Lineup { .. }, Self::Lineup { .. })
        )
    }

    /// Returns whether the session's state depends on this event.
    pub fn is_vital(&self) -> bool {
        matches!(self, Self::Start { .. } | Self::Over { .. })
    }
}

impl Render for RaceEvent {
    fn text(&self, page: &mut Page<'_>) {
        let lang = page.voice.lang;
        match self {
            Self::Opened { host: Account { name: host, .. }, is_rematch: true, .. } => say!(
                page,
                "* {host} wants a rematch. \"rematch\" takes it up.",
                "* {host} 想再赛一场。输入 \"再赛\" 应战。"
            ),
            Self::Opened { host: Account { name: host, .. }, moves, .. } => {
                let moves = phrases::amount(lang, *moves, Metric::Moves);
                say!(
                    page,
                    "* {host} has opened a race of {moves}. \"join {host}\" enters it.",
                    "* {host} 发起了一场 {moves}的比赛。输入 \"加入 {host}\" 参赛。"
                );
            }
            Self::Lineup { racers, is_open, .. } => lineup(page, racers, *is_open),

            Self::Countdown(left) => {
                say!(page, "* The race starts in {left}...", "* 比赛倒计时 {left}...")
            }
            Self::Progress(_, rows) => {
                let counts = reply::counts(lang, rows);
                say!(page, "* Moves: {counts}", "* 步数：{counts}");
            }
            Self::Finish { row, optimum, grace, .. } => {
                let (place, time) = row.finish.unwrap_or_default();
                let (name, time, gap) = (
                    reply::racer(lang, row),
                    phrases::clock(time),
                    row.moves.saturating_sub(*optimum),
                );
                let moves = phrases::amount(lang, row.moves, Metric::Moves);
                if row.is_program {
                    say!(
                        page,
                        "* {name} finishes in {time}, with {moves} (+{gap}). People who finish come first.",
                        "* {name} 完成了，用时 {time}，{moves} (+{gap})。完成的人类选手都排在它前面。"
                    );
                } else if place == 1 {
                    say!(
                        page,
                        "* {name} wins the race in {time}, with {moves} (+{gap}).",
                        "* {name} 赢得比赛！用时 {time}，{moves} (+{gap})。"
                    );
                } else {
                    let place = phrases::ordinal(lang, place);
                    say!(
                        page,
                        "* {name} finishes {place} in {time}, with {moves} (+{gap}).",
                        "* {name} 获得{place}，用时 {time}，{moves} (+{gap})。"
                    );
                }
                if let Some(left) = grace.map(phrases::clock) {
                    say!(page, "* The race ends in {left}.", "* 比赛将在 {left} 后结束。");
                }
            }
            Self::Over { rows, .. } if rows.is_empty() => {
                say!(
                    page,
                    "* The race was never started, and is off.",
                    "* 比赛一直没有开始，已取消。"
                )
            }
            Self::Over { rows, optimum, is_repeated: true, .. } => {
                results(page, rows, *optimum);
                say!(page, "\"rematch\" races again.", "输入 \"再赛\" 再来一场。");
            }
            Self::Over { rows, optimum, is_durable, .. } => {
                results(page, rows, *optimum);
                if !is_durable {
                    render::not_yet_recorded(page);
                }
                say!(
                    page,
                    "\"rematch\" races again, and \"review\" goes through your moves.",
                    "输入 \"再赛\" 再来一场，或输入 \"复盘\" 分析你的走法。"
                );
            }
            Self::Start { game, limit, .. } => {
                let limit = phrases::clock(*limit);
                if !page.is_full_screen() {
                    board::goal(page, game.level.layout());
                }
                say!(
                    page,
                    "* Go! The first to finish wins. You have {limit}; \"leave\" gives up.",
                    "* 开始！先完成者获胜，限时 {limit}。输入 \"退赛\" 可放弃。"
                );
            }
            Self::Returned(_) => {
                say!(page, "* You are back at your own game.", "* 已回到你原来的对局。")
            }
        }
    }

    fn json(&self, voice: Voice) -> Json {
        let fields = match self {
            Self::Opened { race, host, moves, is_rematch, .. } => RaceEventJson::RaceOpened {
                race_id: race.to_string(),
                name: host.name.to_string(),
                moves: *moves,
                rematch: *is_rematch,
            },
            Self::Lineup { race, racers, .. } => RaceEventJson::RaceLineup {
                race_id: race.to_string(),
                racers: names(racers, |_| true),
                away: names(racers, |row| row.is_away),
            },

            Self::Countdown(seconds) => RaceEventJson::Countdown { seconds: *seconds },
            Self::Progress(race, rows) => RaceEventJson::RaceProgress {
                race_id: race.to_string(),
                rows: rows.iter().map(|row| RacerJson::new(row, None)).collect(),
            },
            Self::Finish { race, row, optimum, grace } => RaceEventJson::RaceFinish {
                seconds: grace.map(|left| left.as_secs()),
                race_id: race.to_string(),
                row: RacerJson::new(row, Some(*optimum)),
            },
            Self::Over { race, optimum, rows, is_durable, .. } => RaceEventJson::RaceOver {
                race_id: race.to_string(),
                recorded: *is_durable,
                rows: rows.iter().map(|row| RacerJson::new(row, Some(*optimum))).collect(),
            },
            Self::Start { race, game, limit } => RaceEventJson::RaceStart {
                race_id: race.to_string(),
                seconds: limit.as_secs(),
                game: GameJson::new(game, voice),
            },
            Self::Returned(game) => RaceEventJson::Returned { game: GameJson::new(game, voice) },
        };
        json::event(self, voice, fields)
    }

    fn game(&self) -> Option<&GameView> {
        if let Self::Start { game, .. } | Self::Returned(game) = self { Some(game) } else { None }
    }

    fn cue(&self) -> Cue {
        match self {
            // Line mode is told only of a change of lead, so there is a bit for each racer who is ahead.
            Self::Progress(_, rows) => {
                Cue::Progress(rows.iter().fold(0, |bits, row| bits << 1 | u64::from(row.is_ahead)))
            }
            Self::Start { .. } => Cue::Interruption,
            Self::Over { .. } => Cue::GameOver,
            _ => Cue::Message,
        }
    }
}

fn lineup(page: &mut Page<'_>, racers: &[RacerRow], is_open: bool) {
    let (lang, Some(host)) = (page.voice.lang, racers.first().map(RacerRow::name)) else { return };
    let listed = |row: &RacerRow| {
        let name = row.name();
        if row.is_away {
            tr!(lang, "{name} (away)", "{name} (暂时离开)")
        } else {
            name.to_owned()
        }
    };
    let racers = racers.iter().map(listed).collect::<Vec<_>>().join(", ");
    if is_open {
        say!(
            page,
            "* In the race: {racers}. {host} starts it with \"go\".",
            "* 参赛者：{racers}。等 {host} 输入 \"开始\"。"
        );
    } else {
        say!(page, "* In the race: {racers}.", "* 参赛者：{racers}。");
    }
}

fn results(page: &mut Page<'_>, racers: &[RacerRow], optimum: u32) {
    let lang = page.voice.lang;
    say!(page, "* The race is over (optimal {optimum}).", "* 比赛结束 (最优 {optimum} 步)。");
    let mut rows = vec![cells(&tr!(
        lang,
        "place|name|time|moves|gap|rating",
        "名次|玩家|用时|步数|差距|等级分"
    ))];
    for racer in racers {
        let [place, time, gap] = match racer.finish {
            Some((place, time)) => [
                place.to_string(),
                phrases::clock(time),
                format!("+{}", racer.moves.saturating_sub(optimum)),
            ],
            None => {
                let why = if racer.has_given_up {
                    tr!(lang, "gave up", "已放弃")
                } else if racer.is_absent {
                    tr!(lang, "absent", "缺席")
                } else {
                    tr!(lang, "unfinished", "未完成")
                };
                ["-".to_owned(), why, "-".to_owned()]
            }
        };
        let rating = racer.rating.map_or_else(
            || "-".to_owned(),
            |RatingChange { before, after }| format!("{after} ({:+})", after - before),
        );
        rows.push(vec![
            place,
            reply::racer(lang, racer),
            time,
            racer.moves.to_string(),
            gap,
            rating,
        ]);
    }
    page.table("><>>>>", &rows);
}
