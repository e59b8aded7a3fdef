//! Rated puzzles, challenges and sprints: fresh boards, at the first attempt.

use super::{Call, company};
use crate::catalog::Level;
use crate::clock;
use crate::formats::save;
use crate::model::{
    Account, Attempt, DealtBoard, Difficulty, Epoch, GameId, League, LevelKind, PuzzleRating, Run,
    Stake,
};
use crate::session::activity::{Activity, Need};
use crate::session::play::Playthrough;
use crate::session::player::Player;
use crate::session::sprint::Sprint;
use crate::session::{Answer, Context, GameReply, Refusal, Reply, Settled, Settlement};
use crate::solver::{Card, Deck, Length};
use crate::store::intents::{
    AcceptChallenge, CloseAttempt, Closed, Declined, Fenced, HoldSprint, MarkBot, OpenAttempt,
};
use crate::store::{Quota, StoreError};

/// Asking again shows the same puzzle, so that a stray line loses nothing.
pub async fn puzzle(Call { cx, player, activity, .. }: Call<'_>) -> Answer {
    if let Some(Attempt { stake: Stake::Puzzle { .. }, .. }) = activity.attempt() {
        return Ok(player.reply(cx, &activity.play, GameReply::Dealt { is_again: true }));
    }
    activity.permits(Need::FreePlay)?;
    player.enrol(cx)?;
    let (id, league) = (player.account.id, player.league);
    let before = cx.services.leaderboard.feats(id, league).await?.puzzles;
    let wanted =
        before.unwrap_or(PuzzleRating::newcomer(cx.now.wall)).next_difficulty(&mut rand::rng());
    let card = Deck::get().deal_near(wanted.hardness(), &mut rand::rng());
    let stake = Stake::Puzzle { difficulty: Difficulty::of(card.hardness), league, before };
    open(cx, player, activity, stake, card).await
}

pub async fn challenge(call: Call<'_>, name: &str) -> Answer {
    let rival = company::find(call.cx, name).await?;
    challenge_account(call, rival).await
}

pub(super) async fn challenge_account(
    Call { cx, player, activity, .. }: Call<'_>,
    rival: Account,
) -> Answer {
    player.require_name()?;
    if rival.id == player.account.id {
        return Err(Refusal::Yourself);
    } else if !rival.is_named {
        return Err(Refusal::RivalIsGuest(rival.name));
    } else if !cx.may_store() {
        return Err(Refusal::TooMuchStored);
    }
    player.may_speak(cx)?;
    let card = Deck::get().deal(Length::among(10..=16), &mut rand::rng());
    open(cx, player, activity, Stake::Challenge { rival }, card).await
}

pub async fn accept(Call { cx, player, activity, .. }: Call<'_>, typed: Option<&str>) -> Answer {
    player.require_name()?;
    let from = match typed {
        Some(typed) => Some(company::find(cx, typed).await?.id),
        None => None,
    };
    let intent = AcceptChallenge { player: player.account.id, from, at: cx.now.wall };
    begin(cx, player, activity, player.decide(cx, intent).await?)
}

async fn open(
    cx: Context<'_>,
    player: &Player,
    activity: &mut Activity,
    stake: Stake,
    card: Card,
) -> Answer {
    let attempt = Attempt::new(GameId::random(), stake, unplayed(card), cx.now.wall);
    begin(
        cx,
        player,
        activity,
        player.decide(cx, OpenAttempt { player: player.account.id, attempt }).await?,
    )
}

pub(super) fn unplayed(Card { layout, optimum, group, .. }: Card) -> DealtBoard {
    DealtBoard { game: save::write_start(&layout.into()), optimum, group }
}

fn begin(
    cx: Context<'_>,
    player: &Player,
    activity: &mut Activity,
    decided: Result<Attempt, Declined>,
) -> Answer {
    enter(activity, decided.map_err(Refusal::Declined)?)?;
    Ok(player.reply(cx, &activity.play, GameReply::Dealt { is_again: false }))
}

