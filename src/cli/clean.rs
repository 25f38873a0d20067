//! `dumpscope clean`.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;

use super::progress::Bar;
use super::{Exit, complain, input};
use crate::api::view::{CLEAN_COUNT_TITLES, CleanSummary};
use crate::engine::clean::{self, Cleaned};
use crate::report::prose;
use crate::source::bytes::Input;
use crate::source::disk::{self, Found};

const STANDARD_INPUT: &str = "-";
const OTHER_ARCHIVE_ENDINGS: [&str; 10] = ["zip", "tar", "xz", "txz", "zst", "tzst", "bz2", "tbz2", "7z", "rar"];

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
    if let Err(objection) = check_destinations(arguments) {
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
        for (path, why) in &cleaned.left_out {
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
    let (mut inputs, mut unread) = (Vec::new(), Vec::new());
    for found in found {
        match found {
            Found::File(input) => inputs.push(input),
            Found::Link(path) => unread.push((path, clean::LINK.into())),
            Found::Failed(path, error) => unread.push((path, format!("It cannot be opened: {error}."))),
        }
    }
    let mut cleaned =
        clean::write(&inputs, &arguments.words, &disk::store(), copy, &|progress, _| bar.show(&progress))?;
    cleaned.left_out.append(&mut unread);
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

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn check_destinations(arguments: &Arguments) -> Result<(), String> {
    let ending = arguments.output.extension().unwrap_or_default();
    if OTHER_ARCHIVE_ENDINGS.iter().any(|other| ending.eq_ignore_ascii_case(other)) {
        return Err(format!(
            "the copy is a gzipped tar, and {} is named as something else. End it in .tar.gz",
            arguments.output.display()
        ));
    }
    let real_path =
        |path: &PathBuf| if path.as_os_str() == STANDARD_INPUT { "/dev/stdin".into() } else { path.clone() };
    let inputs: Vec<(&PathBuf, PathBuf)> =
        arguments.paths.iter().filter_map(|path| Some((path, real_path(path).canonicalize().ok()?))).collect();
    let mut taken = Vec::new();
    for path in [Some(&arguments.output), arguments.map.as_ref()].into_iter().flatten() {
        let shown = path.display();
        let is_special = path.as_os_str() == STANDARD_INPUT || fs::metadata(path).is_ok_and(|found| !found.is_file());
        let Some(name) = path.file_name().filter(|_| !is_special) else {
            return Err(format!("{shown} is no plain file. Name one to write, such as clean.tar.gz"));
        };
        let folder =
            folder_of(path).canonicalize().map_err(|error| format!("the folder of {shown} cannot be used: {error}"))?;
        // Where it is a link, both the link and what it leads to count.
        let places = [folder.join(name), path.canonicalize().unwrap_or_else(|_| folder.join(name))];
        if let Some((input, _)) = inputs.iter().find(|(_, input)| places.iter().any(|place| place.starts_with(input))) {
            return Err(format!(
                "{shown} is, or lies in, the input {}, which is never changed. Write it elsewhere",
                input.display()
            ));
        }
        if places.iter().any(|place| taken.contains(place)) {
            return Err(format!("{shown} is named for both the copy and the mapping, which must stay apart"));
        }
        taken.extend(places);
    }
    Ok(())
}

#[derive(PartialEq)]
enum Readers {
    Owner,
    /// As the umask says.
    Usual,
}

/// The file gets its name in one step, once all of it is on disk.
fn publish(content: &mut impl io::Read, path: &Path, readers: Readers) -> io::Result<()> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".dumpscope-").suffix(".partial");
    if readers == Readers::Usual {
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let mut partial = builder.tempfile_in(folder_of(path))?;
    io::copy(content, partial.as_file_mut())?;
    partial.as_file().sync_all()?;
    partial.persist(path)?;
    Ok(())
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
