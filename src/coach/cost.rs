//! What help costs: it makes a game assisted, and counts against each ranked start that it reveals.

use tracing::error;

use crate::catalog::Level;
use crate::clock::Timestamp;
use crate::model::{Cost, Exercise, FairPlay, GameId, Help, LevelKind, PlayerId, Quote};
use crate::puzzle::{Family, Layout, Move, Position, Step};
use crate::session::{Context, Player, Playthrough, Refusal};
use crate::store::{Intent, Quota, Scope, StoreError, Transaction, sql};

/// How many recent hint positions are remembered. Asking again at one of them is free.
const REMEMBERED_HINTS: usize = 32;

/// Returns the starts that help along `path` reveals: usually just the level's own. A practice game can
/// be set up shortly before another layout's start, so there every position on `path` counts. So do the boards
/// that it is an enlargement of.
pub fn starts_along(level: &Level, from: &Position, path: &[Step]) -> Vec<Family> {
    /// Bounds the hashing, and covers any traditional solution.
    const MAX_CELLS: usize = 4000;
    let (layout, mut families) = (level.layout(), vec![level.family]);
    if level.kind == LevelKind::Practice {
        let mut position = from.clone();
        let smaller = layout.reductions(layout.start());
        families.extend(smaller.iter().map(Layout::family));
        let moves = Move::split(path).take(MAX_CELLS / layout.cells().count());
        for steps in moves.map(Move::steps).chain([&[][..]]) {
            let smaller =
                if smaller.is_empty() { Vec::new() } else { layout.reductions(&position) };
            for family in smaller.iter().map(Layout::family).chain([Family::of(layout, &position)])
            {
                if !families.contains(&family) {
                    families.push(family);
                }
            }
            for &step in steps {
                position.slide(layout, step);
            }
        }
    }
    families
}

/// Returns whether the player has lately had a hint at `position` of this game's level.
pub fn is_repeat(cx: &Context<'_>, player: &Player, play: &Playthrough, position: Family) -> bool {
    let family = play.level.family;
    player.hinted.contains(&[family, position])
        && player.fair_play.has_had_help(family, cx.now.wall)
}

/// Charges for a hint at `position`. A repeat tells nothing new, so it only makes the game assisted.
pub async fn charge_hint(
    cx: Context<'_>,
    player: &mut Player,
    play: &mut Playthrough,
    position: Family,
    revealed: Vec<Family>,
) -> Result<Cost, Refusal> {
    let (family, is_repeat) = (play.level.family, is_repeat(&cx, player, play, position));
    let cost =
        charge(cx, player, play, if is_repeat { Help::SameHint } else { Help::Hint }, revealed)
            .await?;
    if !is_repeat && play.facts().is_assisted && !play.game().is_solved() {
        player.hinted.push([family, position]);
        player.hinted.drain(..player.hinted.len().saturating_sub(REMEMBERED_HINTS));
    }
    Ok(cost)
}

/// Makes the game assisted, and counts the help against each ranked start that it reveals. Help with a
/// finished game is free.
pub async fn charge(
    cx: Context<'_>,
    player: &mut Player,
    play: &mut Playthrough,
    help: Help,
    mut revealed: Vec<Family>,
) -> Result<Cost, Refusal> {
    let facts = play.facts();
    if facts.is_solved || play.has_ended() {
        return free(cx);
    }
    let snapshot = cx.services.catalog.snapshot();
    let source = play.exercise().filter(|exercise| exercise.is_open).and_then(Exercise::family);
    revealed.extend(source.filter(|family| !revealed.contains(family)));
    revealed.retain(|&family| facts.level.is_some() || snapshot.has_family(family));
    let is_unranked = !revealed.contains(&facts.family);
    let newly_assisted = (!facts.is_assisted).then_some(play.origin);
    let cost = note_help(cx, player, newly_assisted, revealed, help).await?;
    if is_unranked {
        player.fair_play.note_unranked(facts.family, help, cx.now.wall);
    }
    play.note_help();
    Ok(cost)
}

/// Returns the cost of help that is free, or quotes it.
pub fn free(cx: Context<'_>) -> Result<Cost, Refusal> {
    let quote = Quote { cost: Cost::Nothing, is_loss: false };
    if cx.is_quoting { Err(Refusal::Quoted(quote)) } else { Ok(quote.cost) }
}

