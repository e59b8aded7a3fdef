//! The page of a layout, a pack or any other ranking.

use askama::Template;

use super::figures::{Chart, Sketch};
use super::ladder::{HtmlTable, Line, gap, known};
use super::{Figure, Link, PageContext, path};
use crate::catalog::Level;
use crate::leaderboard::{Row, Score, Table};
use crate::model::{Best, Grade, League, LevelId, Par};
use crate::puzzle::Metric;
use crate::session::{LevelRecord, Refusal, Reply, Viewer};
use crate::view::page::tr;
use crate::view::{Voice, phrases};

#[derive(Template)]
#[template(path = "table.html")]
pub struct TablePage<'a> {
    frame: PageContext<'a>,
    title: String,
    about: String,
    tabs: Vec<Link>,
    board: Option<Board>,
    ladder: HtmlTable<'a>,
    /// Other cuts of the same ranking.
    variants: Vec<Link>,
    /// The layouts that its points are from.
    layouts: Option<HtmlTable<'a>>,
}

struct Board {
    sketch: Sketch,
    figures: Vec<Figure>,
    play: String,
    chart: Option<Chart>,
}

impl<'a> TablePage<'a> {
    /// `reply` is one to `top`.
    pub async fn new(
        frame: PageContext<'a>,
        viewer: &Viewer,
        reply: &Reply,
    ) -> Result<Self, Refusal> {
        let page = |[english, chinese]: [&str; 2], about: [&str; 2], ladder| Self {
            frame,
            title: frame.t(english, chinese).to_owned(),
            about: frame.t(about[0], about[1]).to_owned(),
            tabs: tabs(frame, viewer),
            board: None,
            ladder,
            variants: Vec::new(),
            layouts: None,
        };
        let points =
            ["Each layout gives 100 × optimum ÷ moves.", "每关得分为 100 × 最优步数 ÷ 所用步数。"];
        let leagues = |id: &str| {
            let links = [(frame.t("People", "人类"), ""), (frame.t("Programs", "机器人"), "/bots")];
            links.map(|(label, rest)| tab(frame, label, format!("/top/{id}{rest}")))
        };
        Ok(match reply {
            Reply::Top { level, metric, table } => {
                let (name, author) = (
                    frame.name_of(level),
                    level.author.as_ref().map_or("", |author| author.as_str()),
                );
                let counts = [
                    (Metric::Moves, frame.t("By moves", "按步数")),
                    (Metric::Steps, frame.t("By steps", "按格数")),
                ];
                let variant = |(by, label): (Metric, &str)| Link {
                    is_current: by == *metric,
                    ..Link::new(label, format!("?by={}", by.word()))
                };
                Self {
                    board: Some(board(frame, viewer, level, *metric, table.players).await?),
                    variants: counts.map(variant).into(),
                    ..page([&name; 2], [author; 2], results(frame, level, *metric, table))
                }
            }
            Reply::TopAll(table) => Self {
                layouts: Some(records(frame, viewer, None).await?),
                ..page(["Leaderboard", "总排行"], points, scores(frame, table))
            },
            Reply::TopPack(pack, table) => Self {
                layouts: Some(records(frame, viewer, Some(&pack.id)).await?),
                ..page(
                    [phrases::name(Voice::speaking(frame.lang), pack); 2],
                    points,
                    scores(frame, table),
                )
            },
            Reply::TopRace(table) => {
                let ladder = HtmlTable::ranking(
                    frame,
                    table,
                    ["Rating|Wins|Races", "等级分|胜场|场次"],
                    |Row { entry, .. }| {
                        vec![
                            Link::plain(entry.shown()),
                            Link::plain(entry.wins),
                            Link::plain(entry.races),
                        ]
                    },
                );
                page(
                    ["Race ratings", "比赛等级分"],
                    ["From races between players with names.", "来自有名字的玩家之间的比赛。"],
                    ladder,
                )
            }
            Reply::TopPuzzle(_, table) => {
                let ladder = HtmlTable::ranking(
                    frame,
                    table,
                    ["Rating|Puzzles", "等级分|题数"],
                    |Row { entry, .. }| {
                        vec![Link::plain(entry.shown()), Link::plain(entry.puzzles)]
                    },
                );
                let about = ["From one attempt at each new board.", "每道新题只有一次机会。"];
                Self {
                    variants: leagues("puzzle").into(),
                    ..page(["Puzzle ratings", "计分题等级分"], about, ladder)
                }
            }
            Reply::TopSprint { league, is_all_time, sprints } => {
                let ladder = HtmlTable::ranking(
                    frame,
                    &sprints.table,
                    ["Solved|Best ever|Date", "解出|历史最好|日期"],
                    |Row { entry, .. }| {
                        vec![
                            Link::plain(entry.score.solved),
                            Link::plain(entry.best),
                            Link::plain(entry.score.at.day()),
                        ]
                    },
                );
                let about = if *is_all_time {
                    ["Of all time.", "历史总榜。"]
                } else {
                    ["This week, from Monday UTC.", "本周成绩，从 UTC 周一算起。"]
                };
                let bots = if *league == League::Programs { "/bots" } else { "" };
                let ever =
                    tab(frame, frame.t("All time", "历史总榜"), format!("/top/sprint/all{bots}"));
                Self {
                    variants: leagues("sprint").into_iter().chain([ever]).collect(),
                    ..page(["Sprints", "冲刺排行"], about, ladder)
                }
            }
            _ => return Err(Refusal::NotRanked),
        })
    }
}

fn tab(frame: PageContext<'_>, label: &str, href: String) -> Link {
    Link { is_current: href == frame.path, ..Link::new(label, href) }
}

