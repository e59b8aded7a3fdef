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
pub use fair_play::{
    Access, Cost, FairPlay, FairPlaySettings, GameFacts, Help, HelpRecord, Unranked,
};
pub use ids::{Account, Epoch, GameId, PlayerId, RaceId, ServerId};
pub use key::{Credential, KeyHash, LoginKey};
pub use league::League;
pub use letter::{Message, MessageContent};
pub use level::{IdError, LevelId, LevelKey, LevelKind, Title};
pub use name::{MAX_NAME_WIDTH, Name, NameError, NameKey, spellings};
pub use preferences::{Lang, Lists, Preferences};
pub use puzzle_rating::{Difficulty, PuzzleRating};
pub use race::{
    Attendance, MAX_RACERS, RaceError, RaceRecord, RaceStage, RaceStep, Racer, RacerStatus,
};
pub use rating::{Entrant, Rating, RatingChange};
pub use report::PlayerReport;
pub use result::{Best, Fewest, Par, Plays, RankingId, ResultRow};
pub use sanction::{Range, Sanction, SanctionKind, Target, Term};
pub use save::{MAX_ASIDE, MAX_SAVES, Save, SaveSummary, Slot};
pub use sprint::{HeldSprint, SprintScore, SprintSettings, Sprints};
pub use trial::{Attempt, DealtBoard, Duel, HeadToHead, Progress, Run, Stake, Trace};
