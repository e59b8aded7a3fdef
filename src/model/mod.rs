//! The shared vocabulary: plain data and pure rules.

mod fair_play;
mod ids;
mod key;
mod level;
mod name;
mod preferences;
mod rating;
mod result;
mod sanction;
mod save;

pub use fair_play::{Attempt, Cost, FairPlay, Help, Spoiler, Unranked};
pub use ids::{Account, GameId, PlayerId, RaceId};
pub use key::{Credential, KeyHash, LoginKey};
pub use level::{IdError, LevelId, LevelKey, LevelKind, Title};
pub use name::{MAX_NAME_WIDTH, Name, NameError, NameKey, spellings};
pub use preferences::{Lang, Preferences};
pub use rating::{Rating, RatingChange};
pub use result::{Best, RankingId, ResultRow};
pub use sanction::{Penalty, Range, Sanction, Target};
pub use save::{MAX_SAVES, Save, SaveSummary, Slot};
