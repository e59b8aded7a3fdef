//! The commands that move pieces, undo, redo and restart.

use super::levels::{self, Named};
use super::reply::{GameReply, PlayReply};
use crate::catalog::Level;
use crate::clock::Now;
use crate::formats::notation::{self, NotationError, Typed};
use crate::modes;
use crate::puzzle::{Game, Layout};
use crate::session::{Activity, Answer, Call, MoveRefusal, Need, Playthrough, Refusal};

/// Plays a line of moves. Returns `None` if that wins the game, which the caller must then settle.
pub fn slide(call: Call<'_>, line: &str) -> Answer<Option<PlayReply>> {
    let Call { cx, player, activity, .. } = call;
    let play = &activity.play;
    let typed = notation::read(line, play.level.layout(), &play.level.letters, play.focus());
    // A line that is not moves may be a layout's name, which starts that layout.
    if matches!(typed, Err(NotationError::Word { .. }))
        && let Ok(Some(Named::Level(level))) = levels::named(cx, line)
    {
        activity.permits(Need::OwnGame)?;
        activity.begin(Playthrough::new(level), cx.now);
        return Ok(Some(PlayReply::Game(player.view(cx, &activity.play), GameReply::Started)));
    }
    let reply = match typed {
        Ok(Typed::Quit) => return Ok(Some(PlayReply::Bye(player.issue_guest_login(cx, activity)))),
        Ok(Typed::Steps { steps, picked }) if !steps.is_empty() || picked.is_some() => {
            if let Err(refusal) = play.check_open() {
                return Ok(Some(PlayReply::Game(
                    player.view(cx, play),
                    GameReply::Refused(refusal),
                )));
            }
            player.presence.unwatch();
            activity.add_work(steps.len() as u32);
            let play = &mut activity.play;
            play.apply_penalties(&player.fair_play, cx.now);
            let taken = play.take_steps(&steps, cx.now);
            if let Some(plays) = play.take_plays() {
                cx.services.store.note_plays(play.level.subject.fingerprint, plays);
            }
            match (taken, picked) {
                (Err(refusal), _) => Some(GameReply::Refused(refusal)),
                (Ok(()), _) if play.game().is_solved() => None,
                (Ok(()), None) => Some(GameReply::Board),
                (Ok(()), Some(piece)) => {
                    play.pick(piece);
                    Some(GameReply::Picked { piece, moved: steps.len() })
                }
            }
        }
        Ok(Typed::Steps { .. }) | Err(NotationError::Word { first: true, .. }) => {
            return Err(Refusal::unknown_command(
                line.split_whitespace().next().unwrap_or_default(),
            ));
        }
        Err(error) => Some(GameReply::Refused(MoveRefusal::Notation(error))),
    };
    Ok(reply.map(|reply| PlayReply::Game(player.view(cx, &activity.play), reply)))
}

pub async fn board(call: Call<'_>) -> Answer<PlayReply> {
    Ok(PlayReply::Game(call.view(), GameReply::Board))
}

pub async fn history(call: Call<'_>) -> Answer<PlayReply> {
    Ok(PlayReply::Game(call.view(), GameReply::History(call.activity.play.game().path().to_vec())))
}

pub async fn undo(call: Call<'_>, moves: usize) -> Answer<PlayReply> {
    let reply = retrace(call.activity, call.cx.now, moves, Game::undo, MoveRefusal::NothingToUndo);
    Ok(PlayReply::Game(call.view(), reply.map_or_else(GameReply::Refused, GameReply::Undone)))
}

pub async fn redo(call: Call<'_>, moves: usize) -> Answer<PlayReply> {
    let reply = retrace(call.activity, call.cx.now, moves, Game::redo, MoveRefusal::NothingToRedo);
    Ok(PlayReply::Game(call.view(), reply.map_or_else(GameReply::Refused, GameReply::Redone)))
}

fn retrace(
    activity: &mut Activity,
    now: Now,
    moves: usize,
    one: fn(&mut Game) -> bool,
    none: MoveRefusal,
) -> Result<usize, MoveRefusal> {
    let play = &mut activity.play;
    play.check_open()?;
    let before = play.game().counts().steps;
    let retraced = play.retrace(moves, one, now);
    activity.add_work(before.abs_diff(activity.play.game().counts().steps));
    if retraced == 0 { Err(none) } else { Ok(retraced) }
}

/// Restarts the current level. During an attempt, the moves already made still count. After an attempt,
/// the board restarts as practice.
pub async fn restart(Call { cx, player, activity, .. }: Call<'_>) -> Answer<PlayReply> {
    let play = &mut activity.play;
    if let Some(level) = modes::practice_after(cx, play) {
        play.leave();
        activity.begin(Playthrough::new(level), cx.now);
        return Ok(PlayReply::Game(player.view(cx, &activity.play), GameReply::Restarted));
    }
    match (play.level.kind.is_dealt(), play.has_ended()) {
        (true, true) => {
            let level = Level::practice(Layout::clone(play.level.layout()).into());
            activity.begin(Playthrough::new(levels::appraised(cx, level).await), cx.now);
        }
        (true, false) => play.rewind(),
        (false, _) if play.level.kind.counts_every_move() => play.rewind(),
        (false, _) => {
            play.leave();
            let fresh = play.restarted();
            activity.begin(fresh, cx.now);
        }
    }
    Ok(PlayReply::Game(player.view(cx, &activity.play), GameReply::Restarted))
}

/// Answers a line that names a revision which is not the current one.
pub async fn refuse_stale(call: Call<'_>) -> Answer<PlayReply> {
    Ok(PlayReply::Game(call.view(), GameReply::Refused(MoveRefusal::Stale)))
}
