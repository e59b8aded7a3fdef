//! The rules of races.

use crate::harness::*;

#[test]
fn a_race_that_is_never_started_is_off_after_ten_minutes() {
    let server = Harness::start("");
    let (mut host, mut guest) = (server.program(), server.program());
    host.ok("race 3");
    server.clock.advance(MINUTE * 10 - SECOND);
    guest.ok("join");
    server.clock.advance(SECOND);
    assert_eq!(host.event("race_over")["rows"], json!([]));
    assert_eq!(host.refused("go"), "not_racing");
}

#[test]
fn a_race_counts_down_and_ends_at_its_limit() {
    let server = Harness::start("");
    let mut racer = server.program();
    racer.ok("6d");
    racer.ok("race 20 solver 25");
    for seconds in [3, 2, 1] {
        assert_eq!(racer.event("countdown")["seconds"], seconds);
        server.clock.advance(SECOND);
    }
    assert_eq!(racer.event("race_start")["seconds"], 600);
    server.clock.advance(SECOND * 599);
    assert_eq!(racer.event("race_finish")["millis"], 500_000);
    assert_eq!(racer.refused("next"), "racing");
    server.clock.advance(SECOND);
    assert_eq!(column(&racer.event("race_over"), "rank"), json!([1, null]));
    assert_eq!(racer.event("returned")["game"]["moves"], 1);
}

#[test]
fn the_others_have_a_minute_after_the_winner() {
    let server = Harness::start("[race]\ncountdown_seconds = 0");
    let mut racers = ["Ada", "Bo", "Cy"].map(|name| server.named(name).0);
    for (racer, line) in racers.iter_mut().zip(["race 12", "join", "join"]) {
        racer.ok(line);
    }
    racers[0].ok("go");
    for racer in &mut racers {
        racer.event("race_start");
    }
    let [ada, bo, cy] = &mut racers;
    server.clock.advance(SECOND * 30);
    assert_eq!(ada.finish()["result"]["place"], 1);
    server.clock.advance(SECOND * 59);
    assert_eq!(bo.finish()["result"]["place"], 2);
    let way = cy.solution();
    cy.ok(way.rsplit_once(' ').unwrap().0);
    server.clock.advance(SECOND);
    let result = cy.event("race_over");
    assert_eq!(column(&result, "millis"), json!([30_000, 89_000, null]));
    assert_eq!(column(&result, "rating"), json!([1649, 1500, 1351]));
    assert_eq!(column(&ada.ok("top race"), "rating"), column(&result, "rating"));
}

#[test]
fn a_race_against_the_solver_ends_on_time_and_is_unrated() {
    let server = Harness::start("lang = 'zh'\n[race]\ncountdown_seconds = 1\nlimit_seconds = 1");
    let mut player = server.player();
    player.say("起名 小明");
    player.say("6下");
    let mut transcript = player.say("比赛 3 求解器 0.1") + &player.until("倒计时 1");
    server.clock.advance(SECOND);
    transcript += &player.until("开始！");
    server.clock.advance(SECOND);
    transcript += &player.until("已回到你原来的对局");
    for words in ["倒计时 1", "求解器 赢得比赛", "未完成", "classic 横刀立马 步数 1"]
    {
        assert_has(&transcript, words);
    }
    assert_eq!(server.program().ok("top race")["players"], 0);
}

#[test]
fn a_race_call_is_chat_to_those_who_ignore_or_mute() {
    let server = Harness::start("");
    let ((mut ada, _), (mut bo, _), mut listener) =
        (server.named("Ada"), server.named("Bo"), server.program());
    listener.ok("ignore Ada");
    ada.ok("race 3");
    assert!(!bo.ok("race 3")["message"].as_str().unwrap().contains("not announced"));
    assert_eq!(listener.event("race_opened")["name"], "Bo");
    server.admin("mute Bo");
    bo.ok("leave");
    assert_has(bo.ok("race 3")["message"].as_str().unwrap(), "not announced");
}

#[test]
fn join_passes_over_a_race_that_the_player_has_left() {
    let server = Harness::start(ANY_PACE);
    let [mut ada, mut bo, mut cy] = ["Ada", "Bo", "Cy"].map(|name| server.named(name).0);
    let open = bo.ok("race 3")["race"].clone();
    cy.ok("race 4");
    ada.ok("join Cy");
    cy.ok("go");
    ada.event("race_start");
    ada.ok("leave");
    assert_eq!(server.program().refused("join Ada"), "no_such_race");
    ada.ok("join Bo");
    let joined = server.named("Di").0.ok("join Ada")["race"].clone();
    assert_eq!((&joined["id"], &joined["racers"]), (&open["id"], &json!(["Bo", "Ada", "Di"])));
}

