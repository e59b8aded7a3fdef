//! An error with its file, line and column, and a caret under the place.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::catalog::file::Content;
use crate::catalog::{Rejection, TextPosition};
use crate::formats::ReadError;
use crate::text::{self, Plain};

pub fn of_layout(
    origin: &str,
    content: &Content,
    place: TextPosition,
    rejection: &Rejection,
) -> String {
    match (rejection, content) {
        (Rejection::Malformed(ReadError { span: span @ Some(_), .. }), Ok(source)) => {
            render(origin, source, span.clone(), &rejection.to_string())
        }
        _ => format!("error: {}", rejection.located(origin, place)),
    }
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
