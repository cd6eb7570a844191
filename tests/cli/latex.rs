//! `export --to latex`, as far as it can be judged without TeX.

use crate::project::{Project, REPOSITORY, Ran, cell};
use std::path::Path;

const EXPORT: &str = "export posts/a.md --to latex";

#[test]
fn a_paper_has_every_form_and_the_same_bytes_every_time() {
    let parts = ["posts", "docbuild.yaml"];
    let project = Project::copy_of(Path::new(REPOSITORY).join("tests/cli/paper"), &parts);
    let line_of = |words: &str| {
        let line = project.read("posts/paper.md").lines().position(|line| line.contains(words));
        format!("posts/paper.md:{}:", line.unwrap() + 1)
    };
    let ran = project.ok("export posts/paper.md --to latex");
    let ran = ran.says(&[
        "raw HTML is left out",
        "no font for `中文`",
        "no `\\oiint`",
        "this cell shows",
    ]);
    ran.says(&[&line_of("<b>bold"), &line_of("中文"), &line_of("\\oiint"), &line_of("banner")]);
    assert!(!project.has("site"));

    let first = project.files("export/paper");
    for _ in 0..3 {
        std::fs::remove_dir_all(project.path("export")).unwrap();
        project.ok("export posts/paper.md --to latex");
        assert!(first == project.files("export/paper"));
    }
    let files = ["paper.tex", "macros.tex", "values.tex", "references.bib", "tables/tbl-fit.tex"];
    let files = files.map(|name| project.read(&format!("export/paper/{name}")));
    assert!(!files[0].contains("secret_code"));
    insta::assert_snapshot!(files.join("\n"));
}

#[test]
fn a_post_that_fails_its_checks_is_not_exported() {
    let project = Project::with_post(&cell("show!(1.5);"));
    project.ok("accept");
    project.ok("build");
    project.ok(EXPORT);
    let before = project.files("export");
    project.edit("posts/a.md", "1.5", "1.5 + 1.0");
    project.fails(EXPORT).says(&["nothing was exported"]);
    project.write("posts/a.md", "[x](missing.png)\n");
    project.fails(EXPORT).says(&["leads nowhere"]);
    assert!(before == project.files("export"));
}

#[test]
fn an_export_replaces_and_deletes_only_what_it_wrote() {
    let project = Project::with_post("| a |\n|---|\n| 1 |\n");
    project.write("paper/a.tex", "mine");
    project.fails(&format!("{EXPORT} --out paper")).says(&["paper/a.tex is in the way"]);
    assert_eq!(project.files("paper").len(), 1);

    project.ok(EXPORT);
    assert!(project.has("export/a/tables/table.tex"));
    project.write("export/a/notes.txt", "mine").write("posts/a.md", "New words.\n");
    project.ok("clean");
    project.ok(EXPORT);
    assert!(project.read("export/a/a.tex").contains("New words."));
    assert!(project.has("export/a/notes.txt") && !project.has("export/a/tables/table.tex"));

    project.edit("export/a/a.tex", "New words.", "My edit.");
    project.fails(EXPORT).says(&["export/a/a.tex is in the way"]);
    assert!(project.read("export/a/a.tex").contains("My edit."));
}

#[test]
fn a_project_can_give_a_journals_frame() {
    let project =
        Project::with_post("---\ntitle: A & B\njournal: J_1\ndraft: true\n---\n\nWords.\n");
    project.write("templates/paper.tex", "{{ title }}|{{ extra.journal }}|{{ body }}");
    project.write("templates/journal.cls", "class");
    project.ok(EXPORT);
    assert_eq!(project.read("export/a/a.tex"), r"A \& B|J\_1|Words.");
    assert_eq!(project.read("export/a/journal.cls"), "class");
}

#[test]
fn an_export_needs_one_post_and_a_pdf_needs_tex() {
    let project = Project::with_post("Words.\n");
    project.run("export posts --to latex").exits(2).says(&["is not a post"]);
    let without_tex = Ran::of(project.command("export posts/a.md --to pdf").env("PATH", ""));
    without_tex.exits(2).says(&["latexmk", "tectonic", "apt install"]);
    assert!(!project.has("export"));
}

