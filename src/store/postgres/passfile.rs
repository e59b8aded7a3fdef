//! PostgreSQL's password file, whose lines are `host:port:database:user:password`.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use tracing::warn;

/// The bits of a file's mode that let in users other than its owner.
const NOT_PRIVATE: u32 = 0o077;

/// Reads the file. As for psql, a missing file is empty, and so is one that other users may read.
pub fn read(path: &Path) -> String {
    if fs::metadata(path).is_ok_and(|file| file.mode() & NOT_PRIVATE != 0) {
        warn!("{} is ignored, as other users may read it; chmod 600 it", path.display());
        return String::new();
    }
    fs::read_to_string(path).unwrap_or_default()
}

/// Returns the password on the first line whose host, port, database and user are as `wanted`, or are `*`.
pub fn password(file: &str, wanted: [&str; 4]) -> Option<String> {
    file.lines().filter(|line| !line.starts_with('#')).find_map(|line| {
        let mut fields = fields(line).into_iter();
        let is_match = |wanted| fields.next().is_some_and(|field| field == "*" || field == wanted);
        wanted.into_iter().all(is_match).then(|| fields.next())?
    })
}

/// Splits a line at its colons. A backslash makes the next character an ordinary one.
fn fields(line: &str) -> Vec<String> {
    let (mut fields, mut field, mut characters) = (Vec::new(), String::new(), line.chars());
    while let Some(character) = characters.next() {
        match character {
            ':' => fields.push(std::mem::take(&mut field)),
            '\\' => field.push(characters.next().unwrap_or(character)),
            _ => field.push(character),
        }
    }
    fields.push(field);
    fields
}

#[cfg(test)]
mod tests {
    use super::password;

    #[test]
    fn the_first_line_that_fits_has_the_password() {
        let file = "#db:*:*:*:old\r\ndb:5432:game:bo:no\r\n\\:\\:1:*:*:*:six\r\ndb:*:game:ada:a\\:b\\\\c\r\n*:*:*:*:any";
        let of = |host| password(file, [host, "5432", "game", "ada"]).unwrap();
        assert_eq!(["db", "::1", "other"].map(of), ["a:b\\c", "six", "any"]);
        assert_eq!(password("db:5432:game:ada", ["db", "5432", "game", "ada"]), None);
    }
}
