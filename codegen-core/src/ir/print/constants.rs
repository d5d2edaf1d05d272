//! Operands: names, literals, aggregates and constant expressions.

use std::fmt::{self, Display, Formatter};

use cranelift_entity::EntityRef;

use super::function::Printer;
use super::globals::symbol_name;
use super::list;
use super::metadata::ARGUMENT_NODE;
use crate::ir::{Kind, Type, TypeDef, Value, display_string, op, ty};

impl Printer<'_> {
    pub fn typed(&self, value: Value) -> impl Display {
        fmt::from_fn(move |f| write!(f, "{} {}", self.ty(self.body.ty(value)), self.value(value)))
    }

    pub fn typed_list(&self, values: &[Value]) -> impl Display {
        list(values.iter().map(|&value| self.typed(value)))
    }

    pub fn value(&self, value: Value) -> impl Display {
        fmt::from_fn(move |f| self.write_value(value, f))
    }

    fn write_value(&self, value: Value, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(number) = self.numbers[value.index()] {
            return write!(f, "%{number}");
        }
        let (node, operands) = (&self.body[value], self.body.operands(value));
        match node.opcode {
            op::IMM => self.write_bits(node.ty, node.aux, f),
            op::UNDEF if node.ty.kind() == Kind::Token => f.write_str("none"),
            op::UNDEF if node.ty.kind() == Kind::Metadata => write!(f, "!{ARGUMENT_NODE}"),
            op::UNDEF => f.write_str("undef"),
            op::ZERO_CONSTANT => f.write_str("zeroinitializer"),
            op::SYMBOL => symbol_name(self.module, self.module.symbol_of(node)).fmt(f),
            op::SLOT => write!(f, "slot{}", node.aux),
            op::ARGUMENT => write!(f, "argument{}", node.aux),
            op::BYTES_CONSTANT => write!(f, "c{}", display_string(&self.body.bytes[node.aux as usize])),
            op::WIDE_CONSTANT => {
                let (prefix, swapped) = match (node.ty.is_int(), node.ty.bits()) {
                    (true, _) => ("u0x", false),
                    (_, 80) => {
                        return write!(f, "0xK{:04X}{:016X}", self.body[operands[1]].aux, self.body[operands[0]].aux);
                    }
                    _ if node.ty == Type::new(Kind::ExoticFloat, 128, 0) => ("0xL", true),
                    _ => ("0xM", true),
                };
                f.write_str(prefix)?;
                let limb = |index| self.body[operands[if swapped { index } else { operands.len() - 1 - index }]].aux;
                (0..operands.len()).try_for_each(|index| write!(f, "{:016X}", limb(index)))
            }
            op::AGGREGATE_CONSTANT => self.write_aggregate(node.ty, operands, f),
            // After a pass, this is an instruction that was dropped while still in use.
            _ if self.target.is_some() => write!(f, "<unplaced {}>", value.index()),
            op::BUILD_VECTOR | op::BUILD_AGGREGATE => self.write_aggregate(node.ty, operands, f),
            _ => self.write_expression(value, f),
        }
    }

    fn write_aggregate(&self, ty: Type, members: &[Value], f: &mut Formatter<'_>) -> fmt::Result {
        let (open, close) = match self.module.types.get(ty) {
            Some(TypeDef::Struct { packed: true, .. }) => ("<{ ", " }>"),
            Some(TypeDef::Struct { .. }) => ("{ ", " }"),
            Some(_) => ("[", "]"),
            None => ("<", ">"),
        };
        write!(f, "{open}{}{close}", self.typed_list(members))
    }

    fn write_bits(&self, ty: Type, bits: u64, f: &mut Formatter<'_>) -> fmt::Result {
        match ty {
            _ if ty.is_vector() => {
                let element = ty.element();
                let lane = |index: u32| {
                    let bits = bits.unbounded_shr(index * element.bits()) & element.mask();
                    fmt::from_fn(move |f| {
                        write!(f, "{} ", self.ty(element)).and_then(|()| self.write_bits(element, bits, f))
                    })
                };
                write!(f, "<{}>", list((0..ty.lanes()).map(lane)))
            }
            _ if ty.is_pointer() && bits == 0 => f.write_str("null"),
            ty::I1 => (bits != 0).fmt(f),
            ty::F16 => write!(f, "0xH{bits:04X}"),
            ty::BF16 => write!(f, "0xR{bits:04X}"),
            ty::F32 => write_double(widen(bits as u32), f),
            ty::F64 => write_double(bits, f),
            _ => {
                let unused = ty.mask().leading_zeros() & 63;
                ((bits << unused) as i64 >> unused).fmt(f)
            }
        }
    }
}

/// The bits of a float as a double. A NaN keeps its payload, which a conversion need not.
fn widen(bits: u32) -> u64 {
    match f32::from_bits(bits) {
        number if number.is_nan() => u64::from(bits >> 31) << 63 | 0x7ff << 52 | u64::from(bits & 0x7f_ffff) << 29,
        number => f64::from(number).to_bits(),
    }
}

/// In decimal if a few digits say it exactly.
fn write_double(bits: u64, f: &mut Formatter<'_>) -> fmt::Result {
    let decimal = format!("{:?}", f64::from_bits(bits));
    if decimal.len() <= 12 && decimal.contains('.') { f.write_str(&decimal) } else { write!(f, "0x{bits:016X}") }
}
