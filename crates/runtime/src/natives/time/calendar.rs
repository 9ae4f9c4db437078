//! Makes dates and times of numbers, takes them apart, and does arithmetic on them.

use std::ops::RangeInclusive;

use jiff::civil::{Date, Time};
use jiff::{SignedDuration, Span, Timestamp, ZonedDateTime};

use super::fields;
use super::text::iso_time;
use super::zone::{self, OUT_OF_RANGE};
use crate::{Capability, Cx, Failure, Outcome};

/// The result of a native whose numbers may come from the program's input.
type Checked<T> = Outcome<Result<T, String>>;

pub(crate) fn new_date(_: &mut Cx<'_>, year: i64, month: i64, day: i64) -> Checked<Date> {
    let date = || {
        let year = part("year", year, -9999..=9999)?;
        let first = Date::new(year, part("month", month, 1..=12)? as i8, 1);
        let first = first.expect("every month has a first day");
        let day = part("day", day, 1..=first.days_in_month().into())?;
        Ok(first.saturating_add(Span::new().days(day - 1)))
    };
    Ok(date()
        .map_err(|why: String| format!("there is no date {year:04}-{month:02}-{day:02}: {why}")))
}

pub(crate) fn at(
    cx: &mut Cx<'_>,
    date: Date,
    hour: i64,
    minute: i64,
    second: i64,
    zone: &str,
) -> Checked<ZonedDateTime> {
    let time = || {
        let hour = part("hour", hour, 0..=23)? as i8;
        let minute = part("minute", minute, 0..=59)? as i8;
        let second = part("second", second, 0..=59)? as i8;
        Ok(Time::constant(hour, minute, second, 0))
    };
    let time = time().map_err(|why: String| {
        format!("there is no time {hour:02}:{minute:02}:{second:02}: {why}")
    });
    Ok(time.and_then(|time| zone::place(date.to_datetime(time), zone::find(cx, zone)?)))
}

fn part(name: &str, value: i64, range: RangeInclusive<i16>) -> Result<i16, String> {
    let narrow = i16::try_from(value).ok().filter(|it| range.contains(it));
    narrow.ok_or_else(|| {
        format!(
            "the {name} must be from {} to {}",
            range.start(),
            range.end()
        )
    })
}

pub(crate) fn now(cx: &mut Cx<'_>) -> Outcome<ZonedDateTime> {
    cx.require(Capability::Clock)?;
    let instant = Timestamp::try_from(std::time::SystemTime::now());
    let instant = instant.map_err(|_| Failure::message(format!("the clock {OUT_OF_RANGE}")))?;
    Ok(instant.to_zoned_datetime(zone::local(cx)))
}

/// The finer digits of a float that counts from 1970 are only noise.
pub(crate) fn from_unix(cx: &mut Cx<'_>, seconds: f64, zone: &str) -> Checked<ZonedDateTime> {
    let fraction = SignedDuration::from_micros((seconds.fract() * 1e6).round() as i64);
    let instant = SignedDuration::try_from_secs_f64(seconds.trunc())
        .and_then(|whole| Timestamp::from_duration(whole.saturating_add(fraction)))
        .map_err(|_| format!("the Unix time of {seconds:?} seconds {OUT_OF_RANGE}"));
    Ok(instant.and_then(|instant| Ok(instant.to_zoned_datetime(zone::find(cx, zone)?))))
}

pub(crate) fn in_zone(cx: &mut Cx<'_>, time: ZonedDateTime, zone: &str) -> Checked<ZonedDateTime> {
    Ok(zone::find(cx, zone).map(|zone| time.with_time_zone(zone)))
}

/// One of the counts is zero, as it is for [`add_to_time`].
pub(crate) fn add_to_date(_: &mut Cx<'_>, date: Date, months: i64, days: i64) -> Outcome<Date> {
    let sum = span(months, days).and_then(|span| date.checked_add(span));
    sum.map_err(|_| {
        let span = describe(months, days);
        Failure::message(format!(
            "{date} plus {span} is outside the years from -9999 to 9999"
        ))
    })
}

pub(crate) fn add_to_time(
    _: &mut Cx<'_>,
    time: ZonedDateTime,
    months: i64,
    days: i64,
) -> Outcome<ZonedDateTime> {
    let sum = span(months, days).and_then(|span| time.checked_add(span));
    sum.map_err(|_| too_far(&time, &describe(months, days)))
}

pub(crate) fn add_seconds(
    _: &mut Cx<'_>,
    time: ZonedDateTime,
    seconds: f64,
) -> Outcome<ZonedDateTime> {
    let sum = SignedDuration::try_from_secs_f64(seconds).and_then(|span| time.checked_add(span));
    sum.map_err(|_| too_far(&time, &format!("{seconds:?} seconds")))
}

pub(crate) fn seconds_since(
    _: &mut Cx<'_>,
    time: ZonedDateTime,
    other: ZonedDateTime,
) -> Outcome<f64> {
    Ok(time.duration_since(&other).as_secs_f64())
}

fn span(months: i64, days: i64) -> Result<Span, jiff::Error> {
    Span::new().try_months(months)?.try_days(days)
}

fn describe(months: i64, days: i64) -> String {
    let (count, unit) = if months == 0 {
        (days, "day")
    } else {
        (months, "month")
    };
    let plural = if count.unsigned_abs() == 1 { "" } else { "s" };
    format!("{count} {unit}{plural}")
}

fn too_far(start: &ZonedDateTime, span: &str) -> Failure {
    Failure::message(format!("{} plus {span} {OUT_OF_RANGE}", iso_time(start)))
}

/// Defines the natives that give one part of a date or a time.
macro_rules! parts {
    ($($name:ident($value:ident: $ty:ty) = $part:expr;)*) => {$(
        pub(crate) fn $name(_: &mut Cx<'_>, $value: $ty) -> Outcome<i64> {
            Ok($part.into())
        }
    )*};
}

parts! {
    year(date: Date) = date.year();
    month(date: Date) = date.month();
    day(date: Date) = date.day();
    weekday(date: Date) = date.weekday().to_monday_one_offset();
    day_of_year(date: Date) = date.day_of_year();
    days_in_month(date: Date) = date.days_in_month();
    date(time: ZonedDateTime) = fields::days(time.date());
    hour(time: ZonedDateTime) = time.hour();
    minute(time: ZonedDateTime) = time.minute();
    second(time: ZonedDateTime) = time.second();
    offset(time: ZonedDateTime) = time.offset().seconds();
}
