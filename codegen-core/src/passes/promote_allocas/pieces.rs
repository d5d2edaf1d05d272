//! Cuts a stack object into pieces, so that every access covers whole pieces.

use std::ops::Range;

use super::uses::Use;
use crate::Context;
use crate::analysis::ssa::Variable;
use crate::ir::{Align, Kind, Type};

/// More pieces than this would not stay in registers.
const MAX_PIECES: usize = 1024;
/// The size of the integers that hold bytes which are only copied.
const CHUNK_BYTES: u64 = 8;
/// More of those than this are better copied by a loop.
const MAX_CHUNKS: usize = 64;

pub struct Piece {
    pub bytes: Range<u64>,
    pub ty: Type,
    pub variable: usize,
}

/// The pieces that are ever read, in order.
pub struct Pieces(Vec<Piece>);

impl Pieces {
    /// Those that have some of `bytes`.
    pub fn overlapping(&self, bytes: Range<u64>) -> &[Piece] {
        let rest = &self.0[self.0.partition_point(|piece| piece.bytes.end <= bytes.start)..];
        &rest[..rest.partition_point(|piece| piece.bytes.start < bytes.end)]
    }
}

/// The size of a vector's lanes, if each has bytes of its own.
pub fn lane_bytes(cx: &Context, ty: Type) -> Option<u64> {
    let bits = cx.layout.flatten(ty).element_bits();
    (ty.is_vector() && bits.is_multiple_of(8)).then_some(u64::from(bits / 8))
}

/// Adds a variable for each piece, unless they are too many.
pub fn cut(cx: &Context, uses: &[Use], variables: &mut Vec<Variable>) -> Option<Pieces> {
    let mut cuts = Vec::new();
    add_cuts(&mut cuts, uses.iter().map(|each| each.bytes.clone()));
    let span = |cuts: &[u64], bytes: &Range<u64>| {
        cuts.partition_point(|&cut| cut < bytes.start)..cuts.partition_point(|&cut| cut < bytes.end)
    };

    // A vector that is cut anywhere is cut at all of its lanes.
    let mut typed = Vec::new();
    for (bytes, ty) in uses.iter().filter_map(|each| Some((each.bytes.clone(), each.ty?))) {
        match lane_bytes(cx, ty).filter(|_| span(&cuts, &bytes).len() > 1) {
            Some(size) => typed.extend(bytes.step_by(size as usize).map(|start| (start..start + size, ty.element()))),
            None => typed.push((bytes, ty)),
        }
    }
    add_cuts(&mut cuts, typed.iter().map(|(bytes, _)| bytes.clone()));

    // For the bytes between each two cuts: the type that holds them, and how many more reads start than end there.
    let mut types: Vec<Option<Type>> = vec![None; cuts.len()];
    for (bytes, ty) in typed {
        let (span, size) = (span(&cuts, &bytes), bytes.end - bytes.start);
        let fills_its_bytes = u64::from(cx.layout.flatten(ty).bits()) == 8 * size;
        // A pointer that never becomes an integer keeps what is known about it.
        if span.len() == 1 && (types[span.start].is_none() || ty.kind() == Kind::Pointer) {
            types[span.start] = Some(if fills_its_bytes { ty } else { Type::int(8 * size as u32) });
        }
    }
    let mut reads = vec![0isize; cuts.len()];
    for span in uses.iter().filter(|each| each.written_in.is_none()).map(|each| span(&cuts, &each.bytes)) {
        reads[span.start] += 1;
        reads[span.end] -= 1;
    }

    let (mut pieces, mut readers, mut chunks) = (Pieces(Vec::new()), 0, 0);
    for (index, ends) in cuts.windows(2).enumerate() {
        readers += reads[index];
        let (mut start, end) = (ends[0], ends[1]);
        while readers > 0 && start < end {
            let chunk = Align::of(start).bytes().min(CHUNK_BYTES).min(1 << (end - start).ilog2());
            let (size, ty) = types[index].map_or((chunk, Type::int(8 * chunk as u32)), |ty| (end - start, ty));
            chunks += usize::from(types[index].is_none());
            if pieces.0.len() == MAX_PIECES || chunks > MAX_CHUNKS {
                return None;
            }
            pieces.0.push(Piece { bytes: start..start + size, ty, variable: variables.len() + pieces.0.len() });
            start += size;
        }
    }

    variables.extend(pieces.0.iter().map(|piece| Variable { ty: piece.ty, writes: Vec::new() }));
    for (bytes, block) in uses.iter().filter_map(|each| Some((each.bytes.clone(), each.written_in?))) {
        for piece in pieces.overlapping(bytes) {
            let writes = &mut variables[piece.variable].writes;
            if writes.last() != Some(&block) {
                writes.push(block);
            }
        }
    }
    Some(pieces)
}

fn add_cuts(cuts: &mut Vec<u64>, ranges: impl Iterator<Item = Range<u64>>) {
    cuts.extend(ranges.flat_map(|bytes| [bytes.start, bytes.end]));
    cuts.sort_unstable();
    cuts.dedup();
}
