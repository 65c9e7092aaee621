//! A case: an IR file whose comments say how to run the plugin on it and how to launch it.

use crate::expect;
use crate::launch::{Launch, buffer_name, parse_buffer, parse_number};
use std::{fmt, str::FromStr};

const FIRST_PLAN_KEYS: [&str; 2] = ["argument", "depth"];

#[derive(Clone, Debug, Default)]
pub struct Case {
    /// The text between the angle brackets of `ptx-load-opt<…>`.
    pub options: String,
    /// The batch depth that a plan file gives every kernel.
    pub depth: Option<u32>,
    /// More lines of every kernel's table in that file.
    pub plan: Vec<String>,
    /// Passes that turn `ir` into the plugin's input.
    pub prepare: Option<String>,
    /// Buffers that are also tried on top of each other.
    pub overlap: Vec<u8>,
    /// When empty, launches are guessed from the signatures.
    pub launches: Vec<Launch>,
    pub ir: String,
}

impl Case {
    /// What the options assert of every pointer argument, in bytes.
    pub(crate) fn assumed_alignment(&self) -> i64 {
        let asserted = |option: &str| option.strip_prefix("assume-align=")?.parse().ok();
        self.options.split(';').find_map(asserted).unwrap_or(1)
    }

    /// The lowest version of a plan file that has all its keys.
    pub(crate) fn plan_version(&self) -> u32 {
        let is_first = |line: &String| FIRST_PLAN_KEYS.iter().any(|key| line.starts_with(key));
        if self.plan.iter().all(is_first) { 1 } else { 2 }
    }

    pub(crate) fn may_read_ahead(&self) -> bool {
        self.options.split(';').any(|option| option == "read-ahead")
    }

    /// Expectations hold only for the case's own options and launches.
    pub fn without_expectations(self) -> Self {
        let kept = |line: &str| !line.starts_with(expect::DIRECTIVE);
        let lines = self.ir.lines();
        Self {
            ir: lines
                .flat_map(|line| [if kept(line) { line } else { "" }, "\n"])
                .collect(),
            ..self
        }
    }

    /// Returns whether the line was a directive.
    fn read_directive(&mut self, line: &str) -> Result<bool, String> {
        let Some((key, value)) = line
            .strip_prefix("; ")
            .and_then(|rest| rest.split_once(':'))
        else {
            return Ok(false);
        };
        let value = value.trim();
        match key {
            "checker" if value == "1" => {}
            "checker" => {
                return Err(format!(
                    "format version {value} is unknown; this checker reads 1"
                ));
            }
            "options" => self.options = value.into(),
            "depth" => self.depth = Some(parse_number(value)?),
            "plan" => self.plan.push(value.into()),
            "prepare" => self.prepare = Some(value.into()),
            "overlap" => {
                self.overlap = value
                    .split_whitespace()
                    .map(parse_buffer)
                    .collect::<Result<_, _>>()?
            }
            "launch" => self.launches.push(value.parse()?),
            _ => return Ok(false),
        }
        Ok(true)
    }
}

impl FromStr for Case {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut case = Self::default();
        for (index, line) in text.lines().enumerate() {
            let directive = case
                .read_directive(line)
                .map_err(|why| format!("line {}: {why}", index + 1))?;
            // A directive leaves an empty line, so that LLVM's line numbers are the file's.
            case.ir.extend([if directive { "" } else { line }, "\n"]);
        }
        Ok(case)
    }
}

impl fmt::Display for Case {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "; checker: 1")?;
        if !self.options.is_empty() {
            writeln!(out, "; options: {}", self.options)?;
        }
        if let Some(depth) = self.depth {
            writeln!(out, "; depth: {depth}")?;
        }
        for line in &self.plan {
            writeln!(out, "; plan: {line}")?;
        }
        if let Some(passes) = &self.prepare {
            writeln!(out, "; prepare: {passes}")?;
        }
        if !self.overlap.is_empty() {
            let names: String = self
                .overlap
                .iter()
                .flat_map(|&buffer| [' ', buffer_name(buffer)])
                .collect();
            writeln!(out, "; overlap:{names}")?;
        }
        for launch in &self.launches {
            writeln!(out, "; launch: {launch}")?;
        }
        out.write_str(self.ir.trim_start())
    }
}
