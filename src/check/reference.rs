//! Reference outputs: `name = value` lines, as Python prints them.

use super::distance::{self, describe, ulps};
use crate::cell::assert::distance as gap;
use crate::cell::event::{Claim, Comparison, Tolerance};
use crate::diagnostic::{Diagnostic, Source, Span, counted, shortened};
use crate::number::Scalar;
use crate::run::{TestRun, Transcript};
use std::collections::{BTreeMap, HashSet};

pub struct References<'a> {
    source: &'a Source,
    /// Every line that has a name.
    lines: BTreeMap<&'a str, Vec<Line<'a>>>,
}

struct Line<'a> {
    text: &'a str,
    span: Span,
    numbers: Option<Vec<Scalar>>,
}

impl<'a> References<'a> {
    /// Nothing is wrong with a line until a post asks for its name.
    pub fn parse(source: &'a Source) -> Self {
        let mut lines: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let mut rest = source.trimmed_lines().filter(|(line, _)| !line.starts_with('#')).peekable();
        while let Some((line, span)) = rest.next() {
            let Some((name, text)) = assignment(line) else { continue };
            // NumPy wraps a long array, and prints a matrix row by row.
            let (mut whole, mut open) = (text.to_string(), unclosed(text));
            while open > 0
                && let Some((more, _)) = rest.next_if(|(line, _)| assignment(line).is_none())
            {
                whole.extend([" ", uncommented(more)]);
                open += unclosed(uncommented(more));
            }
            lines.entry(name).or_default().push(Line { text, span, numbers: numbers(&whole) });
        }
        References { source, lines }
    }

    /// Judges each `assert_ref!` of a post, and counts the names that it asserts.
    pub fn judge(
        &self,
        transcript: &mut Transcript,
        post: &Source,
        test_names: &[Option<&str>],
    ) -> usize {
        let mut names = HashSet::new();
        let tests = test_names.iter().copied().chain(std::iter::repeat(None));
        for (result, fence) in transcript.cells.iter_mut().chain(&mut transcript.values).zip(tests)
        {
            let mut failures = Vec::new();
            for (index, (span, asserted)) in result.assertions.iter().enumerate() {
                let Claim::Reference(comparison) = &asserted.claim else { continue };
                if !names.contains(&comparison.name) {
                    names.insert(comparison.name.clone());
                }
                let made_it = |test: &TestRun| {
                    test.assertions.as_ref().is_some_and(|made| made.contains(&index))
                };
                let function = result.tests.iter().position(made_it);
                // An assertion in a loop may fail a million times.
                if failures.iter().filter(|(_, other)| *other == function).count() < 20
                    && let Err(mut problem) = self.compare(comparison, post, *span)
                {
                    if let Some(test) = function.map(|it| &*result.tests[it].name).or(fence) {
                        problem.message = format!("test `{test}` failed: {}", problem.message);
                    }
                    failures.push((problem, function));
                }
            }
            for (problem, function) in failures {
                result.fail(problem, function, fence);
            }
        }
        names.len()
    }

    fn compare(&self, asserted: &Comparison, post: &Source, span: Span) -> Result<(), Diagnostic> {
        let (Comparison { name, numbers, tolerance }, file) = (asserted, &self.source.name);
        let here = || post.place(span).label("asserted here");
        let (line, wanted) = match self.lines.get(name.trim()).map(Vec::as_slice) {
            Some([line @ Line { numbers: Some(wanted), .. }]) => (line, wanted),
            Some([line]) => {
                let error =
                    self.source.error(line.span, format!("cannot read the value of `{name}`"));
                return Err(error
                    .at(here())
                    .hint("write a number such as 22962 or 1e-05, or a list in brackets"));
            }
            Some([first, second, ..]) => {
                let error = self.source.error(second.span, format!("`{name}` stands twice"));
                return Err(error
                    .at(self.source.place(first.span).label("first here"))
                    .at(here())
                    .hint("keep one"));
            }
            _ => {
                let error = post
                    .error(span, format!("there is no `{name}` in {file}"))
                    .suggest(name, self.lines.keys().copied());
                return Err(error.hint(format!("add the line `{name} = …` there, or have the twin print it and run `docbuild twins --write`")));
            }
        };
        let Some(notes) = differences(wanted, numbers, *tolerance, ["reference", "computed"])
        else {
            return Ok(());
        };
        let mut error = post.error(span, format!("`{name}` differs from its reference"));
        error.notes = notes;
        Err(error.at(self.source.place(line.span).label("the reference")))
    }

    /// What differs between these, which are stored, and what the twin has `printed` now.
    pub fn against(&self, printed: &References, twin: &str) -> Vec<Diagnostic> {
        let mut problems = self.lost_in(printed, twin);
        for (name, new) in &printed.lines {
            let old = self.lines.get(name).map_or(&[][..], Vec::as_slice);
            if old.len() < new.len() && new.iter().any(|line| line.numbers.is_some()) {
                let message = format!(
                    "{twin} prints `{name} = {}`, which is not stored",
                    shortened(new[old.len()].text, 80)
                );
                problems.push(Diagnostic::error(message).in_file(&self.source.name));
            }
            for (old, new) in old.iter().zip(new) {
                let notes = match (&old.numbers, &new.numbers) {
                    (Some(old), Some(new)) => {
                        differences(old, new, Tolerance::default(), ["stored", "printed"])
                    }
                    _ => (old.text != new.text)
                        .then(|| vec![format!("printed: {}", shortened(new.text, 200))]),
                };
                let error = || {
                    self.source.error(old.span, format!("`{name}` differs from what {twin} prints"))
                };
                problems.extend(notes.map(|notes| Diagnostic { notes, ..error() }));
            }
        }
        problems
    }

