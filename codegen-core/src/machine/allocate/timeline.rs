//! Which registers of a bank are taken at which times. Taking and asking cost the logarithm of the span's length.

use super::mask::Mask;
use super::spans::Span;

/// A node covers `1 << FAN` of those below it.
const FAN: usize = 3;

#[derive(Clone, Copy, Default)]
struct Node {
    /// Taken at some time below this node.
    sometimes: Mask,
    /// Taken at all of them, which the nodes below do not say again.
    always: Mask,
}

pub struct Timeline {
    moments: Vec<Mask>,
    /// From the finest to the root.
    levels: Vec<Vec<Node>>,
}

/// Whether the range `low..high` of one level covers a whole node of the next, and those nodes.
#[inline]
fn covered(low: usize, high: usize) -> Option<(usize, usize)> {
    Some((low.div_ceil(1 << FAN), high >> FAN)).filter(|(low, high)| low < high)
}

impl Timeline {
    pub fn new(moments: u32) -> Timeline {
        let sizes = std::iter::successors(Some(moments as usize), |&size| (size > 0).then_some(size >> FAN));
        let levels = sizes.skip(1).map(|last| vec![Node::default(); last + 1]).collect();
        Timeline { moments: vec![Mask::EMPTY; moments as usize + 1], levels }
    }

    pub fn take_all(&mut self, moment: u32, positions: Mask) {
        self.moments[moment as usize] |= positions;
        for (level, shift) in self.levels.iter_mut().zip((FAN..).step_by(FAN)) {
            level[moment as usize >> shift].sometimes |= positions;
        }
    }

    /// Visits the fewest nodes that make up a span, by level and index. Level 0 is that of the moments.
    #[inline]
    fn cover(span: Span, mut visit: impl FnMut(usize, std::ops::Range<usize>)) {
        let (mut low, mut high, mut level) = (span.start as usize, span.end as usize + 1, 0);
        while let Some(inner) = covered(low, high) {
            visit(level, low..inner.0 << FAN);
            visit(level, inner.1 << FAN..high);
            (low, high, level) = (inner.0, inner.1, level + 1);
        }
        visit(level, low..high);
    }

    #[inline]
    pub fn take(&mut self, span: Span, position: usize) {
        Timeline::cover(span, |level, range| match level {
            0 => self.moments[range].iter_mut().for_each(|mask| mask.insert(position)),
            _ => self.levels[level - 1][range].iter_mut().for_each(|node| {
                node.sometimes.insert(position);
                node.always.insert(position);
            }),
        });
        let (mut start, mut end) = (span.start as usize, span.end as usize);
        for level in &mut self.levels {
            (start, end) = (start >> FAN, end >> FAN);
            level[start].sometimes.insert(position);
            level[end].sometimes.insert(position);
        }
    }

    /// What is taken at some time of `span`.
    #[inline]
    pub fn taken(&self, span: Span) -> Mask {
        let mut taken = Mask::EMPTY;
        Timeline::cover(span, |level, range| match level {
            0 => self.moments[range].iter().for_each(|&mask| taken |= mask),
            _ => self.levels[level - 1][range].iter().for_each(|node| taken |= node.sometimes),
        });
        let (mut start, mut end) = (span.start as usize, span.end as usize);
        for level in &self.levels {
            (start, end) = (start >> FAN, end >> FAN);
            taken |= level[start].always | level[end].always;
        }
        taken
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_list_of_spans() {
        let mut random = fastrand::Rng::with_seed(1);
        for moments in [1, 7, 8, 9, 63, 64, 65, 700] {
            let (mut timeline, mut list) = (Timeline::new(moments), Vec::<Span>::new());
            let mut span = || {
                let start = random.u32(..moments);
                let longest = if random.bool() { moments } else { moments.min(start + 10) };
                Span { start, end: random.u32(start..longest) }
            };
            for position in 0..Mask::SIZE {
                list.push(span());
                timeline.take(list[position], position);
                let asked = span();
                let expected = (0..list.len()).filter(|&i| list[i].start <= asked.end && asked.start <= list[i].end);
                assert_eq!(timeline.taken(asked).iter().collect::<Vec<_>>(), expected.collect::<Vec<_>>());
            }
        }
    }
}
