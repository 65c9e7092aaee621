//! Index arithmetic, and the loads and stores that use it.

use super::{Element, Generator, INDICES, Role};

const LEAVE: &str = r#"define internal void @leave() noinline noreturn #0 {
  call void asm sideeffect "exit;", ""()
  unreachable
}"#;

/// How an element's index follows from the loop counter `j`.
#[derive(Clone, Copy, PartialEq)]
pub enum Pattern {
    Unit,
    /// `j * fields + field`
    Record(i64),
    /// `j + field`, so a trip reads again what the last one read.
    Stencil,
    /// `j * stride`
    Strided,
    /// `(j + field) * stride`
    StridedStencil,
    /// `j * spacing + field`, so records may overlap.
    Spaced(i64),
    /// `j * pitch + row`
    Column,
    /// `count - 1 - j`
    Reversed,
    /// `start + j`, which may wrap.
    Shifted,
    /// The same, with negative indices counted from the end, as in Python.
    FromEnd,
    /// The same, with a mask in place of the choice.
    MaskedFromEnd,
    /// `start + j`, cut to this many bits and extended again with zeros or with its sign.
    Narrow {
        bits: i64,
        signed: bool,
    },
    /// `j * scale ^ bits`
    Flipped {
        scale: i64,
        bits: i64,
    },
    Quotient(i64),
    Remainder(i64),
    /// `(j / pitch) * (pitch + 8) + j % pitch`
    Reshaped,
    Indirect,
    Invariant,
}

/// Where in a loop or a straight stretch some code runs.
#[derive(Clone, Default)]
pub struct Position {
    pub counter: String,
    /// The counter alone tells threads apart, so rows are not added.
    pub flat: bool,
    /// Pointers that are bumped each trip: a buffer and the variable that points into it.
    pub cursors: Vec<(usize, String)>,
    /// Where `break` goes.
    pub exit: Option<String>,
}

impl Pattern {
    pub fn fields(self) -> i64 {
        match self {
            Self::Record(fields) | Self::Spaced(fields) => fields,
            _ => 1,
        }
    }

    pub fn is_stencil(self) -> bool {
        matches!(self, Self::Stencil | Self::StridedStencil)
    }
}

impl Generator {
    pub(super) fn choose_pattern(&mut self, input: bool, record: Option<i64>) -> Pattern {
        use Pattern::*;
        if let Some(fields) = record.filter(|_| self.chance(75)) {
            self.reach = fields;
            return if self.chance(15) {
                Spaced(fields)
            } else {
                Record(fields)
            };
        }
        let wide = self.index.ty == Element::I64 && self.chance(80);
        let narrow = Narrow {
            bits: if wide { 32 } else { 8 },
            signed: self.chance(50),
        };
        let divisor = self.pick(&[2, 3, 4, 8, 16]);
        let flipped = Flipped {
            scale: self.pick(&[1, 2, 4]),
            bits: self.pick(&[1, 3, -1, -2]),
        };
        match (self.chance(55), input) {
            (true, _) => Unit,
            (_, true) => self.pick(&[
                Stencil,
                Stencil,
                Stencil,
                Strided,
                Strided,
                Column,
                Column,
                Reversed,
                Shifted,
                Shifted,
                Shifted,
                FromEnd,
                MaskedFromEnd,
                flipped,
                StridedStencil,
                StridedStencil,
                narrow,
                narrow,
                Quotient(divisor),
                Remainder(divisor),
                Reshaped,
                Indirect,
                Indirect,
                Indirect,
                Invariant,
            ]),
            (_, false) => self.pick(&[
                Stencil,
                Stencil,
                StridedStencil,
                StridedStencil,
                narrow,
                Strided,
                Strided,
                Column,
                Reversed,
                Shifted,
                Shifted,
                FromEnd,
                Remainder(divisor),
                Indirect,
                Indirect,
            ]),
        }
    }

    /// `add`, `sub` or `mul` in the index type.
    pub(super) fn arithmetic(
        &mut self,
        operation: &str,
        left: &str,
        right: impl ToString,
    ) -> String {
        let right = right.to_string();
        if right == if operation == "mul" { "1" } else { "0" } {
            return left.into();
        }
        let flag = if self.index.nsw { " nsw" } else { "" };
        self.code.value(format!(
            "{operation}{flag} {} {left}, {right}",
            self.index.ty
        ))
    }

