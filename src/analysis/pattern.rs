//! Estimates how an address differs between the threads of a warp and between outer iterations.
//! Only the cost model uses this, so a wrong estimate costs speed and nothing else.

use std::collections::HashSet;

use super::aliasing::Memory;
use super::atoms::{Atom, Atoms};
use super::effects::special_register;
use super::linear::{Linear, Scope};
use super::poly::Poly;
use crate::llvm::{Op, Value};

/// How far the address of one thread is from its neighbour's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Spread {
    /// This many bytes; zero if they share it.
    Bytes(i64),
    /// A distance that is the same for all threads and known at run time, such as a row.
    Pitch(Poly),
    /// It depends only on loaded data or on division.
    Irregular,
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub spread: Spread,
    /// Whether a loop around the region comes back to the same addresses.
    pub is_revisited: bool,
    /// Whether the address depends on the number of blocks.
    pub strides_the_grid: bool,
}

pub struct Patterns<'m> {
    memory: &'m Memory<'m>,
    linear: Linear<'m>,
    /// The values that may differ between the threads of a warp.
    divergent: &'m HashSet<Value>,
}

/// Follows the thread's index through data flow.
pub fn divergent_values(memory: &Memory<'_>) -> HashSet<Value> {
    let is_source = |value: &Value| {
        special_register(*value, "tid") == Some(0)
            || matches!(value.op(), Op::AtomicRmw | Op::CmpXchg)
            || value
                .intrinsic()
                .is_some_and(|name| name.ends_with("laneid"))
    };
    let mut pending: Vec<Value> = memory.flow.instructions().filter(is_source).collect();
    if memory.launch.is_none() {
        pending.extend(
            memory
                .function
                .parameters()
                .into_iter()
                .filter(|parameter| parameter.ty().is_pointer()),
        );
    }
    let mut found: HashSet<Value> = pending.iter().copied().collect();
    while let Some(value) = pending.pop() {
        // Dividing the index by the size of a warp or more gives the whole warp one value.
        let is_warp_number = |user: &Value| {
            matches!(user.op(), Op::LShr | Op::AShr)
                && user
                    .operand(1)
                    .as_integer()
                    .is_some_and(|by| (5..=10).contains(&by))
        };
        pending.extend(
            value
                .users()
                .filter(|user| !is_warp_number(user) && found.insert(*user)),
        );
    }
    found
}

impl<'m> Patterns<'m> {
    pub fn new(memory: &'m Memory<'m>, divergent: &'m HashSet<Value>) -> Patterns<'m> {
        Patterns {
            memory,
            linear: Linear::new(memory, Scope::Pattern),
            divergent,
        }
    }

    pub fn is_divergent(&self, value: Value) -> bool {
        self.divergent.contains(&value)
    }

    /// The pattern of an access, given the constants that the guard assumes.
    pub fn of(
        &mut self,
        atoms: &mut Atoms,
        access: Value,
        constants: &std::collections::HashMap<Value, i64>,
    ) -> Pattern {
        self.linear.constants = constants.clone();
        let form = access
            .address()
            .and_then(|pointer| self.linear.address(atoms, pointer));
        let address = form.map(|form| form.poly).unwrap_or_default();
        let (rest, mut pitch) = address.factor_out(atoms.thread(0));
        let mut is_regular = true;
        for id in rest.atoms() {
            match atoms.value(id).filter(|&value| self.is_divergent(value)) {
                Some(value) if is_lane_number(value) => pitch = &pitch + &address.factor_out(id).1,
                Some(_) => is_regular = false,
                None => {}
            }
        }
        let spread = match pitch.as_constant() {
            Some(0) if !is_regular => Spread::Irregular,
            Some(bytes) => Spread::Bytes(bytes),
            None => Spread::Pitch(pitch),
        };
        let outer = self
            .memory
            .analyses
            .loop_of(access.block())
            .and_then(|own| own.parent());
        let is_revisited = outer.is_some_and(|outer| {
            !address.atoms().any(|id| match *atoms.get(id) {
                Atom::Iteration(header) => header == outer.header(),
                _ => atoms
                    .value(id)
                    .is_some_and(|value| value.is_instruction() && outer.contains(value.block())),
            })
        });
        let strides_the_grid = address
            .atoms()
            .filter_map(|id| atoms.value(id))
            .any(|value| special_register(value, "nctaid").is_some());
        Pattern {
            spread,
            is_revisited,
            strides_the_grid,
        }
    }
}

/// `threadIdx.x % 32` and the like, which grow by one from thread to thread.
fn is_lane_number(value: Value) -> bool {
    match value.op() {
        Op::And => value
            .operand(1)
            .as_integer()
            .is_some_and(|mask| mask >= 15 && (mask as u64 + 1).is_power_of_two()),
        Op::URem | Op::SRem => true,
        _ => value
            .intrinsic()
            .is_some_and(|name| name.ends_with("laneid")),
    }
}
