//! Describes each kernel of one file, from its code with and without the plugin.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::Result;
use ptx_load_opt::Record;
use ptx_load_opt::analysis::given::Slot;
use ptx_load_opt::llvm::Definition;
use ptx_load_opt::llvm::tool::{Unit, demangle};

use super::loads::{Load, Ptx, code_of};
use super::schema::{Count, Kernel, Loads, Pointer, Registers};
use super::{labels, notes, reasons};
use crate::names;

/// The registers of each kernel by its name in the PTX, before and after.
pub type RegisterCounts = [HashMap<String, i64>; 2];

/// What the build makes of a file.
pub struct Build<'a> {
    pub file: &'a Path,
    pub arch: &'a str,
    pub kernels: &'a [ptx_load_opt::Kernel],
    /// The PTX without the plugin, and with it.
    pub stock: &'a str,
    pub ptx: &'a str,
    pub registers: Option<RegisterCounts>,
    pub launch_remarks: &'a [Record],
    pub definitions: &'a HashMap<String, Definition>,
}

/// One run of the optimizer, with what it said.
pub struct Explanation {
    pub kernels: Vec<ptx_load_opt::Kernel>,
    pub stock: Unit,
    pub optimized: Unit,
    pub remarks: Vec<Record>,
    pub ptx: String,
}

pub fn slot(pointer: &ptx_load_opt::Pointer) -> Slot {
    Slot {
        parameter: pointer.parameter,
        offset: pointer.offset.unwrap_or(0),
    }
}

fn count(loads: &[Load], is_counted: impl Fn(&Load) -> bool) -> Vec<Count> {
    let mut counts = BTreeMap::new();
    for load in loads.iter().filter(|load| is_counted(load)) {
        *counts.entry(load.form.clone()).or_insert(0) += 1;
    }
    let counts = counts.into_iter().rev();
    counts.map(|(form, count)| Count { form, count }).collect()
}

impl Build<'_> {
    /// `annotated` has the source's lines and names. `plain` is of the very module that was built.
    pub fn describe(
        &self,
        annotated: Option<Explanation>,
        plain: impl FnOnce() -> Result<Explanation>,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Kernel>> {
        let entries = Vec::from_iter(self.kernels.iter().map(|it| names::in_ptx(&it.symbol)));
        let other = annotated.as_ref().map_or("", |it| &it.ptx);
        let code = [self.stock, self.ptx, other].map(code_of);
        let [stock, built, other] = code.each_ref().map(|code| Ptx::parse(code));
        let agrees = |(kernel, entry): (&ptx_load_opt::Kernel, _)| {
            let slots = Vec::from_iter(kernel.pointers.iter().map(slot));
            let [own, other] = [&built, &other].map(|ptx| {
                let mut loads = ptx.loads(String::as_str(entry), &slots);
                loads.sort();
                loads
            });
            let mut known = annotated.iter().flat_map(|it| &it.kernels);
            own == other && known.any(|it| it.symbol == kernel.symbol)
        };
        let agreeing = Vec::from_iter(self.kernels.iter().zip(&entries).map(agrees));
        let plain = agreeing.contains(&false).then(plain).transpose()?;

        let mut kernels = Vec::new();
        for ((kernel, entry), agrees) in self.kernels.iter().zip(&entries).zip(agreeing) {
            let explanation = annotated.as_ref().filter(|_| agrees).or(plain.as_ref());
            let explanation = explanation.expect("there is a plain one unless all agree");
            let kernel = self.kernel(kernel, entry, [&stock, &built], explanation);
            if !agrees && annotated.is_some() {
                warnings.push(format!(
                    "{} gets other loads with the source's lines and names, so its remarks lack them",
                    kernel.label
                ));
            }
            kernels.push(kernel);
        }
        Ok(kernels)
    }

    fn kernel<'p>(
        &self,
        built: &ptx_load_opt::Kernel,
        entry: &'p str,
        code: [&Ptx<'p>; 2],
        explanation: &Explanation,
    ) -> Kernel {
        let symbol = &built.symbol;
        let named = explanation.kernels.iter().find(|it| it.symbol == *symbol);
        let pointers = &named.unwrap_or(built).pointers;
        let slots = Vec::from_iter(pointers.iter().map(slot));
        let [before, after] = code.map(|ptx| ptx.loads(entry, &slots));
        let loads = |is_counted: &dyn Fn(&Load) -> bool| Loads {
            before: count(&before, is_counted),
            after: count(&after, is_counted),
        };
        let describe = |pointer: &ptx_load_opt::Pointer| Pointer {
            name: pointer.name.clone(),
            plan_key: pointer.key(),
            access: pointer.access.to_string(),
            loads: loads(&|load| load.through.contains(&slot(pointer))),
        };
        let registers = |[before, after]: &RegisterCounts| {
            Some(Registers {
                before: *before.get(entry)?,
                after: *after.get(entry)?,
            })
        };
        let definition = self.definitions.get(symbol).cloned().unwrap_or_default();
        let mut kernel = Kernel {
            symbol: symbol.clone(),
            name: demangle(symbol),
            label: labels::of(symbol, definition.lambda.as_ref()),
            file: self.file.to_owned(),
            location: definition.lambda.or(definition.location).map(Into::into),
            arch: self.arch.to_owned(),
            changed: code[0].instructions(entry) != code[1].instructions(entry),
            registers: self.registers.as_ref().and_then(registers),
            microseconds: None,
            share: None,
            reason: None,
            loads: loads(&|_| true),
            pointers: pointers.iter().map(describe).collect(),
            other_loads: loads(&|load| load.through.is_empty()),
            remarks: Vec::new(),
        };
        // MLIR's tools get the input that way.
        for at in kernel.location.iter_mut().filter(|at| at.file == "<stdin>") {
            at.file = self.file.display().to_string();
        }
        kernel.remarks = notes::of(&kernel, pointers, self.launch_remarks, explanation);
        kernel.reason = reasons::main(&kernel.remarks);
        kernel
    }
}
