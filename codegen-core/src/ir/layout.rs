//! Sizes, alignments and field offsets, from a data layout string.

use super::{Align, Kind, Type, TypeDef, Types};
use crate::{Diagnostic, Result};

/// No object is larger, so sums and products of sizes that are checked against it do not overflow.
const MAX_SIZE: u64 = 1 << 48;

#[derive(Clone, Debug)]
pub struct DataLayout {
    /// (address space, width, alignment). The first is that of space 0, and serves for the spaces that are not listed.
    pointers: Vec<(u16, u32, Align)>,
    /// (width, alignment), sorted by width.
    ints: Vec<(u32, Align)>,
    floats: Vec<(u32, Align)>,
    vectors: Vec<(u32, Align)>,
    aggregate_align: Align,
    interned: Vec<Option<Shape>>,
}

#[derive(Clone, Debug, Default)]
struct Shape {
    size: u64,
    align: Align,
    offsets: Vec<u64>,
}

impl DataLayout {
    /// Reads a data layout string. Interned types have no size until [`Self::measure`] has seen them.
    pub fn parse(text: &str) -> Result<DataLayout> {
        let table = |rows: &[(u32, u64)]| rows.iter().map(|&(bits, bytes)| (bits, Align::of(bytes))).collect();
        let mut layout = DataLayout {
            pointers: vec![(0, 64, Align::of(8))],
            ints: table(&[(1, 1), (8, 1), (16, 2), (32, 4), (64, 4)]),
            floats: table(&[(16, 2), (32, 4), (64, 8), (128, 16)]),
            vectors: table(&[(64, 8), (128, 16)]),
            aggregate_align: Align::ONE,
            interned: Vec::new(),
        };
        for part in text.split('-').filter(|part| !part.is_empty()) {
            if part == "E" {
                return Err(Diagnostic::new("big-endian data layouts are not supported"));
            }
            layout.apply(part).ok_or_else(|| Diagnostic::new(format!("`{part}` is not valid in a data layout")))?;
        }
        Ok(layout)
    }

    fn apply(&mut self, part: &str) -> Option<()> {
        let (letter, rest) = part.split_at_checked(1)?;
        // Letters after `p` mark pointers that an optimizer must take care with.
        let mut numbers = rest.trim_start_matches(['u', 'e']).split(':').map(|n| n.parse::<u32>().ok());
        let align = |bits: u32| (bits.is_power_of_two() && bits >= 8).then(|| Align::of(u64::from(bits / 8)));
        if !is_well_formed(letter, rest) {
            return None;
        }
        let table = match letter {
            "p" => {
                let space = u16::try_from(numbers.next()?.unwrap_or(0)).ok()?;
                let row = (space, numbers.next()?.filter(|bits| (8..=256).contains(bits))?, align(numbers.next()??)?);
                self.pointers.retain(|other| other.0 != space);
                self.pointers.insert(if space == 0 { 0 } else { self.pointers.len() }, row);
                return Some(());
            }
            "a" => {
                self.aggregate_align = align(numbers.nth(1)??.max(8))?;
                return Some(());
            }
            "i" => &mut self.ints,
            "f" => &mut self.floats,
            "v" => &mut self.vectors,
            "e" | "S" | "P" | "G" | "A" | "F" | "m" | "n" => return Some(()),
            _ => return None,
        };
        let row = (numbers.next()??, align(numbers.next()??)?);
        table.retain(|other| other.0 != row.0);
        table.push(row);
        table.sort_unstable();
        Some(())
    }

    /// Works out the layout of every interned type. One that has no size, or is too large, stays unsized.
    pub fn measure(&mut self, types: &Types) {
        self.interned = vec![None; types.iter().count()];
        let mut entered = vec![false; self.interned.len()];
        let mut stack: Vec<(Type, bool)> = types.iter().map(|(ty, _)| (ty, false)).collect();
        while let Some((ty, parts_done)) = stack.pop() {
            let Some(definition) = types.get(ty) else { continue };
            if parts_done {
                self.interned[ty.index()] = self.shape(definition).filter(|shape| shape.size <= MAX_SIZE);
            } else if !std::mem::replace(&mut entered[ty.index()], true) {
                stack.push((ty, true));
                match definition {
                    TypeDef::Array { element, .. } => stack.push((*element, false)),
                    TypeDef::Struct { fields, .. } => stack.extend(fields.iter().map(|&field| (field, false))),
                    _ => {}
                }
            }
        }
    }

