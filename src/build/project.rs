//! A build of a project, from end to end.

use super::context::Context;
use super::memo::Memo;
use super::policy::{ExportFormat, Policy};
use super::post_cache::PostCache;
use super::report::Report;
use super::result::{PostResult, Product};
use super::schedule::build_posts;
use super::{drift_report, live, orphans, publish, reuse, unrecorded, watched};
use crate::diagnostic::{Diagnostic, Progress};
use crate::disk::{Digest, scratch_in};
use crate::project::{BibFiles, Catalog, Project, Settings, read_theme};
use crate::run::{Libraries, Runner, Toolchain};
use crate::site::{Destination, SiteWriter};
use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

/// An `Err` means that the command could not start.
pub fn build(
    project: &Project,
    policy: &Policy,
    progress: &Progress,
) -> Result<Report, Vec<Diagnostic>> {
    let files = project.post_files()?;
    let settings = Arc::new(Settings::read(project)?);
    let theme = read_theme(project)?;
    let take_lock = || if policy.is_preview { project.lock_preview() } else { project.lock() };
    let lock = || progress.task("waiting", "for another docbuild here", take_lock);
    let _lock = policy.compiles.then(lock).transpose()?;
    let cache = &project.cache();
    let toolchain = &Toolchain::find(&project.root, cache)?;

    let memo_path = cache.join(if policy.is_preview { "preview-memo" } else { "memo" });
    let mut memo = reuse::memo(Memo::load(&memo_path), &settings);
    let known_outline = |slug: &str, text| reuse::outline(&memo, slug, text);
    let read = || Catalog::read(project, files, &settings, &known_outline);
    let catalog = progress.task("reading", "the posts", read)?;
    let mut posts = Vec::from_iter(&catalog.posts);
    posts.retain(|post| project.covers(&post.slug, policy.shard) && policy.shows(post));

    let folder = if policy.is_preview { project.preview() } else { project.site() };
    let (name, fingerprints) = (project.name(&folder), std::mem::take(&mut memo.fingerprints));
    let mut destination =
        Destination::new(folder, name, policy.writes_site, fingerprints, scratch_in(cache)?);
    if policy.exports == Some(ExportFormat::Html) {
        destination.hold_files();
    }
    let site = SiteWriter::new(theme, destination, &settings, &catalog);
    let (cancel, moved) = (&policy.cancel, &policy.moved);
    let mut cx = Context {
        project,
        policy,
        catalog: &catalog,
        bibliographies: BibFiles::read(project, catalog.posts.iter()),
        memo: &memo,
        toolchain,
        libraries: Libraries::new(toolchain, project.root.clone(), cache.clone(), cancel, progress),
        runner: Runner {
            toolchain,
            cache,
            moved,
            timed: policy.timed,
            yields_to: policy.is_preview.then(|| project.lock_path()),
            progress,
        },
        site: &site,
        common_key: Digest::of(&(toolchain.identity(), site.digest())),
        goes_live: policy.publishes_live && toolchain.has_browser_target(),
        live_files: live::Shared::default(),
        export: OnceLock::new(),
        progress,
    };

    let mut results = std::thread::scope(|scope| {
        scope.spawn(|| site.theme.warm_up());
        build_posts(&cx, &posts, &catalog.posts)
    })?;
    let mut report = Report { export: cx.export.take(), ..Report::default() };
    if cancel.is_set() {
        return Ok(report);
    }
    if policy.judges {
        orphans::find(&cx, &mut report);
        drift_report::update(&cx, &mut results, &mut report);
    }
    if policy.is_preview && policy.assembles_site {
        report.watched = watched::all(&cx, &results);
    }
    if policy.publishes_live {
        let pages = results.iter().filter_map(|it| Some((it.source, it.page()?.liveness)));
        report.problems.extend(live::notices(pages));
    }
    if policy.assembles_site {
        report.problems.extend(catalog.notices.iter().cloned());
        report.problems.extend(unrecorded::notice(project, &results));
        let lists = progress
            .task("publishing", "the site", || publish::site(&cx, &mut results, &mut report));
        drop(cx);
        memo.lists = lists.or(memo.lists);
        memo.fingerprints = site.destination.into_fingerprints();
        remember(&mut memo, &catalog, &results);
        let slugs = catalog.posts.iter().map(|post| post.slug.as_str());
        rayon::join(|| memo.save(&memo_path), || PostCache::delete_all_but(project, slugs));
    }
    let skipped = results.iter().filter(|result| result.is_skipped);
    let skipped = skipped.map(|result| result.source.slug.clone()).collect();
    let pass = policy.pass.as_ref().filter(|_| policy.judges);
    pass.inspect(|pass| pass.note_unfinished(&results));
    add_to_report(results, &mut report);
    if let Some(pass) = pass {
        pass.conclude(&report.posts, &skipped);
    }
    Ok(report)
}

fn remember(memo: &mut Memo, catalog: &Catalog, results: &[PostResult]) {
    let outlines = catalog
        .posts
        .iter()
        .map(|post| (post.slug.clone(), (post.digest, Arc::clone(&post.outline))));
    memo.outlines = outlines.collect();
    memo.pages.retain(|slug, _| catalog.get(slug).is_some());
    for result in results {
        if let Some(page) = result.page() {
            memo.pages.insert(result.source.slug.clone(), Arc::clone(page));
        }
    }
}

/// Posts that drifted come first. Of those, and of the changes to records, the largest leads.
fn add_to_report(results: Vec<PostResult>, report: &mut Report) {
    let mut changes = Vec::new();
    for result in results {
        report.posts.push(result.report);
        report.needs_full_pass |= result.needs_full_pass;
        match result.product {
            Product::Record(accepted) => changes.extend(accepted),
            Product::Trial(page) => report.trial = Some(page),
            Product::Page(_) | Product::Nothing => {}
        }
    }
    report.posts.sort_by_key(|post| Reverse(post.drift.first().map(|largest| largest.size)));
    changes.sort_by_key(|(size, _)| Reverse(*size));
    report.changes.extend(changes.into_iter().map(|(_, line)| line));
}
