//! The web's pages. Their sentences are here and in `templates`; the game's own are in `web/app`.

mod contest;
mod figures;
mod ladder;
mod player;
mod table;

pub use contest::ContestPage;
pub use player::PlayerPage;
pub use table::TablePage;

use std::fmt::Display;

use askama::Template;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::page::tr;
use super::{Voice, phrases};
use crate::catalog::Level;
use crate::model::{Grade, Lang};
use crate::session::Refusal;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.');

/// What every page has round it.
#[derive(Clone, Copy)]
pub struct PageContext<'a> {
    pub lang: Lang,
    /// The path of their folder.
    pub assets: &'a str,
    pub path: &'a str,
    /// What follows its `?`.
    pub query: &'a str,
    pub scheme: &'a str,
    /// The host and any port, as the visitor typed them.
    pub authority: &'a str,
    pub host: &'a str,
    pub game_port: u16,
}

impl PageContext<'_> {
    fn t<'t>(&self, english: &'t str, chinese: &'t str) -> &'t str {
        if self.lang == Lang::En { english } else { chinese }
    }

    /// A link to this page with one choice changed. The language is kept by a cookie.
    fn choosing(&self, key: &str, value: impl Display) -> String {
        let is_kept =
            |pair: &&str| pair.split_once('=').is_some_and(|(own, _)| own != key && own != "lang");
        let kept: String = self.query.split_inclusive('&').filter(is_kept).collect();
        let joint = if kept.is_empty() || kept.ends_with('&') { "" } else { "&" };
        format!("?{kept}{joint}{key}={value}")
    }

    fn sections(&self) -> [Link; 6] {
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

    fn name_of(&self, level: &Level) -> String {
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
struct Link {
    text: String,
    /// Empty for plain text.
    href: String,
    is_current: bool,
}

impl Link {
    fn new(text: impl ToString, href: String) -> Self {
        Self { text: text.to_string(), href, is_current: false }
    }

    fn plain(text: impl ToString) -> Self {
        Self::new(text, String::new())
    }

    /// Of a section.
    fn icon(&self) -> &str {
        self.href.strip_prefix('/').filter(|name| !name.is_empty()).unwrap_or("board")
    }
}

fn path(section: &str, rest: &str) -> String {
    format!("/{section}/{}", utf8_percent_encode(rest, ESCAPED))
}

/// A number, with what it is.
struct Figure {
    value: String,
    label: &'static str,
}

impl Figure {
    fn new(value: Option<impl ToString>, label: &'static str) -> Option<Self> {
        Some(Self { value: value?.to_string(), label })
    }
}

/// The game, which draws itself.
#[derive(Template)]
#[template(path = "app.html")]
pub struct App<'a> {
    pub frame: PageContext<'a>,
    pub scripts: &'a [&'static str],
}

#[derive(Template)]
#[template(path = "problem.html")]
pub struct Problem<'a> {
    frame: PageContext<'a>,
    cause: &'static str,
}

impl<'a> Problem<'a> {
    pub fn new(frame: PageContext<'a>, refusal: Option<&Refusal>) -> Self {
        let cause = match refusal {
            Some(Refusal::Storage) => {
                frame.t("The server cannot use its database just now", "服务器暂时无法使用数据库")
            }
            Some(Refusal::NoSuchPlayer(_)) => frame.t("Nobody has that name", "没有这位玩家"),
            Some(Refusal::NoSuchContest(_)) => frame.t("There is no such contest", "没有这场竞赛"),
            Some(Refusal::ContestShut(_)) => {
                frame.t("That board is secret until its contest starts", "这道题在竞赛开始前保密")
            }
            Some(_) => frame.t("There is no such table", "没有这个排行榜"),
            None => frame.t("There is no such page", "没有这个页面"),
        };
        Self { frame, cause }
    }
}
