//! Calls, and the choice of the one that can be a jump.

use super::Lowering;
use super::assign::{Assignment, Place};
use crate::ir::{Function, ParameterFlags, SymbolId, Type, Value, op, ty};
use crate::machine::{Pin, Pins, Register, RegisterSet, Role};
use crate::passes::conventions::called_function;
use crate::{Diagnostic, Result};

impl Lowering<'_> {
    /// The function that a call names, if it names one.
    fn callee(&self, call: Value) -> Option<SymbolId> {
        let body = &*self.out.body;
        body.as_symbol(body.operand(call, 0)).filter(|&id| self.cx.module.symbols[id].function().is_some())
    }

    /// The signature of a call, without its variadic arguments, and where its values go.
    fn assignment(&self, call: Value) -> Result<(Function, Assignment)> {
        let (mut called, _) = called_function(self.out.body, self.cx, call)?;
        let fixed = self.out.body.calls[self.out.body[call].aux as usize].fixed_arguments;
        called.parameters.truncate(fixed.map_or(usize::MAX, |count| count as usize));
        let assignment = Assignment::new(self.cx, &called, self.inputs, self.callee(call))?;
        Ok((called, assignment))
    }

    pub(super) fn find_tail_call(&self) -> Result<Option<Value>> {
        let (body, returns, mut found) = (&*self.out.body, self.returning_blocks(), None);
        for &block in &returns {
            let [.., call, ret] = body.blocks[block].insts[..] else { continue };
            if body[call].opcode != op::CALL || body.operands(ret).iter().any(|&value| value != call) {
                continue;
            }
            let (info, offset) = (&body.calls[body[call].aux as usize], body[call].origin.offset);
            if info.may_tail {
                match self.tail_call_obstacle(call, returns.len()).map_err(|error| error.or_at(offset))? {
                    None => found = Some(call),
                    Some(why) if info.must_tail => return Err(no_tail_call(why).or_at(offset)),
                    Some(_) => {}
                }
            }
        }
        Ok(found)
    }

    /// Why a call that a `ret` follows cannot be a jump.
    fn tail_call_obstacle(&self, call: Value, returns: usize) -> Result<Option<&'static str>> {
        let (body, function) = (&*self.out.body, self.cx.function);
        let (called, theirs) = self.assignment(call)?;
        let (rules, own_rules) = (self.cx.convention(called.convention)?, self.cx.convention(function.convention)?);
        let (callee, preserved) = (&body[body.operand(call, 0)], own_rules.preserved());
        let is_uniform = match callee.opcode {
            op::ARGUMENT => function.parameters[callee.aux as usize].attributes.flags.contains(ParameterFlags::IN_REG),
            _ => callee.is_leaf(),
        };
        let extension = |function: &Function| {
            function.result.attributes.flags & (ParameterFlags::SIGN_EXTEND | ParameterFlags::ZERO_EXTEND)
        };
        let mut registers = theirs.registers().chain(theirs.results.iter().flatten().copied());
        Ok(Some(if self.cx.is_kernel {
            "a kernel has no caller to return to"
        } else if returns > 1 {
            "the function has another `ret`"
        } else if !rules.allows_tail_calls || !own_rules.allows_tail_calls {
            "the calling convention has no tail calls"
        } else if !(preserved - rules.preserved()).is_empty() || registers.any(|register| preserved.contains(register))
        {
            "it would change registers that the function has to preserve"
        } else if theirs.results != self.own.results || !extension(&called).contains(extension(function)) {
            "the callee returns its result in another way"
        } else if !is_uniform {
            "the callee may differ between lanes"
        } else if called.variadic || theirs.stack_bytes > self.own.stack_bytes {
            "the callee's arguments need more of the stack than the function's own"
        } else if self.own.arguments.iter().any(|argument| argument.is_object()) {
            "the function has a `byval` parameter"
        } else {
            return Ok(None);
        }))
    }

    /// Gives the call's value, if anything can use it.
    pub(super) fn call(&mut self, inst: Value) -> Result<Option<Value>> {
        let ((called, assignment), is_tail) = (self.assignment(inst)?, self.tail_call == Some(inst));
        if !is_tail && self.out.body.calls[self.out.body[inst].aux as usize].must_tail {
            return Err(no_tail_call("no `ret` of its result follows it"));
        }
        let (rules, layout, result) = (self.cx.convention(called.convention)?, self.cx.layout, called.result.ty);
        let mut arguments = self.out.body.operands(inst)[1..=called.parameters.len()].to_vec();
        if called.variadic {
            arguments.push(self.pack_variadic(inst, called.parameters.len())?);
        }
        let in_memory = match assignment.results {
            Some(_) => None,
            None if is_tail => self.result_address,
            None => Some(self.stack_object(layout.size(result), layout.align(result))),
        };
        arguments.splice(..0, in_memory);

        let base = if is_tail { self.stack.base(self.makes_calls) } else { self.stack.stack_pointer.register() };
        let mut placed = self.place_arguments(&assignment, &arguments, base);
        if rules.has_hidden_inputs {
            let callee = self.callee(inst);
            placed.extend(self.inputs.passed(&mut self.out, callee));
        }
        let callee = self.out.body.operand(inst, 0);
        let callee = self.out.reinterpret(layout, callee, ty::I64);
        let callee_pin = if is_tail {
            Pin::At(self.stack.tail_callee.register(), 2)
        } else {
            Pin::In(self.cx.target.bank_for(false), 2)
        };
        let placed = placed.into_iter().map(|(register, value)| (self.pin(register, self.out.body.ty(value)), value));
        let (operands, values): (_, Vec<Value>) = [(callee_pin, callee)].into_iter().chain(placed).unzip();
        if is_tail {
            self.pinned(op::RET, Pins { role: Role::TailCall, operands, ..Pins::default() }, &[], &values);
            return Ok(None);
        }

        // A register that carries an argument has no room for anything else, even if the callee preserves it.
        let carriers: RegisterSet = assignment.registers().collect();
        let registers = assignment.results.unwrap_or_default();
        let banks = self.cx.target.tables.banks.iter();
        let all: RegisterSet = banks.flat_map(|bank| bank.first..bank.first + bank.count).map(Register).collect();
        let kept = rules.preserved() - self.stack.return_address.registers().chain(registers.iter().copied()).collect();
        let results = registers.iter().map(|&register| Pin::At(register, 1)).collect();
        let pins = Pins { role: Role::Call, results, operands, clobbers: (all - kept) | carriers };
        let words = self.pinned(op::PINNED, pins, &vec![ty::I32; registers.len()], &values);
        Ok(match in_memory {
            Some(address) => Some(self.out.load_at(result, address, 0, self.whole(result))),
            None => (result != Type::VOID).then(|| self.join(result, &words)),
        })
    }

    /// Stores what goes above `base`, and gives what goes in registers.
    fn place_arguments(&mut self, assignment: &Assignment, values: &[Value], base: Register) -> Vec<(Register, Value)> {
        let mut placed = Vec::new();
        for (argument, &value) in assignment.arguments.iter().zip(values) {
            let (attributes, mut words) = (&argument.parameter.attributes, Vec::new());
            if argument.is_object() {
                words.push(value)
            } else {
                self.split(value, attributes.flags, &mut words)
            }
            for (&place, word) in argument.places.iter().zip(words) {
                match place {
                    Place::Register(register) => placed.push((register, word)),
                    Place::Stack(offset) => {
                        let (address, access) = self.on_stack(base, offset);
                        if argument.is_object() {
                            let source = (word, attributes.align.unwrap_or_default());
                            self.copy((address, access.align()), source, self.cx.layout.size(attributes.pointee));
                        } else {
                            self.out.store_at(word, address, 0, access);
                        }
                    }
                }
            }
        }
        placed
    }
}

fn no_tail_call(why: &str) -> Diagnostic {
    Diagnostic::new(format!("this `musttail` call cannot be a tail call: {why}"))
}
