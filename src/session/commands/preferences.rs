//! Changing a preference.

use crate::model::Lang;
use crate::session::play::Play;
use crate::session::player::Player;
use crate::session::{Choice, Context, GameReply, Reply};
use crate::store::Share;

pub async fn choose(cx: Context<'_>, player: &mut Player, play: &Play, choice: Choice) -> Reply {
    let own = &mut player.preferences;
    let switch = |value: &mut bool, wanted: Option<bool>| {
        *value = wanted.unwrap_or(!*value);
        *value
    };
    let reply = match choice {
        Choice::Lang(lang) => {
            own.lang = lang.unwrap_or(if own.lang == Lang::En { Lang::Zh } else { Lang::En });
            player.reply(cx, play, GameReply::Lang)
        }
        Choice::Color(wanted) => {
            let has_color = switch(&mut own.has_color, wanted);
            player.reply(cx, play, GameReply::Color(has_color))
        }
        Choice::Charset(charset) => {
            own.charset = charset;
            player.reply(cx, play, GameReply::Charset(charset))
        }
        Choice::Quiet(wanted) => Reply::Quiet(switch(&mut own.is_quiet, wanted)),
        Choice::Private(wanted) => Reply::Private(switch(&mut own.is_private, wanted)),
    };
    player.seat.set_private(player.preferences.is_private);
    // If the disk is failing, the choice still holds for this session.
    if player.account.is_named
        && let Ok(receipt) = player.keep_preferences(cx, Share::Player(player.account.id))
    {
        let _ = receipt.outcome().await;
    }
    reply
}
