//! Generates a kernel, the plugin's options and launches from one seed.
//!
//! Each thread works on its own row of each output, so that most launches are free of races.
//! The generator need not be sure of that: the machine skips a launch whose original misbehaves.

mod address;
mod branches;
mod choices;
mod code;
mod disguises;
mod gathers;
mod launches;
mod neighbours;
mod parameters;
mod rows;
mod runs;
mod searches;
mod stages;
mod statements;
mod themes;
mod threads;
mod tiles;
mod windows;

use crate::case::Case;
use address::Pattern;
use code::{Code, Element};
use fastrand::Rng;
use parameters::{Passing, Role};
use std::collections::BTreeSet;
use themes::Theme;

const BARE: &str = "function(mem2reg)";
const UNROTATED: &str = "function(sroa,early-cse,simplifycfg)";
const ROLLED: &str = "function(sroa,instcombine<no-verify-fixpoint>,simplifycfg,\
    loop-mssa(loop-rotate,licm),loop(indvars),instcombine<no-verify-fixpoint>,simplifycfg)";
const UNROLLED: &str = "default<O3>";

/// How a source language counts.
#[derive(Clone, Copy)]
struct Index {
    ty: Element,
    signed: bool,
    /// Overflow is undefined, as for C's `int`.
    nsw: bool,
}

#[derive(Clone, Copy)]
struct Buffer {
    element: Element,
    pattern: Pattern,
    /// All threads read the same row.
    common: bool,
    /// Addressed as `a[row * pitch + j]`, not as `(a + row * pitch)[j]`.
    one_index: bool,
    noalias: bool,
    /// What its parameter claims, in bytes.
    alignment: Option<i64>,
}

// The buffers, by what they are for.
const INPUTS: [usize; 3] = [0, 1, 2];
const OUTPUTS: [usize; 2] = [3, 4];
/// A few accumulators for each thread.
const CELLS: usize = 5;
const INDICES: usize = 6;
/// Where each row starts, or how long it is.
const BOUNDS: usize = 7;
/// Updated atomically.
const COUNTERS: usize = 8;
/// Holds the other arguments under [`Passing::Descriptor`].
const DESCRIPTOR: usize = 9;

struct Generator {
    rng: Rng,
    code: Code,
    /// Declarations, variables and helper functions.
    extras: BTreeSet<String>,
    passing: Passing,
    roles: Vec<Role>,
    buffers: Vec<Buffer>,
    index: Index,
    /// The type that arithmetic is done in.
    working: Element,
    /// `ptr`, or `ptr addrspace(1)`.
    pointer: &'static str,
    tbaa: bool,
    inbounds: bool,
    /// Addresses are computed as integers, as Numba and Julia do.
    integer_addresses: bool,
    /// Buffers are also accessed as other types than their own.
    puns: bool,
    /// The options assert that no buffers overlap, or that all are aligned to 16 bytes.
    assumes_apart: bool,
    assumes_aligned: bool,
    /// The pitch of rows is rounded down to a multiple of this, where the plugin can see it.
    pitch_unit: i64,
    /// Fast-math flags, which the host does not act on.
    float_flags: &'static str,
    bounds_checks: bool,
    /// Stores only small integers, which still serve when they land on indices or bounds.
    small_results: bool,
    synchronises: bool,
    /// The thread's row.
    row: String,
    /// Register accumulators, all stored when the kernel ends.
    sums: Vec<String>,
    /// The most elements that one trip may advance by.
    reach: i64,
    /// A count below zero would mean billions of trips.
    needs_natural_count: bool,
    /// Rows are found through [`BOUNDS`], which must ascend.
    ragged: bool,
    theme: Theme,
    /// Blocks may have a second dimension.
    has_rows_of_threads: bool,
    /// Its loops must be left to the cost model, which gives them no fast copy.
    has_thin_loops: bool,
    /// The size of a cooperative group, if the plan sets one.
    lanes: Option<u8>,
    /// A buffer whose row the running loop has an address for.
    own_row: Option<(usize, String)>,
}

pub fn generate(seed: u64) -> Case {
    let mut generator = Generator::new(Rng::with_seed(crate::machine::layout::mix(seed)));
    generator.take_up(Theme::of(seed));
    generator.kernel_body();
    let depth = generator.depth();
    let prepare = generator.pick(&[
        BARE, UNROTATED, UNROTATED, ROLLED, ROLLED, ROLLED, ROLLED, UNROLLED, UNROLLED,
    ]);
    let overlap = generator.overlappable();
    Case {
        options: generator.options(),
        depth,
        plan: [generator.switches(), generator.argument_choices()].concat(),
        prepare: Some(prepare.into()),
        overlap,
        launches: generator.launches(depth.map_or(280, |depth| 40 + 4 * i64::from(depth))),
        ir: generator.module(),
    }
}

