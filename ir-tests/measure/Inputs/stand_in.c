// A stand-in for the CUDA driver and CUPTI, on which whole programs are measured without a GPU.
//
// Modules are PTX, and device memory is the host's. A kernel takes 1000 microseconds. It adds 1 to the
// first byte of its first argument, and of the variable `calls`; with a variable `bias`, it also adds
// that to the argument. Each of these variables holds text; they apply to kernels whose PTX contains it.
//
//   FAKE_FAST, FAKE_FASTER   it takes half as long, for each of the two
//   FAKE_BARELY_FAST         it takes 0.5% less
//   FAKE_SLOW                it takes twice as long
//   FAKE_SLOW_IF_LARGE       it takes 8 times as long in a grid of more than 100 blocks
//   FAKE_DISTURBED           two of every three runs take 1000 microseconds more
//   FAKE_WRONG               it adds 2
//   FAKE_STRAY               it also writes to its second argument
//   FAKE_RACY                it adds a different number each time
//   FAKE_FAULT               it faults
//   FAKE_WAITS               it does not end before the next kernel is launched
//
// FAKE_COUNTS holds the numbers that a build that counts arrives at. FAKE_FREE is the free memory in
// bytes. FAKE_PAGEABLE lets the GPU address all host memory, and FAKE_NO_GPU removes it.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { INVALID = 1, NO_DEVICE = 100, NO_BINARY = 209, NOT_FOUND = 500, NOT_READY = 600, FAULT = 700, CAPTURING = 900 };
enum { HOST = 1, DEVICE, MANAGED };
enum { MOST = 1024, COUNTER_COPIES = 1024 };

typedef struct {
  char *start;
  size_t bytes;
  int kind;
} Memory;
typedef struct {
  char *ptx;
  struct {
    char name[256];
    Memory memory;
  } variables[32];
} Module;
typedef struct {
  Module *module;
  char *name, *ptx;
  int shared_limit;
} Function;
typedef struct {
  unsigned grid[3], block[3], shared;
  void *stream;
} Config;

static Memory memories[MOST];
static double clock_ms;
static atomic_int faulted, waiting, memory_count, races, runs;
static void *capturing;
static _Thread_local void *contexts[8];
static _Thread_local int top;

static int applies(const char *variable, const char *ptx) {
  const char *text = getenv(variable);
  return text && strstr(ptx, text);
}

// CUPTI. A callback's number is the place of its name.

static void (*callback)(void *, int, int, void *);
static const char *names[] = {"cuLaunchKernel",  "cuMemAlloc_v2",           "cuMemAllocManaged",  "cuMemHostAlloc",
                              "cuMemFree_v2",    "cuStreamBeginCapture_v2", "cuStreamEndCapture", "cuGraphLaunch",
                              "cuMemcpyDtoH_v2", "cuIpcGetMemHandle"};

int cuptiSubscribe(void **handle, void *function) { return callback = function, 0; }
int cuptiEnableDomain(void) { return 0; }
int cuptiEnableCallback(void) { return 0; }
int cuptiGetResultString(void) { return 0; }
int cuptiGetCallbackName(int domain, int id, const char **name) { return *name = names[id], 0; }

static int announce(int is_exit, const char *name, void *arguments, const char *symbol, int result) {
  struct {
    int site;
    const void *name, *arguments, *result, *symbol, *context;
  } data = {is_exit, name, arguments, &result, symbol, contexts[top]};
  int id = 0;
  while (strcmp(names[id], name)) id++;
  if (callback) callback(0, 1, id, &data);
  return result;
}

#define TRACED(arguments, symbol, work) \
  (announce(0, __func__, arguments, symbol, 0), announce(1, __func__, arguments, symbol, work))
#define WORDS(...) ((uint64_t[]){__VA_ARGS__})

// The device.

int cuInit(void) {
  const char *injection = getenv("CUDA_INJECTION64_PATH");
  if (injection) ((int (*)(void))dlsym(dlopen(injection, RTLD_NOW), "InitializeInjection"))();
  return getenv("FAKE_NO_GPU") ? NO_DEVICE : 0;
}

int cuGetErrorName(int error, const char **text) { return *text = "FAKE_ERROR", 0; }
int cuGetErrorString(int error, const char **text) { return *text = "fake failure", 0; }
int cuDeviceGet(int *device) { return *device = 0; }
int cuCtxGetDevice(int *device) { return *device = 0; }
int cuDeviceGetName(char *name) { return strcpy(name, "Fake GPU"), 0; }
int cuCtxSetCurrent(void *context) { return contexts[top] = context, 0; }
int cuCtxPushCurrent_v2(void *context) { return contexts[++top] = context, 0; }
int cuCtxPopCurrent_v2(void **context) { return *context = contexts[top--], 0; }

