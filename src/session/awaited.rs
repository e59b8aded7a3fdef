//! Replies that ask the player for another line.

/// What the last reply asked the player for.
pub enum Awaited {
    Nothing,
    /// Whether the player really wants to be forgotten.
    Confirmation,
    RestOfImport(Box<Paste>),
}

/// An import that is arriving in several lines.
pub struct Paste {
    pub text: String,
    /// Begun by a bare `import`, so its lines are rows, and only an empty line ends it.
    pub is_rows: bool,
}
