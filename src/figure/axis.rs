//! What the author set on an axis. A change here is drift.

#[derive(Clone, Debug, Default)]
pub struct Axis {
    pub label: String,
    /// Set by the author; else the data decides.
    pub range: Option<(f64, f64)>,
    pub log: bool,
    /// Names that stand at 0, 1, 2, … in place of numbers.
    pub categories: Vec<String>,
}
