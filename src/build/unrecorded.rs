//! The notice of outputs that no record guards yet.

use super::result::PostResult;
use crate::diagnostic::{Diagnostic, Level, counted};
use crate::project::Project;

const POSTS_NAMED: usize = 5;

pub fn notice(project: &Project, results: &[PostResult]) -> Option<Diagnostic> {
    let mut posts: Vec<_> = results
        .iter()
        .filter_map(|result| Some((result.source, result.page()?.unrecorded)))
        .collect();
    posts.retain(|(post, count)| *count > 0 && !post.outline.draft);
    let outputs = counted(posts.iter().map(|(_, count)| count).sum(), "new output");
    let mut notice =
        Diagnostic::error(format!("{outputs} not in a record yet")).level(Level::Notice);
    let mut path = &project.chosen;
    match posts[..] {
        [] => return None,
        [(only, _)] => {
            notice = notice.in_file(&only.source.name);
            // Only a run of all posts sees a file that another post writes.
            if only.linked_urls().next().is_none() {
                path = &only.path;
            }
        }
        _ => {
            for (post, count) in posts.iter().take(POSTS_NAMED) {
                notice = notice.note(format!("{count} in {}", post.source.name));
            }
            if posts.len() > POSTS_NAMED {
                let others = counted(posts.len() - POSTS_NAMED, "other post");
                notice = notice.note(format!("and more in {others}"));
            }
        }
    }
    Some(
        notice
            .hint(format!("run `docbuild accept {}` to guard against drift", project.typed(path))),
    )
}
