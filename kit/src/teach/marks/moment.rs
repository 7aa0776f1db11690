//! Dates and times as LMSs export them and people type them. One that could mean two things is refused.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::tz::{Offset, TimeZone};
use regex::Regex;

use crate::text::pattern;

const EXAMPLE: &str = "write it like 2030-01-31 23:59";

/// A date, hours, minutes, seconds, am or pm, and a zone.
static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let clock = r"([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:[.,][0-9]+)?)?";
    pattern(&format!(
        r"(?i)^(.+?)(?:\sat\s|[\s,]+|T){clock}\s*(?:([ap])\.?m\.?)?\s*(.*)$"
    ))
});
static OFFSET: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)^(?:Z|UTC|GMT)?(?:([+-])([0-9]{1,2}):?([0-9]{2})?)?\s*(?:\[.*\])?$")
});
/// A weekday, or the letters after 1st or 22nd.
static ORNAMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|([0-9])(?:st|nd|rd|th)\b")
});

/// A date with a time, which is by the clocks of `zone` unless it has an offset.
pub fn moment(text: &str, zone: &TimeZone) -> Result<Timestamp> {
    let Some(parts) = CLOCK.captures(text) else {
        date(text)?;
        bail!("\"{text}\" has no time of day; {EXAMPLE}");
    };
    let number = |place| {
        parts
            .get(place)
            .map_or(Ok(0), |digits| digits.as_str().parse::<i8>())
    };
    let hour = match (number(2)?, parts.get(5)) {
        (hour @ 1..=12, Some(half)) => {
            hour % 12 + 12 * i8::from(half.as_str().eq_ignore_ascii_case("p"))
        }
        (hour, _) => hour,
    };
    let time = Time::new(hour, number(3)?, number(4)?, 0)
        .ok()
        .with_context(|| format!("\"{text}\" is not a time of day; {EXAMPLE}"))?;
    let zone = match &parts[6] {
        "" => zone.clone(),
        written => zone_written(written).with_context(|| {
            format!("in \"{text}\", \"{written}\" is not one time zone for certain; write an offset, like -05:00")
        })?,
    };
    at(date(&parts[1])?, time, &zone)
}

/// As `moment`, but a date alone means the last minute of that day.
pub fn moment_or_day(text: &str, zone: &TimeZone) -> Result<Timestamp> {
    if CLOCK.is_match(text) {
        return moment(text, zone);
    }
    at(date(text)?, Time::constant(23, 59, 0, 0), zone)
}

fn at(date: Date, time: Time, zone: &TimeZone) -> Result<Timestamp> {
    let civil = date.to_datetime(time);
    let moment = zone.to_ambiguous_timestamp(civil).unambiguous().ok();
    moment.with_context(|| {
        format!("the clocks change at {date} {time}, so it is skipped or comes twice; add its offset, like +01:00")
    })
}

/// Abbreviations are left out: CST and BST each mean several zones.
fn zone_written(text: &str) -> Option<TimeZone> {
    let Some(parts) = OFFSET.captures(text).filter(|_| !text.starts_with('[')) else {
        let name = text.trim_matches(['[', ']', '(', ')']);
        return TimeZone::get(name).ok().filter(|_| name.contains('/'));
    };
    let number = |place| {
        parts
            .get(place)
            .map_or(Some(0), |digits| digits.as_str().parse::<i32>().ok())
    };
    let sign = if parts.get(1).is_some_and(|sign| sign.as_str() == "-") {
        -1
    } else {
        1
    };
    let offset = Offset::from_seconds(sign * (3600 * number(2)? + 60 * number(3)?));
    Some(TimeZone::fixed(offset.ok()?))
}

fn date(text: &str) -> Result<Date> {
    let bare = ORNAMENT.replace_all(text, "$1");
    let words = Vec::from_iter(
        bare.split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty()),
    );
    let bare = words.join(" ").replace("Sept ", "Sep ");
    let formats = [
        "%Y %m %d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d %m %Y", "%m %d %Y",
    ];
    // Nobody who writes 1.2.2030 puts the month first.
    let formats = &formats[..formats.len() - usize::from(text.contains('.'))];
    let mut readings = Vec::from_iter(
        formats
            .iter()
            .filter_map(|format| Date::strptime(format, &bare).ok()),
    );
    let is_a_date = !readings.is_empty();
    readings.retain(|date| date.year() >= 2000);
    ensure!(
        !is_a_date || !readings.is_empty(),
        "\"{text}\" needs all four digits of its year; {EXAMPLE}"
    );
    readings.dedup();
    match readings[..] {
        [date] => Ok(date),
        [first, second] => bail!(
            "\"{text}\" could be {} or {}; {EXAMPLE}",
            first.strftime("%-d %B"),
            second.strftime("%-d %B")
        ),
        _ => bail!("\"{text}\" is not a date; {EXAMPLE}"),
    }
}
