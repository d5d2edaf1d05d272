//! Nodes against their type profiles.

use tdforge_codegen_core::ir::{Body, Node, Opcode, Origin, Type, TypeDef, Types, op, ty};
use tdforge_codegen_core::target::{NodeInfo, Properties, TypeSpec};
use tdforge_codegen_core::verify;

const INTEGERS: &[Type] = &[ty::I1, ty::I32, ty::ODD_INT];
const VALUES: &[Type] = &[ty::I32, ty::V4I8, ty::V2I16, ty::V2I32, ty::V2F16, ty::V2BF16, ty::V2F32, ty::PTR];

/// The message about a node whose one result and operands have these types, or "".
fn check(opcode: Opcode, properties: Properties, specs: &'static [TypeSpec], found: &[Type], types: &Types) -> String {
    let info = NodeInfo {
        name: "n",
        properties,
        results: &specs[..1],
        operands: &specs[1..],
        key: &[],
        result_bits: 0,
        uniform_operands: &[],
    };
    let mut body = Body::default();
    let operands: Vec<_> = found[1..].iter().map(|&ty| body.undef(ty)).collect();
    let inst = body.add(Node::new(opcode, found[0], Origin::default()), &operands);
    verify::profile(&body, inst, &info, types).err().map(|error| error.message().to_owned()).unwrap_or_default()
}

#[test]
fn counts_and_types_must_fit() {
    const UNARY: &[TypeSpec] = &[TypeSpec::OneOf(INTEGERS), TypeSpec::SameAs(0)];
    let unary = |properties, found: &[Type]| check(op::ABS, properties, UNARY, found, &Types::default());
    let (plain, vector) = (Properties::empty(), Type::int(24).with_lanes(5));
    assert_eq!(unary(plain, &[Type::int(24); 2]), "");
    assert_eq!(unary(plain, &[ty::F32; 2]), "the result of `n` cannot have the type `float`");
    assert_eq!(unary(plain, &[ty::I32, ty::I1]), "operand 1 of `n` has the type `i1`, where `i32` is expected");
    assert_eq!(unary(plain, &[ty::I32; 3]), "the number of operands of `n` must be 1, not 2");
    assert_eq!(unary(plain, &[Type::VOID, ty::I32]), "the number of results of `n` must be 1, not 0");
    assert_eq!(unary(Properties::VARIADIC, &[ty::I32, ty::I32, ty::F32]), "");
    assert_eq!(unary(Properties::VARIADIC, &[ty::I32]), "the number of operands of `n` must be 1, not 0");
    assert_eq!(unary(Properties::LANEWISE, &[vector; 2]), "");
    assert_eq!(unary(plain, &[vector; 2]), "the result of `n` cannot have the type `<5 x i24>`");
}

#[test]
fn lanes_agree_except_in_a_condition() {
    const SELECT: &[TypeSpec] = &[TypeSpec::OneOf(VALUES), TypeSpec::OneOf(&[ty::I1]), TypeSpec::SameAs(0)];
    let mut types = Types::default();
    let array = types.intern(TypeDef::Array { element: ty::I8, count: 3 });
    let fits =
        |opcode, ty, condition| check(opcode, Properties::LANEWISE, SELECT, &[ty, condition, ty], &types).is_empty();
    let three = ty::F64.with_lanes(3);
    assert!(fits(op::SELECT, three, ty::I1) && fits(op::SELECT, three, ty::I1.with_lanes(3)));
    assert!(fits(op::SELECT, array, ty::I1));
    assert!(!fits(op::SELECT, three, ty::I1.with_lanes(2)));
    assert!(!fits(op::ADD, three, ty::I1));
}
