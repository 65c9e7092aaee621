//! Writes integers and addresses as polynomials over fixed values and loop counters.
//!
//! A form always equals its value modulo the value's width. Where a narrow value is extended,
//! the two are equal outright if no-wrap flags say so, or else if the polynomial lies in the
//! narrow type's range: a *need*, which a guard can test. ScalarEvolution has no place for such
//! conditions, nor for a load that is fixed only once a guard has passed, so it supplies the
//! bounds of the atoms and this file supplies the forms.

mod division;
mod idioms;
mod induction;

use std::collections::HashMap;

use super::aliasing::Memory;
use super::atoms::{Atom, Atoms, Bounds, MAX_BLOCK_SIZE};
use super::effects::special_register;
use super::fixed::{Cover, Fixed, MAX_DEPTH, Recipes};
use super::poly::Poly;
use crate::llvm::{Flag, Op, Value, space};

/// Larger polynomials become atoms.
const MAX_TERMS: usize = 24;
const MAX_DEGREE: usize = 5;
/// Narrower arithmetic wraps on purpose, so no guard bets against it.
const MIN_GUARDED_BITS: u32 = 32;
/// Keeps the sums and differences of a guard clear of overflow.
pub const LARGE: i64 = 1 << 61;

pub enum Scope<'m> {
    /// Any value can be an atom, and forms have no needs.
    Proved,
    /// For estimates: nothing is taken to wrap, and every loop and thread index is a counter.
    Pattern,
    /// Atoms are what a guard can know.
    Guarded(Box<Fixed<'m>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    Signed,
    Unsigned,
}

/// `poly` must stay within `bounds` over every value of its counters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Need {
    pub poly: Poly,
    pub bounds: Bounds,
}

#[derive(Clone, Debug, Default)]
pub struct Form {
    pub poly: Poly,
    /// Whether `poly` is the value extended to 64 bits, not just congruent to it.
    exact: bool,
    pub needs: Vec<Need>,
    /// The pointer that an address is derived from; `None` if it went through an integer.
    pub base: Option<Value>,
}

impl Form {
    fn of(poly: Poly) -> Form {
        Form {
            poly,
            exact: true,
            ..Form::default()
        }
    }

    fn combine(mut self, other: &Form, poly: Poly, keeps_exact: bool) -> Form {
        for need in &other.needs {
            if !self.needs.contains(need) {
                self.needs.push(need.clone());
            }
        }
        Form {
            poly,
            exact: self.exact && other.exact && keeps_exact,
            ..self
        }
    }

    fn add(self, other: &Form, scale: i64, keeps_exact: bool) -> Form {
        let poly = &self.poly + &other.poly.times(scale);
        self.combine(other, poly, keeps_exact)
    }
}

pub struct Linear<'m> {
    memory: &'m Memory<'m>,
    pub scope: Scope<'m>,
    /// Values that the guard will test to be these constants.
    pub constants: HashMap<Value, i64>,
    /// The operand taken for a select or phi, where each case is treated on its own.
    pub choices: HashMap<Value, Value>,
    /// The first select or phi that had no choice and prevented a form.
    pub undecided: Option<Value>,
    /// Whether arithmetic is opened only where it adds a constant.
    pub(crate) is_shallow: bool,
    known: HashMap<(Value, Sign), Option<Form>>,
    depth: usize,
}

fn width(value: Value) -> Option<u32> {
    match value.ty().address_space() {
        Some(space::GENERIC | space::GLOBAL) => Some(64),
        Some(_) => None,
        None => value.ty().integer_bits().filter(|&bits| bits <= 64),
    }
}

pub fn range_of(bits: u32, sign: Sign) -> Bounds {
    match (sign, bits) {
        (Sign::Signed, 62..) => (-LARGE, LARGE),
        (Sign::Unsigned, 62..) => (0, LARGE),
        (Sign::Signed, _) => (-(1 << (bits - 1)), (1 << (bits - 1)) - 1),
        (Sign::Unsigned, _) => (0, (1 << bits) - 1),
    }
}

fn cannot_wrap(value: Value, sign: Sign) -> bool {
    let flag = if sign == Sign::Signed {
        Flag::NoSignedWrap
    } else {
        Flag::NoUnsignedWrap
    };
    width(value) == Some(64) || value.op() == Op::Or || value.has(flag)
}

