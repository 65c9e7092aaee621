//! The front door, used as another crate uses it.

mod example;

use ptx_load_opt::{Access, Error, Facts, Input, Optimizer, Plan, PtxasFailure, Source, Target};

include!(concat!(env!("OUT_DIR"), "/link_llvm.rs"));

const ROW_SUM: &str = r#"
define ptx_kernel void @row_sum(ptr %out, { i64, ptr } %view, i64 %n, ptr %spare) {
entry:
  %in = extractvalue { i64, ptr } %view, 1
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %thread to i64
  %start = mul nsw i64 %i, %n
  %row = getelementptr inbounds i32, ptr %in, i64 %start
  br label %loop
loop:
  %j = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %at = getelementptr inbounds i32, ptr %row, i64 %j
  %element = load i32, ptr %at, align 4
  %more = add i32 %sum, %element
  %next = add nsw i64 %j, 1
  %again = icmp slt i64 %next, %n
  br i1 %again, label %loop, label %done
done:
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %more, ptr %to, align 4
  ret void
}
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
"#;

fn row_sum() -> Input {
    Input::new(ROW_SUM.as_bytes(), "row_sum.ll", &Target::default()).unwrap()
}

#[test]
fn the_manual_shows_the_example_that_is_tested() {
    let block = format!("```rust\n{}```", include_str!("example.rs"));
    assert!(include_str!("../../docs/library.md").contains(&block));
}

#[test]
fn the_example_widens_loads() {
    let ptx = example::compile(ROW_SUM).unwrap();
    assert!(
        ptx.contains(".target sm_90") && ptx.contains(".v4."),
        "{ptx}"
    );
    assert!(!ptx.contains(".L2::"), "{ptx}");
    let stock = row_sum().stock().unwrap().into_ptx().unwrap();
    assert!(stock.contains(".target sm_80") && !stock.contains(".v4."));
}

#[test]
fn pointers_are_data() {
    let input = row_sum();
    let [kernel] = input.kernels() else {
        panic!("there is one kernel")
    };
    let found = kernel.pointers.iter();
    let found = Vec::from_iter(found.map(|each| (each.name.as_str(), each.key(), each.access)));
    let expected = [
        ("out", "0".to_owned(), Access::Written),
        ("view+8", "1+8".to_owned(), Access::Read),
        ("spare", "3".to_owned(), Access::Unused),
    ];
    assert_eq!((kernel.parameters, &found[..]), (4, &expected[..]));
}

#[test]
fn a_remark_keeps_its_source_apart() {
    let output = Optimizer::new().optimize(&row_sum()).unwrap();
    let mut records = output.remarks().iter();
    let copy = records.find(|each| each.remark.name == "Guarded").unwrap();
    assert_eq!(copy.source, Some(Source::Guard));
    assert!(!copy.remark.message.contains("source"));
    assert!(copy.to_string().contains(" (source: run-time guard)"));
}

#[test]
fn a_plan_in_memory_stands_in_for_the_file() {
    let plan = "version = 1\n[kernel.row_sum]\noptimize = false\nargument.absent = { nc = false }";
    let optimizer = Optimizer::new().options("plan=absent.toml").unwrap();
    let input = row_sum();
    assert!(matches!(optimizer.optimize(&input), Err(Error::Plan(_))));
    let output = optimizer
        .plan(plan.parse().unwrap())
        .optimize(&input)
        .unwrap();
    assert_eq!(output.ir(), input.stock().unwrap().ir());
    assert!(matches!(output.warnings(), [warning] if warning.contains("`absent`")));
}

