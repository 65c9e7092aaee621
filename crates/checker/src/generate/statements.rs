//! What a kernel does at one position: the body of a loop, or one step of a straight stretch.

use super::address::Position;
use super::{CELLS, COUNTERS, Element, Generator, INPUTS, OUTPUTS};

/// Accumulators in each thread's part of [`CELLS`].
pub const CELLS_PER_ROW: i64 = 8;

impl Generator {
    pub(super) fn statements(&mut self, at: &Position) {
        let count = self.pick(&[1, 1, 1, 1, 2, 2, 3]);
        for _ in 0..if self.spares_theme() {
            count.min(2)
        } else {
            count
        } {
            self.statement(at);
        }
    }

    /// One that every kind of fast copy can take.
    pub(super) fn plain_statement(&mut self, at: &Position) {
        match self.rng.u8(..20) {
            0..6 => self.assign(at),
            6..10 => self.scale(at),
            10..17 => self.reduce(at),
            _ => self.accumulate(at),
        }
    }

    /// `out[j] = in[j] · s`, with a value that differs from row to row and may come from an earlier loop.
    fn scale(&mut self, at: &Position) {
        let scalar = match self.rng.u8(..3) {
            0 => self
                .code
                .convert(self.row.clone(), self.index.ty, self.working),
            1 => self.code.get(self.working, &self.sums[0].clone()),
            _ => {
                let address = self.element(INPUTS[2], &self.row.clone());
                self.read(INPUTS[2], &address)
            }
        };
        let source = self.pick(&[INPUTS[0], INPUTS[0], OUTPUTS[0]]);
        let value = self.read_at(source, at);
        let scaled = self.combine(&value, &scalar);
        self.write_at(OUTPUTS[0], at, &scaled);
    }

    fn statement(&mut self, at: &Position) {
        if self.themed_statement(at) {
            return;
        }
        match self.rng.u8(..100) {
            0..5 => self.disguised_access(at),
            5..9 => self.stack(at),
            9..30 => self.assign(at),
            30..50 => self.reduce(at),
            50..64 => self.accumulate(at),
            64..75 => self.runs(at, &mut |this, buffer| this.address(buffer, at, 0)),
            75..79 => self.whole(at),
            79..83 => self.copy(at),
            83..91 => {
                let (condition, join) = (self.condition(at, true), self.code.label("join"));
                self.code.unless_jump(&condition, &join);
                self.statement(at);
                self.code.enter(&join);
            }
            91..94 => {
                if let Some(exit) = &at.exit {
                    let condition = self.condition(at, false);
                    self.code.unless_jump(&condition, exit);
                }
                self.statement(at);
            }
            94..96 => {
                let value = self.expression(at, 0);
                self.add_atomically(value);
            }
            _ => self.through_call(at),
        }
    }

    /// True about half of the time if `balanced`, and otherwise nearly always.
    pub(super) fn condition(&mut self, at: &Position, balanced: bool) -> String {
        if self.chance(30) {
            let limit = self.argument(super::Role::Limit);
            return self.compare("lt", &at.counter, &limit);
        }
        let value = self.operand(at, 0);
        let byte = self.code.convert(value, self.working, Element::I8);
        self.code.value(format!(
            "icmp ugt i8 {byte}, {}",
            if balanced { 127 } else { 7 }
        ))
    }

    /// A result that depends on both operands and on their order.
    pub(super) fn combine(&mut self, left: &str, right: &str) -> String {
        let ty = self.working;
        if ty.is_float() {
            let operation = self.pick(&["fadd", "fsub"]);
            return self.code.value(format!(
                "{operation}{} {ty} {left}, {right}",
                self.float_flags
            ));
        }
        let scaled = self.code.value(format!("mul {ty} {left}, 3"));
        let operation = self.pick(&["add", "xor"]);
        self.code
            .value(format!("{operation} {ty} {scaled}, {right}"))
    }

