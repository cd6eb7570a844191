//! Runs the tables in this folder: each case is a small project, with its right result.

use crate::project::{Project, REPOSITORY, Ran};
use regex_lite::Regex;
use serde::Deserialize;
use std::collections::{BTreeMap, HashSet};
use std::panic::catch_unwind;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    /// The rows of `docs/migrating.md` that it stands behind, by the start of their first cells.
    backs: Vec<String>,
    /// Written as `posts/SLUG.md`.
    post: String,
    slug: Option<String>,
    files: BTreeMap<String, String>,
    /// How an editor stored the post and the files.
    saved: Vec<Saved>,
    env: BTreeMap<String, String>,
    /// Commands that succeed before each `edit` is made.
    first: Vec<String>,
    edit: BTreeMap<String, (String, String)>,
    /// The command that is judged, if it is not a build.
    run: Option<String>,
    exit: i32,
    says: Vec<String>,
    never_says: Vec<String>,
    /// Where all the errors and notices are, as `LINE:COLUMN`.
    errors_at: Option<Vec<String>>,
    exists: Vec<String>,
    absent: Vec<String>,
    /// Files that the judged command leaves as they are.
    keeps: Vec<String>,
    /// Text that no file in `site/` has.
    site_lacks: Vec<String>,
    /// By path.
    files_have: BTreeMap<String, Vec<String>>,
    page_has: Vec<String>,
    /// Regular expressions.
    page_matches: Vec<String>,
    page_lacks: Vec<String>,
    /// By slug.
    other_pages_have: BTreeMap<String, Vec<String>>,
    html_has: Vec<String>,
    html_lacks: Vec<String>,
    maths: Option<usize>,
    /// The TeX of all the formulas, with single spaces.
    formulas: Option<Vec<String>>,
    figures: usize,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Saved {
    Bom,
    Crlf,
    Cr,
    TrailingSpace,
    NoFinalNewline,
}

impl Saved {
    fn apply(self, text: &str) -> String {
        match self {
            Saved::Bom => format!("\u{feff}{text}"),
            Saved::Crlf => text.replace('\n', "\r\n"),
            Saved::Cr => text.replace('\n', "\r"),
            Saved::TrailingSpace => text.replace('\n', " \n"),
            Saved::NoFinalNewline => text.trim_end().into(),
        }
    }
}

impl Case {
    fn check(&self) {
        let (project, slug) = (Project::empty(), self.slug.as_deref().unwrap_or("post"));
        for (name, text) in self.files.iter().chain([(&format!("posts/{slug}.md"), &self.post)]) {
            project.write(name, self.saved.iter().fold(text.clone(), |text, way| way.apply(&text)));
        }
        let run = |command: &str| Ran::of(project.command(command).envs(&self.env));
        for command in &self.first {
            run(command).exits(0);
        }
        for (name, (old, new)) in &self.edit {
            project.edit(name, old, new);
        }
        let kept = || Vec::from_iter(self.keeps.iter().map(|name| project.read(name)));
        let before = kept();
        let ran = run(self.run.as_deref().unwrap_or("posts/")).exits(self.exit);
        let ran = ran.says(&borrowed(&self.says)).never_says(&borrowed(&self.never_says));
        assert_eq!(kept(), before);
        for (name, bytes) in project.files("site") {
            let text = String::from_utf8_lossy(&bytes);
            self.site_lacks
                .iter()
                .for_each(|part| assert!(!text.contains(part), "{part:?} in {name}"));
        }
        for (name, parts) in &self.files_have {
            let text = project.read(name);
            parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in {text}"));
        }
        if let Some(places) = &self.errors_at {
            let mut reported = found(r"--> .*?:(\d+:\d+)", &ran.stderr);
            reported.sort_by_key(|place| places.iter().position(|wanted| wanted == place));
            assert_eq!(&reported, places, "{}", ran.stderr);
        }
        self.exists.iter().for_each(|path| assert!(project.has(path), "{path} is missing"));
        self.absent.iter().for_each(|path| assert!(!project.has(path), "{path} exists"));
        if self.exit == 0 && self.run.is_none() && self.absent != [format!("site/{slug}.html")] {
            self.check_page(&project, slug);
        }
    }

