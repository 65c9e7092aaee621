use crate::*;

released! { analysis::aliasing:
    const NOALIAS_SOURCE: &'static str;
    const GLOBAL: &'static str;
    const INVARIANT: &'static str;
    struct Memory {
        function: Function, analyses: Analyses<'a>, flow: Flow, roots: Roots,
        summaries: &'a Summaries, launch: Option<&'a Given>, ..
    }
    impl Memory<'a> {
        fn new(Analyses<'a>, &'a Summaries, Option<&'a Given>) -> Self;
        fn summary(&'a Self) -> &'a Summary;
        fn effect(&Self, Value) -> Summary;
        fn recorded(&Self, Root, &str) -> Option<Source>;
        fn is_global_root(&Self, Root) -> bool;
        fn is_global(&Self, Value) -> bool;
        fn may_be_global(&Self, Value) -> bool;
        fn is_constant(&Self, Value) -> bool;
        fn has_escaped(&Self, Root) -> bool;
        fn distinct(&Self, Root, Root) -> Option<Source>;
        fn distinct_sets(&Self, &RootSet, &RootSet) -> Option<Source>;
        fn distinct_from(&Self, Value, &RootSet) -> Option<Source>;
        fn metadata_separates(&Self, Value, Value) -> bool;
        fn independent(&Self, Value, Value) -> Option<Source>;
        fn name_of(&Self, Root) -> String;
        fn name_of_set(&Self, &RootSet) -> String;
        fn name_accessed(&Self, Value) -> String;
    }
    fn weakest(Vec<Option<Source>>) -> Option<Source>;
}

released! { analysis::alignment:
    struct Alignment { .. }
    impl Alignment<'a> {
        fn new(&'a Memory<'a>, &mut Atoms, Value) -> Self;
        fn learn(&mut Self, Poly, u64);
        fn of(&Self, &Atoms, &Poly) -> i64;
        fn source(&Self, &Atoms, &Poly, i64) -> Option<Source>;
    }
    fn dominating_conditions(&Memory<'_>, Block) -> Vec<(Value, bool)>;
}

released! { analysis::assembly:
    enum Assembly { Arithmetic, Reads, Collective, Barrier, Exit, Unknown, DependentLaunch }
    impl Assembly: Copy, Debug, Ord, Send, Sync;
    fn classify(&str) -> Assembly;
}

released! { analysis::atoms:
    const MAX_BLOCK_SIZE: i64;
    const UNBOUNDED: Bounds;
    enum Atom {
        Signed(Value), Unsigned(Value), Pointer(Value), Iteration(Block), Thread(usize),
        BlockSize(usize), Min(Poly, Poly), Max(Poly, Poly), Quotient(Poly, Poly),
    }
    impl Atom: Clone, Debug, Eq, Hash;
    type Bounds = (i64, i64);
    struct Atoms { .. }
    impl Atoms: Clone, Debug, Default;
    impl Atoms {
        fn intern(&mut Self, Atom, Bounds) -> AtomId;
        fn poly(&mut Self, Atom, Bounds) -> Poly;
        fn get(&'a Self, AtomId) -> &'a Atom;
        fn pointer(&mut Self, Value) -> Poly;
        fn iteration(&mut Self, Block) -> AtomId;
        fn thread(&mut Self, usize) -> AtomId;
        fn value(&Self, AtomId) -> Option<Value>;
        fn counters(&Self, &Poly) -> Vec<AtomId>;
        fn bounds(&Self, &Poly) -> Option<Bounds>;
        fn min(&mut Self, Poly, Poly) -> Poly;
        fn max(&mut Self, Poly, Poly) -> Poly;
        fn quotient_up(&mut Self, &Poly, &Poly) -> Poly;
    }
}

released! { analysis::effects:
    enum Reveals { Nothing, Block, Outside, PreviousGrid }
    impl Reveals: Copy, Debug, Default, Ord, Send, Sync;
    struct Effect {
        reads: Vec<Value>, writes: Vec<Value>, reveals: Reveals, pinned: bool, may_stop: bool,
        opaque: bool, callee: Option<Function>,
    }
    impl Effect: Clone, Debug, Default;
    impl Effect {
        fn is_pure(&Self) -> bool;
    }
    fn is_marker(Value) -> bool;
    fn special_register(Value, &str) -> Option<usize>;
    fn of(Value) -> Effect;
}

released! { analysis::exits:
    struct Gap { start: Poly, shrink: Poly, exact_bits: Option<u32>, needs: Vec<Need> }
    impl Gap: Send, Sync;
    fn gap(&mut Linear<'_>, &mut Atoms, Block, Value, bool) -> Option<Gap>;
}

released! { analysis::fixed:
    const MAX_DEPTH: usize;
    type Recipes = IndexMap<Value, Vec<Value>>;
    enum Cover { Region, Thread, Block }
    impl Cover: Copy, Eq, Send, Sync;
    struct Fixed { region: &'a Region, cover: Cover, recipes: Recipes, presumed: Vec<Value>, .. }
    impl Fixed<'a> {
        fn new(&'a Memory<'a>, &'a Region, Cover, HashSet<Value>) -> Self;
        fn get(&mut Self, Value) -> Option<Value>;
    }
}

released! { analysis::flow:
    const MAX_LOOPS: usize;
    struct Flow { order: Vec<Block>, is_reducible: bool, has_many_loops: bool, .. }
    impl Flow {
        fn new(&Analyses<'_>) -> Self;
        fn position(&Self, Block) -> Option<usize>;
        fn is_dead_end(&Self, Block) -> bool;
        fn instructions(&'a Self) => Value;
    }
    fn conjuncts(Value, bool) -> Vec<(Value, bool)>;
    fn holding_predicate(Value, bool) -> Option<inkwell::IntPredicate>;
}

released! { analysis::given:
    struct Slot { parameter: usize, offset: u64 }
    impl Slot: Copy, Debug, Hash, Ord, Send, Sync;
    struct LaunchFacts {
        distinct: BTreeSet<(Slot, Slot)>, confined: BTreeSet<Slot>, alignment: BTreeMap<Slot, u64>,
    }
    impl LaunchFacts: Clone, Debug, Default, Eq, Send, Sync;
    impl LaunchFacts {
        fn are_distinct(&Self, Slot, Slot) -> bool;
    }
    enum Source { Proof, LaunchSites, Guard, Assertion }
    impl Source: Copy, Debug, Display, Hash, Ord, Send, Sync;
    impl Source {
        fn name(Self) -> &'static str;
        fn named(&str) -> Option<Source>;
    }
    struct Given { launches: LaunchFacts, assume_noalias: bool, assume_align: Option<u64> }
    impl Given: Clone, Debug, Default, Send, Sync;
    impl Given {
        fn alignment(&Self, Slot) -> Option<(u64, Source)>;
    }
}

released! { analysis::holders:
    struct Inside { holder: Value, offset: Option<i64> }
    impl Inside: Copy;
    struct Holders { .. }
    impl Holders: Default;
    impl Holders {
        fn find(Function) -> Self;
        fn inside(&Self, Value) -> Option<Inside>;
        fn is_unchanged_parameter(&Self, Value) -> bool;
    }
    fn is_copy(Value) -> bool;
}

released! { analysis::invariance:
    enum Obstacle { Callers, Outside(Value), Write(Value) }
    impl Obstacle: Copy, Debug;
    struct Invariance { writers: Vec<Value>, .. }
    impl Invariance<'a> {
        fn new(&'a Memory<'a>) -> Self;
        fn closed_launch(&Self) -> Result<(), Obstacle>;
        fn of_roots(&Self, &RootSet) -> Option<Source>;
        fn spares(&Self, Value, &RootSet, Value) -> Option<Source>;
        fn of_load(&Self, Value) -> Result<Source, Obstacle>;
    }
}

released! { analysis::kernels:
    struct Kernels { .. }
    impl Kernels {
        fn find(Module) -> Self;
        fn is_kernel(&Self, Function) -> bool;
        fn is_entry(&Self, Function) -> bool;
        fn register_limit(&Self, Function) -> Option<i64>;
    }
    struct Target { sm: u32, ptx: u32 }
    impl Target: Copy, Debug, Default, Eq, Send, Sync;
    impl Target {
        fn of(Function) -> Self;
        fn widest_load(Self) -> i64;
        fn has_l2_prefetch_size(Self, u32) -> bool;
        fn has_eviction_priority(Self) -> bool;
    }
    fn is_device_module(Module) -> bool;
    fn is_optimizable(Function) -> bool;
}

released! { analysis::linear:
    const LARGE: i64;
    enum Scope { Proved, Pattern, Guarded(Box<Fixed<'a>>) }
    enum Sign { Signed, Unsigned }
    impl Sign: Copy, Debug, Eq, Hash, Send, Sync;
    struct Need { poly: Poly, bounds: Bounds }
    impl Need: Clone, Debug, Eq, Send, Sync;
    struct Form { poly: Poly, needs: Vec<Need>, base: Option<Value>, .. }
    impl Form: Clone, Debug, Default;
    struct Linear {
        scope: Scope<'a>, constants: HashMap<Value, i64>, choices: HashMap<Value, Value>,
        undecided: Option<Value>, ..
    }
    impl Linear<'a> {
        fn new(&'a Memory<'a>, Scope<'a>) -> Self;
        fn restart(&mut Self);
        fn into_recipes(Self) -> (Recipes, Vec<Value>);
        fn fixed(&mut Self, Value) -> Option<Value>;
        fn address(&mut Self, &mut Atoms, Value) -> Option<Form>;
        fn congruent(&mut Self, &mut Atoms, Value, Sign) -> Option<Form>;
        fn extended(&mut Self, &mut Atoms, Value, Sign) -> Option<Form>;
    }
    fn range_of(u32, Sign) -> Bounds;
}

released! { analysis::pattern:
    enum Spread { Bytes(i64), Pitch(Poly), Irregular }
    impl Spread: Clone, Debug, Eq, Send, Sync;
    struct Pattern { spread: Spread, is_revisited: bool, strides_the_grid: bool }
    impl Pattern: Clone, Debug, Send, Sync;
    struct Patterns { .. }
    impl Patterns<'a> {
        fn new(&'a Memory<'a>, &'a HashSet<Value>) -> Self;
        fn is_divergent(&Self, Value) -> bool;
        fn of(&mut Self, &mut Atoms, Value, &HashMap<Value, i64>) -> Pattern;
    }
    fn divergent_values(&Memory<'_>) -> HashSet<Value>;
}

released! { analysis::poly:
    struct AtomId { 0: usize }
    impl AtomId: Copy, Debug, Hash, Ord, Send, Sync;
    struct Poly { .. }
    impl Poly: Clone, Debug, Default, Hash, Ord, Send, Sync;
    impl Poly {
        fn constant(i64) -> Self;
        fn atom(AtomId) -> Self;
        fn terms(&'a Self) => (&'a [AtomId], i64);
        fn atoms(&'a Self) => AtomId;
        fn is_zero(&Self) -> bool;
        fn constant_term(&Self) -> i64;
        fn as_constant(&Self) -> Option<i64>;
        fn split_constant(&Self) -> (Poly, i64);
        fn as_scaled_atom(&Self) -> Option<(AtomId, i64)>;
        fn plus(&Self, i64) -> Self;
        fn times(&Self, i64) -> Self;
        fn divided(&Self, i64) -> Option<Poly>;
        fn modulo(&Self, i64) -> Self;
        fn factor_out(&Self, AtomId) -> (Poly, Poly);
        fn leans_negative(&Self) -> bool;
    }
}

released! { analysis::pressure:
    struct Pressure { .. }
    impl Pressure {
        fn new(&Memory<'_>) -> Self;
        fn in_block(&Self, Block) -> u32;
        fn peak(&Self) -> u32;
    }
}

released! { analysis::region:
    struct Cycle { preheader: Block, header: Block, latch: Block }
    impl Cycle: Copy, Debug;
    struct Assumed { block: Block, condition: Value, outcome: bool, next: Block }
    impl Assumed: Copy, Debug;
    struct Region {
        cycle: Option<Cycle>, instructions: Vec<Value>, assumed: Vec<Assumed>,
        resolved: HashMap<Value, Value>, ..
    }
    impl Region: Clone, Debug;
    impl Region {
        fn of_loop(&Memory<'_>, Loop) -> Result<Region, Uncopyable>;
        fn of_trace(Vec<Value>) -> Self;
        fn guard_point(&Self) -> Value;
        fn position(&Self, Value) -> Option<usize>;
        fn always_runs(&Self, Value) -> bool;
        fn is_certain(&Self, Value) -> bool;
    }
    enum Uncopyable { Shape, Pinned(Value) }
    impl Uncopyable: Copy, Debug;
    fn is_copyable(&Memory<'_>, Value) -> bool;
    fn exit_of(Loop, Block) -> Option<Assumed>;
    fn likely_successor(&Memory<'_>, Block) -> Option<Block>;
}

released! { analysis::roots:
    enum Root {
        Parameter(usize), Member(usize, Option<u64>), Variable(Value), Shared, Private, Unknown,
    }
    impl Root: Copy, Debug, Eq, Hash;
    impl Root {
        fn slot(Self) -> Option<Slot>;
        fn parameter(Self) -> Option<usize>;
    }
    struct RootSet { .. }
    impl RootSet: Clone, Debug, Default, Eq, FromIterator<Root>;
    impl RootSet {
        fn iter(&'a Self) => Root;
        fn contains(&Self, Root) -> bool;
        fn is_empty(&Self) -> bool;
        fn only(&Self) -> Option<Root>;
        fn add(&mut Self, Vec<Root>) -> bool;
    }
    struct Roots { holders: Holders, escaped: RootSet, returned: RootSet, .. }
    impl Roots {
        fn trace(Function, &Summaries) -> Self;
        fn of(&Self, Value) -> RootSet;
        fn received(&Self, Value) -> Option<Root>;
        fn at_call(&Self, Value, Root) -> RootSet;
    }
}

released! { analysis::rounding:
    struct LoneProducts { .. }
    impl LoneProducts: Default;
    impl LoneProducts {
        fn find(Function) -> Self;
    }
    fn is_product(Value) -> bool;
    fn sums(Value) -> Vec<Value>;
    fn disturbed(&Region, &[Stream], &LoneProducts) -> Option<Value>;
}

released! { analysis::streams:
    const MAX_DISTANCE: i64;
    const SPANS_GAP: &'static str;
    struct Access {
        instruction: Value, lane: i64, offset: i64, size: i64, writes: bool, is_movable: bool,
    }
    impl Access: Clone, Debug;
    struct Position { lane: i64, offset: i64 }
    impl Position: Copy, Debug, Hash, Ord, Send, Sync;
    struct Stream {
        start: Poly, stride: Poly, unit: Poly, period: i64, base: Option<Value>, needs: Vec<Need>,
        accesses: Vec<Access>, is_global: bool,
    }
    impl Stream: Clone, Debug;
    impl Stream {
        fn loads(&'a Self) => &'a Access;
        fn stores(&'a Self) => &'a Access;
        fn is_written(&Self) -> bool;
        fn first(&Self) -> Value;
        fn is_stationary(&Self) -> bool;
        fn advance(&Self, Position, i64) -> Position;
        fn position(&Self, &Access, i64) -> Position;
        fn is_ahead(&Self, &Access, &Access) -> bool;
        fn extent(&Self) -> (i64, i64);
    }
    struct Streams { streams: Vec<Stream>, loose: Vec<Value> }
    impl Streams {
        fn find(&Memory<'_>, &Region, &mut Linear<'_>, &mut Atoms) -> Self;
    }
    fn spans_gap(Value) -> bool;
    fn is_packable(Module, Type) -> bool;
}

released! { analysis::summary:
    struct Summary {
        reads: RootSet, polls: RootSet, writes: RootSet, escaped: RootSet, returned: RootSet,
        reveals: Reveals, pinned: bool, may_stop: bool,
    }
    impl Summary: Clone, Debug, Default, Eq;
    struct Summaries { .. }
    impl Summaries: Default;
    impl Summaries {
        fn compute(Module) -> Self;
        fn of(&'a Self, Function) -> &'a Summary;
        fn share(&mut Self, Function, Function);
        fn of_instruction(&Self, Value, &Roots) -> Summary;
    }
    fn callees(Function) => Function;
}
