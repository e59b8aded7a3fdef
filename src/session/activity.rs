//! What a player is doing. It owns their games, and says what is permitted and what a win means.

use std::sync::Arc;
use std::task::{self, Poll};
use std::time::Duration;

use super::aside::ParkedGames;
use super::play::Playthrough;
use super::player::Player;
use super::sprint::Sprint;
use super::{Context, Refusal};
use crate::catalog::{Contests, Level};
use crate::clock::{self, Now};
use crate::formats::save;
use crate::lobby::{Annotations, GameView, Ghost, Race, Resumable, Scene};
use crate::model::{
    Account, Attempt, Progress, PuzzleRating, RaceError, RaceId, RacerStatus, Stake,
};
use crate::puzzle::Game;

pub struct Activity {
    /// The game in hand.
    pub play: Playthrough,
    pub aside: ParkedGames,
    kind: Kind,
    last: Option<Box<Last>>,
    /// Whether the next reply should say what `resume` would bring back.
    offers_resume: bool,
    /// Steps played, taken back or replayed, which the connection has yet to pay for.
    work: u32,
}

enum Kind {
    FreePlay,
    /// Free play goes on until the race starts.
    Waiting(Arc<Race>),
    Racing {
        race: Arc<Race>,
        put_aside: Box<Playthrough>,
    },
    Attempt(Box<Attempt>),
    Sprint(Box<Sprint>),
}

/// What a command requires of the player's activity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Nothing,
    /// The game in hand must be the player's own, to replace or to save. They may be waiting for a race.
    OwnGame,
    /// The player must be in free play, and waiting for nothing.
    FreePlay,
}

/// The last race or challenge, which `rematch` repeats.
pub enum Last {
    /// `review` is of its game for as long as the player's own stays at `revision`.
    Race {
        race: Arc<Race>,
        play: Playthrough,
        revision: u64,
    },
    Challenge(Account),
}

/// What winning the game in hand means.
pub enum Prize {
    /// A result, if fair play allows it.
    Result,
    /// A place in this race, for this last count.
    Place(Arc<Race>, RacerStatus),
    /// Whatever it was played for.
    Attempt(Box<Attempt>),
    /// A sprint's next board, which is in hand already. This is the one that was solved.
    NextBoard(Box<Playthrough>),
}

impl Activity {
    pub fn new(level: Arc<Level>) -> Self {
        let (aside, last, offers_resume, work) = Default::default();
        Self {
            play: Playthrough::new(level),
            aside,
            kind: Kind::FreePlay,
            last,
            offers_resume,
            work,
        }
    }

    pub fn permits(&self, need: Need) -> Result<(), Refusal> {
        match (&self.kind, need) {
            (Kind::FreePlay, _) | (_, Need::Nothing) | (Kind::Waiting(_), Need::OwnGame) => Ok(()),
            (Kind::Waiting(_) | Kind::Racing { .. }, _) => Err(RaceError::AlreadyRacing.into()),
            (Kind::Attempt(_) | Kind::Sprint(_), _) => {
                Err(Refusal::MidAttempt(self.play.level.kind))
            }
        }
    }

    /// The game that is kept between connections.
    pub fn own_game(&self) -> &Playthrough {
        match &self.kind {
            Kind::Racing { put_aside, .. } => put_aside,
            Kind::FreePlay | Kind::Waiting(_) | Kind::Attempt(_) | Kind::Sprint(_) => &self.play,
        }
    }

    /// Puts `play` in hand. An unfinished game goes aside.
    pub fn begin(&mut self, play: Playthrough) {
        self.add_work(self.play.game().counts().steps.abs_diff(play.game().counts().steps));
        let left = std::mem::replace(&mut self.play, play);
        if left.is_under_way() && left.is_keepable() {
            self.aside.push(left);
            self.offers_resume = true;
        }
        self.offers_resume |=
            self.aside.next(&self.play).is_some_and(|next| next.is_on_layout_of(&self.play));
    }

    pub fn offer_resume(&mut self) {
        self.offers_resume = true;
    }

    pub fn race(&self) -> Option<&Arc<Race>> {
        match &self.kind {
            Kind::Waiting(race) | Kind::Racing { race, .. } => Some(race),
            Kind::FreePlay | Kind::Attempt(_) | Kind::Sprint(_) => None,
        }
    }

    pub fn race_left(&self, now: Now) -> Option<Duration> {
        self.race()?.time_left(now.steady)
    }

    pub fn enter_race(&mut self, race: Arc<Race>) {
        self.kind = Kind::Waiting(race);
    }

