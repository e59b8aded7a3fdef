//! A contest's page, for the front of a room.

use std::time::Duration;

use askama::Template;

use super::figures::{Chart, qr_code};
use super::ladder::HtmlTable;
use super::{Link, PageContext, path};
use crate::leaderboard::{ContestScore, Row, Table};
use crate::model::{ContestSummary, Phase};
use crate::puzzle::Metric;
use crate::session::{Refusal, Viewer};
use crate::view::page::tr;
use crate::view::phrases;

#[derive(Template)]
#[template(path = "contest.html")]
pub struct ContestPage<'a> {
    frame: PageContext<'a>,
    title: String,
    state: String,
    ladder: HtmlTable<'a>,
    /// Until it is over.
    invitation: Option<Invitation>,
    /// Whether it refreshes itself.
    is_live: bool,
    boards: Vec<Board>,
}

struct Invitation {
    path: String,
    command: String,
    qr_code: Option<(i32, String)>,
}

struct Board {
    link: Link,
    optimum: String,
    chart: Option<Chart>,
}

impl<'a> ContestPage<'a> {
    pub async fn new(
        frame: PageContext<'a>,
        viewer: &Viewer,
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
            let path = path("contest", id.as_str());
            let qr_code = qr_code(&format!("{}://{}{path}", frame.scheme, frame.authority));
            Invitation { path, command: tr!(lang, "contest {id}", "竞赛 {id}"), qr_code }
        });
        let mut boards = Vec::new();
        for level in viewer.boards_of(id)? {
            let optimum = phrases::amount(lang, level.difficulty(), Metric::Moves);
            let caption = frame
                .t("All who have solved it, by their fewest moves", "所有过关者，按最少步数统计");
            boards.push(Board {
                link: Link::new(frame.name_of(&level), path("top", level.id.as_str())),
                optimum: tr!(lang, "The optimum is {optimum}.", "最优解为 {optimum}。"),
                chart: Chart::new(
                    &viewer.histogram(&level, Metric::Moves).await?,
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
