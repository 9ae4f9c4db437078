//! Hashes of words and of bytes, under a secret that keeps anyone from choosing keys that collide.
//! Maps keep insertion order, so a program never sees anything that depends on the secret.

use std::hash::{BuildHasher, Hasher, RandomState};

use foldhash::SharedSeed;
use foldhash::quality::FoldHasher;

use crate::Str;

/// Keys that differ only in so many low bits of their last word get neighbouring buckets.
const NEIGHBOUR_BITS: u32 = 6;

/// The hash of a key. Its top bit is set, so that zero can mean "none".
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Hash(pub(crate) u32);

pub(crate) struct HashKeys {
    seed: u64,
    shared: SharedSeed,
}

impl Hash {
    #[inline(always)]
    pub(crate) fn new(bits: u64) -> Self {
        Self(bits as u32 | 1 << 31)
    }
}

impl HashKeys {
    pub(crate) fn random() -> Self {
        let random = RandomState::new();
        Self {
            seed: random.hash_one(0),
            shared: SharedSeed::from_u64(random.hash_one(1)),
        }
    }

    #[inline(always)]
    pub(crate) fn hasher(&self) -> FoldHasher<'_> {
        FoldHasher::with_seed(self.seed, &self.shared)
    }

    #[inline(always)]
    pub(crate) fn words(&self, words: &[u64]) -> u64 {
        let mut hasher = self.hasher();
        words.iter().for_each(|word| hasher.write_u64(*word));
        hasher.finish()
    }

    #[inline(always)]
    pub(crate) fn bytes(&self, bytes: &[u8]) -> u64 {
        let mut hasher = self.hasher();
        hasher.write(bytes);
        hasher.finish()
    }

    /// The hash of a key that is only numbers. Programs count through such keys, and the cache
    /// serves them best if that counts through the buckets. Where each run starts stays secret.
    #[inline(always)]
    pub(crate) fn flat(&self, salt: u64, words: &[u64]) -> Hash {
        let (&last, others) = words.split_last().unwrap_or((&0, &[]));
        let mut hasher = FoldHasher::with_seed(self.seed ^ salt, &self.shared);
        others.iter().for_each(|word| hasher.write_u64(*word));
        hasher.write_u64(last >> NEIGHBOUR_BITS);
        Hash::new(hasher.finish().wrapping_add(last % (1 << NEIGHBOUR_BITS)))
    }

    /// A string remembers its hash.
    #[inline(always)]
    pub(crate) fn string(&self, string: Str<'_>) -> Hash {
        string.hash_with(|| match string.len() {
            len @ ..=8 => Hash::new(self.words(&[string.head(), len as u64])),
            _ => self.long_string(string),
        })
    }

    #[inline(never)]
    fn long_string(&self, string: Str<'_>) -> Hash {
        Hash::new(self.bytes(string.as_str().as_bytes()))
    }
}
