//! Accesses that are not plain loads and stores: block copies, masked vectors, words made of bytes, and
//! values that wait in a local array.

use super::address::Position;
use super::{Element, Generator, INPUTS, OUTPUTS, Role};

impl Generator {
    /// How the name of an intrinsic spells the pointer type.
    fn pointer_suffix(&self) -> &'static str {
        if self.pointer == "ptr" { "p0" } else { "p1" }
    }

    fn byte_at(&mut self, base: &str, offset: i64) -> String {
        let pointer = self.pointer;
        (self.code).value(format!("getelementptr i8, {pointer} {base}, i64 {offset}"))
    }

    /// A few bytes into the thread's row.
    fn near_row_start(&mut self, buffer: usize) -> String {
        let pitch = self.argument(Role::Pitch);
        let first = self.arithmetic("mul", &self.row.clone(), pitch);
        let (row, offset) = (self.element(buffer, &first), self.pick(&[0, 0, 0, 1, 4, 7]));
        self.byte_at(&row, offset)
    }

    /// Copies, moves or fills a fixed or a run-time number of bytes.
    pub(super) fn block_copy(&mut self) {
        let (pointer, suffix, ty) = (self.pointer, self.pointer_suffix(), self.index.ty);
        self.needs_natural_count = true;
        let length = match self.chance(75) {
            true => self.argument(Role::Count),
            false => self.pick(&["31", "32", "33"]).into(),
        };
        let (kind, target) = (
            self.pick(&["memcpy", "memcpy", "memmove", "memset"]),
            self.near_row_start(OUTPUTS[0]),
        );
        let (name, source_type, source) = if kind == "memset" {
            let byte = self.code.convert(self.row.clone(), ty, Element::I8);
            (format!("@llvm.memset.{suffix}.{ty}"), "i8", byte)
        } else {
            let is_within = kind == "memmove" && self.chance(40);
            let source = self.near_row_start(if is_within { OUTPUTS[0] } else { INPUTS[0] });
            (
                format!("@llvm.{kind}.{suffix}.{suffix}.{ty}"),
                pointer,
                source,
            )
        };
        let declaration = format!("declare void {name}({pointer}, {source_type}, {ty}, i1)");
        self.extras.insert(declaration);
        self.code.line(format!(
            "call void {name}({pointer} {target}, {source_type} {source}, {ty} {length}, i1 false)"
        ));
    }

    pub(super) fn disguised_access(&mut self, at: &Position) {
        match self.rng.u8(..4) {
            3 => self.through_local_array(at),
            0 => self.masked(at),
            1 => self.assembled_word(at),
            _ => self.understated(at),
        }
    }

    /// Fills a local array from an input, may overwrite an element, and reads one.
    fn through_local_array(&mut self, at: &Position) {
        let (ty, length) = (self.buffers[INPUTS[0]].element, self.pick(&[2, 3, 4, 8]));
        let (array, index) = (
            self.code.early(format!("alloca [{length} x {ty}]")),
            self.index.ty,
        );
        let place = |this: &mut Self, number: &str| {
            (this.code).value(format!("getelementptr {ty}, ptr {array}, {index} {number}"))
        };
        let chosen = |this: &mut Self| {
            let scale = this.pick(&[1, 2, 3]);
            let scaled = this
                .code
                .value(format!("mul {index} {}, {scale}", at.counter));
            let number = this.code.value(format!("urem {index} {scaled}, {length}"));
            place(this, &number)
        };
        let first = self.address(INPUTS[0], at, 0);
        for number in 0..length + i64::from(self.chance(40)) {
            let source = self.offset(INPUTS[0], &first, &number.to_string());
            let value = self.load(INPUTS[0], &source);
            let target = match number < length {
                true => place(self, &number.to_string()),
                false => chosen(self),
            };
            self.code.set(ty, &target, &value);
        }
        let source = chosen(self);
        let value = self.code.get(ty, &source);
        let value = self.code.convert(value, ty, self.working);
        self.add_to_sum(&value);
    }

    /// Loads a vector whose last lanes may be off, and may store it with the same mask.
    fn masked(&mut self, at: &Position) {
        let (pointer, suffix) = (self.pointer, self.pointer_suffix());
        let (element, lanes) = (self.buffers[INPUTS[0]].element, self.pick(&[2, 4]));
        let (ty, mask_type) = (format!("<{lanes} x {element}>"), format!("<{lanes} x i1>"));
        let (count, mut mask) = (self.argument(Role::Count), String::from("poison"));
        for lane in 0..lanes {
            let index = self.arithmetic("add", &at.counter, lane);
            let is_on = self.compare("lt", &index, &count);
            let insert = format!("insertelement {mask_type} {mask}, i1 {is_on}, i32 {lane}");
            mask = self.code.value(insert);
        }
        let letter = if element.is_float() { 'f' } else { 'i' };
        let shape = format!("v{lanes}{letter}{}.{suffix}", 8 * element.bytes);
        let (name, source) = (
            format!("@llvm.masked.load.{shape}"),
            self.address(INPUTS[0], at, 0),
        );
        (self.extras).insert(format!("declare {ty} {name}({pointer}, {mask_type}, {ty})"));
        let value = self.code.value(format!(
            "call {ty} {name}({pointer} align {} {source}, {mask_type} {mask}, {ty} zeroinitializer)",
            element.bytes
        ));
        let last = format!("extractelement {ty} {value}, i32 {}", lanes - 1);
        let last = self.code.value(last);
        let last = self.code.convert(last, element, self.working);
        self.add_to_sum(&last);
        if self.buffers[OUTPUTS[0]].element == element && self.chance(50) {
            let (name, target) = (
                format!("@llvm.masked.store.{shape}"),
                self.address(OUTPUTS[0], at, 0),
            );
            (self.extras).insert(format!("declare void {name}({ty}, {pointer}, {mask_type})"));
            self.code.line(format!(
                "call void {name}({ty} {value}, {pointer} align {} {target}, {mask_type} {mask})",
                element.bytes
            ));
        }
    }

    /// Shifts bytes together in either order. Now and then one is out of place, or written meanwhile.
    fn assembled_word(&mut self, at: &Position) {
        let buffer = self.pick(&[INPUTS[0], INPUTS[0], OUTPUTS[0]]);
        let (base, pointer) = (self.address(buffer, at, 0), self.pointer);
        let ty = self.pick(&[Element::I16, Element::I32, Element::I32, Element::I64]);
        let (is_big_endian, mut word) = (self.chance(30), String::from("0"));
        let mut places = Vec::from_iter(0..ty.bytes);
        if self.chance(30) {
            self.rng.shuffle(&mut places);
        }
        for place in places {
            let offset = if is_big_endian {
                ty.bytes - 1 - place
            } else {
                place
            };
            let skew = i64::from(self.chance(3));
            let address = self.byte_at(&base, offset + skew);
            if buffer == OUTPUTS[0] && self.chance(10) {
                self.code.line(format!("store i8 5, {pointer} {address}"));
            }
            let byte = self.code.value(format!("load i8, {pointer} {address}"));
            let wide = self.code.value(format!("zext i8 {byte} to {ty}"));
            let placed = self.code.value(format!("shl {ty} {wide}, {}", 8 * place));
            word = match word.as_str() {
                "0" => placed,
                _ => self.code.value(format!("or {ty} {word}, {placed}")),
            };
        }
        self.add_word(word, ty);
    }

    /// Loads or stores a word that states no alignment, beside an element that does.
    fn understated(&mut self, at: &Position) {
        let buffer = self.pick(&[INPUTS[0], INPUTS[0], OUTPUTS[0]]);
        let (base, pointer) = (self.address(buffer, at, 0), self.pointer);
        let ty = self.pick(&[Element::I16, Element::I32, Element::I64]);
        let offset = self.pick(&[0, 0, 1, 2, 4]);
        let address = self.byte_at(&base, offset);
        let word = (self.code).value(format!("load {ty}, {pointer} {address}, align 1"));
        if buffer == OUTPUTS[0] {
            let next = self.code.value(format!("add {ty} {word}, 1"));
            (self.code).line(format!("store {ty} {next}, {pointer} {address}, align 1"));
        } else if self.chance(50) {
            let element = self.read(buffer, &base);
            self.add_to_sum(&element);
        }
        self.add_word(word, ty);
    }

    /// Adds to a sum what depends on every byte of a word.
    fn add_word(&mut self, word: String, ty: Element) {
        let rest = self.code.value(format!("urem {ty} {word}, 251"));
        let value = self.code.convert(rest, ty, self.working);
        self.add_to_sum(&value);
    }
}
