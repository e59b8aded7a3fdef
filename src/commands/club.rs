//! The `club` command, which works out which of its forms is meant.

use std::sync::Arc;

use super::Reply;
use crate::chat;
use crate::clubs::roster::Roster;
use crate::clubs::{self, ClubRefusal, ClubReply, Occasion, managing, pupils, supervising};
use crate::model::Club;
use crate::modes::contest;
use crate::modes::race::commands as race;
use crate::session::arguments::{self, choice, given, switch};
use crate::session::{Answer, Call, Context, Need};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Help,
    Page,
    New,
    Join,
    Leave,
    Say,
    Race,
    Add,
    Key,
    Game,
    Contest,
    Export,
    Chat,
    Public,
    Remove,
    Code,
    Owner,
    Close,
}

const FORMS: [(Form, &[&str]); 18] = [
    (Form::Help, &["help", "帮助"]),
    (Form::Page, &["page", "页"]),
    (Form::New, &["new", "create", "新建", "创建"]),
    (Form::Join, &["join", "加入"]),
    (Form::Leave, &["leave", "退出"]),
    (Form::Say, &["say", "说"]),
    (Form::Race, &["race", "比赛", "竞速"]),
    (Form::Add, &["add", "添加"]),
    (Form::Key, &["key", "密钥"]),
    (Form::Game, &["game", "review", "对局", "复盘"]),
    (Form::Contest, &["contest", "竞赛"]),
    (Form::Export, &["export", "导出"]),
    (Form::Chat, &["chat", "聊天"]),
    (Form::Public, &["public", "公开"]),
    (Form::Remove, &["remove", "移除"]),
    (Form::Code, &["code", "邀请码"]),
    (Form::Owner, &["owner", "社长", "转让"]),
    (Form::Close, &["close", "解散"]),
];

/// Splits `typed` into the form that its first word names, if any, and the rest.
fn split(typed: &str) -> (Option<Form>, &str) {
    let (word, rest) = typed.trim().split_once(char::is_whitespace).unwrap_or((typed, ""));
    (choice(word, &FORMS), rest.trim())
}

/// Returns whether a club called `name` would stand in the way of a command. Nobody is kept from much by one
/// that is called "game night" or "new friends".
fn is_a_command(name: &str) -> bool {
    let (form, rest) = split(name);
    form.is_some_and(|form| rest.is_empty() || !matches!(form, Form::Game | Form::Race | Form::New))
}

/// Returns whether `typed` is the form that charges for help, and that changes nothing before it does.
pub fn is_priced(typed: &str) -> bool {
    split(typed).0 == Some(Form::Game)
}

pub async fn club(call: Call<'_>, typed: &str) -> Answer<Reply> {
    let (cx, (form, rest)) = (call.cx, split(typed));
    // A club's name may begin with one of the words, as "game night" does.
    let Some(form) = form.filter(|_| cx.is_quoting || clubs::called(cx, typed).is_err()) else {
        let club = match given(typed) {
            Some(name) => clubs::called(cx, name)?,
            None => clubs::current(cx, call.player)?,
        };
        clubs::choose(cx, call.player, &club).await;
        return roster(cx, club, 1, Occasion::Asked).await;
    };
    // Each `word` picks the line of `club help` that a refusal shows, and some forms share a line.
    let needed = |word| given(rest).ok_or(ClubRefusal::Usage(word));
    let bare = |word| rest.is_empty().then_some(()).ok_or(ClubRefusal::Usage(word));
    let is_on = || switch(rest).flatten().ok_or(ClubRefusal::Usage("chat"));
    Ok(match form {
        Form::Help => ClubReply::Help.into(),
        Form::Page => {
            let page = arguments::count(rest).ok_or(ClubRefusal::Usage(""))?;
            roster(cx, clubs::current(cx, call.player)?, page, Occasion::Asked).await?
        }
        Form::New if is_a_command(rest) => return Err(ClubRefusal::BadName.into()),
        Form::New => {
            roster(cx, managing::make(call, needed("new")?).await?, 1, Occasion::Made).await?
        }
        Form::Join => {
            roster(cx, managing::join(call, needed("join")?).await?, 1, Occasion::Joined).await?
        }
        Form::Leave => bare("join").map(|()| managing::leave(call))?.await?.into(),
        Form::Say => {
            let club = clubs::current(cx, call.player)?;
            chat::say_to(call, Some(&club), needed("say")?)?.into()
        }
        Form::Race => {
            call.activity.permits(Need::FreePlay)?;
            let (club, terms) = (clubs::current(cx, call.player)?, race::parse_race(rest));
            race::open_for(call, Some(club.id), terms.ok_or(ClubRefusal::Usage("race"))?)
                .await?
                .into()
        }
        Form::Add => pupils::add(call, rest).await?.into(),
        Form::Key => pupils::replace_keys(call, rest).await?.into(),
        Form::Game => supervising::open_game(call, needed("game")?).await?.into(),
        Form::Contest => contest::club::carry_out(call, rest).await?.into(),
        Form::Export => contest::club::export(call, given(rest)).await?.into(),
        Form::Chat => managing::set_chat(call, is_on()?).await?.into(),
        Form::Public => managing::set_public(call, is_on()?).await?.into(),
        Form::Remove => managing::remove(call, needed("remove")?).await?.into(),
        Form::Code => bare("remove").map(|()| managing::replace_code(call))?.await?.into(),
        Form::Owner => managing::hand_over(call, needed("owner")?).await?.into(),
        Form::Close => bare("owner").map(|()| managing::close(call))?.await?.into(),
    })
}

async fn roster(
    cx: Context<'_>,
    club: Arc<Club>,
    page: usize,
    occasion: Occasion,
) -> Answer<Reply> {
    let contests = contest::club::progress(cx, &club).await?;
    Ok(ClubReply::Roster(Box::new(Roster::read(cx, club, contests).await?), page, occasion).into())
}
