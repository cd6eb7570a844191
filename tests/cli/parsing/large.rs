//! Long and awkward posts. A reader that searched afresh from each mark would take minutes on these.

use super::invariants::read;
use crate::project::Project;
use docbuild::diagnostic::Source;
use docbuild::post::{self, Defaults, MAX_FORMULA};
use rustix::time::{ClockId, clock_gettime};
use std::time::Duration;

const SIZE: usize = 8_000;

/// How many times longer the long post is. Quadratic time grows by the square of this.
const GROWTH: u32 = 16;

/// How much more than in proportion the time may grow, for logarithms, caches and a busy machine.
const SLACK: u32 = 3;

/// What starts each post, and what fills it. Each `№` becomes the number of its piece.
const AWKWARD: &[(&str, &str)] = &[
    ("", "$5 "),
    ("", "${a"),
    ("", "\\(a "),
    ("", "\\[\n\n"),
    ("", "\\begin{align}\n"),
    ("", "$`a "),
    ("", "``a`"),
    ("", "[@a;"),
    ("", "@a-"),
    ("", "@a ["),
    ("", "@a [b] "),
    ("", "[@a, [b] "),
    ("[see ", "@a and [b] c://d; "),
    ("", "-@{a "),
    ("[@a, ", "$5; @a &b "),
    ("", "{a=\"{a='"),
    ("", "[^a] "),
    ("", "a <!-- "),
    ("", "http://("),
    ("", "- $a\n"),
    ("", "# a {#b}\n"),
    ("", ":::\n"),
    ("", ":"),
    ("<div>", "<a '$"),
    ("<div>", "<!-- "),
    ("a|b\n-|-\n", "$a|`b\n"),
    ("```rust\n", "# \"\n"),
    ("```rust\n", "//| echo: a\n"),
    ("", "["),
    ("", "[a]{.content-hidden} "),
    ("", "[a]{.content-visible}"),
    ("", "::: {.content-hidden}\n# a\n:::\n"),
    ("", "{a "),
    ("", "a~b\\ \\cd "),
    ("", "``a'' \\[a "),
    ("", "{a}"),
    ("", "{.a} "),
    ("", "1:::"),
    ("", "1 $$"),
    ("", "*$a$"),
    ("", "$a\nb$ "),
    ("", "`{rust} a` "),
    ("", "[a](b) "),
    ("", "![a](b){#fig-a} "),
    ("", "---\ntitle: a\n"),
    ("", "`draft: true\ndraft: true\n`\n"),
    ("", "[^a]\n\n[^b]: [^a]\n\n"),
    ("", "<!-- a -->\n"),
    ("$$\n", "% $$\n"),
    ("", "$\\verb|%|%$ "),
    ("", "$$ % $$ a "),
    ("", "a $$ % $$ a\n"),
    ("", "$$a%$$ {#b} "),
    ("<div>", "<style>"),
    ("<div>", "<a b=c>"),
    ("<div>", "<script></script>"),
    ("<style>", "url(a)"),
    ("<style>", "url('"),
    ("<img srcset='", "a 1x,"),
    ("---\ntitle: a\n", "  b\n"),
    ("---\ntitle: a\n", "b№: c\n"),
    ("---\ndependencies:\n", "  a№: 1\n"),
    ("---\nexecute:\n", "  a№: 1\n"),
    ("---\nformat:\n  html:\n", "    a№: 1\n"),
    ("---\ntags: ", "a№, "),
    ("---\ntitle: '", "a''b "),
    ("", "[a№]: b\n"),
    ("", "[^a№]\n\n[^a№]: b\n\n"),
    ("", "# a\n"),
    ("", "a|b\n-|-\n\n: c {#tbl-№}\n\n"),
    ("", "> [!tip] a\n\n"),
    ("", "```rust\n```\n"),
    ("", "<code>a"),
    ("", "*a _b "),
    ("", "<!-- a --> "),
    ("![a](b)", " <!-- -->{.a}"),
    ("[a]{", "when-format=a "),
    ("::: {", "a№=b "),
    ("<a ", "href=a "),
    ("<div>", "<a '<b>\""),
    ("<div>", "\"<a '\"<b>' "),
    ("<div>\n", "$a$"),
    ("", "\\ref{"),
    ("", "\\label{a "),
    ("", "% a\n"),
    ("", "\\def\\a{\n\n"),
    ("", "\\def\\a{}\n"),
    ("", "\\begin{algorithm}\n"),
    ("", "a \\begin{align} "),
    ("", "\\\\(a "),
    ("", "{{< a "),
    ("", "^["),
    ("", "^[a]"),
    ("", "[a]{.b}"),
    ("", "a^b~"),
    ("", "a\n: b\n\n"),
    ("", ": a\n"),
    ("", "a. b\nb. c\n\n"),
    ("", "| a\n"),
    ("", "\\hfill "),
    ("", "-- "),
    ("", "$$a\\label{№}$$ "),
];

