//! The databases of the last release, which use every table, open whole. Never change those fixtures.

use crate::clock::Timestamp;
use crate::harness::*;
use crate::model::{Credential, LoginKey};
use crate::store::Query;

struct Upgraded {
    server: Harness,
    /// The keys and cookies of the fixture's players.
    logins: Value,
}

impl Upgraded {
    fn new() -> Self {
        let all: Value =
            serde_json::from_str(include_str!("../../tests/fixtures/release-2/logins.json"))
                .unwrap();
        let mut logins = Value::Null;
        let server = Harness::upgrading(
            include_bytes!("../../tests/fixtures/release-2/klotski.db"),
            include_str!("../../tests/fixtures/release-2/postgres.sql"),
            |is_postgres| {
                logins = all[if is_postgres { "postgres" } else { "sqlite" }].clone();
                Timestamp(logins["recorded_at"].as_i64().unwrap())
            },
        );
        Self { server, logins }
    }

    /// Logs in a named player, or the guest with this label. Returns the reply too.
    fn log_in(&self, who: &str) -> (Client<Pipe>, Value) {
        let name = self.logins["guest_names"][who].as_str().unwrap_or(who);
        let key = self.logins["keys"][name].as_str().or(self.logins["guest_keys"][name].as_str());
        let mut client = self.server.program();
        let welcome = client.ok(&format!("login {name} {}", key.unwrap()));
        (client, welcome)
    }

    fn owner(&self, credential: &Credential) -> Option<String> {
        let owner = self.server.services().store.owner_of_credential(credential);
        self.server.block_on(owner).unwrap().map(|(account, _)| account.name.to_string())
    }
}

