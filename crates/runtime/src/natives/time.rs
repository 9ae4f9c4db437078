//! `Date` and `DateTime` of `std::time`, on the `jiff` crate.
//!
//! [`fields`] turns the two structs into that crate's values and back, so that the natives in
//! [`calendar`] and [`text`] take and give only those. This file is what typed data needs, in a
//! build with the feature `dates` or without.

#[cfg(feature = "dates")]
pub(super) mod calendar;
#[cfg(feature = "dates")]
mod fields;
#[cfg(feature = "dates")]
pub(super) mod text;
#[cfg(feature = "dates")]
mod zone;

use mir::schema::Family;
use smallvec::SmallVec;

use crate::{Heap, Outcome};

/// The words of the fields of the `Date`, or else the `DateTime`, that ISO 8601 text stands for. With no
/// offset it is in UTC.
#[cfg(feature = "dates")]
pub(crate) fn from_iso(
    heap: &mut Heap,
    kind: Family,
    text: &str,
) -> Outcome<Result<SmallVec<[u64; 4]>, String>> {
    Ok(match kind {
        Family::Date => text::read_date(text, text::ISO)
            .map(|date| SmallVec::from_slice(&[fields::days(date) as u64])),
        _ => match text::read_time(text, text::ISO, jiff::tz::TimeZone::UTC) {
            Ok(time) => Ok(SmallVec::from_slice(&fields::words(heap, &time)?)),
            Err(message) => Err(message),
        },
    })
}

/// # Safety
///
/// The words must be the fields of a live value of that kind.
#[cfg(feature = "dates")]
pub(crate) unsafe fn to_iso(kind: Family, words: &[u64]) -> Outcome<String> {
    Ok(match kind {
        Family::Date => fields::date(words).to_string(),
        // SAFETY: passed on from the caller.
        _ => text::iso_time(&unsafe { fields::time(words) }),
    })
}

#[cfg(not(feature = "dates"))]
pub(crate) fn from_iso(
    _: &mut Heap,
    _: Family,
    _: &str,
) -> Outcome<Result<SmallVec<[u64; 4]>, String>> {
    Err(left_out())
}

#[cfg(not(feature = "dates"))]
pub(crate) unsafe fn to_iso(_: Family, _: &[u64]) -> Outcome<String> {
    Err(left_out())
}

#[cfg(not(feature = "dates"))]
fn left_out() -> crate::Failure {
    crate::Failure::message(
        "a date needs the feature `dates`, which this build of Eldiro leaves out",
    )
}
