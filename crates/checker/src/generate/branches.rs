//! Control flow inside a loop: choices by loaded values, bounds tests, cold paths and inner loops.

use super::address::Position;
use super::{COUNTERS, Element, Generator, INPUTS, OUTPUTS, Role};

impl Generator {
    pub(super) fn branch(&mut self, at: &Position) {
        match self.rng.u8(..100) {
            0..10 => self.switch(at),
            10..18 => self.chain(at),
            18..33 => self.bounds_test(at),
            33..60 => self.cold_path(at),
            60..70 => self.compact(at),
            70..75 => self.store_in_both_arms(at),
            75..82 => self.short_loop(at),
            _ => self.leave_on_data(at),
        }
    }

    /// Emits `then` under a condition.
    pub(super) fn only_if(&mut self, condition: &str, then: impl FnOnce(&mut Self)) {
        let join = self.code.label("join");
        self.code.unless_jump(condition, &join);
        then(self);
        self.code.enter(&join);
    }

    /// The low bits of a value of the working type, as an index.
    pub(super) fn low_bits(&mut self, value: &str, mask: i64) -> String {
        let byte = self.code.convert(value.into(), self.working, Element::I8);
        let low = self.code.value(format!("and i8 {byte}, {mask}"));
        self.code.convert(low, Element::I8, self.index.ty)
    }

    /// True for about one value in `mask + 1`.
    pub(super) fn is_rare(&mut self, value: &str, mask: i64) -> String {
        let low = self.low_bits(value, mask);
        self.code
            .value(format!("icmp eq {} {low}, 0", self.index.ty))
    }

    /// The position `distance` further on, by its index.
    pub(super) fn beyond(&mut self, at: &Position, distance: impl ToString) -> Position {
        Position {
            counter: self.arithmetic("add", &at.counter, distance),
            cursors: vec![],
            ..at.clone()
        }
    }

    pub(super) fn read_at(&mut self, buffer: usize, at: &Position) -> String {
        let address = self.address(buffer, at, 0);
        self.read(buffer, &address)
    }

    pub(super) fn write_at(&mut self, buffer: usize, at: &Position, value: &str) {
        let address = self.address(buffer, at, 0);
        self.write(buffer, &address, value.into());
    }

    /// Adds a value to a sum, stores it, or both.
    pub(super) fn consume(&mut self, at: &Position, value: &str) {
        let choice = self.rng.u8(..5);
        if choice < 4 {
            self.add_to_sum(value);
        }
        if choice > 2 {
            self.write_at(OUTPUTS[0], at, value);
        }
    }

    fn arm(&mut self, at: &Position, tested: &str) {
        match self.rng.u8(..10) {
            0..4 => self.consume(at, tested),
            4..8 => self.plain_statement(at),
            _ => self.gather(at),
        }
    }

    fn switch(&mut self, at: &Position) {
        let value = self.read_at(INPUTS[0], at);
        let (key, ty) = (self.low_bits(&value, 7), self.index.ty);
        let join = self.code.label("join");
        let arms = Vec::from_iter((0..self.rng.usize(2..5)).map(|_| self.code.label("case")));
        let mut target = |first: usize| match self.rng.usize(first..=arms.len()) {
            index if index < arms.len() => &arms[index],
            _ => &join,
        };
        let cases: String = (0..5)
            .map(|key| format!(" {ty} {key}, label %{}", target(0)))
            .collect();
        let default = target(1);
        self.code
            .line(format!("switch {ty} {key}, label %{default} [{cases} ]"));
        for (index, arm) in arms.iter().enumerate() {
            self.code.start(arm);
            self.arm(at, &value);
            let next = match self.rng.u8(..20) {
                0..3 => arms.get(index + 1),
                3 => at.exit.as_ref(),
                _ => None,
            };
            self.code
                .line(format!("br label %{}", next.unwrap_or(&join)));
        }
        self.code.start(&join);
    }

