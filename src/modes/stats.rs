//! The modes' part in a player's statistics.

use serde::Serialize;

use super::challenge::HeadToHead;
use super::puzzle::PuzzleRating;
use super::race::Rating;
use crate::leaderboard::Rankings;
use crate::model::{Lang, League, PlayerId};
use crate::render::html::{Figure, PageContext};
use crate::render::{phrases, tr};
use crate::session::{Answer, Context};

#[derive(Debug)]
pub struct ModeStats {
    pub league: League,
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
        let read = move |Rankings { modes, .. }: &Rankings| Self {
            league,
            races: modes.races.get(player, League::People),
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
        let mut rows = vec![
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

    pub fn json(&self) -> ModeStatsJson {
        ModeStatsJson {
            rating: self.races.map(Rating::shown),
            puzzle_rating: self.puzzles.map(PuzzleRating::shown),
            best_sprint: self.best_sprint,
            bot: self.league == League::Programs,
            challenges: self.challenges,
        }
    }

    /// Returns the figures for the player's web page.
    pub fn figures(&self, frame: PageContext<'_>) -> [Option<Figure>; 3] {
        [
            Figure::new(self.puzzles.map(PuzzleRating::shown), frame.t("in puzzles", "计分题")),
            Figure::new(self.races.map(Rating::shown), frame.t("in races", "比赛")),
            Figure::new(self.best_sprint, frame.t("best sprint", "冲刺最好")),
        ]
    }
}
