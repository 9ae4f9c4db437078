//! The regexes that were made last, so that `Regex::new` in a loop compiles once.

use std::collections::VecDeque;

use super::Regex;

const MAX_COUNT: usize = 32;
const MAX_BYTES: usize = 32 << 20;
/// Under a memory limit the cache takes at most this part of it.
const SHARE_OF_LIMIT: usize = 8;

/// The most recently used comes first.
#[derive(Default)]
pub(crate) struct RegexCache(VecDeque<(Box<str>, Regex)>);

impl RegexCache {
    pub(super) fn get(&mut self, pattern: &str) -> Option<Regex> {
        let index = self.0.iter().position(|(known, _)| **known == *pattern)?;
        let entry = self.0.remove(index)?;
        let regex = entry.1.clone();
        self.0.push_front(entry);
        Some(regex)
    }

    pub(super) fn add(&mut self, pattern: &str, regex: &Regex, memory_limit: Option<usize>) {
        let mut room =
            memory_limit.map_or(MAX_BYTES, |limit| MAX_BYTES.min(limit / SHARE_OF_LIMIT));
        self.0.push_front((pattern.into(), regex.clone()));
        self.0.truncate(MAX_COUNT);
        self.0.retain(|(pattern, regex)| {
            let left = room.checked_sub(pattern.len() + regex.charge.bytes());
            room = left.unwrap_or(room);
            left.is_some()
        });
    }

    /// Gives up its memory for the program to use, and returns whether it held any.
    pub(crate) fn clear(&mut self) -> bool {
        !std::mem::take(&mut self.0).is_empty()
    }
}
