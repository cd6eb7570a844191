//! A cell: its options, the code that runs, and the code that readers see.

use super::rust::{self, TokenKind};
use super::yaml::{self, Field};
use super::{Problems, Prose, Role, Snippet, keys};
use crate::diagnostic::{Result, Span, near_miss};

#[derive(Debug)]
pub struct Cell {
    pub role: Role,
    /// Its opening fence.
    pub span: Span,
    /// With its hidden lines, and without its options.
    pub code: Snippet,
    pub visible: String,
    pub options: Options,
    pub label: Option<String>,
    /// An index into the post's targets.
    pub target: Option<usize>,
    pub figure_caption: Prose,
    pub table_caption: Prose,
    pub alt: Prose,
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub echo: bool,
    pub eval: bool,
    pub output: bool,
    pub include: bool,
    pub fold: Fold,
    pub record: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fold {
    Never,
    Closed,
    Open,
}

/// The options that only a cell can have, as they were typed.
#[derive(Default)]
pub struct Captions {
    pub label: Option<(String, Span)>,
    pub figure: Option<Snippet>,
    pub table: Option<Snippet>,
    pub alt: Option<Snippet>,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            echo: true,
            eval: true,
            output: true,
            include: true,
            fold: Fold::Never,
            record: true,
        }
    }
}

impl Options {
    pub const KEYS: [&str; 6] = keys::OPTIONS;

    pub fn set(&mut self, field: &Field) -> Result<()> {
        match field.key.as_str() {
            "echo" => self.echo = field.flag()?,
            "eval" => self.eval = field.flag()?,
            "output" => self.output = field.flag()?,
            "include" => self.include = field.flag()?,
            "record" => self.record = field.flag()?,
            "code-fold" if field.word()?.eq_ignore_ascii_case("show") => self.fold = Fold::Open,
            "code-fold" => self.fold = if field.flag()? { Fold::Closed } else { Fold::Never },
            key => {
                let known = cell_keys();
                let names = known.clone().collect::<Vec<_>>().join(", ");
                let error = field.error(format!("unknown cell option `{key}`"));
                return Err(error.note(format!("the options are {names}")).suggest(key, known));
            }
        }
        Ok(())
    }
}

impl Cell {
    pub fn parse(
        role: Role,
        span: Span,
        text: &Snippet,
        mut options: Options,
        problems: &mut Problems,
    ) -> (Cell, Captions) {
        let (yaml, code_start) = option_lines(text);
        let mut captions = Captions::default();
        if matches!(role, Role::Test(_)) {
            // A default for cells must not silence the post's tests.
            options.eval = true;
        }
        for field in yaml::fields(&yaml, problems) {
            problems.keep(field.refuse_folded_keys());
            problems.keep(captions.set(&field, &mut options));
        }
        let (code, visible) = hide_lines(&text.slice(code_start..text.text.len()));
        if role != Role::Ignore {
            refuse_stray_options(&code, problems);
        }
        let cell = Cell {
            role: if options.eval { role } else { Role::Ignore },
            span,
            code,
            visible,
            options,
            label: captions.label.as_ref().map(|(label, _)| label.clone()),
            target: None,
            figure_caption: Prose::new(),
            table_caption: Prose::new(),
            alt: Prose::new(),
        };
        (cell, captions)
    }

    pub fn shows_output(&self) -> bool {
        let runs = matches!(self.role, Role::Run | Role::Test(_) | Role::ShouldPanic);
        runs && self.options.include && self.options.output
    }
}

impl Captions {
    fn set(&mut self, field: &Field, options: &mut Options) -> Result<()> {
        match field.key.as_str() {
            "label" => self.label = Some((label(field)?, field.span)),
            "fig-cap" => self.figure = Some(field.prose()?),
            "tbl-cap" => self.table = Some(field.prose()?),
            "fig-alt" => self.alt = Some(field.prose()?),
            _ => options.set(field)?,
        }
        Ok(())
    }
}

fn cell_keys() -> impl Iterator<Item = &'static str> + Clone {
    keys::CAPTIONS.into_iter().chain(Options::KEYS)
}

/// Whether `text` sets an option, and is not, say, a closure that has been commented out.
fn names_option(text: &str) -> bool {
    yaml::key_of(text).is_some_and(|(key, _)| near_miss(key, cell_keys()).is_some())
}

fn label(field: &Field) -> Result<String> {
    let label = field.word()?;
    let fits = |c: char| c.is_alphanumeric() || "-_.".contains(c);
    if label.starts_with(char::is_alphanumeric) && label.chars().all(fits) && label.len() <= 100 {
        return Ok(label);
    }
    Err(field.error("a label is made of up to 100 letters, digits, `-`, `_` and `.`"))
}

/// The YAML of the `//|` lines at the top, and where the code starts.
fn option_lines(text: &Snippet) -> (Snippet, usize) {
    let mut yaml = Snippet::default();
    for (start, line) in text.lines() {
        let end = start + line.len();
        match option_in(line) {
            Some(option) => yaml.push_from(text, end - option.len()..end),
            None if line.trim().is_empty() => {}
            None => return (yaml, start),
        }
    }
    (yaml, text.text.len())
}

/// Quarto's `#|` and a formatter's `// |` are taken too: as code they would be lost.
fn option_in(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let spaced = || line.strip_prefix("// |").filter(|rest| names_option(rest));
    let option = line.strip_prefix("//|").or_else(|| line.strip_prefix("#|")).or_else(spaced)?;
    Some(option.strip_prefix([' ', '\t']).unwrap_or(option))
}

fn refuse_stray_options(code: &Snippet, problems: &mut Problems) {
    for token in rust::tokens(&code.text).filter(|token| token.kind == TokenKind::LineComment) {
        if token.text.strip_prefix("//|").is_some_and(names_option) {
            let hint = "move it to the top of the cell";
            problems.add(code.span(token.range()), "an option below code has no effect", hint);
        }
    }
}

/// The code to run, without the `# ` marks; and the code to show, without those lines.
fn hide_lines(text: &Snippet) -> (Snippet, String) {
    let literals = rust::tokens(&text.text).filter(|t| matches!(t.kind, TokenKind::Literal { .. }));
    let mut literals = literals.map(|token| token.range()).peekable();
    let (mut code, mut visible) = (Snippet::default(), String::new());
    let mut hidden = false;
    for (start, line) in text.lines() {
        while literals.next_if(|literal| literal.end <= start).is_some() {}
        let in_literal = literals.peek().is_some_and(|literal| literal.start < start);
        let (mut from, mut shown) = (start, (line, ""));
        if !in_literal {
            let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
            let rest = rest.strip_prefix('#');
            hidden = rest.is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace));
            // As in rustdoc, `##` stands for a `#` that hides nothing.
            if let Some(rest) = rest.filter(|rest| hidden || rest.starts_with('#')) {
                (from, shown) = (start + indent.len() + 1, (indent, rest));
            }
        }
        code.push_from(text, from..start + line.len());
        if !hidden {
            visible.extend([shown.0, shown.1]);
        }
    }
    (code, visible.trim_start_matches('\n').trim_end().to_string())
}
