//! Finding the project, exit statuses, and the small commands.

use crate::project::{Project, Ran, cell};

#[test]
fn every_way_to_name_a_post_finds_the_same_project() {
    let project = Project::empty();
    project.write("posts/sub/a.md", cell("6 * 7"));
    for (folder, arguments) in [
        ("", ""),
        ("", "build posts"),
        ("", "."),
        ("", "posts/sub/a.md"),
        ("posts", "."),
        ("posts/sub", "a.md"),
        ("posts/sub", ""),
    ] {
        Ran::of(project.command(arguments).current_dir(project.path(folder))).exits(0);
        project.shows("sub/a", &["42"]);
        std::fs::remove_dir_all(project.path("site")).unwrap();
    }
}

#[test]
fn a_post_in_a_bare_folder_builds_beside_itself() {
    let project = Project::empty();
    project.write("notes/a.md", "# Alone\n").ok("notes/a.md");
    project.write("notes/site/mine.md", "Not a post.").ok("notes").says(&["built 1 post"]);
    assert!(project.has("notes/site/a.html") && project.has("notes/site/index.html"));
}

#[test]
fn a_command_that_cannot_start_exits_with_2() {
    let project = Project::empty();
    project.run("").exits(2).says(&["`posts`", "docbuild init"]);
    project.run("chekc").exits(2).says(&["did you mean `check`"]);
    project.run("--no-such-flag").exits(2);
    project.write("posts/notes.txt", "").run("posts/").exits(2).says(&["no posts"]);
    project.write("posts/a.md", "Text.").write("docbuild.yaml", "titel: x\nurl: example.org\n");
    project.run("check").exits(2).says(&[
        "docbuild.yaml:1:1",
        "did you mean `title`",
        "docbuild.yaml:2:1",
    ]);
}

#[test]
fn a_new_project_and_a_new_post_build_and_check_at_once() {
    let project = Project::empty();
    project.write(".gitignore", "mine\n").ok("init").says(&["kept your .gitignore"]);
    assert_eq!(project.read(".gitignore"), "mine\n");
    let path = project.ok("new '\"Newton\": a look at #2 / C++'").stdout;
    assert_eq!(path, "posts/newton-a-look-at-2-c.md\n");
    project.ok("check").never_says(&["note"]);
    project.ok("posts/");
    project
        .shows("newton-a-look-at-2-c", &["\"Newton\": a look at #2 / C++"])
        .shows("halving", &["matches its record"]);
    project.run("new 'Newton, a look at 2 C'").exits(2).says(&["already exists"]);
}

const SOURCE: &str = "--git git@example.org:tools/docbuild.git --rev 1a2b3c4";

fn yaml(project: &Project, name: &str) -> serde_yaml::Value {
    serde_yaml::from_str(&project.read(name)).unwrap()
}

#[test]
fn the_workflow_pins_rust_and_docbuild_and_needs_no_settings() {
    let project = Project::empty();
    let said = project.ok(&format!("init {SOURCE}")).never_says(&["= note"]);
    said.says(&["docbuild at commit 1a2b3c4 of https://example.org/tools/docbuild.git"]);
    let name = ".github/workflows/docbuild.yml";
    let pins = &yaml(&project, name)["env"];
    let rust = pins["RUSTUP_TOOLCHAIN"].as_str().unwrap();
    assert_eq!(rust.split('.').filter_map(|part| part.parse::<u32>().ok()).count(), 3);
    assert_eq!(pins["DOCBUILD_GIT"], "https://example.org/tools/docbuild.git");
    assert_eq!((&pins["DOCBUILD_REV"], &pins["PUBLISH"]), (&"1a2b3c4".into(), &"false".into()));
    for moving in ["stable", "latest", "vars.", "secrets.", "DOCBUILD_CACHE"] {
        assert!(!project.read(name).contains(moving), "{moving}");
    }
    project.run("init --git https://example.org/d.git --rev main").exits(2).says(&["can move"]);
    project.run("init --git ../docbuild").exits(2).says(&["a whole URL"]);
    project
        .run("init --git https://me:secret@example.org/d.git")
        .exits(2)
        .says(&["leave the login out"]);
    project.run("init --pages").exits(2).says(&["the workflow exists", name]);
}

#[test]
fn the_workflow_of_a_sub_folder_goes_to_the_root_of_the_repository() {
    let project = Project::empty();
    project.write(".git/HEAD", "").ok(&format!("init 'docs/my \"notes\"' --pages {SOURCE}"));
    assert!(!project.has("docs/my \"notes\"/.github"));
    let workflow = yaml(&project, ".github/workflows/docbuild.yml");
    let check = &workflow["jobs"]["check"];
    assert_eq!(check["defaults"]["run"]["working-directory"], "docs/my \"notes\"");
    let steps = check["steps"].as_sequence().unwrap();
    assert_eq!(steps.last().unwrap()["with"]["path"], "docs/my \"notes\"/site");
    assert_eq!(workflow["env"]["PUBLISH"], "true");

    project
        .ok("init 'docs/my \"notes\"'")
        .says(&["kept your ../../.github/workflows/docbuild.yml"]);
    project.ok("init book").says(&["wrote ../.github/workflows/docbuild-book.yml"]);
    assert_eq!(project.files(".github").len(), 2);
}

#[test]
fn help_version_completions_and_clean() {
    let project = Project::with_post("Text.");
    insta::assert_snapshot!(project.ok("--help").stdout);
    project.ok("--version").says(&[env!("CARGO_PKG_VERSION")]);
    project.ok("completions bash").says(&["accept", "--prune"]);
    project.ok("posts/");
    project.ok("clean");
    assert!(!project.has(".docbuild") && project.has("site/a.html"));
}
