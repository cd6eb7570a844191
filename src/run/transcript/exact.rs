//! A value as text that keeps every bit of its floats.

use crate::cell::event::{Page, Value};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Exact {
    pub text: String,
    /// Its floats are `f32`s, which matters for counting ULPs.
    pub single: bool,
    pub page: Page,
}

impl Exact {
    /// What readers see.
    pub fn shown(&self) -> &str {
        self.page.text.as_ref().unwrap_or(&self.text)
    }
}

impl From<Value> for Exact {
    fn from(Value { debug, type_name, page }: Value) -> Self {
        let single = type_name.contains("f32") && !type_name.contains("f64");
        Exact { text: debug, single, page }
    }
}
