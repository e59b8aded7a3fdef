//! `export` and `import`.

use std::sync::Arc;

use super::play::Play;
use super::{Answer, Body, Command, Form, Refusal, Session};
use crate::formats::{self, Fault, ReadError, code, grid, positions, save, source};
use crate::puzzle::Layout;

/// An import that is arriving in several lines.
#[derive(Default)]
pub struct Paste {
    text: String,
    /// Begun by a bare `import`, so its lines are rows, and only an empty line ends it.
    is_rows: bool,
}

impl Session {
    pub(super) fn export(&self, form: Form) -> Answer {
        let Play { level, game, .. } = &self.play;
        let (layout, position) = (game.layout(), game.position());
        let is_on_offer = self
            .services
            .catalog
            .snapshot()
            .levels
            .iter()
            .any(|offered| Arc::ptr_eq(offered, level));
        let text = match form {
            Form::Json => save::write(game),
            Form::Txt => {
                positions::write(layout, position, is_on_offer.then_some(level.id.as_str()))
            }
            Form::Grid => grid::write(layout, position),
            Form::Code => code::write(layout, position).ok_or(Refusal::NoCode)?,
        };
        Ok(Body::Exported(text).into())
    }

    /// `line` as the next part of a paste, unless there is none or the player has moved on.
    pub(super) fn pasted<'a>(&mut self, line: &'a str) -> Option<Command<'a>> {
        self.paste.as_ref()?;
        let is_command = !line.trim().is_empty()
            && !line.contains('=')
            && !matches!(Command::parse(line), Ok(Command::Moves(_)) | Err(_));
        if is_command {
            self.paste = None;
        }
        self.paste.as_ref().map(|_| Command::Import(line))
    }

    pub(super) async fn import(&mut self, part: &str) -> Answer {
        let is_blank = part.trim().is_empty();
        let is_last = is_blank && self.paste.is_some();
        let mut paste = self
            .paste
            .take()
            .unwrap_or_else(|| Box::new(Paste { text: String::new(), is_rows: is_blank }));
        let continued = part.trim_end().strip_suffix('\\');
        paste.text.push_str(continued.unwrap_or(part));
        if paste.text.len() > source::MAX_BYTES {
            return Err(Refusal::Unreadable { fault: Fault::TooBig, place: None });
        }
        let has_rows = paste.is_rows && !save::is_json(&paste.text);
        if has_rows && continued.is_none() && !paste.text.is_empty() {
            paste.text.push('\n');
        }
        if !is_last && (continued.is_some() || has_rows || save::is_unfinished(&paste.text)) {
            let is_first = paste.text.len() <= part.len();
            self.paste = Some(paste);
            return Err(Refusal::Incomplete { is_first });
        }
        let snapshot = self.services.catalog.snapshot();
        let known = |id: &str| snapshot.find(id).map(|level| Layout::clone(level.layout()));
        let unreadable = |error: ReadError| Refusal::Unreadable {
            place: error.place(&paste.text),
            fault: error.fault,
        };
        let mut document = formats::read_among(&paste.text, &known).map_err(unreadable)?;
        let game = document.game.take();
        let level = self.practice(document).await?;
        let fresh = Play::new(level);
        self.begin(match game {
            Some(game) => fresh.resumed(game),
            None => fresh,
        });
        Ok(self.with_game(Body::Started))
    }
}
