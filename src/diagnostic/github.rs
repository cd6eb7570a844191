//! Diagnostics as GitHub Actions' workflow commands, which annotate a pull request.

use super::Diagnostic;

/// `root` is the path of the project's root in the repository.
pub fn annotation(problem: &Diagnostic, root: &str) -> String {
    let command = if problem.fails() { "error" } else { "notice" };
    let position = problem.places.first().map_or(String::new(), |place| {
        let file = property(&format!("{root}{}", place.file));
        format!(" file={file},line={},col={}", place.line.max(1), place.column.max(1))
    });
    format!("::{command}{position}::{}", data(&problem.to_plain()))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
