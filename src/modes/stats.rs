//! The modes' part in a player's statistics.

use serde::Serialize;

use super::challenge::HeadToHead;
use super::daily::Streak;
use super::puzzle::PuzzleRating;
use super::race::{Rating, Ratings};
use crate::leaderboard::{Histogram, Rankings};
use crate::model::{Lang, League, PlayerId};
use crate::render::html::{Chart, Figure, PageContext, Trend};
use crate::render::{Page, charts, phrases, say, tr};
use crate::session::{Answer, Context};

/// Where each bar of the results on dailies begins, in moves over the optimum.
const DAILY_BARS: [u32; 7] = [0, 1, 3, 6, 11, 21, 51];

#[derive(Debug)]
pub struct ModeStats {
    pub league: League,
    streak: Streak,
    /// The results on dailies, by how far they are over the optimum.
    daily_gaps: Histogram,
    /// The puzzle rating after each of the latest puzzles.
    puzzle_history: Vec<i64>,
    races: Option<Rating>,
    puzzles: Option<PuzzleRating>,
    /// The most boards solved in one sprint.
    best_sprint: Option<u32>,
    /// The viewer's wins and losses against the player, or `None` if the viewer is the player.
    challenges: Option<HeadToHead>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ModeStatsJson {
    daily_streak: usize,
    best_streak: usize,
    /// How many of the player's results on dailies are how far over the optimum.
    daily_results: Vec<BarJson>,
    /// The puzzle rating after each of the last 1,000 puzzles, oldest first.
    puzzle_history: Vec<i64>,
    /// The player's race rating.
    rating: Option<i64>,
    puzzle_rating: Option<i64>,
    /// The most boards that the player has solved in one sprint.
    best_sprint: Option<u32>,
    bot: bool,
    /// The asker's wins and losses in challenges against this player. It is `null` in the asker's own
    /// statistics.
    challenges: Option<HeadToHead>,
}

/// How many results are `from` so many moves over the optimum `to` so many. The last bar has no end.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Bar"))]
struct BarJson {
    from: u32,
    to: Option<u32>,
    results: usize,
}

impl ModeStats {
    /// Reads the statistics of `player` for `viewer`, whose own league is known.
    pub async fn of(
        cx: Context<'_>,
        player: PlayerId,
        viewer: PlayerId,
        own_league: League,
    ) -> Answer<Self> {
        let (league, challenges) = if player == viewer {
            (own_league, None)
        } else {
            // The other statistics are in memory, so show them even if this read fails.
            let (league, score) = cx.services.store.rivalry(viewer, player).await.ok().unzip();
            (league.unwrap_or_default(), score)
        };
        let (store, streak) = (&cx.services.store, Streak::of(cx, player).await?);
        let (gaps, history) =
            tokio::try_join!(store.daily_gaps(player), store.puzzle_history(player, league))
                .unwrap_or_default();
        let read = move |Rankings { modes, .. }: &Rankings| Self {
            league,
            streak,
            daily_gaps: Histogram::with_edges(&DAILY_BARS, &gaps),
            puzzle_history: history,
            races: modes.races.get(player, League::People).and_then(Ratings::listed),
            puzzles: modes.puzzles.get(player, league),
            best_sprint: modes.sprints.get(player, league).map(|sprints| sprints.ever.solved),
            challenges,
        };
        Ok(cx.services.leaderboard.query(read).await?)
    }

    /// Returns the rows for `stats`, each a label and an optional value.
    pub fn rows(&self, lang: Lang) -> Vec<(String, Option<String>)> {
        let races = self.races.map(|rating| {
            let (shown, wins, races) = (rating.shown(), rating.wins, rating.races);
            tr!(lang, "{shown} (won {wins} of {races})", "{shown} ({races} 场 {wins} 胜)")
        });
        let puzzles = self.puzzles.map(|rating| {
            format!(
                "{} ({})",
                rating.shown(),
                phrases::counted(lang, rating.puzzles.into(), "puzzle", "题")
            )
        });
        let Streak { current, best } = self.streak;
        let mut rows = vec![
            (
                tr!(lang, "  daily streak", "  每日一题连续天数"),
                Some(tr!(lang, "{current} (best {best})", "{current} (最长 {best})")),
            ),
            (tr!(lang, "  race rating", "  比赛等级分"), races),
            (tr!(lang, "  puzzle rating", "  解题等级分"), puzzles),
            (
                tr!(lang, "  best sprint", "  冲刺最好成绩"),
                self.best_sprint.map(|best| best.to_string()),
            ),
        ];
        if let Some(HeadToHead { wins, losses }) = self.challenges {
            let score = tr!(lang, "won {wins}, lost {losses}", "{wins} 胜 {losses} 负");
            rows.push((tr!(lang, "  your challenges", "  你与对方的挑战"), Some(score)));
        }
        rows
    }

    fn has_dailies(&self) -> bool {
        self.daily_gaps.ranges().any(|(.., results)| results > 0)
    }

    /// Writes the results on dailies and the puzzle rating over time, if there are any.
    pub fn write_charts(&self, page: &mut Page<'_>) {
        if self.has_dailies() {
            say!(page, "Dailies, by moves over the optimum", "每日一题成绩分布 (比最优多走的步数)");
            charts::distribution(page, &self.daily_gaps);
        }
        if let puzzles @ 2.. = self.puzzle_history.len() {
            say!(
                page,
                "Puzzle rating over the last {puzzles} puzzles",
                "最近 {puzzles} 题的解题等级分"
            );
            charts::trend(page, &self.puzzle_history);
        }
    }

    /// Returns the same two charts for the player's web page.
    pub fn charts(&self, frame: PageContext<'_>) -> (Option<Trend>, Option<Chart>) {
        let (lang, puzzles) = (frame.lang, self.puzzle_history.len());
        let rating = self.puzzle_history.last().copied().unwrap_or_default();
        let trend = tr!(
            lang,
            "Puzzle rating over the last {puzzles} puzzles, now {rating}",
            "最近 {puzzles} 题的解题等级分，现为 {rating}"
        );
        let dailies =
            tr!(lang, "Dailies by moves over the optimum", "按比最优多走的步数统计的每日一题");
        (
            Trend::new(&self.puzzle_history, trend),
            Chart::new(&self.daily_gaps, dailies).filter(|_| self.has_dailies()),
        )
    }

    pub fn json(&self) -> ModeStatsJson {
        ModeStatsJson {
            daily_streak: self.streak.current,
            best_streak: self.streak.best,
            daily_results: self
                .daily_gaps
                .ranges()
                .map(|(from, to, results)| BarJson { from, to, results })
                .collect(),
            puzzle_history: self.puzzle_history.clone(),
            rating: self.races.map(Rating::shown),
            puzzle_rating: self.puzzles.map(PuzzleRating::shown),
            best_sprint: self.best_sprint,
            bot: self.league == League::Programs,
            challenges: self.challenges,
        }
    }

    /// Returns the figures for the player's web page.
    pub fn figures(&self, frame: PageContext<'_>) -> [Option<Figure>; 5] {
        [
            Figure::new(Some(self.streak.current), frame.t("daily streak", "每日连续天数")),
            Figure::new(Some(self.streak.best), frame.t("best streak", "最长连续天数")),
            Figure::new(self.puzzles.map(PuzzleRating::shown), frame.t("in puzzles", "计分题")),
            Figure::new(self.races.map(Rating::shown), frame.t("in races", "比赛")),
            Figure::new(self.best_sprint, frame.t("best sprint", "冲刺最好")),
        ]
    }
}