    /// An error for each stored value that the twin has not `printed`.
    pub fn lost_in(&self, printed: &References, twin: &str) -> Vec<Diagnostic> {
        let lost = self.lines.iter().filter_map(|(name, lines)| {
            let line = lines.get(printed.lines.get(name).map_or(0, Vec::len))?;
            // A sentence that happens to hold `=` is commentary.
            let is_value = line.numbers.is_some() || !name.contains(' ');
            let error = self.source.error(line.span, format!("{twin} does not print `{name}`"));
            is_value.then(|| error.hint("have the twin print it, or delete the line"))
        });
        lost.collect()
    }
}

/// Notes on the first pair that does not agree, if there is one.
fn differences(
    old: &[Scalar],
    new: &[Scalar],
    tolerance: Tolerance,
    [old_is, new_is]: [&str; 2],
) -> Option<Vec<String>> {
    if old.len() != new.len() {
        return Some(vec![format!(
            "{old_is}: {}; {new_is}: {}",
            counted(old.len(), "number"),
            new.len()
        )]);
    }
    // A reference for an `f32` is read at that precision.
    let narrowed = |(&old, &new): (&Scalar, &Scalar)| match (old, new) {
        (Scalar::Double(old), Scalar::Single(_)) => (Scalar::Single(old as f32), new),
        _ => (old, new),
    };
    let mut pairs = old
        .iter()
        .zip(new)
        .map(narrowed)
        .enumerate()
        .filter(|(_, (old, new))| !agree(*old, *new, tolerance));
    let (index, (first_old, first_new)) = pairs.next()?;
    let width = old_is.len().max(new_is.len());
    let mut notes = vec![
        format!("{old_is:>width$}: {first_old}"),
        format!("{new_is:>width$}: {first_new}"),
        describe(first_old, first_new),
    ];
    if old.len() > 1 {
        notes.insert(
            0,
            format!(
                "{} of {} numbers differ, the first at index {index}",
                pairs.count() + 1,
                old.len()
            ),
        );
    }
    Some(notes)
}

fn agree(want: Scalar, value: Scalar, Tolerance { ulps: most_ulps, abs, rel }: Tolerance) -> bool {
    let gap = gap(want, value);
    let is_finite = gap.is_finite();
    ulps(want, value)
        .is_some_and(|found| found == 0 || (is_finite && found <= most_ulps.unwrap_or(0).into()))
        || abs.is_some_and(|bound| gap <= bound)
        || rel.is_some_and(|bound| is_finite && gap <= bound * want.to_f64().abs())
}

/// The name and the value of `name = value`. A name may hold `=` too, as `f(x=1)` does.
fn assignment(line: &str) -> Option<(&str, &str)> {
    let first = line.find('=')?;
    let line = &line[..first + uncommented(&line[first..]).len()];
    let (name, value) = line.split_once(" = ").or(line.split_once('='))?;
    let is_other = name.is_empty() || value.starts_with('=') || name.ends_with("dtype");
    (!is_other).then(|| (name.trim(), value.trim()))
}

fn uncommented(text: &str) -> &str {
    text.split('#').next().unwrap_or(text)
}

fn unclosed(text: &str) -> isize {
    text.matches(['[', '(']).count() as isize - text.matches([']', ')']).count() as isize
}

/// A number, or lists and tuples of them to any depth, flattened.
fn numbers(text: &str) -> Option<Vec<Scalar>> {
    let mut text = text.trim().replace('−', "-");
    let mut all_single = false;
    if let Some((array, dtype)) = text.rsplit_once("dtype=") {
        dtype.strip_suffix(')')?;
        all_single = dtype.contains("float32");
        text = format!("{array})");
    }
    let (mut numbers, mut open) = (Vec::new(), Vec::new());
    let mut complete = false;
    for piece in text.split_inclusive(['[', ']', '(', ')', ',', ' ', '\t']) {
        let word = piece.trim_end_matches(['[', ']', '(', ')', ',', ' ', '\t']);
        let mark = &piece[word.len()..];
        // Outside brackets there is one value: `1,234` and `1 234` are not read as two.
        if complete || (mark == "," && open.is_empty()) {
            return None;
        }
        if mark == "(" || mark == "[" {
            let bare = word.trim_start_matches("np.").trim_start_matches("numpy.");
            let wrapper = bare.trim_end_matches(|c: char| c.is_ascii_digit());
            // `15(2)` is a number with its error, and no list.
            (word.is_empty() || ["float", "int", "uint", "array"].contains(&wrapper))
                .then_some(())?;
            open.push((if mark == "(" { ")" } else { "]" }, word.ends_with("float32")));
            continue;
        }
        if !word.is_empty() {
            let single = all_single || open.last().is_some_and(|(_, single)| *single);
            numbers.push(distance::parse(&word.replace('_', ""), single)?);
        }
        if mark == ")" || mark == "]" {
            open.pop().filter(|(closer, _)| *closer == mark)?;
        }
        complete = open.is_empty();
    }
    complete.then_some(numbers)
}
