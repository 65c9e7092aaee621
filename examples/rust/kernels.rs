// With the nvptx64-nvidia-cuda target installed, write `#![no_std]` and use `core` instead of the stand-in.
#![feature(no_core, lang_items, abi_ptx, link_llvm_intrinsics, intrinsics, rustc_attrs, freeze_impls)]
#![no_core]
#![crate_type = "lib"]
#![allow(dead_code, internal_features, improper_ctypes_definitions)]

mod core_stand_in;
use core_stand_in::offset;

extern "C" {
    #[link_name = "llvm.nvvm.read.ptx.sreg.tid.x"]
    fn tid() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ntid.x"]
    fn ntid() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ctaid.x"]
    fn ctaid() -> u32;
}
#[inline(always)]
unsafe fn gid() -> usize {
    ctaid() as usize * ntid() as usize + tid() as usize
}

#[no_mangle]
pub unsafe extern "ptx-kernel" fn saxpy(n: usize, s: f32, x: *const f32, y: *mut f32) {
    let i = gid();
    if i < n {
        *offset(y, i) = s * *offset(x, i) + *offset(y, i);
    }
}
#[no_mangle]
pub unsafe extern "ptx-kernel" fn rowsum(m: usize, n: usize, a: *const f32, out: *mut f32) {
    let (i, mut j, mut s) = (gid(), 0usize, 0f32);
    if i < m {
        while j < n {
            s = s + *offset(a, i * n + j);
            j = j + 1;
        }
        *offset(out, i) = s;
    }
}
#[no_mangle]
pub unsafe extern "ptx-kernel" fn matvec(m: usize, n: usize, a: *const f32, x: *const f32, y: *mut f32) {
    let (i, mut j) = (gid(), 0usize);
    if i < m {
        while j < n {
            *offset(y, i) = *offset(y, i) + *offset(a, i * n + j) * *offset(x, j);
            j = j + 1;
        }
    }
}
#[no_mangle]
pub unsafe extern "ptx-kernel" fn adj4(n: usize, a: *const f32, out: *mut f32) {
    let i = gid();
    if i < n {
        *offset(out, i) =
            *offset(a, 4 * i) + *offset(a, 4 * i + 1) + *offset(a, 4 * i + 2) + *offset(a, 4 * i + 3);
    }
}
#[no_mangle]
pub unsafe extern "ptx-kernel" fn adj4_slice(n: usize, a: &[f32], out: *mut f32) {
    let i = gid();
    if i < n {
        *offset(out, i) = a[4 * i] + a[4 * i + 1] + a[4 * i + 2] + a[4 * i + 3];
    }
}
