//! Rankings and other paged lists, as text.

use super::page::{Page, clip};
use super::{say, tr};
use crate::leaderboard::{Row, Table};

/// Writes one page of a ranking: rank, name and the `cells` under `columns`. The viewer's own row is
/// added if it is on another page.
pub fn ranking<T>(
    page: &mut Page<'_>,
    table: &Table<T>,
    columns: &str,
    subject: &str,
    cells: impl Fn(&T) -> Vec<String>,
) {
    let lang = page.voice.lang;
    if let Some(club) = &table.club {
        say!(page, "Members of {club} only.", "仅限 {club} 的成员。");
    }
    if table.rows.is_empty() {
        return say!(
            page,
            "Nobody is on this table yet. Be the first!",
            "还没有人上榜，来争第一吧！"
        );
    }
    let line = |row: &Row<T>| {
        let you_marker = if row.is_viewer { tr!(lang, "< you", "< 你") } else { String::new() };
        let name = format!("{}{}", row.name, if row.is_program { " *" } else { "" });
        [vec![row.rank.to_string(), name], cells(&row.entry), vec![you_marker]].concat()
    };
    let mut rows = vec![super::cells(&tr!(lang, "rank|name|{columns}", "名次|玩家|{columns}"))];
    let aligns = format!("><{}<", ">".repeat(rows[0].len() - 2));
    rows.extend(table.rows.iter().map(line));
    if let Some(own) = &table.own {
        rows.extend([vec!["...".to_owned()], line(own)]);
    }
    page.table(&aligns, &rows);
    if table.rows.iter().chain(&table.own).any(|row| row.is_program) {
        say!(
            page,
            "* A program: faster than any hand, or declared as one.",
            "* 机器人：快于人手，或已自行声明。"
        );
    }
    let club = if table.club.is_some() { lang.pick([" club", " 社团"]) } else { "" };
    page_footer(
        page,
        table.page,
        table.pages,
        &tr!(lang, "top {subject}{club} page", "排行 {subject}{club} 页"),
    );
}

pub fn page_footer(page: &mut Page<'_>, number: usize, pages: usize, command: &str) {
    let next = number + 1;
    if number < pages {
        say!(
            page,
            "Page {number} of {pages}. \"{command} {next}\" shows more.",
            "第 {number} 页，共 {pages} 页。输入 \"{command} {next}\" 翻页。"
        );
    } else if pages > 1 {
        say!(page, "Page {number} of {pages}.", "第 {number} 页，共 {pages} 页。");
    }
}

/// Returns one row of the full screen's side panel: a rank or other `sign`, a name and a count of moves.
pub fn side_row(page: &Page<'_>, sign: String, name: &str, moves: u32) -> Vec<String> {
    const NAME_WIDTH: usize = 18;
    let room = page.width.saturating_sub(sign.len().max(2) + 7).clamp(4, NAME_WIDTH);
    vec![sign, clip(name, room, page.voice.charset), moves.to_string()]
}
