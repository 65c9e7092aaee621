//! Builds candidates. One run of the optimizer makes one candidate for every kernel; each kernel
//! then gets PTX of its own, unless its IR is that of an earlier candidate.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::Result;
use ptx_load_opt::options::Settings;
use ptx_load_opt::{Output, Plan, Pointer};
use ptx_load_opt_timer::{
    Budget, Candidate, Folder, Kernel, Manifest, Measured, Record, judge, progress_bar,
};

use super::choices::Choices;
use super::search::{self, Search, Tried};
use crate::program::Program;

/// LLVM recurses deeply, and expects a main thread's stack.
const STACK_BYTES: usize = 8 << 20;
/// How many runs of the optimizer each thread makes between two saves.
const RUNS_PER_SAVE: usize = 8;

/// A kernel to tune.
pub struct Subject {
    /// Its name in the IR.
    pub symbol: String,
    pub pointers: Vec<Pointer>,
}

/// Choices for some subjects, by their position.
type Run<'a> = Vec<(usize, &'a Choices)>;

pub struct Builder<'a> {
    pub program: &'a Program,
    pub settings: &'a Settings,
    pub folder: &'a Folder,
    /// In the order of the manifest's kernels.
    pub subjects: &'a [Subject],
    /// Every kernel of the module.
    pub symbols: &'a [String],
    pub jobs: usize,
    /// From the digest of a kernel's IR to the name of its PTX.
    pub compiled: Mutex<HashMap<String, String>>,
}

/// The choices that a search goes on from.
pub fn best_choices(kernel: &Kernel, measured: &Measured) -> Result<Choices> {
    let chosen = measured
        .record(kernel)
        .map(|record| judge::chosen(kernel, record));
    chosen
        .filter(|chosen| chosen.complexity > 0)
        .map_or(Ok(Choices::default()), |chosen| {
            Choices::parse(&chosen.entry)
        })
}

pub fn tried(kernel: &Kernel, record: Option<&Record>) -> Result<Vec<Tried>> {
    let tried = |candidate: &Candidate| {
        Ok(Tried {
            choices: Choices::parse(&candidate.entry)?,
            ptx: candidate.ptx.clone(),
            speed_up: record.and_then(|record| record.screened.get(&candidate.ptx).copied()),
        })
    };
    kernel.candidates.iter().map(tried).collect()
}

impl Subject {
    pub fn candidate(&self, choices: &Choices, ptx: String) -> Candidate {
        let own = choices.of(None).into_iter();
        let mut settings = Vec::from_iter(own.map(|(key, value)| format!("{key}={value}")));
        for pointer in &self.pointers {
            let prefix = pointer.name.trim_start_matches("argument ");
            let spell = |(key, value)| format!("{prefix}.{key}={value}").replace('"', "");
            settings.extend(choices.of(Some(pointer.key())).into_iter().map(spell));
        }
        let (summary, complexity) = match settings.len() {
            _ if *choices == Choices::stock() => ("stock".to_owned(), 0),
            0 => ("default".to_owned(), 1),
            count => (settings.join(" "), count + 1),
        };
        Candidate {
            entry: choices.entry(&self.symbol),
            summary,
            complexity,
            ptx,
        }
    }

    fn proposals(
        &self,
        kernel: &Kernel,
        measured: &Measured,
        best: &Choices,
    ) -> Result<Vec<Choices>> {
        let record = measured.record(kernel);
        if record.is_some_and(|record| record.unchecked.is_some()) {
            return Ok(Vec::new());
        }
        Ok(Search {
            pointers: &self.pointers,
            tried: &tried(kernel, record)?,
            deepest: search::deepest(None),
            best,
        }
        .proposals())
    }
}

