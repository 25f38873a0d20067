//! A clean copy of the open dump. It is made in a worker of its own, so that Cancel costs nothing but the copy.

use std::rc::Rc;

use web_sys::Blob;

use super::asking::taken_over;
use super::{Client, Unanswered, Work, held};
use crate::api::protocol::{Notice, Side};
use crate::api::questions::{CleanDump, WriteCleanCopy, WriteCleanMapping};
use crate::api::view::CleanSummary;

#[derive(Clone)]
pub struct Cleaning {
    /// It remembers the stand-ins of the copy that it made, until it is stopped or dropped.
    pub client: Rc<Client>,
}

impl Cleaning {
    pub fn start() -> Self {
        Self { client: Client::start() }
    }

    /// `typed` has the user's own words, between commas or on lines of their own.
    pub async fn run(&self, typed: &str, on_work: Rc<dyn Fn(Work)>) -> Result<(CleanSummary, Blob), Unanswered> {
        let words = typed.split(['\n', ',']).map(String::from).collect();
        let excluded = held().excluded.borrow().clone();
        let mut request = CleanDump { paths: Vec::new(), unreadable: Vec::new(), excluded, words };
        let mut blobs = Vec::new();
        for (_, batch) in held().batches.borrow().iter().filter(|(side, _)| *side == Side::Open) {
            for file in &batch.files {
                request.paths.push(file.path.clone());
                blobs.push(file.blob.clone());
            }
            request.unreadable.extend_from_slice(&batch.unreadable);
        }
        let on_notice = Rc::new(move |notice| {
            if let Notice::Progress { progress, total } = notice {
                on_work(Work::reading(progress, total));
            }
        });
        let summary = self.client.ask(&request, &blobs, on_notice).await?;
        let copy = self.client.fetch(&WriteCleanCopy {}, &[], Rc::new(drop)).await?;
        Ok((summary, taken_over(copy).await?))
    }

    pub async fn mapping(&self) -> Result<Blob, Unanswered> {
        taken_over(self.client.fetch(&WriteCleanMapping {}, &[], Rc::new(drop)).await?).await
    }
}