#[test]
fn each_cause_has_its_error() {
    let read = |ir: &str, target: Target| Input::new(ir.as_bytes(), "in.ll", &target).unwrap_err();
    let host = "target triple = \"x86_64-pc-linux-gnu\"";
    let device = "target triple = \"nvptx64-nvidia-cuda\"";
    let old = Target::new("sm_90")
        .unwrap()
        .ptx_version("7.0".parse().unwrap());
    assert!(matches!(read("x", Target::default()), Error::InvalidIr(_)));
    assert!(matches!(read(device, Target::default()), Error::NoKernel));
    assert!(matches!(
        read(host, Target::default()),
        Error::NotDeviceIr { .. }
    ));
    assert!(matches!(read(ROW_SUM, old), Error::OldPtxVersion { .. }));
    assert!(matches!(
        Target::new("sm_91"),
        Err(Error::UnknownArch { .. })
    ));
    assert!(matches!(
        Optimizer::new().options("x"),
        Err(Error::Options(_))
    ));
    assert!(matches!("depth = 1".parse::<Plan>(), Err(Error::Plan(_))));
    assert!(matches!("".parse::<Facts>(), Err(Error::Facts(_))));
    assert!(matches!(
        Facts::prove(device.as_bytes(), true),
        Err(Error::NotHostIr { .. })
    ));
    let optimizer = Optimizer::new().options("ptxas=/absent/ptxas").unwrap();
    assert!(matches!(
        optimizer.optimize(&row_sum()),
        Err(Error::Ptxas {
            failure: PtxasFailure::NotStarted(_),
            ..
        })
    ));
}

#[test]
fn facts_from_the_host_survive_as_text_and_reach_the_kernel() {
    let host = r#"
        target triple = "x86_64-pc-linux-gnu"
        @name = private constant [5 x i8] c"copy\00"
        define void @register(ptr %handle) {
          call i32 @__cudaRegisterFunction(ptr %handle, ptr @stub, ptr @name, ptr @name, i32 -1, ptr null, ptr null, ptr null, ptr null, ptr null)
          ret void
        }
        define void @stub(ptr %to, ptr %from) {
          %a = alloca ptr
          %b = alloca ptr
          %both = alloca [2 x ptr]
          store ptr %to, ptr %a
          store ptr %from, ptr %b
          store ptr %a, ptr %both
          %second = getelementptr ptr, ptr %both, i64 1
          store ptr %b, ptr %second
          call i32 @cudaLaunchKernel(ptr @stub, i64 1, i32 1, i64 1, i32 1, ptr %both, i64 0, ptr null)
          ret void
        }
        define i32 @main() {
          %a = alloca ptr
          %b = alloca ptr
          call i32 @cudaMalloc(ptr %a, i64 64)
          call i32 @cudaMalloc(ptr %b, i64 64)
          %to = load ptr, ptr %a
          %from = load ptr, ptr %b
          call void @stub(ptr %to, ptr %from)
          ret i32 0
        }
        declare i32 @cudaMalloc(ptr, i64)
        declare i32 @cudaLaunchKernel(ptr, i64, i32, i64, i32, ptr, i64, ptr)
        declare i32 @__cudaRegisterFunction(ptr, ptr, ptr, ptr, i32, ptr, ptr, ptr, ptr, ptr)"#;
    let device = "define ptx_kernel void @copy(ptr %to, ptr %from) {
          store i8 0, ptr %to
          %value = load i32, ptr %from
          store i32 %value, ptr %to
          ret void
        }";
    let (facts, remarks) = Facts::prove(host.as_bytes(), true).unwrap();
    let launched = Vec::from_iter(remarks.iter().map(|each| each.launched.as_deref()));
    assert_eq!(launched, [Some("copy")], "{remarks:?}");
    let input = Input::new(device.as_bytes(), "copy.ll", &Target::default()).unwrap();
    let uses_sites = |optimizer: Optimizer| {
        let output = optimizer.optimize(&input).unwrap();
        let mut sources = output.remarks().iter().map(|each| each.source);
        sources.any(|source| source == Some(Source::LaunchSites))
    };
    assert!(uses_sites(
        Optimizer::new().facts(facts.to_string().parse().unwrap())
    ));
    assert!(!uses_sites(Optimizer::new()));
}
