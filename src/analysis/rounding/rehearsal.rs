//! Checks the outcome: what instruction selection and ptxas get to see of each sum.
//!
//! llc first runs passes of its own on the IR. They hoist products out of conditional blocks, merge
//! equal ones, and move sums into the blocks before them, and new facts about memory change where
//! they do. So the same passes run here on a clone, before and after a function is changed. Each
//! sum is marked with how it ends up in stock, and each of its copies must end up alike.

use std::collections::{HashMap, HashSet};

use super::HIDDEN_ZERO;
use super::arithmetic::{
    consumers, is_product, is_sum, is_transparent, may_be_sum, reaches_ptxas, share_block,
};
use crate::analysis::walk::sources;
use crate::llvm::{Analyses, Block, Flag, Function, MAJOR, Op, Value, Workspace};

/// The metadata that holds a sum's `Outcome`s in stock.
pub(crate) const IN_STOCK: &str = "ptx.rounding";

/// The passes of llc that bear on arithmetic: first at every level, then at `-O2` and at `-O3`.
const FIRST_PASSES: &str = "separate-const-offset-from-gep,speculative-execution,slsr";
const LATER_PASSES: [&str; 2] = [
    "early-cse,nary-reassociate,early-cse",
    "gvn,nary-reassociate,early-cse,loop(loop-reduce),gvn",
];

/// How many instructions after a store are searched for one that overwrites it.
const MAX_SEARCHED: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
enum Outcome {
    /// llc fuses it with the product in this operand or, lacking the right to, rounds both.
    Fused(usize),
    /// Both operands are products, and llc chooses by these numbers of uses.
    Contested([usize; 2]),
    /// ptxas may fuse it with the products in these operands. The flag is set for one in its block.
    Open(Vec<(usize, bool)>),
    /// It has become several sums that differ, or may be parted from a product or taken to one. No copy can be shown to match.
    Mixed,
}

struct Judge<'a> {
    analyses: &'a Analyses<'a>,
    /// For each product, whether ptxas will see only sums use it.
    is_only_summed: HashMap<Value, bool>,
    sinkable: HashMap<Block, HashSet<Value>>,
}

fn is_hard_seal(value: Value) -> bool {
    let is_hidden_zero = |operand: Value| {
        let is_fitted = operand.is_instruction() && matches!(operand.op(), Op::Trunc | Op::ZExt);
        let source = if is_fitted {
            operand.operand(0)
        } else {
            operand
        };
        source
            .assembly()
            .is_some_and(|(text, _)| text == HIDDEN_ZERO)
    };
    value.op() == Op::Or && value.operands().any(is_hidden_zero)
}

/// The products whose bits ptxas can follow into `operand`; `None` if they come by too long a way.
fn visible_products(operand: Value, through_phis: bool) -> Option<Vec<Value>> {
    let is_passed = |at: Value| {
        through_phis && at.op() == Op::Phi
            || at.is_instruction() && is_transparent(at) && !is_hard_seal(at)
    };
    (sources([operand], is_passed).filter(|at| at.is_none_or(is_product))).collect()
}

/// Whether llc may take a sum past a phi, to a product. It copies a block of one instruction and a jump
/// into its predecessors, or not, by the order of the blocks.
fn may_be_duplicated(sum: Value) -> bool {
    let stays = |at: Value| match at.op() {
        Op::Load | Op::Store => true,
        // A sum in another block may fetch it.
        Op::FMul => !at.users().all(is_sum),
        _ => is_sum(at) && at != sum,
    };
    let is_behind_phi = |operand: Value| {
        let all = visible_products(operand, true);
        all.is_none() || all != visible_products(operand, false)
    };
    sum.block().successors().len() == 1
        && !sum.block().instructions().any(stays)
        && sum.operands().any(is_behind_phi)
}

/// The instructions that only later blocks need. llc may sink such a sum, and by its estimate of
/// registers leave the product behind, out of ptxas's reach.
fn sinkable(block: Block) -> HashSet<Value> {
    let (mut needed, mut found) = (HashSet::new(), HashSet::new());
    for at in Vec::from_iter(block.instructions()).into_iter().rev() {
        let needs = |user: Value| match user.op() {
            Op::Phi => user.incoming_from(block) == Some(at),
            _ => needed.contains(&user),
        };
        let stays = at.has(Flag::Writes) || at.is_terminator() || at.has(Flag::Convergent);
        if stays || at.users().any(needs) {
            needed.insert(at);
        } else if (at.users()).any(|user| user.block() != block || found.contains(&user)) {
            found.insert(at);
        }
    }
    found
}

