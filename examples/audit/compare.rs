//! Finds what LLVM's passes have added to machine IR.
//!
//! They merge and repeat waits that are there, so all that stands between two other instructions is compared as a whole.

use std::collections::BTreeMap;

use crate::Result;
use crate::listing::Function;
use crate::mir::SEPARATOR;

/// Counters, and the bits of an instruction's constant that hold their counts.
type Fields = &'static [(&'static str, u16)];

fn fields(name: &str, cpu: &str) -> Option<Fields> {
    Some(match name {
        "S_WAITCNT" if cpu.starts_with("gfx9") => &[("vmcnt", 0xc00f), ("expcnt", 0x70), ("lgkmcnt", 0xf00)],
        "S_WAITCNT" => &[("vmcnt", 0xfc00), ("expcnt", 0x7), ("lgkmcnt", 0x3f0)],
        "S_WAITCNT_VSCNT" => &[("vscnt", 0x3f)],
        "S_WAIT_LOADCNT" => &[("loadcnt", 0x3f)],
        "S_WAIT_STORECNT" => &[("storecnt", 0x3f)],
        "S_WAIT_DSCNT" => &[("dscnt", 0x3f)],
        "S_WAIT_KMCNT" => &[("kmcnt", 0x1f)],
        "S_WAIT_LOADCNT_DSCNT" => &[("loadcnt", 0x3f00), ("dscnt", 0x3f)],
        "S_WAIT_STORECNT_DSCNT" => &[("storecnt", 0x3f00), ("dscnt", 0x3f)],
        "S_WAIT_EXPCNT" => &[("expcnt", 0x7)],
        "S_WAIT_SAMPLECNT" => &[("samplecnt", 0x3f)],
        "S_WAIT_BVHCNT" => &[("bvhcnt", 0x7)],
        "S_WAITCNT_DEPCTR" => &[
            ("va_vdst", 0xf000),
            ("va_sdst", 0xe00),
            ("va_ssrc", 0x100),
            ("vm_vsrc", 0x1c),
            ("va_vcc", 0x2),
            ("sa_sdst", 0x1),
        ],
        _ => return None,
    })
}

/// The waits and no-ops before an instruction, or at the end of a block.
#[derive(Default)]
struct Gap<'a> {
    counts: BTreeMap<&'static str, u32>,
    no_ops: BTreeMap<&'a str, u32>,
    /// The instruction's name, and its position in the block.
    next: Option<(&'a str, usize)>,
}

impl Gap<'_> {
    fn lacks(&self, wanted: &Gap) -> Vec<String> {
        let counts = wanted.counts.iter().filter(|(name, count)| self.counts.get(*name).is_none_or(|own| own > count));
        let no_ops = wanted
            .no_ops
            .iter()
            .map(|(name, count)| (name, count.saturating_sub(*self.no_ops.get(name).unwrap_or(&0))));
        (counts.map(|(name, count)| format!("{name}({count})")))
            .chain(no_ops.filter(|missing| missing.1 != 0).map(|(name, count)| format!("{count} x {name}")))
            .collect()
    }
}

/// The gaps of each block of each function.
fn gaps<'a>(mir: &'a str, cpu: &str) -> Result<Vec<Vec<Vec<Gap<'a>>>>> {
    let mut functions = Vec::new();
    for body in mir.split("\nbody:").skip(1) {
        let mut blocks = Vec::new();
        for block in body.split("\n...").next().unwrap_or_default().split("\n  bb.").skip(1) {
            let (mut gaps, mut gap) = (Vec::new(), Gap::default());
            let lines = block.lines().skip(1).map(|line| line.split_once(" = ").map_or(line, |parts| parts.1).trim());
            let is_inst = |line: &&str| line.starts_with(char::is_uppercase) && *line != SEPARATOR;
            for (position, line) in lines.filter(is_inst).enumerate() {
                let mut words = line.split([' ', ',']);
                let name = words.next().unwrap_or_default();
                let mut constant =
                    || words.find_map(|word| word.parse::<i64>().ok()).ok_or(format!("cannot read `{line}`"));
                if let Some(fields) = fields(name, cpu) {
                    let constant = constant()? as u16;
                    for &(counter, mask) in fields.iter().filter(|field| constant & field.1 != field.1) {
                        let bits = (0..16).rev().filter(|bit| mask >> bit & 1 != 0);
                        let count = bits.fold(0, |count, bit| count << 1 | u32::from(constant >> bit & 1));
                        gap.counts.entry(counter).and_modify(|own| *own = count.min(*own)).or_insert(count);
                    }
                } else if name == "S_NOP" || name == "V_NOP_e32" {
                    *gap.no_ops.entry(name).or_default() += if name == "S_NOP" { constant()? as u32 + 1 } else { 1 };
                } else {
                    gaps.push(Gap { next: Some((name, position)), ..std::mem::take(&mut gap) });
                }
            }
            gaps.push(gap);
            blocks.push(gaps);
        }
        functions.push(blocks);
    }
    Ok(functions)
}

/// A message for each place where `after` has more than `before`, which was written from `functions`.
pub fn faults(functions: &[Function], before: &str, after: &str, cpu: &str) -> Result<Vec<String>> {
    let (before, after) = (gaps(before, cpu)?, gaps(after, cpu)?);
    if !before.iter().map(Vec::len).eq(after.iter().map(Vec::len)) {
        return Err("llc printed other functions or blocks than it was given".into());
    }
    let mut faults = Vec::new();
    for (function, (before, after)) in functions.iter().zip(before.iter().zip(&after)) {
        for (number, (block, (before, after))) in function.blocks.iter().zip(before.iter().zip(after)).enumerate() {
            for (own, wanted) in before.iter().zip(after) {
                let [own_name, wanted_name] = [own, wanted].map(|gap| gap.next.map_or("nothing", |next| next.0));
                let mut missing = own.lacks(wanted);
                missing.extend((own_name != wanted_name).then(|| wanted_name.to_owned()));
                if !missing.is_empty() {
                    let place = own.next.map_or("its end", |next| block.insts[next.1].text);
                    faults.push(format!("{}, block {number}: {} before {place}", function.name, missing.join(", ")));
                }
                if own_name != wanted_name {
                    break;
                }
            }
        }
    }
    Ok(faults)
}