    fn check_page(&self, project: &Project, slug: &str) {
        let (html, text) = (project.read(&format!("site/{slug}.html")), project.text(slug));
        let article = &html[html.find("<article").unwrap_or(0)..];
        project.shows(slug, &borrowed(&self.page_has));
        for (other, wanted) in &self.other_pages_have {
            project.shows(other, &borrowed(wanted));
        }
        self.page_lacks.iter().for_each(|part| assert!(!text.contains(part), "{part:?} in {text}"));
        for pattern in &self.page_matches {
            assert!(Regex::new(pattern).unwrap().is_match(&text), "no {pattern:?} in {text}");
        }
        for part in &self.html_has {
            assert!(html.contains(part), "no {part:?} in {article}");
        }
        for part in &self.html_lacks {
            assert!(!html.contains(part), "{part:?} in {article}");
        }
        let formulas = found(r"(?s)<annotation[^>]*>(.*?)</annotation>", &html);
        self.maths.inspect(|&count| assert_eq!(formulas.len(), count, "{formulas:?}"));
        self.formulas.as_ref().inspect(|&wanted| assert_eq!(&formulas, wanted));
        let ids = found(r#"\sid="([^"]*)""#, &html);
        assert_eq!(ids.len(), ids.iter().collect::<HashSet<_>>().len(), "{ids:?}");
        let mut figures = project.files(&format!("site/{slug}"));
        figures.retain(|name, _| name.ends_with(".svg"));
        assert_eq!(figures.len(), self.figures);
        for svg in figures.values() {
            roxmltree::Document::parse(str::from_utf8(svg).unwrap()).unwrap();
        }
    }
}

fn borrowed(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}

/// The first group of each match, with single spaces.
fn found(pattern: &str, text: &str) -> Vec<String> {
    let tidy = |part: &str| part.split_whitespace().collect::<Vec<_>>().join(" ");
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| tidy(&found[1])).collect()
}

fn table(name: &str) -> BTreeMap<String, Case> {
    let path = format!("{REPOSITORY}/tests/cli/cases/{name}.toml");
    toml::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

#[test]
fn every_row_of_the_migration_guide_is_backed_by_a_case() {
    let guide = std::fs::read_to_string(format!("{REPOSITORY}/docs/migrating.md")).unwrap();
    let is_row = |line: &&str| line.starts_with("| ") && !line.starts_with("| in ");
    let rows: Vec<_> = guide.lines().filter(is_row).map(|line| &line[2..]).collect();
    let mut unbacked = rows.clone();
    for file in std::fs::read_dir(format!("{REPOSITORY}/tests/cli/cases")).unwrap() {
        let file = file.unwrap().file_name().into_string().unwrap();
        let cases = file.strip_suffix(".toml").map(table).unwrap_or_default();
        for start in cases.values().flat_map(|case| &case.backs) {
            let named: Vec<_> = rows.iter().filter(|row| row.starts_with(start)).collect();
            assert_eq!(named.len(), 1, "{start:?} in {file} must start one row: {named:#?}");
            unbacked.retain(|row| row != named[0]);
        }
    }
    assert!(unbacked.is_empty(), "no case has `backs` for {unbacked:#?}");
}

/// The variable `CASE` narrows a table to the cases with that text in their name.
fn check_table(name: &str) {
    let cases = table(name);
    let only = std::env::var("CASE").unwrap_or_default();
    let mut wrong = Vec::new();
    for (name, case) in cases.iter().filter(|(name, _)| name.contains(&only)) {
        if catch_unwind(|| case.check()).is_err() {
            eprintln!("↑ in the case {name}");
            wrong.push(name);
        }
    }
    assert!(wrong.is_empty(), "wrong: {wrong:#?}");
}

macro_rules! tables {
    ($($name:ident),*) => {
        $(#[test] fn $name() { check_table(stringify!($name)) })*
    };
}

// Ordinary posts are never misread.
tables!(kinds, maths, front_matter, cells, mentions, blocks, bibliography, citations, files);
// Documents from Quarto, mdBook and LaTeX read as their authors mean them.
tables!(
    includes,
    migrating,
    rustdoc,
    quarto,
    pandoc,
    latex,
    typography,
    words,
    unsupported,
    outputs
);
// A green check can be believed.
tables!(verdicts, values, recorded, privacy, written_files, cached_cells);
