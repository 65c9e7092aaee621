"""Prints host IR that is large in one way, and then launches a kernel on two allocations."""

import sys
from collections.abc import Callable, Iterator

Lines = Iterator[str]

PROLOGUE = """
declare i32 @cudaMalloc(ptr, i64)
declare i32 @cudaLaunchKernel(ptr, i64, i32, i64, i32, ptr, i64, ptr)
declare ptr @malloc(i64)
declare i64 @input()
declare void @unseen(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define internal ptr @fresh() {
  %slot = alloca ptr
  call i32 @cudaMalloc(ptr %slot, i64 4096)
  %pointer = load ptr, ptr %slot
  ret ptr %pointer
}
"""


def each(count: int, pattern: str, separator: str = "\n") -> str:
    """Repeats a pattern, with `#` as the index and `$` as the next one."""
    return separator.join(pattern.replace("#", str(i)).replace("$", str(i + 1)) for i in range(count))


def stub(name: str, first: str = "ptr") -> str:
    return f"""define internal void @__device_stub__{name}({first} %a, ptr %b) {{
  %a.slot = alloca {first}
  %b.slot = alloca ptr
  %array = alloca [2 x ptr]
  store {first} %a, ptr %a.slot
  store ptr %b, ptr %b.slot
  store ptr %a.slot, ptr %array
  %second = getelementptr ptr, ptr %array, i64 1
  store ptr %b.slot, ptr %second
  call i32 @cudaLaunchKernel(ptr @__device_stub__{name}, i64 1, i32 1, i64 1, i32 1, ptr %array, i64 0, ptr null)
  ret void
}}"""


def function(name: str, *body: str) -> str:
    return "\n".join([f"define internal void @{name}(ptr %p, i64 %i, i1 %c) {{", "start:", *body, "ret void", "}"])


def call(name: str, pointer: str = "%p") -> str:
    return f"call void @{name}(ptr {pointer}, i64 %i, i1 %c)"


SHUFFLE = """br label %loop
loop:
%j = call i64 @input()
%at.i = getelementptr ptr, ptr @table, i64 %i
%at.j = getelementptr ptr, ptr @table, i64 %j
%old.i = load ptr, ptr %at.i
%old.j = load ptr, ptr %at.j
store ptr %old.j, ptr %at.i
store ptr %old.i, ptr %at.j
br i1 %c, label %loop, label %done
done:"""


def table(count: int, definition: str, targets: int) -> Lines:
    yield each(targets, definition)
    members = ", ".join(f"ptr @g{i % targets}" for i in range(count))
    yield f"@table = internal global [{count} x ptr] [{members}]"
    yield function("work", SHUFFLE)


def strings(count: int) -> Lines:
    return table(count, '@g# = private constant [2 x i8] c"w\\00"', count)


def variables(count: int) -> Lines:
    return table(count, "@g# = internal global ptr null", count)


def few_targets(count: int) -> Lines:
    return table(count, "@g# = internal global ptr null", 250)


def handlers(count: int) -> Lines:
    yield "@state = internal global ptr null"
    yield each(count, function("g#", "store ptr %p, ptr @state"))
    yield f"@table = internal constant [{count} x ptr] [{each(count, 'ptr @g#', ', ')}]"
    yield function(
        "work",
        "%at = getelementptr ptr, ptr @table, i64 %i",
        "%handler = load ptr, ptr %at",
        "call void %handler(ptr null, i64 %i, i1 %c)",
    )


def struct(count: int) -> Lines:
    yield each(count, "@g# = internal global ptr null")
    yield f"@table = internal global {{ {each(count, 'ptr', ', ')} }} {{ {each(count, 'ptr @g#', ', ')} }}"
    yield function("work", SHUFFLE)


def filled(count: int, allocation: str) -> Lines:
    yield f"@table = internal global [{count} x ptr] zeroinitializer"
    fill = f"%v# = {allocation}\n%at# = getelementptr ptr, ptr @table, i64 #\nstore ptr %v#, ptr %at#"
    yield function("work", each(count, fill), SHUFFLE)


def heap_table(count: int) -> Lines:
    return filled(count, "call ptr @malloc(i64 8)")


def device_table(count: int) -> Lines:
    return filled(count, "call ptr @fresh()")


def chain(count: int, link: str) -> str:
    """Blocks in a row, each of which may also leave."""
    block = f"b#:\n{link}\nbr i1 %c#, label %b$, label %b{count}"
    return "\n".join(["br label %b0", each(count, block.replace("\n", "\n%c# = load i1, ptr %p\n", 1)), f"b{count}:"])


