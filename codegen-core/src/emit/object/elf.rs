//! Writes an object as 64-bit little-endian ELF: relocatable, or linked as a shared object.

use object::write::elf::{FileHeader, ProgramHeader, Rel, SectionHeader, SectionIndex, Sym, Writer};
use object::{Endianness, elf};

use super::link::Layout;
use super::{Binding, Object, Section};
use crate::ir::Visibility;
use crate::machine::Fixup;
use crate::{Diagnostic, Result};

const PAGE: u64 = 0x1000;

/// What a target puts into its files.
pub struct Format<'a> {
    pub machine: u16,
    pub os_abi: u8,
    pub abi_version: u8,
    pub flags: u32,
    /// The owner, the type and the contents of the one note.
    pub note: (&'a str, u32, &'a [u8]),
    /// For a 64-bit address in data.
    pub address: &'static Fixup,
    /// The relocation that adds the address of the image.
    pub image_relocation: u32,
    /// The instruction between two functions.
    pub code_gap: u32,
    pub code_end: CodeEnd,
}

/// Padding that keeps a prefetcher within the code: `word` up to a multiple of `align`, and then for `bytes` more.
pub struct CodeEnd {
    pub word: u32,
    pub align: u64,
    pub bytes: u64,
}

pub fn write_elf(object: &Object, format: &Format, linked: bool) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    let layout = Layout::new(object, format, linked);
    let needed = object.needed();
    let is_local = |index: usize| {
        let symbol = &object.symbols[index];
        symbol.binding == Binding::Local || linked && symbol.visibility == Visibility::Hidden
    };
    let (mut order, globals): (Vec<usize>, Vec<usize>) =
        (0..object.symbols.len()).filter(|&index| needed[index]).partition(|&index| is_local(index));
    let local_count = order.len();
    order.extend(globals);
    let mut numbers = vec![0; object.symbols.len()];
    order.iter().zip(1..).for_each(|(&index, number)| numbers[index] = number);

    let writer = Writer::new(Endianness::Little, true, &mut out);
    File { writer, object, format, linked, layout, order, local_count, numbers }.write()?;
    Ok(out)
}

struct File<'a> {
    writer: Writer<'a>,
    object: &'a Object,
    format: &'a Format<'a>,
    linked: bool,
    layout: Layout,
    /// The symbols as the file lists them: the local ones first.
    order: Vec<usize>,
    local_count: usize,
    /// Where each symbol is in that list, from 1.
    numbers: Vec<u32>,
}

/// Where the parts of a file are. An address is the offset plus one page for each segment before.
#[derive(Default)]
struct Offsets {
    note: u64,
    /// The symbols, the hash table, the strings and the relocations.
    loader_tables: [u64; 4],
    dynamic: u64,
    sections: [u64; 4],
    addresses: [u64; 4],
    relocations: [usize; 4],
}

const DYNAMIC_ENTRIES: usize = 9;

fn failed(error: object::write::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot write the ELF file: {error}"))
}

fn note(format: &Format) -> Vec<u8> {
    let (owner, kind, contents) = format.note;
    let mut note = [owner.len() as u32 + 1, contents.len() as u32, kind].map(u32::to_le_bytes).concat();
    note.extend_from_slice(owner.as_bytes());
    note.resize((note.len() + 1).next_multiple_of(4), 0);
    note.extend_from_slice(contents);
    note.resize(note.len().next_multiple_of(4), 0);
    note
}

