use super::fast_copy::Draft;
use super::refusal::Refusal;
use super::survey::Context;
use crate::analysis::aliasing::Memory;
use crate::analysis::given::Source;
use crate::analysis::invariance::Obstacle;
use crate::llvm::Value;
use crate::plan::function::{Ground, Site};
use crate::plan::misses::{Fates, Untagged};
use crate::plan::policy::Policy;
use crate::plan::search::RegionPlan;
use crate::plan::versioning::FastCopy;
use crate::remarks::Remarks;
use crate::remarks::render::Renderer;

pub struct Account<'r> {
    pub remarks: &'r mut Remarks,
    pub tags: usize,
    fates: Fates,
}

impl<'r> Account<'r> {
    pub fn new(remarks: &'r mut Remarks) -> Account<'r> {
        Account {
            remarks,
            tags: 0,
            fates: Fates::default(),
        }
    }

    fn render<'a>(&'a mut self, memory: &'a Memory<'a>) -> Renderer<'a> {
        Renderer {
            memory,
            remarks: self.remarks,
        }
    }

    pub(super) fn region(&mut self, context: &Context<'_>, region: &RegionPlan) {
        self.tags += region
            .copies()
            .iter()
            .map(FastCopy::tag_count)
            .sum::<usize>();
        self.fates.note_region(context.memory, region);
        self.render(context.memory).region(context.policy, region);
    }

    pub fn forget(&mut self) {
        self.fates.tagged.clear();
    }

    pub fn polled(&mut self, memory: &Memory<'_>, load: Value) {
        self.render(memory).untagged(load, Untagged::Polled);
    }

    pub fn tagged(&mut self, memory: &Memory<'_>, load: Value, source: Source) {
        let site = Site::of(memory, load);
        self.tags += usize::from(source != Source::Proof);
        self.fates.tagged.insert(load);
        self.fates.note_tag(&site);
        self.render(memory).tag(&site, Ground::Found(source));
    }

    pub fn widened(&mut self, memory: &Memory<'_>, access: Value, bytes: i64, source: Source) {
        self.render(memory)
            .widened(&Site::of(memory, access), bytes, source);
    }

    pub fn hinted(&mut self, memory: &Memory<'_>, load: Value, qualifiers: &str) {
        self.render(memory).hinted(load, qualifiers);
    }

    pub fn refused(
        &mut self,
        memory: &Memory<'_>,
        first: Value,
        instructions: impl Iterator<Item = Value>,
        refusal: Refusal,
        is_loop: bool,
    ) {
        let refusal = refusal.current(memory);
        self.fates
            .note_refusal(&Vec::from_iter(instructions), refusal);
        self.render(memory).refused(first, is_loop, refusal);
    }

    pub fn copied(&mut self, draft: &Draft<'_>) {
        let (memory, copy) = (draft.survey.memory, draft.current());
        self.tags += copy.tag_count();
        self.fates.note_copy(memory, &copy);
        self.render(memory).copy(draft.survey.policy, &copy);
    }

    pub fn narrow(
        &mut self,
        memory: &Memory<'_>,
        policy: &Policy,
        load: Value,
        obstacle: Option<Value>,
    ) {
        if let Some(cause) = self.fates.narrow(policy, load, obstacle) {
            self.render(memory).narrow(load, cause);
        }
    }

    pub fn not_tagged(
        &mut self,
        memory: &Memory<'_>,
        policy: &Policy,
        load: Value,
        obstacle: Option<Obstacle>,
    ) {
        if let Some(cause) = self.fates.untagged(memory, policy, load, obstacle) {
            self.render(memory).untagged(load, cause);
        }
    }
}