impl Judge<'_> {
    /// Whether the back end may drop a store, because nothing reads it before it is overwritten.
    fn is_overwritten(&self, store: Value) -> bool {
        let overwrites = |at: &Value| {
            at.op() == Op::Store
                && at.operand(1) == store.operand(1)
                && at.accessed_type() == store.accessed_type()
        };
        let may_read = |at: &Value| match at.op() {
            Op::Load if at.is_plain_access() => {
                at.metadata("invariant.load").is_none() && self.analyses.may_modify(store, *at)
            }
            _ => at.has(Flag::Reads),
        };
        let mut later = std::iter::successors(store.next(), |at| at.next()).take(MAX_SEARCHED);
        store.op() == Op::Store
            && store.is_plain_access()
            && (later.find(|at| overwrites(at) || may_read(at))).is_some_and(|at| overwrites(&at))
    }

    /// As instruction selection counts them: all those in other blocks are one.
    fn uses(&self, product: Value) -> usize {
        let (near, far): (Vec<Value>, Vec<Value>) = (product.users())
            .partition(|user| user.block() == product.block() && user.op() != Op::Phi);
        let kept = near.into_iter().filter(|&user| !self.is_overwritten(user));
        kept.count() + usize::from(!far.is_empty())
    }

    fn is_only_summed(&mut self, product: Value) -> bool {
        if let Some(&known) = self.is_only_summed.get(&product) {
            return known;
        }
        let mut users = consumers(product, false).into_iter().map(|(user, _)| user);
        let found = users.all(|user| may_be_sum(user) || self.is_overwritten(user));
        self.is_only_summed.insert(product, found);
        found
    }

    fn may_sink(&mut self, sum: Value) -> bool {
        let of_block = self.sinkable.entry(sum.block());
        (of_block.or_insert_with_key(|&block| sinkable(block))).contains(&sum)
    }

    fn by_llc(&self, sum: Value) -> Option<Outcome> {
        let is_fetched = |product: Value| {
            MAJOR >= 22
                && product.op() == Op::FMul
                && product.users().nth(1).is_none()
                && product.has(Flag::Contract)
                && sum.has(Flag::Contract)
                && sum.ty().is_float()
                && sum.function().module().store_size(sum.ty()) >= Some(4)
        };
        if let Some(operand) = sum.operands().position(is_fetched) {
            return Some(Outcome::Fused(operand));
        }
        let is_near = |at: &Value| at.is_instruction() && at.block() == sum.block();
        let product = |operand: usize| {
            let unsigned = |at: &Value| (at.op() == Op::FNeg).then(|| at.operand(0));
            let chain = std::iter::successors(Some(sum.operand(operand)), unsigned);
            chain.take_while(is_near).find(|at| at.op() == Op::FMul)
        };
        Some(match [0, 1].map(product) {
            [None, None] => return None,
            [Some(_), None] => Outcome::Fused(0),
            [None, Some(_)] => Outcome::Fused(1),
            [Some(first), Some(second)] => match [first, second].map(|each| self.uses(each)) {
                [1, 1] => Outcome::Fused(0),
                uses => Outcome::Contested(uses),
            },
        })
    }

    fn of_sum(&mut self, sum: Value) -> Outcome {
        if let Some(outcome) = (sum.op() != Op::Call).then(|| self.by_llc(sum)).flatten() {
            return outcome;
        }
        if may_be_duplicated(sum) {
            return Outcome::Mixed;
        }
        let mut open = Vec::new();
        for (index, operand) in sum.operands().enumerate() {
            let Some(products) = visible_products(operand, false) else {
                return Outcome::Mixed;
            };
            for product in products {
                let entry = (index, share_block(product, sum));
                if !self.is_only_summed(product) {
                    continue;
                }
                if entry.1 && reaches_ptxas(product) && self.may_sink(sum) {
                    return Outcome::Mixed;
                }
                open.extend((!open.contains(&entry)).then_some(entry));
            }
        }
        Outcome::Open(open)
    }

    /// Of what the passes left in the place of a sum: a sum, a phi of several, or a simpler value.
    fn of_remains(&mut self, remains: Value) -> Outcome {
        let mut found = None;
        for source in sources([remains], |at| at.op() == Op::Phi) {
            let outcome = match source {
                None => Outcome::Mixed,
                Some(at) if at.op() == Op::Phi => continue,
                Some(at) if is_sum(at) => self.of_sum(at),
                Some(_) => Outcome::Open(Vec::new()),
            };
            if *found.get_or_insert_with(|| outcome.clone()) != outcome {
                return Outcome::Mixed;
            }
        }
        found.unwrap_or(Outcome::Mixed)
    }
}

/// Each sum that matters, with its outcomes as text; `None` if they are mixed.
pub(crate) fn outcomes(workspace: &Workspace, function: Function) -> Vec<(Value, Option<String>)> {
    let sums: Vec<Value> = function.instructions().filter(|&at| is_sum(at)).collect();
    if sums.is_empty() || !function.instructions().any(is_product) {
        return Vec::new();
    }
    let judged = |analyses: &Analyses<'_>, remains: Vec<Option<Value>>| {
        let mut judge = Judge {
            analyses,
            is_only_summed: HashMap::new(),
            sinkable: HashMap::new(),
        };
        let outcome = |remains: Option<Value>| Some(judge.of_remains(remains?));
        remains.into_iter().map(outcome).collect::<Vec<_>>()
    };
    let marked: Vec<Option<Value>> = sums.iter().copied().map(Some).collect();
    let [low, high] = workspace.rehearse(function, FIRST_PASSES, &marked, |first, sums| {
        LATER_PASSES.map(|passes| workspace.rehearse(first.function, passes, &sums, judged))
    });
    let described = |(sum, both): (Value, (Option<Outcome>, Option<Outcome>))| {
        let both = [both.0?, both.1?];
        Some((
            sum,
            (!both.contains(&Outcome::Mixed)).then(|| format!("{both:?}")),
        ))
    };
    sums.into_iter()
        .zip(low.into_iter().zip(high))
        .filter_map(described)
        .collect()
}

/// A sum that does not end up as its mark says.
pub(crate) fn changed_sum(workspace: &Workspace, function: Function) -> Option<Value> {
    let in_stock = |sum: Value| sum.metadata(IN_STOCK)?.node_operands()[0]?.metadata_string();
    function.instructions().find_map(in_stock)?;
    let differs = |(sum, now): &(Value, Option<String>)| {
        let before = in_stock(*sum);
        if before != *now {
            log::debug!("{}: a sum went from {before:?} to {now:?}", function.name());
        }
        before != *now
    };
    Some(outcomes(workspace, function).into_iter().find(differs)?.0)
}
