// A stand-in for the CUDA driver, on which the tuner runs without a GPU.
//
// A kernel adds 1 to the first byte of its first argument and takes 1000 microseconds. Each of these
// variables holds text; they apply to kernels whose PTX contains it.
//
//   FAKE_FAST, FAKE_FASTER   it takes half as long, for each of the two
//   FAKE_BARELY_FAST         it takes 0.5% less
//   FAKE_SLOW                it takes twice as long
//   FAKE_WRONG               it adds 2
//   FAKE_RACY                it adds a different number each time
//   FAKE_FAULT               it faults
//   FAKE_REFUSED             it does not assemble
//   FAKE_INTERRUPT           loading it sends SIGINT

#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { OUT_OF_RANGE = 700, INVALID_PTX = 218, CAPABILITY_MAJOR = 75, BUFFER_BYTES = 64 };
typedef struct {
  const char *ptx;
  char *name;
} Function;

static double clock_ms;
static int faulted, launches;

static int applies(const char *variable, const char *ptx) {
  const char *text = getenv(variable);
  return text && strstr(ptx, text);
}

int cuInit(void) { return 0; }
int cuDeviceGet(int *device) { return *device = 0; }
int cuDevicePrimaryCtxRetain(void **context) { return *context = &clock_ms, 0; }
int cuDevicePrimaryCtxRelease_v2(void) { return 0; }
int cuCtxGetCurrent(void **context) { return *context = &clock_ms, 0; }
int cuCtxSynchronize(void) { return faulted ? OUT_OF_RANGE : 0; }
int cuGetErrorString(int error, const char **text) { return *text = "fake failure", 0; }

int cuDeviceGetName(char *name) {
  const char *card = getenv("FAKE_CARD");
  return strcpy(name, card ? card : "Fake GPU"), 0;
}

int cuDeviceGetAttribute(int *value, int attribute) { return *value = attribute == CAPABILITY_MAJOR ? 9 : 0, 0; }

// Only the start of each buffer exists.
static size_t held(size_t bytes) { return bytes < BUFFER_BYTES ? bytes : BUFFER_BYTES; }
int cuMemAlloc_v2(void **memory) { return *memory = calloc(BUFFER_BYTES, 1), 0; }
int cuMemFree_v2(void *memory) { return free(memory), 0; }
int cuMemsetD8Async(void *to, unsigned char value, size_t bytes) { return memset(to, value, held(bytes)), 0; }
int cuMemcpyDtoDAsync_v2(void *to, void *from, size_t bytes) { return memcpy(to, from, held(bytes)), 0; }
int cuMemcpyDtoH_v2(void *to, void *from, size_t bytes) { return memcpy(to, from, held(bytes)), 0; }

int cuEventCreate(double **event) { return *event = malloc(sizeof **event), 0; }
int cuEventDestroy_v2(double *event) { return free(event), 0; }
int cuEventRecord(double *event) { return *event = clock_ms, 0; }
int cuEventSynchronize(void) { return 0; }
int cuEventElapsedTime(float *ms, double *start, double *end) { return *ms = *end - *start, 0; }

int cuModuleLoadDataEx(char **module, const char *ptx) {
  if (applies("FAKE_INTERRUPT", ptx)) signal(SIGINT, SIG_DFL), raise(SIGINT);
  return applies("FAKE_REFUSED", ptx) ? INVALID_PTX : (*module = strdup(ptx), 0);
}

int cuModuleUnload(char *module) { return free(module), 0; }
int cuFuncGetAttribute(int *value) { return *value = 32, 0; }

int cuModuleGetFunction(Function **function, const char *module, const char *name) {
  *function = malloc(sizeof **function);
  **function = (Function){module, strdup(name)};
  return 0;
}

int cuLaunchKernel(Function *function, int gx, int gy, int gz, int bx, int by, int bz, int shared, void *stream,
                   char ***arguments) {
  const char *ptx = function->ptx;
  char *first = *arguments[0];
  if (!strcmp(function->name, "fill")) {
    memset(first, 0, BUFFER_BYTES);
  } else if (!strcmp(function->name, "differ")) {
    uint64_t *tally = (uint64_t *)*arguments[3];
    if (*first != **arguments[1]) tally[0] = 8, tally[1] = ~0ull;
  } else {
    *first += applies("FAKE_RACY", ptx) ? ++launches % 100 + 1 : 1 + applies("FAKE_WRONG", ptx);
    faulted |= applies("FAKE_FAULT", ptx);
    clock_ms += (applies("FAKE_FAST", ptx) ? 0.5 : 1) * (applies("FAKE_FASTER", ptx) ? 0.5 : 1) *
                (applies("FAKE_BARELY_FAST", ptx) ? 0.995 : 1) * (applies("FAKE_SLOW", ptx) ? 2 : 1);
  }
  return 0;
}
