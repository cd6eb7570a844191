//! What the author's own Cargo workspaces say of the crates to use, so that a post runs the code
//! that `cargo run` would there: their patches, their `[env]` and their lock files.

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::disk;
use std::path::{Path, PathBuf};
use std::{env, fs, io};
use toml::{Table, Value};

#[derive(Clone, Default)]
pub struct Overrides {
    /// `[patch]` and `[replace]`, with absolute paths.
    pub manifest: Table,
    /// `paths` and `[env]`, with absolute paths.
    pub config: Table,
    /// The workspaces' lock files.
    pub locks: Vec<Table>,
    /// The files that all this was read from, and the places where a new one would count.
    pub files: Vec<PathBuf>,
    /// The variables that two workspaces set differently. It matters only if a crate reads one.
    pub disputed: Vec<(String, Diagnostic)>,
}

/// One setting, such as `patch.crates-io.rand`, with the file that makes it.
struct Setting {
    key: Vec<String>,
    value: Value,
    file: PathBuf,
}

impl Overrides {
    /// Those of the workspaces of the path dependencies, and of the one that holds the project.
    pub fn find(dependencies: &Table, project: &Path) -> Result<Overrides> {
        let mut reader = Reader {
            project,
            settings: Vec::new(),
            locks: Vec::new(),
            disputed: Vec::new(),
            files: Vec::new(),
        };
        for (name, spec) in dependencies {
            if let Some(folder) = spec.get("path").and_then(Value::as_str) {
                let read = reader.add_workspace_of(Path::new(folder));
                read.map_err(|error| error.note(format!("this bears on the crate `{name}`")))?;
            }
        }
        if let Some(around) = project.ancestors().find(|above| above.join("Cargo.toml").is_file()) {
            reader.add_workspace_of(around)?;
        }
        let Reader { settings, locks, files, disputed, .. } = reader;
        let mut overrides = Overrides { locks, files, disputed, ..Overrides::default() };
        for Setting { key, value, .. } in settings {
            match key[0].as_str() {
                "patch" | "replace" => insert(&mut overrides.manifest, &key, value),
                _ => insert(&mut overrides.config, &key, value),
            }
        }
        Ok(overrides)
    }

    /// The packages that a `[patch]` stands in for.
    pub fn patched(&self) -> impl Iterator<Item = &str> {
        let sources = entries(self.manifest.get("patch"));
        let patches = sources.flat_map(|(_, patches)| entries(Some(patches)));
        patches.map(|(name, spec)| spec.get("package").and_then(Value::as_str).unwrap_or(name))
    }
}

struct Reader<'a> {
    project: &'a Path,
    settings: Vec<Setting>,
    locks: Vec<Table>,
    disputed: Vec<(String, Diagnostic)>,
    files: Vec<PathBuf>,
}

impl Reader<'_> {
    fn add_workspace_of(&mut self, package: &Path) -> Result<()> {
        let package = &real(package);
        let root = self.workspace_root(package)?;
        let lock = self.read(&root.join("Cargo.lock"))?;
        self.locks.extend(lock.filter(|lock| !self.locks.contains(lock)));
        for setting in self.settings_in(package, &root)? {
            match self.settings.iter().find(|other| other.key == setting.key) {
                None => self.settings.push(setting),
                Some(other) if other.value == setting.value => {}
                Some(other) if setting.key[0] == "env" => {
                    let conflict = self.conflict(other, &setting);
                    self.disputed.push((setting.key[1].clone(), conflict));
                }
                Some(other) => return Err(self.conflict(other, &setting)),
            }
        }
        Ok(())
    }

    /// The folder of the workspace that the package in `folder` belongs to, by cargo's rule.
    fn workspace_root(&mut self, folder: &Path) -> Result<PathBuf> {
        let manifest = self.read(&folder.join("Cargo.toml"))?.unwrap_or_default();
        let named = manifest.get("package").and_then(|package| package.get("workspace")?.as_str());
        if let Some(root) = named {
            return Ok(disk::normalized(&folder.join(root)));
        }
        for root in folder.ancestors() {
            let manifest = self.read(&root.join("Cargo.toml"))?.unwrap_or_default();
            let Some(workspace) = manifest.get("workspace") else { continue };
            let lists = |key| {
                let paths = workspace.get(key).and_then(Value::as_array).into_iter().flatten();
                paths.filter_map(Value::as_str).any(|path| folder.starts_with(root.join(path)))
            };
            if lists("members") || !lists("exclude") {
                return Ok(root.to_path_buf());
            }
        }
        Ok(folder.to_path_buf())
    }

    /// What cargo obeys when it runs in `folder`. A nearer config file outranks one further up,
    /// and any of them outranks the manifest.
    fn settings_in(&mut self, folder: &Path, root: &Path) -> Result<Vec<Setting>> {
        let home = env::var_os("CARGO_HOME").map(PathBuf::from);
        let home = home.or_else(|| Some(env::home_dir()?.join(".cargo")));
        let mut settings = Vec::new();
        for config_folder in folder.ancestors().map(|above| above.join(".cargo")).chain(home) {
            // Cargo prefers the older name.
            let names = ["config", "config.toml"].map(|name| config_folder.join(name));
            if config_folder.starts_with(root) {
                self.files.extend([config_folder.clone(), names[1].clone()]);
            }
            let Some(file) = names.into_iter().find(|file| file.is_file()) else { continue };
            self.add_config(&file, &mut Vec::new(), &mut settings)?;
        }
        let file = root.join("Cargo.toml");
        let manifest = self.read(&file)?.unwrap_or_default();
        add_new(&mut settings, &file, patches(&manifest, root));
        add_new(&mut settings, &file, specs(&["replace"], manifest.get("replace"), root));
        Ok(settings)
    }

    /// A file outranks those that it includes, and the last of those outranks the others.
    fn add_config(
        &mut self,
        file: &Path,
        seen: &mut Vec<PathBuf>,
        settings: &mut Vec<Setting>,
    ) -> Result<()> {
        seen.push(file.to_path_buf());
        let config = self.read(file)?.unwrap_or_default();
        let folder = file.parent().unwrap_or(file);
        let base = folder.parent().unwrap_or(folder);
        add_new(settings, file, patches(&config, base));
        add_new(settings, file, paths(&config, base));
        add_new(settings, file, variables(&config, base));
        for included in config.get("include").and_then(Value::as_array).into_iter().flatten().rev()
        {
            let path = included.get("path").unwrap_or(included).as_str().unwrap_or_default();
            let path = disk::normalized(&folder.join(path));
            if !seen.contains(&path) {
                self.add_config(&path, seen, settings)?;
            }
        }
        Ok(())
    }

    fn read(&mut self, path: &Path) -> Result<Option<Table>> {
        let table = read_toml(path, &self.name(path))?.map(|(table, _)| table);
        if table.is_some() && !self.files.iter().any(|file| file == path) {
            self.files.push(path.to_path_buf());
        }
        Ok(table)
    }

    fn conflict(&self, first: &Setting, second: &Setting) -> Diagnostic {
        let (key, [first, second]) =
            (first.key.join("."), [first, second].map(|s| self.name(&s.file)));
        Diagnostic::error(format!("{first} and {second} disagree on `{key}`"))
            .hint("a post's crates are built together, so make the two agree")
    }

    fn name(&self, path: &Path) -> String {
        disk::relative(path, self.project).display().to_string()
    }
}

