//! The accounts that a club's owner makes for pupils, and their keys.

use std::collections::HashSet;

use tracing::info;

use super::refusal::ClubRefusal;
use super::reply::{ClubReply, LoginCard};
use super::sql::{AddPupils, NewPupil, ReplaceKeys};
use crate::model::{Club, LoginKey, Name, PlayerId};
use crate::presence::Dismissal;
use crate::session::{Answer, Awaited, Call, arguments};
use crate::text::{self, Plain};

/// The most names in one command, as the database writes nothing else until they are all stored.
pub const MAX_NAMES: usize = 1000;

/// The most bytes of a list that arrives in lines. It is as long as one line may be.
const MAX_LIST_BYTES: usize = 64 * 1024;

const COMMAS: &[char] = &[',', '，', '、'];

/// Carries out `club add`. With no names, it reads them from the lines that follow.
pub async fn add(call: Call<'_>, list: &str) -> Answer<ClubReply> {
    let Call { cx, player, awaited, .. } = call;
    let club = super::owned(cx, player)?;
    if list.trim().is_empty() {
        *awaited = Awaited::Pupils(Box::default());
        return Ok(ClubReply::AwaitingNames(0));
    }
    let names = names_in(list)?;
    if club.members.len() + names.len() > Club::MAX_MEMBERS {
        return Err(ClubRefusal::Full.into());
    }
    cx.require_storage()?;
    cx.admit_new_players(names.len())?;
    let keys: Vec<_> = names.iter().map(|_| LoginKey::random()).collect();
    let pupil = |(name, key): (&Name, &LoginKey)| NewPupil {
        id: PlayerId::random(),
        name: name.clone(),
        key: key.hash(),
    };
    let pupils = names.iter().zip(&keys).map(pupil).collect();
    let given = player
        .decide(cx, AddPupils { club: club.id, owner: cx.player, pupils, at: cx.now.wall })
        .await??;
    info!(club = %club.id, pupils = given.len(), "pupils are added");
    let card = |((name, asked), key): ((Name, Name), _)| LoginCard {
        asked: (asked != name).then_some(asked),
        name,
        key,
    };
    Ok(ClubReply::Cards(club, given.into_iter().zip(names).zip(keys).map(card).collect()))
}

/// Takes the next line of a list of names. An empty line ends the list.
pub async fn continue_list(call: Call<'_>, line: &str) -> Answer<ClubReply> {
    let Awaited::Pupils(list) = std::mem::replace(call.awaited, Awaited::Nothing) else {
        return Err(ClubRefusal::Usage("add").into());
    };
    if arguments::choice(line, &[((), &["cancel", "quit", "取消"])]).is_some() {
        return Err(ClubRefusal::Cancelled.into());
    }
    let lines = list.matches(';').count();
    if line.trim().is_empty() {
        return match lines {
            0 => Err(ClubRefusal::Usage("add").into()),
            _ if list.len() > MAX_LIST_BYTES => Err(ClubRefusal::Full.into()),
            // A single line may hold many names with commas between them.
            1 if list.contains(COMMAS) => add(call, list.trim_end_matches(';')).await,
            _ => add(call, &list).await,
        };
    }
    // The rest of a list that is too long is still swallowed, or it would be run as commands.
    let longer = if list.len() > MAX_LIST_BYTES { list } else { format!("{list}{line};").into() };
    *call.awaited = Awaited::Pupils(longer);
    Ok(ClubReply::AwaitingNames(lines + 1))
}

/// Splits `list` at its semicolons, or failing that at its commas, or else at white space.
fn entries(list: &str) -> Vec<&str> {
    let separators: [&[char]; 2] = [&[';', '；'], COMMAS];
    let entries: Vec<_> = match separators.into_iter().find(|&separators| list.contains(separators))
    {
        Some(separators) => list.split(separators).collect(),
        None => list.split_whitespace().collect(),
    };
    entries.into_iter().map(str::trim).filter(|entry| !entry.is_empty()).collect()
}

fn names_in(list: &str) -> Result<Vec<Name>, ClubRefusal> {
    let entries = entries(list);
    if !(1..=MAX_NAMES).contains(&entries.len()) {
        return Err(if entries.is_empty() { ClubRefusal::Usage("add") } else { ClubRefusal::Full });
    }
    let name = |entry| {
        Name::new(&as_a_name(entry))
            .map_err(|cause| ClubRefusal::BadPupilName(Plain::quote(entry), cause))
    };
    entries.into_iter().map(name).collect()
}

/// Writes one entry of a class list as a name: without its number in the list or any quotes, and with its words joined.
fn as_a_name(entry: &str) -> String {
    let entry: String =
        entry.chars().filter(|c| !"'’\"“”\u{feff}".contains(*c)).map(text::narrow).collect();
    let unnumbered = entry.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = unnumbered.trim_start_matches(['.', ')', ',', '、', ' ', '\t']);
    let is_numbered = unnumbered.len() < entry.len()
        && rest.len() < unnumbered.len()
        && rest.starts_with(char::is_alphabetic);
    let entry = if is_numbered { rest } else { &entry };
    let words: Vec<_> = entry
        .split(|c: char| c.is_whitespace() || c == ',')
        .filter(|word| !word.is_empty())
        .collect();
    let is_chinese = words.iter().all(|word| word.chars().all(text::is_han));
    words.join(if is_chinese { "" } else { "_" })
}

/// Carries out `club key`, which also disconnects those pupils.
pub async fn replace_keys(Call { cx, player, .. }: Call<'_>, list: &str) -> Answer<ClubReply> {
    let (club, mut seen) = (super::owned(cx, player)?, HashSet::new());
    let (mut cards, mut keys) = (Vec::new(), Vec::new());
    for name in names_in(list).map_err(|_| ClubRefusal::Usage("key"))? {
        let pupil = super::member(cx, &club, name.as_str()).await?;
        if !club.has_pupil(pupil.id) {
            return Err(ClubRefusal::NotPupil(pupil.name).into());
        } else if seen.insert(pupil.id) {
            let key = LoginKey::random();
            keys.push((pupil.id, key.hash()));
            cards.push(LoginCard { name: pupil.name, asked: None, key });
        }
    }
    let is_done = player.decide(cx, ReplaceKeys { club: club.id, owner: cx.player, keys }).await?;
    is_done.then_some(()).ok_or(ClubRefusal::Changed)?;
    for pupil in seen {
        cx.services.presence.dismiss_player(pupil, Dismissal::KeyReplaced);
    }
    Ok(ClubReply::Cards(club, cards))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_read_as_people_write_it() {
        for (list, names) in [
            ("Ada Bo\tCy", "Ada Bo Cy"),
            ("Ada Lovelace, Bo O'Neil,", "Ada_Lovelace Bo_ONeil"),
            ("1. Lovelace, Ada;2\tBo\tLi;\"Cy\";007;", "Lovelace_Ada Bo_Li Cy 007"),
            ("张 三、李四，王五", "张三 李四 王五"),
            ("\u{feff}1、张\u{3000}三;２．李四;7b-01;", "张三 李四 7b-01"),
        ] {
            let read: Vec<_> = names_in(list).unwrap().iter().map(Name::to_string).collect();
            assert_eq!(read.join(" "), names);
        }
    }
}