impl Builder<'_> {
    /// Builds what the search proposes from each kernel's `best`. Returns whether that was all
    /// built within the budget.
    pub fn extend(
        &self,
        manifest: &mut Manifest,
        best: &[Choices],
        budget: Budget,
    ) -> Result<bool> {
        let measured = self.folder.measured()?;
        loop {
            let proposals = (self.subjects.iter().zip(&manifest.kernels).zip(best))
                .map(|((subject, kernel), best)| subject.proposals(kernel, &measured, best))
                .collect::<Result<Vec<_>>>()?;
            let run = |turn: usize| -> Run {
                let own = proposals.iter().map(|own| own.get(turn));
                own.enumerate()
                    .filter_map(|(position, choices)| Some((position, choices?)))
                    .collect()
            };
            let runs: Vec<Run> = (0..).map(run).take_while(|run| !run.is_empty()).collect();
            if runs.is_empty() {
                return Ok(true);
            }
            let bar = progress_bar("Building candidates", runs.iter().map(Vec::len).sum());
            for runs in runs.chunks(self.jobs * RUNS_PER_SAVE) {
                let built = self.in_parallel(runs, budget, &|count| bar.inc(count as u64))?;
                for (run, candidates) in runs.iter().zip(built) {
                    for (&(position, _), candidate) in run.iter().zip(candidates) {
                        manifest.kernels[position].candidates.push(candidate);
                    }
                }
                self.folder.save_manifest(manifest)?;
                if budget.is_spent() {
                    return Ok(false);
                }
            }
        }
    }

    /// The candidates of each run that started within the budget.
    fn in_parallel(
        &self,
        runs: &[Run],
        budget: Budget,
        advance: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<Vec<Candidate>>> {
        let next = AtomicUsize::new(0);
        let work = || {
            let mut done = Vec::new();
            while !budget.is_spent() {
                let turn = next.fetch_add(1, Ordering::Relaxed);
                let Some(run) = runs.get(turn) else { break };
                done.push((turn, self.build(run)));
                advance(run.len());
            }
            done
        };
        let mut done = thread::scope(|scope| {
            let start = |_| {
                thread::Builder::new()
                    .stack_size(STACK_BYTES)
                    .spawn_scoped(scope, work)
            };
            let workers = (0..self.jobs.min(runs.len()))
                .map(start)
                .collect::<Result<Vec<_>, _>>()?;
            let finish = |worker: thread::ScopedJoinHandle<_>| {
                worker.join().expect("a panic ends the process")
            };
            anyhow::Ok(workers.into_iter().flat_map(finish).collect::<Vec<_>>())
        })?;
        done.sort_by_key(|(turn, _)| *turn);
        done.into_iter().map(|(_, candidates)| candidates).collect()
    }

    /// One candidate for each entry of `run`.
    pub fn build(&self, run: &[(usize, &Choices)]) -> Result<Vec<Candidate>> {
        let (stock, mut plan) = (Choices::stock(), Plan::default().to_string());
        for symbol in self.symbols {
            let mut entries = run.iter();
            let own = entries.find(|(position, _)| self.subjects[*position].symbol == *symbol);
            plan += &own.map_or(&stock, |(_, choices)| choices).entry(symbol);
        }
        let output = self.program.optimize(self.settings, Some(&plan.parse()?))?;
        self.split(&output, run)
    }

    /// Each kernel as it is without the optimizer, to check all other candidates against.
    pub fn stock(&self) -> Result<Vec<Candidate>> {
        self.split(&self.program.stock()?, &self.for_all(&Choices::stock()))
    }

    pub fn for_all<'c>(&self, choices: &'c Choices) -> Run<'c> {
        (0..self.subjects.len())
            .map(|position| (position, choices))
            .collect()
    }

    fn split(&self, output: &Output, run: &[(usize, &Choices)]) -> Result<Vec<Candidate>> {
        let mut candidates = Vec::new();
        for &(position, choices) in run {
            let subject = &self.subjects[position];
            let alone = output.extract(&subject.symbol)?;
            let digest = Folder::digest(alone.ir());
            let compiled = || self.compiled.lock().expect("a panic ends the process");
            let known = compiled().get(&digest).cloned();
            let ptx = match known {
                Some(ptx) => ptx,
                None => self
                    .folder
                    .add_ptx(&without_comments(&self.program.ptx(alone)?))?,
            };
            compiled().insert(digest, ptx.clone());
            candidates.push(subject.candidate(choices, ptx));
        }
        Ok(candidates)
    }
}

/// Comments name blocks, and would make the same code look different.
pub fn without_comments(ptx: &str) -> String {
    let lines = ptx.lines().filter_map(|line| match line.contains('"') {
        true => Some(line),
        false => line
            .split("//")
            .next()
            .map(str::trim_end)
            .filter(|code| !code.is_empty()),
    });
    lines.flat_map(|line| [line, "\n"]).collect()
}
