//! Exported LaTeX, through a real TeX Live.

use crate::project::{Project, REPOSITORY, Ran, cell};
use std::path::Path;
use std::process::Command;

/// Compiles as arXiv would, and gives the PDF's text.
fn compile(folder: &Path, stem: &str) -> String {
    let run = |program: &str, arguments: &[&str]| {
        let output = Command::new(program).args(arguments).current_dir(folder).output();
        let output = output.unwrap_or_else(|_| panic!("no {program}: see tests/external/run"));
        let said = String::from_utf8_lossy(&output.stdout).into_owned();
        assert!(output.status.success(), "{program} fails on {stem}:\n{said}");
        said
    };
    run("latexmk", &["-norc", "-pdf", "-interaction=nonstopmode", "-halt-on-error", stem]);
    let log = std::fs::read(folder.join(format!("{stem}.log"))).unwrap();
    let log = String::from_utf8_lossy(&log);
    for fault in ["undefined", "multiply defined", "Missing character", "Float too large"] {
        let line = log.lines().find(|line| line.contains(fault) && !line.contains("Font"));
        assert_eq!(line, None, "in {stem}");
    }
    let pdf = format!("{stem}.pdf");
    for font in run("pdffonts", &[&pdf]).lines().skip(2) {
        assert!(font.contains(" yes yes ") && !font.contains("Type 3"), "in {stem}: {font}");
    }
    let text = run("pdftotext", &[&pdf, "-"]);
    assert!(!text.contains("??"), "{stem} has an unresolved reference");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn paper() -> Project {
    Project::copy_of(Path::new(REPOSITORY).join("tests/cli/paper"), &["posts", "docbuild.yaml"])
}

#[test]
fn every_post_of_the_project_compiles() {
    let project = Project::copy_of(REPOSITORY, &["posts", "refs", "docbuild.yaml"]);
    let posts = project.files("posts").into_keys();
    let posts = Vec::from_iter(posts.filter(|name| name.ends_with(".md")));
    assert!(posts.len() >= 7);
    for post in &posts {
        let stem = Path::new(post).file_stem().unwrap().to_str().unwrap();
        project.ok(&format!("export posts/{stem}.md --to latex")).never_says(&["no font"]);
        compile(&project.path(&format!("export/{stem}")), stem);
    }
}

#[test]
fn every_form_compiles_and_keeps_the_numbers_of_the_page() {
    let project = paper();
    project.ok("export posts/paper.md --to latex");
    let text = compile(&project.path("export/paper"), "paper");
    for wanted in [
        r"Specials: \input{x} 100% a_b #1 & ~ ^ $5",
        r"\end{printed} \input{x}",
        "See Equation 1, (2), Equation 4, Equation E, 5, Section 1, Theorem 1, Algorithm 1",
        "Knuth (1984, p. 3)",
        "Table 3: Long",
        "Folded away.",
        "In a caption.",
        "In a table.",
    ] {
        assert!(text.contains(wanted), "no `{wanted}` in:\n{text}");
    }
}

#[test]
fn an_appendix_compiles_in_the_manuals_frame_for_a_journal() {
    let project = paper();
    let manual = std::fs::read_to_string(Path::new(REPOSITORY).join("docs/export.md")).unwrap();
    let frame = &manual[manual.find(r"\documentclass{amsart}").unwrap()..];
    project.write("templates/paper.tex", frame.split("```").next().unwrap());
    project.ok("export posts/appendix.md --to latex");
    let text = compile(&project.path("export/appendix"), "appendix");
    assert!(text.contains("See (C.1), (C.1a), C.2,") && text.contains("Knuth [2]"), "{text}");
}

#[test]
fn a_paper_written_by_hand_inputs_values_and_tables() {
    let project = paper();
    project.ok("export posts/paper.md --to latex --out numbers");
    project.write(
        "mine.tex",
        r"\documentclass{article}\usepackage{lmodern,booktabs}\input{numbers/values}
          \begin{document}After \valSteps{} steps, $n = \valSteps$, $r = \valRate$.
          \input{numbers/tables/tbl-fit}\end{document}",
    );
    let text = compile(project.root(), "mine");
    assert!(
        text.contains("After 22,962 steps, n = 22,962") && text.contains("name & co"),
        "{text}"
    );
}

#[test]
fn a_pdf_is_the_same_every_time_and_replaces_only_itself() {
    let project = Project::with_post("---\ntitle: T\n---\n\nWords.\n");
    project.ok("export posts/a.md --to pdf");
    let first = project.files("export");
    project.ok("export posts/a.md --to pdf");
    assert!(first == project.files("export") && first.len() == 1);
    Ran::of(Command::new("pdftotext").arg(project.path("export/a.pdf")).arg("-")).says(&["Words."]);

    project.write("mine.pdf", "mine");
    project.fails("export posts/a.md --to pdf --out mine.pdf").says(&["mine.pdf is in the way"]);
    project.write("templates/paper.tex", r"\documentclass{article}\nosuchcommand");
    project
        .fails("export posts/a.md --to pdf")
        .says(&["Undefined control sequence", "nosuchcommand"]);
    assert!(first == project.files("export"));
}

#[test]
fn every_symbol_and_letter_is_set_in_prose_in_code_and_in_a_name() {
    let symbols =
        std::fs::read_to_string(Path::new(REPOSITORY).join("src/latex/symbols.txt")).unwrap();
    let symbols = symbols.split_whitespace().filter_map(|entry| entry.chars().next());
    let all =
        Vec::from_iter(symbols.chain('А'..='я').chain("ЇїЎўЁёЂђἈᾷὁễ".chars()).map(String::from));
    let all = Vec::from_iter(all.chunks(30).map(|line| line.join(" "))).join("\n");
    let project = Project::with_post(&format!(
        "---\nbibliography: works.bib\n---\n\n## Тихонов 100% & 热\n\n@t\n\n{all}\n\n```text\n{all}\n```\n"
    ));
    project.write("posts/works.bib", "@book{t, author = {Zed, Émile and Wu, Łukasz and Ho, Яна}, title = {T}, publisher = {P}, year = 1963}");
    // This style makes initials.
    let frame = std::fs::read_to_string(Path::new(REPOSITORY).join("templates/paper.tex")).unwrap();
    project.write("templates/paper.tex", frame.replace("plainnat", "abbrvnat"));
    project.ok("export posts/a.md --to latex").says(&["no font for `热`", "the 1 note above"]);
    let text = compile(&project.path("export/a"), "a");
    assert!(text.contains("Тихонов 100% & [U+70ED]") && text.contains("Я. Ho"), "{text}");
}

#[test]
fn many_authors_share_their_affiliations() {
    let author = |n: usize| {
        format!("  - {{name: Writer {n}, affiliation: Place {}, equal-contributor: true}}\n", n % 2)
    };
    let authors = String::from_iter((0..12).map(author));
    let project = Project::with_post(&format!(
        "---\ntitle: T\nthanks: Thanks.\nfunding: Grant.\nauthor:\n{authors}---\n\nWords.\n"
    ));
    project.ok("export posts/a.md --to latex");
    let text = compile(&project.path("export/a"), "a");
    assert_eq!(text.matches("Place 1").count(), 1, "{text}");
    assert!(text.contains("Writer 11: Equal contributor.") && text.contains("Funding: Grant."));
}

#[test]
fn a_frame_with_two_columns_takes_every_form() {
    let project = paper();
    project.write(
        "templates/paper.tex",
        r"\documentclass[twocolumn]{article}\renewcommand{\rmdefault}{ptm}{{ preamble }}\begin{document}
          \bibliographystyle{plainnat}{{ body }}\makeatletter\@ifpackageloaded{caption}{\fails}{}\end{document}",
    );
    let lone = "//| label: fig-lone\nfigure(\"\").line(\"a\", [0, 1], [0, 1]).show();";
    project.write("posts/paper.md", format!("{}\n{}", project.read("posts/paper.md"), cell(lone)));
    project.ok("export posts/paper.md --to latex");
    let text = compile(&project.path("export/paper"), "paper");
    let used = project.read("export/paper/paper.fls");
    assert!(used.contains("fig-lone-narrow.pdf") && !used.contains("fig-lone.pdf"));
    for wanted in ["Table 3: Long", "3481", "Figure 1, Figure 1b", "(b) Right"] {
        assert!(text.contains(wanted), "no `{wanted}` in:\n{text}");
    }
}

#[test]
fn a_table_that_is_long_and_wide_or_has_long_rows_stays_on_its_pages() {
    let rows = |count: usize, row: &str| format!("| {row} |\n").repeat(count);
    let wide = rows(1, &["a"; 10].join("|"))
        + &rows(1, &["-"; 10].join("|"))
        + &rows(50, &["0.123456789"; 10].join("|"));
    let tall =
        rows(1, "a | b") + &rows(1, "-|-") + &rows(30, &format!("x | {}", "word ".repeat(50)));
    let project =
        Project::with_post(&format!("{wide}\n: Wide {{#tbl-a}}\n\n{tall}\n: Tall {{#tbl-b}}\n"));
    project.ok("export posts/a.md --to pdf").never_says(&["TeX warns"]);
}

#[test]
fn a_heat_map_has_no_seams() {
    let code =
        r#"figure("").heatmap("z", 0.0..=1.0, 0.0..=1.0, |x, y| (9.0 * x).sin() + y).show();"#;
    let project = Project::with_post(&cell(&format!("//| label: fig-a\n{code}")));
    project.ok("export posts/a.md --to latex");
    let mut middle = Command::new("pdftoppm");
    middle.args("-r 110 -gray -x 200 -y 100 -W 200 -H 150".split(' '));
    let picture = middle.arg(project.path("export/a/figures/fig-a.pdf")).output().unwrap().stdout;
    let pixels = &picture[picture.len() - 200 * 150..];
    let step = pixels.iter().zip(&pixels[200..]).map(|(above, below)| above.abs_diff(*below));
    assert!(step.max().unwrap() < 12);
}

#[test]
fn citations_keep_their_words_and_lead_to_whole_entries() {
    let project = Project::with_post(
        "---\ntitle: T\nbibliography: w.bib\n---\n\n\
         [@a; but see -@b], Ash [-@a], [@noauthor_x] and [@tool].\n",
    );
    project.write(
        "posts/w.bib",
        "@book{a, author = {Ash}, year = 2001} @book{b, author = {Ash}, year = 2002}
         @article{noauthor_x, title = {Editorial}, journal = {Nature}, year = 2019}
         @software{tool, author = {Birch}, title = {Tool}, version = {1.2}, doi = {10.1/x}}",
    );
    let text = || {
        project.ok("export posts/a.md --to latex");
        compile(&project.path("export/a"), "a")
    };
    let by_year = text();
    let cited = "(Ash, 2001; but see 2002), Ash (2001), (Editorial, 2019) and (Birch, n.d.).";
    for wanted in [cited, "https://doi.org/10.1/x", "Version 1.2"] {
        assert!(by_year.contains(wanted), "no `{wanted}` in:\n{by_year}");
    }
    project.edit("posts/a.md", "title: T", "title: T\ncsl: ieee");
    std::fs::remove_dir_all(project.path("export")).unwrap();
    let by_number = text();
    assert!(by_number.contains("[1; but see 2], Ash [1], [3] and [4]."), "{by_number}");
}

#[test]
fn a_macro_may_have_the_name_of_a_command_for_text() {
    let project = Project::with_post(
        "---\ntitle: T\n---\n\n$$\\newcommand{\\input}{x}\\newcommand{\\item}{y}$$\n\n\
         - $\\input + \\item$\n\n| head |\n|---|\n| body |\n\n\
         ::: {.callout-warning title=Acid}\nWords.\n:::\n",
    );
    project.ok("export posts/a.md --to latex");
    let text = compile(&project.path("export/a"), "a");
    assert!(text.contains("head body") && text.contains("Warning: Acid"), "{text}");
}
