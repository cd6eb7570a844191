//! What posts need to know of each other: titles, labels, anchors and chapters.

use super::inherited;
use super::layout::{PostFile, Project, is_notebook, is_post};
use super::needs::Needs;
use super::post_source::{KnownOutline, PostSource, refuse_included_drafts};
use super::private::FileId;
use super::settings::Settings;
use crate::diagnostic::Diagnostic;
use crate::disk::folded;
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub struct Catalog {
    /// In the order of their slugs.
    pub posts: Vec<PostSource>,
    /// The posts of the book, in order.
    pub chapters: Vec<usize>,
    /// The posts and targets that have each numbered label, in the order of the posts. Labels are
    /// in lower case.
    pub labels: HashMap<String, Vec<(usize, usize)>>,
    /// About the files of settings.
    pub notices: Vec<Diagnostic>,
    /// The post that each file is, found when a link first asks.
    files: OnceLock<HashMap<FileId, usize>>,
    pub(super) needs: Needs,
}

impl Catalog {
    /// Fails if `chapters` names no post, or if a folder's settings have a problem.
    pub fn read(
        project: &Project,
        files: Vec<PostFile>,
        settings: &Arc<Settings>,
        known_outline: KnownOutline,
    ) -> Result<Catalog, Vec<Diagnostic>> {
        let (inherited, mut notices) = inherited::read(project, settings, &files)?;
        notices.extend(settings.notices.iter().cloned());
        let read =
            |(file, inherited)| PostSource::read(project, file, inherited, settings, known_outline);
        let mut posts: Vec<_> = files.into_par_iter().zip(inherited).map(read).collect();
        drop_downloads(project, &mut posts);
        refuse_shared_pages(&mut posts);
        refuse_links_to_drafts(&mut posts);
        refuse_included_drafts(&mut posts);
        let mut labels: HashMap<_, Vec<_>> = HashMap::new();
        for (index, post) in posts.iter().enumerate() {
            for (target, found) in post.outline.targets.iter().enumerate() {
                if found.labelled && found.kind.is_some() {
                    labels.entry(found.id.to_lowercase()).or_default().push((index, target));
                }
            }
        }
        let (chapters, files, needs) = (Vec::new(), OnceLock::new(), Needs::default());
        let mut catalog = Catalog { posts, chapters, labels, notices, files, needs };
        catalog.number_chapters(settings)?;
        Ok(catalog)
    }

    fn find(&self, slug: &str) -> Option<usize> {
        self.posts.binary_search_by(|post| post.slug.as_str().cmp(slug)).ok()
    }

    pub fn get(&self, slug: &str) -> Option<&PostSource> {
        self.find(slug).map(|index| &self.posts[index])
    }

    /// The post whose source is the file at `path`, by whatever path that is.
    pub fn post_in(&self, path: &Path) -> Option<&PostSource> {
        let files = self.files.get_or_init(|| {
            let ids = self.posts.iter().map(|post| FileId::of(&post.path));
            ids.enumerate().filter_map(|(index, id)| Some((id?, index))).collect()
        });
        files.get(&FileId::of(path)?).map(|&index| &self.posts[index])
    }

    fn number_chapters(&mut self, settings: &Settings) -> Result<(), Vec<Diagnostic>> {
        let (mut problems, mut last) = (Vec::new(), "0".to_string());
        let mut listed = HashSet::new();
        for (name, place) in &settings.chapters {
            let bare = if is_post(name.as_ref()) {
                name.rsplit_once('.').map_or(&**name, |(stem, _)| stem)
            } else {
                name
            };
            let bare = bare.trim_start_matches("./");
            let error = |message: String| Diagnostic::error(message).at(place.clone());
            match self.find(bare).or_else(|| self.find(bare.strip_prefix("posts/")?)) {
                None => problems.push(
                    error(format!("there is no post `{name}`"))
                        .suggest(bare, self.posts.iter().map(|post| post.slug.as_str())),
                ),
                Some(index) if !listed.insert(index) => {
                    problems.push(error(format!("`{name}` is listed twice")))
                }
                Some(index) => {
                    self.chapters.push(index);
                    let post = &mut self.posts[index];
                    // The front page is a preface, and has no number.
                    if post.slug != "index" && !post.outline.draft {
                        last = post.outline.chapter.clone().unwrap_or_else(|| following(&last));
                        post.numbering.chapter = Some(last.clone());
                        post.numbering.sections = post.outline.number_sections.unwrap_or(true);
                    }
                }
            }
        }
        if problems.is_empty() { Ok(()) } else { Err(problems) }
    }
}

/// A notebook that a post links to is a download, and no post that has been overlooked.
fn drop_downloads(project: &Project, posts: &mut Vec<PostSource>) {
    if !posts.iter().any(|post| is_notebook(&post.path)) {
        return;
    }
    let mut linked = HashSet::new();
    for post in posts.iter() {
        linked.extend(post.linked_urls().map(|url| project.linked_path(post.folder(), url)));
    }
    posts.retain(|post| !(is_notebook(&post.path) && linked.contains(&post.path)));
}

/// A post that is a draft by its folder would not be one by a link from another folder.
fn refuse_links_to_drafts(posts: &mut [PostSource]) {
    let drafts = posts.iter().filter(|post| post.outline.draft);
    let drafts: HashMap<_, _> = drafts
        .filter_map(|post| Some((FileId::of(&post.path)?, post.source.name.clone())))
        .collect();
    if drafts.is_empty() {
        return;
    }
    for post in posts.iter_mut().filter(|post| !post.outline.draft) {
        if let Some(draft) = FileId::of(&post.path).and_then(|id| drafts.get(&id)) {
            let error =
                Diagnostic::error(format!("this post is the same file as the draft {draft}"));
            post.blocking_error =
                Some(error.in_file(&post.source.name).hint("delete one of the two names"));
        }
    }
}

fn refuse_shared_pages(posts: &mut [PostSource]) {
    let mut first = HashMap::new();
    for post in posts {
        let other = first.entry(folded(&post.slug)).or_insert_with(|| post.source.name.clone());
        if *other != post.source.name {
            let error =
                Diagnostic::error(format!("{other} and {} would share a page", post.source.name));
            post.blocking_error = Some(
                error
                    .in_file(&post.source.name)
                    .hint("rename one: many disks ignore the case of letters"),
            );
        }
    }
}

/// 3 after 2, and D after C.
fn following(chapter: &str) -> String {
    match chapter.parse::<u32>() {
        Ok(number) => (number + 1).to_string(),
        Err(_) => chapter.bytes().map(|letter| char::from((letter + 1).min(b'Z'))).collect(),
    }
}
