//! `ptx-load-opt nvcc`: takes nvcc's command line, and builds with clang and the plugin.
//!
//! clang compiles the CUDA files. All else is done by the programs that nvcc would run, and the
//! objects are of nvcc's kind, so that any file can go to nvcc itself and still link with the rest.

mod assemble;
mod clang;
pub mod command_line;
mod cuda_file;
mod dependencies;
mod fallback;
mod gpus;
mod host;
mod host_module;
mod link;
mod openmp;
mod plugin;
pub mod rehearsal;
mod relocatable;
mod steps;
mod toolkit;

use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use anyhow::{Context, Result, anyhow, bail, ensure};
use ptx_load_opt_timer::files;

use crate::input::tools;
use clang::Clang;
pub use clang::ONLY_PLUGIN_WARNINGS;
use command_line::{CommandLine, Key, Kind, Phase};
use gpus::{Gpu, Targets};
pub use plugin::{SAVE_FOLDER, find_plan, path_option};
pub use steps::{Held, Steps, Unbuildable};
use toolkit::Toolkit;

const HELP: &str = "\
Build with nvcc's command line, through clang and the plugin

Usage: ptx-load-opt nvcc [NVCC] [OPTIONS] FILE...

OPTIONS are nvcc's, and these, which may stand anywhere among them:
      --no-fallback      Fail on a file that clang cannot compile, rather than give it to nvcc
      --plan FILE        The plan [default: the nearest plan.toml in or above the working folder]
      --no-plan          Look for no plan.toml
      --options 'A;B'    The plugin's options, applied after those in PTX_LOAD_OPT
      --whole-program    Assert that no other file names a file's kernels, functions or variables
      --no-launch-sites  Take no facts from the host code
      --work-limit N     The steps that one attempt to trace the launch sites may take

Examples:
  ptx-load-opt nvcc -O3 -arch=sm_90 main.cu -o app
  make NVCC='ptx-load-opt nvcc'
  cmake -B build -DCMAKE_CUDA_COMPILER_LAUNCHER=ptx-load-opt
";

/// nvcc reads these before and after its command line.
const FLAG_VARIABLES: [&str; 2] = ["NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"];

/// Libraries that cannot name anything in a program, besides NVIDIA's.
const SYSTEM_LIBRARIES: [&str; 6] = ["m", "dl", "rt", "pthread", "stdc++", "gomp"];
const NVIDIA_LIBRARIES: [&str; 11] = [
    "cudnn",
    "nccl",
    "nvidia-ml",
    "cuda",
    "cudart",
    "cublas",
    "cublasLt",
    "cufft",
    "curand",
    "cusolver",
    "cusparse",
];

/// One command, and the tools that will carry it out.
struct Build {
    line: CommandLine,
    toolkit: Toolkit,
    targets: Targets,
    steps: Steps,
    /// The compiler that a build system named after this program, as its launcher.
    named_nvcc: Option<PathBuf>,
}

/// One source file on its way.
struct File<'f> {
    source: &'f Path,
    /// `Object` if the command goes further.
    phase: Phase,
    output: PathBuf,
    /// The folder of what the command makes, unless that is no file.
    home: Option<PathBuf>,
    scratch: PathBuf,
}

/// The flags whose conditions hold.
fn chosen<const N: usize>(flags: [(bool, &str); N]) -> Vec<String> {
    let flags = flags.into_iter().filter(|(is_chosen, _)| *is_chosen);
    flags.map(|(_, flag)| flag.to_owned()).collect()
}

fn is_nvcc(word: &OsStr) -> bool {
    Path::new(word).file_name() == Some("nvcc".as_ref())
}

/// The words for `run`, if these arguments of the program ask for it. They are not clap's to read.
/// A launcher gets the compiler's path in place of the subcommand.
pub fn words(arguments: &[OsString]) -> Option<&[OsString]> {
    match arguments {
        [first, rest @ ..] if first == "nvcc" => Some(rest),
        [first, ..] if is_nvcc(first) => Some(arguments),
        _ => None,
    }
}

/// The command line, and the compiler that it names.
fn read(words: &[OsString]) -> Result<(CommandLine, Option<PathBuf>)> {
    let text = |word: &OsString| {
        let text = word.to_str().map(str::to_owned);
        text.with_context(|| format!("{} is not valid UTF-8", word.display()))
    };
    let [before, after] = FLAG_VARIABLES.map(|name| env::var(name).unwrap_or_default());
    let words = words.iter().map(text).collect::<Result<_>>()?;
    let words = [
        command_line::split(&before),
        words,
        command_line::split(&after),
    ]
    .concat();
    let mut line = CommandLine::parse(&words, Path::new(""))?;
    let is_named = line
        .inputs
        .first()
        .is_some_and(|first| is_nvcc(first.as_ref()));
    let nvcc = is_named.then(|| PathBuf::from(line.inputs.remove(0)));
    line.check()?;
    plugin::stated_options(&line)?;
    Ok((line, nvcc))
}

