use super::batch::Batch;
use super::motion::Motion;
use super::registers::Registers;
use super::survey::{Context, Survey};
use crate::analysis::given::Source;
use crate::plan::cost::estimate::Estimate;
use crate::plan::cost::pick::Picker;
use crate::plan::legality::alignment::Proved;
use crate::plan::legality::facts::Facts;
use crate::plan::legality::guard::Guard;
use crate::plan::legality::pieces::Aligned;
use crate::plan::schedule;
use crate::plan::schedule::candidates::Candidate;
use crate::plan::schedule::layout::Layout;
use crate::plan::schedule::outline::{Outline, Subject};

pub struct Version {
    pub guard: Guard,
    pub batches: Vec<Batch>,
}

impl Version {
    pub(super) fn of(version: &schedule::Version) -> Version {
        Version {
            guard: version.guard.clone(),
            batches: version.stages.iter().map(Batch::of_stage).collect(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Widths {
    pub proved: Aligned,
    pub source: Source,
    pub hoped: Aligned,
}

impl Widths {
    pub(super) fn all(survey: &Survey<'_>) -> Vec<Widths> {
        let of_stream = |(proved, &hoped): (Proved, &Aligned)| Widths {
            proved: proved.aligned,
            source: proved.source,
            hoped,
        };
        survey
            .facts()
            .aligned
            .into_iter()
            .zip(&survey.outline.hoped)
            .map(of_stream)
            .collect()
    }

    /// The survey, with these alignments.
    pub(super) fn imposed(widths: &[Widths], survey: &Survey<'_>) -> (Facts, Outline) {
        let proved = |each: &Widths| Proved {
            aligned: each.proved,
            source: each.source,
        };
        let facts = Facts {
            aligned: widths.iter().map(proved).collect(),
            ..survey.facts()
        };
        let outline = Outline {
            patterns: survey.patterns.clone(),
            anchors: widths.iter().map(|each| each.hoped.anchor).collect(),
            hoped: widths.iter().map(|each| each.hoped).collect(),
            peel: None,
        };
        (facts, outline)
    }
}

pub fn widths(_context: &Context<'_>, survey: &mut Survey<'_>) -> Vec<Widths> {
    Widths::all(survey)
}

pub struct Layouts<'a> {
    pub survey: &'a Survey<'a>,
    pub motion: &'a Motion,
    pub widths: &'a [Widths],
}

impl Layouts<'_> {
    fn ask<T>(&self, question: impl FnOnce(Estimate<'_>, Layout<'_>) -> T) -> T {
        let (facts, outline) = &Widths::imposed(self.widths, self.survey);
        self.survey.ask(|estimate| {
            let subject = Subject {
                facts,
                outline,
                ..estimate.subject
            };
            let layout = Layout {
                subject,
                motion: &self.motion.current(),
                tagged: &[],
            };
            question(
                Estimate {
                    subject,
                    ..estimate
                },
                layout,
            )
        })
    }

    pub fn resident(&self) -> Batch {
        self.ask(|_, layout| Batch::of(&layout.promoted()))
    }

    pub fn sample(&self) -> Batch {
        self.ask(|estimate, layout| {
            let mut batch = layout.sample();
            estimate.hint(&mut batch);
            estimate.prefetch(&mut batch, false);
            Batch::of(&batch)
        })
    }

    pub fn aligned(&self, depth: i64) -> Version {
        let candidate = Candidate {
            interleave: depth,
            ..Candidate::ONE_PASS
        };
        self.ask(|estimate, layout| Version::of(&estimate.version(layout, candidate, None)))
    }

    pub fn of_loop(
        &self,
        registers: &Registers,
        resident: &Batch,
        is_roomy: bool,
        only_aligned: bool,
    ) -> (Vec<Version>, bool) {
        self.ask(|estimate, layout| {
            let promoted = resident.current(&[]);
            let picker = Picker::new(
                estimate,
                layout,
                &registers.current,
                &promoted,
                &Default::default(),
                is_roomy,
            );
            let versions = picker.of_loop(only_aligned, &mut Vec::new());
            let pays = versions.iter().any(|version| picker.pays(version));
            (versions.iter().map(Version::of).collect(), pays)
        })
    }
}
