//! Runs the real binary, and talks to it over loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

/// Only a broken server takes this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// The binary, run in `folder` and deaf to the caller's settings.
pub fn klotski(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_klotski"));
    command.current_dir(folder).env_clear();
    command
}

/// Runs the binary to its end in an empty folder.
pub fn run(arguments: &[&str]) -> Output {
    klotski(TempDir::new().unwrap().path()).args(arguments).output().unwrap()
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8(bytes.to_vec()).unwrap()
}

/// A shortest solution, found outside any session.
pub fn solution(puzzle: &str, metric: &str) -> String {
    let report: Value =
        serde_json::from_slice(&run(&["solve", "--json", "--metric", metric, puzzle]).stdout)
            .unwrap();
    report["solution"].as_str().unwrap_or_else(|| panic!("{report}")).to_owned()
}

#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[track_caller]
pub fn assert_has(text: &str, wanted: &str) {
    let unbroken = |text: &str| text.split_whitespace().collect::<String>();
    assert!(unbroken(text).contains(&unbroken(wanted)), "no {wanted:?} in:\n{text}");
}

/// One column of a reply's rows.
pub fn column(reply: &Value, field: &str) -> Value {
    reply["rows"]
        .as_array()
        .unwrap_or_else(|| panic!("{reply}"))
        .iter()
        .map(|row| row[field].clone())
        .collect()
}

pub fn write(folder: &Path, file: &str, content: impl AsRef<[u8]>) {
    let path = folder.join(file);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, content).unwrap();
}

pub struct Server {
    pub folder: TempDir,
    pub address: SocketAddr,
    pub process: Child,
    log: Arc<Mutex<String>>,
}

impl Server {
    pub fn start() -> Self {
        Self::with(&[])
    }

