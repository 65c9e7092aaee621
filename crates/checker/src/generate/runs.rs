//! Accesses at constant distances from each other: runs of fields, and whole vectors and structs.

use super::address::Position;
use super::{Element, Generator, INPUTS, OUTPUTS};

/// Elements from one thread's record to the next.
const RECORD: i64 = 64;

/// One load or store of a run.
struct Field {
    buffer: usize,
    base: String,
    ty: Element,
    /// In bytes.
    offset: i64,
    writes: bool,
}

impl Generator {
    /// Runs in the thread's own record, whose address is as aligned as its buffer's.
    pub(super) fn record(&mut self) {
        let at = Position {
            counter: self.row.clone(),
            ..Position::default()
        };
        let first = self.arithmetic("mul", &at.counter, RECORD);
        self.runs(&at, &mut |this, buffer| this.element(buffer, &first));
    }

    /// A few runs of adjacent loads or stores, shuffled together, with obstacles between them.
    pub(super) fn runs(
        &mut self,
        at: &Position,
        base_of: &mut dyn FnMut(&mut Self, usize) -> String,
    ) {
        let mut runs: Vec<Vec<Field>> = vec![];
        for _ in 0..self.pick(&[1, 2, 2, 3]) {
            let buffer = self.pick(&[
                INPUTS[0], INPUTS[0], OUTPUTS[0], OUTPUTS[0], OUTPUTS[0], OUTPUTS[1],
            ]);
            let base = base_of(self, buffer);
            runs.push(self.run(buffer, &base));
        }
        let obstacle_percent = self.pick(&[0, 0, 20]);
        while !runs.is_empty() {
            let chosen = self.rng.usize(..runs.len());
            if let Some(field) = runs[chosen].pop() {
                self.field(at, &field);
            } else {
                runs.swap_remove(chosen);
            }
            if self.chance(obstacle_percent) {
                self.obstacle(at);
            }
        }
    }

    /// The fields of a run, last first.
    fn run(&mut self, buffer: usize, base: &str) -> Vec<Field> {
        let writes = OUTPUTS.contains(&buffer) && self.chance(55);
        let (mut ty, varies) = (self.buffers[buffer].element, self.puns && self.chance(60));
        let (mut fields, mut offset) = (vec![], ty.bytes * self.pick(&[0, 0, 0, 1, 2]));
        for _ in 0..self.pick(&[1, 2, 2, 3, 4, 4, 5]) {
            if varies && self.chance(50) {
                ty = self.pick(&Element::ALL);
            }
            // Now and then a field is left out or, as in a packed struct, not aligned.
            if self.chance(10) {
                offset += ty.bytes;
            }
            if self.chance(90) {
                offset = (offset + ty.bytes - 1) / ty.bytes * ty.bytes;
            }
            fields.push(Field {
                buffer,
                base: base.into(),
                ty,
                offset,
                writes,
            });
            offset += ty.bytes;
        }
        if self.chance(80) {
            fields.reverse();
        }
        fields
    }

    fn field(&mut self, at: &Position, field: &Field) {
        let &Field {
            buffer, ty, offset, ..
        } = field;
        let (pointer, element) = (self.pointer, self.buffers[buffer].element);
        let join = self.code.label("join");
        if self.chance(4) {
            let condition = self.condition(at, true);
            self.code.unless_jump(&condition, &join);
        }
        let address = self.code.value(format!(
            "getelementptr i8, {pointer} {}, i64 {offset}",
            field.base
        ));
        let alignment = 1 << (offset | element.bytes | ty.bytes).trailing_zeros();
        let place = format!(
            "{pointer} {address}, align {alignment}{}",
            self.tbaa_tag(ty)
        );
        if field.writes {
            // The sum changes, so that no two stores write the same value.
            self.add_to_sum(if self.working.is_float() { "1.0" } else { "1" });
            let sum = self.code.get(self.working, &self.sums[0].clone());
            let value = self.code.convert(sum, self.working, ty);
            self.code.line(format!("store {ty} {value}, {place}"));
        } else {
            let value = self.code.value(format!("load {ty}, {place}"));
            let value = self.code.convert(value, ty, self.working);
            self.add_to_sum(&value);
        }
        self.code.enter(&join);
    }

    fn obstacle(&mut self, at: &Position) {
        match self.rng.u8(..4) {
            0 => self.check_bounds(&at.counter),
            1 => self.through_call(at),
            2 if self.synchronises && !at.flat && at.exit.is_none() => self.barrier(),
            _ => self.add_atomically("zeroinitializer".into()),
        }
    }

    /// Loads a vector, an array or a struct, and may store it again.
    pub(super) fn whole(&mut self, at: &Position) {
        let (from, to) = (self.buffers[INPUTS[0]], self.buffers[OUTPUTS[0]]);
        let (element, pointer) = (from.element, self.pointer);
        let count = from.pattern.fields().clamp(2, 4);
        let (ty, extraction) = match self.rng.u8(..4) {
            0 | 1 => (format!("<{count} x {element}>"), "extractelement"),
            2 => (format!("[{count} x {element}]"), "extractvalue"),
            _ => (
                format!("{{ {element}, {element}, {{ i8, {element} }} }}"),
                "extractvalue",
            ),
        };
        let source = self.address(INPUTS[0], at, 0);
        let value = self.code.value(format!(
            "load {ty}, {pointer} {source}, align {}",
            element.bytes
        ));
        for lane in 0..2 {
            let index_type = if ty.starts_with('<') { "i32 " } else { "" };
            let part = self
                .code
                .value(format!("{extraction} {ty} {value}, {index_type}{lane}"));
            let part = self.code.convert(part, element, self.working);
            self.add_to_sum(&part);
        }
        // A struct's padding has no defined value once it is stored.
        if !ty.starts_with('{') && self.chance(50) {
            let target = self.address(OUTPUTS[0], at, 0);
            self.code.line(format!(
                "store {ty} {value}, {pointer} {target}, align {}",
                to.element.bytes
            ));
        }
    }
}
