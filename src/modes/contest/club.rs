//! The commands by which a club's owner runs its contests.

use std::sync::Arc;
use std::time::Duration;

use clap::Parser;

use super::export;
use super::record::{Contest, Phase};
use super::reply::{ContestRefusal, ContestReply};
use super::setup::{self, Terms, minutes};
use super::setup_error::SetupError;
use super::sql::GiveExtraTime;
use crate::clubs::{self, ClubRefusal, ContestProgress};
use crate::model::Club;
use crate::modes::ModeReply;
use crate::session::arguments::choice;
use crate::session::{Answer, Call, Context};
use crate::text::{self, Plain};

/// The most contests that a club may have, as each stays on record.
const MAX_CONTESTS: usize = 200;

/// What follows `club contest`.
#[derive(Parser)]
#[command(no_binary_name = true)]
enum Order {
    Open(Terms),
    Extend {
        id: String,
        #[arg(long, value_parser = minutes)]
        minutes: Duration,
        /// The member who alone gets the time.
        #[arg(long = "for")]
        member: Option<String>,
    },
    Close {
        id: String,
    },
}

impl Order {
    /// Parses `typed` as a shell would have split it, except that an option's value needs no quotes. A first
    /// word that is no verb is the id of a contest to open.
    fn read(typed: &str) -> Option<Self> {
        let verbs: [(_, &[_]); 3] = [
            ("open", &["open", "开始"]),
            ("extend", &["extend", "延长"]),
            ("close", &["close", "结束"]),
        ];
        let typed: String = typed.chars().map(text::narrow).collect();
        let mut parts = typed.split(" --");
        let mut words: Vec<_> = parts.next()?.split_whitespace().collect();
        let verb = choice(words.first()?, &verbs).filter(|_| words.len() > 1);
        words.splice(..usize::from(verb.is_some()), [verb.unwrap_or("open")]);
        let option = |part: &str| {
            let (name, value) = part.split_once([' ', '=']).unwrap_or((part, ""));
            format!("--{name}={}", value.trim().trim_matches(['"', '\'', '“', '”']))
        };
        Self::try_parse_from(words.into_iter().map(str::to_owned).chain(parts.map(option))).ok()
    }
}

/// Carries out `club contest`.
pub async fn carry_out(Call { cx, player, .. }: Call<'_>, typed: &str) -> Answer<ModeReply> {
    let club = clubs::owned(cx, player)?;
    let services = cx.services;
    let mut name = None;
    let contest = match Order::read(typed).ok_or(ClubRefusal::Usage("contest"))? {
        Order::Open(mut terms) => {
            cx.require_storage()?;
            if services.modes.contests.of(Some(club.id)).all().len() >= MAX_CONTESTS {
                return Err(SetupError::TooMany(MAX_CONTESTS).into());
            }
            terms.starts = terms.starts.for_a_player(cx.now);
            setup::open(services, Some(club.id), &terms, cx.allowance()).await?
        }
        Order::Extend { id, minutes, member: None } => {
            setup::extend(services, called(cx, &club, &id)?, minutes).await?
        }
        Order::Extend { id, minutes, member: Some(typed) } => {
            let member = clubs::member(cx, &club, &typed).await?;
            name = Some(member.name);
            give_extra_time(Context { player: member.id, ..cx }, called(cx, &club, &id)?, minutes)
                .await?
        }
        Order::Close { id } => {
            let contest = called(cx, &club, &id)?;
            let closed = setup::close(services, Arc::clone(&contest)).await?;
            let Some(closed) = closed else {
                return Ok(ContestReply::CalledOff(contest.id.clone()).into());
            };
            closed
        }
    };
    Ok(ContestReply::Set(Box::new(contest.summary(services.clock.now().wall)), name).into())
}

fn called(cx: Context<'_>, club: &Club, id: &str) -> Result<Arc<Contest>, ContestRefusal> {
    let contest = cx.services.modes.contests.of(Some(club.id)).called(id);
    contest.ok_or_else(|| ContestRefusal::NoSuchContest(Some(Plain::quote(id))))
}

/// Gives the player of `cx` more time, and returns the contest as they then have it. For one who missed it
/// altogether it starts now, so that their time can be compared with the others'.
async fn give_extra_time(
    cx: Context<'_>,
    contest: Arc<Contest>,
    more: Duration,
) -> Answer<Contest> {
    let (own, now) = (contest.for_player(cx.player), cx.now.wall);
    let was_absent =
        own.phase(now) == Phase::Over && super::own_results(cx, &contest).await?.is_none();
    let time = if was_absent { now } else { own.starts }..own.ends.max(now) + more;
    let extended = Contest { starts: time.start, ends: time.end, ..Contest::clone(&own) };
    setup::check_length(&extended)?;
    cx.services.store.decide(GiveExtraTime { contest, player: cx.player, time }).await?;
    Ok(extended)
}

/// Carries out `club export`.
pub async fn export(Call { cx, player, .. }: Call<'_>, id: Option<&str>) -> Answer<ModeReply> {
    let club = clubs::owned(cx, player)?;
    let contest = id.map(|id| called(cx, &club, id)).transpose()?;
    // An export without the wins that are still in a queue would look complete.
    cx.services.store.flush_everywhere().await?;
    let csv = match contest {
        Some(contest) => export::of_contest(cx, club, &contest).await?,
        None => export::of_layouts(cx, club).await?,
    };
    Ok(ContestReply::Export(csv).into())
}

/// Returns how far the members are in the club's open contest, and the ids of all its contests.
pub async fn progress(cx: Context<'_>, club: &Arc<Club>) -> Answer<ContestProgress> {
    let contests = cx.services.modes.contests.of(Some(club.id));
    let ids = contests.all().iter().map(|contest| contest.id.clone()).collect();
    let is_open =
        |contest: &&Arc<Contest>| (contest.starts..contest.last_end()).contains(&cx.now.wall);
    let all = contests.all();
    let Some(contest) = all.iter().rfind(is_open) else {
        return Ok(ContestProgress { ids, ..ContestProgress::default() });
    };
    let contestants =
        cx.services.leaderboard.contestants(contest.serial, Some(Arc::clone(club))).await?;
    let boards = all
        .iter()
        .filter(is_open)
        .flat_map(|open| open.boards.iter())
        .map(|board| board.key)
        .collect();
    let solved = contestants.iter().map(|one| (one.account.id, one.results.len())).collect();
    Ok(ContestProgress {
        ids,
        open: Some((contest.id.clone(), contest.boards.len())),
        boards,
        solved,
    })
}
