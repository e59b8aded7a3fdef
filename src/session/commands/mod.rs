//! Carries out each command.

mod account;
mod coach;
mod company;
mod contests;
mod daily;
mod guarding;
mod levels;
mod listing;
mod login;
mod moves;
mod news;
mod onlooker;
mod preferences;
mod racing;
mod saves;
mod scores;
mod tour;
mod transfer;
mod trials;
mod winning;

pub use company::may_see;
pub use login::present;
pub use moves::slide;
pub use onlooker::{LevelRecord, Onlooker};
pub use preferences::follow_language;
pub use trials::{end_sprint, interrupt_sprint};

use std::sync::Arc;

use super::activity::Activity;
use super::play::Play;
use super::player::Player;
use super::{
    Answer, Command, Context, GameReply, Mode, Refusal, Reply, Services, arguments, verbs,
};
use crate::catalog::Level;
use crate::model::LevelKind;
use crate::text::{self, Plain};

/// What the last reply asked for.
pub enum Awaited {
    Nothing,
    /// Whether the player really wants to be forgotten.
    Confirmation,
    RestOfImport(Box<transfer::Paste>),
}

impl Awaited {
    /// The command that `line` is, coming when it does.
    pub fn read<'a>(&mut self, line: &'a str) -> Result<Command<'a>, Refusal> {
        let command = match self {
            Self::RestOfImport(_) if transfer::continues_paste(line) => {
                return Ok(Command::Import(line));
            }
            Self::Confirmation if arguments::is_yes(line) => Ok(Command::ConfirmForget),
            Self::Nothing | Self::Confirmation | Self::RestOfImport(_) => Command::parse(line),
        };
        *self = Self::Nothing;
        command
    }

    pub fn withdraw_question(&mut self) {
        if let Self::Confirmation = self {
            *self = Self::Nothing;
        }
    }
}

