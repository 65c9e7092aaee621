//! Loops that end on loaded data. The machine ends each buffer at the last byte that they read.

use super::address::Position;
use super::{Generator, INPUTS, OUTPUTS};

impl Generator {
    /// A loop with no count, as in `strlen`, `strcmp` and `strcpy`.
    pub(super) fn search(&mut self) {
        let (ty, head, exit) = (
            self.index.ty,
            self.code.label("search"),
            self.code.label("exit"),
        );
        let (first, step) =
            self.pick(&[("0", 1), ("0", 1), ("0", 1), ("1", 1), ("0", 2), ("63", -1)]);
        let slot = self.code.variable(ty, first);
        self.code.enter(&head);
        let at = Position {
            counter: self.code.get(ty, &slot),
            exit: Some(exit.clone()),
            ..Position::default()
        };
        let is_before = self.chance(20);
        if is_before {
            self.statements(&at);
        }
        self.leave_on_data(&at);
        if !is_before && self.chance(40) {
            self.statements(&at);
        }
        let next = self.arithmetic("add", &at.counter, step);
        self.code.set(ty, &slot, &next);
        self.code.line(format!("br label %{head}"));
        self.code.start(&exit);
        let length = self.code.get(ty, &slot);
        let length = self.code.convert(length, ty, self.working);
        self.add_to_sum(&length);
    }

    pub(super) fn leave_on_data(&mut self, at: &Position) {
        let Some(exit) = &at.exit else {
            return self.plain_statement(at);
        };
        let leave_if = |this: &mut Self, ends: &str| {
            let goes_on = this.code.value(format!("xor i1 {ends}, true"));
            this.code.unless_jump(&goes_on, exit);
        };
        let (stream, mask) = (self.writable_input(), self.pick(&[15, 31, 31, 63]));
        let value = self.read_at(stream, at);
        if self.chance(20) {
            self.write_at(OUTPUTS[0], at, &value);
        }
        let mut ends = self.is_rare(&value, mask);
        if self.chance(50) {
            // A second string, or the same one further on, which is read only if the first goes on.
            let is_lazy = self.chance(60);
            if is_lazy {
                leave_if(self, &ends);
            }
            let (buffer, distance) =
                self.pick(&[(INPUTS[1], 0), (INPUTS[1], 0), (stream, 1), (stream, 4)]);
            let there = self.beyond(at, distance);
            let other = self.read_at(buffer, &there);
            let differs = self.is_rare(&other, 63);
            ends = match is_lazy {
                true => differs,
                false => self.code.value(format!("or i1 {ends}, {differs}")),
            };
        }
        leave_if(self, &ends);
        match self.rng.u8(..10) {
            0 => {
                let (next, changed) = (self.beyond(at, 1), self.combine(&value, &value));
                self.write_at(stream, &next, &changed);
            }
            1..7 => self.consume(at, &value),
            _ => {}
        }
    }
}
