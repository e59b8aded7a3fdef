//! The writes that sessions and the shared services make. A feature keeps its own in its `sql` module.

mod credentials;
mod epochs;
mod games;
mod help_records;
mod host_keys;
mod housekeeping;
mod layouts;
mod messages;
mod players;
mod preferences;
mod results;
mod sanctions;

pub use credentials::Revoke;
pub use epochs::Fenced;
pub use games::{KeepGame, MAX_GAMES, PruneGames};
pub use host_keys::ProposeHostKey;
pub use housekeeping::{ExpireGuest, RenewNameKeys, Trim};
pub use layouts::{AddPlays, KeepOptima, KeepSolution, NoteArrivals, UNSOLVABLE};
pub use messages::{MAX_MESSAGES, Post};
pub use players::{KeepGuest, NoteMemberVisit, UndoClaim};
pub use preferences::{KeepLists, KeepPreferences};
pub use results::{Candidate, RecordWin, RemoveResults, Verdict};
pub use sanctions::{Impose, Lift};
