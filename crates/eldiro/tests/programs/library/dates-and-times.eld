use std::time
use std::time::{Date, DateTime}

let seen = DateTime::parse("10/Oct/2023:23:55:36 -0700", "%d/%b/%Y:%H:%M:%S %z")?
print((seen, seen.date(), seen.zone(), seen.offset()))
# out: (2023-10-10T23:55:36-07:00, 2023-10-10, "-07:00", -25200)
print([seen.year(), seen.month(), seen.day(), seen.weekday()])  # out: [2023, 10, 10, 2]
print([seen.hour(), seen.minute(), seen.second(), seen.nanosecond()])  # out: [23, 55, 36, 0]

# One instant is one value, in any zone and inside anything.
struct Visit { at: DateTime, page: String }
let there = seen.in_zone("asia/kolkata")?
print((there, there.zone(), there.format("%-I:%M %p %Z")))
# out: (2023-10-11T12:25:36+05:30, "Asia/Kolkata", "12:25 PM IST")
print((seen == there, seen.cmp(there), [seen: 1][there], [there, seen].to_set().len()))
# out: (true, Equal, 1, 1)
assert_eq([Some(Visit { at: seen, page: "/" })], [Some(Visit { at: there, page: "/" })])
assert([(Visit { at: seen, page: "/" }, 1)].to_set().contains((Visit { at: there, page: "/" }, 1)))
assert(seen != seen.add_seconds(1e-9) && seen < there.add_seconds(1e-9))

# Text with no zone is in UTC, or in the zone that the call gives.
let texts = [
    "2024-03-01T10:00:00.5Z",
    "2024-03-01 10:00",
    "2024-03-01T10:00:00+0530",
    "2024-03-01",
    "2024-03-01T10:00[America/New_York]",
    "2024-03-01T10:00Z[+01:00]",
]
for time in texts.try_map(DateTime::parse)?.sorted() { print(time) }
# out: 2024-03-01T00:00:00Z
# out: 2024-03-01T10:00:00+05:30
# out: 2024-03-01T10:00:00Z
# out: 2024-03-01T11:00:00+01:00
# out: 2024-03-01T10:00:00.5Z
# out: 2024-03-01T10:00:00-05:00
print(DateTime::parse("1.7.2024", "%d.%m.%Y", zone: "Europe/Paris")?)  # out: 2024-07-01T00:00:00+02:00
print(DateTime::parse("2024-07-01T00:00Z", zone: "Europe/Paris")?)  # out: 2024-07-01T00:00:00Z

let samples = [
    ("2024-03-01 11:00 +0100", "%F %R %z"),
    ("2024-03-01 11:00 +01:00", "%F %R %z"),
    ("2024-03-01T10:00Z", "%FT%R%z"),
    ("2024-03-01T10:00Z", "%FT%R%:z"),
    ("Fri, 01 Mar 2024 10:00:00 GMT", "%a, %d %b %Y %T %Z"),
    ("2024-03-01 11 Europe/Paris", "%F %H %Q"),
    ("1709287200", "%s"),
]
for (text, format) in samples {
    assert_eq(DateTime::parse(text, format, zone: "-03"), DateTime::new(2024, 3, 1, 10), format)
}
print(DateTime::parse("Feb 29 10:00:01,250", "%b %e %T,%f")?)  # out: 2000-02-29T10:00:01.25Z
assert(DateTime::parse("2024-03-01 10:00 IST", "%F %R %Z").is_err())

# The clocks of Paris went forward on 31 March 2024, and back on 27 October.
let noon = Date::new(2024, 3, 30)?.at(12, zone: "Europe/Paris")?
print((noon.add_days(1), noon.add_seconds(86400.0), noon.add_months(-1)))
# out: (2024-03-31T12:00:00+02:00, 2024-03-31T13:00:00+02:00, 2024-02-29T12:00:00+01:00)
print(noon.seconds_since(noon.add_days(1)))  # out: -82800.0
print(DateTime::new(2024, 3, 31, 2, 30, zone: "Europe/Paris")?)  # out: 2024-03-31T03:30:00+02:00
print(DateTime::new(2024, 10, 27, 2, 30, zone: "Europe/Paris")?)  # out: 2024-10-27T02:30:00+02:00

print([1700000000.123, -0.25].try_map(DateTime::from_unix)?)
# out: [2023-11-14T22:13:20.123Z, 1969-12-31T23:59:59.75Z]
let early = DateTime::from_unix(-0.25, zone: "+01:00")?
print((early.to_unix(), early.nanosecond(), early.second(), early < early.add_seconds(0.25)))
# out: (-0.25, 750000000, 59, true)
let before = time::now()
assert(DateTime::now().to_unix() >= before - 1e-3)
assert(Date::today().days_since(DateTime::from_unix(before)?.date()).abs() <= 1)

# Every instant survives being printed, even where the offset had seconds.
for seconds in (-370_000_000_000..250_000_000_000).step_by(12_345_678_901) {
    let time = DateTime::from_unix(seconds as Float + 0.5, zone: "Africa/Monrovia")?
    let again = DateTime::parse(time.format())?
    assert_eq((again, again.offset()), (time, time.offset()))
}

for zone in ["", "Mars", "UTC+2", "+99", "/etc/localtime", "../zoneinfo/UTC", "localtime", "zone.tab"] {
    assert(seen.in_zone(zone).unwrap_err().starts_with(f"there is no time zone `{zone}`: "))
}
assert(DateTime::parse("2024-03-01T10:00[local]").is_err())
print(DateTime::new(2024, 1, 1, 24).unwrap_err())
# out: there is no time 24:00:00: the hour must be from 0 to 23
print(DateTime::from_unix(1.7e12).unwrap_err())
# out: the Unix time of 1700000000000.0 seconds is outside the times from -9999-01-03 to 9999-12-30T22:00Z
for seconds in [Float::NAN, Float::INFINITY, -1e300] { assert(DateTime::from_unix(seconds).is_err()) }
assert(DateTime::parse("9999-12-31T23:59:59Z").is_err())
