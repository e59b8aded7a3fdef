//! Panics, and a disk that is slow to commit.

use std::io::Read;
use std::sync::atomic::Ordering;

use tokio_util::sync::{CancellationToken, DropGuard};

use super::harness::*;
use crate::presence::Dismissal;
use crate::server::Fault;
use crate::store::{Intent, Quota, StoreError, Transaction};

/// Stops the writer in the middle of a transaction, until it is dropped.
pub struct Hold {
    reached: CancellationToken,
    _release: DropGuard,
}

struct Stall {
    reached: CancellationToken,
    released: CancellationToken,
}

impl Intent for Stall {
    type Outcome = ();

    async fn apply(&self, _: &mut Transaction<'_>) -> Result<(), StoreError> {
        self.reached.cancel();
        self.released.cancelled().await;
        Ok(())
    }
}

impl Hold {
    fn queue(server: &InProcess) -> Self {
        let (reached, released) = (CancellationToken::new(), CancellationToken::new());
        let stall = Stall { reached: reached.clone(), released: released.clone() };
        server.services.store.submit(Quota::Server, stall).unwrap();
        Self { reached, _release: released.drop_guard() }
    }

    pub fn writer(server: &InProcess) -> Self {
        let hold = Self::queue(server);
        eventually(|| hold.reached.is_cancelled());
        hold
    }

    /// Sends `line`, and holds the commit that has its write.
    fn commit_of(server: &InProcess, client: &mut Client, line: &str) -> Self {
        let before = Self::writer(server);
        client.send(format!("{line}\n"));
        eventually(|| server.services.store.waiting_writes() == 2);
        let after = Self::queue(server);
        drop(before);
        eventually(|| after.reached.is_cancelled());
        after
    }
}

#[test]
fn a_sessions_panic_ends_its_connection_alone_and_keeps_its_game() {
    let server = InProcess::start("[limits]\nconnections = 2");
    let ((mut ada, login), mut other) = (server.named("Ada"), server.program());
    ada.ok("6d");
    server.clock.is_broken.store(true, Ordering::SeqCst);
    ada.send("board\n");
    assert_eq!(ada.rest(), "");
    assert_eq!(other.ok("who")["players"], 1);
    assert_eq!(other.ok(&login)["game"]["moves"], 1);
    eventually(|| Client::connect(server.address).line().starts_with("Welcome"));
}

#[test]
fn the_actors_death_stops_the_server_in_good_order() {
    let mut server = InProcess::start("");
    let (mut ada, login) = server.named("Ada");
    ada.ok("6d");
    let death = server.services.leaderboard.make_the_actor_panic();
    assert!(server.runtime.block_on(death).is_err());
    ada.event("shutdown");
    assert!(matches!(server.outcome(), Err(Fault::Panicked(_))));
    assert_eq!(server.beside("").program().ok(&login)["game"]["moves"], 1);
}

#[test]
fn the_writers_death_stops_the_server() {
    struct Panic;
    impl Intent for Panic {
        type Outcome = ();

        async fn apply(&self, _: &mut Transaction<'_>) -> Result<(), StoreError> {
            panic!("a panic that the test asked for")
        }
    }
    let mut server = InProcess::start("");
    let (mut ada, _) = server.named("Ada");
    server.services.store.submit(Quota::Server, Panic).unwrap();
    ada.event("shutdown");
    assert!(matches!(server.outcome(), Err(Fault::Panicked(_))));
}

fn a_committed_key_is_shown(line: &str, send_away: fn(&InProcess), farewell: &str) {
    let server = InProcess::start("");
    let (mut ada, _) = server.named("Ada");
    let hold = Hold::commit_of(&server, &mut ada, line);
    send_away(&server);
    // By the third of these, both the session's patience and the store's have run out.
    for _ in 0..3 {
        ada.event("working");
    }
    assert!(server.services.store.trouble().is_some_and(|cause| cause.contains("has waited")));
    drop(hold);
    let reply = ada.reply();
    ada.event(farewell);
    let [name, key] = ["name", "key"].map(|field| reply[field].as_str().unwrap());
    server.beside("").program().ok(&format!("login {name} {key}"));
}

