//! The report of a profile, from samples that are given.

#![cfg(test)]

use std::sync::Arc;
use std::time::Duration;

use engine::{Profile, ProfiledCall, ProfiledFunction, ProfiledLine, ProfiledStack};
use expect_test::{Expect, expect};
use views::running::{folded_stacks, profile_lines};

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
    let sampled = stacks.iter().filter(|it| !it.0.is_empty());
    let profile = Profile {
        stacks: stacks.iter().map(stack).collect(),
        compiling: Duration::from_millis(5),
        sample_count: sampled.map(|it| (it.1 + it.2) as usize).sum(),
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
    check(
        &stacks,
        expect![[r#"
            profile: 1000 ms in 990 samples
              89.0%    890 ms  program
              10.0%    100 ms  collector
               0.5%    5.0 ms  compiler

               self      time     gc   total  function
              40.0%    400 ms          99.0%  f            a;b.eld
              30.0%    300 ms  10.0%   59.0%  List::sort   library
              19.0%    190 ms          19.0%  g            a;b.eld
               0.0%    0.0 ms          99.0%  <top level>  a;b.eld

               self      time     gc   total  line
              40.0%    400 ms          80.0%  a;b.eld:2  line 2
              30.0%    300 ms  10.0%   59.0%  a;b.eld:4  line 4
              19.0%    190 ms          19.0%  a;b.eld:7  line 7
               0.0%    0.0 ms          99.0%  a;b.eld:9  line 9
               0.0%    0.0 ms          40.0%  a;b.eld:3  line 3

            <after the last sample> 5000
            <compiler> 5000
            <top level> (a;b.eld);f (a;b.eld) 400000
            <top level> (a;b.eld);f (a;b.eld);List::sort 300000
            <top level> (a;b.eld);f (a;b.eld);List::sort;<collector> 100000
            <top level> (a;b.eld);f (a;b.eld);List::sort;g (a;b.eld) 190000
        "#]],
    );
}

#[test]
fn a_run_may_end_before_its_first_sample() {
    check(
        &[("", 1, 0)],
        expect![[r#"
            profile: 6.0 ms in 0 samples
               0.0%    0.0 ms  program
               0.0%    0.0 ms  collector
              83.3%    5.0 ms  compiler
              16.7%    1.0 ms  after the last sample

            note: the program ended before the first sample could be taken

            <after the last sample> 1000
            <compiler> 5000
        "#]],
    );
}

#[test]
fn a_long_table_keeps_the_callers_that_matter() {
    let stacks = Vec::from_iter((1..=22).map(|line| format!(":99 f:{line}")));
    let stacks = Vec::from_iter(stacks.iter().zip(10..).map(|(it, time)| (&**it, time, 0)));
    check(
        &stacks,
        expect![[r#"
        profile: 456 ms in 451 samples
          98.9%    451 ms  program
           0.0%    0.0 ms  collector
           1.1%    5.0 ms  compiler

           self      time     gc   total  function
          98.9%    451 ms          98.9%  f            a;b.eld
           0.0%    0.0 ms          98.9%  <top level>  a;b.eld

           self      time     gc   total  line
           6.8%     31 ms           6.8%  a;b.eld:22  line 22
           6.6%     30 ms           6.6%  a;b.eld:21  line 21
           6.4%     29 ms           6.4%  a;b.eld:20  line 20
           6.1%     28 ms           6.1%  a;b.eld:19  line 19
           5.9%     27 ms           5.9%  a;b.eld:18  line 18
           5.7%     26 ms           5.7%  a;b.eld:17  line 17
           5.5%     25 ms           5.5%  a;b.eld:16  line 16
           5.3%     24 ms           5.3%  a;b.eld:15  line 15
           5.0%     23 ms           5.0%  a;b.eld:14  line 14
           4.8%     22 ms           4.8%  a;b.eld:13  line 13
           4.6%     21 ms           4.6%  a;b.eld:12  line 12
           4.4%     20 ms           4.4%  a;b.eld:11  line 11
           4.2%     19 ms           4.2%  a;b.eld:10  line 10
           3.9%     18 ms           3.9%  a;b.eld:9   line 9
           3.7%     17 ms           3.7%  a;b.eld:8   line 8
           3.5%     16 ms           3.5%  a;b.eld:7   line 7
           3.3%     15 ms           3.3%  a;b.eld:6   line 6
           3.1%     14 ms           3.1%  a;b.eld:5   line 5
           2.9%     13 ms           2.9%  a;b.eld:4   line 4
           2.6%     12 ms           2.6%  a;b.eld:3   line 3
           0.0%    0.0 ms          98.9%  a;b.eld:99  line 99
                                          … and 2 more

        <compiler> 5000
        <top level> (a;b.eld);f (a;b.eld) 451000
    "#]],
    );
}
