//! Checks that each atomic, volatile and nontemporal access and each fence gets cache bits, waits and cache controls
//! that are at least as strong as those of `llc-22`, for every ordering, scope and address space.
//!
//!     cargo run --example memory-model --features amdgpu
//!
//! A case is a function in which one operation stands between two markers, with a global load, a global store and an LDS
//! store under way. Between the markers both compilers must have the same cache controls and the same bits in the same
//! order, and wherever llc drains a counter we must have drained it too.

use std::collections::{BTreeSet, HashMap};
use std::error::Error;
use std::fmt::Write as _;
use std::process::{Command, ExitCode};

use tdforge::{FileType, Request};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const REFERENCE: &str = "llc-22";
const TRIPLE: &str = "amdgcn-amd-amdhsa";
const PROCESSORS: [(&str, &str); 6] = [
    ("gfx942", "-tgsplit"),
    ("gfx942", "+tgsplit"),
    ("gfx1100", "-cumode"),
    ("gfx1100", "+cumode"),
    ("gfx1201", "-cumode"),
    ("gfx1201", "+cumode"),
];
const SCOPES: [&str; 6] = ["", "agent", "cluster", "workgroup", "wavefront", "singlethread"];
const ORDERINGS: [&str; 5] = ["monotonic", "acquire", "release", "acq_rel", "seq_cst"];

fn operations() -> Vec<String> {
    let mut all = Vec::new();
    let one_space = SCOPES.map(|scope| format!("{scope}-one-as").trim_start_matches('-').to_owned());
    for scope in SCOPES.map(str::to_owned).iter().chain(&one_space) {
        for ordering in ORDERINGS {
            let how = format!("syncscope(\"{scope}\") {ordering}");
            for pointer in ["ptr %flat", "ptr addrspace(1) %global", "ptr addrspace(3) %local"] {
                if !matches!(ordering, "release" | "acq_rel") {
                    all.push(format!("%old = load atomic i32, {pointer} {how}, align 4"));
                }
                if !matches!(ordering, "acquire" | "acq_rel") {
                    all.push(format!("store atomic i32 %value, {pointer} {how}, align 4"));
                }
                all.push(format!("%old = atomicrmw xchg {pointer}, i32 %value {how}"));
                all.push(format!("%unused = atomicrmw add {pointer}, i32 %value {how}"));
                all.push(format!("%pair = cmpxchg {pointer}, i32 %value, i32 %other {how} monotonic"));
            }
            if ordering != "monotonic" {
                all.extend([format!("fence {how}"), format!("fence {how}, !mmra !1")]);
            }
        }
    }
    for pointer in ["ptr %flat", "ptr addrspace(1) %global", "ptr addrspace(3) %local"] {
        for (word, note) in [("volatile", ""), ("", ", !nontemporal !0"), ("volatile", ", !nontemporal !0")] {
            all.push(format!("%old = load {word} i32, {pointer}{note}"));
            all.push(format!("store {word} i32 %value, {pointer}{note}"));
        }
    }
    all
}

fn module(operations: &[String]) -> Result<String> {
    let mut text = format!("target triple = \"{TRIPLE}\"\n");
    for (index, operation) in operations.iter().enumerate() {
        let old = match operation.split(' ').next() {
            Some("%old") => "",
            Some("%pair") => "%old = extractvalue {i32, i1} %pair, 0",
            _ => "%old = add i32 %value, 1",
        };
        writeln!(
            text,
            "define i32 @case{index}(ptr %flat, ptr addrspace(1) %global, ptr addrspace(3) %local, i32 %value, i32 %other,
                                     ptr addrspace(1) %from, ptr addrspace(1) %to, ptr addrspace(3) %shared) {{
               %early = load i32, ptr addrspace(1) %from
               store i32 %value, ptr addrspace(1) %to
               store i32 %value, ptr addrspace(3) %shared
               call void @llvm.amdgcn.s.sleep(i32 1)
               {operation}
               call void @llvm.amdgcn.s.sleep(i32 2)
               {old}
               %sum = xor i32 %old, %early
               ret i32 %sum
             }}"
        )?;
    }
    Ok(text + "declare void @llvm.amdgcn.s.sleep(i32)\n!0 = !{i32 1}\n!1 = !{!\"amdgpu-synchronize-as\", !\"local\"}\n")
}

/// An instruction that touches memory or a cache, with the counters that were drained since the one before. The last
/// step of a case has no instruction.
#[derive(Debug, Default)]
struct Step {
    drained: BTreeSet<&'static str>,
    instruction: String,
}

