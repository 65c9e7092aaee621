//! Writes a function as text. Variables are stack slots, as from a front end; `sroa` makes them SSA.

use std::fmt::Display;

#[derive(Clone, Copy, PartialEq)]
pub struct Element {
    pub name: &'static str,
    pub bytes: i64,
}

impl Element {
    pub const I8: Self = Self {
        name: "i8",
        bytes: 1,
    };
    pub const I16: Self = Self {
        name: "i16",
        bytes: 2,
    };
    pub const I32: Self = Self {
        name: "i32",
        bytes: 4,
    };
    pub const I64: Self = Self {
        name: "i64",
        bytes: 8,
    };
    pub const HALF: Self = Self {
        name: "half",
        bytes: 2,
    };
    pub const FLOAT: Self = Self {
        name: "float",
        bytes: 4,
    };
    pub const DOUBLE: Self = Self {
        name: "double",
        bytes: 8,
    };
    pub const ALL: [Self; 7] = [
        Self::I8,
        Self::I16,
        Self::I32,
        Self::I64,
        Self::HALF,
        Self::FLOAT,
        Self::DOUBLE,
    ];

    pub fn is_float(self) -> bool {
        !self.name.starts_with('i')
    }

    pub fn as_int(self) -> Self {
        Self::ALL[self.bytes.ilog2() as usize]
    }
}

impl Display for Element {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(self.name)
    }
}

#[derive(Default)]
pub struct Code {
    entry: String,
    body: String,
    names: u32,
}

impl Code {
    pub fn label(&mut self, hint: &str) -> String {
        self.names += 1;
        format!("{hint}{}", self.names)
    }

    pub fn line(&mut self, instruction: impl Display) {
        self.body += &format!("  {instruction}\n");
    }

    pub fn value(&mut self, instruction: impl Display) -> String {
        let name = self.label("%v");
        self.line(format!("{name} = {instruction}"));
        name
    }

    /// Computes a value in the entry block, where every other block sees it.
    pub fn early(&mut self, instruction: impl Display) -> String {
        let name = self.label("%v");
        self.entry += &format!("  {name} = {instruction}\n");
        name
    }

    pub fn variable(&mut self, ty: impl Display, initial: &str) -> String {
        let slot = self.early(format!("alloca {ty}"));
        self.set(ty, &slot, initial);
        slot
    }

    /// A variable that is set once, when the function begins.
    pub fn early_variable(&mut self, ty: impl Display, initial: &str) -> String {
        let slot = self.early(format!("alloca {ty}"));
        self.entry += &format!("  store {ty} {initial}, ptr {slot}\n");
        slot
    }

    pub fn get(&mut self, ty: impl Display, slot: &str) -> String {
        self.value(format!("load {ty}, ptr {slot}"))
    }

    pub fn set(&mut self, ty: impl Display, slot: &str, value: &str) {
        self.line(format!("store {ty} {value}, ptr {slot}"));
    }

    pub fn start(&mut self, label: &str) {
        self.body += &format!("{label}:\n");
    }

    /// Falls through into a new block.
    pub fn enter(&mut self, label: &str) {
        self.line(format!("br label %{label}"));
        self.start(label);
    }

    /// Goes on in a new block if the condition holds.
    pub fn unless_jump(&mut self, condition: &str, otherwise: &str) {
        let next = self.label("then");
        self.line(format!(
            "br i1 {condition}, label %{next}, label %{otherwise}"
        ));
        self.start(&next);
    }

    /// Never makes a NaN, an infinity or poison from a moderate value.
    pub fn convert(&mut self, value: String, from: Element, to: Element) -> String {
        let cast = match (from.is_float(), to.is_float()) {
            _ if from == to => return value,
            (true, true) if from.bytes < to.bytes => "fpext",
            (true, true) => "fptrunc",
            (false, false) if from.bytes > to.bytes => "trunc",
            (false, false) if from.bytes == 2 => "sext",
            (false, false) => "zext",
            (true, false) => {
                let bits = self.value(format!("bitcast {from} {value} to {}", from.as_int()));
                return self.convert(bits, from.as_int(), to);
            }
            (false, true) => {
                let small = self.convert(value, from, Element::I8);
                let smaller = self.value(format!("ashr i8 {small}, 4"));
                return self.value(format!("sitofp i8 {smaller} to {to}"));
            }
        };
        self.value(format!("{cast} {from} {value} to {to}"))
    }

    pub fn finish(self, header: &str) -> String {
        format!(
            "{header} {{\nentry:\n{}{}  ret void\n}}\n",
            self.entry, self.body
        )
    }
}
