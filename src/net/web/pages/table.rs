//! The page of a layout, a pack or any other ranking.

use askama::Template;

use super::replay_link;
use crate::catalog::Level;
use crate::commands::Reply;
use crate::leaderboard::{Row, Score, Table};
use crate::model::{Best, Grade, LevelId, Measure, Par};
use crate::modes;
use crate::net::web::viewer::{LevelRecord, Viewer};
use crate::puzzle::Metric;
use crate::render::html::{
    self, Chart, Figure, HtmlRow, HtmlTable, Link, PageContext, RankingPage, Sketch, gap, known,
    path,
};
use crate::render::{Voice, phrases, tr};
use crate::scores::{self, ScoresRefusal, ScoresReply};
use crate::session::Refusal;

#[derive(Template)]
#[template(path = "table.html")]
pub struct TablePage<'a> {
    frame: PageContext<'a>,
    title: String,
    about: String,
    tabs: Vec<Link>,
    board: Option<BoardSection>,
    ladder: HtmlTable<'a>,
    /// Links to other views of the same ranking.
    variants: Vec<Link>,
    /// Links that narrow the ranking to each of the viewer's clubs.
    clubs: Vec<Link>,
    /// The layouts that the ranking's points come from.
    layouts: Option<HtmlTable<'a>>,
}

struct BoardSection {
    sketch: Sketch,
    figures: Vec<Figure>,
    /// The player with the fewest moves, and how many those are.
    record: Option<(Link, String)>,
    /// Why the games cannot be replayed, or nothing if they can.
    secrecy: &'static str,
    play: String,
    chart: Option<Chart>,
}

impl<'a> TablePage<'a> {
    /// Builds the page from a reply to `top`.
    pub async fn new(
        frame: PageContext<'a>,
        viewer: &Viewer,
        reply: &Reply,
    ) -> Result<Self, Refusal> {
        let page = |RankingPage { title, about, table, variants }: RankingPage<'a, '_>| Self {
            frame,
            title: frame.lang.pick(title).to_owned(),
            about: frame.lang.pick(about).to_owned(),
            tabs: tabs(frame, viewer),
            board: None,
            ladder: table,
            variants,
            clubs: club_tabs(frame, viewer),
            layouts: None,
        };
        let points = |title: [&str; 2], table| {
            let about = [
                "Each layout gives 100 × optimum ÷ moves.",
                "每关得分为 100 × 最优步数 ÷ 所用步数。",
            ];
            page(RankingPage {
                title,
                about,
                table: points_table(frame, table),
                variants: Vec::new(),
            })
        };
        Ok(match reply {
            Reply::Scores(ScoresReply::Top { level, measure, table }) => {
                let (name, author) = (
                    frame.name_of(level),
                    level.author.as_ref().map_or("", |author| author.as_str()),
                );
                let counts = [
                    (Measure::Moves, frame.t("By moves", "按步数")),
                    (Measure::Steps, frame.t("By steps", "按格数")),
                    (Measure::Time, frame.t("By time", "按用时")),
                ];
                let variant = |(by, label): (Measure, &str)| Link {
                    is_current: by == *measure,
                    ..Link::new(label, frame.choosing("by", by.word()))
                };
                Self {
                    board: Some(board(frame, viewer, level, measure.metric()).await?),
                    ..page(RankingPage {
                        title: [&name; 2],
                        about: [author; 2],
                        table: match measure.metric() {
                            Some(metric) => results(frame, viewer, level, metric, table),
                            None => times(frame, viewer, level, table),
                        },
                        variants: counts.map(variant).into(),
                    })
                }
            }
            Reply::Scores(ScoresReply::TopAll(table)) => Self {
                layouts: Some(records(frame, viewer, None).await?),
                ..points(["Leaderboard", "总排行"], table)
            },
            Reply::Scores(ScoresReply::TopPack(pack, table)) => Self {
                layouts: Some(records(frame, viewer, Some(&pack.id)).await?),
                ..points([phrases::name(Voice::speaking(frame.lang), pack); 2], table)
            },
            Reply::Mode(reply) => page(reply.ranking_page(frame).ok_or(ScoresRefusal::NotRanked)?),
            _ => return Err(ScoresRefusal::NotRanked.into()),
        })
    }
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
    let mut tabs = Vec::from(tables.map(|(href, english, chinese)| {
        html::tab(frame, frame.t(english, chinese), href.to_owned())
    }));
    let (packs, contests) = viewer.packs_and_contests();
    let voice = Voice::speaking(frame.lang);
    tabs.extend(
        packs.iter().map(|pack| {
            html::tab(frame, phrases::name(voice, pack), path("top", pack.id.as_str()))
        }),
    );
    tabs.extend(contests.iter().map(|id| {
        html::tab(
            frame,
            &tr!(frame.lang, "Contest {id}", "竞赛 {id}"),
            path("top/contest", id.as_str()),
        )
    }));
    tabs
}

fn club_tabs(frame: PageContext<'_>, viewer: &Viewer) -> Vec<Link> {
    let cx = viewer.cx();
    let tab = |label: &str, id: String| {
        let chosen = frame.query.split('&').find_map(|pair| pair.strip_prefix("club="));
        Link {
            is_current: chosen.unwrap_or_default() == id,
            ..Link::new(label, frame.choosing("club", id))
        }
    };
    let clubs = cx.clubs().of(cx.player);
    if clubs.is_empty() || cx.clubs().is_hidden(cx.player) {
        return Vec::new();
    }
    let everyone = tab(frame.t("Everyone", "所有人"), String::new());
    [everyone]
        .into_iter()
        .chain(clubs.iter().map(|club| tab(club.name.as_str(), club.id.to_string())))
        .collect()
}

