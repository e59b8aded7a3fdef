use crate::release::{pin, pin_text, words};
use crate::terminal::Terminal;

#[test]
fn help() {
    pin("help", "", |stage| {
        let greeting = stage.guest("Ada");
        stage.record("< [Ada] greeting", &greeting, false);
        stage.types("Ada", "help | help moves | help hnit | help xyzzy");
        for word in words::pairs().map(|(english, _)| english).chain(words::ALIASES.split(' ')) {
            stage.types("Ada", &format!("help {word}"));
        }
    });
}

#[test]
fn preferences() {
    pin("preferences", "", |stage| {
        stage.guest("Ada");
        stage.types("Ada", "lang | lang | lang fr | color on | color off | color red");
        stage.types("Ada", "charset gbk | 兵下 | charset big5 | charset ascii | lang zh");
        stage.types("Ada", &format!("charset utf8 | lang {}", stage.variant.lang));
        stage.types("Ada", "charset ebcdic | mode xml | keys off");
        stage.types("Ada", "mode json | keys raw | mode text | keys");
    });
}

/// Types `keys`, and gives the whole screen that results.
fn screen_after(terminal: &mut Terminal, keys: &str) -> String {
    const CLEAR: &[u8] = b"\x1b[2J";
    terminal.client.send(keys);
    terminal.redraw();
    // That drawing is complete once the next begins.
    terminal.client.send("\x0c");
    let drawing = terminal.client.bytes_until(CLEAR);
    terminal.emulator.process(drawing.strip_suffix(CLEAR).unwrap());
    terminal.contents().lines().map(|line| format!("{}\r\n", line.trim_end())).collect()
}

#[test]
fn full_screen() {
    pin_text("full-screen", "", |stage| {
        for keys in ["", ":keys off\r", ":mode json\r"] {
            let mut terminal = Terminal::on(stage.server.player());
            terminal.press("keys raw\n", "曹");
            let screen = screen_after(&mut terminal, keys);
            stage.record(&format!("> [guest] keys raw, then {keys:?}"), &screen, false);
        }
    });
}
