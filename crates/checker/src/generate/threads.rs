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
                self.extras.insert(format!(
                    "@tile = internal addrspace(3) global [64 x {ty}] poison, align 16"
                ));
                let [thread, size] = ["tid.x", "ntid.x"].map(|name| self.special_register(name));
                let next = self.code.value(format!("add i32 {thread}, 1"));
                let neighbour = self.code.value(format!("urem i32 {next}, {size}"));
                let [own, other] = [thread, neighbour].map(|index| {
                    self.code.value(format!("getelementptr inbounds {ty}, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 {index}"))
                });
                self.code.set(ty, &own, &sum);
                self.barrier();
                let value = self.code.get(ty, &other);
                self.add_to_sum(&value);
            }
            7..9 => {
                let (mode, clamp) =
                    self.pick(&[("bfly", 31), ("down", 31), ("up", 0), ("idx", 31)]);
                self.extras.insert(format!(
                    "declare i32 @llvm.nvvm.shfl.sync.{mode}.i32(i32, i32, i32, i32)"
                ));
                let bits = self.code.convert(sum, ty, Element::I32);
                let other = self.code.value(format!("call i32 @llvm.nvvm.shfl.sync.{mode}.i32(i32 -1, i32 {bits}, i32 1, i32 {clamp})"));
                let value = self.code.convert(other, Element::I32, ty);
                self.add_to_sum(&value);
            }
            _ => self.add_atomically(sum),
        }
    }
}
