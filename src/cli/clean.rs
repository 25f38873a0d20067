//! `dumpscope clean`.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;

use super::destination::{self, Readers, STANDARD_INPUT, folder_of, publish};
use super::progress::Bar;
use super::{Exit, complain, input};
use crate::api::view::{CLEAN_COUNT_TITLES, CleanSummary};
use crate::engine::clean::{self, Choices, Cleaned};
use crate::report::prose;
use crate::source::bytes::Input;
use crate::source::disk::{self, Found};

#[derive(Args)]
pub struct Arguments {
    /// Where the copy goes. It appears only once it is whole
    #[arg(long, short, value_name = "FILE.tar.gz")]
    output: PathBuf,
    /// Also write which stand-in replaces which name or address, as JSON. Keep it to yourself
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// A word of your own to replace too, such as a customer's name. May be given many times
    #[arg(long = "word", value_name = "WORD")]
    words: Vec<String>,
    /// All paths together make one dump
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> io::Result<Exit> {
    if let Err(objection) = destination::check(&arguments.output, arguments.map.as_ref(), &arguments.paths) {
        complain(&objection);
        return Ok(Exit::NothingRead);
    }
    // A file without a name is gone with the process, however that ends.
    let mut copy = tempfile::tempfile_in(folder_of(&arguments.output))?;
    let cleaned = match write_copy(arguments, &mut copy) {
        Ok(cleaned) => cleaned,
        Err(error) => {
            complain(&format!("no copy was written: {error}"));
            return Ok(Exit::Failure);
        }
    };
    if cleaned.files == 0 {
        for (path, why) in &cleaned.summary().left_out {
            complain(&format!("{path}: {why}"));
        }
        complain(&format!(
            "nothing could be read from {}",
            arguments.paths.iter().map(|path| path.display()).join(", ")
        ));
        return Ok(Exit::NothingRead);
    }
    if let Some(map) = &arguments.map {
        publish(&mut cleaned.mapping()?.as_bytes(), map, Readers::Owner)?;
    }
    copy.rewind()?;
    publish(&mut copy, &arguments.output, Readers::Usual)?;
    print(&cleaned.summary(), out)?;
    Ok(Exit::Success)
}

fn write_copy(arguments: &Arguments, copy: &mut File) -> io::Result<Cleaned> {
    let mut roots = Vec::new();
    let found: Vec<Found> = arguments.paths.iter().flat_map(|path| find_from_own_name(path, &mut roots)).collect();
    let bar = Bar::new(&found);
    let (mut inputs, mut links, mut unread) = (Vec::new(), Vec::new(), Vec::new());
    for found in found {
        match found {
            Found::File(input) => inputs.push(input),
            Found::Link(path) => links.push(path),
            Found::Failed(path, error) => unread.push((path, format!("It cannot be opened: {error}."))),
        }
    }
    let choices = Choices { own_words: arguments.words.clone(), excluded: Vec::new() };
    let mut cleaned = clean::write(&inputs, &choices, &disk::store(), copy, &|progress, _| bar.show(&progress))?;
    cleaned.left_out.append(&mut unread);
    cleaned.links.append(&mut links);
    Ok(cleaned)
}

/// The folders above a path are no part of the dump, and may have the user's name. `roots` are the names in use.
fn find_from_own_name(path: &Path, roots: &mut Vec<String>) -> Vec<Found> {
    let given = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let name = match path.file_name() {
        _ if given == STANDARD_INPUT => "standard-input".into(),
        Some(name) => name.to_string_lossy().into_owned(),
        None => path.canonicalize().ok().and_then(|path| Some(path.file_name()?.to_str()?.into())).unwrap_or_default(),
    };
    let root = match roots.iter().filter(|root| **root == name).count() {
        0 => name.clone(),
        earlier => format!("copy-{}/{name}", earlier + 1),
    };
    roots.push(name);
    let mut found = input::find(&[path.into()]);
    for found in &mut found {
        if let Found::File(Input { path, .. }) = found {
            let below = path.strip_prefix(&given).unwrap_or(path).trim_start_matches('/');
            *path = if below.is_empty() { root.clone() } else { format!("{root}/{below}") };
        }
    }
    found
}

fn print(summary: &CleanSummary, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}\n", summary.headline)?;
    for [title, distinct, places] in [CLEAN_COUNT_TITLES.map(String::from)].iter().chain(&summary.counts) {
        writeln!(out, "{title:<18}{distinct:>10}{places:>13}")?;
    }
    if !summary.left_out.is_empty() {
        writeln!(out, "\nLeft out")?;
    }
    for (path, why) in &summary.left_out {
        writeln!(out, "  {}", prose::printable(&format!("{path}: {why}")))?;
    }
    for note in &summary.notes {
        writeln!(out, "\n{note}")?;
    }
    writeln!(
        out,
        "\nThe names of namespaces, workloads and people stay, unless --word names them. Look before you send it."
    )
}
