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

use engine::{Profile, ProfiledFunction, ProfiledLine, ProfiledStack};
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

/// The report, cut to a width if there is one.
pub fn profile_lines(profile: &Profile, width: Option<usize>) -> Vec<Line> {
    let running: Duration = profile.stacks.iter().map(|it| it.running).sum();
    let collecting: Duration = profile.stacks.iter().map(|it| it.collecting).sum();
    let whole = running + collecting + profile.compiling;
    let samples = counted(profile.sample_count, "sample");
    let mut lines = vec![
        Line::new(Paint::Heading, "profile")
            .with(Paint::Plain, format!(": {} in {samples}", time(whole))),
    ];
    for (name, part) in [
        ("program", running),
        ("collector", collecting),
        ("compiler", profile.compiling),
    ] {
        lines.push(Line::plain(format!(
            "{:>7} {:>9}  {name}",
            share(part, whole),
            time(part)
        )));
    }

    let functions = rows(profile, whole, |stack| {
        stack.calls.iter().map(|it| &*it.function).collect()
    });
    lines.extend(table("function", whole, functions, |function| {
        (
            function_name(function).to_owned(),
            function.place.as_deref().unwrap_or("library").to_owned(),
        )
    }));
    let source = rows(profile, whole, |stack| {
        stack
            .calls
            .iter()
            .filter_map(|it| it.line.as_deref())
            .collect()
    });
    lines.extend(table(
        "line",
        whole,
        source,
        |ProfiledLine { file, number, text }| (format!("{file}:{number}"), text.clone()),
    ));

    if profile.sample_count < FEW_SAMPLES {
        let note = match profile.sample_count {
            0 => {
                "note: the program ended before the first sample, so no function or line has any time"
            }
            _ => {
                "note: with so few samples the shares are rough; a longer run would give better ones"
            }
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
        if !labels.is_empty() {
            *stacks.entry(labels.clone()).or_default() += stack.running;
        }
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

/// The rows that are worth showing, in order, and how many others there are. `keys` gives the functions
/// or the lines of a stack, outermost first.
fn rows<'a, Key: Ord>(
    profile: &'a Profile,
    whole: Duration,
    keys: impl Fn(&'a ProfiledStack) -> Vec<&'a Key>,
) -> (Vec<(&'a Key, Times)>, usize) {
    let mut tally = BTreeMap::<&Key, Times>::new();
    for stack in &profile.stacks {
        let keys = keys(stack);
        if let Some(innermost) = keys.last() {
            let times = tally.entry(innermost).or_default();
            times.own += stack.running;
            times.collecting += stack.collecting;
        }
        for key in BTreeSet::from_iter(keys) {
            tally.entry(key).or_default().total += stack.running + stack.collecting;
        }
    }
    let (count, mut rows) = (tally.len(), Vec::from_iter(tally));
    rows.sort_by_key(|(_, times)| Reverse((times.own + times.collecting, times.total)));
    let mut rest = rows.split_off(TOP_ROWS.min(count));
    rest.retain(|(_, times)| times.total >= whole.mul_f64(MIN_TOTAL_SHARE));
    rows.append(&mut rest);
    let hidden = count - rows.len();
    (rows, hidden)
}

/// `describe` gives the two columns of text.
fn table<Key>(
    title: &str,
    whole: Duration,
    (rows, hidden): (Vec<(&Key, Times)>, usize),
    describe: impl Fn(&Key) -> (String, String),
) -> Vec<Line> {
    if rows.is_empty() {
        return Vec::new();
    }
    let columns = |[own, time, collecting, total]: [&str; 4]| {
        format!("{own:>7} {time:>9} {collecting:>6} {total:>7}  ")
    };
    let heading = columns(["self", "time", "gc", "total"]) + title;
    let (mut starts, mut ends) = (Vec::new(), Vec::new());
    for (key, times) in rows {
        let collecting = match times.collecting.is_zero() {
            true => String::new(),
            false => share(times.collecting, whole),
        };
        let (own, total) = (share(times.own, whole), share(times.total, whole));
        let (name, detail) = describe(key);
        starts.push(Line::plain(
            columns([&own, &time(times.own), &collecting, &total]) + &printable(&name),
        ));
        ends.push(Line::new(Paint::Faint, printable(&detail)));
    }
    let width = starts.iter().map(Line::width).max().unwrap_or(0);
    let mut lines = vec![Line::default(), Line::new(Paint::Heading, heading)];
    lines.extend(
        (starts.into_iter().zip(ends)).map(|(start, end)| start.padded(width + 2).then(end)),
    );
    if hidden > 0 {
        lines.push(Line::new(
            Paint::Faint,
            format!("{}… and {hidden} more", columns([""; 4])),
        ));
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

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use engine::ProfiledCall;
    use expect_test::{Expect, expect};

    use super::*;

    /// Each stack is calls as `name:line`, or a bare name in the library, with the milliseconds that it
    /// has run and collected for.
    fn check(stacks: &[(&str, u64, u64)], expect: Expect) {
        let call = |call: &str| {
            let own = call
                .rsplit_once(':')
                .and_then(|(name, line)| Some((name, line.parse().ok()?)));
            ProfiledCall {
                function: Arc::new(ProfiledFunction {
                    name: own.map_or(call, |it| it.0).to_owned(),
                    place: own.map(|_| "a;b.eld".to_owned()),
                }),
                line: own.map(|(_, number)| {
                    let (file, text) = ("a;b.eld".to_owned(), format!("line\t{number}"));
                    Arc::new(ProfiledLine { file, number, text })
                }),
            }
        };
        let stack = |&(calls, running, collecting): &(&str, _, _)| ProfiledStack {
            calls: calls.split_whitespace().map(call).collect(),
            running: Duration::from_millis(running),
            collecting: Duration::from_millis(collecting),
        };
        let profile = Profile {
            stacks: stacks.iter().map(stack).collect(),
            compiling: Duration::from_millis(5),
            sample_count: stacks.iter().map(|it| (it.1 + it.2) as usize).sum(),
        };
        let lines = profile_lines(&profile, None)
            .into_iter()
            .map(|it| it.to_string());
        let lines = lines.chain([String::new()]).chain(folded_stacks(&profile));
        expect.assert_eq(&String::from_iter(lines.map(|line| line + "\n")));
    }

    #[test]
    fn a_recursion_counts_once_and_the_library_for_the_line_that_calls_it() {
        let stacks = [
            (":9 f:2 f:3 f:2", 400, 0),
            (":9 f:2 f:4 List::sort", 300, 100),
            (":9 f:4 List::sort g:7", 190, 0),
            ("", 5, 0),
        ];
        check(&stacks, expect![[""]]);
    }

    #[test]
    fn a_run_may_end_before_its_first_sample() {
        check(&[], expect![[""]]);
    }

    #[test]
    fn a_long_table_keeps_the_callers_that_matter() {
        let stacks = Vec::from_iter((1..=22).map(|line| format!(":99 f:{line}")));
        let stacks = Vec::from_iter(stacks.iter().zip(10..).map(|(it, time)| (&**it, time, 0)));
        check(&stacks, expect![[""]]);
    }
}
