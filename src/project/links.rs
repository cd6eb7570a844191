//! Where each link and reference leads, and which local files that publishes.

use super::catalog::Catalog;
use super::layout::is_post;
use super::post_source::PostSource;
use super::{Project, needs, private};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::disk;
use crate::document::url::{encode, root_from};
use crate::document::{Destinations, Reference};
use crate::post::{Link, urls};
use percent_encoding::percent_decode_str;
use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Each problem costs a search for what was meant, and a longer list would help nobody.
const MAX_PROBLEMS: usize = 100;

#[derive(Default)]
pub struct Links {
    pub destinations: Destinations,
    /// The files to copy into the site.
    pub files: Vec<LinkedFile>,
    /// Links to files that only the build makes. They are checked when it has made them all.
    pub to_generated: Vec<(String, Link)>,
    pub problems: Vec<Diagnostic>,
}

#[derive(Clone)]
pub struct LinkedFile {
    pub in_site: String,
    pub on_disk: PathBuf,
    /// The post's link that leads to it, or to a file that needs it.
    pub span: Span,
}

struct Resolver<'a> {
    project: &'a Project,
    catalog: &'a Catalog,
    post: &'a PostSource,
    links: Links,
    /// The paths of `links.files` on disk.
    copied: HashSet<PathBuf>,
    /// The link that is being resolved.
    span: Span,
}

pub fn resolve(project: &Project, catalog: &Catalog, post: &PostSource) -> Links {
    let mut resolver = Resolver {
        project,
        catalog,
        post,
        links: Links::default(),
        copied: HashSet::new(),
        span: Span::default(),
    };
    for link in &post.outline.links {
        if resolver.is_full() {
            break;
        }
        resolver.span = link.span;
        let known = resolver.links.files.len();
        let href = resolver.link(link).map_err(|problem| resolver.links.problems.push(problem));
        resolver.links.destinations.links.push(href.unwrap_or_default());
        resolver.follow_files(known, link);
    }
    for reference in &post.outline.references {
        if resolver.is_full() {
            break;
        }
        match resolver.reference(reference) {
            Ok(found) => {
                drop(resolver.links.destinations.references.insert(reference.to.clone(), found))
            }
            Err(problem) => resolver.links.problems.push(problem),
        }
    }
    resolver.links
}

impl<'a> Resolver<'a> {
    fn is_full(&self) -> bool {
        self.links.problems.len() >= MAX_PROBLEMS
    }

    fn link(&mut self, link: &Link) -> Result<String> {
        let source = &self.post.source;
        let placed = |problem: Diagnostic| problem.at(source.place(link.span));
        refuse_file_url(link).map_err(placed)?;
        if urls::is_external(&link.to) {
            return Ok(link.to.replace(' ', "%20"));
        }
        let (address, anchor) = link.to.split_at(link.to.find('#').unwrap_or(link.to.len()));
        let (path, query) = address.split_at(address.find('?').unwrap_or(address.len()));
        if path.is_empty() {
            return self.anchored(self.post, link, query, anchor);
        }
        let full = self.project.linked_path(self.post.folder(), path);
        let in_site = full
            .strip_prefix(&self.project.posts)
            .ok()
            .map(|path| path.to_string_lossy().into_owned());
        if let Some(post) = in_site.as_deref().and_then(|path| self.post_at(path, &full)) {
            return self.anchored(post, link, query, anchor);
        }
        let is_file = full.is_file();
        if is_file && let Some(post) = self.catalog.post_in(&full) {
            return self.anchored(post, link, query, anchor);
        }
        let in_site = match in_site {
            _ if is_file => self.local_file(link, &full).map_err(placed)?,
            Some(path) if path.is_empty() => "index.html".into(),
            Some(path) if !is_post(&full) && !full.exists() => {
                self.links.to_generated.push_mut((path, link.clone())).0.clone()
            }
            _ => return Err(nowhere(self.project, self.post, link)),
        };
        Ok(format!("{}{query}{anchor}", self.href(&in_site)))
    }

