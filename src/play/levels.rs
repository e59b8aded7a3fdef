//! Choosing what to play.

use std::sync::Arc;

use super::course::CourseProgress;
use super::refusal::PlayRefusal;
use super::reply::{GameReply, PlayReply};
use crate::analysis::Unavailable;
use crate::catalog::{Level, Pack};
use crate::formats::{Document, code};
use crate::modes;
use crate::session::guard::{self, Guarded};
use crate::session::{Answer, Call, Context, Player, Playthrough, Refusal, arguments};
use crate::solver::Length;
use crate::text::{self, Plain};

/// The shortest board code that `play` accepts. Shorter codes exist, but `play 3` is far likelier a slip
/// than a board with one piece.
const SHORTEST_CODE: usize = 5;

/// The most layouts that are listed for an ambiguous name, so that the refusal fits one screen.
const MOST_LISTED: usize = 10;

/// What a typed name stands for.
pub enum Named {
    Level(Arc<Level>),
    Pack(Arc<Pack>),
    /// A set of boards that belongs to a mode.
    OfMode,
}

/// Looks `typed` up. A layout's id takes precedence, and the name of a layout in a pack comes last.
pub fn named(cx: Context<'_>, typed: &str) -> Result<Option<Named>, Refusal> {
    let snapshot = cx.services.catalog.snapshot();
    let with_id = modes::level_with_id(cx, &text::fold(typed.trim()));
    if let Some(level) = with_id.or_else(|| snapshot.index.with_id(typed).cloned()) {
        return Ok(Some(Named::Level(level)));
    }
    let matches = snapshot.index.matches(typed);
    if matches.iter().all(|level| level.id.split().0.is_some()) {
        let pack = snapshot.pack(typed).cloned().map(Named::Pack);
        if let Some(found) = pack.or_else(|| modes::has_course(cx, typed).then_some(Named::OfMode))
        {
            return Ok(Some(found));
        }
    }
    match matches[..] {
        [] => Ok(None),
        [level] => Ok(Some(Named::Level(Arc::clone(level)))),
        _ => Err(PlayRefusal::SeveralLayouts {
            typed: Plain::quote(typed),
            some: matches.iter().take(MOST_LISTED).map(|level| level.title()).collect(),
            count: matches.len(),
        }
        .into()),
    }
}

/// Returns the refusal for a name that matches no level.
pub fn missing(cx: Context<'_>, typed: &str) -> Refusal {
    modes::why_missing(cx, typed).unwrap_or_else(|| {
        let nearest = cx.services.catalog.snapshot().nearest(typed);
        PlayRefusal::NoSuchLayout { typed: Plain::quote(typed), nearest }.into()
    })
}

pub async fn play(call: Call<'_>, typed: &str) -> Answer<PlayReply> {
    let level = choose(call.cx, call.player, typed).await?;
    modes::start(call, level).await
}

/// Starts a new game of `level`.
pub fn start(mut call: Call<'_>, level: Arc<Level>) -> Answer<PlayReply> {
    call.begin(Playthrough::new(level));
    Ok(PlayReply::Game(call.view(), GameReply::Started))
}

/// Finds the level that `typed` names. For a pack or other course, that is the level `next` would start.
pub async fn choose(cx: Context<'_>, player: &Player, typed: &str) -> Answer<Arc<Level>> {
    let folded = text::keyword(typed);
    match named(cx, typed)? {
        Some(Named::Level(level)) => return Ok(level),
        Some(Named::Pack(pack)) => return CourseProgress::of_pack(cx, player, &pack).await?.next(),
        Some(Named::OfMode) | None => {}
    }
    if let Some(level) = modes::choose_level(cx, player, typed).await? {
        Ok(level)
    } else if code::is_code(&folded) && folded.len() >= SHORTEST_CODE {
        let layout = code::read(&folded)
            .map_err(|fault| PlayRefusal::BadLayout { fault, location: None })?;
        practice(cx, layout.into()).await
    } else {
        let number = arguments::number(folded.trim_matches(['第', '关', '#']));
        let snapshot = cx.services.catalog.snapshot();
        let level = number.and_then(|number| snapshot.levels.get(number.checked_sub(1)?));
        level.cloned().ok_or_else(|| missing(cx, typed))
    }
}

pub async fn random(call: Call<'_>, length: Length) -> Answer<PlayReply> {
    let layout = call.cx.unless_dismissed(call.cx.analysis().deal(length)).await??;
    let level = appraised(call.cx, Level::practice(layout.into())).await;
    start(call, level)
}

/// Makes an unranked level from `document`. Refuses a board that is already solved or is unsolvable.
pub async fn practice(cx: Context<'_>, document: Document) -> Answer<Arc<Level>> {
    if document.layout.start().is_solved(&document.layout) {
        return Err(PlayRefusal::StartsSolved.into());
    }
    let level = set_up(cx, document).await;
    if level.optimum.is_unsolvable() { Err(Unavailable::Unsolvable.into()) } else { Ok(level) }
}

/// Makes a practice level from a board that the player chose, with its optima unless it is guarded.
pub async fn set_up(cx: Context<'_>, document: Document) -> Arc<Level> {
    let level = Level::practice(document);
    // A guarded board's optimum would reveal a distance to its goal. A guarded level's is public anyway.
    match guard::check(cx, &level).await {
        Ok(None | Some(Guarded::Level)) => appraised(cx, level).await,
        Ok(Some(_)) | Err(_) => Arc::new(level),
    }
}

/// Computes the optima of `level` and returns it. The search is abandoned if the session is dismissed.
pub async fn appraised(cx: Context<'_>, level: Level) -> Arc<Level> {
    let _ = cx.unless_dismissed(level.appraise(&cx.analysis())).await;
    Arc::new(level)
}
