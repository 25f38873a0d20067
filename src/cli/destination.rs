//! Where a clean copy and its mapping may be written, and how they get there whole.

use std::path::{Path, PathBuf};
use std::{fs, io};

pub const STANDARD_INPUT: &str = "-";
const OTHER_ARCHIVE_ENDINGS: [&str; 10] = ["zip", "tar", "xz", "txz", "zst", "tzst", "bz2", "tbz2", "7z", "rar"];

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Objects, with a clause, to writing where the copy or the mapping could do harm.
pub fn check(output: &PathBuf, map: Option<&PathBuf>, paths: &[PathBuf]) -> Result<(), String> {
    let ending = output.extension().unwrap_or_default();
    if OTHER_ARCHIVE_ENDINGS.iter().any(|other| ending.eq_ignore_ascii_case(other)) {
        return Err(format!(
            "the copy is a gzipped tar, and {} is named as something else. End it in .tar.gz",
            output.display()
        ));
    }
    let real_path =
        |path: &PathBuf| if path.as_os_str() == STANDARD_INPUT { "/dev/stdin".into() } else { path.clone() };
    let inputs: Vec<(&PathBuf, PathBuf)> =
        paths.iter().filter_map(|path| Some((path, real_path(path).canonicalize().ok()?))).collect();
    let mut taken = Vec::new();
    for path in [Some(output), map].into_iter().flatten() {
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
pub enum Readers {
    Owner,
    /// As the umask says.
    Usual,
}

/// The file gets its name in one step, once all of it is on disk.
pub fn publish(content: &mut impl io::Read, path: &Path, readers: Readers) -> io::Result<()> {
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
