//! Frames: the registers that they keep from the allocator, and the code of entries, calls and returns.
//!
//! A function's frame starts at the stack pointer that it is called with: its stack arguments, its objects, its spills,
//! and last the registers that it saves. Only a function that calls moves the stack pointer, and keeps the old one in the
//! frame pointer. Scalar registers are saved in the lanes of a vector register, which is itself saved with all lanes.
//! A kernel's frame starts at 0.

use super::{FixedRegister, Function, Inst, Operand, Pin, Pins, Register, RegisterSet, Role, Sequence};
use crate::ir::{Block, op};
use crate::target::Subtarget;
use crate::{Context, Result};

/// As the class of that name in `core/conventions.td`.
pub struct StackModel {
    pub stack_pointer: &'static FixedRegister,
    pub frame_pointer: &'static FixedRegister,
    pub return_address: &'static FixedRegister,
    pub tail_callee: &'static FixedRegister,
    pub align: u32,
    pub max_offset: u32,
    pub end: &'static Sequence,
    pub call: &'static Sequence,
    pub jump: &'static Sequence,
    pub copy: &'static Sequence,
    pub advance: &'static Sequence,
    pub all_lanes: &'static Sequence,
    pub active_lanes: &'static Sequence,
    pub save: &'static Sequence,
    pub restore: &'static Sequence,
    pub write_lane: &'static Sequence,
    pub read_lane: &'static Sequence,
}

impl StackModel {
    /// The register that holds the address of a function's frame.
    pub fn base(&self, makes_calls: bool) -> Register {
        if makes_calls { self.frame_pointer } else { self.stack_pointer }.register()
    }

    fn registers(&self) -> impl Iterator<Item = Register> {
        [self.stack_pointer, self.frame_pointer, self.return_address].into_iter().flat_map(FixedRegister::registers)
    }

    pub fn owns(&self, register: Register) -> bool {
        self.registers().any(|own| own == register)
    }
}

/// Whether a function makes a call that returns to it.
pub fn makes_calls(pins: &[Pins]) -> bool {
    pins.iter().any(|pins| pins.role == Role::Call)
}

/// The registers of the first per-lane bank.
fn vector_registers(target: &Subtarget) -> impl DoubleEndedIterator<Item = Register> + use<> {
    let bank = target.tables.banks[usize::from(target.bank_for(true).0)];
    (bank.first..bank.first + bank.count).map(Register)
}

fn is_scalar(target: &Subtarget, register: Register) -> bool {
    target.bank_of(register).is_some_and(|bank| !target.is_per_lane(bank))
}

fn lanes(function: &Function) -> usize {
    32 * usize::from(function.mask_units)
}

/// Tells the allocator what it must leave alone and what costs a save.
///
/// It keeps enough vector registers to hold every scalar that may have to be saved. [`run`] takes lower ones if it can.
pub fn reserve(function: &mut Function, cx: &Context, stack: &StackModel) -> Result<()> {
    let makes_calls = makes_calls(&function.pins);
    if makes_calls || !cx.is_kernel {
        stack.registers().for_each(|register| function.reserved.insert(register));
    }
    if !cx.is_kernel {
        let preserved = cx.convention(cx.function.convention)?.preserved();
        let scalars = (preserved | function.reserved).iter().filter(|&register| is_scalar(cx.target, register)).count();
        let holders = vector_registers(cx.target).rev().filter(|&register| preserved.contains(register));
        holders.take(scalars.div_ceil(lanes(function))).for_each(|register| function.reserved.insert(register));
        (function.preserved, function.frame.base) = (preserved - function.reserved, Some(stack.base(makes_calls)));
    }
    Ok(())
}

