//! Rewrites the `Debug` text of one value, as far as its type proves what the text holds.

use super::syntax::{Group, Part, Text};
use super::types::{Shape, Type};
use super::view::{self, dimension};
use crate::cell::event::Doubts;

/// Text that is nested deeper is left as it is.
const MAX_DEPTH: usize = 200;

/// Records of format 1 hold a guess where the type proves nothing, so records still get that guess.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Audience {
    #[default]
    Page,
    Record,
}

#[derive(Default)]
pub struct Findings {
    pub doubts: Doubts,
    /// The two audiences get different texts.
    pub differs: bool,
}

pub struct Arranger<'a> {
    pub text: Text<'a>,
    pub audience: Audience,
    /// The record takes any list of lists of these shapes in an unknown type for a matrix.
    pub guessed_shapes: &'a [Shape],
    pub precision: Option<usize>,
    pub findings: &'a mut Findings,
}

impl Arranger<'_> {
    /// `part` is the text of a value of the type `of`, which is still borrowed.
    pub fn value(&mut self, part: &Part, of: &Type) -> String {
        self.known(part, of).unwrap_or_else(|| self.search(part, of, 0))
    }

    /// `None` if the type does not say how the text is laid out, or the text is not laid out so.
    fn known(&mut self, part: &Part, of: &Type) -> Option<String> {
        let replacements = match of {
            Type::Plain => Vec::new(),
            Type::List(item) => {
                let items = self.text.list(part)?.into_iter();
                items.map(|part| self.replacement(part, item)).collect()
            }
            Type::Tuple(fields) => {
                let items = self.text.only_group(part, b'(')?.items;
                if items.len() != fields.len() {
                    return None;
                }
                items.into_iter().zip(fields).map(|(part, of)| self.replacement(part, of)).collect()
            }
            Type::Holder(held) => vec![self.first_field(part, held)?],
            Type::Result(cases) => {
                let [ok, error] = &**cases;
                let held = if self.text.get(part).starts_with("Ok") { ok } else { error };
                vec![self.first_field(part, held)?]
            }
            Type::Map { hashed, key, value } => {
                let items = self.text.only_group(part, b'{')?.items;
                let entries = items.iter().map(|item| self.entry(item, key, value.as_deref()));
                let mut entries = entries.collect::<Option<Vec<_>>>()?;
                if *hashed {
                    sort(&mut entries);
                }
                items.into_iter().zip(entries).collect()
            }
            Type::FixedMatrix { entry, shape } => {
                let (entries, _) = self.columns(part).filter(|(_, found)| found == shape)?;
                return Some(self.matrix(&entries, shape.0, entry));
            }
            Type::DynamicMatrix(entry) => {
                return self.dynamic_matrix(&self.text.only_group(part, b'{')?, entry);
            }
            Type::View(of) => {
                // SAFETY: each step from the borrowed value to this part followed its type.
                let found = unsafe { view::entries(&self.text, part, of, self.precision) };
                return found.map(|(entries, rows)| by_rows(&entries, rows));
            }
            Type::Nalgebra | Type::Unknown { .. } => return None,
        };
        Some(self.replaced(part, replacements))
    }

    fn first_field(&mut self, part: &Part, of: &Type) -> Option<(Part, String)> {
        let group = self.text.first_group(part).filter(|group| group.end == part.end)?;
        let field = match (group.opener, &group.items[..]) {
            (b'(', [only]) => only.clone(),
            (b'{', [first, ..]) => self.text.pair(first)?.1,
            _ => return None,
        };
        Some(self.replacement(field, of))
    }

    fn entry(&mut self, item: &Part, key: &Type, value: Option<&Type>) -> Option<String> {
        let Some(value) = value else { return Some(self.value(item, key)) };
        let (left, right) = self.text.pair(item)?;
        let sides = vec![self.replacement(left, key), self.replacement(right, value)];
        Some(self.replaced(item, sides))
    }

    /// Looks through text whose layout is not known for what may be a matrix or a map.
    fn search(&mut self, part: &Part, within: &Type, depth: usize) -> String {
        let (mut rest, mut replacements) = (part.clone(), Vec::new());
        while depth < MAX_DEPTH
            && let Some(group) = self.text.first_group(&rest)
        {
            let head = self.text.get(&(rest.start..group.start));
            let storage = head.strip_suffix("VecStorage ").map(|before| rest.start + before.len());
            let is_named = head.trim_end().ends_with(char::is_alphanumeric);
            let whole = group.start..group.end;
            rest.start = group.end;
            if let Some(start) = storage
                && let Some(matrix) = self.dynamic_matrix(&group, &UNKNOWN)
            {
                replacements.push((start..group.end, matrix));
            } else if let Some(matrix) = self.possible_matrix(&whole, within) {
                replacements.push((whole, matrix));
            } else {
                // A struct's braces have a space inside or, on many lines, a name in front.
                let inside = self.text.text.as_bytes()[group.start + 1];
                let is_map =
                    group.opener == b'{' && inside != b' ' && !(inside == b'\n' && is_named);
                let items = group.items.iter().map(|item| self.search(item, within, depth + 1));
                let mut items: Vec<_> = items.collect();
                if is_map && items.len() > 1 && *within != (Type::Unknown { ordered: true }) {
                    sort(&mut items);
                    self.findings.doubts.sorted = true;
                }
                replacements.extend(group.items.into_iter().zip(items));
            }
        }
        self.replaced(part, replacements)
    }

    fn possible_matrix(&mut self, part: &Part, within: &Type) -> Option<String> {
        let (entries, shape) = self.columns(part).filter(|(entries, _)| !entries.is_empty())?;
        if entries.iter().any(|entry| self.text.get(entry).starts_with('[')) {
            return None;
        }
        if *within != Type::Nalgebra {
            let is_guessed = self.guessed_shapes.contains(&shape);
            self.findings.doubts.by_columns |= entries.len() > 1;
            self.findings.differs |= is_guessed;
            if !is_guessed || self.audience == Audience::Page {
                return None;
            }
        }
        Some(self.matrix(&entries, shape.0, &UNKNOWN))
    }

    /// From `VecStorage { data: […], nrows: Dyn(2), ncols: Dyn(3) }`, which names its own type.
    fn dynamic_matrix(&mut self, storage: &Group, entry: &Type) -> Option<String> {
        let fields = storage.items.iter().map(|field| Some(self.text.pair(field)?.1));
        let [data, rows, columns] = &fields.collect::<Option<Vec<_>>>()?[..] else { return None };
        let entries = self.text.list(data)?;
        let rows = match dimension(&self.text, rows) {
            Some(rows) => rows,
            // Format 1 holds the fields as they are if the number of rows is a constant.
            None if self.audience == Audience::Record => return None,
            None => {
                self.findings.differs = true;
                entries.len() / dimension(&self.text, columns)?.max(1)
            }
        };
        Some(self.matrix(&entries, rows, entry))
    }

    /// The entries of a list of lists of one length, and its shape if those are columns.
    fn columns(&self, part: &Part) -> Option<(Vec<Part>, Shape)> {
        let columns = self.text.list(part)?;
        let columns = columns.iter().map(|column| self.text.list(column));
        let columns = columns.collect::<Option<Vec<_>>>()?;
        let rows = columns.first()?.len();
        let is_even = columns.iter().all(|column| column.len() == rows);
        is_even.then(|| (columns.concat(), (rows, columns.len())))
    }

    fn matrix(&mut self, entries: &[Part], rows: usize, of: &Type) -> String {
        by_rows(&entries.iter().map(|entry| self.value(entry, of)).collect::<Vec<_>>(), rows)
    }

    fn replacement(&mut self, part: Part, of: &Type) -> (Part, String) {
        let text = self.value(&part, of);
        (part, text)
    }

    fn replaced(&self, whole: &Part, replacements: Vec<(Part, String)>) -> String {
        let (mut text, mut from) = (String::with_capacity(whole.len()), whole.start);
        for (part, new) in replacements {
            text.extend([self.text.get(&(from..part.start)), &new]);
            from = part.end;
        }
        text + self.text.get(&(from..whole.end))
    }
}

const UNKNOWN: Type = Type::Unknown { ordered: false };

/// Entries that are listed column by column, as a list of rows; or flat, if they are a vector.
fn by_rows(entries: &[String], rows: usize) -> String {
    if rows <= 1 || rows >= entries.len() {
        return format!("[{}]", entries.join(", "));
    }
    let row = |row| {
        let entries: Vec<_> = entries.iter().skip(row).step_by(rows).map(String::as_str).collect();
        format!("[{}]", entries.join(", "))
    };
    format!("[{}]", (0..rows).map(row).collect::<Vec<_>>().join(", "))
}

/// Whole-number keys by value, and anything else as text.
fn sort(entries: &mut Vec<String>) {
    let keyed = |entry: String| {
        let key = entry.split(": ").next().unwrap_or(&entry).trim_matches(['(', ')']);
        (key.split(", ").map_while(|part| part.parse::<i128>().ok()).collect::<Vec<_>>(), entry)
    };
    let mut keyed: Vec<_> = entries.drain(..).map(keyed).collect();
    keyed.sort_unstable();
    entries.extend(keyed.into_iter().map(|(_, entry)| entry));
}
