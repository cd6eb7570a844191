//! The record as text. `docs/drift.md` describes it; what a release wrote, every later one reads.

use super::entry::{Block, Format, Kind, Part, Record, RecordEntry};
use super::sums::Sums;
use crate::diagnostic::{Diagnostic, Source, Span};
use std::borrow::Cow;
use std::fmt;

const HEADER: &str = "docbuild record format ";
const VERSION: u32 = Format::Second as u32;

pub struct Unreadable {
    pub problem: Diagnostic,
    /// A newer docbuild wrote it, so it is not this one's to replace.
    pub newer: bool,
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{HEADER}{}", self.format as u32)?;
        for (key, value) in &self.origin {
            writeln!(f, "{}", spaced("from", &format!("{key}: {value}")))?;
        }
        for entry in &self.entries {
            writeln!(f, "\n{}", spaced(entry.kind.word(), &entry.name))?;
            for (index, part) in entry.parts.iter().enumerate() {
                // Only a first part can start with its rows.
                let is_bare = index == 0 && part.name.is_empty() && part.count() > 0;
                if !is_bare {
                    writeln!(f, "  {}", spaced("-", &part.name))?;
                }
                let indent = if is_bare { "  " } else { "    " };
                for (index, row) in &part.rows {
                    let mark =
                        if part.blocks.is_empty() { "=".into() } else { format!("@{index}") };
                    writeln!(f, "{indent}{}", spaced(&mark, row))?;
                }
                for Block { start, end, digest, sums } in &part.blocks {
                    let gap = if sums.is_empty() { "" } else { " " };
                    writeln!(f, "{indent}# {start}..{end} {digest}{gap}{sums}")?;
                }
            }
        }
        writeln!(f, "\nend {}", self.entries.len())
    }
}

/// `mark text`. Text that an editor or git could alter goes in JSON's quotes, after a backslash.
fn spaced(mark: &str, text: &str) -> String {
    let is_fragile =
        text.trim() != text || text.starts_with('\\') || text.contains(char::is_control);
    match text {
        "" => mark.to_string(),
        _ if is_fragile => format!("{mark} \\{}", serde_json::Value::from(text)),
        _ => format!("{mark} {text}"),
    }
}

impl Record {
    pub fn parse(source: &Source) -> Result<Record, Unreadable> {
        let damaged = |span: Span, why: &str| Unreadable {
            problem: source
                .error(span, format!("this record {why}"))
                .hint("restore it from git, or write it anew with `docbuild accept`"),
            newer: false,
        };
        let lines = || source.trimmed_lines().filter(|(line, _)| !line.is_empty());
        let version = |line: &str| line.strip_prefix(HEADER)?.parse::<u32>().ok();
        if let Some((newer, span)) = lines()
            .take(5)
            .find_map(|(line, span)| Some((version(line).filter(|&found| found > VERSION)?, span)))
        {
            let message = format!(
                "this record has the newer format {newer}, and this docbuild reads formats up to {VERSION}"
            );
            return Err(Unreadable {
                problem: source.error(span, message).hint("upgrade docbuild"),
                newer: true,
            });
        }
        if let Some((_, span)) = lines().find(|(line, _)| {
            ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|mark| line.starts_with(mark))
        }) {
            return Err(damaged(span, "has merge conflict marks"));
        }
        let mut lines = lines();
        let (first, mut last) = lines.next().unwrap_or_default();
        let format = match version(first) {
            Some(1) => Format::First,
            Some(2) => Format::Second,
            _ => {
                let why = format!("is damaged: it does not start with `{HEADER}{VERSION}`");
                return Err(damaged(last, &why));
            }
        };
        let mut record = Record { format, ..Record::default() };
        while let Some((line, span)) = lines.next() {
            last = span;
            let (mark, text) = line
                .split_once([' ', '\t'])
                .map_or((line, ""), |(mark, text)| (mark, text.trim_start()));
            if mark == "end" {
                let is_whole = text.parse() == Ok(record.entries.len())
                    && record.entries.iter().all(is_whole)
                    && lines.next().is_none();
                return if is_whole {
                    Ok(record)
                } else {
                    Err(damaged(span, "is damaged: lines were lost or added"))
                };
            }
            record
                .read_line(mark, text)
                .ok_or_else(|| damaged(span, "is damaged: this line cannot be read"))?;
        }
        Err(damaged(last, "is damaged: it is cut short"))
    }

    fn read_line(&mut self, mark: &str, text: &str) -> Option<()> {
        let text = match text.strip_prefix('\\') {
            Some(quoted) => Cow::Owned(serde_json::from_str::<String>(quoted).ok()?),
            None => Cow::Borrowed(text),
        };
        if let Some(kind) = Kind::ALL.into_iter().find(|kind| kind.word() == mark) {
            self.entries.push(RecordEntry { kind, name: text.into(), parts: Vec::new() });
            return Some(());
        } else if mark == "from" {
            let (key, value) = text.rsplit_once(": ")?;
            self.origin.insert(key.into(), value.into());
            return Some(());
        }
        let parts = &mut self.entries.last_mut()?.parts;
        if mark == "-" || parts.is_empty() {
            parts.push(Part {
                name: if mark == "-" { text.to_string() } else { String::new() },
                ..Part::default()
            });
        }
        let part = parts.last_mut()?;
        match mark {
            "-" => {}
            "=" => part.rows.push((part.rows.len(), text.into())),
            "#" => {
                let mut words = text.split_whitespace();
                let (start, end) = words.next()?.split_once("..")?;
                let (start, end) = (start.parse().ok()?, end.parse().ok()?);
                let digest = words.next()?.into();
                let sums = Vec::from_iter(words).join(" ");
                if !sums.is_empty() {
                    Sums::parse(&sums)?;
                }
                part.blocks.push(Block { start, end, digest, sums });
            }
            _ => part.rows.push((mark.strip_prefix('@')?.parse().ok()?, text.into())),
        }
        Some(())
    }
}

/// Whether each part's blocks, or else its rows, leave nothing out.
fn is_whole(entry: &RecordEntry) -> bool {
    let covered = |part: &Part| {
        let starts = std::iter::once(0).chain(part.blocks.iter().map(|block| block.end));
        part.blocks
            .iter()
            .zip(starts)
            .all(|(block, start)| block.start == start && block.end > start)
            && part.rows.is_sorted_by(|a, b| a.0 < b.0)
            && part.rows.last().is_none_or(|(index, _)| *index < part.count())
    };
    !entry.parts.is_empty() && entry.parts.iter().all(covered)
}
