//! The entries of one file, and the search through all the files of a post.

use super::bibtex::{self, Abbreviations, Entry, MAX_ABBREVIATION, Part, Value};
use super::variables;
use super::work::Work;
use crate::diagnostic::{Diagnostic, Level, Source};
use crate::post::Problems;
use std::collections::{BTreeMap, BTreeSet};

/// Long or private, and never shown.
const UNUSED: [&str; 10] = [
    "abstract",
    "annotation",
    "annote",
    "comment",
    "file",
    "groups",
    "keywords",
    "owner",
    "review",
    "timestamp",
];

/// What an entry does not take from the one that its `crossref` names.
const NOT_INHERITED: [&str; 6] = ["crossref", "doi", "ids", "label", "shorthand", "shorttitle"];

/// One file.
pub struct Database {
    /// By key in lower case.
    entries: BTreeMap<String, Entry>,
    abbreviations: Abbreviations,
}

pub fn parse(source: &Source) -> (Database, Vec<Diagnostic>) {
    let mut problems = Problems::new(source);
    let (listed, abbreviations) = bibtex::parse(&mut problems);
    let mut entries: BTreeMap<String, Entry> = BTreeMap::new();
    for mut entry in listed {
        entry.fields.retain(|name, _| !UNUSED.contains(&name.as_str()));
        match entries.get(&entry.key.to_lowercase()) {
            None => {
                entries.insert(entry.key.to_lowercase(), entry);
            }
            // The same work, pasted twice.
            Some(first) if first.key == entry.key && first.fields == entry.fields => {}
            Some(first) => {
                let message = format!("the key `{}` stands twice", entry.key);
                let hint = "delete one entry, or give it another key";
                problems.add_duplicate(entry.key_span, first.key_span, message, hint);
            }
        }
    }
    (Database { entries, abbreviations }, problems.found)
}

/// The works that a post can cite. Its files are shared with other posts, so they are searched in
/// turn and never merged.
#[derive(Default)]
pub struct Bibliography<'a> {
    /// A later file's work replaces an earlier one's with the same key.
    pub files: Vec<(&'a Source, &'a Database)>,
}