    /// The post that a path names: by its file, its page, its slug, or its folder's `index`.
    fn post_at(&self, path: &str, full: &Path) -> Option<&'a PostSource> {
        let stem = path
            .rsplit_once('.')
            .filter(|(_, ending)| is_post(full) || *ending == "html")
            .map(|(stem, _)| stem);
        let index = Path::new(path).join("index");
        let slug = if full.is_file() { None } else { Some(path) };
        let slugs = [stem, slug, index.to_str()];
        slugs.into_iter().flatten().find_map(|slug| self.catalog.get(slug))
    }

    fn anchored(
        &self,
        target: &PostSource,
        link: &Link,
        query: &str,
        anchor: &str,
    ) -> Result<String> {
        let page = self.page_of(target, link)?;
        let id = percent_decode_str(anchor.trim_start_matches('#')).decode_utf8_lossy();
        let ids = || target.outline.targets.iter().map(|target| target.id.as_str());
        if ["", "top"].contains(&&*id) || target.has_anchor(&id) {
            let page =
                if page.is_empty() && anchor.is_empty() { self.href(&target.page()) } else { page };
            return Ok(format!("{page}{query}{anchor}"));
        }
        Err(self
            .error(link, format!("{} has no anchor `#{id}`", target.source.name))
            .suggest(&id, ids()))
    }

    /// The URL of `target`'s page, which is empty for the post's own.
    fn page_of(&self, target: &PostSource, link: &Link) -> Result<String> {
        if target.slug == self.post.slug {
            Ok(String::new())
        } else if target.outline.draft {
            let message =
                format!("`{}` leads to {}, which is a draft", link.to, target.source.name);
            Err(self.error(link, message).hint("publish the draft, or take the link out"))
        } else {
            Ok(self.href(&target.page()))
        }
    }

    /// Publishes the file that `link` names, and returns its path in the site. An error has no place.
    fn local_file(&mut self, link: &Link, full: &Path) -> Result<String> {
        if !full.starts_with(&self.project.root) || !self.project.contains(full) {
            return Err(outside(link));
        }
        let of_post = self.catalog.post_in(full).map(|_| "is the source of a post");
        if let Some(reason) = private::reason(self.project, full).or(of_post) {
            let message = format!("`{}` {reason}, so it is never published", link.to);
            return Err(Diagnostic::error(message).hint("link to a copy beside the post"));
        }
        let base = if full.starts_with(&self.project.posts) {
            &self.project.posts
        } else {
            &self.project.root
        };
        let path = disk::relative(full, base).to_string_lossy().into_owned();
        if self.copied.insert(full.to_path_buf()) {
            let (in_site, on_disk) = (path.clone(), full.to_path_buf());
            self.links.files.push(LinkedFile { in_site, on_disk, span: self.span });
        }
        Ok(path)
    }

    /// Publishes what the files from the `first` on need, and what that needs. The post's `link`
    /// brought them in.
    fn follow_files(&mut self, first: usize, link: &Link) {
        let mut next = first;
        while let Some(LinkedFile { in_site, on_disk: path, .. }) =
            self.links.files.get(next).cloned()
        {
            next += 1;
            let source = LazyCell::new(|| needs::source(self.project, &path));
            for needed in self.catalog.needs.of(self.project, &path).iter() {
                if self.is_full() {
                    return;
                }
                if let Err(problem) = self.needed_file(&path, &in_site, needed, link) {
                    let place = self.post.source.place(link.span).label("linked here");
                    self.links.problems.push(problem.at(source.place(needed.span)).at(place));
                }
            }
        }
    }

    /// `file` is copied to `in_site` as it is, so `needed` must lead to its file from there too. An
    /// error has no place.
    fn needed_file(
        &mut self,
        file: &Path,
        in_site: &str,
        needed: &Link,
        link: &Link,
    ) -> Result<()> {
        refuse_file_url(needed)?;
        let full = self.project.linked_path(file.parent().unwrap_or(file), &needed.to);
        let path = needed.to.split(['?', '#']).next().unwrap_or_default();
        let way = Path::new(in_site)
            .with_file_name("")
            .join(&*percent_decode_str(path).decode_utf8_lossy());
        let sought = disk::normalized(way.strip_prefix("/").unwrap_or(&way));
        let sought = sought.to_string_lossy().into_owned();
        if full.is_file() {
            let published = self.local_file(needed, &full)?;
            if published == sought {
                return Ok(());
            }
            let message = format!("in the site, `{}` would not lead to {published}", needed.to);
            return Err(Diagnostic::error(message).hint("put both files under `posts/`"));
        }
        let (folder, _) = sought.rsplit_once('/').unwrap_or_default();
        let page = sought.strip_suffix(".html").unwrap_or_default();
        let is_made = sought.starts_with("assets/")
            || [folder, page].iter().any(|slug| self.catalog.get(slug).is_some());
        if !is_made {
            let message = format!("`{}` leads nowhere: the project has no such file", needed.to);
            let hint = "a path starts at the folder of the file that names it";
            return Err(Diagnostic::error(message).hint(hint));
        }
        self.links.to_generated.push((sought, Link { to: needed.to.clone(), span: link.span }));
        Ok(())
    }

    fn reference(&self, reference: &Link) -> Result<Reference> {
        let label = reference.to.to_lowercase();
        // Every post may have this label, so they are not all looked at.
        let all = self.catalog.labels.get(&label).map_or(&[][..], Vec::as_slice);
        let found = |&(post, target): &(usize, usize)| {
            (&self.catalog.posts[post], &self.catalog.posts[post].outline.targets[target])
        };
        let from_own = all.partition_point(|entry| found(entry).0.slug < self.post.slug);
        let own = all.get(from_own).map(found).filter(|(post, _)| post.slug == self.post.slug);
        let mut published = Vec::new();
        if own.is_none() {
            published.extend(all.iter().map(found).filter(|(post, _)| !post.outline.draft).take(2));
        }
        if let [first, second] = published[..] {
            let error = self.error(
                reference,
                format!("`@{}` is ambiguous: several posts have that label", reference.to),
            );
            let places = [first, second].map(|(post, target)| post.source.place(target.span));
            return Err(places
                .into_iter()
                .fold(error, Diagnostic::at)
                .hint("rename one of the labels"));
        }
        let Some((post, target)) = own.or(published.first().copied()).or(all.first().map(found))
        else {
            let error = self.error(reference, format!("there is no label `{}`", reference.to));
            return Err(error.suggest(&label, self.catalog.labels.keys().map(String::as_str)));
        };
        let href = format!("{}#{}", self.page_of(post, reference)?, encode(&target.id));
        Ok(post.numbering.reference(target, &reference.to, href, &self.post.numbering.words))
    }

    fn href(&self, in_site: &str) -> String {
        let page = self.post.page();
        let folder = Path::new(&page).parent().unwrap_or(Path::new(""));
        match disk::relative(Path::new(in_site), folder).to_str() {
            Some("") | None => format!("{}{}", root_from(&page), encode(in_site)),
            Some(way) => encode(way),
        }
    }

    fn error(&self, link: &Link, message: String) -> Diagnostic {
        self.post.source.error(link.span, message)
    }
}

