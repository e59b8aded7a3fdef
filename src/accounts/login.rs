//! Logging in, by name and key or by a credential (an SSH key or a cookie).

use std::sync::Arc;
use std::time::Duration;

use tracing::info;

use super::reply::{AccountRefusal, AccountReply, LoggedIn};
use super::sql::{Arrival, LogIn};
use crate::chat::news;
use crate::model::{
    Account, Credential, KeyHash, LoginKey, Name, NameKey, Preferences, SanctionKind, Slot,
    spellings,
};
use crate::modes;
use crate::play::saves;
use crate::presence::Dismissal;
use crate::session::{Activity, Answer, Call, Context, Player, Reconnection, Refusal};
use crate::store::Quota;

/// The delay on each failed login once an address is over its rate limit. A correct key never waits.
const FAILURE_DELAY: Duration = Duration::from_millis(1500);

pub async fn login(
    Call { cx, player, activity, .. }: Call<'_>,
    (name, key): (&str, &str),
) -> Answer<AccountReply> {
    let typed = LoginKey::typed(key);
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
    if account.is_named {
        // Tying a credential adds a row, so it needs room in the address's allowance.
        let credential = player.credential.clone().filter(|_| cx.allowance().has_room());
        return enter(cx, player, activity, account, Some(key), credential).await;
    }
    let reply = enter(cx, player, activity, account, None, None).await?;
    player.guest_login = Some(typed);
    Ok(reply)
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
    player.credential = Some(credential);
    let answer = match found {
        Ok(Some((account, key))) => enter(cx, player, activity, account, key, None).await.map(Some),
        other => other.map(|_| None),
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
    if found.is_some() || player.reconnection == Reconnection::ByHand {
        return Ok(found);
    }
    // Another tab may hold the cookie as a guest whose row is still in the write queue.
    cx.unless_dismissed(player.presence.claim_cookie(credential)).await?;
    store.flush_quota(Quota::Departures).await?;
    Ok(store.owner_of_credential(credential).await?)
}

/// Logs in to `account`, and ties `credential` to it. A refusal leaves the session as it was.
async fn enter(
    cx: Context<'_>,
    player: &mut Player,
    activity: &mut Activity,
    account: Account,
    key: Option<KeyHash>,
    credential: Option<Credential>,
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
    let was_named = player.account.is_named;
    if is_switch && was_named {
        player.store_on_leaving(cx, Quota::Player(player.account.id), activity)?;
    }
    let is_displacing = !was_named && account.is_named && activity.play.is_under_way();
    let ties_credential = credential.is_some();
    let intent = LogIn {
        player: account.id,
        key: key.clone(),
        from: player.account.clone(),
        from_epoch: player.presence.epoch(),
        fair_play: player.fair_play.clone(),
        lists: player.lists.clone(),
        unfinished: is_displacing.then(|| activity.play.to_save(Slot::displaced(), cx.now)),
        credential,
        at: cx.now.wall,
    };

    let mut arrival = store.decide(cx.charged(intent)).await?.ok_or(AccountRefusal::BadLogin)?;
    info!(name = %arrival.account.name, "logged in");
    player.assume_from(arrival.epoch, arrival.account.clone(), key);
    player.is_registered = true;
    player.stored.has_rows = true;
    player.league = arrival.league;
    player.fair_play = std::mem::take(&mut arrival.fair_play);
    let displaced = (is_displacing && arrival.game.is_some()).then(Slot::displaced);

    let struck = arrival.struck;
    if is_switch && was_named {
        // The current and parked games belong to the account being left.
        *activity = Activity::new(Arc::clone(&cx.services.catalog.snapshot().default));
        player.passed.clear();
    }
    let is_resumed = is_switch && restore_arrival(cx, player, activity, arrival).await;
    let (name, time_left) = (player.account.name.clone(), activity.time_left(cx.now));
    let news = news::gather(cx, player, &activity.play.level, news::Scope::Unread).await.ok();
    let login = LoggedIn {
        name,
        is_resumed,
        ties_ssh_key: ties_credential && !player.reconnects_automatically(),
        time_left,
        displaced,
        struck,
        news,
    };
    Ok(AccountReply::LoggedIn(player.view(cx, &activity.play), Box::new(login)))
}

/// Restores the account's preferences, games and mode, and returns whether a game was resumed. A game
/// that cannot be read is logged and skipped.
async fn restore_arrival(
    cx: Context<'_>,
    player: &mut Player,
    activity: &mut Activity,
    arrival: Arrival,
) -> bool {
    let Arrival { preferences, lists, game, parked, suspended, .. } = arrival;
    let own = player.preferences;
    player.preferences = match preferences {
        Some(stored) if stored.is_lang_unchosen && !own.is_lang_unchosen => {
            Preferences { lang: own.lang, ..stored }
        }
        stored => stored.unwrap_or(own),
    };
    player.presence.set_private(player.preferences.is_private);
    player.lists = lists;
    for game in parked {
        if let Ok(play) = saves::restore(cx, &game).await {
            player.stored.note_parked(&play);
            player.stored.note_paid(&game);
            activity.parked.push(play);
            activity.offer_resume();
        }
    }
    let mut is_resumed = false;
    if let Some(game) = game
        && let Ok(play) = saves::restore(cx, &game).await
        && (play.is_keepable() || player.reconnects_automatically())
    {
        activity.begin(play);
        player.stored.note_paid(&game);
        is_resumed = true;
    }
    if is_resumed || !activity.play.is_under_way() {
        player.stored.note_current(&activity.play);
    }
    modes::resume(cx, player, activity, suspended) || is_resumed
}

/// Parses a name and a key.
pub fn parse(rest: &str) -> Option<(&str, &str)> {
    rest.trim().split_once(char::is_whitespace)
}
