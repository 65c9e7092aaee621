//! LLVM's analyses and passes, for one function at a time.

use std::ptr::null_mut;

use super::ffi::{self, Opaque};
use super::tool::Machine;
use super::{Block, Function, MAJOR, Module, Value, c_string};

/// Owns the analysis managers for one run of the plugin. By default they know no target.
pub struct Workspace {
    built: Opaque,
    managers: Opaque,
    target: Option<(Machine, Module)>,
}

/// Analyses of one function. They are dropped with this object, so change the function's
/// control flow only after that.
pub struct Analyses<'w> {
    workspace: &'w Workspace,
    pub function: Function,
}

/// A natural loop, valid as long as the [`Analyses`] that found it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Loop(Opaque);

impl Default for Workspace {
    fn default() -> Workspace {
        Workspace::new(None)
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        unsafe { ffi::ptxopt_workspace_free(self.built) }
        // Before LLVM 21 kernels and their bounds are annotations. The host's passes or these
        // analyses have asked for them, and the back end must see the bounds added since.
        if let Some((machine, module)) = self.target.as_ref().filter(|_| MAJOR < 21) {
            machine.forget_annotations(*module);
        }
    }
}

impl Workspace {
    fn new(target: Option<(Machine, Module)>) -> Workspace {
        let mut managers = null_mut();
        let machine = target.as_ref().map_or(null_mut(), |(machine, _)| machine.0);
        let built = unsafe { ffi::ptxopt_workspace_new(machine, &mut managers) };
        Workspace {
            built,
            managers,
            target,
        }
    }

    /// For the functions of a module, which must outlive it. Its analyses and passes know the
    /// host's machine or, if there is none, the module's triple.
    pub(crate) fn for_module(module: Module, host: Option<&Machine>) -> Workspace {
        let (chip, features) = host.map(Machine::subtarget).unwrap_or_default();
        let machine = Machine::like(host, &module.triple(), &chip, &features);
        Workspace::new(machine.ok().map(|machine| (machine, module)))
    }

    pub fn analyze(&self, function: Function) -> Analyses<'_> {
        assert!(!function.is_declaration());
        Analyses {
            workspace: self,
            function,
        }
    }

    /// Runs a pipeline of LLVM's function passes, written as for `opt -passes`.
    pub fn run_passes(&self, function: Function, pipeline: &str) {
        let _forget_afterwards = self.analyze(function);
        let parsed =
            unsafe { ffi::ptxopt_run_passes(self.built, function.0, c_string(pipeline).as_ptr()) };
        assert!(parsed, "LLVM does not know the pipeline {pipeline}");
    }

    /// Runs a pipeline on a clone of `function`, and lets `inspect` see the result, with what has
    /// become of each of these instructions.
    pub(crate) fn rehearse<T>(
        &self,
        function: Function,
        pipeline: &str,
        instructions: &[Option<Value>],
        inspect: impl FnOnce(&Analyses<'_>, Vec<Option<Value>>) -> T,
    ) -> T {
        let pointer = |each: &Option<Value>| each.map_or(std::ptr::null_mut(), |it| it.0);
        let mut raw: Vec<_> = instructions.iter().map(pointer).collect();
        let clone = unsafe {
            ffi::ptxopt_run_passes_on_clone(
                self.built,
                function.0,
                c_string(pipeline).as_ptr(),
                raw.as_mut_ptr(),
                raw.len(),
            )
        };
        assert!(
            !clone.is_null(),
            "LLVM does not know the pipeline {pipeline}"
        );
        let clone = Function(clone);
        let found = inspect(
            &self.analyze(clone),
            raw.into_iter().map(Value::new).collect(),
        );
        clone.erase();
        found
    }
}

impl Drop for Analyses<'_> {
    fn drop(&mut self) {
        unsafe { ffi::ptxopt_forget(self.workspace.managers, self.function.0) }
    }
}