#[test]
fn a_key_committed_during_a_kick_is_shown() {
    a_committed_key_is_shown(
        "key",
        |server| _ = server.services.presence.dismiss(Dismissal::Kicked, |_| true),
        "kicked",
    );
}

#[test]
fn a_name_committed_during_a_shutdown_is_shown() {
    a_committed_key_is_shown("name Eve", |server| server.stop.cancel(), "shutdown");
}

#[test]
fn a_key_committed_during_a_kick_stays_in_sight_of_a_full_screen() {
    let server = InProcess::start("");
    let mut player = Client::player(server.address);
    player.send("keys raw\n");
    player.until("quit");
    let hold = Hold::commit_of(&server, &mut player, ":name Ada\r");
    server.services.presence.dismiss(Dismissal::Kicked, |_| true);
    drop(hold);
    player.until("\x1b[?1049l");
    let mut after = String::new();
    player.stream.read_to_string(&mut after).unwrap();
    server.program().ok(after.lines().find(|line| line.contains("login Ada")).unwrap());
}

#[test]
fn a_key_that_could_not_be_sent_is_taken_back() {
    let server = InProcess::start("");
    let ((ada, login), (bo, other_login)) = (server.named("Ada"), server.named("Bo"));
    // The first ends in a reset, and the others in an ordinary close.
    for (mut client, line) in [(ada, "key"), (bo, "name Eve"), (server.program(), "name Cy")] {
        let (hold, here) =
            (Hold::commit_of(&server, &mut client, line), server.services.presence.connected());
        socket2::SockRef::from(client.stream.get_ref())
            .set_linger((line == "key").then_some(std::time::Duration::ZERO))
            .unwrap();
        drop((client, hold));
        eventually(|| {
            server.services.presence.connected() < here
                && server.services.store.waiting_writes() == 0
        });
    }
    server.program().ok(&login);
    server.program().ok(&other_login);
    server.named("Eve");
    server.named("Cy");
}

#[test]
fn a_key_that_waited_too_long_is_refused_and_never_made() {
    let server = InProcess::start("");
    let (mut ada, login) = server.named("Ada");
    let hold = Hold::writer(&server);
    assert_eq!(ada.refused("key"), "storage");
    drop(hold);
    server.program().ok(&login);
}

#[test]
fn a_client_that_has_only_ended_its_input_keeps_its_new_key() {
    let server = InProcess::start("");
    let mut ada = server.program();
    let hold = Hold::commit_of(&server, &mut ada, "name Ada");
    ada.stream.get_ref().shutdown(std::net::Shutdown::Write).unwrap();
    drop(hold);
    let login = format!("login Ada {}", ada.reply()["key"].as_str().unwrap());
    ada.rest();
    server.program().ok(&login);
}

#[test]
fn of_two_that_swap_names_at_once_one_stays() {
    let server = InProcess::start("");
    let ((mut ada, as_ada), (mut bo, as_bo)) = (server.named("Ada"), server.named("Bo"));
    let hold = Hold::writer(&server);
    ada.send(as_bo + "\n");
    bo.send(as_ada + "\n");
    eventually(|| server.services.store.waiting_writes() == 3);
    drop(hold);
    let mut stayed = [ada, bo]
        .into_iter()
        .filter_map(|mut client| (client.reply()["ok"] == true).then_some(client));
    assert_eq!(stayed.next().unwrap().ok("who")["players"], 1);
}

#[test]
fn a_name_is_not_given_away_while_its_key_awaits_renewal() {
    let server = InProcess::start("");
    server.services.store.set_unrenewed([crate::model::NameKey::of("吴")].into());
    assert_eq!(server.program().refused("name 吴"), "name_taken");
}
