//! The released modules of `plan`. Where a type has changed its shape, the old one is a view that is
//! converted on each call.

#![deprecated(note = "use `Input::optimize`, or `print<ptx-plan>` to see a plan")]
#![allow(deprecated)]

pub mod batch;
pub mod cost;
pub mod explain;
pub mod fast_copy;
pub mod motion;
pub mod refusal;
pub mod registers;
pub mod survey;
pub mod versions;

pub mod adjacent {
    pub use crate::plan::legality::merges::Merge;
    pub use crate::plan::schedule::merges::{Adjacent, find};
}

pub mod arguments {
    pub use crate::plan::legality::attributes::{
        Attributes, Passed, infer, is_read, is_written, passed,
    };
}

pub mod footprint {
    pub use crate::plan::legality::footprint::{Limits, span_of_stream};
}

pub mod guard {
    pub use crate::plan::legality::guard::{Guard, Span, Test, decided_apart};
}

pub mod hints {
    pub use crate::plan::legality::hints::Hint;
}

pub mod pieces {
    pub use crate::plan::legality::pieces::{Aligned, Cell, Piece, cover, is_dense};
}

pub mod trips {
    pub use crate::plan::legality::trips::Trips;
}

pub mod regions {
    use super::explain::Account;
    use super::fast_copy::{Draft, FastCopy};
    use super::survey::Context;
    use crate::analysis::region::Region;
    use crate::plan::search;
    pub use crate::plan::search::COPIED;

    pub struct Copied {
        pub region: Region,
        pub copies: Vec<FastCopy>,
    }

    pub fn plan(context: &Context<'_>, account: &mut Account<'_>) -> Vec<Copied> {
        let regions = search::regions(context.planner());
        regions
            .iter()
            .for_each(|region| account.region(context, region));
        let copied = search::in_order(context.memory, &regions)
            .into_iter()
            .map(|copies| {
                let region = Region::clone(&copies[0].facts().region);
                let finish = |copy| Draft::of(context, &region, copy).finish();
                let copies = copies.iter().map(finish).collect();
                Copied { region, copies }
            });
        copied.collect()
    }
}

pub mod thread_writes {
    use super::survey::{Context, Survey};
    use crate::analysis::fixed::Recipes;
    use crate::analysis::region::Region;
    use crate::llvm::Value;
    use crate::plan::legality::guard::Guard;
    use crate::plan::legality::writes;

    pub struct ThreadWrites<'m>(writes::ThreadWrites<'m>);

    impl<'m> ThreadWrites<'m> {
        pub fn new(
            context: &'m Context<'m>,
            region: &'m Region,
            constants: &[(Value, i64)],
        ) -> Option<ThreadWrites<'m>> {
            writes::ThreadWrites::new(context.memory, context.invariance, region, constants)
                .map(ThreadWrites)
        }

        pub fn into_recipes(self) -> Recipes {
            self.0.into_recipes()
        }

        pub fn guard_for(&mut self, survey: &mut Survey<'_>, index: usize) -> Option<Guard> {
            let mut facts = survey.facts();
            let guard = self.0.guard_for(&mut facts, index).ok();
            survey.atoms = facts.atoms;
            guard
        }
    }
}
