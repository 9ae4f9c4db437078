# Compares two text files line by line, and prints the changes as `diff -u` does.
#
#     eldiro run diff.eld OLD NEW
#
# The exit code is 0 if the files have the same lines, 1 if they differ, and 2 after an error.

use std::process::exit
use std::{env, fs}

## How many unchanged lines are shown around a change.
let context = 3

enum Edit { Keep(String), Remove(String), Add(String) }

impl Edit {
    fn is_in_old(self) -> Bool {
        match self {
            Edit::Add(_) => false
            _ => true
        }
    }

    fn is_in_new(self) -> Bool {
        match self {
            Edit::Remove(_) => false
            _ => true
        }
    }

    fn is_change(self) -> Bool { self.is_in_old() != self.is_in_new() }
}

impl Display for Edit {
    fn to_string(self) -> String {
        match self {
            Edit::Keep(line) => f" {line}"
            Edit::Remove(line) => f"-{line}"
            Edit::Add(line) => f"+{line}"
        }
    }
}

## One round of Myers's search. A path that has used `x` old lines and `y` new ones is on diagonal
## `x - y`, and a round knows the greatest `x` that its number of changes reaches on each diagonal.
struct Round { changes: Int, reach: List<Int> = [] }

impl Index<Int, Int> for Round {
    fn index(self, diagonal: Int) -> Int { self.reach[(diagonal + self.changes) / 2] }
}

impl Round {
    ## Whether the next round best gets to a diagonal by adding a line, and not by removing one.
    fn adds_to_reach(self, diagonal: Int) -> Bool {
        if diagonal.abs() > self.changes { return diagonal < 0 }
        self[diagonal - 1] < self[diagonal + 1]
    }

    ## The `x` just after that change.
    fn step_to(self, diagonal: Int) -> Int {
        if self.adds_to_reach(diagonal) { self[diagonal + 1] } else { self[diagonal - 1] + 1 }
    }
}

## Allows one more change at a time, until a path gets to the end of both files.
fn search(old: List<String>, new: List<String>) -> List<Round> {
    let rounds: List<Round> = []
    loop {
        let previous = rounds.last()
        let round = Round { changes: rounds.len() }
        rounds.push(round)
        for diagonal in (-round.changes..=round.changes).step_by(2) {
            let mut x = previous.map(|previous| previous.step_to(diagonal)).unwrap_or(0)
            while x < old.len() && new.get(x - diagonal) == Some(old[x]) { x += 1 }
            round.reach.push(x)
            if x >= old.len() && x - diagonal >= new.len() { return rounds }
        }
    }
}

## The fewest changes that turn `old` into `new`, found by walking the search backwards.
fn edits_between(old: List<String>, new: List<String>) -> List<Edit> {
    let edits = []
    let mut x = old.len()
    let mut diagonal = old.len() - new.len()
    for round in search(old, new).rev().skip(1) {
        let start = round.step_to(diagonal)
        edits.extend(old[start..x].rev().map(Edit::Keep))
        if round.adds_to_reach(diagonal) {
            edits.push(Edit::Add(new[start - diagonal - 1]))
            diagonal += 1
        } else {
            edits.push(Edit::Remove(old[start - 1]))
            diagonal -= 1
        }
        x = round[diagonal]
    }
    old[..x].map(Edit::Keep) + edits.rev()
}

## The edits from `start` up to `end`: some changes that are close together, and their context.
struct Hunk { start: Int, end: Int }

fn hunks_of(edits: List<Edit>) -> List<Hunk> {
    let hunks: List<Hunk> = []
    for (at, edit) in edits.enumerate() {
        if !edit.is_change() { continue }
        let end = min(at + context + 1, edits.len())
        if let Some(last) = hunks.last() && at - context <= last.end {
            last.end = end
        } else {
            hunks.push(Hunk { start: max(at - context, 0), end })
        }
    }
    hunks
}

## Where a hunk is in one of the files: its first line, and its length unless that is 1.
fn position(edits: List<Edit>, hunk: Hunk, is_in_file: fn(Edit) -> Bool) -> String {
    let before = edits[..hunk.start].count(is_in_file)
    match edits[hunk.start..hunk.end].count(is_in_file) {
        0 => f"{before},0"
        1 => f"{before + 1}"
        length => f"{before + 1},{length}"
    }
}

## Prints the changes, and tells whether there are any.
fn compare(args: List<String>) -> Result<Bool, String> {
    let [old_path, new_path] = args else { return Err("usage: diff.eld OLD NEW") }
    let edits = edits_between(fs::read(old_path)?.lines(), fs::read(new_path)?.lines())
    let hunks = hunks_of(edits)
    if hunks.is_empty() { return Ok(false) }
    print(f"--- {old_path}\n+++ {new_path}")
    for hunk in hunks {
        let old = position(edits, hunk, Edit::is_in_old)
        let new = position(edits, hunk, Edit::is_in_new)
        print(f"@@ -{old} +{new} @@")
        print(edits[hunk.start..hunk.end].join("\n"))
    }
    Ok(true)
}

match compare(env::args()) {
    Ok(differ) => exit(differ as Int)
    Err(message) => {
        eprint(message)
        exit(2)
    }
}
