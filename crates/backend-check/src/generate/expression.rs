//! Random expressions, each with a bound on its magnitude, so that results stay finite.

use super::{Draft, Number, Walk};

/// A larger value is scaled down before it is used again.
const LARGE: f64 = 4.0;
/// The reciprocal of the least magnitude of an input.
const INVERSE_OF_INPUT: f64 = 1.0 / crate::launches::LEAST_INPUT;

#[derive(Clone)]
pub(super) struct Value {
    pub text: String,
    pub bound: f64,
}

impl Value {
    pub fn new(text: impl Into<String>, bound: f64) -> Self {
        let text = text.into();
        Self { text, bound }
    }

    pub fn times(&self, other: &Self) -> Self {
        let text = format!("({} * {})", self.text, other.text);
        Self::new(text, self.bound * other.bound)
    }
}

impl Draft {
    /// Below one, with a full mantissa, so that a product with it is rounded.
    pub(super) fn constant(&mut self) -> Value {
        let value = self.pick(&[0.3, 0.37, 0.43, 0.61, 0.77, 0.9]);
        Value::new(self.compute.literal(value), value)
    }

    /// A factor that keeps a recurrence bounded.
    pub(super) fn decay(&mut self) -> Value {
        match self.random.u32(..4) {
            0 => self.constant(),
            1 => Value::new("q", 1.0),
            _ => Value::new("p", 1.0),
        }
    }

    pub(super) fn load(&self, place: &str) -> Value {
        match self.storage == self.compute {
            true => Value::new(place, 1.0),
            false => Value::new(self.compute.convert(place), 1.0),
        }
    }

    /// An element of `array`, `ahead` iterations from this one.
    pub(super) fn element(&mut self, array: char, ahead: u32) -> Value {
        let place = self.place(array, ahead);
        self.load(&place)
    }

    pub(super) fn place(&mut self, array: char, ahead: u32) -> String {
        self.reach = self.reach.max(ahead);
        let j = match ahead {
            0 => "j".to_owned(),
            _ => format!("j + {ahead}"),
        };
        match self.walk {
            _ if array == 'b' && self.shares_b => format!("b[{j}]"),
            Walk::Row => format!("{array}[t * n + {j}]"),
            Walk::Column => format!("{array}[({j}) * rows + t]"),
            Walk::GridStride => format!("{array}[{j}]"),
            Walk::Adjacent(count) => format!("{array}[t * {count} + {j}]"),
        }
    }

    /// A value from memory, which is never near zero.
    pub(super) fn input(&mut self) -> Value {
        match self.random.u32(..24) {
            0 => {
                let place = format!("b[{}]", self.place('c', 0));
                self.load(&place)
            }
            1 | 2 => self.load("b[t]"),
            3..=10 => self.element('b', 0),
            _ => self.element('a', 0),
        }
    }

    fn leaf(&mut self) -> Value {
        match self.random.u32(..10) {
            0..=3 if !self.named.is_empty() => {
                self.named[self.random.usize(..self.named.len())].clone()
            }
            4 => self.decay(),
            _ => self.input(),
        }
    }

    pub(super) fn product(&mut self) -> Value {
        let (left, right) = (self.input(), self.leaf());
        left.times(&right)
    }

    pub(super) fn sum(&mut self, left: &Value, right: &Value) -> Value {
        let sign = self.pick(&['+', '+', '-']);
        let (left, right) = if self.chance(0.5) {
            (left, right)
        } else {
            (right, left)
        };
        let text = format!("({} {sign} {})", left.text, right.text);
        Value::new(text, left.bound + right.bound)
    }

    /// An expression of at most `depth` levels, whose magnitude is at most `LARGE`.
    pub(super) fn expression(&mut self, depth: u32) -> Value {
        if depth == 0 {
            return self.leaf();
        }
        let inner = self.random.u32(..depth);
        let value = match self.random.u32(..20) {
            0..=4 => self.expression(depth - 1).times(&self.expression(inner)),
            5..=7 => {
                let (left, right) = (self.expression(depth - 1), self.expression(inner));
                self.sum(&left, &right)
            }
            8 | 9 => {
                let (left, right) = (self.product(), self.product());
                self.sum(&left, &right)
            }
            10 | 11 => self.stencil(),
            12 if !self.compute.is_pair() => {
                let (test, taken, other) = (self.input(), self.product(), self.expression(inner));
                let test = self.compute.is_positive(&test.text);
                let text = format!("({test} ? {} : {})", taken.text, other.text);
                Value::new(text, taken.bound.max(other.bound))
            }
            _ if self.costly_calls > 0 => {
                self.costly_calls -= 1;
                let operand = self.expression(inner);
                match self.random.u32(..8) {
                    0 | 1 => self.quotient(&operand),
                    2 => self.callee(&operand),
                    _ => self.library(&operand),
                }
            }
            _ => self.product(),
        };
        self.at_most(value, LARGE)
    }

