//! Loads whose addresses, or whose being made, depend on what the loop loads.

use super::address::Position;
use super::{Element, Generator, INDICES, INPUTS, OUTPUTS, Role};

/// Each thread's own entries of the table in shared memory.
const SHARED_ENTRIES: i64 = 16;

impl Generator {
    pub(super) fn gather(&mut self, at: &Position) {
        if self.chance(35) {
            return self.gather_now(at);
        }
        let balanced = self.chance(70);
        let condition = self.condition(at, balanced);
        self.only_if(&condition, |this| this.gather_now(at));
    }

    fn gather_now(&mut self, at: &Position) {
        let index = match self.rng.u8(..12) {
            0 => return self.divide_if_possible(at),
            1 | 2 => self.next_counted(at).counter,
            3 => self.index_from_shared(at),
            4 => at.counter.clone(),
            5 => self.chase(),
            _ => self.loaded_index(at),
        };
        self.look_up(at, index);
    }

    fn loaded_index(&mut self, at: &Position) -> String {
        let address = self.address(INDICES, at, 0);
        let index = self.load(INDICES, &address);
        self.widen(index)
    }

    /// `table[index]`, perhaps through more tables, past an assertion, or with a store to the table.
    fn look_up(&mut self, at: &Position, mut index: String) {
        for _ in 0..self.pick(&[0, 0, 0, 1, 1, 2]) {
            let address = self.element(INDICES, &index);
            let next = self.load(INDICES, &address);
            index = self.widen(next);
        }
        if self.chance(12) {
            index = self.add_constant_entry(at, &index);
        }
        match self.rng.u8(..12) {
            0 | 1 => self.check_bounds(&index),
            2 => self.assert_below_limit(&index),
            _ => {}
        }
        if self.chance(12) {
            return self.scatter(at, index);
        }
        let is_updated = self.chance(15);
        let table = if is_updated {
            self.writable_input()
        } else {
            INPUTS[self.pick(&[1, 2, 2])]
        };
        let entry = Position {
            counter: index.clone(),
            ..Position::default()
        };
        let value = self.read_at(table, &entry);
        if is_updated {
            let changed = self.combine(&value, &value);
            self.write_at(table, &entry, &changed);
        }
        if self.chance(20) {
            let is_due = self.is_rare(&value, 1);
            self.only_if(&is_due, |this| this.look_up(at, index));
        }
        self.consume(at, &value);
    }

    fn scatter(&mut self, at: &Position, index: String) {
        let (value, target) = (self.read_at(INPUTS[0], at), self.pick(&OUTPUTS));
        self.write_at(
            target,
            &Position {
                counter: index,
                ..Position::default()
            },
            &value,
        );
    }

    /// Adds an entry of a table in constant memory, which is always the same one or follows the counter.
    fn add_constant_entry(&mut self, at: &Position, index: &str) -> String {
        let (ty, mask) = (self.index.ty, self.pick(&[0, 3]));
        self.extras.insert(
            "@biases = addrspace(4) externally_initialized global [4 x i32] [i32 2, i32 0, i32 5, i32 1]".into(),
        );
        let entry = self.code.value(format!("and {ty} {}, {mask}", at.counter));
        let address = self.code.value(format!(
            "getelementptr inbounds i32, ptr addrspace(4) @biases, {ty} {entry}"
        ));
        let bias = self
            .code
            .value(format!("load i32, ptr addrspace(4) {address}, align 4"));
        let bias = self.widen(bias);
        self.arithmetic("add", index, bias)
    }

    /// CUDA's `assert`, whose call may return as far as LLVM knows.
    fn assert_below_limit(&mut self, index: &str) {
        let limit = self.argument(Role::Limit);
        let fails = self.compare("ge", index, &limit);
        self.extras
            .insert("declare void @__assertfail(ptr, ptr, i32, ptr, i64)".into());
        self.only_if(&fails, |this| {
            this.code
                .line("call void @__assertfail(ptr null, ptr null, i32 1, ptr null, i64 1)")
        });
    }

    fn divide_if_possible(&mut self, at: &Position) {
        let (value, ty) = (self.read_at(INPUTS[0], at), self.index.ty);
        let divisor = self.low_bits(&value, 3);
        let is_possible = self.compare("ne", &divisor, "0");
        self.only_if(&is_possible, |this| {
            let operation = this.pick(&["udiv", "sdiv", "urem"]);
            let index = this.code.value(format!("{operation} {ty} 37, {divisor}"));
            this.look_up(at, index);
        });
    }

    /// `next = links[next]`
    fn chase(&mut self) -> String {
        let ty = self.index.ty;
        let link = self.code.early_variable(ty, "0");
        let current = self.code.get(ty, &link);
        let address = self.element(INDICES, &current);
        let next = self.load(INDICES, &address);
        let next = self.widen(next);
        self.code.set(ty, &link, &next);
        current
    }

    /// The loop may change the entry that the next iteration reads.
    fn index_from_shared(&mut self, at: &Position) -> String {
        self.extras
            .insert("@order = external addrspace(3) global [0 x i32], align 4".into());
        let thread = self.special_register("tid.x");
        let first = self
            .code
            .value(format!("mul i32 {thread}, {SHARED_ENTRIES}"));
        let counter = self
            .code
            .convert(at.counter.clone(), self.index.ty, Element::I32);
        let [entry, next] = [0, 1].map(|ahead| {
            let later = self.code.value(format!("add i32 {counter}, {ahead}"));
            let low = self.code.value(format!("and i32 {later}, {}", SHARED_ENTRIES - 1));
            let index = self.code.value(format!("add i32 {first}, {low}"));
            self.code.value(format!(
                "getelementptr inbounds i32, ptr addrspacecast (ptr addrspace(3) @order to ptr), i32 {index}"
            ))
        });
        let word = self.code.get("i32", &entry);
        if self.chance(30) {
            self.code.set("i32", &next, &counter);
        }
        let index = self.code.value(format!("and i32 {word}, 31"));
        self.widen(index)
    }
}
