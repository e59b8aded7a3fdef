//! Hints and solutions in words.

use super::page::{Page, say};
use super::phrases;
use crate::formats::notation;
use crate::puzzle::{Metric, Move};
use crate::session::{Body, Cost, GameView};

pub fn advise(page: &mut Page<'_>, body: &Body, game: &GameView) {
    let (lang, layout) = (page.lang, game.level.layout());
    match body {
        Body::Hint { best, remaining, continues, cost } => {
            let typed: String = notation::write(layout, best);
            let spelled: String =
                Move::split(best).map(|one| phrases::spelled_move(lang, layout, one)).collect();
            let left: String = phrases::amount(lang, *remaining, Metric::Moves);
            say!(
                page,
                "Hint: \"{typed}\" ({spelled}). {left} to go at best.",
                "提示：\"{typed}\"（{spelled}）。最少还要 {left}。"
            );
            if *continues {
                say!(
                    page,
                    "It carries on your last move, so your count stays as it is.",
                    "这是接着上一步走，步数不会增加。"
                );
            }
            charge(page, *cost);
        }
        Body::Solution { path, remaining, cost } => {
            let moves: String = phrases::amount(lang, *remaining, Metric::Moves);
            say!(page, "The shortest way from here takes {moves}:", "从这里起最少要 {moves}：");
            page.paragraph(&notation::write(layout, path));
            charge(page, *cost);
        }
        _ => {}
    }
}

pub fn charge(page: &mut Page<'_>, cost: Cost) {
    match cost {
        Cost::Nothing => {}
        Cost::ThisGame { hints_left } => {
            say!(
                page,
                "This game is now assisted and will not be ranked. \"restart\" clears that.",
                "本局现在算求助局，不计入排行。输入 \"重来\" 可清除。"
            );
            if hints_left == 0 {
                say!(
                    page,
                    "One more hint makes all your games on this layout assisted for 24 hours.",
                    "再要一次提示，24 小时内你在本关的对局都会算求助局。"
                );
            }
        }
        Cost::AllDay => say!(
            page,
            "Your games on this layout are assisted, and not ranked, for the next 24 hours.",
            "接下来 24 小时内，你在本关的对局都算求助局，不计入排行。"
        ),
    }
}