/// Replaces `entry`, `pinned` and `ret`. Needs assigned registers.
pub fn run(function: &mut Function, cx: &Context, stack: &StackModel) -> Result<()> {
    let makes_calls = makes_calls(&function.pins);
    let saves = if cx.is_kernel { None } else { Some(Saves::new(function, cx, stack, makes_calls)?) };
    if makes_calls {
        function.frame.size = function.frame.size.next_multiple_of(stack.align);
    }
    for block in function.blocks.keys() {
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        let is_pinned = |inst: &Inst| matches!(inst.opcode, op::ENTRY | op::PINNED | op::RET);
        let runs_off =
            function.blocks[block].successors.is_empty() && insts.last().is_none_or(|last| last.opcode != op::RET);
        if block == Block::ENTRY || runs_off || insts.iter().any(is_pinned) {
            let mut code = Code { function, target: cx.target, stack, out: Vec::with_capacity(insts.len() + 4) };
            match &saves {
                _ if block != Block::ENTRY => {}
                Some(saves) => code.prologue(saves),
                None if makes_calls => code.emit(stack.copy, &[code.stack_pointer(), code.frame_size()]),
                None => {}
            }
            for inst in insts {
                if is_pinned(&inst) { code.replace(&inst, saves.as_ref()) } else { code.out.push(inst) }
            }
            if runs_off {
                code.emit(stack.end, &[]);
            }
            insts = code.out;
        }
        function.blocks[block].insts = insts;
    }
    Ok(())
}

/// What a function that is not a kernel saves. The two lists of vector registers lie one after the other.
struct Saves {
    /// With all their lanes.
    whole: Vec<Register>,
    /// With the active lanes.
    vectors: Vec<Register>,
    /// Each scalar register, the vector register that keeps it, and the lane.
    scalars: Vec<(Register, Register, i64)>,
    /// Where in the frame the first one is.
    start: u32,
    makes_calls: bool,
}

impl Saves {
    /// Makes room for them in the frame.
    fn new(function: &mut Function, cx: &Context, stack: &StackModel, makes_calls: bool) -> Result<Saves> {
        let [mut written, mut named, mut clobbered, mut returned] = [RegisterSet::default(); 4];
        for inst in function.insts() {
            let add = |set: &mut RegisterSet, operands: &[Operand]| {
                operands.iter().flat_map(|operand| operand.registers()).for_each(|register| set.insert(register));
            };
            add(&mut named, function.all(inst));
            match inst.opcode {
                op::ENTRY => {}
                op::RET => add(&mut returned, function.operands(inst)),
                _ => add(&mut written, function.results(inst)),
            }
            if let Some(pins) = function.pins_of(inst) {
                clobbered = clobbered | pins.clobbers;
            }
        }
        let preserved = cx.convention(cx.function.convention)?.preserved() - stack.registers().collect();
        let changed = ((written | clobbered) & preserved) - returned - function.whole_wave;
        let (mut scalars, vectors): (Vec<_>, Vec<_>) =
            changed.iter().partition(|&register| is_scalar(cx.target, register));
        if makes_calls {
            scalars.extend([stack.frame_pointer, stack.return_address].into_iter().flat_map(FixedRegister::registers));
        }
        let taken = named | clobbered | function.whole_wave;
        // Inline assembly has no instructions, so a reserved register that it clobbers still serves.
        let is_free = |&register: &Register| {
            !taken.contains(register)
                || function.reserved.contains(register) && !(named | function.whole_wave).contains(register)
        };
        let holders: Vec<Register> =
            vector_registers(cx.target).filter(is_free).take(scalars.len().div_ceil(lanes(function))).collect();
        let places = holders.iter().flat_map(|&holder| (0..lanes(function) as i64).map(move |lane| (holder, lane)));
        let placed: Vec<_> =
            scalars.iter().zip(places).map(|(&scalar, (holder, lane))| (scalar, holder, lane)).collect();
        if placed.len() < scalars.len() {
            return Err(crate::Diagnostic::new("no vector register is left to save scalar registers in"));
        }
        let vectors = vectors.into_iter().filter(|register| !holders.contains(register)).collect::<Vec<_>>();
        let whole: Vec<Register> = function.whole_wave.iter().chain(holders).collect();
        let start = function.frame.size.next_multiple_of(4);
        function.frame.size = start + 4 * (whole.len() + vectors.len()) as u32;
        Ok(Saves { whole, vectors, scalars: placed, start, makes_calls })
    }
}

