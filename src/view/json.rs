//! Replies as JSON. Programs rely on every field here, so fields may be added but never changed.

use serde_json::{Value, json};

use super::page::Page;
use super::{company, events, phrases, prose, refusal};
use crate::analysis::Detour;
use crate::catalog::{Kind, Level};
use crate::formats::{code, grid, notation};
use crate::leaderboard::{Name, Row, Table};
use crate::lobby::GameView;
use crate::lobby::{Event, RacerRow, Visitor};
use crate::puzzle::{Cell, Counts, Layout, Metric};
use crate::session::{Body, Lang, LevelRow, Reply, SaveRow, Standing, Victory};
use crate::text::Plain;

pub fn reply(reply: &Reply, lang: Lang) -> Value {
    let message: String = message(lang, |page| prose::words(page, reply));
    let mut object: Value = json!({ "ok": !matches!(reply.body, Body::Refused(_)) });
    match &reply.body {
        Body::Refused(refused) => {
            object["error"] = json!({ "code": refusal::code(refused), "message": message })
        }
        body => {
            merge(&mut object, fields(body));
            reply.game.iter().for_each(|game| merge(&mut object, game_fields(body, game)));
            if !message.is_empty() && object.get("rows").or(object.get("text")).is_none() {
                object["message"] = message.into();
            }
        }
    }
    if let Some(view) = &reply.game {
        object["game"] = game(view);
    }
    object
}

pub fn event(event: &Event, lang: Lang) -> Value {
    let mut object: Value = json!({ "event": events::name(event), "message": message(lang, |page| events::words(page, event)) });
    merge(&mut object, event_fields(event));
    if let Some(view) = events::game(event) {
        object["game"] = game(view);
    }
    object
}

fn event_fields(event: &Event) -> Value {
    let racers = |rows: &[RacerRow], optimum: Option<u32>| json!({ "rows": rows.iter().map(|row| racer(row, optimum)).collect::<Value>() });
    match event {
        Event::Chat { from, text } => json!({ "name": from.name.as_str(), "text": text.as_str() }),
        Event::Announcement(text) => json!({ "text": text.as_str() }),
        Event::Record { name, level, counts, metric } => {
            json!({ "name": name.as_str(), "layout": level.id.as_str(), "metric": metric.word(), "moves": counts.moves, "steps": counts.steps })
        }
        Event::Frame { name, .. } | Event::WatchEnded { name, .. } => {
            json!({ "name": name.as_str() })
        }
        Event::RaceOpened { host, moves } => json!({ "name": host.as_str(), "moves": moves }),
        Event::RaceLineup { racers, .. } => {
            json!({ "racers": racers.iter().map(Name::as_str).collect::<Value>() })
        }
        Event::Countdown(seconds) => json!({ "seconds": seconds }),
        Event::RaceBoard { limit, .. } => json!({ "seconds": limit.as_secs() }),
        Event::RaceProgress(rows) => racers(rows, None),
        Event::RaceFinish { row, optimum } => racer(row, Some(*optimum)),
        Event::RaceOver { race, rows } => racers(rows, Some(race.optimum)),
        _ => Value::Null,
    }
}

fn racer(row: &RacerRow, optimum: Option<u32>) -> Value {
    json!({
        "name": row.name.as_ref().map_or("solver", Name::as_str),
        "moves": row.moves,
        "rank": row.finish.map(|(place, _)| place),
        "millis": row.finish.map(|(_, time)| crate::clock::millis(time)),
        "gap": row.finish.and(optimum).map(|optimum| row.moves.saturating_sub(optimum)),
        "rating": row.rating.map(|(_, after)| after),
    })
}

