//! Names for files that do not depend on how a dump was packed, or on where it lies.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::read::file::File;

/// What compressors add to a name.
const COMPRESSION_SUFFIXES: [&str; 4] = [".gz", ".xz", ".zst", ".bz2"];
/// What archivers add to a name, once any of the above is gone.
const ARCHIVE_SUFFIXES: [&str; 7] = [".tar", ".zip", ".tgz", ".txz", ".tzst", ".tbz2", ".tbz"];

pub(super) fn without_compression(path: &str) -> &str {
    COMPRESSION_SUFFIXES.iter().find_map(|suffix| path.strip_suffix(suffix)).unwrap_or(path)
}

/// The name of the folder that an archive unpacks to. Any other name stays as it is.
pub(super) fn as_folder(name: &str) -> &str {
    let name = without_compression(name);
    ARCHIVE_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name)
}

/// Each file's path from the root of the outermost bundle, or outside any bundle its own name. A dump that was given
/// twice has each of them twice.
pub fn inner_paths(files: &[File]) -> Vec<String> {
    let roots: FxHashSet<&str> = files.iter().filter_map(|file| Some(file.collected.as_ref()?.root.as_str())).collect();
    files.iter().map(|file| unpacked(file, from_root(&file.path, &roots)).join("/")).collect()
}

/// Sets each [`File::name`] to the file's inner path. Files that would share a name keep the folders that tell them
/// apart, and files of one path are numbered.
pub fn name_files(files: &mut [File]) {
    let names = names(files);
    for (file, name) in files.iter_mut().zip(names) {
        file.name = name;
    }
}

fn names(files: &[File]) -> Vec<String> {
    let mut namesakes = FxHashMap::<String, Vec<usize>>::default();
    for (index, path) in inner_paths(files).into_iter().enumerate() {
        namesakes.entry(path).or_default().push(index);
    }
    let mut names = vec![String::new(); files.len()];
    for (name, indexes) in namesakes {
        if let [only] = indexes[..] {
            names[only] = name;
            continue;
        }
        let paths: Vec<Vec<&str>> = indexes.iter().map(|index| unpacked(&files[*index], &files[*index].path)).collect();
        let shared = shared_folders(&paths);
        let own_parts = name.split('/').count();
        for (index, path) in indexes.iter().zip(&paths) {
            names[*index] = path[shared.min(path.len().saturating_sub(own_parts))..].join("/");
        }
    }
    number_repeats(&mut names);
    names
}

fn from_root<'a>(path: &'a str, roots: &FxHashSet<&str>) -> &'a str {
    let mut last_start = 0;
    for start in std::iter::once(0).chain(path.match_indices('/').map(|(slash, _)| slash + 1)) {
        last_start = start;
        if roots.contains(&path[..start]) {
            break;
        }
    }
    &path[last_start..]
}

/// The parts that a path of this file would have with every archive unpacked into a folder of its name.
fn unpacked<'a>(file: &File, path: &'a str) -> Vec<&'a str> {
    let (folders, own_name) = path.rsplit_once('/').unwrap_or(("", path));
    let mut folders = folders.split('/').filter(|folder| !matches!(*folder, "" | ".")).peekable();
    let mut parts = Vec::new();
    while let Some(name) = folders.next() {
        let folder = as_folder(name);
        // Most archives hold one folder of their own name, and unpacking leaves just that.
        if folder == name || folders.peek() != Some(&folder) {
            parts.push(folder);
        }
    }
    parts.push(if file.is_archive() { own_name } else { without_compression(own_name) });
    parts
}

/// How many leading parts all the paths have in common.
fn shared_folders(paths: &[Vec<&str>]) -> usize {
    let Some(first) = paths.first() else { return 0 };
    let shared_with = |path: &Vec<&str>| path.iter().zip(first).take_while(|(one, other)| one == other).count();
    paths.iter().map(shared_with).min().unwrap_or(0)
}

fn number_repeats(names: &mut [String]) {
    let mut counts = FxHashMap::<String, usize>::default();
    for name in names {
        let count = counts.entry(name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            *name = format!("{name} ({count})");
        }
    }
}
