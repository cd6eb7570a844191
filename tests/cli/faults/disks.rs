//! Disks that are full, read-only, or not where they seem, and caches that are damaged.

use super::{after, assert_same, clean_site, edition_after, ran_a_post, write_edition};
use crate::project::{Project, Ran, cell, shared_cache};
use std::fs::{self, File, Permissions};
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

/// As on a full disk, a write beyond this many blocks of 512 bytes fails.
fn with_room(project: &Project, blocks: usize, command: &str) -> Ran {
    Ran::of(&mut after(project, &format!("trap '' XFSZ; ulimit -f {blocks}; exec"), command))
}

/// Runs docbuild while `folder` has `mode`. Root gives up its right to ignore that.
fn with_mode(project: &Project, folder: &str, mode: u32, command: &str) -> Ran {
    let setup = match project.root().metadata().unwrap().uid() {
        0 => "exec setpriv --bounding-set=-dac_override,-dac_read_search --inh-caps=-all",
        _ => "exec",
    };
    let before = project.path(folder).metadata().unwrap().permissions();
    fs::set_permissions(project.path(folder), Permissions::from_mode(mode)).unwrap();
    let ran = Ran::of(&mut after(project, setup, command));
    fs::set_permissions(project.path(folder), before).unwrap();
    ran
}

#[test]
fn a_full_disk_changes_nothing() {
    let project = edition_after("build", 0);
    for blocks in [0, 1, 8, 9, 11, 16] {
        write_edition(&project, 1);
        let ran = with_room(&project, blocks, "build").says(&["file too large"]);
        assert!(matches!(ran.status, Some(1 | 2)), "{}", ran.stderr);
        assert_same(&project.files("site"), clean_site(0), &format!("with {blocks} blocks"));
    }
    project.ok("build");
    assert_same(&project.files("site"), clean_site(1), "with room again");
}

#[test]
fn a_record_that_does_not_fit_leaves_the_old_one() {
    let code = r#"let n: u64 = std::fs::read_to_string("n")?.parse()?;"#;
    let project = Project::with_post(&(cell(code) + &cell("println!(\"{n}\");")));
    project.write("posts/n", "1").ok("accept");
    let old = project.files("refs");
    // The record names each input, and so outgrows every file that the run writes.
    project.write("posts/a.md", format!("---\ninputs: [n*]\n---\n{}", project.read("posts/a.md")));
    project.write("posts/n", "2");
    for n in 0..200 {
        project.write(&format!("posts/n{n:0100}"), "");
    }
    with_room(&project, 24, "accept").exits(1).says(&["cannot write refs/a.record"]);
    assert_same(&project.files("refs"), &old, "after a failed accept");
}

#[test]
fn output_that_was_lost_is_never_kept() {
    let code = r#"use std::io::Write; let _ = std::io::stdout().write_all(&[b'x'; 100_000]); "#;
    let project = Project::with_post(&cell(code));
    project.ok("accept");
    fs::remove_dir_all(project.path("refs")).unwrap();
    with_room(&project, 100, "accept").exits(1).says(&["file too large"]);
    with_room(&project, 100, "build").exits(1);
    assert!(!project.has("refs") && ran_a_post(&project.ok("build --timings")));
}

#[test]
fn reports_may_go_to_a_full_device_or_a_pipe() {
    let project = Project::with_post("Prose.");
    let full = || File::options().write(true).open("/dev/full").unwrap();
    let mut build = project.command("build --format json");
    assert!(build.stdout(full()).stderr(full()).status().unwrap().success());

    assert!(Command::new("mkfifo").arg(project.path("pipe")).status().unwrap().success());
    let _reader = File::options().read(true).write(true).open(project.path("pipe")).unwrap();
    project.ok("check --junit pipe");
    assert!(project.path("pipe").metadata().unwrap().file_type().is_fifo());
}

#[test]
fn a_read_only_folder_is_named_and_changes_nothing() {
    let project = edition_after("build", 0);
    write_edition(&project, 1);
    let folders = ["site", "site/tags", "site/only/0", "site/reads", "site/assets"];
    for folder in folders {
        let wanted = ["cannot write site/", "permission denied"];
        with_mode(&project, folder, 0o555, "build").exits(1).says(&wanted);
        assert_same(&project.files("site"), clean_site(0), &format!("with {folder} read-only"));
    }
    fs::remove_dir_all(project.path(".docbuild")).unwrap();
    with_mode(&project, ".", 0o555, "build").exits(2).says(&[".docbuild", "permission denied"]);
    with_mode(&project, "posts/only", 0o000, "build").exits(2).says(&["posts/only"]);
    assert_same(&project.files("site"), clean_site(0), "with posts unreadable");
    with_mode(&project, "posts", 0o555, "build").exits(0);
    assert_same(&project.files("site"), clean_site(1), "with the site writable");

    project.ok("accept");
    let records = project.files("refs");
    write_edition(&project, 0);
    with_mode(&project, "refs", 0o555, "accept").exits(1).says(&["cannot write refs/reads.record"]);
    assert_same(&project.files("refs"), &records, "with refs read-only");
}

#[test]
fn the_site_may_be_on_another_file_system() {
    let (project, elsewhere) = (Project::empty(), tempfile::tempdir_in("/dev/shm").unwrap());
    let device = |path: &Path| path.metadata().unwrap().dev();
    assert_ne!(device(project.root()), device(elsewhere.path()), "set TMPDIR to a disk");
    symlink(elsewhere.path(), project.path("site")).unwrap();
    write_edition(&project, 0);
    project.ok("build");
    write_edition(&project, 1);
    with_mode(&project, "site/reads", 0o555, "build").exits(1);
    assert_same(&project.files("site"), clean_site(0), "after a failure");
    project.ok("build");
    assert_same(&project.files("site"), clean_site(1), "after a second build");
}

