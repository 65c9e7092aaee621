use super::refusal::Refusal;
use super::survey::{Context, Survey};
use crate::analysis::aliasing::Memory;
use crate::analysis::kernels::Target;
use crate::options::Guards;
use crate::plan::cost::model::Model;
use crate::plan::cost::registers::Registers as Current;
pub use crate::plan::room::Bound;
use crate::plan::switches::Switches;

pub struct Registers {
    pub(super) model: Model,
    pub(super) current: Current,
    /// The released types cannot show the transforms that came later.
    pub(super) switches: Switches,
}

impl Registers {
    pub fn new(memory: &Memory<'_>, limit: Option<i64>) -> Registers {
        let model = Model::of(Target::of(memory.function)).with(Switches::none());
        let current = Current::new(&model, memory, limit);
        Registers {
            model,
            current,
            switches: Switches::none(),
        }
    }

    pub fn taken(&self, survey: &Survey<'_>) -> i64 {
        self.current.taken(survey.region)
    }

    pub fn peak(&self) -> i64 {
        self.current.peak()
    }

    pub fn bound_for_tags(&self, tagged: usize, guards: Guards) -> Bound {
        self.current.bound_for_tags(&self.model, tagged, guards)
    }

    pub fn is_roomy(&self, context: &Context<'_>, survey: &Survey<'_>) -> bool {
        survey.ask(|estimate| self.current.is_roomy(estimate, &context.divergent))
    }

    pub fn bound(&self, survey: &Survey<'_>, added: i64, is_roomy: bool) -> Result<Bound, Refusal> {
        survey
            .ask(|estimate| self.current.bound(estimate, added, false, is_roomy))
            .map_err(Refusal::of)
    }
}
