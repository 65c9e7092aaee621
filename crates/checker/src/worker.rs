//! Checks cases in a child process, so that a crash or a hang costs one case and not the run.
//!
//! The parent sends a line with a flag for `-O3` and a length, then that many bytes of a case.
//! The child answers with its coverage and a report on one line.

use crate::case::Case;
use crate::check::{Transform, examine};
use crate::fault::{Fault, Kind};
use crate::report::Report;
use crate::techniques::Coverage;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

/// Marks an answer, since a plugin may print to the same stream.
const ANSWER: &str = "report\t";
const SECONDS_PER_CASE: u32 = 120;

/// The child's side: answers until its input ends.
pub fn serve(plugin: &Path) -> io::Result<()> {
    let mut input = io::stdin().lock();
    let mut header = String::new();
    while input.read_line(&mut header)? > 0 {
        let parsed = header
            .trim()
            .split_once(' ')
            .and_then(|(flag, length)| Some((flag.parse().ok()?, length.parse().ok()?)));
        let (optimise, length) = parsed.ok_or_else(|| io::Error::other("malformed request"))?;
        let mut text = String::new();
        input.by_ref().take(length).read_to_string(&mut text)?;
        // The signal ends the process, which the parent reports as a hang.
        unsafe { libc::alarm(SECONDS_PER_CASE) };
        let (report, Coverage { emitted, entered }) = match text.parse::<Case>() {
            Ok(case) => examine(&case, Transform::Plugin(plugin), optimise),
            Err(why) => (
                Report::failed(Fault::new(Kind::BadInput, why)),
                Coverage::default(),
            ),
        };
        unsafe { libc::alarm(0) };
        writeln!(
            io::stdout(),
            "\n{ANSWER}{emitted} {entered} {}",
            report.to_line()
        )?;
        header.clear();
    }
    Ok(())
}

fn parse_answer(line: &str) -> Option<(Report, Coverage)> {
    let mut fields = line.splitn(3, ' ');
    let (emitted, entered) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
    Some((
        Report::from_line(fields.next()?)?,
        Coverage { emitted, entered },
    ))
}

/// The parent's side. It starts this program again as `worker --plugin PATH`.
pub struct Worker {
    plugin: PathBuf,
    quiet: bool,
    child: Option<(Child, BufReader<ChildStdout>)>,
}

impl Worker {
    /// A `quiet` worker's error output is discarded.
    pub fn new(plugin: &Path, quiet: bool) -> Self {
        Self {
            plugin: plugin.into(),
            quiet,
            child: None,
        }
    }

    pub fn check(&mut self, case: &str, optimise: bool) -> Report {
        self.examine(case, optimise).0
    }

    pub(crate) fn examine(&mut self, case: &str, optimise: bool) -> (Report, Coverage) {
        self.ask(case, optimise).unwrap_or_else(|error| {
            let why = match self.stop() {
                Some(status) if status.signal() == Some(libc::SIGALRM) => {
                    format!("no answer in {SECONDS_PER_CASE} s")
                }
                Some(status) => format!("the worker ended with {status}"),
                None => format!("no worker: {error}"),
            };
            (
                Report::failed(Fault::new(Kind::Crash, why)),
                Coverage::default(),
            )
        })
    }

    fn ask(&mut self, case: &str, optimise: bool) -> io::Result<(Report, Coverage)> {
        let (child, answers) = match &mut self.child {
            Some(running) => running,
            none => {
                let mut child = Command::new(std::env::current_exe()?)
                    .args(["worker", "--plugin"])
                    .arg(&self.plugin)
                    .stdin(Stdio::piped())
                    .stdout(Stdio::piped())
                    .stderr(if self.quiet {
                        Stdio::null()
                    } else {
                        Stdio::inherit()
                    })
                    .spawn()?;
                let answers = BufReader::new(child.stdout.take().expect("piped above"));
                none.insert((child, answers))
            }
        };
        let request = format!("{optimise} {}\n{case}", case.len());
        child
            .stdin
            .as_mut()
            .expect("piped above")
            .write_all(request.as_bytes())?;
        for line in answers.lines() {
            if let Some(report) = line?.strip_prefix(ANSWER) {
                return parse_answer(report).ok_or_else(|| io::Error::other("malformed answer"));
            }
        }
        Err(io::ErrorKind::UnexpectedEof.into())
    }

    /// Waiting closes the child's input, which ends it.
    fn stop(&mut self) -> Option<std::process::ExitStatus> {
        self.child.take()?.0.wait().ok()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop();
    }
}
