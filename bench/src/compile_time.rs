//! What the plugin adds to a whole device compile.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use ptx_load_opt_gpu::Timing;
use serde::{Deserialize, Serialize};

use crate::stored;
use crate::table::Table;
use crate::tools::{Toolchain, cuda_tool, kernel_file, output};

/// What a compile makes, clang's flag for it, and whether the plugin asks ptxas. The cubin includes
/// ptxas's time.
const OUTPUTS: [(&str, &str, bool); 3] = [
    ("PTX", "-S", false),
    ("cubin", "-c", false),
    ("cubin, with `ptxas=`", "-c", true),
];

#[derive(clap::Args)]
pub struct Options {
    /// Store the figures here, for `report --compile-time`
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// The CUDA source to compile [default: plain.cu]
    #[arg(long, value_name = "FILE")]
    source: Option<PathBuf>,
    /// Rounds of timing
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
    #[command(flatten)]
    toolchain: Toolchain,
}

#[derive(Serialize, Deserialize)]
pub struct CompileTime {
    source: String,
    llvm: String,
    rounds: u8,
    compiles: Vec<Compile>,
}

#[derive(Serialize, Deserialize)]
struct Compile {
    output: String,
    stock: Timing,
    plugin: Timing,
}

pub fn measure(options: &Options) -> Result<()> {
    let source = options
        .source
        .clone()
        .unwrap_or_else(|| kernel_file("plain.cu"));
    let scratch = tempfile::tempdir()?;
    let mut compiles = Vec::new();
    for (name, flag, asks_ptxas) in OUTPUTS {
        let microseconds = |with_plugin: bool| -> Result<f64> {
            let mut clang = options.toolchain.clang(&source, with_plugin)?;
            clang.args([flag, "-o"]).arg(scratch.path().join("out"));
            if asks_ptxas {
                let mut option = OsString::from("ptxas=");
                option.push(cuda_tool("ptxas").context("ptxas was not found; set CUDA_PATH")?);
                clang.env("PTX_LOAD_OPT", option);
            }
            let started = Instant::now();
            output(&mut clang)?;
            Ok(started.elapsed().as_secs_f64() * 1e6)
        };
        // Untimed: brings the tools and headers into the file cache.
        microseconds(true)?;
        let (mut stock, mut plugin) = (Vec::new(), Vec::new());
        for _ in 0..options.rounds {
            stock.push(microseconds(false)?);
            plugin.push(microseconds(true)?);
        }
        compiles.push(Compile {
            output: name.into(),
            stock: Timing::of(stock),
            plugin: Timing::of(plugin),
        });
    }
    let measured = CompileTime {
        source: source
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        llvm: options.toolchain.version()?,
        rounds: options.rounds,
        compiles,
    };
    print!("{}", measured.table().text());
    options
        .json
        .as_ref()
        .map_or(Ok(()), |path| stored::save(path, &measured))
}

impl CompileTime {
    fn table(&self) -> Table {
        let mut lines = vec![
            ["output", "stock s", "plugin s", "ratio", "spread"]
                .map(String::from)
                .into(),
        ];
        lines.extend(self.compiles.iter().map(
            |Compile {
                 output,
                 stock,
                 plugin,
             }| {
                vec![
                    output.clone(),
                    format!("{:.2}", stock.median_us / 1e6),
                    format!("{:.2}", plugin.median_us / 1e6),
                    format!("{:.2}", plugin.median_us / stock.median_us),
                    format!("{:.0}%", 100.0 * stock.spread.max(plugin.spread)),
                ]
            },
        ));
        Table { lines }
    }

    pub fn markdown(&self) -> String {
        let Self {
            source,
            llvm,
            rounds,
            ..
        } = self;
        format!(
            "{source} with clang {llvm}; wall time, median of {rounds} rounds.\n\n{}",
            self.table().markdown()
        )
    }
}