/// Races Ada against Bo, who finishes too if `is_contested`, and gives Ada's rating.
fn race(ada: &mut Client<Pipe>, bo: &mut Client<Pipe>, moves: u32, is_contested: bool) -> i64 {
    ada.ok(&format!("race {moves}"));
    bo.ok("join");
    ada.ok("go");
    ada.event("race_start");
    bo.event("race_start");
    ada.finish();
    if is_contested {
        bo.finish()
    } else {
        bo.ok("leave")
    };
    ada.event("race_over")["rows"][0]["rating"].as_i64().unwrap()
}

#[test]
fn short_races_walkovers_and_repeats_give_little() {
    let server = Harness::start(ANY_PACE);
    let mut pairs = (0..)
        .map(|nth| [format!("Ada{nth}"), format!("Bo{nth}")].map(|name| server.named(&name).0));
    for (moves, is_contested, ratings) in [
        (1, false, [1501; 4]),
        (12, false, [1511, 1514, 1515, 1515]),
        (12, true, [1605, 1632, 1641, 1643]),
    ] {
        let [mut ada, mut bo] = pairs.next().unwrap();
        assert_eq!([(); 4].map(|()| race(&mut ada, &mut bo, moves, is_contested)), ratings);
    }
}

#[test]
fn racers_see_who_is_ahead_then_review_and_race_again() {
    let server = Harness::start(ANY_PACE);
    let ((mut ada, _), (mut bo, _)) = (server.named("Ada"), server.named("Bo"));
    assert_eq!(ada.refused("rematch"), "no_such_race");
    ada.ok("race 12");
    bo.ok("join");
    ada.ok("go");
    ada.event("race_start");
    bo.event("race_start");
    let way = bo.solution_moves();
    bo.ok(&way[..7].join(" "));
    server.clock.advance(SECOND);
    let rows = ada.event("race_progress");
    assert_eq!(
        (column(&rows, "ahead"), column(&rows, "progress")),
        (json!([false, true]), json!([0, 2]))
    );
    bo.finish();
    assert_eq!(bo.refused("review"), "hints_off");
    ada.finish();
    assert_eq!(bo.ok("review")["review"]["optimal_moves"], 12);
    assert_eq!(bo.ok("review 3")["remaining"], 9);
    bo.ok("6d");
    assert_eq!(bo.ok("review")["review"]["moves"], 1);

    ada.ok("rematch");
    bo.event("race_opened");
    assert_eq!(bo.event("race_opened")["rematch"], true);
    bo.ok("rematch");
    assert_eq!(ada.event("race_start")["game"]["optimal"]["moves"], 12);
}

#[test]
fn rematches_asked_for_at_once_are_one_race() {
    let server = Harness::start(ANY_PACE);
    let mut racers = [server.program(), server.program()];
    racers[0].ok("race 3");
    racers[1].ok("join");
    racers[0].ok("go");
    for _ in 0..50 {
        let [first, second] =
            racers.each_mut().map(|racer| racer.event("race_start")["race_id"].clone());
        assert_eq!(first, second);
        racers.iter_mut().for_each(|racer| drop(racer.ok("leave")));
        racers.iter_mut().for_each(|racer| racer.send("rematch\n"));
        racers.iter_mut().for_each(|racer| drop(racer.reply()));
    }
}

#[test]
fn race_counts_leave_the_board_in_sight() {
    let server = Harness::start(ANY_PACE);
    let (mut player, mut rival) = (server.player(), server.program());
    rival.ok("race 40");
    player.send("join\n");
    while rival.event("race_lineup")["racers"].as_array().unwrap().len() < 2 {}
    rival.ok("go");
    rival.event("race_start");
    let moves = rival.solution_moves();
    let (last, earlier) = moves.split_last().unwrap();
    for few in earlier.chunks(4) {
        rival.ok(&few.join(" "));
        server.clock.advance(SECOND);
        rival.event("race_progress");
    }
    rival.ok(last);
    let told = player.until("wins the race");
    assert!((1..=3).contains(&told.matches("* Moves").count()), "{told}");
    assert_has(&told, "(ahead)");
}

#[test]
fn the_first_finish_says_how_long_the_others_have() {
    let server = Harness::start(ANY_PACE);
    let [mut ada, mut bo] = ["Ada", "Bo"].map(|name| server.named(name).0);
    let mut reader = server.player();
    ada.ok("race 5");
    bo.ok("join");
    reader.say("join");
    ada.ok("go");
    ada.event("race_start");
    bo.event("race_start");
    server.clock.advance(SECOND * 20);
    ada.finish();
    assert_eq!(bo.event("race_finish")["seconds"], 60);
    reader.until("The race ends in 1:00.");
    assert_has(bo.finish()["message"].as_str().unwrap(), "You finish 2nd");
    assert_eq!(bo.event("race_finish").get("seconds"), None);
}

