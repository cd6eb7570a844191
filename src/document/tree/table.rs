//! A table, typed by the author or shown by a cell.

use super::inline::Inline;

#[derive(Debug, Default)]
pub struct Table {
    /// One for each column. None if the author chose none.
    pub alignments: Vec<Option<Alignment>>,
    pub head: Row,
    pub rows: Vec<Row>,
}

pub type Row = Vec<Vec<Inline>>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alignment {
    Left,
    Center,
    Right,
}
