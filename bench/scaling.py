#!/usr/bin/env python3
"""Measures how the plugin's time and memory grow with its input, or prints one such input."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

HEADER = """target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()"""


def kernel(body: Iterator[str], name: str = "kernel", attributes: str = "") -> Iterator[str]:
    """A kernel in which %a and %o are the thread's rows of its input and output."""
    yield f"define ptx_kernel void @{name}(ptr {attributes} %in, ptr {attributes} %out, i64 %n) {{"
    yield "after0:"
    yield "%thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()"
    yield "%x0 = zext i32 %thread to i64"
    yield f"%row = mul i64 %x0, {4 if attributes else '%n'}"
    yield "%a = getelementptr float, ptr %in, i64 %row"
    yield "%o = getelementptr float, ptr %out, i64 %row"
    yield from body
    yield "ret void\n}"


def load(k: int, index: str) -> str:
    return f"%p{k} = getelementptr float, ptr %a, i64 {index}\n%v{k} = load float, ptr %p{k}"


def copy(k: int, index: str) -> str:
    store = f"%q{k} = getelementptr float, ptr %o, i64 {k}\nstore float %v{k}, ptr %q{k}"
    return f"{load(k, index)}\n{store}"


def sums(size: int) -> Iterator[str]:
    yield "%s0 = fadd float 0.0, 1.0"
    for k in range(1, size + 1):
        yield f"{load(k, str(k))}\n%s{k} = fadd float %s{k - 1}, %v{k}"
    yield f"store float %s{size}, ptr %o"


def copies(size: int) -> Iterator[str]:
    return (copy(k, str(k)) for k in range(1, size + 1))


def checked_copies(size: int) -> Iterator[str]:
    for k in range(1, size + 1):
        yield f"%c{k} = icmp slt i64 {k}, %n\nbr i1 %c{k}, label %then{k}, label %after{k}"
        yield f"then{k}:\n{copy(k, str(k))}\nbr label %after{k}\nafter{k}:"


def strided_copies(size: int) -> Iterator[str]:
    return (f"%x{k} = mul i64 %n, {k}\n{copy(k, f'%x{k}')}" for k in range(1, size + 1))


def dependent_copies(size: int) -> Iterator[str]:
    for k in range(1, size + 1):
        yield f"{copy(k, f'%x{k - 1}')}\n%x{k} = fptoui float %v{k} to i64"


