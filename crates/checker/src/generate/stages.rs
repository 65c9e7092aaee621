//! A kernel's outline: loops, nests and straight stretches, with synchronisation between them.

use super::address::{Pattern, Position};
use super::statements::CELLS_PER_ROW;
use super::themes::Theme;
use super::{BOUNDS, Buffer, CELLS, Generator, INPUTS, OUTPUTS, Role};

/// How a loop counts. It runs while `counter relation end`.
struct Counting {
    first: String,
    relation: &'static str,
    end: End,
    step: String,
    downward: bool,
    /// Added to the counter to give the position.
    bias: i64,
    flat: bool,
}

enum End {
    Value(String),
    /// Read from this address before every trip.
    Loaded(String),
}

impl Generator {
    pub(super) fn special_register(&mut self, name: &str) -> String {
        self.extras
            .insert(format!("declare i32 @llvm.nvvm.read.ptx.sreg.{name}()"));
        self.code
            .early(format!("call i32 @llvm.nvvm.read.ptx.sreg.{name}()"))
    }

    pub(super) fn global_thread(&mut self) -> String {
        let (block, (thread, size)) = (self.special_register("ctaid.x"), self.thread_in_block());
        let first = self.code.value(format!("mul i32 {block}, {size}"));
        let global = self.code.value(format!("add i32 {first}, {thread}"));
        self.widen(global)
    }

    pub(super) fn kernel_body(&mut self) {
        self.row = self.global_thread();
        if self.chance(50) {
            let first = self.argument(Role::FirstRow);
            self.row = self.arithmetic("add", &self.row.clone(), first);
        }
        if !self.synchronises && self.chance(40) {
            let rows = self.argument(Role::Rows);
            let wanted = self.compare("lt", &self.row.clone(), &rows);
            self.code.unless_jump(&wanted, "done");
        }
        for _ in 0..self.pick(&[1, 1, 2]) {
            let sum = self.code.variable(self.working, "zeroinitializer");
            self.sums.push(sum);
        }
        if self.chance(10) {
            let cell = self.cell(0);
            self.write(CELLS, &cell, "zeroinitializer".into());
        }
        self.stage();
        if self.synchronises {
            self.synchronise();
        }
        if self.chance(if self.synchronises { 70 } else { 20 }) {
            self.stage();
        }
        for (number, sum) in (1..).zip(self.sums.clone()) {
            let (value, cell) = (
                self.code.get(self.working, &sum),
                self.cell(CELLS_PER_ROW - number),
            );
            self.write(CELLS, &cell, value);
        }
        self.code.enter("done");
    }

    fn stage(&mut self) {
        if self.themed_stage() {
            return;
        }
        let join = (!self.synchronises && self.chance(8)).then(|| self.test_alignment());
        match self.rng.u8(..100) {
            0..3 => self.block_copy(),
            3..12 => self.window(),
            12..60 => self.inner_loop(),
            60..70 => self.nest(),
            70..85 => self.straight(),
            _ => self.record(),
        }
        join.inspect(|join| self.code.enter(join));
    }

    /// Opens `if ((in | out) % 16 == 0)`, or something like it, and returns where that ends.
    fn test_alignment(&mut self) -> String {
        let [input, output] = [INPUTS[0], OUTPUTS[0]].map(|buffer| {
            let base = self.argument(Role::Buffer(buffer));
            self.code
                .value(format!("ptrtoint {} {base} to i64", self.pointer))
        });
        let joining = self.pick(&["or", "or", "or", "and", "sub"]);
        let both = self.code.value(format!("{joining} i64 {input}, {output}"));
        let (operation, by) = self.pick(&[
            ("and", 15),
            ("and", 15),
            ("and", 7),
            ("and", 24),
            ("urem", 16),
            ("urem", 24),
        ]);
        let low = self.code.value(format!("{operation} i64 {both}, {by}"));
        let relation = self.pick(&["eq", "eq", "eq", "ne"]);
        let (holds, join) = (
            self.code.value(format!("icmp {relation} i64 {low}, 0")),
            self.code.label("join"),
        );
        self.code.unless_jump(&holds, &join);
        join
    }

    /// Adjacent elements with no loop, perhaps each under `if (i + k < n)`.
    fn straight(&mut self) {
        let width = if self.reach > 1 {
            self.pick(&[1, 1, 2])
        } else {
            self.pick(&[2, 3, 4, 4, 4, 8])
        };
        let first = self.arithmetic("mul", &self.row.clone(), width);
        let (tails, nested, end) = (self.chance(35), self.chance(50), self.code.label("end"));
        self.alike(0..width, |this, step| {
            let counter = this.arithmetic("add", &first, step);
            let join = this.code.label("join");
            if tails {
                let count = this.argument(Role::Count);
                let inside = this.compare("lt", &counter, &count);
                this.code
                    .unless_jump(&inside, if nested { &end } else { &join });
            }
            this.statements(&Position {
                counter,
                flat: true,
                ..Position::default()
            });
            this.code.enter(&join);
        });
        self.code.enter(&end);
    }

