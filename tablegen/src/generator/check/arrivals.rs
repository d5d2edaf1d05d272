//! The cases that a program, or the engine on its behalf, can bring to the legalizer's actions.

use super::case::{ACCESS_BITS, Case, Known, ORDERING, SPACE};
use super::machine::{Machine, Mask};
use crate::generator::model::{AddressSpace, Property, Way};

/// Cases, each with the configurations in which it arises.
type Cases = Vec<(Case, Mask)>;

impl Machine<'_> {
    pub fn arrivals(&self, opcode: usize) -> Cases {
        let node = &self.nodes[opcode];
        let is_absent = node.is(Way::OnlyWithoutBanks) && self.has_banks;
        if node.is(Way::Lowered) || node.is(Way::OnlyFromRules) || is_absent {
            return Vec::new();
        }
        let name = node.record.id.as_str();
        let mut cases = match name {
            "to_generic" | "from_generic" => self.space_casts(opcode, name == "to_generic"),
            _ if node.record.has(Property::HasAccess) && !node.record.profile.operands.args.is_empty() => {
                self.accesses(opcode)
            }
            _ => self.typings(opcode).into_iter().flat_map(|case| self.shapes(case)).collect(),
        };
        cases.iter_mut().for_each(|(case, mask)| *mask &= self.where_held(case));
        cases
    }

    /// Whether [`Self::arrivals`] has every well-formed case of this opcode, in its general form.
    pub fn always_arrives(&self, opcode: usize) -> bool {
        let node = &self.nodes[opcode];
        opcode < self.description.generic_node_count
            && !node.is(Way::OnlyFromRules)
            && !node.record.has(Property::HasAccess)
            && !node.record.id.ends_with("_generic")
    }

    /// Each way to give legal types to a node's profile.
    fn typings(&self, opcode: usize) -> Vec<Case> {
        let (description, record) = (self.description, self.nodes[opcode].record);
        let (mut names, mut typings) = (Vec::new(), vec![Vec::<usize>::new()]);
        for entry in record.profile.results.args.iter().chain(&record.profile.operands.args) {
            let Ok((name, types)) = description.typed(entry, &record.location) else { return Vec::new() };
            let is_lifted = record.has(Property::Lanewise) && types.single().is_none();
            let types = if is_lifted { description.with_vectors(types) } else { types };
            match names.iter().position(|&other| other == name && description.type_variables.get(name).is_some()) {
                Some(earlier) => typings.iter_mut().for_each(|typing| typing.push(typing[earlier])),
                None => {
                    let legal = || types.iter().filter(|&ty| self.legal[ty] != 0);
                    typings = typings.iter().flat_map(|one| legal().map(|ty| [&one[..], &[ty]].concat())).collect();
                }
            }
            names.push(name);
        }
        let split = typings.iter().map(|types| types.split_at(record.profile.results.args.len()));
        let cases = split.map(|(results, operands)| Case::new(opcode, results, operands));
        cases.filter(|case| self.is_well_formed(case)).collect()
    }

    /// A case with each of the operands that its opcode calls for.
    fn shapes(&self, mut case: Case) -> Cases {
        let cases = match self.nodes[case.opcode].record.id.as_str() {
            "bswap" if !self.ty(case.results[0]).bits.is_multiple_of(16) => Vec::new(),
            "build_vector" => {
                case.operands = vec![case.operands[0]; self.ty(case.results[0]).lanes as usize];
                vec![case]
            }
            "extract_element" => {
                let lanes = 0..i64::from(self.ty(case.operands[0].0).lanes);
                let is_word = self.ty(case.operands[1].0).id == "i32";
                lanes.filter(|_| is_word).map(|lane| case.clone().with_operand(1, Known::Number(lane))).collect()
            }
            _ => self.with_members(self.general(&case)),
        };
        cases.into_iter().map(|case| (case, self.everywhere)).collect()
    }

    fn pointers(&self, space: &AddressSpace) -> Vec<usize> {
        space.pointer_bits.iter().filter_map(|&bits| self.scalar("IntKind", bits)).collect()
    }

    fn space_casts(&self, opcode: usize, is_to_generic: bool) -> Cases {
        let (generic, mut cases) = (&self.target.generic_space, Vec::new());
        let Some(word) = self.scalar("IntKind", 32) else { return cases };
        for space in self.description.model.spaces.iter().filter(|space| space.number != generic.number) {
            for (own, flat) in
                self.pointers(space).into_iter().flat_map(|a| self.pointers(generic).into_iter().map(move |b| (a, b)))
            {
                let (to, from) = if is_to_generic { (flat, own) } else { (own, flat) };
                let case = Case::new(opcode, &[to], &[from, word]).with_operand(1, Known::Number(space.number.into()));
                cases.push((case, self.named(&space.predicates)));
            }
        }
        cases
    }

    fn accesses(&self, opcode: usize) -> Cases {
        let (record, mut cases) = (self.nodes[opcode].record, Vec::new());
        let (writes, is_update) = (record.has(Property::MayStore), record.id.starts_with("atomic_"));
        let count = record.id.trim_start_matches(char::is_alphabetic).parse().unwrap_or(1);
        let typings = self.typings(opcode);
        for space in &self.description.model.spaces {
            if space.read_only && writes || space.private && is_update {
                continue;
            }
            let pointers = self.pointers(space);
            for case in typings.iter().filter(|case| pointers.contains(&case.operands[0].0)) {
                let Some(ty) = self.key(case)[0].filter(|&ty| self.ty(ty).kind != "TupleKind") else { continue };
                for (bits, mask) in self.widths(ty) {
                    let mask = match record.id.as_str() {
                        "atomic_cas_pair" if bits == self.bits(ty) => mask & self.where_widest(ty),
                        _ if is_update && bits != self.bits(ty) => 0,
                        _ if count > 1 => mask & self.where_joined(space, count, bits),
                        _ => mask,
                    };
                    let case = case.clone().with(SPACE, space.number.into()).with(ACCESS_BITS, bits.into());
                    let case = if space.private || count > 1 { case.with(ORDERING, 0) } else { case };
                    let case = if count > 1 && self.has_banks { self.as_tuple(case, count * bits) } else { Some(case) };
                    cases.extend(case.map(|case| (case, mask & self.named(&space.predicates))));
                }
            }
        }
        cases
    }

    /// The sizes in memory that a register of the type `ty` serves.
    fn widths(&self, ty: usize) -> Vec<(u32, Mask)> {
        let mut widths = Vec::new();
        widths.extend(self.bits(ty).is_multiple_of(8).then_some((self.bits(ty), self.everywhere)));
        let mut mask = if self.is_integer(ty) { self.everywhere } else { 0 };
        for bits in [64, 32, 16, 8].into_iter().filter(|&bits| bits < self.bits(ty)) {
            mask &= !self.scalar("IntKind", bits).map_or(0, |narrower| self.legal[narrower]);
            widths.push((bits, mask));
        }
        widths
    }

    fn where_widest(&self, ty: usize) -> Mask {
        let is_wider = |&other: &usize| self.is_integer(other) && (self.bits(ty) + 1..=64).contains(&self.bits(other));
        (0..self.legal.len()).filter(is_wider).fold(self.everywhere, |mask, wider| mask & !self.legal[wider])
    }

    /// Where one access can move `count` elements.
    fn where_joined(&self, space: &AddressSpace, count: u32, bits: u32) -> Mask {
        let rows = self.description.model.vector_accesses.iter().filter(|row| {
            row.counts.contains(&count)
                && row.element_bits.contains(&bits)
                && (row.spaces.is_empty() || row.spaces.iter().any(|other| other.number == space.number))
        });
        rows.fold(0, |mask, row| mask | self.named(&row.predicates))
    }

    /// On a target with banks, an access to several elements is one to a register of all their `bits`.
    fn as_tuple(&self, case: Case, bits: u32) -> Option<Case> {
        let ty = self.scalar(if bits == 64 { "IntKind" } else { "TupleKind" }, bits)?;
        let (pointer, opcode) = (case.operands[0].0, |name| self.description.opcode(name));
        let whole = match case.results[..] {
            [] => Case::new(opcode("store")?, &[], &[pointer, ty]),
            _ => Case::new(opcode("load")?, &[ty], &[pointer]),
        };
        Some(Case { facts: case.facts, ..whole }.with(ACCESS_BITS, bits.into()))
    }
}