pub async fn run(
    cx: Context<'_>,
    player: &mut Player,
    activity: &mut Activity,
    awaited: &mut Awaited,
    command: Command<'_>,
    mode: Mode,
) -> Answer {
    activity.permits(command.need())?;
    let play = &mut activity.play;
    match command {
        Command::Moves(moves) => moves::slide(cx, player, activity, moves).await,
        Command::Board => Ok(player.reply(cx, play, GameReply::Board)),
        Command::Undo(moves) => Ok(moves::undo(cx, player, activity, moves)),
        Command::Redo(moves) => Ok(moves::redo(cx, player, activity, moves)),
        Command::Restart => Ok(moves::restart(cx, player, activity).await),
        Command::History => {
            Ok(player.reply(cx, play, GameReply::History(play.game().path().to_vec())))
        }

        Command::Hint => coach::hint(cx, player, play).await,
        Command::HintPiece => coach::hint_piece(cx, player, play).await,
        Command::Solve { shows_boards } => coach::solve(cx, player, play, shows_boards).await,
        Command::Review(None) => match play.level.kind {
            LevelKind::Archive(of) if play.game().path().is_empty() => {
                daily::review(cx, player, activity, of).await
            }
            _ => coach::review(cx, player, activity.reviewed()?).await,
        },
        Command::Review(Some(moves)) => {
            coach::review_at(cx, player, activity.reviewed()?, moves).await
        }
        Command::ReviewDaily(which) => {
            daily::review(cx, player, activity, which.on(cx.now.day())).await
        }
        Command::Layouts(typed) => {
            activity.add_work(listing::work(cx));
            listing::list(cx, player.account.id, typed, mode).await
        }
        Command::Play(typed) => {
            start(cx, player, activity, levels::choose(cx, player, typed).await?)
        }
        Command::Next => {
            let level = tour::next(cx, player, &play.level).await?;
            start(cx, player, activity, level)
        }
        Command::Skip => {
            let level = tour::skip(cx, player, play).await?;
            start(cx, player, activity, level)
        }
        Command::Previous => {
            let level = tour::previous(cx, &play.level)?;
            start(cx, player, activity, level)
        }
        Command::Resume => levels::resume(cx, player, activity),
        Command::Random(length) => start(cx, player, activity, levels::random(cx, length).await?),
        Command::Daily(which) => start(cx, player, activity, daily::choose(cx, which).await?),
        Command::Share => daily::share(cx, player, play).await,
        Command::Contest(id) => contests::show(cx, player.account.id, &play.level, id).await,
        Command::Puzzle => trials::puzzle(cx, player, activity).await,
        Command::Sprint => trials::sprint(cx, player, activity).await,
        Command::Challenge(name) => {
            trials::challenge(cx, player, activity, company::find(cx, name).await?).await
        }
        Command::Accept(name) => trials::accept(cx, player, activity, name).await,
        Command::Rematch => racing::rematch(cx, player, activity).await,
        Command::BecomeBot => trials::become_bot(cx, player).await,
        Command::Report { name, text } => company::report(cx, player, name, text).await,
        Command::Tell { name, text } => news::tell(cx, player, name, text).await,
        Command::News => {
            Ok(Reply::News(news::gather(cx, player, &play.level, news::Scope::Recent).await?))
        }
        Command::Hello => Ok(player.reply(cx, play, greeting(cx.services, player))),

        Command::Export(form) => transfer::export(cx, play, form),
        Command::Import(text) => {
            activity.begin(transfer::import(cx, awaited, text).await?);
            Ok(player.reply(cx, &activity.play, GameReply::Started))
        }
        Command::Save(slot) => saves::save(cx, player, play, slot).await,
        Command::Load(slot) => saves::load(cx, player, activity, slot).await,
        Command::Saves => saves::list(cx, player).await,

        Command::Top(typed) => scores::top(cx, player.account.id, &play.level, typed).await,
        Command::Stats(name) => scores::stats(cx, (&player.account, player.league), name).await,
        Command::Replay { name, layout } => scores::replay(cx, player, play, name, layout).await,

        Command::Name(typed) => account::take_name(cx, player, typed).await,
        Command::Login { name, key } => login::login(cx, player, activity, name, key).await,
        Command::Key => account::replace_key(cx, player).await,
        Command::Forget => {
            *awaited = Awaited::Confirmation;
            Ok(Reply::ConfirmForget(player.account.name.clone()))
        }
        Command::ConfirmForget => account::forget(cx, player).await,

        Command::Who { page } => Ok(company::who(cx, page, mode)),
        Command::Say(text) => company::say(cx, player, text),
        Command::Ignore(name) => company::ignore(cx, player, name).await,
        Command::Unignore(name) => company::unignore(cx, player, name).await,
        Command::Watch(name) => company::watch(cx, player, name).await,
        Command::Unwatch => {
            player.seat.unwatch();
            Ok(player.reply(cx, play, GameReply::Unwatched))
        }

        Command::Race(length, pace) => racing::open(cx, player, activity, length, pace).await,
        Command::Join(racer) => racing::join(cx, player, activity, racer).await,
        Command::Go(pace) => racing::go(cx, player, activity, pace).await,
        Command::Leave => give_up(cx, player, activity).await,

        Command::Prefer(choice) => Ok(preferences::choose(cx, player, play, choice).await),
        Command::Keys(keys) => Ok(Reply::Keys(keys)),
        Command::Mode(mode) => Ok(player.reply(cx, play, GameReply::Mode(mode))),
        Command::Help(None) => Ok(Reply::Help(None)),
        Command::Help(Some(word)) => match verbs::lookup(word) {
            Some((spec, _)) => Ok(Reply::Help(Some(spec.verb))),
            None => Err(unknown_command(word)),
        },
        Command::Quit => Ok(Reply::Bye(None)),
    }
}

fn start(cx: Context<'_>, player: &Player, activity: &mut Activity, level: Arc<Level>) -> Answer {
    activity.begin(Play::new(level));
    Ok(player.reply(cx, &activity.play, GameReply::Started))
}

async fn give_up(cx: Context<'_>, player: &Player, activity: &mut Activity) -> Answer {
    let reply = if let Some(trial) = activity.end_trial() {
        GameReply::GaveUp(trials::settle(cx, player, *trial, trials::Ending::GivenUp).await)
    } else if end_sprint(cx, player, activity) {
        GameReply::LeftSprint
    } else {
        return racing::give_up(cx, player, activity);
    };
    Ok(player.reply(cx, &activity.play, reply))
}

pub fn greeting(services: &Services, player: &Player) -> GameReply {
    let (snapshot, now) = (services.catalog.snapshot(), services.clock.now().wall);
    GameReply::Greeting {
        name: player.account.name.clone(),
        motd: snapshot.motd.clone(),
        easiest: snapshot.easiest(),
        contest: services.contests.unended(now).map(Box::new),
    }
}

fn unknown_command(typed: &str) -> Refusal {
    let word = Plain::quote(&text::fold(typed));
    Refusal::UnknownCommand { nearest: verbs::nearest(word.as_str()), word }
}
