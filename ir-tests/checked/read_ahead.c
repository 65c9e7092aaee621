// Reading ahead ends with the aligned vector, wherever the terminator is.
// RUN: %S/Inputs/to_case.sh %s > %t.ll
// RUN: %checker %t.ll | FileCheck %s
// CHECK: {{^}}  skipped: 0 (
// options: guards=always;read-ahead

// launch: args=A+{0,1,8},B fill=A:index32:1 set=A+{8,15,16,31,32,40}:1:10
// expect: gate read-ahead
KERNEL length(u8 *text, long *out) {
  long i = 0;
  while (text[i] != 10) i++;
  *out = i;
}

// launch: args=A,B+{0,3},C,{16,20,48} fill=A:index32:1 fill=B:index32:1 set={A,B}+{3,15,16,35}:1:10
// expect: gate read-ahead
KERNEL compare(u8 *text, u8 *other, long *out, long n) {
  long i = 0;
  do
    if (text[i] != other[i] || text[i] == 10) break;
  while (++i < n);
  *out = i;
}

// LLVM knows where a variable ends, and may rely on that.
static __attribute__((address_space(1), aligned(16), used)) u8 name[12] = "name";
// launch: args=B,{1,11}
// expect: no-read-ahead
KERNEL variable(long *out, long end) {
  name[end] = 0;
  long i = 0;
  while (name[i]) i++;
  *out = i;
}
