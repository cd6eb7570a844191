//! Runs with moved controls.

use super::preview::*;
use crate::project::{Project, cell};
use serde_json::json;

#[test]
fn a_trial_runs_the_compiled_post_and_is_judged_by_nothing() {
    let code = r#"let n = slider("n", 0..=9, 1);
        let word = choice("word", &["one", "two"]);
        assert!(n != 7, "unlucky");
        let built = std::env::current_exe()?.metadata()?.modified()?;
        std::fs::write(".program", format!("{built:?}"))?;"#;
    let test = "```test n is one\nassert_eq!(n, 1);\n```\n\n";
    let project = Project::with_post(&(cell(code) + test + "It is `{rust} n`, `{rust} word`."));
    project.ok("accept");
    project.ok("build");
    project.shows("a", &["It is 1, one.", "run docbuild serve"]);
    let preview = Preview::of(&project);
    assert!(!preview.shows("/a.html", "It is 1, one.").contains("disabled"));
    let program = || project.read("posts/.program");
    let compiled = program();

    let trial = preview.trial(json!([["n", 99], ["word", 1], ["gone", 3]]));
    let html = trial["html"].as_str().unwrap();
    assert!(html.contains("It is 9, two.") && html.contains("judged at the defaults only"));
    assert_eq!(trial["problems"], json!([]));
    let trial = preview.trial(json!([["n", 7]]));
    assert!(trial["html"].is_null() && trial["problems"].to_string().contains("unlucky"));

    assert_eq!(program(), compiled);
    assert!(preview.get("/a.html").1.contains("It is 1, one."));
    preview.recovers();
}

