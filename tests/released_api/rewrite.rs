use crate::*;

released! { rewrite::attributes:
    fn apply(&Memory<'_>, usize, Attributes, &mut Remarks);
    fn bound_registers(Function, Bound, &mut Remarks);
}

released! { rewrite::contexts:
    type Context = (Vec<Passed>, KernelChoices);
    struct Contexts { .. }
    impl Contexts: Default;
    impl Contexts {
        fn redirect(&mut Self, Value, Function, module::Context) -> Redirected;
        fn retire_originals(Self) -> HashSet<Function>;
    }
    enum Redirected { Needless, Existing, New(Function), TooMany }
}

released! { rewrite::fast_copy:
    fn apply(&Copied);
}

released! { rewrite::loads:
    fn as_global(&Builder, Value) -> Value;
    fn tag(Value);
    fn hinted(&Builder, Type, Value, u64, bool, Hint) -> Option<Value>;
    fn add_hint(Value, Hint);
}

released! { rewrite::merge:
    fn apply(&Merge);
}

released! { rewrite::prepare:
    fn inline_body(Function, &Summaries);
    fn promote_variables(&Workspace, Function);
    fn split_accesses(&Workspace, Function, &Summaries);
    fn pair_products(Function);
    fn simplify_loops(&Workspace, Function);
    fn clean_up(&Workspace, Function);
}

released! { rewrite::repair:
    fn has_noalias(Function) -> bool;
    fn repair_arguments(Function, &Summaries, &mut Remarks) -> bool;
    fn repair_loads(Function, &mut Remarks) -> bool;
}
