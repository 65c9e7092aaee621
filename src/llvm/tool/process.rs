//! State that LLVM keeps for the whole process.

use std::ffi::{CStr, c_char, c_int};
use std::sync::OnceLock;

use crate::llvm::c_string;
use crate::llvm::sys::error_handling::LLVMInstallFatalErrorHandler;
use crate::llvm::sys::support::LLVMParseCommandLineOptions;

static PREFIX: OnceLock<String> = OnceLock::new();
static UNSELECTABLE: OnceLock<String> = OnceLock::new();

/// From now on, this follows the first line of the back end's complaint that it lacks an instruction.
#[doc(hidden)]
pub fn explain_unselectable(cause: String) {
    UNSELECTABLE.get_or_init(|| cause);
}

/// LLVM ends the process on some bad input, and its bitcode reader can crash. From now on both
/// print a line that starts with `prefix`, and exit with status 1.
pub fn exit_on_crash(prefix: String) {
    extern "C" fn on_fatal_error(reason: *const c_char) {
        let reason = unsafe { CStr::from_ptr(reason) }.to_string_lossy();
        let first_line = reason.lines().next().unwrap_or_default();
        let starts = ["Cannot select", "Undefined external symbol"];
        match UNSELECTABLE.get() {
            Some(cause) if starts.iter().any(|start| reason.starts_with(start)) => {
                die(format!("{first_line}\n{cause}").as_bytes())
            }
            _ => die(reason.trim().as_bytes()),
        }
    }
    extern "C" fn on_signal(_: c_int) {
        die(b"LLVM crashed on this input, which may be damaged")
    }
    PREFIX.get_or_init(|| prefix);
    unsafe {
        LLVMInstallFatalErrorHandler(Some(on_fatal_error));
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_signal as extern "C" fn(c_int) as usize;
        // Rust gives every thread a second stack, so an overflow is reported too.
        action.sa_flags = libc::SA_ONSTACK;
        for signal in [
            libc::SIGSEGV,
            libc::SIGBUS,
            libc::SIGILL,
            libc::SIGFPE,
            libc::SIGABRT,
        ] {
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }
}

/// Makes only calls that a signal handler may make.
fn die(cause: &[u8]) -> ! {
    for part in [PREFIX.get().map_or(&[][..], String::as_bytes), cause, b"\n"] {
        unsafe { libc::write(libc::STDERR_FILENO, part.as_ptr().cast(), part.len()) };
    }
    unsafe { libc::_exit(1) }
}

/// Sets LLVM's own options, as clang's `-mllvm` does. Call it before any thread uses LLVM.
pub fn set_flags(flags: &[String]) {
    let flags: Vec<_> = flags.iter().map(|flag| c_string(flag)).collect();
    let mut words = vec![c"ptx-load-opt".as_ptr()];
    words.extend(flags.iter().map(|flag| flag.as_ptr()));
    unsafe { LLVMParseCommandLineOptions(words.len() as c_int, words.as_ptr(), c"".as_ptr()) }
}
