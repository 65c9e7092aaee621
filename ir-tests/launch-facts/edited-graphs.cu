// Programs that rewrite a captured launch to run in place, with CUDA's own headers.
// REQUIRES: cuda
// DEFINE: %{flags} =
// DEFINE: %{prove} = %cuda --cuda-host-only -O3 %{flags} -S -emit-llvm %s -o - \
// DEFINE:   | %opt -disable-output -pass-remarks-missed=. -passes='ptx-launch-facts<out=%t;whole-program>' 2> %t.why
// DEFINE: %{keeps} = %{prove} && %summarize %t | FileCheck %s --check-prefix=KEEPS
// DEFINE: %{stops} = %{prove} && not grep kernel %t && FileCheck %s < %t.why

// RUN: %{keeps}
// REDEFINE: %{flags} = -DSTREAM=cudaStreamPerThread
// RUN: %{keeps}
// KEEPS: shift: distinct(0/1) confined(0 1) align(256 256)

// REDEFINE: %{flags} = -DENTRY_POINT
// RUN: %{stops} --check-prefix=ENTRY
// ENTRY: no facts, because cudaGetDriverEntryPoint of cuGraphKernelNode{{[GS]}}etParams can lead to

// REDEFINE: %{flags} = -DCOPIED
// RUN: %{stops} --check-prefix=COPIED
// COPIED: no facts, because cudaGraphNodeGetParams can lead to

// REDEFINE: %{flags} = -DELSEWHERE -DSTREAM=cudaStreamPerThread
// RUN: %{stops} --check-prefix=ELSEWHERE
// Older versions of clang launch into the legacy stream whatever the flags.
// REDEFINE: %{flags} = -DELSEWHERE -DSTREAM=nullptr -DCUDA_API_PER_THREAD_DEFAULT_STREAM -Xclang -fgpu-default-stream=per-thread
// RUN: %if llvm-ge-19 %{ %{stops} --check-prefix=ELSEWHERE %}
// ELSEWHERE: its stream or graph escapes through the call of edit

#include <cuda.h>

// New in CUDA 13.2.
extern "C" cudaError_t cudaGraphNodeGetParams(cudaGraphNode_t, cudaGraphNodeParams *);
extern "C" void edit(cudaGraphNode_t, void **arguments);

extern "C" __global__ void shift(const float *in, float *out) {
  out[threadIdx.x] = 1;
  out[threadIdx.x] += in[threadIdx.x];
}

int main() {
  float *a, *b, *c;
  cudaMalloc(&a, 128);
  cudaMalloc(&b, 128);
  cudaMalloc(&c, 128);
  cudaStream_t stream;
#ifdef STREAM
  stream = STREAM;
#else
  cudaStreamCreate(&stream);
#endif
  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  shift<<<1, 32, 0, stream>>>(a, b);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphNode_t node;
  size_t count = 1;
  cudaGraphGetNodes(graph, &node, &count);
  void *in_place[] = {&c, &c};
#if defined(ENTRY_POINT)
  CUresult (*get)(CUgraphNode, CUDA_KERNEL_NODE_PARAMS *), (*set)(CUgraphNode, CUDA_KERNEL_NODE_PARAMS *);
  cudaGetDriverEntryPoint("cuGraphKernelNodeGetParams", (void **)&get, cudaEnableDefault);
  cudaGetDriverEntryPoint("cuGraphKernelNodeSetParams", (void **)&set, cudaEnableDefault);
  CUDA_KERNEL_NODE_PARAMS parameters;
  get(node, &parameters);
  parameters.kernelParams = in_place;
  set(node, &parameters);
#elif defined(COPIED)
  cudaGraphNodeParams parameters = {};
  cudaGraphNodeGetParams(node, &parameters);
  parameters.kernel.kernelParams = in_place;
  cudaGraphNode_t second;
  cudaGraphAddNode(&second, graph, &node, 1, &parameters);
#elif defined(ELSEWHERE)
  edit(node, in_place);
#endif
  cudaGraphExec_t executable;
  cudaGraphInstantiate(&executable, graph, 0);
  cudaGraphLaunch(executable, stream);
}
