//! During a run, a signal ends the program first, so that what has been measured can be reported.

use std::process::Child;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::{fs, thread};

use anyhow::{Context, Result};
use rustix::process::{Pid, Resource, Rlimit, Signal, kill_process, setrlimit};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;
use signal_hook::low_level::emulate_default_handler;

/// The `si_code` of a signal from the terminal, which the program has had too.
const SENT_BY_KERNEL: i32 = 0x80;

type Recipient = Option<(Pid, Box<dyn Fn(i32) + Send>)>;

fn recipient() -> MutexGuard<'static, Recipient> {
    static RECIPIENT: Mutex<Recipient> = Mutex::new(None);
    RECIPIENT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Once this is dropped, signals end this process again.
pub struct Forwarding;

impl Drop for Forwarding {
    fn drop(&mut self) {
        *recipient() = None;
    }
}

/// As under `nohup`. A handler would make the next run of the program heed it.
fn is_ignored(signal: i32) -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal - 1) & 1 != 0)
}

pub fn forward(to: &Child, notify: impl Fn(i32) + Send + 'static) -> Result<Forwarding> {
    static IS_LISTENING: OnceLock<()> = OnceLock::new();
    *recipient() = Some((Pid::from_child(to), Box::new(notify)));
    if IS_LISTENING.set(()).is_ok() {
        let wanted = [SIGINT, SIGTERM, SIGHUP, SIGQUIT].into_iter();
        let wanted = wanted.filter(|&signal| !is_ignored(signal));
        let mut signals =
            SignalsInfo::<WithRawSiginfo>::new(wanted).context("cannot handle signals")?;
        thread::spawn(move || {
            for info in &mut signals {
                let Some((program, notify)) = &*recipient() else {
                    return die_of(info.si_signo);
                };
                notify(info.si_signo);
                let signal = Signal::from_named_raw(info.si_signo);
                if let Some(signal) = signal.filter(|_| info.si_code != SENT_BY_KERNEL) {
                    kill_process(*program, signal).ok();
                }
            }
        });
    }
    Ok(Forwarding)
}

/// Leaves no core file, which would replace the program's.
pub fn die_of(signal: i32) {
    let none = Rlimit {
        current: Some(0),
        maximum: Some(0),
    };
    setrlimit(Resource::Core, none).ok();
    emulate_default_handler(signal).ok();
}
