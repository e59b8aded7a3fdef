//! Why a line of moves could not be read, or played.

use crate::formats::notation::NotationError;
use crate::model::Lang;
use crate::puzzle::{Axis, Direction, Label, Layout, MAX_STEPS, Obstacle, Step};
use crate::render::{GameView, Page, phrases, say, tr};
use crate::session::MoveRefusal;

pub fn explain(page: &mut Page<'_>, game: &GameView, refusal: &MoveRefusal) {
    match refusal {
        MoveRefusal::Notation(error) => unreadable(page, error, game.level.layout()),
        MoveRefusal::Blocked { step, obstacle, taken } => {
            blocked(page, game, *step, *obstacle, *taken)
        }
        MoveRefusal::GameOver => game_over(page),
        MoveRefusal::AttemptOver => say!(
            page,
            "This attempt is over. \"solve\" shows the way, and \"restart\" plays the board as practice.",
            "这一局已经结束。输入 \"求解\" 看答案，或输入 \"重来\" 把它当作练习。"
        ),
        MoveRefusal::GameTooLong => say!(
            page,
            "This game has reached the limit of {MAX_STEPS} steps. \"undo\" or \"restart\" to go on.",
            "本局已达到 {MAX_STEPS} 格的上限。请 \"撤销\" 或 \"重来\"。"
        ),
        MoveRefusal::Stale => say!(
            page,
            "That line was meant for another game or an earlier position, so it was not played.",
            "这一行针对的是别的对局或更早的局面，所以没有执行。"
        ),
        MoveRefusal::NothingToUndo => {
            say!(page, "There is no move to undo.", "没有可以撤销的走法。")
        }
        MoveRefusal::NothingToRedo => {
            say!(page, "There is no move to redo.", "没有可以重做的走法。")
        }
    }
}

pub fn game_over(page: &mut Page<'_>) {
    say!(
        page,
        "This game is solved. \"retry\" goes back to a mistake, \"restart\" plays it again, and \"next\" goes on.",
        "本局已经胜利。输入 \"重试\" 回到失误之处，\"重来\" 再玩一次，或输入 \"下一关\" 继续。"
    );
}

fn unreadable(page: &mut Page<'_>, error: &NotationError, layout: &Layout) {
    let lang = page.voice.lang;
    let cause = match error {
        NotationError::Word { word, .. } => tr!(
            lang,
            "'{word}' is neither a piece nor a direction (u, d, l or r).",
            "'{word}' 既不是棋子也不是方向 (上、下、左、右)。"
        ),
        NotationError::NoSuchPiece(piece) => {
            let numbers = layout.pieces().map(|(_, piece)| piece.label.number);
            let (first, last) = (numbers.clone().min().unwrap_or(0), numbers.max().unwrap_or(0));
            tr!(
                lang,
                "There is no piece {piece}. The pieces go from {first} to {last}, and a direction follows, as in \"{last}d\" or \"{last} 2\".",
                "没有 {piece} 这枚棋子。编号从 {first} 到 {last}，后面跟方向，如 \"{last}下\" 或 \"{last} 2\"。"
            )
        }
        NotationError::Ambiguous(glyph) => {
            tr!(lang, "Several pieces are {glyph}; use the number.", "有好几枚 {glyph}，请用编号。")
        }
        NotationError::BadDirection(code) => tr!(
            lang,
            "{code} is not a direction: 1 is up, 2 down, 3 left and 4 right.",
            "{code} 不是方向：1 上，2 下，3 左，4 右。"
        ),
        NotationError::BadDistance(cells) => tr!(
            lang,
            "No piece can go {cells} cells. To move piece {cells}, give it a direction.",
            "棋子不能走 {cells} 格。想走 {cells} 号棋子，请写上方向。"
        ),
        NotationError::GlyphAndNumber(glyph, number) => tr!(
            lang,
            "After {glyph}, {number} could be a piece, a direction or a distance. Write the piece once, then the direction, as in \"7l\" or \"7 left 2\".",
            "{glyph} 后面的 {number} 可能是编号、方向或格数。请先写棋子再写方向，如 \"7左\" 或 \"7左两格\"。"
        ),
        NotationError::PieceOrDirection(letter) => tr!(
            lang,
            "{letter} is both a piece and a direction here. Spell the direction out, as in \"{letter} down\", or use the piece's number.",
            "{letter} 在这里既是棋子又是方向。请写成 \"{letter} 下\" 这样，或者改用编号。"
        ),
        NotationError::NoPiece => tr!(
            lang,
            "Which piece? Put its number first, as in \"6d\".",
            "要走哪枚棋子？请先写编号，如 \"6下\"。"
        ),
        NotationError::NoDirection(id) => {
            let piece = page.voice.label(layout.piece(*id));
            tr!(
                lang,
                "{piece} needs a direction: u, d, l or r.",
                "{piece} 后面缺少方向：上、下、左、右。"
            )
        }
    };
    say!(page, "{cause} Nothing was moved.", "{cause}棋盘没有变动。");
}

fn blocked(page: &mut Page<'_>, game: &GameView, step: Step, obstacle: Obstacle, taken: usize) {
    let (lang, layout) = (page.voice.lang, game.level.layout());
    let (piece, way) =
        (page.voice.label(layout.piece(step.piece)), phrases::direction(lang, step.direction));
    let cause = match obstacle {
        Obstacle::Axis(_) => return bound(page, piece, step.direction, taken),
        Obstacle::Edge => tr!(lang, "it is at the edge of the board", "已到棋盘边缘"),
        Obstacle::Wall => tr!(lang, "a wall is in the way", "有墙挡着"),
        Obstacle::Gate => {
            tr!(lang, "only a goal piece may cross the gate", "是门，只有目标棋子才能通过")
        }
        Obstacle::Piece(other) => {
            let other = page.voice.label(layout.piece(other));
            tr!(lang, "{other} is in the way", "有 {other} 挡着")
        }
    };
    say!(
        page,
        "{piece} cannot go {way}: {cause}.",
        "{piece} 在这个方向被包围了,不能移动：{way}边{cause}。"
    );
    let ways: Vec<_> = game
        .position
        .openings(layout, step.piece)
        .map(|way| phrases::direction(lang, way))
        .collect();
    if taken > 0 {
        played(page, taken);
    } else if !ways.is_empty() {
        let ways = ways.join(if lang == Lang::En { " or " } else { "或向" });
        say!(page, "It can go {ways}.", "它可以向{ways}走。");
    }
}

fn bound(page: &mut Page<'_>, piece: Label, direction: Direction, taken: usize) {
    match Axis::of(direction) {
        Axis::Vertical => say!(
            page,
            "{piece} slides only left and right, as its < > shows.",
            "{piece} 标有 < >，只能左右移动。"
        ),
        Axis::Horizontal => say!(
            page,
            "{piece} slides only up and down, as its ^ v shows.",
            "{piece} 标有 ^ v，只能上下移动。"
        ),
    }
    if taken > 0 {
        played(page, taken);
    }
}

fn played(page: &mut Page<'_>, taken: usize) {
    let nth = taken + 1;
    say!(
        page,
        "That was step {nth} of your line. The steps before it were played.",
        "这是本行的第 {nth} 格，之前的都已走完。"
    );
}
