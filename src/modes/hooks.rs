//! The commands, and the questions from other features, that more than one mode may answer.

use std::sync::Arc;

use super::attempt::Attempt;
use super::contest::{self, ContestRefusal};
use super::daily::{self, DailyRefusal, WhichDaily};
use super::race::record::RaceError;
use super::reply::ModeReply;
use super::sprint::sql::HeldSprint;
use super::{Dealer, race, sprint};
use crate::catalog::Level;
use crate::chat::ChatRefusal;
use crate::model::{GameKind, LevelKey, LevelKind, Message, PlayerId, StoredGame};
use crate::presence::{Notice, WatchError};
use crate::puzzle::Family;
use crate::render::Scene;
use crate::session::{
    Activity, Answer, Call, Context, Need, Player, Playthrough, Refusal, Services,
};
use crate::solver::Group;
use crate::store::games::{self, Lookup};
use crate::store::{StoreError, Transaction, sql};

/// Carries out `leave`.
pub async fn leave(call: Call<'_>) -> Answer<ModeReply> {
    let mode = call.activity.take_mode().ok_or(RaceError::NotRacing)?;
    Ok(mode.give_up(call).await)
}

/// Opens a race, unless a contest is open or coming, which the player then more likely means.
pub async fn race_unless_contest(call: Call<'_>) -> Answer<ModeReply> {
    if let Some(summary) = contest::visible(call.cx).unended(call.cx.now.wall) {
        return Err(ContestRefusal::NotARace(Box::new(summary)).into());
    }
    call.activity.permits(Need::FreePlay)?;
    race::commands::open(call, race::commands::parse_race("").ok_or(Refusal::Usage("race"))?).await
}

