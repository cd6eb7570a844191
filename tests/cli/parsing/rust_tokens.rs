//! Cells with the tokens that Rust has gained since 2019.

use crate::project::Project;

const POST: &str = r##"```rust
let quoted = cr#"a "(" b"#;
let folder = cr"C:\";
# let hidden = 1;
let lines = cr#"one "
# two"#;
fn first<'r#fn>(text: &'r#fn str) -> &'r#fn str { &text[..1] }
show!(c"a b".count_bytes());
```

They have `{rust} quoted.count_bytes()`, `{rust} folder.count_bytes()`, `{rust} lines.count_bytes()`
and `{rust} cr#"")"#.count_bytes() + hidden` bytes, and `{rust} first("xy")` is first.
"##;

#[test]
fn c_strings_and_raw_lifetimes_are_read_as_rustc_reads_them() {
    let project = Project::with_post(POST);
    project.ok("build");
    project.shows("a", &["# two", "They have 7, 3, 11 and 3 bytes, and x is first."]);
    assert!(!project.text("a").contains("let hidden"));
}

#[test]
fn an_unterminated_c_string_is_reported_in_its_cell() {
    let project =
        Project::with_post("```rust\nlet a = cr#\"a\";\n```\n\n```rust\nlet b = 1;\n```\n");
    project.fails("build").says(&["unterminated string", "a.md:2:9"]);
}

#[test]
fn a_released_record_with_c_strings_still_passes() {
    let project = Project::with_post(RECORDED_POST);
    project.write("refs/a.record", RECORD);
    project.ok("check").never_says(&["new output"]);
    project
        .edit("refs/a.record", "= 3", "= 4")
        .fails("check")
        .never_says(&["own code has changed"]);
}

const RECORDED_POST: &str = r##"```rust
show!(c"a b".count_bytes());
```

`{rust} c"a  b".count_bytes()` and `{rust} cr#"a "( b )" c"#.count_bytes()`.
"##;

/// As version 0.1.0 wrote it for [`RECORDED_POST`].
const RECORD: &str = r##"docbuild record format 1
from code: 9d5c6ec74ee6a1bf
from runtime: 0.1.0 6e702e28b1a6523b
from toolchain: rustc 1.95.0 (59807616e 2026-04-14) on x86_64-unknown-linux-gnu

shown c "a b".count_bytes()
  = 3

inline c "a  b".count_bytes()
  = 4

inline cr#"a "(b)" c"#.count_bytes()
  = 11

end 3
"##;
