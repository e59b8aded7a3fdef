//! The checks that the fuzz targets run. The tests run them too, on inputs worth keeping.

use std::sync::{Arc, LazyLock};
use std::time::Instant;

use tokio_util::bytes::BytesMut;
use tokio_util::codec::Decoder;

use crate::catalog::Level;
use crate::charset::Charset;
use crate::commands::line::Request;
use crate::formats::notation::{self, Focus, Typed};
use crate::formats::{self, grid, save, source};
use crate::model::{Name, PlayerId, Preferences};
use crate::net::codec::LineCodec;
use crate::net::frame::Frame;
use crate::net::screen::FullScreen;
use crate::puzzle::{Game, Layout};
use crate::render::{GameView, Voice, printed};
use crate::session::Status;

/// Checks that the frames are the same however the input is cut into packets, as lines or as keys and in
/// any character set, and that any keys and window sizes can be drawn.
pub fn codec(input: &[u8]) {
    let frames = |charset: Charset, reads_keys: bool, packet_size: usize| {
        let (mut codec, mut buffer) = (LineCodec::default(), BytesMut::new());
        codec.charset = charset;
        if reads_keys {
            codec.read_keys();
        }
        let mut frames = Vec::new();
        for packet in input.chunks(packet_size) {
            buffer.extend_from_slice(packet);
            frames.extend(std::iter::from_fn(|| codec.decode(&mut buffer).unwrap()));
        }
        frames.retain(|frame| *frame != Frame::Unsure);
        frames
    };
    for charset in [Charset::Utf8, Charset::Gbk, Charset::Big5] {
        for reads_keys in [false, true] {
            assert_eq!(
                frames(charset, reads_keys, 1 + input.len() % 7),
                frames(charset, reads_keys, usize::MAX)
            );
        }
    }
    let charset = [Charset::Utf8, Charset::Gbk, Charset::Big5][input.len() % 3];
    full_screen(
        frames(charset, true, usize::MAX),
        Voice::from(Preferences { charset, ..Preferences::default() }),
    );
}

fn full_screen(frames: Vec<Frame>, voice: Voice) {
    static CLASSIC: LazyLock<Arc<Level>> =
        LazyLock::new(|| Level::practice(formats::classic()).into());
    let mut out = String::new();
    let mut screen = FullScreen::open(&mut out, GameView::at_start(Arc::clone(&CLASSIC)), voice);
    let status =
        || Status { name: Name::guest(PlayerId(1)), time: None, time_left: None, scene: None };
    for frame in frames.into_iter().take(100).chain([Frame::Size(0, 0)]) {
        match frame {
            Frame::Key(key) => drop(screen.press(key)),
            Frame::Size(columns, rows) => {
                _ = screen.draw(&mut out, (columns, rows), status(), Instant::now())
            }
            _ => {}
        }
    }
}

/// Checks that any line parses or is refused, and that any moves in it print as they were read.
pub fn command(input: &[u8]) {
    static CLASSIC: LazyLock<Layout> = LazyLock::new(|| formats::classic().layout);
    let line = String::from_utf8_lossy(input);
    let Ok(Request::Moves(moves)) = Request::parse(&line) else { return };
    let focus =
        Focus { piece: CLASSIC.numbered(6), awaits_direction: input.len().is_multiple_of(2) };
    if let Ok(Typed::Steps { steps, .. }) =
        notation::read(moves, &CLASSIC, &"BAcdDEFGHl".chars().map(Some).collect::<Vec<_>>(), focus)
    {
        let printed = notation::write(&CLASSIC, &steps);
        assert_eq!(
            notation::read(&printed, &CLASSIC, &[], Focus::default()),
            Ok(Typed::Steps { steps, picked: None })
        );
    }
}

/// Checks that any accepted layout can be drawn, and is the same puzzle when written and read again.
pub fn layout(input: &[u8]) {
    let Ok(text) = source::decode(input, Default::default()) else { return };
    match formats::read(&text) {
        Ok(document) => {
            let layout = &document.layout;
            printed::picture(layout, &[]);
            let written = grid::write(layout, layout.start());
            let reread = formats::read(&written).map(|document| document.layout.fingerprint());
            assert_eq!(reread, Ok(layout.fingerprint()), "{written}");
        }
        Err(error) => drop((error.place(&text), error.to_string())),
    }
}

/// Checks that any accepted save survives being saved again.
pub fn save(input: &[u8]) {
    let game = |text: &str| -> Option<Game> { formats::read(text).ok()?.game };
    if let Some(written) = std::str::from_utf8(input).ok().and_then(game).as_ref().map(save::write)
    {
        assert_eq!(game(&written).as_ref().map(save::write), Some(written));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_kept_inputs_pass_every_target() {
        let folder =
            std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/fuzz")).unwrap();
        let inputs: Vec<_> =
            folder.map(|entry| std::fs::read(entry.unwrap().path()).unwrap()).collect();
        assert!(!inputs.is_empty());
        for target in [super::codec, super::command, super::layout, super::save] {
            for input in inputs.iter() {
                target(input);
            }
        }
    }
}
