//! The files of a new project, and of a new post. Nothing that exists is overwritten.

mod create;
mod workflow;

pub use workflow::{GitSource, Workflow, public_url};

use super::Project;
use crate::diagnostic::{Diagnostic, Result};
use crate::post::slugify;
use create::create;
use std::path::{Path, PathBuf};

const STARTER: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/starter.rs"));

pub const FIRST_POST: &str = "posts/halving.md";

/// Writes the starter's files into `folder`, and says of each whether it was new.
pub fn init(folder: &Path) -> Result<Vec<(String, bool)>> {
    // The starter's record is of the starter's post, and of no other by that name.
    let has_own_post = folder.join(FIRST_POST).exists();
    let files = STARTER.iter().filter(|(name, _)| !(has_own_post && name.ends_with(".record")));
    let write = |(name, bytes): &(&str, &[u8])| {
        // Here they are stored without their dots, so that git and cargo take them as plain files.
        let name = name.replace("dot-", ".");
        create(&folder.join(&name), bytes).map(|is_new| (name, is_new))
    };
    files.map(write).collect()
}

/// Starts a post, and gives its path.
pub fn new_post(project: &Project, title: &str) -> Result<PathBuf> {
    let title = title.split_whitespace().collect::<Vec<_>>().join(" ");
    if title.is_empty() {
        return Err(Diagnostic::error("a post needs a title"));
    }
    let words = slugify(&title.replace(|c: char| !c.is_alphanumeric() && !"'’".contains(c), " "));
    let slug = words.split('-').filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let slug = match &slug[..slug.floor_char_boundary(100)] {
        "" | "index" => "post",
        slug => slug,
    };
    let title = if title.starts_with(['"', '\'']) {
        format!("'{}'", title.replace('\'', "''"))
    } else {
        title
    };
    let today = jiff::ZonedDateTime::now().date();
    let text = format!(
        "---\ntitle: {title}\ndate: {today}\n---\n\nWrite here. Rust cells run, and what they show appears under them.\n\n\
         ```rust\nlet third = 1.0_f64 / 3.0;\n```\n\n```test three thirds make one\nassert!(3.0 * third == 1.0);\n```\n"
    );
    let path = project.posts.join(format!("{slug}.md"));
    if path.with_extension("qmd").exists() || !create(&path, text.as_bytes())? {
        return Err(Diagnostic::error(format!("{} already exists", project.typed(&path)))
            .hint("choose another title"));
    }
    Ok(path)
}