#[test]
fn a_cached_cell_follows_the_controls_that_can_reach_it() {
    let cached = "//| cache: true\nlet sum = above + slider(\"own\", 0..=9, 2);";
    let post = cell(r#"let above = slider("above", 0..=9, 1);"#) + &cell(cached);
    let project = Project::with_post(&(post + "It is `{rust} sum`."));
    let preview = Preview::of(&project);
    preview.shows("/a.html", "It is 3.");
    for (moved, shown) in [(json!([["above", 5]]), "It is 7."), (json!([["own", 8]]), "It is 9.")] {
        assert!(preview.trial(moved).to_string().contains(shown));
    }
    project.edit("posts/a.md", "It is `{rust} sum`", "Now `{rust} sum * 2`");
    preview.shows("/a.html", "Now 6.");
}

#[test]
fn an_endless_trial_gives_way_to_the_next_and_to_a_save() {
    let code = format!(r#"let n = slider("n", 0..=9, 1); if n == 0 {{ {ENDLESS} }}"#);
    let project = Project::with_post(&(cell(&code) + "It is `{rust} n`."));
    let preview = Preview::of(&project);
    preview.shows("/a.html", "It is 1.");
    let next_trial = || assert!(preview.trial(json!([["n", 2]])).to_string().contains("It is 2."));
    let save = || {
        project.edit("posts/a.md", "It is", "Now");
        preview.shows("/a.html", "Now 1.");
    };
    for overtake in [&next_trial as &dyn Fn(), &save] {
        assert_eq!(preview.glimpse("one", &json!([["n", 0]]))["is_unfinished"], true);
        wait_for_endless_run(&project);
        overtake();
        assert_eq!(preview.news("")["runs"], json!([]));
    }
}

#[test]
fn each_tab_has_its_own_trial_and_its_own_files() {
    let code = format!(
        r#"let n = slider("n", 0..=99, 1); if n == 77 {{ {AWAIT_GATE} }}
        figure("T").line("a", [0], [n]).show(); download("n.txt", n.to_string());"#
    );
    let project = Project::with_post(&(cell(&code) + "It is `{rust} n`."));
    let preview = Preview::of(&project);
    preview.shows("/a.html", "It is 1.");
    let shows = |tab, n: u8| {
        eventually(|| {
            let trial = preview.glimpse(tab, &json!([["n", n]]));
            if trial.to_string().contains(&format!("It is {n}.")) { Ok(trial) } else { Err(trial) }
        })
    };
    assert_eq!(preview.glimpse("slow", &json!([["n", 77]]))["is_unfinished"], true);
    assert_eq!(shows("quick", 55)["files"], json!(["a/n.txt", "a/t.csv", "a/t.svg"]));
    preview.has_run(json!({ "tab": "slow", "phase": "running" }));
    project.write("posts/.gate", "");
    shows("slow", 77);
    for (query, n) in [("?docbuild-tab=slow", "77"), ("?docbuild-tab=quick", "55"), ("", "1")] {
        assert_eq!(preview.get(&format!("/a/n.txt{query}")).1, n);
        assert!(preview.get(&format!("/a/t.csv{query}")).1.trim_end().ends_with(n));
    }
}

#[test]
fn data_that_is_saved_during_a_trial_is_not_missed() {
    for effect in ["", COUNT_RUN] {
        let code = format!(
            r#"let data = std::fs::read_to_string("data.txt")?; {effect}
            let n = slider("n", 0..=9, 1); if n == 2 {{ {AWAIT_GATE} }}"#
        );
        let project = Project::with_post(&(cell(&code) + "It is `{rust} data`."));
        project.write("posts/data.txt", "old");
        let preview = Preview::of(&project);
        preview.shows("/a.html", "It is old.");
        eventually(|| {
            let trial = preview.glimpse("one", &json!([["n", 2]]));
            if trial.to_string().contains("type=\\\"range") { Ok(()) } else { Err(trial) }
        });
        project.write("posts/data.txt", "new").write("posts/.gate", "");
        preview.shows("/a.html", "It is new.");
        assert!(preview.trial(json!([["n", 2]])).to_string().contains("It is new."));
    }
}

#[test]
fn the_files_of_a_trial_are_written_again_after_it() {
    let code = r#"std::fs::write("n.txt", slider("n", 0..=9, 1).to_string())?;"#;
    let project = Project::with_post(&format!("---\ninputs: []\n---\n{}Done.", cell(code)));
    let preview = Preview::of(&project);
    preview.settles();
    let holds = |n: &str| if project.read("posts/n.txt") == n { Ok(()) } else { Err("another") };
    preview.trial(json!([["n", 5]]));
    preview.post("forget", json!({ "post": "a", "tab": "one" }));
    eventually(|| holds("1"));
    preview.settles();
    preview.trial(json!([["n", 6]]));
    preview.settles();
    drop(preview);
    assert_eq!(holds("6"), Ok(()));
    project.ok("build");
    assert_eq!(holds("1"), Ok(()));
}

#[test]
fn the_preview_outlasts_clean() {
    let project =
        Project::with_post(&(cell(r#"let n = slider("n", 0..=9, 1);"#) + "It is `{rust} n`."));
    let preview = Preview::of(&project);
    preview.settles();
    project.ok("clean");
    preview.shows("/a.html", "It is 1.");
    assert!(preview.trial(json!([["n", 2]])).to_string().contains("It is 2."));
}

#[test]
fn a_cached_cell_under_a_moved_control_does_not_run_again_for_what_is_below_it() {
    let cached = r#"//| cache: true
let sum = above + slider("own", 0..=9, 2);
let began = std::time::UNIX_EPOCH.elapsed()?.as_nanos();"#;
    let below = cell(r#"let below = slider("below", 0..=9, 0);"#);
    let post = cell(r#"let above = slider("above", 0..=9, 1);"#) + &cell(cached) + &below;
    let project = Project::with_post(&(post + "It is `{rust} sum + below`, since `{rust} began`."));
    let preview = Preview::of(&project);
    let time_in = |page: &str| page[page.find(", since 1").unwrap()..][..27].to_string();
    let at_defaults = time_in(&preview.shows("/a.html", "It is 3,"));
    let time_with = |moved, shown: &str| {
        let page = preview.trial(moved).to_string();
        assert!(page.contains(shown), "no {shown} in {page}");
        time_in(&page)
    };

    let moved = time_with(json!([["above", 5], ["own", 3]]), "It is 8,");
    assert_ne!(moved, at_defaults);
    assert_eq!(time_with(json!([["above", 5], ["own", 3], ["below", 1]]), "It is 9,"), moved);
    assert_eq!(time_with(json!([["above", 1], ["own", 2], ["below", 1]]), "It is 4,"), at_defaults);
    project.edit("posts/a.md", "sum + below", "sum * 10 + below");
    assert_eq!(time_in(&preview.shows("/a.html", "It is 30,")), at_defaults);
    assert_eq!(time_with(json!([["above", 5], ["own", 3]]), "It is 80,"), moved);
    assert_ne!(time_with(json!([["above", 5]]), "It is 70,"), moved);
}

#[test]
fn the_front_page_keeps_its_list_of_posts_in_a_trial() {
    let project = Project::with_post("# Another post\n");
    project
        .write("posts/index.md", cell(r#"let n = slider("n", 0..=9, 1);"#) + "It is `{rust} n`.");
    let preview = Preview::of(&project);
    let at_defaults = preview.shows("/index.html", "It is 1.");
    let trial = json!({ "post": "index", "tab": "one", "moved": [["n", 2]] });
    let moved = eventually(|| {
        let answer = preview.post("trial", trial.clone());
        if answer.contains("It is 2.") { Ok(answer) } else { Err(answer) }
    });
    let cards = |page: &str| page.matches("Another post").count();
    assert!(cards(&at_defaults) > 0);
    assert_eq!(cards(&moved), cards(&at_defaults));
}
