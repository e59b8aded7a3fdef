//! Logging out, so that someone else can use the connection.

use tracing::info;

use super::reply::{AccountReply, Question};
use crate::model::Credential;
use crate::session::{Answer, Call, Reconnection};
use crate::store::intents::Revoke;

/// Carries out `logout`. The player's games are kept, and their cookie or SSH key no longer logs them in.
pub async fn logout(mut call: Call<'_>) -> Answer<AccountReply> {
    let (cx, store) = (call.cx, &call.cx.services.store);
    let has_ssh_key = call.player.credential.as_ref().is_some_and(Credential::is_ssh_key);
    if has_ssh_key && call.player.account.is_named && call.must_ask() {
        call.ask("logout".to_owned());
        return Err(Question::UntieSshKey(call.player.account.name.clone()).into());
    }
    let Call { player, activity, .. } = call.reborrow();
    let may_be_tied = player.account.is_named || player.stored.has_rows;
    if let Some(credential) = player.credential.clone().filter(|_| may_be_tied) {
        store.decide(Revoke(credential)).await?;
    }
    // Without the credential, nothing below can tie it to the player again.
    let ssh_key = player.credential.take().filter(Credential::is_ssh_key);
    let is_by_hand = player.reconnection == Reconnection::ByHand;
    let login = is_by_hand.then(|| player.issue_guest_login(cx, activity)).flatten();
    player.sign_off(cx, activity);
    if player.can_log_in_again() {
        // The player counts as online until their games are stored, so that a login elsewhere finds them.
        let _ = store.flush().await;
    }
    let (name, unties_ssh_key) = (player.account.name.clone(), may_be_tied && ssh_key.is_some());
    info!(%name, "logged out");
    player.credential = ssh_key;
    call.become_guest();
    let guest = call.player.account.name.clone();
    Ok(AccountReply::LoggedOut { game: call.view(), name, guest, login, unties_ssh_key })
}
