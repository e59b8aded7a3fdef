//! The commands that lead a player on from where they are: `next`, `skip`, `tutorial` and `why`.

use std::sync::Arc;

use super::Reply;
use super::help::Help;
use crate::coach::{self, drill, exercise};
use crate::model::{Exercise, Series};
use crate::play::course::{self, CourseProgress};
use crate::play::levels;
use crate::session::{Answer, Call};

/// Carries out `next`, which goes on to the next exercise while there is one.
pub async fn next(call: Call<'_>) -> Answer<Reply> {
    match call.activity.play.exercise().cloned() {
        Some(exercise) => leave_exercise(call, exercise).await,
        None => Ok(course::next(call).await?.into()),
    }
}

pub async fn skip(call: Call<'_>) -> Answer<Reply> {
    match call.activity.play.exercise() {
        Some(_) => next(call).await,
        None => Ok(course::skip(call).await?.into()),
    }
}

async fn leave_exercise(call: Call<'_>, last: Exercise) -> Answer<Reply> {
    if matches!(last.series, Series::Drill { .. }) && !last.is_answered {
        drill::reschedule(call.cx, call.player, last.mistake, false);
    }
    match (last.later(), &last.series) {
        (1.., Series::Drill { .. }) => Ok(drill::drill(call).await?.into()),
        (1.., Series::Retry { .. }) => Ok(exercise::retry_next(call, last.mistake).await?.into()),
        (0, _) => {
            let snapshot = call.cx.services.catalog.snapshot();
            let source = snapshot.index.with_id(last.level.as_str()).unwrap_or(&snapshot.default);
            let level = CourseProgress::around(call.cx, call.player, source).await?.next()?;
            Ok(levels::start(call, level)?.into())
        }
    }
}

/// Starts the player's next lesson. On a server without the lessons, it starts the easiest level.
pub async fn tutorial(call: Call<'_>) -> Answer<Reply> {
    let snapshot = call.cx.services.catalog.snapshot();
    let next = match snapshot.lessons() {
        Some(pack) => CourseProgress::of_pack(call.cx, call.player, pack).await?.next,
        None => None,
    };
    let first = snapshot
        .levels_of(snapshot.lessons().map(|pack| &**pack))
        .first()
        .unwrap_or(&snapshot.default);
    Ok(levels::start(call, next.unwrap_or_else(|| first.clone()))?.into())
}

/// Carries out `why`, which never costs anything: it reviews a game that is over, repeats a hint that has been
/// paid for, or else lists the help that there is.
pub async fn why(call: Call<'_>) -> Answer<Reply> {
    let play = &call.activity.play;
    if play.check_open().is_err() && !play.game().path().is_empty() {
        Ok(coach::review(call, None).await?.into())
    } else if coach::has_hint_here(&call) {
        Ok(coach::hint(call, false).await?.into())
    } else {
        stuck(call).await
    }
}

/// Lists the help that there is, without giving any.
pub async fn stuck(call: Call<'_>) -> Answer<Reply> {
    let play = &call.activity.play;
    let (allows_hints, is_over) = (play.facts().allows_hints, play.check_open().is_err());
    Ok(Help::Stuck { level: Arc::clone(&play.level), allows_hints, is_over }.into())
}