    /// Puts the player's own game aside for the race's, from its start or from `game`. It gives the
    /// race, if that is the one that the player is waiting for.
    pub fn start_race(&mut self, id: RaceId, game: Option<Game>) -> Option<Arc<Race>> {
        let Kind::Waiting(race) = &self.kind else { return None };
        let race = Some(Arc::clone(race)).filter(|race| race.id == id)?;
        let game = game.unwrap_or_else(|| Game::new(Arc::clone(race.level.layout())));
        let raced = Playthrough::resumed(game, Arc::clone(&race.level));
        let put_aside = Box::new(std::mem::replace(&mut self.play, raced));
        self.kind = Kind::Racing { race: Arc::clone(&race), put_aside };
        Some(race)
    }

    /// Goes back to free play, and says whether that brought back a game.
    pub fn leave_race(&mut self) -> bool {
        let Kind::Racing { race, put_aside } = std::mem::replace(&mut self.kind, Kind::FreePlay)
        else {
            return false;
        };
        let mut play = std::mem::replace(&mut self.play, *put_aside);
        play.end();
        self.last = Some(Box::new(Last::Race { race, play, revision: self.play.revision() }));
        true
    }

    /// Leaves any race as the connection goes. The game of one who can come back waits for them there.
    /// Before the start, their place is held only in a shutdown or if their client reconnects by itself,
    /// as a phone does after it was used to send the race's link.
    pub fn drop_out(&mut self, cx: Context<'_>, player: &Player) {
        let (Some(race), lobby) = (self.race(), &cx.services.lobby) else { return };
        let unplayed = Game::new(Arc::clone(race.level.layout()));
        let game = self.raced().map_or(&unplayed, Playthrough::game);
        let waits = if race.is_open() && !lobby.is_closing() {
            player.reconnects_automatically()
        } else {
            player.has_way_back()
        };
        lobby.leave_race(race, self.race_count(player), &player.presence, waits.then_some(game));
        self.leave_race();
    }

    /// The game of a race that is under way.
    pub fn raced(&self) -> Option<&Playthrough> {
        matches!(self.kind, Kind::Racing { .. }).then_some(&self.play)
    }

    pub fn race_count(&self, player: &Player) -> RacerStatus {
        let (moves, progress) =
            self.raced().map(|play| (play.counts().moves, play.progress())).unwrap_or_default();
        RacerStatus { account: player.account.clone(), moves, progress }
    }

    pub fn last(&self) -> Option<&Last> {
        self.last.as_deref()
    }

    /// The game that `review` means: a race's, until the player goes on with their own.
    pub fn reviewed(&mut self) -> Result<&mut Playthrough, Refusal> {
        match self.last.as_deref_mut() {
            Some(Last::Race { race, play, revision }) if *revision == self.play.revision() => {
                race.is_decided().then_some(play).ok_or(Refusal::RaceUndecided)
            }
            _ => Ok(&mut self.play),
        }
    }

    pub fn enter_attempt(&mut self, attempt: Attempt, play: Playthrough) {
        self.begin(play);
        self.kind = Kind::Attempt(Box::new(attempt));
    }

    /// The open trial as it stands.
    pub fn attempt(&self) -> Option<Attempt> {
        let Kind::Attempt(attempt) = &self.kind else { return None };
        let mut attempt = Attempt { made: self.play.made(), ..Attempt::clone(attempt) };
        attempt.board.game = save::write(self.play.game());
        Some(attempt)
    }

    /// Its board stays in hand, to be reviewed.
    pub fn end_attempt(&mut self) -> Option<Box<Attempt>> {
        let attempt = self.attempt()?;
        self.kind = Kind::FreePlay;
        self.play.end();
        if let Stake::Challenge { rival } | Stake::Answer { challenger: rival, .. } = &attempt.stake
        {
            self.last = Some(Box::new(Last::Challenge(rival.clone())));
        }
        Some(Box::new(attempt))
    }

    pub fn enter_sprint(&mut self, (sprint, first): (Sprint, Playthrough)) {
        self.begin(first);
        self.kind = Kind::Sprint(Box::new(sprint));
    }

    pub fn is_sprint_due(&self, now: Now) -> bool {
        matches!(&self.kind, Kind::Sprint(sprint) if sprint.left(now).is_zero())
    }

    /// Ready when a sprint's time is up.
    pub fn poll_sprint(&mut self, task: &mut task::Context<'_>) -> Poll<()> {
        let Kind::Sprint(sprint) = &mut self.kind else { return Poll::Pending };
        sprint.timer.as_mut().poll(task)
    }

    /// Ends a sprint for this session, and gives what another needs to go on with it.
    pub fn take_sprint(&mut self) -> Option<(Sprint, Playthrough)> {
        let Kind::Sprint(_) = self.kind else { return None };
        let blank = Playthrough::new(Arc::clone(&self.play.level));
        let board = std::mem::replace(&mut self.play, blank);
        Some((*self.end_sprint()?, board))
    }

