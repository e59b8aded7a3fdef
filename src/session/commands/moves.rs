//! Moving and taking back.

use super::general::unknown_command;
use super::levels::{self, Named};
use super::{Call, winning};
use crate::catalog::Level;
use crate::formats::notation::{self, NotationError, Typed};
use crate::puzzle::{Game, Layout};
use crate::session::activity::{Activity, Need};
use crate::session::play::Playthrough;
use crate::session::player::Player;
use crate::session::{Answer, Context, GameReply, MoveRefusal, Reply};

pub async fn slide(
    cx: Context<'_>,
    player: &mut Player,
    activity: &mut Activity,
    line: &str,
) -> Answer {
    let play = &activity.play;
    let typed = notation::read(line, play.level.layout(), &play.level.letters, play.focus());
    // A layout's name may begin as a move does.
    if matches!(typed, Err(NotationError::Word { .. }))
        && let Ok(Some(Named::Level(level))) = levels::named(cx, line)
    {
        activity.permits(Need::OwnGame)?;
        activity.begin(Playthrough::new(level));
        return Ok(player.reply(cx, &activity.play, GameReply::Started));
    }
    let reply = match typed {
        Ok(Typed::Quit) => return Ok(Reply::Bye(None)),
        Ok(Typed::Steps { steps, picked }) if !steps.is_empty() || picked.is_some() => {
            if let Err(refusal) = play.check_open() {
                return Ok(player.reply(cx, play, GameReply::Refused(refusal)));
            }
            player.presence.unwatch();
            activity.add_work(steps.len() as u32);
            let play = &mut activity.play;
            play.heed(&player.fair_play, cx.now);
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
            return Err(unknown_command(line.split_whitespace().next().unwrap_or_default()));
        }
        Err(error) => Some(GameReply::Refused(MoveRefusal::Notation(error))),
    };
    match reply {
        Some(reply) => Ok(player.reply(cx, &activity.play, reply)),
        // Boxed, or every idle connection would carry room for a win.
        None => Ok(Box::pin(winning::win(cx, player, activity)).await),
    }
}

pub async fn board(call: Call<'_>) -> Answer {
    Ok(call.reply(GameReply::Board))
}

pub async fn history(call: Call<'_>) -> Answer {
    Ok(call.reply(GameReply::History(call.activity.play.game().path().to_vec())))
}

pub async fn undo(call: Call<'_>, moves: usize) -> Answer {
    let reply = retrace(call.activity, moves, Game::undo, MoveRefusal::NothingToUndo);
    Ok(call.reply(reply.map_or_else(GameReply::Refused, GameReply::Undone)))
}

pub async fn redo(call: Call<'_>, moves: usize) -> Answer {
    let reply = retrace(call.activity, moves, Game::redo, MoveRefusal::NothingToRedo);
    Ok(call.reply(reply.map_or_else(GameReply::Refused, GameReply::Redone)))
}

fn retrace(
    activity: &mut Activity,
    moves: usize,
    one: fn(&mut Game) -> bool,
    none: MoveRefusal,
) -> Result<usize, MoveRefusal> {
    let play = &mut activity.play;
    play.check_open()?;
    let before = play.game().counts().steps;
    let retraced = play.retrace(moves, one);
    activity.add_work(before.abs_diff(activity.play.game().counts().steps));
    if retraced == 0 { Err(none) } else { Ok(retraced) }
}

/// During an attempt what has been made still counts. After it, its board is practice.
pub async fn restart(Call { cx, player, activity, .. }: Call<'_>) -> Answer {
    let (play, level) = (&activity.play, &activity.play.level);
    let fresh = match (level.kind.is_dealt(), play.has_ended()) {
        (true, true) => Playthrough::new(
            levels::appraised(cx, Level::practice(Layout::clone(level.layout()).into())).await,
        ),
        (true, false) => play.restarted().having_made(play.made()),
        (false, _) => play.restarted(),
    };
    activity.begin(fresh);
    Ok(player.reply(cx, &activity.play, GameReply::Restarted))
}
