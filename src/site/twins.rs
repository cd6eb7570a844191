//! Twins: independent programs that print a post's reference outputs.

use super::folders::{self, Inherited};
use super::project::PostFile;
use super::settings::Settings;
use super::{PostReport, Project, Report, Shard};
use crate::check::References;
use crate::diagnostic::{Diagnostic, Progress, Source, shortened};
use crate::disk;
use crate::run::{Cancel, End, capture};
use rayon::prelude::*;
use std::process::Command;

/// Runs the twin of each chosen post that has one. An `Err` means that the command could not start.
pub fn twins(
    project: &Project,
    shard: Option<Shard>,
    write: bool,
    progress: &Progress,
) -> Result<Report, Vec<Diagnostic>> {
    let settings = Settings::read(project)?;
    let files = project.post_files()?;
    let mut files: Vec<_> = files.iter().zip(folders::read(project, &settings, &files)?).collect();
    files.retain(|(file, _)| {
        project.covers(&file.slug, shard) && project.reference(&file.slug, "py").is_file()
    });
    let run = |(file, inherited): &(&PostFile, Inherited)| {
        let twin = Twin { project, file, name: project.name(&project.reference(&file.slug, "py")) };
        let printed = progress.task("running", &twin.name, || twin.run(&settings, inherited))?;
        let judged = printed
            .map_err(|problem| vec![problem])
            .and_then(|printed| twin.judge(&printed, write));
        let (change, problems) =
            judged.map_or_else(|problems| (None, problems), |change| (change, Vec::new()));
        Ok((
            change,
            PostReport {
                slug: file.slug.clone(),
                file: twin.name,
                problems,
                ..PostReport::default()
            },
        ))
    };
    let done: Result<Vec<_>, Diagnostic> = files.par_iter().map(run).collect();
    let (changes, posts): (Vec<_>, _) = done?.into_iter().unzip();
    Ok(Report { posts, changes: changes.into_iter().flatten().collect(), ..Report::default() })
}

struct Twin<'a> {
    project: &'a Project,
    file: &'a PostFile,
    name: String,
}

impl Twin<'_> {
    /// What it printed, or why it failed. The outer `Err` is for a Python that does not start.
    fn run(
        &self,
        settings: &Settings,
        inherited: &Inherited,
    ) -> Result<Result<String, Diagnostic>, Diagnostic> {
        let post = self
            .project
            .read_post(&self.file.path)
            .map(|source| inherited.parse(&source, settings).0);
        let limit = post.map_or(settings.shared.timeout(), |post| post.front.shared.timeout());
        let script = self.project.reference(&self.file.slug, "py");
        let python = std::env::var("DOCBUILD_PYTHON").unwrap_or_else(|_| "python3".into());
        let mut command = Command::new(&python);
        command.arg(&script).current_dir(script.parent().unwrap_or(&self.project.root));
        command.envs([
            ("PYTHONDONTWRITEBYTECODE", "1"),
            ("PYTHONUTF8", "1"),
            ("PYTHONHASHSEED", "0"),
        ]);
        let done = capture(&mut command, limit, &Cancel::default()).map_err(|error| {
            Diagnostic::cannot(format!("run `{python}`, which twins need"), error.kind())
                .hint("install Python 3, or name it in DOCBUILD_PYTHON")
        })?;
        let how = match done.end {
            End::Exited(0) => return Ok(Ok(done.stdout)),
            End::Exited(code) => format!("failed, with exit status {code}"),
            End::TimedOut => {
                format!("timed out: the post's time limit is {} s", limit.as_secs_f64())
            }
            End::Flooded => "printed too much".into(),
            End::Signalled(_) | End::Cancelled => "was killed".into(),
        };
        let said = shortened(
            done.stderr.replace(&format!("{}/", self.project.root.display()), "").trim(),
            2000,
        );
        let mut error = Diagnostic::error(format!("the twin {how}")).in_file(&self.name);
        error.notes.extend(Some(said).filter(|said| !said.is_empty()));
        Ok(Err(error))
    }

    /// Compares what was printed with the `.out`, or saves it and says so.
    fn judge(&self, printed: &str, write: bool) -> Result<Option<String>, Vec<Diagnostic>> {
        let path = self.project.reference(&self.file.slug, "out");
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
                self.project.typed(&self.file.path)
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
