//! The game over SSH, through a client library.

use std::net::SocketAddr;
use std::sync::Arc;

use russh::client::{self, Handle, Msg};
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::keys::{Algorithm, EcdsaCurve, PrivateKey};
use russh::{ChannelMsg, ChannelWriteHalf, Preferred, kex};
use tokio::runtime::Runtime;

use crate::harness::*;
use crate::ssh_client::{self, Trusting};
use crate::terminal::Terminal;

fn new_key() -> Arc<PrivateKey> {
    PrivateKey::random(&mut rand::rng(), Algorithm::Ed25519).unwrap().into()
}

struct Host {
    server: Server,
    runtime: Runtime,
}

impl Host {
    fn start(settings: &str) -> Self {
        let settings = format!("ssh = '127.0.0.1:0'\n{settings}");
        Self {
            server: Server::with(&[("config/server.toml", &settings)]),
            runtime: Runtime::new().unwrap(),
        }
    }

    fn address(&self) -> SocketAddr {
        self.server.port("ssh")
    }

    fn sign_in(&self, key: Option<&Arc<PrivateKey>>) -> Handle<Trusting> {
        self.runtime.block_on(ssh_client::sign_in(self.address(), key))
    }

    fn shell(
        &self,
        key: Option<&Arc<PrivateKey>>,
        has_terminal: bool,
    ) -> (Client, Arc<ChannelWriteHalf<Msg>>) {
        self.runtime
            .block_on(ssh_client::shell(self.sign_in(key), has_terminal.then_some((80, 24))))
    }

    fn lines(&self, key: Option<&Arc<PrivateKey>>) -> Client {
        self.shell(key, false).0
    }

    fn screen(&self, key: Option<&Arc<PrivateKey>>) -> Terminal {
        Terminal::on(self.shell(key, true).0)
    }
}

#[test]
fn a_key_is_known_after_a_restart_until_the_login_key_is_replaced() {
    let (mut host, key) = (Host::start(""), new_key());
    let host_key = std::fs::read(host.server.path("data/ssh_host_ed25519_key")).unwrap();
    let mut terminal = host.screen(Some(&key));
    terminal.press(":name Ada\r", "Enter close");
    terminal.press("\r6s", "moves 1");
    host.server.restart();
    terminal.press("", "The server is shutting down");
    assert!(!terminal.emulator.screen().alternate_screen());
    assert_eq!(std::fs::read(host.server.path("data/ssh_host_ed25519_key")).unwrap(), host_key);

    for stranger in [None, Some(&new_key())] {
        assert_has(&host.lines(stranger).until("\n> "), "You are guest-");
    }
    let welcome = host.lines(Some(&key)).until("\n> ");
    assert!(welcome.contains("Welcome back, Ada") && welcome.contains("moves 1"), "{welcome}");
    host.server.admin("reset-key Ada");
    assert_has(&host.lines(Some(&key)).until("\n> "), "You are guest-");
}

#[test]
fn a_guest_comes_back_by_their_key_and_is_not_taken_for_a_newcomer() {
    let (host, key) = (Host::start(""), new_key());
    let mut terminal = host.screen(Some(&key));
    terminal.press("", "New to the game?");
    terminal.press(":6d 9l\rq", "Your SSH key brings you back");
    terminal.client.rest();
    let mut terminal = host.screen(Some(&key));
    terminal.press("", "Welcome back, guest-");
    terminal.press("m", "Enter close");
    assert!(!terminal.contents().contains("New to the game?"), "{}", terminal.contents());
    terminal.press("\r", "moves 2");
    terminal.press(":name Ada\r", "You are now Ada");
    assert_has(&host.lines(Some(&key)).until("\n> "), "Welcome back, Ada");
}

