//! Short nested loops that add into the thread's own cells, as a blur does, and stacks.

use super::address::Position;
use super::{CELLS, Element, Generator, INPUTS, OUTPUTS, Role};

impl Generator {
    pub(super) fn window(&mut self) {
        let (depth, exit) = (self.pick(&[0, 1, 1, 2, 2, 2, 3]), self.code.label("exit"));
        self.window_loops(depth, "0", &exit);
        self.code.enter(&exit);
    }

    fn window_loops(&mut self, depth: u32, first: &str, way_out: &str) {
        let ty = self.index.ty;
        if depth == 0 {
            let taps = self.pick(&[1, 1, 2, 3, 5]);
            self.alike(0..taps, |this, tap| {
                let counter = this.arithmetic("add", first, tap);
                let at = Position {
                    counter,
                    ..Position::default()
                };
                this.tap(&at, way_out);
            });
            return;
        }
        let (head, exit) = (self.code.label("window"), self.code.label("exit"));
        let slot = self.code.variable(ty, "0");
        let end = match self.rng.u8(..4) {
            0 => "3".into(),
            1 if depth == 1 => self.argument(Role::Count),
            _ => self.argument(Role::Repeats),
        };
        self.code.enter(&head);
        let counter = self.code.get(ty, &slot);
        let more = self.compare("lt", &counter, &end);
        self.code.unless_jump(&more, &exit);
        let scaled = self.arithmetic("mul", first, 3);
        let position = self.arithmetic("add", &scaled, &counter);
        self.window_loops(depth - 1, &position, way_out);
        let next = self.arithmetic("add", &counter, 1);
        self.code.set(ty, &slot, &next);
        self.code.line(format!("br label %{head}"));
        self.code.start(&exit);
    }

    /// Reads the top of a stack in the thread's row. Each arm of a branch then pushes, pops, replaces or leaves it.
    pub(super) fn stack(&mut self, at: &Position) {
        let (ty, slot) = (self.index.ty, self.code.early_variable(self.index.ty, "16"));
        let top = self.code.get(ty, &slot);
        let place = |this: &mut Self, depth: &str| {
            let pitch = this.argument(Role::Pitch);
            let first = this.arithmetic("mul", &this.row.clone(), pitch);
            let row = this.element(OUTPUTS[1], &first);
            this.offset(OUTPUTS[1], &row, depth)
        };
        let address = place(self, &top);
        let last = self.read(OUTPUTS[1], &address);
        self.add_to_sum(&last);
        let value = self.expression(at, 0);
        let (condition, other, join) = (
            self.condition(at, true),
            self.code.label("else"),
            self.code.label("join"),
        );
        self.code.unless_jump(&condition, &other);
        for next in [&other, &join] {
            let step = self.pick(&[0, 0, 1, 1, if self.index.signed { -1 } else { 2 }]);
            let moved = self.arithmetic("add", &top, step);
            self.code.set(ty, &slot, &moved);
            if self.chance(if step == 0 { 50 } else { 90 }) {
                let (address, new) = (place(self, &moved), self.combine(&last, &value));
                self.write(OUTPUTS[1], &address, new);
            }
            self.code.line(format!("br label %{join}"));
            self.code.start(next);
        }
    }

    /// One update of a cell, perhaps under a condition, and now and then with something in its way.
    fn tap(&mut self, at: &Position, way_out: &str) {
        let join = self.code.label("join");
        if self.chance(55) {
            let (leaves, condition) = (self.chance(15), self.condition(at, true));
            (self.code).unless_jump(&condition, if leaves { way_out } else { &join });
        }
        let mut value = self.expression(at, 0);
        if self.chance(15) {
            // What is loaded chooses the next address, and only its true value keeps that in the span.
            let byte = self.code.convert(value, self.working, Element::I8);
            let low = self.code.value(format!("and i8 {byte}, 15"));
            let index = self.code.convert(low, Element::I8, self.index.ty);
            let address = self.element(INPUTS[1], &index);
            value = self.read(INPUTS[1], &address);
        }
        for _ in 0..self.pick(&[1, 1, 1, 2]) {
            let (buffer, cell) = match self.pick(&[0, 0, 0, 1, 2, -1]) {
                -1 => (OUTPUTS[1], self.element(OUTPUTS[1], &self.row.clone())),
                number => (CELLS, self.cell(number)),
            };
            if self.chance(90) {
                let old = self.read(buffer, &cell);
                value = self.combine(&old, &value);
            }
            self.write(buffer, &cell, value.clone());
        }
        if self.chance(12) {
            self.statements(at);
        }
        self.code.enter(&join);
    }
}
