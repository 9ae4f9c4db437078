## Seconds since the start of 1970, in UTC.
pub fn now() -> Float

## Seconds on a clock that never goes back. Only the difference of two readings has a meaning.
pub fn clock() -> Float

## Waits for a number of seconds, which may not be negative.
pub fn sleep(seconds: Float)

## A day of the Gregorian calendar, from the year -9999 to 9999.
pub struct Date { _days: Int }

impl Date {
    ## The date with these parts, if there is one. Months and days count from 1.
    fn new(year: Int, month: Int, day: Int) -> Result<Date, String> {
        Ok(Date { _days: Date::_new(year, month, day)? })
    }

    ## The present date in the local zone.
    fn today() -> Date { DateTime::now().date() }

    ## Reads a date. Any time or zone that comes with it is dropped.
    fn parse(text: String, format: String = "ISO 8601") -> Result<Date, String> {
        Ok(Date { _days: Date::_parse(text, format)? })
    }

    ## The date as text. A faulty format is an error.
    fn format(self, format: String = "ISO 8601") -> String

    ## The year.
    fn year(self) -> Int

    ## The month, from 1 to 12.
    fn month(self) -> Int

    ## The day of the month, from 1 to 31.
    fn day(self) -> Int

    ## The day of the week, from 1 for Monday to 7 for Sunday.
    fn weekday(self) -> Int

    ## The day of the year, from 1 to 366.
    fn day_of_year(self) -> Int

    ## How many days its month has.
    fn days_in_month(self) -> Int

    ## The date so many days later, or earlier if the count is negative.
    fn add_days(self, count: Int) -> Date { Date { _days: self._add(0, count) } }

    ## The same day so many months later, or the last of that month if it is too short.
    fn add_months(self, count: Int) -> Date { Date { _days: self._add(count, 0) } }

    ## How many days it is after `other`, which is negative if it is before.
    fn days_since(self, other: Date) -> Int { self._days - other._days }

    ## The instant at which the clocks of a zone show this date and time.
    fn at(
        self,
        hour: Int = 0,
        minute: Int = 0,
        second: Int = 0,
        zone: String = "UTC",
    ) -> Result<DateTime, String> {
        Ok(_wrap(self._at(hour, minute, second, zone)?))
    }

    fn _new(year: Int, month: Int, day: Int) -> Result<Int, String>
    fn _parse(text: String, format: String) -> Result<Int, String>
    fn _add(self, months: Int, days: Int) -> Int
    fn _at(self, hour: Int, minute: Int, second: Int, zone: String) -> Result<_Fields, String>
}

impl Eq for Date {}
impl Hash for Date {}
impl Ord for Date { fn cmp(self, other: Date) -> Ordering { self._days.cmp(other._days) } }
impl Display for Date { fn to_string(self) -> String { self.format() } }

# Both types count from the start of 1970. `==` and hashing pass over a Rust value, so like `cmp`
# they see the instant and not the zone.
## An instant, exact to the nanosecond, and the time zone in which its parts are given.
pub struct DateTime { _seconds: Int, _nanoseconds: Int, _zone: _Zone }

struct _Zone

# A native cannot make a struct, so it gives the fields.
type _Fields = (Int, Int, _Zone)

fn _wrap(fields: _Fields) -> DateTime {
    DateTime { _seconds: fields.0, _nanoseconds: fields.1, _zone: fields.2 }
}

impl DateTime {
    ## The instant at which the clocks of a zone show these parts.
    fn new(
        year: Int,
        month: Int,
        day: Int,
        hour: Int = 0,
        minute: Int = 0,
        second: Int = 0,
        zone: String = "UTC",
    ) -> Result<DateTime, String> {
        Date::new(year, month, day)?.at(hour, minute, second, zone)
    }

    ## The present, in the local zone.
    fn now() -> DateTime { _wrap(DateTime::_now()) }

    ## The instant so many seconds after the start of 1970 in UTC, to the nearest microsecond.
    fn from_unix(seconds: Float, zone: String = "UTC") -> Result<DateTime, String> {
        Ok(_wrap(DateTime::_from_unix(seconds, zone)?))
    }

    ## Reads a date and time. It is in `zone` unless the text has an offset or a zone of its own.
    fn parse(
        text: String,
        format: String = "ISO 8601",
        zone: String = "UTC",
    ) -> Result<DateTime, String> {
        Ok(_wrap(DateTime::_parse(text, format, zone)?))
    }

    ## The date and time as text. A faulty format is an error.
    fn format(self, format: String = "ISO 8601") -> String

    ## Seconds since the start of 1970, in UTC.
    fn to_unix(self) -> Float { self._seconds as Float + self._nanoseconds as Float / 1e9 }

    ## The same instant in another zone.
    fn in_zone(self, zone: String) -> Result<DateTime, String> { Ok(_wrap(self._in_zone(zone)?)) }

    ## The name of its zone, such as `Europe/Paris` or `UTC`, or else its offset, such as `+05:30`.
    fn zone(self) -> String { self.format("%:Q") }

    ## How many seconds the clocks of its zone are ahead of UTC at this instant.
    fn offset(self) -> Int

    ## The date in its zone.
    fn date(self) -> Date { Date { _days: self._date() } }

    ## The year.
    fn year(self) -> Int { self.date().year() }

    ## The month, from 1 to 12.
    fn month(self) -> Int { self.date().month() }

    ## The day of the month, from 1 to 31.
    fn day(self) -> Int { self.date().day() }

    ## The day of the week, from 1 for Monday to 7 for Sunday.
    fn weekday(self) -> Int { self.date().weekday() }

    ## The hour, from 0 to 23.
    fn hour(self) -> Int

    ## The minute, from 0 to 59.
    fn minute(self) -> Int

    ## The second, from 0 to 59.
    fn second(self) -> Int

    ## The nanoseconds past the second.
    fn nanosecond(self) -> Int { self._nanoseconds }

    ## The instant so many seconds later, or earlier if they are negative.
    fn add_seconds(self, seconds: Float) -> DateTime { _wrap(self._add_seconds(seconds)) }

    ## The same time of day so many days later, even if the clocks change in between.
    fn add_days(self, count: Int) -> DateTime { _wrap(self._add(0, count)) }

    ## The same day and time so many months later, or on the last of that month if it is too short.
    fn add_months(self, count: Int) -> DateTime { _wrap(self._add(count, 0)) }

    ## How many seconds it is after `other`, which is negative if it is before.
    fn seconds_since(self, other: DateTime) -> Float

    fn _now() -> _Fields
    fn _from_unix(seconds: Float, zone: String) -> Result<_Fields, String>
    fn _parse(text: String, format: String, zone: String) -> Result<_Fields, String>
    fn _in_zone(self, zone: String) -> Result<_Fields, String>
    fn _date(self) -> Int
    fn _add(self, months: Int, days: Int) -> _Fields
    fn _add_seconds(self, seconds: Float) -> _Fields
}

impl Eq for DateTime {}
impl Hash for DateTime {}
impl Ord for DateTime {
    fn cmp(self, other: DateTime) -> Ordering {
        (self._seconds, self._nanoseconds).cmp((other._seconds, other._nanoseconds))
    }
}
impl Display for DateTime { fn to_string(self) -> String { self.format() } }
