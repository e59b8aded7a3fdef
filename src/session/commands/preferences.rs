//! Changing a preference.

use crate::model::Lang;
use crate::session::play::Play;
use crate::session::player::Player;
use crate::session::{Choice, Command, Context, GameReply, Refusal, Reply};

use crate::text;

pub async fn choose(cx: Context<'_>, player: &mut Player, play: &Play, choice: Choice) -> Reply {
    let own = &mut player.preferences;
    let switch = |value: &mut bool, wanted: Option<bool>| {
        *value = wanted.unwrap_or(!*value);
        *value
    };
    let reply = match choice {
        Choice::Lang(lang) => {
            own.is_lang_unchosen = false;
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
    player.save_choices(cx).await;
    reply
}

/// Answers in Chinese someone who has chosen no language and writes it. A move does not show that,
/// as the pieces have Chinese names in English too.
pub fn follow_language(cx: Context<'_>, player: &mut Player, line: &str, reply: &Reply) {
    let own = &mut player.preferences;
    if !own.is_lang_unchosen || own.lang == Lang::Zh || !line.trim_start().starts_with(text::is_han)
    {
        return;
    }
    let is_words = matches!(
        reply,
        Reply::Refused(Refusal::UnknownCommand { .. })
            | Reply::Game(_, GameReply::Greeting { .. } | GameReply::Started)
    );
    if is_words || Command::begins(line.trim_start()) {
        own.lang = Lang::Zh;
        own.is_lang_unchosen = false;
        player.note_choices(cx);
    }
}
