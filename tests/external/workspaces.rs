//! A post runs the code that `cargo run` would in the author's own Cargo workspace.

use crate::project::{Project, Ran, cell};
use crate::workbench::{Workbench, write_crate};
use std::process::Command;

const DECLARED: &str = "model: { path: ../code/model }";
const SHOW: &str = "show!(model::text());";
const PATCH: &str = "[patch.crates-io]\nitoa = { path = \"fork\" }\n";

/// The workspace `code`, whose member `model` writes 42 with itoa; and a fork of itoa that lies.
fn workspace() -> Workbench {
    let bench = Workbench::new();
    bench.write("code/Cargo.toml", "[workspace]\nmembers = [\"model\"]\nexclude = [\"fork\"]\n");
    let code = "pub fn text() -> String { itoa::Buffer::new().format(42).to_string() }";
    write_crate(&bench, "code/model", "model", "[dependencies]\nitoa = \"1\"", code);
    bench.write("code/model/src/main.rs", "fn main() { print!(\"{}\", model::text()) }");
    let fork = "pub struct Buffer; impl Buffer { pub fn new() -> Self { Buffer }\n\
                pub fn format(&self, _: i32) -> &str { \"forked\" } }";
    write_crate(&bench, "code/fork", "itoa", "", fork);
    bench.edit("code/fork/Cargo.toml", "0.1.0", "1.0.11");
    bench.post("a", DECLARED, SHOW);
    bench
}

fn cargo(project: &Project, arguments: &str) -> String {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(arguments.split(' ')).current_dir(project.path("code/model"));
    Ran::of(cargo.env("CARGO_TARGET_DIR", project.path("built"))).exits(0).stdout
}

fn append(project: &Project, name: &str, text: &str) {
    let before = if project.has(name) { project.read(name) } else { String::new() };
    project.write(name, before + text);
}

#[test]
fn every_way_to_put_a_fork_in_a_crates_place_is_obeyed() {
    let ways = [
        ("code/Cargo.toml", PATCH),
        ("code/Cargo.toml", "[patch.crates-io]\nmine = { path = \"fork\", package = \"itoa\" }\n"),
        ("code/Cargo.toml", "[replace]\n\"itoa:1.0.11\" = { path = \"fork\" }\n"),
        ("code/.cargo/config.toml", PATCH),
        ("code/.cargo/local.toml", PATCH),
        (".cargo/config.toml", "paths = [\"code/fork\"]\n"),
    ];
    for (file, setting) in ways {
        let bench = workspace();
        bench.write(
            "code/.cargo/config.toml",
            "include = [{ path = \"local.toml\", optional = true }]\n",
        );
        bench.edit("code/model/Cargo.toml", "\"1\"", "\"=1.0.11\"").ok("accept");
        append(&bench, file, setting);
        bench.fails("check").says(&["drift", "forked"]);
        assert_eq!(cargo(&bench, "run --quiet"), "forked", "{setting}");
        bench.ok("accept");
        bench.edit("code/fork/src/lib.rs", "forked", "edited");
        bench.fails("check").says(&["edited", "the dependency itoa has changed"]);
        bench.edit(file, setting, "");
        cargo(&bench, "check");
        bench.fails("check").says(&["drift", "42"]);
    }
}

#[test]
fn a_patch_wins_over_a_newer_version_that_refs_pins_unless_cargo_leaves_it_unused() {
    let bench = workspace();
    bench.ok("accept");
    append(&bench, "code/Cargo.toml", PATCH);
    bench.fails("check").says(&["forked"]);

    bench.edit("code/Cargo.toml", PATCH, "");
    cargo(&bench, "generate-lockfile");
    append(&bench, "code/Cargo.toml", PATCH);
    let theirs = cargo(&bench, "run --quiet");
    bench.ok("accept");
    bench.ok("build");
    bench.shows("a", &[&format!("text() = \"{theirs}\"")]);
}

