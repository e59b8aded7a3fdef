//! HTML tables, for lists and rankings.

use askama::Template;

use super::{Link, PageContext, path};
use crate::leaderboard::{PAGE_ROWS, Row, Table};

/// An HTML table. The second column names each row's subject, and a phone hides those after the fourth.
#[derive(Template)]
#[template(path = "ladder.html")]
pub struct HtmlTable<'a> {
    pub frame: PageContext<'a>,
    pub headings: Vec<&'static str>,
    pub lines: Vec<HtmlRow>,
    pub pages: Vec<Link>,
}

pub struct HtmlRow {
    pub class: &'static str,
    pub cells: Vec<Link>,
}

impl<'a> HtmlTable<'a> {
    /// Builds a table of `rows`. `headings` are in English and in Chinese, with `|` between the columns.
    pub fn listing(
        frame: PageContext<'a>,
        headings: [&'static str; 2],
        rows: impl Iterator<Item = Vec<Link>>,
    ) -> Self {
        let headings = frame.t(headings[0], headings[1]).split('|').collect();
        let lines = rows.map(|cells| HtmlRow { class: "", cells }).collect();
        Self { frame, headings, lines, pages: Vec::new() }
    }

    /// Builds a page of a ranking. `headings` and `cells` supply the columns after rank and name.
    pub fn ranking<T>(
        frame: PageContext<'a>,
        table: &Table<T>,
        headings: [&'static str; 2],
        cells: impl Fn(&Row<T>) -> Vec<Link>,
    ) -> Self {
        let mut ladder = Self::listing(frame, headings, std::iter::empty());
        ladder.headings.splice(..0, [frame.t("Rank", "名次"), frame.t("Name", "名字")]);
        for row in table.rows.iter().chain(&table.own) {
            let head =
                [Link::plain(row.rank), Link::new(&row.name, path("player", row.name.as_str()))];
            let class = if row.is_viewer { "you" } else { "" };
            ladder
                .lines
                .push(HtmlRow { class, cells: head.into_iter().chain(cells(row)).collect() });
        }
        let turns = [
            (table.page - 1, frame.t("Previous", "上一页")),
            (table.page + 1, frame.t("Next", "下一页")),
        ];
        let pages = turns
            .into_iter()
            .filter(|(page, _)| (1..=table.players.div_ceil(PAGE_ROWS)).contains(page));
        ladder.pages =
            pages.map(|(page, label)| Link::new(label, frame.choosing("page", page))).collect();
        ladder
    }
}

/// Returns a cell that shows `count`, or `?` if it is unknown.
pub fn known(count: Option<impl ToString>) -> Link {
    count.map_or_else(|| Link::plain("?"), Link::plain)
}

/// Returns a cell that shows how far `count` is above the optimum.
pub fn gap(count: u32, optimum: Option<u32>) -> Link {
    known(optimum.map(|optimum| format!("+{}", count.saturating_sub(optimum))))
}

/// A ranking, with what its page says about it.
pub struct RankingPage<'a, 't> {
    /// The title and the explanation, each in English and in Chinese.
    pub title: [&'t str; 2],
    pub about: [&'t str; 2],
    pub table: HtmlTable<'a>,
    /// Links to other views of the same ranking.
    pub variants: Vec<Link>,
}
