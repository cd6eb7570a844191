//! The workflow that `init` writes is one that GitHub would run.

use crate::conda_bin;
use crate::project::{Project, Ran};
use std::process::Command;

#[test]
fn actionlint_finds_nothing_in_it() {
    let project = Project::empty();
    project.write(".git/HEAD", "");
    project.ok("init --git https://example.org/docbuild.git --rev 1a2b3c4");
    project.ok("init 'my docs' --pages");
    project.ok("init '${{ x'");
    let workflows = project.files(".github/workflows");
    assert_eq!(workflows.len(), 3);
    let mut lint = Command::new(conda_bin().join("actionlint"));
    Ran::of(lint.args(workflows.keys()).current_dir(project.path(".github/workflows"))).exits(0);
}