fn tabs(frame: PageContext<'_>, viewer: &Viewer) -> Vec<Link> {
    let tables = [
        ("/top", "Overall", "总榜"),
        ("/top/daily", "Daily", "每日"),
        ("/top/daily-easy", "Easy daily", "每日简单"),
        ("/top/puzzle", "Puzzles", "计分题"),
        ("/top/sprint", "Sprints", "冲刺"),
        ("/top/race", "Races", "比赛"),
    ];
    let mut tabs =
        Vec::from(tables.map(|(href, english, chinese)| {
            tab(frame, frame.t(english, chinese), href.to_owned())
        }));
    let (packs, contests) = viewer.packs_and_contests();
    let voice = Voice::speaking(frame.lang);
    tabs.extend(
        packs
            .iter()
            .map(|pack| tab(frame, phrases::name(voice, pack), path("top", pack.id.as_str()))),
    );
    tabs.extend(contests.iter().map(|id| {
        tab(frame, &tr!(frame.lang, "Contest {id}", "竞赛 {id}"), path("top/contest", id.as_str()))
    }));
    tabs
}

async fn board(
    frame: PageContext<'_>,
    viewer: &Viewer,
    level: &Level,
    metric: Metric,
    players: usize,
) -> Result<Board, Refusal> {
    let (optimum, best) = (level.optimum.counts(), level.optimum.best_known().unwrap_or_default());
    let figures = [
        Figure::new(optimum.moves, frame.t("optimal moves", "最优步数")),
        Figure::new(optimum.steps, frame.t("optimal steps", "最优格数")),
        Figure::new(best.moves, frame.t("moves, the best known", "已知最少步数")),
        Figure::new(best.steps, frame.t("steps, the best known", "已知最少格数")),
        Figure::new(Some(players), frame.t("have solved it", "人已过关")),
    ];
    let by = phrases::metric(frame.lang, metric);
    let caption = tr!(frame.lang, "Players by their fewest {by}", "按最少{by}统计的人数");
    Ok(Board {
        sketch: Sketch::new(level.layout()),
        figures: figures.into_iter().flatten().collect(),
        play: match level.kind.daily() {
            Some(daily) if daily.grade == Grade::Easy => format!("/daily/easy/{}", daily.day),
            Some(daily) => format!("/daily/{}", daily.day),
            None => path("play", level.id.as_str()),
        },
        chart: Chart::new(&viewer.histogram(level, metric).await?, caption),
    })
}

fn results<'a>(
    frame: PageContext<'a>,
    level: &Level,
    metric: Metric,
    table: &Table<Best>,
) -> HtmlTable<'a> {
    let (other, headings) = match metric {
        Metric::Moves => {
            (Metric::Steps, ["Moves|Over|Steps|Time|Date", "步数|多走|格数|用时|日期"])
        }
        Metric::Steps => {
            (Metric::Moves, ["Steps|Over|Moves|Time|Date", "格数|多走|步数|用时|日期"])
        }
    };
    let par = level.optimum.par(metric);
    let day = level.kind.daily().map(|daily| format!("/{}", daily.day)).unwrap_or_default();
    let mut ladder = HtmlTable::ranking(frame, table, headings, |Row { name, entry, .. }| {
        // What can be replayed is the best game by moves.
        let replay =
            (metric == Metric::Moves).then(|| path("replay", &format!("{name}/{}{day}", level.id)));
        vec![
            Link::new(entry.counts[metric], replay.unwrap_or_default()),
            gap(entry.counts[metric], par.map(Par::length)),
            Link::plain(entry.counts[other]),
            Link::plain(phrases::millis(entry.millis)),
            Link::plain(entry.at.day()),
        ]
    });
    let mut cells = vec![
        Link::default(),
        Link::plain(match par {
            Some(Par::BestKnown(_)) => frame.t("The best known", "已知最少"),
            Some(Par::Optimal(_)) | None => frame.t("The optimum", "最优解"),
        }),
        known(par.map(Par::length)),
    ];
    cells.resize_with(ladder.headings.len(), Link::default);
    ladder.lines.insert(0, Line { class: "optimum", cells });
    ladder
}

fn scores<'a>(frame: PageContext<'a>, table: &Table<Score>) -> HtmlTable<'a> {
    HtmlTable::ranking(
        frame,
        table,
        ["Points|Solved|Perfect", "积分|过关|最优"],
        |Row { entry, .. }| {
            vec![
                Link::plain(phrases::points(entry.points)),
                Link::plain(entry.solved),
                Link::plain(entry.perfect),
            ]
        },
    )
}

async fn records<'a>(
    frame: PageContext<'a>,
    viewer: &Viewer,
    pack: Option<&LevelId>,
) -> Result<HtmlTable<'a>, Refusal> {
    let row = |(number, LevelRecord { level, leader }): (usize, LevelRecord)| {
        let (best, players) = leader.unzip();
        vec![
            Link::plain(number),
            Link::new(frame.name_of(&level), path("top", level.id.as_str())),
            Link::plain(phrases::par_figure(level.optimum.par(Metric::Moves))),
            best.as_ref().map(|best| Link::plain(best.entry.counts.moves)).unwrap_or_default(),
            best.map(|Row { name, .. }| Link::new(&name, path("player", name.as_str())))
                .unwrap_or_default(),
            Link::plain(players.unwrap_or(0)),
        ]
    };
    let headings = ["No.|Layout|Optimum|Record|Held by|Players", "序号|关卡|最优|纪录|保持者|人数"];
    Ok(HtmlTable::listing(frame, headings, (1..).zip(viewer.records(pack).await?).map(row)))
}
