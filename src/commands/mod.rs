//! The table of commands, and the functions by which a connection drives its session.
//!
//! Whoever drives a session lets [`run`] go on to its end, so that a command which has changed something is
//! always answered. To cut a search short, dismiss the session's mailbox.

mod club;
mod command;
mod event;
pub mod help;
pub mod line;
mod onward;
mod quote;
mod reply;
mod review;
mod state;
mod table;
pub mod top;
mod welcome;

#[cfg(test)]
pub mod schema;

pub use command::Command;
pub use event::{Event, poll_events};
pub use reply::Reply;
pub use state::StateTracker;
pub use welcome::Welcome;

use std::net::IpAddr;
use std::sync::Arc;

use crate::accounts::login;
use crate::analysis::Unavailable;
use crate::chat::{news, watching};
use crate::clubs;
use crate::coach::{CoachReply, Coaching, exercise, guidance};
use crate::model::Credential;
use crate::play::{self, moves, winning};
use crate::session::{
    Awaited, Call, Limit, Mode, OutputFormat, Reconnection, Refusal, Services, Session,
};
use crate::store::Turnout;
use line::Request;

/// Opens a guest's session, and returns it with its greeting.
pub fn open(services: Arc<Services>, address: IpAddr) -> (Session, Reply) {
    let mut session = Session::open(services, address);
    let greeting = play::greeting(&session.call(OutputFormat::default()));
    (session, greeting.into())
}

/// Carries out one line from the player.
pub async fn run(session: &mut Session, line: &str, format: OutputFormat) -> Reply {
    let mut call = session.call(format);
    call.cx.services.metrics.lines.inc();
    if call.activity.is_overdue(call.cx.now) {
        call.activity.time_out(call.cx, call.player);
    }
    let is_typed = format == OutputFormat::Text
        && !matches!(call.awaited, Awaited::RestOfImport(_) | Awaited::Pupils(_));
    if !call.player.unseen_messages.is_empty() {
        // A line shows that someone is at the connection.
        let messages = std::mem::take(&mut call.player.unseen_messages);
        news::mark_delivered(call.cx, call.player, messages);
    }
    let confirmed = match line::take_confirmed(&mut call, line) {
        Ok(confirmed) => confirmed,
        Err(declined) => return Refusal::from(declined).into(),
    };
    call.is_confirmed = confirmed.is_some();
    let answer = match Request::read(&mut call, confirmed.as_deref().unwrap_or(line)) {
        Ok(Request::Moves(moves)) => match moves::slide(call.reborrow(), moves) {
            Ok(Some(reply)) => Ok(reply.into()),
            // Boxed, or every idle connection would carry room for a win.
            Ok(None) => Ok(Box::pin(win(call.reborrow())).await),
            Err(refusal) => Err(refusal),
        },
        Ok(Request::Command(need, action)) => match call.activity.permits(need) {
            Ok(()) => action(call.reborrow()).await,
            Err(refusal) => Err(refusal),
        },
        Err(refusal) => Err(refusal),
    };
    // The command may have been a login.
    call.cx.player = call.player.account.id;
    if let Err(Refusal::Solver(Unavailable::Busy)) = answer {
        call.cx.note_limit(Limit::SolverQueue);
    }
    let mut reply = answer.unwrap_or_else(Reply::from);
    if is_typed {
        line::follow_language(call.cx, call.player, line, &reply);
    }
    if call.activity.play.exercise().is_some() {
        Box::pin(exercise::drop_if_guarded(call.cx, &mut call.activity.play)).await;
    }
    conclude(call.reborrow(), &mut reply);
    if call.player.must_store_now(call.cx, call.activity) {
        // If that fails, the games stay in the queue and play goes on.
        let _ = Box::pin(call.player.store_games(call.cx, call.activity)).await;
    }
    reply
}

/// Logs in the owner of `credential`. Returns `None` if the credential is unknown, in which case a later
/// `name` or `login` ties it to the player.
pub async fn log_in_by_credential(
    session: &mut Session,
    credential: Credential,
    reconnection: Reconnection,
) -> Option<Reply> {
    let mut call = session.call(OutputFormat::default());
    call.player.reconnection = reconnection;
    let answer = login::log_in_by_credential(call.cx, call.player, call.activity, credential).await;
    let mut reply = answer.transpose()?.map_or_else(Reply::from, Reply::from);
    call.cx.player = call.player.account.id;
    conclude(call, &mut reply);
    Some(reply)
}

/// Goes on watching a player who had left, if they are back. Call this when [`Session::poll_rewatch`] is
/// ready.
pub async fn rewatch(session: &mut Session) -> Option<Event> {
    let (name, game) = watching::try_again(session.call(OutputFormat::default())).await?;
    Some(Event::Watched { name, game })
}

/// Settles the current game, which has just been won.
async fn win(call: Call<'_>) -> Reply {
    let time = call.activity.play.stop_clock(call.cx.now);
    call.cx.services.store.note_turnout(call.cx.now.day(), Turnout { players: 0, wins: 1 });
    call.activity.show(call.cx, call.player);
    if call.activity.mode().is_some_and(Mode::has_dealt)
        && let Some(mode) = call.activity.take_mode()
    {
        return mode.win(call, time).await.into();
    }
    winning::win(call, time).await.into()
}

/// Finishes any command: stores a reconnecting guest, publishes the game and annotates the reply.
fn conclude(Call { cx, player, activity, .. }: Call<'_>, reply: &mut Reply) {
    if !reply.leaves_nothing_to_store() {
        player.keep_reconnecting_guest(cx);
    }
    let changes = guidance::follow(cx, player, &mut activity.play);
    clubs::note_headway(cx, player, &activity.play);
    player.publish(cx, activity);
    let is_announced = matches!(
        reply,
        Reply::Coach(CoachReply { help: Coaching::Stage { .. } | Coaching::Exercise { .. }, .. })
    );
    if let Some(game) = reply.inner_mut().game_mut() {
        activity.annotate(game, cx);
        guidance::annotate(&activity.play, game, changes, is_announced);
    }
}