    /// `if … else if …`, where a later test may load another value.
    fn chain(&mut self, at: &Position) {
        let (mut value, join) = (self.read_at(INPUTS[0], at), self.code.label("join"));
        for mask in [3, 12, 48].into_iter().take(self.rng.usize(2..4)) {
            let (holds, otherwise) = (self.is_rare(&value, mask), self.code.label("else"));
            self.code.unless_jump(&holds, &otherwise);
            self.arm(at, &value);
            self.code.line(format!("br label %{join}"));
            self.code.start(&otherwise);
            if self.chance(30) {
                value = self.read_at(INPUTS[1], at);
            }
        }
        self.code.enter(&join);
    }

    fn bounds_test(&mut self, at: &Position) {
        let (shift, limit) = match self.rng.u8(..4) {
            0 => (self.argument(Role::Start), Role::Limit),
            1 => (self.pick(&["1", "3", "-1", "-2"]).into(), Role::Count),
            _ => (self.pick(&["0", "0", "2"]).into(), Role::Limit),
        };
        let (shifted, limit) = (self.beyond(at, shift), self.argument(limit));
        let relation = self.pick(&["lt", "lt", "le", "ge"]);
        let mut inside = self.compare(relation, &shifted.counter, &limit);
        if self.chance(40) {
            let is_natural = self.compare("ge", &shifted.counter, "0");
            inside = self.code.value(match self.rng.bool() {
                true => format!("and i1 {is_natural}, {inside}"),
                false => format!("select i1 {is_natural}, i1 {inside}, i1 false"),
            });
        }
        if self.chance(50) {
            return self.only_if(&inside, |this| this.plain_statement(&shifted));
        }
        let padded = self.code.variable(self.working, "zeroinitializer");
        self.only_if(&inside, |this| {
            let value = this.read_at(INPUTS[0], &shifted);
            this.code.set(this.working, &padded, &value);
        });
        let value = self.code.get(self.working, &padded);
        self.consume(at, &value);
    }

    /// A stream that the kernel may write too.
    pub(super) fn writable_input(&mut self) -> usize {
        match self.tbaa || self.chance(30) {
            true => OUTPUTS[1],
            false => INPUTS[0],
        }
    }

    /// A rare path that orders memory or calls out, and may change what later iterations load.
    fn cold_path(&mut self, at: &Position) {
        let (stream, mask) = (self.writable_input(), self.pick(&[3, 7, 15]));
        let value = self.read_at(stream, at);
        let is_rare = self.is_rare(&value, mask);
        self.only_if(&is_rare, |this| {
            for _ in 0..this.pick(&[1, 1, 2]) {
                this.disturb(stream, at, &value);
            }
        });
        let later = match self.rng.u8(..4) {
            0 => self.read_at(stream, at),
            1 => self.read_at(INPUTS[1], at),
            _ => value,
        };
        self.consume(at, &later);
    }

