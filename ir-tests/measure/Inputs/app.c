// A program for the stand-in driver. It does what its arguments say, in their order.
//
//   load FILE            loads PTX
//   launch KERNEL N      launches a kernel of that N times, on the two buffers, and prints nothing
//   blocks N, shared N   changes the grid, or the dynamic shared memory
//   managed, pinned      replaces the first buffer; `host` replaces it with the host's own memory
//   device               replaces it with new device memory
//   set NAME N           sets a variable; `get NAME` prints one
//   print                prints the first byte of each buffer
//   graph KERNEL         captures a launch, and launches the graph
//   threads KERNEL N     4 threads each launch N times on a buffer of their own, and check every result
//   context, export      uses a second context; shares memory with another process
//   read                 goes on only if standard input says `go`
//   orphan               kills its parent
//   sleep, abort, interrupt, exit N

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int cuInit(void), cuCtxSetCurrent(void *), cuCtxSynchronize(void), cuIpcGetMemHandle(void), cuGraphLaunch(void);
int cuMemAlloc_v2(char **, size_t), cuMemAllocManaged(char **, size_t), cuMemHostAlloc(char **, size_t);
int cuMemcpyDtoH_v2(void *, void *, size_t), cuStreamBeginCapture_v2(void *), cuStreamEndCapture(void *);
int cuModuleLoadData(void **, char *), cuModuleGetFunction(void **, void *, char *), cuFuncSetAttribute(void *, int, int);
int cuModuleGetGlobal_v2(char **, size_t *, void *, char *), cuLaunchKernel(void *, int, int, int, void *, void *);

enum { BYTES = 64, THREADS = 4 };
static void *module, *function;
static char *out, *in, text[1 << 20];
static int blocks = 1, shared, count, contexts[2];

static void launch(char *to, void *stream) {
  size_t length = BYTES;
  if (cuLaunchKernel(function, blocks, 256, shared, stream, (void *[]){&to, &in, &length})) puts("launch failed");
}

static int first_byte(char *buffer) {
  unsigned char byte;
  return cuMemcpyDtoH_v2(&byte, buffer, 1) ? -1 : byte;
}

static void *work(void *stream) {
  char *own;
  cuCtxSetCurrent(contexts);
  cuMemAlloc_v2(&own, BYTES);
  for (int done = 1; done <= count; done++) {
    launch(own, stream);
    if (first_byte(own) != done % 256) puts("a thread saw a replay");
  }
  return 0;
}

static void find(char *name) {
  if (cuModuleGetFunction(&function, module, name)) fprintf(stderr, "no kernel %s\n", name), exit(99);
  cuFuncSetAttribute(function, 8, shared);
}

static char *variable(char *name) {
  char *start;
  cuModuleGetGlobal_v2(&start, &(size_t){0}, module, name);
  return start;
}

int main(int argc, char **word) {
  setbuf(stdout, 0);
  cuInit();
  cuCtxSetCurrent(contexts);
  cuMemAlloc_v2(&out, BYTES);
  cuMemAlloc_v2(&in, BYTES);
#define ON(name) else if (!strcmp(*word, name))
  while (*++word)
    if (!strcmp(*word, "load")) text[fread(text, 1, sizeof text - 1, fopen(*++word, "r"))] = 0, cuModuleLoadData(&module, text);
    ON("launch") for (find(*++word), count = atoi(*++word); count--;) launch(out, 0);
    ON("blocks") blocks = atoi(*++word);
    ON("shared") shared = atoi(*++word);
    ON("managed") cuMemAllocManaged(&out, BYTES);
    ON("pinned") cuMemHostAlloc(&out, BYTES);
    ON("host") out = calloc(BYTES, 1);
    ON("device") cuMemAlloc_v2(&out, BYTES);
    ON("set") *variable(word[1]) = atoi(word[2]), word += 2;
    ON("get") printf("%d\n", *variable(*++word));
    ON("print") printf("%d %d\n", first_byte(out), first_byte(in));
    ON("graph") find(*++word), cuStreamBeginCapture_v2(text), launch(out, text), cuStreamEndCapture(text), cuGraphLaunch();
    ON("context") cuCtxSetCurrent(contexts + 1), cuMemAlloc_v2(&out, BYTES);
    ON("export") cuIpcGetMemHandle();
    ON("read") getchar() == 'g' ? 0 : exit(0);
    ON("sleep") sleep(600);
    ON("abort") abort();
    ON("interrupt") kill(getppid(), SIGTERM), sleep(600);
    ON("orphan") kill(getppid(), SIGKILL);
    ON("exit") exit(atoi(*++word));
    ON("threads") {
      pthread_t threads[THREADS];
      find(*++word), count = atoi(*++word);
      for (int at = 0; at < THREADS; at++) pthread_create(threads + at, 0, work, threads + at);
      for (int at = 0; at < THREADS; at++) pthread_join(threads[at], 0);
    }
    else return fprintf(stderr, "what is %s?\n", *word), 99;
}
