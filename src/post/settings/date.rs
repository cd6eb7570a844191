//! Dates, in the ways that people spell them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Date {
    year: i16,
    month: i8,
    day: i8,
}

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

impl Date {
    /// The date as it is written, whatever time and zone follow it; or why there is none.
    pub fn parse(text: &str) -> Result<Date, String> {
        let unreadable = || format!("`{text}` is not a date with a day, a month and a year");
        let (numbers, named_month) = parts(text).ok_or_else(unreadable)?;
        let is_year = |digits: &str| digits.len() == 4;
        let (year, month, day) = match (&numbers[..], &named_month) {
            ([all], None) if all.len() == 8 => (&all[..4], &all[4..6], &all[6..]),
            ([year, month, day], None) if is_year(year) => (*year, *month, *day),
            ([year, day], Some(month)) if is_year(year) => (*year, month.as_str(), *day),
            ([day, year], Some(month)) if is_year(year) => (*year, month.as_str(), *day),
            ([first, second, year], None) if is_year(year) => {
                match (Date::new(year, second, first), Date::new(year, first, second)) {
                    (Some(a), Some(b)) if a != b => {
                        return Err(format!("`{text}` is ambiguous: {} or {}", a.long(), b.long()));
                    }
                    (Some(_), _) => (*year, *second, *first),
                    _ => (*year, *first, *second),
                }
            }
            ([_, _, _], None) | ([_, _], Some(_)) if numbers.iter().all(|n| n.len() <= 2) => {
                return Err(format!("`{text}` is ambiguous: its year needs four digits"));
            }
            _ => return Err(unreadable()),
        };
        Date::new(year, month, day).ok_or_else(|| format!("there is no such day as `{text}`"))
    }

    fn new(year: &str, month: &str, day: &str) -> Option<Date> {
        let (year, month, day) = (year.parse().ok()?, month.parse().ok()?, day.parse().ok()?);
        jiff::civil::Date::new(year, month, day).ok().map(|_| Date { year, month, day })
    }

    /// `2026-09-25`.
    pub fn iso(self) -> String {
        format!("{:04}-{:02}-{:02}", self.year, self.month, self.day)
    }

    /// `25 September 2026`.
    pub fn long(self) -> String {
        format!("{} {} {}", self.day, MONTHS[self.month as usize - 1], self.year)
    }
}

/// The numbers before any time of day, and the number of a month that is named.
fn parts(text: &str) -> Option<(Vec<&str>, Option<String>)> {
    let date = match text.split_once(':') {
        Some((to_hour, _)) => to_hour.trim_end_matches(|c: char| c.is_ascii_digit()),
        None => text,
    };
    let numbers = date.split(|c: char| !c.is_ascii_digit()).filter(|part| !part.is_empty());
    let mut month = None;
    for word in date.split(|c: char| !c.is_ascii_alphabetic()).map(str::to_lowercase) {
        let starts = |name: &&str| word.len() >= 3 && name.to_lowercase().starts_with(&word);
        let weekdays =
            ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
        if let Some(index) = MONTHS.iter().position(starts) {
            month = Some((index + 1).to_string());
        } else if !weekdays.iter().any(starts)
            && !["", "st", "nd", "rd", "th", "of", "t", "at"].contains(&word.as_str())
        {
            return None;
        }
    }
    Some((numbers.collect(), month))
}
