//! The rule for JSON transcripts: an object may gain fields and reword its `message`, no more.
//!
//! Objects are paired by the heading above them, so a scenario can gain steps. Equal headings pair
//! in order: a new step that repeats a line goes after the old ones.

use std::collections::{HashMap, VecDeque};

use serde_json::Value;

/// Each object of a transcript, with its heading.
pub fn objects(transcript: &str) -> Vec<(&str, Value)> {
    let (mut heading, mut objects) = ("", Vec::new());
    for line in transcript.lines() {
        if line.starts_with("> ") || line.starts_with("< ") {
            heading = line;
        } else if line.starts_with('{') {
            objects.push((heading, serde_json::from_str(line).unwrap()));
        }
    }
    objects
}

/// Each way in which `new` breaks the rule.
pub fn losses(stored: &str, new: &str) -> Vec<String> {
    let mut unpaired = HashMap::<_, VecDeque<_>>::new();
    for (heading, object) in objects(new) {
        unpaired.entry(heading).or_default().push_back(object);
    }
    let check = |(heading, old)| match unpaired.get_mut(heading).and_then(VecDeque::pop_front) {
        Some(new) => lost(&format!("{heading}: "), &old, &new),
        None => vec![format!("{heading}: this step is gone")],
    };
    objects(stored).into_iter().flat_map(check).collect()
}

fn lost(path: &str, old: &Value, new: &Value) -> Vec<String> {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old
            .iter()
            .flat_map(|(key, old)| match new.get(key) {
                Some(Value::String(_)) if key == "message" => Vec::new(),
                Some(new) => lost(&format!("{path}.{key}"), old, new),
                None => vec![format!("{path}.{key} is gone")],
            })
            .collect(),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => (0..old.len())
            .flat_map(|index| lost(&format!("{path}[{index}]"), &old[index], &new[index]))
            .collect(),
        _ if old == new => Vec::new(),
        _ => vec![format!("{path} was {old}, and is now {new}")],
    }
}

const STORED: &str = r#"> top
{"message":"Hi","ok":true,"rows":[{"gap":null,"rank":1}]}
"#;

#[test]
fn fields_steps_and_new_wording_may_come() {
    let grown = STORED.replace("Hi", "Hello").replace(r#""rank":1"#, r#""rank":1,"you":true"#);
    assert!(losses(STORED, &format!("> board\n{{}}\n{grown}> top\n{{}}\n")).is_empty());
}

#[test]
fn nothing_may_go_or_change() {
    for (from, to, loss) in [
        (r#""gap":null,"#, "", ".rows[0].gap is gone"),
        (r#""message":"Hi","#, "", ".message is gone"),
        (r#""Hi""#, "null", r#".message was "Hi", and is now null"#),
        ("true", "false", ".ok was true, and is now false"),
        (":1", ":1.0", ".rows[0].rank was 1, and is now 1.0"),
        ("}]", "},{}]", ".rows was ["),
        ("> top", "> who", "this step is gone"),
    ] {
        let losses = losses(STORED, &STORED.replace(from, to));
        assert!(
            losses.len() == 1 && losses[0].starts_with(&format!("> top: {loss}")),
            "{losses:?}"
        );
    }
}
