//! Physical registers, their banks, and the places that conventions give to values.

use std::ops::{BitAnd, BitOr, Sub};

use super::Operand;

/// One 32-bit unit, by its number in the description.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Register(pub u16);

impl Register {
    /// Every number is below this.
    pub const LIMIT: usize = 1024;

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The register that is `units` further on.
    #[inline]
    pub fn plus(self, units: usize) -> Register {
        Register(self.0 + units as u16)
    }
}

/// An index into [`Target::banks`](crate::target::Target::banks).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BankId(pub u8);

/// As the class of that name in `core/banks.td`.
#[derive(Debug)]
pub struct Bank {
    pub prefix: &'static str,
    pub first: u16,
    pub count: u16,
    pub per_lane: bool,
}

impl Bank {
    #[inline]
    pub fn contains(&self, register: Register) -> bool {
        register.0.wrapping_sub(self.first) < self.count
    }
}

/// As the class of that name in `core/banks.td`.
#[derive(Debug, PartialEq, Eq)]
pub struct FixedRegister {
    pub first: u16,
    pub count: u8,
}

impl FixedRegister {
    /// Its first unit.
    #[inline]
    pub fn register(&self) -> Register {
        Register(self.first)
    }

    /// The units of one that is not a lane mask.
    pub fn registers(&self) -> impl Iterator<Item = Register> + use<> {
        (self.first..self.first + u16::from(self.count)).map(Register)
    }

    #[inline]
    pub fn operand(&self, mask_units: u8) -> Operand {
        Operand::Physical { first: Register(self.first), len: if self.count == 0 { mask_units } else { self.count } }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegisterSet(pub [u64; Register::LIMIT / 64]);

impl RegisterSet {
    #[inline]
    pub fn contains(&self, register: Register) -> bool {
        self.0[register.index() / 64] >> (register.0 % 64) & 1 != 0
    }

    #[inline]
    pub fn insert(&mut self, register: Register) {
        self.0[register.index() / 64] |= 1 << (register.0 % 64);
    }

    #[inline]
    pub fn remove(&mut self, register: Register) {
        self.0[register.index() / 64] &= !(1 << (register.0 % 64));
    }

    pub fn is_empty(&self) -> bool {
        *self == RegisterSet::default()
    }

    /// In ascending order.
    pub fn iter(self) -> impl Iterator<Item = Register> {
        self.0.into_iter().zip((0..).step_by(64)).flat_map(|(word, base): (u64, u16)| {
            let rest = std::iter::successors(Some(word), |bits| Some(bits & bits.wrapping_sub(1)));
            rest.take_while(|&bits| bits != 0).map(move |bits| Register(base + bits.trailing_zeros() as u16))
        })
    }
}

impl FromIterator<Register> for RegisterSet {
    fn from_iter<T: IntoIterator<Item = Register>>(registers: T) -> Self {
        let mut set = RegisterSet::default();
        registers.into_iter().for_each(|register| set.insert(register));
        set
    }
}

macro_rules! set_operators {
    ($($operator:ident $method:ident |$a:ident, $b:ident| $word:expr;)*) => {$(
        impl $operator for RegisterSet {
            type Output = RegisterSet;

            fn $method(self, other: RegisterSet) -> RegisterSet {
                RegisterSet(std::array::from_fn(|index| {
                    let ($a, $b) = (self.0[index], other.0[index]);
                    $word
                }))
            }
        }
    )*};
}

set_operators! {
    BitOr bitor |a, b| a | b;
    BitAnd bitand |a, b| a & b;
    Sub sub |a, b| a & !b;
}

/// Where the results and operands of an `entry`, a `pinned` or a `ret` have to be.
#[derive(Clone, Debug, Default)]
pub struct Pins {
    pub role: Role,
    pub results: Vec<Pin>,
    pub operands: Vec<Pin>,
    /// No value outlives the instruction in one of these.
    pub clobbers: RegisterSet,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// The first instruction, whose results are what the function is given.
    Entry,
    Call,
    TailCall,
    #[default]
    Return,
    Assembly,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pin {
    /// This many units from this register.
    At(Register, u8),
    /// This many units anywhere in the bank.
    In(BankId, u8),
    /// An operand in the registers of the result at this position.
    Tied(u16),
    /// An operand that stays the constant or the symbol that it is.
    Constant,
}
