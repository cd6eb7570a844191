//! Posts that misbehave, faults around a build, and the promises of `docs/reliability.md`.

mod cache;
mod cached_cells;
mod disks;
mod kills;
mod leaks;
mod limits;
mod misbehaving;
mod purity;

use crate::project::{Project, Ran};
use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

/// docbuild, started by a shell after `setup`, which may end in a wrapper such as `exec nice`.
fn after(project: &Project, setup: &str, arguments: &str) -> Command {
    let plain = project.command(arguments);
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{setup} \"$0\" \"$@\"")]).arg(plain.get_program());
    command.args(plain.get_args()).current_dir(project.root());
    for (name, value) in plain.get_envs() {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    command
}

/// Waits for `condition`. The deadline only turns a hang into a failure.
#[track_caller]
fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(300), "never: {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Whether a command with `--timings` ran any post.
fn ran_a_post(ran: &Ran) -> bool {
    ran.stderr.lines().any(|line| line.ends_with("ms  running"))
}

/// The one message about `posts/SLUG.md`.
#[track_caller]
fn message_about<'a>(ran: &'a Ran, slug: &str) -> &'a str {
    let place = format!("--> posts/{slug}.md");
    let about: BTreeSet<_> =
        ran.stderr.split("\n\n").filter(|text| text.contains(&place)).collect();
    assert_eq!(about.len(), 1, "messages about {slug} in:\n{}", ran.stderr);
    about.first().unwrap()
}

/// Files by their paths.
type Files = BTreeMap<String, Vec<u8>>;

#[track_caller]
fn assert_same(found: &Files, wanted: &Files, when: &str) {
    let names: BTreeSet<_> = found.keys().chain(wanted.keys()).collect();
    let odd: Vec<_> =
        names.into_iter().filter(|name| found.get(*name) != wanted.get(*name)).collect();
    assert!(odd.is_empty(), "{when}, these differ: {odd:?}");
}

/// Writes one of two editions of a small site. They have the same code, and differ in their data,
/// their prose, and in which posts, tags and linked files they have.
fn write_edition(project: &Project, edition: usize) {
    let _ = std::fs::remove_dir_all(project.path("posts"));
    let code = r#"let n: usize = std::fs::read_to_string("n.txt")?.parse()?;
for i in 0..300 { println!("{}", i * n) }
figure("Steps").line("n", 0..n, 0..n).show();"#;
    project.write("posts/n.txt", (edition + 2).to_string());
    project.write("posts/reads.md", format!("```rust\n//| echo: false\n{code}\n```\n"));
    project.write("posts/pure.md", format!("Edition {edition} of `{{rust}} 6 * 7`."));
    project.write(&format!("posts/only/{edition}/file.txt"), "linked");
    let text = format!("---\ntags: [t{edition}]\n---\nSee [the file](file.txt).");
    project.write(&format!("posts/only/{edition}/post.md"), text);
    project.write("site/CNAME", "the author's own");
}

/// A project at an edition, which `command` has been run in.
fn edition_after(command: &str, edition: usize) -> Project {
    let project = Project::empty();
    write_edition(&project, edition);
    project.ok(command);
    project
}

/// What a build from nothing makes of an edition.
fn clean_site(edition: usize) -> &'static Files {
    static SITES: [OnceLock<Files>; 2] = [const { OnceLock::new() }; 2];
    SITES[edition].get_or_init(|| edition_after("build", edition).files("site"))
}
