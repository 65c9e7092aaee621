//! Cuts the PTX that LLVM writes into functions, so that a kernel is assembled only if it is new.

use std::collections::BTreeSet;

const END: &str = "// -- End function";

/// A function, or the declarations between two.
struct Part {
    name: Option<String>,
    text: String,
}

pub(crate) struct Module {
    parts: Vec<Part>,
}

/// The function whose definition starts here. A declaration has its parenthesis on the next line.
fn defined_name(line: &str) -> Option<&str> {
    let heading = line.strip_suffix("()").or(line.strip_suffix('('))?;
    let is_function = heading.contains(".entry ") || heading.contains(".func ");
    heading.rsplit(' ').next().filter(|_| is_function)
}

impl Module {
    /// Drops comments.
    pub fn parse(ptx: &str) -> Self {
        let part = |name| Part {
            name,
            text: String::new(),
        };
        let (mut parts, mut open, mut is_ending) = (Vec::new(), part(None), false);
        for line in ptx.lines().map(str::trim) {
            let code = match line.split_once("//") {
                Some((code, _)) if !line.starts_with(".file") => code.trim_end(),
                _ => line,
            };
            if let Some(name) = defined_name(code) {
                parts.push(std::mem::replace(&mut open, part(Some(name.to_owned()))));
            }
            if !code.is_empty() {
                open.text.extend([code, "\n"]);
            }
            // The closing brace follows the comment.
            if std::mem::replace(&mut is_ending, line == END) {
                parts.push(std::mem::replace(&mut open, part(None)));
            }
        }
        parts.push(open);
        Self { parts }
    }

    /// The positions of a kernel and of all that it calls.
    fn reached(&self, kernel: &str) -> BTreeSet<usize> {
        let position = |name: &str| {
            self.parts
                .iter()
                .position(|part| part.name.as_deref() == Some(name))
        };
        let mut pending: Vec<usize> = position(kernel).into_iter().collect();
        let mut reached = BTreeSet::new();
        while let Some(index) = pending.pop() {
            if reached.insert(index) {
                let calls = self.parts[index].text.split("call").skip(1);
                let words = calls.flat_map(|call| {
                    let operands = call.split(';').next().unwrap_or_default();
                    operands.split(|c: char| c == ',' || c.is_whitespace())
                });
                pending.extend(words.filter_map(position));
            }
        }
        reached
    }

    /// A kernel and its callees.
    pub fn functions_of(&self, kernel: &str) -> String {
        let reached = self.reached(kernel);
        reached
            .iter()
            .map(|&index| self.parts[index].text.as_str())
            .collect()
    }

    /// The same, less what depends on the rest of the module.
    pub fn code_of(&self, kernel: &str) -> String {
        let functions = self.functions_of(kernel);
        let lines = functions.lines();
        let is_debug = |line: &&str| {
            [".loc\t", "$L__tmp", "$L__func"]
                .iter()
                .any(|start| line.starts_with(start))
        };
        let mut code = lines
            .filter(|line| !is_debug(line))
            .collect::<Vec<_>>()
            .join("\n");
        // These are followed by the function's number.
        for prefix in ["$L__BB", "__local_depot"] {
            let mut pieces = code.split(prefix);
            let first = pieces.next().into_iter();
            let rest = pieces.map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_digit()));
            code = first.chain(rest).collect::<Vec<_>>().join(prefix);
        }
        code
    }

    /// The module without its other kernels.
    pub fn only(&self, kernels: &[String]) -> String {
        let is_kept = |part: &&Part| match &part.name {
            Some(name) if part.text.contains(".entry ") => kernels.contains(name),
            _ => true,
        };
        self.parts
            .iter()
            .filter(is_kept)
            .map(|part| part.text.as_str())
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn module(number: u32, callee: &str) -> Module {
        Module::parse(&format!(
            ".version 8.8\n.func f()\n{{\n{callee};\n{END}\n}}\n\
             .entry k1()\n{{\n$L__BB{number}_1: // loop\n{{ x;\n}}\n{END}\n}}\n\
             .entry k2()\n{{\ncall.uni (r), f, ();\n{END}\n}}\n.file 1\n"
        ))
    }

    #[test]
    fn a_kernel_changes_with_its_callee_and_not_with_its_position() {
        let (one, other) = (module(1, "add"), module(12, "mul"));
        assert_eq!(one.code_of("k1"), other.code_of("k1"));
        assert_ne!(one.code_of("k2"), other.code_of("k2"));
    }

    #[test]
    fn other_kernels_are_dropped_whole() {
        assert_eq!(
            module(1, "add").only(&["k2".into()]),
            ".version 8.8\n.func f()\n{\nadd;\n}\n.entry k2()\n{\ncall.uni (r), f, ();\n}\n.file 1\n"
        );
    }
}
