//! The start of a chain of entries, and a filter of the hashes in it.
//!
//! A map has more buckets than entries, so its mask of buckets also covers any link. The bits above
//! that are free. Each hash picks one of the top eight, and a bucket has those of all its keys:
//!
//! ```text
//! │ 0 1 0 0 0 0 1 0 │ … │ link │      a key whose bit is not set is not in the chain
//! ```
//!
//! A bit stays until its chain is empty, which only costs a search. In a map of many millions the
//! link takes over some of the bits, and the hashes that pick those pass every filter.

use crate::hash::Hash;

/// The number of an entry, counting from 1 at the start of the buffer, or [`END`].
pub(super) type Link = u32;
pub(super) const END: Link = 0;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Bucket(u32);

impl Bucket {
    pub(super) const EMPTY: Self = Self(END);

    /// The first link of the chain, unless no key in it can have this hash. It is never [`END`].
    ///
    /// This is one test, which a missing key nearly always fails. A test of its own for an empty
    /// chain would go either way, and the processor would often guess wrong.
    #[inline(always)]
    pub(super) fn chain_for(self, hash: Hash, mask: u32) -> Option<Link> {
        let bit = filter_bit(hash);
        let tested = if bit > mask { bit } else { mask };
        (self.0 & tested != 0).then_some(self.first(mask))
    }

    #[inline(always)]
    pub(super) fn first(self, mask: u32) -> Link {
        self.0 & mask
    }

    /// Puts an entry first in the chain, and gives the link that follows it.
    #[inline(always)]
    pub(super) fn push(&mut self, link: Link, hash: Hash, mask: u32) -> Link {
        let next = self.first(mask);
        self.0 = (self.0 | filter_bit(hash)) & !mask | link;
        next
    }

    /// Takes the first entry out of the chain, given the link that follows it.
    #[inline(always)]
    pub(super) fn pop(&mut self, next: Link, mask: u32) {
        self.0 = if next == END {
            END
        } else {
            self.0 & !mask | next
        };
    }
}

/// The top bit of a hash is always set, and the low ones pick the bucket.
#[inline(always)]
fn filter_bit(hash: Hash) -> u32 {
    1 << (24 + (hash.0 >> 28) % 8)
}

#[cfg(test)]
mod tests {
    use super::{Bucket, END, Hash};

    #[test]
    fn a_key_passes_the_filter_of_its_bucket_in_a_map_of_any_size() {
        for mask in (1..=32).map(|bits| u32::MAX >> (32 - bits)) {
            for hash in (0..8).map(|top| Hash::new(top << 28)) {
                let (mut bucket, last_link) = (Bucket::EMPTY, mask / 2 + 1);
                assert_eq!(bucket.push(last_link, hash, mask), END);
                assert_eq!(bucket.push(1, Hash::new(0), mask), last_link);
                assert_eq!(bucket.chain_for(hash, mask), Some(1));
                bucket.pop(last_link, mask);
                assert_eq!(bucket.chain_for(hash, mask), Some(last_link));
                bucket.pop(END, mask);
                assert_eq!(bucket.chain_for(hash, mask), None);
            }
        }
    }
}
