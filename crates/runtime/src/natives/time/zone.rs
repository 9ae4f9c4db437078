//! Finds a time zone by its name, and the instant at which its clocks show a time.
//!
//! A name is never used as a path. `jiff` lists the system's database of zones once, and looks a name
//! up in that list.

use jiff::ZonedDateTime;
use jiff::civil::DateTime;
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::TimeZone;

use crate::failure::abridged;
use crate::{Capability, Cx};

/// An instant must have a date in every zone, which takes a day from each end of the calendar.
pub(super) const OUT_OF_RANGE: &str = "is outside the times from -9999-01-03 to 9999-12-30T22:00Z";
/// No zone has a longer name.
const MAX_NAME_BYTES: usize = 64;

/// The zone that a program asks for.
pub(super) fn find(cx: &Cx<'_>, name: &str) -> Result<TimeZone, String> {
    match name {
        "local" => Ok(local(cx)),
        _ => by_name(name),
    }
}

/// The machine's zone is a part of the environment, so a host that hides that has UTC.
pub(super) fn local(cx: &Cx<'_>) -> TimeZone {
    match cx.runtime.capabilities.allows(Capability::Environment) {
        true => TimeZone::try_system().unwrap_or(TimeZone::UTC),
        false => TimeZone::UTC,
    }
}

/// A zone that is the same on every machine: a name of the database, or an offset.
pub(super) fn by_name(name: &str) -> Result<TimeZone, String> {
    let found = match name {
        "UTC" => Some(TimeZone::UTC),
        // Some systems keep a link to their own zone in the database.
        _ if name.len() > MAX_NAME_BYTES || name.eq_ignore_ascii_case("localtime") => None,
        _ if name.starts_with(['+', '-']) => DateTimeParser::new().parse_time_zone(name).ok(),
        _ => TimeZone::get(name).ok(),
    };
    found.ok_or_else(|| {
        let advice = match jiff::tz::db().is_definitively_empty() {
            true => "this machine has no database of zones",
            false => "write a name such as `Europe/Paris`, or an offset such as `+05:30`",
        };
        format!("there is no time zone `{}`: {advice}", abridged(name))
    })
}

/// A time that the clocks skip is moved forward by the gap, and one that they repeat is the first.
pub(super) fn place(clock: DateTime, zone: TimeZone) -> Result<ZonedDateTime, String> {
    (clock.to_zoned_datetime(zone)).map_err(|_| format!("{clock} {OUT_OF_RANGE}"))
}
