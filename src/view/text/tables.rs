//! Lists and rankings.

use std::time::Duration;

use super::events;
use crate::catalog::Level;
use crate::leaderboard::{PAGE_ROWS, Row, Score, Table};
use crate::lobby::{RacerRow, Visitor, Visitors};
use crate::model::{Best, Lang, Rating, RatingChange, SaveSummary};
use crate::puzzle::Metric;
use crate::session::LevelRow;
use crate::text::Plain;
use crate::view::page::{self, Page, Paged, clip, say, tr};
use crate::view::phrases;

/// With a heading, a footer and the prompt, a page fills 24 lines at most.
const ROWS_A_PAGE: usize = 19;

pub fn layout_rows(page: &mut Page<'_>, levels: &[LevelRow]) {
    let lang = page.voice.lang;
    let mut rows =
        vec![page::cells(&tr!(lang, "id|name||optimal|your best", "代号|名称||最优步数|你的最佳"))];
    for LevelRow { level, best } in levels {
        let name = |name: &Option<Plain>, width: usize| {
            clip(page.voice.name(name).unwrap_or_default(), width, page.voice.charset)
        };
        let (english, chinese) = (name(&level.name, 23), name(&level.name_zh, 12));
        let (first, second) =
            if lang == Lang::En { (english, chinese) } else { (chinese, english) };
        let optimum = level.optimum.counts().moves;
        let best = match *best {
            Some(best) if Some(best) == optimum => format!("* {best}"),
            best => best.map(|best| best.to_string()).unwrap_or_default(),
        };
        let optimum =
            optimum.map_or_else(|| tr!(lang, "unknown", "未知"), |moves| moves.to_string());
        rows.push(vec![level.id.to_string(), first, second, optimum, best]);
    }
    page.table("<<<>>", &rows);
}

pub fn layouts(page: &mut Page<'_>, levels: &[LevelRow], number: usize) {
    let lang = page.voice.lang;
    let Paged { rows, number, pages } = Paged::new(levels, ROWS_A_PAGE, number);
    layout_rows(page, rows);
    say!(
        page,
        "\"play ID\" starts one; a name works too.",
        "输入 \"玩 代号\" 或 \"玩 名称\" 开始。"
    );
    page_footer(page, number, pages, &tr!(lang, "layouts", "关卡"));
}

pub fn saves(page: &mut Page<'_>, saves: &[SaveSummary]) {
    let lang = page.voice.lang;
    if saves.is_empty() {
        return say!(
            page,
            "You have no saves. \"save\" makes one.",
            "还没有存档。输入 \"保存\" 即可存档。"
        );
    }
    let mut rows = vec![page::cells(&tr!(lang, "slot|layout|moves|date", "存档|关卡|步数|日期"))];
    for save in saves {
        let [slot, layout] = phrases::slot_and_layout(save);
        let mark =
            if save.is_assisted { tr!(lang, "assisted", "已求助") } else { String::new() };
        rows.push(vec![slot, layout, save.moves.to_string(), save.at.day().to_string(), mark]);
    }
    page.table("<<><<", &rows);
}

