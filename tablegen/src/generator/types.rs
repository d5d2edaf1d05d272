//! Type inference: sets of value types, and variables that are unified and narrowed.

use std::ops::{BitAnd, BitOr};

/// A set of value types, by their position in the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypeMask(u128);

impl TypeMask {
    pub const CAPACITY: usize = 128;
    pub const EMPTY: TypeMask = TypeMask(0);

    pub fn only(index: usize) -> TypeMask {
        TypeMask(1 << index)
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        let rest = std::iter::successors(Some(self.0), |bits| Some(bits & bits.wrapping_sub(1)));
        rest.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as usize)
    }

    pub fn contains(self, index: usize) -> bool {
        self.0 >> index & 1 != 0
    }

    /// The one type in the set.
    pub fn single(self) -> Option<usize> {
        self.0.is_power_of_two().then(|| self.0.trailing_zeros() as usize)
    }
}

impl BitAnd for TypeMask {
    type Output = TypeMask;

    fn bitand(self, other: TypeMask) -> TypeMask {
        TypeMask(self.0 & other.0)
    }
}

impl BitOr for TypeMask {
    type Output = TypeMask;

    fn bitor(self, other: TypeMask) -> TypeMask {
        TypeMask(self.0 | other.0)
    }
}

impl FromIterator<usize> for TypeMask {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> TypeMask {
        indices.into_iter().fold(TypeMask::EMPTY, |mask, index| mask | TypeMask::only(index))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable(usize);

#[derive(Clone, Copy)]
struct State {
    parent: Variable,
    mask: TypeMask,
    /// Whether the author named types for it. Only then can it be a vector where it could be a scalar.
    stated: bool,
    /// The caller's number for what narrowed it last.
    cause: Option<usize>,
}

/// The two sets that have nothing in common, and the cause of the first.
pub struct Conflict(pub TypeMask, pub TypeMask, pub Option<usize>);

#[derive(Clone, Default)]
pub struct Inference(Vec<State>);

impl Inference {
    pub fn variable(&mut self, mask: TypeMask, stated: bool) -> Variable {
        let variable = Variable(self.0.len());
        self.0.push(State { parent: variable, mask, stated, cause: None });
        variable
    }

    /// Notes why a fresh variable has its types.
    pub fn blame(&mut self, variable: Variable, cause: usize) {
        self.0[variable.0].cause = Some(cause);
    }

    /// The same for all variables that have been unified.
    pub fn class(&self, mut variable: Variable) -> Variable {
        while self.0[variable.0].parent != variable {
            variable = self.0[variable.0].parent;
        }
        variable
    }

    pub fn unify(&mut self, a: Variable, b: Variable) -> Result<(), Conflict> {
        let (a, b) = (self.class(a), self.class(b));
        let (first, second) = (self.0[a.0], self.0[b.0]);
        if first.mask & second.mask == TypeMask::EMPTY {
            return Err(Conflict(first.mask, second.mask, first.cause));
        }
        self.0[b.0].parent = a;
        let mask = first.mask & second.mask;
        let cause = if mask == first.mask { first.cause.or(second.cause) } else { second.cause.or(first.cause) };
        self.0[a.0] = State { parent: a, mask, stated: first.stated || second.stated, cause };
        Ok(())
    }

    /// The types that the variable can have.
    pub fn types(&self, variable: Variable, scalars: TypeMask) -> TypeMask {
        let state = self.0[self.class(variable).0];
        if state.stated || state.mask & scalars == TypeMask::EMPTY { state.mask } else { state.mask & scalars }
    }
}
