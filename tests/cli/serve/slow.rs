//! Posts that take long, or never end.

use super::preview::*;
use crate::project::{Project, cell};
use serde_json::json;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

const FOR_EVER: &str = "if true { loop { std::thread::park() } }";

#[test]
fn an_endless_post_shows_its_outputs_so_far_and_holds_up_nothing() {
    let post = cell("println!(\"above {}\", 1);")
        + &cell(&format!("println!(\"inside {{}}\", 2); {FOR_EVER}"))
        + &cell("3 + 4");
    let project = Project::with_post(&(post + "```test later\nassert!(true);\n```\n"));
    project.write("posts/b.md", "It is `{rust} 1`.");
    let preview = Preview::of(&project);
    preview.shows("/b.html", "It is 1.");
    preview.has_run(json!({ "post": "a", "phase": "running", "place": "posts/a.md:5" }));
    preview.shows("/a.html", "above 1");
    let so_far = || preview.glimpse("one", &json!([]))["html"].as_str().unwrap().to_string();
    for part in
        ["above 1", "data-run=\"running\"", "data-run=\"waiting\"", "not judged yet", "Nothing yet"]
    {
        assert!(so_far().contains(part), "no {part} in {}", so_far());
    }

    project.write("posts/b.md", "It is `{rust} 2`.");
    preview.shows("/b.html", "It is 2.");
    project.ok("accept posts/b.md");
    project.ok("check posts/b.md");

    preview.post("stop", json!({ "post": "a" }));
    preview.has_run(json!({ "post": "a", "phase": "stopped", "place": "posts/a.md:5" }));
    project.write("posts/a.md", format!("Prose.\n\n{}", project.read("posts/a.md")));
    preview.has_run(json!({ "post": "a", "phase": "stopped", "place": "posts/a.md:7" }));
    assert!(so_far().contains("inside 2") && so_far().contains("Prose."));
    preview.post("forget", json!({ "post": "a" }));
    preview.has_run(json!({ "post": "a", "phase": "running" }));

    project.edit("posts/a.md", "if true", "if false");
    preview.shows("/a.html", "1 test passed");
    assert_eq!(preview.news("")["runs"], json!([]));
}

#[test]
fn a_slow_run_outlasts_edits_of_prose_and_of_other_posts() {
    let code = format!("{COUNT_RUN} {AWAIT_GATE}");
    let project =
        Project::with_post(&format!("---\ninputs: []\n---\n{}Before `{{rust}} 1`.", cell(&code)));
    let preview = Preview::of(&project);
    preview.has_run(json!({ "post": "a", "place": "posts/a.md:4" }));
    project.edit("posts/a.md", "Before", "After").write("posts/b.md", "Other.");
    preview.shows("/b.html", "Other.");
    project.write("posts/.gate", "");
    preview.shows("/a.html", "After 1.");
    preview.settles();
    project.ok("build");
    assert_eq!(project.read("posts/.runs"), "x");
}

#[test]
fn an_undone_edit_ends_the_run_that_it_began() {
    let project = Project::with_post(&(cell("let n = 1;") + "It is `{rust} n`."));
    let preview = Preview::of(&project);
    preview.shows("/a.html", "It is 1.");
    for mended in ["", "not Rust"] {
        project.write("posts/a.md", cell(&format!("let n = 1;{FOR_EVER}")) + "It is `{rust} n`.");
        preview.has_run(json!({ "phase": "running" }));
        project.edit("posts/a.md", FOR_EVER, mended);
        preview.settles();
    }
}

#[test]
fn a_cached_cell_above_an_endless_one_is_kept() {
    let cached = cell("//| cache: true\nlet n = std::time::UNIX_EPOCH.elapsed()?.as_nanos();");
    let project = Project::with_post(&format!("{cached}It is `{{rust}} n`.\n\n{}", cell(FOR_EVER)));
    let preview = Preview::of(&project);
    let is_kept = || {
        fs::read_dir(project.path(".docbuild/posts"))
            .ok()?
            .flatten()
            .find(|post| post.path().join("cells").exists())
    };
    eventually(|| is_kept().ok_or("not kept"));
    let so_far = preview.glimpse("one", &json!([])).to_string();
    let sentence = &so_far[so_far.find("It is 1").unwrap()..][..25];
    project.edit("posts/a.md", "if true", "if false");
    assert!(preview.shows("/a.html", "not yet recorded").contains(sentence));
}

