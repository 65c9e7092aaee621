//! Tells what a piece of inline PTX does from the names of its instructions.
//!
//! Attributes cannot: clang marks `add.f16` convergent, and assembly may store without a clobber.

/// From the most to the least harmless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assembly {
    Arithmetic,
    /// Weak loads, texture fetches and prefetches.
    Reads,
    /// Works across a warp, reads a special register that changes, or shares a name or the carry flag
    /// with the rest of the function.
    Collective,
    Barrier,
    Exit,
    Unknown,
    DependentLaunch,
}

/// The instructions of the PTX ISA that only compute registers from registers.
#[rustfmt::skip]
const ARITHMETIC: &[&str] = &[
    "abs", "add", "addc", "and", "bfe", "bfi", "bfind", "bmsk", "brev", "clz", "cnot", "copysign",
    "cos", "cvt", "cvta", "div", "dp2a", "dp4a", "ex2", "fma", "fns", "isspacep", "lg2", "lop3",
    "mad", "mad24", "madc", "max", "min", "mov", "mul", "mul24", "neg", "not", "or", "popc", "prmt",
    "rcp", "rem", "rsqrt", "sad", "selp", "set", "setp", "shf", "shl", "shr", "sin", "slct", "sqrt",
    "sub", "subc", "szext", "tanh", "testp", "xor",
];

/// Likewise. Each may end in the number of its lanes, as `vadd4` does.
const VIDEO: &[&str] = &[
    "vabsdiff", "vadd", "vavrg", "vmad", "vmax", "vmin", "vset", "vshl", "vshr", "vsub",
];

#[rustfmt::skip]
const COLLECTIVE: &[&str] = &[
    "activemask", "elect", "match", "mma", "movmatrix", "redux", "shfl", "vote",
];

/// The special registers that keep their value for as long as a thread runs.
#[rustfmt::skip]
const STEADY_REGISTERS: &[&str] = &[
    "%ctaid", "%dynamic_smem_size", "%laneid", "%lanemask_eq", "%lanemask_ge", "%lanemask_gt",
    "%lanemask_le", "%lanemask_lt", "%nctaid", "%ntid", "%tid",
];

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
    is_predicated: bool,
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
            is_predicated: body.starts_with('@'),
        })
    };
    code.split(';').filter_map(parse).collect()
}

impl Statement {
    /// The names among its operands that begin with `%`.
    fn registers(&self) -> impl Iterator<Item = &str> {
        let starts = self.operands.match_indices('%').map(|(at, _)| at);
        starts.map(|at| {
            let rest = &self.operands[at + 1..];
            let length = rest.find(|c: char| !c.is_alphanumeric() && c != '_');
            &self.operands[at..=at + length.unwrap_or(rest.len())]
        })
    }

    fn is_declaration(&self) -> bool {
        self.parts[0].is_empty() && self.parts.get(1).is_some_and(|part| part == "reg")
    }
}

/// Whether the carry flag may come from other assembly, or be left for it.
fn shares_carry(statements: &[Statement]) -> bool {
    let (mut is_set, mut is_left) = (false, false);
    for statement in statements {
        let reads = ["addc", "madc", "subc"].contains(&statement.parts[0].as_str());
        let writes = statement.parts.iter().any(|part| part == "cc");
        if reads && !is_set {
            return true;
        }
        is_set |= writes && !statement.is_predicated;
        is_left = writes || is_left && !reads;
    }
    is_left
}

/// `declared` are the registers that the assembly declares itself.
fn classify_statement(statement: &Statement, declared: &[&str]) -> Assembly {
    let parts: Vec<&str> = statement.parts.iter().map(String::as_str).collect();
    let may_change = |name: &str| !declared.contains(&name) && !STEADY_REGISTERS.contains(&name);
    match parts[..] {
        ["", "reg", ..] if statement.is_scoped => Assembly::Arithmetic,
        // A second copy would declare the name again.
        ["", "reg", ..] => Assembly::Collective,
        ["mov" | "cvt", ..] if statement.registers().any(may_change) => Assembly::Collective,
        [name, ..] if ARITHMETIC.contains(&name) => Assembly::Arithmetic,
        [name, ..] if VIDEO.contains(&name.trim_end_matches(['2', '4'])) => Assembly::Arithmetic,
        [name, ..] if COLLECTIVE.contains(&name) => Assembly::Collective,
        ["ld", ref rest @ ..] if rest.iter().all(|part| is_weak_qualifier(part)) => Assembly::Reads,
        // The texture cache is not coherent, so no thread can wait on it.
        ["prefetch" | "tex" | "tld4", ..] => Assembly::Reads,
        ["bar" | "barrier", ..] if !parts.contains(&"cluster") => Assembly::Barrier,
        ["exit" | "trap"] => Assembly::Exit,
        ["griddepcontrol", "wait"] => Assembly::DependentLaunch,
        _ => Assembly::Unknown,
    }
}

pub fn classify(text: &str) -> Assembly {
    let statements = statements(text);
    let declarations = statements.iter().filter(|each| each.is_declaration());
    let declared = Vec::from_iter(declarations.flat_map(Statement::registers));
    let kinds = statements.iter();
    kinds
        .map(|statement| classify_statement(statement, &declared))
        .chain(shares_carry(&statements).then_some(Assembly::Collective))
        .max()
        .unwrap_or(Assembly::Arithmetic)
}

/// Whether it has a load, whose address may be an integer, a variable's name or a texture.
pub(crate) fn loads(text: &str) -> bool {
    let is_load = |each: &Statement| ["ld", "tex", "tld4"].contains(&each.parts[0].as_str());
    statements(text).iter().any(is_load)
}

/// The width of `ld.global.nc.b16 $0, [$1];` or its like, if that is the whole text.
pub(crate) fn invariant_load_bits(text: &str) -> Option<u32> {
    let [load] = &statements(text)[..] else {
        return None;
    };
    let (shape, name) = load.parts.split_last()?;
    let is_bare = name == ["ld", "global", "nc"] && load.operands == "$0,[$1]";
    (is_bare && !load.is_predicated).then(|| shape.strip_prefix(['b', 'u', 's'])?.parse().ok())?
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
            ("vabsdiff4.u32.u32.u32.add $0, $1, $2, $3;", Arithmetic),
            ("add.cc.u32 $0, $2, $3; addc.u32 $1, 0, 0;", Arithmetic),
            ("add.cc.u32 $0, $1, $2;", Collective),
            ("addc.u32 $0, $1, $2;", Collective),
            ("add.cc.u32 $0, $2, $3; addc.cc.u32 $1, 0, 0;", Collective),
            ("@p add.cc.u32 $0, $2, $3; addc.u32 $1, 0, 0;", Collective),
            ("mov.u32 $0, %laneid; mov.u32 $1, %tid.x;", Arithmetic),
            (
                "{.reg .b32 %t; mov.b32 %t, $1; mov.b32 $0, %t;}",
                Arithmetic,
            ),
            ("mov.u32 $0, %warpid;", Collective),
            ("mov.u32 $0, %clock;", Collective),
            ("add.u32 $0, $1, 1; @!p st.b32 [$1], $0;", Unknown),
            ("ld.global.nc.L2::256B.v2.b32 {$0,$1}, [$2];", Reads),
            ("tex.1d.v4.f32.s32 {$0, $1, $2, $3}, [$4, {$5}];", Reads),
            ("suld.b.1d.b32.trap {$0}, [$1, {$2}];", Unknown),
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
