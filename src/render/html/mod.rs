//! The parts that the web's pages are made of. The game's own screens are in `web/app`.

mod figures;
mod table;

pub use figures::{Chart, Sketch, Trend, qr_code};
pub use table::{HtmlRow, HtmlTable, RankingPage, gap, known, player_link};

use std::fmt::Display;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::voice::Voice;
use super::{phrases, tr};
use crate::calendar::Zone;
use crate::catalog::Level;
use crate::model::{Grade, Lang};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.');

/// What every page needs to know about the request and the server.
#[derive(Clone, Copy)]
pub struct PageContext<'a> {
    pub lang: Lang,
    pub zone: Zone,
    /// The URL path of the folder of static assets.
    pub assets: &'a str,
    pub path: &'a str,
    /// The part of the URL after the `?`.
    pub query: &'a str,
    pub scheme: &'a str,
    /// The host and any port, as the browser requested them.
    pub authority: &'a str,
    pub host: &'a str,
    pub game_port: u16,
}

impl PageContext<'_> {
    /// Returns whichever text is in the page's language.
    pub fn t<'t>(&self, english: &'t str, chinese: &'t str) -> &'t str {
        if self.lang == Lang::En { english } else { chinese }
    }

    /// Returns a link to this page with one query parameter changed. `lang` is dropped, as a cookie
    /// keeps it.
    pub fn choosing(&self, key: &str, value: impl Display) -> String {
        let is_kept =
            |pair: &&str| pair.split_once('=').is_some_and(|(own, _)| own != key && own != "lang");
        let kept: String = self.query.split_inclusive('&').filter(is_kept).collect();
        let joint = if kept.is_empty() || kept.ends_with('&') { "" } else { "&" };
        format!("?{kept}{joint}{key}={value}")
    }

    pub fn sections(&self) -> [Link; 6] {
        [
            ("/", "Play", "棋盘"),
            ("/levels", "Levels", "关卡"),
            ("/compete", "Compete", "竞技"),
            ("/top", "Tables", "排行"),
            ("/people", "People", "玩家"),
            ("/me", "You", "我"),
        ]
        .map(|(href, english, chinese)| Link {
            is_current: self.path.split('/').nth(1) == href.strip_prefix('/'),
            ..Link::new(self.t(english, chinese), href.to_owned())
        })
    }

    pub fn name_of(&self, level: &Level) -> String {
        let Some(daily) = level.kind.daily() else {
            return phrases::name(Voice::speaking(self.lang), &level.title()).to_owned();
        };
        let day = daily.day;
        match daily.grade {
            Grade::Usual => tr!(self.lang, "Daily {day}", "每日一题 {day}"),
            Grade::Easy => tr!(self.lang, "Easy daily {day}", "每日简单题 {day}"),
        }
    }
}

#[derive(Default)]
pub struct Link {
    pub text: String,
    /// The link's target, or empty for plain text.
    pub href: String,
    pub is_current: bool,
}

impl Link {
    pub fn new(text: impl ToString, href: String) -> Self {
        Self { text: text.to_string(), href, is_current: false }
    }

    pub fn plain(text: impl ToString) -> Self {
        Self::new(text, String::new())
    }

    /// Returns the name of the icon for a link to one of the site's sections.
    pub fn icon(&self) -> &str {
        self.href.strip_prefix('/').filter(|name| !name.is_empty()).unwrap_or("board")
    }
}

pub fn path(section: &str, rest: &str) -> String {
    format!("/{section}/{}", utf8_percent_encode(rest, ESCAPED))
}

/// A number with its label.
pub struct Figure {
    pub value: String,
    pub label: &'static str,
}

impl Figure {
    pub fn new(value: Option<impl ToString>, label: &'static str) -> Option<Self> {
        Some(Self { value: value?.to_string(), label })
    }
}

pub fn tab(frame: PageContext<'_>, label: &str, href: String) -> Link {
    Link { is_current: href == frame.path, ..Link::new(label, href) }
}
