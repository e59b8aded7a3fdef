//! The writes that sessions and the shared services make. A feature keeps its own in its `sql` module.

mod epochs;
mod help_records;
mod host_keys;
mod housekeeping;
mod layouts;
mod messages;
mod players;
mod preferences;
mod results;
mod sanctions;
mod saves;

pub use epochs::Fenced;
pub use host_keys::ProposeHostKey;
pub use housekeeping::{ExpireGuests, RenewNameKeys, Trim};
pub use layouts::{AddPlays, KeepOptima, KeepSolution, NoteArrivals, UNSOLVABLE};
pub use messages::Post;
pub use players::{KeepGuest, UndoClaim};
pub use preferences::{KeepLists, KeepPreferences};
pub use results::{RecordWin, RemoveResults, Verdict};
pub use sanctions::{Impose, Lift};
pub use saves::{KeepGame, Overwrite};
