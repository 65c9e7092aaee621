//! Finds the global and generic loads in PTX, and the kernel parameters that their addresses come from.
//!
//! Addresses are followed through registers, parameters and direct calls, without regard to order.
//! An address that went through memory comes from no parameter.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use ptx_load_opt::analysis::given::Slot;
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Form {
    pub bits: u32,
    pub nc: bool,
    /// Such as `.L2::256B`.
    pub hints: String,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Load {
    pub form: Form,
    pub through: BTreeSet<Slot>,
}

/// Something in a function that can hold an address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder<'a> {
    Register(&'a str),
    Parameter(Slot),
    Result(u64),
}

type Cell<'a> = (&'a str, Holder<'a>);

#[derive(Default)]
struct Function<'a> {
    text: &'a str,
    flows: Vec<(Cell<'a>, Cell<'a>)>,
    loads: Vec<(Form, &'a str)>,
    callees: Vec<&'a str>,
}

pub struct Ptx<'a> {
    functions: HashMap<&'a str, Function<'a>>,
}

/// The text without comments, and without the directives that end at the end of their line.
pub fn code_of(ptx: &str) -> String {
    let lines = ptx
        .lines()
        .filter_map(|line| line.split("//").next())
        .map(str::trim);
    let is_code = |line: &&str| !matches!(line.split_whitespace().next(), Some(".loc" | ".file"));
    lines.filter(is_code).collect::<Vec<_>>().join("\n")
}

