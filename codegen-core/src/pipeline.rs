//! Runs a list of passes over a function, and times, prints and verifies between them on request.

use std::fmt::Write;
use std::time::{Duration, Instant};

use crate::ir::{Body, print};
use crate::{Context, Result, verify};

pub struct Pass {
    pub name: &'static str,
    run: fn(&mut Body, &Context) -> Result<()>,
    is_optional: bool,
    keeps_ssa: bool,
}

impl Pass {
    pub const fn required(name: &'static str, run: fn(&mut Body, &Context) -> Result<()>) -> Pass {
        Pass { name, run, is_optional: false, keeps_ssa: true }
    }

    /// A pass that runs only when optimizing.
    pub const fn optional(name: &'static str, run: fn(&mut Body, &Context) -> Result<()>) -> Pass {
        Pass { is_optional: true, ..Pass::required(name, run) }
    }

    /// Marks a pass whose result is not in SSA form, and so cannot be verified.
    pub const fn leaving_ssa(self) -> Pass {
        Pass { keeps_ssa: false, ..self }
    }
}

/// The switches for finding a fault.
#[derive(Clone, Debug, Default)]
pub struct Inspection {
    pub time_passes: bool,
    pub verify_each: bool,
    /// Names of passes, or `all`.
    pub print_after: Vec<String>,
}

/// What those switches have gathered.
#[derive(Clone, Debug, Default)]
pub struct Log {
    /// In the order in which the stages first ran.
    pub times: Vec<(&'static str, Duration)>,
    pub dumps: String,
}

impl Log {
    /// Runs `work`, and adds its time to that of `stage` if times are wanted.
    pub fn time<T>(&mut self, inspection: &Inspection, stage: &'static str, work: impl FnOnce() -> T) -> T {
        let start = inspection.time_passes.then(Instant::now);
        let result = work();
        if let Some(start) = start {
            self.add_time(stage, start.elapsed());
        }
        result
    }

    fn add_time(&mut self, stage: &'static str, time: Duration) {
        match self.times.iter_mut().find(|entry| entry.0 == stage) {
            Some(entry) => entry.1 += time,
            None => self.times.push((stage, time)),
        }
    }

    pub fn append(&mut self, other: Log) {
        other.times.into_iter().for_each(|(stage, time)| self.add_time(stage, time));
        self.dumps += &other.dumps;
    }
}

pub fn run(passes: &[Pass], body: &mut Body, cx: &Context, inspection: &Inspection, log: &mut Log) -> Result<()> {
    for pass in passes.iter().filter(|pass| cx.options.optimize || !pass.is_optional) {
        log.time(inspection, pass.name, || (pass.run)(body, cx)).map_err(|error| error.or_at(cx.symbol.offset))?;
        if inspection.print_after.iter().any(|name| name == pass.name || name == "all") {
            let _ = writeln!(log.dumps, "; after {}\n{}", pass.name, print::body(body, cx));
        }
        if inspection.verify_each && pass.keeps_ssa {
            let blame = format!("the pass `{}` broke the function. This is a fault in tdforge", pass.name);
            verify::structure(body, cx).map_err(|error| error.or_at(cx.symbol.offset).note(blame))?;
        }
    }
    Ok(())
}
