//! The lists of layouts and of packs.

use crate::catalog::NEW_FOR_DAYS;
use crate::model::Lang;
use crate::play::reply::{LevelRow, Listing, PackRow, Selection};
use crate::puzzle::Metric;
use crate::render::{Page, Paged, cells, clip, phrases, say, tables, tr};
use crate::text::Plain;

/// Rows on a page, which must fit 24 lines with a heading, three lines of advice and the prompt.
const ROWS_A_PAGE: usize = 19;

/// The columns allowed for an id. A longer id takes its room from the names.
const USUAL_ID_WIDTH: usize = 17;

const PACKS_A_LINE: usize = 2;

pub fn list(
    page: &mut Page<'_>,
    Listing { selection, rows, packs, words, page: wanted, .. }: &Listing,
) {
    let command = tr!(page.voice.lang, "layouts {words}", "关卡 {words}");
    match (selection, &packs[..]) {
        (Selection::Packs, _) => return pack_table(page, packs, *wanted, &command),
        (Selection::OnePack, [pack]) => about_pack(page, pack),
        _ => {}
    }
    let Paged { rows, number, pages } = Paged::new(rows, ROWS_A_PAGE, *wanted);
    if !rows.is_empty() {
        level_rows(page, rows);
        say!(
            page,
            "\"play ID\" starts one; its number or name works too.",
            "输入 \"玩 序号\" 开始，代号或名称也可以。"
        );
    } else if *selection == Selection::New {
        say!(
            page,
            "No level has been added in the last {NEW_FOR_DAYS} days. \"layouts\" lists them all.",
            "最近 {NEW_FOR_DAYS} 天没有新关卡。输入 \"关卡\" 可查看全部。"
        );
    } else if *selection != Selection::Overview {
        say!(
            page,
            "No layout fits '{words}'. Try fewer words, or \"layouts\" alone.",
            "没有符合 '{words}' 的关卡。请少写几个词，或只输入 \"关卡\"。"
        );
    }
    if *selection == Selection::Overview {
        pack_line(page, packs);
    }
    tables::page_footer(page, number, pages, command.trim_end());
}

/// Writes a heading and one row for each level. A narrow page has room for one name only.
pub fn level_rows(page: &mut Page<'_>, levels: &[LevelRow]) {
    let (voice, lang) = (page.voice, page.voice.lang);
    let heading = if page.is_narrow() {
        tr!(lang, "|name|||optimal|best", "|名称|||最优|最佳")
    } else {
        tr!(lang, "|id|name||optimal|your best", "|代号|名称||最优步数|你的最佳")
    };
    let id_width = |row: &LevelRow| {
        voice.charset.width(row.level.id.as_str())
            + row.number.unwrap_or(1).ilog10().max(1) as usize
            - 1
    };
    let excess = levels.iter().map(id_width).max().unwrap_or(0).saturating_sub(USUAL_ID_WIDTH);
    let mut rows = vec![cells(&heading)];
    for LevelRow { level, number, best, is_solved, playing } in levels {
        let name = |name: &Option<Plain>, width: usize| {
            clip(voice.name(name).unwrap_or_default(), width, voice.charset)
        };
        let english = name(&level.name, 21_usize.saturating_sub(excess).max(6));
        let chinese = name(&level.name_zh, 12);
        let (first, second) =
            if lang == Lang::En { (english, chinese) } else { (chinese, english) };
        let optimum = level.optimum.counts().moves;
        let best = match *best {
            Some(best) if Some(best) == optimum => format!("* {best}"),
            Some(best) => best.to_string(),
            None if *is_solved => tr!(lang, "solved", "已解出"),
            None if playing.is_some() => tr!(lang, "playing", "进行中"),
            None => String::new(),
        };
        let optimum = match level.optimum.par(Metric::Moves) {
            None => tr!(lang, "unknown", "未知"),
            par => phrases::par_figure(par),
        };
        let names = if page.is_narrow() {
            // Without a number, only the id can be typed back.
            let name =
                if first.is_empty() || number.is_none() { level.id.as_str() } else { &first };
            [
                clip(name, page.width.saturating_sub(24).max(4), voice.charset),
                String::new(),
                String::new(),
            ]
        } else {
            [level.id.to_string(), first, second]
        };
        let number = number.map(|number| number.to_string()).unwrap_or_default();
        rows.push([&[number], &names[..], &[optimum, best]].concat());
    }
    unwrapped(page).table("><<<>>", &rows);
}