    /// An outer loop that gives the thread several rows, or walks the same one again.
    pub(super) fn nest(&mut self) {
        let (ty, row) = (self.index.ty, self.row.clone());
        let (head, exit, slot) = (
            self.code.label("outer"),
            self.code.label("exit"),
            self.code.variable(ty, "0"),
        );
        self.code.enter(&head);
        let (counter, repeats) = (self.code.get(ty, &slot), self.argument(Role::Repeats));
        let more = self.compare("lt", &counter, &repeats);
        self.code.unless_jump(&more, &exit);
        if self.chance(60) {
            let rows = if self.theme == Theme::Rows {
                1 << 14
            } else {
                16
            };
            let skipped = self.arithmetic("mul", &counter, rows);
            self.row = self.arithmetic("add", &row, skipped);
        }
        if self.theme == Theme::Rows && !self.synchronises && self.chance(30) {
            self.walk_out_of_step(&counter);
        } else {
            self.inner_loop();
        }
        if self.synchronises && self.chance(50) {
            self.barrier();
        }
        if self.chance(50) {
            let (sum, cell) = (
                self.code.get(self.working, &self.sums[0].clone()),
                self.cell(4),
            );
            self.write(CELLS, &cell, sum);
        }
        let next = self.arithmetic("add", &counter, 1);
        self.code.set(ty, &slot, &next);
        self.code.line(format!("br label %{head}"));
        self.code.start(&exit);
        self.row = row;
    }

    fn bound(&mut self, next_row: i64) -> String {
        let row = self.arithmetic("add", &self.row.clone(), next_row);
        self.element(BOUNDS, &row)
    }

    fn end_value(&mut self, end: &End) -> String {
        match end {
            End::Value(value) => value.clone(),
            End::Loaded(address) => {
                let value = self.load(BOUNDS, address);
                self.widen(value)
            }
        }
    }

    fn counting(&mut self) -> Counting {
        let mut count = self.argument(Role::Count);
        let mut choice = self.rng.u8(..100);
        if self.theme == Theme::Rows {
            count = self.row_length(count);
            // Steps and grid strides are no row walks, and gathered rows have no bounds of their own.
            if choice >= 83 && self.ragged
                || choice >= 67 && self.chance(if choice < 83 { 90 } else { 40 })
            {
                choice -= 60;
            }
        }
        let up = Counting {
            first: "0".into(),
            relation: "lt",
            end: End::Value(count.clone()),
            step: "1".into(),
            downward: false,
            bias: 0,
            flat: false,
        };
        match choice {
            0..32 => up,
            32..40 => {
                self.needs_natural_count = true;
                let step = self.pick(&[1, 1, 1, 2, 3]);
                Counting {
                    relation: "ne",
                    end: End::Value(self.arithmetic("mul", &count, step)),
                    step: step.to_string(),
                    ..up
                }
            }
            40..47 => Counting {
                first: "1".into(),
                relation: "le",
                bias: -1,
                ..up
            },
            47..57 => {
                let first = self.argument(Role::Start);
                let (end, relation) = (
                    End::Value(self.arithmetic("add", &first, count)),
                    self.pick(&["lt", "ne"]),
                );
                self.needs_natural_count = true;
                Counting {
                    first,
                    end,
                    relation,
                    ..up
                }
            }
            57..62 if self.index.signed => {
                let first = self.arithmetic("sub", &count, 1);
                Counting {
                    first,
                    relation: "ge",
                    end: End::Value("0".into()),
                    downward: true,
                    ..up
                }
            }
            57..67 => Counting {
                first: count,
                relation: "gt",
                end: End::Value("0".into()),
                downward: true,
                bias: -1,
                ..up
            },
            67..72 => Counting {
                step: self.pick(&["2", "2", "3", "4"]).into(),
                ..up
            },
            72..75 => {
                let (stride, ty) = (self.argument(Role::Stride), self.index.ty);
                let positive = self.code.value(format!("icmp sgt {ty} {stride}, 0"));
                Counting {
                    step: self
                        .code
                        .value(format!("select i1 {positive}, {ty} {stride}, {ty} 2")),
                    ..up
                }
            }
            75..83 => {
                let [blocks, size] = ["nctaid.x", "ntid.x"].map(|name| self.special_register(name));
                let threads = self.code.value(format!("mul i32 {blocks}, {size}"));
                Counting {
                    first: self.global_thread(),
                    step: self.widen(threads),
                    flat: true,
                    ..up
                }
            }
            83..92 => {
                self.ragged = true;
                let (first, end) = (End::Loaded(self.bound(0)), End::Loaded(self.bound(1)));
                let end = if self.chance(50) {
                    end
                } else {
                    End::Value(self.end_value(&end))
                };
                let mut first = self.end_value(&first);
                if self.theme == Theme::Rows && self.chance(70) {
                    // Rows that are padded to start aligned.
                    let (ty, padded) = (self.index.ty, self.arithmetic("add", &first, 15));
                    first = self.code.value(format!("and {ty} {padded}, -16"));
                }
                Counting {
                    first,
                    end,
                    flat: true,
                    ..up
                }
            }
            92..95 => Counting {
                end: End::Loaded(self.bound(0)),
                ..up
            },
            _ => Counting {
                end: End::Value(self.pick(&["3", "4", "8", "16", "19", "32"]).into()),
                ..up
            },
        }
    }

