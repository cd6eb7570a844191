//! Every decision to take a result from an earlier build, and the keys that they go by.
//!
//! A build that reuses must give the bytes of one that does not, so in doubt the work is done
//! again. The crates in the shared cache belong to no one project, and `run::libraries` tells when
//! they are current.

use super::inputs::Inputs;
use super::job::Runnable;
use super::live::Liveness;
use super::memo::{KeptPage, Memo};
use super::policy::Policy;
use super::post_cache::{KeptProgram, KeptRun};
use crate::disk::Digest;
use crate::project::{Outline, PostSource, Settings};
use crate::run::{Compiled, Job, Library, Mode, Program, Toolchain};
use crate::site::{Destination, SiteFile};
use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The memo holds for one build of docbuild, under the same settings.
pub fn memo(kept: Option<Memo>, settings: &Settings) -> Memo {
    let basis = Digest::of(&(env!("DOCBUILD_BUILD"), settings.digest));
    match kept {
        Some(memo) if memo.basis == basis => memo,
        _ => Memo { basis, ..Memo::default() },
    }
}

/// An outline holds for the same text.
pub fn outline(memo: &Memo, slug: &str, text: Digest) -> Option<Arc<Outline>> {
    let (outlined, outline) = memo.outlines.get(slug)?;
    (*outlined == text).then(|| Arc::clone(outline))
}

pub fn program_key(job: &Job, toolchain: &Toolchain) -> Digest {
    let library = job.library.as_ref().map(|library| library.identity());
    Digest::of(&(env!("DOCBUILD_BUILD"), toolchain.identity(), library, job.program.digest()))
}

/// An executable holds while it is whole, and all that the compiler read is the same.
pub fn program(kept: Option<KeptProgram>, job: &Job, toolchain: &Toolchain) -> Option<Compiled> {
    let KeptProgram { key, compiled } = kept?;
    let is_executable = |file: std::fs::Metadata| file.permissions().mode() & 0o100 != 0;
    let executable = compiled.executable(job);
    let holds = key == program_key(job, toolchain)
        && compiled.reads.hold(&job.folder)
        && executable.metadata().is_ok_and(is_executable)
        && Digest::of_file(&executable).is_ok_and(|digest| digest == compiled.digest);
    holds.then_some(compiled)
}

/// That of a post's WebAssembly module, whose crates are the `declared` ones, and of its inputs.
pub fn module_key(
    job: &Job,
    toolchain: &Toolchain,
    declared: Option<&Library>,
    inputs: Option<&Inputs>,
) -> Digest {
    Digest::of(&(program_key(job, toolchain), declared.map(Library::identity), inputs))
}

/// A page that asks to be live holds only while the target is as it was: there, or missing.
pub fn liveness(policy: &Policy, kept: &KeptPage, goes_live: bool) -> bool {
    match kept.liveness {
        Liveness::Live => goes_live || !policy.writes_site,
        Liveness::Wanted => !goes_live,
        Liveness::Still | Liveness::Undecided(_) => true,
    }
}

/// Whether a run may stand for a later one: nothing can reach the post, or its author has named all
/// that does.
fn may_keep_run(policy: &Policy, compiled: &Compiled, inputs: Option<&Inputs>) -> bool {
    policy.reuses_runs
        && compiled.mode == Mode::Optimised
        && (compiled.is_pure() || inputs.is_some())
}

/// None if the run is neither reused nor kept.
pub fn run_key(
    policy: &Policy,
    toolchain: &Toolchain,
    source: &PostSource,
    runnable: &Runnable,
    inputs: Option<&Inputs>,
) -> Option<Digest> {
    let Runnable { job, compiled } = runnable;
    if !may_keep_run(policy, compiled, inputs) {
        return None;
    }
    // Only a run tells whether it writes the file that a new link leads to.
    let links: BTreeSet<_> =
        if compiled.has_effects() { source.linked_urls().collect() } else { BTreeSet::new() };
    let program = (program_key(job, toolchain), compiled.uncut, compiled.reads.digest());
    Some(Digest::of(&(program, inputs, job.post.front.defaults.timeout(), links)))
}

