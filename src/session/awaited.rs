//! Replies that ask the player for another line.

/// What the last reply asked the player for.
pub enum Awaited {
    Nothing,
    /// A yes or no to carrying out this line.
    Confirmation(Box<str>),
    RestOfImport(Box<Paste>),
    /// The lines of a list of pupils that have come so far. An empty line ends it.
    Pupils(Box<str>),
}

/// An import that is arriving in several lines.
pub struct Paste {
    pub text: String,
    /// Whether a bare `import` began the paste, so its lines are rows and only an empty line ends it.
    pub is_rows: bool,
}
