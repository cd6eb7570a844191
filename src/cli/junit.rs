//! A report as JUnit XML: a suite for each post, with its tests and one case for all the rest.

use crate::build::{PostReport, Report};
use crate::check::Verdict;
use crate::diagnostic::Diagnostic;
use crate::html::escape;
use crate::project::looks_like_post;
use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// How every report starts.
const START: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"docbuild\"";

struct Case<'a> {
    name: String,
    line: usize,
    skipped: bool,
    problems: Vec<&'a Diagnostic>,
}

/// Reads the value of `--junit`. A report replaces nothing but an earlier report: in
/// `--junit posts/*.md` the shell makes a post the value.
pub fn report_path(typed: &str) -> Result<PathBuf, &'static str> {
    let path = Path::new(typed);
    if path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
        let mut start = [0; START.len()];
        let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
        if read.is_err() || start != START.as_bytes() {
            return Err("this file is not a report of docbuild's, and would be lost; \
                        name a new file, as in `--junit results.xml`");
        }
    }
    if looks_like_post(path) {
        return Err("a report cannot have the name of a post; write `--junit results.xml`");
    }
    Ok(path.to_path_buf())
}

pub fn xml(report: &Report) -> String {
    let mut suites: Vec<_> = report.posts.iter().map(|post| (&*post.file, cases(post))).collect();
    if report.problems.iter().any(Diagnostic::fails) {
        suites.push(("project", vec![Case::of("the project builds", report.problems.iter())]));
    }
    give_distinct_names(&mut suites);
    let totals = counts(suites.iter().flat_map(|(_, cases)| cases));
    let mut xml = format!("{START} {totals}>\n");
    for (file, cases) in &suites {
        let file = escape(file);
        xml += &format!("<testsuite name=\"{file}\" {}>\n", counts(cases.iter()));
        xml.extend(cases.iter().map(|case| case.xml(&file)));
        xml += "</testsuite>\n";
    }
    xml + "</testsuites>\n"
}

/// GitLab keeps only one of the cases that share a name.
fn give_distinct_names(suites: &mut [(&str, Vec<Case>)]) {
    let mut taken = HashSet::new();
    for (file, cases) in suites {
        for case in cases {
            let plain = format!("{file}: {}", case.name);
            let mut names =
                std::iter::once(plain.clone()).chain((2..).map(|n| format!("{plain} ({n})")));
            case.name = names.find(|name| taken.insert(name.clone())).expect("numbers never end");
        }
    }
}

fn cases(post: &PostReport) -> Vec<Case<'_>> {
    let tests = post.tests.iter().map(|test| Case {
        line: test.line,
        skipped: test.verdict == Verdict::NotRun,
        ..Case::of(&test.name, test.problems.iter())
    });
    let is_a_tests = |problem| post.tests.iter().any(|test| test.problems.contains(problem));
    let others = post.problems.iter().filter(|problem| !is_a_tests(problem));
    tests.chain([Case::of("it runs, and matches what is stored", others)]).collect()
}

fn counts<'a>(cases: impl Iterator<Item = &'a Case<'a>> + Clone) -> String {
    let failures = cases.clone().filter(|case| !case.problems.is_empty()).count();
    let skipped = cases.clone().filter(|case| case.skipped && case.problems.is_empty()).count();
    format!(
        "tests=\"{}\" failures=\"{failures}\" errors=\"0\" skipped=\"{skipped}\"",
        cases.count()
    )
}

impl<'a> Case<'a> {
    fn of(name: &str, problems: impl Iterator<Item = &'a Diagnostic>) -> Self {
        Case {
            name: name.to_string(),
            line: 1,
            skipped: false,
            problems: problems.filter(|problem| problem.fails()).collect(),
        }
    }

    fn xml(&self, file: &str) -> String {
        let told: Vec<_> =
            self.problems.iter().map(|problem| problem.to_terminal("", false)).collect();
        let verdict = match self.problems.first() {
            Some(first) => {
                let (message, told) = (escape(&first.message), escape(&told.join("\n\n")));
                format!("<failure message=\"{message}\">{told}</failure>")
            }
            None if self.skipped => "<skipped/>".into(),
            None => String::new(),
        };
        let (name, line) = (escape(&self.name), self.line);
        format!(
            "<testcase name=\"{name}\" classname=\"{file}\" file=\"{file}\" line=\"{line}\">{verdict}</testcase>\n"
        )
    }
}
