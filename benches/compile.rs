//! The time of `tdforge::compile`, from text to text, in process.
//!
//! The made-up modules come in two sizes, so that time which grows faster than the input shows. Set `KERNELS` to a
//! folder to also time each `.ll` file in it.

use std::fmt::Write;
use std::fs;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use tdforge::Request;

const SAXPY: &str = include_str!("../examples/saxpy.ll");

/// One block that adds up `steps` products, as an unrolled matrix product does.
fn unrolled(steps: usize) -> String {
    let mut text = "define ptx_kernel void @f(ptr noalias readonly %in, ptr %out, float %sum0) {\n".to_owned();
    for (n, next) in (0..steps).zip(1..) {
        writeln!(text, "  %p{n} = getelementptr inbounds float, ptr %in, i64 {n}").unwrap();
        writeln!(text, "  %x{n} = load float, ptr %p{n}, align {}", if n % 4 == 0 { 16 } else { 4 }).unwrap();
        writeln!(text, "  %y{n} = fmul contract float %x{n}, %x{n}").unwrap();
        writeln!(text, "  %sum{next} = fadd contract float %sum{n}, %y{n}").unwrap();
    }
    text + &format!("  store float %sum{steps}, ptr %out\n  ret void\n}}\n")
}

/// A chain of `steps` conditional updates, each with its own blocks.
fn branches(steps: usize) -> String {
    let mut text = "define ptx_kernel void @f(ptr %out, i32 %x0) {\njoin0:\n".to_owned();
    for (n, next) in (0..steps).zip(1..) {
        writeln!(text, "  %c{n} = icmp ult i32 %x{n}, {next}\n  br i1 %c{n}, label %then{n}, label %join{next}")
            .unwrap();
        writeln!(text, "then{n}:\n  %y{n} = mul i32 %x{n}, 77\n  br label %join{next}").unwrap();
        writeln!(text, "join{next}:\n  %x{next} = phi i32 [ %x{n}, %join{n} ], [ %y{n}, %then{n} ]").unwrap();
    }
    text + &format!("  store i32 %x{steps}, ptr %out\n  ret void\n}}\n")
}

fn modules() -> Vec<(String, String)> {
    let mut modules = vec![("saxpy".to_owned(), SAXPY.to_owned())];
    for steps in [100, 10_000] {
        modules.push((format!("unrolled/{steps}"), unrolled(steps)));
        modules.push((format!("branches/{steps}"), branches(steps)));
    }
    for entry in std::env::var_os("KERNELS").into_iter().flat_map(|folder| fs::read_dir(folder).unwrap()) {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "ll") {
            modules.push((path.file_stem().unwrap().display().to_string(), fs::read_to_string(&path).unwrap()));
        }
    }
    modules
}

fn compile(criterion: &mut Criterion) {
    let request = Request { processor: Some("sm_90a".to_owned()), ..Request::default() };
    let mut group = criterion.benchmark_group("ptx");
    for (name, text) in modules() {
        let instructions = text.lines().filter(|line| line.starts_with("  ")).count();
        group.throughput(Throughput::Elements(instructions as u64));
        group.bench_function(name, |bencher| bencher.iter(|| tdforge::compile(text.as_bytes(), &request).unwrap()));
    }
}

criterion_group!(benches, compile);
criterion_main!(benches);
