//! Both ways to install give a command that works once its sources are gone.

use crate::project::{BINARY, Project, REPOSITORY, Ran, shared_cache};
use crate::{commit, delete_clones, git};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex};

/// A target folder that starts with the checkout's compiled dependencies, so that an install
/// compiles only docbuild, and leaves the binary under test alone.
static TARGET: LazyLock<Mutex<PathBuf>> = LazyLock::new(|| {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("install");
    let _ = std::fs::remove_dir_all(&target);
    std::fs::create_dir_all(&target).unwrap();
    let mut copy = Command::new("cp");
    Ran::of(copy.arg("-Rp").arg(Path::new(BINARY).parent().unwrap()).arg(&target)).exits(0);
    Mutex::new(target)
});

fn cargo(folder: &Path, arguments: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(arguments.split(' ')).current_dir(folder);
    cargo
}

/// Installs from `sources` into a new folder, and deletes them.
fn install(sources: Project, from: &[&str]) -> Project {
    let (home, target) = (Project::empty(), TARGET.lock().unwrap_or_else(|held| held.into_inner()));
    // Cargo would take another copy's build of docbuild for this one's.
    let mut clean = cargo(REPOSITORY.as_ref(), "clean --package docbuild --target-dir");
    Ran::of(clean.arg(&*target)).exits(0);
    let mut install = cargo(sources.root(), "install --debug --locked");
    install.args(from).arg("--root").arg(home.root()).arg("--target-dir").arg(&*target);
    install.env("DOCBUILD_SOURCE_URL", "stray").env("DOCBUILD_SOURCE_COMMIT", "stray");
    Ran::of(&mut install).exits(0);
    assert_eq!(delete_clones(&sources), if from[0] == "--git" { 2 } else { 0 });
    home
}

/// Installs, and does the main job somewhere else. Gives what `init` said, and its workflow.
fn install_and_use(sources: Project, from: &[&str]) -> (Ran, String) {
    let home = install(sources, from);
    let docbuild = |folder: &str, arguments: &[&str]| {
        let mut docbuild = Command::new(home.path("bin/docbuild"));
        docbuild.args(arguments).current_dir(home.path(folder));
        Ran::of(docbuild.env("DOCBUILD_CACHE", shared_cache())).exits(0)
    };
    let init = docbuild("", &["init", "blog"]);
    docbuild("blog", &["check"]).says(&["checked 1 post"]);
    docbuild("blog", &["posts/"]);
    assert!(home.read("blog/site/halving.html").contains("<svg"));
    assert!(home.has("blog/.gitignore"));

    // The checkout's own binary publishes the very same files.
    let installed = home.files("blog/site");
    std::fs::remove_dir_all(home.path("blog/site")).unwrap();
    home.ok("blog/posts");
    assert!(installed == home.files("blog/site"));
    (init, home.read("blog/.github/workflows/docbuild.yml"))
}

#[test]
fn from_the_packaged_crate() {
    let sources = Project::empty();
    let mut package = cargo(REPOSITORY.as_ref(), "package --locked --no-verify --allow-dirty");
    Ran::of(package.arg("--target-dir").arg(sources.root())).exits(0);
    let name = concat!("docbuild-", env!("CARGO_PKG_VERSION"));
    let archive = sources.path(&format!("package/{name}.crate"));
    assert!(archive.metadata().unwrap().len() < 2 << 20, "the crate holds more than it needs");
    Ran::of(Command::new("tar").arg("-xzf").arg(archive).current_dir(sources.root())).exits(0);
    let (init, workflow) = install_and_use(sources, &["--path", name]);
    init.says(&["the workflow cannot run yet", "docbuild init --git URL --rev COMMIT"]);
    assert!(workflow.contains("DOCBUILD_GIT: \"\""));
}

/// What git would publish, with the edits that are not committed yet.
fn checkout() -> Project {
    let sources = Project::empty();
    let mut list = Command::new("git");
    list.args(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
    for name in Ran::of(list.current_dir(REPOSITORY)).exits(0).stdout.split_terminator('\0') {
        if let Ok(bytes) = std::fs::read(Path::new(REPOSITORY).join(name)) {
            sources.write(name, bytes);
        }
    }
    sources
}

#[test]
fn from_a_git_url() {
    let sources = checkout();
    let url = commit(&sources);
    let head = git(&sources, "rev-parse HEAD");
    let (init, workflow) = install_and_use(sources, &["--git", &url]);
    init.says(&[&url, &head[..12], "GitHub cannot reach"]).never_says(&["with changes"]);
    assert!(workflow.contains(&format!("DOCBUILD_GIT: \"{url}\"\n  DOCBUILD_REV: \"{head}\"")));
}

#[test]
fn one_changed_constant_in_the_solver_is_reported_by_post_and_figure() {
    let sources = checkout();
    commit(&sources);
    git(&sources, "remote add origin https://me:token@example.org/docbuild.git");
    sources.edit("src/solver/landscape/classic.rs", "x[1] - 11.0", "x[1] - 11.000000000000002");
    let home = install(sources, &["--path", "."]);

    // While there is a docbuild from a changed clone: its workflow says so, and holds no login.
    let init = Ran::of(Command::new(home.path("bin/docbuild")).arg("init").arg(home.path("blog")));
    init.exits(0).says(&[" of https://example.org/docbuild.git", "built with changes"]);

    let posts = Project::copy_of(REPOSITORY, &["posts", "refs", "docbuild.yaml"]);
    let mut check = Command::new(home.path("bin/docbuild"));
    check.arg("check").current_dir(posts.root()).env("DOCBUILD_CACHE", shared_cache());
    Ran::of(&mut check).exits(1).says(&[
        "drift: figure `fig-",
        "posts/gradient-methods.md:",
        "the post's own code is as it was",
        "the runtime has changed",
    ]);
}
