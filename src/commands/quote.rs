//! The `cost` command, which says what help would cost without giving it.
//!
//! The helping command itself is run, and stops at the point where it would charge. So the answer always
//! agrees with the charge.

use super::line::Request;
use super::{Command, Reply};
use crate::coach::{CoachReply, Coaching};
use crate::session::{Answer, Call, Context, Refusal};

/// The commands that charge for help, and that change nothing before they do.
const PRICED: [&str; 6] = ["hint", "plan", "solve", "review", "retry", "replay"];

/// Returns the line whose cost is asked for, which is `hint` if `rest` is blank.
pub fn parse(rest: &str) -> Option<&str> {
    let line = Some(rest.trim()).filter(|line| !line.is_empty()).unwrap_or("hint");
    let is_priced = |&(command, rest): &(&Command, &str)| {
        PRICED.contains(&command.name())
            || (command.name() == "club" && super::club::is_priced(rest))
    };
    Command::find(line).filter(is_priced).map(|_| line)
}

pub async fn cost(mut call: Call<'_>, line: &str) -> Answer<Reply> {
    let Request::Command(need, action) = Request::parse(line)? else {
        return Err(Refusal::Usage("cost"));
    };
    call.activity.permits(need)?;
    let cx = Context { is_quoting: true, ..call.cx };
    match action(Call { cx, ..call.reborrow() }).await {
        Err(Refusal::Quoted(quote)) => {
            Ok(CoachReply { game: call.view(), help: Coaching::Quote(quote) }.into())
        }
        refused => refused,
    }
}
