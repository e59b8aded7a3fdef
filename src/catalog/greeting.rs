//! The lines that the admin adds to the greeting, in each language.

use std::sync::Arc;

use super::built_in;
use super::file::{self, Source};
use super::name::GREETINGS;
use crate::model::Lang;
use crate::text::{self, Plain};

const MAX_LINES: usize = 20;

/// The message of the day. It is cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Motd([Arc<[String]>; 2]);

impl Motd {
    pub fn lines(&self, lang: Lang) -> &[String] {
        lang.pick([&self.0[0][..], &self.0[1][..]])
    }
}

/// The state of each of [`GREETINGS`].
#[derive(Default)]
pub struct GreetingFiles([GreetingFile; 2]);

#[derive(Default)]
struct GreetingFile {
    source: Option<Source>,
    /// The last version that could be read, or `None` if there is no file.
    lines: Option<Arc<[String]>>,
    fault: Option<Plain>,
}

impl GreetingFiles {
    /// Reads the files whose sources have changed, or all if `is_forced`. Returns whether it read any.
    pub fn update(&mut self, sources: &[Option<Source>; 2], is_forced: bool) -> bool {
        let mut has_read = false;
        for (greeting, source) in self.0.iter_mut().zip(sources) {
            if is_forced || greeting.source != *source {
                has_read = true;
                greeting.source.clone_from(source);
                match source.as_ref().map(file::utf8_text).transpose() {
                    Ok(text) => {
                        (greeting.lines, greeting.fault) = (text.as_deref().map(lines), None)
                    }
                    Err(fault) => greeting.fault = Some(fault),
                }
            }
        }
        has_read
    }

    /// Returns a line for each file that cannot be read.
    pub fn faults(&self) -> impl Iterator<Item = String> {
        let named = GREETINGS.iter().zip(&self.0);
        named.filter_map(|(name, file)| Some(format!("{name}: {}", file.fault.as_ref()?)))
    }

    /// Returns the greeting. The built-in Chinese is used only with the built-in English. So an admin who
    /// writes `motd.txt` alone reaches every player, even if `klotski init` has left a `motd_zh.txt`
    /// beside it.
    pub fn motd(&self) -> Motd {
        let [english, chinese] = [built_in::GREETING, built_in::GREETING_ZH].map(lines);
        let own =
            |file: &GreetingFile, stock: &_| file.lines.clone().filter(|lines| lines != stock);
        let (general, for_chinese) = (own(&self.0[0], &english), own(&self.0[1], &chinese));
        let for_chinese = for_chinese.or_else(|| general.clone()).unwrap_or(chinese);
        Motd([general.unwrap_or(english), for_chinese])
    }
}

fn lines(text: &str) -> Arc<[String]> {
    text.trim_end().lines().take(MAX_LINES).map(text::printable).collect()
}
