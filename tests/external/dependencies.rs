//! `dependencies:`, from a registry, from git and from a folder, and the lock files that pin them.

use crate::project::{Project, Ran, cell};
use crate::workbench::{Workbench, write_crate};
use crate::{WESTMERE, commit, delete_clones, git};
use std::fs::File;

const ITOA: &str = "show!(itoa::Buffer::new().format(42));";

/// Every file that the manual gives in full: a fence after a line that ends in `` `PATH`: ``.
#[test]
fn the_manual_is_a_project_that_passes() {
    let manual = include_str!("../../docs/dependencies.md");
    let opening = regex_lite::Regex::new(r"`([\w/.-]+)`:\n\n(`{3,})\w*\n").unwrap();
    let bench = Workbench::new();
    for found in opening.captures_iter(manual) {
        let rest = &manual[found.get(0).unwrap().end()..];
        bench.write(&found[1], &rest[..=rest.find(&format!("\n{}\n", &found[2])).unwrap()]);
    }
    bench.ok("accept");
    bench.ok("check").says(&["checked 2 posts; 3 tests passed"]);
    Ran::of(bench.command("check").env("DOCBUILD_RUNNER", WESTMERE)).exits(0);
    bench.ok("build");
    bench.shows("rain", &["The mean is 4.00 mm"]).shows("cooling", &["38.39"]);

    bench.edit("posts/data/rain.csv", "2.5", "3.5");
    bench.fails("build").says(&["the input data/rain.csv has changed"]);
}

#[test]
fn yaml_and_pasted_toml_mean_the_same_and_share_one_build() {
    let bench = Workbench::new();
    let ways = [
        "itoa: 1.0",
        "itoa: \"1.0\"",
        "itoa: { version: 1.0 }",
        "itoa:\n    version: 1.0 # a comment",
        "itoa = \"1.0\"",
        "itoa = { version = \"1.0\" }",
        "itoa: { version = \"1.0\" }",
    ];
    for (index, way) in ways.iter().enumerate() {
        bench.post(&format!("p{index}"), way, ITOA);
    }
    bench.ok("accept");
    assert_eq!(bench.compiled(), ["itoa", "post"]);

    let other = Project::with_post(&bench.read("posts/p0.md"));
    Ran::of(&mut bench.command_in(&other, "build")).exits(0);
    other.shows("a", &["\"42\""]);
    assert_eq!(bench.compiled(), ["post"]);
}

#[test]
fn a_post_adds_to_the_projects_crates_with_features_and_new_names() {
    let bench = Workbench::new();
    let features = "[features]\ndefault = [\"usual\"]\nusual = []\nextra = []";
    let code = r#"pub const ON: [bool; 2] = [cfg!(feature = "usual"), cfg!(feature = "extra")];"#;
    write_crate(&bench, "my lib", "my-lib", features, code);
    bench.write("docbuild.yaml", "dependencies:\n  my-lib: { path: my lib }\n");
    bench.write("posts/plain.md", cell("show!(my_lib::ON);"));
    bench.post(
        "deep/own",
        "my-lib: { path: ../../my lib, default-features: false, features: [extra] }\n  \
         whole-numbers: { package: itoa, version: 1 }",
        "show!(my_lib::ON, whole_numbers::Buffer::new().format(7));",
    );
    bench.ok("accept");
    bench.ok("build");
    bench.shows("plain", &["[true, false]"]).shows("deep/own", &["[false, true]", "\"7\""]);
    assert!(!bench.read("refs/Cargo.lock").contains("itoa"));
    assert!(bench.read("refs/deep/own.lock").contains("itoa"));
    assert!(!bench.has("refs/plain.lock") && !bench.has("my lib/Cargo.lock"));
    for (name, bytes) in bench.files("refs") {
        assert!(!String::from_utf8(bytes).unwrap().contains("project-"), "{name} names a folder");
    }
}

#[test]
fn check_needs_a_lock_file_that_fits_and_never_writes_one() {
    let bench = Workbench::new();
    bench.post("a", "itoa: \"=1.0.11\"", ITOA);
    let refused = ["refs/a.lock is missing, or does not pin", "docbuild accept", "posts/a.md:3:3"];
    bench.fails("check").says(&refused);
    assert!(!bench.has("refs"));
    bench.ok("accept");

    // A looser requirement keeps the pin, even when the lock file has Windows line endings.
    bench.edit("posts/a.md", "=1.0.11", "1").edit("refs/a.lock", "\n", "\r\n");
    let before = bench.files("refs");
    bench.ok("clean");
    bench.ok("check");
    bench.edit("posts/a.md", "\"1\"", "\"=1.0.10\"");
    bench.fails("check").says(&refused);
    assert!(bench.files("refs") == before);

    bench.edit("posts/a.md", "=1.0.10", "1");
    bench.edit("refs/a.lock", "[[package]]", "<<<<<<< HEAD\n[[package]]");
    bench.fails("check").says(&["refs/a.lock", "delete it"]);
}

