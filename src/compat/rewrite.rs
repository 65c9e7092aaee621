//! The released entry points of `rewrite`, which decided and explained as well.

#![deprecated(note = "use `Input::optimize`")]
#![allow(deprecated)]

pub mod attributes {
    use crate::analysis::aliasing::Memory;
    use crate::llvm::Function;
    use crate::plan::legality::attributes::Attributes;
    use crate::plan::room::Bound;
    use crate::remarks::Remarks;
    use crate::remarks::render::{self, Renderer};
    use crate::rewrite::attributes::{set, set_bound};

    pub fn apply(memory: &Memory<'_>, index: usize, attributes: Attributes, remarks: &mut Remarks) {
        set(memory.function, index, attributes);
        Renderer { memory, remarks }.attributes(index, attributes);
    }

    pub fn bound_registers(kernel: Function, bound: Bound, remarks: &mut Remarks) {
        if set_bound(kernel, bound) {
            render::bound(kernel, bound, remarks);
        }
    }
}

pub mod fast_copy {
    use crate::compat::plan::regions::Copied;
    use crate::rewrite::fast_copy::insert_all;

    pub fn apply(Copied { region, copies }: &Copied) {
        insert_all(&[&Vec::from_iter(
            copies.iter().map(|copy| copy.current(region)),
        )]);
    }
}

pub mod merge {
    use crate::plan::legality::merges::Merge;
    use crate::plan::legality::tags;

    pub fn apply(merge: &Merge) {
        crate::rewrite::merge::replace(merge, tags::of_piece(&merge.piece, false));
    }
}

pub mod prepare {
    use crate::analysis::summary::Summaries;
    pub use crate::driver::canonical::{pair_products, promote_variables, split_accesses};
    use crate::llvm::Function;
    use crate::plan::legality::canonical::wrapped_call;
    use crate::rewrite::prepare::inline;

    pub fn inline_body(kernel: Function, summaries: &Summaries) {
        wrapped_call(kernel, summaries).into_iter().for_each(inline);
    }
}

pub mod repair {
    use crate::analysis::summary::Summaries;
    use crate::driver::canonical::make_repairs;
    use crate::llvm::Function;
    pub use crate::plan::legality::repairs::has_noalias;
    use crate::plan::legality::repairs::{of_loads, of_parameters};
    use crate::remarks::Remarks;

    pub fn repair_arguments(
        kernel: Function,
        summaries: &Summaries,
        remarks: &mut Remarks,
    ) -> bool {
        make_repairs(kernel, of_parameters(kernel, summaries.of(kernel)), remarks)
    }

    pub fn repair_loads(function: Function, remarks: &mut Remarks) -> bool {
        make_repairs(function, of_loads(function), remarks)
    }
}
