//! Finds the sums and products in nvdisasm's listing of machine code.

pub(crate) const SIDES: [&str; 2] = ["a fused minuend", "a fused subtrahend"];

pub(crate) struct Arithmetic<'a> {
    pub kernel: &'a str,
    pub line: usize,
    /// `add`, `mul` or `fma`.
    pub operation: &'static str,
    /// Which side of a difference an `fma` has fused, if its signs tell.
    pub fused_side: Option<&'static str>,
    /// Whether it may work on two different 16-bit numbers.
    pub is_pair: bool,
}

/// The opcode, and the operands that are read.
fn parse(instruction: &str) -> Option<(&str, Vec<&str>)> {
    let unpredicated = match instruction.strip_prefix('@') {
        Some(rest) => rest.split_once(' ')?.1,
        None => instruction,
    };
    let (opcode, operands) = unpredicated.split_once(' ')?;
    let mut sources: Vec<&str> = operands.split(',').skip(1).map(str::trim).collect();
    // An immediate pair is written as two operands.
    if opcode.starts_with('H')
        && let Some(first) = sources
            .iter()
            .position(|source| source.parse::<f64>().is_ok())
    {
        sources.remove(first);
    }
    Some((opcode.split('.').next()?, sources))
}

/// What an instruction computes, if it rounds. ptxas also uses these opcodes to move, negate and
/// convert, and spells some 16-bit sums and products as an `HFMA2`.
fn operation(opcode: &str, sources: &[&str]) -> Option<&'static str> {
    let is_zero = |source: &str| source.contains("RZ") || matches!(source, "0" | "-0");
    let is_one = |source: &str| matches!(source, "1" | "-1");
    match (opcode, sources) {
        ("FADD" | "DADD" | "HADD2", &[x, y]) => (!is_zero(x) && !is_zero(y)).then_some("add"),
        ("FMUL" | "DMUL" | "HMUL2", &[_, y]) => (!is_one(y)).then_some("mul"),
        ("FFMA" | "DFMA" | "HFMA2", &[x, y, z]) => match (is_one(y), is_zero(z)) {
            _ if is_zero(x) || is_zero(y) => None,
            (true, true) => None,
            (true, false) => Some("add"),
            (false, true) => Some("mul"),

            (false, false) => Some("fma"),
        },
        _ => None,
    }
}

fn fused_side(sources: &[&str]) -> Option<&'static str> {
    let negated: Vec<bool> = sources
        .iter()
        .map(|source| source.starts_with("-R"))
        .collect();
    match negated[..] {
        [x, y, z] if (x ^ y) != z => Some(SIDES[usize::from(!z)]),
        _ => None,
    }
}

/// Leaves out the routines that ptxas adds for rare operands of a division or a root.
pub(crate) fn arithmetic(listing: &str) -> Vec<Arithmetic<'_>> {
    let (mut found, mut kernel, mut line, mut is_routine) = (Vec::new(), "", 0, false);
    for text in listing
        .lines()
        .map(|text| text.trim().trim_end_matches([';', ' ']))
    {
        if let Some(place) = text.strip_prefix("//## File") {
            line = place
                .rsplit(' ')
                .next()
                .and_then(|number| number.parse().ok())
                .unwrap_or(0);
        } else if let Some(label) = text
            .strip_suffix(':')
            .filter(|label| !label.starts_with(".L"))
        {
            kernel = label.strip_prefix(".text.").unwrap_or(kernel);
            (line, is_routine) = (0, label.contains("__cuda_"));
        } else if let Some((_, instruction)) = text.split_once("*/").filter(|_| !is_routine)
            && let Some((opcode, sources)) = parse(instruction.trim())
            && let Some(operation) = operation(opcode, &sources)
        {
            let is_whole = |source: &&str| {
                source.contains('R') && !source.contains("RZ") && !source.contains(".H")
            };
            let is_pair = opcode.starts_with('H') && sources.iter().any(is_whole);
            found.push(Arithmetic {
                kernel,
                line,
                operation,
                fused_side: fused_side(&sources).filter(|_| operation == "fma"),
                is_pair,
            });
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_instruction_counts_as_what_it_computes() {
        for (instruction, expected) in [
            ("@!P0 FFMA R0, R1, -R2, R3", Some("fma")),
            ("DFMA R0, R2, R4, -R6", Some("fma")),
            ("DMUL R0, R2, 1.5", Some("mul")),
            ("FADD R0, |R1|, -RZ", None),
            ("HADD2.F32 R0, -RZ, R1.H0_H0", None),
            ("HFMA2.MMA R0, -RZ, RZ, 1.875, 0", None),
            ("HFMA2.MMA R0, R1, 1, 1, R2", Some("add")),
            (
                "HFMA2.BF16_V2 R0, R1.H0_H0, R2.H0_H0, -RZ.H0_H0",
                Some("mul"),
            ),
            ("HFMA2 R0, R1, R2, 0.5, 0.5", Some("fma")),
            ("IMAD R0, R1, R2, R3", None),
        ] {
            let (opcode, sources) = parse(instruction).unwrap();
            assert_eq!(operation(opcode, &sources), expected, "{instruction}");
        }
    }

    #[test]
    fn the_signs_tell_which_side_is_fused() {
        assert_eq!(fused_side(&["R1", "R2", "-R3"]), Some(SIDES[0]));
        assert_eq!(fused_side(&["R1", "-R2", "R3"]), Some(SIDES[1]));
        assert_eq!(fused_side(&["R1", "-0.5", "R3"]), None);
    }

    #[test]
    fn each_has_its_kernel_and_line() {
        let found = arithmetic(
            ".text.k1:\n//## File \"a\", line 7\n/*00*/ HADD2 R0, R1.H0_H0, R2.H1_H1 ;\n.L_x_1:\n\
             /*10*/ HMUL2 R0, R1, R2.H0_H0 ;\n$__internal_0_$__cuda_div:\n/*20*/ FADD R0, R1, R2 ;",
        );
        let seen: Vec<_> = found
            .iter()
            .map(|one| (one.kernel, one.line, one.is_pair))
            .collect();
        assert_eq!(seen, [("k1", 7, false), ("k1", 7, true)]);
    }
}