fn awkward(start: &str, piece: &str, size: usize) -> String {
    let closing = if start.starts_with("---") { "\n---" } else { "" };
    let pieces = (0..size / piece.len()).map(|number| piece.replace('№', &format!("{number:05}")));
    format!("{start}{}{closing}\n\n# Last\n", pieces.collect::<String>())
}

/// The processor time that this thread has used. Unlike the clock's, it stands still while others run.
fn thread_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap()
}

fn reading_time(text: &str) -> Duration {
    let source = Source::new("a.md", text);
    let start = thread_time();
    post::parse(&source, &Defaults::default());
    thread_time() - start
}

#[test]
fn awkward_posts_are_read_to_their_end_in_linear_time() {
    let mut too_slow = Vec::new();
    for (start, piece) in AWKWARD {
        let (short, long) =
            (awkward(start, piece, SIZE), awkward(start, piece, SIZE * GROWTH as usize));
        let (post, problems) = read(&short);
        assert!(!post.body.is_empty() && problems.len() <= 100, "{piece:?}");
        // Chance may spoil one measurement, but quadratic time spoils them all.
        let growth = || reading_time(&long).div_duration_f64(reading_time(&short));
        let is_too_much = |growth: &f64| *growth > f64::from(GROWTH * SLACK);
        let growths: Vec<_> =
            std::iter::repeat_with(growth).take(3).take_while(is_too_much).collect();
        if growths.len() == 3 {
            too_slow.push(format!("{start:?} {piece:?}: {growths:.0?} times as long"));
        }
    }
    assert!(too_slow.is_empty(), "at {GROWTH} times the size: {too_slow:#?}");
}

#[test]
fn a_line_of_broken_links_gets_a_bounded_list_of_errors() {
    let post: String = (0..500).map(|number| format!("[a](#a{number}) ")).collect();
    let ran = Project::with_post(&post).fails("build");
    assert_eq!(ran.stderr.matches("has no anchor").count(), 100);
}

#[test]
fn a_formula_beyond_the_limit_is_refused() {
    let tex = "a+".repeat(MAX_FORMULA / 2) + "a";
    let post = format!("${tex}$\n\n\\({tex}\\)\n\nSo $${tex}$$\n\n```math\n{tex}\n```\n");
    let said = ["a formula is limited to 20000 bytes", ":1:1", ":3:1", ":5:4", ":7:1"];
    Project::with_post(&post).fails("build").says(&said);
}

#[test]
fn a_value_of_any_length_is_computed() {
    let project =
        Project::with_post(&format!("It is `{{rust}} \"{}\".len()`.", "a".repeat(54_321)));
    project.ok("build");
    project.shows("a", &["It is 54321."]);
}

#[test]
fn deep_nesting_is_refused() {
    let yaml = format!("---\ntags: {}\n---\n", "[".repeat(5_000));
    for post in [yaml, ">".repeat(5_000), "- ".repeat(5_000) + "a", "::: a\n".repeat(5_000)] {
        Project::with_post(&post).fails("build").says(&["nested more than 100 deep"]);
    }
}
