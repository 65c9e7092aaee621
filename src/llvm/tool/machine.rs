//! The NVPTX back end, set up as `llc` sets it up.

use std::ffi::{c_char, c_int};
use std::mem::ManuallyDrop;
use std::ptr::null_mut;
use std::sync::Once;

use super::unit::take_buffer;
use super::{Unit, take_message};
use crate::llvm::sys::core::LLVMSetTarget;
use crate::llvm::sys::prelude::LLVMModuleRef;
use crate::llvm::sys::target::*;
use crate::llvm::sys::target_machine::*;
use crate::llvm::{Module, c_string};

const TRIPLE: &str = "nvptx64-nvidia-cuda";

unsafe extern "C" {
    fn ptxopt_knows_chip(machine: LLVMTargetMachineRef, name: *const c_char) -> bool;
    fn ptxopt_machine_level(machine: LLVMTargetMachineRef) -> c_int;
    fn ptxopt_forget_annotations(machine: LLVMTargetMachineRef, module: LLVMModuleRef);
    fn ptxopt_machine_fusion(machine: LLVMTargetMachineRef) -> c_int;
    fn ptxopt_set_machine_fusion(machine: LLVMTargetMachineRef, fusion: c_int);
    fn ptxopt_copy_options(to: LLVMTargetMachineRef, from: LLVMTargetMachineRef);
}

pub struct Machine(pub(in crate::llvm) LLVMTargetMachineRef);

impl Machine {
    /// `triple` is a 64-bit NVPTX one or empty, and `chip` one of [`Machine::chips`] or empty.
    /// The level is `llc`'s default, or with `is_aggressive` that of `clang -O3`.
    pub fn new(
        triple: &str,
        chip: &str,
        features: &str,
        is_aggressive: bool,
    ) -> Result<Machine, String> {
        Machine::at_level(triple, chip, features, if is_aggressive { 3 } else { 2 })
    }

    /// # Safety
    /// `raw` is null, or outlives the result.
    pub(in crate::llvm) unsafe fn borrowed(
        raw: LLVMTargetMachineRef,
    ) -> Option<ManuallyDrop<Machine>> {
        (!raw.is_null()).then(|| ManuallyDrop::new(Machine(raw)))
    }

    /// A machine for this chip, with the level and the options of `model`. `opt` has no level, and
    /// then gets `llc`'s default.
    pub(crate) fn like(
        model: Option<&Machine>,
        triple: &str,
        chip: &str,
        features: &str,
    ) -> Result<Machine, String> {
        let level = model.map(Machine::level).filter(|&level| level > 0);
        let machine = Machine::at_level(triple, chip, features, level.unwrap_or(2))?;
        if let Some(model) = model {
            unsafe { ptxopt_copy_options(machine.0, model.0) }
        }
        Ok(machine)
    }

    /// As after `-O`.
    pub(crate) fn level(&self) -> i32 {
        unsafe { ptxopt_machine_level(self.0) }
    }

    /// As LLVM numbers the settings of `-fp-contract`.
    pub(crate) fn fusion(&self) -> i32 {
        unsafe { ptxopt_machine_fusion(self.0) }
    }

    pub(crate) fn set_fusion(&self, fusion: i32) {
        unsafe { ptxopt_set_machine_fusion(self.0, fusion) }
    }

    /// The chip and the features; each may be empty.
    pub(crate) fn subtarget(&self) -> (String, String) {
        unsafe {
            let chip = take_message(LLVMGetTargetMachineCPU(self.0));
            (
                chip,
                take_message(LLVMGetTargetMachineFeatureString(self.0)),
            )
        }
    }

    pub(crate) fn at_level(
        triple: &str,
        chip: &str,
        features: &str,
        level: i32,
    ) -> Result<Machine, String> {
        static START: Once = Once::new();
        START.call_once(|| unsafe {
            LLVMInitializeNVPTXTargetInfo();
            LLVMInitializeNVPTXTarget();
            LLVMInitializeNVPTXTargetMC();
            LLVMInitializeNVPTXAsmPrinter();
        });
        let triple = c_string(if triple.is_empty() { TRIPLE } else { triple });
        let level = match level {
            1 => LLVMCodeGenOptLevel::LLVMCodeGenLevelLess,
            2 => LLVMCodeGenOptLevel::LLVMCodeGenLevelDefault,
            _ => LLVMCodeGenOptLevel::LLVMCodeGenLevelAggressive,
        };
        let (mut target, mut error) = (null_mut(), null_mut());
        unsafe {
            if LLVMGetTargetFromTriple(triple.as_ptr(), &mut target, &mut error) != 0 {
                return Err(take_message(error));
            }
            let machine = LLVMCreateTargetMachine(
                target,
                triple.as_ptr(),
                c_string(chip).as_ptr(),
                c_string(features).as_ptr(),
                level,
                LLVMRelocMode::LLVMRelocDefault,
                LLVMCodeModel::LLVMCodeModelDefault,
            );
            LLVMSetTargetMachineAsmVerbosity(machine, 1);
            Ok(Machine(machine))
        }
    }

    /// The GPUs that this LLVM compiles for, oldest first.
    pub fn chips() -> Result<Vec<String>, String> {
        let machine = Machine::new("", "", "", false)?;
        let names = (20..200).flat_map(|sm| ["", "a", "f"].map(|kind| format!("sm_{sm}{kind}")));
        Ok(names
            .filter(|name| unsafe { ptxopt_knows_chip(machine.0, c_string(name).as_ptr()) })
            .collect())
    }

    /// Gives a module this machine's triple and data layout.
    pub fn adopt(&self, unit: &Unit) {
        unsafe {
            let triple = take_message(LLVMGetTargetMachineTriple(self.0));
            LLVMSetTarget(unit.module().0, c_string(&triple).as_ptr());
            let layout = LLVMCreateTargetDataLayout(self.0);
            LLVMSetModuleDataLayout(unit.module().0, layout);
            LLVMDisposeTargetData(layout);
        }
    }

    /// Makes LLVM read `!nvvm.annotations` anew. Once any pass has asked, it would otherwise miss
    /// those added later, and take this module's for those of the next one at the same address.
    pub(crate) fn forget_annotations(&self, module: Module) {
        unsafe { ptxopt_forget_annotations(self.0, module.0) }
    }

    /// Code generation changes the IR, so the module is used up.
    pub fn ptx(&self, unit: Unit) -> Result<String, String> {
        let (mut error, mut buffer) = (null_mut(), null_mut());
        let (module, kind) = (unit.module().0, LLVMCodeGenFileType::LLVMAssemblyFile);
        let bytes = unsafe {
            if LLVMTargetMachineEmitToMemoryBuffer(self.0, module, kind, &mut error, &mut buffer)
                != 0
            {
                return Err(take_message(error));
            }
            take_buffer(buffer)
        };
        unit.take_errors()?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        unsafe { LLVMDisposeTargetMachine(self.0) }
    }
}
