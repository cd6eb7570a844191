//! Which posts run again when nothing but their prose has changed.

use super::ran_a_post;
use crate::project::{Project, Ran, cell};

/// The names of those of `posts` that a prose edit runs again.
fn run_again<'a>(posts: &[(&'a str, &str)]) -> Vec<&'a str> {
    let project = Project::empty();
    project.write("posts/data.txt", "1");
    for (name, code) in posts {
        project.write(&format!("posts/{name}.md"), format!("Before.\n\n{}", cell(code)));
    }
    project.ok("build");
    let runs = |name: &&str| {
        project.edit(&format!("posts/{name}.md"), "Before.", "After.");
        ran_a_post(&project.ok(&format!("build posts/{name}.md --timings")))
    };
    posts.iter().map(|(name, _)| *name).filter(runs).collect()
}

#[test]
fn a_post_that_can_see_outside_runs_again() {
    let posts = [
        ("file", r#"std::fs::read_to_string("data.txt")?"#),
        ("alias", r#"use std::fs::read as sum; sum("data.txt")?"#),
        ("macro", r#"macro_rules! m { ($a:ident) => { std::$a::read("data.txt") } } m!(fs)?"#),
        ("exists", r#"std::path::Path::new("data.txt").exists()"#),
        ("listing", r#"std::fs::read_dir(".")?.count()"#),
        ("absolute", r#"std::path::absolute("x")?.components().count()"#),
        ("writes", r#"std::fs::write("out.txt", "x")?;"#),
        ("variable", r#"std::env::var("SEED").is_ok()"#),
        ("arguments", "std::env::args().count()"),
        ("folder", "std::env::current_dir()?.components().count()"),
        ("temporary", "std::env::temp_dir().components().count()"),
        ("clock", "std::time::UNIX_EPOCH.elapsed()?.as_secs() % 2"),
        ("stopwatch", "std::time::Instant::now().elapsed()"),
        ("map", "std::collections::HashMap::from([(1, 2), (3, 4)]).keys().next().copied()"),
        ("set", "(0..9).collect::<std::collections::HashSet<_>>().into_iter().next()"),
        ("seed", "use std::hash::*; RandomState::new().hash_one(1)"),
        ("thread", r#"std::thread::scope(|s| { s.spawn(|| println!("a")); println!("b") });"#),
        ("cores", "std::thread::available_parallelism()?"),
        ("child", r#"std::process::Command::new("true").status()?.success()"#),
        ("pid", "std::process::id()"),
        ("terminal", "use std::io::IsTerminal; std::io::stdout().is_terminal()"),
        ("errno", "std::io::Error::last_os_error().raw_os_error()"),
        ("backtrace", "std::backtrace::Backtrace::capture().status()"),
        ("format", r#"let x = 1; println!("{:>20p}", &x);"#),
        ("cast", "let x = 1; &x as *const i32 as usize"),
        ("buffer", "vec![1].as_ptr() as usize"),
        ("function", "fn f() {} f as usize"),
        ("method", "#[derive(Debug)] struct M(fn(f64) -> f64); M(|x| x)"),
        ("atomic", "std::sync::atomic::AtomicPtr::new(&mut 1).into_inner() as usize"),
        ("cell", "std::cell::UnsafeCell::new(1).get() as usize"),
        ("foreign", r#"unsafe extern "C" { safe fn getpid() -> i32; } getpid()"#),
        ("in-static", "static F: fn() -> u32 = std::process::id; std::hint::black_box(&F)()"),
        (
            "in-lazy",
            "static N: std::sync::LazyLock<u32> = std::sync::LazyLock::new(std::process::id); *N",
        ),
        (
            "in-drop",
            r#"struct D; impl Drop for D { fn drop(&mut self) { print!("{}", std::process::id()) } } let _d = D;"#,
        ),
        (
            "in-debug",
            r#"struct D; impl std::fmt::Debug for D { fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { std::process::id().fmt(f) } } D"#,
        ),
        (
            "in-solver",
            "let p = Problem::new(|x: &[f64]| x[0] * x[0] + std::process::id() as f64); Bfgs::new().minimize(&p, &[1.0]).f",
        ),
        ("in-main", r#"fn main() { println!("{}", std::process::id()) }"#),
    ];
    assert_eq!(run_again(&posts), posts.map(|(name, _)| name));
}

#[test]
fn a_post_that_only_computes_does_not() {
    let posts = [
        (
            "solver",
            "let p = Problem::new(|x: &[f64]| (x[0] - 1.0).powi(2) + x[1].powi(4)); show!(Bfgs::new().minimize(&p, &[0.0, 1.0]).x, Lbfgs::new().minimize(&p, &[0.0, 1.0]).stop);",
        ),
        (
            "matrices",
            "let a = DMatrix::from_fn(3, 3, |i, j| 1.0 / (i + j + 1) as f64); println!(\"{a}\"); show!(&a * &a, a.clone().lu().determinant(), a.symmetric_eigen().eigenvalues);",
        ),
        (
            "parse",
            r#"let xs = "1.5, 2".split(',').map(|x| x.trim().parse()).collect::<Result<Vec<f64>, _>>()?; xs.first().ok_or("none")?"#,
        ),
        (
            "sort",
            "let mut xs = linspace(3.0, 0.0, 99); xs.sort_by(f64::total_cmp); xs.sort_unstable_by_key(|x| x.to_bits()); xs.dedup(); xs",
        ),
        (
            "format",
            r#"let x = std::hint::black_box(0.1_f64); eprintln!("{x:>9.3e} {:#x} {:?}", 7, "É".to_lowercase()); dbg!(x);"#,
        ),
        (
            "elementary",
            "let x = std::hint::black_box(0.7_f64); let y = x as f32; [x.sin(), x.cos(), x.tan(), x.exp(), x.ln(), x.powf(x), x.powi(x as i32), x.atan2(x), x.hypot(x), x.asinh(), x.acosh(), x.atanh(), x.cbrt(), x.ln_1p(), x.exp2(), x.log(3.0), x.mul_add(x, x), x.round(), x.round_ties_even(), x.rem_euclid(x), x.max(x.fract()), (y.sin() % y.round_ties_even()).into()]",
        ),
        (
            "wide",
            "let n = std::hint::black_box(7_i128); (n % (n - 2), n.pow(20) as f64, n as u128 as f32, (n as f64 * 1.5) as i128, (n as f32 * 1.5) as u128)",
        ),
        (
            "collections",
            "use std::collections::*; (BTreeMap::from([(1, 2)]), BinaryHeap::from([1, 2]).pop(), VecDeque::from([1]), std::rc::Rc::new(std::cell::RefCell::new(1)))",
        ),
        (
            "figure",
            r#"let xs = linspace(0.0, 1.0, 9); figure("f").log_y().line("l", &xs, xs.iter().map(|x| x.exp())).show();"#,
        ),
        ("table", r#"table(["a", "b"]).row(("x", 1.5)).show(); slider("s", 0.0..=1.0, 0.5)"#),
        (
            "claims",
            "let x = 0.5;\n```\n\n`{rust:.2} x`\n\n```test t\nassert_near!(x, 0.5, 1e-9); assert_eq!(x, 0.5); assert_lt!(x, 1.0);\n```\n\n```rust,should_panic\nNone::<u8>.unwrap();",
        ),
        (
            "program",
            r#"fn main() -> Result<(), Box<dyn std::error::Error>> { println!("{}", "1".parse::<u8>()?); Ok(()) }"#,
        ),
        (
            "functions",
            "fn f(x: f64) -> f64 { x } let all: [fn(f64) -> f64; 2] = [f, f64::sin]; all.map(|f| f(1.0) as usize)",
        ),
        (
            "names",
            r#"let (path, file, include, addr, arch) = (1, 2, 3, 4, 5); let step = 6; println!("f: {step} {{x: {step}}}"); path + file + include + addr + arch"#,
        ),
        (
            "writer",
            r#"use std::io::Write; let mut out = std::io::stdout().lock(); writeln!(out, "a")?; out.flush()?;"#,
        ),
        (
            "lazy",
            "static N: std::sync::LazyLock<f64> = std::sync::LazyLock::new(|| 2.0_f64.ln()); *N",
        ),
        ("same-1", "1 + 1"),
        ("same-2", "1 + 1"),
    ];
    assert_eq!(run_again(&posts), [""; 0]);
}

#[test]
fn what_the_compiler_took_in_is_watched() {
    let code = r#"(include_str!("data.txt"), env!("WORD"), option_env!("MAYBE"))"#;
    let project = Project::with_post(&cell(code));
    let build = |variables: &[(&str, &str)], shown: &str| {
        Ran::of(project.command("build").envs(variables.iter().copied())).exits(0);
        project.shows("a", &[shown]);
    };
    project.write("posts/data.txt", "1");
    build(&[("WORD", "a")], r#"("1", "a", None)"#);
    build(&[("WORD", "b")], r#"("1", "b", None)"#);
    build(&[("WORD", "b"), ("MAYBE", "")], r#"("1", "b", Some(""))"#);
}

#[test]
fn declared_inputs_spare_a_run_until_one_changes_comes_or_goes() {
    let code = r#"std::fs::read_dir("data")?.flatten().flat_map(|file| std::fs::read(file.path())).flatten().map(u32::from).sum::<u32>()"#;
    let project =
        Project::with_post(&format!("---\ninputs: [data/*]\n---\nOld.\n\n{}", cell(code)));
    let runs = || ran_a_post(&project.ok("build --timings"));
    project.write("posts/data/a", "1");
    assert!(runs());
    project.edit("posts/a.md", "Old.", "New.");
    assert!(!runs());
    project.write("posts/data/a", "2");
    assert!(runs());
    project.write("posts/data/b", "2");
    assert!(runs());
    std::fs::remove_file(project.path("posts/data/a")).unwrap();
    assert!(runs());
    assert!(!runs());
}

#[test]
fn a_dependency_unseals_only_the_posts_that_name_it() {
    let project = Project::with_post(&cell("helper::n()"));
    project
        .write("docbuild.yaml", "dependencies:\n  helper: { path: helper }\n")
        .write("helper/Cargo.toml", "[package]\nname = \"helper\"\nedition = \"2024\"\n")
        .write("helper/src/lib.rs", "pub fn n() -> u32 { 111 }")
        .write("posts/b.md", cell("2"))
        .ok("build");
    assert!(ran_a_post(&project.ok("build posts/a.md --timings")));
    assert!(!ran_a_post(&project.ok("build posts/b.md --timings")));
    project.edit("helper/src/lib.rs", "111", "222").ok("build");
    project.shows("a", &["222"]);
}
