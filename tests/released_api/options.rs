use crate::*;

released! { options:
    const VARIABLE: &'static str;
    enum Guards { Profitable, Always, Never }
    impl Guards: Copy, Debug, Default, Eq, Send, Sync;
    enum Hints { Auto, Off }
    impl Hints: Copy, Debug, Default, Eq, Send, Sync;
    struct Options {
        guards: Guards, assume_noalias: bool, assume_align: Option<u64>, hints: Hints,
        facts: Option<PathBuf>, plan: Option<PathBuf>,
    }
    impl Options: Clone, Debug, Default, Eq, Send, Sync;
    impl Options {
        fn apply(&mut Self, &str) -> Result<(), String>;
        fn from_environment() -> Result<Options, String>;
    }
    fn items(&'a str) => (&'a str, Option<&'a str>);
}
