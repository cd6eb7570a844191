//! The same bits everywhere. docs/same-bits.md gives the method and the results.
//!
//! `same_bits/probe.md` is a post that calls every maths function and compares constant with
//! run-time arguments itself. Its record, made here, must then hold wherever else it runs.

use crate::WESTMERE;
use crate::project::{Project, REPOSITORY, Ran, cell};
use object::{Object, ObjectSymbol};
use std::collections::BTreeMap;
use std::process::Command;
use std::sync::LazyLock;

const PROBE: &str = include_str!("same_bits/probe.md");
const ACCURACY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/external/same_bits/accuracy.py");

/// The calls that Rust's library puts together from several rounded steps.
const NOT_CORRECTLY_ROUNDED: [&str; 5] =
    ["std.acosh", "std.asinh", "std.atanh", "std.log", "std.powi"];

/// A project with the probe as `f64` and as `f32`.
pub fn probe_posts() -> Project {
    let project = Project::empty();
    for (float, module, suffix) in [("f64", "maths", ""), ("f32", "maths::single", "f")] {
        let precision = cell(&format!(
            "type F = {float};\nuse docbuild::{module} as ours;\n\
             macro_rules! c_name {{ ($name:literal) => {{ concat!($name, {suffix:?}) }} }}"
        ));
        project.write(&format!("posts/{float}.md"), precision + PROBE);
    }
    project
}

/// A copy of a project in which both probes are compiled and accepted.
pub fn probes() -> Project {
    static ACCEPTED: LazyLock<BTreeMap<String, Vec<u8>>> = LazyLock::new(|| {
        let project = probe_posts();
        Ran::of(project.command("accept").env_remove("SAMPLE")).exits(0);
        project.files("")
    });
    let project = Project::empty();
    for (name, bytes) in ACCEPTED.iter() {
        project.write(name, bytes);
        crate::make_executable(&project.path(name));
    }
    project
}

#[test]
fn constant_and_run_time_arguments_agree_for_every_export() {
    let project = probes();
    project.ok("build");
    let pages = ["f64", "f32"].map(|float| project.text(float));
    let probed = |page: &str, name: &str| {
        let line = format!(r"\b{name}: 101600 at run time, 128 constant");
        regex_lite::Regex::new(&line).unwrap().is_match(page)
    };
    for name in docbuild::maths::EXPORTED {
        let double = name.trim_end_matches('f').replace("f_stret", "_stret");
        let page = if double == *name { &pages[0] } else { &pages[1] };
        assert!(probed(page, &double), "{name} has no probe");
    }
}

#[test]
fn a_post_takes_no_maths_from_the_c_library() {
    let cache = probes().files(".docbuild");
    let programs: Vec<_> = cache.iter().filter(|(name, _)| name.ends_with("/program")).collect();
    assert_eq!(programs.len(), 2);
    for (_, bytes) in programs {
        let program = object::File::parse(&bytes[..]).unwrap();
        let imports = program.dynamic_symbols().filter(|symbol| symbol.is_undefined());
        let imports: Vec<_> = imports.map(|symbol| symbol.name().unwrap()).collect();
        assert!(imports.contains(&"malloc"), "{imports:?}");
        for name in docbuild::maths::EXPORTED {
            assert!(!imports.contains(name), "{name} comes from the C library");
        }
    }
}

#[test]
fn the_emulated_processor_has_no_fma() {
    let project = Project::with_post(&cell(r#"show!(is_x86_feature_detected!("fma"));"#));
    Ran::of(project.command("build").env("DOCBUILD_RUNNER", WESTMERE)).exits(0);
    project.shows("a", &["= false"]);
}

#[test]
fn a_processor_without_fma_gives_the_same_bits() {
    Ran::of(probes().command("check").env("DOCBUILD_RUNNER", WESTMERE)).exits(0);
}

#[test]
fn our_own_posts_pass_on_a_processor_without_fma() {
    let project = Project::copy_of(REPOSITORY, &["docbuild.yaml", "posts", "refs"]);
    Ran::of(project.command("check").env("DOCBUILD_RUNNER", WESTMERE)).exits(0);
}

const HOSTILE_FLAGS: &str = "-Ctarget-cpu=haswell -Copt-level=0 -Cpanic=abort \
    -Coverflow-checks=off -Cllvm-args=-fp-contract=fast -Cllvm-args=-enable-no-nans-fp-math";

const HOSTILE_CONFIG: &str = r#"
[build]
rustflags = ["-Ctarget-cpu=haswell"]
target = "wasm32-unknown-unknown"
target-dir = "elsewhere"
rustc-wrapper = "false"
incremental = true

[target.'cfg(all())']
rustflags = ["-Ctarget-feature=+fma,+avx2", "-Cllvm-args=-fp-contract=fast"]

[profile.release]
lto = "fat"
panic = "abort"

[profile.release.package."*"]
opt-level = 0
overflow-checks = false
debug-assertions = true

[profile.docbuild]
lto = "thin"
panic = "abort"
"#;

#[test]
fn hostile_flags_and_cargo_settings_change_nothing() {
    let project = probes();
    project.ok("clean");
    // Cargo always reads the settings in its home. This one shares the user's crates.
    project.write(".cargo/config.toml", HOSTILE_CONFIG);
    std::os::unix::fs::symlink(
        crate::cargo_home().join("registry"),
        project.path(".cargo/registry"),
    )
    .unwrap();
    let encoded = HOSTILE_FLAGS.replace(' ', "\x1f");
    let hostile = [
        ("RUSTFLAGS", HOSTILE_FLAGS),
        ("CARGO_ENCODED_RUSTFLAGS", &encoded),
        ("CARGO_BUILD_RUSTFLAGS", HOSTILE_FLAGS),
        ("CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUSTFLAGS", HOSTILE_FLAGS),
        ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0"),
        ("CARGO_PROFILE_RELEASE_LTO", "fat"),
        ("CARGO_PROFILE_DOCBUILD_PANIC", "abort"),
        ("CARGO_PROFILE_DOCBUILD_LTO", "fat"),
        ("RUSTC_WRAPPER", "false"),
        // Were any of those flags obeyed, this processor would meet an instruction that it lacks.
        ("DOCBUILD_RUNNER", WESTMERE),
    ];
    let cache = project.path("cache");
    let mut check = project.command("check");
    check.envs(hostile).env("DOCBUILD_CACHE", &cache).env("CARGO_HOME", project.path(".cargo"));
    Ran::of(&mut check).exits(0);
    assert!(cache.exists() && !project.has("elsewhere"));
}

/// Compares the special cases and `SAMPLE` random ones, which is 500 unless it is set.
#[test]
fn results_are_correctly_rounded_by_mpmath() {
    let project = probes();
    std::fs::create_dir(project.path("samples")).unwrap();
    let sample = std::env::var("SAMPLE").unwrap_or("500".into());
    Ran::of(project.command("check").env("SAMPLE", sample)).exits(0);
    let judged = Ran::of(Command::new("python3").arg(ACCURACY).arg(project.path("samples")));
    let report = judged.exits(0).stdout;
    println!("function, compared, not correctly rounded, largest error in ULPs, where\n{report}");

    assert_eq!(report.lines().count(), 2 * 38);
    for line in report.lines() {
        let [file, compared, wrong] = line.split(' ').collect::<Vec<_>>()[..3] else { panic!() };
        let (function, _) = file.rsplit_once('.').unwrap();
        assert!(compared.parse::<usize>().unwrap() > 500, "{line}");
        assert_eq!(wrong != "0", NOT_CORRECTLY_ROUNDED.contains(&function), "{line}");
    }
}
