use crate::*;

released! { driver:
    fn start_logging();
    fn optimize(Module, &Options, Option<&FactsFile>) -> Result<Remarks, String>;
    fn repair(Module) -> Remarks;
}