#[test]
fn a_git_dependency_stays_at_its_commit_until_the_lock_file_is_deleted() {
    let (bench, repository) = (Workbench::new(), Project::empty());
    write_crate(&repository, ".", "remote", "", "pub const N: u8 = 1;");
    let url = commit(&repository);
    let first = git(&repository, "rev-parse HEAD");
    git(&repository, "tag v1");
    let pins = [("head", "branch: main"), ("tag", "tag: v1"), ("rev", &format!("rev: '{first}'"))];
    for (slug, pin) in pins {
        bench.post(slug, &format!("remote: {{ git: '{url}', {pin} }}"), "show!(remote::N);");
    }
    bench.ok("accept");

    repository.edit("src/lib.rs", "1", "2");
    commit(&repository);
    // As on another machine, where cargo has no clone yet.
    bench.declared().iter().for_each(|library| std::fs::remove_dir_all(library).unwrap());
    delete_clones(&repository);
    bench.ok("check");

    repository.edit("src/lib.rs", "2", "3");
    commit(&repository);
    for slug in ["head", "tag", "rev"] {
        std::fs::remove_file(bench.path(&format!("refs/{slug}.lock"))).unwrap();
    }
    let last = git(&repository, "rev-parse HEAD");
    let ran = bench.fails("build").never_says(&["posts/tag.md", "posts/rev.md"]);
    ran.says(&["posts/head.md", "the dependency remote has changed", &first, &last]);
    delete_clones(&repository);
}

#[test]
fn any_change_in_a_path_dependency_is_seen_and_drift_names_it() {
    let bench = Workbench::new();
    let inner = "[dependencies]\ninner = { path = \"../inner\" }\nitoa = \"1\"";
    write_crate(&bench, "outer", "outer", inner, "pub fn n() -> u8 { inner::N }");
    write_crate(&bench, "inner", "inner", "", "mod value; pub use value::N;");
    bench.write("inner/src/value.rs", "pub const N: u8 = 1;");
    // With `inputs`, the last run of the post is kept too.
    bench.post("a", "outer: { path: ../outer }\ninputs: []", "show!(outer::n());");
    bench.ok("accept");
    bench.ok("build");
    bench.compiled();

    let value = bench.path("inner/src/value.rs");
    let modified = value.metadata().unwrap().modified().unwrap();
    bench.edit("inner/src/value.rs", "1", "2");
    File::open(&value).unwrap().set_modified(modified).unwrap();
    let ran = bench.fails("build").never_says(&["dependency outer"]);
    ran.says(&["the dependency inner has changed", "the post's own code is as it was"]);
    assert_eq!(bench.compiled(), ["inner", "outer", "post"]);

    bench.edit("inner/src/value.rs", "2", "1");
    bench.ok("check");
    bench.compiled();
    bench.write("inner/notes.txt", "no part of the build").write("inner/tests/t.rs", "");
    bench.ok("check");
    assert_eq!(bench.compiled(), [""; 0]);
}

#[test]
fn a_slip_in_a_path_dependency_is_shown_and_costs_no_other_crate_a_build() {
    let bench = Workbench::new();
    write_crate(&bench, "mine", "mine", "[dependencies]\nitoa = \"1\"", "pub const N: u8 = \"\";");
    bench.post("a", "mine: { path: ../mine }", "show!(mine::N);");
    bench.fails("build").says(&["mismatched types", "mine/src/lib.rs:1:19", "posts/a.md:3:3"]);
    bench.compiled();
    bench.edit("mine/src/lib.rs", "\"\"", "1");
    bench.ok("build");
    assert_eq!(bench.compiled(), ["mine", "post"]);
}

