# Reports on a web server's logs: the traffic of each day in UTC, and the pages most asked for.
#
#     eldiro run log_report.eld [--top COUNT] [--since DATE] [--until DATE] FILE...

use std::regex::Regex
use std::time::{Date, DateTime}
use std::{env, fs}

struct Options { top: Int = 5, since: Option<Date>, until: Option<Date> }

impl Options {
    fn covers(self, day: Date) -> Bool {
        self.since.unwrap_or(day) <= day && day <= self.until.unwrap_or(day)
    }
}

struct Request { day: Date, page: String, status: Int, bytes: Int }

# 192.0.2.7 - - [09/Mar/2024:13:55:36 +0100] "GET /docs?page=2 HTTP/1.1" 200 5120
let common_log_format = Regex::new(r"""\[(.+?)\] "\S+ ([^\s?"]+).*?" (\d{3}) (\d+|-)""")?

fn parse_request(line: String) -> Option<Request> {
    let [_, time, page, status, bytes] = common_log_format.captures(line)? else { return None }
    let time = DateTime::parse(time, "%d/%b/%Y:%H:%M:%S %z").ok()?
    let day = time.in_zone("UTC").ok()?.date()
    Some(Request { day, page, status: status.parse_int()?, bytes: bytes.parse_int().unwrap_or(0) })
}

struct Traffic { requests: Int = 0, errors: Int = 0, bytes: Int = 0 }

## Only totals are kept, so a log may be larger than memory.
struct Report { days: Map<Date, Traffic> = [:], pages: Map<String, Int> = [:] }

impl Report {
    fn add(self, request: Request) {
        let traffic = self.days.get_or_insert_with(request.day, || Traffic {})
        traffic.requests += 1
        if request.status >= 400 { traffic.errors += 1 }
        traffic.bytes += request.bytes
        self.pages.update(request.page, 0, |count| count + 1)
    }

    fn print(self, top: Int) {
        print("day             requests  errors         bytes")
        for (day, Traffic { requests, errors, bytes }) in self.days.entries().sorted() {
            print(f"{day.format("%a %F")}  {requests:8}  {errors:6}  {bytes:12}")
        }
        print("\nrequests  page")
        let pages = self.pages.entries().sorted_by_key(|(page, count)| (-count, page))
        for (page, count) in pages.take(top) { print(f"{count:8}  {page}") }
    }
}

let (options, paths): (Options, List<String>) = env::options()?
if paths.is_empty() { Err("name a log file, or see --help")? }
if options.top < 0 { Err("--top cannot be negative")? }

let report = Report {}
for path in paths {
    for (index, line) in fs::lines(path, lossy: true)?.enumerate() {
        match parse_request(line) {
            Some(request) => if options.covers(request.day) { report.add(request) }
            None => if !line.trim().is_empty() { eprint(f"{path}:{index + 1}: not a request") }
        }
    }
}
report.print(options.top)
