// Stands in for the CUDA runtime: prints each launch by the name that its kernel was registered under.

#include <stdio.h>
#include <stdlib.h>

typedef struct { int magic, version; const unsigned *fatbin; } Wrapper;

static struct { const void *stub; const char *name; } kernels[64];
static int count;

void *__cudaRegisterFatBinary(Wrapper *wrapper) {
  if (wrapper->fatbin[0] != 0xBA55ED50) abort();
  return wrapper;
}

void __cudaRegisterFunction(void *module, const void *stub, char *symbol, const char *name) {
  kernels[count].stub = stub;
  kernels[count++].name = name;
}

int cudaLaunchKernel(const void *stub) {
  for (int i = 0; i < count; i++)
    if (kernels[i].stub == stub) return printf("launch %s\n", kernels[i].name), 0;
  abort();
}

int __cudaPushCallConfiguration(void) { return 0; }
int __cudaPopCallConfiguration(void) { return 0; }
int cudaMemcpyToSymbol(void) { return 0; }
char __cudaInitModule(void) { return 1; }
void __cudaRegisterFatBinaryEnd(void) {}
void __cudaUnregisterFatBinary(void) {}
void __cudaRegisterVar(void) {}
void __cudaRegisterManagedVar(void) {}
