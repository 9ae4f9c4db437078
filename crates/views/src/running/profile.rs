//! Shows a profile as tables, and as the stacks that a flame graph is drawn from.
//!
//! A stack's time is the *self* time of its innermost function and line, and counts once towards the *total*
//! of each that is in it. Say that 3 ms were spent in `main:9 ▶ f:2 ▶ f:2 ▶ f:4 ▶ List::sort`:
//!
//! ```text
//! self    List::sort                 line 4, as the library's lines are not shown
//! total   main, f, List::sort        lines 9, 2 and 4
//! ```

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use engine::{Profile, ProfiledCall, ProfiledFunction, ProfiledLine};
use observation::counted;

use crate::{Line, Paint};

/// A table has so many rows with the most self time, and then those whose total is this share or more.
const TOP_ROWS: usize = 20;
const MIN_TOTAL_SHARE: f64 = 0.05;
/// With fewer samples than this, a share may be off by ten points.
const FEW_SAMPLES: usize = 100;

#[derive(Clone, Copy, Default)]
struct Times {
    own: Duration,
    total: Duration,
    /// The collections that it has set off itself.
    collecting: Duration,
}

/// What a table has a row for.
trait Subject: Ord {
    const TITLE: &str;

    fn of(call: &ProfiledCall) -> Option<&Self>;

    /// Its two columns of text.
    fn describe(&self) -> (String, &str);
}

/// The report, cut to a width if there is one.
pub fn profile_lines(profile: &Profile, width: Option<usize>) -> Vec<Line> {
    let [mut running, mut collecting, mut unsampled] = [Duration::ZERO; 3];
    for stack in &profile.stacks {
        collecting += stack.collecting;
        match stack.calls.is_empty() {
            true => unsampled += stack.running,
            false => running += stack.running,
        }
    }
    let whole = running + collecting + profile.compiling + unsampled;
    let mut parts = vec![
        ("program", running),
        ("collector", collecting),
        ("compiler", profile.compiling),
    ];
    if unsampled >= whole / 100 {
        parts.push(("after the last sample", unsampled));
    }
    let samples = counted(profile.sample_count, "sample");
    let summary = format!(": {} in {samples}", time(whole));
    let mut lines = vec![Line::new(Paint::Heading, "profile").with(Paint::Plain, summary)];
    for (name, part) in parts {
        let (share, time) = (share(part, whole), time(part));
        lines.push(Line::plain(format!("{share:>7} {time:>9}  {name}")));
    }
    lines.extend(table::<ProfiledFunction>(profile, whole));
    lines.extend(table::<ProfiledLine>(profile, whole));
    if profile.sample_count < FEW_SAMPLES {
        let note = match profile.sample_count {
            0 => "note: the program ended before the first sample could be taken",
            _ => "note: so few samples give rough shares; a longer run gives better ones",
        };
        lines.extend([Line::default(), Line::new(Paint::Faint, note)]);
    }
    let fit = |line: Line| line.abridged(width.unwrap_or(usize::MAX));
    lines.into_iter().map(fit).collect()
}

/// A line for each stack in the *folded* form that flame graphs are made from: its calls, with a `;`
/// between them, and then its microseconds.
pub fn folded_stacks(profile: &Profile) -> Vec<String> {
    let mut stacks = BTreeMap::from([(vec!["<compiler>".to_owned()], profile.compiling)]);
    for stack in &profile.stacks {
        let mut labels = Vec::from_iter(stack.calls.iter().map(|it| label(&it.function)));
        labels.dedup();
        let own = match labels.is_empty() {
            true => vec!["<after the last sample>".to_owned()],
            false => labels.clone(),
        };
        *stacks.entry(own).or_default() += stack.running;
        labels.push("<collector>".to_owned());
        *stacks.entry(labels).or_default() += stack.collecting;
    }
    let stacks = stacks.into_iter().filter(|(_, time)| !time.is_zero());
    let line = |(labels, time): (Vec<_>, Duration)| {
        format!("{} {}", labels.join(";"), time.as_nanos().div_ceil(1000))
    };
    stacks.map(line).collect()
}

