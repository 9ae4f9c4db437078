//! Reads and writes dates and times, as ISO 8601 or in the notation of `strftime`.
//!
//! Either kind of text is first read into a [`BrokenDownTime`], which has the parts that the text
//! gave. So one piece of code fills in the others, and decides the zone.

use jiff::civil::Date;
use jiff::fmt::strtime::{BrokenDownTime, Config, PosixCustom};
use jiff::fmt::temporal::{Pieces, TimeZoneAnnotationKind};
use jiff::tz::{Offset, TimeZone};
use jiff::{Error, ZonedDateTime};

use super::zone;
use crate::failure::abridged;
use crate::{Cx, Failure, Outcome};

/// The default format, which the notation of `strftime` cannot spell: its parts are optional.
pub(super) const ISO: &str = "ISO 8601";
/// `jiff` cannot poll, so it is given no longer text or format.
const MAX_BYTES: usize = 4096;
/// The year of a text that has none. It is a leap year, so every day of a log can be read.
const DEFAULT_YEAR: i16 = 2000;

/// `jiff` reads one spelling of a zone for each directive. If that fails, these are tried in its
/// place, each with the offset that it implies.
const OTHER_SPELLINGS: &[(&str, &str, Option<Offset>)] = &[
    ("%z", "%:z", None),
    ("%z", "Z", Some(Offset::UTC)),
    ("%:z", "Z", Some(Offset::UTC)),
    ("%Z", "UTC", Some(Offset::UTC)),
    ("%Z", "GMT", Some(Offset::UTC)),
];

pub(crate) fn parse_date(
    _: &mut Cx<'_>,
    text: &str,
    format: &str,
) -> Outcome<Result<Date, String>> {
    Ok(read_date(text, format))
}

pub(crate) fn parse_time(
    cx: &mut Cx<'_>,
    text: &str,
    format: &str,
    zone: &str,
) -> Outcome<Result<ZonedDateTime, String>> {
    Ok(zone::find(cx, zone).and_then(|zone| read_time(text, format, zone)))
}

pub(super) fn read_date(text: &str, format: &str) -> Result<Date, String> {
    let date = read_parts(text, format).and_then(|parts| match parts.timestamp() {
        Some(_) => Ok(resolve(&parts, TimeZone::UTC)?.date()),
        None => parts.to_date().map_err(reason),
    });
    date.map_err(|why| unreadable(text, "date", format, &why))
}

pub(super) fn read_time(text: &str, format: &str, zone: TimeZone) -> Result<ZonedDateTime, String> {
    let time = read_parts(text, format).and_then(|parts| resolve(&parts, zone));
    time.map_err(|why| unreadable(text, "time", format, &why))
}

fn unreadable(text: &str, what: &str, format: &str, why: &str) -> String {
    let (text, why) = (abridged(text), abridged(why));
    match format {
        ISO => format!(
            "cannot read `{text}` as an ISO 8601 {what}: {why}; another form needs a `format`"
        ),
        _ => format!("cannot read `{text}` as `{}`: {why}", abridged(format)),
    }
}

fn read_parts(text: &str, format: &str) -> Result<BrokenDownTime, String> {
    check_length(text)?;
    check_length(format)?;
    if format == ISO {
        return read_iso(text).map_err(reason);
    }
    let parts = read_by_format(text, format).map_err(reason)?;
    check_plausible(&parts, text, format)?;
    with_whole_date(parts).map_err(reason)
}

/// Refuses what `jiff` reads without complaint, and nobody means.
fn check_plausible(parts: &BrokenDownTime, text: &str, format: &str) -> Result<(), &'static str> {
    let is_short = |year: i16| (0..100).contains(&year) && !text.contains(&format!("{year:04}"));
    if parts.year().is_some_and(is_short) {
        Err("`%Y` takes four digits, and `%y` two")
    } else if parts.year().is_some() && parts.day().is_some() && parts.month().is_none() {
        Err("the format has no month, which is `%m`")
    } else if parts.hour().is_some() && parts.minute().is_none() && format.contains(":%m") {
        Err("`%m` is the month, and `%M` the minute")
    } else {
        Ok(())
    }
}

fn read_iso(text: &str) -> Result<BrokenDownTime, Error> {
    let pieces = Pieces::parse(text)?;
    let clock = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    let mut parts = BrokenDownTime::from(clock);
    parts.set_offset(pieces.to_numeric_offset());
    parts.set_iana_time_zone(
        pieces
            .time_zone_annotation()
            .and_then(|it| match it.kind() {
                TimeZoneAnnotationKind::Named(name) => Some(name.as_str().to_owned()),
                TimeZoneAnnotationKind::Offset(offset) => Some(offset.to_string()),
                _ => None,
            }),
    );
    Ok(parts)
}

