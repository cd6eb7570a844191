//! Random edits, after each of which a cached build must equal a clean one.

use super::assert_same;
use crate::project::{Project, Ran, cell};
use docbuild::solver::Rng;
use std::fs::{self, File};

/// Each edit swaps two texts in a file, whichever is there, and keeps the file's time.
/// Most keep its size too.
const SWAPS: [(&str, &str, &str); 21] = [
    ("posts/pure.md", "Plain", "Fancy"),
    ("posts/pure.md", "1.5", "2.5"),
    ("posts/pure.md", "{rust:.1}", "{rust:.4}"),
    ("posts/pure.md", "tags: [one]", "tags: [two]"),
    ("posts/pure.md", "title: First", "title: Other"),
    ("posts/pure.md", "No equation.", "$$b$$ {#eq-b}"),
    ("posts/pure.md", "test claim", "test named"),
    ("posts/read.txt", "10", "11"),
    ("posts/declared/1.txt", "20", "21"),
    ("posts/included.txt", "30", "31"),
    ("posts/linked.txt", "40", "41"),
    ("posts/prose.md", "(linked.txt)", "(read.txt)"),
    ("posts/draft.md", "draft: true", "draft: false"),
    ("refs/pure.out", "four = 4", "four = 5"),
    ("works.bib", "1970", "1971"),
    ("templates/footer.html", "Foot", "Toes"),
    ("templates/style.css", "red", "tan"),
    ("docbuild.yaml", "title: Site", "title: Blog"),
    ("docbuild.yaml", "echo: true", "echo: false"),
    ("docbuild.yaml", "[pure, prose]", "[prose, pure]"),
    ("docbuild.yaml", "example.org", "example.com"),
];

