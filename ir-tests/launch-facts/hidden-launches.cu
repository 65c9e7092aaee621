// A function that can find a kernel without its address stops all facts, and the remark names it.
// So does any function with a name like CUDA's that is not known. Each has a twin that keeps them.
// DEFINE: %{call} =
// DEFINE: %{name} =
// DEFINE: %{prove} = %host_ir -O1 %s -o - '-DCALL=%{call}' \
// DEFINE:   | %opt -disable-output -pass-remarks-missed=. -passes='ptx-launch-facts<out=%t;whole-program>' 2> %t.why
// DEFINE: %{keeps} = %{prove} && %summarize %t | FileCheck %s --check-prefix=KEEPS
// DEFINE: %{stops} = %{prove} && not grep kernel %t && FileCheck %s --check-prefix=STOPS '-DNAME=%{name}' < %t.why
// KEEPS: kernel: distinct(0/1) confined(0 1) align(256 256)
// STOPS: kernel kernel: no facts, because [[NAME]] can lead to launches that are not visible

// Entry points of the driver, by a name that is harmless, is not, or is not known.
// REDEFINE: %{call} = cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", out)
// RUN: %{keeps}
// REDEFINE: %{call} = cudaGetDriverEntryPoint("cuGraphKernelNodeSetParams", out)
// REDEFINE: %{name} = cudaGetDriverEntryPoint of cuGraphKernelNodeSetParams
// RUN: %{stops}
// REDEFINE: %{call} = cudaGetDriverEntryPointByVersion_ptsz("cuMemAlloc", out)
// RUN: %{keeps}
// REDEFINE: %{call} = cudaGetDriverEntryPointByVersion_ptsz(text, out)
// REDEFINE: %{name} = cudaGetDriverEntryPointByVersion_ptsz
// RUN: %{stops}
// REDEFINE: %{call} = cuGetProcAddress_v2("cuDeviceGetName", out)
// RUN: %{keeps}
// REDEFINE: %{call} = cuGetProcAddress_v2("cuGetProcAddress", out)
// REDEFINE: %{name} = cuGetProcAddress_v2 of cuGetProcAddress
// RUN: %{stops}

// The dynamic linker can also find what the program defines.
// REDEFINE: %{call} = dlsym(out, "cosf")
// RUN: %{keeps}
// REDEFINE: %{call} = dlsym(out, "cuLaunchKernel_ptsz")
// REDEFINE: %{name} = dlsym of cuLaunchKernel_ptsz
// RUN: %{stops}
// REDEFINE: %{call} = dlsym(out, "__device_stub__kernel")
// REDEFINE: %{name} = dlsym of __device_stub__kernel
// RUN: %{stops}
// REDEFINE: %{call} = dlsym(out, "cosf"), unseen((void *)dlsym)
// REDEFINE: %{name} = dlsym
// RUN: %{stops}
// REDEFINE: %{call} = dlvsym(out, "cudaMalloc", text)
// RUN: %{keeps}
// REDEFINE: %{call} = dlvsym(out, text, "1")
// REDEFINE: %{name} = dlvsym
// RUN: %{stops}

// Graph nodes.
// REDEFINE: %{call} = USE(cudaGraphMemcpyNodeSetParams)
// RUN: %{keeps}
// REDEFINE: %{call} = USE(cudaGraphNodeGetParams)
// REDEFINE: %{name} = cudaGraphNodeGetParams
// RUN: %{stops}
// REDEFINE: %{call} = USE(cuGraphNodeGetType)
// RUN: %{keeps}
// REDEFINE: %{call} = USE(cuGraphKernelNodeGetParams_v2)
// REDEFINE: %{name} = cuGraphKernelNodeGetParams_v2
// RUN: %{stops}
// REDEFINE: %{call} = USE(cudaGraphAddEmptyNode)
// RUN: %{keeps}
// REDEFINE: %{call} = USE(cudaGraphAddNode_v2)
// REDEFINE: %{name} = cudaGraphAddNode_v2
// RUN: %{stops}
// REDEFINE: %{call} = USE(cudaStreamSetAttribute_ptsz)
// RUN: %{keeps}
// REDEFINE: %{call} = USE(cudaGraphKernelNodeSetAttribute)
// REDEFINE: %{name} = cudaGraphKernelNodeSetAttribute
// RUN: %{stops}