struct Code<'a> {
    function: &'a mut Function,
    target: &'a Subtarget,
    stack: &'a StackModel,
    out: Vec<Inst>,
}

impl Code<'_> {
    fn emit(&mut self, sequence: &Sequence, parameters: &[Operand]) {
        sequence.emit(self.function, self.target, &mut self.out, parameters);
    }

    fn stack_pointer(&self) -> Operand {
        self.stack.stack_pointer.register().into()
    }

    fn frame_size(&self) -> Operand {
        Operand::Constant(self.function.frame.size.into())
    }

    fn replace(&mut self, inst: &Inst, saves: Option<&Saves>) {
        let (pins, start) = (&self.function.pins[inst.aux as usize], self.out.len());
        let (role, mut claimed) = (pins.role, self.function.claimed);
        for pin in pins.results.iter().chain(&pins.operands) {
            if let Pin::At(first, len) = *pin {
                Operand::Physical { first, len }.registers().for_each(|register| claimed.insert(register));
            }
        }
        self.function.claimed = if role == Role::Assembly { claimed | pins.clobbers } else { claimed };
        match (role, saves) {
            (Role::Entry | Role::Assembly, _) => {}
            (Role::Call, _) => self.emit(self.stack.call, &[self.function.operands(inst)[0]]),
            (Role::Return | Role::TailCall, None) => self.emit(self.stack.end, &[]),
            (Role::Return | Role::TailCall, Some(saves)) => {
                self.epilogue(saves);
                let to = if role == Role::TailCall { self.stack.tail_callee } else { self.stack.return_address };
                self.emit(self.stack.jump, &[to.operand(self.function.mask_units)]);
            }
        }
        self.out[start..].iter_mut().for_each(|new| *new = new.at(inst.offset));
    }

    fn prologue(&mut self, saves: &Saves) {
        self.transfer(self.stack.save, saves);
        self.move_scalars(self.stack.write_lane, saves);
        if saves.makes_calls {
            self.emit(self.stack.copy, &[self.stack.frame_pointer.register().into(), self.stack_pointer()]);
            self.emit(self.stack.advance, &[self.stack_pointer(), self.frame_size()]);
        }
    }

    fn epilogue(&mut self, saves: &Saves) {
        if saves.makes_calls {
            self.emit(self.stack.copy, &[self.stack_pointer(), self.stack.frame_pointer.register().into()]);
        }
        self.move_scalars(self.stack.read_lane, saves);
        self.transfer(self.stack.restore, saves);
    }

    fn move_scalars(&mut self, sequence: &Sequence, saves: &Saves) {
        for &(scalar, holder, lane) in &saves.scalars {
            self.emit(sequence, &[holder.into(), scalar.into(), Operand::Constant(lane)]);
        }
    }

    /// Saves or restores the vector registers, while the stack pointer holds the address of the frame.
    fn transfer(&mut self, sequence: &Sequence, saves: &Saves) {
        let count = (saves.whole.len() + saves.vectors.len()) as u32;
        let is_far = count > 0 && saves.start + 4 * (count - 1) > self.stack.max_offset;
        let detour = if is_far { i64::from(saves.start) } else { 0 };
        if is_far {
            self.emit(self.stack.advance, &[self.stack_pointer(), Operand::Constant(detour)]);
        }
        let mut offsets = (i64::from(saves.start) - detour..).step_by(4);
        for (registers, all_lanes) in [(&saves.whole, !saves.whole.is_empty()), (&saves.vectors, false)] {
            if all_lanes {
                self.emit(self.stack.all_lanes, &[]);
            }
            for (&register, offset) in registers.iter().zip(&mut offsets) {
                self.emit(sequence, &[register.into(), self.stack_pointer(), Operand::Constant(offset)]);
            }
            if all_lanes {
                self.emit(self.stack.active_lanes, &[]);
            }
        }
        if is_far {
            self.emit(self.stack.advance, &[self.stack_pointer(), Operand::Constant(-detour)]);
        }
    }
}
