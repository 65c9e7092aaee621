//! What to give up when a trace reaches its work limit. No choice here affects soundness.

use indexmap::IndexMap;

use crate::launch::program::Program;
use crate::llvm::Function;

/// The steps spent in the calls of each function, those of its callees included.
pub type Costs = IndexMap<Function, usize>;

#[derive(Clone, Default)]
pub struct Savings {
    /// Functions that are treated as unseen code, and traced once as entry points.
    pub abandoned: Vec<Function>,
    /// Paths are never kept apart, so swapped pointers are not told apart either.
    pub merges_all: bool,
}

impl Savings {
    /// Gives up what loses the fewest facts. Returns whether there was anything left.
    pub fn increase(&mut self, program: &Program, costs: &Costs) -> bool {
        let costly = || {
            costs
                .iter()
                .filter(|(_, steps)| **steps > program.work_limit / 4)
        };
        let functions = costly().map(|(&function, _)| function);
        let before = self.abandoned.len();
        (self.abandoned).extend(functions.filter(|&function| !program.leads_to_cuda(function)));
        if self.abandoned.len() > before || !std::mem::replace(&mut self.merges_all, true) {
            return true;
        }
        // The innermost, whose cost the loops of its callers multiply.
        let innermost = costly().min_by_key(|(_, steps)| **steps);
        self.abandoned
            .extend(innermost.map(|(&function, _)| function));
        innermost.is_some()
    }
}
