//! Draws the board as solid blocks. Outlines and symbols say all that the colours do.

use unicode_width::UnicodeWidthStr;

use super::cells::{Buffer, PLAIN, Rect, Style};
use crate::model::Lang;
use crate::puzzle::{Cell, Direction, Label, Layout, Piece, PieceId, Position, Tile};
use crate::render::stencil::{goal_brackets, has_exit, plain_label};
use crate::render::{Palette, Voice, tr};

/// Columns and rows for one cell, largest first.
const CELL_SIZES: [(u16, u16); 4] = [(10, 4), (8, 3), (6, 2), (4, 2)];
const INK: u8 = 16;
const FRAME: Style = PLAIN.fg(244);
const MARK: Style = PLAIN.fg(35).bold();

/// Where the board is on the screen, and which part of it shows.
#[derive(Default)]
pub struct Viewport {
    /// The area inside the frame.
    area: Rect,
    cell_size: (u16, u16),
    first: Cell,
}

impl Viewport {
    /// Fits the board and its frame in `room`, scrolled so that `focus` shows.
    pub fn fit(&mut self, room: Rect, layout: &Layout, focus: Cell) {
        let (across, down) = (room.width.saturating_sub(2), room.height.saturating_sub(2));
        let (columns, rows) = (u16::from(layout.width()), u16::from(layout.height()));
        let fits =
            |&(width, height): &(u16, u16)| width * columns <= across && height * rows <= down;
        let (width, height) = CELL_SIZES.into_iter().find(fits).unwrap_or(CELL_SIZES[3]);
        let (shown_columns, shown_rows) = (columns.min(across / width), rows.min(down / height));
        let scroll = |first: u8, focus: u8, shown: u16, all: u16| {
            let (focus, margin) = (u16::from(focus), shown / 3);
            u16::from(first)
                .min(focus.saturating_sub(margin))
                .max((focus + margin + 1).saturating_sub(shown))
                .min(all - shown) as u8
        };
        self.first = Cell::new(
            scroll(self.first.row, focus.row, shown_rows, rows),
            scroll(self.first.col, focus.col, shown_columns, columns),
        );
        self.cell_size = (width, height);
        self.area = Rect::new(room.x + 1, room.y + 1, shown_columns * width, shown_rows * height);
    }

    pub fn right(&self) -> u16 {
        self.area.right() + 1
    }

    pub fn cell_at(&self, column: u16, row: u16) -> Option<Cell> {
        let (width, height) = self.area.contains(column, row).then_some(self.cell_size)?;
        Some(Cell::new(
            self.first.row + ((row - self.area.y) / height) as u8,
            self.first.col + ((column - self.area.x) / width) as u8,
        ))
    }

    pub fn nearest_cell(&self, column: u16, row: u16) -> Option<Cell> {
        let Rect { x, y, .. } = self.area;
        self.cell_at(
            column.min(self.area.right() - 1).max(x),
            row.min(self.area.bottom() - 1).max(y),
        )
    }

    /// Returns the screen position of a cell's top left corner, if it is visible.
    fn corner(&self, cell: Cell) -> Option<(u16, u16)> {
        let column =
            self.area.x + u16::from(cell.col.checked_sub(self.first.col)?) * self.cell_size.0;
        let row = self.area.y + u16::from(cell.row.checked_sub(self.first.row)?) * self.cell_size.1;
        self.area.contains(column, row).then_some((column, row))
    }

