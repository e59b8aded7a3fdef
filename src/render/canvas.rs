//! Draws a position with `+`, `-` and `|`, as box characters are two cells wide on Chinese terminals.
//!
//! Drawing is the largest cost of a move, so it avoids branching on the position, which no
//! processor can predict.

use std::fmt::Write;

use super::palette::Palette;
use super::stencil::{Lettering, Stencil, goal_brackets};
use crate::model::Lang;
use crate::puzzle::{Cell, Direction, Layout, MAX_SIDE, Position, Tile};

/// What fills a cell: a piece's index, or one of these constants. A line separates cells that differ.
const OUTSIDE: u8 = u8::MAX;
const FLOOR: u8 = OUTSIDE - 1;
const WALL: u8 = OUTSIDE - 2;

/// One position, drawn as rows of text.
pub struct Canvas<'a> {
    stencil: &'a Stencil,
    /// The picture, with a byte for each column until wide characters are inserted. A spare cell to the
    /// right and below lets each cell draw only its top and left sides.
    bytes: Vec<u8>,
    /// The background colour of each byte, or 0 for none. Empty if colour is off.
    tints: Vec<u8>,
    /// How far wide characters, which have more bytes than columns, have pushed each row along. Each
    /// cell has two bits, with one set for each extra byte.
    widened: [u64; 2 * MAX_SIDE + 1],
}

pub struct Line<'a> {
    text: &'a str,
    tints: Option<&'a [u8]>,
}

impl<'a> Canvas<'a> {
    /// Draws `position`. Each of `marks` has the cells of a place, and the symbol to put on them.
    pub fn draw(
        stencil: &'a Stencil,
        layout: &Layout,
        position: &Position,
        marks: &[(Vec<Cell>, u8)],
    ) -> Self {
        let mut canvas = Self {
            stencil,
            bytes: vec![b' '; stencil.stride * 2 * (usize::from(layout.height()) + 1)],
            tints: Vec::new(),
            widened: [0; _],
        };
        // A known width turns each short fill into a store or two.
        match stencil.pitch {
            6 => canvas.outline::<6>(layout, position),
            4 => canvas.outline::<4>(layout, position),
            _ => canvas.outline::<3>(layout, position),
        }
        if stencil.voice.has_color {
            canvas.color(layout, position);
        }
        if stencil.has_exit {
            canvas.exit(layout, position);
        } else if !stencil.has_goal_picture {
            canvas.goals(layout);
        }
        for (cells, symbol) in marks {
            canvas.mark(layout, position, cells, *symbol);
        }
        for ((id, _), lettering) in layout.pieces().zip(&stencil.letterings) {
            canvas.letter(position.anchor(id), lettering);
        }
        canvas
    }

