//! One request on its way to the code that answers it. The types see to it that an answer fits its question.

use std::io;
use std::rc::Rc;

use crate::api::protocol::{FileRequest, Notice, PackedFile, Progress, Question, Request};
use crate::source::bytes::{Bytes, Slice};

pub struct Call<'a> {
    pub name: &'a str,
    /// In postcard's format.
    pub request: &'a [u8],
    pub blobs: &'a [Rc<dyn Bytes>],
    pub notify: &'a dyn Fn(Notice),
}

impl Call<'_> {
    pub(super) fn report_progress(&self, progress: Progress, total: u64) {
        (self.notify)(Notice::Progress { progress, total });
    }

    pub(super) fn total_bytes(&self) -> u64 {
        self.blobs.iter().map(|blob| blob.length()).sum()
    }
}

pub enum Reply {
    /// In postcard's format.
    Answer(Vec<u8>),
    File(Slice),
    /// All that the store holds, as a file. The host can hand that over without copying it.
    WholeStore,
}

#[derive(Debug)]
pub enum Refusal {
    /// The request can be answered once this file has been unpacked and attached.
    Packed(PackedFile),
    /// With a sentence for the user.
    Failed(String),
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self::Failed(format!("This could not be done: {error}."))
    }
}

impl From<serde_json::Error> for Refusal {
    fn from(error: serde_json::Error) -> Self {
        Self::Failed(format!("dumpscope met a fault of its own: {error}."))
    }
}

impl From<postcard::Error> for Refusal {
    fn from(error: postcard::Error) -> Self {
        Self::Failed(format!("dumpscope met a fault of its own: {error}."))
    }
}

/// Is offered the handler of each request in turn, and runs the one that the call names.
pub(super) struct Dispatch<'a> {
    call: &'a Call<'a>,
    reply: Option<Result<Reply, Refusal>>,
}

impl<'a> Dispatch<'a> {
    pub fn new(call: &'a Call<'a>) -> Self {
        Self { call, reply: None }
    }

    pub fn answer<Q: Question>(&mut self, handler: impl FnOnce(Q) -> Q::Answer) {
        self.try_answer(|question| Ok(handler(question)));
    }

    pub fn try_answer<Q: Question>(&mut self, handler: impl FnOnce(Q) -> Result<Q::Answer, Refusal>) {
        self.handle(|question| Ok(Reply::Answer(postcard::to_allocvec(&handler(question)?)?)));
    }

    pub fn file<R: FileRequest>(&mut self, handler: impl FnOnce(R) -> Result<Slice, Refusal>) {
        self.handle(|request| handler(request).map(Reply::File));
    }

    pub fn text<R: FileRequest>(&mut self, handler: impl FnOnce(R) -> Result<String, Refusal>) {
        self.file(|request| handler(request).map(Slice::in_memory));
    }

    pub fn handle<R: Request>(&mut self, handler: impl FnOnce(R) -> Result<Reply, Refusal>) {
        if self.call.name == R::NAME {
            self.reply = Some(postcard::from_bytes(self.call.request).map_err(Refusal::from).and_then(handler));
        }
    }

    pub fn finish(self) -> Result<Reply, Refusal> {
        self.reply.unwrap_or_else(|| Err(Refusal::Failed(format!("The worker knows no request {}.", self.call.name))))
    }
}
