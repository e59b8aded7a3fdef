//! A club's members, and for its owner how each is getting on.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use crate::clock::Timestamp;
use crate::model::{Club, LevelId, LevelKey, LevelKind, Name, PlayerId};
use crate::presence::PlayerSummary;
use crate::session::{Answer, Context, Player, Playthrough};
use crate::store::Query;
use crate::store::rows::{Columns as _, SqlRow};

/// A member who has not moved, or has come no nearer the goal, for this long is stuck.
const PATIENCE: Duration = Duration::from_secs(3 * 60);

/// A distance table that is missing is asked for once in this many moves.
const RETRY_MOVES: u32 = 10;

/// How far the members are in their club's contests.
#[derive(Debug, Default)]
pub struct ContestProgress {
    /// The ids of all the club's contests, with the last to end first.
    pub ids: Vec<LevelId>,
    /// The contest that is open, and how many boards it has.
    pub open: Option<(LevelId, usize)>,
    /// How many of those each member has solved.
    pub solved: HashMap<PlayerId, usize>,
    /// The boards of that contest, and of any other that is open.
    pub boards: Vec<LevelKey>,
}

#[derive(Debug)]
pub struct Roster {
    pub club: Arc<Club>,
    /// Whether the roster is for the club's owner. Only then do the rows have their details.
    pub is_for_owner: bool,
    /// The members, with those who need their teacher first.
    pub rows: Vec<MemberRow>,
    pub contests: ContestProgress,
    /// How many lessons there are.
    pub lessons: usize,
    /// The viewer's other clubs.
    pub others: Vec<Arc<Club>>,
}

#[derive(Debug)]
pub struct MemberRow {
    pub id: PlayerId,
    pub name: Name,
    pub is_online: bool,
    pub details: Option<Details>,
}

/// What only the owner is told of a member.
#[derive(Debug)]
pub struct Details {
    pub state: MemberState,
    /// For how long a member who is stuck has been so.
    pub stuck_for: Option<Duration>,
    /// When the member was last here, if they ever have been.
    pub seen: Option<Timestamp>,
    /// How many lessons the member has solved, with help or without.
    pub lessons: u32,
    pub playing: Option<PlayerSummary>,
}

/// How a member is getting on, in the order in which the roster lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum MemberState {
    /// The member is moving, but has come no nearer the goal for three minutes.
    Stuck,
    /// The member has not moved for three minutes.
    Idle,
    Working,
    /// The member has solved every board of the club's open contest or has just won on another board.
    Finished,
    Away,
}

impl Roster {
    pub async fn read(cx: Context<'_>, club: Arc<Club>, contests: ContestProgress) -> Answer<Self> {
        let (snapshot, is_for_owner) =
            (cx.services.catalog.snapshot(), club.is_owned_by(cx.player));
        let lessons =
            snapshot.lessons().map(|pack| snapshot.levels_of(Some(pack))).unwrap_or_default();
        // A lesson that repeats an earlier one's board is solved only by a ranked win, as it is for `next`.
        let (repeats, firsts): (Vec<_>, Vec<_>) =
            lessons.iter().partition(|level| snapshot.is_repeat(level));
        let [repeats, boards] = [repeats, firsts].map(|levels| {
            levels.iter().map(|level| level.board().to_string()).collect::<Vec<_>>().join("', '")
        });
        let query = format!(
            "SELECT player, name, seen_at, \
             (SELECT COALESCE(MAX(played_at), 0) FROM games g WHERE g.player = m.player), \
             (SELECT COUNT(DISTINCT board) FROM games g WHERE $2 = 1 AND g.player = m.player AND state = 'solved' \
             AND kind = 'listed' AND board IN ('{boards}')) + \
             (SELECT COUNT(*) FROM results r WHERE r.player = m.player AND metric = 'moves' AND board IN ('{repeats}')) \
             FROM members m JOIN players ON id = player WHERE club = $1"
        );
        let query = Query::new(query).bind(club.id.0).bind(i64::from(is_for_owner));
        let read = |row: &SqlRow| {
            let (id, seen) = (PlayerId(row.integer(0)?), row.integer(2)?.max(row.integer(3)?));
            let (playing, lessons) = (cx.services.presence.summary_of(id), row.count(4)?);
            let (state, stuck_for) = state_of(id, playing.as_ref(), &contests, cx.now.wall);
            let seen = if playing.is_some() {
                Some(cx.now.wall)
            } else {
                (seen > 0).then_some(Timestamp(seen))
            };
            let is_online = playing.is_some();
            let details =
                is_for_owner.then_some(Details { state, stuck_for, seen, lessons, playing });
            Ok(MemberRow { id, name: Name::stored(row.text(1)?), is_online, details })
        };
        let mut rows = cx.services.store.all(query, read).await?;
        rows.sort_by_cached_key(|row| {
            let state = row.details.as_ref().map(|details| details.state);
            (club.is_owned_by(row.id) == is_for_owner, state, !row.is_online, row.name.clone())
        });
        let mut others = cx.clubs().of(cx.player);
        others.retain(|other| other.id != club.id);
        Ok(Self { club, is_for_owner, rows, contests, lessons: lessons.len(), others })
    }

