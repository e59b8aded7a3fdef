//! The web's pages. Their sentences are here and in `templates`.

mod player;
mod table;

pub use player::PlayerPage;
pub use table::TablePage;

use askama::Template;

use super::viewer::Viewer;
use crate::catalog::Level;
use crate::model::{Measure, Name};
use crate::modes;
use crate::render::html::{Link, PageContext, path};
use crate::render::json::ErrorCode;
use crate::session::Refusal;

/// The game's page, which scripts fill in.
#[derive(Template)]
#[template(path = "app.html")]
pub struct App<'a> {
    pub frame: PageContext<'a>,
}

/// An error page.
#[derive(Template)]
#[template(path = "problem.html")]
pub struct Problem<'a> {
    frame: PageContext<'a>,
    cause: &'static str,
}

impl<'a> Problem<'a> {
    pub fn new(frame: PageContext<'a>, refusal: Option<&Refusal>) -> Self {
        let cause = match refusal.map(Refusal::code) {
            Some(ErrorCode::Storage) => {
                frame.t("The server cannot use its database just now", "服务器暂时无法使用数据库")
            }
            Some(ErrorCode::NoSuchPlayer) => frame.t("Nobody has that name", "没有这位玩家"),
            Some(ErrorCode::NoSuchClub) => {
                frame.t("Only its members can see a club's table", "只有成员才能查看社团的排行")
            }
            Some(ErrorCode::NoSuchContest) => frame.t("There is no such contest", "没有这场竞赛"),
            Some(ErrorCode::ContestShut) => {
                frame.t("That board is secret until its contest starts", "这道题在竞赛开始前保密")
            }
            Some(_) => frame.t("There is no such table", "没有这个排行榜"),
            None => frame.t("There is no such page", "没有这个页面"),
        };
        Self { frame, cause }
    }
}

/// Returns the cell that leads to the best game of the player `name` on `level`, unless that is hidden.
fn replay_link(
    frame: PageContext<'_>,
    viewer: &Viewer,
    name: &Name,
    level: &Level,
    by: Measure,
) -> Link {
    if modes::may_show(viewer.cx(), level).is_err() {
        return Link::plain(frame.t("Hidden", "未公开"));
    }
    let day = level.kind.daily().map(|daily| format!("/{}", daily.day)).unwrap_or_default();
    let query = if by == Measure::Time { "?by=time" } else { "" };
    Link::new(
        frame.t("Replay", "回放"),
        path("replay", &format!("{name}/{}{day}", level.id)) + query,
    )
}
