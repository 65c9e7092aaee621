//! The verifier refuses a nest that lacks any part of what keeps it sound.

use super::with_planner;
use crate::analysis::addresses::Addresses;
use crate::plan::legality::reshape::nests::Nest;
use crate::plan::nests::Search;
use crate::plan::verify::{self, Violation};

/// Twice nested: `if (b[i + j] > 0) *a += b[i + j + 1]`.
const WINDOW: &str = "br label %outer
    outer:
      %i = phi i32 [0, %entry], [%i.next, %outer.latch]
      br label %inner
    inner:
      %j = phi i32 [0, %outer], [%j.next, %inner.latch]
      %index = add nsw i32 %i, %j
      %p = getelementptr i32, ptr %b, i32 %index
      %first = load i32, ptr %p
      %is.positive = icmp sgt i32 %first, 0
      br i1 %is.positive, label %add, label %inner.latch
    add:
      %q = getelementptr i32, ptr %p, i32 1
      %second = load i32, ptr %q
      %old = load i32, ptr %a
      %new = add i32 %old, %second
      store i32 %new, ptr %a
      br label %inner.latch
    inner.latch:
      %j.next = add nsw i32 %j, 1
      %j.more = icmp slt i32 %j.next, %x
      br i1 %j.more, label %inner, label %outer.latch
    outer.latch:
      %i.next = add nsw i32 %i, 1
      %i.more = icmp slt i32 %i.next, %y
      br i1 %i.more, label %outer, label %done
    done:";

/// What follows the nest, and must not become part of it.
const AFTER: &str = "fence seq_cst
    br label %stores
    stores:
      store i32 0, ptr %c
      br label %end
    end:";

fn verdict(tamper: fn(&mut Nest)) -> Result<(), &'static str> {
    with_planner(&format!("{WINDOW}\n{AFTER}"), "", |planner| {
        let memory = planner.grounds.memory;
        let addresses = &Addresses::find(memory);
        let search = Search {
            memory,
            addresses,
            model: planner.model,
            may_check: true,
            is_forced: false,
        };
        let mut nest = search.run().0.remove(0);
        tamper(&mut nest);
        verify::nests::check(memory, addresses, &nest).map_err(|Violation(rule)| rule)
    })
}

#[test]
fn each_part_is_needed() {
    const TOUCHES: Result<(), &str> = Err("an access may touch an accumulator");
    assert_eq!(verdict(|_| {}), Ok(()));
    assert_eq!(verdict(|nest| nest.checks.clear()), TOUCHES);
    assert_eq!(verdict(|nest| nest.checks[0].extent.high -= 1), TOUCHES);
    let comes_late = |nest: &mut Nest| nest.checks[0].at = nest.checks[0].accesses.last().copied();
    assert_eq!(verdict(comes_late), TOUCHES);
    assert_eq!(
        verdict(|nest| nest.refuges.clear()),
        Err("a stale value may steer a nest")
    );
    assert_eq!(
        verdict(|nest| _ = nest.blocks.remove(0)),
        Err("a nest has a second entry")
    );
}

#[test]
fn addresses_are_known_on_entry() {
    assert_eq!(
        verdict(|nest| nest.accumulators[0].extent = nest.checks[0].extent.clone()),
        Err("an accumulator may move")
    );
    let halves_the_index = |nest: &mut Nest| {
        let check = &mut nest.checks[0];
        check.index = Some((check.extent.start.atoms().last().unwrap(), 2));
    };
    assert_eq!(
        verdict(halves_the_index),
        Err("an address moves with more than its index")
    );
}

#[test]
fn a_nest_takes_in_no_fence_and_no_other_store() {
    fn extend(nest: &mut Nest, count: usize) {
        for _ in 0..count {
            let mut next = nest.blocks.last().unwrap().successors().into_iter();
            let exit = next.find(|block| !nest.blocks.contains(block));
            nest.blocks.push(exit.unwrap());
        }
    }
    assert_eq!(
        verdict(|nest| extend(nest, 1)),
        Err("an instruction must not be passed")
    );
    let stores_first = |nest: &mut Nest| {
        extend(nest, 2);
        nest.blocks.reverse()
    };
    assert_eq!(
        verdict(stores_first),
        Err("a nest may be run again after it has written")
    );
}
