//! One post's file, read; and its outline, which is all that other posts need to know of it.

use super::groups::Group;
use super::includes::{self, Included};
use super::inherited::Inherited;
use super::layout::{PostFile, Project, is_post};
use super::private::FileId;
use super::settings::Settings;
use crate::diagnostic::{Diagnostic, Place, Result, Source};
use crate::disk::{self, Digest};
use crate::document::Numbering;
use crate::post::{Kind, Link, Notice, Post, Target, Words, label_kind, urls};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// Gives the outline of the post with this slug and this digest, if an earlier build made it.
pub type KnownOutline<'a> = &'a (dyn Fn(&str, Digest) -> Option<Arc<Outline>> + Sync);

/// As much of a post as the other posts depend on.
#[derive(Default, Serialize, Deserialize)]
pub struct Outline {
    pub title: String,
    pub draft: bool,
    pub(super) chapter: Option<String>,
    pub(super) number_sections: Option<bool>,
    words: Words,
    pub targets: Vec<Target>,
    pub links: Vec<Link>,
    pub references: Vec<Link>,
    notices: Vec<Notice>,
    /// The pages of its tags and its channel, by their path in the site.
    pub groups: Vec<String>,
    /// From the project's root.
    pub bibliography: Vec<PathBuf>,
    /// The file of its citation style, likewise.
    pub style: Option<PathBuf>,
}

pub struct PostSource {
    pub slug: String,
    pub path: PathBuf,
    /// With the text of the files that it includes.
    pub source: Source,
    pub included: Included,
    /// Of its text, of what it includes, and of what it inherits from its folders.
    pub digest: Digest,
    pub outline: Arc<Outline>,
    pub numbering: Numbering,
    /// Why the post cannot be built at all.
    pub blocking_error: Option<Diagnostic>,
    settings: Arc<Settings>,
    inherited: Inherited,
    anchors: OnceLock<HashSet<String>>,
    parsed: OnceLock<(Post, Vec<Diagnostic>)>,
}

impl PostSource {
    pub(super) fn read(
        project: &Project,
        file: PostFile,
        inherited: Inherited,
        settings: &Arc<Settings>,
        known_outline: KnownOutline,
    ) -> PostSource {
        let (source, blocking_error) = match text_of(project, &file) {
            Ok(source) => (source, None),
            Err(blocking_error) => {
                (Source::new(&project.name(&file.path), ""), Some(blocking_error))
            }
        };
        let (source, included) = includes::expand(project, source);
        let texts = [&source].into_iter().chain(source.included());
        let texts = Vec::from_iter(texts.map(|file| Digest::of_bytes(file.text.as_bytes())));
        let digest = Digest::of(&(texts, &included.problems, inherited.digest()));
        let parsed = OnceLock::new();
        let outline = known_outline(&file.slug, digest).unwrap_or_else(|| {
            let (post, _) = parsed.get_or_init(|| parse(&source, &included, &inherited, settings));
            Arc::new(Outline::of(post, &file.slug))
        });
        PostSource {
            slug: file.slug,
            path: file.path,
            source,
            included,
            digest,
            numbering: outline.numbering(),
            outline,
            blocking_error,
            settings: Arc::clone(settings),
            inherited,
            anchors: OnceLock::new(),
            parsed,
        }
    }

    /// The whole post, which is parsed when it is first asked for.
    pub fn post(&self) -> &Post {
        &self.parse().0
    }

    pub fn parse_problems(&self) -> &[Diagnostic] {
        &self.parse().1
    }

    /// They are in its outline, so that a post whose page is reused has them too.
    pub fn notices(&self) -> impl Iterator<Item = Diagnostic> {
        self.outline.notices.iter().map(|notice| notice.placed_in(&self.source))
    }

    fn parse(&self) -> &(Post, Vec<Diagnostic>) {
        self.parsed
            .get_or_init(|| parse(&self.source, &self.included, &self.inherited, &self.settings))
    }

    /// The URLs of its links that may lead to a file of the project, and not to a post.
    pub fn linked_urls(&self) -> impl Iterator<Item = &str> {
        let links = self.outline.links.iter().map(|link| link.to.as_str());
        links
            .filter(|url| !urls::is_external(url) && !url.starts_with('#'))
            .filter(|url| !is_post(url.split('#').next().unwrap_or(url).as_ref()))
    }

