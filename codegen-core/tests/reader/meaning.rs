//! What the text turns into, where a mistake that the reader and the printer share would not show in a round trip.

use tdforge_codegen_core::ir::{
    Block, Body, CondCode, Flags, Line, Metadata, Module, Node, Opcode, Ordering, Value, op, ty,
};

use crate::{TOUR, read};

fn body<'a>(module: &'a Module, name: &str) -> &'a Body {
    &module.bodies.iter().find(|(id, _)| *module.symbols[*id].name == *name.as_bytes()).unwrap().1
}

fn all(body: &Body, opcode: Opcode) -> Vec<Value> {
    body.insts().filter(|&inst| body[inst].opcode == opcode).collect()
}

/// The initializer of a variable: its node, and the `aux` of each operand.
fn constant(text: &str) -> (Node, Vec<u64>) {
    let module = read(&format!("@g = global {text}"));
    let value = module.symbols.values().next().unwrap().variable().unwrap().initializer.unwrap();
    let body = &module.constants;
    (body[value], body.operands(value).iter().map(|&operand| body[operand].aux).collect())
}

#[test]
fn literals_have_their_bits() {
    for (text, bits) in [
        ("i8 -1", 0xff),
        ("i8 300", 44),
        ("i32 1234567", 1_234_567),
        ("i32 12345678", 12_345_678),
        ("i64 18446744073709551615", u64::MAX),
        ("i64 -9223372036854775808", 1 << 63),
        ("i16 u0xABC", 0xabc),
        ("i16 s0x0F0", 0xfff0),
        ("float -2.5e+00", 0xc020_0000),
        ("float 0x36A0000000000000", 1),
        ("float 0x7FF4000000000000", 0x7fa0_0000),
        ("half 0xFFF8000000000000", 0xfe00),
        ("half 6.5504e4", 0x7bff),
        ("bfloat -1.0", 0xbf80),
        ("double 0.1", 0.1f64.to_bits()),
        ("ptr null", 0),
    ] {
        for padding in ["", ", align 1"] {
            let (node, _) = constant(&format!("{text}{padding}"));
            assert_eq!((node.opcode, node.aux), (op::IMM, bits), "{text}");
        }
    }
    assert_eq!(constant("i128 18446744073709551617").1, [1, 1]);
    assert_eq!(constant("i70 -2").1, [u64::MAX - 1, 0x3f]);
    assert_eq!(constant("fp128 0xL00000000000000013FFF000000000000").1, [1, 0x3fff << 48]);
}

#[test]
fn aggregates_have_one_form() {
    for (text, opcode) in [
        ("<2 x i32> <i32 0, i32 0>", op::ZERO_CONSTANT),
        ("[1 x float] [float -0.0]", op::AGGREGATE_CONSTANT),
        ("{ i8, ptr } { i8 undef, ptr poison }", op::UNDEF),
        ("[2 x i8] [i8 1, i8 0]", op::BYTES_CONSTANT),
        ("[2 x i8] c\"\\00\\00\"", op::ZERO_CONSTANT),
        ("[1 x ptr] [ptr @g]", op::AGGREGATE_CONSTANT),
        ("[1 x i64] [i64 ptrtoint (ptr @g to i64)]", op::BUILD_AGGREGATE),
    ] {
        assert_eq!(constant(text).0.opcode, opcode, "{text}");
    }
    assert_eq!(constant("<3 x i16> splat (i16 7)").1, [7; 3]);
}

#[test]
fn symbols_keep_the_order_of_their_declarations() {
    let module = read("@a = global ptr @c\n@b = global i8 0\n@c = global ptr @b");
    let names: Vec<_> = module.symbols.values().map(|symbol| &*symbol.name).collect();
    assert_eq!(names, [b"a", b"b", b"c"]);
    let initializer = module.symbols.values().next().unwrap().variable().unwrap().initializer.unwrap();
    assert_eq!(*module.symbol_of(&module.constants[initializer]).name, *b"c");
}

#[test]
fn constant_expressions_open_the_entry_block_once_each() {
    let module = read(TOUR);
    let body = body(&module, "memory");
    let opcodes: Vec<_> = body.insts().take(3).map(|inst| body[inst].opcode).collect();
    assert_eq!(opcodes, [op::ADDRSPACECAST, op::BUILD_VECTOR, op::ALLOCA]);
    assert_eq!(all(body, op::ADDRSPACECAST).len(), 1);
}

#[test]
fn phis_follow_the_predecessors() {
    let module = read(TOUR);
    let body = body(&module, "control");
    let done = Block::from_u32(1);
    assert_eq!(body.blocks[done].predecessors[..], [0, 0, 2].map(Block::from_u32));
    let operands: Vec<_> = body.operands(body.phis(done)[0]).iter().map(|&value| body.as_signed(value)).collect();
    assert_eq!(operands, [Some(5), Some(5), None]);
}