#[test]
fn a_crate_that_a_build_script_uses_too_is_linked_as_the_post_declares_it() {
    let bench = Workbench::new();
    let code = r#"pub const FOR_SCRIPT: bool = cfg!(feature = "script");"#;
    write_crate(&bench, "both", "both", "[features]\nscript = []", code);
    let uses = "[build-dependencies]\nboth = { path = \"../both\", features = [\"script\"] }";
    write_crate(&bench, "user", "user", uses, "");
    bench.write("user/build.rs", "fn main() { assert!(both::FOR_SCRIPT) }");
    let macros = "#[proc_macro] pub fn same(code: proc_macro::TokenStream) -> proc_macro::TokenStream { code }";
    write_crate(&bench, "macros", "macros", "[lib]\nproc-macro = true", macros);
    let declared =
        "both: { path: ../both }\n  user: { path: ../user }\n  macros: { path: ../macros }";
    bench.post("a", declared, "macros::same!(both::FOR_SCRIPT)").ok("build");
    bench.shows("a", &["FOR_SCRIPT) false"]).edit(
        "macros/src/lib.rs",
        "{ code }",
        "{ \"7\".parse().unwrap() }",
    );
    bench.ok("build");
    bench.shows("a", &["FOR_SCRIPT) 7"]);
}

#[test]
fn a_lock_file_that_cannot_be_read_is_not_taken_for_a_missing_one() {
    let bench = Workbench::new();
    bench.post("a", "itoa: 1", ITOA).write("refs/Cargo.lock/in-the-way", "");
    bench.fails("build").says(&["cannot read refs/Cargo.lock"]);
    assert!(!bench.has("refs/a.lock"));
}

#[test]
fn a_dependency_gets_the_portable_maths_and_the_overflow_checks() {
    let bench = Workbench::new();
    let code = "#[inline(never)] pub fn sinh(x: f64) -> f64 { x.sinh() }\n\
                #[inline(never)] pub fn double(n: u8) -> u8 { n * 2 }";
    write_crate(&bench, "sums", "sums", "", code);
    let code = "for x in linspace(0.0, 5.0, 1000) {\n\
                    assert_eq!(sums::sinh(x), docbuild::maths::sinh(x));\n\
                }\n\
                assert!(std::panic::catch_unwind(|| sums::double(200)).is_err());";
    bench.post("a", "sums: { path: ../sums }", code).ok("build");
}

#[test]
fn a_declared_nalgebra_lives_beside_the_runtimes() {
    let bench = Workbench::new();
    let code = "let theirs = nalgebra::Matrix2::new(1.0, 2.0, 3.0, 4.0_f64);\n\
                let ours = Matrix2::from_column_slice(theirs.as_slice());\n\
                assert_ne!(std::any::Any::type_id(&theirs), std::any::Any::type_id(&ours));\n\
                show!(theirs, ours, (theirs * 0.0).exp().trace());";
    bench.post("a", "nalgebra: { version: 0.35, default-features: false, features: [std] }", code);
    bench.ok("build");
    let text = bench.text("a");
    let shown = |name| text.rsplit_once(name).unwrap().1.chars().take(24).collect::<String>();
    assert_eq!(shown("theirs ="), shown("ours ="));
    bench.shows("a", &["trace() = 2.0"]);
}

#[test]
fn mistakes_are_reported_at_the_dependency() {
    let bench = Workbench::new();
    write_crate(&bench, "fine", "fine", "", "");
    write_crate(&bench, "broken", "broken", "[dependencies", "");
    write_crate(&bench, "script", "script", "", "");
    bench.write("script/build.rs", r#"fn main() { panic!("no such C library") }"#);
    let missing = format!("gone: {{ git: 'file://{}' }}", bench.root().display());
    let mistakes = [
        ("itoa: 999", "failed to select a version for the requirement `itoa = \"^999\"`"),
        ("itoa: newest", "newest"),
        ("itoa: { version: 1, features: [fast] }", "`fast`"),
        ("itoa: { version: 1, feature: [fast] }", "`features`"),
        ("itoa: { features: [fast] }", "dependency `itoa` specified without"),
        ("lost: { path: ../lost }", "there is no crate at `../lost`"),
        ("another: { path: ../fine }", "no matching package named `another`"),
        ("broken: { path: ../broken }", "broken/Cargo.toml"),
        ("script: { path: ../script }", "no such C library"),
        (&missing, "failed to get `gone`"),
    ];
    for (declared, wanted) in mistakes {
        bench.post("a", &format!("{declared}\n  zebra: {{ path: ../fine, package: fine }}"), "1");
        bench.fails("build").says(&[wanted, "posts/a.md:3:3"]).never_says(&["--> ../"]);
    }
    delete_clones(&bench);
}
