//! The commands that belong to no one feature: the greeting, `help`, `leave` and `quit`.

use super::{Call, Command, racing, trials};
use crate::model::Lang;
use crate::session::player::Player;
use crate::session::{Answer, GameReply, Refusal, Reply, Services};
use crate::text::{self, Plain};

pub async fn hello(call: Call<'_>) -> Answer {
    Ok(call.reply(greeting(call.cx.services, call.player)))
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

/// Explains the command that is typed as `word`, or with no word gives the overview.
pub async fn help(_: Call<'_>, word: Option<&str>) -> Answer {
    let find = |word| Command::find(word).ok_or_else(|| unknown_command(word));
    Ok(Reply::Help(word.map(find).transpose()?.map(|(command, _)| command.name())))
}

/// Refuses `typed`, and suggests the nearest command in the language that it was typed in.
pub fn unknown_command(typed: &str) -> Refusal {
    let word = Plain::quote(&text::fold(typed));
    let lang = if word.as_str().is_ascii() { Lang::En } else { Lang::Zh };
    let nearest = Command::nearest(word.as_str()).map(|command| command.word(lang));
    Refusal::UnknownCommand { word, nearest }
}

/// Gives up whichever puzzle, challenge, sprint or race the player is in.
pub async fn leave(Call { cx, player, activity, .. }: Call<'_>) -> Answer {
    let reply = if let Some(attempt) = activity.end_attempt() {
        GameReply::GaveUp(trials::settle(cx, player, *attempt, trials::Ending::GivenUp).await)
    } else if trials::end_sprint(cx, player, activity) {
        GameReply::LeftSprint
    } else {
        return racing::give_up(cx, player, activity);
    };
    Ok(player.reply(cx, &activity.play, reply))
}

pub async fn quit(_: Call<'_>) -> Answer {
    Ok(Reply::Bye(None))
}
