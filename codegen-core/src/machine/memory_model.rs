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
    pub volatile: &'static [bool],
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
            && allows(self.volatile, access.volatile())
            && (!self.only_nontemporal || access.nontemporal())
            && target.has(self.predicates)
    }
}

/// As the class `MemoryModel` there.
pub struct Model {
    pub cached: Traits,
    pub local_space: u16,
    pub volatile_bits: i64,
}

impl Model {
    /// What an instruction does and its facts, unless it is an ordinary one.
    #[inline]
    fn classify(&self, function: &Function, inst: &Inst, target: &Subtarget) -> Option<(Kind, Access)> {
        let (properties, access) = (target.properties(inst.opcode), inst.access());
        let [loads, stores] = [Properties::MAY_LOAD, Properties::MAY_STORE].map(|one| properties.contains(one));
        if !properties.contains(Properties::HAS_ACCESS) {
            let has_bits = |last: &Operand| matches!(last, Operand::Constant(bits) if !bits & self.volatile_bits == 0);
            let is_volatile = stores
                && !loads
                && target.instruction(inst.opcode)?.traits.intersects(self.cached)
                && function.operands(inst).last().is_some_and(has_bits);
            return is_volatile.then(|| (Kind::Storing, Access::new().with_volatile(true)));
        } else if access.is_plain() && !access.nontemporal() {
            return None;
        }
        let kind = match (loads, stores) {
            (_, false) => Kind::Loading,
            (false, _) => Kind::Storing,
            _ if function.operands(inst).is_empty() => Kind::Fencing,
            _ if function.results(inst).is_empty() => Kind::UpdatingBlindly,
            _ => Kind::Updating,
        };
        let is_local = kind == Kind::Fencing && access.has_note(AccessNote::OrdersOnlyLocal);
        Some((kind, if is_local { access.with_space(self.local_space) } else { access }))
    }
}

pub fn run(function: &mut Function, target: &Subtarget, model: &Model, rules: &[&Rule]) {
    if function.insts().all(|inst| model.classify(function, inst, target).is_none()) {
        return;
    }
    let mut applying: Vec<&Rule> = Vec::new();
    function.rewrite(|function, inst, out| {
        let Some((kind, access)) = model.classify(function, &inst, target) else { return out.push(inst) };
        applying.clear();
        applying.extend(rules.iter().filter(|rule| rule.applies(kind, access, target)));
        if target.instruction(inst.opcode).is_some_and(|info| info.traits.intersects(model.cached))
            && let Some(Operand::Constant(bits)) = function.operands_mut(&inst).last_mut()
        {
            *bits |= applying.iter().fold(0, |all, rule| all | rule.bits);
        }
        applying.iter().flat_map(|rule| rule.before).for_each(|sequence| sequence.emit(function, target, out, &[]));
        out.extend((kind != Kind::Fencing).then_some(inst));
        applying.iter().flat_map(|rule| rule.after).for_each(|sequence| sequence.emit(function, target, out, &[]));
    });
}
