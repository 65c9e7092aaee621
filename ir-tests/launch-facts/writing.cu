// The text of the file, and the errors of the pass that writes it.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %host_ir -O0 %s -o host.ll
// RUN: %opt -disable-output -passes='ptx-launch-facts<out=facts;whole-program>' host.ll
// RUN: FileCheck %s --match-full-lines --strict-whitespace < facts

//      CHECK:# Written by ptx-launch-facts. Regenerate it whenever host code changes.
// CHECK-NEXT:version = 2
//CHECK-EMPTY:
// CHECK-NEXT:[kernel."copy"]
// CHECK-NEXT:grid = 1
// CHECK-NEXT:block = 1
// CHECK-NEXT:threads = 1
// CHECK-NEXT:parameters = [
// CHECK-NEXT:  { bytes = 8, pointers = [0] },
// CHECK-NEXT:  { bytes = 16, pointers = [8] },
// CHECK-NEXT:  { bytes = 4 },
// CHECK-NEXT:]
// CHECK-NEXT:pointer."0" = { allocations = [1], align = 256, confined = true, distinct = ["1+8"] }
// CHECK-NEXT:pointer."1+8" = { allocations = [2], align = 16, confined = true, distinct = ["0"] }
//CHECK-EMPTY:
// CHECK-NEXT:[end]

// Each run has other addresses and hash seeds, and writes the same bytes.
// RUN: %host_ir -O0 %S/control.cu -o large.ll
// RUN: %opt -disable-output -passes='ptx-launch-facts<out=first;whole-program>' large.ll
// RUN: %opt -disable-output -passes='ptx-launch-facts<out=second;whole-program>' large.ll
// RUN: %opt -disable-output -passes='ptx-launch-facts<out=third;whole-program>' large.ll
// RUN: cmp first second && cmp first third

// RUN: not %opt -disable-output -passes='ptx-launch-facts' host.ll 2>&1 | FileCheck %s --check-prefix=NO-FILE
// NO-FILE: name the file to write, as in ptx-launch-facts<out=FILE>
// RUN: not %opt -disable-output -passes='ptx-launch-facts<out=facts;whole>' host.ll 2>&1 | FileCheck %s --check-prefix=OPTION
// OPTION: unknown option 'whole'; the valid ones are out=FILE, whole-program, work-limit=N
// RUN: not %opt -disable-output -passes='ptx-launch-facts<out=facts;work-limit=0>' host.ll 2>&1 | FileCheck %s --check-prefix=LIMIT
// RUN: not %opt -disable-output -passes='ptx-launch-facts<out=facts;work-limit>' host.ll 2>&1 | FileCheck %s --check-prefix=LIMIT
// LIMIT: option 'work-limit' needs a number of steps above 0; the default is 1000000
// RUN: not %opt -disable-output -passes='ptx-launch-facts<out=absent/facts>' host.ll 2>&1 | FileCheck %s --check-prefix=FOLDER
// FOLDER: cannot write the facts file absent/facts: No such file or directory
// RUN: %device_ir %s -o - | not %opt -disable-output -passes='ptx-launch-facts<out=facts>' 2>&1 | FileCheck %s --check-prefix=DEVICE
// DEVICE: this is a device module ({{.*}}), but launches are in host IR; compile with --cuda-host-only

struct View {
  int length;
  float *data;
};
extern "C" __global__ void copy(float *, View, int) {}

int main() { LAUNCH(copy, fresh(), View{1, fresh() + 4}, 1); }
