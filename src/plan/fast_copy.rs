//! Plans the fast copy of one region: what moves, what is tested, and whether that pays.

use super::batch::Batch;
use super::guard::{Guard, Test};
use super::motion::{self, Motion};
use super::refusal::Refusal;
use super::registers::Bound;
use super::survey::{Context, Premises, Survey};
use super::thread_writes::ThreadWrites;
use super::versions::{self, Layouts, Version, Widths};
use super::{cost, limits};
use crate::analysis::pattern::Spread;
use crate::analysis::poly::Poly;
use crate::analysis::region::Region;
use crate::analysis::roots::Root;
use crate::analysis::rounding::seams::{self, Seams};
use crate::analysis::streams::{MAX_DISTANCE, Stream, spans_gap};
use crate::llvm::{Op, Value};
use crate::options::Guards;

/// A planned copy, with the survey that it rests on.
pub struct Draft<'m> {
    pub survey: Survey<'m>,
    pub widths: Vec<Widths>,
    pub plan: Plan,
    /// Whether the cost model expects a gain.
    pub pays: bool,
}

pub struct Plan {
    pub motion: Motion,
    /// Tested first, to keep short loops cheap: these should be positive. Nothing relies on that.
    pub screen: Vec<Poly>,
    pub bound: Bound,
    /// Whether a twin of the loop, and not the original, finishes what the batches leave.
    pub wants_twin: bool,
    pub guard: Guard,
    /// Tested even under `guards=never`: the loop has iterations enough.
    pub is_long: Guard,
    /// Loaded before a loop and stored after it.
    pub resident: Batch,
    /// The first whose guard passes runs.
    pub versions: Vec<Version>,
    /// For each stream, whether the guard makes it invariant.
    pub tagged: Vec<bool>,
    pub(crate) seams: Seams,
}

/// All that the rewrite needs of a draft, free of the analyses.
pub struct FastCopy {
    pub atoms: crate::analysis::atoms::Atoms,
    pub recipes: crate::analysis::fixed::Recipes,
    pub count: Poly,
    pub streams: Vec<Stream>,
    pub spans: Vec<super::guard::Span>,

    pub plan: Plan,
}

fn resident_words(stream: &Stream) -> i64 {
    let mut cells: Vec<_> = stream
        .accesses
        .iter()
        .map(|access| (access.offset, access.size))
        .collect();
    cells.sort_unstable();
    cells.dedup();
    cells.iter().map(|(_, size)| (size + 3) / 4).sum()
}

/// Moves every load that can go, and the stores that gain from it.
fn choose_motion(survey: &Survey<'_>, widths: &[Widths], only_wide: bool) -> Motion {
    let count = survey.streams.len();
    let everything = Motion {
        hoisted: vec![true; count],
        sunk: vec![true; count],
        ..Motion::default()
    };
    let sample = Layouts {
        survey,
        motion: &everything,
        widths,
    }
    .sample();
    let (mut hoisted, mut sunk, mut room) = (Vec::new(), Vec::new(), cost::MAX_RESIDENT_WORDS);
    for (index, stream) in survey.streams.iter().enumerate() {
        let is_presumed = stream
            .loads()
            .any(|load| survey.presumed.contains(&load.instruction));
        if survey.region.cycle.is_some() && stream.is_stationary() {
            room -= resident_words(stream);
            hoisted.push(room >= 0 || is_presumed);
            sunk.push(room >= 0);
        } else {
            hoisted.push(!only_wide || is_presumed || sample.widest(index).is_some());
            sunk.push(
                sample
                    .stores
                    .iter()
                    .any(|store| store.stream == index && store.piece.is_wide()),
            );
        }
    }
    motion::decide(survey, hoisted, sunk)
}

/// Whether a load that the guard makes ahead of time gets the value that it would in its place.
fn keeps_its_value(survey: &Survey<'_>, motion: &Motion, load: Value) -> bool {
    let region = survey.region;
    let may_precede =
        |store: Value| region.cycle.is_some() || region.position(store) < region.position(load);
    let Some((index, read)) = survey.find(load) else {
        let mut writers = region
            .instructions
            .iter()
            .filter(|&&at| may_precede(at) && !survey.memory.effect(at).writes.is_empty());
        return writers.all(|&writer| survey.memory.independent(load, writer).is_some());
    };
    let mut stores = survey.streams[index]
        .stores()
        .filter(|store| may_precede(store.instruction));
    // A batch checks its loose stores only after its loads, which would have relied on the value.
    let is_checked_late =
        |&(access, with): &(Value, usize)| with == index && access.op() != Op::Load;
    motion.hoisted[index]
        && !motion.checks.iter().any(is_checked_late)
        && stores.all(|store| {
            store.offset + store.size <= read.offset || read.offset + read.size <= store.offset
        })
}

