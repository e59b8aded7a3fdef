//! The shared vocabulary: plain data and pure rules.

mod contest;
mod daily;
mod fair_play;
mod ids;
mod key;
mod league;
mod letter;
mod level;
mod name;
mod preferences;
mod puzzle_rating;
mod race;
mod rating;
mod report;
mod result;
mod sanction;
mod save;
mod sprint;
mod trial;

pub use contest::{
    Contest, ContestBoard, ContestResult, ContestSerial, ContestSummary, Phase, Timing,
};
pub use daily::{Daily, Grade};
pub use fair_play::{Access, Attempt, Cost, FairPlay, FairPlaySettings, Help, Spoiler, Unranked};
pub use ids::{Account, Epoch, GameId, PlayerId, RaceId, ServerId};
pub use key::{Credential, KeyHash, LoginKey};
pub use league::League;
pub use letter::{Content, Letter};
pub use level::{IdError, LevelId, LevelKey, LevelKind, Title};
pub use name::{MAX_NAME_WIDTH, Name, NameError, NameKey, spellings};
pub use preferences::{Lang, Lists, Preferences};
pub use puzzle_rating::{Difficulty, PuzzleRating};
pub use race::{Attendance, Count, MAX_RACERS, RaceError, RaceRecord, RaceStep, Racer, Stage};
pub use rating::{Entrant, Rating, RatingChange};
pub use report::Report;
pub use result::{Best, Fewest, Mark, Plays, RankingId, ResultRow};
pub use sanction::{Penalty, Range, Sanction, Target, Term};
pub use save::{MAX_ASIDE, MAX_SAVES, Save, SaveSummary, Slot};
pub use sprint::{HeldSprint, SprintScore, SprintSettings, Sprints};
pub use trial::{DealtBoard, Duel, HeadToHead, Progress, Run, Stake, Trace, Trial};
