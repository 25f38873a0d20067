//! `dumpscope report`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::format::ReportFormat;
use super::{Exit, input, is_reader_gone};
use crate::api::choices::Redaction;
use crate::diagnose::{Severity, State};
use crate::engine::Engine;

#[derive(Args)]
pub struct Arguments {
    #[arg(long, value_enum, default_value = "text")]
    format: ReportFormat,
    /// Replace addresses, host and node names, tokens and environment values with stand-ins
    #[arg(long)]
    redact: bool,
    /// Exit with status 1 where an active finding is at least this severe
    #[arg(long, value_enum, value_name = "SEVERITY")]
    fail_on: Option<Threshold>,
    /// All paths together make one dump
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Threshold {
    Warning,
    Critical,
}

impl Threshold {
    fn is_reached(self, engine: &Engine) -> bool {
        let mut active = engine.analysis.findings.iter().filter(|finding| finding.state == State::Active);
        active.any(|finding| match self {
            Self::Warning => matches!(finding.severity, Severity::Warning | Severity::Critical),
            Self::Critical => finding.severity == Severity::Critical,
        })
    }
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> io::Result<Exit> {
    let engine = input::open(&arguments.paths);
    let exit = if !input::anything_read(&engine) {
        Exit::NothingRead
    } else if arguments.fail_on.is_some_and(|threshold| threshold.is_reached(&engine)) {
        Exit::Failure
    } else {
        Exit::Success
    };
    // A script still gets each file's status where nothing was read.
    if exit == Exit::NothingRead && arguments.format != ReportFormat::Json {
        return Ok(exit);
    }
    let report = engine.report(arguments.format.into(), Redaction::on_if(arguments.redact))?;
    match out.write_all(report.as_bytes()) {
        Err(error) if !is_reader_gone(&error) => Err(error),
        _ => Ok(exit),
    }
}
