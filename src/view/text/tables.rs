//! Lists and rankings.

use super::racing;
use crate::catalog::Level;
use crate::leaderboard::{PAGE_ROWS, Row, Score, SprintRow, SprintTable, Table};
use crate::lobby::{PlayerList, PlayerSummary, RacerRow};
use crate::model::{
    Best, Lang, League, LevelKind, PuzzleRating, Rating, RatingChange, SaveSummary, Title,
};
use crate::puzzle::Metric;
use crate::view::page::{self, Page, clip, say, tr};
use crate::view::phrases;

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
        let par = if save.is_assisted { tr!(lang, "assisted", "已求助") } else { String::new() };
        rows.push(vec![slot, layout, save.moves.to_string(), save.at.day().to_string(), par]);
    }
    page.table("<<><<", &rows);
}

pub(super) fn page_footer(page: &mut Page<'_>, number: usize, pages: usize, command: &str) {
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
    let par = level.optimum.par(metric);
    let against = phrases::par(lang, par);
    say!(page, "{title}: fewest {by} ({against})", "{title} {by}排行 ({against})");
    let other = if metric == Metric::Moves { Metric::Steps } else { Metric::Moves };
    let other_word = phrases::metric(lang, other);
    let cells = |best: &Best| {
        vec![
            best.counts[metric].to_string(),
            par.map_or_else(
                || "?".to_owned(),
                |par| format!("+{}", best.counts[metric].saturating_sub(par.length())),
            ),
            best.counts[other].to_string(),
            phrases::millis(best.millis),
            best.at.day().to_string(),
        ]
    };
    let mut subject = match level.kind {
        LevelKind::Daily(daily) => {
            tr!(lang, "daily ", "每日 ") + &phrases::daily_words(lang, daily)
        }
        _ => level.id.to_string(),
    };
    if metric == Metric::Steps {
        subject = format!("{subject} {by}");
    }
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
    points(page, table, &tr!(page.voice.lang, "all", "总榜"));
}

pub fn top_pack(page: &mut Page<'_>, pack: &Title, table: &Table<Score>) {
    let name = phrases::name(page.voice, pack);
    say!(
        page,
        "{name}: each layout gives 100 x optimum / your moves",
        "{name}：每关得分为 100 x 最优步数 / 你的步数"
    );
    points(page, table, pack.id.as_str());
}

fn points(page: &mut Page<'_>, table: &Table<Score>, subject: &str) {
    let cells = |score: &Score| {
        vec![phrases::points(score.points), score.solved.to_string(), score.perfect.to_string()]
    };
    ranking(
        page,
        table,
        &tr!(page.voice.lang, "points|solved|perfect", "积分|通关|最优"),
        subject,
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

pub fn top_puzzle(page: &mut Page<'_>, league: League, table: &Table<PuzzleRating>) {
    let (lang, (whose, word)) = (page.voice.lang, league_words(page.voice.lang, league));
    say!(
        page,
        "Puzzle ratings{whose}: everyone starts at 1500. \"puzzle\" deals one.",
        "解题等级分{whose}：起始分为 1500。输入 \"解题\" 开始。"
    );
    let cells =
        |rating: &PuzzleRating| vec![rating.shown().to_string(), rating.puzzles.to_string()];
    ranking(
        page,
        table,
        &tr!(lang, "rating|puzzles", "等级分|题数"),
        &tr!(lang, "puzzle{word}", "解题{word}"),
        cells,
    );
}

pub fn top_sprint(page: &mut Page<'_>, league: League, is_all_time: bool, sprints: &SprintTable) {
    let (lang, (whose, word)) = (page.voice.lang, league_words(page.voice.lang, league));
    if is_all_time {
        say!(page, "The best sprints of all time{whose}", "冲刺历史总榜{whose}");
        let cells = |row: &SprintRow| vec![row.best.to_string(), row.score.at.day().to_string()];
        return ranking(
            page,
            &sprints.table,
            &tr!(lang, "solved|date", "题数|日期"),
            &tr!(lang, "sprint all{word}", "冲刺 总榜{word}"),
            cells,
        );
    }
    say!(
        page,
        "This week's sprints{whose}, from Monday UTC. \"sprint\" starts one.",
        "本周冲刺榜{whose}，每周一 (UTC) 重新开始。输入 \"冲刺\" 参加。"
    );
    let cells = |row: &SprintRow| vec![row.score.solved.to_string(), row.best.to_string()];
    ranking(
        page,
        &sprints.table,
        &tr!(lang, "solved|best ever", "题数|历史最好"),
        &tr!(lang, "sprint{word}", "冲刺{word}"),
        cells,
    );
    if let Some((name, solved)) = &sprints.record {
        say!(
            page,
            "The best of all time is {solved}, by {name}.",
            "历史最好成绩是 {name} 的 {solved} 题。"
        );
    }
}

/// What a table's heading and its command gain.
fn league_words(lang: Lang, league: League) -> (String, String) {
    match league {
        League::People => Default::default(),
        League::Programs => (tr!(lang, " (programs)", " (机器人)"), tr!(lang, " bots", " 机器人")),
    }
}

pub fn who(page: &mut Page<'_>, players: &PlayerList) {
    let (lang, count) = (page.voice.lang, players.players);
    say!(
        page,
        "{count} here. \"watch NAME\" follows a board.",
        "共 {count} 人在线。输入 \"观战 名字\" 可旁观。"
    );
    let mut rows =
        vec![page::cells(&tr!(lang, "name|layout|moves|optimal", "玩家|关卡|步数|最优"))];
    for PlayerSummary { account, level, par, moves, is_solved, .. } in &players.rows {
        let optimum = phrases::par_figure(*par);
        let state = if *is_solved { tr!(lang, "solved", "已胜利") } else { String::new() };
        rows.push(vec![
            account.name.to_string(),
            clip(&phrases::title(page.voice, level), 30, page.voice.charset),
            moves.to_string(),
            optimum,
            state,
        ]);
    }
    page.table("<<>><", &rows);
    page_footer(page, players.page, players.pages, &tr!(lang, "who", "在线"));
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
            racing::racer(lang, racer),
            time,
            racer.moves.to_string(),
            gap,
            rating,
        ]);
    }
    page.table("><>>>>", &rows);
}

/// Rank, name and the `cells` under `columns`, with the viewer's own row wherever it is.
pub(super) fn ranking<T>(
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
        let par = if row.is_viewer { tr!(lang, "< you", "< 你") } else { String::new() };
        [vec![row.rank.to_string(), row.name.to_string()], cells(&row.entry), vec![par]].concat()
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
