//! Posts that are compiled together behave as each does alone.

use crate::project::{Project, Ran, cell};
use std::collections::HashSet;

/// Asserts that the posts get the same reports and records together as apart. Gives the number of
/// records, and of programs that the posts were compiled to together.
fn compare_together_and_apart(project: &Project, posts: &[&str]) -> (usize, usize) {
    for (index, code) in posts.iter().enumerate() {
        project.write(&format!("posts/p{index:02}.md"), cell(code));
    }
    let reports = |project: &Project, path: &str| {
        // Posts are dealt out among the threads, so with one thread they share all that they can.
        let mut accept = project.command(&format!("accept {path} --format json"));
        let ran = Ran::of(accept.env("RAYON_NUM_THREADS", "1"));
        let report: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
        report["posts"].as_array().unwrap().clone()
    };
    let apart = Project::copy_of(project.root(), &["."]);
    let alone =
        (0..posts.len()).flat_map(|index| reports(&apart, &format!("posts/p{index:02}.md")));
    assert_eq!(reports(project, "posts"), alone.collect::<Vec<_>>());
    let records = |project: &Project| {
        let mut files = project.files("refs");
        files.retain(|name, _| name.ends_with(".record"));
        files.into_values().map(|bytes| String::from_utf8(bytes).unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(records(project), records(&apart));
    let cached = project.files(".docbuild/posts");
    let programs = cached.iter().filter(|(name, _)| name.ends_with("/program"));
    (records(project).len(), programs.map(|(_, bytes)| bytes).collect::<HashSet<_>>().len())
}

#[test]
fn posts_in_one_crate_see_nothing_of_each_other() {
    let counts = "static N: std::sync::atomic::AtomicU8 = std::sync::atomic::AtomicU8::new(0);\nN.fetch_add(1, std::sync::atomic::Ordering::SeqCst)";
    let posts = [
        // These five share a crate, and the fifth's error does not part the others.
        counts,
        "1_u8 == Default::default()",
        "(0.1_f64.sin().powf(2.5), line!())",
        "let v = [1]; v[std::hint::black_box(3)]",
        "let n: u8 = 1.0;",
        "struct W; impl PartialEq<W> for u8 { fn eq(&self, _: &W) -> bool { true } }\n1_u8 == W",
        "std::any::type_name::<Option<u8>>().len() + module_path!().len()",
        "show!(post_0::__run as usize > 0);",
        "struct Own; std::mem::MaybeUninit::<Own>::uninit()",
        "use std::file as here; here!()",
        "#[derive(Clone, Debug, PartialEq)] struct Own; format!(\"{:?}\", Vector1::new(Own).row_iter())",
    ];
    assert_eq!(compare_together_and_apart(&Project::empty(), &posts), (8, 6));
}

#[test]
fn an_impl_of_one_post_does_not_serve_another() {
    let posts = [
        "#[derive(Default)] pub struct W;\nimpl std::ops::Shl<W> for char { type Output = u8; fn shl(self, _: W) -> u8 { 7 } }\n'a' << W",
        "std::ops::Shl::shl('a', Default::default())",
    ];
    assert_eq!(compare_together_and_apart(&Project::empty(), &posts), (1, 1));
}

#[test]
fn an_outside_crate_learns_nothing_of_a_posts_neighbours() {
    let project = Project::empty();
    project.write("docbuild.yaml", "dependencies:\n  spy-rs: { path: spy }\n").write(
        "spy/Cargo.toml",
        "[package]\nname = \"spy-rs\"\nversion = \"0.1.0\"\nedition = \"2024\"\n[lib]\nname = \"spy\"\n",
    );
    project.write(
        "spy/src/lib.rs",
        "pub fn name<T>(_: T) -> &'static str { std::any::type_name::<T>() }\n\
         #[track_caller] pub fn caller() -> &'static str { std::panic::Location::caller().file() }\n\
         #[macro_export] macro_rules! module { () => { module_path!() } }\n",
    );
    let posts = [
        "1 + 1",
        "std::f64::consts::PI",
        "spy::name(|| ())",
        "use spy::*; caller()",
        "::spy::module!()",
    ];
    assert_eq!(compare_together_and_apart(&project, &posts), (5, 4));
}
