//! Makes a CUDA kernel from a seed.
//!
//! Every kernel takes `(o, r, a, b, c, p, q, n, rows)`. It reads `a`, `b` and the indices `c`,
//! writes an element of `o` in each iteration, and keeps each thread's results in `r`. No element
//! is written by one thread and touched by another. [`crate::launches`] has the sizes and values.

mod control;
mod expression;
mod number;
mod plan;
mod statement;

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::launches::MAX_THREADS;
use expression::Value;
pub(crate) use number::Number;

const HEADERS: &str = "#include <cuda_bf16.h>\n#include <cuda_fp16.h>\n";

/// How clang is told to treat floating point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Math {
    Default,
    ContractOn,
    ContractOff,
    HonorPragmas,
    Reciprocal,
    Fast,
}

impl Math {
    pub fn flag(self) -> Option<&'static str> {
        match self {
            Self::Default => None,
            Self::ContractOn => Some("-ffp-contract=on"),
            Self::ContractOff => Some("-ffp-contract=off"),
            Self::HonorPragmas => Some("-ffp-contract=fast-honor-pragmas"),
            Self::Reciprocal => Some("-freciprocal-math"),
            Self::Fast => Some("-ffast-math"),
        }
    }

    /// What clang tells its back end; the rest of the flag is in the IR.
    pub fn llc_flag(self) -> &'static str {
        match self {
            Self::Default | Self::Reciprocal | Self::Fast => "-fp-contract=fast",
            Self::ContractOn | Self::ContractOff | Self::HonorPragmas => "-fp-contract=on",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Kernel {
    pub seed: u64,
    pub math: Math,
    /// The type of the elements in memory.
    pub storage: Number,
    /// Whether `o` may be `a`.
    pub may_run_in_place: bool,
    pub source: String,
    /// Its entry in a plan file.
    pub plan: String,
}

impl Kernel {
    pub fn name(&self) -> String {
        name(self.seed)
    }
}

fn name(seed: u64) -> String {
    format!("k{seed}")
}

/// A source file. Each kernel's lines are numbered as if it were a file of its own.
pub(crate) fn source_file(kernels: &[Kernel]) -> String {
    let part = |kernel: &Kernel| format!("#line 1 \"{}.cu\"\n{}", kernel.name(), kernel.source);
    HEADERS.to_owned() + &kernels.iter().map(part).collect::<String>()
}

pub(crate) fn plan_file(kernels: &[Kernel]) -> String {
    let entries: String = kernels.iter().map(|kernel| kernel.plan.as_str()).collect();
    format!("version = 2\n{entries}")
}

/// Which elements a thread's loop visits.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Walk {
    Row,
    Column,
    GridStride,
    /// So many neighbours, which clang unrolls into straight-line code.
    Adjacent(u32),
}

/// A kernel as it is being written.
struct Draft {
    random: Rng,
    name: String,
    storage: Number,
    compute: Number,
    walk: Walk,
    /// Whether all threads walk the same elements of `b`.
    shares_b: bool,
    may_run_in_place: bool,
    /// How many iterations ahead the loop touches elements.
    reach: u32,
    /// How many more divisions and calls it may make; they take long to compile.
    costly_calls: u32,
    /// How often the whole loop runs, if there is a loop around it.
    rounds: Option<&'static str>,
    variables: u32,
    results: u32,
    /// The variables that expressions may use.
    named: Vec<Value>,
    running: Vec<String>,
    callees: Vec<String>,
    before: Vec<String>,
    body: Vec<String>,
    after: Vec<String>,
}

pub(crate) fn kernel(seed: u64) -> Kernel {
    let mut draft = Draft::new(seed);
    let math = match draft.random.u32(..16) {
        0 => Math::ContractOn,
        1 => Math::ContractOff,
        2 => Math::HonorPragmas,
        3 => Math::Reciprocal,
        4 => Math::Fast,
        _ => Math::Default,
    };
    // Only there does the flag matter.
    if math == Math::Reciprocal {
        draft.costly_calls = 2;
    }
    let is_hungry = draft.walk != Walk::GridStride && draft.chance(0.08);
    draft.fill(is_hungry, !is_hungry && seed.is_multiple_of(3));
    let source = draft.source(is_hungry);
    Kernel {
        seed,
        math,
        storage: draft.storage,
        may_run_in_place: draft.may_run_in_place,
        source,
        plan: draft.plan(is_hungry),
    }
}

