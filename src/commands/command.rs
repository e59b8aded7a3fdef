//! What a row of the command table holds, and what its handler is given.

use futures::FutureExt;
use futures::future::BoxFuture;

use super::reply::Reply;
use crate::model::Lang;
use crate::session::{Answer, Call, Need};

/// One row of the command table. Each pair of texts is in English and then in Chinese.
pub struct Command {
    /// The English word, the Chinese word, and then any synonyms.
    pub words: &'static [&'static str],
    pub section: HelpSection,
    /// What follows the word, as `help` shows it.
    pub arguments: [&'static str; 2],
    /// What the command does, as `help` explains it.
    pub help: [&'static str; 2],
    /// What the player's activity must permit. A handler may require more, depending on its arguments.
    pub need: Need,
    /// Reads the text after the word, and returns `None` if that does not fit the command.
    pub parse: for<'a> fn(&'a str) -> Option<Action<'a>>,
}

/// The heading under which `help` lists a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HelpSection {
    Game,
    Coach,
    Puzzles,
    Competing,
    Saving,
    Scores,
    Company,
    Races,
    You,
    Screen,
}

/// A handler together with its parsed arguments.
///
/// The future is boxed so that an idle connection does not hold room for the largest command.
pub type Action<'a> = Box<dyn FnOnce(Call<'a>) -> BoxFuture<'a, Answer<Reply>> + Send + 'a>;

impl Command {
    /// Returns the English word, by which replies and refusals refer to the command.
    pub fn name(&self) -> &'static str {
        self.words[0]
    }

    /// Returns whether the command acts on any text that follows it. Its Chinese word then needs a separator,
    /// or a sentence that merely begins with the word would run it.
    pub fn takes_free_text(&self) -> bool {
        ["say", "tell", "report", "name", "save"].contains(&self.name())
    }

    /// Returns the command's word in `lang`.
    pub fn word(&self, lang: Lang) -> &'static str {
        lang.pick([self.words[0], self.words[1]])
    }
}

/// Binds `handler` to its `arguments`. Returns `None` if they could not be parsed.
pub fn with<'a, A, F, R>(
    handler: impl FnOnce(Call<'a>, A) -> F + Send + 'a,
    arguments: Option<A>,
) -> Option<Action<'a>>
where
    A: Send + 'a,
    F: Future<Output = Answer<R>> + Send + 'a,
    R: Into<Reply>,
{
    let arguments = arguments?;
    Some(Box::new(move |call| handler(call, arguments).map(|answer| answer.map(R::into)).boxed()))
}

/// Binds a `handler` that takes no arguments. Returns `None` if `rest` is not blank.
pub fn bare<'a, F, R>(
    handler: impl FnOnce(Call<'a>) -> F + Send + 'a,
    rest: &str,
) -> Option<Action<'a>>
where
    F: Future<Output = Answer<R>> + Send + 'a,
    R: Into<Reply>,
{
    with(|call, ()| handler(call), rest.trim().is_empty().then_some(()))
}
