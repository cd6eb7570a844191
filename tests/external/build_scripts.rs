//! Crates with build scripts: what they read is watched, and what they build is found.

use crate::project::{Project, Ran};
use crate::workbench::{Workbench, write_crate};
use crate::{commit, delete_clones};
use std::process::Command;

/// Writes the crate `made`, whose `TEXT` is the `text` that this code of its build script binds.
fn write_made(project: &Project, folder: &str, script: &str) {
    let code = r#"pub const TEXT: &str = include_str!(concat!(env!("OUT_DIR"), "/text"));"#;
    write_crate(project, folder, "made", "", code);
    let save = r#"std::fs::write(std::env::var("OUT_DIR").unwrap() + "/text", text).unwrap();"#;
    project.write(&format!("{folder}/build.rs"), format!("fn main() {{ {script} {save} }}"));
}

#[test]
fn what_a_build_script_reads_is_watched() {
    let bench = Workbench::new();
    let script = r#"
        println!("cargo::rerun-if-changed=parts\ncargo::rerun-if-env-changed=WORD");
        let parts = std::fs::read_dir("parts").unwrap().count();
        let text = format!("{parts} {}", std::env::var("WORD").unwrap_or("parts".into()));"#;
    write_made(&bench, "made", script);
    bench.write("made/parts/one", "");
    bench.post("a", "made: { path: ../made }", "show!(made::TEXT);");
    bench.ok("build");
    bench.shows("a", &["1 parts"]).write("made/parts/two", "");
    bench.ok("build");
    bench.shows("a", &["2 parts"]);
    Ran::of(bench.command("build").env("WORD", "pieces")).exits(0);
    bench.shows("a", &["2 pieces"]);
}

#[test]
fn a_crate_that_changes_while_it_is_built_can_serve_two_posts() {
    let bench = Workbench::new();
    write_crate(&bench, "restless", "restless", "", "pub const N: u8 = 1;");
    bench.write("restless/build.rs", r#"fn main() { std::fs::write("stamp", "").unwrap() }"#);
    for slug in ["a", "b"] {
        bench.post(slug, "restless: { path: ../restless }", "show!(restless::N);");
    }
    bench.ok("build");
    assert_eq!(bench.compiled(), ["build_script_build", "post", "restless"]);
}

#[test]
fn a_change_to_any_file_that_a_build_script_may_read_fails_check() {
    // What the script says that it reads, and what it reads.
    let ways = [
        ("cargo::rerun-if-changed=../data/k", "../data/k"),
        ("cargo:rerun-if-changed=../data", "../data/.hidden"),
        ("cargo::rerun-if-changed=../data", "../data/target/k"),
        ("cargo::rerun-if-changed=../data", "../data/linked/k"),
        ("", "k"),
    ];
    let bench = Workbench::new();
    bench.write("elsewhere/k", "").write("data/k", "");
    std::os::unix::fs::symlink("../elsewhere", bench.path("data/linked")).unwrap();
    bench.post("a", "made: { path: ../made }", "show!(made::TEXT);");
    for (directive, file) in ways {
        let script =
            format!("println!({directive:?}); let text = std::fs::read({file:?}).unwrap();");
        write_made(&bench, "made", &script);
        bench.write(&format!("made/{file}"), "old").ok("accept");
        bench.compiled();
        bench.ok("check");
        assert_eq!(bench.compiled(), [""; 0], "{file}");
        bench.write(&format!("made/{file}"), "new");
        bench.fails("check").says(&["the dependency made has changed"]);
    }
}

#[test]
fn a_crate_settles_though_it_holds_the_project_and_writes_its_own_source() {
    let bench = Workbench::new();
    write_crate(&bench, ".", "mine", "", "mod made; pub use made::N;");
    bench.write(
        "build.rs",
        r#"fn main() { std::fs::write("src/made.rs", "pub const N: u8 = 1;").unwrap() }"#,
    );
    bench.post("a", "mine: { path: .. }", "show!(mine::N);").ok("accept");
    bench.ok("build");
    bench.compiled();
    bench.ok("check");
    assert_eq!(bench.compiled(), [""; 0]);
}

#[test]
fn a_variable_that_a_fetched_crate_is_built_with_is_watched() {
    let (bench, repository) = (Workbench::new(), Project::empty());
    let script = r#"println!("cargo::rerun-if-env-changed=WORD");
        let text = std::env::var("WORD").unwrap_or("unset".into());"#;
    write_made(&repository, ".", script);
    write_crate(&bench, "mine", "mine", "", "");
    let declared =
        format!("made: {{ git: '{}' }}\n  mine: {{ path: ../mine }}", commit(&repository));
    bench.post("a", &declared, "show!(made::TEXT);").ok("accept");
    // This build does not run the script again, so cargo does not repeat what it watches.
    bench.write("mine/src/lib.rs", "pub struct New;").ok("check");
    Ran::of(bench.command("check").env("WORD", "set")).exits(1).says(&["drift"]);
    delete_clones(&repository);
}

const CALLS_C: &str = r#"unsafe extern "C" { pub safe fn answer() -> i32; }"#;
const C: &str = "int answer(void) { return 42; }";

#[test]
fn a_shared_library_that_a_build_script_makes_is_found() {
    let bench = Workbench::new();
    write_crate(&bench, "sys", "sys", "", CALLS_C);
    bench.write("sys/answer.c", C).write(
        "sys/build.rs",
        r#"fn main() {
            let out = std::env::var("OUT_DIR").unwrap();
            let flags = ["-shared", "-fPIC", "answer.c", "-o", &format!("{out}/libanswer.so")];
            assert!(std::process::Command::new("cc").args(flags).status().unwrap().success());
            println!("cargo::rustc-link-search=native={out}\ncargo::rustc-link-lib=dylib=answer");
        }"#,
    );
    bench.post("a", "sys: { path: ../sys }", "show!(sys::answer());").ok("accept");
    bench.ok("build");
    bench.shows("a", &["answer() = 42"]).edit("sys/answer.c", "42", "43");
    bench.fails("check").says(&["was 42", "43"]);
}

#[test]
fn a_shared_library_that_is_gone_is_named() {
    let bench = Workbench::new();
    write_crate(&bench, "sys", "sys", "", CALLS_C);
    let folder = bench.path("c");
    let link =
        format!("cargo::rustc-link-search={}\ncargo::rustc-link-lib=answer", folder.display());
    bench
        .write("sys/build.rs", format!("fn main() {{ println!({link:?}) }}"))
        .write("c/answer.c", C);
    let mut cc = Command::new("cc");
    Ran::of(cc.args(["-shared", "-fPIC", "answer.c", "-o", "libanswer.so"]).current_dir(folder))
        .exits(0);
    bench.post("a", "sys: { path: ../sys }", "show!(sys::answer());").ok("accept");
    std::fs::remove_file(bench.path("c/libanswer.so")).unwrap();
    bench.fails("check").says(&["could not start", "libanswer.so"]).never_says(&["`exit`"]);
}

#[test]
fn a_crate_of_any_type_that_rust_can_link_runs() {
    let bench = Workbench::new();
    for types in [r#""dylib""#, r#""cdylib", "rlib""#, r#""lib", "staticlib""#] {
        let code = "#[inline(never)] pub fn n() -> u8 { 7 }";
        write_crate(&bench, "mine", "mine", &format!("[lib]\ncrate-type = [{types}]"), code);
        bench.post("a", "mine: { path: ../mine }", "show!(mine::n());").ok("build");
        bench.shows("a", &["n() = 7"]);
    }
}
