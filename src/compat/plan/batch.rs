use super::motion::Motion;
use super::survey::Survey;
use crate::analysis::streams::Position;
use crate::plan::legality::hints::Hint;
pub use crate::plan::legality::neighbours::{VECTOR, can_realign as can_shift};
use crate::plan::legality::pieces::{Aligned, Piece};
use crate::plan::legality::tags;
use crate::plan::schedule::batch::{self as current, Load, LoadKind, Manner};
use crate::plan::schedule::prefetches::{Lead, Prefetch};
use crate::plan::schedule::{Role, Stage};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Aligned(Aligned),
    Shifted,
}

impl Layout {
    pub const SCALAR: Layout = Layout::Aligned(Aligned::NOT);
}

#[derive(Clone, Debug)]
pub struct Transfer {
    pub stream: usize,
    pub lane: i64,
    pub piece: Piece,
    pub is_shifted: bool,
    pub carried_from: Option<usize>,
    pub hint: Hint,
    pub prefetch: i64,
}

impl Transfer {
    fn of_store(at: &current::Transfer) -> Transfer {
        Transfer {
            stream: at.stream,
            lane: at.row,
            piece: at.piece.clone(),
            is_shifted: false,
            carried_from: None,
            hint: Hint::default(),
            prefetch: 0,
        }
    }

    fn of_load(batch: &current::Batch, load: &Load) -> Transfer {
        let own = batch
            .prefetches
            .iter()
            .find(|each| each.stream == load.at.stream);
        Transfer {
            is_shifted: load.is_window(),
            carried_from: match load.kind {
                LoadKind::Carried(source) => Some(source),
                _ => None,
            },
            hint: load.hint,
            prefetch: own.map_or(0, |each| each.lead.batches),
            ..Transfer::of_store(&load.at)
        }
    }

    fn current(&self, tagged: &[bool]) -> Load {
        Load {
            at: current::Transfer {
                stream: self.stream,
                row: self.lane,
                piece: self.piece.clone(),
            },
            kind: match self.is_shifted {
                true => LoadKind::Realigned,
                false => self.carried_from.map_or(LoadKind::Plain, LoadKind::Carried),
            },
            marking: tags::of_piece(&self.piece, tagged.get(self.stream) == Some(&true)),
            hint: self.hint,
            hands_on: false,
            is_pipelined: false,
        }
    }

    pub fn position(&self, offset: i64) -> Position {
        self.current(&[]).at.position(offset)
    }

    pub fn words(&self) -> i64 {
        self.current(&[]).words()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub depth: i64,
    pub reserve: i64,
    pub until: Option<i64>,
    pub loads: Vec<Transfer>,
    pub stores: Vec<Transfer>,
}

impl Batch {
    pub fn new(
        survey: &Survey<'_>,
        motion: &Motion,
        layouts: &[Option<Layout>],
        depth: i64,
    ) -> Batch {
        let manner = |stream: usize| {
            Some(match (*layouts.get(stream)?)? {
                Layout::Aligned(aligned) => Manner::Aligned(aligned),
                Layout::Shifted => Manner::Realigned,
            })
        };
        let (module, facts) = (survey.memory.function.module(), survey.facts());
        let batch = current::Batch::new(module, (&facts, &motion.current()), manner, &[], depth);
        Batch {
            reserve: batch.reach(&facts),
            ..Batch::of(&batch)
        }
    }

    pub(super) fn of(batch: &current::Batch) -> Batch {
        Batch {
            depth: batch.interleave,
            loads: batch
                .loads
                .iter()
                .map(|load| Transfer::of_load(batch, load))
                .collect(),
            stores: batch.stores.iter().map(Transfer::of_store).collect(),
            ..Batch::default()
        }
    }

    pub(super) fn of_stage(stage: &Stage) -> Batch {
        Batch {
            reserve: stage.reserve,
            until: match stage.role {
                Role::LeadIn(until) => Some(until),
                _ => None,
            },
            ..Batch::of(&stage.batch)
        }
    }

    /// It has no order of issue.
    pub(super) fn current(&self, tagged: &[bool]) -> current::Batch {
        current::Batch {
            interleave: self.depth,
            loads: self.loads.iter().map(|load| load.current(tagged)).collect(),
            stores: self
                .stores
                .iter()
                .map(|store| store.current(&[]).at)
                .collect(),
            prefetches: (self.loads.iter().filter(|load| load.prefetch > 0))
                .map(|load| Prefetch {
                    stream: load.stream,
                    at: load.position(load.piece.offset),
                    lead: Lead {
                        batches: load.prefetch,
                        spread: 1,
                        most_threads: None,
                    },
                })
                .collect(),
            ..current::Batch::default()
        }
    }

    pub fn transfers(&self) -> impl Iterator<Item = &Transfer> {
        self.loads.iter().chain(&self.stores)
    }

    pub fn saved(&self) -> usize {
        self.current(&[]).saved()
    }

    pub fn widest(&self, stream: usize) -> Option<i64> {
        self.current(&[]).widest(stream)
    }
}
