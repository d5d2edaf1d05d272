//! Random control flow, irreducible too: each lane of a wave must do what it would do alone.

mod compile;
mod program;
mod wave;

use fastrand::Rng;
use tdforge_codegen_core::ir::{DataLayout, Flags, op};
use tdforge_codegen_core::machine::{self, Function};
use tdforge_codegen_core::passes::{structurize, uniformity};
use tdforge_codegen_core::pipeline::Subject;
use tdforge_codegen_core::target::{Features, Subtarget};
use tdforge_codegen_core::{Context, Options, Unit, llvm};
use tdforge_generated::amdgpu::{TARGET, data, node};

use program::Program;
use wave::{LANES, Wave};

const SEEDS: u64 = 500;

/// Checks the programs of the seeds, and shows `inspect` each one's function with exec masks and its wave.
fn check(has_lanes: bool, has_cycles: bool, inspect: impl Fn(&Function, &Wave)) {
    let module = llvm::read(b"define void @f() { ret void }").unwrap();
    let target = Subtarget::new(Features::new(&TARGET, "gfx1100").unwrap());
    let layout = DataLayout::parse(TARGET.data_layout).unwrap();
    let symbol = &module.symbols[module.bodies[0].0];
    let unit = Unit { module: &module, layout: &layout, target: &target, options: &Options::default() };
    let cx = unit.context(symbol, symbol.function().unwrap()).unwrap();
    let seeds = std::env::var("TDFORGE_SEEDS").map_or(SEEDS, |count| count.parse().unwrap());
    let run = (0..seeds).filter(|&seed| {
        let mut rng = Rng::with_seed(seed);
        let program = Program::random(&mut rng, has_lanes, has_cycles);
        let attempt = std::panic::AssertUnwindSafe(|| check_program(&program, &cx, &mut rng, &inspect));
        std::panic::catch_unwind(attempt).unwrap_or_else(|_| panic!("the seed {seed} fails"))
    });
    assert!(run.count() as u64 > seeds / 2, "too few programs end");
}

/// Tells whether any lane ends, so that the program could run.
fn check_program(program: &Program, cx: &Context, rng: &mut Rng, inspect: impl Fn(&Function, &Wave)) -> bool {
    let verify = |subject: &dyn Subject| {
        subject.verify(cx).unwrap_or_else(|error| panic!("{}\n{}", error.message(), subject.print(cx)));
    };
    let mut body = compile::build(program, cx.target);
    structurize::run(&mut body, cx).unwrap();
    uniformity::run(&mut body, cx, node::READ_FIRST_LANE).unwrap();
    for inst in body.insts().collect::<Vec<_>>() {
        if matches!(body[inst].opcode, op::ADD | op::MUL) && rng.u32(..8) == 0 {
            body[inst].flags.insert(Flags::PER_LANE);
        }
    }
    let operations = compile::select(&mut body, cx.target);
    verify(&body);
    let mut function = machine::lower::run(&mut body, cx, 1).unwrap();
    machine::exec::run(&mut function, cx.target, &data::mask_instructions::Masks);
    verify(&function);

    let expected: [_; LANES] = std::array::from_fn(|lane| program.run(lane as u32).filter(|_| rng.u32(..8) > 0));
    let exec = (0..LANES).filter(|&lane| expected[lane].is_some()).fold(0, |mask, lane| mask | 1 << lane);
    if exec == 0 {
        return false;
    }
    let expected = expected.map(Option::unwrap_or_default);
    let wave = Wave::run(&function, cx.target, &operations, exec);
    assert_eq!(wave.shown, expected, "{}", function.print(cx));
    inspect(&function, &wave);

    compile::allocate(&mut function, cx.target, &operations);
    machine::layout::run(&mut function, cx.target, &data::mask_instructions::Masks);
    verify(&function);
    assert_eq!(Wave::run(&function, cx.target, &operations, exec).shown, expected, "{}", function.print(cx));
    true
}

#[test]
fn each_lane_follows_its_own_path() {
    check(true, true, |_, _| {});
}

#[test]
fn lanes_meet_at_every_join() {
    check(true, false, |_, wave| {
        assert!((0..wave.stores.len()).all(|index| !wave.stores[..index].contains(&wave.stores[index])));
    });
}

#[test]
fn uniform_branches_leave_the_exec_mask_alone() {
    check(false, true, |function, _| assert!(function.blocks.values().all(|block| block.has_lanes)));
}
