//! Joins the page's ES modules into one script, so that a first visit is a few requests and the build
//! needs no JavaScript tools.
//!
//! Each module becomes a function that is called once and returns its exports. That takes no parser,
//! because the modules keep to a few rules, which their formatter and the errors here enforce:
//!
//! - an import is `import { a, b } from "./path.js";` or `import "./path.js";`, and none is circular;
//! - an export is a `const`, a `function` or a `class` that is declared at the start of a line;
//! - no string spans lines.

use std::fmt::Write;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BundleError {
    #[error("there is no module {0}")]
    Missing(String),
    #[error("the imports of {0} lead back to it")]
    Circular(String),
    #[error("this form of import or export cannot be bundled: {0}")]
    Unsupported(String),
}

/// Returns the module `entry` and all that it imports, as one script. `read` returns a module by its path.
pub fn bundle<'a>(
    entry: &str,
    read: &dyn Fn(&str) -> Option<&'a str>,
) -> Result<String, BundleError> {
    let mut bundler = Bundler { read, script: String::new(), done: Vec::new(), open: Vec::new() };
    bundler.add(entry)?;
    Ok(bundler.script)
}

/// Returns the lines of a script or a style sheet, without indents or comments that begin a line.
pub fn code_lines(source: &str) -> impl Iterator<Item = &str> {
    let mut is_in_comment = false;
    source.lines().filter_map(move |line| {
        let mut line = line.trim();
        if is_in_comment || line.starts_with("/*") {
            let rest = line.split_once("*/").map(|(_, rest)| rest.trim_start());
            is_in_comment = rest.is_none();
            line = rest?;
        }
        Some(line).filter(|line| !line.is_empty() && !line.starts_with("//"))
    })
}

struct Bundler<'a, 'r> {
    read: &'r dyn Fn(&str) -> Option<&'a str>,
    script: String,
    /// The paths of the modules in `script`. The exports of the one at index N are called `$N`.
    done: Vec<String>,
    /// The paths of the modules whose imports are being added.
    open: Vec<String>,
}

impl Bundler<'_, '_> {
    /// Adds the module at `path` after those that it imports, and returns its index.
    fn add(&mut self, path: &str) -> Result<usize, BundleError> {
        if let Some(index) = self.done.iter().position(|done| done == path) {
            return Ok(index);
        } else if self.open.iter().any(|open| open == path) {
            return Err(BundleError::Circular(path.to_owned()));
        }
        let source = (self.read)(path).ok_or_else(|| BundleError::Missing(path.to_owned()))?;
        self.open.push(path.to_owned());
        let (mut body, mut exports, mut lines) = (String::new(), Vec::new(), code_lines(source));
        while let Some(line) = lines.next() {
            let unsupported = || BundleError::Unsupported(line.to_owned());
            if let Some(rest) = line.strip_prefix("import ") {
                let mut import = rest.to_owned();
                while !import.ends_with(';') {
                    import += lines.next().ok_or_else(unsupported)?;
                }
                let (names, target) = parse_import(&import).ok_or_else(unsupported)?;
                let index = self.add(&resolve(path, target))?;
                let _ = writeln!(body, "const {names} = ${index};");
            } else if let Some(declaration) = line.strip_prefix("export ") {
                exports.push(declared_name(declaration).ok_or_else(unsupported)?);
                let _ = writeln!(body, "{declaration}");
            } else {
                let _ = writeln!(body, "{line}");
            }
        }
        let (index, exports) = (self.done.len(), exports.join(", "));
        let _ = writeln!(
            self.script,
            "const ${index} = (() => {{\n{body}return {{ {exports} }};\n}})();"
        );
        self.done.extend(self.open.pop());
        Ok(index)
    }
}

/// Splits what follows `import` into its names, with their braces, and its path.
fn parse_import(import: &str) -> Option<(&str, &str)> {
    let (names, path) = import.split_once(" from ").unwrap_or(("{}", import));
    let is_plain = names.starts_with('{') && !names.contains(" as ");
    Some((names, path.strip_prefix('"')?.strip_suffix("\";")?)).filter(|_| is_plain)
}

fn declared_name(declaration: &str) -> Option<&str> {
    let keywords = ["const ", "function ", "async function ", "class "];
    let rest = keywords.iter().find_map(|keyword| declaration.strip_prefix(keyword))?;
    rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().filter(|name| !name.is_empty())
}

/// Returns the path of the module that the one at `importer` calls `target`.
fn resolve(importer: &str, target: &str) -> String {
    let mut parts: Vec<_> = importer.split('/').collect();
    parts.pop();
    for part in target.split('/') {
        match part {
            "." => {}
            ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(files: &[(&str, &'static str)]) -> Result<String, BundleError> {
        bundle(files[0].0, &|path| files.iter().find(|file| file.0 == path).map(|file| file.1))
    }

    #[test]
    fn each_module_runs_once_after_its_imports() {
        let script = of(&[
            ("main.js", "import \"./a/b.js\";\nimport {\n  one,\n} from \"./c.js\";\none();"),
            ("a/b.js", "// Note.\nimport { one } from \"../c.js\";"),
            (
                "c.js",
                "/**\n * Note.\n */\nexport async function one() {\n  /** @type {T} */ (x);\n}",
            ),
        ]);
        let wanted = "const $0 = (() => {\nasync function one() {\n(x);\n}\nreturn { one };\n})();\n\
                      const $1 = (() => {\nconst { one } = $0;\nreturn {  };\n})();\n\
                      const $2 = (() => {\nconst {} = $1;\nconst {one,} = $0;\none();\nreturn {  };\n})();\n";
        assert_eq!(script.unwrap(), wanted);
    }

    #[test]
    fn what_would_change_its_meaning_is_refused() {
        for line in [
            "export let a;",
            "export default 1;",
            "export const { a } = b;",
            "import a from \"./a.js\";",
        ] {
            assert_eq!(of(&[("a.js", line)]), Err(BundleError::Unsupported(line.to_owned())));
        }
        let circle = [("a.js", "import \"./b.js\";"), ("b.js", "import \"./a.js\";")];
        assert_eq!(of(&circle), Err(BundleError::Circular("a.js".to_owned())));
    }
}
