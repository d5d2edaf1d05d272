//! Resolves the forms of instructions against their operands, as `core/encodings.td` defines them.
//!
//! A layout is resolved once for each signature that it is used with, and equal results share one number.

mod codings;
mod fields;
mod syntax;

use std::hash::Hash;

use rustc_hash::FxHashMap;

pub use codings::{Accepts, Case, Coding};
pub use fields::{Field, Shape};
pub use syntax::Token;

use super::description::Description;
use super::{Result, model};
use crate::{Dag, DagArg, Datum, Error, Location};

/// Distinct values, numbered in the order in which they were first seen.
pub struct Pool<T>(FxHashMap<T, usize>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Pool(FxHashMap::default())
    }
}

impl<T: Eq + Hash> Pool<T> {
    fn add(&mut self, value: T) -> usize {
        let next = self.0.len();
        *self.0.entry(value).or_insert(next)
    }

    pub fn in_order(&self) -> Vec<&T> {
        let mut entries: Vec<_> = self.0.iter().collect();
        entries.sort_unstable_by_key(|entry| entry.1);
        entries.into_iter().map(|entry| entry.0).collect()
    }
}

pub struct Form<'m> {
    pub mnemonic: &'m str,
    pub bits: u128,
    pub shape: usize,
}

/// A layout as it applies to one signature, all but the opcode.
#[derive(Clone)]
struct Applied {
    shape: usize,
    bits: u128,
    /// The position, the width and the addend of each field for the opcode.
    opcodes: Vec<[i64; 3]>,
}

/// A signature's number, a layout's name, and the predicates and fields that a form adds.
type Use<'m> = (usize, &'m str, Vec<&'m Datum>);

#[derive(Default)]
pub struct Encodings<'m> {
    pub shapes: Pool<Shape>,
    pub field_lists: Pool<Vec<Field>>,
    pub texts: Pool<Vec<Token>>,
    pub codings: Pool<Coding>,
    /// The number of each coding as it applies to a type.
    typed_codings: FxHashMap<(&'m str, Option<usize>), usize>,
    signatures: Pool<[&'m Dag; 2]>,
    applied: FxHashMap<Use<'m>, Applied>,
}

impl<'m> Encodings<'m> {
    pub fn forms(&mut self, description: &Description<'m>, of: &'m model::Instruction) -> Result<Vec<Form<'m>>> {
        let mut forms = Vec::new();
        if of.forms.is_empty() {
            return Ok(forms);
        }
        let malformed = || Error::at(&of.location, "a form is `(form LAYOUT, \"mnemonic\", OPCODE, more...)`");
        let signature = self.signatures.add([&of.results, &of.operands]);
        for form in &of.forms {
            let lengths = form.args.iter().map(|arg| if let Datum::List(items) = &arg.value { items.len() } else { 1 });
            for position in 0..lengths.max().ok_or_else(malformed)? {
                let at_position = |arg: &'m DagArg| match &arg.value {
                    Datum::List(items) => items.get(position),
                    one => Some(one),
                };
                let args: Option<Vec<&Datum>> = form.args.iter().map(at_position).collect();
                let args = args.ok_or_else(|| Error::at(&of.location, "the lists of a form differ in length"))?;
                let [Datum::Record(layout), Datum::String(mnemonic), Datum::Int(opcode), more @ ..] = &args[..] else {
                    return Err(malformed());
                };
                if *opcode < 0 {
                    continue;
                }
                let key = (signature, layout.as_str(), more.to_vec());
                if !self.applied.contains_key(&key) {
                    let layout = description.layouts.get(layout).ok_or_else(malformed)?;
                    let applied = fields::apply(self, description, of, layout, more)?;
                    self.applied.insert(key.clone(), applied);
                }
                let Applied { shape, mut bits, ref opcodes } = self.applied[&key];
                for &[position, width, addend] in opcodes {
                    bits ^= constant_bits(position, width, opcode + addend, &of.location)?;
                }
                forms.push(Form { mnemonic, bits, shape });
            }
        }
        Ok(forms)
    }
}

fn constant_bits(position: i64, width: i64, value: i64, at: &Location) -> Result<u128> {
    if !(0..64).contains(&width) || !(0..=128 - width.max(1)).contains(&position) || value >> width != 0 {
        return Err(Error::at(at, format!("{value:#x} does not fit {width} bits at the position {position}")));
    }
    Ok((value as u128) << position)
}

/// One result or operand of an instruction. A matcher has one for each part.
struct Slot<'m> {
    /// That of the operand, and that of the part.
    names: (&'m str, Option<&'m str>),
    kind: &'m str,
    matcher: Option<&'m model::OperandMatcher>,
}

/// What the names in a layout stand for.
struct Scope<'m> {
    slots: Vec<Slot<'m>>,
    swapped: Vec<[&'m str; 2]>,
    given: Vec<(&'m str, i64)>,
}

impl<'m> Scope<'m> {
    fn new(description: &Description<'m>, of: &'m model::Instruction) -> Result<Self> {
        let mut slots = Vec::new();
        for entry in of.results.args.iter().chain(&of.operands.args) {
            let (name, kind) = (entry.name.as_deref().unwrap_or_default(), description.typed(entry, &of.location)?.0);
            let matcher = description.matchers.get(kind);
            for part in matcher.map_or(std::slice::from_ref(entry), |matcher| &matcher.parts.args) {
                let names = (name, matcher.and(part.name.as_deref()));
                slots.push(Slot { names, kind: description.typed(part, &of.location)?.0, matcher });
            }
        }
        Ok(Scope { slots, swapped: Vec::new(), given: Vec::new() })
    }

    /// The position of the operand, or of its first part.
    fn whole(&self, name: &str) -> Option<usize> {
        let other = self.swapped.iter().find_map(|&[a, b]| (name == a).then_some(b).or((name == b).then_some(a)));
        self.slots.iter().position(|slot| slot.names.0 == other.unwrap_or(name))
    }

    fn part(&self, whole: usize, part: &str) -> Option<usize> {
        self.slots.iter().position(|slot| slot.names == (self.slots[whole].names.0, Some(part)))
    }

    /// The operand that a name is, or is a part of, and the name of that part.
    fn split<'n>(&self, name: &'n str) -> Option<(usize, Option<&'n str>)> {
        let mut parts = name.match_indices('_').map(|(at, _)| (&name[..at], &name[at + 1..]));
        let as_part = || parts.find_map(|(whole, part)| Some((self.whole(whole)?, Some(part))));
        self.whole(name).map(|whole| (whole, None)).or_else(as_part)
    }

    fn position(&self, name: &str) -> Option<usize> {
        let (whole, part) = self.split(name)?;
        part.map_or(Some(whole), |part| self.part(whole, part))
    }

    fn given(&self, name: &str) -> Option<i64> {
        self.given.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }
}