async fn board(
    frame: PageContext<'_>,
    viewer: &Viewer,
    level: &Level,
    metric: Option<Metric>,
) -> Result<BoardSection, Refusal> {
    let (optimum, best) = (level.optimum.counts(), level.optimum.best_known().unwrap_or_default());
    let leader = viewer.cx().services.leaderboard.leaders(vec![level.key()]).await?.pop().flatten();
    let players = leader.as_ref().map_or(0, |&(_, players)| players);
    let figures = [
        Figure::new(optimum.moves, frame.t("optimal moves", "最优步数")),
        Figure::new(optimum.steps, frame.t("optimal steps", "最优格数")),
        Figure::new(best.moves, frame.t("moves, the best known", "已知最少步数")),
        Figure::new(best.steps, frame.t("steps, the best known", "已知最少格数")),
        Figure::new(Some(players), frame.t("have solved it", "人已过关")),
    ];
    let mut chart = None;
    if let Some(metric) = metric {
        let by = phrases::metric(frame.lang, metric);
        let caption = tr!(frame.lang, "Players by their fewest {by}", "按最少{by}统计的人数");
        chart = Chart::new(&scores::histogram(viewer.cx(), level, metric).await?, caption);
    }
    let record = leader.filter(|_| metric.is_some()).map(|(row, _)| {
        let moves = phrases::amount(frame.lang, row.entry.counts.moves, Metric::Moves);
        (html::player_link(frame, &row), moves)
    });
    let secret = [
        "This board is still being played for, so its games can be replayed only once that is over.",
        "这道题还在比赛中，结束后才能回放对局。",
    ];
    Ok(BoardSection {
        record,
        secrecy: match modes::may_show(viewer.cx(), level) {
            Ok(()) => "",
            Err(_) => frame.lang.pick(secret),
        },
        sketch: Sketch::new(level.layout()),
        figures: figures.into_iter().flatten().collect(),
        play: match level.kind.daily() {
            Some(daily) if daily.grade == Grade::Easy => format!("/daily/easy/{}", daily.day),
            Some(daily) => format!("/daily/{}", daily.day),
            None => path("play", level.id.as_str()),
        },
        chart,
    })
}

fn results<'a>(
    frame: PageContext<'a>,
    viewer: &Viewer,
    level: &Level,
    metric: Metric,
    table: &Table<Best>,
) -> HtmlTable<'a> {
    let (other, headings) = match metric {
        Metric::Moves => {
            (Metric::Steps, ["Moves|Over|Steps|Time|Date|Game", "步数|多走|格数|用时|日期|对局"])
        }
        Metric::Steps => {
            (Metric::Moves, ["Steps|Over|Moves|Time|Date", "格数|多走|步数|用时|日期"])
        }
    };
    let par = level.optimum.par(metric);
    // Only a player's best game by moves can be replayed.
    let has_replays = metric == Metric::Moves;
    let mut ladder = HtmlTable::ranking(frame, table, headings, |Row { name, entry, .. }| {
        let figures = [
            Link::plain(entry.counts[metric]),
            gap(entry.counts[metric], par.map(Par::length)),
            Link::plain(entry.counts[other]),
            Link::plain(phrases::time_of(*entry)),
            Link::plain(frame.zone.day(entry.at)),
        ];
        figures
            .into_iter()
            .chain(has_replays.then(|| replay_link(frame, viewer, name, level, Measure::Moves)))
            .collect()
    });
    ladder.ends_in_links = has_replays;
    let mut cells = vec![
        Link::default(),
        Link::plain(match par {
            Some(Par::BestKnown(_)) => frame.t("The best known", "已知最少"),
            Some(Par::Optimal(_)) | None => frame.t("The optimum", "最优解"),
        }),
        known(par.map(Par::length)),
    ];
    cells.resize_with(ladder.headings.len(), Link::default);
    ladder.lines.insert(0, HtmlRow { class: "optimum", cells });
    ladder
}

fn times<'a>(
    frame: PageContext<'a>,
    viewer: &Viewer,
    level: &Level,
    table: &Table<Best>,
) -> HtmlTable<'a> {
    let headings = ["Time|Moves|Date|Game", "用时|步数|日期|对局"];
    let ladder = HtmlTable::ranking(frame, table, headings, |Row { name, entry, .. }| {
        vec![
            Link::plain(phrases::stopwatch(entry.millis)),
            Link::plain(entry.counts.moves),
            Link::plain(frame.zone.day(entry.at)),
            replay_link(frame, viewer, name, level, Measure::Time),
        ]
    });
    HtmlTable { ends_in_links: true, ..ladder }
}

fn points_table<'a>(frame: PageContext<'a>, table: &Table<Score>) -> HtmlTable<'a> {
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
            best.as_ref().map(|best| Link::plain(best.entry.counts.moves)).unwrap_or_default(),
            best.map(|best| html::player_link(frame, &best)).unwrap_or_default(),
            Link::plain(phrases::par_figure(level.optimum.par(Metric::Moves))),
            Link::plain(players.unwrap_or(0)),
        ]
    };
    let headings = ["No.|Layout|Record|Held by|Optimum|Players", "序号|关卡|纪录|保持者|最优|人数"];
    Ok(HtmlTable::listing(frame, headings, (1..).zip(viewer.records(pack).await?).map(row)))
}
