//! Merges loads or stores of adjacent bytes into accesses to several elements.
//!
//! Needs legal types, and addresses of the form `base` or `(add base, imm)` with equal bases the same value. It works
//! on runs of plain accesses within a block: any other instruction with an effect on memory ends a run. Loads move up
//! to the first of their group and stores down to the last, never past an access that may overlap. A run is sorted
//! once, and no access moves past more than a fixed number of others.

pub mod apart;
mod entry;
mod run;

use std::cell::OnceCell;

use crate::ir::{Body, Builder, Replacements};
use crate::target::Properties;
use crate::{Context, Result};
use entry::Entry;
use run::{Edits, Run};

pub fn run(body: &mut Body, cx: &Context) -> Result<()> {
    if cx.target.tables.vector_accesses.is_empty() {
        return Ok(());
    }
    for_each_family(body, cx, |_| true, Run::merge_family);
    Ok(())
}

/// Gives `merge` the accesses of each run that have one base and like facts, and makes the edits that it asks for. An
/// access to a space that is not `wanted` is passed over.
fn for_each_family<'a>(
    body: &mut Body,
    cx: &'a Context<'a>,
    wanted: impl Fn(u16) -> bool,
    mut merge: impl FnMut(&mut Run<'a>, &mut Body, &mut Edits, &[usize]),
) {
    let mut run = Run { cx, entries: Vec::new(), sorted: Vec::new(), known_zero: OnceCell::new() };
    let mut edits = Edits { insts: Vec::new(), results: Replacements::default() };
    for block in body.blocks.keys() {
        for position in 0..body.blocks[block].insts.len() {
            let inst = body.blocks[block].insts[position];
            let ends_run = Properties::MAY_LOAD | Properties::MAY_STORE | Properties::SIDE_EFFECTS;
            if let Some(entry) = Entry::new(body, inst, position) {
                run.entries.extend(Some(entry).filter(|entry| wanted(entry.access.space())));
            } else if cx.properties(&body[inst]).intersects(ends_run | Properties::TERMINATOR) {
                run.finish(|run, family| merge(run, body, &mut edits, family));
            }
        }
        if edits.insts.is_empty() {
            continue;
        }
        edits.insts.sort_by_key(|edit| edit.0);
        let mut builder = Builder::new(body, block);
        let mut pending = edits.insts.drain(..).peekable();
        for (position, inst) in builder.restart(block).into_iter().enumerate() {
            if pending.peek().is_none_or(|edit| edit.0 != position) {
                builder.keep(inst);
            }
            while let Some((_, new)) = pending.next_if(|edit| edit.0 == position) {
                new.into_iter().for_each(|new| builder.keep(new));
            }
        }
    }
    body.replace_uses(&edits.results);
}