impl<'a> Bibliography<'a> {
    /// Each key as its file spells it, in the order of the files and their entries.
    pub fn keys(&self) -> Vec<&'a str> {
        let mut keys = Vec::new();
        for (_, database) in &self.files {
            let mut entries = Vec::from_iter(database.entries.values());
            entries.sort_by_key(|entry| entry.key_span.start);
            keys.extend(entries.iter().map(|entry| entry.key.as_str()));
        }
        keys
    }

    /// `key` as its file spells it. Letter case counts only where it tells two works apart.
    pub fn spelling(&self, key: &str) -> Option<&'a str> {
        let spellings = BTreeSet::from_iter(self.find(key).map(|(_, entry)| entry.key.as_str()));
        let only = spellings.first().filter(|_| spellings.len() == 1);
        spellings.get(key).or(only).copied()
    }

    /// What cannot be read in the entry is shown as it is typed, with a notice.
    pub fn work(&self, key: &str, notices: &mut Vec<Diagnostic>) -> Option<Work> {
        // A live page has no works, and this keeps all that reads them out of its renderer.
        if cfg!(not(feature = "cli")) {
            return None;
        }
        let (file, entry) = self.find(key).find(|(_, entry)| entry.key == key)?;
        let mut notice = |message: String, hint: &str| {
            let notice = self.files[file].0.error(entry.key_span, message);
            notices.push(notice.level(Level::Notice).hint(hint));
        };
        let mut undefined = Vec::new();
        let mut fields = self.fields(file, entry, &mut undefined);
        if let Some(whole) = fields.remove("crossref") {
            let in_same_file = self.files[file].1.entries.get(&whole.trim().to_lowercase());
            match in_same_file.map(|entry| (file, entry)).or_else(|| self.find(whole.trim()).next())
            {
                Some((file, whole)) => {
                    inherit(&mut fields, self.fields(file, whole, &mut undefined))
                }
                None => notice(
                    format!("the `crossref` of this entry, `{whole}`, is no work's key"),
                    "list its BibTeX file under `bibliography:`",
                ),
            }
        }
        if let Some(name) = undefined.first() {
            notice(
                format!("this entry uses `{name}`, which no `@String` above it defines"),
                "put text in braces, or list the file that defines it before this one",
            );
        }
        let mut unknown = Vec::new();
        let work = variables::work(&entry.key, &entry.kind, &fields, &mut unknown);
        if let Some(command) = unknown.first() {
            notice(
                format!("this entry uses `{command}`, which is shown as it is typed"),
                "write out the text that it stands for",
            );
        }
        Some(work)
    }

    /// The entries with this key in any letter case, each with the index of its file, the last first.
    fn find(&self, key: &str) -> impl Iterator<Item = (usize, &'a Entry)> {
        let key = key.to_lowercase();
        let files = self.files.iter().enumerate().rev();
        files.filter_map(move |(file, (_, database))| Some((file, database.entries.get(&key)?)))
    }

    fn fields(
        &self,
        file: usize,
        entry: &Entry,
        undefined: &mut Vec<String>,
    ) -> BTreeMap<String, String> {
        let mut fields = BTreeMap::new();
        for (name, value) in &entry.fields {
            let (mut tex, mut words) = (String::new(), Vec::new());
            self.expand(file, value, &mut tex, &mut words);
            if name != "month" {
                undefined.append(&mut words);
            }
            fields.insert(name.clone(), tex);
        }
        fields
    }

    /// As in BibTeX, a file sees the abbreviations of the files before it.
    fn expand(&self, file: usize, value: &Value, tex: &mut String, undefined: &mut Vec<String>) {
        for part in value {
            match part {
                Part::Tex(text) => tex.push_str(text),
                Part::Abbreviation(name) => match self.abbreviation(name, file) {
                    Some((file, value)) if tex.len() <= MAX_ABBREVIATION => {
                        self.expand(file, value, tex, undefined);
                    }
                    _ => {
                        tex.push_str(name);
                        undefined.push(name.clone());
                    }
                },
            }
        }
    }

    fn abbreviation(&self, name: &str, before: usize) -> Option<(usize, &'a Value)> {
        let name = name.to_lowercase();
        let mut files = self.files[..before].iter().enumerate().rev();
        files.find_map(|(file, (_, database))| Some((file, database.abbreviations.get(&name)?)))
    }
}

fn inherit(fields: &mut BTreeMap<String, String>, mut whole: BTreeMap<String, String>) {
    whole.retain(|name, _| !NOT_INHERITED.contains(&name.as_str()));
    if fields.contains_key("year") {
        whole.remove("date");
    }
    // `booktitle` comes before `title`, and so wins.
    for (name, tex) in whole {
        let name = if name == "title" || name == "subtitle" { format!("book{name}") } else { name };
        fields.entry(name).or_insert(tex);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_takes_from_other_files_and_its_bibtex_stands_alone() {
        let sources = [
            "@string{acm = {The } # society} @string{society = {Wrong}} @book{part, year = 1}",
            "@inbook{Part, title = {T}, month = mar, crossref = {whole}}",
            "@book{whole, title = {W}, publisher = acm # { Press}, year = 2000}",
        ];
        let sources = sources.map(|text| Source::new("a.bib", text));
        let databases = sources.each_ref().map(|source| parse(source).0);
        let bibliography = Bibliography { files: sources.iter().zip(&databases).collect() };
        let mut notices = Vec::new();
        assert_eq!(
            bibliography.work("Part", &mut notices).unwrap().bibtex,
            "@inbook{Part,\n  booktitle = {W},\n  month = mar,\n  publisher = {The society Press},\n  \
             title = {T},\n  year = {2000},\n}\n"
        );
        assert!(notices[0].message.contains("`society`"));
    }
}