fn page_footer(page: &mut Page<'_>, number: usize, pages: usize, command: &str) {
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

pub fn top(page: &mut Page<'_>, level: &Level, metric: Metric, table: &Table<Best>) {
    let lang = page.voice.lang;
    let (title, by) = (phrases::level(page.voice, level), phrases::metric(lang, metric));
    let optimum = level.optimum.counts()[metric];
    match optimum {
        Some(optimum) => say!(
            page,
            "{title}: fewest {by} (optimal {optimum})",
            "{title} {by}排行 (最优 {optimum})"
        ),
        None => {
            say!(page, "{title}: fewest {by} (optimum unknown)", "{title} {by}排行 (最优解未知)")
        }
    }
    let other = if metric == Metric::Moves { Metric::Steps } else { Metric::Moves };
    let other_word = phrases::metric(lang, other);
    let cells = |best: &Best| {
        vec![
            best.counts[metric].to_string(),
            optimum.map_or_else(
                || "?".to_owned(),
                |optimum| format!("+{}", best.counts[metric].saturating_sub(optimum)),
            ),
            best.counts[other].to_string(),
            phrases::clock(Duration::from_millis(best.millis.unsigned_abs())),
            best.at.day().to_string(),
        ]
    };
    let subject =
        if metric == Metric::Moves { level.id.to_string() } else { format!("{} {by}", level.id) };
    ranking(
        page,
        table,
        &tr!(lang, "{by}|gap|{other_word}|time|date", "{by}|差距|{other_word}|用时|日期"),
        &subject,
        cells,
    );
}

pub fn top_all(page: &mut Page<'_>, table: &Table<Score>) {
    say!(
        page,
        "Standings: each layout gives 100 x optimum / your moves",
        "总榜：每关得分为 100 x 最优步数 / 你的步数"
    );
    let cells = |score: &Score| {
        vec![phrases::points(score.points), score.solved.to_string(), score.perfect.to_string()]
    };
    ranking(
        page,
        table,
        &tr!(page.voice.lang, "points|solved|perfect", "积分|通关|最优"),
        &tr!(page.voice.lang, "all", "总榜"),
        cells,
    );
}

pub fn top_race(page: &mut Page<'_>, table: &Table<Rating>) {
    say!(page, "Race ratings: everyone starts at 1500", "比赛等级分：起始分为 1500");
    let cells = |rating: &Rating| {
        vec![rating.shown().to_string(), rating.races.to_string(), rating.wins.to_string()]
    };
    ranking(
        page,
        table,
        &tr!(page.voice.lang, "rating|races|wins", "等级分|场次|胜场"),
        &tr!(page.voice.lang, "race", "比赛"),
        cells,
    );
}

pub fn who(page: &mut Page<'_>, visitors: &Visitors) {
    let (lang, players) = (page.voice.lang, visitors.players);
    say!(
        page,
        "{players} here. \"watch NAME\" follows a board.",
        "共 {players} 人在线。输入 \"观战 名字\" 可旁观。"
    );
    let mut rows =
        vec![page::cells(&tr!(lang, "name|layout|moves|optimal", "玩家|关卡|步数|最优"))];
    for Visitor { account, level, moves, is_solved, .. } in &visitors.rows {
        let optimum =
            level.optimum.counts().moves.map_or_else(|| "?".to_owned(), |moves| moves.to_string());
        let state = if *is_solved { tr!(lang, "solved", "已胜利") } else { String::new() };
        rows.push(vec![
            account.name.to_string(),
            clip(&phrases::level(page.voice, level), 30, page.voice.charset),
            moves.to_string(),
            optimum,
            state,
        ]);
    }
    page.table("<<>><", &rows);
    page_footer(page, visitors.page, visitors.pages, &tr!(lang, "who", "在线"));
}

pub fn race_result(page: &mut Page<'_>, racers: &[RacerRow], optimum: u32) {
    let lang = page.voice.lang;
    say!(page, "* The race is over (optimal {optimum}).", "* 比赛结束 (最优 {optimum} 步)。");
    let mut rows = vec![page::cells(&tr!(
        lang,
        "place|name|time|moves|gap|rating",
        "名次|玩家|用时|步数|差距|等级分"
    ))];
    for racer in racers {
        let [place, time, gap] = match racer.finish {
            Some((place, time)) => [
                place.to_string(),
                phrases::clock(time),
                format!("+{}", racer.moves.saturating_sub(optimum)),
            ],
            None => ["-".to_owned(), tr!(lang, "unfinished", "未完成"), "-".to_owned()],
        };
        let rating = racer.rating.map_or_else(
            || "-".to_owned(),
            |RatingChange { before, after }| format!("{after} ({:+})", after - before),
        );
        rows.push(vec![
            place,
            events::racer(lang, racer),
            time,
            racer.moves.to_string(),
            gap,
            rating,
        ]);
    }
    page.table("><>>>>", &rows);
}

/// Rank, name and the `cells` under `columns`, with the viewer's own row wherever it is.
fn ranking<T>(
    page: &mut Page<'_>,
    table: &Table<T>,
    columns: &str,
    subject: &str,
    cells: impl Fn(&T) -> Vec<String>,
) {
    let lang = page.voice.lang;
    if table.rows.is_empty() {
        return say!(
            page,
            "Nobody is on this table yet. Be the first!",
            "还没有人上榜，来争第一吧！"
        );
    }
    let line = |row: &Row<T>| {
        let mark = if row.is_viewer { tr!(lang, "< you", "< 你") } else { String::new() };
        [vec![row.rank.to_string(), row.name.to_string()], cells(&row.entry), vec![mark]].concat()
    };
    let mut rows = vec![page::cells(&tr!(lang, "rank|name|{columns}", "名次|玩家|{columns}"))];
    let aligns = format!("><{}<", ">".repeat(rows[0].len() - 2));
    rows.extend(table.rows.iter().map(line));
    if let Some(own) = &table.own {
        rows.extend([vec!["...".to_owned()], line(own)]);
    }
    page.table(&aligns, &rows);
    page_footer(
        page,
        table.page,
        table.players.div_ceil(PAGE_ROWS),
        &tr!(lang, "top {subject} page", "排行 {subject} 页"),
    );
}
