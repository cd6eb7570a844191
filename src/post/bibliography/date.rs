//! The fields `date`, `year`, `month` and `day`.

use serde::Serialize;

pub const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Date {
    /// As readers see it: "2004", "1990–1995" or "in press".
    pub year: String,
    /// From 1.
    pub month: Option<u8>,
    pub day: Option<u8>,
}

impl Date {
    /// `2021-05-03`, `2021-05` or the range `1990/1995`. Other text stands for the year.
    pub fn parse(text: &str) -> Date {
        // ISO's year 0 is 1 BC.
        if let Some(Ok(before_zero)) = text.strip_prefix('-').map(str::parse::<u16>) {
            return Date::of_parts(&format!("{} BC", u32::from(before_zero) + 1), None, None);
        }
        let (start, end) = text.split_once('/').unwrap_or((text, ""));
        let mut parts = start.split('T').next().unwrap_or(start).split('-');
        let year = parts.next().filter(|year| year.len() == 4 && year.parse::<u16>().is_ok());
        let Some(year) = year else { return Date::of_parts(text, None, None) };
        match end.get(..4) {
            Some(last) if last != year && last.parse::<u16>().is_ok() => {
                Date::of_parts(&format!("{year}–{last}"), None, None)
            }
            _ => Date::of_parts(year, parts.next(), parts.next()),
        }
    }

    pub fn of_parts(year: &str, month: Option<&str>, day: Option<&str>) -> Date {
        let month = month.and_then(month_number);
        let day = month.and(day).and_then(|day| day.parse().ok());
        Date { year: year.into(), month, day: day.filter(|day| (1..=31).contains(day)) }
    }

    /// The year by which it sorts. One without a number, as "in press", comes last.
    pub fn sort_year(&self) -> i16 {
        let digits =
            self.year.split(|c: char| !c.is_ascii_digit()).find(|digits| digits.len() == 4);
        digits.and_then(|digits| digits.parse().ok()).filter(|&year| year >= 1000).unwrap_or(9999)
    }
}

/// From `3`, `mar`, `March`, or JabRef's `#mar#`.
fn month_number(text: &str) -> Option<u8> {
    let name = text.trim_start_matches('#').to_lowercase();
    (1..=12).zip(MONTHS).find_map(|(number, month)| {
        (name.starts_with(month) || name.parse() == Ok(number)).then_some(number)
    })
}

#[cfg(test)]
mod tests {
    use super::Date;

    #[test]
    fn what_is_no_date_is_kept_as_the_year() {
        let parts = |text| {
            let date = Date::parse(text);
            (date.sort_year(), date.year, date.month, date.day)
        };
        assert_eq!(parts("2021-05-03T10:00"), (2021, "2021".into(), Some(5), Some(3)));
        assert_eq!(parts("1990-02/1995"), (1990, "1990–1995".into(), None, None));
        assert_eq!(parts("in press"), (9999, "in press".into(), None, None));
        assert_eq!(parts("03/04/2020"), (2020, "03/04/2020".into(), None, None));
    }
}