/// Never change this fixture: every later version must open it.
#[test]
fn what_schema_2_stored_still_opens() {
    let folder = tempfile::TempDir::new().unwrap();
    write(folder.path(), "config/server.toml", "ssh = '127.0.0.1:0'");
    write(folder.path(), "data/klotski.db", include_bytes!("../fixtures/schema-2.db"));
    let host = Host { server: Server::within(folder), runtime: Runtime::new().unwrap() };
    let key = Arc::new(PrivateKey::from(Ed25519Keypair::from_seed(&[2; 32])));
    let mut ada = host.lines(Some(&key));
    let welcome = encoding_rs::GBK.decode(&ada.bytes_until(b"\n> ")).0.into_owned();
    assert!(welcome.contains("欢迎回来，Ada") && welcome.contains('\x1b'), "{welcome}");
    ada.send("mode json\n");
    ada.line();
    assert_eq!(ada.reply()["game"]["moves"], 2);
    assert_eq!(ada.ok("saves")["rows"][0]["slot"], "opening");
    assert_eq!(ada.ok("top first-lesson")["rows"][0]["moves"], 3);
    let status = host.server.admin("status");
    assert!(status.contains("mute: Bo") && status.contains("ban: 192.0.2.0/24"), "{status}");
}

#[test]
fn a_resize_is_followed() {
    let host = Host::start("");
    let (client, channel) = host.shell(None, true);
    let mut terminal = Terminal::on(client);
    terminal.press("", "q quit");
    terminal.emulator.screen_mut().set_size(40.try_into().unwrap(), 255.try_into().unwrap());
    host.runtime.block_on(channel.window_change(255, 40, 0, 0)).unwrap();
    terminal.press("6", "[========]");
    terminal.press(":x", ":x");
    assert!(terminal.contents().lines().nth(39).unwrap().starts_with(":x"));
}

#[test]
fn a_full_screen_racer_comes_back_and_beats_one_in_line_mode() {
    let (host, key) =
        (Host::start("[race]\ncountdown_seconds = 0\n[fair_play]\nfastest_move_ms = 0"), new_key());
    let ((mut bo, _), mut terminal) = (host.server.named("Bo"), host.screen(Some(&key)));
    terminal.press(":name Ada\r\r", "login Ada");
    bo.ok("race 3");
    terminal.press("", "\":join Bo\" enters it");
    terminal.press(":join\r", "In the race: Bo, Ada");
    bo.ok("go");
    bo.event("race_start");
    terminal.press("", "Go!");
    let moves = solution(bo.ok("export grid")["text"].as_str().unwrap(), "moves");
    bo.ok(moves.split(' ').next().unwrap());
    terminal.press("", "Moves in the race");
    terminal.press("q", "Goodbye.");

    let mut terminal = host.screen(Some(&key));
    terminal.press("", "Your race goes on, with 9:");
    let keys = moves.chars().map(|c| "udlr".find(c).map_or(c, |way| b"kjhl"[way].into()));
    terminal.press(keys.filter(|&c| c != ' ').collect::<String>(), "Esc back to your game");
    assert_eq!(bo.event("race_finish")["name"], "Ada");
    bo.ok("leave");
    terminal.press("\r", "The race is over");
    assert_eq!(column(&bo.ok("top race"), "name"), serde_json::json!(["Ada", "Bo"]));
}

#[test]
fn bans_and_limits_are_shared_with_the_game_port() {
    let (host, key) = (Host::start("[limits]\nconnections_per_ip = 2"), new_key());
    let mut terminal = host.screen(Some(&key));
    terminal.press(":name Ada\r", "login Ada");
    let second = host.server.player();
    let expect_refusal = |host: &Host, why: &[u8]| Client::connect(host.address()).bytes_until(why);
    expect_refusal(&host, b"as many connections");
    drop(second);
    host.server.admin("ban Ada");
    terminal.press("", "You are banned");
    eventually(|| Client::connect(host.server.address).line().starts_with("Welcome"));
    host.server.admin("ban 127.0.0.1");
    expect_refusal(&host, b"You are banned");
}

#[test]
fn a_banned_name_does_not_get_in_by_its_key() {
    let (host, key) = (Host::start(""), new_key());
    host.screen(Some(&key)).press(":name Ada\r", "login Ada");
    host.server.admin("ban Ada");
    assert_has(&host.lines(Some(&key)).rest(), "You are banned");
}

#[test]
fn a_client_that_does_not_ask_for_the_game_in_time_is_dropped() {
    let host = Host::start("[limits]\nssh_handshake_seconds = 2");
    let (mut silent, signed_in) = (Client::connect(host.address()), host.sign_in(None));
    assert_eq!(silent.rest(), "SSH-2.0-klotski\r\n");
    eventually(|| signed_in.is_closed());
}