impl Generator {
    fn new(mut rng: Rng) -> Self {
        use Element as E;
        let index = |ty, signed, nsw| Index { ty, signed, nsw };
        let int = index(E::I32, true, true);
        let indices = [
            int,
            int,
            int,
            index(E::I32, false, false),
            index(E::I32, false, false),
            index(E::I32, true, false),
            index(E::I64, false, false),
            index(E::I64, true, true),
            index(E::I64, true, false),
        ];
        let mut this = Self {
            code: Code::default(),
            extras: BTreeSet::new(),
            passing: Passing::choose(&mut rng),
            roles: vec![],
            buffers: vec![],
            index: indices[rng.usize(..indices.len())],
            working: E::I32,
            pointer: "ptr",
            tbaa: false,
            inbounds: true,
            integer_addresses: false,
            puns: false,
            assumes_apart: false,
            assumes_aligned: false,
            pitch_unit: 1,
            float_flags: "",
            bounds_checks: false,
            small_results: false,
            synchronises: false,
            row: String::new(),
            sums: vec![],
            reach: 1,
            needs_natural_count: false,
            ragged: false,
            theme: Theme::General,
            has_rows_of_threads: false,
            has_thin_loops: false,
            lanes: None,
            own_row: None,
            rng,
        };
        this.working = this.pick(&[
            E::FLOAT,
            E::FLOAT,
            E::FLOAT,
            E::I32,
            E::I32,
            E::I32,
            E::DOUBLE,
            E::I64,
            E::HALF,
            E::I16,
            E::I8,
        ]);
        this.pointer = if this.chance(20) {
            "ptr addrspace(1)"
        } else {
            "ptr"
        };
        this.tbaa = this.chance(25);
        this.inbounds = this.chance(75);
        this.integer_addresses = this.chance(5);
        this.puns = !this.tbaa && this.chance(40);
        this.assumes_apart = this.chance(3);
        this.assumes_aligned = this.chance(5);
        this.pitch_unit = this.pick(&[1, 1, 1, 2, 4]);
        this.float_flags = this.pick(&["", " contract"]);
        this.bounds_checks = this.chance(12);
        this.small_results = this.working == E::I32 && this.chance(50);
        this.synchronises = this.chance(18);
        let (mixed, restrict, aligned) = (this.chance(25), this.chance(20), this.chance(25));
        let record = this
            .chance(22)
            .then(|| this.pick(&[2, 3, 3, 4, 4, 4, 5, 6, 8, 9]));
        for buffer in 0..=DESCRIPTOR {
            let (direct, input) = (this.passing == Passing::Direct, INPUTS.contains(&buffer));
            let element = match buffer {
                INDICES | BOUNDS | COUNTERS => E::I32,
                _ if mixed => this.pick(&E::ALL),
                _ => this.working,
            };
            let buffer = Buffer {
                element,
                pattern: if buffer < CELLS {
                    this.choose_pattern(input, record)
                } else {
                    Pattern::Unit
                },
                common: input && this.chance(25),
                one_index: this.chance(50),
                // `noalias` lets LLVM move accesses across barriers.
                noalias: direct && restrict && (input || !this.synchronises) && this.chance(70),
                alignment: (direct && aligned && this.chance(80)).then(|| this.pick(&[8, 16, 16])),
            };
            this.buffers.push(buffer);
        }
        this
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    /// The buffers that the kernel has not promised to keep apart.
    fn overlappable(&self) -> Vec<u8> {
        let free = |&buffer: &usize| {
            let Buffer {
                element, noalias, ..
            } = self.buffers[buffer];
            let may_alias =
                !self.tbaa || [Element::I8, self.buffers[OUTPUTS[0]].element].contains(&element);
            // Arbitrary data make bounds that are never reached.
            self.roles.contains(&Role::Buffer(buffer))
                && !noalias
                && !self.assumes_apart
                && may_alias
                && (buffer != BOUNDS || self.small_results)
        };
        (0..DESCRIPTOR)
            .filter(free)
            .map(|buffer| buffer as u8)
            .collect()
    }

    fn tbaa_tag(&self, element: Element) -> String {
        let position = Element::ALL
            .iter()
            .take_while(|&&other| other != element)
            .count();
        if self.tbaa {
            format!(", !tbaa !{}", 20 + position)
        } else {
            String::new()
        }
    }

    fn module(mut self) -> String {
        let mut text = String::from(
            "target datalayout = \"e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64\"\n\
             target triple = \"nvptx64-nvidia-cuda\"\n",
        );
        text += &self.functions();
        text.extend(self.extras.iter().flat_map(|extra| [extra.as_str(), "\n"]));
        let hopper = r#""target-cpu"="sm_90" "target-features"="+ptx80,+sm_90""#;
        let blackwell = r#""target-cpu"="sm_100" "target-features"="+ptx88,+sm_100""#;
        let mut target = self.pick(&["", "", hopper, hopper, hopper, blackwell]);
        // Lanes trade only with `activemask`, and only vectors of 16 bytes.
        if self.theme == Theme::Rows && self.chance(90) {
            target = hopper;
        }
        let convergent = if self.synchronises { "convergent" } else { "" };
        let bound = if self.spares_theme() {
            r#""nvvm.maxntid"="64""#
        } else {
            ""
        };
        text += &format!("attributes #0 = {{ nounwind {convergent} {target} {bound} }}\n");
        if self.tbaa {
            text += "!0 = !{!\"Simple C++ TBAA\"}\n!10 = !{!\"omnipotent char\", !0, i64 0}\n";
            for (position, element) in Element::ALL.iter().enumerate() {
                let (node, tag) = (10 + position, 20 + position);
                if *element != Element::I8 {
                    text += &format!("!{node} = !{{!\"{element}\", !10, i64 0}}\n");
                }
                text += &format!("!{tag} = !{{!{node}, !{node}, i64 0}}\n");
            }
        }
        text
    }
}
