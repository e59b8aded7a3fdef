//! The two leagues: people, and programs.

use super::reply::ModeReply;
use crate::clubs;
use crate::model::{Lang, League, Name, PlayerId};
use crate::render::html::{self, Link, PageContext};
use crate::render::json::{self, CommonJson, ErrorCode, Json};
use crate::render::{self, Page, Render, Voice, say, tr};
use crate::session::{Answer, Call, Reason};
use crate::store::{Intent, Scope, StoreError, Transaction, sql};

/// Carries out `bot on`.
pub async fn become_bot(mut call: Call<'_>) -> Answer<ModeReply> {
    call.player.require_name()?;
    clubs::refuse_pupil(call.cx)?;
    if call.must_ask() {
        call.ask("bot on".to_owned());
        return Err(BotQuestion(call.player.account.name.clone()).into());
    }
    let Call { cx, player, .. } = call;
    player.decide(cx, BecomeBot(player.account.id)).await?;
    player.league = League::Programs;
    Ok(ModeReply::Bot(NowABot))
}

/// Asks a person whether they mean `bot on`.
#[derive(Debug)]
struct BotQuestion(Name);

impl Reason for BotQuestion {
    /// Programs are not asked, so none sees this code.
    fn code(&self) -> ErrorCode {
        ErrorCode::Usage
    }

    fn explain(&self, page: &mut Page<'_>) {
        let Self(name) = self;
        say!(
            page,
            "This marks {name} as a program, and lists all of its results and ratings after people's, or apart from them. Only the admin can undo that.",
            "这会把 {name} 标记为机器人，其所有成绩和等级分将排在人类之后或单独排行。只有管理员能撤销。"
        );
        render::not_you(page, name);
        render::ask_to_confirm(page);
    }
}

/// The reply to `bot on`.
#[derive(Debug)]
pub struct NowABot;

impl Render for NowABot {
    fn text(&self, page: &mut Page<'_>) {
        say!(
            page,
            "This name is now a program's. Its results come after people's, and it is listed in \"top puzzle bots\" and \"top sprint bots\".",
            "这个名字已标记为机器人，成绩排在人类之后，另见 \"排行 解题 机器人\" 和 \"排行 冲刺 机器人\"。"
        );
    }

    fn json(&self, voice: Voice) -> Json {
        json::reply(self, voice, CommonJson::Set)
    }
}

/// Moves a named player to the programs' league, with all of their results and ratings.
struct BecomeBot(pub PlayerId);

impl Intent for BecomeBot {
    type Outcome = ();

    fn scope(&self) -> Scope {
        Scope::of(self.0)
    }

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let Self(player) = *self;
        if transaction.is_named(player).await? {
            let mark =
                sql!("INSERT INTO bots (player) VALUES ($1) ON CONFLICT DO NOTHING", player.0);
            transaction.execute(mark).await?;
            change_league(transaction, player, League::People, League::Programs).await?;
        }
        Ok(())
    }
}

/// Undoes `bot on` for the admin. The outcome is whether the player was marked as a program.
pub struct BecomePerson(pub PlayerId);

impl Intent for BecomePerson {
    type Outcome = bool;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<bool, StoreError> {
        let Self(player) = *self;
        let was_marked =
            transaction.execute(sql!("DELETE FROM bots WHERE player = $1", player.0)).await?;
        if was_marked {
            change_league(transaction, player, League::Programs, League::People).await?;
        }
        Ok(was_marked)
    }
}

impl Transaction<'_> {
    pub async fn league(&mut self, player: PlayerId) -> Result<League, StoreError> {
        let is_bot = self.exists(sql!("SELECT 1 FROM bots WHERE player = $1", player.0)).await?;
        Ok(if is_bot { League::Programs } else { League::People })
    }
}

async fn change_league(
    transaction: &mut Transaction<'_>,
    player: PlayerId,
    from: League,
    to: League,
) -> Result<(), StoreError> {
    transaction.mark_results(player, to).await?;
    transaction.mark_contest_results(player, to).await?;
    transaction.move_race_rating(player, from, to).await?;
    move_scores(transaction, (player, from), (player, to)).await
}

/// Moves a player's puzzle rating and sprints in one league to another player or league.
pub async fn move_scores(
    transaction: &mut Transaction<'_>,
    from: (PlayerId, League),
    to: (PlayerId, League),
) -> Result<(), StoreError> {
    transaction.move_puzzle_rating(from, to).await?;
    transaction.move_sprints(from, to).await
}

/// Reads a league from a column.
pub fn from_word(word: &str) -> Result<League, StoreError> {
    League::BOTH
        .into_iter()
        .find(|known| known.word() == word)
        .ok_or(StoreError::Malformed("a league"))
}

/// Returns the suffixes for `league` of a table's heading and of its `top` command.
pub fn words(lang: Lang, league: League) -> (String, String) {
    match league {
        League::People => Default::default(),
        League::Programs => (tr!(lang, " (programs)", " (机器人)"), tr!(lang, " bots", " 机器人")),
    }
}

/// Tells the player that a result has gone to the programs' `table`.
pub fn too_fast(page: &mut Page<'_>, table: &str) {
    say!(
        page,
        "That was faster than any hand, so it counts as a program's, in \"top {table} bots\".",
        "这比人手能做到的还快，所以按机器人计，见 \"排行 {table} 机器人\"。"
    );
}

/// Says under a table whom it leaves out.
pub fn names_only(page: &mut Page<'_>) {
    say!(page, "Guests are left out until they take a name.", "游客起名后才会上榜。");
}

/// Tells a guest how to get on the table.
pub fn unlisted(page: &mut Page<'_>) {
    say!(
        page,
        "Only names are listed: \"name NAME\" takes one, and keeps this.",
        "游客不上榜。输入 \"起名 名字\" 即可带着这个成绩上榜。"
    );
}

/// Returns the links between the two leagues of the web page `/top/ID`.
pub fn tabs(frame: PageContext<'_>, id: &str) -> Vec<Link> {
    let links = [(frame.t("People", "人类"), ""), (frame.t("Programs", "机器人"), "/bots")];
    links.map(|(label, rest)| html::tab(frame, label, format!("/top/{id}{rest}"))).into()
}
