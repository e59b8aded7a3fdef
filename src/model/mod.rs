//! Ids, names and other plain data that several features share.

mod club;
mod daily;
mod dealt;
mod fair_play;
mod game;
mod guide;
mod ids;
mod key;
mod league;
mod level;
mod message;
mod name;
mod preferences;
mod report;
mod result;
mod sanction;
mod save;

pub use club::{Club, ClubCode, ClubId, Member};
pub use daily::{Daily, Grade};
pub use dealt::{BoardRules, DealtBoard, Progress, RatingChange};
pub use fair_play::{
    Access, Cost, FairPlay, FairPlaySettings, GameFacts, Help, HelpRecord, Quote, Unranked,
};
pub use game::{GameId, GameKind, GameState, GameSummary, MoveTimes, Revision, StoredGame};
pub use guide::{Exercise, Guide, Mistake, PlannedStage, Series, StageStatus, Verdict};
pub use ids::{Epoch, PlayerId, ServerId};
pub use key::{CookiePurpose, Credential, KeyHash, LoginKey};
pub use league::League;
pub use level::{IdError, LevelId, LevelKey, LevelKind, Title};
pub use message::{ChatLine, Message, MessageContent};
pub use name::{Account, MAX_NAME_WIDTH, Name, NameError, NameKey, spellings};
pub use preferences::{Lang, Lists, Preferences};
pub use report::PlayerReport;
pub use result::{Best, Fewest, Measure, Par, Plays, RankingId, ResultRow};
pub use sanction::{Range, Sanction, SanctionKind, Target, Term};
pub use save::{MAX_SAVES, Slot};
