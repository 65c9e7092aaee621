//! Takes one CUDA file to its phase, through clang and the plugin.
//!
//! The steps are nvcc's: PTX for each virtual architecture, ptxas, fatbinary, and the host code
//! around the fatbin.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

use anyhow::{Error, Result};
use ptx_load_opt::options;
use ptx_load_opt::remarks::Remarks;
use ptx_load_opt_timer::files;

use super::assemble::{self, Image};
use super::clang::Clang;
use super::command_line::{Key, Phase};
use super::dependencies::Dependencies;
use super::gpus::{Gpu, Images};
use super::host_module::HostModule;
use super::plugin::Plugin;
use super::steps::{self, Held, Unbuildable};
use super::{Build, File, chosen, openmp, relocatable};
use crate::input::extension;
use crate::input::tools::operand;

/// Of every intermediate file.
const STEM: &str = "file";
/// What `-keep` keeps.
const KEPT: [&str; 4] = ["ptx", "cubin", "fatbin", "facts"];

/// How the kernels of some PTX are kept launchable.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// The plugin asks ptxas.
    Fitted,
    Bounded,
    /// Bounded, for the GPUs that fitted PTX of the same architecture does not serve.
    BesideFitted,
}

pub struct Job<'j> {
    build: &'j Build,
    clang: &'j Clang<'j>,
    file: &'j File<'j>,
    held: &'j Held,
    dependencies: Dependencies<'j>,
    /// `None` where device code is not optimized.
    pub plugin: Option<Plugin>,
    /// Tells this compilation from the others of a program, and is the same when it is repeated.
    id: String,
}

pub fn compile(build: &Build, clang: &Clang, file: &File, held: &Held) -> Result<()> {
    let job = Job::new(build, clang, file, held)?;
    let outcome = job.run();
    if build.line.has(Key::Keep) {
        job.keep()?;
    }
    outcome?;
    let inputs = job.plugin.as_ref().map(Plugin::inputs).transpose()?;
    job.dependencies.write(&inputs.unwrap_or_default())
}

