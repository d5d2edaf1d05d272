//! The bytes of a variable's initializer, and the addresses among them.

use crate::ir::{Body, SymbolId, Type, Value, op};
use crate::{Diagnostic, Result, Unit};

/// No byte of an initializer past this one may be other than zero.
const MAX_INITIALIZED_BYTES: u64 = 1 << 28;

#[derive(Debug, Default)]
pub struct Data {
    /// Up to the last byte that is not zero. `undef` is zero, and so are the bytes of an address.
    pub bytes: Vec<u8>,
    /// In the order of their offsets.
    pub addresses: Vec<Address>,
}

/// A place in an initializer that holds the address of a symbol, plus `addend`.
#[derive(Clone, Copy, Debug)]
pub struct Address {
    pub offset: u64,
    pub size: u64,
    pub symbol: SymbolId,
    /// The address space that the address is in. If it is not the symbol's own, the address has been cast.
    pub space: u16,
    pub addend: i64,
}

impl Data {
    /// Lays out `value`, which is one of the module's constants.
    pub fn new(unit: &Unit, value: Value) -> Result<Data> {
        let mut writer = Writer { unit, constants: &unit.module.constants, data: Data::default() };
        writer.write(value, 0)?;
        Ok(writer.data)
    }
}

/// A number, or a distance from a symbol's address in some address space.
#[derive(Clone, Copy)]
struct Scalar {
    base: Option<(SymbolId, u16)>,
    number: i64,
}

/// Its recursion is as deep as constants nest, which the reader limits.
struct Writer<'a> {
    unit: &'a Unit<'a>,
    constants: &'a Body,
    data: Data,
}

