//! Tables, statistics and replays, as text.

use super::reply::{Profile, Replay};
use crate::catalog::Level;
use crate::coach;
use crate::formats::notation;
use crate::leaderboard::{Score, Stats, Table};
use crate::model::{Best, Lang, League, LevelKind, Title};
use crate::puzzle::{Counts, Metric};
use crate::render::{Page, Voice, board, phrases, say, tables, tr};

pub fn top(page: &mut Page<'_>, level: &Level, metric: Metric, table: &Table<Best>) {
    let lang = page.voice.lang;
    let (title, by) = (phrases::level(page.voice, level), phrases::metric(lang, metric));
    let par = level.optimum.par(metric);
    let against = phrases::par(lang, par);
    say!(page, "{title}: fewest {by} ({against})", "{title} {by}排行 ({against})");
    let zone = page.voice.zone;
    let other = if metric == Metric::Moves { Metric::Steps } else { Metric::Moves };
    let is_other_shown = page.voice.metrics().contains(&other);
    let other_word = if is_other_shown { phrases::metric(lang, other) } else { "" };
    let cells = |best: &Best| {
        vec![
            best.counts[metric].to_string(),
            par.map_or_else(
                || "?".to_owned(),
                |par| format!("+{}", best.counts[metric].saturating_sub(par.length())),
            ),
            if is_other_shown { best.counts[other].to_string() } else { String::new() },
            phrases::time_of(*best),
            zone.day(best.at).to_string(),
        ]
    };
    let mut subject = subject(lang, level);
    if metric == Metric::Steps {
        subject = format!("{subject} {by}");
    }
    tables::ranking(
        page,
        table,
        &tr!(lang, "{by}|gap|{other_word}|time|date", "{by}|差距|{other_word}|用时|日期"),
        &subject,
        cells,
    );
}

/// Returns the words by which `top` names `level`.
fn subject(lang: Lang, level: &Level) -> String {
    match level.kind {
        LevelKind::Daily(daily) => {
            tr!(lang, "daily ", "每日 ") + &phrases::daily_words(lang, daily)
        }
        _ => level.id.to_string(),
    }
}

pub fn top_time(page: &mut Page<'_>, level: &Level, table: &Table<Best>) {
    let (Voice { lang, zone, .. }, title) = (page.voice, phrases::level(page.voice, level));
    say!(
        page,
        "{title}: fastest, from the first step to the last",
        "{title} 速度榜 (从首步到末步)"
    );
    let cells = |best: &Best| {
        vec![
            phrases::stopwatch(best.millis),
            best.counts.moves.to_string(),
            zone.day(best.at).to_string(),
        ]
    };
    let subject = subject(lang, level);
    tables::ranking(
        page,
        table,
        &tr!(lang, "time|moves|date", "用时|步数|日期"),
        &tr!(lang, "{subject} time", "{subject} 用时"),
        cells,
    );
    say!(
        page,
        "A game has no time if ten of its moves arrive faster than a hand makes them.",
        "若连续十步送达得比人手还快，该局不计时。"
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
    tables::ranking(
        page,
        table,
        &tr!(page.voice.lang, "points|solved|perfect", "积分|通关|最优"),
        subject,
        cells,
    );
}

pub fn replay(page: &mut Page<'_>, Replay { name, level, path, cost, is_live, .. }: &Replay) {
    let (layout, title) = (level.layout(), phrases::level(page.voice, level));
    board::position(page, layout, layout.start());
    if !is_live {
        board::each_move(page, layout, layout.start(), path);
    }
    let moves = phrases::amount(page.voice.lang, Counts::of(path).moves, Metric::Moves);
    say!(page, "{name} solved {title} in {moves}:", "{name} 用 {moves}解开了 {title}：");
    page.paragraph(&notation::write(layout, path));
    coach::sentences::write_cost(page, *cost);
    if *is_live {
        say!(
            page,
            "It now runs at the speed it was played. Enter stops it.",
            "下面按原速回放，按回车停止。"
        );
    }
}

pub fn stats(page: &mut Page<'_>, Profile { name, stats, modes, insight, .. }: &Profile) {
    let Stats { dailies, score, rank, .. } = stats;
    let lang = page.voice.lang;
    let or_dash = |value: Option<String>| value.unwrap_or_else(|| "-".to_owned());
    let points = phrases::points(score.points);

    let mut rows = vec![
        [tr!(lang, "  layouts solved", "  通关"), score.solved.to_string()],
        [tr!(lang, "  perfect solves", "  达到最优"), score.perfect.to_string()],
        [
            tr!(lang, "  mean efficiency", "  平均效率"),
            or_dash(phrases::mean_efficiency(*score).map(|share| format!("{share}%"))),
        ],
        [
            tr!(lang, "  points", "  积分"),
            or_dash(
                rank.map(|rank| tr!(lang, "{points} (rank {rank})", "{points} (第 {rank} 名)")),
            ),
        ],
        [tr!(lang, "  dailies solved", "  每日一题通关"), dailies.to_string()],
    ];
    rows.extend(modes.rows(lang).into_iter().map(|(label, value)| [label, or_dash(value)]));
    match modes.league {
        League::People => page.line(name.as_str()),
        League::Programs => say!(page, "{name} (a program)", "{name} (机器人)"),
    }
    page.table("<<", &rows.into_iter().map(Vec::from).collect::<Vec<_>>());
    modes.write_charts(page);
    if let Some(insight) = insight {
        page.paragraph(&insight.sentence(lang));
    }
}
