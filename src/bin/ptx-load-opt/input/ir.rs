//! Reads LLVM IR, and says briefly what is wrong with it.

use anyhow::{Context, Result, anyhow};
use ptx_load_opt::llvm::MAJOR;
use ptx_load_opt::llvm::tool::Unit;
use ptx_load_opt_timer::files;

/// How bare and wrapped bitcode start.
const BITCODE: [&[u8]; 2] = [b"BC\xC0\xDE", b"\xDE\xC0\x17\x0B"];
/// In a message of LLVM 22's, which quotes the line: a decimal that a `float` cannot hold exactly, a
/// number given by its bits, and the attribute that replaced "denormal-fp-math".
const NEWER_SYNTAX: [&str; 3] = [
    "floating point constant invalid for type",
    " f0x",
    "denormal_fpenv(",
];
/// LLVM's messages quote the input, whose lines may be of any length.
const MAX_LINES: usize = 3;
const MAX_COLUMNS: usize = 400;

pub fn read(bytes: &[u8], name: &str) -> Result<Unit> {
    let is_bitcode = BITCODE.iter().any(|magic| bytes.starts_with(magic));
    let bytes = match is_bitcode {
        true => bytes,
        false => files::text_bytes(bytes).with_context(|| format!("{name} is not LLVM bitcode"))?,
    };
    let unit = Unit::parse(bytes, name).map_err(|message| {
        let message = brief(&message.replacen(" error: ", " ", 1));
        match advice(&String::from_utf8_lossy(bytes), &message) {
            Some(advice) => anyhow!("{message}\n{advice}"),
            None => anyhow!(message),
        }
    })?;
    unit.verify()
        .map_err(|cause| anyhow!("{name}: invalid IR: {}", brief(&cause)))?;
    Ok(unit)
}

fn brief(message: &str) -> String {
    let cut = |line: &str| {
        line.chars()
            .take(MAX_COLUMNS)
            .collect::<String>()
            .trim_end()
            .to_owned()
    };
    let lines: Vec<String> = message.lines().take(MAX_LINES).map(cut).collect();
    lines.join("\n").trim_end().to_owned()
}

fn advice(text: &str, message: &str) -> Option<String> {
    let version_after = |text: &str, label: &str| -> Option<u32> {
        text.split_once(label)?
            .1
            .split('.')
            .next()?
            .trim()
            .parse()
            .ok()
    };
    let producer = version_after(message, "Producer: 'LLVM")
        .or_else(|| version_after(text, "clang version "))
        .or_else(|| version_after(text, "flang version "));
    if let Some(newer) = producer.filter(|&version| version > MAJOR) {
        return Some(format!(
            "This IR comes from LLVM {newer}, which is newer than this ptx-load-opt's LLVM {MAJOR}."
        ));
    }
    if NEWER_SYNTAX.iter().any(|sign| message.contains(sign)) && MAJOR < 23 {
        return Some(format!(
            "LLVM 23 and later write this, and are newer than this ptx-load-opt's LLVM {MAJOR}."
        ));
    }
    let unknown = || {
        format!(
            "If a newer LLVM wrote this IR, that is the cause: this ptx-load-opt has LLVM {MAJOR}."
        )
    };
    other_kind(text).or_else(|| producer.is_none().then(unknown))
}

/// What to do with text that is of another kind that we know.
pub fn other_kind(text: &str) -> Option<String> {
    if text.lines().any(|line| line.starts_with(".target sm_")) {
        return Some(
            "This is PTX already; give the source or the LLVM IR that it came from.".into(),
        );
    }
    let signs = [
        ("__global__", "cuda"),
        ("gpu.module", "mlir"),
        ("gpu.launch", "mlir"),
    ];
    let (_, language) = signs.into_iter().find(|(sign, _)| text.contains(sign))?;
    Some(format!(
        "It looks like {language}; did you mean -x {language}?"
    ))
}

/// Whether some LLVM may have written this.
pub fn resembles(bytes: &[u8]) -> bool {
    let starts = [
        "define ",
        "declare ",
        "target ",
        "source_filename",
        "; ModuleID",
    ];
    let is_ir = |line: &[u8]| {
        starts
            .iter()
            .any(|start| line.starts_with(start.as_bytes()))
    };
    BITCODE.iter().any(|magic| bytes.starts_with(magic))
        || bytes.split(|&byte| byte == b'\n').any(is_ir)
}
