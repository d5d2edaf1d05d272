//! The options that say what to compile for.

use clap::{Args, ValueEnum};
use tdforge::{FpContract, Request};

#[derive(Args)]
#[group(id = "target")]
pub struct Options {
    /// The target triple [default: the module's]
    #[arg(long, value_name = "TRIPLE")]
    mtriple: Option<String>,
    /// The processor [default: the functions' target-cpu]
    #[arg(long, value_name = "CPU")]
    mcpu: Option<String>,
    /// Features to turn on or off, as in +a,-b
    #[arg(long, value_name = "FEATURES", value_delimiter = ',', allow_hyphen_values = true)]
    mattr: Vec<String>,
    /// 0 runs only the passes that are needed; 1, 2 and 3 run all
    #[arg(short = 'O', value_name = "LEVEL", default_value = "2", value_parser = clap::value_parser!(u8).range(0..=3))]
    level: u8,
    /// Which multiplications and additions may be fused
    #[arg(long, value_name = "MODE", default_value = "on")]
    fp_contract: Contraction,
    /// Use 32-bit pointers to shared, constant and local memory
    #[arg(long)]
    nvptx_short_ptr: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Contraction {
    /// None
    Off,
    /// Those that the IR allows
    On,
    /// All
    Fast,
}

impl Options {
    pub fn request(&self) -> Request {
        let fp_contract = match self.fp_contract {
            Contraction::Off => FpContract::Off,
            Contraction::On => FpContract::On,
            Contraction::Fast => FpContract::Fast,
        };
        Request {
            triple: self.mtriple.clone(),
            processor: self.mcpu.clone(),
            features: self.mattr.clone(),
            short_pointers: self.nvptx_short_ptr,
            options: tdforge::Options { optimize: self.level != 0, fp_contract },
            ..Request::default()
        }
    }
}
