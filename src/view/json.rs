//! Replies as JSON. Programs rely on every field here, so fields may be added but never changed.

use serde_json::{Value, json};

use super::page::Page;
use super::voice::Voice;
use super::{codes, company, events, phrases, prose};
use crate::analysis::{Advice, Detour};
use crate::catalog::{Kind, Level};
use crate::formats::{code, grid, notation};
use crate::leaderboard::{Name, Row, Table};
use crate::lobby::{Event, GameView, RacerRow, Visitor};
use crate::puzzle::{Cell, Counts, Metric};
use crate::session::{Body, LevelRow, Reply, SaveRow, Standing, Victory};
use crate::store::Best;
use crate::text::Plain;

pub fn reply(reply: &Reply, voice: Voice) -> Value {
    let message = message(voice, |page| prose::words(page, reply));
    let mut object = json!({ "ok": !matches!(reply.body, Body::Refused(_)) });
    match &reply.body {
        Body::Refused(refused) => {
            object["error"] = json!({ "code": codes::refusal(refused), "message": message })
        }
        body => {
            merge(&mut object, fields(body));
            for game in reply.game.iter() {
                merge(&mut object, game_fields(body, game));
            }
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

pub fn event(event: &Event, voice: Voice) -> Value {
    let message = message(voice, |page| events::words(page, event));
    let mut object = json!({ "event": codes::event(event), "message": message });
    merge(&mut object, event_fields(event));
    if let Some(view) = events::game(event) {
        object["game"] = game(view);
    }
    object
}

fn event_fields(event: &Event) -> Value {
    let racers =
        |racers: &[RacerRow], optimum: Option<u32>| rows(racers, |row| racer(row, optimum));
    match event {
        Event::Chat { from, text } => json!({ "name": from.name.as_str(), "text": text.as_str() }),
        Event::Announcement(text) => json!({ "text": text.as_str() }),
        Event::Record { name, level, counts, metric } => json!({
            "name": name.as_str(),
            "layout": level.id.as_str(),
            "metric": metric.word(),
            "moves": counts.moves,
            "steps": counts.steps,
        }),
        Event::Frame { name, .. } | Event::WatchEnded { name, .. } => {
            json!({ "name": name.as_str() })
        }
        Event::RaceOpened { host, moves } => json!({ "name": host.name.as_str(), "moves": moves }),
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
fn message(voice: Voice, write: impl FnOnce(&mut Page<'_>)) -> String {
    let mut out = String::new();
    write(&mut Page {
        width: usize::MAX,
        ..Page::new(&mut out, Voice { has_color: false, ..voice })
    });
    out.trim().replace("\r\n", "\n")
}

fn rows<T>(items: &[T], row: impl Fn(&T) -> Value) -> Value {
    json!({ "rows": items.iter().map(row).collect::<Value>() })
}

fn merge(object: &mut Value, more: Value) {
    if let (Value::Object(object), Value::Object(more)) = (object, more) {
        object.extend(more);
    }
}

fn fields(body: &Body) -> Value {
    match body {
        Body::Layouts { rows: levels, .. } => rows(levels, level_row),
        Body::Top { level, metric, table } => top(level, *metric, table),
        Body::Named { name, key, is_durable, .. } => {
            json!({ "name": name.as_str(), "key": key.reveal(), "recorded": is_durable })
        }
        Body::LoggedIn { name, is_resumed, race_left, .. } => {
            let seconds = race_left.map(|left| left.as_secs());
            json!({ "name": name.as_str(), "resumed": is_resumed, "seconds": seconds })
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
            let solution = notation::write(level.layout(), path);
            json!({ "name": name.as_str(), "layout": level.id.as_str(), "solution": solution })
        }
        Body::Who { rows, players, page, .. } => {
            let rows: Value = rows.iter().map(visitor_row).collect();
            json!({ "rows": rows, "page": page, "players": players })
        }
        Body::Watching(name) => json!({ "name": name.as_str() }),
        Body::ConfirmForget(_) => json!({ "confirm": "yes" }),
        Body::Exported(text) => json!({ "text": text }),
        Body::Saved { slot, is_durable, .. } => {
            json!({ "slot": slot.as_str(), "recorded": is_durable })
        }
        Body::Saves(saves) => rows(saves, save_row),
        _ => Value::Null,
    }
}

fn top(level: &Level, metric: Metric, table: &Table<Best>) -> Value {
    let optimum = level.optimum.counts()[metric];
    let mut object =
        json!({ "layout": level.id.as_str(), "metric": metric.word(), "optimal": optimal(level) });
    if let Kind::Daily(day) = level.kind {
        object["day"] = day.to_string().into();
    }
    let entry = |best: &Best| {
        json!({
            "moves": best.counts.moves,
            "steps": best.counts.steps,
            "gap": optimum.map(|optimum| best.counts[metric].saturating_sub(optimum)),
            "millis": best.millis,
            "date": best.at.day().to_string(),
        })
    };
    merge(&mut object, ranking(table, entry));
    object
}

fn visitor_row(Visitor { account, level, moves, is_solved, .. }: &Visitor) -> Value {
    json!({
        "name": account.name.as_str(),
        "layout": level.id.as_str(),
        "moves": moves,
        "solved": is_solved,
    })
}

fn save_row(save: &SaveRow) -> Value {
    json!({
        "slot": save.slot.as_str(),
        "layout": save.layout.as_str(),
        "moves": save.moves,
        "assisted": save.is_assisted,
        "date": save.day.to_string(),
    })
}

fn game_fields(body: &Body, game: &GameView) -> Value {
    let layout = game.level.layout();
    let advised = |Advice { path, remaining }: &Advice, more: Value| {
        let mut object =
            json!({ "solution": notation::write(layout, path), "remaining": remaining });
        merge(&mut object, more);
        object
    };
    match body {
        Body::Picked { piece, .. } => json!({ "picked": layout.piece(*piece).label.number }),
        Body::Started => json!({ "code": code::write(layout, layout.start()) }),
        Body::History(path) => json!({ "history": notation::write(layout, path) }),
        Body::Won(victory) => json!({ "result": result(victory, game) }),
        Body::Hint { advice, continues, .. } => advised(advice, json!({ "continues": continues })),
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
            json!({ "review": {
                "moves": review.moves(),
                "optimal_moves": review.optimal_moves(),
                "distances": review.distances,
                "detours": review.detours.iter().map(detour).collect::<Value>(),
            }})
        }
        Body::ReviewAt { next, advice, .. } => {
            advised(advice, json!({ "played": notation::write(layout, next) }))
        }
        Body::Solution { advice, .. } => advised(advice, Value::Null),
        _ => Value::Null,
    }
}

fn game(game: &GameView) -> Value {
    let layout = game.level.layout();
    let number =
        |cell: Cell| game.position.occupant(layout, cell).map(|id| layout.piece(id).label.number);
    let row =
        |row: u8| (0..layout.width()).map(|col| number(Cell::new(row, col))).collect::<Value>();
    let goal_pieces = layout.pieces().filter(|(_, piece)| piece.goal.is_some());
    json!({
        "layout": game.level.id.as_str(),
        "grid": (0..layout.height()).map(row).collect::<Value>(),
        "floor": grid::floor_rows(layout),
        "goal": grid::target_rows(layout),
        "goal_pieces": goal_pieces.map(|(_, piece)| piece.label.number).collect::<Value>(),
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
    let optimum = game.level.optimum.counts();
    let is_best =
        |metric: Metric| placings.is_some_and(|placings| placings[metric].is_personal_best);
    let gap = |metric: Metric| optimum[metric].map(|best| game.counts[metric].saturating_sub(best));
    json!({
        "ranked": placings.is_some(),
        "recorded": is_durable,
        "rank": placings.map(|placings| placings.moves.rank),
        "place": if let Standing::Raced { place } = standing { *place } else { None },
        "rank_steps": placings.map(|placings| placings.steps.rank),
        "personal_best": Metric::BOTH.into_iter().any(is_best),
        "gap": both(gap),
        "efficiency": optimum.moves.map(|best| phrases::efficiency(best, game.counts.moves)),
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
        let mut object =
            json!({ "rank": row.rank, "name": row.name.as_str(), "you": row.is_viewer });
        merge(&mut object, entry(&row.entry));
        object
    };
    let rows: Value = table.rows.iter().chain(&table.own).map(row).collect();
    json!({ "rows": rows, "page": table.page, "players": table.players })
}