/// The form has no way to escape a `;`, so that becomes the Greek question mark, which looks the same.
fn label(function: &ProfiledFunction) -> String {
    let label = match &function.place {
        Some(place) => format!("{} ({place})", function_name(function)),
        None => function.name.clone(),
    };
    printable(&label).replace(';', "\u{37e}")
}

fn function_name(function: &ProfiledFunction) -> &str {
    match function.name.as_str() {
        "" => "<top level>",
        name => name,
    }
}

impl Subject for ProfiledFunction {
    const TITLE: &str = "function";

    fn of(call: &ProfiledCall) -> Option<&Self> {
        Some(&call.function)
    }

    fn describe(&self) -> (String, &str) {
        let place = self.place.as_deref().unwrap_or("library");
        (function_name(self).to_owned(), place)
    }
}

impl Subject for ProfiledLine {
    const TITLE: &str = "line";

    fn of(call: &ProfiledCall) -> Option<&Self> {
        call.line.as_deref()
    }

    fn describe(&self) -> (String, &str) {
        (format!("{}:{}", self.file, self.number), &self.text)
    }
}

/// Those that take the most time themselves come first.
fn tally<S: Subject>(profile: &Profile) -> Vec<(&S, Times)> {
    let mut tally = BTreeMap::<&S, Times>::new();
    for stack in &profile.stacks {
        let subjects = stack.calls.iter().filter_map(S::of);
        if let Some(innermost) = subjects.clone().next_back() {
            let times = tally.entry(innermost).or_default();
            times.own += stack.running;
            times.collecting += stack.collecting;
        }
        for subject in BTreeSet::from_iter(subjects) {
            tally.entry(subject).or_default().total += stack.running + stack.collecting;
        }
    }
    let mut rows = Vec::from_iter(tally);
    rows.sort_by_key(|(_, times)| Reverse((times.own + times.collecting, times.total)));
    rows
}

fn table<S: Subject>(profile: &Profile, whole: Duration) -> Vec<Line> {
    let figures = |[own, time, collecting, total]: [&str; 4]| {
        format!("{own:>7} {time:>9} {collecting:>6} {total:>7}  ")
    };
    let (mut rows, mut hidden) = (Vec::new(), 0);
    for (subject, times) in tally::<S>(profile) {
        if rows.len() >= TOP_ROWS && times.total < whole.mul_f64(MIN_TOTAL_SHARE) {
            hidden += 1;
            continue;
        }
        let collecting = match times.collecting.is_zero() {
            true => String::new(),
            false => share(times.collecting, whole),
        };
        let (own, total) = (share(times.own, whole), share(times.total, whole));
        let (name, detail) = subject.describe();
        let start = figures([&own, &time(times.own), &collecting, &total]) + &printable(&name);
        rows.push((Line::plain(start), printable(detail)));
    }
    let Some(width) = rows.iter().map(|(start, _)| start.width()).max() else {
        return Vec::new();
    };

    let heading = figures(["self", "time", "gc", "total"]) + S::TITLE;
    let mut lines = vec![Line::default(), Line::new(Paint::Heading, heading)];
    for (start, detail) in rows {
        lines.push(start.padded(width + 2).with(Paint::Faint, detail));
    }
    if hidden > 0 {
        let rest = format!("{}… and {hidden} more", figures([""; 4]));
        lines.push(Line::new(Paint::Faint, rest));
    }
    lines
}

fn share(part: Duration, whole: Duration) -> String {
    let whole = whole.max(Duration::from_nanos(1));
    format!("{:.1}%", 100.0 * part.div_duration_f64(whole))
}

fn time(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ 10.0.. => format!("{seconds:.1} s"),
        seconds @ 0.01.. => format!("{:.0} ms", 1e3 * seconds),
        seconds => format!("{:.1} ms", 1e3 * seconds),
    }
}

/// A control character would upset a terminal, and XML has no way to write most of them.
fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}
