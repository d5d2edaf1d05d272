//! One node against the type profile of its description.

use cranelift_entity::EntityRef;

use crate::ir::{Body, Kind, Type, Types, Value, op, ty};
use crate::target::{NodeInfo, Properties, TypeSpec};
use crate::{Diagnostic, Result};

/// Checks the number and the types of an instruction's results and operands. Of a variadic node, only those that the
/// profile lists are checked.
pub fn profile(body: &Body, inst: Value, info: &NodeInfo, types: &Types) -> Result<()> {
    let error = |message: String| Err(Diagnostic::at(body[inst].origin.offset, message));
    let (name, operands) = (info.name, body.operands(inst));
    let counts = [("results", body.result_count(inst), info.results), ("operands", operands.len(), info.operands)];
    for (what, found, specs) in counts {
        if found < specs.len() || found > specs.len() && !info.properties.contains(Properties::VARIADIC) {
            return error(format!("the number of {what} of `{name}` must be {}, not {found}", specs.len()));
        }
    }
    let type_at = |position: usize| match position.checked_sub(info.results.len()) {
        Some(index) => body.ty(operands[index]),
        None => body.ty(Value::new(inst.index() + position)),
    };
    let place = |position: usize| match position.checked_sub(info.results.len()) {
        Some(index) => format!("operand {} of `{name}`", index + 1),
        None if info.results.len() == 1 => format!("the result of `{name}`"),
        None => format!("result {} of `{name}`", position + 1),
    };
    let is_lanewise = info.properties.contains(Properties::LANEWISE);
    for (position, spec) in info.results.iter().chain(info.operands).enumerate() {
        let found = type_at(position);
        let shown = types.display(found);
        match *spec {
            TypeSpec::SameAs(other) if found != type_at(other.into()) => {
                let expected = types.display(type_at(other.into()));
                return error(format!("{} has the type `{shown}`, where `{expected}` is expected", place(position)));
            }
            TypeSpec::OneOf(set) if !(allows(set, found) || is_lanewise && allows(set, found.element())) => {
                return error(format!("{} cannot have the type `{shown}`", place(position)));
            }
            _ => {}
        }
        let may_be_scalar = found == ty::TAG
            || matches!((body[inst].opcode, position), (op::SELECT, 1) | (op::IS_FPCLASS | op::FPOWI, 2));
        if is_lanewise && found.lanes() != type_at(0).lanes() && (found.is_vector() || !may_be_scalar) {
            let first = types.display(type_at(0));
            return error(format!(
                "{} has the type `{shown}`, whose lanes are not those of `{first}`",
                place(position)
            ));
        }
    }
    Ok(())
}

/// A set with every named float or vector also stands for the unnamed ones. If it has pointers too, it stands for any
/// value.
fn allows(set: &[Type], found: Type) -> bool {
    const VECTORS: [Type; 6] = [ty::V4I8, ty::V2I16, ty::V2I32, ty::V2F16, ty::V2BF16, ty::V2F32];
    set.contains(&found.described())
        || found.is_float() && [ty::F16, ty::BF16, ty::F32, ty::F64].iter().all(|float| set.contains(float))
        || VECTORS.iter().all(|vector| set.contains(vector))
            && (found.is_vector() || set.contains(&ty::PTR) && !matches!(found.kind(), Kind::Void | Kind::Tag))
}
