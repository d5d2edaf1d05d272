//! Tables keyed by the names of the text form. A number is an index, and only a spelled name is hashed.

use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;

use crate::ir::display_name;
use crate::{Diagnostic, Result};

/// Numbers may have gaps, so those from here on are hashed too.
const DENSE_NUMBERS: u32 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Name<'a> {
    Number(u32),
    Text(&'a [u8]),
}

impl Hash for Name<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Name::Number(number) => state.write_u32(*number),
            Name::Text(text) => state.write(text),
        }
    }
}

impl Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Name::Number(number) => number.fmt(f),
            Name::Text(text) => display_name(text).fmt(f),
        }
    }
}

#[derive(Default)]
pub struct Names<'a, T> {
    dense: Vec<T>,
    hashed: FxHashMap<Name<'a>, T>,
}

impl<'a, T: Copy + Default> Names<'a, T> {
    #[inline(always)]
    pub fn entry(&mut self, name: Name<'a>) -> &mut T {
        match name {
            Name::Number(number) if (number as usize) < self.dense.len() => &mut self.dense[number as usize],
            _ => self.other_entry(name),
        }
    }

    fn other_entry(&mut self, name: Name<'a>) -> &mut T {
        match name {
            Name::Number(number) if number < DENSE_NUMBERS => {
                self.dense.resize((number as usize + 1).next_multiple_of(256), T::default());
                &mut self.dense[number as usize]
            }
            _ => {
                // Growing in larger steps hashes each name again less often.
                if self.hashed.len() == self.hashed.capacity() {
                    self.hashed.reserve(3 * self.hashed.len() + 24);
                }
                self.hashed.entry(name).or_default()
            }
        }
    }

    /// Forgets the hashed names, at a cost that follows their number.
    pub fn forget_hashed(&mut self) {
        let count = self.hashed.len();
        self.hashed.clear();
        self.hashed.shrink_to(8 * count + 64);
    }
}

/// Gives numbers to definitions that have no name, and checks that those which are written out rise.
#[derive(Default)]
pub struct Counter(u32);

impl Counter {
    #[inline(always)]
    pub fn define<'a>(&mut self, written: Option<Name<'a>>, offset: u32) -> Result<Name<'a>> {
        let name = written.unwrap_or(Name::Number(self.0));
        if let Name::Number(number) = name {
            if number < self.0 || number == u32::MAX {
                return Err(self.out_of_order(number, offset));
            }
            self.0 = number + 1;
        }
        Ok(name)
    }

    #[cold]
    fn out_of_order(&self, number: u32, offset: u32) -> Diagnostic {
        Diagnostic::at(offset, format!("the number {number} is out of order: the next free one is {}", self.0))
    }
}
