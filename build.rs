//! Finds the LLVM that the enabled feature names and compiles the C++ bridge against it.

use std::env;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, exit};

const BRIDGE: [&str; 8] = [
    "analyses.cpp",
    "debug_info.cpp",
    "ir.cpp",
    "plugin.cpp",
    "snapshot.cpp",
    "tool.cpp",
    "uniformity.cpp",
    "workspace.cpp",
];

fn fail(message: &str) -> ! {
    eprintln!("error: {message}");
    exit(1)
}

fn wanted_major() -> u32 {
    let enabled: Vec<u32> = (16..=22)
        .filter(|major| env::var_os(format!("CARGO_FEATURE_LLVM{major}")).is_some())
        .collect();
    match enabled[..] {
        [major] => major,
        _ => fail(
            "enable exactly one of the features llvm16 to llvm22, \
             as in `--no-default-features --features llvm19`",
        ),
    }
}

fn query(llvm_config: &PathBuf, flag: &str) -> Option<String> {
    let output = Command::new(llvm_config).arg(flag).output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| text.trim().to_owned())
}

fn find_llvm_config(major: u32) -> PathBuf {
    println!("cargo::rerun-if-env-changed=LLVM_CONFIG");
    let matches = |path: &PathBuf| {
        query(path, "--version").is_some_and(|version| version.starts_with(&format!("{major}.")))
    };
    if let Some(chosen) = env::var_os("LLVM_CONFIG").map(PathBuf::from) {
        if !matches(&chosen) {
            fail(&format!(
                "LLVM_CONFIG={} is not LLVM {major}",
                chosen.display()
            ));
        }
        return chosen;
    }
    [
        format!("llvm-config-{major}"),
        format!("/usr/lib/llvm-{major}/bin/llvm-config"),
        format!("/usr/lib64/llvm{major}/bin/llvm-config"),
        "llvm-config".to_owned(),
    ]
    .into_iter()
    .map(PathBuf::from)
    .find(matches)
    .unwrap_or_else(|| {
        fail(&format!(
            "LLVM {major} was not found. Install llvm-{major}-dev (Debian, Ubuntu) or \
             llvmdev={major} (conda-forge), or set LLVM_CONFIG to its llvm-config"
        ))
    })
}

/// Writes into the output folder, which `cc` puts on the linker's search path.
fn write_output(name: &str, text: &str) {
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_else(|| fail("OUT_DIR is not set")));
    if let Err(error) = fs::write(out.join(name), text) {
        fail(&format!("cannot write to {}: {error}", out.display()));
    }
}

fn main() {
    let major = wanted_major();
    let llvm_config = find_llvm_config(major);
    let ask = |flag: &str| {
        query(&llvm_config, flag).unwrap_or_else(|| fail(&format!("`llvm-config {flag}` failed")))
    };
    let include = PathBuf::from(ask("--includedir"));
    if !include.join("llvm/IR/Module.h").exists() {
        fail(&format!(
            "LLVM {major} has no headers here. Install llvm-{major}-dev"
        ));
    }

    // The bridge only forwards calls, so it builds the same way, and quickly, in every profile.
    let mut build = cc::Build::new();
    build.cpp(true).std("c++17").opt_level(1).debug(false);
    build.flag("-isystem").flag(&include);
    build
        .flag("-fno-rtti")
        .flag("-fno-exceptions")
        .flag("-fvisibility-inlines-hidden");
    build
        .flag("-include")
        .flag("src/llvm/bridge/optional_symbols.h");
    if ask("--assertion-mode") == "OFF" {
        build.define("NDEBUG", None);
    }
    build.files(BRIDGE.map(|file| format!("src/llvm/bridge/{file}")));
    build.compile("ptx_load_opt_bridge");
    println!("cargo::rerun-if-changed=src/llvm/bridge");

    // The plugin takes LLVM from its host. Programs and unit tests include this file to link it.
    let library = ask("--libs");
    let library = library
        .split_whitespace()
        .next()
        .unwrap_or("-lLLVM")
        .trim_start_matches("-l");
    let link = format!("#[link(name = \"{library}\")]\nunsafe extern \"C\" {{}}\n");
    write_output("link_llvm.rs", &link);
    // llvm-plugin asks for -lLLVM, which would bring a second LLVM into the wrong host. The linker
    // finds this empty script first.
    if major <= 17 {
        write_output("libLLVM.so", "/* LLVM comes from the host. */\n");
    }
    // The wrong host lacks some functions, and must still reach the version check.
    println!("cargo::rustc-link-arg-cdylib=-Wl,-z,lazy");
    let library_dir = ask("--libdir");
    println!("cargo::rustc-link-search=native={library_dir}");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{library_dir}");
    // Where scripts/package.sh puts an LLVM that would go away with the source tree.
    println!("cargo::rustc-link-arg-bins=-Wl,-rpath,$ORIGIN/../lib/ptx-load-opt");
    println!(
        "cargo::rustc-env=PTX_LOAD_OPT_LLVM_VERSION={}",
        ask("--version")
    );
    println!(
        "cargo::rustc-env=PTX_LOAD_OPT_LLVM_BINDIR={}",
        ask("--bindir")
    );
}
