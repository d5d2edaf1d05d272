//! Metadata. The one pass only notes where each node stands, and which are mentioned. At the end, the few that code
//! generation needs are read from there.

use std::collections::hash_map;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::Parser;
use super::names::{Name, Names};
use crate::ir::{AccessNote, Block, Flags, Metadata, Node, SymbolId, SymbolKind, Value, op, ty};
use crate::{Diagnostic, Result};

/// Tuples below this depth are read as [`Metadata::Other`].
const MAX_TUPLE_DEPTH: usize = 16;

#[derive(Default)]
pub struct MetadataIndex<'a> {
    nodes: Names<'a, Entry>,
    /// The numbers that were mentioned before their definition, each with the place.
    early: Vec<(u32, u32)>,
    /// The named lists to read, each with the offset of its `!{`.
    named: Vec<(&'a [u8], u32)>,
    /// What is attached to definitions of functions, each with its kind.
    attached: Vec<(SymbolId, &'a [u8], NodeRef)>,
    /// Terminators with `!llvm.loop`: the function, the block and the node.
    loops: Vec<(usize, usize, NodeRef)>,
    /// Attachments that may be an [`AccessNote`]: the function, the instruction's offset, the kind and the node.
    notes: Vec<(usize, u32, Vec<u8>, NodeRef)>,
    /// The node behind each entry of `Module::lines` after the first.
    pub locations: Vec<NodeRef>,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    /// The offset of its contents, or 0 until it is defined.
    offset: u32,
    /// Its index in `Module::lines`, or 0.
    line: u32,
    mentioned: bool,
}

#[derive(Clone, Copy)]
pub enum NodeRef {
    Number(u32),
    /// It is written in place, at this offset.
    Inline(u32),
}

/// The state of reading tuples as trees, which repeat a node wherever it is shared.
struct Trees<'n> {
    /// The final number of each symbol.
    symbols: &'n [SymbolId],
    /// The offsets of the tuples being read.
    open: Vec<u32>,
    /// How many more bytes may be read.
    budget: u64,
}

