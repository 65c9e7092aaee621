// Columns of one matrix interleave, so the guard compares them within a row.
// RUN: %S/Inputs/to_case.sh %s > %t.ll
// RUN: %checker %t.ll | FileCheck %s
// CHECK: {{^}}  skipped: 0 (

// depth: 4

// launch: args=A,{1,2,6,-1,-6},7,{9,20}
// expect: fast
KERNEL apart(u32 *matrix, long other, long pitch, long n) {
  EACH(i, n) matrix[i * pitch] = matrix[i * pitch + other] * 3;
}

// The other column is the written one, some rows up or down.
// launch: args=A,{0,7,-7,-14,-21,14},7,20
// launch: args=A,2,{0,1,-1,2},20
// expect: no-fast
KERNEL same(u32 *matrix, long other, long pitch, long n) {
  EACH(i, n) matrix[i * pitch] = matrix[i * pitch + other] * 3;
}

// launch: args=A,{8,-8,24,-24},32,20
// expect: fast
KERNEL wide_apart(u8 *matrix, long other, long pitch, long n) {
  EACH(i, n) *(u64 *)(matrix + i * pitch) = *(u64 *)(matrix + i * pitch + other) * 3;
}

// One byte is shared, in this row or the next to it.
// launch: args=A,{0,7,32,39,-25,-32},32,20
// expect: no-fast
KERNEL wide_touching(u8 *matrix, long other, long pitch, long n) {
  EACH(i, n) *(u64 *)(matrix + i * pitch) = matrix[i * pitch + other] * 3;
}

// launch: args=A,{1,6},7,20
// expect: fast
KERNEL opposed(u32 *matrix, long other, long pitch, long n) {
  EACH(i, n) matrix[i * pitch] = matrix[(n - 1 - i) * pitch + other] + 1;
}

// launch: args=A,{0,7,-7},7,20
// expect: no-fast
KERNEL opposed_same(u32 *matrix, long other, long pitch, long n) {
  EACH(i, n) matrix[i * pitch] = matrix[(n - 1 - i) * pitch + other] + 1;
}

// launch: args=A,{8,31,-1,-24},32,20
// expect: fast
KERNEL byte_beside(u8 *matrix, long other, long pitch, long n) {
  EACH(i, n) *(u64 *)(matrix + i * pitch) = matrix[i * pitch + other] * 3;
}

// Each thread turns one ring of a square.
// launch: block={1,3} args=A+{0,4},{21,24}
// expect: fast
KERNEL turn(u32 *square, int side) {
  int near = THREAD, far = side - 1 - near;
  int i = near;
  if (i < far) do {
      int back = far - (i - near);
      u32 first = square[near * side + i];
      square[near * side + i] = square[back * side + near];
      square[back * side + near] = square[far * side + back];
      square[far * side + back] = square[i * side + far];
      square[i * side + far] = first;
    } while (++i < far);
}
