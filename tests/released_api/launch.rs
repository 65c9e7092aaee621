use crate::*;

released! { launch:
    struct FactsFile { .. }
    impl FactsFile: Clone, Debug, Default, Display, Eq, Send, Sync;
    impl FactsFile {
        fn read(&Path) -> Result<FactsFile, String>;
        fn save(&Self, &Path) -> Result<(), String>;
        fn for_kernel(&Self, Function) -> Result<Option<LaunchFacts>, String>;
    }
    fn write_facts(Module, &str, &mut Remarks) -> Result<(), String>;
    fn collect(Module, bool, &mut Remarks) -> FactsFile;
}
