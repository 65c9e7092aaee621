//! Repairs a function, and brings it into the form that the analyses read.

use crate::analysis::aliasing::Memory;
use crate::analysis::rounding::is_product;
use crate::analysis::summary::Summaries;
use crate::llvm::{Function, Workspace};
use crate::plan::legality::canonical;
use crate::plan::legality::repairs::Repair;
use crate::remarks::{Remarks, render};
use crate::rewrite::{prepare, repair};

/// Returns whether there were any.
pub(crate) fn make_repairs(
    function: Function,
    repairs: Vec<Repair>,
    remarks: &mut Remarks,
) -> bool {
    for &each in &repairs {
        repair::apply(function, each);
        render::repair(function, each, remarks);
    }
    !repairs.is_empty()
}

pub fn promote_variables(workspace: &Workspace, function: Function) {
    if canonical::has_scalar_variables(function) {
        prepare::optimize_variables(workspace, function);
    }
}

pub fn split_accesses(workspace: &Workspace, function: Function, summaries: &Summaries) {
    if function.instructions().any(canonical::is_whole) {
        let accesses =
            canonical::splittable(&Memory::new(workspace.analyze(function), summaries, None));
        prepare::split_all(workspace, function, &accesses);
    }
}

pub fn pair_products(function: Function) {
    let products: Vec<_> = function
        .instructions()
        .filter(|&at| is_product(at))
        .collect();
    for product in products {
        if let Some(sum) = canonical::partner(product) {
            prepare::move_before(product, sum);
        }
    }
}
