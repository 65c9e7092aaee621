//! `ptx-load-opt compile`.

use std::io::{IsTerminal, stdout};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use ptx_load_opt_timer::files;

use crate::input::{self, extension, libdevice};
use crate::program::{Program, Request};

pub const EXAMPLES: &str = "\
Examples:
  ptx-load-opt compile kernels.cu --arch sm_90 -o kernels.ptx -- -DTILE=16 -Iinclude
  ptx-load-opt compile kernels.mlir --arch sm_80 --plan plan.toml -o kernels.ptx
  my-frontend | ptx-load-opt compile - -O3 --options 'guards=always;hints=off' --emit ll";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Emit {
    Ptx,
    Ll,
    Bc,
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: input::Arguments,
    /// The file to write; - is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// PTX, or LLVM IR as text or bitcode [default: by the output's extension, else ptx]
    #[arg(long, value_name = "KIND")]
    emit: Option<Emit>,
    /// Choices for each kernel and argument, as `tune` writes them
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments {
        input,
        output,
        emit,
        plan,
    } = arguments;
    let emit = emit.unwrap_or(match extension(output).as_str() {
        "ll" => Emit::Ll,
        "bc" => Emit::Bc,
        _ => Emit::Ptx,
    });
    ensure!(
        !(emit == Emit::Bc && files::is_standard(output) && stdout().is_terminal()),
        "bitcode would garble the terminal; name a file with -o"
    );
    let settings = input.settings(plan.as_deref())?;
    let inputs = [
        Some(&input.file),
        settings.options.plan.as_ref(),
        settings.options.facts.as_ref(),
    ];
    files::check_output(output, inputs.into_iter().flatten().map(PathBuf::as_path))?;

    let request = Request {
        checks_ptx: emit == Emit::Ptx,
        ..Request::default()
    };
    let program = Program::load(input, &settings, request)?;
    let optimized = program.optimize(&settings, None)?;
    program.warn(optimized.warnings());
    let bytes = match emit {
        Emit::Ptx => {
            let ptx = program.ptx(optimized)?;
            libdevice::check(&ptx).context(program.name)?;
            ptx.into_bytes()
        }
        Emit::Ll => optimized.ir().into_bytes(),
        Emit::Bc => optimized.bitcode(),
    };
    files::write(output, &bytes)
}
