//! The operators of guards and transforms. `core/builtins.td` declares and describes each of them.

use cranelift_entity::EntityRef;

use super::Matcher;
use crate::ir::{AccessNote, Flags, Value, op};

/// Defines operators on numbers, each as an expression that converts to `i64`.
macro_rules! on_numbers {
    ($($name:ident($($parameter:ident),*) = $value:expr;)*) => {$(
        #[inline]
        pub fn $name(&self, $($parameter: i64),*) -> i64 {
            i64::from($value)
        }
    )*};
}

/// Defines facts about one value, each as an expression over the matcher, the value and its node.
macro_rules! facts {
    (|$m:ident, $value:ident, $node:ident| $($name:ident = $fact:expr;)*) => {$(
        #[inline]
        #[allow(unused_variables)]
        pub fn $name(&self, $value: Value) -> i64 {
            let ($m, $node) = (self, &self.body[$value]);
            i64::from($fact)
        }
    )*};
}

impl Matcher<'_> {
    on_numbers! {
        add(a, b) = a.wrapping_add(b);
        sub(a, b) = a.wrapping_sub(b);
        mul(a, b) = a.wrapping_mul(b);
        and(a, b) = a & b;
        or(a, b) = a | b;
        xor(a, b) = a ^ b;
        shl(a, b) = a.unbounded_shl(u32::try_from(b).unwrap_or(64));
        srl(a, b) = (a as u64).unbounded_shr(u32::try_from(b).unwrap_or(64)) as i64;
        equal(a, b) = a == b;
        less(a, b) = a < b;
        at_most(a, b) = a <= b;
        choose(condition, a, b) = if condition != 0 { a } else { b };
        is_power_of_two(a) = (a as u64).is_power_of_two();
        is_low_mask(a) = a != 0 && a & a.wrapping_add(1) == 0;
        log2(a) = (a as u64).checked_ilog2().unwrap_or(0);
        count_ones(a) = a.count_ones();
        low_mask(bits) = !(-1i64).unbounded_shl(u32::try_from(bits).unwrap_or(0));
        fits_signed(a, bits) = matches!(a >> (bits.clamp(1, 64) - 1), 0 | -1);
        fits_unsigned(a, bits) = (a as u64).unbounded_shr(bits.clamp(0, 64) as u32) == 0;
        trailing_zeros(a) = a.trailing_zeros();
        reciprocal(divisor, bits) = reciprocal(divisor, bits).0 as i64;
        reciprocal_shift(divisor, width, active) = reciprocal_shift(divisor, width, active).unwrap_or(-1);
    }

    facts! { |m, value, node|
        bit_width = node.ty.bits();
        type_of = node.ty.described().into_bits();
        is_constant = node.opcode == op::IMM;
        unsigned = node.aux as i64;
        known_zero = match node.opcode {
            op::IMM => !node.aux & node.ty.mask(),
            _ => m.facts.known_zero.get(value.index()).copied().unwrap_or(0),
        } as i64;
        active_bits = match node.ty.bits() {
            bits @ 65.. => bits,
            _ => 64 - (node.ty.mask() & !m.known_zero(value) as u64).leading_zeros(),
        };
        is_preemptible = node.opcode == op::SYMBOL && m.cx.module.symbol_of(node).is_preemptible();
        one_use = m.facts.uses.get(value.index()) == Some(&1);
        is_unused = m.facts.uses.get(value.index()) == Some(&0);

        per_lane = node.flags.contains(Flags::PER_LANE);
        no_unsigned_wrap = node.flags.contains(Flags::NUW);
        no_signed_wrap = node.flags.contains(Flags::NSW);
        is_in_bounds = node.flags.contains(Flags::INBOUNDS);
        is_exact = node.flags.contains(Flags::EXACT);
        is_disjoint = node.flags.contains(Flags::DISJOINT);
        no_nans = node.flags.contains(Flags::NNAN);
        no_infinities = node.flags.contains(Flags::NINF);
        no_signed_zeros = node.flags.contains(Flags::NSZ);
        allows_reciprocal = node.flags.contains(Flags::ARCP);
        allows_contraction = node.flags.contains(Flags::CONTRACT);
        allows_approximation = node.flags.contains(Flags::AFN);

        address_space = node.access().space();
        alignment = node.access().align().bytes() as i64;
        access_bits = 8 * u32::from(node.access().element_bytes());
        ordering = node.access().ordering().into_bits();
        sync_scope = node.access().scope();
        is_volatile = node.access().volatile();
        is_invariant = node.access().invariant();
        is_uniform_access = node.access().uniform();
        is_unclobbered = node.access().unclobbered();
    }

    #[inline]
    pub fn has_note(&self, value: Value, note: i64) -> i64 {
        AccessNote::from_number(note).is_some_and(|note| self.body[value].access().has_note(note)).into()
    }

    #[inline]
    pub fn flushes_f32(&self) -> i64 {
        self.cx.flushes_f32.into()
    }
}

/// `2^bits / divisor` rounded up, and by how much that times the divisor exceeds `2^bits`. `bits` is 1 to 128.
fn reciprocal(divisor: i64, bits: i64) -> (u128, u128) {
    let (divisor, below) = (u128::from(divisor as u64).max(2), u128::MAX >> (128 - bits.clamp(1, 128)));
    (below / divisor + 1, divisor - 1 - below % divisor)
}

/// The product with a reciprocal is too large by `dividend * excess / 2^bits` divisors' worth, which must stay below one.
fn reciprocal_shift(divisor: i64, width: i64, active: i64) -> Option<i64> {
    (0..=i64::from((divisor as u64).checked_ilog2()?)).find(|shift| {
        let excess = reciprocal(divisor, width + shift).1;
        excess <= 1 << (width + shift - active).clamp(0, 127)
    })
}

#[cfg(test)]
mod tests {
    use super::{reciprocal, reciprocal_shift};

    #[test]
    fn reciprocals_divide_every_short_dividend() {
        const WIDTH: i64 = 9;
        for divisor in (3..1i64 << WIDTH).filter(|divisor| divisor.count_ones() > 1) {
            for active in 1..=WIDTH {
                let Some(shift) = reciprocal_shift(divisor, WIDTH, active) else {
                    assert_eq!(active, WIDTH, "no reciprocal of {divisor}");
                    continue;
                };
                let factor = reciprocal(divisor, WIDTH + shift).0 as i64;
                assert!(factor < 1 << WIDTH);
                assert!((0..1 << active).all(|a| (a * factor) >> (WIDTH + shift) == a / divisor), "{divisor}");
            }
        }
    }
}
