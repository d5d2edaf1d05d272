//! Keeps stack objects in registers, where every access to them is at a constant offset.
//!
//! Needs typed pointers, and the allocas in the entry block. An object is cut into pieces at the ends of its accesses,
//! and each piece that is ever read becomes an SSA variable. A copy into an object becomes loads of those pieces, so
//! one that is only read costs nothing more than direct loads. An object with too many pieces stays in memory.

mod pieces;
mod rewrite;
mod uses;

use crate::analysis::ssa;
use crate::ir::{Body, op};
use crate::{Context, Result};

pub fn run(body: &mut Body, cx: &Context) -> Result<()> {
    if !body.may_contain(&[op::ALLOCA]) {
        return Ok(());
    }
    let uses = uses::Uses::find(body, cx);
    let mut variables = Vec::new();
    let objects: Vec<_> = uses.objects.iter().map(|uses| pieces::cut(cx, uses.as_ref()?, &mut variables)).collect();
    if objects.iter().any(Option::is_some)
        && let Some(plan) = ssa::Plan::new(body, &variables)
    {
        let rewriter = rewrite::Rewriter { cx, uses: &uses, objects: &objects };
        plan.apply(body, |builder, values, inst| rewriter.rewrite(builder, values, inst));
    }
    Ok(())
}