fn main_guard(survey: &Survey<'_>, motion: &Motion) -> Guard {
    let mut guard = survey.trips.guard.clone();
    for &(a, b) in &motion.apart {
        let words = survey.apart_words(a, survey.streams[b].first());
        guard.apart(&survey.atoms, &survey.spans[a], &survey.spans[b], words);
    }
    for stream in (0..survey.streams.len()).filter(|&stream| motion.uses(stream)) {
        guard.merge(&survey.exact[stream]);
        if let Some(base) = cost::needs_whole_sectors(survey, stream) {
            guard.add(
                Test::Multiple(base, cost::SECTOR),
                format!(
                    "`{}` is aligned to {} bytes",
                    survey.name(stream),
                    cost::SECTOR
                ),
            );
        }
        if motion.tests(stream) {
            guard.merge(&survey.bounded[stream]);
        }
    }
    guard
}

/// Extends the guard to make streams invariant: always if asked, otherwise where that costs little.
fn tag_streams<'m>(
    context: &'m Context<'m>,
    survey: &mut Survey<'m>,
    premises: &Premises,
    motion: &Motion,
    guard: &mut Guard,
) -> Vec<bool> {
    let mut tagged = vec![false; survey.streams.len()];
    let Some(mut writes) = ThreadWrites::new(context, survey.region, &premises.constants)
        .filter(|_| survey.policy.tests_overlap)
    else {
        return tagged;
    };
    let mut spare = cost::tag_tests(survey, motion);
    for (index, is_tagged) in tagged.iter_mut().enumerate() {
        let stream = &survey.streams[index];
        let wanted = survey.policy.of_access(survey.memory, stream.first()).nc;
        let is_untagged = stream
            .loads()
            .any(|load| load.instruction.metadata("invariant.load").is_none());
        // Other threads may write the unused bytes of a merged load without a race.
        let has_gaps = stream.loads().any(|load| spans_gap(load.instruction));
        if !motion.hoisted[index]
            || has_gaps
            || stream.is_written()
            || !is_untagged
            || wanted == Some(false)
        {
            continue;
        }
        let roots = survey.memory.roots.of(stream.first().operand(0));
        let is_output = roots
            .iter()
            .any(|root| root != Root::Unknown && survey.memory.summary().writes.contains(root));
        let Some(extra) = writes
            .guard_for(survey, index)
            .map(|whole| whole.beyond(guard))
        else {
            continue;
        };
        let is_forced = survey.policy.guards == Guards::Always || wanted == Some(true);
        let is_only_space = survey.region.cycle.is_some()
            && extra.len() == 1
            && matches!(extra.tests.first(), Some((Test::Global(_), _)));
        if extra.is_empty()
            || is_only_space
            || extra.len() <= spare && !is_output
            || is_forced && guard.len() + extra.len() <= cost::FORCED_TAG_TESTS
        {
            spare = spare.saturating_sub(extra.len());
            guard.merge(&extra);
            *is_tagged = true;
        }
    }
    for (value, operands) in writes.into_recipes() {
        survey.recipes.entry(value).or_insert(operands);
    }
    tagged
}

impl<'m> Draft<'m> {
    /// With `only_wide`, loads that gain no width stay where they are.
    pub fn new(
        context: &'m Context<'m>,
        region: &'m Region,
        mut premises: Premises,
        only_wide: bool,
    ) -> Result<Draft<'m>, Refusal> {
        const ATTEMPTS: usize = 3;
        let mut attempt = 0;
        let (mut survey, widths, motion) = loop {
            let mut survey = Survey::new(context, region, &premises)?;
            if cost::is_leftover(&survey) {
                return Err(Refusal::Short);
            }
            let widths = versions::widths(context, &mut survey);
            let motion = choose_motion(&survey, &widths, only_wide);
            let unstable: Vec<Value> = survey
                .presumed
                .iter()
                .copied()
                .filter(|&load| !keeps_its_value(&survey, &motion, load))
                .collect();
            if unstable.is_empty() {
                break (survey, widths, motion);
            }
            attempt += 1;
            premises.banned.extend(if attempt < ATTEMPTS {
                unstable
            } else {
                region.instructions.clone()
            });
        };
        if motion.apart.len() + motion.checks.len() > limits::MAX_PAIRS {
            return Err(Refusal::Limit(
                "pairs of pointers to compare",
                limits::MAX_PAIRS,
            ));
        }
        let is_counted = survey.trips.count.as_constant().is_some();
        let seams = seams::find(region, &survey.streams, &context.lone_products, is_counted)
            .map_err(Refusal::Rounding)?;
        let mut guard = main_guard(&survey, &motion);
        let tagged = tag_streams(context, &mut survey, &premises, &motion, &mut guard);
        if guard.is_hopeless {
            return Err(Refusal::Hopeless);
        }
        if survey.policy.guards == Guards::Never && !guard.is_empty() {
            return Err(Refusal::Forbidden);
        }