    fn disturb(&mut self, stream: usize, at: &Position, value: &str) {
        let distance = match self.rng.bool() {
            true => self.pick(&["0", "1", "1", "2", "5"]).into(),
            false => {
                let other = self.read_at(INPUTS[2], at);
                self.low_bits(&other, 7)
            }
        };
        let (target, pointer) = (self.beyond(at, distance), self.pointer);
        let ordering = self.pick(&["monotonic", "monotonic", "acquire", "seq_cst"]);
        match self.rng.u8(..12) {
            0..3 => {
                let counter = self.element(COUNTERS, &self.row.clone());
                let ticket = self.code.value(format!(
                    "atomicrmw add {pointer} {counter}, i32 1 {ordering}, align 4"
                ));
                let low = self.code.value(format!("and i32 {ticket}, 31"));
                let slot = Position {
                    counter: self.widen(low),
                    cursors: vec![],
                    ..at.clone()
                };
                self.write_at(OUTPUTS[0], &slot, value);
            }
            3..5 => {
                let (element, address) = (
                    self.buffers[stream].element,
                    self.address(stream, &target, 0),
                );
                let (operation, by) = if element.is_float() {
                    ("fadd", "1.0")
                } else {
                    ("add", "1")
                };
                let old = self.code.value(format!(
                    "atomicrmw {operation} {pointer} {address}, {element} {by} {ordering}, align {}",
                    element.bytes
                ));
                let old = self.code.convert(old, element, self.working);
                self.add_to_sum(&old);
            }
            5 => self.code.line("fence seq_cst"),
            6 => {
                self.extras
                    .insert("declare void @llvm.nvvm.membar.gl()".into());
                self.code.line("call void @llvm.nvvm.membar.gl()");
            }
            7 => {
                self.extras.insert("declare i32 @vprintf(ptr, ptr)".into());
                self.extras
                    .insert(r#"@text = private constant [2 x i8] c"!\00""#.into());
                self.code.value("call i32 @vprintf(ptr @text, ptr null)");
            }
            8 => self.through_call(&target),
            _ => {
                let changed = self.combine(value, value);
                self.write_at(stream, &target, &changed);
            }
        }
    }

    /// A position that counts how often it is taken, from where the row starts.
    pub(super) fn next_counted(&mut self, at: &Position) -> Position {
        let (ty, first) = (self.index.ty, self.pick(&["0", "0", "1", "6"]));
        let count = self.code.early_variable(ty, first);
        let counter = self.code.get(ty, &count);
        let next = self.arithmetic("add", &counter, 1);
        self.code.set(ty, &count, &next);
        Position {
            counter,
            exit: at.exit.clone(),
            ..Position::default()
        }
    }

    /// `if (…) out[count++] = …`, perhaps into the input.
    fn compact(&mut self, at: &Position) {
        let stream = self.writable_input();
        let (value, target) = (
            self.read_at(stream, at),
            self.pick(&[OUTPUTS[0], OUTPUTS[0], stream]),
        );
        let mask = self.pick(&[0, 1, 1, 3]);
        let is_kept = self.is_rare(&value, mask);
        self.only_if(&is_kept, |this| {
            let (slot, changed) = (this.next_counted(at), this.combine(&value, &value));
            this.write_at(target, &slot, &changed);
        });
        self.add_to_sum(&value);
    }

    fn store_in_both_arms(&mut self, at: &Position) {
        let (condition, join) = (self.condition(at, true), self.code.label("join"));
        let otherwise = self.code.label("else");
        self.code.unless_jump(&condition, &otherwise);
        for (input, next) in [(INPUTS[0], &otherwise), (INPUTS[1], &join)] {
            let value = self.read_at(input, at);
            self.write_at(OUTPUTS[0], at, &value);
            self.code.line(format!("br label %{join}"));
            self.code.start(next);
        }
        let again = self.read_at(OUTPUTS[0], at);
        self.add_to_sum(&again);
    }

    /// `for (k = 0; k < end; k++)` around `body`, which gets `k` and the label after the loop.
    pub(super) fn repeat(&mut self, end: &str, body: impl FnOnce(&mut Self, &str, &str)) {
        let (ty, head, exit) = (
            self.index.ty,
            self.code.label("repeat"),
            self.code.label("exit"),
        );
        let slot = self.code.variable(ty, "0");
        self.code.enter(&head);
        let counter = self.code.get(ty, &slot);
        let more = self.compare("lt", &counter, end);
        self.code.unless_jump(&more, &exit);
        body(self, &counter, &exit);
        let next = self.arithmetic("add", &counter, 1);
        self.code.set(ty, &slot, &next);
        self.code.line(format!("br label %{head}"));
        self.code.start(&exit);
    }

    fn short_loop(&mut self, at: &Position) {
        let stream = self.writable_input();
        let value = self.read_at(stream, at);
        let end = match self.rng.bool() {
            true => self.low_bits(&value, 3),
            false => self.argument(Role::Repeats),
        };
        self.repeat(&end, |this, step, _| {
            let inner = this.beyond(at, step);
            match this.rng.u8(..6) {
                0 => this.plain_statement(&inner),
                1 => this.write_at(OUTPUTS[0], &inner, &value),
                2 => this.disturb(stream, &inner, &value),
                _ => this.add_to_sum(&value),
            }
        });
    }
}
