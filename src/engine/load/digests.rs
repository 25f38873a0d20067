//! Digests of logs that could not be made as the text went by, because only later was it known where a log is.

use std::io::Read;
use std::rc::Rc;

use crate::logs::digest::{Digest, Digester};
use crate::logs::store::each_chunk;
use crate::read::file::Log;
use crate::source::bytes::Slice;
use crate::source::failure::Failure;

/// `text` is that of the logs' file.
pub fn read_again(logs: &mut [Log], text: &Slice) -> Result<(), Failure> {
    for log in logs {
        log.digest = Rc::new(digest_of(&mut text.part(log.origin.range()))?);
    }
    Ok(())
}

fn digest_of(text: &mut dyn Read) -> Result<Digest, Failure> {
    let mut digester = Digester::default();
    each_chunk(text, |chunk| digester.feed(chunk)).map_err(|error| Failure::of(&error))?;
    Ok(digester.finish())
}
