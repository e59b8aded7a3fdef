//! Who is online, and how to reach them. Each player has at most one connection.
//!
//! A session calls [`Presence`] to act on other players, and hears from them through its [`Mailbox`].
//! Where servers share a database, each lists the players of the others too. The `cluster` module
//! carries what is in the outbox to the other servers.
//!
//! Locks are never held across an await. They are taken in this order: the roster, then one player's
//! state, then a mailbox or the outbox.

mod broadcast;
mod directory;
mod guards;
mod handle;
mod headway;
mod mail;
mod mailbox;
mod online;
mod outbox;
mod remote;
mod roster;

pub use guards::Guard;
pub use handle::{PresenceHandle, WatchError};
pub use mail::{ClubNews, Dismissal, Mail, Notice, WatchEnd};
pub use mailbox::Mailbox;
pub use online::PlayerSummary;
pub use outbox::{Interests, Outgoing, Relayed};

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::future::join_all;
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::clock::Clock;
use crate::model::{ChatLine, ClubId, Message, Name, NameKey, PlayerId, SanctionKind, spellings};
use crate::solver::Group;
use crate::store::Store;
use crate::sync::lock;
use online::OnlinePlayer;
use outbox::Outbox;
use roster::Roster;

/// How long to wait for another server to release a player. One that takes longer is dead or frozen, and
/// its writes for that player are refused from then on.
const HANDOVER: Duration = Duration::from_secs(3);

/// How many sessions are dismissed together at shutdown. Their games take under a second to store, even
/// with the database a few milliseconds away.
const WAVE: usize = 64;

/// How long a wave's sessions have to queue their games. A slower one does not hold up the next wave.
const WAVE_WAIT: Duration = Duration::from_millis(250);

/// The shared handle to the players who are online, on this server and on others.
#[derive(Clone)]
pub struct Presence(Arc<Shared>);

struct Shared {
    roster: Mutex<Roster>,
    news: mpsc::Sender<broadcast::Broadcast>,
    /// The last lines of the public chat and of each club's, oldest first.
    chat: Mutex<HashMap<Option<ClubId>, VecDeque<ChatLine>>>,
    /// How many guards this server holds on each group.
    guards: Mutex<HashMap<Group, usize>>,
    store: Store,

    /// Cancelled once the last session has gone.
    closed: CancellationToken,
    /// What waits to be sent to other servers, or `None` if the database is not shared.
    outbox: Option<Outbox>,
    /// The players at other servers whom someone here is watching.
    watched_elsewhere: Mutex<Vec<Arc<OnlinePlayer>>>,
}

/// One page of the players who are online.
#[derive(Debug)]
pub struct PlayerList {
    pub rows: Vec<PlayerSummary>,
    /// The page number, from 1.
    pub page: usize,
    pub pages: usize,
    pub players: usize,
}

impl Presence {
    /// Returns the handle, and the task that delivers its broadcasts.
    pub fn new(store: Store) -> (Self, impl Future<Output = ()>) {
        let (news, queue) = mpsc::channel(broadcast::QUEUE);
        let shared = Arc::new(Shared {
            roster: Mutex::default(),
            news,
            chat: Mutex::default(),
            guards: Mutex::default(),
            closed: CancellationToken::new(),
            outbox: store.is_shared().then(Outbox::default),
            watched_elsewhere: Mutex::default(),
            store,
        });
        let broadcasts = broadcast::run(Arc::downgrade(&shared), queue);
        (Self(shared), broadcasts)
    }

    /// Dismisses whoever is banned, each time that the bans change. The server that was given a ban
    /// tells the others too, but that may be lost.
    pub async fn enforce_bans(self, clock: Arc<dyn Clock>) {
        let mut sanctions = self.0.store.sanction_news();
        while sanctions.changed().await.is_ok() {
            let now = clock.now().wall;
            for online in self.local_players() {
                let id = lock(&online.state).account.id;
                if let Some(term) =
                    self.0.store.term(SanctionKind::Ban, Some(id), online.address, now)
                {
                    online.mailbox.dismiss(Dismissal::Banned(term));
                }
            }
        }
    }