/// Returns the modes' commands that make sense only at certain times, and do just now.
pub async fn timely_commands(Call { cx, player, activity, .. }: &Call<'_>) -> Vec<&'static str> {
    let is_free = activity.mode().is_none();
    let is_challenged = is_free
        && player.account.is_named
        && offers(*cx, player.account.id).await.is_ok_and(|offers| !offers.is_empty());
    let is_in_lobby =
        activity.mode_as::<race::Racing>().is_some_and(|racing| racing.race.is_open());
    let has_open_race = cx
        .services
        .modes
        .races
        .races_for(cx.player)
        .iter()
        .any(|race| race.is_open() && !race.is_deserted());
    let commands = [
        ("contest", contest::visible(*cx).unended(cx.now.wall).is_some()),
        ("accept", is_challenged),
        ("join", is_free && has_open_race),
        ("go", is_in_lobby),
        ("leave", !is_free),
        ("rematch", is_free && activity.rematch.is_some()),
    ];
    commands.into_iter().filter_map(|(word, is_timely)| is_timely.then_some(word)).collect()
}

/// Carries out `rematch`.
pub async fn rematch(mut call: Call<'_>) -> Answer<ModeReply> {
    let last = call.activity.rematch.take().ok_or(RaceError::NothingToRepeat)?;
    let answer = last.start(call.reborrow()).await;
    call.activity.rematch = Some(last);
    answer
}

/// The games that a player left unfinished in the modes when their last connection ended.
pub struct Suspended {
    attempt: Option<Attempt>,
    /// The player's game in their latest race.
    race_game: Option<StoredGame>,
    sprint: Option<(HeldSprint, Option<StoredGame>)>,
}

impl Suspended {
    /// Takes what `player` had left, in the transaction that logs them in.
    pub async fn take(
        transaction: &mut Transaction<'_>,
        player: PlayerId,
    ) -> Result<Self, StoreError> {
        Ok(Self {
            attempt: transaction.resume_attempt(player).await?,
            race_game: games::find(
                transaction.db,
                player,
                &Lookup::OfKind(GameKind::Dealt(Dealer::Race)),
            )
            .await?,
            sprint: transaction.take_held_sprint(player).await?,
        })
    }
}

/// Puts a player who has logged in back into the mode that they had left. Returns whether there was one.
pub fn resume(
    cx: Context<'_>,
    player: &Player,
    activity: &mut Activity,
    suspended: Suspended,
) -> bool {
    if let Some(attempt) = suspended.attempt {
        race::recall(cx, player, activity, suspended.race_game.as_ref());
        // The conversion logs a failure, and the login stands.
        return attempt.enter(cx, activity).map_err(Refusal::from).is_ok();
    }
    race::resume(cx, player, activity, suspended.race_game.as_ref())
        || suspended
            .sprint
            .and_then(|(held, game)| sprint::resume(cx, activity, held, game.as_ref()))
            .is_some()
}

/// Returns whether `typed` is the id of a course that belongs to a mode.
pub fn has_course(cx: Context<'_>, typed: &str) -> bool {
    contest::with_id(cx, typed).is_some()
}

/// Returns the level that `play` starts for `typed`, if that names a contest or a daily.
pub async fn choose_level(
    cx: Context<'_>,
    player: &Player,
    typed: &str,
) -> Answer<Option<Arc<Level>>> {
    match (contest::choose(cx, player, typed).await?, WhichDaily::named(typed)) {
        (None, Some(which)) => daily::choose(cx, which).await.map(Some),
        (level, _) => Ok(level),
    }
}

/// Returns the level that a stored game was played on, if a mode has it on offer.
pub async fn level_with_key(
    cx: Context<'_>,
    key: LevelKey,
    id: &str,
) -> Answer<Option<Arc<Level>>> {
    let modes = &cx.services.modes;
    Ok(match key {
        LevelKey::Daily(daily) if daily.is_open(cx.now) => modes.dailies.dealt(daily).await?,
        _ => contest::visible(cx).level(id, cx.now.wall).filter(|level| level.key() == Some(key)),
    })
}

/// Returns what a game of free play is being played for.
pub fn free_play_scene(cx: Context<'_>, play: &Playthrough) -> Option<Arc<dyn Scene>> {
    daily::scene(play, cx.now).or_else(|| contest::scene(cx, play))
}

/// Returns the modes' part of a player's news.
pub async fn notices(cx: Context<'_>, player: PlayerId) -> Answer<Vec<Notice>> {
    let mut notices = contest::notices(cx).await?;
    notices.extend(race::notice(cx, player));
    notices
        .extend(offers(cx, player).await?.into_iter().map(|offer| Notice::Message(offer.into())));
    Ok(notices)
}

/// Returns a message for each offer that waits for the player's answer, oldest first.
pub async fn offers(cx: Context<'_>, player: PlayerId) -> Result<Vec<Message>, StoreError> {
    cx.services.store.waiting_challenges(player, cx.now.wall).await
}

/// Refuses to show one player's moves on `level` to another who could still gain by them.
pub fn may_show(cx: Context<'_>, level: &Level) -> Result<(), Refusal> {
    let modes = &cx.services.modes;
    if let Some(contest) = contest::visible(cx).guarding(level.family, cx.now.wall) {
        return Err(ContestRefusal::Hidden(contest.id.clone()).into());
    }
    match level.kind {
        LevelKind::Daily(daily) | LevelKind::Archive(daily) if daily.is_open(cx.now) => {
            Err(DailyRefusal::Hidden.into())
        }
        // The watcher might be the one who is challenged, or the racer who was cut off.
        LevelKind::Dealt(Dealer::Challenge) => Err(ChatRefusal::Watch(WatchError::Hidden).into()),
        LevelKind::Dealt(Dealer::Race) if modes.races.awaits_a_racer(level.family) => {
            Err(ChatRefusal::Watch(WatchError::Hidden).into())
        }
        _ => Ok(()),
    }
}

/// Returns whether the asker may see what `player` is doing on `level`. The contests of both keep it hidden,
/// except from the owner of the club that holds them.
pub fn may_look_on(cx: Context<'_>, player: PlayerId, level: &Level) -> bool {
    let cx = Context { supervisor: Some(cx.player), ..cx };
    may_show(cx, level).is_ok() && may_show(Context { player, ..cx }, level).is_ok()
}

/// Refuses to review a past game on `level` while others are still racing on it.
pub fn may_review(cx: Context<'_>, level: &Level) -> Result<(), Refusal> {
    let races = cx.services.modes.races.races();
    let is_in_play =
        races.iter().any(|race| race.level.family == level.family && !race.is_decided());
    if is_in_play { Err(RaceError::Undecided.into()) } else { Ok(()) }
}

/// Returns the ranked levels that the solver must not help with just now.
pub async fn guarded_levels(cx: Context<'_>) -> Answer<Vec<Arc<Level>>> {
    let (contests, mut levels) = (contest::visible(cx), Vec::new());
    for contest in contests.live(cx.now.wall) {
        levels.extend_from_slice(&contests.levels(&contest));
    }
    levels.extend(daily::guarded_levels(cx).await?);
    Ok(levels)
}

/// Returns whether help on a board of `family` could let this address cheat in a race.
pub fn has_dealt_start(cx: Context<'_>, family: Family) -> bool {
    cx.services.modes.races.any_concerning(cx.address, |level| level.family == family)
}

/// Returns whether someone, on any server, is playing a dealt board in `group`.
pub async fn has_dealt_in(cx: Context<'_>, group: Group) -> Result<bool, StoreError> {
    let Services { modes, presence, store, .. } = cx.services;
    if presence.has_guard(group)
        || modes.races.any_concerning(cx.address, |level| level.known_group() == Some(group))
    {
        return Ok(true);
    }
    let query = sql!(
        "SELECT 1 FROM attempts WHERE board_group = $1 UNION ALL \
         SELECT 1 FROM held_sprints WHERE board_group = $1 AND ends_at > $2 UNION ALL \
         SELECT 1 FROM challenges WHERE board_group = $1 LIMIT 1",
        group.0,
        cx.now.wall.0
    );
    Ok(store.first(query, |_| Ok(())).await?.is_some())
}