fn summaries(reply: &Value, fields: [&str; 2]) -> Vec<String> {
    let row = |row: &Value| fields.map(|field| row[field].to_string().replace('"', "")).join(" ");
    reply["rows"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn no_row_is_lost_but_those_of_players_who_were_gone() {
    let Upgraded { server, .. } = Upgraded::new();
    let expected = "players 19, results 48, contest_results 8, dailies 4, ssh_keys 1, cookies 4, messages 10, \
                    help_records 2, preferences 15, lists 2, guests 4, epochs 2, bots 1, race_ratings 2, \
                    race_places 2, puzzle_ratings 3, sprints 3, held_sprints 2, attempts 3, challenges 1, \
                    duels 2, reports 4, sanctions 4, contests 2, contest_boards 4, races 1, ways 2, plays 18";
    let mut database = server.database();
    for (table, rows) in expected.split(", ").map(|pair| pair.split_once(' ').unwrap()) {
        assert_eq!(
            database.number(&format!("SELECT COUNT(*) FROM {table}")).to_string(),
            rows,
            "{table}"
        );
    }
    let of_kind =
        |kind| database.number(&format!("SELECT COUNT(*) FROM messages WHERE kind = '{kind}'"));
    assert_eq!(["tell", "record_lost", "mode"].map(of_kind), [4, 1, 5]);
    for table in ["saves", "race_games", "easy_dailies", "boards", "trials", "letters", "spoilers"]
    {
        let query = Query::new(format!("SELECT 1 FROM {table}"));
        let read = server.services().store.all(query, |_| Ok(()));
        assert!(server.block_on(read).is_err(), "{table} is still there");
    }
}

#[test]
fn the_list_of_tables_is_what_the_migrations_leave() {
    let server = Harness::on_sqlite("");
    let mut database = server.database();
    let listed: Vec<_> = super::schema::TABLES.split_whitespace().collect();
    let tables = "SELECT COUNT(*) FROM sqlite_master WHERE type = 'table'";
    let known = format!("{tables} AND name IN ('{}')", listed.join("', '"));
    assert_eq!([database.number(tables), database.number(&known)], [listed.len() as i64; 2]);
}

#[test]
fn every_best_is_a_game_that_can_be_reviewed() {
    let upgraded = Upgraded::new();
    upgraded.server.admin("contest close open-cup");
    upgraded.server.clock.advance(DAY);
    for (who, wins) in [("Ada", 10), ("Bob", 5), ("小明", 2), ("Sam", 1), ("Wendy", 1), ("key", 1)]
    {
        let (mut player, _) = upgraded.log_in(who);
        let games = player.ok("games");
        assert_eq!(games["solved"], wins, "{who}: {games}");
        for game in
            games["rows"].as_array().unwrap().iter().filter(|game| game["state"] == "solved")
        {
            let review = player.ok(&format!("review game {}", game["id"].as_str().unwrap()));
            assert_eq!(
                (&review["review"]["moves"], &review["game"]["solved"]),
                (&game["moves"], &json!(true))
            );
        }
    }
    let (mut ada, _) = upgraded.log_in("Ada");
    let results = ada.ok("stats")["stats"]["daily_results"].clone();
    assert_eq!(
        results.as_array().unwrap().iter().map(|bar| bar["results"].as_u64().unwrap()).sum::<u64>(),
        2
    );
    let listed = summaries(&ada.ok("games"), ["layout", "moves"]);
    assert!(
        ["classic 81", "classic 102"].iter().all(|best| listed.contains(&best.to_string())),
        "{listed:?}"
    );
    assert_eq!(
        ada.ok("replay Ada cars/green-light")["solution"].as_str().unwrap().split(' ').count(),
        5
    );
}

#[test]
fn current_and_parked_games_and_saves_go_on() {
    let upgraded = Upgraded::new();
    let (mut ada, welcome) = upgraded.log_in("Ada");
    assert_eq!(
        json!([welcome["resumed"], welcome["game"]["layout"], welcome["game"]["moves"]]),
        json!([true, "ridges", 5])
    );
    let resumed = [(); 4].map(|()| ada.ok("resume")["game"]["layout"].clone());
    assert_eq!(resumed, ["abreast", "escort", "siege", "cars/hairpin"]);
    let mut saves = summaries(&ada.ok("saves"), ["slot", "moves"]);
    saves.sort();
    let expected = "1 5, before-login 6, cars 4, contest 2, daily 2, hinted 3, imported 3, solved 3, withdrawn 1, 存档 6";
    assert_eq!(saves.join(", "), expected);
    for (slot, moves) in saves.iter().map(|save| save.split_once(' ').unwrap()) {
        let game = ada.ok(&format!("load {slot}"))["game"].clone();
        assert_eq!(
            (game["moves"].to_string(), &game["assisted"]),
            (moves.to_owned(), &json!(slot == "hinted"))
        );
        // Ada has had her attempt at the daily.
        assert_eq!(game["ranked"], !["hinted", "imported", "daily"].contains(&slot), "{slot}");
    }
    ada.ok("load 1");
    assert_eq!(ada.ok("redo 9")["game"]["moves"], 7);
    assert_eq!(upgraded.log_in("Robo").1["game"]["day"], "2026-12-24");
    assert_eq!(upgraded.log_in("Bob").0.ok("play turtle")["game"]["assisted"], true);
}

#[test]
fn a_parked_game_on_a_level_that_was_won_afterwards_is_not_in_progress() {
    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("klotski.db");
    std::fs::write(&path, include_bytes!("../../tests/fixtures/release-2/klotski.db")).unwrap();
    Database::open(&path).run(
        "UPDATE results SET board = (SELECT board FROM saves WHERE layout_id = 'siege'), \
         achieved_at = achieved_at + 3600000 WHERE board LIKE 'daily-easy%'; \
         UPDATE saves SET saved_at = saved_at + 7200000",
    );
    let server = Harness::sharing(&path, &TestClock::new());
    let states = |layout| {
        server.database().number(&format!(
            "SELECT COUNT(*) FROM games WHERE layout = '{layout}' AND state = 'left'"
        ))
    };
    assert_eq!(["siege", "escort"].map(states), [1, 0]);
}

#[test]
fn every_mode_goes_on_where_it_was() {
    let upgraded = Upgraded::new();
    let left = [
        ("Pia", "puzzle", 3),
        ("Cy", "challenge", 3),
        ("Dee", "challenge", 2),
        ("Rex", "race", 4),
        ("Sue", "sprint", 2),
        ("sprinter", "sprint", 1),
    ];
    for (who, kind, moves) in left {
        let (mut player, welcome) = upgraded.log_in(who);
        assert_eq!(
            json!([welcome["game"]["kind"], welcome["game"]["moves"]]),
            json!([kind, moves]),
            "{who}"
        );
        assert_eq!(player.finish()["reply"], "won", "{who}");
        assert!(
            summaries(&player.ok("games"), ["kind", "state"]).contains(&format!("{kind} solved")),
            "{who}"
        );
    }
    let (mut ming, welcome) = upgraded.log_in("小明");
    let mut news: Vec<_> = welcome["news"]
        .as_array()
        .unwrap()
        .iter()
        .map(|one| one["event"].as_str().unwrap())
        .collect();
    news.sort_unstable();
    assert_eq!(
        news,
        ["challenge", "challenge_over", "contest_open", "contest_over", "record", "tell", "tell"]
    );
    assert_eq!(ming.ok("accept")["game"]["moves"], 0);
    ming.finish();
    assert_eq!(ming.ok("games")["rows"][0]["kind"], "challenge");
}

#[test]
fn cookies_and_ssh_keys_still_log_in() {
    let upgraded = Upgraded::new();
    let cookies = upgraded.logins["cookies"].as_object().unwrap();
    assert_eq!(cookies.len(), 4);
    for (label, cookie) in cookies {
        let owner = upgraded
            .owner(&Credential::Cookie(LoginKey::typed(cookie.as_str().unwrap()).hash(), None));
        let expected = if label == "guest" {
            upgraded.logins["guest_names"]["cookie"].as_str().unwrap()
        } else {
            label
        };
        assert_eq!(owner.unwrap().to_lowercase(), expected.to_lowercase());
    }
    let fingerprint = upgraded.logins["ssh"]["Sam"]["fingerprint"].as_str().unwrap();
    assert_eq!(upgraded.owner(&Credential::SshKey(fingerprint.into())).unwrap(), "Sam");
}

#[test]
fn deleting_the_players_leaves_no_row_of_theirs() {
    let Upgraded { server, logins } = Upgraded::new();
    let guests = ["cookie", "key", "result-only", "sprinter"]
        .map(|label| logins["guest_names"][label].as_str().unwrap());
    for name in logins["keys"].as_object().unwrap().keys().map(String::as_str).chain(guests) {
        server.admin(&format!("delete-player {name}"));
    }
    let tables = "players games results contest_results ssh_keys cookies messages help_records preferences lists \
                  guests epochs bots race_ratings race_places puzzle_ratings puzzle_history \
                  sprints held_sprints attempts challenges duels";
    for table in tables.split(' ') {
        assert_eq!(
            server.database().number(&format!("SELECT COUNT(*) FROM {table}")),
            0,
            "{table}"
        );
    }
}