    /// `div` or `rem` in the index type.
    fn divide(&mut self, operation: &str, left: &str, right: impl std::fmt::Display) -> String {
        let sign = if self.index.signed { 's' } else { 'u' };
        self.code.value(format!(
            "{sign}{operation} {} {left}, {right}",
            self.index.ty
        ))
    }

    /// `relation` is `lt`, `le`, `gt`, `ge` or `ne`.
    pub(super) fn compare(&mut self, relation: &str, left: &str, right: &str) -> String {
        let sign = if relation == "ne" {
            ""
        } else if self.index.signed {
            "s"
        } else {
            "u"
        };
        self.code.value(format!(
            "icmp {sign}{relation} {} {left}, {right}",
            self.index.ty
        ))
    }

    /// Widens an `i32` to the index type.
    pub(super) fn widen(&mut self, value: String) -> String {
        let cast = if self.index.signed { "sext" } else { "zext" };
        if self.index.ty == Element::I32 {
            value
        } else {
            self.code.value(format!("{cast} i32 {value} to i64"))
        }
    }

    pub(super) fn offset(&mut self, buffer: usize, base: &str, index: &str) -> String {
        let cast = if self.index.signed { "sext" } else { "zext" };
        let wide = if self.index.ty == Element::I64 {
            index.into()
        } else {
            self.code.value(format!("{cast} i32 {index} to i64"))
        };
        if self.integer_addresses {
            let (pointer, size) = (self.pointer, self.buffers[buffer].element.bytes);
            let start = self.code.value(format!("ptrtoint {pointer} {base} to i64"));
            let bytes = self.code.value(format!("mul i64 {wide}, {size}"));
            let sum = self.code.value(format!("add i64 {start}, {bytes}"));
            return self.code.value(format!("inttoptr i64 {sum} to {pointer}"));
        }
        let flag = if self.inbounds { " inbounds" } else { "" };
        self.code.value(format!(
            "getelementptr{flag} {}, {} {base}, i64 {wide}",
            self.buffers[buffer].element, self.pointer
        ))
    }

    pub(super) fn element(&mut self, buffer: usize, index: &str) -> String {
        let base = self.argument(Role::Buffer(buffer));
        self.offset(buffer, &base, index)
    }

    fn index_in_row(&mut self, pattern: Pattern, at: &Position, field: i64) -> String {
        let (j, ty) = (at.counter.as_str(), self.index.ty);
        let mut with = |operation, role| {
            let other = self.argument(role);
            self.arithmetic(operation, j, other)
        };
        let first = match pattern {
            Pattern::Unit | Pattern::Stencil => j.into(),
            Pattern::Strided => with("mul", Role::Stride),
            Pattern::Column => with("mul", Role::Pitch),
            Pattern::Shifted => with("add", Role::Start),
            Pattern::Spaced(_) => with("mul", Role::Spacing),
            Pattern::StridedStencil => {
                let (tap, stride) = (
                    self.arithmetic("add", j, field),
                    self.argument(Role::Stride),
                );
                return self.arithmetic("mul", &tap, stride);
            }
            Pattern::Narrow {
                bits,
                signed: false,
            } => {
                let sum = with("add", Role::Start);
                self.code
                    .value(format!("and {ty} {sum}, {}", (1i64 << bits) - 1))
            }
            Pattern::Narrow { bits, signed: true } => {
                let (sum, spare) = (with("add", Role::Start), 8 * ty.bytes - bits);
                let high = self.code.value(format!("shl {ty} {sum}, {spare}"));
                self.code.value(format!("ashr {ty} {high}, {spare}"))
            }
            Pattern::MaskedFromEnd => {
                let (sum, count) = (with("add", Role::Start), self.argument(Role::Count));
                let sign = self
                    .code
                    .value(format!("ashr {ty} {sum}, {}", 8 * ty.bytes - 1));
                let length = self.code.value(format!("and {ty} {count}, {sign}"));
                self.arithmetic("add", &sum, length)
            }
            Pattern::FromEnd => {
                let (sum, count) = (with("add", Role::Start), self.argument(Role::Count));
                let negative = self.code.value(format!("icmp slt {ty} {sum}, 0"));
                let length = self
                    .code
                    .value(format!("select i1 {negative}, {ty} {count}, {ty} 0"));
                self.arithmetic("add", &sum, length)
            }
            Pattern::Record(fields) => self.arithmetic("mul", j, fields),
            Pattern::Reversed => {
                let count = self.argument(Role::Count);
                let last = self.arithmetic("sub", &count, 1);
                self.arithmetic("sub", &last, j)
            }
            Pattern::Flipped { scale, bits } => {
                let scaled = self.arithmetic("mul", j, scale);
                self.code.value(format!("xor {ty} {scaled}, {bits}"))
            }
            Pattern::Quotient(divisor) => self.divide("div", j, divisor),
            Pattern::Remainder(divisor) => self.divide("rem", j, divisor),
            Pattern::Reshaped => {
                let pitch = self.argument(Role::Pitch);
                let (line, column) = (self.divide("div", j, &pitch), self.divide("rem", j, &pitch));
                let padded = self.arithmetic("add", &pitch, 8);
                let start = self.arithmetic("mul", &line, padded);
                self.arithmetic("add", &start, column)
            }
            Pattern::Indirect => {
                let address = self.address(INDICES, at, 0);
                let index = self.load(INDICES, &address);
                self.widen(index)
            }
            Pattern::Invariant => "0".into(),
        };
        self.arithmetic("add", &first, field)
    }

