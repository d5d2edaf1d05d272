//! What `--stats` and `--time-passes` print, summed over all inputs.

use std::fmt::Write;
use std::time::Duration;

use tdforge::{Counts, KernelFigures, Log, Output};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Default)]
pub struct Totals {
    modules: usize,
    counts: Counts,
    kernels: Vec<KernelFigures>,
    log: Log,
}

impl Totals {
    pub fn add(&mut self, output: Output) {
        self.modules += 1;
        self.counts += output.counts;
        self.kernels.extend(output.kernels);
        self.log.append(Log { dumps: String::new(), ..output.log });
    }

    pub fn statistics(&self, format: Format) -> String {
        let Counts { from_rules, jumps, inline_asm, by_hand } = self.counts;
        let rows = [
            ("modules", self.modules),
            ("instructions", self.counts.total()),
            ("from_rules", from_rules),
            ("jumps", jumps),
            ("inline_asm", inline_asm),
            ("by_hand", by_hand),
        ];
        match format {
            Format::Text => {
                let mut text = rows.map(|(name, count)| format!("{count:>10} {}", name.replace('_', " "))).join("\n");
                for KernelFigures { name, figures } in &self.kernels {
                    let figures = figures.iter().map(|(name, count)| format!("{} {count}", name.replace('_', " ")));
                    let _ = write!(text, "\n{}: {}", name.escape_debug(), figures.collect::<Vec<_>>().join(", "));
                }
                text
            }
            Format::Json => {
                let mut json: serde_json::Value = rows.into_iter().collect();
                let kernels = self.kernels.iter().map(|kernel| {
                    let mut json: serde_json::Value = kernel.figures.iter().copied().collect();
                    json["name"] = kernel.name.as_str().into();
                    json
                });
                if !self.kernels.is_empty() {
                    json["kernels"] = kernels.collect();
                }
                json.to_string()
            }
        }
    }

    pub fn times(&self) -> String {
        let total: Duration = self.log.times.iter().map(|entry| entry.1).sum();
        let mut text = String::new();
        for (stage, time) in self.log.times.iter().chain([&("total", total)]) {
            let (milliseconds, percent) = (time.as_secs_f64() * 1e3, 100.0 * time.div_duration_f64(total));
            let _ = writeln!(text, "{milliseconds:>10.3} ms {percent:>5.1}% {stage}");
        }
        text.trim_end().to_owned()
    }
}