/// The counters that a wait drains. `kmcnt` and the counters of graphics have nothing under way here.
fn drained(mnemonic: &str, operands: &str, is_gfx9: bool) -> Vec<&'static str> {
    let number =
        operands.trim_start_matches("null, ").strip_prefix("0x").and_then(|hex| u16::from_str_radix(hex, 16).ok());
    let is_zero = |mask: u16, name: &str| number.map_or(operands.contains(name), |number| number & mask == 0);
    let counters: &[(&str, u16, &str)] = match mnemonic {
        "s_waitcnt" if is_gfx9 => &[("load", 0xc00f, "vmcnt(0)"), ("local", 0xf00, "lgkmcnt(0)")],
        "s_waitcnt" => &[("load", 0xfc00, "vmcnt(0)"), ("local", 0x3f0, "lgkmcnt(0)")],
        "s_waitcnt_vscnt" | "s_wait_storecnt" => &[("store", 0x3f, "?")],
        "s_wait_loadcnt" => &[("load", 0x3f, "?")],
        "s_wait_dscnt" => &[("local", 0x3f, "?")],
        "s_wait_loadcnt_dscnt" => &[("load", 0x3f00, "?"), ("local", 0x3f, "?")],
        "s_wait_storecnt_dscnt" => &[("store", 0x3f00, "?"), ("local", 0x3f, "?")],
        _ => &[],
    };
    counters.iter().filter(|row| is_zero(row.1, row.2)).map(|row| row.0).collect()
}

/// The steps between the markers of each case.
fn cases(assembly: &str, is_gfx9: bool) -> HashMap<usize, Vec<Step>> {
    let (mut all, mut index, mut steps) = (HashMap::new(), 0, None::<Vec<Step>>);
    for line in assembly.lines().map(|line| line.split(';').next().unwrap_or_default().trim()) {
        let (mnemonic, operands) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        let label = line.strip_prefix("case").and_then(|rest| rest.strip_suffix(':')?.parse().ok());
        index = label.unwrap_or(index);
        match (mnemonic, operands, steps.as_mut()) {
            ("s_sleep", "1", _) => steps = Some(vec![Step::default()]),
            ("s_sleep", "2", _) => all.extend(steps.take().map(|steps| (index, steps))),
            (.., Some(steps)) => {
                let step = steps.last_mut().expect("a case begins with a step");
                step.drained.extend(drained(mnemonic, operands, is_gfx9));
                if ["flat_", "global_", "buffer_", "ds_"].iter().any(|prefix| mnemonic.starts_with(prefix)) {
                    let is_bit = |word: &&str| {
                        ["sc0", "sc1", "nt", "glc", "slc", "dlc"].contains(word)
                            || word.starts_with("th:")
                            || word.starts_with("scope:")
                    };
                    step.instruction =
                        operands.split(' ').filter(is_bit).fold(mnemonic.to_owned(), |text, bit| text + " " + bit);
                    steps.push(Step::default());
                }
            }
            _ => {}
        }
    }
    all
}

fn is_as_strong(ours: &[Step], theirs: &[Step]) -> bool {
    let mut so_far = BTreeSet::new();
    ours.len() == theirs.len()
        && ours.iter().zip(theirs).all(|(ours, theirs)| {
            so_far.extend(ours.drained.iter().copied());
            let holds = ours.instruction == theirs.instruction && so_far.is_superset(&theirs.drained);
            // Only an invalidation leaves nothing to wait for.
            if !ours.instruction.contains("_inv") {
                so_far.clear();
            }
            holds
        })
}

fn main() -> Result<ExitCode> {
    let operations = operations();
    let (source, folder) = (module(&operations)?, tempfile::tempdir()?);
    let path = folder.path().join("cases.ll");
    std::fs::write(&path, &source)?;
    let mut weaker = 0;
    for (processor, feature) in PROCESSORS {
        let flags = [format!("-mcpu={processor}"), format!("-mattr={feature}")];
        let mut command = Command::new(REFERENCE);
        command.args(flags).args(["-amdgpu-atomic-optimizer-strategy=None", "-o", "-"]).arg(&path);
        let reference = command.output().map_err(|error| format!("{REFERENCE}: {error}"))?;
        if !reference.status.success() {
            return Err(format!("{REFERENCE}: {}", String::from_utf8_lossy(&reference.stderr)).into());
        }
        let request = Request {
            processor: Some(processor.to_owned()),
            features: vec![feature.to_owned()],
            file_type: Some(FileType::Assembly),
            ..Request::default()
        };
        let own = tdforge::compile(source.as_bytes(), &request)?.bytes;
        let [ours, theirs] =
            [own, reference.stdout].map(|text| cases(&String::from_utf8_lossy(&text), processor == "gfx942"));
        let before = weaker;
        for (index, operation) in operations.iter().enumerate() {
            let (ours, theirs) = ours.get(&index).zip(theirs.get(&index)).ok_or("a case lacks its markers")?;
            if !is_as_strong(ours, theirs) {
                println!("{processor} {feature}: {operation}\n  ours: {ours:?}\n  llc's: {theirs:?}");
                weaker += 1;
            }
        }
        println!("{processor} {feature}: {} cases, {} weaker than llc's", operations.len(), weaker - before);
    }
    Ok(if weaker == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
