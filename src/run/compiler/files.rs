//! The source files of a crate of posts.

use crate::cell::channel::SOURCE_ENDING;
use crate::run::program::{Module, POST_FOLDER};
use std::fmt::Write;
use std::path::Path;
use std::{fs, io};

pub fn module_file(index: usize) -> String {
    format!("post_{index}{SOURCE_ENDING}")
}

pub fn write_crate(folder: &Path, post_folder: &Path, modules: &[&Module]) -> io::Result<()> {
    // A quick crate's folder is used again.
    if folder.join("post.rs").exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir_all(folder)?;
    // It stands in for `keep_powers!`.
    let mut root = String::from("#![cfg_attr(target_family = \"wasm\", no_builtins)]\n");
    let mut posts = String::new();
    for (index, module) in modules.iter().enumerate() {
        fs::write(folder.join(module_file(index)), &*module.own_text())?;
        let _ = writeln!(root, "#[path = {:?}] mod post_{index};", module_file(index));
        let _ = write!(posts, "post_{index}::__run, ");
    }
    let _ = writeln!(root, "fn main() {{ docbuild::cell::host::process::main(&[{posts}]) }}");
    fs::write(folder.join("post.rs"), root)?;
    std::os::unix::fs::symlink(post_folder, folder.join(POST_FOLDER))
}
