"""Turns Numba's NVVM IR into IR that means the same to upstream LLVM, or refuses it."""

import re
from pathlib import Path

# Defines the shuffle and the vote that `translate` calls.
WARP_OPERATIONS = Path(__file__).with_name("warp.ll")

RENAMED = {
    "llvm.nvvm.shfl.sync.i32": "nvvm_shuffle",
    "llvm.nvvm.vote.sync": "nvvm_vote",
    "llvm.nvvm.match.all.sync.i32": "llvm.nvvm.match.all.sync.i32p",
    "llvm.nvvm.match.all.sync.i64": "llvm.nvvm.match.all.sync.i64p",
}
# LLVM would make a call to an unknown intrinsic, and an approximation of some that it knows, such as exp2.
SAME_IN_LLVM = re.compile(
    r"""llvm\.(?:
        used | dbg\.\w+ | (?:memcpy|memmove|memset|ctpop|ctlz|cttz|bitreverse|bswap)\..+
        | (?:fma|fabs|copysign|rint|floor|ceil|trunc)\..+ | [su](?:add|sub|mul)\.with\.overflow\..+
        | nvvm\.(?:
            read\.ptx\.sreg\.(?:n?(?:tid|ctaid)\.[xyz]|warpsize|laneid)
            | barrier0(?:\.(?:popc|and|or))? | bar\.warp\.sync | membar\.(?:cta|gl|sys) | match\.any\.sync\.i(?:32|64)
            | atomic\.load\.(?:add\.f32\.p0f32|add\.f64\.p0f64|(?:inc|dec)\.32\.p0i32)
        )
    )""",
    re.VERBOSE,
)
INTRINSIC = re.compile(r'@"?(llvm\.[\w.]+)"?')
FUNCTION_HEAD = re.compile(r'^(?:define|declare) (?!.*@"?llvm\.).*\)', re.MULTILINE)


class Unsupported(Exception):
    """The kernel has to go to libNVVM. The message completes "a kernel that …"."""


def rename(match: re.Match[str]) -> str:
    name = match[1]
    if name not in RENAMED and not SAME_IN_LLVM.fullmatch(name):
        raise Unsupported(f"calls {name}")
    return f'@"{RENAMED.get(name, name)}"'


def translate(module: str) -> str:
    module = INTRINSIC.sub(rename, module)
    # Numba does not say that its loads with a cache hint read memory, so LLVM would move them past stores.
    module = re.sub(r'\basm +(?="ld\.)', "asm sideeffect ", module)
    # LLVM may merge or split what depends on the set of active threads, unless it is marked convergent.
    module = module.replace('"activemask.b32 $0;", "=r"()', '"activemask.b32 $0;", "=r"() convergent')
    return FUNCTION_HEAD.sub(r"\g<0> convergent", module)