/// Returns a page that never wraps, because the full screen treats each line as one row of the list.
fn unwrapped<'a>(page: &'a mut Page<'_>) -> Page<'a> {
    Page { width: usize::MAX, ..Page::new(page.out, page.voice) }
}

/// Writes a heading and one row for each pack.
pub fn pack_rows(page: &mut Page<'_>, packs: &[PackRow]) {
    let voice = page.voice;
    let mut rows = vec![cells(&tr!(voice.lang, "pack|name|solved|by", "关卡包|名称|已通关|作者"))];
    for PackRow { pack, solved, levels } in packs {
        let [name, author] = [
            phrases::name(voice, &pack.title()),
            voice.name(&pack.manifest.author).unwrap_or_default(),
        ]
        .map(|text| clip(text, if page.is_narrow() { 10 } else { 22 }, voice.charset));
        rows.push(vec![pack.id.to_string(), name, format!("{solved}/{levels}"), author]);
    }
    unwrapped(page).table("<<><", &rows);
}

fn pack_table(page: &mut Page<'_>, packs: &[PackRow], wanted: usize, command: &str) {
    let Paged { rows, number, pages } = Paged::new(packs, ROWS_A_PAGE, wanted);
    let Some(id) = rows.first().map(|row| &row.pack.id) else {
        return say!(
            page,
            "This server has no packs. \"layouts\" lists what it has.",
            "本服务器没有关卡包。输入 \"关卡\" 可查看现有关卡。"
        );
    };
    pack_rows(page, rows);
    say!(
        page,
        "\"layouts {id}\" lists one, and \"play {id}\" goes on with it.",
        "输入 \"关卡 {id}\" 查看其中的关卡，\"玩 {id}\" 接着玩。"
    );
    tables::page_footer(page, number, pages, command);
}

fn pack_line(page: &mut Page<'_>, packs: &[PackRow]) {
    let Some(first) = packs.first().map(|row| &row.pack.id) else { return };
    let progress =
        |PackRow { pack, solved, levels }: &PackRow| format!("{} {solved}/{levels}", pack.id);
    let shown = packs.iter().take(PACKS_A_LINE).map(progress).collect::<Vec<_>>().join(", ");
    match packs.len().saturating_sub(PACKS_A_LINE) {
        0 => say!(
            page,
            "Packs: {shown}. \"layouts {first}\" lists one.",
            "关卡包：{shown}。输入 \"关卡 {first}\" 查看。"
        ),
        more => say!(
            page,
            "Packs: {shown}, and {more} more in \"layouts packs\".",
            "关卡包：{shown}，另有 {more} 个见 \"关卡 关卡包\"。"
        ),
    }
}

fn about_pack(page: &mut Page<'_>, PackRow { pack, solved, levels }: &PackRow) {
    let (voice, title) = (page.voice, pack.title());
    let name = phrases::name(voice, &title);
    let by = voice
        .name(&pack.manifest.author)
        .map(|author| tr!(voice.lang, ", by {author}", "，作者 {author}"));
    let licence = voice.name(&pack.manifest.licence).map(|licence| format!(" ({licence})"));
    let credit: String = by.into_iter().chain(licence).collect();
    say!(
        page,
        "{name}{credit}: {solved} of {levels} solved.",
        "{name}{credit}：已通关 {solved} 关，共 {levels} 关。"
    );
}
