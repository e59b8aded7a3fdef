//! A player's stored games: listing them, finding one, and taking it up again.

use std::sync::Arc;

use super::levels;
use super::refusal::PlayRefusal;
use super::reply::{GameList, GameReply, GameRow, PlayReply};
use crate::catalog::Level;
use crate::formats::{self, Document};
use crate::model::{GameId, GameKind, GameState, GameSummary, LevelKey, LevelKind, StoredGame};
use crate::modes;
use crate::session::arguments::given;
use crate::session::{Answer, Call, Context, OutputFormat, Playthrough};
use crate::store::StoreError;
use crate::store::games::Lookup;
use crate::text;

#[cfg(test)]
mod tests;

/// How a player names one of their games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WhichGame<'a> {
    /// `game ID`. The id is `None` if no game could have it.
    Id(Option<GameId>),
    /// The latest suitable game on the layout of this name.
    OnLayout(&'a str),
}

impl<'a> WhichGame<'a> {
    /// Returns `None` if `rest` is blank.
    pub fn parse(rest: &'a str) -> Option<Self> {
        let rest = given(rest)?;
        let folded = text::keyword(rest);
        let id = ["game ", "对局"]
            .iter()
            .find_map(|word| folded.strip_prefix(word))
            .or((folded == "game").then_some(""));
        Some(id.map_or(Self::OnLayout(rest), |id| Self::Id(GameId::parse(id))))
    }
}

/// Carries out `games`.
pub async fn list(call: Call<'_>, wanted: usize) -> Answer<PlayReply> {
    let Call { cx, player, activity, format, .. } = call;
    let page_size = match format {
        // Eighteen rows fill a 24-line screen, with the heading, the advice, the footer and the prompt.
        OutputFormat::Text => 18,
        OutputFormat::Json => 100,
    };
    player.store_games(cx, activity).await?;
    let (store, id) = (&cx.services.store, player.account.id);
    let tally = store.tally(id).await?;
    let pages = (tally.played as usize).div_ceil(page_size).max(1);
    let page = wanted.min(pages);
    let in_progress = activity.in_progress();
    let row = |mut game: GameSummary| {
        // A row stays as it was last written, but its game may since have been followed by another.
        let is_going_on =
            game.id == activity.play.id || in_progress.iter().any(|own| own.id == game.id);
        if game.state == GameState::Playing && !is_going_on {
            game.state = GameState::Left;
        }
        let listed = cx.services.listed_level(&game);
        game.optimum = listed.and_then(|level| level.optimum.counts().moves).or(game.optimum);
        GameRow { title: cx.services.title_of(&game), game }
    };
    let games = store.games(id, (page - 1) * page_size, page_size).await?;
    let rows = games.into_iter().map(row).collect();
    let is_incomplete = !(cx.allowance().has_room()
        && (player.is_registered || player.account.is_named))
        && (activity.play.counts().moves > 0 || !activity.parked.is_empty());
    Ok(PlayReply::Games(Box::new(GameList { rows, page, pages, tally, is_incomplete })))
}

/// Carries out `resume`.
pub async fn resume(mut call: Call<'_>, which: Option<WhichGame<'_>>) -> Answer<PlayReply> {
    let (current, was_under_way) = (call.activity.play.id, call.activity.play.is_under_way());
    let lookup = match which {
        None => {
            let next = call.activity.parked.next(&call.activity.play);
            Lookup::Id(next.ok_or(PlayRefusal::NothingToResume)?.summary.id)
        }
        Some(WhichGame::Id(id)) => Lookup::Id(id.ok_or(PlayRefusal::NoSuchGame)?),
        Some(WhichGame::OnLayout(typed)) => {
            let level = levels::choose(call.cx, call.player, typed).await?;
            let (board, kind) = (level.board(), level.kind.into());
            let open = &call.activity.play;
            match call.activity.parked.on(&level) {
                _ if was_under_way && open.summary(call.cx.now.wall).is_on(board, kind) => {
                    Lookup::Id(current)
                }
                Some(parked) => Lookup::Id(parked.summary.id),
                None => Lookup::Unfinished(board, kind),
            }
        }
    };
    if !matches!(lookup, Lookup::Id(id) if id == current && call.activity.play.state() == GameState::Playing)
    {
        let play = unfinished(call.reborrow(), lookup).await?;
        if play.counts().moves == 0 {
            modes::begin_copy(call.reborrow(), play).await?;
        } else {
            call.begin(play);
        }
    }
    call.activity.tells_history = true;
    if which.is_none() {
        call.activity.parked.send_to_back(current);
    }
    Ok(PlayReply::Game(call.view(), GameReply::Resumed))
}

