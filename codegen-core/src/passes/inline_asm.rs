//! The constraints of inline assembly, and the conversion of its operands to the types that those name.

use smallvec::SmallVec;

use crate::ir::{Builder, InlineAsm, Kind, Type, TypeDef, Value, display_string, op};
use crate::{Context, Diagnostic, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constraint {
    /// A result in a register that holds this type.
    Output(Type),
    Input(Type),
    /// An input that starts out in the register of the output at this position.
    Tied(usize),
    Immediate,
}

/// The constraint of each output and then each input. `$N` in the text counts in the same way.
pub fn constraints(asm: &InlineAsm, cx: &Context) -> Result<SmallVec<[Constraint; 8]>> {
    let mut parsed = SmallVec::<[Constraint; 8]>::new();
    for text in asm.constraints.split(|&byte| byte == b',').filter(|text| !matches!(text.first(), None | Some(b'~'))) {
        let register = |letter: &[u8]| {
            let mut known = cx.target.tables.asm_constraints.iter();
            known.find(|entry| entry.0.as_bytes() == letter).map(|entry| entry.1)
        };
        let constraint = match text {
            [b'=', b'&', letter @ ..] | [b'=', letter @ ..] => register(letter)
                .map(Constraint::Output)
                .filter(|_| matches!(parsed.last(), None | Some(Constraint::Output(_)))),
            b"i" | b"n" => Some(Constraint::Immediate),
            [b'0'..=b'9', ..] => (str::from_utf8(text).ok().and_then(|text| text.parse().ok()))
                .filter(|&output: &usize| matches!(parsed.get(output), Some(Constraint::Output(_))))
                .map(Constraint::Tied),
            letter => register(letter).map(Constraint::Input),
        };
        let unknown =
            || Diagnostic::new(format!("the inline assembly constraint {} is not supported", display_string(text)));
        parsed.push(constraint.ok_or_else(unknown)?);
    }
    Ok(parsed)
}

/// Appends `inst` with one result for each output, and returns what stands for its old result.
pub(super) fn lower(out: &mut Builder, cx: &Context, inst: Value) -> Result<Option<Value>> {
    let node = out.body[inst];
    let constraints = constraints(&out.body.asms[node.asm().index() as usize], cx)?;
    let fields = match cx.module.types.get(node.ty) {
        Some(TypeDef::Struct { fields, .. }) => &fields[..],
        _ if node.ty == Type::VOID => &[],
        _ => std::slice::from_ref(&node.ty),
    };
    let mut operands = SmallVec::<[Value; 8]>::from_slice(out.body.operands(inst));
    let output_count = constraints.iter().take_while(|constraint| matches!(constraint, Constraint::Output(_))).count();
    if (output_count, constraints.len() - output_count) != (fields.len(), operands.len()) {
        return Err(Diagnostic::new("the constraints do not match the operands and results of the inline assembly"));
    }

    let mut results = SmallVec::<[Type; 8]>::new();
    for (index, &constraint) in constraints.iter().enumerate() {
        let operand = index.checked_sub(output_count).map(|input| operands[input]);
        let ty = operand.map_or_else(|| fields[index], |operand| out.body.ty(operand));
        let register = match constraint {
            Constraint::Output(wanted) | Constraint::Input(wanted) => register_type(cx, ty, wanted)?,
            Constraint::Tied(output) => register_type(cx, ty, results[output])?,
            Constraint::Immediate => {
                let number = operand.and_then(|operand| out.body.as_signed(operand)).filter(|_| ty.is_int());
                let number =
                    number.ok_or_else(|| Diagnostic::new("an `i` or `n` operand must be an integer constant"))?;
                operands[index - output_count] =
                    out.body.imm(Type::int(64), (if ty.bits() == 1 { -number } else { number }) as u64);
                continue;
            }
        };
        match operand {
            Some(operand) => operands[index - output_count] = convert(out, cx, operand, register),
            None => results.push(register),
        }
    }

    let lowered = out.body.add_with_results(node, &results, &operands);
    out.keep(lowered);
    let values: SmallVec<[Value; 8]> =
        out.body.results(lowered).zip(fields).map(|(result, &ty)| convert(out, cx, result, ty)).collect();
    Ok(if node.ty.is_interned() {
        Some(out.inst(op::BUILD_AGGREGATE, node.ty, &values))
    } else {
        values.first().copied()
    })
}

/// The type in which a value of the type `ty` is held for a constraint that names `wanted`.
fn register_type(cx: &Context, ty: Type, wanted: Type) -> Result<Type> {
    let flat = cx.layout.flatten(ty);
    if cx.target.class_of(flat) == cx.target.class_of(wanted) {
        Ok(flat)
    } else if flat.is_int()
        || cx.layout.is_sized(ty) && !ty.is_interned() && ty.kind() != Kind::Pointer && ty.bits() <= wanted.bits()
    {
        Ok(Type::int(wanted.bits()))
    } else {
        let ty = cx.module.types.display(ty);
        Err(Diagnostic::new(format!("a value of type {ty} does not fit the register that its constraint names")))
    }
}

fn convert(out: &mut Builder, cx: &Context, mut value: Value, to: Type) -> Value {
    let from = out.body.ty(value);
    if from == to {
        return value;
    }
    let [from_bits, to_bits] = [from, to].map(|ty| Type::int(cx.layout.flatten(ty).bits()));
    value = if from.is_pointer() { out.inst(op::PTRTOINT, from_bits, &[value]) } else { out.bitcast(value, from_bits) };
    value = out.resize(value, to_bits, op::ZEXT);
    if to.is_pointer() { out.inst(op::INTTOPTR, to, &[value]) } else { out.bitcast(value, to) }
}
