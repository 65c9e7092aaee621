//! Lays out a candidate's batches and stages, once it is settled what moves.

use super::batch::{Batch, LoadKind, Manner};
use super::candidates::{Addressing, Candidate};
use super::outline::Subject;
use super::{Role, Stage, Version, trades};
use crate::analysis::pattern::Spread;
use crate::plan::legality::alignment::{self, alignment_of};
use crate::plan::legality::guard::Guard;
use crate::plan::legality::lanes::{self, may_trade};
use crate::plan::legality::motion::Motion;
use crate::plan::legality::neighbours::{VECTOR, are_sure, can_pipeline, can_realign};
use crate::plan::legality::peeling::Peel;

/// Enough iterations for bytes to fill a vector.
const SAMPLE_INTERLEAVE: i64 = 16;

#[derive(Clone, Copy)]
pub(crate) struct Layout<'a> {
    pub subject: Subject<'a>,
    pub motion: &'a Motion,
    /// For each stream, whether the guard makes it invariant.
    pub tagged: &'a [bool],
}

impl Layout<'_> {
    /// Whether a stream stays in registers for the whole loop.
    fn is_promoted(self, stream: usize) -> bool {
        let walked = &self.subject.facts.streams[stream];
        self.subject.facts.is_loop()
            && walked.is_stationary()
            && (self.motion.sunk[stream] || !walked.stores().any(|store| store.is_movable))
    }

    fn batch_of(self, interleave: i64, manner: impl Fn(usize) -> Option<Manner>) -> Batch {
        let Subject { memory, facts, .. } = self.subject;
        let module = memory.function.module();
        Batch::new(
            module,
            (facts, self.motion),
            manner,
            self.tagged,
            interleave,
        )
    }

    /// What is loaded before a loop and stored after it.
    pub fn promoted(self) -> Batch {
        let proved = &self.subject.facts.aligned;
        self.batch_of(1, |stream| {
            self.is_promoted(stream)
                .then_some(Manner::Aligned(proved[stream].aligned))
        })
    }

    fn realigns(self, stream: usize, interleave: i64) -> bool {
        let Subject {
            memory,
            policy,
            facts,
            ..
        } = self.subject;
        let walked = &facts.streams[stream];
        facts.aligned[stream].aligned.bytes < VECTOR
            && policy.widest(memory, walked.first()) >= VECTOR
            && self.subject.fills_windows(stream, interleave)
            && are_sure(facts, self.motion, stream)
            && can_realign(memory.function.module(), walked)
    }

    fn manner(self, candidate: Candidate, stream: usize) -> Option<Manner> {
        let Subject { facts, outline, .. } = self.subject;
        Some(match candidate.addressing {
            _ if self.is_promoted(stream) => return None,
            Addressing::Aligned => Manner::Aligned(outline.hoped[stream]),
            Addressing::Mixed if !self.subject.has_own_offset(stream) => {
                Manner::Aligned(outline.hoped[stream])
            }
            Addressing::Realigned | Addressing::Mixed
                if self.realigns(stream, candidate.interleave) =>
            {
                Manner::Realigned
            }
            _ => Manner::Aligned(facts.aligned[stream].aligned),
        })
    }

    /// A candidate's batch that reads nothing outside its own iterations.
    fn minor_batch(self, candidate: Candidate) -> Batch {
        self.batch_of(candidate.interleave, |stream| {
            match self.manner(candidate, stream)? {
                Manner::Realigned => {
                    Some(Manner::Aligned(self.subject.facts.aligned[stream].aligned))
                }
                manner => Some(manner),
            }
        })
    }

    /// The window for a row that begins inside a vector, if that takes fewer loads than `pieces` has.
    fn skewed(self, candidate: Candidate, pieces: &Batch, stream: usize) -> Option<Manner> {
        let Subject { memory, facts, .. } = self.subject;
        let (Manner::Aligned(aligned), walked) =
            (self.manner(candidate, stream)?, &facts.streams[stream])
        else {
            return None;
        };
        let advance = walked.stride.constant_term().abs() * pieces.interleave;
        let aligned = aligned.at_most(VECTOR.min(alignment_of(advance)));
        let own = pieces
            .loads
            .iter()
            .filter(|load| load.at.stream == stream && load.kind == LoadKind::Plain);
        let is_better = self.subject.is_row_walk(stream)
            && aligned.bytes >= 8
            && (walked.accesses.iter())
                .all(|at| (at.offset - aligned.anchor) % at.size.min(4) == 0)
            && own.count() as i64 > advance / aligned.bytes
            && are_sure(facts, self.motion, stream)
            && can_realign(memory.function.module(), walked)
            && facts
                .trips
                .count
                .as_constant()
                .is_none_or(|trips| trips >= 4 * pieces.interleave);
        is_better.then_some(Manner::Skewed(aligned))
    }

    /// A candidate's main batch.
    pub fn batch(self, candidate: Candidate) -> Batch {
        self.batch_within(candidate, alignment::WIDEST)
    }

    fn batch_within(self, candidate: Candidate, widest: i64) -> Batch {
        let manner = |stream: usize| match self.manner(candidate, stream)? {
            Manner::Aligned(aligned) => Some(Manner::Aligned(aligned.at_most(widest))),
            manner => Some(manner),
        };
        let pieces = self.batch_of(candidate.interleave, manner);
        let skewed = |stream: usize| self.skewed(candidate, &pieces, stream);
        match self
            .subject
            .streams()
            .any(|stream| skewed(stream).is_some())
        {
            true => self.batch_of(candidate.interleave, |stream| {
                skewed(stream).or(manner(stream))
            }),
            false => pieces,
        }
    }

    /// Lets the batch before issue the loads that it can.
    pub fn pipeline(self, batch: &mut Batch) {
        let Subject { memory, facts, .. } = self.subject;
        for stream in self.subject.streams() {
            let is_legal = can_pipeline(memory, facts, self.motion, stream, batch.interleave);
            // What a whole warp shares is in L1.
            let is_slow = *self.subject.spread(stream) != Spread::Bytes(0);
            for load in batch
                .loads
                .iter_mut()
                .filter(|load| load.at.stream == stream)
            {
                load.is_pipelined =
                    is_legal && is_slow && !matches!(load.kind, LoadKind::Carried(_));
            }
        }
    }

    /// Whether lanes could trade a stream's vectors, and would then touch fewer cache lines.
    pub fn is_tradable(self, stream: usize) -> bool {
        let Subject { policy, facts, .. } = self.subject;
        self.subject.is_row_walk(stream)
            && may_trade(
                policy.target,
                facts,
                self.motion,
                stream,
                self.tagged.get(stream) == Some(&true),
            )
    }

    /// A stage in which groups of lanes trade the vectors of a candidate's rows, if it has enough.
    pub fn cooperative(self, candidate: Candidate, lanes: i64) -> Option<Stage> {
        let (facts, mut batch) = (self.subject.facts, self.batch_within(candidate, VECTOR));
        batch.loads.iter_mut().for_each(|load| load.hands_on = true);
        let tradable = self
            .subject
            .streams()
            .filter(|&stream| self.is_tradable(stream));
        batch.trades = tradable
            .flat_map(|stream| trades::of(&batch, stream, &facts.streams[stream], lanes))
            .collect();
        // What a whole warp shares is in L1.
        let is_shared = |&stream: &usize| *self.subject.spread(stream) == Spread::Bytes(0);
        batch.after_trades = self.subject.streams().filter(is_shared).collect();
        (!batch.trades.is_empty()).then(|| Stage {
            role: Role::Cooperative(lanes),
            reserve: batch.reach(facts),
            batch,
        })
    }

    /// The same for an element-wise body, in which the trades in and out cancel.
    pub fn pooled(self, candidate: Candidate, lanes: i64) -> Option<Stage> {
        let Subject {
            memory,
            policy,
            facts,
            ..
        } = self.subject;
        let interleave = Some(candidate.interleave / lanes)
            .filter(|&count| count * lanes == candidate.interleave)?;
        let mut batch = self.minor_batch(Candidate {
            interleave,
            ..candidate
        });
        let may_trade = |&stream: &usize| {
            may_trade(
                policy.target,
                facts,
                self.motion,
                stream,
                self.tagged[stream],
            )
        };
        (batch.is_all_vectors() && batch.transfers().all(|at| may_trade(&at.stream)))
            .then_some(())?;
        batch.pool = Some(lanes::pool(memory, facts, self.motion, lanes)?);
        Some(Stage {
            role: Role::Cooperative(lanes),
            reserve: 0,
            batch,
        })
    }

    /// A batch that shows what an iteration loads, and how wide that can be.
    pub fn sample(self) -> Batch {
        let is_loop = self.subject.facts.is_loop();
        self.minor_batch(Candidate {
            addressing: Addressing::Aligned,
            interleave: if is_loop { SAMPLE_INTERLEAVE } else { 1 },
        })
    }

    /// The fewest iterations after which every widened stream is aligned again.
    fn filling(self, batch: &Batch) -> i64 {
        let of_stream = |stream: usize| {
            let widest = batch.relied_on(stream)?;
            Some(widest / alignment_of(self.subject.facts.streams[stream].stride.as_constant()?))
        };
        self.subject
            .streams()
            .filter_map(of_stream)
            .fold(1, i64::max)
    }

    /// The iterations of the batch that follows `main`, as near to `wanted` as can be. They divide
    /// those of `main`, which thus leaves every stream as aligned as that batch needs it.
    fn remainder_interleave(self, main: &Batch, wanted: i64) -> i64 {
        match wanted.max(self.filling(main)).min(main.interleave) {
            count if main.interleave % count == 0 => count,
            _ => 1 << main.interleave.trailing_zeros(),
        }
    }

    /// The outline's peel, if these stages rely on an alignment that it brings.
    fn peel(self, candidate: Candidate, stages: &[Stage]) -> Option<Peel> {
        let Subject { facts, outline, .. } = self.subject;
        let is_served = |stream: usize| {
            let kept = alignment::kept(&facts.streams[stream], 1);
            (stages.iter()).any(|stage| stage.batch.relied_on(stream) > Some(kept))
        };
        let is_needed =
            candidate.addressing == Addressing::Aligned && self.subject.streams().any(is_served);
        (outline.peel).filter(|peel| is_needed && self.motion.uses(peel.lead))
    }

    /// The tests that these stages rely on, and whether the lanes of a warp may disagree on them.
    fn alignment_tests(
        self,
        candidate: Candidate,
        peel: Option<Peel>,
        stages: &[Stage],
    ) -> (Guard, bool) {
        let Subject {
            memory,
            facts,
            outline,
            ..
        } = self.subject;
        let (mut guard, mut may_differ) = (Guard::default(), false);
        for (index, stream) in facts.streams.iter().enumerate() {
            let widths = stages
                .iter()
                .filter_map(|stage| stage.batch.relied_on(index));
            let is_hoped =
                candidate.addressing == Addressing::Aligned || !self.subject.has_own_offset(index);
            // No number of iterations aligns a lead that is misaligned within its stride.
            let (peel, bytes) = match (peel, widths.max()) {
                (Some(peel), _) if peel.lead == index => match alignment::kept(stream, 1) {
                    step if step <= stream.first().alignment() as i64 => continue,
                    step => (None, step),
                },
                (_, Some(bytes)) if is_hoped => (peel, bytes),
                _ => continue,
            };
            let anchor = outline.hoped[index].anchor;
            if alignment::holds(facts, &Guard::default(), peel, index, anchor, bytes) {
                continue;
            }
            // With the pitch in the test, all threads of a warp agree.
            let of_pitch = match self.subject.spread(index) {
                _ if peel.is_some() => {
                    may_differ = true;
                    None
                }
                Spread::Pitch(pitch) if facts.is_at_hand(memory, pitch) => {
                    alignment::test_of(pitch, bytes)
                }
                spread => {
                    may_differ |= !matches!(spread, Spread::Bytes(_));
                    None
                }
            };
            let name = facts.name(memory, index);
            let words = match peel {
                Some(Peel { lead, .. }) if alignment::kept(stream, 1) < bytes => match facts
                    .name(memory, lead)
                {
                    other if other == name => format!("the parts of `{name}` are aligned alike"),
                    other => format!("`{name}` and `{other}` are aligned alike"),
                },
                _ => format!("`{name}` is aligned to {bytes} bytes"),
            };
            let tests = alignment::tests(facts, peel, index, anchor, bytes);
            for test in tests.into_iter().flatten().chain(of_pitch) {
                guard.add(test, &words);
            }
        }
        (guard, may_differ)
    }

    /// A candidate's stages, with `first` in front of the main one. What the
    /// main batch leaves goes in batches of about `remainder` iterations.
    pub fn version(self, candidate: Candidate, first: Option<Stage>, remainder: i64) -> Version {
        let facts = self.subject.facts;
        let minor = |role: Role, interleave: i64| Stage {
            role,
            reserve: 0,
            batch: self.minor_batch(Candidate {
                interleave,
                ..candidate
            }),
        };
        let batch = self.batch(candidate);
        let count = self.remainder_interleave(&batch, remainder);
        let main = Stage {
            role: Role::Main,
            reserve: batch.reach(facts),
            batch,
        };
        let last = (count < candidate.interleave || main.reserve > 0)
            .then(|| minor(Role::Remainder, count));
        let last = last.filter(|last| last.batch.is_readable(facts, self.motion));
        let mut stages: Vec<Stage> = [first, Some(main), last].into_iter().flatten().collect();
        if let Some(reach @ 1..) = stages.iter().map(|stage| stage.reserve).max() {
            // The lead-in leaves every stream aligned for all of the batches that follow.
            let filling = stages
                .iter()
                .map(|stage| self.filling(&stage.batch))
                .fold(1, i64::max);
            // No window may run where too little is left for the lead-in.
            for stage in stages.iter_mut().filter(|stage| stage.reserve > 0) {
                stage.reserve = stage.reserve.max(filling - stage.batch.interleave);
            }
            stages.insert(0, minor(Role::LeadIn(reach), filling));
        }
        let peel = self.peel(candidate, &stages);
        if let Some(peel) = peel {
            let batch = self.minor_batch(Candidate {
                addressing: Addressing::Narrow,
                interleave: 1,
            });
            let (role, reserve) = (Role::Peel(peel), 0);
            stages.insert(
                0,
                Stage {
                    role,
                    reserve,
                    batch,
                },
            );
        }
        let (guard, may_differ) = match candidate.addressing {
            Addressing::Aligned | Addressing::Mixed => {
                self.alignment_tests(candidate, peel, &stages)
            }
            _ => Default::default(),
        };
        Version {
            guard,
            is_unanimous: may_differ
                && facts.is_loop()
                && self.subject.policy.target.has_warp_masks(),
            stages,
        }
    }
}
