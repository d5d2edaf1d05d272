//! `tdforge coverage`: which rules of a target a set of inputs fires, and which it leaves idle.

use std::collections::HashMap;
use std::fmt::Write as _;
use std::path::PathBuf;

use clap::Args;
use rayon::prelude::*;
use tdforge::{Question, Request};

use super::output::{self, IfUnchanged};
use super::{Failure, input};

#[derive(Args)]
pub struct Options {
    /// Files of LLVM IR. One that is refused fires nothing
    #[arg(value_name = "IN", required = true)]
    inputs: Vec<PathBuf>,
    /// Compile each input for this processor, with features after a colon: sm_90a, gfx1100:+wavefrontsize64. Repeat it for
    /// more processors of one target
    #[arg(long, value_name = "CPU", required = true)]
    mcpu: Vec<String>,
    /// Also list the rules that fired, with how often
    #[arg(long)]
    all: bool,
    /// Fail if fewer than this share of the rules fired
    #[arg(long, value_name = "PERCENT", default_value = "0")]
    min: f64,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let mut requests = Vec::new();
    for text in &options.mcpu {
        let (processor, features) = text.split_once(':').unwrap_or((text, ""));
        let features = features.split(',').map(str::to_owned).collect();
        requests.push(Request { processor: Some(processor.to_owned()), features, ..Request::default() });
    }
    let has_all = |target: &tdforge::Target| {
        requests.iter().flat_map(|request| &request.processor).all(|name| target.processors.contains(&name.as_str()))
    };
    let target = tdforge::targets().into_iter().find(has_all).ok_or("error: no target has all of these processors")?;
    for request in &mut requests {
        (request.triple, request.inspection.explain) =
            (Some(target.architectures[0].to_owned()), Some(Question::default()));
    }

    // For each input, what each request fired, or `None` if it was refused.
    let compile = |path: &PathBuf| -> Result<Vec<Option<Vec<_>>>, Failure> {
        let source = input::read(path)?.1;
        Ok(requests
            .iter()
            .map(|request| Some(tdforge::compile(&source, request).ok()?.log.explanation.fired))
            .collect())
    };
    let outcomes: Vec<_> = options.inputs.par_iter().map(compile).collect::<Result<Vec<_>, _>>()?.concat();
    let mut counts = HashMap::new();
    outcomes.iter().flatten().flatten().for_each(|&rule| *counts.entry(std::ptr::from_ref(rule)).or_insert(0) += 1);

    let mut text = String::new();
    for rule in target.rules {
        let count = counts.get(&std::ptr::from_ref(rule)).copied().unwrap_or(0);
        if count == 0 || options.all {
            let _ = writeln!(text, "{count:>8} {} {}: {}", rule.place, rule.name, rule.outline);
        }
    }
    let (share, compiled) =
        (100.0 * counts.len() as f64 / target.rules.len() as f64, outcomes.iter().flatten().count());
    let _ = writeln!(
        text,
        "{} of {} rules fired ({share:.1}%) in {compiled} compilations; {} were refused",
        counts.len(),
        target.rules.len(),
        outcomes.len() - compiled
    );
    output::write("-".as_ref(), IfUnchanged::Replace, |out| out.write_all(text.as_bytes()))?;
    if share < options.min {
        Err(format!("error: fewer than {}% of the rules fired", options.min).into())
    } else {
        Ok(())
    }
}