impl Draft {
    fn new(seed: u64) -> Self {
        use Number::*;
        let mut random = Rng::with_seed(seed).fork();
        let (storage, compute) = match random.u32(..24) {
            0..=2 => (Half, Half),
            3 => (Half2, Half2),
            4 | 5 => (Bfloat, Bfloat),
            6 => (Bfloat2, Bfloat2),
            7 | 8 => (NativeHalf, NativeHalf),
            9 => (Half, Float),
            10 => (Bfloat, Float),
            11..=14 => (Double, Double),
            _ => (Float, Float),
        };
        let walk = match random.u32(..10) {
            0..=4 => Walk::Row,
            5 => Walk::Column,
            6 => Walk::GridStride,
            _ => Walk::Adjacent([2, 3, 4, 4, 4, 8, 8, 16][random.usize(..8)]),
        };
        Self {
            name: name(seed),
            storage,
            compute,
            walk,
            shares_b: random.u32(..4) == 0,
            may_run_in_place: true,
            reach: 0,
            costly_calls: [0, 0, 0, 1, 1, 2][random.usize(..6)],
            rounds: None,
            variables: 0,
            results: 0,
            named: Vec::new(),
            running: Vec::new(),
            callees: Vec::new(),
            before: Vec::new(),
            body: Vec::new(),
            after: Vec::new(),
            random,
        }
    }

