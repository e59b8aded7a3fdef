//! Writes that meet each other, or another program's transaction.

use super::*;

#[test]
#[ignore = "needs PostgreSQL"]
fn a_locked_row_holds_up_only_its_own_player() {
    let [east, west] = servers(SETTINGS);
    let ((mut ada, _), (mut bo, _), (mut cy, _)) =
        (east.named("Ada"), east.named("Bo"), west.named("Cy"));
    ada.ok("6d");
    ada.ok("save");
    let mut lock = east.database();
    lock.run("BEGIN; SELECT 1 FROM games WHERE slot IS NOT NULL FOR UPDATE");
    ada.send("save\n");
    eventually(|| {
        east.admin("status").contains("1 writes wait for rows that another transaction has locked")
    });
    for player in [&mut bo, &mut cy] {
        assert_eq!(player.win("first-lesson")["recorded"], true);
        player.ok("save");
    }
    east.admin("contest open cup --layouts classic --minutes 5");
    drop(lock);
    assert_eq!(ada.reply()["ok"], true);
    assert_has(&east.log(), "another transaction has locked");
    assert!(!east.log().contains("cannot be written"), "{}", east.log());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_locked_players_win_lands_when_the_lock_goes_and_a_decision_gives_up() {
    let [server] = servers(SETTINGS);
    let ((mut ada, _), (mut bo, _)) = (server.named("Ada"), server.named("Bo"));
    let mut lock = server.database();
    lock.run("BEGIN; UPDATE players SET name = name WHERE name = 'Ada'");
    assert_eq!(ada.win("first-lesson")["recorded"], false);
    assert_eq!(ada.ask("save")["ok"], false);
    assert_eq!(bo.win("first-lesson")["recorded"], true);
    drop(lock);
    eventually(|| bo.ok("top first-lesson")["players"] == 2);
    assert_eq!(server.database().number("SELECT COUNT(*) FROM games WHERE slot IS NOT NULL"), 0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_win_that_waited_for_a_lock_does_not_bring_back_a_deleted_player() {
    let [server] = servers(SETTINGS);
    let (mut ada, _) = server.named("Ada");
    let mut lock = server.database();
    lock.run("BEGIN; DELETE FROM players WHERE name = 'Ada'");
    assert_eq!(ada.win("first-lesson")["recorded"], false);
    lock.run("COMMIT");
    eventually(|| server.admin("status").contains("storage: ok, 0 writes waiting"));
    assert_eq!(lock.number("SELECT COUNT(*) FROM results"), 0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_login_elsewhere_does_not_overtake_a_stuck_write() {
    let [east, west] = servers(SETTINGS);
    let (mut ada, login) = east.named("Ada");
    ada.win("first-lesson");
    let mut lock = east.database();
    lock.run("BEGIN; LOCK TABLE results IN EXCLUSIVE MODE");
    assert_eq!(ada.win("classic")["recorded"], false);
    ada.ok("restart");
    ada.ok("6d");
    let mut again = west.program();
    assert_eq!(again.refused(&login), "storage");
    drop(lock);
    eventually(|| again.ask(&login)["ok"] == true);
    assert_eq!(again.ok("board")["game"]["moves"], 1);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_name_that_many_claim_at_once_goes_to_one_whatever_the_default_isolation() {
    let postgres = postgres();
    let name = postgres.url().rsplit('/').next().unwrap().to_owned();
    Database::at(&postgres.url())
        .run(&format!("ALTER DATABASE {name} SET default_transaction_isolation = 'serializable'"));
    let servers = [(); 2]
        .map(|()| Server::sharing(&postgres, &postgres.url(), &[("config/server.toml", SETTINGS)]));
    for name in ["Ada", "Bo", "Cy"] {
        let mut players: Vec<_> = servers.iter().cycle().take(20).map(Server::program).collect();
        players.iter_mut().for_each(|player| player.send(format!("name {name}\n")));
        let codes: Vec<_> =
            players.iter_mut().map(|player| player.reply()["error"]["code"].clone()).collect();
        assert_eq!(codes.iter().filter(|code| *code == "name_taken").count(), 19, "{codes:?}");
        assert!(codes.contains(&Value::Null));
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_server_whose_writes_fall_behind_says_so() {
    let [server] = servers(SETTINGS);
    let (mut ada, lock) = (server.program(), server.lock_database());
    ada.ok("play first-lesson");
    let moves = solution("first-lesson", "moves");
    ada.send(moves + "\n");
    eventually(|| {
        server.admin("status").contains("storage: LATE") && server.log().contains("falling behind")
    });
    drop(lock);
    eventually(|| server.admin("status").contains("storage: ok"));
}