#[test]
fn the_authors_files_in_the_site_are_never_replaced() {
    let project = Project::with_post("Prose.");
    project.write("site/a.html", "mine").fails("build").says(&["site/a.html is in the way"]);
    with_mode(&project, "site/a.html", 0o000, "build").exits(1).says(&["in the way"]);
    project.write("site/assets", "mine").fails("check").says(&["site/assets is in the way"]);
    assert_eq!(project.files("site").into_values().collect::<Vec<_>>(), [b"mine"; 2]);
}

#[test]
fn no_file_is_deleted_through_a_link_in_the_site() {
    let project = Project::with_post("[Data](data/only-copy.txt)");
    project.write("posts/data/only-copy.txt", "precious").ok("build");
    fs::remove_dir_all(project.path("site/data")).unwrap();
    symlink("../posts/data", project.path("site/data")).unwrap();
    project.fails("build").says(&["site/data", "link"]);
    project.write("posts/a.md", "No link.").ok("build");
    assert_eq!(project.read("posts/data/only-copy.txt"), "precious");

    project.write("site/.docbuild-files.json", r#"{"gone": ["../posts/a.md"]}"#);
    project.ok("build");
    assert!(project.has("posts/a.md"));
}

/// Ways to damage a file.
const DAMAGES: [fn(&mut Vec<u8>); 3] = [
    |bytes| bytes.truncate(bytes.len() / 2),
    |bytes| bytes.iter_mut().rev().step_by(16).skip(1).for_each(|byte| *byte ^= 1),
    Vec::clear,
];

/// Damages or deletes a file, and keeps its time. Other hard links to it are spared.
fn spoil(path: &Path, damage: Option<fn(&mut Vec<u8>)>) {
    let (mut bytes, metadata) = (fs::read(path).unwrap(), path.metadata().unwrap());
    fs::remove_file(path).unwrap();
    if let Some(damage) = damage {
        damage(&mut bytes);
        fs::write(path, bytes).unwrap();
        fs::set_permissions(path, metadata.permissions()).unwrap();
        File::open(path).unwrap().set_modified(metadata.modified().unwrap()).unwrap();
    }
}

#[test]
fn any_file_of_the_projects_cache_may_be_damaged_or_deleted() {
    let project = edition_after("build", 0);
    let names: Vec<_> = project.files(".docbuild").into_keys().collect();
    assert!(names.len() >= 9, "{names:?}");
    let mut edition = 0;
    for name in &names {
        for damage in DAMAGES.map(Some).into_iter().chain([None]) {
            spoil(&project.path(".docbuild").join(name), damage);
            // An edit, so that the build has need of the file.
            edition = 1 - edition;
            write_edition(&project, edition);
            project.ok("build");
            assert_same(&project.files("site"), clean_site(edition), &format!("without {name}"));
        }
    }
}

/// A shared cache that holds a copy of the runtime, and the runtime's folder in it.
fn private_cache(project: &Project) -> (Project, PathBuf) {
    let cache = Project::empty();
    // A build with no room gets far enough to say which of the cached runtimes it wants.
    fs::remove_dir_all(project.path(".docbuild/posts")).unwrap();
    let mut starved = after(project, "trap '' XFSZ; ulimit -f 0; exec", "check");
    Ran::of(starved.env("DOCBUILD_CACHE", cache.root())).says(&["file too large"]);
    let lock = cache
        .files("")
        .into_keys()
        .find(|name| name.ends_with(".lock") && !name.ends_with("Cargo.lock"))
        .unwrap();
    let name = lock.trim_end_matches(".lock");
    let mut copy = Command::new("cp");
    copy.arg("-a").arg(shared_cache().join(name)).arg(cache.path("libraries"));
    assert!(copy.status().unwrap().success());
    let runtime = cache.path(name);
    (cache, runtime)
}

#[test]
fn a_damaged_runtime_is_rebuilt_for_two_projects_at_once() {
    let projects = [0, 1].map(|edition| edition_after("build", edition));
    let (cache, runtime) = private_cache(&projects[0]);
    let build = |edition: usize, when: &str| {
        let project = &projects[edition];
        fs::remove_dir_all(project.path(".docbuild")).unwrap();
        Ran::of(project.command("build").env("DOCBUILD_CACHE", cache.root())).exits(0);
        assert_same(&project.files("site"), clean_site(edition), when);
    };
    let spoil_all = |folder: &str, ending: &str| {
        let names = walkdir::WalkDir::new(runtime.join(folder)).into_iter().flatten();
        let chosen = names.filter(|file| file.file_name().to_string_lossy().ends_with(ending));
        let chosen: Vec<_> = chosen.collect();
        assert!(!chosen.is_empty());
        chosen.iter().for_each(|file| spoil(file.path(), Some(DAMAGES[1])));
    };
    spoil_all("src", ".rs");
    spoil_all("Cargo.toml", "");
    spoil(&runtime.with_extension("lock"), None);
    build(0, "with the runtime's sources damaged");

    spoil_all("target", ".rlib");
    std::thread::scope(|scope| {
        scope.spawn(|| build(0, "with the runtime damaged"));
        build(1, "with the runtime damaged");
    });
}