// Handles of kernels, which lead to their siblings.
// REDEFINE: %{call} = USE(cudaFuncGetName)
// RUN: %{keeps}
// REDEFINE: %{call} = USE(cudaGetFuncBySymbol)
// REDEFINE: %{name} = cudaGetFuncBySymbol
// RUN: %{stops}
// REDEFINE: %{call} = USE(cudaGetSymbolSize)
// RUN: %{keeps}
// REDEFINE: %{call} = USE(cudaGetKernel)
// REDEFINE: %{name} = cudaGetKernel
// RUN: %{stops}
// REDEFINE: %{call} = USE(cuFuncGetAttribute)
// RUN: %{keeps}
// REDEFINE: %{call} = USE(cuFuncGetModule)
// REDEFINE: %{name} = cuFuncGetModule
// RUN: %{stops}
// REDEFINE: %{call} = USE(cuModuleGetLoadingMode)
// RUN: %{keeps}
// REDEFINE: %{call} = USE(cuModuleEnumerateFunctions)
// REDEFINE: %{name} = cuModuleEnumerateFunctions
// RUN: %{stops}
// REDEFINE: %{call} = USE(cuLibraryGetGlobal)
// RUN: %{keeps}
// REDEFINE: %{call} = USE(cuLibraryGetKernel)
// REDEFINE: %{name} = cuLibraryGetKernel
// RUN: %{stops}
// REDEFINE: %{call} = USE(cuKernelGetName)
// RUN: %{keeps}
// REDEFINE: %{call} = USE(cuKernelGetFunction)
// REDEFINE: %{name} = cuKernelGetFunction
// RUN: %{stops}
// REDEFINE: %{call} = USE(cuLaunchHostFunc_ptsz)
// RUN: %{keeps}
// REDEFINE: %{call} = USE(cuLaunchKernel_ptsz)
// REDEFINE: %{name} = cuLaunchKernel_ptsz
// RUN: %{stops}

// Names that no list has.
// REDEFINE: %{call} = USE(cudaMemcpy3D_ptds)
// RUN: %{keeps}
// REDEFINE: %{call} = USE(cudaMemcpyAndLaunch_ptds)
// REDEFINE: %{name} = cudaMemcpyAndLaunch_ptds
// RUN: %{stops}
// REDEFINE: %{call} = USE(cuMemcpyHtoD_v2_ptds)
// RUN: %{keeps}
// REDEFINE: %{call} = USE(cuNotInventedYet_v3)
// REDEFINE: %{name} = cuNotInventedYet_v3
// RUN: %{stops}
// REDEFINE: %{call} = USE(__cudaRegisterLinkedBinary__nv_1f)
// RUN: %{keeps}
// REDEFINE: %{call} = USE(__cudaLaunchKernel)
// REDEFINE: %{name} = __cudaLaunchKernel
// RUN: %{stops}
// REDEFINE: %{call} = USE(cublasSgemm_v2)
// RUN: %{keeps}
// REDEFINE: %{call} = USE(cuptiSubscribe)
// REDEFINE: %{name} = cuptiSubscribe
// RUN: %{stops}

// A function that the program defines is followed, whatever its name.
// REDEFINE: %{call} = cudaCheck()
// RUN: %{keeps}

#define USE(function) void outside(void *) asm(#function); outside(out)
extern "C" {
int cudaGetDriverEntryPoint(const char *, void *);
int cudaGetDriverEntryPointByVersion_ptsz(const char *, void *);
int cuGetProcAddress_v2(const char *, void *);
void *dlsym(void *, const char *);
void *dlvsym(void *, const char *, const char *);
NOINLINE void cudaCheck() { input(); }
}

KERNEL(kernel)
int main() {
  void *out = foreign();
  const char *text = (char *)foreign();
  CALL;
  LAUNCH(kernel, fresh(), fresh());
}
