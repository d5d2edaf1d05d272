//! What one kernel asks of a launch: the memory of its arguments, and the registers at its entry.

use std::ops::Range;

use tdforge_codegen_core::ir::{Function, Metadata, ParameterFlags};
use tdforge_codegen_core::machine::Register;
use tdforge_codegen_core::passes::register_conventions::launch::{self, Argument, Segment};
use tdforge_codegen_core::{Diagnostic, Result, Unit};
use tdforge_generated::amdgpu::data::{CodeObjectVersion, EntryValue, LaunchLimits, entry_value};
use tdforge_generated::amdgpu::predicate;

use super::needs::{Needs, entry_values};

const LARGEST_GROUP: u32 = 1024;
const HIDDEN_ALIGN: u64 = 8;

/// What a function's attributes and metadata say about the size of its workgroups.
#[derive(Clone, Copy)]
pub struct GroupSize {
    pub most: u32,
    pub required: Option<[u32; 3]>,
}

impl GroupSize {
    pub fn of(function: &Function) -> Result<GroupSize> {
        let most = match numbers(function, "amdgpu-flat-work-group-size")?[..] {
            [least, most] if 1 <= least && least <= most && most <= LARGEST_GROUP => most,
            [] | [_, _] => LARGEST_GROUP,
            _ => return Err(Diagnostic::new("`amdgpu-flat-work-group-size` must have two numbers")),
        };
        Ok(GroupSize { most, required: triple(function, "reqd_work_group_size") })
    }

    /// The largest id of a work-item on an axis.
    pub fn last_item(self, axis: usize) -> u32 {
        self.required.map_or(self.most, |sizes| sizes[axis]).clamp(1, LARGEST_GROUP) - 1
    }
}

/// The numbers that an attribute lists, or none if the function lacks it.
pub fn numbers(function: &Function, attribute: &str) -> Result<Vec<u32>> {
    let Some(text) = function.attributes.strings.get(attribute) else { return Ok(Vec::new()) };
    let numbers: Option<Vec<u32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    numbers.ok_or_else(|| Diagnostic::new(format!("`{attribute}` must list numbers, and is `{}`", text.escape_debug())))
}

/// The three numbers of an attachment.
pub fn triple(function: &Function, kind: &str) -> Option<[u32; 3]> {
    match *function.attachment(kind) {
        [Metadata::Int(x), Metadata::Int(y), Metadata::Int(z)] => Some([x, y, z].map(|number| number as u32)),
        _ => None,
    }
}

pub struct KernelPlan {
    pub group: GroupSize,
    pub arguments: Vec<Argument>,
    /// Where the hidden arguments are. Without any it is empty.
    pub hidden: Range<u64>,
    pub segment_bytes: u64,
    /// What the launch gives, each with its register unless the kernel has none for it.
    pub values: Vec<(&'static EntryValue, Option<Register>)>,
    /// The SGPRs that hold the first words of the arguments.
    pub preloaded: Range<u16>,
    pub user_sgprs: u16,
    /// Those and the system ones.
    pub sgprs: u16,
}

impl KernelPlan {
    pub fn new(
        unit: &Unit,
        function: &Function,
        needs: Needs,
        version: &CodeObjectVersion,
        limits: &LaunchLimits,
    ) -> Result<KernelPlan> {
        let (group, arguments) = (GroupSize::of(function)?, launch::layout(unit, function)?);
        let end = arguments.last().map_or(0, |last| last.offset + last.size);
        let hidden_bytes = match numbers(function, "amdgpu-implicitarg-num-bytes")?[..] {
            _ if !needs.has(&entry_value::HIDDEN_POINTER) => 0,
            [bytes, ..] => bytes.into(),
            [] => version.hidden_bytes as u64,
        };
        let hidden = end.next_multiple_of(HIDDEN_ALIGN)..end.next_multiple_of(HIDDEN_ALIGN) + hidden_bytes;
        let segment_bytes = if hidden.is_empty() { end } else { hidden.end }.next_multiple_of(4);
        if segment_bytes > u32::MAX.into() {
            return Err(Diagnostic::new("the kernel's arguments are too large"));
        }

        let is_wanted = |value: &&EntryValue| match value.item_axis {
            _ if std::ptr::eq(*value, &entry_value::KERNARG_POINTER) && segment_bytes != 0 => true,
            &[axis] => needs.has(value) && group.last_item(axis as usize) != 0,
            _ => needs.has(value) || value.is_always_on,
        };
        let wanted: Vec<_> =
            entry_values(unit.target).filter(|value| !value.field.is_empty()).filter(is_wanted).collect();
        let (users, others): (Vec<_>, Vec<_>) = wanted.into_iter().partition(|value| value.is_user);
        let mut values: Vec<_> =
            users.iter().zip((0..).step_by(2)).map(|(&value, at)| (value, Some(Register(at)))).collect();
        let first = 2 * users.len() as u16;
        let preloaded = first..first + preloaded_words(unit, function, &arguments, limits.user_sgprs as u16 - first);

        let systems = others.iter().filter(|value| value.is_system).count() as u16;
        let least =
            if unit.target.has(&[predicate::HasUserSgprBug, predicate::Wave32]) { limits.user_sgprs as u16 } else { 0 };
        let user_sgprs = preloaded.end.max(least.saturating_sub(systems));
        let mut next = user_sgprs..;
        for value in others {
            let register = if value.is_system { next.next() } else { value.in_kernels.first().map(|&at| at as u16) };
            values.push((value, register.map(Register)));
        }
        Ok(KernelPlan { group, arguments, hidden, segment_bytes, values, preloaded, user_sgprs, sgprs: next.start })
    }

    pub fn register(&self, value: &EntryValue) -> Option<Register> {
        self.values.iter().find(|given| std::ptr::eq(given.0, value))?.1
    }

    pub fn segment(&self) -> Option<Segment> {
        let address = self.register(&entry_value::KERNARG_POINTER)?;
        Some(Segment { address, words: (self.segment_bytes / 4) as usize, preloaded: self.preloaded.clone() })
    }
}

/// The words that hold the leading `inreg` arguments, as far as whole arguments fit in `room` registers.
fn preloaded_words(unit: &Unit, function: &Function, arguments: &[Argument], room: u16) -> u16 {
    if !unit.target.has(&[predicate::HasKernargPreload]) {
        return 0;
    }
    let leading = function.parameters.iter().zip(arguments).take_while(|(parameter, _)| {
        parameter.attributes.flags & (ParameterFlags::IN_REG | ParameterFlags::BY_REF) == ParameterFlags::IN_REG
    });
    let ends = leading.map(|(_, argument)| (argument.offset + argument.size).div_ceil(4));
    ends.take_while(|&end| end <= room.into()).last().unwrap_or(0) as u16
}
