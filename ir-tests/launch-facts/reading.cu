// A facts file that cannot be trusted stops the compilation, with its cause.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %host_ir -O2 %s -o - | %opt -disable-output -passes='ptx-launch-facts<out=good;whole-program>'
// RUN: %device_ir -O2 %s -o device.ll
// RUN: %opt -passes='ptx-load-opt<facts=good>' -S device.ll | %llc | %expect all-nc

// RUN: not %opt -disable-output -passes='ptx-load-opt<facts=absent>' device.ll 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: error: {{.*}}cannot read the facts file absent: No such file or directory

// RUN: head -n -1 good > cut
// RUN: not %opt -disable-output -passes='ptx-load-opt<facts=cut>' device.ll 2>&1 | FileCheck %s --check-prefix=CUT
// RUN: touch empty
// RUN: not %opt -disable-output -passes='ptx-load-opt<facts=empty>' device.ll 2>&1 | FileCheck %s --check-prefix=CUT
// CUT: error: {{.*}}the facts file {{cut|empty}} is truncated, {{.*}}regenerate it with ptx-launch-facts

// RUN: sed 's/^version = 2/version = 3/' good > newer
// RUN: not %opt -disable-output -passes='ptx-load-opt<facts=newer>' device.ll 2>&1 | FileCheck %s --check-prefix=NEWER
// NEWER: error: {{.*}}the facts file newer has version 3, which is newer than this plugin's version 2

// RUN: sed 's/align = 256/align = 24/' good > edited
// RUN: not %opt -disable-output -passes='ptx-load-opt<facts=edited>' device.ll 2>&1 | FileCheck %s --check-prefix=EDITED
// EDITED: error: {{.*}}the facts file edited is malformed: in kernel copy, 24 is not an alignment

// RUN: %device_ir -O2 -DMORE='int n,' %s -o changed.ll
// RUN: not %opt -disable-output -passes='ptx-load-opt<facts=good>' changed.ll 2>&1 | FileCheck %s --check-prefix=CHANGED
// CHANGED: error: {{.*}}the signature of kernel copy no longer matches the facts file, which has the parameters (pointer, pointer) where the kernel has (4 bytes, pointer, pointer)

#ifndef MORE
#define MORE
#endif
extern "C" __global__ void copy(MORE const float *in, float *out) { out[thread()] = in[thread()]; }

#ifndef __CUDA_ARCH__
int main() { LAUNCH(copy, fresh(), fresh()); }
#endif
