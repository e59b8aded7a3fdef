//! A player's page.

use askama::Template;

use super::replay_link;
use crate::leaderboard::Histogram;
use crate::model::{Measure, Name, Par};
use crate::net::web::viewer::Viewer;
use crate::play::LevelRow;
use crate::puzzle::Metric;
use crate::render::html::{Chart, Figure, HtmlTable, Link, PageContext, Trend, gap, path};
use crate::render::phrases;
use crate::scores::{Profile, ScoresRefusal, ScoresReply};
use crate::session::Refusal;

#[derive(Template)]
#[template(path = "player.html")]
pub struct PlayerPage<'a> {
    frame: PageContext<'a>,
    name: Name,
    figures: Vec<Figure>,
    rating: Option<Trend>,
    dailies: Option<Chart>,
    chart: Option<Chart>,
    results: HtmlTable<'a>,
}

impl<'a> PlayerPage<'a> {
    pub async fn new(
        frame: PageContext<'a>,
        viewer: &Viewer,
        typed: &str,
    ) -> Result<Self, Refusal> {
        let ScoresReply::Stats(profile) = viewer.stats(typed).await? else {
            return Err(ScoresRefusal::NotRanked.into());
        };
        let Profile { id, name, stats, modes, .. } = *profile;
        let figures = [
            Figure::new(Some(phrases::points(stats.score.points)), frame.t("points", "积分")),
            Figure::new(stats.rank, frame.t("rank", "名次")),
            Figure::new(Some(stats.score.solved), frame.t("layouts solved", "过关")),
            Figure::new(Some(stats.score.perfect), frame.t("perfect", "最优")),
            Figure::new(Some(stats.dailies), frame.t("dailies solved", "每日一题过关")),
        ];
        let figures = figures.into_iter().chain(modes.figures(frame)).flatten().collect();
        let solved = viewer.solved_by(id).await?;
        let over = |LevelRow { level, best, .. }: &LevelRow| {
            (*best)?.checked_sub(level.optimum.counts().moves?)
        };
        let caption = frame.t("Layouts by moves over the optimum", "按比最优多走的步数统计的关数");
        let chart = Chart::new(
            &Histogram::of(solved.iter().filter_map(over).collect()),
            caption.to_owned(),
        );
        let row = |LevelRow { level, best, .. }: &LevelRow| {
            let (best, par) = (best.unwrap_or_default(), level.optimum.par(Metric::Moves));
            vec![
                gap(best, par.map(Par::length)),
                Link::new(frame.name_of(level), path("top", level.id.as_str())),
                Link::plain(best),
                Link::plain(phrases::par_figure(par)),
                replay_link(frame, viewer, &name, level, Measure::Moves),
            ]
        };
        let results = HtmlTable::listing(
            frame,
            ["Over|Layout|Moves|Optimum|Game", "多走|关卡|步数|最优|对局"],
            solved.iter().map(row),
        );
        let results = HtmlTable { ends_in_links: true, ..results };
        let (rating, dailies) = modes.charts(frame);
        Ok(Self { frame, name, figures, rating, dailies, chart, results })
    }
}
