//! The fields of `Date` and `DateTime`, as `std/time.eld` declares them.
//!
//! ```text
//! Date       │ days since 1970 │
//! DateTime   │ seconds since 1970 │ nanoseconds, never negative │ an opaque `TimeZone` │
//! ```
//!
//! A native takes the struct, and gives the fields for the library to make one of.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use crate::{Arg, Cx, Heap, Obj, Outcome, Ret};

const EPOCH: Date = Date::constant(1970, 1, 1);
const NANOS_PER_SECOND: i32 = 1_000_000_000;

pub(super) fn days(date: Date) -> i64 {
    date.duration_since(EPOCH).as_hours() / 24
}

pub(super) fn date(words: &[u64]) -> Date {
    EPOCH.saturating_add(SignedDuration::from_hours(words[0] as i64 * 24))
}

pub(super) fn words(heap: &mut Heap, time: &ZonedDateTime) -> Outcome<[u64; 3]> {
    let (seconds, nanos) = (
        time.timestamp().as_second(),
        time.timestamp().subsec_nanosecond(),
    );
    Ok([
        (seconds + i64::from(nanos.div_euclid(NANOS_PER_SECOND))) as u64,
        nanos.rem_euclid(NANOS_PER_SECOND) as u64,
        zone_object(heap, time.time_zone())?,
    ])
}

/// # Safety
///
/// The words must be the fields of a live `DateTime`.
pub(super) unsafe fn time(words: &[u64]) -> ZonedDateTime {
    let instant = Timestamp::new(words[0] as i64, words[1] as i32);
    // SAFETY: the last field is a live zone.
    let zone = unsafe { zone_in(words[2]) }.clone();
    ZonedDateTime::new(instant.expect("it was made of a timestamp"), zone)
}

/// The times of a log or a table are mostly in one zone, and so share one object.
fn zone_object(heap: &mut Heap, zone: &TimeZone) -> Outcome<u64> {
    // SAFETY: the collector marks the last zone.
    let last = (heap.last_zone != 0).then(|| unsafe { zone_in(heap.last_zone) });
    // Comparing two named zones would go through all their rules.
    let is_same = |last: &TimeZone| {
        last.iana_name() == zone.iana_name() && (zone.iana_name().is_some() || last == zone)
    };
    if !last.is_some_and(is_same) {
        heap.last_zone = heap.new_opaque(Box::new(zone.clone()))?.word();
    }
    Ok(heap.last_zone)
}

/// # Safety
///
/// The word must stay live for `'a`.
unsafe fn zone_in<'a>(word: u64) -> &'a TimeZone {
    // SAFETY: passed on from the caller.
    let value = unsafe { Obj::from_word(word) }.opaque_value();
    value.downcast_ref().expect("only this file makes a zone")
}

impl<'a> Arg<'a> for Date {
    const IS_REF: bool = true;

    unsafe fn take(cx: &mut Cx<'a>) -> Self {
        // SAFETY: a struct is one reference.
        date(unsafe { Obj::take(cx) }.slots(cx))
    }
}

impl Ret for Date {
    fn give(self, cx: &mut Cx<'_>) -> Outcome<()> {
        days(self).give(cx)
    }
}

impl<'a> Arg<'a> for ZonedDateTime {
    const IS_REF: bool = true;

    unsafe fn take(cx: &mut Cx<'a>) -> Self {
        // SAFETY: a struct is one reference, and its slots are its fields.
        unsafe { time(Obj::take(cx).slots(cx)) }
    }
}

impl Ret for ZonedDateTime {
    const WORDS: usize = 3;

    fn give(self, cx: &mut Cx<'_>) -> Outcome<()> {
        let words = words(cx, &self)?;
        words.into_iter().try_for_each(|word| word.give(cx))
    }
}
