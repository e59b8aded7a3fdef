//! The commands that change how the game is shown to a player, and who may see theirs.

use super::{Call, Command};
use crate::charset::Charset;
use crate::model::Lang;
use crate::session::player::Player;
use crate::session::{Answer, Context, GameReply, Keys, OutputFormat, Refusal, Reply};
use crate::text;

/// Sets the language, or with `None` changes to the other one.
pub async fn lang(call: Call<'_>, wanted: Option<Lang>) -> Answer {
    let own = &mut call.player.preferences;
    own.is_lang_unchosen = false;
    own.lang = wanted.unwrap_or(if own.lang == Lang::En { Lang::Zh } else { Lang::En });
    call.player.save_choices(call.cx).await;
    Ok(call.reply(GameReply::Lang))
}

pub async fn color(call: Call<'_>, wanted: Option<bool>) -> Answer {
    let has_color = switch(&mut call.player.preferences.has_color, wanted);
    call.player.save_choices(call.cx).await;
    Ok(call.reply(GameReply::Color(has_color)))
}

pub async fn charset(call: Call<'_>, charset: Charset) -> Answer {
    call.player.preferences.charset = charset;
    call.player.save_choices(call.cx).await;
    Ok(call.reply(GameReply::Charset(charset)))
}

pub async fn quiet(Call { cx, player, .. }: Call<'_>, wanted: Option<bool>) -> Answer {
    let is_quiet = switch(&mut player.preferences.is_quiet, wanted);
    player.save_choices(cx).await;
    Ok(Reply::Quiet(is_quiet))
}

pub async fn private(Call { cx, player, .. }: Call<'_>, wanted: Option<bool>) -> Answer {
    let is_private = switch(&mut player.preferences.is_private, wanted);
    player.presence.set_private(is_private);
    player.save_choices(cx).await;
    Ok(Reply::Private(is_private))
}

/// Asks the connection to start or end the full screen, which it does on seeing the reply.
pub async fn keys(_: Call<'_>, keys: Keys) -> Answer {
    Ok(Reply::Keys(keys))
}

/// Asks the connection to change its output mode, which it does on seeing the reply.
pub async fn format(call: Call<'_>, format: OutputFormat) -> Answer {
    Ok(call.reply(GameReply::OutputFormat(format)))
}

/// Sets `value` to `wanted`, or with `None` to its opposite, and returns it.
fn switch(value: &mut bool, wanted: Option<bool>) -> bool {
    *value = wanted.unwrap_or(!*value);
    *value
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
    if is_words || Command::find(line.trim_start()).is_some() {
        own.lang = Lang::Zh;
        own.is_lang_unchosen = false;
        player.note_choices(cx);
    }
}
