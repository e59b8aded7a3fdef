//! The pieces' colours, from the 256 that terminals have. A piece's colour depends on its shape.

use crate::puzzle::Piece;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Palette {
    /// Shades of the face, which tell apart touching pieces of one shape. The first is the default.
    pub faces: [u8; 4],
    /// A darker shade, for the outline.
    pub edge: u8,
}

impl Palette {
    pub fn of(piece: &Piece) -> Self {
        let (faces, edge) = match (piece.goal, piece.shape.extent()) {
            (Some(_), _) => ([203, 210, 167, 204], 124),
            (None, (1, 1)) => ([222, 215, 229, 179], 130),
            (None, (1, _)) => ([114, 150, 72, 157], 28),
            (None, (_, 1)) => ([111, 153, 117, 75], 25),
            _ => ([183, 218, 147, 176], 91),
        };
        Self { faces, edge }
    }
}
