//! Logging in, by name and key or by a credential (an SSH key or a cookie).

use std::sync::Arc;
use std::time::Duration;

use tracing::info;

use super::reply::{AccountRefusal, AccountReply, LoggedIn, Question};
use super::sql::{AccountGames, Arrival, LogIn, Proof};
use crate::chat::news;
use crate::model::{
    Account, Credential, GameState, KeyHash, LoginKey, Name, NameKey, Preferences, SanctionKind,
    StoredGame, spellings,
};
use crate::modes;
use crate::play::games;
use crate::presence::Dismissal;
use crate::session::{Activity, Answer, Call, Context, Player, Refusal};
use crate::store::Quota;
use crate::store::games::Lookup;

/// The delay on each failed login once an address is over its rate limit. A correct key never waits.
const FAILURE_DELAY: Duration = Duration::from_millis(1500);

pub async fn login(mut call: Call<'_>, (name, key): (&str, &str)) -> Answer<AccountReply> {
    let (cx, typed) = (call.cx, LoginKey::typed(key));
    let key = typed.hash();
    let is_meant = |owner: &Account| {
        spellings(name).iter().any(|spelling| NameKey::of(spelling) == owner.name.key())
    };
    let store = &cx.services.store;
    if Name::is_a_guests(name) {
        // A departed guest's key may still be in the write queue.
        store.flush_quota(Quota::Departures).await?;
    }
    let Some(account) = store.owner_of_key(&key).await?.filter(is_meant) else {
        info!("failed login");
        if !cx.try_spend(&cx.services.rate_limits.failed_logins) {
            tokio::time::sleep(FAILURE_DELAY).await;
        }
        return Err(AccountRefusal::BadLogin.into());
    };
    if call.must_ask()
        && let wins @ 1.. = wins_to_take(call.reborrow(), &account).await?
    {
        call.ask(format!("login {} {}", account.name, typed.reveal()));
        let guest = call.player.account.name.clone();
        return Err(Question::TakeWins { guest, name: account.name, wins }.into());
    }
    let Call { player, activity, .. } = call;
    // Tying a credential adds a row, so it needs room in the address's allowance. A guest's SSH key is tied
    // when they leave, and only if it is nobody else's.
    let credential = match (player.credential.clone(), cx.allowance().has_room()) {
        (Some(Credential::Cookie(hash, _)), false) => Some(Credential::Cookie(hash, None)),
        (credential, has_room) => {
            credential.filter(|one| !one.is_ssh_key() || (has_room && account.is_named))
        }
    };
    let (is_named, is_revoked) =
        (account.is_named, credential.as_ref().is_some_and(|one| !one.suits_a_login()));
    let reply =
        enter(cx, player, activity, account, is_named.then_some(key), Proof::Key(credential))
            .await?;
    player.credential.take_if(|_| is_revoked);
    player.guest_login = (!is_named).then_some(typed);
    Ok(reply)
}

/// Returns how many wins would move from the session's guest to `account` at a login.
async fn wins_to_take(
    Call { cx, player, activity, .. }: Call<'_>,
    account: &Account,
) -> Answer<u32> {
    if player.account.is_named || player.account.id == account.id {
        return Ok(0);
    }
    player.store_games(cx, activity).await?;
    Ok(cx.services.store.tally(player.account.id).await?.solved)
}

/// Logs in the owner of `credential`. Returns `None` if the credential is unknown.
pub async fn log_in_by_credential(
    cx: Context<'_>,
    player: &mut Player,
    activity: &mut Activity,
    credential: Credential,
) -> Answer<Option<AccountReply>> {
    let found = owner(cx, player, &credential).await;
    // Set this first, as `enter` depends on whether the player holds a credential.
    player.credential = Some(credential.clone());
    let answer = match found {
        Ok(Some((account, key))) => {
            enter(cx, player, activity, account, key, Proof::Credential(credential)).await.map(Some)
        }
        other => {
            player.credential.take_if(|unknown| !unknown.suits_a_guest());
            other.map(|_| None)
        }
    };
    if answer.is_err() {
        // Drop the credential, or taking another name would move it away from its owner.
        player.credential = None;
    }
    match answer {
        Err(Refusal::Storage) => return Err(AccountRefusal::StillGuest.into()),
        Err(Refusal::Banned(term)) => cx.mailbox.dismiss(Dismissal::Banned(term)),
        Err(_) | Ok(_) => {}
    }
    answer
}

async fn owner(
    cx: Context<'_>,
    player: &mut Player,
    credential: &Credential,
) -> Result<Option<(Account, Option<KeyHash>)>, Refusal> {
    let store = &cx.services.store;
    let found = store.owner_of_credential(credential).await?;
    let Credential::Cookie(cookie, _) = credential else { return Ok(found) };
    if found.is_some() {
        player.presence.hold_cookie(cookie);
        return Ok(found);
    }
    // Another tab may hold the cookie as a guest whose row is still in the write queue.
    cx.unless_dismissed(player.presence.claim_cookie(cookie)).await?;
    store.flush_quota(Quota::Departures).await?;
    Ok(store.owner_of_credential(credential).await?)
}

