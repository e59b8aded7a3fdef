//! One true thing about a player's play: where the moves went that their latest wins wasted.

use serde::Serialize;

use crate::analysis::Detour;
use crate::catalog::Level;
use crate::formats::{self, save};
use crate::model::{Lang, StoredGame};
use crate::puzzle::{Game, Metric, Step};
use crate::render::{phrases, tr};
use crate::session::{Call, Context};

/// How many of the latest wins are looked at. Each that wasted a move needs its layout's distance table.
const WINS: u32 = 10;

/// How many of the latest wins are read to find those, as some are on other boards or were pasted.
const CANDIDATES: usize = 100;

/// The kinds of place in which a move is wasted. A detour is of the first kind that fits it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Weakness {
    /// Moves that were taken back, in a game where those count.
    TakenBack,
    Circles,
    /// The goal piece was pushed toward the exit too early.
    Rushing,
    /// The goal piece had to move away from the exit.
    Retreating,
    /// A wrong turn in the first third of the way.
    Opening,
    /// A wrong turn in the second third.
    Middle,
    /// A wrong turn in the last third.
    Ending,
}

#[derive(Clone, Copy, Debug)]
pub struct Insight {
    wins: u32,
    wasted: u32,
    /// The kind of place that cost most, and how many moves. There is none if no move was wasted.
    worst: Option<(Weakness, u32)>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Insight"))]
pub struct InsightJson {
    /// How many of the player's latest unaided wins on the 4x5 board were looked at.
    wins: u32,
    /// The moves that those took beyond the optimum.
    wasted: u32,
    /// Where most of them went, and how many `moves` that was.
    kind: Option<Weakness>,
    moves: u32,
    message: String,
}

impl Insight {
    /// Looks at the player's latest wins. Returns `None` if they have none, or if those cannot be read just now.
    pub async fn of(Call { cx, player, activity, .. }: Call<'_>) -> Option<Self> {
        let store = &cx.services.store;
        if store.trouble().is_some() {
            return None;
        }
        player.store_games(cx, activity).await.ok()?;
        let (mut wins, mut totals) = (0, Vec::<(Weakness, u32)>::new());
        for stored in store.unaided_wins(player.account.id, CANDIDATES).await.ok()? {
            let document = formats::read(&stored.start).ok()?;
            // Other boards may have far too many positions for a quick answer.
            let (summary, rules) = (&stored.summary, &cx.services.fair_play);
            let is_pasted =
                rules.is_too_fast(summary.counts.moves, summary.played.since(stored.shown));
            if wins == WINS {
                break;
            } else if is_pasted || !document.layout.is_traditional() {
                continue;
            }
            wins += 1;
            if stored.summary.optimum == Some(stored.summary.counts.moves) {
                continue;
            }
            for (kind, moves) in losses(cx, &Level::practice(document), &stored).await? {
                match totals.iter_mut().find(|(known, _)| *known == kind) {
                    Some((_, total)) => *total += moves,
                    None => totals.push((kind, moves)),
                }
            }
        }
        let wasted = totals.iter().map(|&(_, moves)| moves).sum();
        let worst = totals.into_iter().max_by_key(|&(_, moves)| moves).filter(|_| wasted > 0);
        (wins > 0).then_some(Self { wins, wasted, worst })
    }

    pub fn sentence(self, lang: Lang) -> String {
        let Self { wins, wasted, worst } = self;
        let games = match wins {
            1 => tr!(lang, "Your last unaided 4x5 win", "你最近一局独立完成的 4x5 对局"),
            _ => tr!(
                lang,
                "Your last {wins} unaided 4x5 wins",
                "你最近 {wins} 局独立完成的 4x5 对局"
            ),
        };
        let Some((kind, moves)) = worst else {
            return tr!(lang, "{games} wasted no move.", "{games}一步也没有多走。");
        };
        let place = lang.pick(match kind {
            Weakness::TakenBack => ["on moves that you then took back", "是走了又撤销的"],
            Weakness::Circles => ["on going round in circles", "是在兜圈子"],
            Weakness::Rushing => {
                ["on pushing the big piece toward the exit too early", "是因为过早把大块推向出口"]
            }
            Weakness::Retreating => [
                "where the big piece had to move away from the exit",
                "是在大块需要先远离出口的地方",
            ],
            Weakness::Opening => {
                ["on wrong turns in the first third of the way", "是在前三分之一的路上走错了方向"]
            }
            Weakness::Middle => [
                "on wrong turns in the middle third of the way",
                "是在中间三分之一的路上走错了方向",
            ],
            Weakness::Ending => {
                ["on wrong turns in the last third of the way", "是在最后三分之一的路上走错了方向"]
            }
        });
        let all = phrases::amount(lang, wasted, Metric::Moves);
        if moves == wasted {
            tr!(lang, "{games} wasted {all}, all {place}.", "{games}多走了 {all}，全都{place}。")
        } else {
            tr!(
                lang,
                "{games} wasted {all}, {moves} of them {place}.",
                "{games}多走了 {all}，其中 {moves} 步{place}。"
            )
        }
    }

    pub fn json(self, lang: Lang) -> InsightJson {
        let (kind, moves) = self.worst.unzip();
        let Self { wins, wasted, .. } = self;
        InsightJson { wins, wasted, kind, moves: moves.unwrap_or(0), message: self.sentence(lang) }
    }
}

/// Returns every wasted move of a game that was won on `level`, by kind.
async fn losses(
    cx: Context<'_>,
    level: &Level,
    stored: &StoredGame,
) -> Option<Vec<(Weakness, u32)>> {
    let game = save::replay_stored(level.layout(), &stored.history, "")?;
    let review =
        cx.unless_dismissed(cx.analysis().review(&level.subject, &game)).await.ok()?.ok()?;
    let loss = |detour: &Detour| (classify(&game, &review.distances, detour), detour.cost);
    let taken_back = stored.summary.counts.moves.saturating_sub(game.counts().moves);
    Some(review.detours.iter().map(loss).chain([(Weakness::TakenBack, taken_back)]).collect())
}

fn classify(game: &Game, distances: &[u32], detour: &Detour) -> Weakness {
    if detour.circle.is_some() {
        return Weakness::Circles;
    }
    let (layout, before) = (game.layout(), game.after(detour.first - 1));
    // How much nearer its goal a move brings the piece that makes it.
    let gain = |steps: &[Step]| {
        let piece = steps.first()?.piece;
        let (goal, from) = (layout.piece(piece).goal?, before.position().anchor(piece));
        let to = steps.iter().fold(from, |cell, step| cell.toward(step.direction));
        let [from, to] =
            [from, to].map(|cell| goal.row.abs_diff(cell.row) + goal.col.abs_diff(cell.col));
        Some(i16::from(from) - i16::from(to))
    };
    match 3 * distances[detour.first - 1] {
        _ if gain(&detour.played).is_some_and(|gain| gain > 0) => Weakness::Rushing,
        _ if gain(&detour.better).is_some_and(|gain| gain < 0) => Weakness::Retreating,
        far if far > 2 * distances[0] => Weakness::Opening,
        far if far > distances[0] => Weakness::Middle,
        _ => Weakness::Ending,
    }
}
