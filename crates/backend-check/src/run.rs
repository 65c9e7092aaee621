//! Assembles a folder's batches on all cores, and compares their results on the GPU.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;

use anyhow::{Result, ensure};
use ptx_load_opt_gpu::{self as gpu, Arena, Error, Gpu, Module};
use rayon::prelude::*;

use crate::batch::{self, Batch, Variant};
use crate::generate::Number;
use crate::launches::{self, LAUNCHES, Launch};
use crate::results::{Fault, Results};
use crate::tools::{Assembled, Toolkit};

/// How many assembled batches may wait for the GPU.
const WAITING: usize = 16;

pub(crate) fn run(folder: &Path, toolkit: &Toolkit) -> Result<Results> {
    let files = batch::list(folder)?;
    toolkit.program("ptxas")?;
    let gpu = Gpu::open()?;
    let arch = gpu.card().arch.as_str();
    println!("on {} ({arch})", gpu.card().name);
    let assemble = |path: &PathBuf| {
        let batch = Batch::load(path)?;
        let builds = batch.builds.par_iter();
        let cubins: Vec<_> = builds
            .map(|build| toolkit.assemble(&build.ptx, arch, &[]))
            .collect();
        anyhow::Ok((batch, cubins))
    };
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(WAITING);
        scope.spawn(|| {
            let files = files.iter().par_bridge();
            files.try_for_each_with(sender, |sender, path| sender.send(assemble(path)).ok())
        });
        let (mut memories, mut all) = (BTreeMap::new(), Results::default());
        for (done, assembled) in receiver.into_iter().enumerate() {
            let (batch, cubins) = assembled?;
            let mut trial = Trial { batch: &batch, results: Results::of(&batch) };
            let outcome = trial.all_kernels(&gpu, cubins, &mut memories);
            all = all.merge(trial.results);
            match outcome {
                Err(Error::Fault { .. }) => {
                    let left = files.len() - done;
                    println!("a kernel faulted, after which CUDA runs no other; {left} files are unfinished");
                    break;
                }
                other => other?,
            }
        }
        Ok(all)
    })
    .and_then(|results: Results| {
        ensure!(results.comparisons > 0 || !results.passed(), "no kernel ran");
        Ok(results)
    })
}

struct Memory<'a> {
    arena: Arena<'a>,
    initial: Vec<u8>,
}

struct Trial<'a> {
    batch: &'a Batch,
    results: Results,
}

impl Trial<'_> {
    fn all_kernels<'g>(
        &mut self,
        gpu: &'g Gpu,
        cubins: Vec<Result<Assembled>>,
        memories: &mut BTreeMap<Number, Memory<'g>>,
    ) -> gpu::Result<()> {
        let batch = self.batch;
        let modules: Vec<Result<Module>> = (batch.builds.iter().zip(cubins))
            .map(|(build, assembled)| Ok(gpu.load_cubin(&build.ptx, &assembled?.cubin)?))
            .collect();
        for (index, kernel) in batch.kernels.iter().enumerate() {
            let mut builds = Vec::new();
            for build in [0].into_iter().chain(batch.new_builds(index)) {
                match &modules[build] {
                    Ok(module) => match module.kernel(&kernel.name())? {
                        Some(loaded) => builds.push((build, loaded)),
                        None => self.record(index, build, Fault::Broken, "it is not in the PTX"),
                    },
                    Err(error) => self.record(
                        index,
                        build,
                        Fault::Broken,
                        &format!("in its file: {error:#}"),
                    ),
                }
            }
            let memory = match memories.entry(kernel.storage) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let initial = launches::memory(kernel.storage);
                    entry.insert(Memory {
                        arena: Arena::new(gpu, &initial)?,
                        initial,
                    })
                }
            };
            if let [(0, stock), others @ ..] = &builds[..] {
                self.compare(index, stock, others.to_vec(), memory)?;
            }
        }
        Ok(())
    }

    fn record(&mut self, kernel: usize, build: usize, fault: Fault, detail: &str) {
        self.results
            .record(self.batch, kernel, build, fault, detail);
    }

    /// Whether the build ran to its end.
    fn launch(
        &mut self,
        (index, build): (usize, usize),
        kernel: &gpu::Kernel,
        launch: &Launch,
        arena: &Arena,
    ) -> gpu::Result<bool> {
        let arguments = launch.arguments(self.batch.kernels[index].storage);
        let Err(error) = arena.run(kernel, launch.blocks(), launch.threads, &arguments) else {
            return Ok(true);
        };
        self.record(index, build, Fault::Broken, &format!("{launch}: {error}"));
        if matches!(error, Error::Launch(_)) {
            Ok(false)
        } else {
            Err(error)
        }
    }

    /// A build is dropped at its first difference.
    fn compare(
        &mut self,
        index: usize,
        stock: &gpu::Kernel,
        mut others: Vec<(usize, gpu::Kernel)>,
        memory: &Memory,
    ) -> gpu::Result<()> {
        let (kernel, arena) = (&self.batch.kernels[index], &memory.arena);
        for (build, other) in &others {
            let (had, has) = (
                stock.resources.max_block_threads,
                other.resources.max_block_threads,
            );
            if has < had {
                let detail = format!("the largest block has {has} threads, and stock's {had}");
                self.record(index, *build, Fault::SmallerBlock, &detail);
            }
        }
        for (position, launch) in LAUNCHES.iter().enumerate() {
            if others.is_empty() || (launch.is_in_place && !kernel.may_run_in_place) {
                continue;
            }
            if !self.launch((index, 0), stock, launch, arena)? {
                break;
            }
            arena.accept()?;
            if position == 0
                && let Some(flaw) = memory.flaw(kernel.storage)?
            {
                self.record(index, 0, Fault::PoorKernel, &format!("{launch}: {flaw}"));
            }
            let mut agreeing = Vec::new();
            for (build, other) in others {
                if self.batch.builds[build].variant == Variant::Assume
                    && !launch.is_aligned_and_apart()
                {
                    agreeing.push((build, other));
                } else if self.launch((index, build), &other, launch, arena)? {
                    self.results.comparisons += 1;
                    let Some(byte) = arena.first_difference()? else {
                        agreeing.push((build, other));
                        continue;
                    };
                    self.launch((index, 0), stock, launch, arena)?;
                    if arena.first_difference()?.is_some() {
                        self.record(
                            index,
                            0,
                            Fault::PoorKernel,
                            &format!("{launch}: it differs from itself"),
                        );
                        return Ok(());
                    }
                    let detail = format!(
                        "{launch}: {} differs",
                        launch.element_at(kernel.storage, byte)
                    );
                    self.record(index, build, Fault::OtherBits, &detail);
                }
            }
            others = agreeing;
        }
        Ok(())
    }
}

impl Memory<'_> {
    /// Why the last launch's results could hide a difference, if they could.
    fn flaw(&self, number: Number) -> gpu::Result<Option<&'static str>> {
        let outputs = self.arena.read(launches::outputs(number))?;
        Ok(if self.initial.starts_with(&outputs) {
            Some("it writes nothing new")
        } else if !outputs
            .chunks(number.scalar_bytes())
            .all(|scalar| number.is_finite(scalar))
        {
            Some("a result is not finite")
        } else {
            None
        })
    }
}