fn refuse_file_url(link: &Link) -> Result<()> {
    match link.to.split_once(':') {
        Some((scheme, _)) if scheme.eq_ignore_ascii_case("file") => Err(outside(link)),
        _ => Ok(()),
    }
}

fn outside(link: &Link) -> Diagnostic {
    let error = Diagnostic::error(format!("`{}` is outside the project", link.to));
    error.hint("copy the file in, and link to the copy")
}

/// The error for a link to a file that does not exist.
pub fn nowhere(project: &Project, post: &PostSource, link: &Link) -> Diagnostic {
    let path = post.folder().join(&*percent_decode_str(&link.to).decode_utf8_lossy());
    let beside = path
        .parent()
        .filter(|folder| project.contains(folder))
        .into_iter()
        .flat_map(std::fs::read_dir)
        .flatten()
        .flatten();
    let names: Vec<_> = beside.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    let error = post.source.error(
        link.span,
        format!("`{}` leads nowhere: the project has no such file or page", link.to),
    );
    let error = error.suggest(
        &path.file_name().unwrap_or_default().to_string_lossy(),
        names.iter().map(String::as_str),
    );
    if error.hints.is_empty() {
        error.hint("a path starts at the post's folder; a link to the web starts with `https://`")
    } else {
        error
    }
}
