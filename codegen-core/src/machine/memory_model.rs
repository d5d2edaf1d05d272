//! Gives volatile, nontemporal and atomic accesses their cache bits, and puts waits and cache controls around them and in
//! the place of fences.
//!
//! Needs the final order of instructions, and has to run before the waits are made. One walk, and a scan of the rules for
//! each such access.

use super::{Function, Inst, Operand, Sequence};
use crate::ir::{Access, AccessNote};
use crate::target::{PredicateId, Properties, Subtarget, Traits};

/// As the class `MemoryRule` in `core/memory-model.td`.
pub struct Rule {
    pub predicates: &'static [PredicateId],
    pub kinds: &'static [u8],
    pub orderings: &'static [u8],
    pub scopes: &'static [u8],
    pub spaces: &'static [u16],
    pub only_volatile: bool,
    pub only_nontemporal: bool,
    pub bits: i64,
    pub before: &'static [&'static Sequence],
    pub after: &'static [&'static Sequence],
}

/// As the enum `AccessKind` there.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Loading,
    Storing,
    Updating,
    UpdatingBlindly,
    Fencing,
}

impl Rule {
    fn applies(&self, kind: Kind, access: Access, target: &Subtarget) -> bool {
        fn allows<T: PartialEq>(list: &[T], item: T) -> bool {
            list.is_empty() || list.contains(&item)
        }
        allows(self.orderings, access.ordering().into_bits())
            && allows(self.kinds, kind as u8)
            && allows(self.scopes, access.scope())
            && allows(self.spaces, access.space())
            && (!self.only_volatile || access.volatile())
            && (!self.only_nontemporal || access.nontemporal() && !access.volatile())
            && target.has(self.predicates)
    }
}

/// As the class `MemoryModel` there.
pub struct Model {
    pub cached: Traits,
    pub local_space: u16,
}

pub fn run(function: &mut Function, target: &Subtarget, &Model { cached, local_space }: &Model, rules: &[&Rule]) {
    let is_special = |inst: &Inst| {
        target.properties(inst.opcode).contains(Properties::HAS_ACCESS)
            && (!inst.access().is_plain() || inst.access().nontemporal())
    };
    if !function.insts().any(is_special) {
        return;
    }
    let mut applying: Vec<&Rule> = Vec::new();
    function.rewrite(|function, inst, out| {
        let Some(info) = target.instruction(inst.opcode).filter(|_| is_special(&inst)) else { return out.push(inst) };
        let kind =
            match (info.properties.contains(Properties::MAY_LOAD), info.properties.contains(Properties::MAY_STORE)) {
                (_, false) => Kind::Loading,
                (false, _) => Kind::Storing,
                _ if info.operands.is_empty() => Kind::Fencing,
                _ if info.results.is_empty() => Kind::UpdatingBlindly,
                _ => Kind::Updating,
            };
        let is_local = kind == Kind::Fencing && inst.access().has_note(AccessNote::OrdersOnlyLocal);
        let access = if is_local { inst.access().with_space(local_space) } else { inst.access() };
        applying.clear();
        applying.extend(rules.iter().filter(|rule| rule.applies(kind, access, target)));
        if info.traits.intersects(cached)
            && let Some(Operand::Constant(bits)) = function.operands_mut(&inst).last_mut()
        {
            *bits |= applying.iter().fold(0, |all, rule| all | rule.bits);
        }
        applying.iter().flat_map(|rule| rule.before).for_each(|sequence| sequence.emit(function, target, out, &[]));
        out.extend((kind != Kind::Fencing).then_some(inst));
        applying.iter().flat_map(|rule| rule.after).for_each(|sequence| sequence.emit(function, target, out, &[]));
    });
}
