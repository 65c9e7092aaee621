//! Reads the little that launching needs from PTX text and from the assembler's log.

use std::collections::BTreeMap;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Parameter {
    pub bytes: usize,
    pub is_float: bool,
}

/// The kernels that `ptx` defines, by name.
pub fn entries(ptx: &str) -> BTreeMap<String, Vec<Parameter>> {
    let uncommented: Vec<&str> = ptx
        .lines()
        .filter_map(|line| line.split("//").next())
        .collect();
    let code = uncommented.join("\n");
    let entry = |text: &str| {
        let heading = &text[..text.find(['{', ';'])?];
        let (name, rest) = heading.split_once('(').unwrap_or((heading, ")"));
        let parameters = rest.split_once(')')?.0.split(',').filter_map(parameter);
        Some((
            name.split_whitespace().next()?.to_owned(),
            parameters.collect(),
        ))
    };
    code.split(".entry").skip(1).filter_map(entry).collect()
}

/// Reads `.param .u64 .ptr .align 1 name` or `.param .align 8 .b8 name[16]`.
fn parameter(text: &str) -> Option<Parameter> {
    let (kind, bits) = text.split_whitespace().find_map(|word| {
        let (kind, bits) = word.strip_prefix('.')?.split_at_checked(1)?;
        Some((kind, bits.parse::<usize>().ok()?))
    })?;
    let count: usize = match text.split_once('[') {
        Some((_, rest)) => rest.split_once(']')?.0.trim().parse().ok()?,
        None => 1,
    };
    Some(Parameter {
        bytes: (bits / 8).checked_mul(count)?,
        is_float: kind == "f",
    })
}

/// The bytes of spill stores that `ptxas -v` reports for each function.
pub(crate) fn spills(log: &str) -> BTreeMap<String, u32> {
    let function = |text: &str| {
        let name = text.split_whitespace().next()?;
        let before = text.split_once(" bytes spill stores")?.0;
        Some((name.to_owned(), before.rsplit(' ').next()?.parse().ok()?))
    };
    log.split("Function properties for ")
        .skip(1)
        .filter_map(function)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_kernels_and_their_parameters() {
        let found = entries(
            "// .entry no()\n.func helper(.param .b32 x) {}\n.visible .entry f(\n\
             .param .u64 .ptr .align 1 f_0,\n.param .f32 f_1,\n.param .align 8 .b8 f_2[24]\n) // @f\n\
             .maxntid 1, 1, 1\n{ }\n.entry g()\n{ }",
        );
        assert_eq!(found.keys().collect::<Vec<_>>(), ["f", "g"]);
        let shapes: Vec<_> = found["f"].iter().map(|p| (p.bytes, p.is_float)).collect();
        assert_eq!(shapes, [(8, false), (4, true), (24, false)]);
        assert!(found["g"].is_empty());
    }

    #[test]
    fn reads_spills_from_the_log() {
        let found = spills(
            "ptxas info    : Function properties for f\n    8 bytes stack frame, 12 bytes spill stores, 4 bytes spill loads\n\
             ptxas info    : Function properties for g\n    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n",
        );
        assert_eq!((found["f"], found["g"]), (12, 0));
    }
}