#[test]
fn each_line_that_loses_something_has_a_notice_and_no_other() {
    let lines = [
        ("---", false),
        ("title: A 热 title", true),
        ("bibliography: works.bib", false),
        ("---", false),
        ("A note[^n], Андрей and Ἀρχιμήδης, and `<b>` as code.", false),
        ("", false),
        ("<!-- <b> and 热 -->", false),
        ("", false),
        ("First 热, and then", true),
        ("热 again,", true),
        ("<b>bold</b>,", true),
        ("<b>more</b>,", true),
        ("[a post](b.md),", true),
        ("@sec-far,", true),
        ("@li and", true),
        ("`{rust} char::from_u32(0x6C34).unwrap()`.", true),
        ("", false),
        ("```rust", true),
        ("println!(\"\\u{706B}\");", false),
        ("let _ = \"土\";", true),
        ("```", false),
        ("", false),
        ("[^n]: With <i>HTML</i>.", true),
    ];
    let project = Project::with_post(&lines.map(|(line, _)| line).join("\n"));
    project.write("posts/b.md", "# Far & away\n\n## Far {#sec-far}\n");
    project.write("posts/works.bib", "@book{li, author = {李, 白}, title = {Poems}, year = 750}");
    project.ok("accept");
    let ran = project.ok(EXPORT).says(&["read the 12 notes above"]);
    for (index, (line, is_noted)) in lines.iter().enumerate() {
        let place = format!("posts/a.md:{}:", index + 1);
        assert_eq!(ran.stderr.contains(&place), *is_noted, "{line}");
    }
    let paper = project.read("export/a/a.tex");
    assert!(paper.contains(r"\missingtext{热}{U+70ED}") && paper.contains("Андрей"));
    assert!(paper.contains(r"Section~1 (\emph{Far \& away})"), "{paper}");

    project.write("templates/paper.tex", r"\newcommand{\missingtext}[2]{} {{ body }}");
    project.ok(EXPORT).says(&["`火`"]).never_says(&["no font for `热`"]);
}

#[test]
fn biblatexs_entries_are_put_in_bibtexs_terms() {
    let project = Project::with_post("---\nbibliography: works.bib\n---\n\n@a, @b\n");
    project.write(
        "posts/works.bib",
        "@thesis{a, author = {Örs, Łukasz and\n  Þór, Яна}, title = {T}, subtitle = {S,\n  x = y},
           type = {mathesis}, institution = {U}, date = {2020-01}, pages = {3–4}}
         @online{b, author = {B, B}, title = {T}, eprint = {2101.1}, eprinttype = {arxiv},
           year = 2021, month = mar}",
    );
    project.ok(EXPORT);
    let entries = project.read("export/a/references.bib");
    for wanted in [
        "@phdthesis{a,",
        r#"author = {{\"{O}}rs, {\L}ukasz and {\relax Þ}{\'{o}}r, {\relax Я}"#,
        "title = {T: S, x = y}",
        "type = {Master's thesis}",
        "school = {U}",
        "pages = {3--4}",
        "@misc{b,",
        "month = mar,",
        "url = {https://arxiv.org/abs/2101.1}",
    ] {
        assert!(entries.contains(wanted), "no `{wanted}` in:\n{entries}");
    }
}

#[test]
fn a_condition_that_tells_the_page_from_the_paper_gets_a_notice() {
    let project = Project::with_post(
        "::: {.content-visible when-format=pdf}\nA\n:::\n\n[B]{.content-hidden unless-format=html}\n\n\
         [C]{.content-hidden when-format=docx}\n",
    );
    project.ok("build").never_says(&["condition"]);
    let ran = project.ok(EXPORT).says(&["despite this condition", "a.md:1:", "a.md:5:"]);
    ran.never_says(&["a.md:7:"]);
}
