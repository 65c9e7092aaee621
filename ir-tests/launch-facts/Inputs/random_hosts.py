"""Runs random host programs on a stand-in runtime, and compares what their launches got with the facts.

random_hosts.py FOLDER FIRST..END PLUGIN
"""

import random
import subprocess
import sys
import tomllib
from pathlib import Path

HERE = Path(__file__).parent
FIELDS = ["a", "b", "c", "link->p"]
RUNTIME = r"""
#include <stdio.h>
#include <stdlib.h>
struct dim3 { unsigned x, y, z; };
static struct dim3 pending[2];
int input(void) { return rand() % 6; }
__attribute__((constructor)) static void seed(void) { int n; scanf("%d", &n), srand(n); }
int cudaMalloc(char **p, size_t bytes) { static size_t count; *p = (char *)(++count << 32); return 0; }
int __cudaPushCallConfiguration(struct dim3 g, struct dim3 b) { pending[0] = g, pending[1] = b; return 0; }
int __cudaPopCallConfiguration(struct dim3 *g, struct dim3 *b) { *g = pending[0], *b = pending[1]; return 0; }
int cudaLaunchKernel(void *f, struct dim3 g, struct dim3 b, size_t **arguments) {
  return printf("k%d %zu %zu %u\n", *(int *)arguments[2], *arguments[0], *arguments[1], g.x * b.x);
}
"""
PRELUDE = """
struct Link { float *p; };
struct Tile { int n; float *a, *b, *c; Link *link; };
static Tile table[30];
static float *global;
static NOINLINE void fill(Tile *t) {
  t->n = input(), t->a = fresh(), t->b = fresh(), t->c = fresh();
  t->link = (Link *)malloc(sizeof(Link)), t->link->p = fresh();
}
static NOINLINE Tile *make(int n) {
  Tile *all = (Tile *)malloc(n * sizeof(Tile));
  for (int i = 0; i < n; i++) fill(all + i);
  return all;
}
"""


class Program:
    """Each function gets two arrays of at least eight tiles, a pointer and a number below six."""

    def __init__(self, seed: int) -> None:
        self.random, self.kernels = random.Random(seed), 0
        self.functions: list[str] = []
        for number in range(self.random.randint(1, 4)):
            body = self.block(2, 3)
            self.functions.append(f"static NOINLINE void f{number}(Tile *x, Tile *y, float *&p, int i) {body}\n")

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def tile(self) -> str:
        return f"{self.pick('x', 'x', 'y', 'table')}[{self.pick('0', '1', '6', 'i', 'i + 1', 'input()')}]"

    def place(self) -> str:
        return self.pick("p", "global", *[f"{self.tile()}.{field}" for field in FIELDS])

    def block(self, depth: int, length: int) -> str:
        return "{\n" + "".join(self.statement(depth) + "\n" for _ in range(self.random.randint(1, length))) + "}"

    def statement(self, depth: int) -> str:
        kind = self.random.randrange(19 if depth else 15)
        if kind < 6:
            self.kernels += 1
            size = self.pick("2", "3", "i + 1")
            return f"k{self.kernels}<<<{size}, 32>>>({self.place()}, {self.place()}, {self.kernels});"
        if kind < 9 and self.functions:
            arrays = f"{self.pick('x', 'y')}, {self.pick('x', 'y', 'table')}"
            callee = self.random.randrange(len(self.functions))
            return f"f{callee}({arrays}, {self.place()}, {self.pick('i', '0', '1')});"
        if kind < 15:
            return self.pick(
                f"{self.place()} = fresh() + {self.pick('0', '0', '4')};",
                f"{self.place()} = {self.place()};",
                f"swap({self.place()}, {self.place()});",
                f"{self.tile()} = {self.tile()};",
                f"{self.tile()}.link = {self.tile()}.link;",
                f"fill(&{self.tile()});",
                "y = x, x = make(8 + input());",
                f"__builtin_memmove(x, {self.pick('y', 'x + 1')}, {self.pick('2', 'i')} * sizeof(Tile));",
            )
        head = self.pick("if (input() < 3)", "for (int i = 0, n = input(); i < n; i++)", "for (int i = 0; i < 2; i++)")
        return f"{head} {self.block(depth - 1, 3)}"

    def text(self) -> str:
        first = self.pick("*x = make(8 + input())", "*x = make(8)", "own[8], *x = own")
        main = (
            f"int main() {{\nTile {first}, *y = make(8 + input());\nfloat *p = fresh();\nglobal = fresh();\n"
            f"int i = 0;\nfor (int j = 0; j < 8; j++) fill(table + j){', fill(x + j)' * ('own' in first)};\n"
            f"{self.block(2, 6)}\n{self.block(1, 6)}\n}}\n"
        )
        kernels = [f'extern "C" __global__ void k{n + 1}(float *, float *, int) {{}}\n' for n in range(self.kernels)]
        return PRELUDE + "".join(kernels + self.functions) + main


def run(*command: str | Path, stdin: str = "") -> str:
    return subprocess.run(command, check=True, input=stdin, stdout=subprocess.PIPE, text=True, cwd=folder).stdout


def check(seed: int) -> tuple[int, int]:
    """Returns the kernels that were proved to get distinct pointers, and those that were seen not to."""
    (folder / "host.cu").write_text(Program(seed).text())
    run(
        *["clang", "-O2" if seed % 2 else "-O0", "-std=c++17", "-w", "-nocudainc", "-nocudalib", "--cuda-host-only"],
        *["-Xclang", "-target-sdk-version=11.8", "-include", f"{HERE}/runtime.h", "-c", "-emit-llvm", "host.cu"],
    )
    passes = "-passes=ptx-launch-facts<out=facts;whole-program;work-limit=200000>"
    run("opt", f"-load-pass-plugin={plugin}", passes, "-disable-output", "host.bc")
    run("clang", "host.bc", "runtime.o", "-o", "host")
    facts, proved, aliased = tomllib.loads((folder / "facts").read_text()).get("kernel", {}), set(), set()
    for line in "".join(run("./host", stdin=str(n)) for n in range(30)).splitlines():
        name, *numbers = line.split()
        first, second, threads = map(int, numbers)
        if first >> 32 == second >> 32:
            aliased.add(name)
        if name in facts:
            pointers = facts[name]["pointer"]
            if pointers["0"]["distinct"]:
                proved.add(name)
            is_aligned = first % pointers["0"]["align"] == 0 and second % pointers["1"]["align"] == 0
            if not is_aligned or name in proved & aliased or threads > facts[name].get("threads", threads):
                sys.exit(f"seed {seed}: the launch '{line}' of {folder}/host.cu contradicts the facts")
    return len(proved), len(aliased)


folder, plugin = Path(sys.argv[1]), sys.argv[3]
folder.mkdir(parents=True, exist_ok=True)
run("clang", "-w", "-c", "-x", "c", "-", "-o", "runtime.o", stdin=RUNTIME)
counts = [check(seed) for seed in range(*map(int, sys.argv[2].split("..")))]
proved, aliased = map(sum, zip(*counts, strict=True))
print(f"{proved} kernels were proved to get distinct pointers, and {aliased} did not get them")
