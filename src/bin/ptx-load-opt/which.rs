//! `ptx-load-opt which`, with which scripts find the plugin and the LLVM that it loads into.

use anyhow::Result;
use ptx_load_opt::llvm::MAJOR;
use ptx_load_opt_timer::files;

use crate::input::tools;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_parser = ["plugin", "clang", "opt", "llc", "llvm-link"])]
    what: String,
}

pub fn run(Arguments { what }: &Arguments) -> Result<()> {
    let variable = format!("PTX_LOAD_OPT_{}", what.to_uppercase().replace('-', "_"));
    let find = |package: &str| tools::find(what, &variable, &format!("{package}-{MAJOR}"));
    let path = match what.as_str() {
        "plugin" => tools::plugin()?.into_os_string(),
        "clang" => find("clang")?.get_program().to_owned(),
        _ => find("llvm")?.get_program().to_owned(),
    };
    files::print(&[path.as_encoded_bytes(), b"\n"].concat())
}
