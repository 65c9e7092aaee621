//! Plans one function, round by round, and has each round verified and then carried out.

use super::{Run, Stage, pointers, reshape};
use crate::analysis::invariance::Invariance;
use crate::analysis::pattern::divergent_values;
use crate::analysis::rounding::Fusions;
use crate::llvm::{Function, Place};
use crate::plan::cost::registers::Registers;
use crate::plan::function::{FunctionPlan, TAGGED_BY_LLC};
use crate::plan::legality::Grounds;
use crate::plan::policy::Policy;
use crate::plan::room::{Bound, Effort};
use crate::plan::verify::{self, Violation};
use crate::plan::versioning::Planner;
use crate::plan::{probe, search};
use crate::remarks::print::Printed;
use crate::remarks::render::Renderer;
use crate::remarks::{Remarks, unmet};
use crate::rewrite::{fast_copy, loads, lookahead, merge, prepare};

/// On a function that has fast copies, so that a second run adds none.
const GUARDED: &str = "ptx-guarded";

/// If the function changes, returns the bound that the cost model wants for it. After a violation, its
/// kernels must get their old bodies back.
pub(super) fn optimize(
    run: &Run<'_>,
    function: Function,
    mut plan: FunctionPlan,
    remarks: &mut Remarks,
) -> Result<Option<Bound>, Violation> {
    let (policy, stage) = (run.policy(function), run.job.stage);
    plan.reshapes = reshape::run(run, function, &policy)?;
    if !function.instructions().any(|at| at.is_plain_access()) {
        return Ok(None);
    }
    if stage.includes(Stage::Tag) {
        let memory = run.memory(function);
        let invariance = Invariance::new(&memory);
        plan.add_tags(&memory, &policy, &invariance);
        verify::tags(&memory, &policy, &invariance, &plan)?;
    }
    plan.tags.iter().for_each(|tag| loads::tag(tag.load));

    if stage.includes(Stage::Widen) {
        let memory = run.memory(function);
        plan.add_merges(&memory, &policy);
        verify::merges(&memory, &plan)?;
    }
    plan.merges
        .iter()
        .for_each(|each| merge::replace(&each.merge, each.marking));

    last_round(run, function, &policy, &mut plan, remarks)?;
    function
        .instructions()
        .for_each(|at| at.remove_metadata(TAGGED_BY_LLC));
    let declines_nc = policy
        .choices
        .arguments
        .values()
        .any(|each| each.nc == Some(false));
    Ok((plan.has_effect() || declines_nc).then_some(plan.bound))
}

/// Fast copies and hints. The plan is then whole, and is rendered before it is carried out.
fn last_round(
    run: &Run<'_>,
    function: Function,
    policy: &Policy,
    plan: &mut FunctionPlan,
    remarks: &mut Remarks,
) -> Result<(), Violation> {
    let (stage, model) = (run.job.stage, run.model(function));
    let is_first_run = !function.has_attribute(Place::Function, GUARDED);
    let may_copy = stage != Stage::Tag && is_first_run && model.room.effort < Effort::NoCopies;
    if may_copy {
        prepare::simplify_loops(&run.workspace, function);
    }
    let copied = {
        let memory = &run.memory(function);
        let grounds = Grounds {
            memory,
            policy,
            switches: &run.switches(function),
            invariance: &Invariance::new(memory),
            fusions: &Fusions::find(function),
        };
        let planner = Planner {
            grounds,
            model: &model,
            registers: &Registers::new(&model, memory, run.constraints(function).limit()),
            divergent: &divergent_values(memory),
        };
        if may_copy {
            plan.add_copies(planner);
        }
        plan.add_hints(memory, policy);
        plan.add_bound(planner);
        #[cfg(test)]
        crate::plan::tests::tamper(plan);
        verify::copies(grounds, plan)?;

        let fates = plan.fates(memory);
        if is_first_run && stage.includes(Stage::Widen) {
            plan.misses.extend(fates.all_narrow(grounds));
        }
        if is_first_run && stage.includes(Stage::Tag) {
            plan.misses.extend(fates.all_untagged(grounds));
        }
        if remarks.is_on_trial() || run.job.prints_plans {
            plan.misses = probe::explain(planner, plan, &fates);
        }
        Renderer { memory, remarks }.plan(policy, plan);
        if stage == Stage::Everything {
            unmet::report(grounds, plan, pointers::received(memory), remarks);
        }
        if run.job.prints_plans {
            eprint!("{}", Printed { planner, plan });
        }
        search::in_order(memory, &plan.regions)
    };
    (plan.lookaheads.iter()).for_each(|each| lookahead::insert(each, model.small_launch_threads));
    fast_copy::insert_all(&copied);
    plan.hints
        .iter()
        .for_each(|&(load, hint)| loads::add_hint(load, hint));
    if !copied.is_empty() || !plan.lookaheads.is_empty() {
        function.set_attribute_text(Place::Function, GUARDED, "");
        prepare::clean_up(&run.workspace, function);
    }
    Ok(())
}
