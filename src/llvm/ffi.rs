//! Declarations of the C++ functions in `bridge/`.

use std::ffi::{c_char, c_uint, c_void};

use super::sys::prelude::{
    LLVMBasicBlockRef as B, LLVMMetadataRef, LLVMModuleRef as M, LLVMValueRef as V,
};
use super::sys::target_machine::LLVMTargetMachineRef;
use super::{FastMath, Flag, RemarkKind};

pub type Opaque = *mut c_void;

unsafe extern "C" {
    // plugin.cpp
    pub fn ptxopt_register(builder: Opaque);

    // snapshot.cpp
    pub fn ptxopt_snapshot_take(function: V) -> V;
    pub fn ptxopt_snapshot_restore(saved: V, function: V);
    pub fn ptxopt_snapshot_free(saved: V);

    // workspace.cpp
    pub fn ptxopt_workspace_new(machine: LLVMTargetMachineRef, managers: *mut Opaque) -> Opaque;
    pub fn ptxopt_workspace_free(built: Opaque);
    pub fn ptxopt_forget(managers: Opaque, function: V);
    pub fn ptxopt_run_passes(built: Opaque, function: V, pipeline: *const c_char) -> bool;
    pub fn ptxopt_run_passes_on_clone(
        built: Opaque,
        function: V,
        pipeline: *const c_char,
        values: *mut V,
        count: usize,
    ) -> V;

    // uniformity.cpp
    pub fn ptxopt_is_uniform(managers: Opaque, function: V, value: V) -> bool;

    // analyses.cpp
    pub fn ptxopt_dominates(managers: Opaque, a: V, b: V) -> bool;
    pub fn ptxopt_block_dominates(managers: Opaque, a: B, b: B) -> bool;
    pub fn ptxopt_immediate_dominator(managers: Opaque, block: B) -> B;
    pub fn ptxopt_loop_of(managers: Opaque, block: B) -> Opaque;
    pub fn ptxopt_loop_parent(of: Opaque) -> Opaque;
    pub fn ptxopt_loop_header(of: Opaque) -> B;
    pub fn ptxopt_loop_latch(of: Opaque) -> B;
    pub fn ptxopt_loop_preheader(of: Opaque) -> B;
    pub fn ptxopt_loop_is_innermost(of: Opaque) -> bool;
    pub fn ptxopt_loop_contains(of: Opaque, block: B) -> bool;
    pub fn ptxopt_loop_blocks(of: Opaque, count: *mut usize) -> *const B;
    pub fn ptxopt_loop_has_attribute(of: Opaque, name: *const c_char) -> bool;
    pub fn ptxopt_max_trip_count(managers: Opaque, of: Opaque) -> c_uint;
    pub fn ptxopt_signed_range(managers: Opaque, f: V, value: V, low: *mut i64, high: *mut i64);
    pub fn ptxopt_trailing_zeros(managers: Opaque, value: V, at: V) -> c_uint;
    pub fn ptxopt_or_is_add(or: V) -> bool;
    pub fn ptxopt_is_read_only_argument(pointer: V) -> bool;
    pub fn ptxopt_is_speculatable(instruction: V) -> bool;
    pub fn ptxopt_types_differ(managers: Opaque, a: V, b: V) -> bool;
    pub fn ptxopt_scopes_differ(managers: Opaque, a: V, b: V) -> bool;
    pub fn ptxopt_may_modify(managers: Opaque, writer: V, load: V) -> bool;

    // ir.cpp
    pub fn ptxopt_has_flag(value: V, flag: Flag) -> bool;
    pub fn ptxopt_allows(value: V, licence: FastMath) -> bool;
    pub fn ptxopt_has_scope(access: V, name: *const c_char) -> bool;
    pub fn ptxopt_call_returns(call: V) -> bool;
    pub fn ptxopt_call_has_bundles(call: V) -> bool;
    pub fn ptxopt_direct_callee(call: V) -> V;
    pub fn ptxopt_set_callee(call: V, callee: V);
    pub fn ptxopt_is_interposable(global: V) -> bool;
    pub fn ptxopt_comes_before(a: V, b: V) -> bool;
    pub fn ptxopt_assembly(call: V, length: *mut usize, side_effects: *mut bool) -> *const c_char;
    pub fn ptxopt_clobbers_memory(call: V) -> bool;
    pub fn ptxopt_constant_element(aggregate: V, index: c_uint) -> V;
    pub fn ptxopt_gep_scales(module: M, gep: V, constant: *mut i64, scales: *mut i64) -> bool;
    pub fn ptxopt_source_name(function: V, parameter: c_uint, length: *mut usize) -> *const c_char;

    pub fn ptxopt_drop_assumptions(instruction: V);
    pub fn ptxopt_drop_argument_claims(call: V);
    pub fn ptxopt_drop_claims(instruction: V);
    pub fn ptxopt_case_value(switch: V, case: c_uint) -> V;
    pub fn ptxopt_copy_location(to: V, from: V);
    pub fn ptxopt_add_loop_attribute(latch: V, name: *const c_char);
    pub fn ptxopt_split_block(first: V, name: *const c_char) -> B;
    pub fn ptxopt_rename_incoming(of: B, old: B, new: B);
    pub fn ptxopt_merge_definitions(original: V, copies: *const V, ends: *const B, count: usize);
    pub fn ptxopt_argument_alignment(call: V, index: c_uint) -> u64;
    pub fn ptxopt_clone_function(function: V) -> V;
    pub fn ptxopt_clone_blocks(
        blocks: *const B,
        count: usize,
        before: B,
        name: *const c_char,
        copies: *mut B,
    );
    pub fn ptxopt_inline(call: V) -> bool;
    pub fn ptxopt_remark(
        f: V,
        at: LLVMMetadataRef,
        kind: RemarkKind,
        name: *const c_char,
        text: *const c_char,
    );
    pub fn ptxopt_shows_misses(module: M) -> bool;
    pub fn ptxopt_diagnose(module: M, text: *const c_char, is_error: bool);
}
