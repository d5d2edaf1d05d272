//! What `--stats` and `--time-passes` print, summed over all inputs.

use std::fmt::Write;
use std::time::Duration;

use tdforge::{Counts, Log, Output};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Default)]
pub struct Totals {
    modules: usize,
    counts: Counts,
    log: Log,
}

impl Totals {
    pub fn add(&mut self, output: Output) {
        self.modules += 1;
        self.counts += output.counts;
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
            Format::Text => rows.map(|(name, count)| format!("{count:>10} {}", name.replace('_', " "))).join("\n"),
            Format::Json => rows.into_iter().collect::<serde_json::Value>().to_string(),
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
