//! The `top` command, which works out which ranking its arguments name.

use std::sync::Arc;

use super::reply::Reply;
use crate::catalog::Level;
use crate::leaderboard::Scope;
use crate::model::{League, LevelKind, Measure, RankingId};
use crate::modes::sprint::{SprintReply, SprintTable};
use crate::modes::{Dealer, contest, puzzle, race};
use crate::play::levels::{self, Named};
use crate::render::json::ErrorCode;
use crate::scores::{self, ScoresRefusal, ScoresReply};
use crate::session::arguments::{self, choice};
use crate::session::{Answer, Call, Context, Refusal};
use crate::{clubs, text};

pub async fn top(Call { cx, player, activity, .. }: Call<'_>, typed: &str) -> Answer<Reply> {
    let (typed, club) = match without_club(cx, typed) {
        Some(rest) => (rest, Some(clubs::current(cx, player)?)),
        None => (typed.to_owned(), cx.scope().club),
    };
    let scope = Scope { club, ..cx.scope() };
    let reply = table(cx, scope, &activity.play.level, &typed).await?;
    // A player who asks for the ranking by steps has come to care about them.
    if matches!(reply, Reply::Scores(ScoresReply::Top { measure: Measure::Steps, .. }))
        && !std::mem::replace(&mut player.preferences.shows_steps, true)
    {
        player.note_choices(cx);
    }
    Ok(reply)
}

/// Returns `typed` without the word that narrows a ranking to the player's club, if it has that word. A layout may be
/// called `club` too, and is what the first word then means.
fn without_club(cx: Context<'_>, typed: &str) -> Option<String> {
    let mut words: Vec<_> = typed.split_whitespace().collect();
    let index = words.iter().rposition(|word| choice(word, &[((), clubs::WORDS)]).is_some())?;
    let word = words.remove(index);
    (index > 0 || !matches!(levels::named(cx, word), Ok(Some(_)))).then(|| words.join(" "))
}

/// Returns the ranking that `typed` names, or that of the `current` level if it names none.
pub async fn table(
    cx: Context<'_>,
    scope: Scope,
    current: &Arc<Level>,
    typed: &str,
) -> Answer<Reply> {
    let (leaderboard, snapshot) = (&cx.services.leaderboard, cx.services.catalog.snapshot());
    let (subject, measure, page) =
        parse(typed, |word| snapshot.has_id(word)).ok_or(Refusal::Usage("top"))?;
    // A trailing number, as in `top all 2`, is a page unless the whole text is the name of something.
    let is_name = |whole: &str| {
        let contest = contest::id_after_word(whole).and_then(|id| contest::visible(cx).called(id));
        contest.is_some() || !matches!(levels::named(cx, whole), Ok(None))
    };
    let (head, last) = subject.rsplit_once(' ').unwrap_or(("", &subject));
    let (subject, page) = match last.parse() {
        Ok(page) if !is_name(&subject) => (head, page),
        _ => (&*subject, page),
    };
    // A bare `top` on a puzzle or sprint board means that mode's ranking.
    let is_implied = subject.is_empty()
        && matches!(current.kind, LevelKind::Dealt(Dealer::Puzzle | Dealer::Sprint));
    let subject = if is_implied { current.id.as_str() } else { subject };
    let is_word = !snapshot.has_id(subject);
    if measure == Measure::Time {
        let (level, key) = scores::ranked_level(cx, current, subject).await.map_err(|refusal| {
            match refusal.code() {
                ErrorCode::NoSuchLayout
                    if league_table(subject).is_some()
                        || is_name(subject)
                        || is_overall(subject) =>
                {
                    ScoresRefusal::NotTimed.into()
                }
                _ => refusal,
            }
        })?;
        let table = leaderboard.top(RankingId { level: key, measure }, page, scope).await?;
        return Ok(ScoresReply::Top { level, measure, table }.into());
    }
    if let Some((table, league)) =
        league_table(subject).filter(|_| snapshot.find(subject).is_none())
    {
        return Ok(Reply::Mode(match table {
            LeagueTable::Puzzles => puzzle::top(cx, league, page, scope).await?,
            LeagueTable::Sprints { is_all_time } => {
                SprintReply::Top(SprintTable::read(cx, league, is_all_time, page, scope).await?)
                    .into()
            }
        }));
    }
    if let Some(id) = contest::id_after_word(subject).filter(|_| snapshot.find(subject).is_none()) {
        let contest = contest::find(cx, Some(current), arguments::given(id))?;
        return contest::top(cx, scope, &contest, page).await.map(Reply::Mode);
    }
    Ok(match (&*text::keyword(subject), levels::named(cx, subject)) {
        ("all" | "总榜" | "全部", _) if is_word => {
            ScoresReply::TopAll(leaderboard.top_points(snapshot, None, page, scope).await?).into()
        }
        ("race" | "比赛", _) if is_word => race::commands::top(cx, page, scope).await?.into(),
        (_, Ok(Some(Named::Pack(pack)))) => ScoresReply::TopPack(
            pack.title(),
            leaderboard.top_points(snapshot, Some(pack), page, scope).await?,
        )
        .into(),
        (_, Ok(Some(Named::OfMode))) => {
            contest::top(cx, scope, &*contest::find(cx, None, Some(subject))?, page).await?.into()
        }
        _ => {
            let (level, key) = scores::ranked_level(cx, current, subject).await?;
            let table = leaderboard.top(RankingId { level: key, measure }, page, scope).await?;
            ScoresReply::Top { level, measure, table }.into()
        }
    })
}

