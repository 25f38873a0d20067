//! `dumpscope export`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::{Exit, input};
use crate::api::choices::{ManagedFields, Secrets};
use crate::api::view::Format;
use crate::report::export;

#[derive(Args)]
pub struct Arguments {
    #[arg(long, value_enum, default_value = "yaml")]
    format: ExportFormat,
    /// Include the values of Secrets
    #[arg(long)]
    show_secrets: bool,
    /// All paths together make one dump
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum ExportFormat {
    Yaml,
    Json,
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> io::Result<Exit> {
    let engine = input::open(&arguments.paths);
    if !input::anything_read(&engine) {
        return Ok(Exit::NothingRead);
    }
    let format = match arguments.format {
        ExportFormat::Yaml => Format::Yaml,
        ExportFormat::Json => Format::Json,
    };
    let items = export::everything(&engine.analysis);
    engine.export(&items, format, ManagedFields::Kept, Secrets::shown_if(arguments.show_secrets), out)?;
    Ok(Exit::Success)
}
