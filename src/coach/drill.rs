//! `drill`, which brings a player's mistakes back at growing intervals.
//!
//! A game is searched for mistakes only when its turn comes, so a login needs no solver. Until then it counts
//! as one drill that is due: its worst mistake is dealt at once, and the next worst on the following days.

use super::reply::{CoachRefusal, CoachReply};
use super::sql::{AddDrills, Due, PutOff, Reschedule};
use super::{exercise, full_access};
use crate::analysis::Unavailable;
use crate::model::{Cost, Mistake, PlayerId, Series};
use crate::play::games;
use crate::puzzle::Family;
use crate::session::{Answer, Call, Context, Player, Playthrough, Refusal, guard};
use crate::store::Quota;
use crate::store::games::Lookup;

/// The most mistakes that are taken from one game.
const MISTAKES_A_GAME: usize = 5;

/// The most games that one `drill` looks at, as each may need a search.
const MOST_TRIES: usize = 8;

/// Returns a player's drills that are due and not on a guarded board, in the order in which they are dealt.
async fn due(cx: Context<'_>, player: PlayerId) -> Answer<Vec<Due>> {
    let mut due = cx.services.store.due_drills(player, cx.now.wall).await?;
    if !due.is_empty() {
        let guarded: Vec<_> =
            guard::guarded_levels(cx).await?.iter().map(|level| level.board()).collect();
        due.retain(|drill| !guarded.contains(&drill.board));
    }
    Ok(due)
}

/// Returns how many of a player's drills are known to be due.
pub async fn count_due(cx: Context<'_>, player: PlayerId) -> Answer<usize> {
    Ok(count(&due(cx, player).await?))
}

fn count(drills: &[Due]) -> usize {
    drills.iter().filter(|drill| drill.is_certain).count()
}

/// Carries out `drill`.
pub async fn drill(call: Call<'_>) -> Answer<CoachReply> {
    let (cx, id) = (call.cx, call.player.account.id);
    call.player.store_games(cx, call.activity).await?;
    cx.services.store.flush_quota(Quota::Player(id)).await?;
    let all = due(cx, id).await?;
    for (passed, drill) in all.iter().enumerate().take(MOST_TRIES) {
        let due = count(&all[passed..]).max(1);
        if let Some(play) = deal(cx, call.player, drill, due).await? {
            return exercise::begin(call, play, Cost::Nothing);
        }
    }
    let next = match all.len() > MOST_TRIES {
        true => Some(cx.now.wall),
        false => cx.services.store.next_drill(id, cx.now.wall).await?,
    };
    Err(CoachRefusal::NothingDue(next.map(|next| next.since(cx.now.wall))).into())
}

/// Makes the exercise for `drill`. Returns `None` if its game turns out to have nothing that may be shown.
async fn deal(
    cx: Context<'_>,
    player: &Player,
    drill: &Due,
    due: usize,
) -> Answer<Option<Playthrough>> {
    let (store, id) = (&cx.services.store, player.account.id);
    let Some(stored) = store.game(id, Lookup::Id(drill.game)).await? else { return Ok(None) };
    let source = async {
        let source = games::restore_for_review(cx, &stored).await?;
        full_access(cx, &source).await.map(|()| source)
    };
    let source = match source.await {
        Ok(source) => source,
        // The board is guarded in a way that its key did not show. It must not keep the others waiting.
        Err(Refusal::Other(_)) => {
            return player
                .decide(cx, PutOff { player: id, game: drill.game, at: cx.now.wall })
                .await
                .map(|()| None);
        }
        Err(other) => return Err(other),
    };
    let after = match drill.after {
        // A game that was left may have been taken up again since, and its moves undone.
        Some(after) if after < source.game().counts().moves => Some(after),
        _ => {
            cx.require_storage()?;
            let add = AddDrills {
                player: id,
                game: drill.game,
                mistakes: mistakes(cx, &source).await?,
                at: cx.now.wall,
            };
            player.decide(cx, add).await?
        }
    };
    let Some(after) = after else { return Ok(None) };
    exercise::make(cx, &source, after as usize, Series::Drill { due }, rand::random())
        .await
        .map(Some)
}

/// Returns the worst mistakes of a game, each as the number of moves before it and the family of its position.
async fn mistakes(cx: Context<'_>, source: &Playthrough) -> Answer<Vec<(u32, Family)>> {
    // A board whose optimum could not be proved is too large to review.
    if source.level.optimum.counts().moves.is_none() {
        return Ok(Vec::new());
    }
    let game = source.game();
    let review =
        match cx.unless_dismissed(cx.analysis().review(&source.level.subject, game)).await? {
            Err(Unavailable::TooLargeToReview | Unavailable::Unsolvable) => return Ok(Vec::new()),
            review => review?,
        };
    let before = review.mistakes().take(MISTAKES_A_GAME);
    Ok(before
        .map(|moves| (moves as u32, Family::of(game.layout(), game.after(moves).position())))
        .collect())
}

/// Sets when a drill comes back, by whether the player `has_found` its move unaided at the first try.
pub fn reschedule(cx: Context<'_>, player: &Player, mistake: Mistake, has_found: bool) {
    let id = player.account.id;
    // If the queue is full, the drill only stays due.
    let _ = cx
        .services
        .store
        .submit(Quota::Player(id), Reschedule { player: id, mistake, has_found, at: cx.now.wall });
}
