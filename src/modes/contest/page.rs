//! A contest's web page, made to be shown at the front of a classroom.

use std::time::Duration;

use askama::Template;

use super::record::{ContestSummary, Phase};
use super::table::ContestScore;
use crate::leaderboard::{Row, Table};
use crate::puzzle::Metric;
use crate::render::html::{self, Chart, HtmlTable, Link, PageContext};
use crate::render::{phrases, tr};
use crate::scores;
use crate::session::{Context, Refusal};

#[derive(Template)]
#[template(path = "contest.html")]
pub struct ContestPage<'a> {
    frame: PageContext<'a>,
    title: String,
    state: String,
    ladder: HtmlTable<'a>,
    /// How to join the contest, or `None` once it is over.
    invitation: Option<Invitation>,
    /// Whether the page refreshes itself.
    is_live: bool,
    boards: Vec<BoardSection>,
}

struct Invitation {
    path: String,
    command: String,
    qr_code: Option<(i32, String)>,
}

struct BoardSection {
    link: Link,
    optimum: String,
    chart: Option<Chart>,
}

impl<'a> ContestPage<'a> {
    pub async fn new(
        frame: PageContext<'a>,
        cx: Context<'_>,
        summary: &ContestSummary,
        table: &Table<ContestScore>,
        is_live: bool,
    ) -> Result<Self, Refusal> {
        let (ContestSummary { id, phase, ends, .. }, lang) = (summary, frame.lang);
        let [wait, left] = [summary.wait, summary.left].map(|time| phrases::span(lang, time));
        let ladder = HtmlTable::ranking(
            frame,
            table,
            ["Points|Solved|Time", "积分|解出|用时"],
            |Row { entry, .. }| {
                let time = phrases::span(lang, Duration::from_millis(entry.millis.unsigned_abs()));
                vec![
                    Link::plain(phrases::points(entry.score.points)),
                    Link::plain(entry.score.solved),
                    Link::plain(time),
                ]
            },
        );
        let invitation = (*phase != Phase::Over).then(|| {
            let path = html::path("contest", id.as_str());
            let qr_code = html::qr_code(&format!("{}://{}{path}", frame.scheme, frame.authority));
            Invitation { path, command: tr!(lang, "contest {id}", "竞赛 {id}"), qr_code }
        });
        let mut boards = Vec::new();
        let contest = super::find(cx, None, Some(id.as_str()))?;
        let levels = (!contest.hides_boards(cx.now.wall))
            .then(|| cx.services.modes.contests.levels(&contest));
        for level in levels.iter().flat_map(|levels| levels.iter()) {
            let optimum = phrases::amount(lang, level.difficulty(), Metric::Moves);
            let caption = frame
                .t("All who have solved it, by their fewest moves", "所有过关者，按最少步数统计");
            boards.push(BoardSection {
                link: Link::new(frame.name_of(level), html::path("top", level.id.as_str())),
                optimum: tr!(lang, "The optimum is {optimum}.", "最优解为 {optimum}。"),
                chart: Chart::new(
                    &scores::histogram(cx, level, Metric::Moves).await?,
                    caption.to_owned(),
                ),
            });
        }
        let state = match phase {
            Phase::Coming => tr!(lang, "Starts in {wait}", "{wait} 后开始"),
            Phase::Open => tr!(lang, "{left} left", "剩余 {left}"),
            Phase::Over => tr!(lang, "Ended {ends} UTC", "已于 {ends} (UTC) 结束"),
        };
        let title = tr!(lang, "Contest {id}", "竞赛 {id}");
        Ok(Self { frame, title, state, ladder, invitation, is_live, boards })
    }
}