/// Returns what [`note_help`] would cost. `is_unassisted` is whether the game has had no help yet.
fn quote(
    fair_play: &FairPlay,
    is_unassisted: bool,
    families: &[Family],
    help: Help,
    at: Timestamp,
) -> Quote {
    let mut after = fair_play.clone();
    for &family in families {
        after.note(family, help, at);
    }
    let is_loss = |&family: &Family| {
        !fair_play.has_penalty(family, at) && (is_unassisted || after.has_penalty(family, at))
    };
    Quote { cost: highest_cost(&after, families, at), is_loss: families.iter().any(is_loss) }
}

fn highest_cost(fair_play: &FairPlay, families: &[Family], at: Timestamp) -> Cost {
    families.iter().map(|&family| fair_play.cost(family, at)).fold(Cost::Nothing, Cost::max)
}

/// Counts help against the starts in `families`, and returns the highest cost. A named player is refused
/// if the help record cannot be queued.
pub async fn note_help(
    cx: Context<'_>,
    player: &mut Player,
    game: Option<GameId>,
    families: Vec<Family>,
    help: Help,
) -> Result<Cost, Refusal> {
    let (id, at) = (player.account.id, cx.now.wall);
    if cx.is_quoting {
        return Err(Refusal::Quoted(quote(&player.fair_play, game.is_some(), &families, help, at)));
    }
    let mut receipt = None;
    let has_stored_game = game.is_some() && player.stored.has_rows;
    if has_stored_game || (player.account.is_named && (game.is_some() || !families.is_empty())) {
        let new_records =
            families.iter().filter(|&&family| !player.fair_play.has_penalty(family, at)).count();
        let changes_nothing = game.is_none() && (help == Help::SameHint || new_records == 0);

        let intent =
            NoteHelp { id: rand::random(), player: id, game, families: families.clone(), help, at };
        receipt = match cx.services.store.submit(Quota::Player(id), cx.charged(intent)) {
            Err(_) if changes_nothing => None,
            queued => Some(queued?),
        };
    }
    for &family in &families {
        player.fair_play.note(family, help, at);
    }
    // If the database is failing, the record holds for this session, and later writes queue behind it.
    if let Some(receipt) = receipt
        && let Ok(stored) = receipt.outcome().await
    {
        player.fair_play.merge(&stored, at);
    }
    Ok(highest_cost(&player.fair_play, &families, at))
}

/// Stores help against each of `families`. The outcome is all of the player's help records.
pub struct NoteHelp {
    /// A random id, which keeps a retried intent from being counted twice.
    pub id: i64,
    pub player: PlayerId,
    /// The origin of the game that was helped. Its saves are flagged too, or loading one would clear the
    /// flag.
    pub game: Option<GameId>,
    pub families: Vec<Family>,
    pub help: Help,
    pub at: Timestamp,
}

impl Intent for NoteHelp {
    type Outcome = FairPlay;

    fn scope(&self) -> Scope {
        Scope::of(self.player)
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<FairPlay, StoreError> {
        let Self { id, player, help, at, .. } = *self;
        if let Some(game) = self.game {
            let mark = sql!(
                "UPDATE games SET assisted = 1 WHERE player = $1 AND state <> 'solved' AND origin = $2",
                player.0,
                game.0
            );
            transaction.execute(mark).await?;
        }
        let mut fair_play = transaction.fair_play(player).await?;
        // Once a layout is under a penalty, counting help twice is harmless, so `id` is not stored.
        let counts = self.families.iter().any(|&family| !fair_play.has_penalty(family, at));
        if transaction.is_named(player).await?
            && (!counts || transaction.is_first_time(id, at).await?)
        {
            for &family in &self.families {
                if help != Help::SameHint && !fair_play.has_penalty(family, at) {
                    transaction.note_row(0);
                }
                fair_play.note(family, help, at);
            }
            let noted = fair_play.records().iter();
            for &record in noted.filter(|record| self.families.contains(&record.family)) {
                transaction.keep_help_record(player, record).await?;
            }
        }
        Ok(fair_play)
    }

    fn log_loss(&self) {
        error!(player = self.player.0, help = ?self.help, "unwritten fair-play mark");
    }
}
