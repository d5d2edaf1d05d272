//! Sets of the registers of one bank, by their position in it.

use std::ops::{BitAnd, BitOr, BitOrAssign, Shr, Sub};

use crate::machine::{Bank, RegisterSet};

const WORDS: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mask([u64; WORDS]);

impl Mask {
    /// The allocator uses no more registers of a bank.
    pub const SIZE: usize = 64 * WORDS;
    pub const EMPTY: Mask = Mask([0; WORDS]);

    /// Those of `set` that are in `bank`.
    pub fn of(set: &RegisterSet, bank: &Bank) -> Mask {
        let word = |index: usize| u128::from(set.0.get(index).copied().unwrap_or(0));
        let (first, shift) = (usize::from(bank.first / 64), bank.first % 64);
        let words =
            std::array::from_fn(|index| ((word(first + index + 1) << 64 | word(first + index)) >> shift) as u64);
        Mask(words) & Mask::below(bank.count.into())
    }

    #[inline]
    pub fn below(limit: usize) -> Mask {
        Mask(std::array::from_fn(|index| ((1u128 << limit.saturating_sub(64 * index).min(64)) - 1) as u64))
    }

    #[inline]
    pub fn run(first: usize, len: usize) -> Mask {
        Mask::below(first + len) - Mask::below(first)
    }

    /// The positions that leave `phase` when divided by `modulus`, a power of two of at most 32.
    #[inline]
    pub fn every(modulus: u8, phase: u8) -> Mask {
        Mask([(u64::MAX / ((1 << modulus) - 1)) << phase; WORDS])
    }

    #[inline]
    pub fn contains(&self, position: usize) -> bool {
        self.0.get(position / 64).is_some_and(|word| word >> (position % 64) & 1 != 0)
    }

    #[inline]
    pub fn insert(&mut self, position: usize) {
        self.0[position / 64] |= 1 << (position % 64);
    }

    #[inline]
    pub fn remove(&mut self, position: usize) {
        self.0[position / 64] &= !(1 << (position % 64));
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline]
    pub fn first(self) -> Option<usize> {
        let index = self.0.iter().position(|&word| word != 0)?;
        Some(64 * index + self.0[index].trailing_zeros() as usize)
    }

    pub fn last(self) -> Option<usize> {
        let index = self.0.iter().rposition(|&word| word != 0)?;
        Some(64 * index + self.0[index].ilog2() as usize)
    }

    /// In ascending order.
    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || self.first().inspect(|&position| self.remove(position)))
    }

    /// The positions at which `len` adjacent members start.
    pub fn runs(self, len: usize) -> Mask {
        (1..len).fold(self, |starts, offset| starts & (self >> offset))
    }

    /// This set, or `other` if it is empty.
    #[inline]
    pub fn or_else(self, other: Mask) -> Mask {
        if self.is_empty() { other } else { self }
    }
}

impl BitOr for Mask {
    type Output = Mask;

    #[inline]
    fn bitor(self, other: Mask) -> Mask {
        Mask(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl BitOrAssign for Mask {
    #[inline]
    fn bitor_assign(&mut self, other: Mask) {
        *self = *self | other;
    }
}

impl BitAnd for Mask {
    type Output = Mask;

    #[inline]
    fn bitand(self, other: Mask) -> Mask {
        Mask(std::array::from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl Sub for Mask {
    type Output = Mask;

    #[inline]
    fn sub(self, other: Mask) -> Mask {
        Mask(std::array::from_fn(|index| self.0[index] & !other.0[index]))
    }
}

impl Shr<usize> for Mask {
    type Output = Mask;

    #[inline]
    fn shr(self, by: usize) -> Mask {
        let word = |index: usize| u128::from(self.0.get(index + by / 64).copied().unwrap_or(0));
        Mask(std::array::from_fn(|index| ((word(index + 1) << 64 | word(index)) >> (by % 64)) as u64))
    }
}