    fn operand(&mut self, at: &Position, field: i64) -> String {
        let buffer = if self.chance(6) {
            self.pick(&OUTPUTS)
        } else {
            INPUTS[self.pick(&[0, 0, 0, 1, 1, 2])]
        };
        let pattern = self.buffers[buffer].pattern;
        if !pattern.is_stencil() {
            let address = self.address(buffer, at, field % pattern.fields());
            if self.chance(1) {
                let element = self.buffers[buffer].element;
                let value = self.code.value(format!(
                    "load volatile {element}, {}",
                    self.access(buffer, &address)
                ));
                return self.code.convert(value, element, self.working);
            }
            return self.read(buffer, &address);
        }
        let first = if self.bounds_checks || !self.index.signed {
            0
        } else {
            self.pick(&[-1, 0])
        };
        let taps = self.pick(&[&[0, 1][..], &[0, 1, 2], &[0, 2], &[2, 1, 0], &[0, 4]]);
        let mut sum = None::<String>;
        for tap in taps {
            let address = self.address(buffer, at, first + tap);
            let value = self.read(buffer, &address);
            sum = Some(sum.map_or(value.clone(), |sum| self.combine(&sum, &value)));
        }
        sum.unwrap_or_default()
    }

    pub(super) fn expression(&mut self, at: &Position, field: i64) -> String {
        let left = self.operand(at, field);
        if self.chance(50) {
            return left;
        }
        let right = self.operand(at, field);
        if self.working.is_float() && self.chance(50) {
            return self.code.value(format!(
                "fmul{} {} {left}, {right}",
                self.float_flags, self.working
            ));
        }
        self.combine(&left, &right)
    }

    /// The fields of a record that a statement uses: all, or all but one, in either order.
    fn fields(&mut self, buffer: usize) -> Vec<i64> {
        let mut fields: Vec<_> = (0..self.buffers[buffer].pattern.fields()).collect();
        if fields.len() > 2 && self.chance(35) {
            fields.remove(self.rng.usize(..fields.len()));
        }
        if self.chance(15) {
            fields.reverse();
        }
        fields
    }

