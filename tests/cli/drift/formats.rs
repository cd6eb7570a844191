//! Each released format of the record. The files in `tests/cli/records/` are never rewritten.

use crate::project::{Project, REPOSITORY, cell};
use docbuild::check::record::{Findings, Origin, Record, WrittenFile, published};
use docbuild::diagnostic::{Source, Span};
use docbuild::post::{self, Defaults};
use docbuild::run::Transcript;

fn stored(name: &str) -> Project {
    Project::copy_of(format!("{REPOSITORY}/tests/cli/records/{name}"), &["posts", "refs"])
}

#[test]
fn a_record_of_the_first_format_still_opens_whole() {
    let project = stored("format-1");
    let record = project.read("refs/a.record");
    project.ok("check");
    project.ok("accept");
    assert_eq!(project.read("refs/a.record"), record);
    project
        .edit("posts/a.md", "k == 500", "k == 501")
        .fails("check")
        .says(&["drift: figure", "drift: printed text", "only a bound"])
        .never_says(&["changed, by rounding only"]);
    project.ok("accept");
    assert!(project.read("refs/a.record").starts_with("docbuild record format 2\n"));
}

#[test]
fn what_the_first_format_never_held_passes_until_accept_adds_it() {
    let project = stored("format-1-gaps");
    project.ok("check").says(&["3 new outputs"]);
    project
        .edit("refs/a.record", "= 6.0", "= 7.0")
        .fails("check")
        .says(&["was 7.0"])
        .never_says(&["own code has changed"]);
    project.edit("refs/a.record", "= 7.0", "= 6.0");
    project.edit("posts/a.md", "3, 5, 3", "3, 4, 3").fails("check").says(&["was 5, and is now 4"]);
    project.edit("posts/a.md", "3, 4, 3", "3, 5, 3").ok("accept").says(&["now guards 3 more"]);
    project.ok("check").never_says(&["new output"]);
    project.edit("posts/a.md", "3, 5, 3", "3, 5, 5").edit("posts/a.md", "0.25", "0.75");
    project.edit("posts/a.md", "1.2345", "1.2346").fails("check").says(&["3 problems"]);
}

#[test]
fn the_second_format_is_read_and_written_as_it_was_released() {
    let project = stored("format-2");
    let entries = |record: String| record.split_once("\n\n").unwrap().1.to_string();
    let released = entries(project.read("refs/a.record"));
    project.ok("check").never_says(&["new output"]);
    project.edit("posts/a.md", "{ 0.25 }", "{ 0.5 }").fails("check").says(&[
        "line 501: was about 500.25, and is now 500.5",
        "y of point 500 (x = 500): was about 500.25",
    ]);
    std::fs::remove_file(project.path("refs/a.record")).unwrap();
    project.edit("posts/a.md", "{ 0.5 }", "{ 0.25 }").ok("accept");
    assert_eq!(entries(project.read("refs/a.record")), released);
}

#[test]
fn a_record_of_many_series_is_small_and_still_places_a_move() {
    let project = Project::with_post(&cell(
        "let y = |s: usize, k: usize| ((s + k * k) % 89) as f64 / 7.0 + if (s, k) == (1234, 77) { 0.0 } else { 0.0 };\n\
         (0..2000).fold(figure(\"F\"), |all, s| all.line(format!(\"s{s}\"), 0..200, (0..200).map(|k| y(s, k)))).show();",
    ));
    project.ok("accept");
    assert!(project.read("refs/a.record").len() < 600_000);
    project.edit("posts/a.md", "{ 0.0 } else", "{ 0.3 } else").fails("check");
    assert!(project.read(".docbuild/drift.html").contains("s1234&quot;, y of point 77 (x = 77)"));
}

/// What `accept` would say of a linked file that had the bytes `old` and now has `new`.
fn file_drift(old: &[u8], new: &[u8]) -> String {
    let source = Source::new("a.md", "Prose.\n");
    let post = post::parse(&source, &Defaults::default()).0;
    let transcript = Transcript::blank(&post);
    let [old, new] = [old, new].map(|bytes| {
        let file = WrittenFile { name: "out".into(), span: Span::default(), bytes: bytes.into() };
        published(&post, &transcript, &[file])
    });
    let text = Record::new(Origin::new(), &old).to_string();
    let record = Record::parse(&Source::new("a.record", &text)).ok().unwrap();
    let lines = Findings::of(&record, &new, true).accepted(&source);
    lines.into_iter().map(|(_, line)| line + "\n").collect()
}

#[test]
fn a_written_file_is_recorded_as_rows_or_by_digest() {
    let long = |last: &str| format!("[{}{last}]", "0.5,".repeat(1000));
    let (long_old, long_new) = (long("1.0"), long("3.0"));
    let changes: [(&[u8], &[u8], &str); 5] = [
        (
            b"x,y\n1,2.5\n",
            b"x,y\n1,5.0\n",
            "line 2, number 2: was 2.5, and is now 5.0 (absolute 2.5",
        ),
        (b"1\n", b"1", "file `out` has changed"),
        (b"1\n", b"1\r\n", "file `out` has changed"),
        (b"\xff\x00", b"\xff\x01", "was `2 bytes, digest"),
        (long_old.as_bytes(), long_new.as_bytes(), "was 1.0, and is now 3.0"),
    ];
    for (old, new, wanted) in changes {
        assert_eq!(file_drift(old, old), "");
        assert!(file_drift(old, new).contains(wanted), "{}", file_drift(old, new));
    }
}
