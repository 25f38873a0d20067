//! The command line: the page's core, for CI jobs and scripts.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use crate::api::choices::{ManagedFields, Noise, Redaction, Secrets};
use crate::api::view::Format;
use crate::engine::Engine;
use crate::read::file::Status;
use crate::report::sources;
use crate::report::{export, prose};
use crate::source::disk::{self, Found};
use clap::{Parser, ValueEnum};

/// See what broke in a Kubernetes or OpenShift dump.
///
/// A PATH is a file, a folder, an archive, or - for standard input. The exit status is 0 where anything was read, and 2
/// where nothing was.
#[derive(Parser)]
#[command(name = "dumpscope", version)]
enum Command {
    /// Say what broke, when and why
    Report {
        #[arg(long, value_enum, default_value = "text")]
        format: ReportFormat,
        /// Replace addresses, host and node names, tokens and environment values with stand-ins
        #[arg(long)]
        redact: bool,
        /// All paths together make one dump
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
    /// Print every object that the dump holds, as one `kind: List`
    Export {
        #[arg(long, value_enum, default_value = "yaml")]
        format: ExportFormat,
        /// Include the values of Secrets
        #[arg(long)]
        show_secrets: bool,
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
    /// Compare two dumps
    Diff {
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
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum ReportFormat {
    Text,
    Markdown,
    Json,
}

impl From<ReportFormat> for Format {
    fn from(format: ReportFormat) -> Self {
        match format {
            ReportFormat::Text => Self::Text,
            ReportFormat::Markdown => Self::Markdown,
            ReportFormat::Json => Self::Json,
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum ExportFormat {
    Yaml,
    Json,
}

fn complain(text: &str) {
    // There is nowhere left to report a closed standard error.
    let _ = writeln!(io::stderr(), "dumpscope: {}", prose::printable(text));
}

/// The dump, and whether anything in it was read.
fn open(paths: &[PathBuf]) -> (Engine, bool) {
    let mut engine = Engine::new(disk::store());
    for found in paths.iter().flat_map(|path| disk::find(path)) {
        match found {
            Found::File(input) => engine.add(&input, &[], &|_| ()),
            Found::Link(path) => engine.add_unread(
                &path,
                Status::Skipped,
                "It is a link or a device, and those are not followed.".into(),
            ),
            Found::Failed(path, error) => {
                engine.add_unread(&path, Status::Failed, format!("It cannot be opened: {error}."))
            }
        }
    }
    engine.analyse();
    let dump = &engine.analysis.dump;
    let is_named = |path: &str| paths.iter().any(|named| named.as_os_str() == path);
    sources::problems(dump, &is_named).iter().for_each(|(path, cause)| complain(&format!("{path}: {cause}")));
    let anything_read = sources::anything_read(dump);
    if !anything_read {
        let names = paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(", ");
        complain(&format!(
            "nothing could be read from {names}{}",
            if dump.files.is_empty() { ": there are no files in it" } else { "" }
        ));
    }
    (engine, anything_read)
}

fn run(command: Command, out: &mut dyn Write) -> io::Result<bool> {
    let anything_read = match command {
        Command::Report { format, redact, paths } => {
            let (engine, anything_read) = open(&paths);
            // A script still gets each file's status where nothing was read.
            if anything_read || matches!(format, ReportFormat::Json) {
                out.write_all(engine.report(format.into(), Redaction::on_if(redact))?.as_bytes())?;
            }
            anything_read
        }
        Command::Export { format, show_secrets, paths } => {
            let (engine, true) = open(&paths) else { return Ok(false) };
            let format = if format == ExportFormat::Json { Format::Json } else { Format::Yaml };
            engine.export(
                &export::everything(&engine.analysis),
                format,
                ManagedFields::Kept,
                Secrets::shown_if(show_secrets),
                out,
            )?;
            true
        }
        Command::Diff { format, redact, noise, before, after } => {
            let ((before, true), (after, true)) = (open(&[before]), open(&[after])) else { return Ok(false) };
            out.write_all(
                before.diff(&after, format.into(), Noise::shown_if(noise), Redaction::on_if(redact))?.as_bytes(),
            )?;
            true
        }
    };
    out.flush().map(|()| anything_read)
}

pub fn main() -> ExitCode {
    match run(Command::parse(), &mut BufWriter::new(io::stdout().lock())) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(2),
        // The reader, such as `head`, has all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            complain(&format!("the output could not be written: {error}"));
            ExitCode::FAILURE
        }
    }
}
