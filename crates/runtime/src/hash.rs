//! Hashes of words and of bytes, under a secret that keeps anyone from choosing keys that collide.
//! Maps keep insertion order, so a program never sees anything that depends on the secret.
//!
//! Without one, an attacker could send keys that all share a bucket and make each look-up linear.
//! That is hash flooding (Scott Crosby and Dan Wallach, "Denial of Service via Algorithmic
//! Complexity Attacks", 2003).

use std::hash::{BuildHasher, Hasher, RandomState};

use foldhash::SharedSeed;
use foldhash::quality::FoldHasher;

use crate::piecewise::PIECE_BYTES;
use crate::{Outcome, StopFlag, Str};

/// Keys that differ only in so many low bits of their last word get neighbouring buckets.
const NEIGHBOUR_BITS: u32 = 6;

/// The hash of a key. Its top bit is set, so that zero can mean "none".
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Hash(pub(crate) u32);

#[derive(Clone)]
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
        Self::seeded(random.hash_one(0), random.hash_one(1))
    }

    fn seeded(seed: u64, shared: u64) -> Self {
        let shared = SharedSeed::from_u64(shared);
        Self { seed, shared }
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

    /// The hash of a key that is only numbers. Programs often visit such keys in order, so the low
    /// bits are added after hashing: keys 64 to 127 get 64 buckets in a row, which the processor's
    /// cache serves well. Where each such row starts stays secret.
    #[inline(always)]
    pub(crate) fn flat(&self, salt: u64, words: &[u64]) -> Hash {
        let (&last, others) = words.split_last().unwrap_or((&0, &[]));
        let mut hasher = FoldHasher::with_seed(self.seed ^ salt, &self.shared);
        others.iter().for_each(|word| hasher.write_u64(*word));
        hasher.write_u64(last >> NEIGHBOUR_BITS);
        Hash::new(hasher.finish().wrapping_add(last % (1 << NEIGHBOUR_BITS)))
    }

    /// The hash of a [short](Str::is_short) string, which remembers it.
    #[inline(always)]
    pub(crate) fn short_string(&self, string: Str<'_>) -> Hash {
        string.known_hash().unwrap_or_else(|| {
            string.remember_hash(match string.len() {
                len @ ..=8 => Hash::new(self.words(&[string.head(), len as u64])),
                _ => self.text(string),
            })
        })
    }

    #[inline(never)]
    fn text(&self, string: Str<'_>) -> Hash {
        Hash::new(self.bytes(string.as_str().as_bytes()))
    }

    /// The hash of any other string, which remembers it too.
    pub(crate) fn long_string(&self, flag: &StopFlag, string: Str<'_>) -> Outcome<Hash> {
        if let Some(hash) = string.known_hash() {
            return Ok(hash);
        }
        let bits = self.long_bytes(flag, string.as_str().as_bytes())?;
        Ok(string.remember_hash(Hash::new(bits)))
    }

    pub(crate) fn long_bytes(&self, flag: &StopFlag, bytes: &[u8]) -> Outcome<u64> {
        let mut hasher = self.hasher();
        for piece in bytes.chunks(PIECE_BYTES) {
            flag.poll()?;
            hasher.write(piece);
        }
        Ok(hasher.finish())
    }
}

#[cfg(test)]
mod tests {
    use super::{Hash, HashKeys};

    const COUNT: u64 = 1 << 12;

    /// How many keys share the fullest bucket of a map that holds them all.
    fn longest_chain(hash: impl Fn(u64) -> Hash) -> usize {
        let mut chains = vec![0; 2 * COUNT as usize];
        for key in 0..COUNT {
            chains[hash(key).0 as usize % (2 * COUNT as usize)] += 1;
        }
        chains.into_iter().max().unwrap_or(0)
    }

    #[test]
    fn keys_that_defeat_simple_hashes_are_spread_out() {
        let keys = HashKeys::seeded(0x9e37_79b9_7f4a_7c15, 1);
        for shift in 0..52 {
            assert!(longest_chain(|n| keys.flat(0, &[n << shift])) < 12);
            assert!(longest_chain(|n| keys.flat(0, &[n << shift, n << shift])) < 12);
        }
        assert!(longest_chain(|n| keys.flat(0, &[n, n.wrapping_mul(31).wrapping_neg()])) < 12);
        // Under Java's hash, all strings of as many `Aa` and `BB` collide.
        let text = |n: u64| (0..12).flat_map(move |bit| [*b"Aa", *b"BB"][(n >> bit & 1) as usize]);
        assert!(longest_chain(|n| Hash::new(keys.bytes(&text(n).collect::<Vec<_>>()))) < 12);
    }

    #[test]
    fn keys_that_collide_in_one_runtime_do_not_in_another() {
        let (known, secret) = (HashKeys::random(), HashKeys::random());
        let bucket = |keys: &HashKeys, key| keys.flat(0, &[key]).0 % 1024;
        let crafted = (0..).filter(|&key| bucket(&known, key) == 0).take(100);
        let colliding = crafted.filter(|&key| bucket(&secret, key) == 0);
        assert!(colliding.count() < 20);
    }
}