    /// Returns how many members other than the owner are in one of these `states`.
    pub fn count(&self, states: &[MemberState]) -> usize {
        let details = self
            .rows
            .iter()
            .filter(|row| !self.club.is_owned_by(row.id))
            .flat_map(|row| &row.details);
        details.filter(|details| states.contains(&details.state)).count()
    }
}

/// Returns how a member is getting on, and for how long they have been stuck if they are.
fn state_of(
    id: PlayerId,
    playing: Option<&PlayerSummary>,
    contests: &ContestProgress,
    now: Timestamp,
) -> (MemberState, Option<Duration>) {
    let is_on = |board| playing.is_some_and(|playing| playing.key == Some(board));
    let has_solved_all =
        contests.open.as_ref().is_some_and(|(_, boards)| contests.solved.get(&id) == Some(boards));
    // Homework may be open all week, so a member who has just won on another board has finished too.
    let has_won = playing.is_some_and(|playing| playing.is_solved)
        && !contests.boards.iter().copied().any(is_on);
    let has_finished = has_solved_all || has_won;
    let times =
        playing.and_then(|playing| playing.headway).map(|headway| [headway.moved, headway.gained]);
    match times.map(|times| times.map(|then| now.since(then))) {
        _ if has_finished => (MemberState::Finished, None),
        _ if playing.is_none() => (MemberState::Away, None),
        Some([idle, _]) if idle >= PATIENCE => (MemberState::Idle, Some(idle)),
        Some([_, stuck]) if stuck >= PATIENCE => (MemberState::Stuck, Some(stuck)),
        _ => (MemberState::Working, None),
    }
}

/// Keeps track of whether a club's member is getting nearer the goal. Call this after each of their commands.
pub fn note_headway(cx: Context<'_>, player: &Player, play: &Playthrough) {
    if !cx.clubs().is_in_any(cx.player) {
        return;
    }
    let (level, game, mut needs_table) = (&play.level, play.game(), false);
    player.presence.follow_headway(level.board(), cx.now.wall, |headway| {
        let distance = || {
            let distance = cx.services.analysis.cached_distance(&level.subject, game.position());
            needs_table = distance.is_none() && game.counts().moves % RETRY_MOVES == 1;
            distance
        };
        headway.follow(level.board(), play.counts().steps, distance, cx.now.wall);
    });
    // The tables of the server's own levels are shared by the whole class, and so are worth building unasked.
    if needs_table && matches!(level.kind, LevelKind::Listed | LevelKind::Daily(_)) {
        let (analysis, subject) = (cx.analysis(), level.subject.clone());
        tokio::spawn(async move { analysis.prepare(&subject).await });
    }
}
