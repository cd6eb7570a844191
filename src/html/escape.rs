//! Text as it must be written in a page.

/// Safe in an element and in a quoted attribute, in HTML and in XML.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\'' => escaped.push_str("&#39;"),
            '\t' | '\n' => escaped.push(c),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => escaped.push('\u{fffd}'),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Safe in an element only. Quotes stay as they were typed.
pub(super) fn escape_prose(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = rest.bytes().position(|byte| matches!(byte, b'&' | b'<' | b'>')) {
        escaped.push_str(&rest[..at]);
        escaped.push_str(&escape(&rest[at..=at]));
        rest = &rest[at + 1..];
    }
    escaped + rest
}

/// ` name="value"`, or nothing if the value is empty.
pub(super) fn attribute(name: &str, value: &str) -> String {
    if value.is_empty() {
        return String::new();
    }
    format!(" {name}=\"{}\"", escape(value))
}

pub(super) fn id_attribute(id: Option<&str>) -> String {
    attribute("id", id.unwrap_or_default())
}
