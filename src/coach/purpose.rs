//! What a move is for, as the moves that follow it show.

use std::collections::HashSet;

use crate::puzzle::{Cell, Layout, Move, PieceId, Position, Step, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The move puts a piece on its target or its goal.
    Arrives(PieceId),
    /// The move takes a piece toward its target or its goal.
    Advances(PieceId),
    /// This piece can move soon after, through cells that the move has helped to clear.
    MakesRoomFor(PieceId),
}

impl Purpose {
    /// Returns the purpose of the first move of `way`, which leads to `targets` if there are any.
    pub fn of(layout: &Layout, from: &Position, way: &[Step], targets: &[Target]) -> Option<Self> {
        let (mut position, mut moves) = (from.clone(), Move::split(way));
        let first = moves.next()?;
        let (mut cleared, mover) = (play(layout, &mut position, first), first.piece());
        let aim = |piece: PieceId| {
            let target = targets.iter().find(|target| target.piece == piece);
            target.map(|target| target.anchor).or(layout.piece(piece).goal)
        };
        if let Some(aim) = aim(mover) {
            let away = |at: Cell| at.row.abs_diff(aim.row) + at.col.abs_diff(aim.col);
            match away(position.anchor(mover)) {
                0 => return Some(Self::Arrives(mover)),
                left if left < away(from.anchor(mover)) => return Some(Self::Advances(mover)),
                _ => {}
            }
        }
        // A small piece mostly passes the room on, so it is named only if no larger one uses it.
        let mut small = None;
        for one in moves {
            let (piece, swept) = (one.piece(), play(layout, &mut position, one));
            if !swept.is_disjoint(&cleared) {
                if piece != mover && (layout.piece(piece).shape.area() > 1 || aim(piece).is_some())
                {
                    return Some(Self::MakesRoomFor(piece));
                }
                small = small.or((piece != mover).then_some(piece));
                cleared.extend(swept);
            }
        }
        small.map(Self::MakesRoomFor)
    }
}

/// Plays a move, and returns every cell that the piece has covered on the way.
fn play(layout: &Layout, position: &mut Position, one: Move<'_>) -> HashSet<Cell> {
    let shape = &layout.piece(one.piece()).shape;
    let mut swept: HashSet<_> = shape.at(position.anchor(one.piece())).collect();
    for &step in one.steps() {
        position.slide(layout, step);
        swept.extend(shape.at(position.anchor(step.piece)));
    }
    swept
}