fn read_by_format(text: &str, format: &str) -> Result<BrokenDownTime, Error> {
    BrokenDownTime::parse(format, text).or_else(|error| {
        let mut spellings = OTHER_SPELLINGS.iter().filter(|it| format.contains(it.0));
        let parts = spellings.find_map(|&(directive, spelling, offset)| {
            let mut parts =
                BrokenDownTime::parse(format.replace(directive, spelling), text).ok()?;
            parts.set_offset(parts.offset().or(offset));
            Some(parts)
        });
        parts.ok_or(error)
    })
}

/// Fills in what a format such as `%Y-%m` or `%b %d` leaves out.
fn with_whole_date(mut parts: BrokenDownTime) -> Result<BrokenDownTime, Error> {
    let weeks = [
        parts.iso_week(),
        parts.sunday_based_week(),
        parts.monday_based_week(),
    ];
    let has_week = weeks.iter().any(Option::is_some);
    if parts.year().is_none() && parts.iso_week_year().is_none() {
        parts.set_year(Some(DEFAULT_YEAR))?;
        // The day fell on that weekday in its own year.
        parts.set_weekday(parts.weekday().filter(|_| has_week));
    }
    if parts.day_of_year().is_none() && !has_week {
        parts.set_month(parts.month().or(Some(1)))?;
        parts.set_day(parts.day().or(Some(1)))?;
    }
    Ok(parts)
}

/// An offset in the text decides the instant, and a name there the zone that it is shown in.
fn resolve(parts: &BrokenDownTime, default: TimeZone) -> Result<ZonedDateTime, String> {
    let named = parts.iana_time_zone().map(zone::by_name).transpose()?;
    let fixed = parts.offset().map(TimeZone::fixed);
    let time = match parts.timestamp() {
        Some(instant) => instant.to_zoned_datetime(fixed.unwrap_or(default)),
        None => {
            let (date, time) = (parts.to_date(), parts.to_time());
            let clock = date.map_err(reason)?.to_datetime(time.map_err(reason)?);
            zone::place(clock, fixed.or_else(|| named.clone()).unwrap_or(default))?
        }
    };
    Ok(match named {
        Some(zone) => time.with_time_zone(zone),
        None => time,
    })
}

/// A date is written as its midnight, in no zone.
pub(crate) fn format_date(_: &mut Cx<'_>, date: Date, format: &str) -> Outcome<String> {
    match format {
        ISO => Ok(date.to_string()),
        _ => write(&date.at(0, 0, 0, 0).into(), format),
    }
}

pub(crate) fn format_time(_: &mut Cx<'_>, time: ZonedDateTime, format: &str) -> Outcome<String> {
    match format {
        ISO => Ok(iso_time(&time)),
        _ => write(&BrokenDownTime::from(&time), format),
    }
}

/// `jiff` would add the zone's name, which is not ISO 8601, and round an old offset to minutes.
pub(super) fn iso_time(time: &ZonedDateTime) -> String {
    match time.offset() {
        Offset::UTC => format!("{}Z", time.datetime()),
        _ => format!("{}{}", time.datetime(), time.strftime("%:z")),
    }
}

fn write(parts: &BrokenDownTime, format: &str) -> Outcome<String> {
    let config = Config::new().custom(PosixCustom::new());
    if !format.contains('%') && ["yy", "YY", "HH"].iter().any(|it| format.contains(it)) {
        return Err(Failure::message(format!(
            "`{}` has no directive; a date is written as in `%Y-%m-%d %H:%M`",
            abridged(format)
        )));
    }
    let text = check_length(format)
        .and_then(|()| parts.to_string_with_config(&config, format).map_err(reason));
    text.map_err(|why| {
        Failure::message(format!(
            "cannot format a date as `{}`: {why}",
            abridged(format)
        ))
    })
}

fn check_length(text: &str) -> Result<(), String> {
    match text.len() {
        ..=MAX_BYTES => Ok(()),
        _ => Err(format!("a date or a format has at most {MAX_BYTES} bytes")),
    }
}

/// The crate's message, without the opening that only says that something failed.
fn reason(error: Error) -> String {
    let message = error.to_string();
    let openings = ["strptime parsing failed: ", "strftime formatting failed: "];
    let rest = openings.iter().find_map(|it| message.strip_prefix(it));
    rest.unwrap_or(&message).to_owned()
}