impl File<'_> {
    /// The sections with relocations of their own.
    fn relocated(&self) -> Vec<Section> {
        let has_any =
            |&section: &Section| !self.linked && !self.layout.sections[section as usize].references.is_empty();
        Section::ALL.into_iter().filter(has_any).collect()
    }

    fn exported(&self) -> &[usize] {
        if self.linked { &self.order[self.local_count..] } else { &[] }
    }

    fn write(mut self) -> Result<()> {
        let (object, note, relocated, exported) =
            (self.object, note(self.format), self.relocated(), self.exported().to_vec());
        let writer = &mut self.writer;
        writer.reserve_null_section_index();
        let mut named = |name: &'static str| (writer.add_section_name(name.as_bytes()), writer.reserve_section_index());
        let (note_name, _) = named(".note");
        let sections = Section::ALL.map(|section| named(section.name()));
        let relocation_names: Vec<_> = match self.linked {
            true => vec![named(".rela.dyn").0],
            false => relocated
                .iter()
                .map(|&own| named([".rela.rodata", ".rela.text", ".rela.data"][own as usize]).0)
                .collect(),
        };
        if self.linked {
            writer.reserve_dynsym_section_index();
            writer.reserve_hash_section_index();
            writer.reserve_dynstr_section_index();
            writer.reserve_dynamic_section_index();
            writer.reserve_null_dynamic_symbol_index();
            writer.require_dynstr();
        }
        let symtab = writer.reserve_symtab_section_index();
        writer.reserve_strtab_section_index();
        writer.reserve_shstrtab_section_index();
        writer.reserve_null_symbol_index();
        writer.require_strtab();
        let names: Vec<_> = self.order.iter().map(|&index| writer.add_string(&object.symbols[index].name)).collect();
        let dynamic_names: Vec<_> =
            exported.iter().map(|&index| writer.add_dynamic_string(&object.symbols[index].name)).collect();
        names.iter().for_each(|_| _ = writer.reserve_symbol_index(None));
        exported.iter().for_each(|_| _ = writer.reserve_dynamic_symbol_index());

        let at = self.reserve(note.len(), &relocated);
        let dynamic = if self.linked { self.layout.resolve(object, at.addresses)? } else { Vec::new() };
        let indices = sections.map(|section| section.1);
        self.write_headers(&at, note.len() as u64)?;
        self.writer.pad_until(at.note as usize);
        self.writer.write(&note);
        if self.linked {
            self.writer.write_null_dynamic_symbol();
            for (&index, name) in exported.iter().zip(dynamic_names) {
                let symbol = Sym { name: Some(name), ..self.symbol(index, indices, &at) };
                self.writer.write_dynamic_symbol(&symbol);
            }
            let hash = |number: u32| Some(elf::hash(&object.symbols[exported[number.checked_sub(1)? as usize]].name));
            self.writer.write_hash(exported.len() as u32 + 1, exported.len() as u32 + 1, hash);
            self.writer.write_dynstr();
            self.writer.write_align_relocation();
            for relocation in &dynamic {
                let r_sym = relocation.symbol.map_or(0, |index| self.numbers[index] - self.local_count as u32);
                let r_type = if r_sym == 0 { self.format.image_relocation } else { self.format.address.relocation };
                self.writer.write_relocation(
                    true,
                    &Rel { r_offset: relocation.address, r_sym, r_type, r_addend: relocation.addend },
                );
            }
        }
        for section in Section::ALL {
            if self.linked && section == Section::Data {
                self.write_dynamic(&at, dynamic.len() as u64)?;
            }
            self.writer.pad_until(at.sections[section as usize] as usize);
            self.writer.write(&self.layout.sections[section as usize].bytes);
        }
        for &section in &relocated {
            self.writer.write_align_relocation();
            for one in &self.layout.sections[section as usize].references {
                let (r_sym, r_type) = (self.numbers[one.symbol], one.fixup.relocation);
                self.writer.write_relocation(true, &Rel { r_offset: one.offset, r_sym, r_type, r_addend: one.addend });
            }
        }
        self.writer.write_null_symbol();
        for (&index, name) in self.order.iter().zip(names) {
            let symbol = Sym { name: Some(name), ..self.symbol(index, indices, &at) };
            self.writer.write_symbol(&symbol);
        }
        self.writer.write_strtab();
        self.writer.write_shstrtab();

        let (writer, is_loaded) = (&mut self.writer, u64::from(self.linked));
        let header = |name, sh_type, flags: u32, sh_offset, sh_addr, sh_size, sh_addralign| SectionHeader {
            name: Some(name),
            sh_type,
            sh_flags: (elf::SHF_ALLOC | flags).into(),
            sh_addr,
            sh_offset,
            sh_size,
            sh_link: 0,
            sh_info: 0,
            sh_addralign,
            sh_entsize: 0,
        };
        writer.write_null_section_header();
        writer.write_section_header(&header(
            note_name,
            elf::SHT_NOTE,
            0,
            at.note,
            is_loaded * at.note,
            note.len() as u64,
            4,
        ));
        for (index, contents) in self.layout.sections.iter().enumerate() {
            let kind = if index == Section::Zeros as usize { elf::SHT_NOBITS } else { elf::SHT_PROGBITS };
            let flags = [0, elf::SHF_EXECINSTR, elf::SHF_WRITE, elf::SHF_WRITE][index];
            let (offset, address) = (at.sections[index], at.addresses[index]);
            writer.write_section_header(&header(
                sections[index].0,
                kind,
                flags,
                offset,
                address,
                contents.size,
                contents.align,
            ));
        }
        if self.linked {
            let [symbols, hash, strings, relocations] = at.loader_tables;
            let size = 24 * dynamic.len() as u64;
            let header = header(relocation_names[0], elf::SHT_RELA, 0, relocations, relocations, size, 8);
            let sh_link = writer.dynsym_index().0;
            writer.write_section_header(&SectionHeader { sh_link, sh_entsize: 24, ..header });
            writer.write_dynsym_section_header(symbols, 1);
            writer.write_hash_section_header(hash);
            writer.write_dynstr_section_header(strings);
            writer.write_dynamic_section_header(at.dynamic + 2 * self.layout.page());
        }
        for (&section, name) in relocated.iter().zip(relocation_names) {
            let (index, count) = (section as usize, self.layout.sections[section as usize].references.len());
            writer.write_relocation_section_header(name, indices[index], symtab, at.relocations[index], count, true);
        }
        writer.write_symtab_section_header(self.local_count as u32 + 1);
        writer.write_strtab_section_header();
        writer.write_shstrtab_section_header();
        Ok(())
    }

    fn reserve(&mut self, note_size: usize, relocated: &[Section]) -> Offsets {
        let (mut at, symbol_count) = (Offsets::default(), self.exported().len() as u32 + 1);
        let writer = &mut self.writer;
        writer.reserve_file_header();
        writer.reserve_program_headers(if self.linked { 5 } else { 0 });
        at.note = writer.reserve(note_size, 4) as u64;
        if self.linked {
            at.loader_tables = [
                writer.reserve_dynsym(),
                writer.reserve_hash(symbol_count, symbol_count),
                writer.reserve_dynstr(),
                writer.reserve(24 * self.layout.dynamic_count(), 8),
            ]
            .map(|offset| offset as u64);
        }
        for (index, contents) in self.layout.sections.iter().enumerate() {
            if self.linked && index == Section::Data as usize {
                at.dynamic = writer.reserve_dynamic(DYNAMIC_ENTRIES) as u64;
            }
            at.sections[index] = writer.reserve(contents.bytes.len(), contents.align as usize) as u64;
            at.addresses[index] =
                u64::from(self.linked) * (at.sections[index] + index.min(2) as u64 * self.layout.page());
        }
        for &section in relocated {
            let count = self.layout.sections[section as usize].references.len();
            at.relocations[section as usize] = writer.reserve_relocations(count, true);
        }
        writer.reserve_symtab();
        writer.reserve_strtab();
        writer.reserve_shstrtab();
        writer.reserve_section_headers();
        at
    }

    fn write_headers(&mut self, at: &Offsets, note_size: u64) -> Result<()> {
        let Format { os_abi, abi_version, machine: e_machine, flags: e_flags, .. } = *self.format;
        let e_type = if self.linked { elf::ET_DYN } else { elf::ET_REL };
        let header = FileHeader { os_abi, abi_version, e_type, e_machine, e_entry: 0, e_flags };
        self.writer.write_file_header(&header).map_err(failed)?;
        if !self.linked {
            return Ok(());
        }
        let page = self.layout.page();
        let [read_only, code, _, zeros] =
            [0, 1, 2, 3].map(|index| at.sections[index] + self.layout.sections[index].size);
        let (read, write) = (elf::PF_R, elf::PF_R | elf::PF_W);
        let dynamic_end = at.dynamic + 16 * DYNAMIC_ENTRIES as u64;
        self.writer.write_align_program_headers();
        for (p_type, p_flags, pages, p_offset, file_end, end, p_align) in [
            (elf::PT_LOAD, read, 0, 0, read_only, read_only, page),
            (elf::PT_LOAD, read | elf::PF_X, 1, at.sections[1], code, code, page),
            (elf::PT_LOAD, write, 2, at.dynamic, at.sections[3], zeros, page),
            (elf::PT_DYNAMIC, write, 2, at.dynamic, dynamic_end, dynamic_end, 8),
            (elf::PT_NOTE, read, 0, at.note, at.note + note_size, at.note + note_size, 4),
        ] {
            let (p_vaddr, p_filesz, p_memsz) = (p_offset + pages * page, file_end - p_offset, end - p_offset);
            self.writer.write_program_header(&ProgramHeader {
                p_type,
                p_flags,
                p_offset,
                p_vaddr,
                p_paddr: p_vaddr,
                p_filesz,
                p_memsz,
                p_align,
            });
        }
        Ok(())
    }

    fn write_dynamic(&mut self, at: &Offsets, relocation_count: u64) -> Result<()> {
        let [symbols, hash, strings, relocations] = at.loader_tables;
        let entries: [_; DYNAMIC_ENTRIES] = [
            (elf::DT_RELA, relocations),
            (elf::DT_RELASZ, 24 * relocation_count),
            (elf::DT_RELAENT, 24),
            (elf::DT_SYMTAB, symbols),
            (elf::DT_SYMENT, 24),
            (elf::DT_STRTAB, strings),
            (elf::DT_STRSZ, self.writer.dynstr_len() as u64),
            (elf::DT_HASH, hash),
            (elf::DT_NULL, 0),
        ];
        self.writer.write_align_dynamic();
        entries.into_iter().try_for_each(|(tag, value)| self.writer.write_dynamic(tag, value)).map_err(failed)
    }

    /// An entry without its name.
    fn symbol(&self, index: usize, sections: [SectionIndex; 4], at: &Offsets) -> Sym {
        let (symbol, place) = (&self.object.symbols[index], self.layout.places[index]);
        let binding = match symbol.binding {
            _ if self.numbers[index] as usize <= self.local_count => elf::STB_LOCAL,
            Binding::Weak => elf::STB_WEAK,
            _ => elf::STB_GLOBAL,
        };
        let kind = place.map_or(elf::STT_NOTYPE, |_| if symbol.is_function { elf::STT_FUNC } else { elf::STT_OBJECT });
        Sym {
            name: None,
            section: place.map(|(section, _)| sections[section as usize]),
            st_info: binding << 4 | kind,
            st_other: [elf::STV_DEFAULT, elf::STV_HIDDEN, elf::STV_PROTECTED][symbol.visibility as usize],
            st_shndx: 0,
            st_value: place.map_or(0, |(section, offset)| at.addresses[section as usize] + offset),
            st_size: symbol.definition.as_ref().map_or(0, |definition| definition.size),
        }
    }
}

impl Layout {
    /// The alignment of the segments.
    fn page(&self) -> u64 {
        self.sections.iter().map(|section| section.align).fold(PAGE, u64::max)
    }
}
