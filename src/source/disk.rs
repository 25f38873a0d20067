//! Inputs and the store on a file system.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::bytes::{Bytes, Input, Memory, Slice, Store};
use crate::model::words;

const STANDARD_INPUT: &str = "-";
/// What the store keeps in memory once its file cannot grow.
const OVERFLOW_BYTES: u64 = 1 << 30;

/// A file that is opened for each read, because a folder may hold more files than a process may keep open.
pub struct OnDisk {
    path: PathBuf,
    length: u64,
}

impl OnDisk {
    /// The file that an input is, in a form that another thread can take. `None` for a pipe, or a part of a file.
    pub fn behind(input: &Input) -> Option<Self> {
        Some(Self { path: input.bytes.path_on_disk()?.into(), length: input.bytes.length() })
    }

    pub fn into_input(self) -> Input {
        Input { path: name_of(&self.path), bytes: Rc::new(self) }
    }
}

impl Bytes for OnDisk {
    fn length(&self) -> u64 {
        self.length
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        read_at(&File::open(&self.path)?, offset, buffer)
    }

    fn path_on_disk(&self) -> Option<&Path> {
        Some(&self.path)
    }
}

fn read_at(mut file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
    file.seek(SeekFrom::Start(offset))?;
    file.read(buffer)
}

/// A file without a name, which the system removes when the process ends. Where the disk is full, it goes on in memory.
pub struct Temporary {
    /// `None` where none can be made, as in a container with a read-only file system.
    file: Option<File>,
    file_length: Cell<u64>,
    overflow: Memory,
}

impl Default for Temporary {
    fn default() -> Self {
        Self { file: tempfile::tempfile().ok(), file_length: Cell::new(0), overflow: Memory::default() }
    }
}

impl Temporary {
    fn file(&self) -> io::Result<&File> {
        self.file.as_ref().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn append_to_file(&self, bytes: &[u8]) -> io::Result<()> {
        let mut file = self.file()?;
        file.seek(SeekFrom::Start(self.file_length.get()))?;
        file.write_all(bytes)?;
        self.file_length.set(self.file_length.get() + bytes.len() as u64);
        Ok(())
    }
}

impl Bytes for Temporary {
    fn length(&self) -> u64 {
        self.file_length.get() + self.overflow.length()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(in_overflow) = offset.checked_sub(self.file_length.get()) {
            return self.overflow.read_at(in_overflow, buffer);
        }
        // A write that failed may have left bytes past the length.
        let wanted = (self.file_length.get() - offset).min(buffer.len() as u64) as usize;
        read_at(self.file()?, offset, &mut buffer[..wanted])
    }
}

impl Store for Temporary {
    fn append(&self, bytes: &[u8]) -> io::Result<()> {
        if self.overflow.length() == 0 && self.append_to_file(bytes).is_ok() {
            return Ok(());
        }
        if self.overflow.length() + bytes.len() as u64 > OVERFLOW_BYTES {
            let limit = words::bytes(OVERFLOW_BYTES);
            return Err(io::Error::other(format!("{limit} did not fit on disk; set TMPDIR to a folder with room")));
        }
        self.overflow.append(bytes)
    }
}

pub fn store() -> Rc<dyn Store> {
    Rc::new(Temporary::default())
}

pub enum Found {
    File(Input),
    /// A symbolic link, device or socket inside a folder.
    Link(String),
    Failed(String, io::Error),
}

impl Found {
    pub fn input(&self) -> Option<&Input> {
        if let Self::File(input) = self { Some(input) } else { None }
    }
}

/// Everything under a path, in the order of the names. `-` is standard input.
pub fn find(path: &Path) -> Vec<Found> {
    let mut found = Vec::new();
    if let Err(error) = visit_named(path, &mut found) {
        found.push(Found::Failed(name_of(path), error));
    }
    found
}

fn name_of(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// What the user names is followed where it is a link, and read where it is a pipe.
fn visit_named(path: &Path, found: &mut Vec<Found>) -> io::Result<()> {
    if path.as_os_str() == STANDARD_INPUT {
        found.push(piped(path, &mut io::stdin())?);
        return Ok(());
    }
    let metadata = fs::metadata(path)?;
    if metadata.is_dir() || metadata.is_file() {
        return visit(path, &metadata, found);
    }
    found.push(piped(path, &mut File::open(path)?)?);
    Ok(())
}

fn visit(path: &Path, metadata: &fs::Metadata, found: &mut Vec<Found>) -> io::Result<()> {
    if metadata.is_dir() {
        return visit_folder(path, found);
    }
    if metadata.is_file() {
        found.push(Found::File(OnDisk { path: path.into(), length: metadata.len() }.into_input()));
    } else {
        found.push(Found::Link(name_of(path)));
    }
    Ok(())
}

fn visit_folder(folder: &Path, found: &mut Vec<Found>) -> io::Result<()> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        paths.push(entry?.path());
    }
    paths.sort();
    for path in paths {
        if let Err(error) = fs::symlink_metadata(&path).and_then(|metadata| visit(&path, &metadata, found)) {
            found.push(Found::Failed(name_of(&path), error));
        }
    }
    Ok(())
}

/// A pipe can be read only once, so it is copied to a store.
fn piped(path: &Path, pipe: &mut dyn Read) -> io::Result<Found> {
    let store = store();
    let (_, copied) = Slice::stored(&store, pipe);
    copied?;
    Ok(Found::File(Input { path: name_of(path), bytes: store }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_store_goes_on_in_memory_where_its_file_takes_no_more() {
        let written = tempfile::NamedTempFile::new().unwrap();
        fs::write(written.path(), "on disk, half a wri").unwrap();
        let read_only = File::open(written.path()).unwrap();
        let store = Temporary { file: Some(read_only), file_length: Cell::new(9), overflow: Memory::default() };
        store.append(b"in ").unwrap();
        store.append(b"memory").unwrap();
        assert_eq!(Slice::whole(Rc::new(store)).to_vec().unwrap(), b"on disk, in memory");
    }
}