    pub fn draw(
        &self,
        buffer: &mut Buffer,
        layout: &Layout,
        position: &Position,
        picked: Option<PieceId>,
        marks: &[(Vec<Cell>, u8)],
        voice: Voice,
    ) {
        let (width, height) = self.cell_size;
        let styles: Vec<_> =
            layout.pieces().map(|(id, _)| face(layout, id, picked == Some(id))).collect();
        let style = |id: PieceId| styles[id.index()];
        for (cell, (left, top)) in
            layout.cells().filter_map(|cell| Some((cell, self.corner(cell)?)))
        {
            let occupant = position.occupant(layout, cell);
            let ends =
                Direction::ALL.map(|way| position.occupant(layout, cell.toward(way)) != occupant);
            for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
                let is_across = (y == 0 && ends[0]) || (y + 1 == height && ends[1]);
                let is_upright = (x == 0 && ends[2]) || (x + 1 == width && ends[3]);
                let (symbol, style) = match (occupant, layout.tile(cell)) {
                    (Some(id), _) => {
                        let side = if x == 0 { "[" } else { "]" };
                        let outline = if picked == occupant {
                            [" ", side, "=", side]
                        } else {
                            [" ", "|", "-", "+"]
                        };
                        (outline[usize::from(is_upright) + 2 * usize::from(is_across)], style(id))
                    }
                    (None, Some(Tile::Wall)) => ("#", FRAME.bg(238)),
                    (None, Some(Tile::Gate)) => ("~", MARK),
                    _ => continue,
                };
                buffer.put(left + x, top + y, symbol, style);
            }
        }
        let goals = goal_brackets(layout).filter(|_| !has_exit(layout));
        let goals = goals.flat_map(|(piece, goal, symbols)| {
            piece.shape.at(goal).map(move |cell| (cell, symbols))
        });
        let targets =
            marks.iter().flat_map(|(cells, symbol)| cells.iter().map(|&cell| (cell, [*symbol; 2])));
        for (cell, symbols) in goals.chain(targets) {
            let [before, after] = symbols.map(|mark| char::from(mark).to_string());
            let Some((left, top)) = self.corner(cell) else { continue };
            let style = position.occupant(layout, cell).map_or(MARK, |id| style(id).fg(INK));
            buffer.put(left + 1, top + height / 2, &before, style);
            buffer.put(left + width - 2, top + height / 2, &after, style);
        }
        for (id, piece) in layout.pieces() {
            self.label(
                buffer,
                piece,
                voice.label(piece),
                position.anchor(id),
                style(id).fg(INK).bold(),
            );
        }
        self.frame(buffer, layout, voice.lang);
    }

    fn label(&self, buffer: &mut Buffer, piece: &Piece, label: Label, anchor: Cell, style: Style) {
        let mut shown = piece.shape.at(anchor).filter_map(|cell| self.corner(cell));
        let Some((left, top)) = shown.next() else { return };
        let (rows, cols) = piece.shape.extent();
        let is_whole =
            piece.shape.is_rectangle(rows, cols) && shown.count() + 1 == piece.shape.area();
        let (rows, cols) = if is_whole { (rows.into(), cols.into()) } else { (1, 1) };
        let (room, number) = (self.cell_size.0 * cols, label.number);
        let name = match (label.character(), label.glyph) {
            _ if piece.axis.is_some() => plain_label(piece, room.into()),
            (Some(character), _) if room >= 8 => format!("{number} {}", character.name_zh),
            (_, Some(_)) if room >= 6 => label.to_string(),
            _ => plain_label(piece, room.into()),
        };
        buffer.put(
            left + room.saturating_sub(name.width() as u16) / 2,
            top + (self.cell_size.1 * rows - 1) / 2,
            &name,
            style,
        );
    }

    /// Draws the frame. A side beyond which the board goes on is drawn in arrows.
    fn frame(&self, buffer: &mut Buffer, layout: &Layout, lang: Lang) {
        let (left, top, right, bottom) =
            (self.area.x - 1, self.area.y - 1, self.area.right(), self.area.bottom());
        let goes_on = |row: u8, col: u8| self.corner(Cell::new(row, col)).is_none();
        let sides = [
            (self.first.row > 0, "^", "-"),
            (goes_on(layout.height() - 1, self.first.col), "v", "-"),
            (self.first.col > 0, "<", "|"),
            (goes_on(self.first.row, layout.width() - 1), ">", "|"),
        ];
        let [above, below, before, after] =
            sides.map(|(is_cut, arrow, line)| if is_cut { arrow } else { line });
        for (row, symbol) in [(top, above), (bottom, below)] {
            buffer.put(left, row, &format!("+{}+", symbol.repeat(self.area.width.into())), FRAME);
        }
        for row in top + 1..bottom {
            buffer.put(left, row, before, FRAME);
            buffer.put(right, row, after, FRAME);
        }
        if let Some((column, _)) = self
            .corner(Cell::new(layout.height() - 1, (layout.width() / 2).saturating_sub(1)))
            .filter(|_| has_exit(layout))
        {
            let gap = " ".repeat(usize::from(self.cell_size.0) - 2);
            buffer.put(column, bottom, &tr!(lang, "{gap}EXIT{gap}", "{gap}出口{gap}"), MARK);
        }
    }
}

/// Returns a piece's style: its background, and the colour of its outline.
fn face(layout: &Layout, id: PieceId, is_picked: bool) -> Style {
    const WHITE: u8 = 231;
    if is_picked {
        return PLAIN.fg(INK).bg(WHITE).bold();
    }
    let palette = Palette::of(layout.piece(id));
    let earlier =
        layout.pieces().take(id.index()).filter(|(_, piece)| Palette::of(piece) == palette);
    let shade = palette.faces[earlier.count() % palette.faces.len()];
    PLAIN.fg(palette.edge).bg(shade)
}
