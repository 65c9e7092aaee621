//! Feeds the option, plan and launch-file parsers mutated text. None may panic, and what one
//! accepts must be within its limits.
//!
//! A longer run: `FUZZ_SEED=7 FUZZ_CASES=5000000 cargo test --release --test fuzz`

use std::env;
use std::panic::{RefUnwindSafe, catch_unwind};

use ptx_load_opt::options::Options;
use ptx_load_opt::plan::choices::{Choices, MAX_BATCHES};
use ptx_load_opt_gpu::launch::{Argument, Launch, ParseError, parse_file, parse_source};

include!(concat!(env!("OUT_DIR"), "/link_llvm.rs"));

const PIECES: &str = "; = , . : | ( ) [ ] { } [[ ]] \" ' \"\"\" \\ \\u0000 # // /* //@ + - * / % << >> \n \r\n \r \t \0 \
    é 漢 \u{feff} \u{2028} 0 1 -1 3 64 65 256 0x 1e 1.5 nan true 4294967296 9223372036854775807 \
    99999999999999999999 version kernel argument depth width plan= assume-align= pack( inside( idx( k";

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |text| text.parse().expect(name))
}

/// `check` returns whether the parser accepted the text.
fn fuzz(sample: &str, check: impl Fn(&str) -> bool + RefUnwindSafe) {
    assert!(check(sample));
    let mut random = fastrand::Rng::with_seed(setting("FUZZ_SEED", 1));
    let pieces: Vec<&str> = PIECES.split(' ').chain([" "]).collect();
    let (cases, mut accepted) = (setting("FUZZ_CASES", 10_000), 0);
    for _ in 0..cases {
        let mut text: Vec<char> = sample.chars().collect();
        for _ in 0..random.usize(1..5) {
            let mut span = || {
                let start = random.usize(..=text.len());
                start
                    ..text
                        .len()
                        .min(start + random.usize(..4) * random.usize(..4))
            };
            let (old, other) = (span(), span());
            let piece = pieces[random.usize(..pieces.len())];
            let new: String = match random.u8(..20) {
                0 => piece.repeat(random.usize(..500)),
                1 => random.char(..).into(),
                2..6 => text[other].iter().collect(),
                _ => piece.into(),
            };
            text.splice(old, new.chars());
        }
        let text = String::from_iter(text);
        accepted +=
            u64::from(catch_unwind(|| check(&text)).unwrap_or_else(|_| panic!("on {text:?}")));
    }
    assert!(
        (cases / 200..cases).contains(&accepted),
        "{accepted} of {cases} were accepted"
    );
}

#[test]
fn options() {
    fuzz(
        "guards=always; hints=off;assume-noalias;assume-align=16;facts=a b;plan=p.toml",
        |text| {
            let mut options = Options::default();
            let outcome = options.apply(text);
            assert!(options.assume_align.is_none_or(u64::is_power_of_two));
            outcome
                .inspect_err(|error| assert!(error.contains("option")))
                .is_ok()
        },
    );
}

#[test]
fn plans() {
    let sample = r#"version = 1
        [kernel."a.b"] # left alone
        optimize = false
        [kernel.f]
        guard = true
        depth = 8
        argument."1+8" = { nc = false, width = 64 }
        [kernel.f.argument.x]
        l2_prefetch = 256
        eviction = "last"
        prefetch_distance = 2"#;
    fuzz(sample, |text| {
        let Ok(plan) = Choices::parse(text) else {
            return false;
        };
        for kernel in plan.kernels.values() {
            assert!(
                kernel
                    .depth
                    .is_none_or(|depth| (1..=MAX_BATCHES).contains(&depth))
            );
            for argument in kernel.arguments.values() {
                assert!(
                    argument
                        .width
                        .is_none_or(|bits| bits >= 8 && 256 % bits == 0)
                );
                assert!(
                    argument
                        .l2_prefetch
                        .is_none_or(|bytes| bytes % 64 == 0 && bytes <= 256)
                );
                assert!(
                    argument
                        .prefetch_distance
                        .is_none_or(|batches| batches <= MAX_BATCHES)
                );
            }
        }
        assert_eq!(Choices::parse(&plan.to_string()), Ok(plan));
        true
    });
}

const LAUNCH: &str = "big k=1|2: (k, 2), 32, [pack(f32(k<<4), 1.5, long(-k%3)), ragged(9, 4), inside(1, 2), idx(8, 3)]";

fn points_into_a_buffer(argument: &Argument, launch: &Launch) -> bool {
    match argument {
        Argument::Pointer { buffer, element } => *element <= launch.buffers[*buffer].elements,
        Argument::Pack(fields) => fields
            .iter()
            .all(|field| points_into_a_buffer(field, launch)),
        _ => true,
    }
}

fn check_launches(text: &str, parsed: Result<Vec<Launch>, ParseError>) -> bool {
    let lines = 1..=text.lines().count().max(1);
    for launch in parsed.iter().flatten() {
        assert!(lines.contains(&launch.line) && !launch.kernel.is_empty());
        assert!(
            (1..=1024).contains(&launch.block.iter().product::<u32>()) && !launch.grid.contains(&0)
        );
        assert!(launch.buffers.iter().all(|buffer| buffer.bytes() > 0));
        assert!(
            launch
                .arguments
                .iter()
                .all(|argument| points_into_a_buffer(argument, launch))
        );
    }
    parsed
        .inspect_err(|error| assert!(lines.contains(&error.line)))
        .is_ok()
}

#[test]
fn launch_files() {
    let sample = format!("version 1\n# Two kernels.\nns::f {LAUNCH}\ng: 1, 1, []");
    fuzz(&sample, |text| check_launches(text, parse_file(text)));
}

#[test]
fn launch_lines_in_source() {
    let sample =
        format!("//@ {LAUNCH}\n__global__ void /* (a) */ __launch_bounds__(32)\nf(int n);");
    fuzz(&sample, |text| check_launches(text, parse_source(text)));
}
