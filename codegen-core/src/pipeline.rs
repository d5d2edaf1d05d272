//! Runs a list of passes over a function, and times, prints and verifies between them on request.

use std::fmt::Write;
use std::time::{Duration, Instant};

use crate::explain::{Explanation, Question, Trace};
use crate::ir::{Body, print};
use crate::{Context, Result, verify};

/// What passes work on: a form of one function.
pub trait Subject {
    fn print(&self, cx: &Context) -> String;
    fn verify(&self, cx: &Context) -> Result<()>;

    /// Credits a pass with the instructions that no rule accounts for.
    fn sign(&mut self, _pass: &'static str, _trace: &mut Trace) {}
}

impl Subject for Body {
    fn print(&self, cx: &Context) -> String {
        print::body(self, cx).to_string()
    }

    fn verify(&self, cx: &Context) -> Result<()> {
        verify::structure(self, cx)
    }
}

/// A pass over an `F`. `P` is what the back end has planned for the function.
pub struct Pass<F = Body, P = ()> {
    pub name: &'static str,
    run: Run<F, P>,
    is_optional: bool,
    keeps_ssa: bool,
}

enum Run<F, P> {
    Alone(fn(&mut F, &Context) -> Result<()>),
    Planned(fn(&mut F, &Context, &P) -> Result<()>),
}

impl<F, P> Pass<F, P> {
    pub const fn required(name: &'static str, run: fn(&mut F, &Context) -> Result<()>) -> Self {
        Pass { name, run: Run::Alone(run), is_optional: false, keeps_ssa: true }
    }

    /// A pass that runs only when optimizing.
    pub const fn optional(name: &'static str, run: fn(&mut F, &Context) -> Result<()>) -> Self {
        Pass { is_optional: true, ..Pass::required(name, run) }
    }

    /// A required pass that reads the plan.
    pub const fn planned(name: &'static str, run: fn(&mut F, &Context, &P) -> Result<()>) -> Self {
        Pass { name, run: Run::Planned(run), is_optional: false, keeps_ssa: true }
    }

    /// Marks a pass whose result is not in SSA form, and so cannot be verified.
    pub const fn leaving_ssa(self) -> Self {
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
    /// Names of passes that are left out. Without a required one, the code is wrong or the compiler fails.
    pub skip: Vec<String>,
    /// The most registers of each bank that the allocator aims for.
    pub register_budget: Option<u16>,
    /// Fills [`Log::explanation`]. It has instructions only if the output is text.
    pub explain: Option<Question>,
}

/// What those switches have gathered.
#[derive(Clone, Debug, Default)]
pub struct Log {
    /// In the order in which the stages first ran.
    pub times: Vec<(&'static str, Duration)>,
    pub dumps: String,
    pub explanation: Explanation,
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
        self.explanation.append(other.explanation);
    }
}

pub fn run<F: Subject, P>(
    passes: &[Pass<F, P>],
    subject: &mut F,
    cx: &Context,
    plan: &P,
    inspection: &Inspection,
    log: &mut Log,
) -> Result<()> {
    let is_wanted = |pass: &&Pass<F, P>| {
        (cx.options.optimize || !pass.is_optional) && !inspection.skip.iter().any(|name| name == pass.name)
    };
    for pass in passes.iter().filter(is_wanted) {
        let run = || match pass.run {
            Run::Alone(run) => run(subject, cx),
            Run::Planned(run) => run(subject, cx, plan),
        };
        log.time(inspection, pass.name, run).map_err(|error| error.or_at(cx.symbol.offset))?;
        cx.trace.iter().for_each(|trace| subject.sign(pass.name, &mut trace.borrow_mut()));
        if inspection.print_after.iter().any(|name| name == pass.name || name == "all") {
            let _ = writeln!(log.dumps, "; after {}\n{}", pass.name, subject.print(cx));
        }
        if inspection.verify_each && pass.keeps_ssa {
            let blame = format!("the pass `{}` broke the function. This is a fault in tdforge", pass.name);
            subject.verify(cx).map_err(|error| error.or_at(cx.symbol.offset).note(blame))?;
        }
    }
    Ok(())
}
