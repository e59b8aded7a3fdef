//! The list of a player's games.

use super::safe_word;
use crate::model::{GameState, Lang, LevelKind};
use crate::play::reply::{GameList, GameRow};
use crate::render::{Page, cells, clip, phrases, say, tables, tr};

/// The columns that are left for a layout, with everything else at its widest.
const LAYOUT_WIDTH: usize = 22;

pub fn games(page: &mut Page<'_>, list: &GameList) {
    let (voice, lang) = (page.voice, page.voice.lang);
    let mut rows = vec![cells(&tr!(
        lang,
        "game|layout|state|moves|optimal|date",
        "对局|关卡|状态|步数|最优|日期"
    ))];
    for GameRow { game, title } in &list.rows {
        let layout = match title.kind {
            LevelKind::Listed | LevelKind::Practice => safe_word(title.id.as_str()),
            _ => phrases::title(voice, title),
        };
        rows.push(vec![
            game.id.to_string(),
            clip(&layout, LAYOUT_WIDTH, voice.charset),
            state(lang, game.state).to_owned(),
            game.counts.moves.to_string(),
            game.optimum.map_or("?".to_owned(), |moves| moves.to_string()),
            page.voice.zone.day(game.played).to_string(),
            if game.is_assisted { tr!(lang, "assisted", "已求助") } else { String::new() },
        ]);
    }
    if !list.rows.is_empty() {
        page.table("<<<>><<", &rows);
        advise(page, &list.rows);
    } else if !list.is_incomplete {
        say!(
            page,
            "You have no games yet. \"next\" starts one.",
            "还没有对局。输入 \"下一关\" 开始一局。"
        );
    }
    if list.is_incomplete {
        say!(
            page,
            "Your latest games are not listed: your address may store no more this hour.",
            "最近的对局没有列出：这一小时你这个地址不能再存储了。"
        );
    }
    tables::page_footer(page, list.page, list.pages, &tr!(lang, "games", "对局"));
}

fn state(lang: Lang, state: GameState) -> &'static str {
    let chinese = match state {
        GameState::Playing => "进行中",
        GameState::Solved => "已解出",
        GameState::Left => "已搁置",
    };
    lang.pick([state.word(), chinese])
}

/// Says how to take up a game, with the newest that can be as the example.
fn advise(page: &mut Page<'_>, rows: &[GameRow]) {
    let newest = |is_solved| {
        rows.iter().map(|row| &row.game).find(|game| (game.state == GameState::Solved) == is_solved)
    };
    if let Some(id) = newest(false).map(|game| game.id) {
        say!(
            page,
            "\"resume game {id}\" goes on with a game.",
            "输入 \"继续 对局 {id}\" 可接着下。"
        );
    }
    if let Some(id) = newest(true).map(|game| game.id) {
        say!(
            page,
            "\"review game {id}\" shows where the moves went.",
            "输入 \"复盘 对局 {id}\" 看看哪里多走了。"
        );
    }
}
