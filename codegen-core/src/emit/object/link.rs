//! Lays the definitions out in their sections, and resolves references once the sections have addresses.

use rustc_hash::FxHashMap;

use super::{Binding, Format, Object, Reference, Section};
use crate::ir::{Visibility, display_name};
use crate::{Diagnostic, Result};

#[derive(Default)]
pub struct Contents {
    /// Empty for zeros.
    pub bytes: Vec<u8>,
    pub size: u64,
    pub align: u64,
    /// With offsets from the start of the section.
    pub references: Vec<Reference>,
}

pub struct Layout {
    /// By [`Section`].
    pub sections: [Contents; 4],
    /// The section and the offset of each symbol that is defined.
    pub places: Vec<Option<(Section, u64)>>,
    /// For each symbol that is referred to indirectly, where the data section holds its address.
    words: FxHashMap<usize, u64>,
}

/// What the loader has to add to a word of the data section: the address of a symbol, or else that of the image.
pub struct DynamicRelocation {
    pub address: u64,
    pub symbol: Option<usize>,
    pub addend: i64,
}

impl Layout {
    pub fn new(object: &Object, format: &Format, linked: bool) -> Layout {
        let mut places = vec![None; object.symbols.len()];
        let mut sections = Section::ALL.map(|section| {
            let mut contents = Contents { align: 4, ..Contents::default() };
            for (index, definition) in object.definitions(section) {
                let start = contents.size.next_multiple_of(definition.align);
                if section != Section::Zeros {
                    contents.fill(start, if section == Section::Code { format.code_gap } else { 0 });
                    contents.bytes.extend_from_slice(&definition.bytes);
                    contents.bytes.resize((start + definition.size) as usize, 0);
                }
                let moved = definition.references.iter().map(|&one| Reference { offset: start + one.offset, ..one });
                contents.references.extend(moved);
                (contents.size, contents.align) = (start + definition.size, contents.align.max(definition.align));
                places[index] = Some((section, start));
            }
            contents
        });
        for alias in &object.aliases {
            places[alias.symbol] = places[alias.target].map(|(section, start)| (section, start + alias.offset));
        }
        let [_, code, data, _] = &mut sections;
        if code.size != 0 {
            let end = &format.code_end;
            code.size = code.size.next_multiple_of(end.align) + end.bytes;
            code.align = code.align.max(end.align);
            code.fill(code.size, end.word);
        }
        let mut words = FxHashMap::default();
        for reference in code.references.iter().filter(|reference| linked && reference.fixup.indirect) {
            words.entry(reference.symbol).or_insert_with(|| {
                let (offset, symbol) = (data.size.next_multiple_of(8), reference.symbol);
                data.references.push(Reference { offset, size: 8, fixup: format.address, symbol, addend: 0 });
                (data.size, data.align) = (offset + 8, data.align.max(8));
                data.fill(data.size, 0);
                offset
            });
        }
        Layout { sections, places, words }
    }

    /// The number of relocations that [`Self::resolve`] will give.
    pub fn dynamic_count(&self) -> usize {
        self.sections.iter().flat_map(|section| &section.references).filter(|one| !one.fixup.relative).count()
    }

    /// Fills in the distances, given the address of each section, and returns what is left to the loader.
    pub fn resolve(&mut self, object: &Object, starts: [u64; 4]) -> Result<Vec<DynamicRelocation>> {
        let mut dynamic = Vec::new();
        for (contents, start) in self.sections.iter_mut().zip(starts) {
            for reference in &contents.references {
                let (symbol, fixup, addend) = (&object.symbols[reference.symbol], reference.fixup, reference.addend);
                let own = self.places[reference.symbol].map(|(section, offset)| starts[section as usize] + offset);
                let address = start + reference.offset;
                let is_imported = symbol.visibility == Visibility::Default && symbol.binding != Binding::Local;
                let target = match own {
                    _ if fixup.indirect => starts[Section::Data as usize] + self.words[&reference.symbol],
                    Some(own) => own,
                    None if is_imported && !fixup.relative => {
                        dynamic.push(DynamicRelocation { address, symbol: Some(reference.symbol), addend });
                        continue;
                    }
                    None => {
                        let error =
                            Diagnostic::new(format!("`{}` is used but not defined", display_name(&symbol.name)));
                        return Err(error.note("compile with -filetype=obj, and link the objects"));
                    }
                };
                let target = target.wrapping_add_signed(addend);
                if fixup.relative {
                    let bits = (target.wrapping_sub(address) >> if fixup.high { 32 } else { 0 }).to_le_bytes();
                    let size = usize::from(reference.size);
                    contents.bytes[reference.offset as usize..][..size].copy_from_slice(&bits[..size]);
                } else if reference.size == 8 {
                    dynamic.push(DynamicRelocation { address, symbol: None, addend: target as i64 });
                } else {
                    let name = display_name(&symbol.name);
                    return Err(Diagnostic::new(format!("a loader cannot put the address of `{name}` into code")));
                }
            }
        }
        Ok(dynamic)
    }
}

impl Contents {
    /// Appends copies of `word` up to `end`.
    fn fill(&mut self, end: u64, word: u32) {
        let start = self.bytes.len();
        self.bytes.extend((start..end as usize).map(|at| word.to_le_bytes()[at % 4]));
    }
}