impl<'m> Linear<'m> {
    pub fn new(memory: &'m Memory<'m>, scope: Scope<'m>) -> Linear<'m> {
        Linear {
            memory,
            scope,
            constants: HashMap::new(),
            choices: HashMap::new(),
            undecided: None,
            is_shallow: false,
            known: HashMap::new(),
            depth: 0,
        }
    }

    /// Forgets all forms, after a change to `choices`.
    pub fn restart(&mut self) {
        self.known.clear();
        self.undecided = None;
    }

    /// What a guard must compute again to have the atoms, and the loads presumed fixed.
    pub fn into_recipes(self) -> (Recipes, Vec<Value>) {
        match self.scope {
            Scope::Guarded(fixed) => (fixed.recipes, fixed.presumed),
            _ => Default::default(),
        }
    }

    /// The value that stands for `value`, if it can be an atom.
    pub fn fixed(&mut self, value: Value) -> Option<Value> {
        match &mut self.scope {
            Scope::Guarded(fixed) => fixed.get(value),
            _ => Some(value),
        }
    }

    pub fn address(&mut self, atoms: &mut Atoms, pointer: Value) -> Option<Form> {
        self.congruent(atoms, pointer, Sign::Signed)
    }

    /// A form that equals `value` modulo its width.
    pub fn congruent(&mut self, atoms: &mut Atoms, value: Value, sign: Sign) -> Option<Form> {
        let bits = width(value)?;
        let sign = if bits == 64 { Sign::Signed } else { sign };
        if let Some(known) = self.known.get(&(value, sign)) {
            return known.clone();
        }
        self.depth += 1;
        let is_small = |form: &Form| {
            form.poly.terms().count() <= MAX_TERMS
                && form.needs.len() <= MAX_TERMS
                && form
                    .poly
                    .terms()
                    .all(|(product, _)| product.len() <= MAX_DEGREE)
        };
        let expanded = if self.depth < MAX_DEPTH {
            self.expand(atoms, value, sign).filter(is_small)
        } else {
            None
        };
        self.depth -= 1;
        let form = expanded.or_else(|| self.atom(atoms, value, sign));
        let form = form.map(|form| Form {
            exact: form.exact || bits == 64,
            ..form
        });
        self.known.insert((value, sign), form.clone());
        form
    }

    /// A form that equals `value` extended to 64 bits.
    pub fn extended(&mut self, atoms: &mut Atoms, value: Value, sign: Sign) -> Option<Form> {
        let bits = width(value)?;
        let form = self.congruent(atoms, value, sign)?;
        if form.exact {
            return Some(form);
        }
        if let Some(constant) = value.as_integer() {
            return Some(Form::of(Poly::constant(
                constant & (u64::MAX >> (64 - bits)) as i64,
            )));
        }
        let may_bet = bits >= MIN_GUARDED_BITS;
        self.within(atoms, form, range_of(bits, sign), may_bet)
            .or_else(|| self.atom(atoms, value, sign))
    }

    /// `form` on the condition that it stays within `bounds`, if this scope can rely on that.
    fn within(&self, atoms: &Atoms, mut form: Form, bounds: Bounds, may_bet: bool) -> Option<Form> {
        let is_proved = atoms
            .bounds(&form.poly)
            .is_some_and(|(low, high)| bounds.0 <= low && high <= bounds.1);
        match self.scope {
            _ if is_proved => {}
            Scope::Pattern if may_bet => {}
            Scope::Guarded(_) if may_bet => form.needs.push(Need {
                poly: form.poly.clone(),
                bounds,
            }),
            _ => return None,
        }
        Some(Form {
            exact: true,
            ..form
        })
    }

    fn signed_bounds(&self, value: Value) -> Bounds {
        // Older LLVMs do not state the ranges of the special registers.
        if special_register(value, "tid").is_some() {
            return (0, MAX_BLOCK_SIZE - 1);
        }
        if special_register(value, "ntid").is_some() {
            return (1, MAX_BLOCK_SIZE);
        }
        match width(value).filter(|_| self.memory.flow.has_many_loops) {
            Some(bits) => (i64::MIN >> (64 - bits), i64::MAX >> (64 - bits)),
            None => self.memory.analyses.signed_range(value),
        }
    }

    fn atom(&mut self, atoms: &mut Atoms, value: Value, sign: Sign) -> Option<Form> {
        let Some(value) = self.fixed(value) else {
            let is_header = |phi: Value| {
                self.memory
                    .analyses
                    .loop_of(phi.block())
                    .is_some_and(|of| of.header() == phi.block())
            };
            if value.op() == Op::Select || value.op() == Op::Phi && !is_header(value) {
                self.undecided.get_or_insert(value);
            }
            return None;
        };
        if value.ty().is_pointer() {
            return Some(Form {
                base: Some(value),
                ..Form::of(atoms.pointer(value))
            });
        }
        if let Some(&constant) = self.constants.get(&value) {
            return Some(Form::of(Poly::constant(constant)));
        }
        let bits = width(value)?;
        let is_computed_again =
            matches!(&self.scope, Scope::Guarded(fixed) if fixed.recipes.contains_key(&value));
        // What LLVM knows of a value may rest on the place where it is computed.
        let full = (i64::MIN >> (64 - bits), i64::MAX >> (64 - bits));
        let bounds = if is_computed_again {
            full
        } else {
            self.signed_bounds(value)
        };
        Some(Form::of(match sign {
            Sign::Unsigned if bounds.0 < 0 && bits < 64 => {
                atoms.poly(Atom::Unsigned(value), (0, (u64::MAX >> (64 - bits)) as i64))
            }
            _ => atoms.poly(Atom::Signed(value), bounds),
        }))
    }

    /// Whether looking inside `value` would only add needs.
    fn is_better_whole(&mut self, value: Value) -> bool {
        !matches!(self.scope, Scope::Pattern) && self.fixed(value).is_some()
    }

    fn expand(&mut self, atoms: &mut Atoms, value: Value, sign: Sign) -> Option<Form> {
        if let Some(constant) = value.as_integer() {
            return Some(Form {
                exact: sign == Sign::Signed || constant >= 0,
                ..Form::of(Poly::constant(constant))
            });
        }
        if let Some(&chosen) = self.choices.get(&value) {
            return self.congruent(atoms, chosen, sign);
        }
        match value.op() {
            Op::Add | Op::Sub | Op::Mul | Op::Shl => self.arithmetic(atoms, value, sign),
            Op::Or if value.is_disjoint_or() => self.arithmetic(atoms, value, sign),
            Op::Xor => self.flipped(atoms, value, sign),
            Op::SExt => {
                let form = self.extended(atoms, value.operand(0), Sign::Signed)?;
                Some(Form {
                    exact: sign == Sign::Signed,
                    ..form
                })
            }
            Op::ZExt => {
                let source = value.operand(0);
                let is_natural = value.has(Flag::NonNegative)
                    || width(source).is_some() && self.signed_bounds(source).0 >= 0;
                self.extended(
                    atoms,
                    source,
                    if is_natural {
                        Sign::Signed
                    } else {
                        Sign::Unsigned
                    },
                )
            }
            Op::Trunc if !self.is_better_whole(value) => Some(Form {
                exact: false,
                ..self.congruent(atoms, value.operand(0), sign)?
            }),
            Op::Gep => {
                let (constant, indices) = value.gep_offset(self.memory.function.module())?;
                let mut form = self.address(atoms, value.operand(0))?;
                form.poly = form.poly.plus(constant);
                for (index, scale) in indices {
                    form = form.add(&self.extended(atoms, index, Sign::Signed)?, scale, true);
                }
                Some(form)
            }
            Op::AddrSpaceCast | Op::BitCast if value.ty().is_pointer() => {
                self.address(atoms, value.operand(0))
            }
            Op::PtrToInt if width(value) == Some(64) => Some(Form {
                base: None,
                ..self.address(atoms, value.operand(0))?
            }),
            Op::IntToPtr
                if matches!(value.operand(0).op(), Op::Add | Op::Phi)
                    && width(value.operand(0)) == Some(64) =>
            {
                self.congruent(atoms, value.operand(0), sign)
            }
            Op::Phi => self.phi(atoms, value, sign),
            Op::Call => {
                let counts_threads = match &self.scope {
                    Scope::Guarded(fixed) => fixed.cover == Cover::Block,
                    scope => matches!(scope, Scope::Pattern),
                };
                special_register(value, "tid")
                    .filter(|_| counts_threads)
                    .map(|axis| Form::of(Poly::atom(atoms.thread(axis))))
            }
            Op::Select => self.index_idiom(atoms, value, sign),
            Op::And | Op::AShr => {
                (self.index_idiom(atoms, value, sign)).or_else(|| self.divided(atoms, value))
            }
            Op::LShr | Op::UDiv | Op::SDiv | Op::URem | Op::SRem => self.divided(atoms, value),
            _ => None,
        }
    }

    fn arithmetic(&mut self, atoms: &mut Atoms, value: Value, sign: Sign) -> Option<Form> {
        let (left, right) = (value.operand(0), value.operand(1));
        let keeps_exact = cannot_wrap(value, sign);
        // `x + 1` is opened even if it may wrap, or it would not be seen to lie next to `x`.
        // So is `4 * x` where a guard can test it, as InstCombine folds some such factors and not others.
        let is_testable =
            matches!(self.scope, Scope::Guarded(_)) && width(value) >= Some(MIN_GUARDED_BITS);
        let is_neighbour = [left, right].iter().any(|side| side.as_integer().is_some())
            && (matches!(value.op(), Op::Add | Op::Sub) || is_testable);
        let adds_constant = is_neighbour || value.op() == Op::Or && right.as_integer().is_some();
        if !keeps_exact && !is_neighbour && self.is_better_whole(value)
            || self.is_shallow && !adds_constant
        {
            return None;
        }
        let (a, b) = (
            self.congruent(atoms, left, sign)?,
            self.congruent(atoms, right, sign)?,
        );
        let poly = match value.op() {
            Op::Add | Op::Or => &a.poly + &b.poly,
            Op::Sub => &a.poly - &b.poly,
            Op::Mul => &a.poly * &b.poly,
            _ => a.poly.times(
                1 << right
                    .as_integer()
                    .filter(|&by| (0..i64::from(width(value).unwrap_or(0))).contains(&by))?,
            ),
        };
        Some(a.combine(&b, poly, keeps_exact))
    }
}
