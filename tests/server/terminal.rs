//! A terminal emulator on a connection.

use std::io::Read;
use std::time::Instant;

use crate::harness::*;

pub struct Terminal {
    pub client: Client,
    pub emulator: vt100::Parser,
}

impl Terminal {
    pub fn on(client: Client) -> Self {
        let emulator = vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0);
        Self { client, emulator }
    }

    pub fn contents(&self) -> String {
        self.emulator.screen().contents()
    }

    /// Negotiates as a telnet client does.
    pub fn telnet(server: &Server) -> Self {
        let mut client = server.player();
        client.send("keys\r\n");
        client.bytes_until(b"\xff\xfd\x1f\r\x1b[2K");
        client.send(b"\xff\xfb\x1f\xff\xfa\x1f\0\x50\0\x18\xff\xf0");
        assert_eq!(client.bytes_until(b"\xff\xfb\x03"), b"\xff\xfb\x01\xff\xfb\x03");
        client.send(b"\xff\xfd\x01\xff\xfd\x03");
        let mut terminal = Self::on(client);
        terminal.press("", "q quit");
        terminal
    }

    /// Has the screen drawn afresh, so that it shows the effect of all that was typed before.
    pub fn redraw(&mut self) -> &mut Self {
        self.client.send("\x0c");
        self.emulator.process(&self.client.bytes_until(b"\x1b[2J"));
        self
    }

    /// Types `keys`, and reads until the screen shows `wanted`. Gives the bytes that took.
    #[track_caller]
    pub fn press(&mut self, keys: impl AsRef<[u8]>, wanted: &str) -> usize {
        self.client.send(keys);
        let (mut total, mut bytes, began) = (0, [0; 8192], Instant::now());
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        while !squeezed(&self.contents()).contains(&squeezed(wanted)) {
            let read = self.client.stream.read(&mut bytes);
            // A running clock keeps the output coming.
            let (Ok(length @ 1..), true) = (read, began.elapsed() < PATIENCE) else {
                panic!("no {wanted:?} in:\n{}", self.contents())
            };
            self.emulator.process(&bytes[..length]);
            total += length;
        }
        total
    }
}