impl<'a> Ptx<'a> {
    /// Takes what [`code_of`] returns.
    pub fn parse(code: &'a str) -> Ptx<'a> {
        let mut functions = HashMap::new();
        let (mut depth, mut heading, mut body) = (0usize, 0, 0);
        for (at, mark) in code.match_indices(['{', '}', ';']) {
            match (mark, depth) {
                ("{", 0) => (depth, body) = (1, at + 1),
                ("{", _) => depth += 1,
                ("}", 1) => {
                    if let Some(mut reader) = Reader::new(&code[heading..body - 1]) {
                        code[body..at]
                            .split(';')
                            .for_each(|text| reader.statement(text));
                        reader.function.text = &code[body..at];
                        functions.insert(reader.name, reader.function);
                    }
                    (depth, heading) = (0, at + 1);
                }
                ("}", _) => depth = depth.saturating_sub(1),
                (_, 0) => heading = at + 1,
                _ => {}
            }
        }
        Ptx { functions }
    }

    /// A kernel, and the functions that it calls.
    fn reach(&self, kernel: &'a str) -> Vec<&'a str> {
        let mut reached = vec![kernel];
        let mut next = 0;
        while let Some(name) = reached.get(next) {
            for callee in self
                .functions
                .get(name)
                .iter()
                .flat_map(|function| &function.callees)
            {
                if !reached.contains(callee) {
                    reached.push(callee);
                }
            }
            next += 1;
        }
        reached
    }

    /// The instructions of those, without what depends on the rest of the module or on line tables.
    pub fn instructions(&self, kernel: &'a str) -> String {
        static NUMBERING: LazyLock<Regex> = LazyLock::new(|| {
            let pattern =
                r"(\$L__BB|\$L_brx_|__local_depot|prototype_)\d+|\$L__(?:tmp|func_[a-z]+)\d+:|\s";
            Regex::new(pattern).expect("the pattern is valid")
        });
        let bodies = self.reach(kernel).into_iter();
        let bodies = bodies.filter_map(|name| self.functions.get(name));
        bodies
            .map(|it| NUMBERING.replace_all(it.text, "$1"))
            .collect()
    }

    /// The loads of those, traced to these pointers.
    pub fn loads(&self, kernel: &'a str, pointers: &[Slot]) -> Vec<Load> {
        let reached = self.reach(kernel);
        let reached = || {
            reached
                .iter()
                .filter_map(|name| Some((*name, self.functions.get(name)?)))
        };

        let mut targets: HashMap<Cell, Vec<Cell>> = HashMap::new();
        for &(from, to) in reached().flat_map(|(_, function)| &function.flows) {
            targets.entry(from).or_default().push(to);
        }
        let mut held: HashMap<Cell, BTreeSet<Slot>> = HashMap::new();
        for &slot in pointers {
            let mut pending = vec![(kernel, Holder::Parameter(slot))];
            while let Some(cell) = pending.pop() {
                if held.entry(cell).or_default().insert(slot) {
                    pending.extend(targets.get(&cell).into_iter().flatten());
                }
            }
        }
        let mut loads = Vec::new();
        for (name, function) in reached() {
            for (form, base) in &function.loads {
                let through = held
                    .get(&(name, Holder::Register(base)))
                    .cloned()
                    .unwrap_or_default();
                loads.push(Load {
                    form: form.clone(),
                    through,
                });
            }
        }
        loads
    }
}

/// Reads the statements of one function.
struct Reader<'a> {
    name: &'a str,
    parameters: Vec<&'a str>,
    /// Registers that hold the address of a parameter or of a part of it.
    addresses: HashMap<&'a str, Slot>,
    /// What was stored for the coming call: the parameter's name, the offset and the register.
    arguments: Vec<(&'a str, u64, &'a str)>,
    function: Function<'a>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_separator = |c: char| c.is_whitespace() || "{}(),".contains(c);
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// Splits `… [base+offset] …` into the base, the offset and the other operands.
fn memory_operand(operands: &str) -> Option<(&str, u64, Vec<&str>)> {
    let (before, rest) = operands.split_once('[')?;
    let (address, after) = rest.split_once(']')?;
    let (base, offset) = address.split_once('+').unwrap_or((address, "0"));
    let others = words(before).chain(words(after)).collect();
    Some((base.trim(), offset.trim().parse().unwrap_or(0), others))
}

/// The size that a qualifier such as `b32` or `v4` states.
fn size(qualifiers: &[&str], letters: &[char]) -> Option<u32> {
    qualifiers
        .iter()
        .find_map(|word| word.strip_prefix(letters)?.parse().ok())
}

impl<'a> Reader<'a> {
    fn new(heading: &'a str) -> Option<Reader<'a>> {
        let rest = heading
            .split_once(".entry")
            .or(heading.split_once(".func"))?
            .1
            .trim_start();
        let rest = if rest.starts_with('(') {
            rest.split_once(')')?.1
        } else {
            rest
        };
        let (name, list) = rest.split_once('(').unwrap_or((rest, ")"));
        let last_word =
            |declaration: &'a str| declaration.split('[').next()?.split_whitespace().last();
        Some(Reader {
            name: name.split_whitespace().next()?,
            parameters: list
                .split_once(')')?
                .0
                .split(',')
                .filter_map(last_word)
                .collect(),
            addresses: HashMap::new(),
            arguments: Vec::new(),
            function: Function::default(),
        })
    }

    fn register(&self, name: &'a str) -> Cell<'a> {
        (self.name, Holder::Register(name))
    }

    /// The part of a parameter that lies this far past a name or an address.
    fn slot(&self, base: &str, offset: u64) -> Option<Slot> {
        let named = self.parameters.iter().position(|&name| name == base);
        let start = named
            .map(|parameter| Slot {
                parameter,
                offset: 0,
            })
            .or(self.addresses.get(base).copied())?;
        Some(Slot {
            offset: start.offset.wrapping_add(offset),
            ..start
        })
    }

    fn statement(&mut self, text: &'a str) {
        let is_prefix = |word: &&str| word.ends_with(':') || word.starts_with('@');
        let Some(opcode) = words(text).find(|word| !is_prefix(word)) else {
            return;
        };
        let operands = &text[opcode.as_ptr().addr() - text.as_ptr().addr() + opcode.len()..];
        let parts: Vec<&str> = opcode.split('.').collect();
        match parts[0] {
            "ld" | "ldu" | "st" => self.access(&parts, operands),
            "call" => self.call(operands),
            operation => self.arithmetic(operation, &words(operands).collect::<Vec<_>>()),
        }
    }

    fn access(&mut self, parts: &[&str], operands: &'a str) {
        let (Some((base, offset, values)), Some(bits)) =
            (memory_operand(operands), size(parts, &['b', 'u', 's', 'f']))
        else {
            return;
        };
        let is_in = |space: &str| {
            parts
                .iter()
                .any(|part| part.split("::").next() == Some(space))
        };
        if is_in("param") {
            for (position, value) in (0..).zip(values) {
                self.parameter_access(
                    parts[0] == "st",
                    base,
                    offset + position * u64::from(bits / 8),
                    value,
                );
            }
        } else if parts[0] != "st" && !["shared", "local", "const"].into_iter().any(is_in) {
            let hints = parts.iter().filter(|part| part.starts_with('L'));
            let form = Form {
                bits: bits * size(parts, &['v']).unwrap_or(1),
                nc: parts.contains(&"nc"),
                hints: hints.map(|hint| format!(".{hint}")).collect(),
            };
            self.function.loads.push((form, base));
        }
    }

    fn parameter_access(&mut self, is_store: bool, base: &'a str, offset: u64, value: &'a str) {
        let register = self.register(value);
        let flow = match (
            is_store,
            self.slot(base, offset),
            self.function.callees.last(),
        ) {
            (true, ..) if base.starts_with("func_retval") => {
                (register, (self.name, Holder::Result(offset)))
            }
            (true, ..) => return self.arguments.push((base, offset, value)),
            (false, Some(slot), _) => ((self.name, Holder::Parameter(slot)), register),
            (false, None, Some(callee)) => ((*callee, Holder::Result(offset)), register),
            (false, None, None) => return,
        };
        self.function.flows.push(flow);
    }

    fn call(&mut self, operands: &'a str) {
        let mut words = words(operands).skip(usize::from(operands.trim_start().starts_with('(')));
        let Some(callee) = words.next() else { return };
        let passed: Vec<&str> = words.collect();
        for (name, offset, value) in std::mem::take(&mut self.arguments) {
            if let Some(parameter) = passed.iter().position(|&passed| passed == name) {
                let slot = Slot { parameter, offset };
                self.function
                    .flows
                    .push((self.register(value), (callee, Holder::Parameter(slot))));
            }
        }
        self.function.callees.push(callee);
    }

    fn arithmetic(&mut self, operation: &str, operands: &[&'a str]) {
        let sources = match (operation, operands) {
            ("mov" | "cvta", [_, _]) | ("add" | "selp" | "min" | "max", [_, _, ..]) => {
                &operands[1..]
            }
            ("sub" | "or", [_, _, _]) => &operands[1..2],
            // A negative mask rounds an address down; a positive one leaves a mere number.
            ("and", [_, _, mask]) if mask.starts_with('-') => &operands[1..2],
            ("mad", [_, _, _, _]) => &operands[3..],
            _ => return,
        };
        let offset = match (operation, sources) {
            ("mov" | "cvta", _) => Some(0),
            ("add", [_, constant]) => constant.parse().ok(),
            _ => None,
        };
        if let Some(slot) = offset.and_then(|offset| self.slot(sources[0], offset)) {
            self.addresses.insert(operands[0], slot);
        }
        for source in sources {
            self.function
                .flows
                .push((self.register(source), self.register(operands[0])));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = "
        .file 1 \"a{b.cu\"
        .func (.param .b64 func_retval0) next(.param .b64 next_param_0);
        .global .b8 table[2] = {1, 2};
        .visible .entry k(.param .u64 .ptr .align 1 k_param_0, .param .align 8 .b8 k_param_1[24])
        .maxntid 32, 1, 1
        {
          ld.param.b64 %rd1, [k_param_0];
          mov.b64 %rd2, k_param_1;
          ld.param.v2.b64 {%rd3, %rd4}, [%rd2+8];
        $L__loop: // ld.global.b8 %rs1, [%rd1];
          .loc 1 2 3
          @%p1 ld.global.nc.L2::256B.v4.b32 {%r1, %r2, %r3, %r4}, [%rd5+-16];
          and.b64 %rd6, %rd3, 15;
          add.s64 %rd5, %rd1, %rd6;
          selp.b64 %rd7, %rd3, %rd4, %p1;
          ld.u64 %rd8, [%rd7];
          ld.global.u8 %rs1, [%rd8];
          ld.shared::cta.b32 %r5, [%rd1];
          { .param .b64 param0; st.param.b64 [param0+0], %rd4;
            call.uni (retval0),
            next, (param0);
            ld.param.b64 %rd9, [retval0]; }
          ld.global.f32 %f1, [%rd9];
        }
        .func (.param .b64 func_retval0) next(.param .b64 next_param_0) {
          ld.param.b64 %rd1, [next_param_0];
          ld.b16 %rs1, [%rd1];
          st.param.b64 [func_retval0], %rd1;
        }";

    #[test]
    fn loads_are_traced_through_structs_loops_and_calls() {
        let code = code_of(SAMPLE);
        let slots = [(0, 0), (1, 8), (1, 16)].map(|(parameter, offset)| Slot { parameter, offset });
        let describe = |Load { form, through }: Load| {
            let offsets: Vec<u64> = through.iter().map(|slot| slot.offset).collect();
            format!("{} {}{} {offsets:?}", form.bits, form.nc, form.hints)
        };
        let found: Vec<String> = Ptx::parse(&code)
            .loads("k", &slots)
            .into_iter()
            .map(describe)
            .collect();
        let expected = [
            "128 true.L2::256B [0]",
            "64 false [8, 16]",
            "8 false []",
            "32 false [16]",
            "16 false [16]",
        ];
        assert_eq!(found, expected);
    }
}