int cuDeviceGetAttribute(int *value, int attribute) {
  const int values[100] = {[16] = 100, [39] = 2048, [75] = 9, [88] = !!getenv("FAKE_PAGEABLE")};
  return *value = values[attribute], 0;
}

// Calls that would spoil a capture, or wait for ever, end the test.
static void forbid_waiting(const char *name) {
  if (capturing || waiting) fprintf(stderr, "%s must not be called now\n", name), abort();
}

int cuCtxSynchronize(void) {
  if (capturing) forbid_waiting(__func__);
  while (waiting) usleep(1000);
  return faulted;
}

int cuStreamCreate(void **stream) { return *stream = malloc(1), 0; }
int cuStreamSynchronize(void) { return faulted; }
int cuStreamIsCapturing(void *stream, int *status) { return *status = capturing && stream == capturing, 0; }
int cuStreamBeginCapture_v2(void *stream) { return TRACED(&stream, 0, (capturing = stream, 0)); }
int cuStreamEndCapture(void *stream) { return TRACED(&stream, 0, (capturing = 0, 0)); }
int cuGraphLaunch(void) { return TRACED(WORDS(0, 0), 0, (clock_ms += 3, 0)); }

int cuEventCreate(double **event) { return *event = malloc(sizeof **event), 0; }
int cuEventRecord(double *event) { return *event = clock_ms, 0; }
int cuEventQuery(void) { return waiting ? NOT_READY : faulted; }
int cuEventElapsedTime(float *ms, double *start, double *end) { return *ms = *end - *start, 0; }

// Memory.

static Memory make(size_t bytes, int kind) { return memories[memory_count++ % MOST] = (Memory){calloc(bytes, 1), bytes, kind}; }
static int allocate(char **to, size_t bytes, int kind) { return *to = make(bytes, kind).start, 0; }

static Memory *holding(char *address) {
  for (Memory *at = memories; at < memories + MOST; at++)
    if ((size_t)(address - at->start) < at->bytes) return at;
  return 0;
}

static int release(char *start) {
  forbid_waiting("cuMemFree");
  *holding(start) = (Memory){0};
  return free(start), 0;
}

static int copy(void *to, void *from, size_t bytes) { return memcpy(to, from, bytes), faulted; }

int cuMemAlloc_v2(char **to, size_t n) { return TRACED(WORDS((uint64_t)to, n), 0, allocate(to, n, DEVICE)); }
int cuMemAllocManaged(char **to, size_t n) { return TRACED(WORDS((uint64_t)to, n), 0, allocate(to, n, MANAGED)); }
int cuMemHostAlloc(char **to, size_t n) { return TRACED(WORDS((uint64_t)to, n), 0, allocate(to, n, HOST)); }
int cuMemFree_v2(char *start) { return TRACED(&start, 0, release(start)); }
int cuIpcGetMemHandle(void) { return TRACED(WORDS(0), 0, 0); }
int cuMemcpyDtoH_v2(void *to, void *from, size_t bytes) { return TRACED(WORDS(0), 0, copy(to, from, bytes)); }
int cuMemcpyDtoHAsync_v2(void *to, void *from, size_t bytes) { return copy(to, from, bytes); }
int cuMemcpyDtoDAsync_v2(void *to, void *from, size_t bytes) { return copy(to, from, bytes); }
int cuMemsetD8Async(void *to, unsigned char value, size_t bytes) { return memset(to, value, bytes), 0; }
int cuMemGetInfo_v2(size_t *bytes) { return *bytes = getenv("FAKE_FREE") ? atol(getenv("FAKE_FREE")) : 1l << 40, 0; }

int cuPointerGetAttribute(int *value, int attribute, char *address) {
  Memory *memory = holding(address);
  if (!memory) return INVALID;
  return *value = attribute == 8 ? memory->kind == MANAGED : memory->kind == HOST ? HOST : DEVICE, 0;
}

// Code.

// An empty file stands for the cubin of another GPU. Each variable has 8 bytes for each of its elements, unless they are bytes.
int cuModuleLoadData(Module **loaded, const char *ptx) {
  if (!*ptx) return NO_BINARY;
  Module *module = *loaded = calloc(1, sizeof *module);
  char *text = strdup(module->ptx = strdup(ptx)), *line;
  for (int count = 0; (line = strsep(&text, "\n"));) {
    char type[8], *rest = strstr(line, ".align"), *name = module->variables[count].name;
    size_t length = 1;
    if (*line != '.' || !strstr(line, ".global") && !strstr(line, ".const") || !rest) continue;
    sscanf(rest, ".align %*d %7s %255[A-Za-z0-9_$][%zu]", type, name, &length);
    Memory memory = module->variables[count++].memory = make(strcmp(type, ".b8") ? 8 * length : length, DEVICE);
    char *number = strchr(line, '{');
    for (char *to = memory.start; number && *number != '}';) *to++ = strtol(number + 1, &number, 10);
  }
  return 0;
}

