//! Follows each output instruction back to the rules that made it and to its place in the input.
//!
//! While a function is traced, the offset of a node that a rule or a pass has made is a *mark*: a number beyond any
//! input, which stands for the maker and for the offset or mark before. Passes hand offsets on anyway, so none of them
//! knows of this, and it costs nothing when it is off.

use std::fmt::Write;
use std::ops::Range;

use crate::ir::Opcode;
use crate::rules::{Recipe, Step};

const FIRST_MARK: u32 = 1 << 31;

/// What a request wants to have explained.
#[derive(Clone, Debug, Default)]
pub struct Question {
    /// The name of a rule, and the bytes of the input at which to say how it fared.
    pub why: Option<(String, Range<u32>)>,
}

#[derive(Clone, Copy)]
pub enum Maker {
    Rule(&'static Recipe),
    /// A pass after selection, and the instruction that it made.
    Pass(&'static str, Opcode),
}

/// One instruction of the output.
#[derive(Clone)]
pub struct Explained {
    pub text: String,
    /// The byte offset of its source in the input.
    pub offset: Option<u32>,
    /// The last one first.
    pub makers: Vec<Maker>,
}

/// The answers.
#[derive(Clone, Default)]
pub struct Explanation {
    /// The name and the instructions of each function.
    pub functions: Vec<(String, Vec<Explained>)>,
    /// Each rule that fired, as often as it did.
    pub fired: Vec<&'static Recipe>,
    /// For [`Question::why`]: a sentence for each node that the rule was tried on.
    pub verdicts: Vec<String>,
}

impl std::fmt::Debug for Explanation {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Explanation").field("verdicts", &self.verdicts).finish_non_exhaustive()
    }
}

impl Explanation {
    pub fn append(&mut self, other: Explanation) {
        self.functions.extend(other.functions);
        self.fired.extend(other.fired);
        self.verdicts.extend(other.verdicts);
    }

    /// Each instruction with what made it, under the line of `source` that it comes from.
    pub fn listing(&self, source: &[u8]) -> String {
        let starts: Vec<usize> =
            std::iter::once(0).chain(memchr::memchr_iter(b'\n', source).map(|end| end + 1)).collect();
        let mut text = String::new();
        for (name, instructions) in &self.functions {
            let _ = writeln!(text, "{}@{name}", if text.is_empty() { "" } else { "\n" });
            let mut shown = None;
            for instruction in instructions {
                let line = instruction.offset.map(|offset| starts.partition_point(|&start| start <= offset as usize));
                if let Some(line) = line.filter(|_| line != shown) {
                    let bytes = &source[starts[line - 1]..starts.get(line).copied().unwrap_or(source.len())];
                    let _ = writeln!(text, "{line:>6} | {}", String::from_utf8_lossy(bytes).trim());
                    shown = Some(line);
                }
                let makers = instruction.makers.iter().map(|maker| match maker {
                    Maker::Rule(rule) => format!("{} ({})", rule.name, rule.place),
                    Maker::Pass(name, _) => format!("the pass {name}"),
                });
                let line = format!(
                    "{:<48}{}",
                    instruction.text,
                    makers.map(|maker| format!(" <- {maker}")).collect::<String>()
                );
                let _ = writeln!(text, "{:11}{}", "", line.trim_end());
            }
        }
        text
    }
}

/// The record of one function.
pub struct Trace {
    pub(crate) question: Question,
    marks: Vec<(u32, Maker)>,
    instructions: Vec<Explained>,
    pub(crate) verdicts: Vec<String>,
}

impl Trace {
    pub fn new(question: &Question) -> Trace {
        Trace { question: question.clone(), marks: Vec::new(), instructions: Vec::new(), verdicts: Vec::new() }
    }

    pub(crate) fn mark(&mut self, before: u32, maker: Maker) -> u32 {
        self.marks.push((before, maker));
        FIRST_MARK + (self.marks.len() - 1) as u32
    }

    fn history(&self, offset: u32) -> impl Iterator<Item = (u32, Maker)> {
        let entry = |offset: u32| Some(self.marks[offset.checked_sub(FIRST_MARK)? as usize]);
        std::iter::successors(entry(offset), move |&(before, _)| entry(before))
    }

    /// The offset in the input behind an offset or a mark.
    pub fn source(&self, offset: u32) -> u32 {
        self.history(offset).last().map_or(offset, |entry| entry.0)
    }

    /// The mark for an instruction after a pass has run: its own, unless nothing there accounts for its opcode.
    pub(crate) fn sign(&mut self, offset: u32, opcode: Opcode, pass: &'static str) -> u32 {
        let builds = |step: &Step| matches!(step, Step::Node { opcode: own, .. } if *own == opcode);
        let latest = self.history(offset).next();
        match latest {
            Some((_, Maker::Rule(rule))) if rule.steps.iter().any(builds) => offset,
            Some((_, Maker::Pass(_, own))) if own == opcode => offset,
            _ => self.mark(self.source(offset), Maker::Pass(pass, opcode)),
        }
    }

    /// Takes note of the text of an instruction that has been written.
    pub fn written(&mut self, offset: u32, text: &[u8]) {
        let (makers, source) = (self.history(offset).map(|entry| entry.1).collect(), self.source(offset));
        let text = String::from_utf8_lossy(text).trim().to_owned();
        self.instructions.push(Explained { text, offset: (source != 0).then_some(source), makers });
    }

    pub(crate) fn finish(self, name: String) -> Explanation {
        let rules = self.marks.iter().filter_map(|mark| if let Maker::Rule(rule) = mark.1 { Some(rule) } else { None });
        Explanation { fired: rules.collect(), functions: vec![(name, self.instructions)], verdicts: self.verdicts }
    }
}
