//! Inputs and the store on a file system.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::bytes::{Bytes, Input, Slice, Store};

/// A file that is opened for each read, because a folder may hold more files than a process may keep open.
struct OnDisk {
    path: PathBuf,
    length: u64,
}

impl Bytes for OnDisk {
    fn length(&self) -> u64 {
        self.length
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        read_at(&File::open(&self.path)?, offset, buffer)
    }
}

fn read_at(mut file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
    file.seek(SeekFrom::Start(offset))?;
    file.read(buffer)
}

/// A file without a name, which the system removes when the process ends.
struct Temporary {
    file: File,
    length: Cell<u64>,
}

impl Bytes for Temporary {
    fn length(&self) -> u64 {
        self.length.get()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        read_at(&self.file, offset, buffer)
    }
}

impl Store for Temporary {
    fn append(&self, bytes: &[u8]) -> io::Result<()> {
        (&self.file).seek(SeekFrom::Start(self.length.get()))?;
        (&self.file).write_all(bytes)?;
        self.length.set(self.length.get() + bytes.len() as u64);
        Ok(())
    }
}

/// A temporary file, or memory where none can be made, as in a container with a read-only file system.
pub fn store() -> Rc<dyn Store> {
    match tempfile::tempfile() {
        Ok(file) => Rc::new(Temporary { file, length: Cell::new(0) }),
        Err(_) => Rc::new(super::bytes::Memory::default()),
    }
}

pub enum Found {
    File(Input),
    /// A symbolic link, device or socket inside a folder.
    Link(String),
    Failed(String, io::Error),
}

/// Everything under a path, in the order of the names. `-` is standard input.
pub fn find(path: &Path) -> Vec<Found> {
    let mut found = Vec::new();
    visit(path, true, &mut found);
    found
}

fn visit(path: &Path, named_by_user: bool, found: &mut Vec<Found>) {
    let name = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let mut list = || -> io::Result<()> {
        if named_by_user && name == "-" {
            found.push(piped(&name, &mut io::stdin())?);
            return Ok(());
        }
        let metadata = if named_by_user { fs::metadata(path) } else { fs::symlink_metadata(path) }?;
        if metadata.is_dir() {
            let mut paths = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
            paths.sort();
            paths.iter().for_each(|path| visit(path, false, found));
        } else if metadata.is_file() {
            let bytes = Rc::new(OnDisk { path: path.into(), length: metadata.len() });
            found.push(Found::File(Input { path: name.clone(), bytes }));
        } else {
            found.push(if named_by_user { piped(&name, &mut File::open(path)?)? } else { Found::Link(name.clone()) });
        }
        Ok(())
    };
    if let Err(error) = list() {
        found.push(Found::Failed(name, error));
    }
}

fn piped(name: &str, pipe: &mut dyn Read) -> io::Result<Found> {
    let store = store();
    Slice::stored(&store, pipe).1?;
    Ok(Found::File(Input { path: name.into(), bytes: store }))
}
