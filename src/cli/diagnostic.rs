//! An error with its file, line and column, and a caret under the place.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::catalog::Rejection;
use crate::catalog::folder::Content;
use crate::text::{self, Plain};

pub fn of_layout(origin: &str, content: &Content, rejection: &Rejection) -> String {
    let span = match rejection {
        Rejection::Malformed(error) => error.span.clone(),
        _ => None,
    };
    render(origin, content.as_deref().unwrap_or_default(), span, &rejection.to_string())
}

pub fn render(origin: &str, source: &str, span: Option<Range<usize>>, message: &str) -> String {
    let origin = Plain::new(origin, 400);
    let Some(span) = span.filter(|span| source.get(span.clone()).is_some()) else {
        return format!("error: {origin}: {message}");
    };
    // Files are untrusted. One `?` for each byte keeps the offsets true.
    let shown = |c: char| {
        if text::is_visible(c) || matches!(c, '\n' | '\t') {
            c.to_string()
        } else {
            "?".repeat(c.len_utf8())
        }
    };
    let source: String = source.chars().map(shown).collect();
    let snippet = Snippet::source(&source)
        .path(origin.as_str())
        .annotation(AnnotationKind::Primary.span(span));
    Renderer::plain().render(&[Level::ERROR.primary_title(message).element(snippet)])
}
