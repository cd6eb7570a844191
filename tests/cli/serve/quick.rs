//! The unoptimised first look at an edit.

use super::preview::*;
use crate::project::{Project, cell};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::time::{Duration, Instant};

/// A compiler that tells a post whether it is optimised, and optimises none while `.hold` exists.
const RUSTC: &str = r#"#!/bin/sh
case "$*" in
*post.rs*-Copt-level=0*) exec rustc "$@" --cfg quick ;;
*post.rs*-Copt-level=1*) exec rustc "$@" --cfg quick --cfg light ;;
*post.rs*) while [ -e "$(dirname "$0")/.hold" ]; do sleep 0.02; done ;;
esac
exec rustc "$@"
"#;

const SHOWS_MODE: &str =
    "Edit `{rust} 0` is `{rust} if cfg!(quick) { \"quick\" } else { \"optimised\" }`.";

fn project_with(post: &str) -> Project {
    let project = Project::with_post(&format!("{post}{SHOWS_MODE}"));
    project.write(".rustc", RUSTC).write("posts/data.txt", "data");
    fs::set_permissions(project.path(".rustc"), fs::Permissions::from_mode(0o755)).unwrap();
    project
}

fn command(project: &Project, arguments: &str) -> Command {
    let mut command = project.command(arguments);
    command.env("RUSTC", project.path(".rustc"));
    command
}

fn started(project: &Project) -> Preview {
    let preview = Preview::from(&mut command(project, "serve --port 0"));
    preview.shows("/a.html", "Edit 0 is optimised.");
    preview
}

/// Edits the post until it is shown unoptimised, which a busy machine may find too slow at first.
fn edit_until_quick(project: &Project, preview: &Preview) {
    project.write(".hold", "");
    let (mut edits, mut last_edit) = (0, None::<Instant>);
    eventually(|| {
        if last_edit.is_none_or(|time| time.elapsed() > Duration::from_secs(20)) {
            project.edit(
                "posts/a.md",
                &format!("rust}} {edits}`"),
                &format!("rust}} {}`", edits + 1),
            );
            (edits, last_edit) = (edits + 1, Some(Instant::now()));
        }
        let page = preview.get("/a.html").1;
        if page.contains(&format!("Edit {edits} is quick.")) { Ok(()) } else { Err(page) }
    });
}

#[test]
fn an_edit_is_shown_unoptimised_first_if_the_post_leaves_no_trace() {
    let reads = r#"use std::io::BufRead;
        let file = std::io::BufReader::new(std::fs::File::open("data.txt")?);
        let lines: std::collections::HashSet<_> = file.lines().collect::<Result<_, _>>()?;"#;
    for code in ["let n = 1.5_f64.sin();", reads] {
        let project = project_with(&cell(code));
        let preview = started(&project);
        edit_until_quick(&project, &preview);
        eventually(
            || if preview.news("")["is_provisional"] == true { Ok(()) } else { Err("final") },
        );
        fs::remove_file(project.path(".hold")).unwrap();
        preview.shows("/a.html", "is optimised.");
    }
}

#[test]
fn no_unoptimised_result_is_kept() {
    let project = project_with(&cell("//| cache: true\nlet cached = cfg!(quick);\nshow!(cached);"));
    let preview = started(&project);
    edit_until_quick(&project, &preview);
    // The cached cell has no result for this code, and a quick run must not leave one.
    let seen = preview.news("")["build"].take();
    project.edit("posts/a.md", "let cached = ", "let cached = false | ");
    eventually(|| if preview.news("")["build"] != seen { Ok(()) } else { Err("no build") });
    drop(preview);
    fs::remove_file(project.path(".hold")).unwrap();
    assert!(command(&project, "build").output().unwrap().status.success());
    project.shows("a", &["cached = false", "is optimised."]);
}

#[test]
fn a_later_serve_or_build_does_not_take_up_an_unoptimised_run() {
    let project = project_with("");
    edit_until_quick(&project, &started(&project));
    fs::remove_file(project.path(".hold")).unwrap();
    assert!(command(&project, "build").output().unwrap().status.success());
    project.shows("a", &["is optimised."]);
    Preview::from(&mut command(&project, "serve --port 0")).shows("/a.html", "is optimised.");
}

#[test]
fn a_post_that_gains_a_side_effect_runs_once() {
    let effects = [
        COUNT_RUN,
        r#"use std::fs::File as F; F::create_new(".once")?; F::create(".runs")?;"#,
        r#"std::process::Command::new("sh").args(["-c", "printf x >> .runs"]).status()?;"#,
    ];
    for effect in effects {
        let project = project_with("");
        let preview = started(&project);
        project.write("posts/a.md", cell(effect) + "Now. " + SHOWS_MODE);
        assert!(preview.shows("/a.html", "Now.").contains("is optimised."));
        preview.settles();
        assert_eq!(preview.news("")["problems"].to_string(), "[]");
        assert!(project.read("posts/.runs").len() <= 1);
    }
}

#[test]
fn a_post_that_is_slow_or_crashes_unoptimised_is_shown_optimised() {
    for trouble in ["loop { std::hint::spin_loop() }", "std::process::abort()"] {
        let project = project_with("");
        let preview = started(&project);
        project.write(
            "posts/a.md",
            cell(&format!("if cfg!(quick) {{ {trouble} }}")) + "Now. " + SHOWS_MODE,
        );
        eventually(|| {
            assert_eq!(preview.news("")["problems"].to_string(), "[]");
            let page = preview.get("/a.html").1;
            if page.contains("Now. Edit 0 is optimised.") { Ok(()) } else { Err(page) }
        });
    }
}

#[test]
fn a_post_that_is_slow_unoptimised_gets_a_lightly_optimised_first_look() {
    let slow = "if cfg!(quick) && !cfg!(light) { loop { std::hint::spin_loop() } }";
    let project = project_with(&cell(&format!("{slow}\nshow!(1 + 1);")));
    let preview = started(&project);
    project.edit("posts/a.md", "1 + 1", "1 + 2");
    preview.shows("/a.html", "1 + 2 = 3");
    edit_until_quick(&project, &preview);
}