impl Writer<'_> {
    fn write(&mut self, value: Value, offset: u64) -> Result<()> {
        let (node, operands) = (&self.constants[value], self.constants.operands(value));
        let (layout, types) = (self.unit.layout, &self.unit.module.types);
        match node.opcode {
            op::UNDEF | op::ZERO_CONSTANT => Ok(()),
            op::BYTES_CONSTANT => self.put(offset, &self.constants.bytes[node.aux as usize]),
            op::IMM => self.put(offset, &node.aux.to_le_bytes()),
            op::WIDE_CONSTANT => operands.iter().zip(0..).try_for_each(|(&limb, i)| self.write(limb, offset + 8 * i)),
            op::AGGREGATE_CONSTANT | op::BUILD_VECTOR if node.ty.is_vector() => self.write_lanes(value, offset),
            op::AGGREGATE_CONSTANT | op::BUILD_AGGREGATE => {
                operands.iter().zip(0..).try_for_each(|(&member, index)| {
                    self.write(member, offset + layout.member(types, node.ty, index).map_or(0, |place| place.1))
                })
            }
            op::BITCAST => self.write(operands[0], offset),
            _ => {
                let (size, Scalar { base, number }) = (layout.store_size(node.ty), self.evaluate(value)?);
                let Some((symbol, space)) = base else {
                    return self.put(offset, &(number as u64 & layout.flatten(node.ty).mask()).to_le_bytes());
                };
                self.data.addresses.push(Address { offset, size, symbol, space, addend: number });
                Ok(())
            }
        }
    }

    /// Lanes have no padding between them, so they need not start at a byte.
    fn write_lanes(&mut self, vector: Value, offset: u64) -> Result<()> {
        let bits = u64::from(self.unit.layout.flatten(self.constants.ty(vector)).element_bits());
        for (&lane, index) in self.constants.operands(vector).iter().zip(0..) {
            let (start, shift) = (offset + index * bits / 8, index * bits % 8);
            match self.constants.as_unsigned(lane) {
                Some(number) => self.put(start, &(u128::from(number) << shift).to_le_bytes())?,
                None if bits % 8 == 0 || self.constants[lane].opcode == op::UNDEF => self.write(lane, start)?,
                None => return Err(unsupported()),
            }
        }
        Ok(())
    }

    /// Sets the bits of `bytes` at `offset`.
    fn put(&mut self, offset: u64, bytes: &[u8]) -> Result<()> {
        let Some(last) = bytes.iter().rposition(|&byte| byte != 0) else { return Ok(()) };
        let end = offset + last as u64 + 1;
        if end > MAX_INITIALIZED_BYTES {
            return Err(Diagnostic::new(format!("the initializer is over the limit of {MAX_INITIALIZED_BYTES} bytes")));
        }
        self.data.bytes.resize(self.data.bytes.len().max(end as usize), 0);
        self.data.bytes[offset as usize..].iter_mut().zip(bytes).for_each(|(to, from)| *to |= from);
        Ok(())
    }

    fn evaluate(&self, value: Value) -> Result<Scalar> {
        let (node, operands, layout) = (&self.constants[value], self.constants.operands(value), self.unit.layout);
        let flat = layout.flatten(node.ty);
        if !flat.is_int() || flat.bits() > 64 {
            return Err(unsupported());
        }
        let number = |number| Scalar { base: None, number };
        Ok(match node.opcode {
            op::IMM | op::UNDEF => number(node.aux as i64),
            op::SYMBOL => Scalar { base: Some((SymbolId::from_u32(node.aux as u32), node.ty.space())), number: 0 },
            op::GETELEMENTPTR => {
                let base = self.evaluate(operands[0])?;
                Scalar { number: base.number.wrapping_add(self.offset(node.source_type(), &operands[1..])?), ..base }
            }
            op::ADDRSPACECAST => match self.evaluate(operands[0])? {
                Scalar { base: Some((symbol, _)), number } => Scalar { base: Some((symbol, node.ty.space())), number },
                Scalar { number: bits, .. } => {
                    let from = self.constants.ty(operands[0]);
                    let null = |ty: Type| {
                        let address = self.unit.target.space(ty.space()).map_or(0, |space| space.null_address);
                        address & layout.flatten(ty).mask() as i64
                    };
                    if bits != null(from) {
                        return Err(unsupported());
                    }
                    number(null(node.ty))
                }
            },
            op::PTRTOINT | op::INTTOPTR | op::TRUNC | op::BITCAST => {
                let from = layout.flatten(self.constants.ty(operands[0]));
                match self.evaluate(operands[0])? {
                    Scalar { base: None, number: bits } => number(bits & from.mask() as i64),
                    address if flat.bits() <= from.bits() && flat.bits() % 8 == 0 => address,
                    _ => return Err(unsupported()),
                }
            }
            op::ADD | op::SUB | op::XOR => {
                let (a, b) = (self.evaluate(operands[0])?, self.evaluate(operands[1])?);
                match (node.opcode, a.base, b.base) {
                    (op::ADD, base, None) | (op::ADD, None, base) => {
                        Scalar { base, number: a.number.wrapping_add(b.number) }
                    }
                    (op::SUB, base, None) => Scalar { base, number: a.number.wrapping_sub(b.number) },
                    (op::SUB, first, second) if first == second => number(a.number.wrapping_sub(b.number)),
                    (op::XOR, None, None) => number(a.number ^ b.number),
                    _ => return Err(unsupported()),
                }
            }
            _ => return Err(unsupported()),
        })
    }

    /// What the indices of a `getelementptr` add to its base.
    fn offset(&self, mut ty: Type, indices: &[Value]) -> Result<i64> {
        let (layout, mut sum) = (self.unit.layout, 0u64);
        for (position, &index) in indices.iter().enumerate() {
            let index = self.constants.as_signed(index).ok_or_else(unsupported)? as u64;
            let step;
            (ty, step) = match position {
                0 => (ty, layout.size(ty).wrapping_mul(index)),
                _ => layout.member(&self.unit.module.types, ty, index).ok_or_else(unsupported)?,
            };
            sum = sum.wrapping_add(step);
        }
        Ok(sum as i64)
    }
}

fn unsupported() -> Diagnostic {
    Diagnostic::new("an initializer can hold only numbers, and addresses of symbols with constant offsets")
}
