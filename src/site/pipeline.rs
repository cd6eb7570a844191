//! A build from end to end.

use super::bibliographies::BibFiles;
use super::catalog::{Catalog, Listed};
use super::memo::Memo;
use super::publish::Destination;
use super::running::{self, Runnable};
use super::settings::{self, Settings};
use super::surroundings::Surroundings;
use super::work::{Outcome, Work};
use super::{Goal, Plan, Project, Report};
use crate::diagnostic::{Diagnostic, Progress};
use crate::disk::Digest;
use crate::render::Theme;
use crate::run::{Job, Toolchain, Workshop};
use rayon::prelude::*;

/// What the posts of one build share.
pub(super) struct Build<'a> {
    pub project: &'a Project,
    pub plan: &'a Plan,
    pub settings: &'a Settings,
    pub catalog: &'a Catalog,
    pub memo: &'a Memo,
    pub workshop: &'a Workshop<'a>,
    pub destination: &'a Destination,
    pub theme: Theme,
    pub surroundings: Surroundings,
    pub bibliographies: BibFiles,
    /// A digest of what every page depends on, beyond the memo's own basis.
    pub basis: Digest,
}

/// An `Err` means that the command could not start.
pub fn build(
    project: &Project,
    plan: &Plan,
    progress: &Progress,
) -> Result<Report, Vec<Diagnostic>> {
    let files = project.post_files()?;
    let settings = Settings::read(project)?;
    let theme = settings::theme(project)?;
    let _lock = progress.task("waiting", "for another docbuild here", || project.lock())?;
    let toolchain = Toolchain::find(&project.root, &project.cache())?;
    let workshop = Workshop::new(toolchain, project.cache(), &plan.cancel, progress);

    let mut memo = Memo::load(project, &plan.goal, &settings);
    let read = || Catalog::read(project, files, &settings, &memo);
    let catalog = progress.task("reading", "the posts", read)?;
    let chosen = catalog.posts.iter().filter(|post| project.covers(&post.slug, plan.shard));
    let wanted: Vec<_> = chosen.filter(|post| post.is_shown(&plan.goal)).collect();

    let folder = if plan.goal.is_live() { project.preview() } else { project.root.join("site") };
    let (name, seals) = (project.name(&folder), std::mem::take(&mut memo.seals));
    let staging = workshop.scratch()?;
    let destination = Destination::new(folder, name, plan.goal.publishes(), seals, staging);
    let surroundings = Surroundings::new(&settings, &catalog);
    let build = Build {
        basis: Digest::of(&(workshop.toolchain.identity(), theme.digest(), surroundings.digest())),
        bibliographies: BibFiles::read(project, wanted.iter().copied()),
        project,
        plan,
        settings: &settings,
        catalog: &catalog,
        memo: &memo,
        workshop: &workshop,
        destination: &destination,
        theme,
        surroundings,
    };

    let mut report = Report::default();
    let mut outcomes = build.posts(&wanted, &mut report)?;
    match plan.goal {
        _ if plan.cancel.is_set() => return Ok(report),
        Goal::Trial(_) => {}
        Goal::Accept { .. } => {
            build.orphans(&mut report);
            build.report_drift(&mut outcomes, &mut report);
        }
        Goal::Build | Goal::Check | Goal::Preview => {
            build.orphans(&mut report);
            build.report_drift(&mut outcomes, &mut report);
            build.notice_unrecorded(&outcomes, &mut report);
            let assemble = || build.assemble(&mut outcomes, &mut report);
            let listing = progress.task("publishing", "the site", assemble);
            drop(build);
            memo.save(&catalog, &outcomes, listing, destination.into_seals());
            workshop.forget_all_but(catalog.posts.iter().map(|post| post.slug.as_str()));
        }
    }
    report.add(outcomes);
    Ok(report)
}

impl Build<'_> {
    /// Takes each post to its end. Only compiling is done for all at once.
    fn posts<'a>(
        &self,
        wanted: &[&'a Listed],
        report: &mut Report,
    ) -> Result<Vec<Outcome<'a>>, Diagnostic> {
        let mut works: Vec<_> = wanted.par_iter().map(|listed| self.begin(listed)).collect();
        let jobs: Vec<_> = works.par_iter_mut().map(|work| self.job(work)).collect();
        let to_compile: Vec<_> = jobs.iter().flatten().collect();
        // One post keeps only one core busy, and the other can get ready to render it.
        let warm_up =
            || (to_compile.len() == 1 && self.plan.goal.publishes()).then(|| self.theme.warm_up());
        let mut compiled =
            rayon::join(|| self.workshop.compile(&to_compile), warm_up).0?.into_iter();
        let runnable = |(work, job): (&mut Work, Option<Job<'a>>)| {
            let (job, compiled) = (job?, compiled.next()?);
            Some(Runnable { workshop: self.workshop, job, compiled: work.keep_all(compiled)? })
        };
        let runnables: Vec<_> = works.iter_mut().zip(jobs).map(runnable).collect();
        if self.plan.goal == Goal::Preview {
            report.outside = self.outside_files(runnables.iter().flatten());
        }
        let finish = |(work, runnable): (Work<'a>, Option<Runnable>)| match self.plan.goal {
            _ if work.page.is_some() => self.conclude(work),
            Goal::Accept { .. } => self.accept(work, runnable.as_ref()),
            _ => self.finish(work, runnable.as_ref()),
        };
        Ok(works.into_par_iter().zip(runnables).with_max_len(1).map(finish).collect())
    }

    /// None if the post needs no run, or has no code that can be trusted.
    fn job<'a>(&self, work: &mut Work<'a>) -> Option<Job<'a>> {
        if work.page.is_some() {
            return None;
        }
        let (listed, (post, problems)) = (work.listed, work.listed.parsed(self.settings));
        work.problems.extend(problems.iter().cloned());
        if !post.runnable || post.steps.is_empty() || listed.obstacle.is_some() {
            return None;
        }
        let locking = self.plan.goal.locking();
        work.keep_all(running::job(self.project, self.workshop, listed, post, locking))
    }
}