#[test]
fn a_result_outlasts_giving_up_and_a_restart_for_twenty_minutes() {
    let server = Harness::start(ANY_PACE);
    let ((mut ada, as_ada), (mut bo, as_bo)) = (server.named("Ada"), server.named("Bo"));
    ada.ok("race 12");
    bo.ok("join");
    ada.ok("go");
    ada.event("race_start");
    bo.event("race_start");
    bo.ok("leave");
    ada.finish();
    let result = bo.event("race_over");
    assert_eq!(column(&result, "rating_change"), json!([11, -105]));
    assert_eq!(column(&result, "gave_up"), json!([false, true]));

    let server = server.restart();
    server.clock.advance(MINUTE * 20 - SECOND);
    let (mut ada, mut bo) = (server.program(), server.program());
    assert_eq!(bo.ok(&as_bo)["news"][0]["rows"], result["rows"]);
    server.clock.advance(SECOND);
    assert_eq!(ada.ok(&as_ada)["news"], json!([]));
}

#[test]
fn a_rematch_after_a_new_login_is_one_race_and_lists_its_last_racer() {
    let server = Harness::start(ANY_PACE);
    let ((mut ada, _), (mut bo, as_bo)) = (server.named("Ada"), server.named("Bo"));
    race(&mut ada, &mut bo, 3, true);
    let mut bo = server.program();
    bo.ok(&as_bo);
    let id = bo.ok("rematch")["race"]["id"].clone();
    assert_eq!(ada.ok("rematch")["race"]["id"], id);
    while bo.event("race_lineup")["racers"] != json!(["Bo", "Ada"]) {}
    assert_eq!(bo.event("race_start")["race_id"], id);
}

#[test]
fn an_invitation_works_after_its_host_has_taken_a_name() {
    let server = Harness::start("");
    let (mut host, mut rival) = (server.program(), server.named("Bo").0);
    let race = host.ok("race 3")["race"].clone();
    let [id, guest] = ["id", "host"].map(|field| race[field].as_str().unwrap());
    rival.ok("join");
    rival.event("race_lineup");
    host.ok("name Ada");
    assert_eq!(rival.event("race_lineup")["racers"], json!(["Ada", "Bo"]));
    for typed in [id, guest, "ada"] {
        assert_eq!(server.program().ok(&format!("join {typed}"))["race"]["id"], id);
    }
    host.ok("go");
}

#[test]
fn only_those_who_have_seen_the_board_are_rated() {
    let server = Harness::start("[race]\ncountdown_seconds = 3\n[fair_play]\nfastest_move_ms = 0");
    let [(mut ada, _), (mut bo, as_bo), (mut cy, _), (mut di, _)] =
        ["Ada", "Bo", "Cy", "Di"].map(|name| server.named(name));
    ada.ok("race 12");
    for racer in [&mut bo, &mut cy, &mut di] {
        racer.ok("join");
    }
    ada.ok("go");
    di.ok("leave");
    for mut racer in [bo, cy] {
        racer.ok("quit");
        racer.rest();
    }
    server.clock.advance(3 * SECOND);
    ada.event("race_start");
    let mut bo = server.program();
    assert_eq!(bo.ok(&as_bo)["game"]["kind"], "race");
    bo.ok("leave");
    ada.finish();
    let result = ada.event("race_over");
    assert_eq!(column(&result, "name"), json!(["Ada", "Bo", "Cy"]));
    assert_eq!(column(&result, "absent"), json!([false, false, true]));
    assert_eq!(column(&result, "rating_change"), json!([11, -105, null]));
}

#[test]
fn a_program_hurries_nobody_and_is_placed_and_listed_after_people() {
    let server = Harness::start("[race]\ncountdown_seconds = 0");
    let mut racers = ["Paste", "Ada", "Bo"].map(|name| server.named(name).0);
    for (racer, line) in racers.iter_mut().zip(["race 12", "join", "join"]) {
        racer.ok(line);
    }
    racers[0].ok("go");
    for racer in &mut racers {
        racer.event("race_start");
    }
    assert_eq!(racers[0].finish()["result"]["program"], true);
    server.clock.advance(5 * MINUTE);
    assert_eq!(racers[1].finish()["result"]["place"], 1);
    server.clock.advance(10 * SECOND);
    racers[2].finish();
    let over = racers[0].event("race_over");
    assert_eq!(column(&over, "name"), json!(["Ada", "Bo", "Paste"]));
    assert_eq!(over["rows"][2]["rating_change"], 0);
    let top = racers[0].ok("top race");
    assert_eq!(
        [column(&top, "name"), column(&top, "program")],
        [json!(["Ada", "Bo", "Paste"]), json!([false, false, true])]
    );
}
