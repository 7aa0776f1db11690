//! When an assignment is due, and what lateness costs.

use anyhow::{Context, Result, ensure};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};

use crate::text::counted;

const MINUTES_A_DAY: u64 = 24 * 60;

#[derive(Debug, Clone)]
pub struct Deadline {
    /// Its time zone is the class's.
    pub due: ZonedDateTime,
    pub late: LatePolicy,
}

/// A day is 24 hours, counted from the due time, and a day begun is a whole day.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LatePolicy {
    /// Work that is no later than this is on time.
    #[serde(default)]
    pub grace_minutes: u32,
    /// The share of the marks earned that each day costs.
    pub percent_per_day: f64,
    /// Work that is later than this earns nothing.
    pub cut_off_days: Option<u32>,
}

impl Deadline {
    /// `due` is what the clocks show in the time zone called `zone`.
    pub fn new(due: &str, zone: &str, late: LatePolicy) -> Result<Self> {
        ensure!(
            (0.0..=100.0).contains(&late.percent_per_day),
            "percent_per_day must be from 0 to 100"
        );
        let zone = TimeZone::get(zone).with_context(|| {
            format!("time_zone must be a name like \"Europe/London\" or \"America/New_York\", not {zone:?}")
        })?;
        // Parsing would take a bare date as the start of that day, and drop an offset in silence.
        let clock = due.trim().split_once([' ', 'T']);
        let is_plain = clock.is_some_and(|(_, time)| !time.contains(['+', '-', '[']));
        let civil = due.trim().parse::<DateTime>().ok().filter(|_| is_plain);
        let civil = civil.with_context(|| {
            format!("due must be a date and a time with no offset, like \"2030-01-31 23:59\", not {due:?}")
        })?;
        let due = zone.to_ambiguous_zoned_datetime(civil).unambiguous().ok();
        Ok(Self {
            due: due.context("the clocks change at the due time, so it is skipped or comes twice; choose another")?,
            late,
        })
    }

    /// Such as "Thursday 31 January 2030, 23:59 (Europe/London)".
    pub fn due_in_words(&self) -> String {
        self.in_words(self.due.timestamp())
    }

    /// Any time, in the same words and by the same clocks.
    pub fn in_words(&self, time: Timestamp) -> String {
        let time = ZonedDateTime::new(time, self.due.time_zone().clone());
        time.strftime("%A %-d %B %Y, %H:%M (%Q)").to_string()
    }
}

impl LatePolicy {
    /// 0 for work that is on time. Seconds do not count, so work due at 23:59 is on time at 23:59:59.
    pub fn days_late(&self, due: Timestamp, handed_in: Timestamp) -> u64 {
        match u64::try_from(handed_in.duration_since(due).as_secs() / 60) {
            Ok(minutes) if minutes > self.grace_minutes.into() => minutes.div_ceil(MINUTES_A_DAY),
            _ => 0,
        }
    }

    /// The share of its marks that work keeps, from 0 to 1. An extension is a later `due`.
    pub fn fraction_kept(&self, due: Timestamp, handed_in: Timestamp) -> f64 {
        let days = self.days_late(due, handed_in);
        if self.cut_off_days.is_some_and(|last| days > last.into()) {
            return 0.0;
        }
        (100.0 - self.percent_per_day * days as f64).max(0.0) / 100.0
    }

    /// The policy as students read it.
    pub fn in_words(&self) -> String {
        let percent = self.percent_per_day;
        let mut words = match self.cut_off_days {
            _ if percent == 100.0 => "Late work earns nothing".to_owned(),
            Some(0) => "Late work earns nothing".to_owned(),
            cut_off => {
                let cost = match percent {
                    0.0 => "nothing".to_owned(),
                    _ => format!("{percent}% of its marks for each day begun"),
                };
                let end = cut_off
                    .map(|days| format!(", and earns nothing after {}", counted(days, "day")));
                format!("Late work loses {cost}{}", end.unwrap_or_default())
            }
        };
        if self.grace_minutes > 0 {
            words += &format!(
                ". Up to {} late counts as on time",
                counted(self.grace_minutes, "minute")
            );
        }
        words + "."
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const POLICY: LatePolicy = LatePolicy {
        grace_minutes: 15,
        percent_per_day: 10.0,
        cut_off_days: Some(3),
    };

    fn kept(policy: LatePolicy, handed_in: &str) -> f64 {
        let deadline = Deadline::new("2030-01-31 23:59", "UTC", policy).unwrap();
        policy.fraction_kept(deadline.due.timestamp(), handed_in.parse().unwrap())
    }

    #[test]
    fn each_day_begun_costs_its_share_until_the_cut_off() {
        for (handed_in, fraction) in [
            ("2029-01-01T00:00:00Z", 1.0),
            ("2030-02-01T00:14:59Z", 1.0),
            ("2030-02-01T00:15:00Z", 0.9),
            ("2030-02-01T23:59:59Z", 0.9),
            ("2030-02-02T00:00:00Z", 0.8),
            ("2030-02-03T23:59:59Z", 0.7),
            ("2030-02-04T00:00:00Z", 0.0),
        ] {
            assert_eq!(kept(POLICY, handed_in), fraction, "{handed_in}");
        }
    }

    #[test]
    fn the_last_minute_is_on_time_and_marks_never_go_below_nothing() {
        let policy = LatePolicy {
            grace_minutes: 0,
            cut_off_days: None,
            ..POLICY
        };
        assert_eq!(kept(policy, "2030-01-31T23:59:59Z"), 1.0);
        assert_eq!(kept(policy, "2030-02-01T00:00:00Z"), 0.9);
        assert_eq!(kept(policy, "2031-01-01T00:00:00Z"), 0.0);
    }

    #[test]
    fn a_due_time_that_could_mean_two_things_is_refused() {
        for due in ["2030-01-31", "2030-01-31 23:59+05:00", "01/02/2030 10:00"] {
            assert!(Deadline::new(due, "UTC", POLICY).is_err(), "{due}");
        }
    }

    #[test]
    fn students_read_the_deadline_in_words() {
        let deadline = Deadline::new("2030-01-31 23:59", "UTC", POLICY).unwrap();
        assert_eq!(
            deadline.due_in_words(),
            "Thursday 31 January 2030, 23:59 (UTC)"
        );
        assert_eq!(
            POLICY.in_words(),
            "Late work loses 10% of its marks for each day begun, and earns nothing after 3 days. \
             Up to 15 minutes late counts as on time."
        );
    }
}
