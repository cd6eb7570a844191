//! The brackets and commas of `Debug` text, on one line or on many.

use std::ops::Range;

pub type Part = Range<usize>;

pub struct Text<'a> {
    pub text: &'a str,
    /// The parts that are arranged already, in order. Each reads as one word.
    pub settled: &'a [Part],
}

/// `head(item, item)`, with any kind of bracket.
pub struct Group {
    /// Where its bracket opens.
    pub start: usize,
    /// Just after its bracket closes.
    pub end: usize,
    pub opener: u8,
    pub items: Vec<Part>,
}

impl Text<'_> {
    pub fn get(&self, part: &Part) -> &str {
        &self.text[part.clone()]
    }

    pub fn trimmed(&self, part: Part) -> Part {
        let start = part.end - self.get(&part).trim_start().len();
        start..start + self.get(&part).trim().len()
    }

    /// The first group in `part`. `None` if it has none, or if that one never closes.
    pub fn first_group(&self, part: &Part) -> Option<Group> {
        let mut marks = self.marks(part.clone());
        let (start, opener) = marks.find(|(_, mark)| b"([{".contains(mark))?;
        let (mut items, mut from, mut depth) = (Vec::new(), start + 1, 0);
        for (at, mark) in marks {
            match mark {
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' if depth > 0 => depth -= 1,
                b')' | b']' | b'}' => {
                    items.push(self.trimmed(from..at));
                    items.pop_if(|last| Part::is_empty(last));
                    return Some(Group { start, end: at + 1, opener, items });
                }
                b',' if depth == 0 => {
                    items.push(self.trimmed(from..at));
                    from = at + 1;
                }
                _ => {}
            }
        }
        None
    }

    /// The group that `part` ends with, if it has no other and opens with `opener`.
    pub fn only_group(&self, part: &Part, opener: u8) -> Option<Group> {
        self.first_group(part).filter(|group| group.end == part.end && group.opener == opener)
    }

    /// The items of `part`, if it is a list and nothing more.
    pub fn list(&self, part: &Part) -> Option<Vec<Part>> {
        if !self.get(part).starts_with('[') {
            return None;
        }
        let group = self.only_group(part, b'[')?;
        (group.start == part.start).then_some(group.items)
    }

    /// The two sides of `key: value`.
    pub fn pair(&self, part: &Part) -> Option<(Part, Part)> {
        let mut depth = 0;
        let (colon, _) = self.marks(part.clone()).find(|(_, mark)| {
            depth += i32::from(b"([{".contains(mark)) - i32::from(b")]}".contains(mark));
            depth == 0 && *mark == b':'
        })?;
        Some((part.start..colon, self.trimmed(colon + 1..part.end)))
    }

    /// The brackets and separators in `part`, but for those in literals and settled parts.
    fn marks(&self, part: Part) -> impl Iterator<Item = (usize, u8)> {
        let bytes = &self.text.as_bytes()[..part.end];
        let mut at = part.start;
        let mut settled = &self.settled[self.settled.partition_point(|part| part.start < at)..];
        std::iter::from_fn(move || {
            loop {
                if let Some(part) = settled.first().filter(|part| part.start <= at) {
                    at = at.max(part.end);
                    settled = &settled[1..];
                    continue;
                }
                let (here, byte) = (at, *bytes.get(at)?);
                at += 1;
                let ends_word = || bytes.get(here + 1).is_none_or(|next| b" \n)".contains(next));
                match byte {
                    b'(' | b'[' | b'{' | b')' | b']' | b'}' => return Some((here, byte)),
                    b',' | b':' if ends_word() => return Some((here, byte)),
                    b'"' | b'\'' => at = here + literal_length(&bytes[here..]).unwrap_or(1),
                    b'<' if bytes[..here].ends_with(b"PhantomData") => {
                        at = here + arguments_length(&bytes[here..]).unwrap_or(1);
                    }
                    _ => {}
                }
            }
        })
    }
}

/// The length of the string or character literal that `text` starts with.
fn literal_length(text: &[u8]) -> Option<usize> {
    let quote = text[0];
    let limit = if quote == b'\'' { text.len().min(12) } else { text.len() };
    let mut at = 1;
    while at < limit {
        match text[at] {
            b'\\' => at += 2,
            byte if byte == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
    None
}

/// The length of the `<A, B>` that `text` starts with.
fn arguments_length(text: &[u8]) -> Option<usize> {
    let mut depth = 1;
    let closes = |pair: &[u8]| {
        depth += i32::from(pair[1] == b'<') - i32::from(pair[1] == b'>' && pair[0] != b'-');
        depth == 0
    };
    text.windows(2).position(closes).map(|at| at + 2)
}