/// For a run that `serve` holds: a digest of what the post says, and one of what it takes in.
pub fn held_run_keys(
    policy: &Policy,
    toolchain: &Toolchain,
    Runnable { job, compiled }: &Runnable,
    inputs: Option<&Inputs>,
) -> (Digest, Digest) {
    let (timeout, code) = (job.post.front.defaults.timeout(), job.program.digest());
    let declared =
        (&job.post.front.inputs.as_ref().map(|(patterns, _)| patterns), toolchain.identity());
    let program =
        Digest::of(&(code, compiled.uncut, compiled.mode, &policy.moved, timeout, declared));
    (program, Digest::of(&(program_key(job, toolchain), compiled.reads.digest(), inputs)))
}

/// The key of each cached cell: all that can reach it, but for controls and types, which the
/// running post compares.
pub fn cell_keys(
    toolchain: &Toolchain,
    Runnable { job, compiled }: &Runnable,
    inputs: Option<&Inputs>,
) -> Vec<Digest> {
    let library = job.library.as_ref().map(|library| library.identity());
    let outside = Digest::of(&(
        env!("DOCBUILD_BUILD"),
        toolchain.identity(),
        library,
        compiled.reads.digest(),
        inputs,
    ));
    job.program.cached_cells.iter().map(|cell| Digest::of(&(outside, cell.key))).collect()
}

/// A run holds while the files that it wrote are as it left them.
pub fn run<R>(kept: Option<KeptRun<R>>, key: Digest, root: &Path) -> Option<KeptRun<R>> {
    let kept = kept?;
    (kept.key == key && are_as_left(&kept.written, root)).then_some(kept)
}

pub fn are_as_left(written: &[(PathBuf, Digest)], root: &Path) -> bool {
    written
        .iter()
        .all(|(path, digest)| Digest::of_file(&root.join(path)).is_ok_and(|now| now == *digest))
}

/// How many of the first cached cells of a run, begun with the keys `then`, still hold.
pub fn shared_cells(then: &[Digest], now: &[Digest]) -> usize {
    then.iter().zip(now).take_while(|(then, now)| then == now).count()
}

/// If nothing but its text and the tools can change the post's run, a digest of those.
pub fn self_contained(
    source: &PostSource,
    basis: Digest,
    runnable: Option<&Runnable>,
    inputs: Option<&Inputs>,
) -> Option<Digest> {
    let reads_nothing = |Runnable { job, compiled }: &Runnable| {
        compiled.mode == Mode::Optimised
            && compiled.is_pure()
            && compiled.reads.is_empty()
            && job.library.is_none()
    };
    (inputs.is_none() && runnable.is_none_or(reads_nothing)).then(|| text_key(source.digest, basis))
}

fn text_key(text: Digest, basis: Digest) -> Digest {
    Digest::of(&(text, basis))
}

/// Whether a post is known to run as it last did, without being parsed or compiled.
pub fn runs_as_before(policy: &Policy, kept: &KeptPage, text: Digest, basis: Digest) -> bool {
    policy.reuses_runs
        && policy.exports.is_none()
        && kept.self_contained == Some(text_key(text, basis))
}

/// A page holds for the same `key` and `run`, while the site still has its files.
pub fn page(
    policy: &Policy,
    kept: &KeptPage,
    key: Digest,
    run: Option<Digest>,
    is_in_site: impl Fn(&SiteFile) -> bool,
) -> bool {
    policy.assembles_site
        && policy.exports.is_none()
        && kept.key == Some(key)
        && kept.run == run
        // Only a comparison with the record can word the errors for what it lacks.
        && !(policy.requires_records && kept.unrecorded > 0)
        && kept.page.files.iter().all(is_in_site)
}

/// The lists hold while they show the same, and the site still has them.
pub fn lists(memo: &Memo, key: Digest, site: &Destination) -> Option<Vec<SiteFile>> {
    let (kept_key, files) = memo.lists.as_ref()?;
    (*kept_key == key && files.iter().all(|file| site.has(file))).then(|| files.clone())
}

