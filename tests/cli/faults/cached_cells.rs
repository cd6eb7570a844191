//! `cache: true` spares a cell's run, and never changes a result.

use super::assert_same;
use crate::project::{Project, cell};
use docbuild::solver::Rng;

fn cached(code: &str) -> String {
    cell(&format!("//| cache: true\n{code}"))
}

const CLOCK: &str = "let stamp = std::time::UNIX_EPOCH.elapsed()?.as_nanos();";

fn stamp(project: &Project) -> String {
    project.text("a").split("Stamp").nth(1).unwrap().split_whitespace().next().unwrap().into()
}

#[test]
fn a_cached_cell_runs_again_only_for_what_can_reach_it() {
    let post = [
        "---\ninputs: [data.txt]\n---\nPlain words.\n\n",
        &cell("let above = 1; // one\nfn double(x: i32) -> i32 { x * 2 }"),
        &cached(&format!("{CLOCK}\nlet (used, spare) = (double(above), 3);")),
        "Stamp `{rust,unchecked} stamp.to_string()` .\n\n",
        &cell("used + 10"),
    ];
    let project = Project::with_post(&post.concat());
    project.write("posts/data.txt", "old").ok("build");
    let edits = [
        ("a.md", "Plain words.", "Words, and `{rust} 1 + 1`.", false),
        ("a.md", "// one", "// One.\n\n", false),
        ("a.md", "(double(above), 3)", "( double( above ),\n3 )", false),
        ("a.md", "used + 10", "struct Later; used + spare", false),
        ("a.md", "x * 2", "x * 3", true),
        ("a.md", "3 )", "4 )", true),
        ("data.txt", "old", "new", true),
    ];
    for (file, old, new, runs_again) in edits {
        let before = stamp(&project);
        project.edit(&format!("posts/{file}"), old, new).ok("build");
        assert_eq!(stamp(&project) != before, runs_again, "after {old} became {new}");
    }
    project.shows("a", &["7"]);
}

#[test]
fn check_and_accept_always_run_a_cached_cell() {
    let code = r#"let n = std::fs::read_to_string("undeclared.txt")?; show!(n);"#;
    let project = Project::with_post(&format!("---\ninputs: []\n---\n{}", cached(code)));
    project.write("posts/undeclared.txt", "old").ok("accept");
    project.ok("build");
    project.write("posts/undeclared.txt", "new").fails("check").says(&["new"]);
    project.ok("accept");
    assert!(project.read("refs/a.record").contains("new"));
}

#[test]
fn a_cell_that_is_cut_short_is_not_kept_and_one_above_it_is() {
    let dies = r#"if std::fs::exists("die")? { std::process::abort() }"#;
    let counts = r#"let found = std::fs::exists("die")?;"#;
    let post = [
        &cached(counts),
        &cached(&format!("let half = 1; {dies} let whole = 2;")),
        "`{rust} found` `{rust} half + whole`",
    ];
    let project = Project::with_post(&format!("---\ninputs: []\n---\n{}", post.concat()));
    project.write("posts/die", "").fails("build");
    project.fails("build");
    std::fs::remove_file(project.path("posts/die")).unwrap();
    project.ok("build");
    project.shows("a", &["true 3"]);
}

#[test]
fn a_slow_run_that_could_be_spared_gets_one_notice() {
    let slow = cell("std::thread::sleep(std::time::Duration::from_millis(1100));");
    let project = Project::with_post(&(slow + &cell("10 + 1")));
    project.ok("build").never_says(&["cache: true", "inputs:"]);
    project.edit("posts/a.md", "+ 1", "+ 2").ok("build").says(&["//| cache: true", "a.md:1"]);
    project.edit("posts/a.md", "+ 2", "+ 3").ok("build").never_says(&["cache: true", "inputs:"]);
    project.ok("build").says(&["`inputs: []`"]);
    project.ok("build").never_says(&["cache: true", "inputs:"]);
}

/// A file, a text in it, and what that becomes.
const EDITS: [(&str, &str, &str); 12] = [
    ("inferred.md", "let _: f64 = x;", "let _: f32 = x;"),
    ("inferred.md", "let _: u8 = n;", "let _: u64 = n;"),
    ("impl.md", "self.0 * 2", "self.0 * 3"),
    ("impl.md", "const EXTRA: i32 = 1", "const EXTRA: i32 = 2"),
    ("data.txt", "10", "11"),
    ("included.txt", "20", "21"),
    ("twin.md", "let seed = 1;", "let seed = 2;"),
    ("types.md", "let seed = 1;", "let seed = 3;"),
    ("types.md", "Below", "Under"),
    ("types.md", "0.0..=1.0, 0.25", "0.0..=1.0, 0.75"),
    ("prose.md", "rng.below(10)", "rng.below(10) + rng.below(10)"),
    ("prose.md", "assert_eq!(1, 1)", "\n\nassert_eq!(2, 2)"),
];