#[test]
fn the_workspace_around_the_project_patches_a_crate_from_a_registry() {
    let bench = workspace();
    append(&bench, "code/Cargo.toml", PATCH);
    let post = cell("show!(itoa::Buffer::new().format(1));");
    bench.write("code/docs/posts/a.md", format!("---\ndependencies:\n  itoa: 1\n---\n{post}"));
    bench.ok("build code/docs/posts");
    assert!(bench.read("code/docs/site/a.html").contains("forked"));
}

#[test]
fn the_workspaces_lock_file_chooses_the_versions() {
    let bench = workspace();
    let version = |bench: &Workbench| {
        let lock = bench.read("refs/a.lock");
        lock.split_once("name = \"itoa\"\nversion = \"").unwrap().1[..6].to_string()
    };
    cargo(&bench, "update itoa --precise 1.0.10");
    bench.ok("accept");
    assert_eq!(version(&bench), "1.0.10");

    // An update that moves no number is no reason to fail.
    cargo(&bench, "update itoa --precise 1.0.11");
    bench.compiled();
    bench.ok("check");
    assert_eq!(
        (bench.compiled(), version(&bench)),
        (vec!["itoa".into(), "model".into(), "post".into()], "1.0.10".into())
    );
    bench.ok("build");
    assert_eq!(version(&bench), "1.0.11");

    // Where the workspace's lock file is not committed, the one in refs stands for it.
    std::fs::remove_file(bench.path("code/Cargo.lock")).unwrap();
    bench.ok("check");
    assert_eq!(bench.compiled(), [""; 0]);
}

#[test]
fn a_crate_behind_a_symbolic_link_is_in_its_real_workspace() {
    let bench = workspace();
    append(&bench, "code/Cargo.toml", PATCH);
    std::os::unix::fs::symlink("code/model", bench.path("linked")).unwrap();
    let declared = "model: { path: ../linked }\n  itoa: { path: ../code/fork }";
    bench.post("a", declared, SHOW).ok("build");
    bench.shows("a", &["forked"]);
}

#[test]
fn two_workspaces_may_set_a_variable_differently_until_a_crate_reads_it() {
    let bench = Workbench::new();
    for name in ["one", "two"] {
        write_crate(&bench, name, name, "", "");
        bench.write(
            &format!("{name}/.cargo/config.toml"),
            "[env]\nCARGO_HERE = { value = '', relative = true }",
        );
    }
    bench.post("a", "one: { path: ../one }\n  two: { path: ../two }", "1").ok("build");
    bench.write("two/src/lib.rs", r#"pub const HERE: &str = env!("CARGO_HERE");"#);
    bench.fails("build").says(&["disagree on `env.CARGO_HERE`"]);
}

#[test]
fn two_workspaces_that_disagree_are_an_error() {
    let bench = workspace();
    append(&bench, "code/Cargo.toml", PATCH);
    write_crate(&bench, "other", "other", PATCH, "");
    bench.post("a", &format!("{DECLARED}\n  other: {{ path: ../other }}"), SHOW);
    let said = "code/Cargo.toml and other/Cargo.toml disagree on `patch.crates-io.itoa`";
    bench.fails("build").says(&[said, "posts/a.md:"]);
}

#[test]
fn cargos_settings_count_by_where_the_crate_is_and_never_by_where_the_cache_is() {
    let bench = Workbench::new();
    let code = r#"pub const SET: [Option<&str>; 2] = [option_env!("NEAR"), option_env!("FAR")];"#;
    write_crate(&bench, "mine", "mine", "", code);
    bench.write(".cargo/config.toml", "[env]\nNEAR = \"near\"");
    bench.tools.write(".cargo/config.toml", "[env]\nFAR = \"far\"");
    bench.post("a", "mine: { path: ../mine }", "show!(mine::SET);").ok("build");
    bench.shows("a", &["[Some(\"near\"), None]"]).edit(".cargo/config.toml", "near", "nearer");
    bench.ok("build");
    bench.shows("a", &["nearer"]);
}
