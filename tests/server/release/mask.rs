//! Hides what differs from run to run. Text keeps its width, and JSON its keys and types.

use serde_json::Value;

/// In a shape, `9` is a digit, `a` a digit or small letter, and `F` a hex digit.
const KEY: &str = "aaaa-aaaa-aaaa-aaaa";
const MASKS: [(&str, &str); 11] = [
    ("join aaaaa-aaaaa", "join xxxxx-xxxxx"),
    ("加入 aaaaa-aaaaa", "加入 xxxxx-xxxxx"),
    ("code is aaaaa-aaaaa", "code is xxxxx-xxxxx"),
    ("邀请码 aaaaa-aaaaa", "邀请码 xxxxx-xxxxx"),
    ("code\":\"aaaaa-aaaaa", "code\":\"xxxxx-xxxxx"),
    (KEY, "xxxx-xxxx-xxxx-xxxx"),
    ("guest-aaaaaaa", "guest-xxxxxxx"),
    ("9999-99-99", "YYYY-MM-DD"),
    (" 99:99 UTC", " hh:mm UTC"),
    (" 9:99.999", " m:ss.sss"),
    (" 9:99", " m:ss"),
];

fn find(text: &str, shape: &str) -> Option<usize> {
    let fits = |(&byte, wanted): (&u8, u8)| match wanted {
        b'9' => byte.is_ascii_digit(),
        b'a' => byte.is_ascii_digit() || byte.is_ascii_lowercase(),
        b'F' => byte.is_ascii_hexdigit(),
        _ => byte == wanted,
    };
    text.as_bytes().windows(shape.len()).position(|part| part.iter().zip(shape.bytes()).all(fits))
}

fn replace(text: &str, shape: &str, mask: &str) -> String {
    match find(text, shape) {
        Some(at) => [&text[..at], mask, &replace(&text[at + shape.len()..], shape, mask)].concat(),
        None => text.to_owned(),
    }
}

/// The login key that `text` shows.
pub fn key_in(text: &str) -> &str {
    &text[find(text, KEY).unwrap_or_else(|| panic!("no key in {text}"))..][..KEY.len()]
}

/// The club's code that `text` shows.
pub fn code_in(text: &str) -> &str {
    const SHAPE: &str = " aaaaa-aaaaa";
    &text[find(text, SHAPE).unwrap_or_else(|| panic!("no code in {text}"))..][1..SHAPE.len()]
}

/// Hides the ids of games in text. They end a quoted command, or begin a row of `games` that has a date.
fn game_ids(text: &str) -> String {
    let is_id = |word: &str| {
        word.len() == 8 && word.bytes().all(|b| b.is_ascii_digit() || b.is_ascii_lowercase())
    };
    let line = |line: &str| {
        let words: Vec<_> = line.split([' ', '"']).collect();
        let quoted = words.windows(2).filter(|pair| {
            ["game", "对局"].contains(&pair[0]) && line.contains(&format!("{}\"", pair[1]))
        });
        let listed = words.first().filter(|_| {
            words.iter().any(|word| {
                ["playing", "solved", "left", "进行中", "已解出", "已搁置"].contains(word)
            }) && line.contains("  ")
        });
        let ids = quoted.map(|pair| pair[1]).chain(listed.copied()).filter(|word| is_id(word));
        ids.fold(line.to_owned(), |line, id| line.replace(id, "xxxxxxxx"))
    };
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}

fn hide_game_ids(object: &mut Value) {
    let rows = object["rows"].as_array().map_or(0, Vec::len);
    let field = if object["reply"] == "games" { "id" } else { "game_id" };
    let own = ["/own/id", "/game/resumable/id", "/displaced", "/id"].map(str::to_owned);
    for pointer in own.into_iter().chain((0..rows).map(|row| format!("/rows/{row}/{field}"))) {
        if let Some(Value::String(id)) = object.pointer_mut(&pointer) {
            *id = "x".repeat(id.len());
        }
    }
    for pointer in ["/message", "/error/message"] {
        if let Some(Value::String(message)) = object.pointer_mut(pointer) {
            *message = game_ids(message);
        }
    }
}

/// Hides the lines that compare times or count down to the next daily. In JSON, lines are escaped.
fn times(text: &str) -> String {
    const BEGINNINGS: [&str; 10] = [
        "First step to last",
        "The record ",
        "首步到末步用时",
        "最快纪录",
        "One attempt, and every move counts. ",
        "只有一次机会，每步都算。剩余",
        "The next daily comes in",
        "下一题将在",
        "wait for another",
        "还没做，剩余",
    ];
    BEGINNINGS.iter().fold(text.to_owned(), |text, beginning| {
        let mut parts = text.split(beginning);
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |kept, part| {
            let end = part.find(['\n', '\\', '"']).unwrap_or(part.len());
            format!("{kept}{} [time]{}", beginning.trim_end(), &part[end..])
        })
    })
}

pub fn text(text: &str) -> String {
    MASKS.iter().fold(times(text), |text, (shape, mask)| replace(&text, shape, mask))
}

/// `is_random` says that the board in `shown` was dealt by chance. A race's always is.
pub fn screen(shown: &str, is_random: bool) -> String {
    let is_race = shown.starts_with("race   ") || shown.starts_with("比赛   ");
    game_ids(&text(&if is_random || is_race { random_text(shown) } else { shown.to_owned() }))
}