/// `option` is the value of `cache` in its cached cells.
fn project_of_traps(option: bool) -> Project {
    let project = Project::empty();
    let write = |name: &str, parts: &[&str]| {
        let text = parts.concat().replace("cache: true", &format!("cache: {option}"));
        project.write(&format!("posts/{name}"), text);
    };
    write(
        "inferred.md",
        &[
            &cell("let x = 0.1;"),
            &cached("let third = x / 3.0; let n = !0; println!(\"{third} {n}\");"),
            &cell("let _: f64 = x; let _: u8 = n;"),
        ],
    );
    write(
        "impl.md",
        &[
            &cell("struct Metres(i32);"),
            &cached("let scaled = Metres(4).scaled(); scaled"),
            &cell(
                "const EXTRA: i32 = 1;\nimpl Metres { fn scaled(&self) -> i32 { self.0 * 2 + EXTRA } }",
            ),
        ],
    );
    write("data.txt", &["10"]);
    write("included.txt", &["20"]);
    write(
        "reads.md",
        &[
            "---\ninputs: [data.txt]\n---\n",
            &cell(r#"let data = std::fs::read_to_string("data.txt")?;"#),
            &cached(r#"let both = data.clone() + include_str!("included.txt"); show!(both);"#),
        ],
    );
    let types = [
        &cell("let seed = 1;\nlet share = slider(\"share\", 0.0..=1.0, 0.25);"),
        &cached(
            r#"use std::collections::{BTreeMap, BTreeSet};
#[derive(Cache, Debug)]
enum Fit { None, Line { slope: f64 }, Pair(u8, String) }
#[derive(Cache, Debug)]
struct Sample<T> { values: Vec<T>, fits: [Fit; 3] }
let mut rng = Rng::new(seed);
print!("before ");
let values = vec![share, -0.0, f64::NAN, rng.below(1000) as f64];
let sample = Sample { values, fits: [Fit::None, Fit::Line { slope: share }, Fit::Pair(1, "é".into())] };
let (map, set) = (BTreeMap::from([("a", Some(1_u128))]), BTreeSet::from(['x']));
let (fixed, sized) = (Matrix2::new(1.0, 2.0, 3.0, share), DMatrix::from_fn(2, 3, |i, j| i * 3 + j));
let unused = |x: f64| x;
figure("Kept").line("l", [0.0, 1.0], [share, 0.0]).show();
println!("between");
table(["a"]).row((share,)).show();
assert_lt!(share, 1.0);
print!("after");"#,
        ),
        "Below.\n\n",
        &cell("show!(sample, map, set, fixed, sized, rng.below(1000), \"Below\");"),
    ];
    write("types.md", &types.map(|part: &str| part));
    write(
        "twin.md",
        &[&cell("let seed = 1;"), &cached("let mut rng = Rng::new(seed); rng.below(1000)")],
    );
    write(
        "prose.md",
        &[
            &cell("let mut rng = Rng::new(1);"),
            "One is `{rust} rng.below(10)`.\n\n```test above\nassert_eq!(1, 1);\n```\n\n",
            &cached(
                "let mut rng = rng.clone(); let next = rng.below(1000); assert!(next < 1000); next",
            ),
        ],
    );
    project
}

#[test]
fn a_cached_cell_gives_the_uncached_result_after_any_edit() {
    let seed = std::env::var("DOCBUILD_TEST_SEED").map_or(7, |seed| seed.parse().unwrap());
    let (project, uncached, mut edits) = (project_of_traps(true), project_of_traps(false), EDITS);
    Rng::new(seed).shuffle(&mut edits);
    project.ok("build");
    for (file, old, new) in edits {
        project.edit(&format!("posts/{file}"), old, new).ok("build");
        uncached.edit(&format!("posts/{file}"), old, new).ok("build");
        let when = format!("with seed {seed}, after {old} became {new}");
        assert_same(&project.files("site"), &uncached.files("site"), &when);
    }
}
