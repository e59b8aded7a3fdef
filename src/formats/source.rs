//! Turns a file, however it was saved, into text with plain line ends.

use encoding_rs::{Encoding, GB18030, UTF_8, UTF_16BE, UTF_16LE};

use super::Fault;

pub const MAX_BYTES: usize = 64 * 1024;
pub const MAX_COLLECTION_BYTES: usize = 8 << 20;

pub fn decode(bytes: &[u8]) -> Result<String, Fault> {
    if bytes.len() > MAX_BYTES { Err(Fault::TooBig) } else { text_of(bytes) }
}

/// A file that may hold many boards.
pub fn decode_collection(bytes: &[u8]) -> Result<String, Fault> {
    if bytes.len() > MAX_COLLECTION_BYTES { Err(Fault::CollectionTooBig) } else { text_of(bytes) }
}

fn text_of(bytes: &[u8]) -> Result<String, Fault> {
    let (encodings, body) = match Encoding::for_bom(bytes) {
        Some((encoding, length)) => (vec![encoding], &bytes[length..]),
        // Only UTF-16 has zero bytes: the upper halves of its line ends and ASCII letters.
        None if bytes.contains(&0) => {
            let zeros = |parity: usize| {
                bytes.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count()
            };
            (vec![if zeros(0) > zeros(1) { UTF_16BE } else { UTF_16LE }], bytes)
        }
        None => (vec![UTF_8, GB18030], bytes),
    };
    let text = encodings
        .iter()
        .find_map(|encoding| encoding.decode_without_bom_handling_and_without_replacement(body))
        .filter(|text| !text.contains('\0'))
        .ok_or(Fault::Encoding)?
        .into_owned();
    // DOS editors end a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
}

/// Blanks what copying from a web page or a chat adds: code fences, no-break spaces, and comments
/// above JSON. Every byte keeps its offset.
pub fn unwrapped(text: &str) -> String {
    let is_json = text.lines().any(super::save::is_json);
    let is_keyed = is_json || super::layout_file::is_toml(text);
    let unwrap = |line: &str| {
        let start = line.trim_start();
        if start.starts_with("```")
            || (is_json && (start.starts_with("//") || start.starts_with("# ")))
        {
            " ".repeat(line.len())
        } else if is_keyed && line.contains(['=', ':']) {
            line.replace('\u{a0}', "  ")
        } else {
            line.to_owned()
        }
    };
    text.split('\n').map(unwrap).collect::<Vec<String>>().join("\n")
}
