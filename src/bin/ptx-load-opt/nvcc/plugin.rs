//! Finds the plugin and the plan, and gives the plugin its options.

use std::path::{self, Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};
use std::{env, fs};

use anyhow::{Context, Error, Result, ensure};
use ptx_load_opt::Plan;
use ptx_load_opt::launch::FactsFile;
use ptx_load_opt::options::{self, Ptxas, Settings};
use ptx_load_opt_protocol::TUNED_STAMP;

use super::command_line::{CommandLine, Key};
use super::{Build, File, assemble, clang};
use crate::input::tools;

const PLAN: &str = "plan.toml";
/// Beside each output, for `measure` and `tune`.
pub const SAVE_FOLDER: &str = ".ptx-load-opt";

pub struct Plugin {
    library: PathBuf,
    /// The user's options, which go last and so override the rest.
    stated: String,
    settings: Settings,
    /// The options that describe this build.
    derived: Vec<String>,
    pub plan: Option<PathBuf>,
    pub save: Option<PathBuf>,
}

/// The nearest plan in or above the working folder, or else the source's.
pub fn find_plan(source: &Path) -> Result<Option<PathBuf>> {
    let (here, source) = (env::current_dir()?, source.canonicalize()?);
    let folders = here.ancestors().chain(source.ancestors().skip(1));
    Ok(folders
        .map(|folder| folder.join(PLAN))
        .find(|plan| plan.is_file()))
}

pub fn path_option(name: &str, path: &Path) -> Result<String> {
    let path = path::absolute(path)?;
    let text = path.to_str().filter(|text| !text.contains(';'));
    let text = text.with_context(|| {
        format!(
            "{name}={}: the plugin takes only UTF-8 paths without a ';'",
            path.display()
        )
    })?;
    Ok(format!("{name}={text}"))
}

/// The user's options, checked.
pub fn stated_options(line: &CommandLine) -> Result<(String, Settings)> {
    let mut settings = Settings::from_environment().map_err(Error::msg)?;
    let mut texts = Vec::from_iter(env::var(options::VARIABLE));
    for text in line.all(Key::PluginOptions) {
        settings
            .apply(text)
            .map_err(Error::msg)
            .context("--options")?;
        texts.push(text.into());
    }
    if let Some(plan) = line.last(Key::Plan) {
        texts.push(path_option("plan", plan.as_ref())?);
        settings.options.plan = Some(plan.into());
    }
    Ok((texts.join(";"), settings))
}

impl Plugin {
    /// Reads the files that the plugin will, so that a mistake in one is not taken for clang's.
    pub fn new(build: &Build, file: &File) -> Result<Plugin> {
        let line = &build.line;
        let (stated, settings) = stated_options(line)?;
        let mut derived = Vec::new();
        let mut plan = settings.options.plan.clone();
        if let Some(named) = &plan {
            Plan::read(named)?;
        } else if let Some(found) = find_plan(file.source)?.filter(|_| !line.has(Key::NoPlan)) {
            Plan::read(&found)
                .map_err(|cause| Error::msg(format!("{cause}\n--no-plan ignores this file.")))?;
            derived.push(path_option("plan", &found)?);
            plan = Some(found);
        }
        if let Some(facts) = &settings.options.facts {
            FactsFile::read(facts).map_err(Error::msg)?;
        }
        if line.has(Key::Restrict) {
            derived.push("assume-noalias".into());
        }
        let (most, flags) = assemble::split_register_limit(assemble::ptxas_flags(line));
        derived.extend(most.map(|most| format!("max-registers={most}")));
        for flag in flags {
            ensure!(
                !flag.contains(';'),
                "-Xptxas {flag}: the plugin takes no flag with a ';'"
            );
            derived.push(format!("ptxas-flag={flag}"));
        }
        derived.extend(
            clang::llvm_flags(line)
                .iter()
                .map(|flag| format!("llvm-flag={flag}")),
        );
        let says_where = options::items(&stated).any(|(name, _)| name == "save");
        let mut save = settings.save.clone();
        if let Some(folder) = file.home.as_ref().filter(|_| !says_where) {
            let folder = path::absolute(folder.join(SAVE_FOLDER))?;
            derived.push(path_option("save", &folder)?);
            save = Some(folder);
        }
        Ok(Plugin {
            library: tools::plugin()?,
            stated,
            settings,
            derived,
            plan,
            save,
        })
    }

    /// Overrides where the plugin saves modules.
    pub fn save_in(&mut self, folder: &Path) -> Result<()> {
        self.stated = format!("{};{}", self.stated, path_option("save", folder)?);
        Ok(())
    }

    /// Whether the user has left it to the driver when ptxas is asked.
    pub fn may_ask_ptxas(&self) -> bool {
        self.settings.ptxas == Ptxas::Unstated
    }

    pub fn has_facts(&self) -> bool {
        self.settings.options.facts.is_some()
    }

    /// The files besides the source that decide what the kernels become.
    pub fn inputs(&self) -> Result<Vec<PathBuf>> {
        let folder = self.save.as_ref().filter(|folder| folder.is_dir());
        let stamp = folder.map(|folder| folder.join(TUNED_STAMP));
        if let Some(stamp) = stamp.as_ref().filter(|stamp| !stamp.exists()) {
            // Older than every object, so that it rebuilds none by being made.
            let long_ago = UNIX_EPOCH + Duration::from_secs(1 << 30);
            let create = || fs::File::create(stamp)?.set_modified(long_ago);
            create().with_context(|| format!("cannot write {}", stamp.display()))?;
        }
        let (library, facts) = (Some(self.library.clone()), &self.settings.options.facts);
        let files = [&library, &self.plan, facts, &stamp];
        Ok(files.into_iter().flatten().cloned().collect())
    }

    /// clang's flags. They hold what `PTX_LOAD_OPT` does, so clang must not see that too.
    pub fn flags(&self, ptxas: Option<&Path>, facts: Option<&Path>) -> Result<[String; 4]> {
        let mut options = self.derived.clone();
        options.extend(ptxas.map(|path| path_option("ptxas", path)).transpose()?);
        options.extend(facts.map(|path| path_option("facts", path)).transpose()?);
        options.extend((!self.stated.is_empty()).then(|| self.stated.clone()));
        let library = self.library.display();
        Ok([
            // This loads it early enough for -mllvm to know its option.
            format!("-fplugin={library}"),
            format!("-fpass-plugin={library}"),
            "-mllvm".into(),
            format!("-ptx-load-opt={}", options.join(";")),
        ])
    }
}
