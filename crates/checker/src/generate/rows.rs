//! Row walks in whole warps, with one lane or a part of the warp that may differ from the rest.

use super::launches::Sizes;
use super::{BOUNDS, Generator, INPUTS, OUTPUTS, Role};
use crate::launch::block_of;

/// A grid, and a block's width and height.
type Shape = (u32, u16, u16);

const WHOLE: [Shape; 5] = [(1, 32, 1), (1, 32, 1), (1, 32, 1), (1, 64, 1), (2, 32, 1)];
const PARTIAL: [Shape; 4] = [(1, 31, 1), (1, 33, 1), (1, 40, 1), (2, 16, 1)];
const WHOLE_PLANES: [Shape; 5] = [(1, 16, 2), (1, 8, 4), (1, 1, 32), (1, 2, 16), (1, 8, 8)];
const PARTIAL_PLANES: [Shape; 4] = [(1, 12, 4), (1, 5, 7), (1, 3, 11), (2, 4, 4)];

impl Generator {
    pub(super) fn row_stage(&mut self) {
        let walk = |this: &mut Self| match this.chance(15) {
            true => this.nest(),
            false => this.inner_loop(),
        };
        let row = self.row.clone();
        if self.chance(12) {
            // Gathered rows. Their numbers ascend, so no two are the same.
            self.ragged = true;
            let address = self.element(BOUNDS, &row);
            let number = self.load(BOUNDS, &address);
            self.row = self.widen(number);
        }
        match self.rng.u8(..20) {
            0 | 1 => {
                let is_odd = self.is_odd_lane();
                let stays = self.code.value(format!("xor i1 {is_odd}, true"));
                self.only_if(&stays, walk);
            }
            2 => {
                let (odd, thread) = (self.argument(Role::OddLane), self.global_thread());
                let is_low = self.compare("lt", &thread, &odd);
                let is_high = self.code.value(format!("xor i1 {is_low}, true"));
                self.only_if(&is_low, walk);
                self.only_if(&is_high, walk);
            }
            _ => walk(self),
        }
        self.row = row;
    }

    /// Half of the lanes skip the first trip of a nest, so a warp may meet with its lanes in different trips.
    pub(super) fn walk_out_of_step(&mut self, trip: &str) {
        let (ty, thread) = (self.index.ty, self.global_thread());
        let first = self.code.value(format!("and {ty} {thread}, 1"));
        let is_due = self.compare("ge", trip, &first);
        self.only_if(&is_due, Self::inner_loop);
    }

    fn is_odd_lane(&mut self) -> String {
        let (odd, thread) = (self.argument(Role::OddLane), self.global_thread());
        self.code
            .value(format!("icmp eq {} {thread}, {odd}", self.index.ty))
    }

    /// The count of a row, which need not be the same in all lanes.
    pub(super) fn row_length(&mut self, count: String) -> String {
        let ty = self.index.ty;
        match self.rng.u8(..10) {
            0 => {
                let (is_odd, shift) = (self.is_odd_lane(), self.pick(&[1, 1, 4]));
                let short = self.code.value(format!("ashr {ty} {count}, {shift}"));
                self.code
                    .value(format!("select i1 {is_odd}, {ty} {short}, {ty} {count}"))
            }
            1 => {
                let (thread, mask) = (self.global_thread(), self.pick(&[1, 7, 8]));
                let extra = self.code.value(format!("and {ty} {thread}, {mask}"));
                self.arithmetic("add", &count, extra)
            }
            _ => count,
        }
    }

    /// May give a buffer's row an address of its own, which for one lane is misaligned, far away, or
    /// in another buffer's row.
    pub(super) fn displace_a_row(&mut self) {
        if !self.chance(25) {
            return;
        }
        let (buffer, pointer) = (self.pick(&[INPUTS[0], INPUTS[0], OUTPUTS[0]]), self.pointer);
        let (pitch, row) = (self.argument(Role::Pitch), self.row.clone());
        let start = self.arithmetic("mul", &row, pitch);
        let usual = self.element(buffer, &start);
        let other = match buffer == INPUTS[0] {
            true => self.pick(&[INPUTS[2], OUTPUTS[0]]),
            false => self.writable_input(),
        };
        let is_alike = self.buffers[other].element == self.buffers[buffer].element;
        let base = if is_alike && self.chance(60) {
            self.element(other, &start)
        } else {
            usual.clone()
        };
        let shift = self.pick(&["0", "1", "1", "4"]);
        let (odd, is_odd) = (self.offset(buffer, &base, shift), self.is_odd_lane());
        let own = self.code.value(format!(
            "select i1 {is_odd}, {pointer} {odd}, {pointer} {usual}"
        ));
        self.own_row = Some((buffer, own));
    }

    /// The first launches have whole warps and rows that are long enough for a group.
    pub(super) fn warp_sizes(&mut self, number: usize, is_plain: bool) -> Sizes {
        let (grid, width, height) = match (self.has_rows_of_threads, is_plain || self.chance(70)) {
            (false, true) => self.pick(&WHOLE),
            (false, false) => self.pick(&PARTIAL),
            (true, true) => self.pick(&WHOLE_PLANES),
            (true, false) => self.pick(&PARTIAL_PLANES),
        };
        let smallest = self.buffers[INPUTS[0]]
            .element
            .bytes
            .min(self.buffers[OUTPUTS[0]].element.bytes);
        let trade = (16 * i64::from(self.lanes.unwrap_or(4)) / smallest).clamp(8, 64);
        let count = match self.rng.u8(..10) {
            _ if number == 0 => (3 * trade).clamp(48, 128),
            choice if is_plain || choice < 6 => {
                trade * self.rng.i64(1..=3).min(128 / trade) + self.pick(&[0, 1, 1, 5, 17])
            }
            _ => self.rng.i64(0..=trade + 2),
        };
        Sizes {
            grid,
            block: block_of(width, height),
            count,
        }
    }
}
