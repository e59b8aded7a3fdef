//! A replay that line mode shows a board at a time, at the speed at which the game was played.

use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};
use std::vec;

use crate::clock::{Clock, Sleep};
use crate::commands::{Event, Reply};
use crate::puzzle::{Move, Step};
use crate::render::GameView;
use crate::scores::ScoresReply;

pub struct LiveReplay {
    game: GameView,
    /// The moves that are still to come, each with when it is due and when it was played.
    moves: vec::IntoIter<(Vec<Step>, Instant, Duration)>,
    clock: Arc<dyn Clock>,
    timer: Option<Sleep>,
}

impl LiveReplay {
    /// Starts the replay in `reply`, if it has one that is to run.
    pub fn start(reply: &Reply, clock: &Arc<dyn Clock>) -> Option<Box<Self>> {
        let Reply::Scores(ScoresReply::Replay(_, replay)) = reply else { return None };
        let mut due = clock.now().steady;
        let schedule = |((one, pause), &time): ((Move<'_>, Duration), &u32)| {
            due += pause;
            (one.steps().to_vec(), due, Duration::from_millis(time.into()))
        };
        let moves = Move::split(&replay.path).zip(replay.pauses()?).zip(replay.times.as_ref()?);
        Some(Box::new(Self {
            game: GameView::at_start(Arc::clone(&replay.level)),
            moves: moves.map(schedule).collect::<Vec<_>>().into_iter(),
            clock: Arc::clone(clock),
            timer: None,
        }))
    }

    /// Returns the next board when it is due. After the last it stays pending.
    pub fn poll_next(&mut self, task: &mut Context<'_>) -> Poll<Event> {
        let Some((steps, due, time)) = self.moves.as_slice().first() else { return Poll::Pending };
        ready!(self.timer.get_or_insert_with(|| self.clock.sleep_until(*due)).as_mut().poll(task));
        let GameView { level, position, counts, is_solved, .. } = &mut self.game;
        for &step in steps {
            position.slide(level.layout(), step);
        }
        (counts.moves, counts.steps) = (counts.moves + 1, counts.steps + steps.len() as u32);
        *is_solved = position.is_solved(level.layout());
        let event = Event::Replayed { game: self.game.clone(), time: *time };
        self.timer = None;
        self.moves.next();
        Poll::Ready(event)
    }
}
