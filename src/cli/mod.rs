//! The command line: the page's core, for CI jobs and scripts. Each command has a file.

mod clean;
mod destination;
mod diff;
mod examples;
mod export;
mod format;
mod helper;
mod input;
mod logs;
mod progress;
mod report;
mod serve;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::report::prose;

/// See what broke in a Kubernetes or OpenShift dump.
///
/// A PATH is a file, a folder, an archive, or - for standard input. The exit status is 0 where anything was read, and 2
/// where nothing was.
#[derive(Parser)]
#[command(name = "dumpscope", version, after_help = examples::ALL)]
enum Command {
    /// Say what broke, when and why
    #[command(after_help = examples::REPORT)]
    Report(report::Arguments),
    /// Print every object that the dump holds, as one `kind: List`
    #[command(after_help = examples::EXPORT)]
    Export(export::Arguments),
    /// Compare two dumps
    #[command(after_help = examples::DIFF)]
    Diff(diff::Arguments),
    /// Print all logs and journals merged by time, or their patterns
    #[command(after_help = examples::LOGS)]
    Logs(logs::Arguments),
    /// Let kubectl, k9s and other clients of the Kubernetes API read the dump
    #[command(after_help = examples::SERVE)]
    Serve(serve::Arguments),
    /// Write a copy of the whole dump in which addresses, names and credentials have stand-ins
    #[command(after_help = examples::CLEAN)]
    Clean(clean::Arguments),
    /// Print the script that completes commands and flags in a shell
    #[command(after_help = examples::COMPLETIONS)]
    Completions { shell: clap_complete::Shell },
}

/// How a command ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Success,
    Failure,
    NothingRead,
    /// As the command that `serve` ran did.
    Passed(u8),
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::Success => 0,
            Exit::Failure => 1,
            Exit::NothingRead => 2,
            Exit::Passed(status) => status,
        })
    }
}

fn complain(text: &str) {
    // There is nowhere left to report a closed standard error.
    let _ = writeln!(io::stderr(), "dumpscope: {}", prose::printable(text));
}

/// A reader that leaves early, such as `head`, has all that it wants.
fn is_reader_gone(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

fn run(command: Command, out: &mut dyn Write) -> io::Result<Exit> {
    let exit = match command {
        Command::Report(arguments) => report::run(arguments, out)?,
        Command::Export(arguments) => export::run(arguments, out)?,
        Command::Diff(arguments) => diff::run(arguments, out)?,
        Command::Logs(arguments) => logs::run(&arguments, out)?,
        Command::Serve(arguments) => serve::run(&arguments, out),
        Command::Clean(arguments) => clean::run(&arguments, out)?,
        Command::Completions { shell } => {
            // The generator panics where it cannot write.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "dumpscope", &mut script);
            out.write_all(&script)?;
            Exit::Success
        }
    };
    match out.flush() {
        Err(error) if !is_reader_gone(&error) => Err(error),
        _ => Ok(exit),
    }
}

pub fn main() -> ExitCode {
    let exit = match run(Command::parse(), &mut BufWriter::new(io::stdout().lock())) {
        Ok(exit) => exit,
        Err(error) if is_reader_gone(&error) => Exit::Success,
        Err(error) => {
            complain(&format!("the output could not be written: {error}"));
            Exit::Failure
        }
    };
    exit.into()
}