/// Drift that was found holds for the same code, inputs and `refs`, however the prose changes.
pub fn drift_key(source: &PostSource, inputs: Option<&Inputs>, refs: Digest) -> Digest {
    Digest::of(&(env!("DOCBUILD_BUILD"), Program::fingerprint(source.post()), inputs, refs))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::policy::Goal;
    use crate::run::Reach;

    fn digest(number: u8) -> Digest {
        Digest::of(&number)
    }

    fn kept_page() -> KeptPage {
        KeptPage {
            key: Some(digest(1)),
            run: Some(digest(2)),
            self_contained: Some(text_key(digest(3), digest(4))),
            ..KeptPage::default()
        }
    }

    fn page_holds(goal: Goal, kept: &KeptPage) -> bool {
        page(&Policy::of(goal), kept, digest(1), Some(digest(2)), |_| true)
    }

    #[test]
    fn other_settings_empty_the_memo() {
        let settings = |number| Settings { digest: digest(number), ..Settings::default() };
        let kept = || {
            let mut kept = memo(None, &settings(1));
            kept.outlines.insert("a".into(), (digest(5), Arc::default()));
            Some(kept)
        };
        assert!(outline(&memo(kept(), &settings(1)), "a", digest(5)).is_some());
        assert!(outline(&memo(kept(), &settings(1)), "a", digest(6)).is_none());
        assert!(outline(&memo(kept(), &settings(2)), "a", digest(5)).is_none());
    }

    #[test]
    fn a_run_is_kept_only_if_it_is_pure_or_names_its_inputs() {
        let (build, inputs) = (Policy::of(Goal::Build), Inputs::new());
        let (mut pure, impure) = (Compiled::default(), Compiled::default());
        pure.reach = Reach::Nothing;
        assert!(may_keep_run(&build, &pure, None) && may_keep_run(&build, &impure, Some(&inputs)));
        assert!(!may_keep_run(&build, &impure, None));
    }

    #[test]
    fn check_accept_and_a_trial_always_run_the_post() {
        let mut pure = Compiled::default();
        pure.reach = Reach::Nothing;
        for goal in [Goal::Check, Goal::Accept { prune: false }, Goal::Trial(Vec::new())] {
            let policy = Policy::of(goal);
            assert!(!may_keep_run(&policy, &pure, Some(&Inputs::new())));
            assert!(!runs_as_before(&policy, &kept_page(), digest(3), digest(4)));
        }
    }

    #[test]
    fn a_post_goes_unread_only_with_the_same_text_and_tools() {
        let (build, kept) = (Policy::of(Goal::Build), kept_page());
        assert!(runs_as_before(&build, &kept, digest(3), digest(4)));
        assert!(!runs_as_before(&build, &kept, digest(0), digest(4)));
        assert!(!runs_as_before(&build, &kept, digest(3), digest(0)));
        assert!(!runs_as_before(
            &build,
            &KeptPage { self_contained: None, ..kept },
            digest(3),
            digest(4)
        ));
    }

    #[test]
    fn a_run_is_made_again_if_a_file_that_it_wrote_has_changed_or_gone() {
        let root = tempfile::tempdir().unwrap();
        let holds = |key| {
            let written = vec![("out.csv".into(), Digest::of_bytes(b"1"))];
            run(Some(KeptRun { key: digest(1), written, recording: () }), key, root.path())
                .is_some()
        };
        assert!(!holds(digest(1)));
        std::fs::write(root.path().join("out.csv"), "1").unwrap();
        assert!(holds(digest(1)) && !holds(digest(2)));
        std::fs::write(root.path().join("out.csv"), "2").unwrap();
        assert!(!holds(digest(1)));
    }

    #[test]
    fn a_page_needs_the_same_key_and_the_same_run() {
        assert!(page_holds(Goal::Build, &kept_page()) && page_holds(Goal::Check, &kept_page()));
        assert!(!page_holds(Goal::Build, &KeptPage { key: None, ..kept_page() }));
        assert!(!page_holds(Goal::Build, &KeptPage { run: Some(digest(0)), ..kept_page() }));
        assert!(!page_holds(Goal::Accept { prune: false }, &kept_page()));
        assert!(!page_holds(Goal::Trial(Vec::new()), &kept_page()));
    }

    #[test]
    fn a_page_with_unrecorded_outputs_never_passes_check() {
        let kept = KeptPage { unrecorded: 1, ..kept_page() };
        assert!(page_holds(Goal::Build, &kept) && !page_holds(Goal::Check, &kept));
    }
}
