//! Peels single iterations off a loop until one stream, the *lead*, is aligned. Each thread peels as many
//! as its own row takes, so rows at any pitch get wide stores too.
//!
//! The peeled iterations are batches of one, as sound as any. They end when the lead's own address is
//! aligned, or when no iteration is left for a later batch. In the first case, the bytes that the lead
//! has walked are its first address negated, modulo the alignment. A stream that walks a whole multiple
//! of the lead's stride has walked that multiple of them. So its address is congruent to a polynomial
//! that the guard can test beforehand.

use super::alignment::kept;
use super::facts::Facts;
use super::pieces::Aligned;
use crate::analysis::poly::Poly;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Peel {
    pub lead: usize,
    pub aligned: Aligned,
}

/// Whether the lanes of a warp may get out of step. A group of lanes loads a row that they all share
/// only once, and so needs them at the same iteration.
pub(crate) fn may_peel(facts: &Facts) -> bool {
    let is_shared_row = |stream: usize| {
        !facts.streams[stream].is_stationary() && facts.is_same_in_all_lanes(stream)
    };
    facts.is_loop() && !(0..facts.streams.len()).any(is_shared_row)
}

impl Peel {
    /// What a stream's address is congruent to afterwards, modulo `bytes`, if that is known.
    pub fn start(self, facts: &Facts, stream: usize, bytes: i64) -> Option<Poly> {
        let (own, lead) = (&facts.streams[stream], &facts.streams[self.lead]);
        if kept(own, 1) >= bytes {
            return Some(own.start.clone());
        }
        let (stride, step) = (own.stride.as_constant()?, lead.stride.as_constant()?);
        let multiple = stride.checked_div(step)?;
        (multiple * step == stride && bytes <= self.aligned.bytes)
            .then(|| &own.start - &lead.start.plus(self.aligned.anchor).times(multiple))
    }
}
