//! The functions of `driver` that preceded [`Optimizer`].

use crate::launch::FactsFile;
use crate::llvm::Module;
use crate::options::{Options, Settings};
use crate::remarks::Remarks;
use crate::{Facts, Optimizer, driver};

#[doc(hidden)]
#[deprecated(note = "use `Optimizer`")]
pub fn optimize(
    module: Module,
    options: &Options,
    facts: Option<&FactsFile>,
) -> Result<Remarks, String> {
    let mut optimizer = Optimizer::from(Settings::from(options.clone())).remedies(true);
    if let Some(facts) = facts {
        optimizer = optimizer.facts(Facts::from(facts.clone()));
    }
    let remarks = optimizer.run(module, driver::Host::default());
    remarks.map_err(|error| error.to_string())
}

#[doc(hidden)]
#[deprecated(note = "`Input` repairs its module")]
pub fn repair(module: Module) -> Remarks {
    driver::repair_early(module)
}
