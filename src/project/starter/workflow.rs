//! The GitHub Actions workflow of a new project. It pins all that could move a number.

use super::create::create;
use crate::diagnostic::{Diagnostic, Result};
use crate::disk;
use crate::post::slugify;
use regex_lite::{Captures, Regex};
use std::fs;
use std::path::{Path, PathBuf};

const TEMPLATE: &str = include_str!("workflow.yml");

/// The oldest Rust that runs posts, which stands in for one that CI cannot install by number.
const OLDEST_RUST: &str = concat!(env!("CARGO_PKG_RUST_VERSION"), ".0");

pub struct Workflow {
    /// The release of the author's toolchain, if they have one.
    pub rust: Option<String>,
    /// None if nobody knows where to get docbuild.
    pub docbuild: Option<GitSource>,
    pub publishes: bool,
}

pub struct GitSource {
    url: String,
    commit: String,
    /// This docbuild was built from sources that the URL may not have.
    is_in_doubt: bool,
}

impl GitSource {
    /// What the author names, completed by what is known of this docbuild's own build.
    pub fn choose(url: Option<String>, commit: Option<String>) -> Result<Option<GitSource>> {
        let is_in_doubt = commit.is_none() && env!("DOCBUILD_SOURCE_IS_EXACT") != "true";
        let is_asked_for = url.is_some() || commit.is_some();
        let known = |text: &str| (!text.is_empty()).then(|| text.to_string());
        let url = url.or(known(env!("DOCBUILD_SOURCE_URL")));
        let commit = commit.or(known(env!("DOCBUILD_SOURCE_COMMIT")));
        match url.zip(commit) {
            Some((url, commit)) => Ok(Some(GitSource { url: for_ci(&url), commit, is_in_doubt })),
            None if is_asked_for => {
                Err(Diagnostic::error("this docbuild does not know where it was built from")
                    .hint("give both `--git URL` and `--rev COMMIT`"))
            }
            None => Ok(None),
        }
    }
}

impl Workflow {
    /// Writes it where GitHub looks: at the root of the project's repository. Gives its path, and
    /// whether it is new.
    pub fn write(&self, project: &Path) -> Result<(PathBuf, bool)> {
        let repository = project.ancestors().find(|folder| folder.join(".git").exists());
        let repository = repository.unwrap_or(project);
        let folder = disk::relative(project, repository).to_string_lossy().into_owned();
        let mut path = repository.join(".github/workflows/docbuild.yml");
        if folder.is_empty() {
            return create(&path, self.text(".").as_bytes()).map(|is_new| (path, is_new));
        }
        // A repository may hold several projects, and each needs a workflow.
        let setting = format!("working-directory: \"{}\"", escaped(&folder));
        if fs::read_to_string(&path).is_ok_and(|text| !text.contains(&setting)) {
            path.set_file_name(format!("docbuild-{}.yml", slugify(&folder.replace('/', " "))));
        }
        create(&path, self.text(&folder).as_bytes()).map(|is_new| (path, is_new))
    }

    /// What the author should know of the pins.
    pub fn notices(&self) -> Vec<Diagnostic> {
        let mut notices = Vec::new();
        if self.rust.as_deref() != Some(self.pinned_rust()) {
            let message =
                format!("the workflow pins Rust {OLDEST_RUST}, as no stable Rust is in use here");
            notices.push(
                Diagnostic::error(message)
                    .hint("set `RUSTUP_TOOLCHAIN` in it to the Rust that you record with"),
            );
        }
        let remedy = "set `DOCBUILD_GIT` and `DOCBUILD_REV` in it, or delete it and run \
                      `docbuild init --git URL --rev COMMIT`";
        let Some(GitSource { url, commit, is_in_doubt }) = &self.docbuild else {
            let message =
                "the workflow cannot run yet: this docbuild does not know where it was built from";
            notices.push(Diagnostic::error(message).hint(remedy));
            return notices;
        };
        let mut notice = Diagnostic::error(format!(
            "the workflow pins Rust {}, and docbuild at commit {} of {url}",
            self.pinned_rust(),
            &commit[..commit.len().min(12)]
        ));
        if url.starts_with("file:") {
            notice = notice.note("that is a folder on this machine, which GitHub cannot reach");
        }
        if *is_in_doubt {
            notice = notice.note("this docbuild was built with changes that may not be there");
        }
        if !notice.notes.is_empty() {
            notice = notice.hint(remedy);
        }
        notices.push(notice);
        notices
    }

    fn pinned_rust(&self) -> &str {
        let is_stable = |release: &&str| release.chars().all(|c| c.is_ascii_digit() || c == '.');
        self.rust.as_deref().filter(is_stable).unwrap_or(OLDEST_RUST)
    }

    fn text(&self, folder: &str) -> String {
        let source = self.docbuild.as_ref();
        let value = |found: &Captures| match &found[0] {
            "@RUST@" => escaped(self.pinned_rust()),
            "@GIT@" => escaped(source.map_or("", |source| &source.url)),
            "@REV@" => escaped(source.map_or("", |source| &source.commit)),
            "@PUBLISH@" => self.publishes.to_string(),
            "@FOLDER@/" if folder == "." => String::new(),
            "@FOLDER@/" => escaped(&format!("{folder}/")),
            _ => escaped(folder),
        };
        let placeholder = Regex::new("@[A-Z]+@/?").expect("a valid pattern");
        placeholder.replace_all(TEMPLATE, value).into_owned()
    }
}

/// `text` for between YAML's double quotes, in which GitHub evaluates nothing of it.
fn escaped(text: &str) -> String {
    let quoted = serde_json::Value::from(text.replace("${{", "${{ '${{' }}")).to_string();
    quoted[1..quoted.len() - 1].to_string()
}

/// Reads the value of `--git`, which goes into a file that is committed.
pub fn public_url(typed: &str) -> std::result::Result<String, &'static str> {
    let url = for_ci(typed);
    match url.split_once("://").and_then(|(_, rest)| rest.split('/').next()) {
        None => Err("give a whole URL, such as https://example.org/docbuild.git"),
        Some(host) if host.contains('@') => {
            Err("the workflow is committed, so leave the login out")
        }
        Some(_) => Ok(url),
    }
}

/// A remote as a URL that cargo takes, and that needs no key: a pull request from a fork has none.
fn for_ci(remote: &str) -> String {
    let ssh =
        Regex::new(r"^(?:ssh://(?:[^@/]+@)?([^:/]+)(?::\d+)?/|(?:[^@/]+@)?([^:/]+):)([^/].*)$");
    match ssh.expect("a valid pattern").captures(remote) {
        Some(parts) => {
            let host = parts.get(1).or(parts.get(2)).map_or("", |host| host.as_str());
            format!("https://{host}/{}", &parts[3])
        }
        None if remote.starts_with('/') => format!("file://{remote}"),
        None => remote.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::for_ci;

    #[test]
    fn every_spelling_of_a_remote_becomes_a_url_that_needs_no_key() {
        let https = "https://example.org/a/b.git";
        for remote in [https, "git@example.org:a/b.git", "ssh://git@example.org:22/a/b.git"] {
            assert_eq!(for_ci(remote), https);
        }
        assert_eq!(for_ci("/srv/b.git"), "file:///srv/b.git");
        assert_eq!(for_ci("file:///srv/b.git"), "file:///srv/b.git");
    }
}
