//! The second pass, which cleans each file and gives it its place in the copy.

use std::io::{self, Read, Write};

use super::archives::Archives;
use super::chunks::Chunks;
use super::learn::{Action, Step, Treatment};
use super::packing::{self, Container};
use super::spool::Spool;
use super::{Cleaned, Pass, Passes, damage};
use crate::bundle;
use crate::model::words;
use crate::privacy::clean::Chunk;
use crate::source::archive::{Content, Entry};
use crate::source::encoding;

const CERTIFICATE_START: &[u8] = b"-----BEGIN CERTIFICATE";

pub fn copy(passes: &Passes, plans: &[Vec<Step>], cleaned: &mut Cleaned, out: &mut dyn Write) -> io::Result<()> {
    let mut copier = Copier { passes, plans, cleaned, archives: Archives::new(out, passes.store), entries: 0 };
    passes.walk(Pass::Writing, &mut |input, entry| copier.entry(input, entry))?;
    if copier.entries != plans.iter().map(Vec::len).sum::<usize>() {
        return Err(changed("an input"));
    }
    copier.archives.finish()
}

fn changed(path: &str) -> io::Error {
    io::Error::other(format!("{path} changed while it was read"))
}

struct Copier<'a> {
    passes: &'a Passes<'a>,
    plans: &'a [Vec<Step>],
    cleaned: &'a mut Cleaned,
    archives: Archives<'a>,
    entries: usize,
}

impl Copier<'_> {
    fn entry(&mut self, input: usize, Entry { path, ordinal, content }: Entry) -> io::Result<()> {
        let plans = self.plans;
        let step = plans[input].get(ordinal).filter(|step| step.path == path).ok_or_else(|| changed(path))?;
        self.entries += 1;
        for (archive, container) in step.opens.iter().rev() {
            self.open(archive, *container, &plans[input]);
        }
        match (&step.action, content) {
            (Action::Clean(treatment), Content::File { reader, .. }) => self.file(path, reader, treatment)?,
            (Action::Link, _) => self.cleaned.links.push(path.into()),
            (Action::LeaveOut(why), _) => self.list(path, why.clone()),
            (Action::Close(loss), Content::Archive(_)) => {
                self.archives.close(&mut self.cleaned.cleaner)?;
                if let Some(loss) = loss {
                    self.list(path, loss.clone());
                }
            }
            _ => return Err(changed(path)),
        }
        Ok(())
    }

    fn list(&mut self, path: &str, why: String) {
        self.cleaned.left_out.push((path.into(), why));
    }

    /// An archive that was given by itself is unpacked, since the copy is an archive. One in a folder stays one.
    fn open(&mut self, path: &str, container: Container, plan: &[Step]) {
        if path.contains('/') {
            return self.archives.open(path, container);
        }
        let needs_folder = self.passes.inputs.len() > 1 || is_dated_by_name(path, plan);
        self.archives.unpack(path, if needs_folder { packing::without_endings(path) } else { "" });
    }

    fn file(&mut self, path: &str, bytes: &mut dyn Read, treatment: &Treatment) -> io::Result<()> {
        let Treatment { layout, stretches } = treatment;
        let cleaner = &mut self.cleaned.cleaner;
        let certificates_before = cleaner.certificates_left_out();
        let mut decoded = encoding::decode(bytes).reader;
        let mut chunks = Chunks::new(&mut decoded, *layout, stretches);
        let mut spool = Spool::new(self.passes.store);
        let mut is_certificate = false;
        while chunks.advance() {
            let (bytes, offset) = (chunks.present(), chunks.offset);
            is_certificate |= offset == 0 && bytes.trim_ascii_start().starts_with(CERTIFICATE_START);
            spool.write_all(&cleaner.chunk(&Chunk { bytes, offset, stretches, layout: *layout }))?;
        }
        let certificates = cleaner.certificates_left_out() - certificates_before;
        if let Some(failure) = &chunks.failure {
            self.list(path, format!("Its end is missing: {}.", damage(path, failure)?));
        }
        if certificates > 0 && is_certificate {
            self.list(path, "It is a certificate that carries a name or an address.".into());
            return Ok(());
        }
        if certificates > 0 {
            let count = words::count(certificates, "certificate");
            self.list(path, format!("{count} in it, with a name or in a Secret. The rest of the file is in the copy."));
        }
        self.cleaned.files += 1;
        self.archives.add(path, spool.finish()?, &mut self.cleaned.cleaner)
    }
}

/// Whether an archive's own name is all that tells when it was captured.
fn is_dated_by_name(archive: &str, plan: &[Step]) -> bool {
    let captured = |path: &str| bundle::place(path).collected.and_then(|collected| collected.captured);
    let loses_date = |step: &Step| {
        let inside = step.path.strip_prefix(archive).and_then(|rest| rest.strip_prefix('/'));
        inside.is_some_and(|inside| captured(inside) != captured(&step.path))
    };
    archive.contains(|letter: char| letter.is_ascii_digit()) && plan.iter().any(loses_date)
}
