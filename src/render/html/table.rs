//! HTML tables, for lists and rankings.

use askama::Template;

use super::{Link, PageContext, path};
use crate::leaderboard::{Row, Table};
use crate::render::{phrases, tr};

/// An HTML table. The second column names each row's subject, and a phone hides those after the fourth
/// but for a last one that `ends_in_links`.
#[derive(Template)]
#[template(path = "ladder.html")]
pub struct HtmlTable<'a> {
    pub frame: PageContext<'a>,
    pub headings: Vec<&'static str>,
    pub lines: Vec<HtmlRow>,
    pub ends_in_links: bool,
    /// Which page of how many this is, or nothing if it is not a ranking.
    pub position: String,
    /// The links to the pages before and after.
    pub pages: Vec<Link>,
    /// The most rows that stand under one another. Further ones go in columns beside them.
    pub column_rows: usize,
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
        Self {
            frame,
            headings,
            lines,
            ends_in_links: false,
            position: String::new(),
            pages: Vec::new(),
            column_rows: usize::MAX,
        }
    }

    /// Returns whether a phone hides the column at `index`, which counts from 1.
    fn is_extra(&self, index: &usize) -> bool {
        if self.ends_in_links { (4..self.headings.len()).contains(index) } else { *index > 4 }
    }

    fn columns(&self) -> impl Iterator<Item = &[HtmlRow]> {
        self.lines.chunks(self.column_rows)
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
            let head = [Link::plain(row.rank), player_link(frame, row)];
            let class = if row.is_viewer { "you" } else { "" };
            ladder
                .lines
                .push(HtmlRow { class, cells: head.into_iter().chain(cells(row)).collect() });
        }
        let (page, pages) = (table.page, table.pages);
        let mut players = phrases::counted(frame.lang, table.players as u64, "player", "人");
        players.extend(table.club.as_ref().map(|club| format!(" · {club}")));
        ladder.position = tr!(
            frame.lang,
            "Page {page} of {pages} · {players}",
            "第 {page} 页，共 {pages} 页 · {players}"
        );
        let turns = [
            (table.page - 1, frame.t("Previous", "上一页")),
            (table.page + 1, frame.t("Next", "下一页")),
        ];
        let pages = turns.into_iter().filter(|(page, _)| (1..=table.pages).contains(page));
        ladder.pages =
            pages.map(|(page, label)| Link::new(label, frame.choosing("page", page))).collect();
        ladder
    }
}

/// Returns the link to the player of `row`, which says if the row is a program's.
pub fn player_link<T>(frame: PageContext<'_>, row: &Row<T>) -> Link {
    let mark = if row.is_program { frame.t(" (program)", " (机器人)") } else { "" };
    Link::new(format!("{}{mark}", row.name), path("player", row.name.as_str()))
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