pub fn run(words: &[OsString]) -> Result<ExitCode> {
    let (line, named_nvcc) = match read(words) {
        Ok(read) => read,
        Err(mistake) => {
            eprintln!("error: {mistake:#}");
            return Ok(ExitCode::from(2));
        }
    };
    if line.has(Key::Help) {
        return files::print(HELP.as_bytes()).map(|()| ExitCode::SUCCESS);
    }
    let build = Build::new(line, named_nvcc)?;
    let program = build.run()?;
    let Some(program) = program.filter(|_| build.line.phase() == Phase::Run) else {
        return Ok(ExitCode::SUCCESS);
    };
    let mut program = Command::new(path::absolute(program)?);
    let status = build
        .steps
        .status(program.args(build.line.all(Key::RunArguments)))?;
    let code = status
        .code()
        .with_context(|| format!("the program failed ({status})"))?;
    Ok(ExitCode::from(code as u8))
}

impl Build {
    fn new(line: CommandLine, named_nvcc: Option<PathBuf>) -> Result<Build> {
        let toolkit = Toolkit::find(named_nvcc.as_deref())?;
        Ok(Build {
            targets: gpus::targets(&line, &toolkit)?,
            steps: Steps::new(&line)?,
            named_nvcc,
            toolkit,
            line,
        })
    }

    fn oldest_gpu(&self) -> Gpu {
        *self.targets.keys().next().expect("there is a default GPU")
    }

    /// Whether the user says so, or this command makes a program of one file and nothing else.
    fn is_whole_program(&self) -> bool {
        let line = &self.line;
        let is_foreign =
            |name| !SYSTEM_LIBRARIES.contains(&name) && !NVIDIA_LIBRARIES.contains(&name);
        let may_add_code = |flag: &String| {
            let starts = ["-l", "-Wl,", "-Xlinker", "-r", "-shared", "-export", "--"];
            !flag.starts_with('-') || starts.iter().any(|start| flag.starts_with(start))
        };
        let is_alone = matches!(line.phase(), Phase::Link | Phase::Run)
            && line.inputs.len() == 1
            && ![Key::Shared, Key::LinkerFlags, Key::ForwardToLinker]
                .iter()
                .any(|&key| line.has(key))
            && !line.all(Key::Library).any(is_foreign)
            && !line.host_flags().iter().any(may_add_code);
        is_alone || line.has(Key::WholeProgram)
    }

    fn in_output_folder(&self, name: impl AsRef<Path>) -> PathBuf {
        Path::new(self.line.last(Key::OutputFolder).unwrap_or_default()).join(name)
    }

    fn named_after(&self, source: &Path, extension: &str) -> PathBuf {
        let name = Path::new(source.file_name().unwrap_or_default());
        self.in_output_folder(name.with_extension(extension))
    }

    /// What the command makes of an input, or of them all.
    fn output(&self, source: &Path) -> PathBuf {
        if let Some(named) = self.line.last(Key::Output) {
            return named.into();
        }
        match self.line.phase() {
            Phase::Preprocess | Phase::Dependencies => "-".into(),
            Phase::Ptx => self.named_after(source, "ptx"),
            Phase::Cubin => self.named_after(source, "cubin"),
            Phase::Fatbin => self.named_after(source, "fatbin"),
            Phase::Object => self.named_after(source, "o"),
            Phase::DeviceLink => self.in_output_folder("a_dlink.o"),
            Phase::Library => self.in_output_folder("a.a"),
            Phase::Link | Phase::Run => self.in_output_folder("a.out"),
        }
    }

