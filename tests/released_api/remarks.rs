use crate::*;

released! { remarks:
    type RemarkKind = ptx_load_opt::llvm::RemarkKind;
    struct Remark {
        kind: RemarkKind, name: &'static str, function: String, pointer: Option<String>,
        location: Option<Location>, message: String, remedy: Option<String>, guard: Vec<String>,
    }
    impl Remark: Clone, Debug, Eq, Hash, Send, Sync;
    impl Remark {
        fn new(RemarkKind, &'static str, String) -> Self;
        fn about(Self, Option<String>) -> Self;
        fn with_remedy(Self, Option<&str>) -> Self;
        fn text(&Self) -> String;
    }
    struct Remarks { emitted: Vec<Remark>, .. }
    impl Remarks: Default, Send, Sync;
    impl Remarks {
        fn emit(&mut Self, Function, Option<Value>, Remark);
    }
}
