//! `export`: one checked post, as a file or a folder to hand to someone.

use super::output;
use crate::build::{self, ExportFormat, Goal, Policy};
use crate::diagnostic::{Diagnostic, Progress, counted};
use crate::disk::folders::EXPORT;
use crate::project::{Project, is_post};
use clap::Args;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(Args)]
pub struct Export {
    /// The post's file
    post: PathBuf,
    /// The form to give it
    #[arg(long, value_enum, value_name = "FORMAT")]
    to: ExportFormat,
    /// The file or the folder to write [default: under export/]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
}

impl Export {
    pub(super) fn run(&self) -> Result<ExitCode, Vec<Diagnostic>> {
        let project = Project::find(Some(&self.post))?;
        if !project.chosen.is_file() || !is_post(&project.chosen) {
            let error = Diagnostic::error(format!("`{}` is not a post", self.post.display()));
            return Err(error.hint("name one post's file, such as posts/a.md").into());
        }
        if self.to == ExportFormat::Pdf {
            build::tex_engine()?;
        }
        let path = self.destination(&project)?;
        let progress = Progress::timed();
        let built = build::build(&project, &Policy::of(Goal::Export(self.to)).in_ci(), &progress);
        progress.finish();
        let mut report = built?;
        if !report.failed() {
            let written = match report.export.take() {
                Some(export) => export.write(&path, &|path| project.typed(path)),
                None => return Err(not_published(&self.post).into()),
            };
            report.problems.extend(written.err());
        }

        let problems = report.all_problems();
        output::problems(&problems, Some(&project));
        output::annotations(&problems, Some(&project), false);
        if let Some(drift_report) = &report.drift_report {
            output::tell(&format!("drift report: {}", project.typed(drift_report)));
        }
        if report.failed() {
            let count = problems.iter().filter(|problem| problem.fails()).count();
            output::tell(&format!("failed: {}; nothing was exported", counted(count, "problem")));
            return Ok(ExitCode::FAILURE);
        }
        let (post, path) = (project.typed(&project.chosen), project.typed(&path));
        let notes = match problems.len() {
            0 => String::new(),
            count => format!("; read the {} above before you hand it on", counted(count, "note")),
        };
        output::tell(&format!("exported {post} to {path}{notes}"));
        Ok(ExitCode::SUCCESS)
    }

    /// A single file goes into `--out` if that is a folder.
    fn destination(&self, project: &Project) -> Result<PathBuf, Diagnostic> {
        let mut name = project.chosen.file_stem().unwrap_or_default().to_os_string();
        name.extend(self.to.ending().map(std::ffi::OsStr::new));
        let Some(out) = &self.out else {
            let in_posts = project.chosen.strip_prefix(&project.posts).unwrap_or(Path::new("post"));
            return Ok(project.root.join(EXPORT).join(in_posts).with_file_name(name));
        };
        let path = std::path::absolute(out).map_err(|error| {
            Diagnostic::cannot(format!("write `{}`", out.display()), error.kind())
        })?;
        let is_folder = path.is_dir() || out.as_os_str().as_encoded_bytes().ends_with(b"/");
        Ok(if is_folder && self.to.ending().is_some() { path.join(name) } else { path })
    }
}

fn not_published(post: &Path) -> Diagnostic {
    Diagnostic::error(format!("`{}` is not one of the project's posts", post.display()))
        .hint("a post lies under posts/, and its name does not start with `_` or `.`")
}