/// One of the author's TOML files and its text, if the file exists.
pub fn read_toml(path: &Path, name: &str) -> Result<Option<(Table, String)>> {
    let bytes = match fs::read(path) {
        Ok(bytes) => bytes,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(Diagnostic::cannot(format!("read {name}"), error.kind())),
    };
    let source = Source::decode(name, &bytes)?;
    match source.text.parse() {
        Ok(table) => Ok(Some((table, source.text))),
        Err(error) => {
            let error: toml::de::Error = error;
            let message =
                format!("{name} is damaged, or has a merge conflict: {}", error.message());
            Err(source.error(error.span().unwrap_or_default(), message))
        }
    }
}

type Found = Vec<(Vec<String>, Value)>;

fn add_new(settings: &mut Vec<Setting>, file: &Path, found: Found) {
    for (key, value) in found {
        match settings.iter_mut().find(|setting| setting.key == key) {
            None => settings.push(Setting { key, value, file: file.to_path_buf() }),
            // Cargo joins lists.
            Some(Setting { value: Value::Array(list), .. }) => {
                let more = value.as_array().into_iter().flatten();
                list.extend(Vec::from_iter(more.filter(|item| !list.contains(item)).cloned()));
            }
            Some(_) => {}
        }
    }
}

fn patches(file: &Table, base: &Path) -> Found {
    let of_source =
        |(source, patches): (&String, _)| specs(&["patch", source], Some(patches), base);
    entries(file.get("patch")).flat_map(of_source).collect()
}

/// A table of dependencies, under the key `prefix`.
fn specs(prefix: &[&str], table: Option<&Value>, base: &Path) -> Found {
    let setting = |(name, spec): (&String, &Value)| {
        let mut spec = spec.clone();
        if let Some(path) = spec.get_mut("path") {
            *path = absolute(path, base);
        }
        (prefix.iter().map(|part| part.to_string()).chain([name.clone()]).collect(), spec)
    };
    entries(table).map(setting).collect()
}

fn paths(config: &Table, base: &Path) -> Found {
    let Some(Value::Array(paths)) = config.get("paths") else { return Found::new() };
    let paths = paths.iter().map(|path| absolute(path, base)).collect();
    vec![(vec!["paths".into()], Value::Array(paths))]
}

fn variables(config: &Table, base: &Path) -> Found {
    let setting = |(name, value): (&String, &Value)| {
        let mut value = value.clone();
        if value.get("relative") == Some(&Value::Boolean(true))
            && let Some(Value::String(path)) = value.get_mut("value")
        {
            // Exactly as cargo joins them: crates count on the slash that an empty value leaves.
            *path = base.join(&path).display().to_string();
        }
        (vec!["env".into(), name.clone()], value)
    };
    entries(config.get("env")).map(setting).collect()
}

/// Cargo, run in a folder, sees it without symbolic links.
pub fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| disk::normalized(path))
}

/// Anything but a string is left for cargo to refuse.
fn absolute(path: &Value, base: &Path) -> Value {
    match path.as_str() {
        Some(path) => real(&base.join(path)).display().to_string().into(),
        None => path.clone(),
    }
}

fn entries(table: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    table.and_then(Value::as_table).into_iter().flatten()
}

fn insert(table: &mut Table, key: &[String], value: Value) {
    match key {
        [last] => drop(table.insert(last.clone(), value)),
        [first, rest @ ..] => {
            if let Value::Table(inner) = table.entry(first).or_insert_with(|| Table::new().into()) {
                insert(inner, rest, value);
            }
        }
        [] => {}
    }
}
