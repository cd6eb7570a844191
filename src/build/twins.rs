//! Twins: independent programs that print a post's reference outputs.

use super::report::{PostReport, Report};
use crate::check::References;
use crate::diagnostic::{Diagnostic, Progress, Source, ok_or_report, shortened};
use crate::disk;
use crate::project::{Catalog, PostSource, Project, Settings, Shard};
use crate::run::{Cancel, Captured, End, capture};
use rayon::prelude::*;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

/// Runs the twin of each chosen post that has one. An `Err` means that the command could not start.
pub fn twins(
    project: &Project,
    shard: Option<Shard>,
    write: bool,
    progress: &Progress,
) -> Result<Report, Vec<Diagnostic>> {
    let (files, settings) = (project.post_files()?, Arc::new(Settings::read(project)?));
    let mut posts = Catalog::read(project, files, &settings, &|_, _| None)?.posts;
    posts.retain(|post| {
        project.covers(&post.slug, shard) && project.reference(&post.slug, "py").is_file()
    });
    let twins: Vec<_> = posts.iter().map(|post| Twin::of(project, post)).collect();
    let run = |twin: &Twin| progress.task("running", &twin.name, || twin.run());
    let runs: Vec<_> = twins.par_iter().map(run).collect::<Result<_, Diagnostic>>()?;

    let mut report = Report::default();
    for (twin, run) in twins.into_iter().zip(runs) {
        let mut problems = Vec::new();
        if let Some(printed) = ok_or_report(twin.printed(run), &mut problems) {
            report
                .changes
                .extend(ok_or_report(twin.judge(&printed, write), &mut problems).flatten());
        }
        let slug = twin.post.slug.clone();
        report.posts.push(PostReport { slug, file: twin.name, problems, ..PostReport::default() });
    }
    Ok(report)
}

struct Twin<'a> {
    project: &'a Project,
    post: &'a PostSource,
    script: PathBuf,
    name: String,
    time_limit: Duration,
}

impl<'a> Twin<'a> {
    fn of(project: &'a Project, post: &'a PostSource) -> Self {
        let (script, time_limit) =
            (project.reference(&post.slug, "py"), post.post().front.defaults.timeout());
        Twin { project, post, name: project.name(&script), script, time_limit }
    }

    /// Fails only if Python does not start.
    fn run(&self) -> Result<Captured, Diagnostic> {
        let python = std::env::var("DOCBUILD_PYTHON").unwrap_or_else(|_| "python3".into());
        let mut command = Command::new(&python);
        command.arg(&self.script).current_dir(self.script.parent().unwrap_or(&self.project.root));
        command.envs([
            ("PYTHONDONTWRITEBYTECODE", "1"),
            ("PYTHONUTF8", "1"),
            ("PYTHONHASHSEED", "0"),
        ]);
        capture(&mut command, self.time_limit, &Cancel::default()).map_err(|error| {
            Diagnostic::cannot(format!("run `{python}`, which twins need"), error.kind())
                .hint("install Python 3, or name it in DOCBUILD_PYTHON")
        })
    }

    /// What it printed, or why it failed.
    fn printed(&self, run: Captured) -> Result<String, Diagnostic> {
        let how = match run.end {
            End::Exited(0) => return Ok(run.stdout),
            End::Exited(code) => format!("failed, with exit status {code}"),
            End::TimedOut => {
                format!("timed out: the post's time limit is {} s", self.time_limit.as_secs_f64())
            }
            End::Flooded => "printed too much".into(),
            End::Signalled(_) | End::Cancelled => "was killed".into(),
        };
        let error = Diagnostic::error(format!("the twin {how}")).in_file(&self.name);
        let said = run.stderr.replace(&format!("{}/", self.project.root.display()), "");
        Err(match said.trim() {
            "" => error,
            said => error.note(shortened(said, 2000)),
        })
    }

    /// Compares what was printed with the `.out`, or saves it and says so.
    fn judge(&self, printed: &str, write: bool) -> Result<Option<String>, Vec<Diagnostic>> {
        let path = self.project.reference(&self.post.slug, "out");
        let name = self.project.name(&path);
        let stored = self.project.read(&path)?;
        let (stored, printed) =
            (stored.unwrap_or_else(|| Source::new(&name, "")), Source::new(&name, printed));
        let (old, new) = (References::parse(&stored), References::parse(&printed));
        let mut problems =
            if write { old.lost_in(&new, &self.name) } else { old.against(&new, &self.name) };
        for problem in problems.iter_mut().filter(|problem| problem.hints.is_empty()) {
            problem.hints.push(format!(
                "if the twin is right, run `docbuild twins --write {}`",
                self.project.typed(&self.post.path)
            ));
        }
        if !problems.is_empty() {
            return Err(problems);
        } else if !write || stored.text == printed.text {
            return Ok(None);
        }
        disk::replace(&path, printed.text.as_bytes())
            .map_err(|error| vec![Diagnostic::cannot(format!("write {name}"), error.kind())])?;
        Ok(Some(format!("{name}: saved what {} printed", self.name)))
    }
}