/// One line, with the keys sorted.
pub fn object(mut object: Value, is_random: bool) -> String {
    if object.get("game").is_some_and(|game| is_random || game["layout"] == "race") {
        random_object(&mut object);
    }
    if object.get("resumed").is_some() {
        zero(&mut object, "/seconds");
    }
    zero(&mut object, "/game/scene/seconds");
    zero(&mut object, "/error/seconds");
    for pointer in ["/race_id", "/race/id", "/club/id"] {
        if let Some(Value::String(id)) = object.pointer_mut(pointer) {
            *id = "x".repeat(id.len());
        }
    }
    hide_game_ids(&mut object);
    zero_times(&mut object);
    object.sort_all_objects();
    text(&object.to_string()) + "\n"
}

/// Keeps the words, and neither the numbers nor the spacing that follows from them.
pub fn dealt_text(shown: &str) -> String {
    let masked = without_numbers(&random_text(&text(shown)));
    let words = masked.split_whitespace().filter(|&word| word != "[prompt]");
    words.collect::<Vec<_>>().join(" ") + "\n"
}

/// Keeps the keys and the types.
pub fn dealt_object(mut whole: Value) -> String {
    fn hide(value: &mut Value) {
        match value {
            Value::Number(_) => *value = 0.into(),
            Value::String(shown) => *shown = dealt_text(shown).trim_end().to_owned(),
            Value::Array(items) => items.iter_mut().for_each(hide),
            Value::Object(fields) => {
                for (key, value) in fields {
                    match key.as_str() {
                        "grid" | "goal" | "pieces" => *value = Value::Array(Vec::new()),
                        _ => hide(value),
                    }
                }
            }
            _ => {}
        }
    }
    hide_game_ids(&mut whole);
    hide(&mut whole);
    whole.sort_all_objects();
    format!("{whole}\n")
}

fn zero(value: &mut Value, pointer: &str) {
    if let Some(number) = value.pointer_mut(pointer).filter(|value| value.is_u64()) {
        *number = 0.into();
    }
}

fn zero_times(value: &mut Value) {
    for pointer in [
        "/millis",
        "/at",
        "/seen_at",
        "/turns_at",
        "/closes_at",
        "/daily_turns_at",
        "/time/best",
        "/time/record",
    ] {
        zero(value, pointer);
    }
    if let Some(Value::Array(times)) = value.get_mut("times") {
        times.fill(0.into());
    }
    match value {
        Value::Object(fields) => fields.values_mut().for_each(zero_times),
        Value::Array(items) => items.iter_mut().for_each(zero_times),
        _ => {}
    }
}

fn random_object(object: &mut Value) {
    for pointer in ["/game/steps", "/game/optimal/steps", "/result/gap/steps"] {
        zero(object, pointer);
    }
    for pointer in ["/code", "/game/layout", "/game/title", "/message"] {
        if let Some(Value::String(text)) = object.pointer_mut(pointer) {
            *text = random_text(text);
        }
    }
    // Even the number of pieces varies.
    if let Some(Value::Array(pieces)) = object.pointer_mut("/game/pieces") {
        pieces.clear();
    }
    // The goal is drawn with a letter if there are over ten pieces.
    for row in object["game"]["goal"].as_array_mut().unwrap() {
        *row = row.as_str().unwrap().replace('A', "0").into();
    }
    // The grid keeps its size and its number of empty cells, which go last.
    let rows = object["game"]["grid"].as_array_mut().unwrap();
    let mut cells: Vec<_> = rows.iter_mut().flat_map(|row| row.as_array_mut().unwrap()).collect();
    let mut masked: Vec<_> = cells.iter_mut().map(|cell| cell.take()).collect();
    masked.sort_by_key(Value::is_null);
    for (cell, mut value) in cells.into_iter().zip(masked) {
        zero(&mut value, "");
        *cell = value;
    }
}

/// Hides the picture, the code, the sample move and the counts of steps.
fn random_text(text: &str) -> String {
    let line = |line: &str| {
        if line.starts_with(['+', '|']) {
            "[board]".to_owned()
        } else if line.starts_with("Move: ") || line.starts_with("走法：") {
            format!("{}[move]", line.split('"').next().unwrap())
        } else if let Some(at) = line.find("   steps ").or(line.find("   格数 ")) {
            line[..at].to_owned() + &without_numbers(&line[at..])
        } else if line.contains(" steps  ") || line.contains(" 格  ") {
            without_numbers(line)
        } else {
            // Only some mixes of pieces have the generals' names.
            line.replace("0曹", "0")
        }
    };
    let mut lines: Vec<_> = text.split('\n').map(line).collect();
    lines.dedup_by(|a, b| a == b && a == "[board]");
    replace(&lines.join("\n"), "FFFFFFFFF", "XXXXXXXXX")
}

fn without_numbers(text: &str) -> String {
    let mut chars: Vec<_> =
        text.chars().map(|c| if c.is_ascii_digit() { '#' } else { c }).collect();
    chars.dedup_by(|a, b| a == b && *a == '#');
    chars.into_iter().collect()
}
