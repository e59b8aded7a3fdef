//! Reading the leaderboard.

use std::sync::Arc;

use super::levels::{self, Named};
use super::{Call, coach, company, contests, daily};
use crate::catalog::Level;
use crate::formats::save;
use crate::model::{Account, Cost, Help, League, LevelKey, LevelKind, PlayerId, RankingId};
use crate::puzzle::Game;
use crate::puzzle::Metric;
use crate::session::arguments::Ladder;
use crate::session::{Answer, Context, GameReply, Profile, Refusal, Reply, arguments};
use crate::store::StoreError;
use crate::text;

pub async fn top(Call { cx, player, activity, .. }: Call<'_>, typed: &str) -> Answer {
    table(cx, player.account.id, &activity.play.level, typed).await
}

/// Finds the table that `typed` names, or with no name the table of the level `in_hand`.
pub(super) async fn table(
    cx: Context<'_>,
    viewer: PlayerId,
    in_hand: &Arc<Level>,
    typed: &str,
) -> Answer {
    let (leaderboard, snapshot) = (&cx.services.leaderboard, cx.services.catalog.snapshot());
    let (subject, metric, page) =
        arguments::top(typed, |word| snapshot.has_id(word)).ok_or(Refusal::Usage("top"))?;
    // `top 2` and `top all 2` are pages, unless something is called that.
    let is_name = |whole: &str| {
        let contest =
            arguments::named_contest(whole).and_then(|id| cx.services.contests.called(id));
        contest.is_some() || !matches!(levels::named(cx, whole), Ok(None))
    };
    let (head, last) = subject.rsplit_once(' ').unwrap_or(("", &subject));
    let (subject, page) = match last.parse() {
        Ok(page) if !is_name(&subject) => (head, page),
        _ => (&*subject, page),
    };
    // After a puzzle or a sprint, its own table is meant.
    let is_ladder =
        subject.is_empty() && matches!(in_hand.kind, LevelKind::Puzzle | LevelKind::Sprint);
    let subject = if is_ladder { in_hand.id.as_str() } else { subject };
    let is_word = !snapshot.has_id(subject);
    if let Some((ladder, league)) =
        arguments::ladder(subject).filter(|_| snapshot.find(subject).is_none())
    {
        let week = match ladder {
            Ladder::Puzzles => {
                return Ok(Reply::TopPuzzle(
                    league,
                    leaderboard.top_puzzle(league, page, viewer).await?,
                ));
            }
            Ladder::SprintsThisWeek => Some(cx.now.day().week()),
            Ladder::SprintsEver => None,
        };
        let sprints = leaderboard.top_sprint(league, week, page, viewer).await?;
        return Ok(Reply::TopSprint { league, is_all_time: week.is_none(), sprints });
    }
    if let Some(id) = arguments::named_contest(subject).filter(|_| snapshot.find(subject).is_none())
    {
        let contest = contests::find(cx, Some(in_hand), arguments::given(id))?;
        return contests::top(cx, viewer, &contest, page).await;
    }
    Ok(match (&*text::keyword(subject), levels::named(cx, subject)) {
        ("all" | "总榜" | "全部", _) if is_word => {
            Reply::TopAll(leaderboard.top_points(snapshot, None, page, viewer).await?)
        }
        ("race" | "比赛", _) if is_word => {
            Reply::TopRace(leaderboard.top_race(page, viewer).await?)
        }
        (_, Ok(Some(Named::Pack(pack)))) => Reply::TopPack(
            pack.title(),
            leaderboard.top_points(snapshot, Some(pack), page, viewer).await?,
        ),
        (_, Ok(Some(Named::Contest(contest)))) => contests::top(cx, viewer, &contest, page).await?,
        _ => {
            let (level, key) = ranked_level(cx, in_hand, subject).await?;
            let table = leaderboard.top(RankingId { level: key, metric }, page, viewer).await?;
            Reply::Top { level, metric, table }
        }
    })
}

/// The level that `typed` names, or with no name the one in hand.
async fn ranked_level(
    cx: Context<'_>,
    in_hand: &Arc<Level>,
    typed: &str,
) -> Result<(Arc<Level>, LevelKey), Refusal> {
    let which =
        arguments::named_daily(typed).filter(|_| !cx.services.catalog.snapshot().has_id(typed));
    let level = match (which, in_hand.kind) {
        (Some(which), _) => daily::ranked(cx, which.on(cx.now.day())).await?,
        _ if !typed.is_empty() => match levels::named(cx, typed)? {
            Some(Named::Level(level)) => level,
            _ => return Err(levels::missing(cx, typed)),
        },
        (None, LevelKind::Archive(of)) => daily::ranked(cx, of).await?,
        (None, _) => Arc::clone(in_hand),
    };
    let key = level.key().ok_or(Refusal::NotRanked)?;
    Ok((level, key))
}

pub async fn stats(Call { cx, player, .. }: Call<'_>, typed: Option<&str>) -> Answer {
    profile(cx, (&player.account, player.league), typed).await
}

/// Describes the player called `typed`, or with no name the asker, whose account and league are `own`.
pub(super) async fn profile(
    cx: Context<'_>,
    own: (&Account, League),
    typed: Option<&str>,
) -> Answer {
    let Account { id, name, .. } = match typed {
        Some(typed) => company::find(cx, typed).await?,
        None => own.0.clone(),
    };
    let (leaderboard, viewer) = (&cx.services.leaderboard, own.0.id);
    let stats = leaderboard.stats(cx.services.catalog.snapshot(), id, cx.now.day()).await?;
    let (league, head_to_head) = if id == viewer {
        (own.1, None)
    } else {
        // The rest is in memory, and is worth having even if this cannot be read.
        let (league, score) = cx.services.store.rivalry(viewer, id).await.ok().unzip();
        (league.unwrap_or_default(), score)
    };
    let feats = leaderboard.feats(id, league).await?;
    Ok(Reply::Stats(Box::new(Profile { id, name, stats, league, feats, head_to_head })))
}

/// A player's best game by moves.
pub(super) async fn recorded_game(
    cx: Context<'_>,
    player: PlayerId,
    level: &Level,
    key: LevelKey,
) -> Result<Option<Game>, Refusal> {
    let ranking = RankingId { level: key, metric: Metric::Moves };
    let Some(history) = cx.services.store.history(player, ranking).await? else { return Ok(None) };
    let game = save::replay_stored(level.layout(), &history);
    Ok(Some(game.ok_or(StoreError::Malformed("results"))?))
}

pub async fn replay(
    Call { cx, player, activity, .. }: Call<'_>,
    (name, layout): (&str, &str),
) -> Answer {
    let play = &activity.play;
    let Account { id, name, .. } = company::find(cx, name).await?;
    let (level, key) = ranked_level(cx, &play.level, layout).await?;
    if let Some(contest) = cx.services.contests.guarding(level.family, cx.now.wall) {
        return Err(Refusal::ContestHidden(contest.id.clone()));
    } else if !company::may_see(cx, &level) {
        return Err(Refusal::DailyHidden);
    }
    let game = recorded_game(cx, id, &level, key).await?;
    let path = game.ok_or_else(|| Refusal::NoResult(name.clone()))?.path().to_vec();
    let cost = if id == player.account.id {
        Cost::Nothing
    } else {
        coach::note_help(cx, player, None, vec![level.family], Help::WholeSolution).await?
    };
    Ok(player.reply(cx, play, GameReply::Replay { name, level, path, cost }))
}
