//! Iterations that read what others read or write: stencils, offsets, columns and recurrences in place.

use super::address::{Pattern, Position};
use super::{Element, Generator, INPUTS, OUTPUTS, Role};

/// Around the depths of one batch and of two.
const DISTANCES: [i64; 12] = [1, 1, 1, 2, 3, 4, 5, 7, 8, 9, 16, 17];

impl Generator {
    pub(super) fn neighbours(&mut self, at: &Position) {
        if !self.tbaa && self.chance(20) {
            return self.read_packed(at);
        }
        if self.buffers[OUTPUTS[0]].pattern == Pattern::Column && self.chance(80) {
            return self.combine_columns(at);
        }
        let stream = self.pick(&[OUTPUTS[0], OUTPUTS[0], OUTPUTS[1], INPUTS[0], INPUTS[0]]);
        let mut value = match self.rng.bool() {
            true => self.read_at(stream, at),
            false => self.read_at(INPUTS[1], at),
        };
        for _ in 0..self.pick(&[1, 1, 2]) {
            let distance = match self.rng.u8(..10) {
                0 | 1 => self.argument(Role::Offset),
                2..6 if self.index.signed => (-self.pick(&DISTANCES)).to_string(),
                _ => self.pick(&DISTANCES).to_string(),
            };
            let there = self.beyond(at, distance);
            let other = self.read_at(stream, &there);
            value = self.combine(&value, &other);
        }
        if stream == INPUTS[0] {
            return self.consume(at, &value);
        }
        let ahead = if self.chance(30) {
            self.pick(&DISTANCES)
        } else {
            0
        };
        let target = self.beyond(at, ahead);
        self.write_at(stream, &target, &value);
    }

    /// Two columns of one matrix, which meet if their distance is a whole number of rows.
    fn combine_columns(&mut self, at: &Position) {
        let (own, distance) = (self.address(OUTPUTS[0], at, 0), self.argument(Role::Offset));
        let beside = self.offset(OUTPUTS[0], &own, &distance);
        let [first, second] = [&own, &beside].map(|address| self.read(OUTPUTS[0], address));
        let value = self.combine(&first, &second);
        self.write(OUTPUTS[0], &own, value);
        if self.chance(40) {
            self.write(OUTPUTS[0], &beside, first);
        }
    }

    /// Fields of any size at any byte, as in a packed struct.
    fn read_packed(&mut self, at: &Position) {
        let (address, pointer) = (self.address(INPUTS[0], at, 0), self.pointer);
        let (mut offset, own) = (self.rng.i64(-3..8), self.buffers[INPUTS[0]].element);
        for _ in 0..self.pick(&[1, 1, 2, 3]) {
            let field = match self.rng.bool() {
                true => own.as_int(),
                false => self.pick(&[Element::I8, Element::I16, Element::I32, Element::I64]),
            };
            let place = self.code.value(format!(
                "getelementptr i8, {pointer} {address}, i64 {offset}"
            ));
            let mut bits = self
                .code
                .value(format!("load {field}, {pointer} {place}, align 1"));
            if self.chance(50) {
                bits = self.code.value(format!("udiv {field} {bits}, 251"));
            }
            let value = self.code.convert(bits, field, self.working);
            self.add_to_sum(&value);
            offset += field.bytes;
        }
    }
}
