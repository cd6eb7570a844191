//! What posts need to know of each other: titles, labels, anchors and chapters.

use super::folders::{self, Inherited};
use super::listing::Group;
use super::memo::Memo;
use super::private::FileId;
use super::project::{PostFile, is_notebook, is_post};
use super::settings::Settings;
use super::{Goal, Project};
use crate::diagnostic::{Diagnostic, Source};
use crate::disk::{self, Digest};
use crate::post::{Link, Post, Target, kind_of, urls};
use crate::render::Numbering;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use unicode_normalization::UnicodeNormalization;

/// As much of a post as the others, and the memo's key, depend on.
#[derive(Default, Serialize, Deserialize)]
pub struct Outline {
    pub title: String,
    pub draft: bool,
    chapter: Option<String>,
    number_sections: Option<bool>,
    pub targets: Vec<Target>,
    pub links: Vec<Link>,
    pub references: Vec<Link>,
    /// The pages of its tags and its channel, by their path in the site.
    pub groups: Vec<String>,
    /// From the project's root.
    pub bibliography: Vec<PathBuf>,
}

pub struct Listed {
    pub slug: String,
    pub path: PathBuf,
    pub source: Source,
    /// Of its text, and of what it inherits from its folders.
    pub digest: Digest,
    pub outline: Arc<Outline>,
    pub numbering: Numbering,
    /// Why the post cannot be built at all.
    pub obstacle: Option<Diagnostic>,
    inherited: Inherited,
    anchors: OnceLock<HashSet<String>>,
    parsed: OnceLock<(Post, Vec<Diagnostic>)>,
}

pub struct Catalog {
    /// In the order of their slugs.
    pub posts: Vec<Listed>,
    /// The posts of the book, in order.
    pub chapters: Vec<usize>,
    /// The posts and targets that have each numbered label, in lower case.
    pub labels: HashMap<String, Vec<(usize, usize)>>,
    /// The post that each file is, found when a link first asks.
    files: OnceLock<HashMap<FileId, usize>>,
}

impl Catalog {
    /// Fails if `chapters` names no post, or if a folder's settings have a problem.
    pub fn read(
        project: &Project,
        files: Vec<PostFile>,
        settings: &Settings,
        memo: &Memo,
    ) -> Result<Catalog, Vec<Diagnostic>> {
        let inherited = folders::read(project, settings, &files)?;
        let read = |(file, inherited)| Listed::read(project, file, inherited, settings, memo);
        let mut posts: Vec<_> = files.into_par_iter().zip(inherited).map(read).collect();
        drop_downloads(project, &mut posts);
        refuse_shared_pages(&mut posts);
        refuse_links_to_drafts(&mut posts);
        let mut labels: HashMap<_, Vec<_>> = HashMap::new();
        for (index, post) in posts.iter().enumerate() {
            for (target, found) in post.outline.targets.iter().enumerate() {
                if found.labelled && kind_of(&found.id).is_some() {
                    labels.entry(found.id.to_lowercase()).or_default().push((index, target));
                }
            }
        }
        let mut catalog = Catalog { posts, chapters: Vec::new(), labels, files: OnceLock::new() };
        catalog.bind_book(settings)?;
        Ok(catalog)
    }

    fn find(&self, slug: &str) -> Option<usize> {
        self.posts.binary_search_by(|post| post.slug.as_str().cmp(slug)).ok()
    }

    pub fn get(&self, slug: &str) -> Option<&Listed> {
        self.find(slug).map(|index| &self.posts[index])
    }

    /// The post whose source is the file at `path`, by whatever path that is.
    pub fn post_in(&self, path: &Path) -> Option<&Listed> {
        let files = self.files.get_or_init(|| {
            let ids = self.posts.iter().map(|post| FileId::of(&post.path));
            ids.enumerate().filter_map(|(index, id)| Some((id?, index))).collect()
        });
        files.get(&FileId::of(path)?).map(|&index| &self.posts[index])
    }

    fn bind_book(&mut self, settings: &Settings) -> Result<(), Vec<Diagnostic>> {
        let (mut problems, mut last) = (Vec::new(), "0".to_string());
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
                Some(index) if self.chapters.contains(&index) => {
                    problems.push(error(format!("`{name}` is listed twice")))
                }
                Some(index) => {
                    self.chapters.push(index);
                    let post = &mut self.posts[index];
                    // The front page is a preface, and has no number.
                    if post.slug != "index" && !post.outline.draft {
                        last = post.outline.chapter.clone().unwrap_or_else(|| following(&last));
                        post.numbering = Numbering {
                            chapter: Some(last.clone()),
                            sections: post.outline.number_sections.unwrap_or(true),
                        };
                    }
                }
            }
        }
        if problems.is_empty() { Ok(()) } else { Err(problems) }
    }
}

