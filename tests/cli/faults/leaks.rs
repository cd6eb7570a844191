//! What must never reach the site.

use super::message_about;
use crate::project::{Project, Ran, cell, shared_cache};
use std::os::unix::fs::symlink;

#[track_caller]
fn assert_absent(project: &Project, folder: &str, secret: &str) {
    for (name, bytes) in project.files(folder) {
        let found = name.contains(secret) || String::from_utf8_lossy(&bytes).contains(secret);
        assert!(!found, "{secret} is in {folder}/{name}");
    }
}

#[test]
fn no_draft_unlinked_file_path_or_variable_is_published() {
    let project = Project::with_post(&[
        "---\ndate: 2026-01-01\ninputs: [secret.csv]\n---\n<!-- [x](secret.csv) -->\n\n".into(),
        cell(r#"show!(include_str!("secret.csv").len()); dbg!(file!(), std::panic::Location::caller());"#),
        "```rust,should_panic\nDVector::<f64>::zeros(2) + DVector::zeros(3)\n```\n\n".into(),
        "```rust,compile_fail\nlet x: u8 = Vector2::new(1, 2);\n```\n".into(),
    ].concat());
    let draft = "---\ntitle: HUSH\ntags: [HUSH]\nchannel: HUSH\ndate: 2026-01-01\ndraft: false\n---\n[x](HUSH.txt)\n\n";
    project
        .write("docbuild.yaml", "url: https://example.org\nchapters: [a, HUSH]\n")
        .write(
            "posts/HUSH.md",
            draft.to_string() + &cell(r#"figure("HUSH").hline("h", 1).show();"#),
        )
        .write("posts/HUSH.txt", "HUSH")
        .write("posts/secret.csv", "UNLINKED")
        .write("posts/.env", "UNLINKED")
        .write("posts/.old/b.md", "UNLINKED")
        .write("posts/a.md~", "UNLINKED")
        .write("templates/notes.txt", "UNLINKED")
        .write("refs/a.py", "# UNLINKED");
    let run =
        |command| Ran::of(project.command(command).env("TOKEN", "FROM-THE-ENVIRONMENT")).exits(0);
    run("accept");
    run("build");
    assert!(project.has("site/HUSH.txt"));
    project.edit("posts/HUSH.md", "draft: false", "draft: true");
    run("build");
    assert_absent(&project, "site", "HUSH");
    assert_absent(&project, "site", "UNLINKED");
    let paths = [project.root(), &shared_cache(), ".cargo".as_ref(), ".docbuild/".as_ref()];
    let paths = paths.map(|path| path.to_str().unwrap().to_string());
    for secret in paths.iter().map(String::as_str).chain(["FROM-THE-ENVIRONMENT"]) {
        assert_absent(&project, "site", secret);
        assert_absent(&project, "refs", secret);
    }
}

#[test]
fn no_link_brings_a_private_file_in() {
    let (project, outside) = (Project::empty(), Project::empty());
    outside.write("file.txt", "PRIVATE").write("posts/p.md", "PRIVATE");
    project.write("posts/draft.md", "---\ndraft: yes\n---\nPRIVATE").write(".env", "PRIVATE");
    let link = |to: &std::path::Path, name: &str| symlink(to, project.path(name)).unwrap();
    link(&outside.path("file.txt"), "posts/file.txt");
    link(outside.root().join("data").as_path(), "posts/folder");
    link("../.env".as_ref(), "posts/settings.txt");
    link("draft.md".as_ref(), "posts/draft.txt");
    link(&outside.path("posts/p.md"), "posts/linked-post.md");
    outside.write("data/file.txt", "PRIVATE");
    let (absolute, beside) =
        (outside.root().display(), outside.root().file_name().unwrap().display());
    let posts = [
        ("up", format!("[x](../../{beside}/file.txt)")),
        ("encoded", format!("[x](%2e%2e/%2e%2e/{beside}/file.txt)")),
        ("rooted", format!("[x](/../../{beside}/file.txt)")),
        ("absolute", format!("![x]({absolute}/file.txt)")),
        ("url", format!("[x](file://{absolute}/file.txt)")),
        ("html", format!("<img src=\"../../{beside}/file.txt\">")),
        ("symlink", "[x](file.txt)".into()),
        ("symlinked-folder", "[x](folder/file.txt)".into()),
        ("hidden", "[x](../.env)".into()),
        ("hidden-symlink", "[x](settings.txt)".into()),
        ("cache", "[x](../.docbuild/.gitignore)".into()),
        ("to-draft", "[x](draft.md)".into()),
        ("to-drafts-page", "[x](draft.html)".into()),
        ("draft-symlink", "[x](draft.txt)".into()),
    ];
    for (name, text) in &posts {
        project.write(&format!("posts/{name}.md"), text);
    }
    let ran = project.fails("build").never_says(&["PRIVATE"]);
    for name in posts.iter().map(|(name, _)| *name).chain(["linked-post"]) {
        assert!(message_about(&ran, name).starts_with("error"));
    }
    assert!(!project.has("site"));
}

#[test]
fn a_template_cannot_read_the_environment_or_a_file() {
    let project = Project::with_post("Prose.");
    project.write("secret.html", "PRIVATE");
    for text in [r#"{{ get_env(name="HOME") }}"#, r#"{% include "../secret.html" %}"#] {
        project.write("templates/footer.html", text).fails("build").says(&["footer.html"]);
    }
}

#[test]
fn a_template_cannot_be_a_link_out_of_the_project() {
    let (project, outside) = (Project::with_post("Prose."), Project::empty());
    outside.write("footer.html", "PRIVATE");
    symlink(outside.root(), project.path("templates")).unwrap();
    project.run("build").says(&["outside the project"]);
    assert!(!project.has("site"));
}

#[test]
fn a_draft_stays_private_by_every_path_to_its_file() {
    let project = Project::empty();
    project
        .write("content/draft.md", "---\ndraft: true\n---\nPRIVATE")
        .write("content/later/_metadata.yml", "draft: true")
        .write("content/later/plan.md", "PRIVATE")
        .write("content/_aside.md", "PRIVATE");
    let link = |to: &str, name: &str| symlink(to, project.path(name)).unwrap();
    link("content", "posts");
    link("draft.md", "content/soft.txt");
    link("_aside.md", "content/aside.txt");
    link("later/plan.md", "content/alias.md");
    std::fs::hard_link(project.path("content/draft.md"), project.path("content/hard.txt")).unwrap();
    let ways =
        ["soft.txt", "hard.txt", "aside.txt", "../content/draft.md", "../content/later/plan.md"];
    for (index, way) in ways.iter().enumerate() {
        project.write(&format!("content/by-{index}.md"), format!("[x]({way})"));
    }
    let ran = project.fails("build");
    for name in (0..ways.len()).map(|index| format!("by-{index}")).chain(["alias".into()]) {
        assert!(message_about(&ran, &name).starts_with("error"));
    }
    assert!(!project.has("site"));
}

#[test]
fn another_path_to_a_post_leads_to_its_page_and_not_its_source() {
    let project = Project::with_post("[b](b.txt)");
    project.write("posts/b.md", "Text. <!-- PRIVATE -->");
    symlink("b.md", project.path("posts/b.txt")).unwrap();
    project.ok("build");
    assert!(project.read("site/a.html").contains("href=\"b.html\""));
    assert_absent(&project, "site", "PRIVATE");
}

#[test]
fn a_hidden_file_stays_private_in_posts_that_are_outside_the_project() {
    let (project, outside) = (Project::empty(), Project::empty());
    outside.write("a.md", "[x](settings.txt)").write(".env", "PRIVATE");
    symlink(".env", outside.path("settings.txt")).unwrap();
    symlink(outside.root(), project.path("posts")).unwrap();
    project.fails("build").says(&["is hidden"]);
}

#[test]
fn a_folders_settings_count_as_soon_as_they_come_or_go() {
    let project = Project::with_post("Text.");
    project.write("posts/b/c/d.md", "PRIVATE").ok("build");
    project.write("posts/b/_metadata.yml", "draft: true").ok("build");
    assert_absent(&project, "site", "PRIVATE");
    std::fs::remove_file(project.path("posts/b/_metadata.yml")).unwrap();
    project.ok("build");
    project.shows("b/c/d", &["PRIVATE"]);
}

#[test]
fn a_dangling_link_that_may_have_led_to_a_post_is_reported() {
    let project = Project::with_post("Text.");
    for name in [".#a.md", "_b.md", "data.csv"] {
        symlink("gone", project.path(&format!("posts/{name}"))).unwrap();
    }
    project.ok("build");
    for name in ["b.md", "series"] {
        symlink("gone", project.path(&format!("posts/{name}"))).unwrap();
    }
    project.fails("check").says(&["posts/b.md", "posts/series", "leads nowhere"]);
}
