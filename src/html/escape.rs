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

/// Adds `text` to `html`, safe in an element only. Quotes stay as they were typed.
pub(super) fn push_prose(html: &mut String, text: &str) {
    let mut written = 0;
    for (at, byte) in text.as_bytes().iter().enumerate() {
        let entity = match byte {
            b'&' => "&amp;",
            b'<' => "&lt;",
            b'>' => "&gt;",
            _ => continue,
        };
        html.push_str(&text[written..at]);
        html.push_str(entity);
        written = at + 1;
    }
    html.push_str(&text[written..]);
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
