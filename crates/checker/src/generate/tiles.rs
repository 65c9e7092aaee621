//! Loops in which the threads of a block meet, and load in each iteration.
//!
//! An iteration loads, meets, writes and meets again. So a write may reach what another thread loads
//! next, through the same pointer or another, and still not race.

use super::address::Position;
use super::{Element, Generator, INDICES, INPUTS, OUTPUTS, Role};

#[derive(Clone, Copy)]
enum Meeting {
    Block,
    Warp,
    Shuffle,
}

impl Generator {
    pub(super) fn tiled_stage(&mut self) {
        if self.has_thin_loops {
            return self.thin_loop();
        }
        let meeting = self.pick(&[
            Meeting::Block,
            Meeting::Block,
            Meeting::Block,
            Meeting::Warp,
            Meeting::Shuffle,
        ]);
        let source = self.writable_input();
        if self.chance(15) {
            // The loop's first barrier publishes this.
            self.write_for_neighbour(source, "1");
        }
        if self.chance(80) {
            return self.tile_loop(source, meeting);
        }
        let repeats = self.argument(Role::Repeats);
        self.repeat(&repeats, |this, _, _| {
            this.tile_loop(source, meeting);
            if this.chance(60) {
                this.write_for_neighbour(source, "1");
            }
        });
    }

    /// A block-stride loop with no meeting, and with so much work that it gets a lookahead and no batches.
    fn thin_loop(&mut self) {
        let (ty, count) = (self.index.ty, self.argument(Role::Count));
        let (thread, size) = self.thread_in_block();
        let (first, step) = (self.widen(thread), self.widen(size));
        let (head, exit) = (self.code.label("thin"), self.code.label("exit"));
        let (slot, has_any) = (
            self.code.variable(ty, &first),
            self.compare("lt", &first, &count),
        );
        self.code.unless_jump(&has_any, &exit);
        self.code.enter(&head);
        let counter = self.code.get(ty, &slot);
        let source = self.pick(&[INPUTS[0], INPUTS[0], INPUTS[0], OUTPUTS[0]]);
        let address = self.element(source, &counter);
        let loaded = self.load(source, &address);
        let mut value = self
            .code
            .convert(loaded, self.buffers[source].element, Element::I32);
        for _ in 0..8 {
            let high = self.code.value(format!("lshr i32 {value}, 3"));
            let mixed = self.code.value(format!("xor i32 {value}, {high}"));
            value = self.code.value(format!("mul i32 {mixed}, 77"));
        }
        let value = self.code.convert(value, Element::I32, self.working);
        let next = self.arithmetic("add", &counter, step);
        let target = if self.chance(30) { &next } else { &counter };
        match self.rng.bool() {
            true => self.add_to_sum(&value),
            false => {
                let address = self.element(OUTPUTS[0], target);
                self.write(OUTPUTS[0], &address, value);
            }
        }
        self.code.set(ty, &slot, &next);
        let more = self.compare("lt", &next, &count);
        self.code
            .line(format!("br i1 {more}, label %{head}, label %{exit}"));
        self.code.start(&exit);
    }

    /// The element of a tile that belongs to the thread with this row.
    fn in_tile(&mut self, buffer: usize, tile: &str, row: &str) -> (String, String) {
        let first = self.arithmetic("mul", tile, 16);
        let index = self.arithmetic("add", &first, row);
        (self.element(buffer, &index), index)
    }

    fn write_for_neighbour(&mut self, source: usize, tile: &str) {
        let buffer = self.pick(&[source, OUTPUTS[0], OUTPUTS[0]]);
        let flip = self.pick(&[1, 1, 0]);
        let neighbour = self
            .code
            .value(format!("xor {} {}, {flip}", self.index.ty, self.row));
        let (address, _) = self.in_tile(buffer, tile, &neighbour);
        let sum = self.code.get(self.working, &self.sums[0].clone());
        self.write(buffer, &address, sum);
    }

    fn load_tile(&mut self, source: usize, tile: &str) -> String {
        let (ty, row) = (self.working, self.row.clone());
        let (mut address, index) = self.in_tile(source, tile, &row);
        let value = self.code.variable(ty, "zeroinitializer");
        let condition = match self.rng.u8(..10) {
            0..3 => {
                let limit = self.argument(Role::Limit);
                self.compare("lt", &index, &limit)
            }
            3 => self.compare("ne", tile, "2"),
            4 => {
                let sum = self.code.get(ty, &self.sums[0].clone());
                self.is_rare(&sum, 1)
            }
            _ => "true".into(),
        };
        self.only_if(&condition, |this| {
            match this.rng.u8(..12) {
                0 => {
                    let (entry, _) = this.in_tile(INDICES, tile, &row);
                    let index = this.load(INDICES, &entry);
                    let index = this.widen(index);
                    address = this.element(source, &index);
                }
                1 => {
                    let counted = this.next_counted(&Position::default());
                    address = this.in_tile(source, &counted.counter, &row).0;
                }
                2 => this.check_bounds(tile),
                _ => {}
            }
            let loaded = this.read(source, &address);
            this.code.set(ty, &value, &loaded);
        });
        self.code.get(ty, &value)
    }

    fn meet(&mut self, meeting: Meeting) {
        match meeting {
            Meeting::Block => self.barrier(),
            Meeting::Warp => {
                self.extras
                    .insert("declare void @llvm.nvvm.bar.warp.sync(i32)".into());
                self.code.line("call void @llvm.nvvm.bar.warp.sync(i32 -1)");
            }
            Meeting::Shuffle => {
                let sum = self.code.get(self.working, &self.sums[0].clone());
                self.add_shuffled(sum);
            }
        }
    }

    fn tile_loop(&mut self, source: usize, meeting: Meeting) {
        let (ty, count) = (self.working, self.argument(Role::Count));
        self.repeat(&count, |this, tile, exit| {
            if this.chance(10) {
                this.meet(meeting);
            }
            let mut value = this.load_tile(source, tile);
            if this.chance(40) {
                let other = this.load_tile(INPUTS[1], tile);
                value = this.combine(&value, &other);
            }
            if let Meeting::Shuffle = meeting {
                this.add_shuffled(value);
            } else {
                let [own, other] = this.shared_cells();
                this.code.set(ty, &own, &value);
                this.meet(meeting);
                let theirs = this.code.get(ty, &other);
                this.add_to_sum(&theirs);
            }
            match this.rng.u8(..20) {
                0..7 => {
                    let ahead = this.pick(&[0, 1, 1, 1, 2]);
                    let next = this.arithmetic("add", tile, ahead);
                    this.write_for_neighbour(source, &next);
                }
                7 => {
                    let one = this.code.convert("1".into(), Element::I32, ty);
                    this.add_atomically(one);
                }
                8 => {
                    let goes_on = this.compare("ne", tile, "5");
                    this.code.unless_jump(&goes_on, exit);
                }
                _ => {}
            }
            this.meet(meeting);
        });
    }
}
