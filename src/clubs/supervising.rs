//! Lets a club's owner open a member's game.

use super::refusal::ClubRefusal;
use super::reply::ClubReply;
use crate::coach::{self, Coaching, cost};
use crate::model::{GameState, Help};
use crate::modes;
use crate::play::{games, levels};
use crate::session::{Answer, Call, Context, Need, guard};
use crate::store::games::Lookup;

/// Carries out `club game`, which reviews a member's latest game, or their latest on a layout.
///
/// That shows the way through the layout, so it costs the owner what a replay does. The club's own contests do not hide
/// the game, but whatever else is being played for does.
pub async fn open_game(call: Call<'_>, typed: &str) -> Answer<ClubReply> {
    let Call { cx, player, activity, .. } = call;
    activity.permits(Need::OwnGame)?;
    let club = super::owned(cx, player)?;
    let (name, layout) = typed.split_once(char::is_whitespace).unwrap_or((typed, ""));
    let member = super::member(cx, &club, name).await?;
    let board = match layout.trim() {
        "" => None,
        layout => Some(levels::choose(cx, player, layout).await?.board()),
    };
    let stored = cx.services.store.game(member.id, Lookup::Played(board)).await?;
    let stored = stored.ok_or_else(|| ClubRefusal::NoGame(member.name.clone()))?;
    let mut play = games::restore(cx, &stored).await?;

    let cx = Context { supervisor: Some(cx.player), ..cx };
    modes::may_review(cx, &play.level)?;
    let is_at_stake = play.level.kind.is_dealt() && stored.summary.state == GameState::Playing;
    if is_at_stake
        || !modes::may_look_on(cx, member.id, &play.level)
        || guard::check(cx, &play.level).await?.is_some()
    {
        return Err(ClubRefusal::GameHidden(member.name).into());
    }
    play.end();
    let mut review =
        coach::review_game(Context { is_quoting: false, ..cx }, player, &mut play).await?;
    let (snapshot, game) = (cx.services.catalog.snapshot(), play.game());
    let mut revealed = cost::starts_along(&play.level, game.layout().start(), game.path());
    revealed.retain(|&family| play.level.key().is_some() || snapshot.has_family(family));
    let charged = cost::note_help(cx, player, None, revealed, Help::WholeSolution).await?;
    if let Coaching::Review { cost, .. } = &mut review.help {
        *cost = charged;
    }
    activity.set_reviewed(Some(play));
    Ok(ClubReply::Game(member.name, Box::new(review)))
}