    fn chance(&mut self, share: f64) -> bool {
        self.random.f64() < share
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn fill(&mut self, is_hungry: bool, has_control: bool) {
        if self.chance(0.25) {
            self.hoisted_product();
        }
        if self.chance(0.3) {
            self.shared_product();
        }
        let recurrences = match is_hungry {
            true => 0,
            false => self.pick(&[0, 0, 1, 1, 1, 1, 2]),
        };
        (0..recurrences).for_each(|_| self.recurrence());
        if is_hungry && matches!(self.walk, Walk::Adjacent(_)) {
            self.call_of_hungry_function();
        } else {
            if is_hungry {
                self.accumulator_array();
            }
            if (recurrences == 0 && !is_hungry) || self.chance(0.4) {
                self.output();
            }
        }
        if has_control {
            self.add_control();
        }
        // The element ahead is another thread's.
        if self.reach > 0 && !matches!(self.walk, Walk::Row | Walk::Column) {
            self.may_run_in_place = false;
        }
    }

    fn the_loop(&mut self, is_hungry: bool) -> Vec<String> {
        let end = |count: &str| match self.reach {
            0 => count.to_owned(),
            reach => format!("{count} - {reach}"),
        };
        let index = if self.random.u32(..6) == 0 {
            "long"
        } else {
            "int"
        };
        let header = match self.walk {
            Walk::Row | Walk::Column => format!("for ({index} j = 0; j < {}; j++) {{", end("n")),
            Walk::GridStride => format!(
                "for ({index} j = t; j < {}; j += gridDim.x * blockDim.x) {{",
                end("rows * n")
            ),
            Walk::Adjacent(count) if self.random.u32(..5) == 0 => {
                format!("for (int j = 0; j < {count}; j++) if (t * {count} + j < rows * n) {{")
            }
            Walk::Adjacent(count) => format!("for (int j = 0; j < {count}; j++) {{"),
        };
        let unroll = match self.walk {
            Walk::Adjacent(_) => self.pick(&[None, Some("")]),
            _ if is_hungry => Some(" 1"),
            _ => self.pick(&[
                None,
                None,
                None,
                None,
                Some(" 1"),
                Some(" 1"),
                Some(" 2"),
                Some(" 3"),
            ]),
        };
        let outer = |rounds| format!("for (int round = 0; round < {rounds}; round++)");
        let mut lines = Vec::from_iter(self.rounds.map(outer));
        lines.extend(unroll.map(|by| format!("#pragma unroll{by}")));
        lines.push(header);
        lines.extend(self.body.iter().map(|line| format!("  {line}")));
        lines.push("}".into());
        lines
    }

    /// What a thread does, given `p` and `q`.
    fn work(&mut self, is_hungry: bool) -> Vec<String> {
        let mut lines = vec!["int t = blockIdx.x * blockDim.x + threadIdx.x;".to_owned()];
        let has_barrier = self.chance(0.1);
        if has_barrier {
            let (number, own) = (self.compute.name(), self.load("b[t]").text);
            lines.push(format!("__shared__ {number} staged[{MAX_THREADS}];"));
            lines.push(format!("staged[threadIdx.x] = {own};"));
            lines.push("__syncthreads();".into());
            lines.push("q = staged[threadIdx.x ^ 1];".into());
        }
        if self.walk != Walk::GridStride {
            lines.push("if (t >= rows) return;".into());
        }
        lines.append(&mut self.before);
        lines.extend(self.the_loop(is_hungry));
        lines.append(&mut self.after);
        lines
    }

    fn source(&mut self, is_hungry: bool) -> String {
        let restrict = if self.chance(0.2) {
            "__restrict__ "
        } else {
            ""
        };
        self.may_run_in_place &= restrict.is_empty();
        let (name, element, number) = (self.name.clone(), self.storage.name(), self.compute);
        let pointers = format!(
            "{element} *{restrict}o, {element} *{restrict}r, const {element} *{restrict}a, \
             const {element} *{restrict}b, const int *{restrict}c"
        );
        let bounds = match self.chance(if is_hungry { 0.4 } else { 0.15 }) {
            true => {
                let bounds = self.pick(&[
                    "128", "256", "256, 4", "256, 6", "512, 2", "1024", "1024, 2",
                ]);
                format!("__launch_bounds__({bounds}) ")
            }
            false => String::new(),
        };
        let block = |lines: &[String]| format!("{{\n  {}\n}}", lines.join("\n  "));
        let pragma = (self.chance(0.05)).then(|| "#pragma clang fp contract(off)".to_owned());
        let work = self.work(is_hungry);
        let (scalar, p, q) = (number.name(), number.convert("p0"), number.convert("q0"));
        let scalars = format!("{scalar} p = {p}, q = {q};");
        let body: Vec<String> = if self.chance(0.08) {
            let work: Vec<String> = pragma.into_iter().chain(work).collect();
            self.callees.push(format!(
                "static __device__ __noinline__ void {name}_work({pointers}, {scalar} p, \
                 {scalar} q, int n, int rows) {}",
                block(&work)
            ));
            vec![
                scalars,
                format!("{name}_work(o, r, a, b, c, p * p, p * q, n, rows);"),
            ]
        } else {
            pragma.into_iter().chain([scalars]).chain(work).collect()
        };
        let real = if number == Number::Double {
            "double"
        } else {
            "float"
        };
        self.callees.push(format!(
            "extern \"C\" __global__ void {bounds}{name}({pointers}, {real} p0, {real} q0, \
             int n, int rows) {}\n",
            block(&body)
        ));
        self.callees.join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_decides_its_kernel() {
        assert_eq!(kernel(7), kernel(7));
        assert_ne!(kernel(7).source.replace("k7", "k8"), kernel(8).source);
    }

    #[test]
    fn plans_force_what_the_cost_model_seldom_takes() {
        let text = plan_file(&(0..100).map(kernel).collect::<Vec<_>>());
        for key in ["peel", "pipeline", "prefetch", "hide_inductions"] {
            assert!(text.contains(&format!("\n{key} = true")), "{key}");
        }
        assert!(text.contains("\nlanes = 8"));
    }

    #[test]
    fn a_thousand_seeds_have_every_feature() {
        let text = source_file(&(0..1000).map(kernel).collect::<Vec<_>>());
        let features = "__half2 __nv_bfloat162 _Float16 double __expf __logf __fdividef sqrtf tanhf \
            powf hexp __restrict__ __launch_bounds__ __syncthreads __noinline__ _work( _hungry( gridDim w[k] \
            contract(off) b[c[ u++ round++ break; continue; else tile[";
        for feature in features.split(' ') {
            assert!(text.contains(feature), "{feature}");
        }
    }
}
