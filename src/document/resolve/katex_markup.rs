//! Makes valid HTML of KaTeX's, and leaves its looks as they are.

pub fn valid(html: String) -> String {
    without_negative_heights(with_plain_tokens(group_operators(html)))
}

/// KaTeX's MathML has two elements for `\max`, even in `x_\max`, where only one may stand.
fn group_operators(html: String) -> String {
    const END: &str = "</mi><mo>\u{2061}</mo>";
    if !html.contains(END) {
        return html;
    }
    let mut grouped = String::new();
    for piece in html.split_inclusive(END) {
        let name = piece.strip_suffix(END).and_then(|piece| piece.rfind('<'));
        match name.map(|start| piece.split_at(start)) {
            Some((before, name)) if name.starts_with("<mi") => {
                grouped.extend([before, "<mrow>", name, "</mrow>"]);
            }
            _ => grouped.push_str(piece),
        }
    }
    grouped
}

/// `<mo>` and `<mi>` may hold only text, but KaTeX puts all of `\overset{a}{=}` or `\bmod` in one.
/// Such an element becomes a row.
fn with_plain_tokens(html: String) -> String {
    let (Some(start), Some(end)) = (html.find("<math"), html.find("</math>")) else { return html };
    let mut mended = html[..start].to_string();
    // For each open element, whether it has become a row.
    let mut open = Vec::new();
    let mut pieces = html[start..end].split('<').skip(1).peekable();
    while let Some(piece) = pieces.next() {
        let (tag, text) = piece.split_once('>').unwrap_or((piece, ""));
        let name = tag.split(' ').next().unwrap_or(tag);
        let mut written = tag;
        if name.starts_with('/') {
            if open.pop() == Some(true) {
                written = "/mrow";
            }
        } else if !tag.ends_with('/') {
            let has_children = pieces.peek().is_some_and(|next| !next.starts_with('/'));
            let is_row = has_children && ["mo", "mi", "mn", "mtext"].contains(&name);
            open.push(is_row);
            if is_row {
                written = "mrow";
            }
        }
        mended.extend(["<", written, ">", text]);
    }
    mended + &html[end..]
}

/// A low subscript gets one, which browsers ignore.
fn without_negative_heights(html: String) -> String {
    let mut pieces = html.split("style=\"height:-");
    let mut mended = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        mended.extend(["style=\"", piece.split_once(';').map_or(piece, |(_, rest)| rest)]);
    }
    mended
}