    /// Its last board stays in hand, so that a move which comes too late moves nothing else.
    pub fn end_sprint(&mut self) -> Option<Box<Sprint>> {
        match std::mem::replace(&mut self.kind, Kind::FreePlay) {
            Kind::Sprint(sprint) => {
                self.play.end();
                Some(sprint)
            }
            other => {
                self.kind = other;
                None
            }
        }
    }

    /// Claims what the game just won was played for.
    pub fn claim_prize(&mut self, cx: Context<'_>, player: &Player) -> Prize {
        self.show(cx, player);
        let count = self.race_count(player);
        match &mut self.kind {
            Kind::FreePlay | Kind::Waiting(_) => Prize::Result,
            Kind::Racing { race, .. } => Prize::Place(Arc::clone(race), count),
            Kind::Attempt(_) => self.end_attempt().map_or(Prize::Result, Prize::Attempt),
            Kind::Sprint(sprint) => {
                let next = sprint.advance(cx, &self.play);
                Prize::NextBoard(Box::new(std::mem::replace(&mut self.play, next)))
            }
        }
    }

    /// Follows anything that may have changed a game: shows it to others, and has it kept.
    pub fn publish(&mut self, cx: Context<'_>, player: &mut Player) {
        self.play.heed(&player.fair_play, cx.now);
        self.show(cx, player);
        player.schedule_autosave(cx, self);
    }

    fn show(&mut self, cx: Context<'_>, player: &Player) {
        player.presence.publish(self.play.seen(&player.fair_play, cx.now));
        if let Some(race) = self.race() {
            cx.services.lobby.report(race, self.race_count(player));
        } else if let Kind::Attempt(attempt) = &mut self.kind
            && let Stake::Challenge { .. } = attempt.stake
        {
            let time = cx.now.wall.since(attempt.dealt_at);
            attempt.trace.note(time, self.play.counts().moves, self.play.progress());
        }
    }

    pub fn scene(&self, contests: &Contests, now: Now) -> Option<Scene> {
        Some(match &self.kind {
            Kind::FreePlay | Kind::Waiting(_) => contest_scene(&self.play, contests, now)?,
            Kind::Racing { race, .. } => Scene::Race(race.rows()),
            Kind::Sprint(sprint) => Scene::Sprint { solved: sprint.solved, left: sprint.left(now) },
            Kind::Attempt(attempt) => attempt_scene(attempt, now),
        })
    }

    /// Adds to `game`, if it is the one in hand, what only its own player is told.
    pub fn annotate(&mut self, game: &mut GameView, cx: Context<'_>) {
        if !Arc::ptr_eq(&game.level, &self.play.level) {
            return;
        }
        // During an attempt, the offer waits for its end.
        let offers_resume =
            self.permits(Need::OwnGame).is_ok() && std::mem::take(&mut self.offers_resume);
        let next = offers_resume.then(|| self.aside.next(&self.play)).flatten();
        let resumable = next.map(|next| Resumable {
            title: next.level.title(),
            moves: next.counts().moves,
            is_same_layout: next.is_on_layout_of(&self.play),
        });
        let scene = self.scene(&cx.services.contests, cx.now);
        if scene.is_some() || resumable.is_some() {
            game.annotations = Some(Box::new(Annotations { scene, resumable }));
        }
    }

    /// On the player's clock. A trial's runs from the deal.
    pub fn time(&self, now: Now) -> Option<Duration> {
        match &self.kind {
            Kind::Attempt(attempt) => Some(now.wall.since(attempt.dealt_at)),
            _ => self.play.time(now),
        }
    }

    pub fn add_work(&mut self, steps: u32) {
        self.work = self.work.saturating_add(steps);
    }

    pub fn take_work(&mut self) -> u32 {
        std::mem::take(&mut self.work)
    }
}

fn contest_scene(play: &Playthrough, contests: &Contests, now: Now) -> Option<Scene> {
    let key = play.level.key().filter(|_| !play.game().is_solved())?;
    let contest = contests.open_on(key, now.wall)?;
    Some(Scene::Contest {
        id: contest.id.clone(),
        left: contest.ends.since(now.wall),
        is_early: play.begun().is_some_and(|begun| begun < contest.starts),
    })
}

fn attempt_scene(Attempt { stake, dealt_at, .. }: &Attempt, now: Now) -> Scene {
    match stake {
        &Stake::Puzzle { difficulty, before, .. } => {
            let rating = before.unwrap_or(PuzzleRating::newcomer(now.wall)).shown();
            Scene::Puzzle { rating, difficulty }
        }
        Stake::Challenge { rival } => Scene::Challenge { rival: rival.name.clone() },
        Stake::Answer { challenger, run, trace } => {
            let time = now.wall.since(*dealt_at);
            let has_finished = clock::millis(time) >= run.millis;
            let (moves, progress) =
                if has_finished { (run.moves, Progress::DONE) } else { trace.after(time) };
            Scene::Answer(Ghost { name: challenger.name.clone(), moves, progress, run: *run })
        }
    }
}