/// Logs in to `account`. A refusal leaves the session as it was.
async fn enter(
    cx: Context<'_>,
    player: &mut Player,
    activity: &mut Activity,
    account: Account,
    key: Option<KeyHash>,
    proof: Proof,
) -> Answer<AccountReply> {
    let (store, presence) = (&cx.services.store, &cx.services.presence);
    if let Some(term) =
        store.term(SanctionKind::Ban, Some(account.id), player.presence.address(), cx.now.wall)
    {
        return Err(Refusal::Banned(term));
    }
    let is_switch = account.id != player.account.id;
    if is_switch && presence.is_online(account.id) {
        // Check the database first, so that nobody is disconnected for a login that then fails.
        store.flush().await?;
        cx.unless_dismissed(presence.displace(account.id, cx.mailbox)).await?;
    }
    if is_switch && store.is_stuck_elsewhere(account.id).await? {
        return Err(Refusal::Storage);
    }
    let was_named = player.account.is_named;
    if is_switch {
        player.store_on_leaving(cx, activity)?;
    }
    let ties_ssh_key = matches!(proof, Proof::Key(Some(Credential::SshKey(_))));
    let intent = LogIn {
        player: account.id,
        key: key.clone(),
        from: player.account.clone(),
        from_epoch: player.presence.epoch(),
        fair_play: player.fair_play.clone(),
        lists: player.lists.clone(),
        proof,
        at: cx.now.wall,
    };
    let mut arrival = store.decide(cx.charged(intent)).await?.ok_or(AccountRefusal::BadLogin)?;
    info!(name = %arrival.account.name, "logged in");
    if cx.clubs().is_hidden(account.id) && is_switch {
        // Whoever was watching this connection must not learn the pupil's name.
        player.presence.set_private(true);
    }
    let cx = Context { player: account.id, ..cx };
    player.assume_from(arrival.epoch, arrival.account.clone(), key);
    player.note_visit_to_clubs(cx);
    player.is_registered = true;
    player.stored.has_rows = true;
    player.league = arrival.league;
    player.fair_play = std::mem::take(&mut arrival.fair_play);
    if is_switch && was_named {
        // The current game belongs to the account being left.
        *activity = Activity::new(Arc::clone(&cx.services.catalog.snapshot().default), cx.now);
    }
    let (struck, own) = (arrival.struck, activity.play.is_under_way().then_some(activity.play.id));
    let is_resumed = is_switch && restore_arrival(cx, player, activity, arrival).await;
    let displaced = own.filter(|&own| own != activity.play.id);
    let (name, time_left) = (player.account.name.clone(), activity.time_left(cx.now));
    let news = news::gather(cx, player, &activity.play.level, news::Scope::Unread).await.ok();
    let login = LoggedIn { name, is_resumed, ties_ssh_key, time_left, displaced, struck, news };
    Ok(AccountReply::LoggedIn(player.view(cx, &activity.play), Box::new(login)))
}

/// Restores the account's preferences, games and mode, and returns whether a game was resumed.
async fn restore_arrival(
    cx: Context<'_>,
    player: &mut Player,
    activity: &mut Activity,
    arrival: Arrival,
) -> bool {
    let Arrival { preferences, lists, games, suspended, .. } = arrival;
    let own = player.preferences;
    player.preferences = match preferences {
        Some(stored) if stored.is_lang_unchosen && !own.is_lang_unchosen => {
            Preferences { lang: own.lang, ..stored }
        }
        stored => stored.unwrap_or(own),
    };
    player.presence.set_private(player.preferences.is_private);
    player.lists = lists;
    let AccountGames { last_open, parked, solved_unranked, tally } = games;
    player.solved_unranked = solved_unranked;
    let zone = cx.now.zone;
    player.counted_until = player.counted_until.max(zone.end_of(zone.day(tally.last_moved)));
    activity.load(parked, tally);
    let last_open = modes::attempt_at_login(cx, player, &mut activity.play, last_open).await;
    let mut is_resumed = false;
    // A game that cannot be read is logged and skipped.
    if let Some(game) = game_to_resume(cx, player, activity, last_open).await
        && let Ok(play) = games::restore(cx, &game).await
    {
        activity.take_up(play, game.summary.played == tally.last_played, cx.now);
        is_resumed = true;
    }
    modes::resume(cx, player, activity, suspended) || is_resumed
}

/// Returns the account's game that takes the place of the session's current one, if any does.
async fn game_to_resume(
    cx: Context<'_>,
    player: &Player,
    activity: &Activity,
    last_open: Option<StoredGame>,
) -> Option<StoredGame> {
    let is_guest_playing = activity.play.is_under_way();
    let last_open = last_open.filter(|game| match game.summary.state {
        GameState::Playing => game.summary.counts.moves > 0 || !is_guest_playing,
        // A client that reconnects by itself comes back to its win, to review or share it.
        GameState::Solved => player.reconnects_automatically() && !is_guest_playing,
        GameState::Left => false,
    });
    // A few moves as a guest must not push aside the account's own game on the same layout.
    match activity.parked.on(&activity.play.level).map(|parked| &parked.summary) {
        Some(own) if last_open.is_none() && is_guest_playing && own.state == GameState::Playing => {
            cx.services.store.game(player.account.id, Lookup::Id(own.id)).await.ok()?
        }
        _ => last_open,
    }
}

/// Parses a name and a key.
pub fn parse(rest: &str) -> Option<(&str, &str)> {
    rest.trim().split_once(char::is_whitespace)
}
