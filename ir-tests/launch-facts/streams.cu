// Unseen code that knows a launch's stream, or a graph captured from it, can edit the launch.
// REQUIRES: cuda
// DEFINE: %{flags} =
// DEFINE: %{check} = %cuda --cuda-host-only %{flags} -S -emit-llvm %s -o - \
// DEFINE:   | %opt -disable-output -pass-remarks-missed=. -passes='ptx-launch-facts<out=%t;whole-program>' 2>&1 \
// DEFINE:   | FileCheck %s --check-prefix=WHY \
// DEFINE:   && %summarize %t | FileCheck %s --implicit-check-not=distinct
// REDEFINE: %{flags} = -O0
// RUN: %{check}
// REDEFINE: %{flags} = -O3
// RUN: %{check}
// REDEFINE: %{flags} = -O3 -DCUDA_API_PER_THREAD_DEFAULT_STREAM -Xclang -fgpu-default-stream=per-thread
// RUN: %{check}

#include <cuda.h>

#define KERNEL(name) extern "C" __global__ void name(float *, float *) {}
#define LAUNCH(name, stream) name<<<1, 1, 0, stream>>>(fresh(), fresh())

extern "C" {
void unseen(const void *);
cudaStream_t foreign_stream();
cudaEvent_t foreign_event();
int input();
int cublasSetStream_v2(void *, cudaStream_t);
}

static float *fresh() {
  float *pointer;
  cudaMalloc(&pointer, 4096);
  return pointer;
}

static cudaStream_t new_stream() {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

static cudaEvent_t recorded_on(cudaStream_t stream) {
  cudaEvent_t event;
  cudaEventCreate(&event);
  cudaEventRecord(event, stream);
  return event;
}

#define CAPTURE(name, stream)                                                                      \
  ({                                                                                               \
    cudaStream_t captured = stream;                                                                \
    cudaGraph_t graph;                                                                             \
    cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal);                                 \
    LAUNCH(name, captured);                                                                        \
    cudaStreamEndCapture(captured, &graph);                                                        \
    graph;                                                                                         \
  })

// CHECK-DAG: ordinary: distinct(0/1) confined(0 1)
KERNEL(ordinary)
// WHY-DAG: kernel stream_given: no facts, because unseen code could capture and edit the launch {{.*}}: its stream or graph escapes through the call of unseen
KERNEL(stream_given)
// WHY-DAG: kernel stream_taken: {{.*}} its stream depends on the call of foreign_stream
KERNEL(stream_taken)
static void test_streams() {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  unseen(cudaGetErrorString(cudaGetLastError()));
  cudaStream_t streams[16], given = new_stream();
  for (int i = 0; i < 16; i++)
    cudaStreamCreate(&streams[i]);
  cudaStream_t own = streams[input()];
  cublasSetStream_v2(nullptr, own);
  cudaMemsetAsync(fresh(), 0, 4096, own);
  cudaEvent_t start = recorded_on(own);
  LAUNCH(ordinary, own);
  LAUNCH(ordinary, 0);
  cudaLaunchHostFunc(own, (cudaHostFn_t)unseen, nullptr);
  float time;
  cudaEventElapsedTime(&time, start, recorded_on(own));
  cudaStreamSynchronize(own);
  cuStreamDestroy(own);
  LAUNCH(stream_given, given);
  unseen(given);
  LAUNCH(stream_taken, foreign_stream());
}

// A kernel's argument launches another, between the outer launch's configuration and its stub.
// WHY-DAG: kernel outer: {{.*}} its stream depends on the call of foreign_stream
KERNEL(outer)
// CHECK-DAG: inner: distinct(0/1) confined(0 1)
KERNEL(inner)
static void test_nested_launches() {
  outer<<<1, 1, 0, foreign_stream()>>>((LAUNCH(inner, new_stream()), fresh()), fresh());
}

// CHECK-DAG: replayed: distinct(0/1) confined(0 1)
KERNEL(replayed)
// CHECK-DAG: updated_in_place: distinct() confined(0 1)
KERNEL(updated_in_place)
// WHY-DAG: kernel graph_given: {{.*}} escapes through the call of unseen
KERNEL(graph_given)
// WHY-DAG: kernel clone_given: {{.*}} escapes through the call of unseen
KERNEL(clone_given)
// WHY-DAG: kernel node_given: {{.*}} escapes through the call of unseen
KERNEL(node_given)
// WHY-DAG: kernel made_a_child: {{.*}} escapes through the call of cudaGraphAddChildGraphNode
KERNEL(made_a_child)
static void test_graphs() {
  cudaGraph_t clone, first = CAPTURE(replayed, new_stream());
  cudaGraphNode_t node;
  cudaGraphExec_t executable;
  cudaGraphExecUpdateResultInfo result;
  size_t count = 1;
  cudaGraphGetNodes(first, &node, &count);
  cudaGraphClone(&clone, first);
  cudaGraphInstantiate(&executable, clone, nullptr, nullptr, 0);
  cudaGraphExecUpdate(executable, CAPTURE(replayed, new_stream()), &result);
  cudaGraphLaunch(executable, new_stream());
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(first);

  cudaStream_t stream = new_stream();
  cudaGraphInstantiate(&executable, CAPTURE(updated_in_place, stream), 0);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  float *both = fresh();
  updated_in_place<<<1, 1, 0, stream>>>(both, both);
  cudaStreamEndCapture(stream, &first);
  cudaGraphExecUpdate(executable, first, &result);

  unseen(CAPTURE(graph_given, new_stream()));
  cudaGraph_t given_clone;
  cudaGraphClone(&given_clone, CAPTURE(clone_given, new_stream()));
  unseen(given_clone);
  cudaGraphNode_t given_node, child;
  cudaGraphGetNodes(CAPTURE(node_given, new_stream()), &given_node, &count);
  unseen(given_node);
  cudaGraphAddChildGraphNode(&child, nullptr, nullptr, 0, CAPTURE(made_a_child, new_stream()));
}

// A stream that waits for an event joins the capture of the stream that recorded it.
// CHECK-DAG: forked: distinct(0/1) confined(0 1)
KERNEL(forked)
// WHY-DAG: kernel forked_and_given: {{.*}} escapes through the call of unseen
KERNEL(forked_and_given)
// WHY-DAG: kernel joins_foreign: {{.*}} escapes through the call of foreign_event
KERNEL(joins_foreign)
// WHY-DAG: kernel event_given: {{.*}} escapes through the call of unseen
KERNEL(event_given)
template <class Launch> static cudaGraph_t capture_fork(Launch launch) {
  cudaStream_t origin = new_stream(), fork = new_stream();
  cudaGraph_t graph;
  cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal);
  cudaStreamWaitEvent(fork, recorded_on(origin));
  launch(fork);
  cudaStreamWaitEvent(origin, recorded_on(fork));
  cudaStreamEndCapture(origin, &graph);
  return graph;
}
static void test_events() {
  cudaGraphDestroy(capture_fork([](cudaStream_t fork) { LAUNCH(forked, fork); }));
  unseen(capture_fork([](cudaStream_t fork) { LAUNCH(forked_and_given, fork); }));
  cudaStream_t waiting = new_stream(), capturing = new_stream();
  cudaStreamWaitEvent(waiting, foreign_event());
  LAUNCH(joins_foreign, waiting);
  cudaStreamBeginCapture(capturing, cudaStreamCaptureModeGlobal);
  LAUNCH(event_given, capturing);
  unseen(recorded_on(capturing));
}

int main() {
  test_nested_launches();
  test_streams();
  test_graphs();
  test_events();
}