    fn shape(&self, definition: &TypeDef) -> Option<Shape> {
        match definition {
            TypeDef::Array { element, count } if self.is_sized(*element) => {
                let size = self.size(*element).checked_mul(*count)?;
                Some(Shape { size, align: self.align(*element), offsets: Vec::new() })
            }
            TypeDef::Struct { fields, packed, .. } if fields.iter().all(|&field| self.is_sized(field)) => {
                let mut shape = Shape::default();
                for &field in fields {
                    let align = if *packed { Align::ONE } else { self.align(field) };
                    let offset = shape.size.next_multiple_of(align.bytes());
                    shape.offsets.push(offset);
                    shape.size = Some(offset + self.size(field)).filter(|&size| size <= MAX_SIZE)?;
                    shape.align = shape.align.max(align);
                }
                shape.size = shape.size.next_multiple_of(shape.align.bytes());
                shape.align = shape.align.max(if *packed { Align::ONE } else { self.aggregate_align });
                Some(shape)
            }
            _ => None,
        }
    }

    fn pointer(&self, space: u16) -> (u16, u32, Align) {
        *self.pointers.iter().find(|row| row.0 == space).unwrap_or(&self.pointers[0])
    }

    pub fn pointer_bits(&self, space: u16) -> u32 {
        self.pointer(space).1
    }

    /// `ty` with integers in place of pointers, if it is a pointer or a vector of them.
    #[inline]
    pub fn flatten(&self, ty: Type) -> Type {
        match ty.kind() {
            Kind::Pointer => Type::int(self.pointer_bits(ty.space())).with_lanes(ty.lanes()),
            _ => ty,
        }
    }

    /// Whether the type can be in memory. Sizes and alignments of other types are 0 and 1.
    #[inline]
    pub fn is_sized(&self, ty: Type) -> bool {
        match ty.kind() {
            Kind::Interned => self.interned[ty.index()].is_some(),
            Kind::Void | Kind::Tag | Kind::Tuple | Kind::Label | Kind::Token | Kind::Metadata => false,
            _ => true,
        }
    }

    /// The bytes that a store of the type may write.
    #[inline]
    pub fn store_size(&self, ty: Type) -> u64 {
        match ty.kind() {
            Kind::Interned => self.interned[ty.index()].as_ref().map_or(0, |shape| shape.size),
            _ => self.flatten(ty).bits().div_ceil(8).into(),
        }
    }

    /// The distance between neighbours in an array.
    #[inline]
    pub fn size(&self, ty: Type) -> u64 {
        self.store_size(ty).next_multiple_of(self.align(ty).bytes())
    }

    pub fn align(&self, ty: Type) -> Align {
        let exact = |table: &[(u32, Align)]| {
            let row = table.iter().find(|row| row.0 == self.flatten(ty).bits());
            row.map_or_else(|| Align::of(self.store_size(ty).next_power_of_two()), |row| row.1)
        };
        match ty.kind() {
            _ if ty.is_vector() => exact(&self.vectors),
            Kind::Interned => self.interned[ty.index()].as_ref().map_or(Align::ONE, |shape| shape.align),
            Kind::Pointer => self.pointer(ty.space()).2,
            Kind::Int => self.ints.iter().find(|row| row.0 >= ty.bits()).unwrap_or(&self.ints[self.ints.len() - 1]).1,
            _ => exact(&self.floats),
        }
    }

    /// The type and byte offset of a member of a sized struct, array or vector. Only a struct's index must be in range.
    pub fn member(&self, types: &Types, ty: Type, index: u64) -> Option<(Type, u64)> {
        let member = types.member(ty, index)?;
        let offset = match types.get(ty) {
            Some(TypeDef::Struct { .. }) => self.interned[ty.index()].as_ref()?.offsets[index as usize],
            _ => self.size(member).wrapping_mul(index),
        };
        Some((member, offset))
    }
}

/// Whether one part of a data layout has the fields that its first letter calls for.
fn is_well_formed(letter: &str, rest: &str) -> bool {
    let numbers: Option<Vec<u32>> = rest.split(':').skip(1).map(|field| field.parse().ok()).collect();
    let first = rest.split(':').next().unwrap_or_default();
    let is_number = |text: &str| text.parse::<u32>().is_ok();
    let alignments = match (letter, numbers.as_deref()) {
        ("e", _) => return rest.is_empty(),
        ("m" | "F", _) => return !rest.is_empty(),
        ("S" | "P" | "G" | "A", _) => return is_number(rest),
        ("n", Some(_)) => return first == "i" || is_number(first),
        ("p", Some([_, alignments @ ..])) if alignments.len() <= 3 => {
            let space = first.trim_start_matches(['u', 'e']);
            if !space.is_empty() && !is_number(space) {
                return false;
            }
            alignments
        }
        (_, Some(alignments)) if alignments.len() <= 2 => alignments,
        _ => return false,
    };
    !matches!(*alignments, [required, preferred, ..] if preferred < required || !preferred.is_power_of_two())
}
