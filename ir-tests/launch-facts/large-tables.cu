// What a table that is too large to follow names is not forgotten: it escapes.
// RUN: %host_ir -O1 %s -o - | %opt -disable-output -pass-remarks-missed=. -passes='ptx-launch-facts<out=%t;whole-program>' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WHY
// RUN: %summarize %t | FileCheck %s --match-full-lines --implicit-check-not=distinct

#define TIMES_512(x) TIMES_8(TIMES_8(TIMES_8(x)))
#define TIMES_8(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__

// CHECK-DAG: small: distinct(0/1) confined(0 1) align(256 256)
KERNEL(small)
static float *in_small, **small_table[] = {TIMES_512(&in_small)};

// The variable is reached through a second one, which is defined after the table.
// CHECK-DAG: large: distinct() confined() align(256 1)
// WHY-DAG: kernel large: argument 1 is not traced {{.*}} a table or struct that is too large to follow
KERNEL(large)
extern float **holder;
float ***large_table[] = {TIMES_8(TIMES_512(&holder)), nullptr};
float *in_large, **holder = &in_large;

// One load may give any of 300 variables.
// CHECK-DAG: crowded: distinct() confined() align(256 1)
// WHY-DAG: kernel crowded: argument 1 is not traced {{.*}} a table or struct that is too large to follow
KERNEL(crowded)
template <int> float *variable;
template <class, int... Index> struct Table {
  static inline float **members[] = {&variable<Index>...};
};

int main() {
  in_small = fresh();
  *small_table[input()] = fresh();
  LAUNCH(small, fresh(), in_small);

  float *a = fresh(), *b = fresh();
  in_large = fresh();
  **large_table[input()] = a;
  LAUNCH(large, a, in_large);

  variable<7> = fresh();
  *__make_integer_seq<Table, int, 300>::members[input()] = b;
  LAUNCH(crowded, b, variable<7>);
}
