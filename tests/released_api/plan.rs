use crate::*;

released! { plan::adjacent:
    struct Merge { piece: Piece, anchor: Cell, source: Source }
    struct Adjacent { merges: Vec<Merge>, missed: Vec<(Value, Option<Value>)> }
    impl Adjacent: Default;
    fn find(&Memory<'_>, &Policy) -> Adjacent;
}

released! { plan::arguments:
    struct Attributes {
        readonly: bool, noalias: Option<Source>, align: Option<(u64, Source)>, drops_noalias: bool,
    }
    impl Attributes: Copy, Debug, Default, Send, Sync;
    struct Passed { is_global: bool, invariant: Option<Source>, align: Option<u64> }
    impl Passed: Copy, Debug, Default, Eq, Hash, Send, Sync;
    fn is_written(&Memory<'_>, Root) -> bool;
    fn is_read(&Memory<'_>, Root) -> bool;
    fn infer(&Memory<'_>, &Invariance<'_>, &Policy) -> Vec<(usize, Attributes)>;
    fn passed(&Memory<'_>, &Invariance<'_>, Value) -> Vec<Passed>;
}

released! { plan::batch:
    const VECTOR: i64;
    enum Layout { Aligned(Aligned), Shifted }
    impl Layout: Copy, Debug, Eq, Send, Sync;
    impl Layout {
        const SCALAR: Layout;
    }
    struct Transfer {
        stream: usize, lane: i64, piece: Piece, is_shifted: bool, carried_from: Option<usize>,
        hint: Hint, prefetch: i64,
    }
    impl Transfer: Clone, Debug;
    impl Transfer {
        fn position(&Self, i64) -> Position;
        fn words(&Self) -> i64;
    }
    struct Batch {
        depth: i64, reserve: i64, until: Option<i64>, loads: Vec<Transfer>, stores: Vec<Transfer>,
    }
    impl Batch: Clone, Debug, Default;
    impl Batch {
        fn new(&Survey<'_>, &Motion, &[Option<Layout>], i64) -> Self;
        fn transfers(&'a Self) => &'a Transfer;
        fn saved(&Self) -> usize;
        fn widest(&Self, usize) -> Option<i64>;
    }
    fn can_shift(Module, &Stream) -> bool;
}

released! { plan::choices:
    const VERSION: u32;
    const MAX_BATCHES: u32;
    struct Choices { version: u32, kernels: BTreeMap<String, KernelChoices> }
    impl Choices: Clone, Debug, Default, DeserializeOwned, Display, Eq, Serialize, Send, Sync;
    impl Choices {
        fn read(&Path) -> Result<Choices, String>;
        fn parse(&str) -> Result<Choices, String>;
    }
    struct KernelChoices {
        optimize: Option<bool>, guard: Option<bool>, depth: Option<u32>,
        arguments: BTreeMap<String, ArgumentChoices>,
    }
    impl KernelChoices: Clone, Debug, Default, DeserializeOwned, Eq, Serialize, Send, Sync;
    impl KernelChoices {
        fn settings(&'a Self) => Setting;
        fn entry(&Self, &str) -> String;
        fn of_root(&Self, Function, Root) -> Option<ArgumentChoices>;
    }
    struct ArgumentChoices {
        nc: Option<bool>, width: Option<u32>, l2_prefetch: Option<u32>, eviction: Option<Eviction>,
        prefetch_distance: Option<u32>,
    }
    impl ArgumentChoices: Copy, Debug, Default, DeserializeOwned, Eq, Serialize, Send, Sync;
    impl ArgumentChoices {
        fn settings(&'a Self) => Setting;
    }
    enum Eviction { Normal, First, Last, NoAllocate }
    impl Eviction: Copy, Debug, DeserializeOwned, Eq, Serialize, Send, Sync;
    type Setting = (&'static str, toml::Value);
}

released! { plan::cost:
    const LONG_LOOP: i64;
    const REGISTERS: i64;
    const REREAD_REGISTERS: i64;
    const REREAD_WORDS: i64;
    const OVERHEAD_WORDS: i64;
    const MODEST_WORDS: i64;
    const MANY_TAGS: usize;
    const CALLEE_WORDS: i64;
    const MAX_RESIDENT_WORDS: i64;
    const FORCED_TAG_TESTS: usize;
    const L2_PREFETCH_BYTES: u32;
    const LONG_L2_PREFETCH_BYTES: u32;
    const SECTOR: i64;
    fn is_row_walk(&Survey<'_>, usize) -> bool;
    fn rereads_rows(&Survey<'_>) -> bool;
    fn few_fixed_trips(&Survey<'_>) -> Option<i64>;
    fn depth(&Survey<'_>, &Motion, &Batch, i64, bool) -> i64;
    fn added_words(&Survey<'_>, &Motion, &Batch, &Batch) -> i64;
    fn unrolling(&Survey<'_>) -> i64;
    fn least_trips(&Survey<'_>) -> i64;
    fn is_leftover(&Survey<'_>) -> bool;
    fn shallow_depth(&Survey<'_>, i64, i64) -> i64;
    fn shifting_pays(&Survey<'_>, usize, i64) -> bool;
    fn has_regular_rows(&Survey<'_>) -> bool;
    fn unaligned_batch_fits(&Survey<'_>, &Motion, &Batch, i64, bool) -> bool;
    fn unaligned_version_pays(&Survey<'_>) -> bool;
    fn loop_pays(&Survey<'_>, &Motion, &Batch, &Batch) -> bool;
    fn waits(&Survey<'_>, &Motion) -> usize;
    fn trace_pays(usize, usize, usize) -> bool;
    fn tag_tests(&Survey<'_>, &Motion) -> usize;
    fn needs_whole_sectors(&Survey<'_>, usize) -> Option<Poly>;
    fn wants_twin(&Survey<'_>, &Motion) -> bool;
    fn is_streamed(&Survey<'_>, usize) -> bool;
    fn long_row_trips(&Survey<'_>) -> Option<i64>;
    fn prefetch_distance(&Stream, i64) -> i64;
}

released! { plan::explain:
    struct Account { remarks: &'a mut Remarks, tags: usize, .. }
    impl Account<'a> {
        fn new(&'a mut Remarks) -> Self;
        fn forget(&mut Self);
        fn polled(&mut Self, &Memory<'_>, Value);
        fn tagged(&mut Self, &Memory<'_>, Value, Source);
        fn widened(&mut Self, &Memory<'_>, Value, i64, Source);
        fn hinted(&mut Self, &Memory<'_>, Value, &str);
        fn refused(&mut Self, &Memory<'_>, Value, IntoIter<Value>, Refusal, bool);
        fn copied(&mut Self, &Draft<'_>);
        fn narrow(&mut Self, &Memory<'_>, &Policy, Value, Option<Value>);
        fn not_tagged(&mut Self, &Memory<'_>, &Policy, Value, Option<Obstacle>);
    }
}

released! { plan::fast_copy:
    struct Draft { survey: Survey<'a>, widths: Vec<Widths>, plan: Plan, pays: bool }
    impl Draft<'a> {
        fn new(&'a Context<'a>, &'a Region, Premises, bool) -> Result<Draft<'a>, Refusal>;
        fn is_wanted(&Self) -> bool;
        fn widest(&Self, usize) -> Option<i64>;
        fn unit_strides(&Self) -> Vec<(Value, i64)>;
        fn finish(Self) -> FastCopy;
    }
    struct Plan {
        motion: Motion, screen: Vec<Poly>, bound: Bound, wants_twin: bool, guard: Guard,
        is_long: Guard, resident: Batch, versions: Vec<Version>, tagged: Vec<bool>,
    }
    struct FastCopy {
        atoms: Atoms, recipes: Recipes, count: Poly, streams: Vec<Stream>, spans: Vec<Span>,
        plan: Plan,
    }
}

released! { plan::footprint:
    struct Limits { 0: HashMap<AtomId, Poly> }
    impl Limits: Clone, Debug, Default, Send, Sync;
    impl Limits {
        fn extremes(&Self, &Atoms, &Poly, &mut Guard) -> Option<(Poly, Poly)>;
        fn require(&Self, &Atoms, &[Need], &mut Guard) -> Option<()>;
        fn span(&Self, &Atoms, &Poly, i64, &mut Guard) -> Option<Span>;
    }
    fn span_of_stream(&Atoms, &Stream, &Poly, &mut Guard) -> Span;
}

released! { plan::guard:
    struct Span { low: Poly, length: Poly }
    impl Span: Clone, Debug, Hash, Ord, Send, Sync;
    enum Test { Multiple(Poly, i64), Apart(Span, Span), Holds(Value, bool), Global(Poly) }
    impl Test: Clone, Debug, Eq, Hash;
    struct Guard {
        ranges: IndexMap<Poly, Bounds>, tests: IndexMap<Test, String>, is_hopeless: bool,
    }
    impl Guard: Clone, Debug, Default;
    impl Guard {
        fn len(&Self) -> usize;
        fn is_empty(&Self) -> bool;
        fn within(&mut Self, &Atoms, &Poly, Bounds);
        fn add(&mut Self, Test, String);
        fn apart(&mut Self, &Atoms, &Span, &Span, String);
        fn merge(&mut Self, &Self);
        fn beyond(Self, &Self) -> Self;
        fn describe(&Self, &Atoms) -> Vec<String>;
    }
    fn decided_apart(&Atoms, &Span, &Span) -> Option<bool>;
}

released! { plan::hints:
    struct Hint { l2_prefetch: Option<u32>, eviction: Option<Eviction> }
    impl Hint: Copy, Debug, Default, Eq, Send, Sync;
    impl Hint {
        fn choose(&Policy, ArgumentChoices, Option<u32>) -> Self;
        fn is_none(Self) -> bool;
        fn words(Self, Module, Type, u64) -> Option<u32>;
        fn qualifiers(Self) -> String;
    }
}

released! { plan::limits:
    const MAX_FUNCTION_SIZE: usize;
    const MAX_LOOP_SIZE: usize;
    const MAX_TRACE_SIZE: usize;
    const MAX_TRACE_BLOCKS: usize;
    const MAX_BATCH_SIZE: i64;
    const MAX_DEPTH: i64;
    const MAX_PARTIES: usize;
    const MAX_PAIRS: usize;
    const MAX_COPIES: usize;
    const MAX_CLONES: usize;
}

released! { plan::motion:
    struct Motion {
        hoisted: Vec<bool>, sunk: Vec<bool>, apart: IndexSet<(usize, usize)>,
        checks: IndexSet<(Value, usize)>, early: IndexSet<Value>, slice: HashSet<Value>,
        blocked: Vec<(usize, Value)>, source: Option<Source>,
    }
    impl Motion: Clone, Debug, Default;
    impl Motion {
        fn uses(&Self, usize) -> bool;
        fn tests(&Self, usize) -> bool;
        fn moves(&Self, usize, &Access) -> bool;
    }
    fn decide(&Survey<'_>, Vec<bool>, Vec<bool>) -> Motion;
}

released! { plan::pieces:
    struct Cell { offset: i64, size: i64, access: Value }
    impl Cell: Copy, Debug;
    impl Cell {
        fn ty(Self) -> Type;
        fn fits(Self, Module, i64) -> bool;
    }
    struct Aligned { anchor: i64, bytes: i64 }
    impl Aligned: Copy, Debug, Eq, Send, Sync;
    impl Aligned {
        const NOT: Aligned;
        fn at_most(Self, i64) -> Self;
    }
    struct Piece { offset: i64, size: i64, alignment: u64, cells: Vec<Cell> }
    impl Piece: Clone, Debug;
    impl Piece {
        fn is_wide(&Self) -> bool;
        fn has_gaps(&Self) -> bool;
        fn is_invariant(&Self) -> bool;
    }
    fn is_dense(&[Cell], i64, i64) -> bool;
    fn cover(Module, Vec<Cell>, Aligned) -> Vec<Piece>;
}

released! { plan::policy:
    struct Policy {
        guards: Guards, tests_overlap: bool, hints: Hints, target: Target, choices: KernelChoices,
    }
    impl Policy: Send, Sync;
    impl Policy {
        fn new(Function, &Options, KernelChoices) -> Self;
        fn of_access(&Self, &Memory<'_>, Value) -> ArgumentChoices;
        fn widest(&Self, &Memory<'_>, Value) -> i64;
    }
    fn keys_of(Function, Root) -> Vec<String>;
}

released! { plan::refusal:
    enum Refusal {
        Shape, Pinned(Value), UnknownExit(Value), Blocked(Value, Value), Limit(&'static str, usize),
        Hopeless, Forbidden, Rounding(Value), Registers { lacks_bounds: bool }, Short, Unprofitable,
    }
    impl Refusal: Copy, Debug;
    impl Refusal {
        fn words(Self, &Memory<'_>) -> (String, Option<&'static str>);
    }
    fn describe(&Memory<'_>, Value) -> String;
}

released! { plan::regions:
    const COPIED: &'static str;
    struct Copied { region: Region, copies: Vec<FastCopy> }
    fn plan(&Context<'_>, &mut Account<'_>) -> Vec<Copied>;
}

released! { plan::registers:
    enum Bound { None, LargestBlock, Registers(i64) }
    impl Bound: Copy, Debug, Ord, Send, Sync;
    struct Registers { .. }
    impl Registers {
        fn new(&Memory<'_>, Option<i64>) -> Self;
        fn taken(&Self, &Survey<'_>) -> i64;
        fn peak(&Self) -> i64;
        fn bound_for_tags(&Self, usize, Guards) -> Bound;
        fn is_roomy(&Self, &Context<'_>, &Survey<'_>) -> bool;
        fn bound(&Self, &Survey<'_>, i64, bool) -> Result<Bound, Refusal>;
    }
}

released! { plan::survey:
    struct Context {
        memory: &'a Memory<'a>, policy: &'a Policy, invariance: &'a Invariance<'a>,
        divergent: HashSet<Value>, registers: Registers, lone_products: LoneProducts,
    }
    impl Context<'a> {
        fn new(&'a Memory<'a>, &'a Policy, &'a Invariance<'a>, Option<i64>) -> Self;
    }
    struct Premises { constants: Vec<(Value, i64)>, banned: HashSet<Value> }
    impl Premises: Clone, Default;
    struct Survey {
        memory: &'a Memory<'a>, policy: &'a Policy, region: &'a Region, atoms: Atoms,
        recipes: Recipes, presumed: Vec<Value>, trips: Trips, streams: Vec<Stream>,
        loose: Vec<Value>, patterns: Vec<Pattern>, exact: Vec<Guard>, spans: Vec<Span>,
        bounded: Vec<Guard>, ..
    }
    impl Survey<'a> {
        fn new(&'a Context<'a>, &'a Region, &Premises) -> Result<Survey<'a>, Refusal>;
        fn find(&'a Self, Value) -> Option<(usize, &'a Access)>;
        fn apart_words(&Self, usize, Value) -> String;
        fn is_nested(&Self) -> bool;
        fn name(&Self, usize) -> String;
        fn is_at_hand(&Self, &Poly) -> bool;
    }
}

released! { plan::thread_writes:
    struct ThreadWrites { .. }
    impl ThreadWrites<'a> {
        fn new(&'a Context<'a>, &'a Region, &[(Value, i64)]) -> Option<ThreadWrites<'a>>;
        fn into_recipes(Self) -> Recipes;
        fn guard_for(&mut Self, &mut Survey<'_>, usize) -> Option<Guard>;
    }
}

released! { plan::trips:
    struct Trips { count: Poly, needs: Vec<Need>, guard: Guard, .. }
    impl Trips {
        fn find(&Region, &mut Linear<'_>, &mut Atoms) -> Result<Trips, Value>;
        fn screen(&Self, &Atoms, i64) -> Vec<Poly>;
        fn lengths(&'a Self) => &'a Poly;
        fn has_runtime_step(&Self) -> bool;
        fn has_side_exits(&Self) -> bool;
    }
}

released! { plan::versions:
    struct Version { guard: Guard, batches: Vec<Batch> }
    struct Widths { proved: Aligned, source: Source, hoped: Aligned }
    impl Widths: Copy, Send, Sync;
    struct Layouts { survey: &'a Survey<'a>, motion: &'a Motion, widths: &'a [Widths] }
    impl Layouts<'a> {
        fn resident(&Self) -> Batch;
        fn sample(&Self) -> Batch;
        fn aligned(&Self, i64) -> Version;
        fn of_loop(&Self, &Registers, &Batch, bool, bool) -> (Vec<Version>, bool);
    }
    fn widths(&Context<'_>, &mut Survey<'_>) -> Vec<Widths>;
}
