//! Runs the program once under the interposer, and answers its processes.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::os::unix::process::ExitStatusExt;
use std::path;
use std::process::{Command, ExitCode, ExitStatus};
use std::sync::mpsc::{self, Sender};
use std::thread;

use anyhow::{Context, Result, anyhow, bail};
use ptx_load_opt_protocol::{
    Kernel, KernelId, Message, Order, SOCKET_VARIABLE, Sample, Setup, Skip, Stratum, Tally,
    VERSION, Variables, Work,
};
use serde::Serialize;

use crate::machine::{INJECTION_VARIABLE, Machine};
use crate::options::RunOptions;
use crate::signals;
use crate::store::Store;

/// Where a launch is in a run. The same launch is at the same place in the next run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    /// As [`key`] gives it.
    pub kernel: String,
    /// How many processes launched the kernel before this one did.
    pub visit: usize,
    pub stratum: Stratum,
}

pub fn key(kernel: &Kernel) -> String {
    let module = kernel.saved_module.as_deref();
    Store::key(module.unwrap_or("".as_ref()), &kernel.symbol)
}

/// Decides what one run replays, and keeps what comes of it.
pub trait Director {
    fn meet(&mut self, kernel: &Kernel) -> Variables;
    fn order(&mut self, site: &Site) -> Option<Order>;
    fn record(&mut self, site: &Site, outcome: Result<Sample, Skip>);
    /// Real launches: at a site, or else of graphs.
    fn count(&mut self, _: Option<Site>, _: Tally) {}
    fn note_in_graph(&mut self, _symbol: String) {}
}

/// How a run ended.
pub struct Ending {
    pub status: ExitStatus,
    /// A signal that asked this program to end.
    pub interruption: Option<i32>,
    /// The interposer ended a process, as `--stop-after` allows.
    pub is_cut_short: bool,
    /// How many processes used the GPU.
    pub processes: usize,
    /// Why some could not be watched.
    pub blindness: Option<String>,
    /// The measuring failed, whatever became of the program.
    has_failed: bool,
}

impl Ending {
    /// Prints an error that came after the run, and so must not hide how the program ended.
    pub(crate) fn note_failure(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            eprintln!("error: {error:#}");
            self.has_failed = true;
        }
    }

    /// Ends this process as the program ended; with 1 in place of 0 if the measuring failed.
    pub fn pass_on(&self) -> ExitCode {
        self.status.signal().into_iter().for_each(signals::die_of);
        let code = (self.status.code()).or(self.status.signal().map(|signal| 128 + signal));
        ExitCode::from(code.unwrap_or(1).max(self.has_failed.into()) as u8)
    }
}

enum Event {
    Connected(UnixStream),
    Said(usize, Message),
    Left(usize),
    Interrupted(i32),
    Exited(std::io::Result<ExitStatus>),
}

struct Process {
    socket: UnixStream,
    /// The key and the visit of each kernel.
    kernels: HashMap<KernelId, (String, usize)>,
    ordered: Option<Site>,
}

impl Process {
    /// A process that has died needs no answer.
    fn answer(&mut self, answer: impl Serialize) -> Result<()> {
        let line = serde_json::to_string(&answer)? + "\n";
        self.socket.write_all(line.as_bytes()).ok();
        Ok(())
    }

    fn site(&self, id: KernelId, stratum: Stratum) -> Option<Site> {
        let (kernel, visit) = self.kernels.get(&id)?.clone();
        Some(Site {
            kernel,
            visit,
            stratum,
        })
    }
}

struct Switchboard<'a> {
    director: &'a mut dyn Director,
    setup: Setup,
    processes: HashMap<usize, Process>,
    visits: HashMap<String, usize>,
    ending: Ending,
}

