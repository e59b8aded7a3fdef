//! The `export` and `import` commands.

use std::sync::Arc;

use super::levels;
use super::refusal::PlayRefusal;
use super::reply::{GameReply, PlayReply};
use crate::formats::{self, Convention, Fault, ReadError, code, grid, positions, save, source};
use crate::puzzle::Layout;
use crate::session::arguments::choice;
use crate::session::{Answer, Awaited, Call, Context, Paste, Playthrough, Refusal};

pub async fn export(
    Call { cx, activity, .. }: Call<'_>,
    format: ExportFormat,
) -> Answer<PlayReply> {
    let play = &activity.play;
    let (level, game) = (&play.level, play.game());
    let (layout, position) = (game.layout(), game.position());
    let text = match format {
        ExportFormat::Json => save::write(game),
        ExportFormat::Txt => {
            let snapshot = cx.services.catalog.snapshot();
            let is_on_offer = snapshot
                .index
                .with_id(level.id.as_str())
                .is_some_and(|offered| Arc::ptr_eq(offered, level));
            positions::write(layout, position, is_on_offer.then_some(level.id.as_str()))
        }
        ExportFormat::Grid => grid::write(layout, position),
        ExportFormat::Code => code::write(layout, position).ok_or(PlayRefusal::NoCode)?,
    };
    Ok(PlayReply::Exported(text))
}

/// Takes one `part` of a pasted layout, and starts a game once the layout is complete.
pub async fn import(
    Call { cx, player, activity, awaited, .. }: Call<'_>,
    part: &str,
) -> Answer<PlayReply> {
    let is_blank = part.trim().is_empty();
    let (mut paste, is_last) = match std::mem::replace(awaited, Awaited::Nothing) {
        Awaited::RestOfImport(paste) => (paste, is_blank),
        Awaited::Nothing | Awaited::Confirmation(_) | Awaited::Pupils(_) => {
            (Box::new(Paste { text: String::new(), is_rows: is_blank }), false)
        }
    };
    let continued = part.trim_end().strip_suffix('\\');
    paste.text.push_str(continued.unwrap_or(part));
    if paste.text.len() > source::MAX_BYTES {
        return Err(PlayRefusal::BadLayout { fault: Fault::TooBig, location: None }.into());
    }
    let has_rows = paste.is_rows && !save::is_json(&paste.text);
    if has_rows && continued.is_none() && !paste.text.is_empty() {
        paste.text.push('\n');
    }
    if !is_last && (continued.is_some() || has_rows || save::is_unfinished(&paste.text)) {
        let is_first = paste.text.len() <= part.len();
        *awaited = Awaited::RestOfImport(paste);
        return Err(PlayRefusal::Incomplete { is_first }.into());
    }
    activity.begin(read(cx, &paste.text).await?, cx.now);
    Ok(PlayReply::Game(player.view(cx, &activity.play), GameReply::Started))
}

/// Reads a layout or a saved game in any format, and returns it as a practice game.
pub async fn read(cx: Context<'_>, text: &str) -> Result<Playthrough, Refusal> {
    let snapshot = cx.services.catalog.snapshot();
    let known = |id: &str| snapshot.find(id).map(|level| Layout::clone(level.layout()));
    let unreadable = |error: ReadError| PlayRefusal::BadLayout {
        location: error.place(text),
        fault: error.fault,
    };
    let mut document =
        formats::read_as(text, &Convention::default(), &known).map_err(unreadable)?;
    let game = document.game.take();
    let level = levels::practice(cx, document).await?;
    Ok(match game {
        Some(game) => Playthrough::resumed(game, level),
        None => Playthrough::new(level),
    })
}

/// The format that `export` writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportFormat {
    Json,
    Txt,
    Grid,
    Code,
}

pub fn parse_format(rest: &str) -> Option<ExportFormat> {
    let formats: [(ExportFormat, &[&str]); 4] = [
        (ExportFormat::Json, &["json", ""]),
        (ExportFormat::Txt, &["txt", "text"]),
        (ExportFormat::Grid, &["grid", "棋盘"]),
        (ExportFormat::Code, &["code", "编码"]),
    ];
    choice(rest, &formats)
}