    pub fn rows(&self) -> impl Iterator<Item = Line<'_>> {
        // The standard check is several times slower on text with Chinese in it.
        let text = simdutf8::basic::from_utf8(&self.bytes).unwrap_or_default();
        let Stencil { stride, columns, .. } = *self.stencil;
        let starts = (0..text.len().saturating_sub(stride)).step_by(stride);
        starts.zip(&self.widened).map(move |(start, extra)| {
            let end = start + columns + extra.count_ones() as usize;
            Line { text: &text[start..end], tints: self.tints.get(start..end) }
        })
    }

    /// Returns the offset of the first column inside `cell`.
    fn inside(&self, cell: Cell) -> usize {
        let Stencil { stride, pitch, .. } = *self.stencil;
        (2 * usize::from(cell.row) + 1) * stride + usize::from(cell.col) * pitch + 1
    }

    fn outline<const PITCH: usize>(&mut self, layout: &Layout, position: &Position) {
        let mut row_above = [OUTSIDE; MAX_SIDE + 1];
        for (row, rows) in (0..).zip(self.bytes.chunks_exact_mut(2 * self.stencil.stride)) {
            let (tops, middles) = rows.split_at_mut(self.stencil.stride);
            let cells =
                tops.as_chunks_mut::<PITCH>().0.iter_mut().zip(middles.as_chunks_mut::<PITCH>().0);
            let (mut above_left, mut left) = (OUTSIDE, OUTSIDE);
            for (col, ((top, middle), above)) in (0..=layout.width()).zip(cells.zip(&mut row_above))
            {
                let cell = Cell::new(row, col);
                let (floor, mark, dot) = match layout.tile(cell) {
                    None => (OUTSIDE, b' ', b' '),
                    Some(Tile::Wall) => (WALL, b'#', b'#'),
                    Some(Tile::Gate) => (FLOOR, b'~', b'~'),
                    Some(Tile::Open) => (FLOOR, b' ', b'.'),
                };
                let here = position.occupant(layout, cell).map_or(floor, |id| id.index() as u8);
                let above = std::mem::replace(above, here);
                let strokes = if here == WALL { b"#-|+" } else { b" -|+" };
                let stroke = |is_across: bool, is_upright: bool| {
                    strokes[usize::from(is_across) + 2 * usize::from(is_upright)]
                };
                *top = [stroke(here != above, false); PITCH];
                top[0] = stroke(
                    (here != above) | (left != above_left),
                    (here != left) | (above != above_left),
                );
                *middle = [[b' ', mark][usize::from(here == floor)]; PITCH];
                middle[PITCH / 2] = [b' ', dot][usize::from(here == floor)];
                middle[0] = stroke(false, here != left);
                above_left = above;
                left = here;
            }
        }
    }

    /// Colours all that lies within each piece's outline.
    fn color(&mut self, layout: &Layout, position: &Position) {
        let Stencil { stride, pitch, .. } = *self.stencil;
        self.tints = vec![0; self.bytes.len()];
        for (cell, id) in
            layout.cells().filter_map(|cell| Some((cell, position.occupant(layout, cell)?)))
        {
            let is_same = |cell: Cell| position.occupant(layout, cell) == Some(id);
            let (right, below) = (cell.toward(Direction::Right), cell.toward(Direction::Down));
            let (start, color) = (self.inside(cell), Palette::of(layout.piece(id)).faces[0]);
            self.tints[start..][..pitch - usize::from(!is_same(right))].fill(color);
            if is_same(below) {
                let has_corner = is_same(right) && is_same(below.toward(Direction::Right));
                self.tints[start + stride..][..pitch - usize::from(!has_corner)].fill(color);
            }
        }
    }

    fn exit(&mut self, layout: &Layout, position: &Position) {
        let Stencil { stride, pitch, voice, .. } = *self.stencil;
        let left = Cell::new(layout.height() - 1, layout.width() / 2 - 1);
        let (start, length) = (self.inside(left) + stride, 2 * pitch - 1);
        if [left, left.toward(Direction::Right)]
            .iter()
            .all(|&cell| position.occupant(layout, cell).is_none())
        {
            self.bytes[start..][..length].fill(b' ');
            self.bytes[start - 1] = b'+';
            self.bytes[start + length] = b'+';
        }
        let word = start + (length - 4) / 2;
        self.bytes[word - 1..][..6].copy_from_slice(b" exit ");
        if voice.lang == Lang::Zh {
            let row = 2 * usize::from(layout.height());
            self.widen(row, left.col + 1, word + 2, '口');
            self.widen(row, left.col, word, '出');
        }
    }

    fn goals(&mut self, layout: &Layout) {
        for (piece, goal, [left, right]) in goal_brackets(layout) {
            for cell in piece.shape.at(goal) {
                let start = self.inside(cell);
                self.bytes[start] = left;
                self.bytes[start + self.stencil.pitch - 2] = right;
            }
        }
    }

    /// Puts `symbol` at one side of each cell: the side that the label of the piece on it is furthest from.
    fn mark(&mut self, layout: &Layout, position: &Position, cells: &[Cell], symbol: u8) {
        for &cell in cells {
            let piece = position.occupant(layout, cell);
            let is_right =
                piece.is_some() && piece == position.occupant(layout, cell.toward(Direction::Left));
            let offset = self.inside(cell) + if is_right { self.stencil.pitch - 2 } else { 0 };
            self.bytes[offset] = symbol;
        }
    }

    fn letter(&mut self, anchor: Cell, lettering: &Lettering) {
        let row = 2 * usize::from(anchor.row) + 1 + usize::from(lettering.rows_down);
        let col = anchor.col + lettering.first_col;
        let pushed = (self.widened[row] & ((1 << (2 * col)) - 1)).count_ones() as usize;
        let start = self.inside(anchor) + usize::from(lettering.offset) + pushed;
        for (column, &byte) in self.bytes[start..].iter_mut().zip(&lettering.ascii) {
            *column = if byte == 0 { *column } else { byte };
        }
        if let Some(glyph) = lettering.glyph {
            self.widen(row, col, start + usize::from(lettering.digits), glyph);
        }
    }

    /// Writes `glyph` over the two columns at `offset`, for the cell `col` of `row`.
    fn widen(&mut self, row: usize, col: u8, offset: usize, glyph: char) {
        let (length, extra) = (glyph.len_utf8(), glyph.len_utf8().saturating_sub(2));
        let rest = offset..(row + 1) * self.stencil.stride - extra;
        self.bytes.copy_within(rest.clone(), offset + extra);
        glyph.encode_utf8(&mut self.bytes[offset..]);
        if let Some(&color) = self.tints.get(offset) {
            self.tints.copy_within(rest, offset + extra);
            self.tints[offset..][..length].fill(color);
        }
        self.widened[row] |= ((1 << extra) - 1) << (2 * col);
    }
}

impl Line<'_> {
    #[inline]
    pub fn write(self, out: &mut String) {
        match self.tints {
            Some(tints) => write_tinted(out, self.text, tints),
            None => out.push_str(self.text),
        }
    }
}

fn write_tinted(out: &mut String, mut text: &str, tints: &[u8]) {
    for run in tints.chunk_by(|a, b| a == b) {
        let (part, rest) = text.split_at(run.len());
        text = rest;
        match run[0] {
            0 => out.push_str(part),
            color => _ = write!(out, "\x1b[38;5;16;48;5;{color}m{part}\x1b[0m"),
        }
    }
}