impl Parser<'_> {
    pub(super) fn metadata_definition(&mut self) -> Result<()> {
        let start = self.input.offset();
        if !self.input.peek_at(1).is_ascii_digit() {
            let name = self.input.metadata_name()?;
            self.input.expect(b'=')?;
            if !self.input.rest().starts_with(b"!{") {
                return Err(self.input.expected("`!{`"));
            } else if !name.starts_with(b"llvm.dbg.") {
                self.metadata.named.push((name, self.input.offset()));
            }
            return self.skip_inline_node();
        }
        let number = self.input.number(1)?;
        self.input.expect(b'=')?;
        self.input.eat_word("distinct");
        let entry = self.metadata.nodes.entry(Name::Number(number));
        if std::mem::replace(&mut entry.offset, self.input.offset()) != 0 {
            return Err(Diagnostic::at(start, format!("`!{number}` is defined twice")));
        }
        self.skip_inline_node()
    }

    /// `!N`
    #[inline]
    fn mention_node(&mut self) -> Result<u32> {
        let start = self.input.offset();
        let number = self.input.number(1)?;
        let entry = self.metadata.nodes.entry(Name::Number(number));
        if !std::mem::replace(&mut entry.mentioned, true) && entry.offset == 0 {
            self.metadata.early.push((number, start));
        }
        Ok(number)
    }

    /// `!N`, `!{...}` or `!Kind(...)`.
    #[inline]
    pub(super) fn node_ref(&mut self) -> Result<NodeRef> {
        let start = self.input.offset();
        if self.input.peek() == b'!' && self.input.peek_at(1).is_ascii_digit() {
            return self.mention_node().map(NodeRef::Number);
        }
        self.skip_inline_node().map(|()| NodeRef::Inline(start))
    }

    fn skip_inline_node(&mut self) -> Result<()> {
        let start = self.input.offset();
        let is_node = self.input.eat(b'!') && {
            let open = if self.input.word().is_empty() { b'{' } else { b'(' };
            self.input.peek() == open
        };
        if !is_node {
            self.input.seek(start);
            return Err(self.input.expected("a metadata node"));
        }
        self.skip_group()
    }

    /// Skips from an opening bracket to past the one that closes it.
    pub(super) fn skip_group(&mut self) -> Result<()> {
        let start = self.input.offset();
        let close = match self.input.peek() {
            b'(' => b')',
            b'{' => b'}',
            _ => return Err(self.input.expected("`(`")),
        };
        self.input.advance(1);
        loop {
            self.skip_item()?;
            if self.input.rest().is_empty() {
                return Err(Diagnostic::at(start, "this bracket is never closed"));
            } else if !self.input.next_item(false, close)? {
                return Ok(());
            }
        }
    }

    /// Skips to the next comma or closing bracket at this level, or to the end.
    pub(super) fn skip_item(&mut self) -> Result<()> {
        let mut depth = 0u32;
        loop {
            self.input.skip_plain();
            match self.input.peek() {
                b'!' if self.input.peek_at(1).is_ascii_digit() => drop(self.mention_node()?),
                b'"' => drop(self.input.raw_string()?),
                b',' | b')' | b'}' | b']' | b'>' if depth == 0 => return Ok(()),
                0 => return Ok(()),
                b'/' => return Err(self.input.expected("metadata")),
                byte => {
                    depth += u32::from(matches!(byte, b'(' | b'{' | b'[' | b'<'));
                    depth -= u32::from(matches!(byte, b')' | b'}' | b']' | b'>'));
                    self.input.advance(1);
                }
            }
        }
    }

    /// What follows the type `metadata` in a call.
    pub(super) fn skip_metadata_argument(&mut self) -> Result<()> {
        if self.input.peek() != b'!' {
            self.ty()?;
        }
        self.skip_item()
    }

    /// `#dbg_value(...)` and its kin.
    pub(super) fn debug_record(&mut self) -> Result<()> {
        let start = self.input.offset();
        self.input.seek(start + 1);
        let kinds: [&[u8]; 5] = [b"dbg_value", b"dbg_declare", b"dbg_assign", b"dbg_label", b"dbg_declare_value"];
        if !kinds.contains(&self.input.word()) {
            self.input.seek(start);
            return Err(self.input.expected("an instruction"));
        }
        self.skip_group()
    }

    /// `!kind !N`, on a global.
    pub(super) fn skip_attachment(&mut self) -> Result<()> {
        self.input.metadata_name()?;
        self.node_ref().map(drop)
    }

    /// `!kind !N`, on the definition of a function.
    pub(super) fn function_attachment(&mut self, id: SymbolId) -> Result<()> {
        let (kind, node) = (self.input.metadata_name()?, self.node_ref()?);
        self.metadata.attached.extend((kind != b"dbg").then_some((id, kind, node)));
        Ok(())
    }

    /// `!kind !N`, on an instruction.
    pub(super) fn instruction_attachment(&mut self, node: &mut Node) -> Result<()> {
        if self.input.eat_word("!dbg") {
            let location = self.node_ref()?;
            node.origin.line = self.line_index(location);
            return Ok(());
        }
        let kind = if self.input.eat_word("!tbaa") { b"tbaa" } else { self.input.metadata_name()? };
        let attached = self.node_ref()?;
        match (kind, node.opcode) {
            (b"invariant.load", op::LOAD) => node.aux = node.access().with_invariant(true).into(),
            (b"nontemporal", op::LOAD | op::STORE) => node.aux = node.access().with_nontemporal(true).into(),
            (b"llvm.loop", op::BR | op::BRCOND | op::SWITCH) => {
                let (function, block) = self.place();
                self.metadata.loops.push((function, block, attached));
            }
            (_, opcode)
                if (op::FENCE..=op::CMPXCHG).contains(&opcode)
                    && AccessNote::TEXTS.iter().any(|text| text.as_bytes().starts_with(kind)) =>
            {
                self.metadata.notes.push((self.place().0, node.origin.offset, kind.into(), attached));
            }
            _ => {}
        }
        Ok(())
    }

    #[inline]
    fn line_index(&mut self, location: NodeRef) -> u32 {
        let MetadataIndex { nodes, locations, .. } = &mut self.metadata;
        let line = match location {
            NodeRef::Number(number) => &mut nodes.entry(Name::Number(number)).line,
            NodeRef::Inline(_) => &mut 0,
        };
        if *line == 0 {
            locations.push(location);
            *line = locations.len() as u32;
        }
        *line
    }

    pub(super) fn check_metadata_defined(&mut self) -> Result<()> {
        let MetadataIndex { nodes, early, .. } = &mut self.metadata;
        match early.iter().find(|(number, _)| nodes.entry(Name::Number(*number)).offset == 0) {
            Some((number, offset)) => Err(Diagnostic::at(*offset, format!("`!{number}` is not defined"))),
            None => Ok(()),
        }
    }

    /// Where the contents of a node are written.
    pub(super) fn node_offset(&mut self, node: NodeRef) -> u32 {
        match node {
            NodeRef::Number(number) => self.metadata.nodes.entry(Name::Number(number)).offset,
            NodeRef::Inline(offset) => offset,
        }
    }

    /// Reads the named metadata, that of functions and the properties of loops, at the end of the input.
    pub(super) fn read_needed_metadata(&mut self, symbols: &[SymbolId]) -> Result<()> {
        let mut trees = Trees { symbols, open: Vec::new(), budget: 4 * u64::from(self.input.offset()) + (1 << 18) };
        let mut positions = FxHashMap::default();
        for (name, offset) in std::mem::take(&mut self.metadata.named) {
            let Metadata::Tuple(nodes) = self.tree(offset, &mut trees)? else { continue };
            let lists = &mut self.module.named_metadata;
            let position = *positions.entry(name).or_insert_with(|| {
                lists.push((name.into(), Vec::new()));
                lists.len() - 1
            });
            lists[position].1.extend(nodes);
        }
        for (id, kind, node) in std::mem::take(&mut self.metadata.attached) {
            let offset = self.node_offset(node);
            let tree = self.tree(offset, &mut trees)?;
            if let SymbolKind::Function(function) = &mut self.module.symbols[symbols[id.index()]].kind {
                function.metadata.push((kind.into(), tree));
            }
        }
        let mut verdicts = FxHashMap::default();
        for (function, block, node) in std::mem::take(&mut self.metadata.loops) {
            let offset = self.node_offset(node);
            let forbids = match verdicts.get(&offset) {
                Some(&known) => known,
                None => forbids_unrolling(&self.tree(offset, &mut trees)?),
            };
            verdicts.insert(offset, forbids);
            let body = &mut self.module.bodies[function].1;
            let branch = body.terminator(Block::new(block));
            body[branch].flags.set(Flags::NO_UNROLL, forbids);
        }
        self.read_notes(&mut trees)
    }

    fn read_notes(&mut self, trees: &mut Trees<'_>) -> Result<()> {
        let (mut spellings, mut notes) = (FxHashMap::default(), FxHashMap::<u32, u8>::default());
        let mut functions = Vec::new();
        for (function, inst, mut text, node) in std::mem::take(&mut self.metadata.notes) {
            let offset = self.node_offset(node);
            text.extend(match spellings.entry(offset) {
                hash_map::Entry::Occupied(known) => &*known.into_mut(),
                hash_map::Entry::Vacant(new) => new.insert(spelling(&self.tree(offset, trees)?)),
            });
            if let Some(note) = AccessNote::TEXTS.iter().position(|known| known.as_bytes() == text) {
                *notes.entry(inst).or_default() |= 1 << note;
                functions.extend((functions.last() != Some(&function)).then_some(function));
            }
        }
        for function in functions {
            let body = &mut self.module.bodies[function].1;
            for value in (0..body.value_count()).map(Value::new) {
                let node = &mut body[value];
                if (op::FENCE..=op::CMPXCHG).contains(&node.opcode) {
                    node.aux = node.access().with_notes(notes.get(&node.origin.offset).copied().unwrap_or(0)).into();
                }
            }
        }
        Ok(())
    }

    /// Reads the node at `offset`, and leaves the cursor where it was.
    fn tree(&mut self, offset: u32, trees: &mut Trees<'_>) -> Result<Metadata> {
        let resume = self.input.offset();
        self.input.seek(offset);
        let mut tree = Metadata::Other;
        if self.input.eat(b'!')
            && self.input.eat(b'{')
            && trees.open.len() < MAX_TUPLE_DEPTH
            && !trees.open.contains(&offset)
        {
            trees.open.push(offset);
            let mut members = Vec::new();
            while self.input.next_item(members.is_empty(), b'}')? {
                members.push(self.tree_member(trees)?);
            }
            trees.open.pop();
            tree = Metadata::Tuple(members);
        }
        trees.budget = (trees.budget.checked_sub((self.input.offset() - offset).into()))
            .ok_or_else(|| Diagnostic::at(offset, "the metadata repeats its nodes too often to be read"))?;
        self.input.seek(resume);
        Ok(tree)
    }

    fn tree_member(&mut self, trees: &mut Trees<'_>) -> Result<Metadata> {
        if self.input.rest().starts_with(b"!\"") {
            self.input.advance(1);
            return Ok(Metadata::String(self.input.string()?.into()));
        } else if self.input.peek() == b'!' {
            let node = self.node_ref()?;
            let offset = self.node_offset(node);
            return self.tree(offset, trees);
        } else if self.input.eat_word("null") {
            return Ok(Metadata::Other);
        }
        let ty = self.ty()?;
        let start = self.input.offset();
        match self.input.peek() {
            b'@' => {
                let name = self.input.name(1)?;
                let id = self.globals.ids.entry(name).map(|id| trees.symbols[id.index()]);
                id.map(Metadata::Symbol).ok_or_else(|| Diagnostic::at(start, format!("`@{name}` is not defined")))
            }
            b'0'..=b'9' | b'-' | b't' | b'f' if ty.is_int() && self.input.peek_word() != b"trunc" => {
                let value = self.constant(ty)?;
                let number = self.builder.body.as_signed(value);
                Ok(number.map_or(Metadata::Other, |number| Metadata::Int(if ty == ty::I1 { -number } else { number })))
            }
            _ => self.skip_item().map(|()| Metadata::Other),
        }
    }
}

/// The members of a short tuple, each after a space, as the text of an [`AccessNote`] has them.
fn spelling(node: &Metadata) -> Vec<u8> {
    let word = |member: &Metadata| match member {
        Metadata::Int(number) => format!(" {number}").into_bytes(),
        Metadata::String(text) if text.len() < 64 => [b" ", &**text].concat(),
        _ => b" ?".to_vec(),
    };
    match node {
        Metadata::Tuple(members) if members.len() <= 2 => members.iter().flat_map(word).collect(),
        other => word(other),
    }
}

fn forbids_unrolling(node: &Metadata) -> bool {
    let Metadata::Tuple(properties) = node else { return false };
    properties.iter().any(|property| match property {
        Metadata::Tuple(parts) => match &parts[..] {
            [Metadata::String(name)] => **name == *b"llvm.loop.unroll.disable",
            [Metadata::String(name), Metadata::Int(1)] => **name == *b"llvm.loop.unroll.count",
            _ => false,
        },
        _ => false,
    })
}
