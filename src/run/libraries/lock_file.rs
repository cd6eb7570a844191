//! Cargo's lock files: joining the pins of several, and asking whether one adds a pin.

use cargo_metadata::semver::Version;
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use toml::Table;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LockFile {
    version: Option<i64>,
    #[serde(rename = "package")]
    pins: Vec<Pin>,
    patch: Patches,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Patches {
    unused: Vec<Pin>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Pin {
    name: String,
    version: Version,
    /// None for a package in a local folder.
    source: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    dependencies: Vec<String>,
    #[serde(flatten)]
    rest: Table,
}

impl LockFile {
    pub fn new(table: Table) -> Result<LockFile, toml::de::Error> {
        let mut lock: LockFile = table.try_into()?;
        // A bare name would be ambiguous once another lock file adds another version.
        let versions: Vec<_> =
            lock.pins.iter().map(|pin| (pin.name.clone(), pin.version.to_string())).collect();
        for edge in lock.pins.iter_mut().flat_map(|pin| &mut pin.dependencies) {
            if let Some((name, version)) = versions.iter().find(|(name, _)| name == edge) {
                *edge = format!("{name} {version}");
            }
        }
        Ok(lock)
    }

    pub fn to_text(&self) -> String {
        toml::to_string(self).expect("it was read from TOML")
    }

    /// Adds the pins of `other`, but for those that cargo could not use beside its own.
    pub fn absorb(&mut self, mut other: LockFile) {
        other.pins.retain(|pin| !self.pins.iter().any(|own| own.excludes(pin)));
        self.pins.extend(other.pins);
        self.patch.unused.extend(other.patch.unused);
        self.version = self.version.max(other.version);
    }

    /// Drops the registry's versions of a package whose patch is new to this lock file. Cargo
    /// would keep them, and leave the patch unused. Says whether there were any.
    pub fn make_way_for_patch(&mut self, name: &str) -> bool {
        let mut all = self.pins.iter().chain(&self.patch.unused);
        if all.any(|pin| pin.name == name && !pin.is_from_registry()) {
            return false;
        }
        self.pins.extract_if(.., |pin| pin.name == name).count() > 0
    }

    /// Whether this pins every package that `other` takes from a registry or from git.
    pub fn covers(&self, other: &LockFile) -> bool {
        let is_pinned = |pin: &Pin| self.pins.iter().any(|own| own.id() == pin.id());
        other.pins.iter().filter(|pin| pin.source.is_some()).all(is_pinned)
    }
}

impl Pin {
    fn id(&self) -> (&str, &Version, Option<String>) {
        (&self.name, &self.version, self.source())
    }

    /// Version 4 of the format escapes a branch's name, and version 3 does not.
    fn source(&self) -> Option<String> {
        Some(percent_decode_str(self.source.as_ref()?).decode_utf8_lossy().into_owned())
    }

    fn is_from_registry(&self) -> bool {
        self.source.is_some() && self.git_reference().is_none()
    }

    /// The repository and its branch or tag, without the commit.
    fn git_reference(&self) -> Option<String> {
        Some(self.source()?.strip_prefix("git+")?.rsplit_once('#')?.0.to_string())
    }

    /// A build has one commit of a branch, and one of a package's compatible versions.
    fn excludes(&self, other: &Pin) -> bool {
        if other.git_reference().is_some() {
            let is_same_branch = self.git_reference() == other.git_reference();
            return is_same_branch && (self.source() != other.source() || self.name == other.name);
        }
        let compatibility = |pin: &Pin| match pin.version {
            Version { major: 0, minor: 0, patch, .. } => (0, 0, patch),
            Version { major: 0, minor, .. } => (0, minor, 0),
            Version { major, .. } => (major, 0, 0),
        };
        self.id() == other.id()
            || (self.name == other.name
                && self.source == other.source
                && compatibility(self) == compatibility(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each pin is `NAME VERSION`, or `NAME VERSION SOURCE`.
    fn lock(pins: &[&str]) -> LockFile {
        let package = |pin: &&str| {
            let words: Vec<_> = pin.split(' ').collect();
            let source =
                words.get(2).map_or(String::new(), |source| format!("source = {source:?}"));
            format!("[[package]]\nname = {:?}\nversion = {:?}\n{source}\n", words[0], words[1])
        };
        LockFile::new(pins.iter().map(package).collect::<String>().parse().unwrap()).unwrap()
    }

    #[test]
    fn the_first_lock_file_wins_where_two_cannot_both_hold() {
        let mut joined = lock(&["a 1.2.0 r", "b 0.3.1 r", "g 1.0.0 git+u#1"]);
        joined.absorb(lock(&["a 1.9.0 r", "b 0.4.0 r", "g 2.0.0 git+u#2", "h 1.0.0 git+u#2"]));
        assert_eq!(
            joined.to_text(),
            lock(&["a 1.2.0 r", "b 0.3.1 r", "g 1.0.0 git+u#1", "b 0.4.0 r"]).to_text()
        );
    }

    #[test]
    fn both_spellings_of_a_branch_are_one() {
        let mut joined = lock(&["g 1.0.0 git+u?branch=a/b#2"]);
        joined.absorb(lock(&["g 1.0.0 git+u?branch=a%2Fb#1"]));
        assert!(joined.covers(&lock(&["g 1.0.0 git+u?branch=a%2Fb#2"])));
        assert!(!joined.covers(&lock(&["g 1.0.0 git+u?branch=a%2Fb#1"])));
    }

    #[test]
    fn local_packages_need_no_pin() {
        let stored = lock(&["a 1.0.0 r", "mine 0.1.0"]);
        assert!(stored.covers(&lock(&["a 1.0.0 r", "mine 0.2.0"])));
        assert!(!stored.covers(&lock(&["a 1.0.1 r"])));
    }

    #[test]
    fn only_a_new_patch_unpins_its_package() {
        assert!(lock(&["a 1.0.0 r"]).make_way_for_patch("a"));
        assert!(!lock(&["a 0.4.0 r", "a 1.0.0"]).make_way_for_patch("a"));
    }
}
