//! What `serve` must watch besides the project's own folder.

use super::catalog::Listed;
use super::pipeline::Build;
use super::running::{self, Runnable};
use crate::disk;
use std::path::PathBuf;

impl Build<'_> {
    pub(super) fn outside_files<'r>(
        &self,
        runnables: impl Iterator<Item = &'r Runnable<'r>>,
    ) -> Vec<PathBuf> {
        let root = &self.project.root;
        let mut files: Vec<_> = self.bibliographies.paths().map(|path| root.join(path)).collect();
        for Runnable { job, compiled, .. } in runnables {
            let declared =
                running::inputs(job.post, &job.folder).ok().flatten().unwrap_or_default();
            let included = compiled.reads.files().map(|(path, _)| path);
            let of_crates = job.library.iter().flat_map(|library| library.local_files());
            let read = declared.keys().map(PathBuf::as_path).chain(included).chain(of_crates);
            files.extend(read.map(|path| job.folder.join(path)));
        }
        // A crate that does not build has no list of its files yet.
        let parsed = self.catalog.posts.iter().filter_map(Listed::parsed_already);
        let dependencies = parsed.flat_map(|post| &post.front.shared.dependencies);
        for folder in dependencies.filter_map(|dependency| running::crate_folder(root, dependency))
        {
            files.extend(disk::files_under(&folder.join("src"), |_| true));
            files.push(folder.join("Cargo.toml"));
        }
        let normal = files.iter().map(|path| disk::normalized(path));
        let is_watched = |path: &PathBuf| {
            path.strip_prefix(root).is_ok_and(|within| !within.ancestors().any(disk::is_hidden))
        };
        normal.filter(|path| !is_watched(path)).collect()
    }
}
