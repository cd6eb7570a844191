//! Cells with `cache: true`: what each keeps, the `key` that says when it may be reused, and the
//! `effects` and the changes of `scope` that it must not have.

mod code;
mod effects;
mod key;
mod scope;

pub use code::is_compiled;
pub use key::prefixes;

use super::shape::Shape;
use super::tokens::Tokens;
use crate::disk::Digest;
use crate::post::{Post, Problems, Role};
use code::Code;
use effects::Suspect;

pub struct CachedCell {
    /// Among the post's cells.
    pub index: usize,
    /// A digest of all the code that can reach it.
    pub key: Digest,
    pub(super) variables: Vec<Variable>,
    pub(super) suspects: Vec<Suspect>,
}

/// A variable that a cached cell binds for the cells below.
pub(super) struct Variable {
    pub name: String,
    pub is_mut: bool,
    /// Where the post binds it.
    pub origin: usize,
    /// The `cfg` under which it is left out, because the cell has moved it. Only the compiler knows.
    pub moved_cfg: String,
}

pub fn find(
    post: &Post,
    shapes: &[Shape],
    tokens: &[Tokens],
    problems: &mut Problems,
) -> Vec<CachedCell> {
    let wanted = |index: &usize| {
        post.cells[*index].own_options.cache && post.cells[*index].role != Role::Ignore
    };
    let indices: Vec<_> = (0..post.cells.len()).filter(wanted).collect();
    if indices.is_empty() {
        return Vec::new();
    }
    let (all, prefixes) = (code::statements(post, shapes, tokens), prefixes(post));
    let mut cached = Vec::new();
    for index in indices {
        let (cell, shape) = (&post.cells[index], &shapes[index]);
        if cell.role != Role::Run || shape.has_main || !shape.tests.found.is_empty() {
            let hint = "move the slow part into a plain cell above, and cache that";
            problems.add(
                cell.span,
                "only a plain cell, with no tests and no `main`, can be cached",
                hint,
            );
            continue;
        }
        // It does not parse, and the compiler will say why.
        if shape.statements.is_empty() {
            continue;
        }
        let visible = &all[..all.partition_point(|code| code.index <= index)];
        let key = key::of(post, index, prefixes[index], &all, tokens);
        let own = visible.iter().filter(|code| code.index == index);
        scope::check(index, &all, problems);
        cached.push(CachedCell {
            index,
            key,
            variables: variables(own, prefixes[index]),
            suspects: effects::check(index, &all, problems),
        });
    }
    cached
}

fn variables<'a>(own: impl Iterator<Item = &'a Code<'a>>, prefix: Digest) -> Vec<Variable> {
    let mut variables: Vec<Variable> = Vec::new();
    for code in own.filter(|code| code.statement.is_let()) {
        for name in &code.statement.names {
            variables.retain(|earlier| earlier.name != name.text);
            variables.push(Variable {
                name: name.text.clone(),
                is_mut: name.is_mut,
                origin: code.cell.code.locate(name.at),
                moved_cfg: format!("moved_{}", Digest::of(&(prefix, &name.text))),
            });
        }
    }
    variables
}