    pub fn has_anchor(&self, id: &str) -> bool {
        let ids = || self.outline.targets.iter().map(|target| target.id.clone()).collect();
        self.anchors.get_or_init(ids).contains(id)
    }

    pub fn site_url(&self) -> Option<&str> {
        self.settings.url.as_deref()
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The path of its page in the site.
    pub fn page(&self) -> String {
        format!("{}.html", self.slug)
    }
}

/// With a file missing, other problems would mostly follow from that one.
fn parse(
    source: &Source,
    included: &Included,
    inherited: &Inherited,
    settings: &Settings,
) -> (Post, Vec<Diagnostic>) {
    let (post, problems) = inherited.parse(source, settings);
    if included.problems.is_empty() {
        return (post, problems);
    }
    (Post { runnable: false, ..post }, included.problems.clone())
}

/// A published post would publish the draft that it includes.
pub(super) fn refuse_included_drafts(posts: &mut [PostSource]) {
    if posts.iter().all(|post| post.included.paths.is_empty()) {
        return;
    }
    let drafts = posts.iter().filter(|post| post.outline.draft);
    let drafts: HashSet<_> = drafts.filter_map(|post| FileId::of(&post.path)).collect();
    let is_draft = |path: &&PathBuf| FileId::of(path).is_some_and(|id| drafts.contains(&id));
    for post in posts.iter_mut().filter(|post| !post.outline.draft) {
        if let Some(draft) = post.included.paths.iter().find(is_draft) {
            let name = disk::relative(draft, post.folder());
            let error =
                Diagnostic::error(format!("this post includes the draft {}", name.display()));
            let hint = "move what they share into a file whose name starts with `_`";
            post.blocking_error = Some(error.in_file(&post.source.name).hint(hint));
        }
    }
}

fn text_of(project: &Project, PostFile { path, blocking_error, .. }: &PostFile) -> Result<Source> {
    if let Some(blocking_error) = blocking_error {
        return Err(blocking_error.clone());
    }
    let source = project.read_post(path)?;
    let error = |message| Diagnostic::error(message).in_file(&source.name);
    let is_linked =
        path.ancestors().take_while(|part| *part != project.posts).any(Path::is_symlink);
    if is_linked && !project.contains(path) {
        return Err(
            error("this post is a link to a file outside the project").hint("copy the file in")
        );
    }
    if path.to_str().is_none() {
        return Err(error("this post's name is not UTF-8").hint("rename it"));
    }
    Ok(source)
}

impl Outline {
    /// How the post is numbered unless it is a chapter of the book.
    fn numbering(&self) -> Numbering {
        let is_section =
            |target: &Target| target.labelled && label_kind(&target.id) == Some(Kind::Section);
        let by_default = self.chapter.is_some() || self.targets.iter().any(is_section);
        Numbering {
            chapter: self.chapter.clone(),
            sections: self.number_sections.unwrap_or(by_default),
            words: self.words.clone(),
        }
    }

    fn of(post: &Post, slug: &str) -> Outline {
        let title = Some(post.title_words()).filter(|title| !title.is_empty());
        let from_root = |(path, place): &(String, Place)| {
            disk::normalized(&Path::new(&place.file).with_file_name(path))
        };
        Outline {
            title: title.unwrap_or_else(|| slug.rsplit('/').next().unwrap_or(slug).to_string()),
            draft: post.front.draft,
            chapter: post.front.chapter.clone(),
            number_sections: post.front.defaults.number_sections,
            groups: Group::tags(&post.front)
                .into_iter()
                .chain(Group::channel(&post.front))
                .map(|group| group.path)
                .collect(),
            words: post.front.defaults.words.clone(),
            targets: post.targets.clone(),
            links: post.links.clone(),
            references: post.references.clone(),
            notices: post.notices.clone(),
            bibliography: post.front.defaults.citing.bibliography.iter().map(from_root).collect(),
            style: post.front.defaults.citing.style_file().map(from_root),
        }
    }
}
