//! rustc's dep-info files, which list what one compilation read.

use std::path::{Path, PathBuf};
use std::{fs, io};

pub struct DepInfo {
    pub files: Vec<PathBuf>,
    /// The names that `env!` and `option_env!` asked for.
    pub variables: Vec<String>,
}

impl DepInfo {
    pub fn read(path: &Path) -> io::Result<DepInfo> {
        fs::read_to_string(path).map(|text| DepInfo::parse(&text))
    }

    /// After the rule for the output, each file has an empty rule on a line of its own.
    fn parse(text: &str) -> DepInfo {
        let (mut files, mut variables) = (Vec::new(), Vec::new());
        for line in text.lines() {
            if let Some(setting) = line.strip_prefix("# env-dep:") {
                variables.extend(setting.split('=').next().map(String::from));
            } else if let Some(file) = line.strip_suffix(':') {
                files.push(file.replace("\\ ", " ").into());
            }
        }
        DepInfo { files, variables }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_lists_files_with_spaces_and_variables_with_or_without_values() {
        let text =
            "a.d: a.rs my\\ data.txt\n\na.rs:\nmy\\ data.txt:\n\n# env-dep:A=b:\n# env-dep:C\n";
        let DepInfo { files, variables } = DepInfo::parse(text);
        assert_eq!(files, [Path::new("a.rs"), Path::new("my data.txt")]);
        assert_eq!(variables, ["A", "C"]);
    }
}