    /// Starts in a fresh folder that holds `files`.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        files.iter().for_each(|(file, content)| write(folder.path(), file, content));
        Self::within(folder)
    }

    pub fn within(folder: TempDir) -> Self {
        let (process, address, log) = Self::launch(folder.path());
        Self { folder, address, process, log }
    }

    fn launch(folder: &Path) -> (Child, SocketAddr, Arc<Mutex<String>>) {
        let mut process = klotski(folder)
            .args(["--listen", "127.0.0.1:0"])
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines =
            BufReader::new(process.stderr.take().unwrap()).lines().map_while(Result::ok);
        let mut log = String::new();
        let address = lines.by_ref().find_map(|line| {
            log.extend([&line, "\n"]);
            line.split_once("listening on ")?.1.split(['"', ' ']).next()?.parse().ok()
        });
        let address = address.unwrap_or_else(|| panic!("the server did not start:\n{log}"));
        let log = Arc::new(Mutex::new(log));
        let sink = log.clone();
        std::thread::spawn(move || {
            lines.for_each(|line| sink.lock().unwrap().extend([&line, "\n"]))
        });
        (process, address, log)
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.process.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Sends the signal, and gives the exit code.
    pub fn stop(&mut self, signal: &str) -> Option<i32> {
        self.signal(signal);
        self.process.wait().unwrap().code()
    }

    pub fn start_again(&mut self) {
        (self.process, self.address, self.log) = Self::launch(self.folder.path());
    }

    pub fn restart(&mut self) {
        assert_eq!(self.stop("TERM"), Some(0), "{}", self.log());
        self.start_again();
    }

    /// Gives an admin's order, and its exit code and output.
    pub fn try_admin(&self, order: &str) -> (i32, String) {
        let output =
            klotski(self.folder.path()).arg("admin").args(order.split(' ')).output().unwrap();
        (output.status.code().unwrap(), text(&output.stdout) + &text(&output.stderr))
    }

    #[track_caller]
    pub fn admin(&self, order: &str) -> String {
        let (code, output) = self.try_admin(order);
        assert_eq!(code, 0, "{order}: {output}");
        output
    }

    /// Runs SQL on the server's database.
    pub fn sql(&self, statements: &str) {
        use sqlx::Connection;
        let url = format!("sqlite:{}", self.path("data/klotski.db").display());
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(
            async {
                let mut db = sqlx::SqliteConnection::connect(&url).await.unwrap();
                sqlx::raw_sql(sqlx::AssertSqlSafe(statements)).execute(&mut db).await.unwrap();
                db.close().await.unwrap();
            },
        );
    }

    /// A player in text mode, past the greeting.
    pub fn player(&self) -> Client {
        let mut client = Client::connect(self.address);
        client.until("\n> ");
        client
    }

    /// A player in JSON mode.
    pub fn program(&self) -> Client {
        let mut client = self.player();
        client.send("mode json\n");
        assert_eq!(client.line(), "\r\n");
        assert_eq!(client.reply()["ok"], true);
        client
    }

    /// A player in JSON mode who has taken `name`, and the line that logs in to it.
    pub fn named(&self, name: &str) -> (Client, String) {
        let mut client = self.program();
        let key = client.ok(&format!("name {name}"))["key"].as_str().unwrap().to_owned();
        (client, format!("login {name} {key}"))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub struct Client {
    pub stream: BufReader<TcpStream>,
    /// Events that arrived while a reply was awaited.
    pub events: Vec<Value>,
}

impl Client {
    pub fn connect(address: SocketAddr) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        Self { stream: BufReader::new(stream), events: Vec::new() }
    }

    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.stream.get_mut().write_all(bytes.as_ref()).unwrap();
    }

    #[track_caller]
    pub fn bytes_until(&mut self, end: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        while !bytes.ends_with(end) {
            let read = self.stream.read_until(end[end.len() - 1], &mut bytes);
            assert!(
                matches!(read, Ok(1..)),
                "{read:?} after {:?}",
                String::from_utf8_lossy(&bytes)
            );
        }
        bytes
    }

    #[track_caller]
    pub fn until(&mut self, end: &str) -> String {
        text(&self.bytes_until(end.as_bytes()))
    }

    #[track_caller]
    pub fn line(&mut self) -> String {
        self.until("\n")
    }

    /// Everything up to the server's close.
    pub fn rest(&mut self) -> String {
        let mut rest = String::new();
        self.stream.read_to_string(&mut rest).unwrap();
        rest
    }

    /// Types a line in text mode, and reads to the next prompt.
    #[track_caller]
    pub fn say(&mut self, line: &str) -> String {
        self.send(format!("{line}\r\n"));
        self.until("\n> ")
    }

    #[track_caller]
    fn object(&mut self) -> Value {
        let line = self.line();
        serde_json::from_str(&line).unwrap_or_else(|_| panic!("not JSON: {line:?}"))
    }

    #[track_caller]
    pub fn reply(&mut self) -> Value {
        loop {
            match self.object() {
                event if event.get("event").is_some() => self.events.push(event),
                reply => return reply,
            }
        }
    }

    /// The oldest event of this kind that has not been taken yet.
    #[track_caller]
    pub fn event(&mut self, kind: &str) -> Value {
        loop {
            if let Some(index) = self.events.iter().position(|event| event["event"] == kind) {
                return self.events.remove(index);
            }
            let event = self.object();
            self.events.push(event);
        }
    }

    #[track_caller]
    pub fn ask(&mut self, line: &str) -> Value {
        self.send(format!("{line}\n"));
        self.reply()
    }

    #[track_caller]
    pub fn ok(&mut self, line: &str) -> Value {
        let reply = self.ask(line);
        assert_eq!(reply["ok"], true, "{line}: {reply}");
        reply
    }

    /// The code with which `line` is refused.
    #[track_caller]
    pub fn refused(&mut self, line: &str) -> String {
        let reply = self.ask(line);
        reply["error"]["code"].as_str().unwrap_or_else(|| panic!("{line}: {reply}")).to_owned()
    }

    /// Plays a shipped layout to its end in the fewest moves, and gives the `result`.
    #[track_caller]
    pub fn win(&mut self, layout: &str) -> Value {
        self.ok(&format!("play {layout}"));
        self.ok(&solution(layout, "moves"))["result"].clone()
    }
}