    pub(super) fn inner_loop(&mut self) {
        if self.theme == Theme::Rows {
            self.displace_a_row();
        }
        let (counting, ty, pointer) = (self.counting(), self.index.ty, self.pointer);
        let (head, exit) = (self.code.label("loop"), self.code.label("exit"));
        let mut at = Position {
            counter: counting.first.clone(),
            flat: counting.flat,
            cursors: vec![],
            exit: Some(exit.clone()),
        };
        let bumps =
            counting.step == "1" && counting.bias == 0 && !self.bounds_checks && self.chance(20);
        for buffer in [INPUTS[0], INPUTS[1], OUTPUTS[0]] {
            if bumps
                && matches!(
                    self.buffers[buffer].pattern,
                    Pattern::Unit | Pattern::Record(_) | Pattern::Stencil
                )
            {
                let first = self.address(buffer, &at, 0);
                at.cursors
                    .push((buffer, self.code.variable(pointer, &first)));
            }
        }
        // A loop that bumps pointers may also end on one.
        let mut last_pointer = None;
        if let (Some((buffer, cursor)), End::Value(end), false) =
            (at.cursors.first(), &counting.end, counting.downward)
            && self.chance(60)
        {
            self.needs_natural_count = true;
            let last = Position {
                counter: end.clone(),
                flat: at.flat,
                ..Position::default()
            };
            last_pointer = Some((
                cursor.clone(),
                self.address(*buffer, &last, 0),
                self.pick(&["ne", "ult"]),
            ));
        }

        let slot = self.code.variable(ty, &counting.first);
        let test = |this: &mut Self| {
            let more = if let Some((cursor, last, relation)) = &last_pointer {
                let current = this.code.get(pointer, cursor);
                this.code
                    .value(format!("icmp {relation} {pointer} {current}, {last}"))
            } else {
                let (counter, end) = (this.code.get(ty, &slot), this.end_value(&counting.end));
                this.compare(counting.relation, &counter, &end)
            };
            this.code.unless_jump(&more, &exit);
        };
        let tests_last = counting.relation == "lt" && last_pointer.is_none() && self.chance(8);
        // The statements may use the counter of the trip before, which starts in step or not.
        let previous = self.chance(5).then(|| {
            let behind = if self.chance(70) { &counting.step } else { "0" };
            let first = self.arithmetic(
                if counting.downward { "add" } else { "sub" },
                &counting.first,
                behind,
            );
            self.code.variable(ty, &first)
        });
        let body = self.code.label("body");
        if self.chance(2) && !self.spares_theme() {
            // A jump into the loop, which makes a cycle with two entries.
            let limit = self.argument(Role::Limit);
            let is_usual = self.compare("gt", &limit, "1000");
            self.code.unless_jump(&is_usual, &body);
        }
        self.code.enter(&head);
        if !tests_last {
            test(self);
        }
        self.code.enter(&body);
        // Unrolled in the source, perhaps with a test between the copies.
        let may_unroll = counting.relation == "lt" && at.cursors.is_empty() && self.reach == 1;
        let copies = if may_unroll && self.chance(12) {
            self.pick(&[2, 2, 3, 4])
        } else {
            1
        };
        let tests_between = self.chance(30);
        let mut counter = self.code.get(ty, &slot);
        self.alike(0..copies, |this, copy| {
            if copy > 0 {
                counter = this.arithmetic("add", &counter, &counting.step);
                this.code.set(ty, &slot, &counter);
                if tests_between {
                    test(this);
                }
            }
            at.counter = this.arithmetic("add", &counter, counting.bias);
            if let Some(previous) = &previous {
                at.counter = this.code.get(ty, previous);
                this.code.set(ty, previous, &counter);
            }
            this.statements(&at);
        });
        if self.synchronises && !counting.flat && self.theme != Theme::Rows && self.chance(8) {
            self.barrier();
        }
        let next = self.arithmetic(
            if counting.downward { "sub" } else { "add" },
            &counter,
            &counting.step,
        );
        self.code.set(ty, &slot, &next);
        for (buffer, cursor) in &at.cursors {
            let Buffer {
                element, pattern, ..
            } = self.buffers[*buffer];
            let (current, step) = (
                self.code.get(pointer, cursor),
                if counting.downward {
                    -pattern.fields()
                } else {
                    pattern.fields()
                },
            );
            let next = self.code.value(format!(
                "getelementptr {element}, {pointer} {current}, i64 {step}"
            ));
            self.code.set(pointer, cursor, &next);
        }
        if tests_last {
            test(self);
        }
        self.code.line(format!("br label %{head}"));
        self.code.start(&exit);
        self.own_row = None;
    }
}
