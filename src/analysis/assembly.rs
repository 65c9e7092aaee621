//! Tells what a piece of inline PTX does from the names of its instructions.
//!
//! Attributes cannot: clang marks `add.f16` convergent, and assembly may store without a clobber.

/// From the most to the least harmless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assembly {
    Arithmetic,
    /// Weak loads, and prefetches.
    Reads,
    /// Works across a warp, or reads a special register.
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

fn classify_statement(statement: &str) -> Assembly {
    let mut words = statement
        .split_whitespace()
        .skip_while(|word| word.starts_with('@'));
    let Some(instruction) = words.next() else {
        return Assembly::Arithmetic;
    };
    let parts: Vec<&str> = instruction.split('.').collect();
    match parts[..] {
        ["", "reg", ..] => Assembly::Arithmetic,
        ["mov" | "cvt", ..] if statement.contains('%') => Assembly::Collective,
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
    let code: Vec<&str> = text
        .lines()
        .filter_map(|line| line.split("//").next())
        .collect();
    // LLVM writes a literal brace as `$(` and `$)`.
    let code = code
        .join(" ")
        .replace("$(", " ")
        .replace("$)", " ")
        .replace(['{', '}'], " ");
    code.split(';')
        .map(classify_statement)
        .max()
        .unwrap_or(Assembly::Unknown)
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