    /// Calls `emit` for each item with the same random choices, so that the copies look alike.
    pub(super) fn alike<T, R>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut emit: impl FnMut(&mut Self, T) -> R,
    ) -> Vec<R> {
        let choices = self.rng.clone();
        let each = |item| {
            self.rng = choices.clone();
            emit(self, item)
        };
        items.into_iter().map(each).collect()
    }

    /// `out[j] = …` or `out[j] += …`, with a record's loads before or between its stores.
    fn assign(&mut self, at: &Position) {
        let buffer = OUTPUTS[self.pick(&[0, 0, 1])];
        let (fields, in_place, loads_first) =
            (self.fields(buffer), self.chance(30), self.chance(40));
        let ahead = i64::from(self.buffers[buffer].pattern.is_stencil()) * self.pick(&[1, 1, 2, 5]);
        let chooses =
            self.buffers[OUTPUTS[0]].element == self.buffers[OUTPUTS[1]].element && self.chance(6);
        let mut early = if loads_first {
            self.alike(fields.clone(), |this, field| this.expression(at, field))
        } else {
            vec![]
        }
        .into_iter();
        self.alike(fields, |this, field| {
            let mut value = early.next().unwrap_or_else(|| this.expression(at, field));
            // A stencil on the output is a recurrence: it reads what an earlier trip stored.
            if in_place || ahead > 0 {
                let address = this.address(buffer, at, field);
                let old = this.read(buffer, &address);
                value = this.combine(&old, &value);
            }
            let mut address = this.address(buffer, at, field + ahead);
            if chooses {
                let other = this.address(OUTPUTS[0] + OUTPUTS[1] - buffer, at, field);
                let (condition, pointer) = (this.condition(at, true), this.pointer);
                address = this.code.value(format!(
                    "select i1 {condition}, {pointer} {address}, {pointer} {other}"
                ));
            }
            this.write(buffer, &address, value);
        });
    }

    pub(super) fn add_to_sum(&mut self, value: &str) {
        let sum = self.sums[self.rng.usize(..self.sums.len())].clone();
        let old = self.code.get(self.working, &sum);
        let new = self.combine(&old, value);
        self.code.set(self.working, &sum, &new);
    }

    fn reduce(&mut self, at: &Position) {
        let fields = self.fields(INPUTS[0]);
        self.alike(fields, |this, field| {
            let value = this.expression(at, field);
            this.add_to_sum(&value);
        });
    }

    pub(super) fn cell(&mut self, number: i64) -> String {
        let first = self.arithmetic("mul", &self.row.clone(), CELLS_PER_ROW);
        let index = self.arithmetic("add", &first, number);
        self.element(CELLS, &index)
    }

    /// `cell += …` in memory, for one cell or several; now and then a plain `cell = …`.
    fn accumulate(&mut self, at: &Position) {
        let overwrites = self.chance(10);
        for number in 0..self.pick(&[1, 1, 1, 2, 3]) {
            let (mut value, cell) = (self.expression(at, number), self.cell(number));
            if !overwrites {
                let old = self.read(CELLS, &cell);
                value = self.combine(&old, &value);
            }
            self.write(CELLS, &cell, value);
        }
    }

    /// Copies a record with `memcpy`, to an output or through a local.
    fn copy(&mut self, at: &Position) {
        let (from, to, pointer) = (
            self.buffers[INPUTS[0]],
            self.buffers[OUTPUTS[0]],
            self.pointer,
        );
        let (source, bytes) = (
            self.address(INPUTS[0], at, 0),
            from.element.bytes * from.pattern.fields(),
        );
        let copy = |this: &mut Self, target_type: &str, target: &str, alignment: i64| {
            let suffix = |ty: &str| if ty == "ptr" { "p0" } else { "p1" };
            let name = format!(
                "@llvm.memcpy.{}.{}.i64",
                suffix(target_type),
                suffix(pointer)
            );
            this.extras.insert(format!(
                "declare void {name}({target_type}, {pointer}, i64, i1)"
            ));
            this.code.line(format!(
                "call void {name}({target_type} align {alignment} {target}, {pointer} align {} {source}, i64 {bytes}, i1 false)",
                from.element.bytes
            ));
        };
        if bytes <= to.element.bytes * to.pattern.fields() && self.chance(70) {
            let target = self.address(OUTPUTS[0], at, 0);
            return copy(self, pointer, &target, to.element.bytes);
        }
        let local = self.code.early(format!("alloca [{bytes} x i8], align 8"));
        copy(self, "ptr", &local, 8);
        for field in self.fields(INPUTS[0]) {
            let address = self.code.value(format!(
                "getelementptr inbounds {}, ptr {local}, i64 {field}",
                from.element
            ));
            let value = self.code.get(from.element, &address);
            let value = self.code.convert(value, from.element, self.working);
            self.add_to_sum(&value);
        }
    }

    pub(super) fn add_atomically(&mut self, value: String) {
        let value = self.code.convert(value, self.working, Element::I32);
        let slot = self.pick(&["0", "1"]);
        let (counter, ordering) = (
            self.element(COUNTERS, slot),
            self.pick(&["monotonic", "monotonic", "seq_cst"]),
        );
        self.code.value(format!(
            "atomicrmw add {} {counter}, i32 {value} {ordering}, align 4",
            self.pointer
        ));
    }

    /// Reads or writes in a function that is not inlined, and that may call itself.
    pub(super) fn through_call(&mut self, at: &Position) {
        let (kind, pointer) = (
            self.pick(&["fetch", "fetch", "recurse", "put"]),
            self.pointer,
        );
        let buffer = if kind == "put" || self.chance(25) {
            OUTPUTS[0]
        } else {
            INPUTS[0]
        };
        let ty = self.buffers[buffer].element;
        let (name, add) = (
            format!("@{kind}.{ty}"),
            if ty.is_float() { "fadd" } else { "add" },
        );
        let load = format!("%x = load {ty}, {}", self.access(buffer, "%p"));
        let next = format!("%q = getelementptr {ty}, {pointer} %p, i64 1");
        let body = match kind {
            "fetch" => format!(
                "{load}\n  {next}\n  %y = load {ty}, {}\n  %r = {add} {ty} %x, %y",
                self.access(buffer, "%q")
            ),
            "put" => format!(
                "{load}\n  %r = {add} {ty} %x, %x\n  store {ty} %r, {}",
                self.access(buffer, "%p")
            ),
            _ => format!(
                "{load}\n  %last = icmp eq i32 %n, 0\n  br i1 %last, label %stop, label %more\nstop:\n  ret {ty} %x\nmore:\n  {next}\n  \
                 %m = sub i32 %n, 1\n  %y = call {ty} {name}({pointer} %q, i32 %m)\n  %r = {add} {ty} %y, %x"
            ),
        };
        self.extras.insert(format!("define internal {ty} {name}({pointer} %p, i32 %n) noinline #0 {{\n  {body}\n  ret {ty} %r\n}}"));
        let address = self.address(buffer, at, 0);
        let value = self
            .code
            .value(format!("call {ty} {name}({pointer} {address}, i32 2)"));
        let value = self.code.convert(value, ty, self.working);
        self.add_to_sum(&value);
    }
}