def allocations(count: int) -> Lines:
    yield function("work", chain(count, "call ptr @malloc(i64 8)"))


def globals_written(count: int) -> Lines:
    yield each(count, "@g# = internal global ptr null")
    yield function("work", chain(count, "store ptr %p, ptr @g#"))


def live_values(count: int) -> Lines:
    yield function(
        "work",
        each(count, "%v# = call i64 @input()"),
        chain(count, ""),
        each(count, "store i64 %v#, ptr %p"),
    )


def select_chain(count: int) -> Lines:
    yield each(count, "@g# = internal global ptr null")
    yield function("work", "%v0 = freeze ptr null", each(count, "%v$ = select i1 %c, ptr %v#, ptr @g#"))


def rotated_phis(count: int) -> Lines:
    yield each(count, "@g# = internal global ptr null")
    phis = each(count, "%v# = phi ptr [ @g#, %start ], [ %v$, %loop ]")
    last = f"%v{count} = freeze ptr %v0"
    yield function("work", "br label %loop", "loop:", phis, last, "br i1 %c, label %loop, label %done", "done:")


def wide_switch(count: int) -> Lines:
    yield each(count, "@g# = internal global ptr null")
    yield function(
        "work",
        f"switch i64 %i, label %b0 [ {each(count, 'i64 #, label %b#', ' ')} ]",
        each(count, "b#:\nbr label %done"),
        f"done:\n%v = phi ptr {each(count, '[ @g#, %b# ]', ', ')}",
    )


def nested_loops(count: int) -> Lines:
    yield function(
        "work",
        "br label %head0",
        each(count, "head#:\nbr label %head$\ntail$:\nbr i1 %c, label %head#, label %tail#"),
        f"head{count}:\nbr label %tail{count}\ntail0:",
    )


def deep_calls(count: int) -> Lines:
    yield each(count, function("f#", call("f$"), call("f$")))
    yield function(f"f{count}", "call ptr @fresh()")
    yield function("work", call("f0"))


def wide_calls(count: int) -> Lines:
    yield each(count, function("f#", "call ptr @malloc(i64 8)"))
    yield function("work", each(count, call("f#")))


def copies(count: int) -> Lines:
    """Each copy doubles the members of an object."""
    yield each(count, "@g# = internal global [1099511627776 x i8] zeroinitializer")
    steps = (
        f"%to{i} = getelementptr i8, ptr @g0, i64 {16 << i}\n"
        f"call void @llvm.memcpy.p0.p0.i64(ptr %to{i}, ptr @g0, i64 {16 << i}, i1 false)"
        for i in range(36)
    )
    yield function("work", "store ptr @g1, ptr @g0", *steps)


def kernels(count: int) -> Lines:
    """Each launch is in place, and gets a remark."""
    yield each(count, stub("k#"))
    yield function("work", "%a = call ptr @fresh()", each(count, "call void @__device_stub__k#(ptr %a, ptr %a)"))


def wide_kernels(count: int) -> Lines:
    yield each(count, stub("k#", "[255 x ptr]"))
    yield function(
        "work",
        "%v0 = freeze [255 x ptr] zeroinitializer",
        each(255, "%a# = call ptr @fresh()\n%v$ = insertvalue [255 x ptr] %v#, ptr %a#, #"),
        each(count, "call void @__device_stub__k#([255 x ptr] %v255, ptr null)"),
    )


SHAPES: list[Callable[[int], Lines]] = [
    strings,
    variables,
    few_targets,
    handlers,
    struct,
    heap_table,
    device_table,
    allocations,
    globals_written,
    live_values,
    select_chain,
    rotated_phis,
    wide_switch,
    nested_loops,
    deep_calls,
    wide_calls,
    copies,
    kernels,
    wide_kernels,
]

shape = {shape.__name__: shape for shape in SHAPES}[sys.argv[1]]
print(PROLOGUE, stub("kernel"), *shape(int(sys.argv[2])), sep="\n")
print("""define i32 @main() {
  %p = call ptr @malloc(i64 8)
  call void @unseen(ptr %p)
  %i = call i64 @input()
  %c = icmp eq i64 %i, 0
  call void @work(ptr %p, i64 %i, i1 %c)
  %a = call ptr @fresh()
  %b = call ptr @fresh()
  call void @__device_stub__kernel(ptr %a, ptr %b)
  ret i32 0
}""")
