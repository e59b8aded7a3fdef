//! The worst that one address can do within the default limits.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, TcpStream};
use tokio::time::sleep;

use super::ssh;

const SOURCE: [u8; 4] = [127, 0, 0, 2];

/// The connections that one address may have.
const MOST: usize = 1000;

pub struct Flood {
    pub name: &'static str,
    pub connections: usize,
    kind: Kind,
}

enum Kind {
    /// Sends the first text, then the second for as long as the server takes it.
    Stream(Vec<u8>, Vec<u8>),
    /// Sends this and waits for the server to hang up, again and again. `NAME` is new each time.
    Visits(String),
    Handshakes,
}

/// A 32x32 picture in one line.
fn picture(cell: impl Fn(usize, usize) -> char) -> String {
    let row = |row| (0..32).map(|column| cell(row, column)).collect::<String>();
    (0..32).map(row).collect::<Vec<_>>().join("/")
}

/// Its goal piece has 900 cells, which makes each step as dear as a step can be.
fn giant() -> String {
    let square = |corner: usize| {
        picture(move |row, column| match (row, column) {
            (31, 31) if corner == 0 => 'B',
            _ if row.min(column) >= corner && row.max(column) < corner + 30 => 'A',
            _ => '.',
        })
    };
    format!("{} goal: {}", square(0), square(2))
}

/// The classic in one corner, and 110 pieces that cannot move in another.
fn crowded() -> String {
    let classic = ["BAAC", "BAAC", "DEEF", "DGHF", "I..J"];
    let grid = picture(|row, column| match (row, column) {
        (..5, ..4) => classic[row].as_bytes()[column].into(),
        (22.., 21..) => char::from_u32(0x4e00 + 32 * row as u32 + column as u32).unwrap(),
        _ => '#',
    });
    let goal = picture(|row, column| if matches!((row, column), (3..5, 1..3)) { 'A' } else { '.' });
    format!("{grid} goal: {goal}")
}

pub fn all() -> Vec<Flood> {
    let import = |history: String| {
        format!("import {{\"version\":1,\"layout\":\"{}\",\"history\":\"{history}\"}}\n", giant())
    };
    let (loops, long_game) = (format!("0{}", "rl".repeat(30_000)), "0r1023u0l1023d".repeat(2500));
    let saves: String = (1..=20).map(|slot| format!("save {slot}\n")).collect();
    let vast = "BCDEFGHI/......../JKLMNOPQ/......../RSTUVWXY/......../########/Aabcdef./#......# \
                goal: ......../......../......../......../......../......../......../.......A/........";
    let class: String = (1..1000).map(|pupil| format!("NAME.{pupil} ")).collect();
    let largest_screen = b"\xff\xfa\x1f\0\xa0\0\x3c\xff\xf0keys raw\n";

    let stream = |name, connections, first: &[u8], again: &str| Flood {
        name,
        connections,
        kind: Kind::Stream(first.to_vec(), again.repeat(1 + 1000 / again.len()).into()),
    };
    let visits =
        |name, connections, script| Flood { name, connections, kind: Kind::Visits(script) };
    let on = |board: String| format!("import {board}\n").into_bytes();
    vec![
        visits("quiet", 0, String::new()),
        stream("who", MOST, b"", "who\n"),
        stream("import", 2, b"", &import(loops.clone())),
        stream("screens", MOST, largest_screen, "6sw\x0c"),
        stream("solve", 20, &on(crowded()), "solve show\n"),
        stream("top", MOST, b"", "top all\ntop all 9999\ntop classic 9999\n"),
        stream("random", MOST, b"", "random 138\n"),
        visits("races", 20, "name NAME\nrace 40 solver slow\nquit\n".to_owned()),
        visits("saves", 20, format!("name NAME\n{}{saves}quit\n", import(long_game.clone()))),
        visits("imports", MOST, import(loops) + "quit\n"),
        stream("undo", MOST, import(long_game).as_bytes(), "undo 9999\nredo 9999\nexport\n"),
        stream("json", MOST, b"mode json\n", "who 9\n"),
        stream("chat", MOST, b"", &format!("say {}\n", "曹操".repeat(100))),
        stream("stats", MOST, b"", "stats nobody\nwatch nobody\nhint\n"),
        stream("hard", MOST, b"", &format!("import {vast}\nhint\n")),
        stream("puzzles", MOST, b"", "puzzle\nleave\nsolve\nsprint\nleave\n"),
        stream(
            "guarded",
            MOST,
            b"puzzle\nleave\n",
            "import 0F582FF00\nhint\nnews\ndaily yesterday\n",
        ),
        visits("guests", MOST, "6d\nquit\n".to_owned()),
        stream("winning", MOST, b"play first-lesson\n", "9u 8dr 0r\nrestart\n"),
        visits(
            "clubs",
            20,
            format!(
                "name NAME\nclub new A\nclub add {class}\n{}quit\n",
                "club\nclub export\n".repeat(20)
            ),
        ),
        stream("junk", MOST, b"", "x"),
        visits("connects", MOST, "quit\n".to_owned()),
        Flood { name: "ssh", connections: MOST, kind: Kind::Handshakes },
    ]
}

async fn connect(address: SocketAddr) -> std::io::Result<TcpStream> {
    let socket = TcpSocket::new_v4()?;
    socket.bind((SOURCE, 0).into())?;
    let stream = socket.connect(address).await?;
    socket2::SockRef::from(&stream).set_linger(Some(Duration::ZERO))?;
    Ok(stream)
}

impl Flood {
    /// Its imports, which a flood would not notice being refused.
    pub fn imports(&self) -> Vec<String> {
        let script = match &self.kind {
            Kind::Stream(first, again) => {
                String::from_utf8_lossy(&[&first[..], again].concat()).into_owned()
            }
            Kind::Visits(script) => script.clone(),
            Kind::Handshakes => String::new(),
        };
        script.lines().filter(|line| line.starts_with("import ")).map(str::to_owned).collect()
    }

    /// One connection's part. It never ends.
    pub async fn run(self: Arc<Self>, game: SocketAddr, by_ssh: SocketAddr) {
        loop {
            if self.visit(game, by_ssh).await.is_none() {
                sleep(Duration::from_millis(10)).await;
            }
        }
    }

    async fn visit(&self, game: SocketAddr, by_ssh: SocketAddr) -> Option<()> {
        static VISITS: AtomicUsize = AtomicUsize::new(0);
        let (first, again) = match &self.kind {
            Kind::Handshakes => {
                return ssh::play(connect(by_ssh).await.ok()?, None).await.map(drop);
            }
            Kind::Stream(first, again) => (first.clone(), again.as_slice()),
            Kind::Visits(script) => {
                let name = format!("flood{}", VISITS.fetch_add(1, Ordering::Relaxed));
                (script.replace("NAME", &name).into(), &[][..])
            }
        };
        let (mut replies, mut lines) = connect(game).await.ok()?.into_split();
        let send = async {
            lines.write_all(&first).await.ok()?;
            while !again.is_empty() {
                lines.write_all(again).await.ok()?;
            }
            std::future::pending().await
        };
        let drain = async {
            let mut sink = vec![0; 64 * 1024];
            while replies.read(&mut sink).await.ok()? > 0 {}
            Some(())
        };
        tokio::select! { ended = send => ended, ended = drain => ended }
    }
}
