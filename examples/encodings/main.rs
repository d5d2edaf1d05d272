//! Checks that every described AMDGPU instruction, in each of its forms, encodes to the bytes that `llvm-mc-22` gives
//! for our own text of it.
//!
//!     cargo run --example encodings --features amdgpu [-- PROCESSOR[:64]...]
//!
//! `ONLY=TEXT` keeps the instructions with that text in their names.

mod cases;

use std::collections::{BTreeMap, HashMap};
use std::error::Error;
use std::path::Path;
use std::process::{Command, ExitCode};

use tdforge_codegen_core::ir::{Block, Opcode, SymbolId};
use tdforge_codegen_core::machine::encode::{Encoder, Names};
use tdforge_codegen_core::machine::{Function, Operand};
use tdforge_codegen_core::target::{Features, Subtarget};
use tdforge_generated::amdgpu::{TARGET, predicate};
use tdforge_tablegen::Loader;
use tdforge_tablegen::generator::Model;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ASSEMBLER: &str = "llvm-mc-22";
const PROCESSORS: [&str; 7] = ["gfx942", "gfx950", "gfx1100", "gfx1100:64", "gfx1151", "gfx1201", "gfx1201:64"];
/// How far each branch goes.
const DISTANCE: i64 = -1234;

struct Case {
    instruction: &'static str,
    text: String,
    bytes: Vec<u8>,
    may_be_refused: bool,
}

struct Placeholders;

impl Names for Placeholders {
    fn symbol(&self, _: SymbolId, out: &mut Vec<u8>) {
        out.extend_from_slice(b"somewhere");
    }

    fn label(&self, _: Block, out: &mut Vec<u8>) {
        out.extend_from_slice(DISTANCE.to_string().as_bytes());
    }
}

/// The first fault of each instruction.
type Faults = BTreeMap<&'static str, String>;

fn make_cases(model: &Model, target: &Subtarget, faults: &mut Faults) -> Vec<Case> {
    let encoder = Encoder { target, mask_units: if target.has(&[predicate::Wave64]) { 2 } else { 1 } };
    let (mut cases, only) = (Vec::new(), std::env::var("ONLY").unwrap_or_default());
    for (opcode, info) in (0..u16::MAX).filter_map(|number| Some((Opcode(number), target.instruction(Opcode(number))?)))
    {
        if !target.has(info.requires) || info.forms.is_empty() || !info.name.contains(&only) {
            continue;
        }
        let (inst, matched) = (Function::default().inst(opcode, &[], &[]), cases::matched_constants(model, info.name));
        let before = cases.len();
        for form in info.forms.iter().filter(|form| target.has(form.shape.requires)) {
            for (all, choice) in cases::operand_lists(encoder, info, form, &matched) {
                let Some(fit) = encoder.fit_form(info, form, &all, DISTANCE) else { continue };
                let (mut text, mut bytes) = (Vec::new(), Vec::new());
                encoder.write(&inst, &all, &fit, &Placeholders, &mut text);
                fit.append_to(&mut bytes);
                let text = String::from_utf8_lossy(&text).into_owned();
                let mut add = |text, may_be_refused| {
                    let (instruction, bytes) = (info.name, bytes.clone());
                    cases.push(Case { instruction, text, bytes, may_be_refused });
                };
                // If the assembler takes the bits of an inline constant, it must agree that they are that constant.
                if let (Some(float), Operand::Constant(bits)) = (choice.float, choice.operand) {
                    add(text.replacen(float, &bits.to_string(), 1), true);
                }
                add(text, choice.is_speculative);
            }
        }
        if cases.len() == before {
            faults.insert(info.name, "no form takes any operands".to_owned());
        }
    }
    cases
}

/// The bytes of each case, or the assembler's reason to refuse it.
fn assemble(processor: &str, is_wave64: bool, cases: &[Case]) -> Result<Vec<std::result::Result<Vec<u8>, String>>> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, cases.iter().flat_map(|case| [&case.text, "\n"]).collect::<String>())?;
    let output = Command::new(ASSEMBLER)
        .args(["-triple=amdgcn-amd-amdhsa", "-show-encoding", &format!("-mcpu={processor}")])
        .args(is_wave64.then_some("-mattr=+wavefrontsize64"))
        .arg(file.path())
        .output()
        .map_err(|error| format!("cannot run {ASSEMBLER}: {error}"))?;
    let (listing, messages) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
    let refusals: HashMap<usize, &str> = (messages.lines())
        .filter_map(|line| {
            let (place, message) = line.split_once(": error: ")?;
            Some((place.rsplit(':').nth(1)?.parse().ok()?, message))
        })
        .collect();
    let mut encodings = listing.lines().filter_map(|line| line.split_once("encoding: [")?.1.strip_suffix(']'));
    // A byte that awaits a relocation is shown as a letter.
    let byte = |text: &str| text.strip_prefix("0x").map_or(Ok(0), |digits| u8::from_str_radix(digits, 16));
    let answer = |line: usize| match refusals.get(&line) {
        Some(message) => Ok(Err((*message).to_owned())),
        None => {
            let bytes = encodings.next().ok_or_else(|| format!("{ASSEMBLER} stopped at line {line}"))?;
            Ok(Ok(bytes.split(',').map(byte).collect::<std::result::Result<_, _>>()?))
        }
    };
    (1..=cases.len()).map(answer).collect()
}

/// Returns whether all is well.
fn check(model: &Model, name: &str) -> Result<bool> {
    let (processor, is_wave64) = name.strip_suffix(":64").map_or((name, false), |processor| (processor, true));
    let mut features = Features::new(&TARGET, processor).map_err(|error| error.message().to_owned())?;
    if is_wave64 {
        features.set("wavefrontsize64", true).map_err(|error| error.message().to_owned())?;
    }
    let mut faults = Faults::new();
    let cases = make_cases(model, &Subtarget::new(features), &mut faults);
    let (mut equal, mut refused) = (0, 0);
    for (case, answer) in cases.iter().zip(assemble(processor, is_wave64, &cases)?) {
        let Case { instruction, text, bytes, .. } = case;
        match answer {
            Ok(theirs) if theirs == *bytes => equal += 1,
            Err(_) if case.may_be_refused => refused += 1,
            Ok(theirs) => {
                _ = faults.entry(instruction).or_insert(format!("`{text}` is {theirs:02x?}, not {bytes:02x?}"))
            }
            Err(message) => _ = faults.entry(instruction).or_insert(format!("`{text}`: {message}")),
        }
    }
    faults.iter().for_each(|(instruction, fault)| println!("{name}: {instruction}: {fault}"));
    let instructions = cases.chunk_by(|a, b| a.instruction == b.instruction).count();
    println!(
        "{name}: {instructions} instructions, {} faulty; {equal} cases equal, {refused} speculative ones refused",
        faults.len()
    );
    Ok(faults.is_empty() && equal > 0)
}

fn main() -> Result<ExitCode> {
    let folder = Path::new(tdforge_descriptions::DIR);
    let model = Model::new(&Loader::new().include_dir(folder).load(folder.join("amdgpu/amdgpu.td"))?)?;
    let named: Vec<String> = std::env::args().skip(1).collect();
    let names = if named.is_empty() { PROCESSORS.map(String::from).to_vec() } else { named };
    let results = names.iter().map(|name| check(&model, name)).collect::<Result<Vec<_>>>()?;
    Ok(if results.contains(&false) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
