//! Checks what [the module](super) promises of a machine function. An error here is a fault of the compiler.

use super::Function;
use crate::pipeline::Subject;
use crate::{Context, Diagnostic, Result};

impl Subject for Function {
    fn print(&self, cx: &Context) -> String {
        self.display(cx)
    }

    fn verify(&self, _: &Context) -> Result<()> {
        for lanes in [false, true] {
            for (block, data) in self.blocks.iter() {
                let is_known = |&&next: &&_| self.blocks[next].predecessors_in(lanes).contains(&block);
                if let Some(next) = data.successors_in(lanes).iter().find(|next| !is_known(next)) {
                    return Err(Diagnostic::new(format!("{next} does not list its predecessor {block}")));
                }
            }
        }
        Ok(())
    }
}
