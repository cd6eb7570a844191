//! What the parts of the writer share: their inputs, and the files and notices so far.

use super::notices::{Losses, Typed};
use crate::diagnostic::{Source, Span};
use crate::document::{Block, Destinations, Document, Numbering};
use crate::post::{Kind, Post, Target, UniqueNames};
use crate::run::Transcript;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// What a paper is made from.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub document: &'a Document,
    pub source: &'a Source,
    pub post: &'a Post,
    pub transcript: &'a Transcript,
    pub numbering: &'a Numbering,
    pub destinations: &'a Destinations,
    pub slug: &'a str,
    /// Ending in `/`.
    pub site_url: Option<&'a str>,
    /// The project's own template. It may have two columns, or more fonts.
    pub own_frame: Option<&'a str>,
    /// Gives a linked file, by its path in the site.
    pub read: &'a dyn Fn(&str) -> Option<Vec<u8>>,
    /// Gives another post's title by its slug, unless both posts are chapters.
    pub title_of: &'a dyn Fn(&str) -> Option<String>,
}

/// Where the text that is being written will stand.
#[derive(Clone, Copy, Default)]
pub struct Position {
    /// Nothing can float from here, and a footnote's text must wait.
    pub is_boxed: bool,
    /// In the argument of a command, where there can be no verbatim text.
    pub is_argument: bool,
    /// In a heading, a caption or a table, which have no room for a displayed formula.
    pub is_one_line: bool,
    /// In a column of a grid, beside others.
    pub is_narrow: bool,
    /// The kind of the float that it is a part of.
    pub float: Option<Kind>,
}

/// What a post's formulas and text need defined.
#[derive(Default)]
pub struct Macros {
    pub defined: BTreeSet<String>,
    /// The first definition of each, for the preamble.
    pub definitions: String,
    /// Those of KaTeX's own that are in use, with definitions for LaTeX.
    pub of_katex: BTreeMap<String, String>,
    /// The Cyrillic letters in use, each with its glyph.
    pub cyrillic: BTreeMap<char, String>,
    /// Some text has no font.
    pub has_missing_text: bool,
}

pub struct Writer<'a> {
    pub inputs: Inputs<'a>,
    /// Footnotes and cells hold blocks, and blocks hold those, so their writer is passed in.
    pub blocks: fn(&mut Writer, &[Block]) -> String,
    pub position: Position,
    pub files: BTreeMap<String, Vec<u8>>,
    pub losses: Losses,
    pub macros: Macros,
    /// The characters of listings, with the TeX that sets each.
    pub verbatim_characters: BTreeMap<char, String>,
    /// The kinds that need an environment.
    pub statements: BTreeSet<String>,
    pub labels: BTreeSet<String>,
    pub referenced: BTreeSet<String>,
    pub cited: BTreeSet<String>,
    /// LaTeX's number for each footnote that has had a mark.
    pub footnotes: HashMap<usize, usize>,
    /// The texts of footnotes whose marks are in a box.
    pub waiting_footnotes: String,
    pub list_depth: usize,
    /// The level of the headings that are sections.
    pub top_level: usize,
    /// The cell, the value or the citation that gave what is being written.
    pub origin: Option<Span>,
    /// The index of the formula that ends the proof which is being written.
    pub end_of_proof: Option<usize>,
    /// The label of the cell or the float that is being written, for the files of its tables.
    pub name: Option<String>,
    targets: HashMap<&'a str, &'a Target>,
    file_names: UniqueNames,
}

impl<'a> Writer<'a> {
    pub fn new(inputs: Inputs<'a>, blocks: fn(&mut Writer, &[Block]) -> String) -> Self {
        let levels = inputs.post.targets.iter().filter_map(|it| Some(it.heading.as_ref()?.level));
        Writer {
            inputs,
            blocks,
            position: Position::default(),
            files: BTreeMap::new(),
            losses: Losses::default(),
            macros: Macros::default(),
            verbatim_characters: BTreeMap::new(),
            statements: BTreeSet::new(),
            labels: BTreeSet::new(),
            referenced: BTreeSet::new(),
            cited: BTreeSet::new(),
            footnotes: HashMap::new(),
            waiting_footnotes: String::new(),
            list_depth: 0,
            top_level: levels.filter(|level| *level > 0).min().unwrap_or(1),
            origin: None,
            end_of_proof: None,
            name: None,
            targets: inputs.post.targets.iter().map(|target| (&*target.id, target)).collect(),
            file_names: UniqueNames::default(),
        }
    }

    pub fn target(&self, id: &str) -> Option<&'a Target> {
        self.targets.get(id).copied()
    }

    pub fn at<T>(&mut self, position: Position, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.position, position);
        let written = write(self);
        self.position = outer;
        written
    }

    /// For the argument of a heading or a caption, or a table's entry.
    pub fn in_line<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let line =
            Position { is_boxed: true, is_argument: true, is_one_line: true, ..self.position };
        self.at(line, write)
    }

    /// Adds a file to `folder` under a name of its own, and gives its path.
    pub fn add_file(&mut self, folder: &str, stem: &str, ending: &str, bytes: Vec<u8>) -> String {
        let plain = |c: char| if c.is_ascii_alphanumeric() || c == '_' { c } else { '-' };
        let stem = String::from_iter(stem.chars().map(plain).take(100));
        let path = format!("{}.{ending}", self.file_names.fresh(&format!("{folder}/{stem}")));
        self.files.insert(path.clone(), bytes);
        path
    }

    /// What `write` cannot carry over is reported at `origin`, if there is one.
    pub fn within<T>(&mut self, origin: Option<Span>, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.origin;
        self.origin = origin.or(outer);
        let written = write(self);
        self.origin = outer;
        written
    }

    pub fn notice(&mut self, typed: Typed, message: impl Into<String>, hint: &'static str) {
        self.losses.add(self.origin, typed, message.into(), hint);
    }
}

/// `\begin{name}arguments`, the lines of `content`, and `\end{name}`.
pub fn environment(name: &str, arguments: &str, content: &str) -> String {
    format!("\\begin{{{name}}}{arguments}\n{}\n\\end{{{name}}}", content.trim_matches('\n'))
}