/// Takes up a trial as it was stored.
pub(super) fn enter(activity: &mut Activity, attempt: Attempt) -> Result<(), StoreError> {
    let kind = if let Stake::Puzzle { .. } = attempt.stake {
        LevelKind::Puzzle
    } else {
        LevelKind::Challenge
    };
    let (level, game) =
        Level::of_dealt(kind, &attempt.board).ok_or(StoreError::Malformed("trials"))?;
    let play = Playthrough::resumed(game, level).having_made(attempt.made);
    activity.enter_attempt(attempt, play);
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Won,
    GivenUp,
}

pub(super) async fn settle(
    cx: Context<'_>,
    player: &Player,
    attempt: Attempt,
    ending: Ending,
) -> Settled {
    let is_won = ending == Ending::Won;
    let Attempt { id, stake, board, dealt_at, made, trace } = attempt;
    let time = cx.now.wall.since(dealt_at);
    let is_too_fast = is_won && cx.services.fair_play.is_too_fast(made.moves, time);
    let run = is_won.then_some(Run { moves: made.moves, millis: clock::millis(time), is_too_fast });
    if !matches!(stake, Stake::Puzzle { .. }) {
        cx.note_new_row(board.game.len() + trace.bytes());
    }
    let intent = CloseAttempt { player: player.account.id, id, run, trace, at: cx.now.wall };
    let lobby = cx.services.lobby.clone();
    let deliver = move |closed: Closed| {
        for message in closed.messages {
            lobby.deliver(message);
        }
    };
    // There is one for each trial, and none can be opened while the disk is failing.
    // A win stands, from whichever session. Giving up is only for the latest.
    let epoch = if is_won { Epoch::ANY } else { player.presence.epoch() };
    let (close, late) = (Fenced { epoch, ..player.fenced(intent) }, deliver.clone());
    let closed = match cx.services.store.submit(Quota::Departures, close) {
        Ok(receipt) => {
            receipt.outcome_or(move |closed| late(closed.unwrap_or_default())).await.ok().flatten()
        }
        Err(_) => None,
    };
    let (is_durable, rating) = (closed.is_some(), closed.as_ref().and_then(|closed| closed.rating));
    deliver(closed.unwrap_or_default());
    let settlement = match stake {
        Stake::Puzzle { .. } => Settlement::Rated(rating),
        Stake::Challenge { rival } => Settlement::Challenged(rival.name),
        Stake::Answer { .. } => Settlement::Answered,
    };
    Settled { settlement, is_too_fast, is_durable, is_named: player.account.is_named }
}

pub async fn sprint(Call { cx, player, activity, .. }: Call<'_>) -> Answer {
    player.enrol(cx)?;
    // Nobody should run for a score that cannot be kept.
    cx.services.store.flush().await?;
    activity.enter_sprint(Sprint::start(cx));
    Ok(player.reply(cx, &activity.play, GameReply::Dealt { is_again: false }))
}

/// Ends any sprint, and says whether there was one.
pub fn end_sprint(cx: Context<'_>, player: &Player, activity: &mut Activity) -> bool {
    activity.end_sprint().map(|sprint| sprint.record(cx, &player.account)).is_some()
}

/// Records a sprint whose connection has gone. The sprint is also held for the player to go on with, if
/// their client reconnects by itself or if it is the server that is stopping.
pub fn interrupt_sprint(cx: Context<'_>, player: &Player, activity: &mut Activity) {
    let Some((sprint, board)) = activity.take_sprint() else { return };
    sprint.record(cx, &player.account);
    if (player.reconnects_automatically() || cx.services.lobby.is_closing())
        && let Some(held) = sprint.hold(cx, &board)
    {
        let _ = cx
            .services
            .store
            .submit(Quota::Departures, player.fenced(HoldSprint(player.account.id, held)));
    }
}

pub async fn become_bot(Call { cx, player, .. }: Call<'_>) -> Answer {
    player.require_name()?;
    player.decide(cx, MarkBot(player.account.id)).await?;
    player.league = League::Programs;
    Ok(Reply::Bot)
}
