//! Lays out a candidate's batches and stages, once it is settled what moves.

use super::batch::{Batch, Manner};
use super::candidates::{Addressing, Candidate};
use super::outline::Subject;
use super::{Role, Stage, Version};
use crate::analysis::pattern::Spread;
use crate::plan::legality::alignment::{self, alignment_of};
use crate::plan::legality::guard::Guard;
use crate::plan::legality::motion::Motion;
use crate::plan::legality::neighbours::{VECTOR, can_realign};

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
            && can_realign(memory.function.module(), walked)
    }

    /// A candidate's main batch.
    pub fn batch(self, candidate: Candidate) -> Batch {
        let Subject { facts, outline, .. } = self.subject;
        let manner = |stream: usize| match candidate.addressing {
            Addressing::Aligned => Manner::Aligned(outline.hoped[stream]),
            Addressing::Realigned if self.realigns(stream, candidate.interleave) => {
                Manner::Realigned
            }
            _ => Manner::Aligned(facts.aligned[stream].aligned),
        };
        self.batch_of(candidate.interleave, |stream| {
            (!self.is_promoted(stream)).then(|| manner(stream))
        })
    }

    /// A batch that shows what an iteration loads, and how wide that can be.
    pub fn sample(self) -> Batch {
        let is_loop = self.subject.facts.is_loop();
        self.batch(Candidate {
            addressing: Addressing::Aligned,
            interleave: if is_loop { SAMPLE_INTERLEAVE } else { 1 },
        })
    }

    /// The fewest iterations after which every widened stream is aligned again.
    fn filling(self, batch: &Batch) -> i64 {
        let of_stream = |stream: usize| {
            let mut own = batch.loads.iter().filter(|load| load.at.stream == stream);
            let widest = batch
                .widest(stream)
                .filter(|_| !own.any(|load| load.is_realigned()))?;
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

    fn alignment_tests(self, stages: &[Stage]) -> Guard {
        let Subject {
            memory,
            facts,
            outline,
            ..
        } = self.subject;
        let mut guard = Guard::default();
        for (index, stream) in facts.streams.iter().enumerate() {
            let widths = stages.iter().filter_map(|stage| stage.batch.widest(index));
            let anchor = outline.hoped[index].anchor;
            let is_open = |&bytes: &i64| !alignment::is_proved(facts, index, anchor, bytes);
            let Some(bytes) = widths.max().filter(is_open) else {
                continue;
            };
            // With the pitch in the test, all threads of a warp agree.
            let of_pitch = match self.subject.spread(index) {
                Spread::Pitch(pitch) if facts.is_at_hand(memory, pitch) => {
                    alignment::test_of(pitch, bytes)
                }
                _ => None,
            };
            for test in alignment::tests(stream, bytes).chain(of_pitch) {
                let name = facts.name(memory, index);
                guard.add(test, format!("`{name}` is aligned to {bytes} bytes"));
            }
        }
        guard
    }

    /// A candidate's stages. What its main batch leaves goes in batches of about `remainder` iterations.
    pub fn version(self, candidate: Candidate, remainder: i64) -> Version {
        let is_aligned = candidate.addressing == Addressing::Aligned;
        let minor = |role: Role, interleave: i64| Stage {
            role,
            reserve: 0,
            batch: self.batch(Candidate {
                addressing: if is_aligned {
                    Addressing::Aligned
                } else {
                    Addressing::Narrow
                },
                interleave,
            }),
        };
        let batch = self.batch(candidate);
        let (reach, count) = (
            batch.reach(self.subject.facts),
            self.remainder_interleave(&batch, remainder),
        );
        let last = (count < batch.interleave || reach > 0).then(|| minor(Role::Remainder, count));
        // The lead-in leaves every stream aligned for both of the batches that follow.
        let first = last.as_ref().filter(|_| reach > 0).map(|last| {
            minor(
                Role::LeadIn(reach),
                self.filling(&batch).max(self.filling(&last.batch)),
            )
        });
        let main = Stage {
            role: Role::Main,
            reserve: reach,
            batch,
        };
        let stages: Vec<Stage> = [first, Some(main), last].into_iter().flatten().collect();
        Version {
            guard: if is_aligned {
                self.alignment_tests(&stages)
            } else {
                Guard::default()
            },
            stages,
        }
    }
}