#[test]
fn there_is_one_channel_and_nothing_but_the_game_on_it() {
    let host = Host::start("");
    let handle = host.sign_in(None);
    host.runtime.block_on(async {
        let mut channel = handle.channel_open_session().await.unwrap();
        channel.exec(true, "id").await.unwrap();
        assert!(matches!(channel.wait().await, Some(ChannelMsg::Failure)));
        channel.request_subsystem(true, "sftp").await.unwrap();
        assert!(matches!(channel.wait().await, Some(ChannelMsg::Failure)));
        let port = host.server.address.port().into();
        assert!(handle.channel_open_direct_tcpip("127.0.0.1", port, "127.0.0.1", 1).await.is_err());
        assert!(handle.channel_open_session().await.is_err());
    });
}

#[test]
fn a_long_script_is_answered_whole_and_an_endless_one_is_refused() {
    let host = Host::start("[limits]\ntrusted = ['127.0.0.1']");
    let mut player = host.lines(None);
    let line = format!("board{}\n", " ".repeat(100));
    player.send(line.repeat(4000) + "quit\n");
    assert_eq!(player.rest().matches("optimal 81").count(), 4001);

    let mut player = host.lines(None);
    player.send("x".repeat(1 << 20) + "\n6d\nquit\n");
    assert_has(&player.rest(), "moves 1");

    let mut player = host.lines(None);
    player.send("board\n".repeat(120_000));
    assert_has(&player.rest(), "Over 512 KiB of your input is waiting");
}

#[test]
fn every_request_that_wants_a_reply_gets_one() {
    let host = Host::start("");
    let handle = host.sign_in(None);
    host.runtime.block_on(async {
        let mut channel = handle.channel_open_session().await.unwrap();
        channel.request_x11(true, false, "MIT-MAGIC-COOKIE-1", "00", 0).await.unwrap();
        channel.set_env(true, "LANG", "C").await.unwrap();
        channel.agent_forward(true).await.unwrap();
        channel.request_shell(true).await.unwrap();
        let mut replies = Vec::new();
        for _ in 0..4 {
            let reply = tokio::time::timeout(PATIENCE, channel.wait()).await.unwrap();
            replies.push(format!("{:?}", reply.unwrap()));
        }
        assert_eq!(replies, ["Failure", "Success", "Failure", "Success"]);
    });
}

#[test]
fn an_old_library_gets_in_with_ecdh_ecdsa_and_any_password() {
    let host = Host::start("");
    let preferred = Preferred {
        kex: vec![kex::ECDH_SHA2_NISTP256].into(),
        key: vec![Algorithm::Ecdsa { curve: EcdsaCurve::NistP256 }].into(),
        ..Preferred::DEFAULT
    };
    host.runtime.block_on(async {
        let config = Arc::new(client::Config { preferred, ..client::Config::default() });
        let mut handle = client::connect(config, host.address(), Trusting).await.unwrap();
        assert!(handle.authenticate_password("me", "hunter2").await.unwrap().success());
    });
    assert!(!host.server.log().contains("hunter2"));
}

#[test]
fn a_failed_key_exchange_is_logged_with_its_cause() {
    let host = Host::start("");
    let preferred = Preferred { kex: vec![kex::ECDH_SHA2_NISTP521].into(), ..Preferred::DEFAULT };
    let config = Arc::new(client::Config { preferred, ..client::Config::default() });
    assert!(host.runtime.block_on(client::connect(config, host.address(), Trusting)).is_err());
    eventually(|| host.server.log().contains("ssh handshake failed"));
    assert_has(&host.server.log(), "ecdh-sha2-nistp521");
}

#[test]
fn what_a_crash_leaves_of_a_host_key_is_made_again() {
    let server = Server::with(&[
        ("config/server.toml", "ssh = '127.0.0.1:0'"),
        ("data/ssh_host_ed25519_key", ""),
        ("data/ssh_host_ecdsa_key.new", "-----BEGIN"),
    ]);
    let host = Host { server, runtime: Runtime::new().unwrap() };
    assert_has(&host.lines(None).until("\n> "), "You are guest-");
}