def loops(size: int) -> Iterator[str]:
    for k in range(1, size // 2 + 1):
        yield f"br label %loop{k}\nloop{k}:"
        yield f"%j{k} = phi i64 [0, %after{k - 1}], [%next{k}, %loop{k}]\n{load(k, f'%j{k}')}"
        yield f"%y{k} = load float, ptr %o\n%s{k} = fadd float %y{k}, %v{k}"
        yield f"store float %s{k}, ptr %o\n%next{k} = add nuw nsw i64 %j{k}, 1"
        yield f"%c{k} = icmp slt i64 %next{k}, %n\nbr i1 %c{k}, label %loop{k}, label %after{k}"
        yield f"after{k}:"


def call_chain(size: int) -> Iterator[str]:
    for k in range(size):
        rest = f"call float @f{k + 1}(ptr %next)" if k + 1 < size else "fadd float 0.0, 1.0"
        yield f"define internal float @f{k}(ptr %p) noinline {{\n%v = load float, ptr %p"
        yield f"%next = getelementptr float, ptr %p, i64 1\n%rest = {rest}"
        yield "%sum = fadd float %v, %rest\nret float %sum\n}"
    call = ["%v = call float @f0(ptr %a)", "store float %v, ptr %o"]
    yield from kernel(iter(call), attributes="noalias")


def kernels(size: int) -> Iterator[str]:
    for k in range(size):
        yield from kernel(loops(2), f"kernel{k}")


def rotating_pointers(size: int) -> Iterator[str]:
    """A loop in which each of many pointers takes the place of its neighbour."""
    yield "br label %loop\nloop:\n%j = phi i64 [0, %after0], [%next, %loop]"
    for k in range(size):
        yield f"%r{k} = phi ptr [{'%o' if k + 1 == size else '%a'}, %after0], [%r{(k + 1) % size}, %loop]"
    yield "%v = load float, ptr %r0\nstore float %v, ptr %o\n%next = add nsw i64 %j, 1"
    yield "%more = icmp slt i64 %next, %n\nbr i1 %more, label %loop, label %done\ndone:"


def chained_variables(size: int) -> Iterator[str]:
    """Each local variable holds the address of the one before it."""
    yield "%m0 = alloca ptr\nstore ptr %a, ptr %m0"
    for k in range(1, size + 1):
        yield f"%m{k} = alloca ptr\nstore ptr %m{k - 1}, ptr %m{k}"
    yield f"%l{size} = load ptr, ptr %m{size}"
    for k in reversed(range(size)):
        yield f"%l{k} = load ptr, ptr %l{k + 1}"
    yield "%v = load float, ptr %l0\nstore float %v, ptr %o"


def many_arguments(size: int) -> Iterator[str]:
    yield f"define ptx_kernel void @kernel({', '.join(f'ptr %p{k}' for k in range(size))}) {{"
    for k in range(0, size, 2):
        yield f"%v{k} = load float, ptr %p{k}\nstore float %v{k}, ptr %p{k + 1}"
    yield "ret void\n}"


def many_fields(size: int) -> Iterator[str]:
    """The kernel gets its pointers in one struct."""
    yield f"define ptx_kernel void @kernel(ptr byval({{ {', '.join(['ptr'] * size)} }}) align 8 %all) {{"
    for k in range(size):
        yield f"%f{k} = getelementptr ptr, ptr %all, i64 {k}\n%p{k} = load ptr, ptr %f{k}"
    for k in range(0, size, 2):
        yield f"%v{k} = load float, ptr %p{k}\nstore float %v{k}, ptr %p{k + 1}"
    yield "ret void\n}"


def shared_products(size: int) -> Iterator[str]:
    """Every sum has two products, each of which its neighbour computes too."""
    for k in range(1, size + 1):
        yield f"{load(2 * k, str(k))}\n{load(2 * k + 1, str(k + 1))}"
        yield f"%y{k} = fmul contract float %v{2 * k}, 0.75\n%z{k} = fmul contract float %v{2 * k + 1}, 0.75"
        yield f"%s{k} = fadd contract float %y{k}, %z{k}"
        yield f"%q{k} = getelementptr float, ptr %o, i64 {k}\nstore float %s{k}, ptr %q{k}"


# Each shape with the smaller of its two sizes.
SHAPES: dict[str, tuple[int, Callable[[int], Iterator[str]]]] = {
    "summed-loads": (2000, lambda size: kernel(sums(size))),
    "copies": (2000, lambda size: kernel(copies(size))),
    "aligned-copies": (2000, lambda size: kernel(copies(size), attributes="noalias align 16")),
    "checked-copies": (2000, lambda size: kernel(checked_copies(size))),
    "strided-copies": (2000, lambda size: kernel(strided_copies(size))),
    "dependent-copies": (2000, lambda size: kernel(dependent_copies(size))),
    "loops": (2000, lambda size: kernel(loops(size))),
    "shared-products": (2000, lambda size: kernel(shared_products(size))),
    "rotating-pointers": (2000, lambda size: kernel(rotating_pointers(size))),
    "chained-variables": (2000, lambda size: kernel(chained_variables(size))),
    "arguments": (2000, many_arguments),
    "fields": (2000, many_fields),
    "call-chain": (2000, call_chain),
    "kernels": (200, kernels),
}


def module(shape: str, size: int) -> str:
    return "\n".join([HEADER, *SHAPES[shape][1](size), ""])


def cost(command: list[str]) -> tuple[float, int]:
    """A command's processor time in seconds, and its peak memory in MiB."""
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


def measure(opt: str, plugin: str, repeats: int) -> None:
    print("| Shape | Sizes | Seconds | Ratio | MiB |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.ll")
        command = [opt, f"-load-pass-plugin={plugin}", "-passes=ptx-load-opt", "-disable-output"]
        for shape, (size, _) in SHAPES.items():
            costs = []
            for each in (size, 10 * size):
                path.write_text(module(shape, each))
                costs.append(min(cost([*command, str(path)]) for _ in range(repeats)))
            (small, _), (large, memory) = costs
            seconds = f"{small:.2f}, {large:.2f} | {large / small:.1f}"
            print(f"| `{shape}` | {size:,}, {10 * size:,} | {seconds} | {memory} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--opt", default="opt-22")
    parser.add_argument("--plugin", default="target/release/libptx_load_opt.so")
    parser.add_argument("--repeats", type=int, default=3, help="the fastest one counts")
    parser.add_argument("--print", choices=SHAPES, dest="shape", help="print this input instead")
    parser.add_argument("--size", type=int, default=2000, help="the size of the printed input")
    arguments = parser.parse_args()
    if arguments.shape:
        sys.stdout.write(module(arguments.shape, arguments.size))
    else:
        measure(arguments.opt, arguments.plugin, arguments.repeats)


if __name__ == "__main__":
    main()
