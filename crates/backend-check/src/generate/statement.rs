//! The statements of a kernel's loop, with what each needs before and after it.
//!
//! No expression reads a running value, and each is only summed or multiplied by less than one.
//! So none grows faster than the loop's length.

use super::expression::Value;
use super::{Draft, Walk};
use crate::launches::MAX_THREADS;

impl Draft {
    fn fresh(&mut self, stem: &str) -> String {
        self.variables += 1;
        format!("{stem}{}", self.variables)
    }

    pub(super) fn store(&self, place: &str, value: &str) -> String {
        match self.storage == self.compute {
            true => format!("{place} = {value};"),
            false => format!("{place} = {};", self.storage.convert(value)),
        }
    }

    /// An element of `r` that is this thread's alone.
    pub(super) fn result_place(&mut self) -> String {
        self.results += 1;
        format!("r[t + {}]", (self.results - 1) * MAX_THREADS)
    }

    /// Stores a value after the loop, at times as part of a further sum.
    fn keep(&mut self, name: &str) {
        let value = match self.random.u32(..5) {
            0 => format!("{name} + {}", self.load("b[t]").text),
            1 => format!("{name} * q + p"),
            _ => name.to_owned(),
        };
        let place = self.result_place();
        self.after.push(self.store(&place, &value));
    }

    /// A variable that lives across iterations.
    pub(super) fn running_value(&mut self) -> String {
        let name = self.fresh("s");
        let first = match self.random.u32(..3) {
            0 => self.compute.literal(0.0),
            1 => self.load("b[t]").text,
            _ => format!("p * {}", self.load("b[t]").text),
        };
        self.before
            .push(format!("{} {name} = {first};", self.compute.name()));
        self.keep(&name);
        name
    }

    pub(super) fn term(&mut self) -> Value {
        let depth = self.pick(&[0, 1, 1, 1, 2, 2]);
        match self.named.last().cloned() {
            Some(product) if self.chance(0.5) => product,
            _ if depth == 0 => self.input(),
            _ => self.expression(depth),
        }
    }

    fn push_maybe_conditional(&mut self, statement: String) {
        let statement = match self.chance(0.12) {
            true => {
                let test = self.input();
                format!("if ({}) {statement}", self.compute.is_positive(&test.text))
            }
            false => statement,
        };
        self.body.push(statement);
    }

    /// A product that is computed once, in another block than its sums.
    pub(super) fn hoisted_product(&mut self) {
        let (name, factor) = (self.fresh("h"), self.load("b[t]").text);
        self.before
            .push(format!("{} {name} = q * {factor};", self.compute.name()));
        if self.chance(0.4) {
            self.keep(&name);
        }
        self.named.push(Value::new(name, 1.0));
    }

    /// A product for later statements to use, any number of times.
    pub(super) fn shared_product(&mut self) {
        let (name, product) = (self.fresh("m"), self.product());
        self.body.push(format!(
            "{} {name} = {};",
            self.compute.name(),
            product.text
        ));
        self.named.push(Value::new(name, product.bound));
    }

    /// The next value of a sum or a recurrence.
    fn step(&mut self, state: &str) -> String {
        let (term, decay, number) = (self.term().text, self.decay().text, self.compute);
        match self.random.u32(..12) {
            0..=2 => format!("({state} + {term}) * {decay}"),
            3 => format!("({term} - {state}) * {}", self.input().text),
            4 => format!("{state} * {decay} + {term}"),
            5 | 6 if self.costly_calls > 0 => {
                self.costly_calls -= 1;
                let positive = self.positive(&format!("{state} + {term}"));
                match self.chance(0.5) {
                    true => number.call(&self.maybe_fast("exp"), &[&format!("-({positive})")]),
                    false => number.call(&self.maybe_fast("log"), &[&positive]),
                }
            }
            _ => format!("{state} + {term}"),
        }
    }