    /// Checks the inputs and outputs before any work is done.
    fn kinds(&self) -> Result<Vec<Kind>> {
        let (line, phase) = (&self.line, self.line.phase());
        ensure!(
            !line.inputs.is_empty(),
            "no input file; --help shows how to use this"
        );
        let makes_device_code = matches!(phase, Phase::Ptx | Phase::Cubin | Phase::Fatbin);
        let mut kinds = Vec::new();
        for input in &line.inputs {
            let found = fs::metadata(input).with_context(|| format!("cannot read {input}"))?;
            ensure!(!found.is_dir(), "cannot read {input}: it is a folder");
            files::check_output(
                &self.output(input.as_ref()),
                line.inputs.iter().map(Path::new),
            )?;
            let kind = line.kind(input)?;
            ensure!(
                !makes_device_code || matches!(kind, Kind::Cuda | Kind::DeviceImage),
                "{input} has no device code; -x cu reads it as CUDA"
            );
            kinds.push(kind);
        }
        let sources = kinds.iter().filter(|&&kind| kind != Kind::Linkable).count();
        ensure!(
            phase.joins_inputs() || sources <= 1 || !line.has(Key::Output),
            "-o names one file, but each of the {sources} inputs makes its own"
        );
        Ok(kinds)
    }

    /// Returns the program, if it linked one.
    fn run(&self) -> Result<Option<PathBuf>> {
        let (line, phase) = (&self.line, self.line.phase());
        if line.has(Key::Version) || line.has(Key::ListGpus) {
            return self.answer().map(|()| None);
        }
        let kinds = self.kinds()?;
        if let Some(index) = kinds.iter().position(|&kind| kind == Kind::DeviceImage) {
            let (name, cause) = (&line.inputs[index], "it is compiled already");
            let mut nvcc =
                fallback::allowed(self).map_err(|why| anyhow!("{name}: {cause}, and {why:#}"))?;
            fallback::announce(name, cause);
            return self
                .steps
                .run(nvcc.args(line.for_nvcc(|_| true)).args(&line.inputs))
                .map(|()| None);
        }
        let clang = kinds
            .contains(&Kind::Cuda)
            .then(|| Clang::new(self))
            .transpose()?;
        let mut objects = Vec::new();
        for (index, (input, kind)) in line.inputs.iter().zip(kinds).enumerate() {
            if kind == Kind::Linkable {
                objects.push(tools::operand(input.as_ref()));
                continue;
            }
            let file = self.file(input.as_ref(), index)?;
            match clang.as_ref().filter(|_| kind == Kind::Cuda) {
                Some(clang) => self.compile_cuda(clang, &file)?,
                None => host::compile(self, &file, kind)?,
            }
            objects.push(file.output);
        }
        let output = self.output(line.inputs[0].as_ref());
        match phase {
            Phase::DeviceLink => link::device(self, &objects, &output, true).map(|_| None),
            Phase::Library => link::library(self, &objects, &output).map(|()| None),
            Phase::Link | Phase::Run => {
                link::program(self, &objects, &output).map(|()| Some(output))
            }
            _ => Ok(None),
        }
    }

    /// Makefiles ask for the version and the GPUs, and read nvcc's own words.
    fn answer(&self) -> Result<()> {
        match fallback::nvcc(self) {
            Ok(mut nvcc) => self.steps.run(nvcc.args(self.line.for_nvcc(|_| true))),
            Err(_) if self.line.has(Key::Version) => self.toolkit.print_version(),
            Err(cause) => Err(cause),
        }
    }

    fn file<'f>(&self, source: &'f Path, index: usize) -> Result<File<'f>> {
        let (phase, product) = (self.line.phase(), self.output(source));
        let scratch = self.steps.folder(&index.to_string())?;
        let is_file = !files::is_standard(&product)
            && fs::metadata(&product).ok().is_none_or(|it| it.is_file());
        let home = product.parent().filter(|_| is_file).map(Path::to_owned);
        let object = || {
            scratch.join(
                self.named_after(source, "o")
                    .file_name()
                    .unwrap_or_default(),
            )
        };
        let (phase, output) = match phase.joins_inputs() {
            true => (Phase::Object, object()),
            false => (phase, product),
        };
        Ok(File {
            source,
            phase,
            output,
            home,
            scratch,
        })
    }

    fn compile_cuda(&self, clang: &Clang, file: &File) -> Result<()> {
        let (held, name) = (Held::default(), file.source.display().to_string());
        let outcome = cuda_file::compile(self, clang, file, &held);
        let Some(Unbuildable(cause)) = outcome
            .as_ref()
            .err()
            .and_then(|error| error.downcast_ref())
        else {
            held.release();
            return outcome;
        };
        match fallback::allowed(self) {
            Ok(nvcc) => {
                fallback::announce(&name, cause);
                fallback::compile(self, file, nvcc)
            }
            Err(why) => {
                held.release();
                bail!("{name} does not build with clang, and {why:#}\n{cause}")
            }
        }
    }
}
