//! Taking a name, changing its key and giving it up.

use tracing::info;

use super::reply::{AccountRefusal, AccountReply, Question};
use super::sql::{Claim, ClaimName, Forget};
use crate::clubs;
use crate::model::{Account, LoginKey, Name, PlayerId, Sanction, SanctionKind, Target};
use crate::session::{Answer, Call, Context, Player, Refusal};
use crate::store::intents::{Lift, UndoClaim};
use crate::store::{Quota, WriteError};

/// The line that deletes a player, once they have confirmed it.
pub const FORGET: &str = "forget me";

pub async fn take_name(mut call: Call<'_>, typed: &str) -> Answer<AccountReply> {
    clubs::refuse_pupil(call.cx)?;
    let name = Name::new(typed).map_err(AccountRefusal::BadName)?;
    if call.player.account.is_named && call.must_ask() {
        call.ask(format!("name {name}"));
        return Err(Question::Rename { old: call.player.account.name.clone(), new: name }.into());
    }
    let Call { cx, player, .. } = call;
    player.register(cx)?;
    if name.key() != player.account.name.key()
        && cx.services.store.is_unrenewed(&name.key()).await?
    {
        return Err(AccountRefusal::NameTaken(name).into());
    }
    claim(cx, player, Some(name)).await
}

pub async fn replace_key(Call { cx, player, .. }: Call<'_>) -> Answer<AccountReply> {
    player.require_name()?;
    clubs::refuse_pupil(cx)?;
    claim(cx, player, None).await
}

/// Issues a new key, and sets the player's name too if `name` is given.
async fn claim(cx: Context<'_>, player: &mut Player, name: Option<Name>) -> Answer<AccountReply> {
    let (store, key, id) = (&cx.services.store, LoginKey::random(), player.account.id);
    let intent = ClaimName {
        player: id,
        old_key: player.key.clone(),
        name,
        key: key.hash(),
        fair_play: player.fair_play.clone(),
        preferences: player.preferences,
        lists: player.lists.clone(),
        credential: player.credential.clone(),
        at: cx.now.wall,
    };
    let undo = UndoClaim {
        account: player.account.clone(),
        old_key: player.key.clone(),
        unseen_key: key.hash(),
    };
    let name = match store.decide(player.fenced(intent)).await {
        Ok(Some(Claim::Granted(name))) => name,
        Ok(Some(Claim::Taken(name))) => return Err(AccountRefusal::NameTaken(name).into()),
        Ok(Some(Claim::KeyChanged)) => return Err(AccountRefusal::KeyChanged.into()),
        Ok(None) => return Err(Refusal::Interrupted),
        Err(error) => {
            if error == WriteError::InDoubt {
                let _ = store.submit(Quota::Player(id), undo);
            }
            return Err(error.into());
        }
    };
    info!(%name, old = %player.account.name, "name taken");
    let was_named = player.account.is_named;
    player.assume(Account { id, name: name.clone(), is_named: true }, Some(key.hash()));
    player.unseen_claim = Some(Box::new(undo));
    player.credential.take_if(|credential| !credential.suits_a_login());
    Ok(AccountReply::Named {
        name,
        key,
        was_named,
        ties_ssh_key: player.credential.is_some() && !player.reconnects_automatically(),
    })
}

/// Deletes the player once they have confirmed it, and goes on as a new guest.
pub async fn forget(mut call: Call<'_>) -> Answer<AccountReply> {
    let (cx, Account { id, name, .. }) = (call.cx, call.player.account.clone());
    clubs::refuse_pupil(cx)?;
    clubs::refuse_owner(cx)?;
    if !call.is_confirmed {
        call.ask(FORGET.to_owned());
        return Ok(AccountReply::ConfirmForget(name));
    }
    let player = &*call.player;
    // A write that landed after the deletion would bring a guest back.
    cx.services.store.flush_player(id).await?;
    if !player.decide(cx, Forget { player: id, key: player.key.clone() }).await? {
        return Err(AccountRefusal::KeyChanged.into());
    }
    info!(%name, "forgotten");
    call.become_guest();
    carry_mute(cx, id, call.player.account.id);
    Ok(AccountReply::Forgotten(call.view(), name))
}

/// Moves a mute to the player's new account, keeping the label that the admin knows it by.
fn carry_mute(cx: Context<'_>, from: PlayerId, to: PlayerId) {
    let (store, old) = (&cx.services.store, (SanctionKind::Mute, Target::Player(from)));
    if let Some(mute) =
        store.sanctions(cx.now.wall).into_iter().find(|one| (one.kind, one.target) == old)
    {
        // The mute applies on this server at once, even if the write queue is full.
        let _ = store.impose(Sanction { target: Target::Player(to), ..mute }, cx.now.wall);
        let _ = store.submit(Quota::Server, Lift(old.0, old.1));
    }
}