    pub(super) fn recurrence(&mut self) {
        match self.random.u32(..8) {
            0..=3 => {
                let name = self.running_value();
                let next = self.step(&name);
                self.push_maybe_conditional(format!("{name} = {next};"));
                self.running.push(name);
            }
            4..=6 => {
                let place = self.result_place();
                let next = self.step(&self.load(&place).text);
                self.push_maybe_conditional(self.store(&place, &next));
            }
            // A product whose sum is in the next iteration, or after the loop.
            _ => {
                let (total, last) = (self.running_value(), self.running_value());
                let product = self.product().text;
                self.body.push(format!("{total} = {total} + {last};"));
                self.body.push(format!("{last} = {product};"));
            }
        }
    }

    /// The loop's only store to `o`. It comes last, so that `o` may be `a`.
    pub(super) fn output(&mut self) {
        let mut place = self.place('o', 0);
        let old = self.load(&place).text;
        let value = match self.random.u32(..10) {
            0 | 1 if !self.running.is_empty() => self.running[0].clone(),
            2 => format!("{old} * {} + {}", self.decay().text, self.term().text),
            3 | 4 if matches!(self.walk, Walk::Row | Walk::Column) => {
                place = self.place('o', 1);
                self.may_run_in_place = false;
                self.step(&old)
            }
            5 | 6 => self.stencil().text,
            7 if self.costly_calls > 0 => {
                let dividend = self.input();
                self.quotient(&dividend).text
            }
            _ => self.expression(2).text,
        };
        self.push_maybe_conditional(self.store(&place, &value));
    }

    /// Holds so many values that the kernel is near a limit on registers, and gives the loop over them.
    fn crowd(&mut self) -> (u32, String) {
        let registers = if self.chance(0.6) {
            self.random.u32(36..=52)
        } else {
            self.random.u32(12..=36)
        };
        let count = registers / if self.compute.bytes() == 8 { 2 } else { 1 };
        (
            count,
            format!("_Pragma(\"unroll\") for (int k = 0; k < {count}; k++)"),
        )
    }

    pub(super) fn accumulator_array(&mut self) {
        let (count, each) = self.crowd();
        let (first, term) = (self.load("b[t + k]").text, self.element('a', 0).text);
        let place = format!("r[t + (k + {}) * {MAX_THREADS}]", self.results);
        let store = self.store(&place, "w[k]");
        self.results += count;
        let step = match self.random.u32(..4) {
            0 => format!("w[k] = w[k] + {term} * {};", self.load("b[j + k]").text),
            1 => format!("w[k] = (w[k] + {term}) * p;"),
            2 => format!("w[k] = w[k] * p + {term};"),
            // Once these loads are known not to be written, they may all pass the stores.
            _ => format!(
                "{{ w[k] = w[k] * {} + p; {store} }}",
                self.load("b[j + k * 64 + t]").text
            ),
        };
        self.before
            .push(format!("{} w[{count}];", self.compute.name()));
        self.before.push(format!("{each} w[k] = {first};"));
        self.body.push(format!("{each} {step}"));
        self.after.push(format!("{each} {store}"));
    }

    /// Stores what a function returns that takes many registers, on top of its caller's.
    pub(super) fn call_of_hungry_function(&mut self) {
        let (count, each) = self.crowd();
        let (number, name) = (self.compute.name(), format!("{}_hungry", self.name));
        let (step, half) = (self.compute.convert("k * 0.01f"), self.compute.literal(0.5));
        self.callees.push(format!(
            "static __device__ __noinline__ {number} {name}({number} x, int turns) {{\n  \
{number} w[{count}];\n  \
{each} w[k] = x * {step};\n  \
for (int turn = 0; turn < turns; turn++)\n    \
{each} w[k] = w[k] * w[(k + 1) % {count}] - {half};\n  \
{each} x = x + w[k];\n  \
return x;\n}}"
        ));
        let (place, operand) = (self.place('o', 0), self.element('a', 0).text);
        self.body
            .push(self.store(&place, &format!("{name}({operand}, n % 3)")));
    }
}