#[test]
fn only_a_few_slow_posts_run_at_once_but_an_edited_one_always_does() {
    let project = Project::empty();
    for number in 0..9 {
        project.write(&format!("posts/{number}.md"), cell(AWAIT_GATE) + "It is `{rust} 1`.");
    }
    let preview = Preview::from(project.command("serve --port 0").env("RAYON_NUM_THREADS", "1"));
    preview.has_run(json!({ "post": "8", "phase": "queued" }));
    project.write("posts/8.md", "It is `{rust} 2`.");
    preview.shows("/8.html", "It is 2.");
    project.write("posts/.gate", "");
    (0..8).for_each(|number| drop(preview.shows(&format!("/{number}.html"), "It is 1.")));
}

#[test]
fn what_a_slow_cell_prints_reaches_the_terminal_while_it_runs() {
    let slow =
        format!(r#"println!("step 1\n\x1b[2J##[error]\n10%\r20%"); {AWAIT_GATE} print!("done");"#);
    let project = Project::with_post(
        &(cell("println!(\"above\");") + &cell(&slow) + &cell("println!(\"below\");")),
    );
    let mut command = project.command("build");
    let mut child = command
        .env("GITHUB_ACTIONS", "true")
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut echoed, mut names_cell) = (Vec::new(), false);
    for line in BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap) {
        echoed.extend(line.strip_prefix("posts/a.md | ").map(String::from));
        names_cell |= line.starts_with("running posts/a.md:5, ");
        if echoed.len() == 3 && names_cell {
            project.write("posts/.gate", "");
        }
    }
    assert!(child.wait().unwrap().success());
    assert_eq!(echoed, ["step 1", "\u{fffd}[2J## [error]", "20%", "done"]);
}

#[test]
fn a_command_that_takes_long_does_not_hold_up_the_preview() {
    let project = Project::with_post("It is `{rust} 1`.");
    project.write("posts/slow.md", cell(&format!("{COUNT_RUN} {AWAIT_GATE}")));
    let mut command = project.command("build posts/slow.md");
    let mut build = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    eventually(|| fs::read(project.path("posts/.runs")));
    let preview = Preview::of(&project);
    preview.shows("/a.html", "It is 1.");
    project.edit("posts/a.md", "1", "2");
    preview.shows("/a.html", "It is 2.");
    assert_eq!(project.read("posts/.runs"), "x");
    project.write("posts/.gate", "");
    assert!(build.wait().unwrap().success());
    preview.shows("/slow.html", "This page has no tests");
}

/// A cached cell that ends once there is a gate, and then gives the time at which it began.
fn gated_cell() -> String {
    let began = "let began = std::time::UNIX_EPOCH.elapsed()?.as_nanos();";
    let code = format!("//| cache: true\n{began}\nprintln!(\"began {{began}}\");\n{AWAIT_GATE}");
    format!("---\ninputs: []\n---\n{}", cell(&code))
}

/// The line that [`gated_cell`] prints, from the run that is under way.
fn when_it_began(preview: &Preview) -> String {
    eventually(|| {
        let so_far = preview.glimpse("one", &json!([])).to_string();
        so_far.find("began 1").map(|at| so_far[at..][..25].to_string()).ok_or(so_far.clone())
    })
}

#[test]
fn edits_below_a_running_cached_cell_do_not_start_it_again() {
    let project = Project::with_post(&(gated_cell() + &cell("show!(1 + 1);")));
    let preview = Preview::of(&project);
    preview.has_run(json!({ "phase": "running", "place": "posts/a.md:4" }));
    let began = when_it_began(&preview);

    project.edit("posts/a.md", "1 + 1", "1 + unknown");
    preview.reports("unknown");
    project.edit("posts/a.md", "1 + unknown", "1 + 2");
    eventually(|| {
        let so_far = preview.glimpse("one", &json!([]))["html"].to_string();
        let is_new = so_far.contains(&began) && !so_far.contains("unknown");
        if is_new { Ok(()) } else { Err(so_far) }
    });
    project.edit("posts/a.md", "[]\n---\n", "[]\n---\nAbove is `{rust} 7`.\n\n");
    preview.has_run(json!({ "phase": "running", "place": "posts/a.md:6" }));
    eventually(|| {
        let so_far = preview.glimpse("one", &json!([])).to_string();
        if so_far.contains("Above is") { Ok(()) } else { Err(so_far) }
    });

    project.write("posts/.gate", "");
    assert!(preview.shows("/a.html", "1 + 2 = 3").contains(&began));
}

