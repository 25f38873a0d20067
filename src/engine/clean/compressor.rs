//! Gzips the copy, on a second thread where there are threads. The bytes are the same either way.

use std::io::{self, Write};
use std::mem;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

use flate2::Compression;
use flate2::write::GzEncoder;

/// The fastest level that still fits its codes to the text.
pub const LEVEL: Compression = Compression::new(2);
const BLOCK_BYTES: usize = 1 << 20;
/// So many may wait, so that the thread has work while the next large file is cleaned.
const WAITING_BLOCKS: usize = 32;

enum Job {
    Compress(Vec<u8>),
    Finish,
}

struct Encoder(GzEncoder<Vec<u8>>);

impl Encoder {
    fn new() -> Self {
        Self(GzEncoder::new(Vec::new(), LEVEL))
    }

    fn run(&mut self, job: Job) -> io::Result<Vec<u8>> {
        match job {
            Job::Compress(block) => self.0.write_all(&block)?,
            Job::Finish => self.0.try_finish()?,
        }
        Ok(mem::take(self.0.get_mut()))
    }
}

enum Place {
    Here(Box<Encoder>),
    Thread(SyncSender<Job>, Receiver<io::Result<Vec<u8>>>),
}

impl Place {
    fn new() -> Self {
        let (jobs, waiting) = mpsc::sync_channel(WAITING_BLOCKS);
        let (done, results) = mpsc::channel();
        let work = move || {
            let mut encoder = Encoder::new();
            waiting.into_iter().try_for_each(|job| done.send(encoder.run(job))).is_ok()
        };
        if cfg!(not(target_arch = "wasm32")) && thread::Builder::new().spawn(work).is_ok() {
            return Self::Thread(jobs, results);
        }
        Self::Here(Box::new(Encoder::new()))
    }
}

/// Unless it is finished, the stream lacks its end, and no reader takes it for whole.
pub struct Compressor<'a> {
    out: &'a mut dyn Write,
    block: Vec<u8>,
    place: Place,
}

impl<'a> Compressor<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self { out, block: Vec::new(), place: Place::new() }
    }

    pub fn finish(mut self) -> io::Result<()> {
        let last = mem::take(&mut self.block);
        self.submit(Job::Compress(last))?;
        self.submit(Job::Finish)?;
        if let Place::Thread(jobs, results) = self.place {
            drop(jobs);
            for packed in results {
                self.out.write_all(&packed?)?;
            }
        }
        self.out.flush()
    }

    fn submit(&mut self, job: Job) -> io::Result<()> {
        match &mut self.place {
            Place::Here(encoder) => self.out.write_all(&encoder.run(job)?),
            Place::Thread(jobs, results) => {
                jobs.send(job).map_err(|_| io::Error::other("the thread that compresses has stopped"))?;
                for packed in results.try_iter() {
                    self.out.write_all(&packed?)?;
                }
                Ok(())
            }
        }
    }
}

impl Write for Compressor<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = bytes.len().min(BLOCK_BYTES - self.block.len());
        self.block.extend_from_slice(&bytes[..count]);
        if self.block.len() == BLOCK_BYTES {
            let full = mem::replace(&mut self.block, Vec::with_capacity(BLOCK_BYTES));
            self.submit(Job::Compress(full))?;
        }
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
