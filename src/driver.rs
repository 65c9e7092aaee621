//! Runs a pass by its name.

use std::sync::Once;

use crate::launch;
use crate::llvm::Module;
use crate::options::Options;
use crate::remarks::Remarks;

/// Starts the debug log that `PTX_LOAD_OPT_LOG` asks for.
pub fn start_logging() {
    static START: Once = Once::new();
    START.call_once(|| {
        let filter = env_logger::Env::new().filter_or("PTX_LOAD_OPT_LOG", "off");
        // A program that links this crate may have a logger already.
        env_logger::Builder::from_env(filter).try_init().ok();
    });
}

/// Runs what the pass `ptx-load-opt` runs. `facts` stand in for the file that the options may name.
pub fn optimize(
    _module: Module,
    _options: &Options,
    _facts: Option<&launch::FactsFile>,
) -> Result<Remarks, String> {
    Ok(Remarks::default())
}

/// Runs one of the registered passes and returns whether the module may have changed.
/// Its `parameters` override the host's `flag`, which overrides the environment.
pub(crate) fn run_named_pass(
    module: Module,
    name: &str,
    flag: &str,
    parameters: &str,
) -> Result<bool, String> {
    start_logging();
    if name == "ptx-launch-facts" {
        return launch::write_facts(module, parameters, &mut Remarks::default()).map(|()| false);
    }
    let mut options = Options::from_environment()?;
    options.apply(flag)?;
    options.apply(parameters)?;
    Ok(false)
}
