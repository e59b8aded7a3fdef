//! The text of the replies about saved and exported games.

use crate::model::Slot;
use crate::play::reply::GameRow;
use crate::render::{Page, cells, say, tr};
use crate::text::{self, Plain};

pub fn saved(page: &mut Page<'_>, slot: &Slot, is_replacing: bool) {
    let slot = slot.as_str();
    if is_replacing {
        say!(
            page,
            "Saved over {slot}. \"load {slot}\" brings it back.",
            "已覆盖存档 {slot}。输入 \"读档 {slot}\" 可恢复。"
        );
    } else {
        say!(
            page,
            "Saved as {slot}. \"load {slot}\" brings it back.",
            "已存为 {slot}。输入 \"读档 {slot}\" 可恢复。"
        );
    }
}

/// Writes an export, in parts if it is long: terminals cut a pasted line at about 1,000 bytes. The full
/// screen does not wrap, so there each part fits one row.
pub fn exported(page: &mut Page<'_>, mut text: &str) {
    let longest = if page.is_full_screen() { page.width - 1 } else { 900 };
    say!(
        page,
        "To bring this back, type \"import \" and paste:",
        "想恢复时，输入 \"导入 \" 再粘贴以下内容："
    );
    while text.len() > longest {
        let (part, rest) = text.split_at(text.floor_char_boundary(longest));
        page.line(&format!("{part}\\"));
        text = rest;
    }
    page.line(text);
}

pub fn save_deleted(page: &mut Page<'_>, slot: &Slot) {
    let slot = slot.as_str();
    say!(page, "The save {slot} is deleted.", "存档 {slot} 已删除。");
}

pub fn saves(page: &mut Page<'_>, saves: &[(Slot, GameRow)]) {
    let lang = page.voice.lang;
    if saves.is_empty() {
        return say!(
            page,
            "You have no saves. \"save\" makes one.",
            "还没有存档。输入 \"保存\" 即可存档。"
        );
    }
    let mut rows = vec![cells(&tr!(lang, "slot|layout|moves|date", "存档|关卡|步数|日期"))];
    for (slot, GameRow { game: save, .. }) in saves {
        let [slot, layout] = [slot.as_str(), save.layout.as_str()].map(safe_word);
        let remark =
            if save.is_assisted { tr!(lang, "assisted", "已求助") } else { String::new() };
        rows.push(vec![
            slot,
            layout,
            save.counts.moves.to_string(),
            page.voice.zone.day(save.played).to_string(),
            remark,
        ]);
    }
    page.table("<<><<", &rows);
}

/// Makes a slot or a layout's id safe to show, as it comes from the database.
pub fn safe_word(word: &str) -> String {
    if text::is_word(word, "-_./") { word.to_owned() } else { Plain::new(word, 40).to_string() }
}