impl<'j> Job<'j> {
    pub fn new(
        build: &'j Build,
        clang: &'j Clang,
        file: &'j File,
        held: &'j Held,
    ) -> Result<Job<'j>> {
        let line = &build.line;
        let makes_code = !matches!(file.phase, Phase::Preprocess | Phase::Dependencies);
        let plugin = (makes_code && line.optimizes_device()).then(|| Plugin::new(build, file));
        let mut hasher = DefaultHasher::new();
        let words: Vec<&String> = line.for_nvcc(|_| true).collect();
        (env::current_dir()?, file.source, words).hash(&mut hasher);
        Ok(Job {
            build,
            clang,
            file,
            held,
            dependencies: Dependencies::new(build, file),
            plugin: plugin.transpose()?,
            id: format!("{:016x}", hasher.finish()),
        })
    }

    fn run(&self) -> Result<()> {
        let (build, oldest) = (self.build, self.build.oldest_gpu());
        let product = match self.file.phase {
            Phase::Preprocess => self.pass(self.clang.device(oldest).arg("-E"), "ii")?,
            Phase::Dependencies => return self.list_dependencies(),
            Phase::Ptx => self.ptx(oldest, Role::Bounded, None)?,
            Phase::Cubin => {
                let cubins = build.targets[&oldest].cubins.clone();
                let only = Images {
                    cubins,
                    has_ptx: false,
                };
                self.images(oldest, &only, None)?.remove(0).path
            }
            Phase::Fatbin => self.fatbin(None)?,
            _ => self.object()?,
        };
        build.steps.deliver(&product, &self.file.output)
    }

    /// Not named after the source, since fatbinary cannot take a name with a comma.
    fn path(&self, extension: &str) -> PathBuf {
        self.file.scratch.join(format!("{STEM}.{extension}"))
    }

    fn keep(&self) -> Result<()> {
        let folder = Path::new(self.build.line.last(Key::KeepFolder).unwrap_or("."));
        let stem = self
            .file
            .source
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        for entry in fs::read_dir(&self.file.scratch)? {
            let entry = entry?;
            if KEPT.contains(&extension(&entry.path()).as_str()) {
                let name = entry.file_name().to_string_lossy().replacen(STEM, &stem, 1);
                self.build
                    .steps
                    .deliver(&entry.path(), &folder.join(name))?;
            }
        }
        Ok(())
    }

    fn attempt(&self, command: &mut Command) -> Result<()> {
        self.build.steps.attempt(command, self.held)
    }

    /// Runs clang over the source, and returns what it wrote.
    pub fn pass(&self, clang: &mut Command, extension: &str) -> Result<PathBuf> {
        let output = self.path(extension);
        clang
            .arg(format!("-cuid={}", self.id))
            .args(self.dependencies.flags(extension));
        self.attempt(clang.arg(operand(self.file.source)).arg("-o").arg(&output))?;
        Ok(output)
    }

    fn list_dependencies(&self) -> Result<()> {
        self.pass(&mut self.clang.host(), "ii")?;
        for &gpu in self.build.targets.keys() {
            self.pass(&mut self.clang.device(gpu), &format!("compute_{gpu}.ii"))?;
        }
        Ok(())
    }

    pub fn ptx(&self, gpu: Gpu, role: Role, facts: Option<&Path>) -> Result<PathBuf> {
        let is_fitted = role == Role::Fitted;
        let mut clang = self.clang.device(gpu);
        // A plan is tuned on the fitted code, so bounds may well keep some of it from being met.
        clang.args(chosen([(role == Role::BesideFitted, "-w")]));
        if let Some(plugin) = &self.plugin {
            let ptxas = self.build.toolkit.tool("ptxas")?;
            clang.args(plugin.flags(is_fitted.then_some(&ptxas), facts)?);
            clang.env_remove(options::VARIABLE);
        }
        let kind = if is_fitted { "sm" } else { "compute" };
        let ptx = self.pass(clang.arg("-S"), &format!("{kind}_{gpu}.ptx"))?;
        if self.build.line.is_relocatable() && !self.build.steps.is_dry {
            relocatable::adapt(&ptx)?;
        }
        Ok(ptx)
    }

    /// What ptxas says of registers holds for one GPU. So only the cubin of the architecture's own
    /// GPU comes from fitted PTX; all else comes from PTX with bounds, which hold everywhere.
    pub fn fits(&self, arch: Gpu, wanted: &Images) -> bool {
        self.plugin.as_ref().is_some_and(Plugin::may_ask_ptxas) && wanted.cubins.contains(&arch)
    }

    fn images(&self, arch: Gpu, wanted: &Images, facts: Option<&Path>) -> Result<Vec<Image>> {
        let fitted = (self.fits(arch, wanted)).then(|| self.ptx(arch, Role::Fitted, facts));
        let fitted = fitted.transpose()?;
        let has_kernels = |ptx: &PathBuf| self.build.steps.is_dry || steps::mentions(ptx, ".entry");
        let serves_others = wanted.has_ptx || wanted.cubins.len() > 1;
        let bounded = match &fitted {
            Some(ptx) if !serves_others || !has_kernels(ptx) => ptx.clone(),
            Some(_) => self.ptx(arch, Role::BesideFitted, facts)?,
            None => self.ptx(arch, Role::Bounded, facts)?,
        };
        let mut images = Vec::new();
        for &gpu in &wanted.cubins {
            let path = self.path(&format!("compute_{arch}.sm_{gpu}.cubin"));
            let cubin = Image {
                gpu,
                is_ptx: false,
                path,
            };
            let ptx = fitted.as_ref().filter(|_| gpu == arch).unwrap_or(&bounded);
            self.attempt(&mut assemble::ptxas(self.build, ptx, &cubin)?)?;
            images.push(cubin);
        }
        images.extend(wanted.has_ptx.then_some(Image {
            gpu: arch,
            is_ptx: true,
            path: bounded,
        }));
        Ok(images)
    }

    fn fatbin(&self, facts: Option<&Path>) -> Result<PathBuf> {
        let Build {
            line,
            targets,
            steps,
            ..
        } = self.build;
        let threads = match line.number(Key::Threads).unwrap_or(1) {
            0 => thread::available_parallelism().map_or(1, NonZero::get),
            count => count as usize,
        };
        let mut images = Vec::new();
        for group in Vec::from_iter(targets).chunks(threads) {
            let made: Vec<Result<Vec<Image>>> = thread::scope(|scope| {
                let start =
                    |&(&arch, wanted)| scope.spawn(move || self.images(arch, wanted, facts));
                let running: Vec<_> = group.iter().map(start).collect();
                running.into_iter().flat_map(|each| each.join()).collect()
            });
            for each in made {
                images.extend(each?);
            }
        }
        let fatbin = self.path("fatbin");
        let mut fatbinary = assemble::fatbinary(self.build, &images)?;
        fatbinary.args(chosen([(line.is_relocatable(), "--device-c")]));
        steps.run(fatbinary.arg(format!("--create={}", fatbin.display())))?;
        Ok(fatbin)
    }

    /// Relocatable code can be launched from other files' device code, unseen.
    pub fn launch_facts(
        &self,
        host: &HostModule,
        remarks: Option<&mut Remarks>,
    ) -> Result<Option<PathBuf>> {
        let line = &self.build.line;
        let is_wanted = self
            .plugin
            .as_ref()
            .is_some_and(|plugin| !plugin.has_facts());
        if !is_wanted || line.is_relocatable() || line.has(Key::NoLaunchSites) {
            return Ok(None);
        }
        let limit = line
            .number(Key::WorkLimit)
            .and_then(|steps| NonZero::new(steps as usize));
        let Some(facts) = host.launch_facts(self.build.is_whole_program(), limit, remarks) else {
            return Ok(None);
        };
        let path = self.path("facts");
        facts.save(&path).map_err(Error::msg)?;
        Ok(Some(path))
    }

    pub fn check_openmp(&self, host: &HostModule) -> Result<()> {
        if !host.calls_any(openmp::ENTRY_PREFIX) {
            return Ok(());
        }
        if self.build.named_nvcc.is_some() {
            let cause =
                "its OpenMP code would need LLVM's runtime, and the build system links GCC's";
            return Err(Unbuildable(cause.into()).into());
        }
        let found = openmp::library().map_err(|cause| Unbuildable(cause.to_string()));
        Ok(found.map(drop)?)
    }

    /// The host's unoptimized IR, with a placeholder for the fatbin.
    pub fn host_bitcode(&self, flags: &[&str]) -> Result<PathBuf> {
        let placeholder = self.path("placeholder");
        files::write(&placeholder, b"fatbin")?;
        let mut clang = self.clang.host();
        clang.args(["-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes"]);
        clang
            .args(["-Xclang", "-fcuda-include-gpubinary", "-Xclang"])
            .arg(placeholder);
        self.pass(clang.args(flags), "bc")
    }

    fn object(&self) -> Result<PathBuf> {
        let Build {
            line,
            toolkit,
            steps,
            ..
        } = self.build;
        let bitcode = self.host_bitcode(&[])?;
        if steps.is_dry {
            self.fatbin(None)?;
        } else {
            let host = HostModule::read(&bitcode)?;
            self.check_openmp(&host)?;
            if line.has_thread_streams() {
                host.launch_into_thread_streams();
            }
            let fatbin = self.fatbin(self.launch_facts(&host, None)?.as_deref())?;
            host.embed(&steps::read(&fatbin)?);
            host.set_id(&self.id)?;
            let is_static = line.boolean(Key::StaticTemplateStubs);
            host.name_stubs(
                is_static.unwrap_or(toolkit.version[0] >= 13) && !line.is_relocatable(),
            );
            files::write(&bitcode, &host.bitcode())?;
        }
        let object = self.path("o");
        self.attempt(
            self.clang
                .host_back_end()
                .arg("-c")
                .arg(bitcode)
                .arg("-o")
                .arg(&object),
        )?;
        Ok(object)
    }
}