    /// Returns the token that is cancelled at shutdown, once the last session has gone.
    pub fn closed(&self) -> &CancellationToken {
        &self.0.closed
    }

    /// Returns how many players are connected to this server.
    pub fn connected(&self) -> usize {
        lock(&self.0.roster).players.own()
    }

    pub fn connected_anywhere(&self) -> usize {
        lock(&self.0.roster).players.len()
    }

    pub fn is_closing(&self) -> bool {
        lock(&self.0.roster).is_closed
    }

    fn local_players(&self) -> Vec<Arc<OnlinePlayer>> {
        let mut players = self.players();
        players.retain(|online| online.home.is_none());
        players
    }

    pub fn local_player(&self, id: PlayerId) -> Option<Arc<OnlinePlayer>> {
        lock(&self.0.roster).players.get(id).filter(|online| online.home.is_none()).cloned()
    }

    /// Returns a copy of the list of online players, so that the roster is not locked while it is used.
    fn players(&self) -> Vec<Arc<OnlinePlayer>> {
        lock(&self.0.roster).players.iter().map(|(_, online)| Arc::clone(online)).collect()
    }

    fn online(&self, typed: &str) -> Option<Arc<OnlinePlayer>> {
        let mut names = spellings(typed).into_iter().map(|spelling| NameKey::of(&spelling));
        names.find_map(|name| lock(&self.0.roster).players.called(name).cloned())
    }

    /// Returns page `wanted` of the online players who are `shown`, or the last page. Named players come
    /// first, by name.
    pub fn list(
        &self,
        wanted: usize,
        page_size: usize,
        is_shown: impl Fn(PlayerId) -> bool,
    ) -> PlayerList {
        let roster = lock(&self.0.roster);
        let shown: Vec<_> = roster.players.iter().filter(|&(id, _)| is_shown(id)).collect();
        let players = shown.len();
        let pages = players.div_ceil(page_size).max(1);
        let page = wanted.clamp(1, pages);
        let listed = shown.into_iter().skip((page - 1) * page_size).take(page_size);
        let listed: Vec<_> = listed.map(|(_, online)| Arc::clone(online)).collect();
        drop(roster);
        let rows = listed.iter().map(|online| online.summary()).collect();
        PlayerList { rows, page, pages, players }
    }

    /// Returns the name of `player`, if they are online at any server.
    pub fn name_of(&self, player: PlayerId) -> Option<Name> {
        let online = lock(&self.0.roster).players.get(player).cloned()?;
        Some(lock(&online.state).account.name.clone())
    }

    /// Returns what `player` is doing, if they are online at any server.
    pub fn summary_of(&self, player: PlayerId) -> Option<PlayerSummary> {
        let online = lock(&self.0.roster).players.get(player).cloned()?;
        Some(online.summary())
    }

    pub fn find(&self, typed: &str) -> Option<PlayerSummary> {
        self.online(typed).map(|online| online.summary())
    }

    pub fn say(&self, line: ChatLine) {
        self.remember_chat(line.clone());
        let sender = line.from.id;
        self.broadcast(Notice::Chat(line), Some(sender));
    }

    fn remember_chat(&self, line: ChatLine) {
        const REMEMBERED: usize = 20;
        let mut rooms = lock(&self.0.chat);
        let chat = rooms.entry(line.club_id()).or_default();
        if chat.len() == REMEMBERED {
            chat.pop_front();
        }
        chat.push_back(line);
    }

