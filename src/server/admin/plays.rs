//! How each layout fares: the games begun, finished and given up.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;
use tokio::task::block_in_place;

use crate::catalog::Level;
use crate::model::{LevelId, Plays};
use crate::render::AdminReply;
use crate::session::Services;

#[derive(Serialize)]
struct PlaysRow<'a> {
    id: &'a LevelId,
    optimal: Option<u32>,
    began: u32,
    finished: u32,
    gave_up: u32,
    playing: u32,
}

/// Lists the counts of games for each layout. The text leaves out layouts that nobody has begun.
pub async fn list(services: &Services) -> anyhow::Result<AdminReply> {
    let plays = services.store.plays().await?;
    block_in_place(|| {
        let mut playing_by_level = HashMap::new();
        for summary in services.presence.list(1, usize::MAX, |_| true).rows {
            *playing_by_level.entry(summary.key).or_default() +=
                u32::from(summary.moves > 0 && !summary.is_solved);
        }
        let levels = levels(services);
        let rows = levels.iter().map(|level| {
            let Plays { began, finished } =
                plays.get(&level.subject.fingerprint).copied().unwrap_or_default();
            let playing = playing_by_level.get(&level.key()).copied().unwrap_or(0);
            let gave_up = began.saturating_sub(finished).saturating_sub(playing);
            PlaysRow {
                id: &level.id,
                optimal: level.optimum.counts().moves,
                began,
                finished,
                gave_up,
                playing,
            }
        });
        let rows: Vec<_> = rows.collect();
        let line = |PlaysRow { id, began, finished, gave_up, playing, .. }: &PlaysRow<'_>| {
            format!("{began:>7}{finished:>10}{gave_up:>9}{playing:>9}  {id}\n")
        };
        let lines: Vec<_> = rows.iter().filter(|row| row.began > 0).map(line).collect();
        let (begun, all, lines) = (lines.len(), rows.len(), lines.concat());
        let text = format!(
            "  began  finished  gave up  playing  layout\n{lines}{begun} of {all} layouts have been played"
        );
        Ok(AdminReply::done(text).with_rows(rows))
    })
}

/// Returns the levels on offer, and the boards dealt for contests that no longer hide them.
fn levels(services: &Services) -> Vec<Arc<Level>> {
    let (mut levels, now) = (services.catalog.snapshot().levels.clone(), services.clock.now().wall);
    for contest in services
        .modes
        .contests
        .of(None)
        .all()
        .iter()
        .filter(|contest| contest.is_fresh && !contest.hides_boards(now))
    {
        levels.extend_from_slice(&services.modes.contests.of(None).levels(contest));
    }
    levels
}
