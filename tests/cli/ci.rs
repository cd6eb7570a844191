//! What a CI job relies on: annotations, JUnit, JSON, shards, and a site that repeats.

use crate::project::{Project, REPOSITORY, Ran, cell};
use serde_json::Value;

const FAILING: &str = "```test holds\nassert!(true);\n```\n\n```test <breaks> & more\npanic!(\"100%\\n::error::forged\\x07 ##[error]too\");\n```\n";

#[test]
fn annotations_mark_the_line_in_the_repository_and_quote_posts_as_text() {
    let project = Project::empty();
    project.write("blog/posts/a,b.md", FAILING);
    let mut command = project.command("check");
    command
        .current_dir(project.path("blog"))
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_WORKSPACE", project.root());
    let ran = Ran::of(&mut command).exits(1);
    assert!(ran.stdout.starts_with("::error file=blog/posts/a%2Cb.md,line=6,col=1::test `<breaks> & more` failed: 100%25%0A::error::forged"));
    assert_eq!(ran.stdout.lines().count(), 1);
    assert!(
        !ran.stderr.lines().any(|line| line.trim_start().starts_with("::") || line.contains("##["))
    );
}

#[test]
fn junit_has_a_case_for_each_test_and_one_for_each_post() {
    let project = Project::with_post(FAILING);
    let twice = "```test holds\nassert!(true);\n```\n\n```test holds\nassert!(false);\n```\n";
    project
        .write("posts/b.md", twice)
        .write("posts/c.md", cell("1"))
        .fails("check --junit out/results.xml");
    let xml = project.read("out/results.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let cases: Vec<_> = cases
        .map(|case| {
            (
                case.attribute("name").unwrap(),
                case.children().any(|child| child.has_tag_name("failure")),
            )
        })
        .collect();
    let wanted = [
        ("posts/a.md: holds", false),
        ("posts/a.md: <breaks> & more", true),
        ("posts/a.md: it runs, and matches what is stored", false),
        ("posts/b.md: holds", false),
        ("posts/b.md: holds (2)", true),
        ("posts/b.md: it runs, and matches what is stored", false),
        ("posts/c.md: it runs, and matches what is stored", true),
    ];
    assert_eq!(cases, wanted);
}

#[test]
fn a_report_replaces_an_earlier_report_and_no_other_file() {
    let project = Project::with_post("My only copy.");
    project.write("posts/b.md", "Text.").write("data.xml", "<?xml version=\"1.0\"?>");
    std::os::unix::fs::symlink("posts/a.md", project.path("link.xml")).unwrap();
    let before = project.files("");
    for file in ["posts/a.md", "data.xml", "link.xml"] {
        for command in ["build", "check", "accept", "twins"] {
            let ran = project.run(&format!("{command} --junit {file} posts/b.md"));
            ran.exits(2).says(&[file, "would be lost"]);
        }
    }
    project.run("check --junit posts/new.md").exits(2).says(&["the name of a post"]);
    assert!(project.files("") == before);
    project.write("results.xml", "").ok("check --junit results.xml");
    project.ok("check posts/b.md --junit results.xml");
    assert!(!project.read("results.xml").contains("a.md"));
}

#[test]
fn json_is_all_of_standard_output_even_when_the_command_cannot_start() {
    let project = Project::with_post(FAILING);
    let ran =
        Ran::of(project.command("check --format json").env("GITHUB_ACTIONS", "true")).exits(1);
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    insta::assert_snapshot!(serde_json::to_string_pretty(&report).unwrap());
    let refused: Value =
        serde_json::from_str(&project.run("check absent --format json").exits(2).stdout).unwrap();
    assert_eq!((&refused["ok"], &refused["status"]), (&false.into(), &2.into()));
}

#[test]
fn shards_are_disjoint_complete_and_stable() {
    let project = Project::empty();
    for index in 0..20 {
        project.write(&format!("posts/p{index}.md"), "Text.");
    }
    let shards = || {
        [1, 2, 3].map(|index| {
            let report: Value = serde_json::from_str(
                &project.ok(&format!("check --shard {index}/3 --format json")).stdout,
            )
            .unwrap();
            report["posts"]
                .as_array()
                .unwrap()
                .iter()
                .map(|post| post["slug"].as_str().unwrap().to_string())
                .collect::<Vec<_>>()
        })
    };
    let before = shards();
    let all: std::collections::BTreeSet<_> = before.iter().flatten().collect();
    assert!(
        all.len() == 20
            && before.concat().len() == 20
            && before.iter().all(|shard| !shard.is_empty())
    );
    project.write("posts/a new one.md", "Text.");
    assert_eq!(
        shards().map(|shard| shard
            .into_iter()
            .filter(|slug| slug.starts_with('p'))
            .collect::<Vec<_>>()),
        before
    );
    project.run("check --shard 4/3").exits(2);

    project.write("refs/gone.record", "");
    let failures =
        (1..=3).filter(|index| project.run(&format!("check --shard {index}/3")).status == Some(1));
    assert_eq!(failures.count(), 1);
}

#[test]
fn check_runs_every_post_again_and_writes_only_its_cache() {
    let project = Project::with_post(&cell("1.5"));
    project.fails("check").says(&["no record"]);
    assert!(!project.has("site") && !project.has("refs"));
    project.ok("accept");
    project.ok("posts/");
    project
        .ok("check --timings")
        .says(&["running", "by cell", "posts/a.md:1"])
        .never_says(&["compiling"]);
    assert_eq!(project.read(".docbuild/.gitignore"), "*\n");
}

#[test]
fn a_prose_edit_compiles_and_runs_nothing_even_in_another_folder() {
    let project = Project::with_post(&format!(
        "Before.\n\n{}```test old\nassert!(x > 0);\n```\n",
        cell("//| label: one\nlet x = 2;")
    ));
    project.ok("posts/ --timings").says(&["compiling", "running"]);
    let moved = Project::copy_of(project.root(), &["posts", ".docbuild"]);
    moved
        .edit("posts/a.md", "Before.", "After,\n\nand more.")
        .edit("posts/a.md", "test old", "test new")
        .edit("posts/a.md", "label: one", "echo: false");
    moved.ok("posts/ --timings").never_says(&["compiling", "running"]);
    moved.shows("a", &["After, and more.", "new passed"]);
}

#[test]
fn two_builds_from_clean_give_the_same_site() {
    let build = |zone, locale| {
        let project = Project::copy_of(REPOSITORY, &["posts", "refs", "docbuild.yaml"]);
        Ran::of(project.command("posts/").env("TZ", zone).env("LC_ALL", locale)).exits(0);
        project.files("site")
    };
    let (first, second) = (build("UTC", "C"), build("Pacific/Kiritimati", "tr_TR.UTF-8"));
    assert!(first.len() > 30 && first == second);
}