    /// Returns the last lines of the chats that `reader` may hear, oldest first.
    pub fn last_chat(&self, reader: PlayerId) -> Vec<ChatLine> {
        let clubs = self.0.store.clubs();
        let mut wanted: Vec<_> = clubs.of(reader).iter().map(|club| Some(club.id)).collect();
        wanted.extend((!clubs.is_hidden(reader)).then_some(None));
        let circle = clubs.circle(reader);
        let rooms = lock(&self.0.chat);
        let mut lines: Vec<_> =
            wanted.iter().filter_map(|room| rooms.get(room)).flatten().cloned().collect();
        lines.retain(|line| circle.has(line.from.id));
        lines.sort_by_key(|line| line.at);
        lines
    }

    /// Sends `notice` to a player on any server. Returns whether they are online.
    pub fn tell(&self, player: PlayerId, notice: Notice) -> bool {
        let Some(online) = lock(&self.0.roster).players.get(player).cloned() else { return false };
        match online.home {
            None => online.mailbox.post(Arc::new(notice.into())),
            Some(_) => self.relay(Relayed::Tell(player, notice)),
        }
        true
    }

    /// Passes a stored message to its recipient. Returns whether they are online.
    pub fn deliver(&self, message: Message) -> bool {
        self.tell(message.to, Notice::Message(Box::new(message)))
    }

    /// Returns whether `player` is online at any server.
    pub fn is_online(&self, player: PlayerId) -> bool {
        lock(&self.0.roster).players.get(player).is_some()
    }

    /// Dismisses the earlier session of a player who is logging in at the mailbox `by`, and waits until
    /// it has gone. A dismissed session displaces nobody, so if two swap names, one stays.
    pub async fn displace(&self, player: PlayerId, by: &Mailbox) {
        let earlier = {
            let roster = lock(&self.0.roster);
            let Some(earlier) = roster.players.get(player) else { return };
            if !by.is_dismissed() {
                self.send_away(player, earlier, Dismissal::TakenOver);
            }
            Arc::clone(earlier)
        };
        departure(&earlier).await;
    }

    /// Kicks a player, and waits until their session has queued its last write.
    pub async fn expel(&self, player: PlayerId) {
        let online = lock(&self.0.roster).players.get(player).cloned();
        if let Some(online) = online {
            self.send_away(player, &online, Dismissal::Kicked);
            departure(&online).await;
        }
    }

    /// Closes the connection of `player`, if they have one.
    pub fn dismiss_player(&self, player: PlayerId, reason: Dismissal) {
        let online = lock(&self.0.roster).players.get(player).cloned();
        if let Some(online) = online {
            self.send_away(player, &online, reason);
        }
    }

    /// Closes the connections of the players who are `unwanted`, and returns how many there were.
    pub fn dismiss(&self, reason: Dismissal, unwanted: impl Fn(&PlayerSummary) -> bool) -> usize {
        let mut dismissed = 0;
        for online in self.players() {
            let summary = online.summary();
            if unwanted(&summary) {
                self.send_away(summary.account.id, &online, reason);
                dismissed += 1;
            }
        }
        dismissed
    }

    fn send_away(&self, player: PlayerId, online: &OnlinePlayer, reason: Dismissal) {
        match online.home {
            None => online.mailbox.dismiss(reason),
            Some(_) => self.relay(Relayed::Dismiss(player, lock(&online.state).epoch, reason)),
        }
    }

    /// Dismisses everyone at this server, and anyone who enters later. Where there are other servers to go
    /// to, they go in waves, and the rest play on while a wave's games are stored.
    pub async fn dismiss_all(&self) {
        lock(&self.0.roster).is_closed = true;
        let mut is_paced = self.0.store.is_shared();
        for wave in self.local_players().chunks(WAVE) {
            for online in wave {
                online.mailbox.dismiss(Dismissal::Shutdown);
            }
            if is_paced {
                let gone = join_all(wave.iter().map(|online| online.gone.cancelled()));
                let _ = timeout(WAVE_WAIT, gone).await;
                is_paced = self.0.store.flush().await.is_ok();
            }
        }
    }
}

async fn departure(online: &OnlinePlayer) {
    let wait = if online.home.is_some() { HANDOVER } else { Duration::MAX };
    let _ = timeout(wait, online.gone.cancelled()).await;
}
