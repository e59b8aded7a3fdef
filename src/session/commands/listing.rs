//! `layouts`: what is on offer, by pack, difficulty and words.

use std::sync::Arc;

use super::Call;
use crate::catalog::{Pack, letters};
use crate::model::PlayerId;
use crate::session::{
    Answer, Context, LevelRow, Listing, OutputFormat, PackRow, Refusal, Reply, Selection, arguments,
};
use crate::text::Plain;

/// Each is looked for in every layout.
const MAX_WORDS: usize = 8;
/// The words that ask for the levels which have been added lately.
const NEW: [&str; 3] = ["new", "新", "新关卡"];
/// Looking through this many is paid for as one step of a game.
const LEVELS_A_STEP: usize = 64;

pub async fn layouts(Call { cx, player, activity, format, .. }: Call<'_>, typed: &str) -> Answer {
    let levels = cx.services.catalog.snapshot().levels.len();
    activity.add_work((levels / LEVELS_A_STEP).try_into().unwrap_or(u32::MAX));
    list(cx, player.account.id, typed, format).await
}

pub(super) async fn list(
    cx: Context<'_>,
    viewer: PlayerId,
    typed: &str,
    format: OutputFormat,
) -> Answer {
    let pictured = typed.strip_prefix("pictures").filter(|rest| {
        format == OutputFormat::Json && (rest.is_empty() || rest.starts_with(char::is_whitespace))
    });
    let typed = pictured.unwrap_or(typed);
    let snapshot = cx.services.catalog.snapshot();
    let parsed = arguments::layouts(typed, |whole| snapshot.pack(whole).is_some());
    let (mut words, page) =
        parsed.filter(|(words, _)| words.len() <= MAX_WORDS).ok_or(Refusal::Usage("layouts"))?;
    let asked = words.join(" ");
    let pack = (1..=words.len()).rev().find_map(|count| {
        let pack = snapshot.pack(&words[..count].join(" "))?;
        words.drain(..count);
        Some(pack)
    });
    let count = words.len();
    words.retain(|word| !NEW.contains(&word.as_str()));
    // A pack that is called "new" must not hide the new levels outside it, so both are listed.
    let namesake =
        pack.filter(|_| asked == NEW[0]).map_or(0..0, |pack| snapshot.range_of(Some(pack)));
    let is_new = |place: usize| snapshot.is_new(place, cx.now.wall) || namesake.contains(&place);
    let has_both = !namesake.is_empty()
        && (0..snapshot.levels.len()).filter(|&place| is_new(place)).count() > namesake.len();
    let (wants_new, pack) = (words.len() < count || has_both, pack.filter(|_| !has_both));
    let selection = match pack {
        Some(_) => Selection::OnePack,
        None if asked.is_empty() => Selection::Overview,
        None if ["packs", "pack", "关卡包"].contains(&&*asked) => Selection::Packs,
        None if wants_new && words.is_empty() => Selection::New,
        None => Selection::Matches,
    };
    let places = match selection {
        Selection::Packs => 0..0,
        Selection::OnePack => snapshot.range_of(pack.map(|pack| &**pack)),
        Selection::Overview if format == OutputFormat::Text || pictured.is_some() => {
            snapshot.range_of(None)
        }
        Selection::Overview | Selection::Matches | Selection::New => 0..snapshot.levels.len(),
    };

    let bands: Vec<_> = words.iter().filter_map(|word| arguments::difficulty(word)).collect();
    words.retain(|word| arguments::difficulty(word).is_none());
    let sought: Vec<_> = words.iter().map(|word| letters(word)).collect();
    let fits = |&place: &usize| {
        let optimum = snapshot.levels[place].difficulty();
        (!wants_new || is_new(place))
            && (bands.is_empty() || bands.iter().any(|band| band.contains(&optimum)))
            && sought.iter().all(|word| !word.is_empty() && snapshot.mentions(place, word))
    };
    let bests = cx.services.leaderboard.fewest_moves(viewer).await?;
    let best = |place: usize| bests.get(&snapshot.levels[place].key()?).copied();
    let row = |place: usize| LevelRow {
        level: Arc::clone(&snapshot.levels[place]),
        number: Some(place + 1),
        best: best(place),
    };
    let pack_row = |pack: &Arc<Pack>| {
        let places = snapshot.range_of(Some(pack));
        PackRow {
            pack: Arc::clone(pack),
            levels: places.len(),
            solved: places.filter_map(best).count(),
        }
    };
    let packs = match selection {
        Selection::Overview | Selection::Packs => snapshot.packs.iter().map(pack_row).collect(),
        Selection::OnePack | Selection::Matches | Selection::New => {
            pack.into_iter().map(pack_row).collect()
        }
    };
    let rows = places.filter(fits).map(row).collect();
    Ok(Reply::Layouts(Box::new(Listing {
        selection,
        rows,
        packs,
        words: Plain::new(&asked, 100),
        page,
        has_pictures: pictured.is_some(),
    })))
}