fn seeded_project() -> Project {
    let project = Project::empty();
    let pure = "---\ntitle: First\ntags: [one]\ndate: 2026-01-02\nsummary: Is `{rust:.1} x`.\n---
Plain words.\n\nNo equation.\n\n$$a$$ {#eq-a}\n
```rust\n//| label: fig-line\n//| fig-cap: A line.\nlet x = 1.5;\nfigure(\"f\").line(\"l\", [0.0, x], [x, 0.0]).show();\n```\n
```test claim\nassert_ref!(\"four\", 4);\n```\n";
    let declared = r#"std::fs::read_dir("declared")?.flatten().flat_map(|file| std::fs::read(file.path())).flatten().map(u32::from).sum::<u32>()"#;
    let settings = "title: Site\nurl: https://example.org\necho: true\nbibliography: works.bib\nchapters: [pure, prose]\n";
    project
        .write("docbuild.yaml", settings)
        .write("works.bib", "@book{key, author = {Fletcher, R.}, title = {T}, year = {1970}}")
        .write("templates/footer.html", "Foot")
        .write("templates/style.css", "p { color: red }")
        .write("refs/pure.out", "four = 4\n")
        .write("posts/pure.md", pure)
        .write(
            "posts/prose.md",
            "See @eq-a, @fig-line, [@key], [it](pure.md) and [this](linked.txt).",
        )
        .write("posts/draft.md", "---\ndraft: true\ntags: [three]\n---\n[A file](included.txt)")
        .write("posts/reads.md", cell(r#"std::fs::read_to_string("read.txt")?"#))
        .write("posts/includes.md", cell(r#"include_str!("included.txt")"#))
        .write("posts/declares.md", format!("---\ninputs: [declared/*]\n---\n{}", cell(declared)))
        .write("posts/here.md", "It moves, with [a link](/linked.txt).")
        .write("posts/read.txt", "10")
        .write("posts/declared/1.txt", "20")
        .write("posts/included.txt", "30")
        .write("posts/linked.txt", "40");
    project
}

fn swap(project: &Project, (name, one, other): (&str, &str, &str)) {
    let time = project.path(name).metadata().unwrap().modified().unwrap();
    let (old, new) = if project.read(name).contains(one) { (one, other) } else { (other, one) };
    project.edit(name, old, new);
    File::open(project.path(name)).unwrap().set_modified(time).unwrap();
}

/// Moves a file from whichever of two names it has to the other.
fn rename(project: &Project, one: &str, other: &str) {
    let (from, to) = if project.has(one) { (one, other) } else { (other, one) };
    fs::create_dir_all(project.path(to).parent().unwrap()).unwrap();
    fs::rename(project.path(from), project.path(to)).unwrap();
}

const OTHER_EDITS: usize = 7;

fn edit(project: &Project, which: usize, rng: &mut Rng) {
    let mut any_site_file = || {
        let names = project.files("site").into_keys().filter(|name| !name.starts_with('.'));
        let names: Vec<_> = names.filter(|name| !name.contains("katex")).collect();
        project.path("site").join(&names[rng.below(names.len())])
    };
    match which {
        0 => rename(project, "posts/here.md", "posts/deep/there.md"),
        1 if project.has("posts/declared/2.txt") => {
            fs::remove_file(project.path("posts/declared/2.txt")).unwrap()
        }
        1 => _ = project.write("posts/declared/2.txt", "2"),
        2 => fs::remove_file(any_site_file()).unwrap(),
        3 => {
            let path = any_site_file();
            let before = path.metadata().unwrap();
            fs::write(&path, vec![b'x'; before.len() as usize]).unwrap();
            File::open(path).unwrap().set_modified(before.modified().unwrap()).unwrap();
        }
        4 => drop(project.run("accept")),
        5 => drop(fs::remove_file(project.path("refs/pure.record"))),
        6 => drop(project.run("build posts/prose.md")),
        _ => swap(project, SWAPS[which - OTHER_EDITS]),
    }
}

/// Builds `project`, and a copy with no cache and no site. Says whether they succeeded.
fn builds_as_if_clean(project: &Project, when: &str) -> bool {
    let parts = ["docbuild.yaml", "works.bib", "templates", "refs", "posts"];
    let (clean, before) = (Project::copy_of(project.root(), &parts), project.files("site"));
    let (cached, fresh) = (project.run("build"), clean.run("build"));
    assert_eq!((cached.status, &cached.stderr), (fresh.status, &fresh.stderr), "{when}");
    let succeeded = cached.status == Some(0);
    assert_same(
        &project.files("site"),
        &if succeeded { clean.files("site") } else { before },
        when,
    );
    succeeded
}

/// `DOCBUILD_TEST_SEED` chooses another order.
#[test]
fn a_cached_build_equals_a_clean_one_after_any_edit() {
    let seed = std::env::var("DOCBUILD_TEST_SEED").map_or(7, |seed| seed.parse().unwrap());
    let (project, mut rng) = (seeded_project(), Rng::new(seed));
    project.ok("accept");
    project.ok("build");
    // One at a time, since one edit's rebuilding could hide another's staleness.
    let mut edits = Vec::from_iter(0..OTHER_EDITS + SWAPS.len());
    rng.shuffle(&mut edits);
    for which in edits {
        edit(&project, which, &mut rng);
        let when = format!("with seed {seed}, after edit {which}");
        if !builds_as_if_clean(&project, &when) {
            project.write("refs/pure.out", "four = 4\n").ok("accept");
            assert!(builds_as_if_clean(&project, &format!("{when} and `accept`")));
        }
    }
}

#[test]
fn a_page_is_the_same_whichever_posts_were_compiled_with_it() {
    let project = Project::empty();
    let cells = [
        "struct Metres; std::marker::PhantomData::<Metres>",
        "struct Metres; std::any::type_name::<Metres>()",
        "std::dbg!(1);",
        "(file!(), line!(), module_path!())",
    ];
    let slugs = |copy| (0..cells.len()).map(move |index| format!("{copy}{index}"));
    for (slug, code) in slugs("a").chain(slugs("b")).zip(cells.iter().cycle()) {
        project.write(&format!("posts/{slug}.md"), cell(code));
    }
    Ran::of(project.command("build").env("RAYON_NUM_THREADS", "1")).exits(0);
    for (a, b) in slugs("a").zip(slugs("b")) {
        assert_eq!(project.text(&a).replace(&a, &b), project.text(&b));
    }
}