/// What `write` says in text mode, unwrapped.
fn message(lang: Lang, write: impl FnOnce(&mut Page<'_>)) -> String {
    let mut out: String = String::new();
    write(&mut Page { out: &mut out, lang, width: usize::MAX, has_color: false });
    out.trim().replace("\r\n", "\n")
}

fn merge(object: &mut Value, more: Value) {
    if let (Value::Object(object), Value::Object(more)) = (object, more) {
        object.extend(more);
    }
}

fn fields(body: &Body) -> Value {
    match body {
        Body::Layouts { rows, .. } => {
            json!({ "rows": rows.iter().map(level_row).collect::<Value>() })
        }
        Body::Top { level, metric, table } => {
            let optimum: Option<u32> = level.optimum.counts()[*metric];
            let mut object: Value = json!({ "layout": level.id.as_str(), "metric": metric.word(), "optimal": optimal(level) });
            if let Kind::Daily(day) = level.kind {
                object["day"] = day.to_string().into();
            }
            let rows: Value = ranking(table, |best| {
                json!({
                    "moves": best.counts.moves,
                    "steps": best.counts.steps,
                    "gap": optimum.map(|optimum| best.counts[*metric].saturating_sub(optimum)),
                    "millis": best.millis,
                    "date": best.at.day().to_string(),
                })
            });
            merge(&mut object, rows);
            object
        }
        Body::Named { name, key, is_durable, .. } => {
            json!({ "name": name.as_str(), "key": key.reveal(), "recorded": is_durable })
        }
        Body::LoggedIn { name, is_resumed, .. } => {
            json!({ "name": name.as_str(), "resumed": is_resumed })
        }
        Body::TopAll(table) => ranking(
            table,
            |score| json!({ "points": score.points.0 as f64 / 10.0, "solves": score.solved, "perfect": score.perfect }),
        ),
        Body::TopRace(table) => ranking(
            table,
            |rating| json!({ "rating": rating.shown(), "races": rating.races, "wins": rating.wins }),
        ),
        Body::Stats { name, stats } => json!({ "stats": {
            "name": name.as_str(),
            "solves": stats.solves,
            "perfect": stats.score.perfect,
            "efficiency": company::mean_efficiency(stats.score),
            "points": stats.score.points.0 as f64 / 10.0,
            "rank": stats.rank,
            "daily_streak": stats.daily_streak,
            "rating": stats.rating.map(|rating| rating.shown()),
        }}),
        Body::Replay { name, level, path, .. } => {
            json!({ "name": name.as_str(), "layout": level.id.as_str(), "solution": notation::write(level.layout(), path) })
        }
        Body::Who { rows, players, page, .. } => {
            let row = |Visitor { account, level, moves, is_solved, .. }: &Visitor| json!({ "name": account.name.as_str(), "layout": level.id.as_str(), "moves": moves, "solved": is_solved });
            json!({ "rows": rows.iter().map(row).collect::<Value>(), "page": page, "players": players })
        }
        Body::Watching(name) => json!({ "name": name.as_str() }),
        Body::ConfirmForget(_) => json!({ "confirm": "yes" }),
        Body::Exported(text) => json!({ "text": text }),
        Body::Saved { slot, is_durable, .. } => {
            json!({ "slot": slot.as_str(), "recorded": is_durable })
        }
        Body::Saves(rows) => {
            let row = |save: &SaveRow| {
                json!({
                    "slot": save.slot.as_str(),
                    "layout": save.layout.as_str(),
                    "moves": save.moves,
                    "assisted": save.is_assisted,
                    "date": save.day.to_string(),
                })
            };
            json!({ "rows": rows.iter().map(row).collect::<Value>() })
        }
        _ => Value::Null,
    }
}

fn game_fields(body: &Body, game: &GameView) -> Value {
    let layout: &Layout = game.level.layout();
    match body {
        Body::Picked { piece, .. } => json!({ "picked": phrases::piece(layout, *piece).number }),
        Body::Started => json!({ "code": code::write(layout, layout.start()) }),
        Body::History(path) => json!({ "history": notation::write(layout, path) }),
        Body::Won(victory) => json!({ "result": result(victory, game) }),
        Body::Hint { best, remaining, continues, .. } => {
            json!({ "solution": notation::write(layout, best), "remaining": remaining, "continues": continues })
        }
        Body::Review { review, .. } => {
            let detour = |detour: &Detour| {
                json!({
                    "move": detour.first,
                    "length": detour.length,
                    "cost": detour.cost,
                    "played": notation::write(layout, &detour.played),
                    "better": notation::write(layout, &detour.better),
                })
            };
            let detours: Value = review.detours.iter().map(detour).collect();
            json!({ "review": { "moves": review.moves(), "optimal_moves": review.optimal_moves(), "distances": review.distances, "detours": detours } })
        }
        Body::ReviewAt { next, best, remaining, .. } => {
            json!({ "played": notation::write(layout, next), "solution": notation::write(layout, best), "remaining": remaining })
        }
        Body::Solution { path, remaining, .. } => {
            json!({ "solution": notation::write(layout, path), "remaining": remaining })
        }
        _ => Value::Null,
    }
}

fn game(game: &GameView) -> Value {
    let layout: &Layout = game.level.layout();
    let number = |cell: Cell| {
        game.position.occupant(layout, cell).map(|id| phrases::piece(layout, id).number)
    };
    let row =
        |row: u8| (0..layout.width()).map(|col| number(Cell::new(row, col))).collect::<Value>();
    json!({
        "layout": game.level.id.as_str(),
        "grid": (0..layout.height()).map(row).collect::<Value>(),
        "floor": grid::floor_rows(layout),
        "goal": grid::target_rows(layout),
        "goal_pieces": layout.pieces().filter(|(_, piece)| piece.goal.is_some()).map(|(_, piece)| piece.label.number).collect::<Value>(),
        "moves": game.counts.moves,
        "steps": game.counts.steps,
        "solved": game.is_solved,
        "assisted": game.is_assisted,
        "optimal": optimal(&game.level),
    })
}

fn both<T: Into<Value>>(value: impl FnMut(Metric) -> T) -> Value {
    let Counts { moves, steps } = Counts::from_fn(value);
    Value::from_iter([("moves", moves), ("steps", steps)])
}

fn optimal(level: &Level) -> Value {
    both(|metric| level.optimum.counts()[metric])
}

fn result(Victory { time, standing }: &Victory, game: &GameView) -> Value {
    let (placings, is_durable) = match standing {
        Standing::Ranked { placings, is_durable, .. } => (Some(placings), *is_durable),
        _ => (None, false),
    };
    let optimum: Counts<Option<u32>> = game.level.optimum.counts();
    json!({
        "ranked": placings.is_some(),
        "recorded": is_durable,
        "rank": placings.map(|placings| placings.moves.rank),
        "place": if let Standing::Raced { place } = standing { *place } else { None },
        "rank_steps": placings.map(|placings| placings.steps.rank),
        "personal_best": placings.is_some_and(|placings| placings.moves.is_personal_best || placings.steps.is_personal_best),
        "gap": both(|metric| optimum[metric].map(|optimum| game.counts[metric].saturating_sub(optimum))),
        "efficiency": optimum.moves.map(|optimum| phrases::efficiency(optimum, game.counts.moves)),
        "millis": crate::clock::millis(*time),
    })
}

fn level_row(LevelRow { level, best }: &LevelRow) -> Value {
    json!({
        "id": level.id.as_str(),
        "name": level.title(),
        "name_zh": level.name_zh.as_ref().map(Plain::as_str),
        "optimal": optimal(level),
        "best": best,
    })
}

/// The viewer's own row comes last, if it is not on the page.
fn ranking<T>(table: &Table<T>, entry: impl Fn(&T) -> Value) -> Value {
    let row = |row: &Row<T>| {
        let mut object: Value =
            json!({ "rank": row.rank, "name": row.name.as_str(), "you": row.is_viewer });
        merge(&mut object, entry(&row.entry));
        object
    };
    json!({ "rows": table.rows.iter().chain(&table.own).map(row).collect::<Value>(), "page": table.page, "players": table.players })
}
