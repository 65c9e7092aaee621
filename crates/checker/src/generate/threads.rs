//! Barriers, shared memory, shuffles and atomics between a kernel's stages.

use super::{Element, Generator};

impl Generator {
    pub(super) fn barrier(&mut self) {
        self.extras
            .insert("declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)".into());
        self.code
            .line("call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)");
    }

    pub(super) fn synchronise(&mut self) {
        let ty = self.working;
        let sum = self.code.get(ty, &self.sums[0].clone());
        match self.rng.u8(..10) {
            0..4 => {
                // From here on a thread works on its neighbour's row, and sees what that one stored.
                self.barrier();
                self.row = self
                    .code
                    .value(format!("xor {} {}, 1", self.index.ty, self.row));
            }
            4..7 => {
                let [own, other] = self.shared_cells();
                self.code.set(ty, &own, &sum);
                self.barrier();
                let value = self.code.get(ty, &other);
                self.add_to_sum(&value);
            }
            7..9 => self.add_shuffled(sum),
            _ => self.add_atomically(sum),
        }
    }

    /// The thread's cell of shared memory, and its neighbour's.
    pub(super) fn shared_cells(&mut self) -> [String; 2] {
        let ty = self.working;
        self.extras.insert(format!(
            "@tile = internal addrspace(3) global [64 x {ty}] poison, align 16"
        ));
        let (thread, size) = self.thread_in_block();
        let next = self.code.value(format!("add i32 {thread}, 1"));
        let neighbour = self.code.value(format!("urem i32 {next}, {size}"));
        [thread, neighbour].map(|index| {
            self.code.value(format!("getelementptr inbounds {ty}, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 {index}"))
        })
    }

    pub(super) fn add_shuffled(&mut self, value: String) {
        let (mode, clamp) = self.pick(&[("bfly", 31), ("down", 31), ("up", 0), ("idx", 31)]);
        self.extras.insert(format!(
            "declare i32 @llvm.nvvm.shfl.sync.{mode}.i32(i32, i32, i32, i32)"
        ));
        let bits = self.code.convert(value, self.working, Element::I32);
        let other = self.code.value(format!(
            "call i32 @llvm.nvvm.shfl.sync.{mode}.i32(i32 -1, i32 {bits}, i32 1, i32 {clamp})"
        ));
        let value = self.code.convert(other, Element::I32, self.working);
        self.add_to_sum(&value);
    }

    /// The thread's number in its block, and the block's size.
    pub(super) fn thread_in_block(&mut self) -> (String, String) {
        let [x, width] = ["tid.x", "ntid.x"].map(|name| self.special_register(name));
        if !self.has_rows_of_threads {
            return (x, width);
        }
        let [y, height] = ["tid.y", "ntid.y"].map(|name| self.special_register(name));
        let above = self.code.value(format!("mul i32 {y}, {width}"));
        (
            self.code.value(format!("add i32 {above}, {x}")),
            self.code.value(format!("mul i32 {width}, {height}")),
        )
    }
}
