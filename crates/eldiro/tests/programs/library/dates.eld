use std::time::Date

let day = Date::parse("2024-03-01")?
print((day.year(), day.month(), day.day(), day.weekday()))  # out: (2024, 3, 1, 5)
print((day.day_of_year(), day.days_in_month(), day.add_days(-1).days_in_month()))  # out: (61, 31, 29)
print((day.format(), day.format("%Y-%m"), day.format("%a %-d %b, week %V, %R")))
# out: ("2024-03-01", "2024-03", "Fri 1 Mar, week 09, 00:00")

# A month that is too short gives its last day.
let last = Date::new(2024, 1, 31)?
print([-2, 1, 12, 13].map(|count| last.add_months(count)))
# out: [2023-11-30, 2024-02-29, 2025-01-31, 2025-02-28]
print((day.days_since(last), last.days_since(day), last))  # out: (30, -30, 2024-01-31)

# It is a value like any other.
struct Bill { due: Date, cents: Int }
let bill = Bill { due: day, cents: 5 }
print(f"{bill} {day:>12}")  # out: Bill { due: 2024-03-01, cents: 5 }   2024-03-01
assert_eq(bill, Bill { due: last.add_days(30), cents: 5 })
print([day, Date::new(1969, 12, 31)?, last].sorted())  # out: [1969-12-31, 2024-01-31, 2024-03-01]
print(([day: "rent"][Date::new(2024, 3, 1)?], day > last, min(day, last)))
# out: ("rent", true, 2024-01-31)
print(["2024-03-01", "20240301", "2024-03-01T23:30-08:00"].try_map(Date::parse)?.to_set())
# out: Set[2024-03-01]

let samples = [
    ("1.3.24", "%d.%m.%y"),
    ("2024年3月1日", "%Y年%m月%d日"),
    ("march  2024", "%B %Y"),
    ("2024-061", "%Y-%j"),
    ("2024-W09-5", "%G-W%V-%u"),
    ("1709251200", "%s"),
]
for (text, format) in samples { assert_eq(Date::parse(text, format), Ok(day), format) }
print((Date::parse("2024", "%Y")?, Date::parse("Thu Feb 29", "%a %b %d")?))
# out: (2024-01-01, 2000-02-29)

for text in ["", "2024-3-1", "2023-02-29", "2024-03-01 ", "2024-03-01x"] {
    assert(Date::parse(text).unwrap_err().starts_with(f"cannot read `{text}` as an ISO 8601 date: "))
}
for format in ["%", "%K", "%Y", "%F %T", "YYYY-MM-DD"] {
    let message = Date::parse("2024-03-01", format).unwrap_err()
    assert(message.starts_with(f"cannot read `2024-03-01` as `{format}`: "))
}
assert(Date::parse("Mon 2024-03-01", "%a %F").is_err())
for (text, format) in [("1.3.24", "%d.%m.%Y"), ("1.3.2024", "%d.%M.%Y"), ("2024-03-01 10:07", "%F %H:%m")] {
    print(Date::parse(text, format).unwrap_err())
}
# out: cannot read `1.3.24` as `%d.%m.%Y`: `%Y` takes four digits, and `%y` two
# out: cannot read `1.3.2024` as `%d.%M.%Y`: the format has no month, which is `%m`
# out: cannot read `2024-03-01 10:07` as `%F %H:%m`: `%m` is the month, and `%M` the minute
assert_eq(Date::parse("1.3.0024", "%d.%m.%Y"), Date::new(24, 3, 1))
assert(Date::parse("1".repeat(1_000_000)).unwrap_err().contains("has at most 4096 bytes"))
print(Date::new(2023, 2, 29).unwrap_err())
# out: there is no date 2023-02-29: the day must be from 1 to 28
print(Date::new(2023, 257, 1).unwrap_err())
# out: there is no date 2023-257-01: the month must be from 1 to 12
print(Date::new(67560, 1, 1).unwrap_err())
# out: there is no date 67560-01-01: the year must be from -9999 to 9999

# Every date survives being printed, and being taken apart.
let (first, end) = (Date::new(-9999, 1, 1)?, Date::new(9999, 12, 31)?)
print((first, end))  # out: (-009999-01-01, 9999-12-31)
for count in (0..=end.days_since(first)).step_by(99_991) {
    let date = first.add_days(count)
    assert_eq(Date::parse(f"{date}"), Ok(date))
    assert_eq(Date::new(date.year(), date.month(), date.day()), Ok(date))
    assert_eq(date.days_since(first), count)
}

# A page of a calendar.
let start = Date::new(2026, 2, 1)?
let blanks = List::filled(start.weekday() - 1, " .")
let cells = blanks + (1..=start.days_in_month()).map(|n| f"{n:2}")
print(start.format("%B %Y"))  # out: February 2026
print(cells.chunks(7).take(2).map(|week| week.join("")).join(" /").trim())
# out: . . . . . . 1 / 2 3 4 5 6 7 8