/// Returns an unfinished game, ready to be played on.
async fn unfinished(mut call: Call<'_>, lookup: Lookup) -> Answer<Playthrough> {
    let (parked, missing) = match lookup {
        Lookup::Id(id) => (Some(id), PlayRefusal::NoSuchGame),
        _ => (None, PlayRefusal::NoGameThere { is_solved: false }),
    };
    let is_whole =
        |id: &GameId| call.activity.parked.get(*id).is_some_and(|parked| parked.play.is_some());
    if let Some(play) = parked.filter(is_whole).and_then(|id| call.activity.parked.take(id)) {
        return Ok(play);
    }
    let Some(stored) = find(call.reborrow(), lookup).await? else {
        parked.and_then(|id| call.activity.parked.take(id));
        return Err(missing.into());
    };
    if stored.summary.state == GameState::Solved {
        return Err(PlayRefusal::AlreadySolved(stored.summary.id).into());
    }
    restore_to_play(call.cx, &stored).await
}

/// Rebuilds a stored game to be played on. One that a mode dealt goes on as a new game of practice.
pub async fn restore_to_play(cx: Context<'_>, stored: &StoredGame) -> Answer<Playthrough> {
    if !stored.summary.kind.is_dealt() {
        return restore(cx, stored).await;
    }
    let level = levels::set_up(cx, document(stored)?).await;
    let played = Playthrough::restored(stored, Arc::clone(&level)).ok_or(MALFORMED)?;
    Ok(Playthrough::resumed(played.game().clone(), level))
}

/// Finds one of the player's games, after storing those that have changed.
pub async fn find(call: Call<'_>, lookup: Lookup) -> Answer<Option<StoredGame>> {
    let Call { cx, player, activity, .. } = call;
    player.store_games(cx, activity).await?;
    player.wait_for_help_records(cx).await?;
    Ok(cx.services.store.game(player.account.id, lookup).await?)
}

/// Returns the game that `review` is asked for: the one with an id, or the latest win on a layout.
pub async fn to_review(mut call: Call<'_>, which: WhichGame<'_>) -> Answer<Playthrough> {
    let (lookup, missing) = match which {
        WhichGame::Id(id) => {
            (Lookup::Id(id.ok_or(PlayRefusal::NoSuchGame)?), PlayRefusal::NoSuchGame)
        }
        WhichGame::OnLayout(typed) => {
            let level = levels::choose(call.cx, call.player, typed).await?;
            (
                Lookup::Solved(level.board(), level.kind.into()),
                PlayRefusal::NoGameThere { is_solved: true },
            )
        }
    };
    let stored = find(call.reborrow(), lookup).await?.ok_or(missing)?;
    restore_for_review(call.cx, &stored).await
}

/// Rebuilds a stored game. One that was played for something which is over counts as ended, so that the
/// solver may speak of it freely.
pub async fn restore_for_review(cx: Context<'_>, stored: &StoredGame) -> Answer<Playthrough> {
    let mut play = restore(cx, stored).await?;
    let is_past_daily = play.level.kind.daily().is_some_and(|daily| !daily.is_open(cx.now))
        && play.game().is_solved();
    if play.level.kind.is_dealt() || is_past_daily {
        modes::may_review(cx, &play.level)?;
        play.end();
    }
    Ok(play)
}

const MALFORMED: StoreError = StoreError::Malformed("games");

/// Rebuilds a stored game.
pub async fn restore(cx: Context<'_>, stored: &StoredGame) -> Answer<Playthrough> {
    Ok(Playthrough::restored(stored, level_of(cx, stored).await?).ok_or(MALFORMED)?)
}

fn document(stored: &StoredGame) -> Result<Document, StoreError> {
    let layout = formats::read(&stored.start).map_err(|_| MALFORMED)?.layout;
    Ok(layout.into())
}

/// Returns the level of a stored game, rebuilt from the game if it is no longer offered. A past daily
/// becomes practice.
async fn level_of(cx: Context<'_>, stored: &StoredGame) -> Answer<Arc<Level>> {
    let GameSummary { kind, layout, board, .. } = &stored.summary;
    if matches!(kind, GameKind::Listed | GameKind::Daily) {
        let of_mode = modes::level_with_key(cx, *board, layout.as_str()).await?;
        if let Some(level) = of_mode.or_else(|| cx.services.listed_level(&stored.summary)) {
            return Ok(level);
        }
    }
    let document = document(stored)?;
    let as_played = |kind, document| {
        Level::new(layout.clone(), kind, Document { hints: stored.allows_hints, ..document })
    };
    let level = match (*kind, *board) {
        (GameKind::Dealt(dealer), _) => as_played(LevelKind::Dealt(dealer), document),
        (_, LevelKey::Daily(daily)) => {
            Level::archived(daily, Document { hints: !daily.is_open(cx.now), ..document })
        }
        (GameKind::Listed, _) => as_played(LevelKind::Listed, document),
        _ => return Ok(levels::set_up(cx, document).await),
    };
    Ok(levels::appraised(cx, level).await)
}
