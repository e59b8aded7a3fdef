//! A contest's web page, made to be shown at the front of a classroom.

use std::net::IpAddr;
use std::time::Duration;

use askama::Template;

use super::record::{ContestSummary, Phase};
use crate::leaderboard::{Rankings, Row, Scope};
use crate::puzzle::Metric;
use crate::render::html::{self, Chart, HtmlTable, Link, PageContext};
use crate::render::{phrases, tr};
use crate::scores;
use crate::session::{Context, Refusal};

/// The most players on one page, which is as many as can be read from the back of a room.
const PAGE_ROWS: usize = 60;

/// A column of the table takes this many rows before another is begun.
const COLUMN_ROWS: usize = 16;
const MOST_COLUMNS: usize = 3;

#[derive(Template)]
#[template(path = "contest.html")]
pub struct ContestPage<'a> {
    frame: PageContext<'a>,
    title: String,
    state: String,
    ladder: HtmlTable<'a>,
    /// How many columns the table is set in.
    columns: usize,
    /// How to join the contest, or `None` once it is over.
    invitation: Option<Invitation>,
    /// Whether the page refreshes itself.
    is_live: bool,
    boards: Vec<BoardSection>,
}

struct Invitation {
    path: String,
    command: String,
    /// Whether the page was opened by an address that works only on its own computer. It then has no QR code.
    is_local: bool,
    qr_code: Option<(i32, String)>,
}

struct BoardSection {
    link: Link,
    optimum: String,
    chart: Option<Chart>,
}

impl<'a> ContestPage<'a> {
    /// Builds page number `page` of the contest's table, narrowed to `scope`.
    pub async fn new(
        frame: PageContext<'a>,
        cx: Context<'_>,
        summary: &ContestSummary,
        (scope, page): (Scope, usize),
        is_live: bool,
    ) -> Result<Self, Refusal> {
        let (ContestSummary { id, phase, ends, .. }, lang) = (summary, frame.lang);
        let [wait, left] = [summary.wait, summary.left].map(|time| phrases::span(lang, time));
        let contest = super::find(cx, None, Some(id.as_str()))?;
        let (serial, scope) = (contest.serial, super::scope_of(cx.services, &contest, scope));
        let read = move |rankings: &Rankings| rankings.top_contest(serial, PAGE_ROWS, page, &scope);
        let mut ladder = HtmlTable::ranking(
            frame,
            &cx.services.leaderboard.query(read).await?,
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
        let columns = ladder.lines.len().div_ceil(COLUMN_ROWS).clamp(1, MOST_COLUMNS);
        ladder.column_rows = ladder.lines.len().div_ceil(columns).max(1);
        let invitation = (*phase != Phase::Over).then(|| {
            let path = html::path("contest", id.as_str());
            let (link, is_local) =
                (format!("{}://{}{path}", frame.scheme, frame.authority), is_local(frame.host));
            let qr_code = html::qr_code(&link).filter(|_| !is_local);
            Invitation {
                path, command: tr!(lang, "contest {id}", "竞赛 {id}"), is_local, qr_code
            }
        });
        let mut boards = Vec::new();
        let levels =
            (!contest.hides_boards(cx.now.wall)).then(|| super::visible(cx).levels(&contest));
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
            Phase::Over => {
                let ends = frame.zone.to_the_second(*ends);
                tr!(lang, "Ended {ends}", "已于 {ends} 结束")
            }
        };
        let title = tr!(lang, "Contest {id}", "竞赛 {id}");
        Ok(Self { frame, title, state, ladder, columns, invitation, is_live, boards })
    }
}

/// Returns whether `host` means the computer that it is typed on.
fn is_local(host: &str) -> bool {
    let is_own_address =
        |address: IpAddr| address.to_canonical().is_loopback() || address.is_unspecified();
    host.parse().is_ok_and(is_own_address)
        || host
            .trim_end_matches('.')
            .rsplit('.')
            .next()
            .is_some_and(|last| last.eq_ignore_ascii_case("localhost"))
}
