//! `dumpscope diff`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::format::ReportFormat;
use super::{Exit, input};
use crate::api::choices::{Noise, Redaction};
use crate::api::view::Scope;

#[derive(Args)]
pub struct Arguments {
    #[arg(long, value_enum, default_value = "text")]
    format: ReportFormat,
    /// Replace addresses, host and node names, tokens and environment values with stand-ins
    #[arg(long)]
    redact: bool,
    /// Also compare resource versions, uids, timestamps, and what is particular to each of two clusters
    #[arg(long)]
    noise: bool,
    /// Keep only what is of this namespace
    #[arg(short, long)]
    namespace: Option<String>,
    /// Keep only what matches, such as 'kind:Deployment image -canary'
    #[arg(long, value_name = "TERMS", allow_hyphen_values = true)]
    filter: Option<String>,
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
    let scope =
        Scope { namespace: arguments.namespace.unwrap_or_default(), filter: arguments.filter.unwrap_or_default() };
    let diff =
        before.diff_within(&after, &scope, arguments.format.into(), noise, Redaction::on_if(arguments.redact))?;
    out.write_all(diff.as_bytes())?;
    Ok(Exit::Success)
}
