//! The copy's own tar, and the archives that are open inside it.

use std::io::{self, Write};
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use zip::ZipWriter;
use zip::write::{SimpleFileOptions, StreamWriter};

use super::packing::{self, Container};
use super::spool::{self, Spool};
use crate::privacy::clean::Cleaner;
use crate::source::bytes::{Slice, Store};

/// Every file has the same date, so that the same dump gives the same bytes. It is 1 January 2000, since `tar` warns of 0.
const MODIFIED: u64 = 946_684_800;
const MODE: u32 = 0o644;
/// From this size a member needs the 64-bit form of zip, with room for growing as it is compressed.
const LARGE_ZIP_MEMBER: u64 = 1 << 31;

enum Writer {
    Tar(tar::Builder<Spool>),
    Zip(Box<ZipWriter<StreamWriter<Spool>>>),
}

struct Inner {
    /// As the walk has it.
    path: String,
    writer: Writer,
    names: FxHashSet<String>,
}

pub struct Archives<'a> {
    copy: tar::Builder<&'a mut dyn Write>,
    names: FxHashSet<String>,
    /// The archive whose members go straight into the copy, and the folder that they get.
    unpacked: Option<(String, String)>,
    /// Outermost first.
    inner: Vec<Inner>,
    store: &'a Rc<dyn Store>,
}

impl<'a> Archives<'a> {
    pub fn new(out: &'a mut dyn Write, store: &'a Rc<dyn Store>) -> Self {
        Self { copy: tar::Builder::new(out), names: FxHashSet::default(), unpacked: None, inner: Vec::new(), store }
    }

    pub fn unpack(&mut self, path: &str, folder: &str) {
        self.unpacked = Some((path.into(), folder.into()));
    }

    pub fn open(&mut self, path: &str, container: Container) {
        let spool = Spool::new(self.store);
        let writer = match container {
            Container::Tar => Writer::Tar(tar::Builder::new(spool)),
            Container::Zip => Writer::Zip(Box::new(ZipWriter::new_stream(spool))),
        };
        self.inner.push(Inner { path: path.into(), writer, names: FxHashSet::default() });
    }

    /// Ends the innermost archive, which becomes a member of the one around it.
    pub fn close(&mut self, cleaner: &mut Cleaner) -> io::Result<()> {
        let Some(Inner { path, writer, .. }) = self.inner.pop() else {
            self.unpacked = None;
            return Ok(());
        };
        let spool = match writer {
            Writer::Tar(builder) => builder.into_inner()?,
            Writer::Zip(writer) => writer.finish()?.into_inner(),
        };
        self.add(&path, spool.finish()?, cleaner)
    }

    /// Compresses the content as its name says.
    pub fn add(&mut self, path: &str, content: Slice, cleaner: &mut Cleaner) -> io::Result<()> {
        let content = packing::as_named(path, content, self.store)?;
        let Some(inner) = self.inner.last_mut() else {
            let place = match &self.unpacked {
                Some((archive, folder)) => format!("{folder}{}", path.strip_prefix(archive).unwrap_or(path)),
                None => path.into(),
            };
            return append(&mut self.copy, &free_name(&cleaner.path(&place), &mut self.names), content);
        };
        let name = free_name(&cleaner.path(path.strip_prefix(&inner.path).unwrap_or(path)), &mut inner.names);
        match &mut inner.writer {
            Writer::Tar(builder) => append(builder, &name, content),
            Writer::Zip(writer) => {
                let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Deflated);
                writer.start_file(name, options.large_file(content.length() >= LARGE_ZIP_MEMBER))?;
                io::copy(&mut spool::reader(content), writer).map(drop)
            }
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.copy.finish()
    }
}

fn append(builder: &mut tar::Builder<impl Write>, name: &str, content: Slice) -> io::Result<()> {
    let mut header = tar::Header::new_gnu();
    // Without a type, Python takes a file for a folder where its long name is cut after a slash.
    header.set_entry_type(tar::EntryType::Regular);
    header.set_size(content.length());
    header.set_mode(MODE);
    header.set_mtime(MODIFIED);
    header.set_uid(0);
    header.set_gid(0);
    builder.append_data(&mut header, name, spool::reader(content))
}

/// A name that stays inside the archive when it is unpacked, and overwrites no other member.
fn free_name(path: &str, taken: &mut FxHashSet<String>) -> String {
    let inside = path.split('/').filter(|part| !matches!(*part, "" | "." | "..")).join("/");
    let inside = if inside.is_empty() { "unnamed".into() } else { inside };
    let mut name = inside.clone();
    if taken.contains(&name) {
        name = format!("copy-2/{inside}");
    }
    if taken.contains(&name) {
        name = format!("copy-{}/{inside}", taken.len() + 1);
    }
    taken.insert(name.clone());
    name
}
