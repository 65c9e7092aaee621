// The reason and the remedy follow the guards= mode. No mode is suggested where no guard can tell.
//
// RUN: %rolled_ir -gline-tables-only %s -o %t.in.ll
// RUN: %opt -passes='ptx-load-opt<guards=never>' -pass-remarks-missed=ptx-load-opt -S %t.in.ll -o %t.ll 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NEVER
// RUN: %llc < %t.ll | %expect no-nc
// RUN: %opt -passes='ptx-load-opt<guards=always>' -pass-remarks-missed=ptx-load-opt -S %t.in.ll -o %t.ll 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ALWAYS --implicit-check-not=remark:
// RUN: FileCheck %s --check-prefix=IR --implicit-check-not=invariant.load < %t.ll
// RUN: %llc < %t.ll | %expect copy=some-nc scatter=no-nc
// RUN: %opt -passes=ptx-load-opt -pass-remarks-missed=ptx-load-opt -disable-output %t.in.ll 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ALWAYS

// IR-LABEL: @copy(
// IR: !invariant.load
// NEVER: guard-modes.cu:[[@LINE+1]]:{{[0-9]+}}: load of `in` not tagged: may overlap {{.*}}, and guards are off; use guards=always, or __restrict__ on the kernel's parameters
KERNEL copy(int *out, const int *in) { out[TID] = in[TID]; }

// IR-LABEL: @scatter(
// ALWAYS: remark: {{.*}}guard-modes.cu:[[@LINE+1]]:{{[0-9]+}}: load of `in` not tagged: may overlap {{.*}}, and no guard can know where that writes; use __restrict__ on the kernel's parameters
KERNEL scatter(int *out, const int *in) { out[in[TID]] = 1; }