impl Analyses<'_> {
    fn managers(&self) -> Opaque {
        self.workspace.managers
    }

    /// Whether `value` is defined on every path to the instruction `at`.
    pub fn dominates(&self, value: Value, at: Value) -> bool {
        assert!(at.is_instruction());
        !value.is_instruction() || unsafe { ffi::ptxopt_dominates(self.managers(), value.0, at.0) }
    }

    pub fn block_dominates(&self, a: Block, b: Block) -> bool {
        unsafe { ffi::ptxopt_block_dominates(self.managers(), a.0, b.0) }
    }

    pub fn immediate_dominator(&self, block: Block) -> Option<Block> {
        Block::new(unsafe { ffi::ptxopt_immediate_dominator(self.managers(), block.0) })
    }

    /// The innermost loop around a block.
    pub fn loop_of(&self, block: Block) -> Option<Loop> {
        Loop::new(unsafe { ffi::ptxopt_loop_of(self.managers(), block.0) })
    }

    /// ScalarEvolution's bound on the number of iterations.
    pub fn max_trip_count(&self, of: Loop) -> Option<u32> {
        Some(unsafe { ffi::ptxopt_max_trip_count(self.managers(), of.0) })
            .filter(|&count| count != 0)
    }

    /// ScalarEvolution's inclusive bounds on an integer of up to 64 bits, read as signed.
    pub fn signed_range(&self, value: Value) -> (i64, i64) {
        assert!(value.ty().integer_bits().is_some_and(|bits| bits <= 64));
        let (mut low, mut high) = (0, 0);
        unsafe {
            ffi::ptxopt_signed_range(
                self.managers(),
                self.function.0,
                value.0,
                &mut low,
                &mut high,
            )
        };
        (low, high)
    }

    /// How many low bits of an integer or pointer are known to be zero at an instruction.
    pub fn trailing_zeros(&self, value: Value, at: Value) -> u32 {
        assert!(
            at.is_instruction() && (value.ty().is_pointer() || value.ty().integer_bits().is_some())
        );
        unsafe { ffi::ptxopt_trailing_zeros(self.managers(), value.0, at.0) }
    }

    /// Whether the lanes of a warp that compute a value together all get the same. Past a loop that
    /// they leave at different times, ask of its LCSSA phi instead. False in a workspace with no
    /// target, and on LLVM 16. A load counts as uniform with its address, so this may steer costs,
    /// but proves nothing.
    pub(crate) fn is_uniform(&self, value: Value) -> bool {
        unsafe { ffi::ptxopt_is_uniform(self.managers(), self.function.0, value.0) }
    }

    /// Whether LLVM's own alias analyses fail to separate an instruction's writes from a load.
    pub(crate) fn may_modify(&self, writer: Value, load: Value) -> bool {
        assert!(writer.is_instruction() && load.address().is_some());
        unsafe { ffi::ptxopt_may_modify(self.managers(), writer.0, load.0) }
    }

    /// Whether type-based alias analysis separates two accesses.
    pub fn types_differ(&self, a: Value, b: Value) -> bool {
        assert!(a.address().is_some() && b.address().is_some());
        unsafe { ffi::ptxopt_types_differ(self.managers(), a.0, b.0) }
    }

    /// Whether alias scopes separate two accesses within one execution of those scopes.
    pub fn scopes_differ(&self, a: Value, b: Value) -> bool {
        assert!(a.address().is_some() && b.address().is_some());
        unsafe { ffi::ptxopt_scopes_differ(self.managers(), a.0, b.0) }
    }
}

impl Loop {
    fn new(raw: Opaque) -> Option<Loop> {
        (!raw.is_null()).then_some(Loop(raw))
    }

    pub fn parent(self) -> Option<Loop> {
        Loop::new(unsafe { ffi::ptxopt_loop_parent(self.0) })
    }

    pub fn header(self) -> Block {
        Block(unsafe { ffi::ptxopt_loop_header(self.0) })
    }

    pub fn latch(self) -> Option<Block> {
        Block::new(unsafe { ffi::ptxopt_loop_latch(self.0) })
    }

    pub fn preheader(self) -> Option<Block> {
        Block::new(unsafe { ffi::ptxopt_loop_preheader(self.0) })
    }

    pub fn is_innermost(self) -> bool {
        unsafe { ffi::ptxopt_loop_is_innermost(self.0) }
    }

    pub fn contains(self, block: Block) -> bool {
        unsafe { ffi::ptxopt_loop_contains(self.0, block.0) }
    }

    pub fn blocks(self) -> Vec<Block> {
        let mut count = 0;
        let start = unsafe { ffi::ptxopt_loop_blocks(self.0, &mut count) };
        unsafe { std::slice::from_raw_parts(start, count) }
            .iter()
            .map(|&raw| Block(raw))
            .collect()
    }

    /// Whether the loop's `!llvm.loop` node has this entry.
    pub fn has_attribute(self, name: &str) -> bool {
        unsafe { ffi::ptxopt_loop_has_attribute(self.0, c_string(name).as_ptr()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::llvm::tool::Unit;

    #[test]
    fn uniformity_needs_a_target_but_no_host() {
        let ir = b"target triple = \"nvptx64-nvidia-cuda\"
            define ptx_kernel void @k(i32 %n) {
              %same = add i32 %n, 1
              %own = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
              ret void
            }
            declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()";
        let unit = Unit::parse(ir, "k.ll").unwrap();
        let kernel = unit.module().function("k").unwrap();
        let answers = |workspace: Workspace| {
            let analyses = workspace.analyze(kernel);
            Vec::from_iter(
                kernel
                    .instructions()
                    .take(2)
                    .map(|at| analyses.is_uniform(at)),
            )
        };
        assert_eq!(answers(Workspace::default()), [false, false]);
        assert_eq!(
            answers(Workspace::for_module(unit.module(), None)),
            [MAJOR > 16, false]
        );
    }
}
