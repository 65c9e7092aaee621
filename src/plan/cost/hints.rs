//! Where cache hints help.

use super::estimate::Estimate;
use crate::plan::legality::hints::Hint;
use crate::plan::legality::neighbours::VECTOR;
use crate::plan::schedule::batch::Batch;
use crate::plan::schedule::outline::Subject;
use crate::plan::schedule::{Role, Stage, Version};

impl Estimate<'_> {
    /// Whether a thread walks a row once, so that L2 should fetch ahead. A gather needs L2 for itself:
    /// on an H100, `spmv_csr` has 3.5 without hints and 2.9 with them.
    pub fn is_streamed(self, stream: usize) -> bool {
        let Subject { facts, outline, .. } = self.subject;
        self.subject.is_row_walk(stream)
            && !self.has_gathers()
            && !outline.patterns[stream].is_revisited
            && !facts.streams[stream].is_written()
    }

    /// How many iterations must remain for streamed rows to count as long.
    pub fn long_row_trips(self) -> Option<i64> {
        let facts = self.facts();
        let streamed = self
            .subject
            .streams()
            .filter(|&stream| self.is_streamed(stream));
        let strides = streamed.map(|stream| facts.streams[stream].stride.constant_term().abs());
        let trips = self.model.long_row_bytes / strides.max()?;
        let count = facts.atoms.bounds(&facts.trips.count);
        count.is_none_or(|(_, most)| most > trips).then_some(trips)
    }

    fn hint_with(self, batch: &mut Batch, l2_prefetch: u32) {
        let Subject {
            memory,
            policy,
            facts,
            ..
        } = self.subject;
        for load in &mut batch.loads {
            let (piece, stream) = (&load.at.piece, &facts.streams[load.at.stream]);
            if !stream.is_global {
                continue;
            }
            let choices = policy.of_access(memory, piece.cells[0].access);
            let is_helped = self.is_streamed(load.at.stream) && piece.size >= VECTOR / 2;
            let hint = Hint::choose(policy, choices, is_helped.then_some(l2_prefetch));
            if load.is_window() || hint.suits(memory.function.module(), policy.target, piece) {
                load.hint = hint;
            }
        }
    }

    /// Gives loads the hints that the plan file chooses or, failing that, that the model suggests.
    pub fn hint(self, batch: &mut Batch) {
        self.hint_with(batch, self.model.l2_prefetch_bytes);
    }

    /// Has L2 fetch further ahead for as long as much of a row remains or, if threads are few
    /// anyway, throughout.
    pub(super) fn favour_long_rows(self, version: &mut Version, is_roomy: bool) {
        let is_long = |stage: &Stage| matches!(stage.role, Role::Cooperative(_) | Role::Main);
        let index = version
            .stages
            .iter()
            .position(is_long)
            .expect("a version has a main stage");
        let (stages, plain) = (&version.stages, version.main());
        let is_alone = !is_roomy && self.walks_long_rows_alone(&stages[index], &stages[plain]);
        let main = &mut version.stages[if is_alone { plain } else { index }];
        let mut batch = main.batch.clone();
        self.hint_with(&mut batch, self.model.long_l2_prefetch_bytes);
        let differs = (batch.loads.iter().zip(&main.batch.loads)).any(|(a, b)| a.hint != b.hint);
        match self.long_row_trips().filter(|_| differs) {
            Some(_) if is_roomy => main.batch = batch,
            Some(trips) => {
                let role = if main.role == Role::Main {
                    Role::LongRows
                } else {
                    main.role
                };
                let reserve = trips.max(main.reserve);
                version.stages.insert(
                    index,
                    Stage {
                        role,
                        reserve,
                        batch,
                    },
                )
            }
            None => {}
        }
    }
}