        let layouts = Layouts {
            survey: &survey,
            motion: &motion,
            widths: &widths,
        };
        let resident = layouts.resident();
        let is_roomy = context.registers.is_roomy(context, &survey);
        let (mut screen, mut is_long) = (Vec::new(), Guard::default());
        let (versions, pays) = if region.cycle.is_some() {
            // Where the strides are guessed, a second copy takes the other cases.
            let (versions, pays) = layouts.of_loop(
                &context.registers,
                &resident,
                is_roomy,
                !premises.constants.is_empty(),
            );
            let least = cost::least_trips(&survey)
                .max(versions[0].batches.last().map_or(1, |batch| batch.depth));
            if survey
                .atoms
                .bounds(&survey.trips.count)
                .is_some_and(|(_, most)| most < least)
            {
                return Err(Refusal::Short);
            }
            screen = survey.trips.screen(&survey.atoms, least);
            is_long.within(&survey.atoms, &survey.trips.count, (1, MAX_DISTANCE));
            (versions, pays)
        } else {
            let version = layouts.aligned(1);
            let pays = cost::trace_pays(
                version.batches[0].saved(),
                cost::waits(&survey, &motion),
                guard.len() + version.guard.len(),
            );
            (vec![version], pays)
        };
        let batches = versions.iter().flat_map(|version| &version.batches);
        let added = batches
            .map(|batch| cost::added_words(&survey, &motion, &resident, batch))
            .max()
            .unwrap_or(0);
        let bound = context.registers.bound(&survey, added, is_roomy)?;
        let wants_twin = cost::wants_twin(&survey, &motion);
        let plan = Plan {
            motion,
            screen,
            bound,
            wants_twin,
            guard,
            is_long,
            resident,
            versions,
            tagged,
            seams,
        };
        Ok(Draft {
            survey,
            widths,
            plan,
            pays,
        })
    }

    /// Whether to make the copy: it pays, or it tags loads as the user asked.
    pub fn is_wanted(&self) -> bool {
        let survey = &self.survey;
        let is_asked = |stream: usize| {
            survey.policy.guards == Guards::Always
                || survey
                    .policy
                    .of_access(survey.memory, survey.streams[stream].first())
                    .nc
                    == Some(true)
        };
        self.pays
            || (0..survey.streams.len()).any(|stream| self.plan.tagged[stream] && is_asked(stream))
    }

    pub fn widest(&self, stream: usize) -> Option<i64> {
        self.plan
            .versions
            .iter()
            .flat_map(|version| &version.batches)
            .filter_map(|batch| batch.widest(stream))
            .max()
    }

    /// Run-time strides, as descriptors have them, that would make accesses adjacent.
    pub fn unit_strides(&self) -> Vec<(Value, i64)> {
        let survey = &self.survey;
        let mut guesses: Vec<(Value, i64)> = Vec::new();
        for (index, stream) in survey.streams.iter().enumerate() {
            let size = stream.accesses[0].size;
            // If the threads of a warp are adjacent already, no other stride is one element.
            if matches!(survey.patterns[index].spread, Spread::Bytes(bytes) if bytes != 0) {
                continue;
            }
            let siblings = survey.streams[..index]
                .iter()
                .filter(|other| other.base == stream.base);
            for distance in [stream.unit.clone()]
                .into_iter()
                .chain(siblings.map(|other| &stream.start - &other.start))
            {
                let Some((id, scale)) = distance.as_scaled_atom() else {
                    continue;
                };
                let is_described = |value: &Value| {
                    value.ty().integer_bits() == Some(64)
                        && matches!(value.op(), Op::None | Op::Load | Op::ExtractValue)
                };
                let value = survey.atoms.value(id).filter(|value| {
                    is_described(value) && !guesses.iter().any(|(known, _)| known == value)
                });
                guesses.extend(
                    value
                        .filter(|_| [1, size.unsigned_abs()].contains(&scale.unsigned_abs()))
                        .map(|value| (value, size / scale.abs())),
                );
            }
        }
        guesses
    }

    pub fn finish(self) -> FastCopy {
        let Survey {
            atoms,
            recipes,
            trips,
            streams,
            spans,
            ..
        } = self.survey;
        FastCopy {
            atoms,
            recipes,
            count: trips.count,
            streams,
            spans,
            plan: self.plan,
        }
    }
}
