//! The commands that change how the game is shown to a player, and who may see theirs.

use super::sentences;
use crate::charset::Charset;
use crate::model::Lang;
use crate::render::json::{self, CommonJson, Json};
use crate::render::{GameView, Page, Render, Voice};
use crate::session::arguments::choice;
use crate::session::{Answer, Call, OutputFormat};

/// Sets the language, or switches to the other one if `wanted` is `None`.
pub async fn lang(call: Call<'_>, wanted: Option<Lang>) -> Answer<PreferenceReply> {
    let own = &mut call.player.preferences;
    own.is_lang_unchosen = false;
    own.lang = wanted.unwrap_or(if own.lang == Lang::En { Lang::Zh } else { Lang::En });
    call.player.save_choices(call.cx).await;
    Ok(PreferenceReply::Display(call.view(), DisplayChange::Lang))
}

pub async fn color(call: Call<'_>, wanted: Option<bool>) -> Answer<PreferenceReply> {
    let has_color = switch(&mut call.player.preferences.has_color, wanted);
    call.player.save_choices(call.cx).await;
    Ok(PreferenceReply::Display(call.view(), DisplayChange::Color(has_color)))
}

pub async fn steps(call: Call<'_>, wanted: Option<bool>) -> Answer<PreferenceReply> {
    let shows_steps = switch(&mut call.player.preferences.shows_steps, wanted);
    call.player.save_choices(call.cx).await;
    Ok(PreferenceReply::Display(call.view(), DisplayChange::Steps(shows_steps)))
}

pub async fn charset(call: Call<'_>, charset: Charset) -> Answer<PreferenceReply> {
    call.player.preferences.charset = charset;
    call.player.save_choices(call.cx).await;
    Ok(PreferenceReply::Display(call.view(), DisplayChange::Charset(charset)))
}

pub async fn quiet(
    Call { cx, player, .. }: Call<'_>,
    wanted: Option<bool>,
) -> Answer<PreferenceReply> {
    let is_quiet = switch(&mut player.preferences.is_quiet, wanted);
    player.save_choices(cx).await;
    Ok(PreferenceReply::Quiet(is_quiet))
}

pub async fn private(
    Call { cx, player, .. }: Call<'_>,
    wanted: Option<bool>,
) -> Answer<PreferenceReply> {
    let is_private = switch(&mut player.preferences.is_private, wanted);
    player.presence.set_private(is_private);
    player.save_choices(cx).await;
    Ok(PreferenceReply::Private(is_private))
}

/// Asks the connection to start or end the full screen, which it does on seeing the reply.
pub async fn keys(_: Call<'_>, keys: Keys) -> Answer<PreferenceReply> {
    Ok(PreferenceReply::Keys(keys))
}

/// Asks the connection to change its output mode, which it does on seeing the reply.
pub async fn format(call: Call<'_>, format: OutputFormat) -> Answer<PreferenceReply> {
    Ok(PreferenceReply::Display(call.view(), DisplayChange::OutputFormat(format)))
}

/// Sets `value` to `wanted`, or toggles it if that is `None`. Returns the new value.
fn switch(value: &mut bool, wanted: Option<bool>) -> bool {
    *value = wanted.unwrap_or(!*value);
    *value
}

/// Parses a language. Empty text is `Some(None)`, which means "the other language".
pub fn parse_lang(rest: &str) -> Option<Option<Lang>> {
    let choices: [(Option<Lang>, &[&str]); 3] = [
        (None, &[""]),
        (Some(Lang::En), &["en", "english", "英文", "英语"]),
        (Some(Lang::Zh), &["zh", "cn", "chinese", "中文", "汉语"]),
    ];
    choice(rest, &choices)
}

pub fn parse_keys(rest: &str) -> Option<Keys> {
    choice(
        rest,
        &[
            (Keys::Negotiated, &["", "on", "开"]),
            (Keys::Raw, &["raw"]),
            (Keys::Off, &["off", "关"]),
        ],
    )
}

pub fn parse_charset(rest: &str) -> Option<Charset> {
    let charsets: [(Charset, &[&str]); 4] = [
        (Charset::Utf8, &["utf8", "utf-8"]),
        (Charset::Gbk, &["gbk", "gb2312", "gb18030"]),
        (Charset::Big5, &["big5"]),
        (Charset::Ascii, &["ascii"]),
    ];
    choice(rest, &charsets)
}

/// How `keys` is asked to start or end the full screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keys {
    /// The server asks a telnet client to send single keys.
    Negotiated,
    /// The player has made their terminal raw themselves.
    Raw,
    Off,
}

pub fn parse_format(rest: &str) -> Option<OutputFormat> {
    choice(rest, &[(OutputFormat::Json, &["json"]), (OutputFormat::Text, &["text", "文本"])])
}

#[derive(Debug)]
pub enum PreferenceReply {
    /// The board is drawn again, to show the change.
    Display(GameView, DisplayChange),
    Quiet(bool),
    Private(bool),
    /// A request to start or end the full screen, which the connection carries out.
    Keys(Keys),
}

/// A change to how the game is shown.
#[derive(Debug)]
pub enum DisplayChange {
    Lang,
    /// A request to change the output format, which the connection carries out.
    OutputFormat(OutputFormat),
    Color(bool),
    Steps(bool),
    Charset(Charset),
}

impl Render for PreferenceReply {
    fn text(&self, page: &mut Page<'_>) {
        match self {
            Self::Display(game, DisplayChange::Lang) => sentences::lang(page, game),
            Self::Display(_, DisplayChange::OutputFormat(format)) => {
                sentences::format(page, *format)
            }
            Self::Display(_, DisplayChange::Color(is_on)) => sentences::color(page, *is_on),
            Self::Display(_, DisplayChange::Steps(is_on)) => sentences::steps(page, *is_on),
            Self::Display(_, DisplayChange::Charset(charset)) => sentences::charset(page, *charset),
            Self::Quiet(is_on) => sentences::quiet(page, *is_on),
            Self::Private(is_on) => sentences::private(page, *is_on),
            Self::Keys(_) => {}
        }
    }

    fn json(&self, voice: Voice) -> Json {
        json::reply(self, voice, CommonJson::Set)
    }

    fn game(&self) -> Option<&GameView> {
        match self {
            Self::Display(game, _) => Some(game),
            _ => None,
        }
    }

    fn game_mut(&mut self) -> Option<&mut GameView> {
        match self {
            Self::Display(game, _) => Some(game),
            _ => None,
        }
    }
}
