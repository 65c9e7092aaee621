//! Tells what a piece of inline PTX does from the names of its instructions.
//!
//! Attributes cannot: clang marks `add.f16` convergent, and assembly may store without a clobber.

/// From the most to the least harmless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assembly {
    Arithmetic,
    /// Weak loads, and prefetches.
    Reads,
    /// Works across a warp, reads a special register, or declares a name for the whole function.
    Collective,
    Barrier,
    Exit,
    Unknown,
    DependentLaunch,
}

const ARITHMETIC: [&str; 46] = [
    "abs", "add", "and", "bfe", "bfi", "bfind", "brev", "clz", "cnot", "copysign", "cos", "cvt",
    "div", "dp2a", "dp4a", "ex2", "fma", "lg2", "lop3", "mad", "mad24", "max", "min", "mov", "mul",
    "mul24", "neg", "not", "or", "popc", "prmt", "rcp", "rem", "rsqrt", "sad", "selp", "set",
    "setp", "shf", "shl", "shr", "sin", "sqrt", "sub", "tanh", "xor",
];

const COLLECTIVE: [&str; 6] = ["activemask", "match", "mma", "redux", "shfl", "vote"];

/// The qualifiers that leave a load weak.
fn is_weak_qualifier(part: &str) -> bool {
    let is_shape = part.starts_with(['b', 'u', 's', 'f', 'v']) && part[1..].parse::<u32>().is_ok();
    is_shape
        || part.starts_with("L1::")
        || part.starts_with("L2::")
        || ["global", "nc"].contains(&part)
}

/// One instruction or directive.
pub(crate) struct Statement {
    /// Its name and qualifiers, as in `["add", "rn", "f32"]`.
    pub parts: Vec<String>,
    operands: String,
    /// Whether braces are around it, which keep what it declares to themselves.
    is_scoped: bool,
}

pub(crate) fn statements(text: &str) -> Vec<Statement> {
    let code: Vec<&str> = text
        .lines()
        .filter_map(|line| line.split("//").next())
        .collect();
    // LLVM writes a literal brace as `$(` and `$)`.
    let code = code.join(" ").replace("$(", "{").replace("$)", "}");
    let braces = |text: &str| text.matches('{').count() as i64 - text.matches('}').count() as i64;
    let mut depth = 0;
    let parse = |statement: &str| {
        let body = statement.trim_start_matches(|c: char| c.is_whitespace() || "{}".contains(c));
        let is_scoped = depth + braces(&statement[..statement.len() - body.len()]) > 0;
        depth += braces(statement);
        let mut words = body
            .split(|c: char| c.is_whitespace() || "{}".contains(c))
            .skip_while(|word| word.is_empty() || word.starts_with('@'));
        Some(Statement {
            parts: words.next()?.split('.').map(str::to_owned).collect(),
            operands: words.collect(),
            is_scoped,
        })
    };
    code.split(';').filter_map(parse).collect()
}

fn classify_statement(statement: &Statement) -> Assembly {
    let parts: Vec<&str> = statement.parts.iter().map(String::as_str).collect();
    match parts[..] {
        ["", "reg", ..] if statement.is_scoped => Assembly::Arithmetic,
        // A second copy would declare the name again.
        ["", "reg", ..] => Assembly::Collective,
        ["mov" | "cvt", ..] if statement.operands.contains('%') => Assembly::Collective,
        [name, ..] if ARITHMETIC.contains(&name) && !parts.contains(&"cc") => Assembly::Arithmetic,
        [name, ..] if COLLECTIVE.contains(&name) => Assembly::Collective,
        ["ld", ref rest @ ..] if rest.iter().all(|part| is_weak_qualifier(part)) => Assembly::Reads,
        ["prefetch", ..] => Assembly::Reads,
        ["bar" | "barrier", ..] if !parts.contains(&"cluster") => Assembly::Barrier,
        ["exit" | "trap"] => Assembly::Exit,
        ["griddepcontrol", "wait"] => Assembly::DependentLaunch,
        _ => Assembly::Unknown,
    }
}

pub fn classify(text: &str) -> Assembly {
    let kinds = statements(text).into_iter();
    kinds
        .map(|statement| classify_statement(&statement))
        .max()
        .unwrap_or(Assembly::Arithmetic)
}

/// Whether it has a load, whose address may be an integer or a variable's name.
pub(crate) fn loads(text: &str) -> bool {
    statements(text).iter().any(|each| each.parts[0] == "ld")
}

pub(crate) fn branches(text: &str) -> bool {
    let is_branch = |word: &str| word.starts_with("bra") || word.starts_with("brx");
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .any(is_branch)
}

/// Whether it has a call, of a function that the IR may not show.
pub(crate) fn calls(text: &str) -> bool {
    statements(text).iter().any(|each| each.parts[0] == "call")
}

pub(crate) fn has_memory_operand(text: &str) -> bool {
    statements(text)
        .iter()
        .any(|each| each.operands.contains('['))
}

#[cfg(test)]
mod tests {
    use super::{Assembly::*, classify};

    #[test]
    fn the_least_harmless_instruction_decides() {
        for (text, expected) in [
            ("{add.f16 $0,$1,$2;\n}", Arithmetic),
            (
                "{.reg .pred p; setp.eq.u32 p, $1, 0; @p mov.b32 $0, {$1,$2}; } // st",
                Arithmetic,
            ),
            (".reg .b32 t; mul.lo.s32 t, $1, $1;", Collective),
            (
                "$(.reg .b32 t;$) $( $(.reg .b32 u;$) .reg .b32 v; $)",
                Arithmetic,
            ),
            (
                "{.reg .b32 t; mov.b64 {t, $0}, $1;} .reg .b32 u;",
                Collective,
            ),
            ("add.cc.u32 $0, $1, $2;", Unknown),
            ("mov.u32 $0, %clock;", Collective),
            ("add.u32 $0, $1, 1; @!p st.b32 [$1], $0;", Unknown),
            ("ld.global.nc.L2::256B.v2.b32 {$0,$1}, [$2];", Reads),
            ("ld.acquire.gpu.b32 $0, [$1];", Unknown),
            ("ld.volatile.global.b32 $0, [$1];", Unknown),
            ("ld.global.cg.b32 $0, [$1];", Unknown),
            ("shfl.sync.down.b32 $0, $1, 1, 31, -1;", Collective),
            ("bar.sync 0;", Barrier),
            ("barrier.cluster.wait;", Unknown),
            ("membar.gl; griddepcontrol.wait;", DependentLaunch),
            ("again: bra again;", Unknown),
        ] {
            assert_eq!(classify(text), expected, "{text}");
        }
    }
}