#[test]
fn a_running_cached_cell_starts_again_for_an_edit_that_reaches_it_and_stays_stopped() {
    let project = Project::with_post(&(gated_cell() + &cell("show!(1 + 1);")));
    let preview = Preview::of(&project);
    preview.has_run(json!({ "phase": "running" }));
    let first = when_it_began(&preview);
    project.edit("posts/a.md", "as_nanos()", "as_nanos() + 0");
    eventually(|| if when_it_began(&preview) != first { Ok(()) } else { Err("the same run") });
    preview.has_run(json!({ "phase": "running" }));

    project.edit("posts/a.md", "1 + 1", "1 + 2").edit("posts/a.md", "[]\n---\n", "[]\n---\n\n");
    preview.has_run(json!({ "phase": "running", "place": "posts/a.md:5" }));
    preview.post("stop", json!({ "post": "a" }));
    preview.has_run(json!({ "phase": "stopped" }));
    project.write("posts/.gate", "").write("posts/b.md", "Other.");
    preview.shows("/b.html", "Other.");
    preview.has_run(json!({ "phase": "stopped" }));
    preview.post("forget", json!({ "post": "a" }));
    preview.shows("/a.html", "1 + 2 = 3");
}

#[test]
fn a_post_is_under_way_between_one_slow_run_and_the_next() {
    let project = Project::with_post(&gated_cell());
    let preview = Preview::of(&project);
    let first = when_it_began(&preview);
    eventually(|| if preview.news("")["build"] != "" { Ok(()) } else { Err("no build") });
    project.edit("posts/a.md", "as_nanos()", "as_nanos() + 0");
    eventually(|| {
        assert_ne!(preview.news("")["runs"], json!([]));
        let so_far = preview.glimpse("one", &json!([])).to_string();
        if so_far.contains("began 1") && !so_far.contains(&first) { Ok(()) } else { Err(so_far) }
    });
    project.write("posts/.gate", "");
    preview.settles();
}

/// A post that says whether `d.txt` was ever B before there was a gate.
fn patient_reader() -> Project {
    let cached = r#"//| cache: true
let mut saw_b = false;
while !std::path::Path::new(".gate").exists() {
    saw_b |= std::fs::read_to_string("d.txt")? == "B";
    std::thread::sleep(std::time::Duration::from_millis(5));
}"#;
    let cells = [r#"std::fs::write(".started", "")?;"#, cached, "show!(saw_b); 1 + 1"].map(cell);
    let project = Project::with_post(&format!("---\ninputs: [d.txt]\n---\n{}", cells.concat()));
    project.write("posts/d.txt", "A");
    project
}

fn change_and_undo(project: &Project) {
    project.write("posts/d.txt", "B");
    std::thread::sleep(std::time::Duration::from_millis(300));
    project.write("posts/d.txt", "A").write("posts/.gate", "");
}

#[test]
fn nothing_is_kept_of_a_run_that_read_an_input_which_was_then_put_back() {
    let project = patient_reader();
    let mut build = project.command("build").stderr(Stdio::null()).spawn().unwrap();
    wait_for_endless_run(&project);
    change_and_undo(&project);
    assert!(build.wait().unwrap().success());
    project.ok("build");
    assert!(project.read("site/a.html").contains("saw_b = false"));

    let project = patient_reader();
    let preview = Preview::of(&project);
    wait_for_endless_run(&project);
    preview.has_run(json!({ "phase": "running" }));
    project.edit("posts/a.md", "1 + 1", "1 + unknown");
    preview.reports("unknown");
    change_and_undo(&project);
    project.edit("posts/a.md", "1 + unknown", "1 + 1");
    preview.shows("/a.html", "saw_b = false");
    project.ok("build");
    assert!(project.read("site/a.html").contains("saw_b = false"));
}