int cuModuleUnload(void) { return 0; }

int cuModuleGetGlobal_v2(char **start, size_t *bytes, Module *module, const char *name) {
  for (int at = 0; *module->variables[at].name; at++)
    if (!strcmp(module->variables[at].name, name))
      return *start = module->variables[at].memory.start, *bytes = module->variables[at].memory.bytes, 0;
  return NOT_FOUND;
}

int cuModuleGetFunction(Function **function, Module *module, const char *name) {
  char heading[256], *start;
  snprintf(heading, sizeof heading, ".entry %s(", name);
  if (!(start = strstr(module->ptx, "\177ELF") ? "cubin\n}" : strstr(module->ptx, heading))) return NOT_FOUND;
  *function = malloc(sizeof **function);
  **function = (Function){module, strdup(name), strndup(start, strstr(start, "\n}") - start), 0};
  return 0;
}

int cuFuncGetModule(Module **module, Function *function) { return *module = function->module, 0; }
int cuFuncGetName(char **name, Function *function) { return *name = function->name, 0; }
int cuFuncGetParamInfo(Function *function, size_t at, size_t *start, size_t *bytes) { return *start = 8 * at, *bytes = 8, at >= 3; }
int cuFuncSetAttribute(Function *function, int attribute, int value) { return function->shared_limit = value, 0; }
int cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks) { return *blocks = 1, 0; }

int cuFuncGetAttribute(int *value, int attribute, Function *function) {
  const int values[20] = {[4] = strstr(function->ptx, ".v4") ? 40 : 32, [8] = function->shared_limit};
  return *value = values[attribute], 0;
}

static int run(Function *function, unsigned blocks, unsigned shared, char ***arguments) {
  const char *ptx = function->ptx;
  char *first = *arguments[0], *variable, *counts = getenv("FAKE_COUNTS");
  size_t bytes;
  if (faulted || shared > function->shared_limit) return faulted ? FAULT : INVALID;
  if (!strcmp(function->name, "delay")) return 0;
  if (!strcmp(function->name, "differ")) return **arguments[4] |= !!memcmp(first, *arguments[1], (size_t)*arguments[3]), 0;
  *first += applies("FAKE_RACY", ptx) ? ++races % 100 + 1 : 1 + applies("FAKE_WRONG", ptx);
  **arguments[1] += applies("FAKE_STRAY", ptx);
  if (strstr(ptx, "bias") && !cuModuleGetGlobal_v2(&variable, &bytes, function->module, "bias")) *first += *variable;
  if (strstr(ptx, "calls") && !cuModuleGetGlobal_v2(&variable, &bytes, function->module, "calls")) ++*variable;
  if (!cuModuleGetGlobal_v2(&variable, &bytes, function->module, "__ptx_load_opt_counters"))
    for (size_t at = 0; counts && at < bytes / 8; at += COUNTER_COPIES) ((uint64_t *)variable)[at + 5] = strtol(counts, &counts, 10);
  faulted = applies("FAKE_FAULT", ptx) ? FAULT : 0;
  waiting = !waiting && applies("FAKE_WAITS", ptx);
  clock_ms += applies("FAKE_DISTURBED", ptx) && runs++ % 3;
  clock_ms += (applies("FAKE_FAST", ptx) ? 0.5 : 1) * (applies("FAKE_FASTER", ptx) ? 0.5 : 1) *
              (applies("FAKE_BARELY_FAST", ptx) ? 0.995 : 1) * (applies("FAKE_SLOW", ptx) ? 2 : 1) *
              (applies("FAKE_SLOW_IF_LARGE", ptx) && blocks > 100 ? 8 : 1);
  return 0;
}

int cuLaunchKernelEx(Config *config, Function *function, char ***arguments) {
  return run(function, config->grid[0], config->shared, arguments);
}

int cuLaunchKernel(Function *function, unsigned blocks, unsigned threads, unsigned shared, void *stream, char ***arguments) {
  struct {
    Function *function;
    Config config;
    void *arguments, *extra;
  } all = {function, {{blocks, 1, 1}, {threads, 1, 1}, shared, stream}, arguments, 0};
  return TRACED(&all, function->name, capturing ? 0 : run(function, blocks, shared, arguments));
}
