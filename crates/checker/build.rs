//! Compiles the bridge and links LLVM 22's shared library, which a loaded plugin binds to as well.

use std::{env, process::Command};

fn ask(tool: &str, flag: &str) -> Option<String> {
    let output = Command::new(tool).arg(flag).output().ok()?;
    Some(String::from_utf8(output.stdout).ok()?.trim().to_owned())
}

fn main() {
    println!("cargo:rerun-if-changed=src/llvm/bridge.cpp");
    println!("cargo:rerun-if-env-changed=LLVM_CONFIG");
    let tool = env::var("LLVM_CONFIG")
        .into_iter()
        .chain(["llvm-config-22".into(), "llvm-config".into()])
        .find(|tool| ask(tool, "--version").is_some_and(|version| version.starts_with("22.")))
        .expect("the checker needs LLVM 22: install llvm-22-dev or set LLVM_CONFIG");
    let query = |flag| ask(&tool, flag).expect("llvm-config stopped answering");

    let mut bridge = cc::Build::new();
    bridge.cpp(true).opt_level(0).debug(false).warnings(false);
    for flag in query("--cxxflags").split_whitespace() {
        bridge.flag(flag);
    }
    bridge.file("src/llvm/bridge.cpp").compile("checker_bridge");

    let libdir = query("--libdir");
    println!("cargo:rustc-link-search=native={libdir}");
    println!("cargo:rustc-link-arg=-Wl,-rpath,{libdir}");
    println!("cargo:rustc-link-lib=dylib=LLVM-22");
}
