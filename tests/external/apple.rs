//! Posts are compiled for Apple's processors here, and never linked or run. What they would call
//! is read from their object files.

use crate::project::{Project, Ran};
use crate::same_bits::probe_posts;
use crate::{conda_bin, make_executable, path_with_second_rust};
use docbuild::maths::EXPORTED;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

/// Passes for a Mac's rustc, so that docbuild builds the runtime for one. For a post it keeps the
/// object file, made twice: as a post is compiled, and as a declared crate is, with its
/// powers open to rewriting.
const MACS_RUSTC: &str = r#"#!/bin/bash
case "$*" in
-vV) rustc -vV | sed 's/^host: .*/host: aarch64-apple-darwin/' ;;
*" post.rs "*)
    flags=(--target=aarch64-apple-darwin --emit=obj)
    for flag in "$@"; do
        [[ $flag = post.rs || $flag = --emit=* || $flag = -Crelocation-model=* ]] || flags+=("$flag")
    done
    sed 's/::docbuild::keep_powers!();//' post_0.cells.rs > declared_0.cells.rs
    sed 's/post_0.cells/declared_0.cells/' post.rs > declared.rs
    for crate in post declared; do
        rustc $crate.rs "${flags[@]}" -o "$(dirname "$0")/objects/$crate-$$.o" || exit
    done
    exit 9 ;;
*) exec rustc "$@" ;;
esac
"#;

/// What else compiled code takes from C: memory, files, unwinding, and arithmetic with exact results.
const NOT_ROUNDED: &str = "memcpy memmove memset memset_pattern16 memcmp bzero \
    _Unwind_Resume rust_eh_personality _tlv_bootstrap abort close \
    fmod fmodf ldexp ldexpf __powidf2 __powisf2 __udivti3 __umodti3 __divti3 __modti3 \
    __fixdfti __fixsfti __fixunsdfti __fixunssfti \
    __floattidf __floattisf __floatuntidf __floatuntisf";

/// The C names in these object files and rlibs that `llvm-nm` lists under the flag `which`.
fn c_names(files: &[PathBuf], which: &str) -> BTreeSet<String> {
    let host = format!("{}-unknown-linux-gnu", std::env::consts::ARCH);
    let mut nm = Command::new(conda_bin().join(format!("../lib/rustlib/{host}/bin/llvm-nm")));
    let listed = Ran::of(nm.args(["--extern-only", "--just-symbol-name", which]).args(files));
    let listed = listed.exits(0).stdout;
    let names = listed.lines().filter_map(|symbol| symbol.strip_prefix('_'));
    let is_rusts =
        |name: &str| name.starts_with("anon.") || rustc_demangle::try_demangle(name).is_ok();
    names.filter(|name| !is_rusts(name)).map(String::from).collect()
}

#[test]
fn on_a_mac_every_maths_function_would_be_docbuilds() {
    let (project, tools) = (probe_posts(), Project::empty());
    tools.write("rustc", MACS_RUSTC).write("objects/.keep", "");
    make_executable(&tools.path("rustc"));
    let mut build = project.command("build");
    build.env("PATH", path_with_second_rust()).env("RUSTC", tools.path("rustc"));
    Ran::of(build.env("DOCBUILD_CACHE", tools.path("cache"))).says(&["Exited(9)"]);

    let files = |is_wanted: fn(&str) -> bool| -> Vec<_> {
        let names = tools.files("").into_keys();
        names.filter(|name| is_wanted(name)).map(|name| tools.path(&name)).collect()
    };
    let probes = files(|name| name.starts_with("objects/") && name.ends_with(".o"));
    let runtime = files(|name| name.contains("aarch64-apple-darwin") && name.ends_with(".rlib"));
    let exported = BTreeSet::from_iter(EXPORTED.iter().map(|name| name.to_string()));
    assert_eq!(probes.len(), 4);
    assert!(c_names(&probes, "--undefined-only").is_superset(&exported));
    assert_eq!(&exported - &c_names(&runtime, "--defined-only"), BTreeSet::new());

    let mut from_apple = &c_names(&[probes, runtime].concat(), "--undefined-only") - &exported;
    from_apple.retain(|name| !NOT_ROUNDED.split(' ').any(|safe| safe == name));
    assert_eq!(from_apple, BTreeSet::new());
}
