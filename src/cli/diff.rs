//! `dumpscope diff`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::format::ReportFormat;
use super::{Exit, input};
use crate::api::choices::{Noise, Redaction};

#[derive(Args)]
pub struct Arguments {
    #[arg(long, value_enum, default_value = "text")]
    format: ReportFormat,
    /// Replace addresses, host and node names, tokens and environment values with stand-ins
    #[arg(long)]
    redact: bool,
    /// Also compare resource versions, uids and timestamps
    #[arg(long)]
    noise: bool,
    before: PathBuf,
    after: PathBuf,
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> io::Result<Exit> {
    let before = input::open(&[arguments.before]);
    let after = input::open(&[arguments.after]);
    if !input::anything_read(&before) || !input::anything_read(&after) {
        return Ok(Exit::NothingRead);
    }
    let noise = Noise::shown_if(arguments.noise);
    let diff = before.diff(&after, arguments.format.into(), noise, Redaction::on_if(arguments.redact))?;
    out.write_all(diff.as_bytes())?;
    Ok(Exit::Success)
}
