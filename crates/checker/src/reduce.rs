//! Shrinks a failing case to one launch and a few instructions.
//!
//! Any edit is fair, even one that breaks the kernel: a launch whose original misbehaves is
//! skipped, so such an edit no longer fails and is taken back.

use crate::case::Case;
use crate::check::prepare;
use crate::launch::{Launch, Scalar};
use crate::llvm::{Module, Opcode, Value};
use crate::report::Report;
use std::time::{Duration, Instant};

const TIME_LIMIT: Duration = Duration::from_secs(30);
const TIDY: &str = "function(instsimplify,simplifycfg,adce),globaldce,strip-dead-prototypes";

#[derive(Clone, Copy)]
enum Edit {
    Delete,
    Branch(bool),
    Zero,
    Operand(u32),
}

/// Returns whether the edit suits the instruction.
fn apply(edit: Edit, instruction: Value) -> bool {
    let ty = instruction.ty();
    let operands = instruction.operands();
    let has_effect = [Opcode::LLVMStore, Opcode::LLVMCall, Opcode::LLVMAtomicRMW]
        .iter()
        .any(|&opcode| instruction.is(opcode));
    match edit {
        Edit::Delete if has_effect && instruction.users().is_empty() => {}
        Edit::Branch(taken) if instruction.is(Opcode::LLVMBr) && operands.len() == 3 => {
            instruction.set_operand(0, operands[0].ty().constant(taken.into()));
            return true;
        }
        Edit::Zero if !ty.is_void() && !ty.is_pointer() => instruction.replace_with(ty.zero()),
        Edit::Operand(index) => match operands.get(index as usize) {
            Some(&operand) if !ty.is_void() && operand.ty() == ty && operand != instruction => {
                instruction.replace_with(operand)
            }
            _ => return false,
        },
        _ => return false,
    }
    instruction.erase();
    true
}

fn edited(module: &Module, edit: Edit, position: usize) -> Option<Module> {
    let copy = module.clone();
    let applied = apply(edit, *copy.instructions().get(position)?);
    (applied && copy.verify().is_ok() && copy.run_passes(TIDY, None).is_ok()).then_some(copy)
}

fn simpler_launches(launch: &Launch) -> Vec<Launch> {
    let mut all = vec![
        Launch {
            grid: 1,
            block: 1,
            ..launch.clone()
        },
        Launch {
            grid: 1,
            ..launch.clone()
        },
    ];
    for (position, argument) in launch.arguments.iter().enumerate() {
        let &Scalar::Int(value) = argument else {
            continue;
        };
        for smaller in [0, value / 2, value - i64::from((1..64).contains(&value))] {
            let mut simpler = launch.clone();
            simpler.arguments[position] = Scalar::Int(smaller);
            all.push(simpler);
        }
    }
    all.retain(|simpler| simpler != launch);
    all
}

/// Returns a case that fails as `failure` did, with that case's own report.
pub fn reduce(
    case: &Case,
    failure: &Report,
    mut check: impl FnMut(&Case) -> Report,
) -> (Case, Report) {
    let deadline = Instant::now() + TIME_LIMIT;
    let kind = |report: &Report| report.fault.as_ref().map(|fault| fault.kind);
    let mut best = (case.clone(), failure.clone());
    let Ok(mut module) = prepare(case) else {
        return best;
    };
    let mut attempt = |best: &mut (Case, Report), change: &dyn Fn(&mut Case)| {
        let mut candidate = best.0.clone();
        change(&mut candidate);
        let report = if Instant::now() < deadline {
            check(&candidate)
        } else {
            Report::default()
        };
        let still_fails = kind(&report) == kind(failure);
        if still_fails {
            *best = (candidate, report);
        }
        still_fails
    };

    if let Some(launch) = failure.failing_launch.as_ref().or(case.launches.first()) {
        attempt(&mut best, &|case| {
            (case.launches, case.overlap) = (vec![launch.clone()], vec![])
        });
    }
    let set_ir = |case: &mut Case, module: &Module| (case.ir, case.prepare) = (module.text(), None);
    attempt(&mut best, &|case| set_ir(case, &module));
    let mut shrinking = true;
    while std::mem::take(&mut shrinking) && Instant::now() < deadline {
        for edit in [
            Edit::Delete,
            Edit::Branch(true),
            Edit::Branch(false),
            Edit::Operand(0),
            Edit::Operand(1),
            Edit::Zero,
        ] {
            for position in (0..module.instructions().len())
                .rev()
                .take_while(|_| Instant::now() < deadline)
            {
                if let Some(smaller) = edited(&module, edit, position)
                    && smaller.instructions().len() < module.instructions().len()
                    && attempt(&mut best, &|case| set_ir(case, &smaller))
                {
                    (module, shrinking) = (smaller, true);
                }
            }
        }
    }
    while let [launch] = &best.0.launches[..]
        && simpler_launches(launch)
            .iter()
            .any(|simpler| attempt(&mut best, &|case| case.launches = vec![simpler.clone()]))
    {}
    best
}