impl Listed {
    fn read(
        project: &Project,
        PostFile { slug, path, obstacle }: PostFile,
        inherited: Inherited,
        settings: &Settings,
        memo: &Memo,
    ) -> Listed {
        let linked =
            path.ancestors().take_while(|part| *part != project.posts).any(Path::is_symlink);
        let source = match obstacle.map_or_else(|| project.read_post(&path), Err) {
            Ok(source) if linked && !project.contains(&path) => {
                Err(Diagnostic::error("this post is a link to a file outside the project")
                    .in_file(&source.name)
                    .hint("copy the file in"))
            }
            Ok(source) if path.to_str().is_none() => {
                Err(Diagnostic::error("this post's name is not UTF-8")
                    .in_file(&source.name)
                    .hint("rename it"))
            }
            read => read,
        };
        let obstacle = source.as_ref().err().cloned();
        let source = source.unwrap_or_else(|_| Source::new(&project.name(&path), ""));
        let digest = Digest::of(&(Digest::of_bytes(source.text.as_bytes()), inherited.digest()));
        let (outline, numbering, anchors, parsed) = Default::default();
        let mut listed = Listed {
            slug,
            path,
            source,
            digest,
            outline,
            numbering,
            obstacle,
            inherited,
            anchors,
            parsed,
        };
        listed.outline = match memo.outlines.get(&listed.slug) {
            Some((outlined, outline)) if *outlined == digest => Arc::clone(outline),
            _ => Arc::new(Outline::of(&listed.parsed(settings).0, &listed.slug)),
        };
        let Outline { chapter, number_sections, targets, .. } = &*listed.outline;
        let refers_to_sections =
            targets.iter().any(|target| target.labelled && kind_of(&target.id) == Some("Section"));
        let sections = number_sections.unwrap_or(chapter.is_some() || refers_to_sections);
        listed.numbering = Numbering { chapter: chapter.clone(), sections };
        listed
    }

    /// The whole post and its problems, parsed when first asked for.
    pub fn parsed(&self, settings: &Settings) -> &(Post, Vec<Diagnostic>) {
        self.parsed.get_or_init(|| self.inherited.parse(&self.source, settings))
    }

    pub fn has_anchor(&self, id: &str) -> bool {
        let ids = || self.outline.targets.iter().map(|target| target.id.clone()).collect();
        self.anchors.get_or_init(ids).contains(id)
    }

    pub fn parsed_already(&self) -> Option<&Post> {
        self.parsed.get().map(|(post, _)| post)
    }

    /// A draft is for `serve` alone.
    pub fn is_shown(&self, goal: &Goal) -> bool {
        goal.is_live() || !self.outline.draft
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The path of its page in the site.
    pub fn page(&self) -> String {
        format!("{}.html", self.slug)
    }
}

impl Outline {
    fn of(post: &Post, slug: &str) -> Outline {
        let title = Some(post.title_words()).filter(|title| !title.is_empty());
        let from_root = |(path, place): &(String, crate::diagnostic::Place)| {
            disk::normalized(&Path::new(&place.file).with_file_name(path))
        };
        Outline {
            title: title.unwrap_or_else(|| slug.rsplit('/').next().unwrap_or(slug).to_string()),
            draft: post.front.draft,
            chapter: post.front.chapter.clone(),
            number_sections: post.front.shared.number_sections,
            groups: Group::tags(&post.front)
                .into_iter()
                .chain(Group::channel(&post.front))
                .map(|group| group.path)
                .collect(),
            targets: post.targets.clone(),
            links: post.links.clone(),
            references: post.references.clone(),
            bibliography: post.front.shared.bibliography.iter().map(from_root).collect(),
        }
    }
}

/// A name as a disk that ignores case and Unicode's spelling variants sees it.
pub fn folded(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_lowercase().nfc().collect() }
}

/// A notebook that a post links to is a download, and no post that has been overlooked.
fn drop_downloads(project: &Project, posts: &mut Vec<Listed>) {
    if !posts.iter().any(|post| is_notebook(&post.path)) {
        return;
    }
    let mut linked = HashSet::new();
    for post in posts.iter() {
        let local = post.outline.links.iter().filter(|link| !urls::is_external(&link.to));
        linked.extend(local.map(|link| project.linked_path(post.folder(), &link.to)));
    }
    posts.retain(|post| !(is_notebook(&post.path) && linked.contains(&post.path)));
}

/// A post that is a draft by its folder would not be one by a link from another folder.
fn refuse_links_to_drafts(posts: &mut [Listed]) {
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
            post.obstacle =
                Some(error.in_file(&post.source.name).hint("delete one of the two names"));
        }
    }
}

fn refuse_shared_pages(posts: &mut [Listed]) {
    let mut first = HashMap::new();
    for post in posts {
        let other = first.entry(folded(&post.slug)).or_insert_with(|| post.source.name.clone());
        if *other != post.source.name {
            let error =
                Diagnostic::error(format!("{other} and {} would share a page", post.source.name));
            post.obstacle = Some(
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
