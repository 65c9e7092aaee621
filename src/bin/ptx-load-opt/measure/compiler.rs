//! Fills a store from saved modules.

use std::collections::BTreeMap;
use std::path::{self, Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Error, Result, ensure};
use ptx_load_opt::saved::{EXTENSION, Saved};
use ptx_load_opt_measure::{Compiler, Entry, RunOptions, Store};
use ptx_load_opt_timer::{Folder, patterns, progress_bar};
use walkdir::WalkDir;

use super::BuildOptions;
use super::worker::{Job, Task};
use crate::{names, parallel};

pub struct Builder<'a> {
    pub store: &'a Store,
    options: &'a BuildOptions,
    run: &'a RunOptions,
    /// Those under `--modules`, by the name of their file.
    modules: BTreeMap<PathBuf, PathBuf>,
    fingerprint: String,
}

/// Other tools have files of this extension too.
fn is_saved_module(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_hash = |text: &str| text.len() == 16 && u64::from_str_radix(text, 16).is_ok();
    path.extension().is_some_and(|it| it == EXTENSION)
        && stem.rsplit('-').next().is_some_and(is_hash)
}

impl<'a> Builder<'a> {
    pub fn new(store: &'a Store, options: &'a BuildOptions, run: &'a RunOptions) -> Result<Self> {
        let mut folders = options.modules.clone();
        folders.extend((folders.is_empty() && options.build_only).then(|| ".".into()));
        let mut modules = BTreeMap::new();
        for folder in &folders {
            let before = modules.len();
            fs::metadata(folder).with_context(|| format!("cannot read {}", folder.display()))?;
            for file in WalkDir::new(path::absolute(folder)?).into_iter().flatten() {
                if is_saved_module(file.path()) {
                    modules.insert(file.file_name().into(), file.into_path());
                }
            }
            ensure!(
                modules.len() > before || before > 0,
                "there is no saved module under {}. Build with `ptx-load-opt nvcc`, or give the \
                 plugin the option save=DIR; name another place with --modules",
                folder.display()
            );
        }
        let this_program = env::current_exe().and_then(fs::read).unwrap_or_default();
        Ok(Builder {
            store,
            options,
            run,
            modules,
            fingerprint: Folder::digest((this_program, &options.ptxas)),
        })
    }

    pub fn job(&self, module: &Path, symbol: &str, task: Task) -> Job {
        Job {
            module: module.to_owned(),
            symbol: symbol.to_owned(),
            store: self.store.path().to_owned(),
            ptxas: self.options.ptxas.clone(),
            task,
        }
    }

    /// The results of `work` for each item, in their order.
    pub fn in_parallel<T: Sync, R: Send>(
        &self,
        task: &'static str,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        let bar = (!self.run.quiet).then(|| progress_bar(task, items.len()));
        parallel::map(items, self.options.jobs, |item| {
            let result = work(item);
            bar.iter().for_each(|bar| bar.inc(1));
            result
        })
    }

    /// For every kernel of every module that `--kernel` lets through.
    pub fn all_entries(&self) -> Result<Vec<Entry>> {
        let mut kernels = Vec::new();
        for module in self.modules.values() {
            let read = || anyhow::Ok(Saved::read(module).map_err(Error::msg)?.kernels()?);
            // The folder also holds what earlier builds left, perhaps with other tools.
            let found = read().inspect_err(|error| eprintln!("warning: {error:#}"));
            kernels.extend(found.into_iter().flatten().map(|it| (module, it.symbol)));
        }
        let chosen = &self.run.kernel;
        kernels.retain(|(_, symbol)| patterns::any(chosen, symbol, &names::short(symbol)));
        ensure!(!kernels.is_empty(), "the saved modules have no such kernel");
        let entries = self.in_parallel("Building stock kernels", &kernels, |(module, symbol)| {
            self.entry(module, &names::in_ptx(symbol))
                .with_context(|| names::short(symbol))
        });
        if entries.iter().all(Result::is_err) {
            return entries.into_iter().collect();
        }
        let warn = |error: &Error| eprintln!("warning: {error:#}");
        let entries = entries.into_iter();
        Ok(entries.filter_map(|it| it.inspect_err(warn).ok()).collect())
    }
}

impl Compiler for Builder<'_> {
    fn entry(&self, module: &Path, symbol: &str) -> Result<Entry> {
        let moved = (module.file_name()).and_then(|name| self.modules.get(Path::new(name)));
        let module = moved.map_or(module, PathBuf::as_path);
        let known = self.store.entry(&Store::key(module, symbol))?;
        if let Some(known) = known.filter(|known| known.compiler == self.fingerprint) {
            let module = module.to_owned();
            return Ok(Entry { module, ..known });
        }
        ensure!(
            module.is_file(),
            "its saved module {} is gone; build again, or say where it is with --modules",
            module.display()
        );
        let compiler = self.fingerprint.clone();
        let entry = self.job(module, symbol, Task::Entry { compiler }).run()?;
        self.store.save_entry(&entry)?;
        Ok(entry)
    }
}