impl Switchboard<'_> {
    fn connect(&mut self, socket: UnixStream, events: Sender<Event>) -> Result<()> {
        let (number, lines) = (self.ending.processes, BufReader::new(socket.try_clone()?));
        self.ending.processes += 1;
        thread::spawn(move || {
            // A crash can cut the last line short.
            let read = |line: std::io::Result<String>| serde_json::from_str(&line.ok()?).ok();
            for message in lines.lines().map_while(read) {
                events.send(Event::Said(number, message)).ok();
            }
            events.send(Event::Left(number)).ok();
        });
        let process = Process {
            socket,
            kernels: HashMap::new(),
            ordered: None,
        };
        self.processes.insert(number, process);
        Ok(())
    }

    fn hear(&mut self, from: usize, message: Message) -> Result<()> {
        let Some(process) = self.processes.get_mut(&from) else {
            return Ok(());
        };
        match message {
            Message::Hello { version: VERSION } => process.answer(&self.setup)?,
            Message::Hello { .. } => {
                self.ending.blindness = Some("the interposer is of another release".into());
                process.socket.shutdown(Shutdown::Both).ok();
            }
            Message::Blind { cause } => self.ending.blindness = Some(cause),
            Message::Kernel(kernel) => {
                process.kernels.entry(kernel.id).or_insert_with(|| {
                    let visits = self.visits.entry(key(&kernel)).or_default();
                    (key(&kernel), std::mem::replace(visits, *visits + 1))
                });
                process.answer(self.director.meet(&kernel))?;
            }
            Message::Reached(id, stratum) => {
                let is_wanted = self.ending.interruption.is_none();
                process.ordered = process.site(id, stratum).filter(|_| is_wanted);
                let order = (process.ordered.as_ref()).and_then(|site| self.director.order(site));
                process.answer(order)?;
            }
            Message::Replayed(outcome) => {
                if let Some(site) = process.ordered.take() {
                    self.director.record(&site, outcome);
                }
            }
            Message::Launched(tallies) => {
                for (work, tally) in tallies {
                    let site = match work {
                        Work::Kernel(id, stratum) => process.site(id, stratum),
                        Work::Graph => None,
                    };
                    self.director.count(site, tally);
                }
            }
            Message::InGraph { symbol } => self.director.note_in_graph(symbol),
            Message::Stopping => self.ending.is_cut_short = true,
        }
        Ok(())
    }
}

impl RunOptions {
    /// The program, with this process's input and output.
    pub(crate) fn command(&self) -> Result<Command> {
        let Some((program, arguments)) = self.program.split_first() else {
            bail!("name the program after --, as in: -- ./app ARGS");
        };
        let mut command = Command::new(program);
        command.args(arguments);
        Ok(command)
    }

    pub(crate) fn setup(&self, machine: &Machine) -> Result<Setup> {
        Ok(Setup {
            cupti: machine.cupti.clone(),
            patience: self.patience,
            stop_after: self.stop_after,
            lock: self.lock.as_ref().map(path::absolute).transpose()?,
            assumes_device_pointers: self.assume_device_pointers,
        })
    }

    pub(crate) fn progress(&self, text: std::fmt::Arguments<'_>) {
        if !self.quiet {
            eprintln!("ptx-load-opt: {text}");
        }
    }
}

pub fn run(
    machine: &Machine,
    mut command: Command,
    setup: Setup,
    director: &mut dyn Director,
) -> Result<Ending> {
    let folder = tempfile::tempdir().context("cannot create a temporary folder")?;
    let socket = path::absolute(folder.path().join("socket"))?;
    let listener = UnixListener::bind(&socket)
        .with_context(|| format!("cannot listen at {}; set TMPDIR", socket.display()))?;
    command.env(INJECTION_VARIABLE, &machine.interposer);
    command.env(SOCKET_VARIABLE, &socket);
    let name = command.get_program().display().to_string();
    let mut child = (command.spawn()).map_err(|error| anyhow!("cannot run {name}: {error}"))?;

    let (events, inbox) = mpsc::channel();
    let (on_signal, on_exit, on_connect) = (events.clone(), events.clone(), events.clone());
    let _forwarding = signals::forward(&child, move |signal| {
        on_signal.send(Event::Interrupted(signal)).ok();
    })?;
    thread::spawn(move || on_exit.send(Event::Exited(child.wait())).ok());
    thread::spawn(move || {
        let mut sockets = listener.incoming().flatten();
        sockets.try_for_each(|socket| on_connect.send(Event::Connected(socket)).ok())
    });

    let mut board = Switchboard {
        director,
        setup,
        processes: HashMap::new(),
        visits: HashMap::new(),
        ending: Ending {
            status: ExitStatus::default(),
            interruption: None,
            is_cut_short: false,
            processes: 0,
            blindness: None,
            has_failed: false,
        },
    };
    let mut has_exited = false;
    while !(has_exited && board.processes.is_empty()) {
        match inbox.recv()? {
            Event::Connected(_) if has_exited => {}
            Event::Connected(socket) => board.connect(socket, events.clone())?,
            Event::Said(from, message) => board.hear(from, message)?,
            Event::Left(from) => drop(board.processes.remove(&from)),
            Event::Interrupted(signal) => board.ending.interruption = Some(signal),
            Event::Exited(status) => {
                (board.ending.status, has_exited) = (status?, true);
                // What was sent can still be read. A process that lingers goes on by itself.
                for process in board.processes.values() {
                    process.socket.shutdown(Shutdown::Both).ok();
                }
            }
        }
    }
    drop(inbox);
    // This wakes the thread that listens, which then ends.
    UnixStream::connect(&socket).ok();
    Ok(board.ending)
}