fn is_overall(subject: &str) -> bool {
    choice(subject, &[((), &["all", "总榜", "全部", "race", "比赛"])]).is_some()
        || contest::id_after_word(subject).is_some()
}

/// A ranking that is kept separately for each league.
#[derive(Clone, Copy)]
enum LeagueTable {
    Puzzles,
    Sprints { is_all_time: bool },
}

fn league_table(subject: &str) -> Option<(LeagueTable, League)> {
    let mut words = subject.split_whitespace();
    let tables: [(_, &[_]); 2] = [
        (LeagueTable::Puzzles, &["puzzle", "puzzles", "解题"]),
        (LeagueTable::Sprints { is_all_time: false }, &["sprint", "sprints", "冲刺"]),
    ];
    let (mut table, mut league) = (choice(words.next()?, &tables)?, League::People);
    for word in words {
        match (choice(word, &[(League::Programs, &["bots", "bot", "机器人", "機器人"])]), table)
        {
            (Some(programs), _) => league = programs,
            (None, LeagueTable::Sprints { is_all_time: false }) => {
                table = choice(
                    word,
                    &[(LeagueTable::Sprints { is_all_time: true }, &["all", "总榜", "全部"])],
                )?
            }
            (None, _) => return None,
        }
    }
    Some((table, league))
}

/// Parses the subject, the measure and the page. A first word that satisfies `is_id` is never a keyword.
fn parse(rest: &str, is_id: impl Fn(&str) -> bool) -> Option<(String, Measure, usize)> {
    let folded = text::fold(rest);
    let mut words: Vec<_> = folded.split_whitespace().collect();
    let id = words.first().is_some_and(|word| is_id(word)).then(|| words.remove(0));
    let mut page = 1;
    if let Some(index) =
        words.iter().position(|word| choice(word, &[((), &["page", "页"])]).is_some())
    {
        page = arguments::count(words.get(index + 1)?)?;
        words.drain(index..index + 2);
    }
    let measure_at = |index: usize| {
        let measures: [(_, &[_]); 3] = [
            (Measure::Moves, &["moves", "步数"]),
            (Measure::Steps, &["steps", "格数"]),
            (Measure::Time, scores::TIME_WORDS),
        ];
        choice(words.get(index)?, &measures).map(|measure| (index, measure))
    };
    // A page may follow the measure, as in `top classic time 2`.
    let before_page = words
        .len()
        .checked_sub(2)
        .filter(|_| words.last().is_some_and(|last| arguments::count(last).is_some()));
    let places = [Some(words.len().saturating_sub(1)), Some(0), before_page];
    let (index, measure) = places.into_iter().flatten().find_map(measure_at).unzip();
    if let Some(index) = index {
        words.remove(index);
    }
    let subject: Vec<_> = id.into_iter().chain(words).collect();
    Some((subject.join(" "), measure.unwrap_or(Measure::Moves), page))
}
