// Only so many kernels are searched for a store of an allocation. Past that, it is not confined.
// DEFINE: %{others} = 255
// DEFINE: %{compile} = %host_ir -O1 -DOTHERS=%{others} %s -o - | %opt -disable-output -passes='ptx-launch-facts<out=%t;whole-program>' \
// DEFINE:   && %device_ir -O2 -DOTHERS=%{others} %s -o - | %opt -passes='ptx-load-opt<facts=%t;guards=never>' -S | %llc
// RUN: %{compile} | %expect indirect=some-nc
// REDEFINE: %{others} = 256
// RUN: %{compile} | %expect indirect=no-nc

extern "C" __global__ void indirect(const float *in, float **targets) {
  *targets[thread()] = in[thread()];
}

template <int> __global__ void other(const float *) {}

template <class, int... Index> struct Others {
  static void launch(float *in) {
    int each[] = {(LAUNCH(other<Index>, in), 0)...};
  }
};

int main() {
  float *in = fresh();
  LAUNCH(indirect, in, (float **)foreign());
  __make_integer_seq<Others, int, OTHERS>::launch(in);
}
