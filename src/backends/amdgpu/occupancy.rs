//! How many waves a SIMD can hold, and how many registers a function may therefore use.

use tdforge_codegen_core::Context;
use tdforge_codegen_core::pipeline::Inspection;
use tdforge_codegen_core::target::Subtarget;
use tdforge_generated::amdgpu::{data, predicate};

/// The size of a workgroup whose function does not give one.
const LARGEST_WORKGROUP: u32 = 1024;

/// A number of registers for one wave. `vectors` counts VGPRs and AGPRs together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Registers {
    pub scalars: u32,
    pub vectors: u32,
}

/// The resources of one processor in one mode.
#[derive(Clone, Copy)]
pub struct Occupancy {
    file: &'static data::RegisterFile,
    host: &'static data::WorkgroupHost,
    lanes: u32,
}

impl Occupancy {
    pub fn new(target: &Subtarget) -> Occupancy {
        let file = data::register_file::ALL.iter().find(|row| target.has(row.requires));
        let host = data::workgroup_host::ALL.iter().find(|row| target.has(row.requires));
        let (file, host) = file.zip(host).expect("the last rows hold for every processor");
        Occupancy { file, host, lanes: if target.has(&[predicate::Wave64]) { 64 } else { 32 } }
    }

    pub fn max_waves(&self) -> u32 {
        self.file.max_waves as u32
    }

    /// The waves that fit if each uses these registers. `scalars` does not count VCC and the like.
    pub fn waves(&self, used: Registers) -> u32 {
        let by_vectors = self.file.vectors as u32 / used.vectors.max(1).next_multiple_of(self.file.granule as u32);
        let by_scalars = match self.file.scalars as u32 {
            0 => u32::MAX,
            shared => shared / (used.scalars + self.file.extra_scalars as u32).max(1),
        };
        by_vectors.min(by_scalars).clamp(1, self.max_waves())
    }

    /// The most registers with which `waves` waves fit. `vectors` may be more than one bank has.
    pub fn registers(&self, waves: u32) -> Registers {
        let (waves, granule) = (waves.clamp(1, self.max_waves()), self.file.granule as u32);
        let scalars = match self.file.scalars as u32 {
            0 => u32::MAX,
            shared => shared / waves - self.file.extra_scalars as u32,
        };
        let vectors = self.file.vectors as u32 / waves / granule * granule;
        Registers { scalars: scalars.min(self.file.scalars_per_wave as u32), vectors }
    }

    /// The most registers that cost no more waves than `used` does.
    pub fn step(&self, used: Registers) -> Registers {
        self.registers(self.waves(used))
    }

    /// The waves that fit if each workgroup of the function uses `lds` bytes.
    pub fn waves_by_lds(&self, cx: &Context, lds: u32) -> u32 {
        let groups = (self.host.lds as u32).checked_div(lds).unwrap_or(u32::MAX);
        groups.saturating_mul(self.waves_per_group(cx)).div_ceil(self.host.simds as u32).clamp(1, self.max_waves())
    }

    fn waves_per_group(&self, cx: &Context) -> u32 {
        number(cx, "amdgpu-flat-work-group-size", 1).unwrap_or(LARGEST_WORKGROUP).div_ceil(self.lanes)
    }

    /// The waves that one SIMD has to hold for a whole workgroup to run.
    fn waves_for_group(&self, cx: &Context) -> u32 {
        self.waves_per_group(cx).div_ceil(self.host.simds as u32)
    }

    /// The registers beyond which the function spills: a whole workgroup has to fit, and so do the waves that its
    /// attributes ask for, unless its `lds` bytes rule those out anyway.
    pub fn budget(&self, cx: &Context, lds: u32, inspection: &Inspection) -> Registers {
        let requested = number(cx, "amdgpu-waves-per-eu", 0).filter(|&waves| waves <= self.max_waves());
        let most = self.registers(requested.unwrap_or(1).min(self.waves_by_lds(cx, lds)).max(self.waves_for_group(cx)));
        let limit = |key| number(cx, key, 0).unwrap_or(u32::MAX);
        let forced = inspection.register_budget.map_or(u32::MAX, u32::from);
        let scalars = limit("amdgpu-num-sgpr").saturating_sub(self.file.extra_scalars as u32);
        Registers {
            scalars: most.scalars.min(scalars).min(forced),
            vectors: most.vectors.min(limit("amdgpu-num-vgpr")).min(forced),
        }
    }
}

/// One of the numbers that an attribute lists. Zero asks for nothing.
fn number(cx: &Context, key: &str, position: usize) -> Option<u32> {
    let text = cx.function.attributes.strings.get(key)?.split(',').nth(position)?;
    text.trim().parse().ok().filter(|&number| number != 0)
}