    fn at_most(&self, value: Value, limit: f64) -> Value {
        if value.bound <= limit {
            return value;
        }
        let factor = (limit / value.bound * 0.97).max(0.001);
        value.times(&Value::new(self.compute.literal(factor), factor))
    }

    /// Neighbouring iterations compute equal products.
    pub(super) fn stencil(&mut self) -> Value {
        let (weight, form) = (self.decay(), self.random.u32(..4));
        let mut term = |ahead| {
            let element = self.element('a', ahead);
            match form {
                0 => element.times(&element),
                1 => element.times(&self.element('b', ahead)),
                _ => weight.times(&element),
            }
        };
        let (here, next) = (term(0), term(if form == 3 { 2 } else { 1 }));
        if form < 3 {
            return self.sum(&here, &next);
        }
        let middle = self.constant().times(&self.element('a', 1));
        let first = self.sum(&here, &middle);
        self.sum(&first, &next)
    }

    pub(super) fn quotient(&mut self, dividend: &Value) -> Value {
        let divisor = match self.random.u32(..4) {
            0 => self.input(),
            1 => self.decay(),
            _ => self.load("b[t]"),
        };
        let text = match self.compute == Number::Float && self.chance(0.3) {
            true => format!("__fdividef({}, {})", dividend.text, divisor.text),
            false => format!("({} / {})", dividend.text, divisor.text),
        };
        Value::new(text, dividend.bound * INVERSE_OF_INPUT)
    }

    /// A function that is not inlined, and begins with a sum or ends in a product.
    fn callee(&mut self, operand: &Value) -> Value {
        let (number, name) = (
            self.compute.name(),
            format!("{}_f{}", self.name, self.callees.len()),
        );
        let body = self.pick(&["x + y", "(x + y) * y", "x * y"]);
        self.callees.push(format!(
            "static __device__ __noinline__ {number} {name}({number} x, {number} y) {{ return {body}; }}"
        ));
        let text = format!("{name}({}, {})", operand.text, self.input().text);
        Value::new(text, operand.bound + 1.0)
    }

    /// The name of `function`, or for `float` at times that of its approximation.
    pub(super) fn maybe_fast(&mut self, function: &str) -> String {
        let is_fast = self.compute == Number::Float && self.chance(0.5);
        format!("{}{function}", if is_fast { "__" } else { "" })
    }

    /// At least one half.
    pub(super) fn positive(&self, text: &str) -> String {
        let magnitude = self.compute.call("fabs", &[text]);
        format!("{magnitude} + {}", self.compute.literal(0.5))
    }

    fn library(&mut self, operand: &Value) -> Value {
        let number = self.compute;
        let operand = self.at_most(operand.clone(), 1.3);
        let (x, y) = (operand.text.as_str(), self.input().text);
        let positive = self.positive(x);
        // The 16-bit types have only the first nine.
        let choices = if matches!(number, Number::Float | Number::Double) {
            14
        } else {
            9
        };
        let (text, bound) = match self.random.u32(..choices) {
            0 | 1 => (number.call(&self.maybe_fast("exp"), &[x]), 3.7),
            2 | 3 => (number.call(&self.maybe_fast("log"), &[&positive]), 0.7),
            4 => (number.call("sqrt", &[&positive]), 1.4),
            5 => (number.call("rsqrt", &[&positive]), 1.5),
            6 => (number.call("exp2", &[x]), 2.5),
            7 => (number.call("fmax", &[x, &y]), 1.3),
            8 => (number.call("fma", &[x, &y, "q"]), 2.3),
            9 | 10 => (number.call("tanh", &[x]), 1.0),
            11 if number == Number::Float => {
                (number.call(&self.maybe_fast("pow"), &[&positive, &y]), 2.0)
            }
            12 if number == Number::Float => {
                (number.call(self.pick(&["erf", "__sin", "cos"]), &[x]), 1.0)
            }
            _ => {
                let letter = if number == Number::Float { 'f' } else { 'd' };
                let operation = self.pick(&["mul", "add"]);
                (format!("__{letter}{operation}_rn({x}, {y})"), 2.3)
            }
        };
        Value::new(text, bound)
    }
}
