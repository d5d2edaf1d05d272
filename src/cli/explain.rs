//! `tdforge explain`: the rule behind each output instruction, or why a rule did not fire.

use std::path::PathBuf;

use clap::Args;
use tdforge::{FileType, Question};

use super::output::{self, IfUnchanged};
use super::{Failure, input, request};

#[derive(Args)]
#[command(args_override_self = true)]
pub struct Options {
    /// A file of LLVM IR, or - for standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Say how this rule fared at the line that --line gives. An unnamed rule goes by its place, as in float.td:12
    #[arg(long, value_name = "RULE", requires = "line")]
    why: Option<String>,
    /// A line of the input, from 1
    #[arg(long, value_name = "N", requires = "why", value_parser = clap::value_parser!(u32).range(1..))]
    line: Option<u32>,
    #[command(flatten)]
    target: request::Options,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let (name, source) = input::read(&options.input)?;
    let mut question = Question::default();
    if let (Some(rule), Some(line)) = (&options.why, options.line) {
        let starts = std::iter::once(0).chain(memchr::memchr_iter(b'\n', &source).map(|end| end as u32 + 1));
        let mut starts = starts.skip(line as usize - 1);
        let start = starts.next().ok_or_else(|| format!("{name}: error: there is no line {line}"))?;
        question.why = Some((rule.clone(), start..starts.next().unwrap_or(source.len() as u32)));
    }
    let mut request = options.target.request();
    (request.file_type, request.inspection.explain) = (Some(FileType::Assembly), Some(question));
    let explanation =
        tdforge::compile(&source, &request).map_err(|error| error.display(&name).to_string())?.log.explanation;
    let text = match (&options.why, options.line) {
        (Some(rule), Some(line)) if explanation.verdicts.is_empty() => {
            format!("{name}:{line}: `{rule}` was not tried: no node of this line is the root of its pattern\n")
        }
        (Some(_), Some(line)) => {
            explanation.verdicts.iter().map(|verdict| format!("{name}:{line}: {verdict}\n")).collect()
        }
        _ => explanation.listing(&source),
    };
    Ok(output::write("-".as_ref(), IfUnchanged::Replace, |out| out.write_all(text.as_bytes()))?)
}
