//! The numbers in a row of text.

/// A number, and the text between it and the number before.
#[derive(Clone, Copy)]
pub struct Number<'a> {
    pub lead: &'a str,
    pub text: &'a str,
}

impl Number<'_> {
    pub fn value(&self) -> f64 {
        self.text.parse().unwrap_or(f64::NAN)
    }

    pub fn is_integer(&self) -> bool {
        is_integer(self.text)
    }
}

pub fn is_integer(number: &str) -> bool {
    number.bytes().all(|byte| byte == b'-' || byte.is_ascii_digit())
}

/// The numbers of `row`, and the text after the last. Digits within a word are text.
/// Sums are taken over these numbers, so this is part of the record's format.
pub fn split(row: &str) -> (Vec<Number<'_>>, &str) {
    let bytes = row.as_bytes();
    let (mut numbers, mut lead, mut at) = (Vec::new(), 0, 0);
    while at < bytes.len() {
        let within_word = at > 0 && is_of_word(bytes[at - 1]);
        let length = if within_word { 0 } else { length_of_number(&bytes[at..]) };
        if length == 0 {
            at += 1;
            continue;
        }
        numbers.push(Number { lead: &row[lead..at], text: &row[at..at + length] });
        at += length;
        lead = at;
    }
    (numbers, &row[lead..])
}

fn is_of_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// 0 if `bytes` do not start with a number.
fn length_of_number(bytes: &[u8]) -> usize {
    let digits = |from: usize| bytes.iter().skip(from).take_while(|b| b.is_ascii_digit()).count();
    let sign = usize::from(bytes[0] == b'-');
    if let Some(b"inf" | b"NaN") = bytes.get(sign..sign + 3) {
        return if bytes.get(sign + 3).copied().is_some_and(is_of_word) { 0 } else { sign + 3 };
    }
    let mut end = sign + digits(sign);
    if end == sign {
        return 0;
    }
    if bytes.get(end) == Some(&b'.') && digits(end + 1) > 0 {
        end += 1 + digits(end + 1);
    }
    if let Some(b'e' | b'E') = bytes.get(end) {
        let exponent = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'-' | b'+')));
        if digits(exponent) > 0 {
            end = exponent + digits(exponent);
        }
    }
    end
}

/// The largest finite magnitude, or 0.
pub fn scale(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().filter(|x| x.is_finite()).map(f64::abs).fold(0.0, f64::max)
}

/// `x` to `digits` significant digits, with an exponent only if it is very large or small.
pub fn brief(x: f64, digits: usize) -> String {
    let rounded: f64 = format!("{x:.*e}", digits.saturating_sub(1)).parse().unwrap_or(x);
    if rounded == 0.0 || (1e-3..1e9).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_are_told_from_words() {
        let (numbers, rest) = super::split("f64 x1: [-1.5e-3, 2., NaN, -inf] 3em info é");
        let texts: Vec<_> = numbers.iter().map(|number| number.text).collect();
        assert_eq!(texts, ["-1.5e-3", "2", "NaN", "-inf", "3"]);
        assert_eq!((numbers[0].lead, rest), ("f64 x1: [", "em info é"));
    }
}
