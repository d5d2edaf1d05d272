//! A rule as one line of text, from which the engine says why it does not match. `rules/outline.rs` there has the form.

use super::Compiler;
use super::pattern::PartKind;
use crate::{Dag, Datum};

/// A part that can have more types than this is shown without them.
const MAX_TYPES: usize = 10;

impl Compiler<'_> {
    pub(super) fn outline(&self, guards: &[Dag]) -> String {
        let mut text = self.part_outline(0);
        for (index, guard) in guards.iter().enumerate() {
            text += if index == 0 { " if " } else { " and " };
            text += &dag_text(guard);
        }
        text
    }

    fn part_outline(&self, index: usize) -> String {
        let (part, model) = (&self.parts[index], self.description.model);
        let types =
            part.ty.map(|ty| self.types(ty).iter().map(|index| model.types[index].id.as_str()).collect::<Vec<_>>());
        let types =
            types.filter(|types| types.len() <= MAX_TYPES).map_or(String::new(), |all| format!(":{}", all.join("|")));
        match &part.kind {
            PartKind::Node { opcode, operands } => {
                let operands: String =
                    operands.iter().map(|&operand| format!(" {}", self.part_outline(operand))).collect();
                format!("({}{types}{operands})", self.description.ordered_nodes[*opcode].id)
            }
            PartKind::Number(number) => number.to_string(),
            PartKind::Float(_) => format!("(imm{types})"),
            PartKind::Tag => "_".to_owned(),
            PartKind::Any | PartKind::Same(_) | PartKind::Matcher(_) => format!("_{types}"),
        }
    }
}

fn dag_text(dag: &Dag) -> String {
    let arguments = dag.args.iter().map(|argument| match (&argument.value, &argument.name) {
        (Datum::Dag(inner), _) => dag_text(inner),
        (Datum::Int(number), _) => number.to_string(),
        (Datum::Record(name), _) => name.clone(),
        (_, name) => format!("${}", name.as_deref().unwrap_or_default()),
    });
    let arguments = arguments.collect::<Vec<_>>().join(", ");
    format!("({}{}{arguments})", dag.operator, if arguments.is_empty() { "" } else { " " })
}
