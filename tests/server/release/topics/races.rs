use crate::harness::solution;
use crate::release::pin;
use crate::release::stage::Stage;

const AT_ONCE: &str = "[race]\ncountdown_seconds = 0";

/// The two moves that solve `who`'s board in a `race 2`.
fn way_out(stage: &mut Stage, who: &str) -> [String; 2] {
    let reply = stage.unrecorded(who, "export grid");
    let mut words = reply.split(|c: char| c == '"' || c.is_whitespace());
    let moves = solution(words.find(|word| word.contains('/')).unwrap(), "moves");
    let (first, last) = moves.split_once(' ').unwrap();
    [first, last].map(str::to_owned)
}

/// Starts a race of two moves between Ada and Bo, and gives Bo's login.
fn start(stage: &mut Stage) -> String {
    stage.named("Ada");
    let login = stage.named("Bo");
    stage.unrecorded("Ada", "6d");
    stage.types("Ada", "race 2");
    stage.hears("Bo", "race_opened");
    stage.types("Bo", "join Ada");
    stage.hears("Ada", "race_lineup");
    stage.hears("Bo", "race_lineup");
    stage.types("Ada", "go");
    stage.hears("Ada", "race_start");
    stage.hears("Bo", "race_start");
    login
}

#[test]
fn a_rated_race() {
    pin("race", AT_ONCE, |stage| {
        start(stage);
        stage.guest("guest");
        stage.types("guest", "join Ada | join");
        stage.types("Ada", "go | hint | play classic | save | who");
        let [first, last] = way_out(stage, "Ada");
        stage.sends("Ada", "the first move", &first);
        stage.hears("Bo", "race_progress");
        stage.sends("Ada", "the last move", &last);
        stage.hears("Ada", "race_finish");
        stage.hears("Bo", "race_finish");
        stage.types("Ada", "board");
        stage.sends("Bo", "both moves", format!("{first} {last}"));
        stage.hears("Ada", "race_finish race_over");
        stage.hears("Bo", "race_finish race_over");
        stage.types("Bo", "top race | stats Ada");
    });
}

#[test]
fn a_racer_who_is_cut_off_returns_and_gives_up() {
    pin("race-return", AT_ONCE, |stage| {
        let login = start(stage);
        stage.quits("Bo");
        stage.guest("Bo");
        stage.types("Bo", &format!("watch Ada | {login}"));
        let moves = way_out(stage, "Ada").join(" ");
        stage.sends("Ada", "both moves", moves);
        stage.hears("Bo", "race_finish");
        stage.types("Bo", "leave");
        stage.hears("Ada", "race_finish race_over");
    });
}

#[test]
fn before_the_start() {
    pin("race-lineup", "[race]\ncountdown_seconds = 1", |stage| {
        let login = stage.named("Ada");
        stage.named("Bo");
        stage.types("Ada", "go | leave | join | join Bo | race 139 | go 0 | race 2");
        stage.hears("Bo", "race_opened");
        stage.types("Ada", &format!("race 2 | join Ada | watch Bo | forget me | {login}"));
        stage.types("Bo", "join | go");
        stage.hears("Ada", "race_lineup");
        stage.hears("Bo", "race_lineup");
        stage.types("Ada", "leave");
        stage.hears("Bo", "race_lineup");
        stage.types("Bo", "go slow");
        stage.hears("Bo", "countdown race_start");
    });
}

#[test]
fn the_solver_wins_and_time_runs_out() {
    pin("race-solver", &format!("{AT_ONCE}\nlimit_seconds = 1"), |stage| {
        stage.named("Ada");
        stage.unrecorded("Ada", "6d");
        stage.types("Ada", "race 2 solver 0.1");
        stage.hears("Ada", "race_start race_finish race_over returned");
        stage.types("Ada", "top race");
    });
}