#[test]
fn comparisons_tell_signed_from_unsigned() {
    for (text, code) in [
        ("icmp slt i8 0, 1", CondCode::SETLT),
        ("icmp ult i8 0, 1", CondCode::SETULT),
        ("icmp ne ptr null, null", CondCode::SETNE),
        ("fcmp olt float 0.0, 1.0", CondCode::SETOLT),
        ("fcmp uno float 0.0, 1.0", CondCode::SETUO),
    ] {
        let module = read(&format!("define i1 @f() {{ %r = {text} ret i1 %r }}"));
        let body = body(&module, "f");
        assert_eq!(body.cond_code(all(body, op::SETCC)[0]), code);
    }
}

#[test]
fn accesses_keep_their_facts() {
    let module = read(TOUR);
    let body = body(&module, "memory");
    let (loads, stores) = (all(body, op::LOAD), all(body, op::STORE));
    let [plain, atomic, store] = [loads[0], loads[1], stores[0]].map(|inst| body[inst].access());
    assert!(plain.volatile() && plain.invariant() && plain.natural_align() && plain.space() == 1);
    assert_eq!((atomic.ordering(), &*module.scopes[usize::from(atomic.scope())]), (Ordering::Acquire, &b"block"[..]));
    assert!(store.nontemporal() && !store.natural_align() && store.align().bytes() == 2);
    assert_eq!(body.operands(stores[0]).iter().map(|&value| body.ty(value)).collect::<Vec<_>>(), [ty::PTR, ty::I32]);
    let exchange = body[all(body, op::CMPXCHG)[0]].access();
    assert_eq!((exchange.ordering(), exchange.failure_ordering()), (Ordering::AcqRel, Ordering::Acquire));
}

#[test]
fn inline_assembly_touches_memory_unless_it_says_otherwise() {
    let module = read(TOUR);
    let body = body(&module, "control");
    let facts = all(body, op::INLINE_ASM).into_iter().map(|inst| body[inst].asm());
    let facts: Vec<_> = facts.map(|asm| (asm.touches_memory(), asm.side_effects(), asm.convergent())).collect();
    assert_eq!(facts, [(false, false, true), (true, true, true), (true, false, false)]);
}

#[test]
fn an_intrinsic_needs_no_declaration() {
    let module = read("define void @f() { call float @llvm.sqrt(float 1.0) call half @llvm.sqrt(half 1.0) ret void }");
    assert_eq!(module.symbols.len(), 2);
    assert_eq!(all(body(&module, "f"), op::CALL).len(), 2);
}

#[test]
fn only_a_loop_that_forbids_unrolling_is_marked() {
    for (property, is_marked) in [
        ("!\"llvm.loop.unroll.disable\"", true),
        ("!\"llvm.loop.unroll.count\", i32 1", true),
        ("!\"llvm.loop.unroll.count\", i32 4", false),
        ("!\"llvm.loop.unroll.runtime.disable\"", false),
    ] {
        let function = "define void @f() { br label %l l: br label %l, !llvm.loop !0 }";
        let module = read(&format!("{function} !0 = distinct !{{!0, !1}} !1 = !{{{property}}}"));
        let body = body(&module, "f");
        let marks: Vec<_> = body.insts().map(|inst| body[inst].flags == Flags::NO_UNROLL).collect();
        assert_eq!(marks, [false, is_marked], "{property}");
    }
}

#[test]
fn lines_are_the_innermost_with_whole_paths() {
    let module = read(TOUR);
    let body = body(&module, "memory");
    let lines: Vec<_> =
        all(body, op::GETELEMENTPTR).iter().map(|&i| module.lines[body[i].origin.line as usize]).collect();
    assert_eq!(lines, [Line { file: 0, line: 3, column: 7 }, Line { file: 1, line: 40, column: 0 }]);
    assert_eq!(module.files, [b"/src/tour.c"[..].into(), b"/usr/helper.h"[..].into()]);
}

#[test]
fn named_metadata_is_read_as_trees() {
    use Metadata::{Int, Other, Symbol, Tuple};
    let module = read(TOUR);
    let string = |text: &str| Metadata::String(text.as_bytes().into());
    let memory = module.symbols.iter().find(|(_, symbol)| *symbol.name == *b"memory").unwrap().0;
    let expected = [
        Tuple(vec![Symbol(memory), string("kernel"), Int(1)]),
        Tuple(vec![Int(1), Int(-5_000_000_000), Other, Other, Tuple(vec![string("nested")])]),
        Tuple(vec![Other]),
    ];
    assert_eq!(module.named_metadata("annotations"), expected);
    assert!(module.named_metadata("llvm.dbg.cu").is_empty());
}
