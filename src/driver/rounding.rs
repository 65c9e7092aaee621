//! Keeps stock's fused operations: pins them before a function changes, and checks them afterwards.

use std::collections::HashSet;

use super::canonical::pair_products;
use super::run::Run;
use crate::analysis::rounding::{Fusions, fragile, is_fusable, rehearsal, twins, unrolling};
use crate::llvm::Function;
use crate::plan::function::Skip;
use crate::remarks::Remarks;
use crate::rewrite::{prepare, seal};

impl Run<'_> {
    /// Forbids ptxas to unroll the loops whose rounding depends on that. Returns whether there are any.
    pub fn keep_rolled(&self, function: Function) -> bool {
        let loops = unrolling::at_stake(&self.memory(function), &Fusions::find(function));
        loops
            .iter()
            .for_each(|&(latch, _)| prepare::keep_rolled(latch));
        !loops.is_empty()
    }

    /// Makes sure that no new fact about memory changes which products are fused.
    pub fn pin_rounding(&self, function: Function) -> Result<(), Skip> {
        if !function.instructions().any(is_fusable) {
            return Ok(());
        }
        for (sum, outcomes) in rehearsal::outcomes(&self.workspace, function) {
            sum.set_metadata_text(rehearsal::IN_STOCK, &outcomes.ok_or(Skip::Rounding(sum))?);
        }
        prepare::merge_equal_values(&self.workspace, function);
        pair_products(function);
        let (memory, fusions) = (self.memory(function), Fusions::find(function));
        if let Some(&(_, sum)) = unrolling::at_stake(&memory, &fusions).first() {
            return Err(Skip::Unrolling { sum });
        }
        if let Some(sum) = fragile::find(&memory, &fusions) {
            return Err(Skip::Rounding(sum));
        }
        let seals = twins::find(&memory, &fusions).map_err(Skip::Rounding)?;
        drop(memory);
        seal::apply(function, &seals);
        Ok(())
    }

    /// Those of these functions in which the back end would no longer fuse as in stock.
    pub fn check_rounding(
        &self,
        functions: HashSet<Function>,
        remarks: &mut Remarks,
    ) -> Vec<Function> {
        let mut failed = Vec::new();
        for function in self.module.functions().collect::<Vec<_>>() {
            if functions.contains(&function)
                && let Some(sum) = rehearsal::changed_sum(&self.workspace, function)
            {
                self.skip(function, Skip::Rounding(sum), remarks);
                failed.push(function);
            }
            (function.instructions()).for_each(|at| at.remove_metadata(rehearsal::IN_STOCK));
        }
        failed
    }
}