    /// The address of a field of the element that a buffer's pattern selects.
    pub(super) fn address(&mut self, buffer: usize, at: &Position, field: i64) -> String {
        if let Some((_, cursor)) = at.cursors.iter().find(|cursor| cursor.0 == buffer) {
            let current = self.code.get(self.pointer, cursor);
            return self.offset(buffer, &current, &field.to_string());
        }
        let declared = self.buffers[buffer];
        let index = self.index_in_row(declared.pattern, at, field);
        if self.bounds_checks && self.chance(80) {
            self.check_bounds(&index);
        }
        if let Some((_, row)) = self
            .own_row
            .clone()
            .filter(|own| own.0 == buffer && !at.flat)
        {
            return self.offset(buffer, &row, &index);
        }
        if at.flat || declared.common {
            return self.element(buffer, &index);
        }
        let pitch = if declared.pattern == Pattern::Column {
            "1".into()
        } else if self.pitch_unit > 1 {
            let (pitch, ty) = (self.argument(Role::Pitch), self.index.ty);
            self.code
                .value(format!("and {ty} {pitch}, {}", -self.pitch_unit))
        } else {
            self.argument(Role::Pitch)
        };
        let row_start = self.arithmetic("mul", &self.row.clone(), pitch);
        if declared.one_index {
            let whole = self.arithmetic("add", &row_start, index);
            return self.element(buffer, &whole);
        }
        let row = self.element(buffer, &row_start);
        self.offset(buffer, &row, &index)
    }

    pub(super) fn check_bounds(&mut self, index: &str) {
        let (limit, ty) = (self.argument(Role::Limit), self.index.ty);
        let outside = self.code.value(format!("icmp uge {ty} {index}, {limit}"));
        let inside = self.code.label("inside");
        self.code.unless_jump(&outside, &inside);
        let (declaration, call) = match self.rng.u8(..3) {
            0 => (
                format!("declare void @out_of_range({ty}) noreturn nounwind cold"),
                format!("@out_of_range({ty} {index})"),
            ),
            1 => (LEAVE.into(), "@leave()".into()),
            _ => ("declare void @llvm.trap()".into(), "@llvm.trap()".into()),
        };
        self.extras.insert(declaration);
        self.code.line(format!("call void {call}"));
        self.code.line("unreachable");
        self.code.start(&inside);
    }

    /// The tail of a load or store: its address, alignment and type tag.
    pub(super) fn access(&self, buffer: usize, address: &str) -> String {
        let element = self.buffers[buffer].element;
        format!(
            "{} {address}, align {}{}",
            self.pointer,
            element.bytes,
            self.tbaa_tag(element)
        )
    }

    pub(super) fn load(&mut self, buffer: usize, address: &str) -> String {
        self.code.value(format!(
            "load {}, {}",
            self.buffers[buffer].element,
            self.access(buffer, address)
        ))
    }

    /// Loads an element as the working type.
    pub(super) fn read(&mut self, buffer: usize, address: &str) -> String {
        let value = self.load(buffer, address);
        self.code
            .convert(value, self.buffers[buffer].element, self.working)
    }

    /// Stores a value of the working type.
    pub(super) fn write(&mut self, buffer: usize, address: &str, value: String) {
        let element = self.buffers[buffer].element;
        let value = if self.small_results {
            self.code.value(format!("urem i32 {value}, 29"))
        } else {
            value
        };
        let value = self.code.convert(value, self.working, element);
        self.code.line(format!(
            "store {element} {value}, {}",
            self.access(buffer, address)
        ));
    }
}
