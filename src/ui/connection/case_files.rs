//! A case file among what was given makes way for the inputs that it holds.

use itertools::Itertools;
use web_sys::Blob;

use super::{Client, Connection, GivenFile, Unanswered, held};
use crate::api::protocol::Side;
use crate::api::questions::{OpenCaseFiles, UnpackCaseFile};
use crate::api::view::CaseMember;
use crate::ui::{browser, case};

/// Two files of one path and size are told apart by so much of their ends, where an archive has its checksums.
const COMPARED_BYTES: f64 = (1 << 20) as f64;

/// In a folder of thousands of files, only the name is worth a look.
fn may_be_case_file(file: &GivenFile) -> bool {
    !file.path.contains('/') || file.path.ends_with("/case.json")
}

impl Connection {
    /// Opens those of the batch that is to be read next. A batch of which nothing is left goes.
    pub(super) async fn open_case_files(self, client: &Client) -> Result<(), Unanswered> {
        let held = held();
        let number = held.read.get();
        while number >= held.opened.get() {
            let Some((side, mut batch)) = held.batches.borrow().get(number).cloned() else { break };
            batch.files = self.without_case_files(client, side, batch.files).await?;
            let mut batches = held.batches.borrow_mut();
            if number >= batches.len() {
                break;
            }
            if !batch.files.is_empty() || !batch.unreadable.is_empty() {
                batches[number].1 = batch;
                break;
            }
            batches.remove(number);
        }
        Ok(())
    }

    async fn without_case_files(
        self,
        client: &Client,
        side: Side,
        mut files: Vec<GivenFile>,
    ) -> Result<Vec<GivenFile>, Unanswered> {
        let positions: Vec<usize> = files.iter().positions(may_be_case_file).collect();
        let (paths, blobs): (Vec<_>, Vec<_>) =
            positions.iter().map(|position| (files[*position].path.clone(), files[*position].blob.clone())).unzip();
        let found = match client.ask(&OpenCaseFiles { paths }, &blobs, self.progress_listener()).await {
            // Reading the files will say which of them cannot be read.
            Err(Unanswered::Failed(_)) => Vec::new(),
            reply => reply?,
        };
        for opened in found.into_iter().rev() {
            let position = positions[opened.position];
            if let Some(members) = opened.members {
                match self.members(client, &files[position], members).await {
                    Ok(inputs) => {
                        let inputs = if side == Side::Open { without_open_ones(inputs).await } else { inputs };
                        files.splice(position..=position, inputs);
                    }
                    // It is then read like any other zip, which saves what it can and says what is lost.
                    Err(Unanswered::Failed(_)) => {}
                    Err(other) => return Err(other),
                }
            }
            if side == Side::Open {
                case::receive(opened.case, opened.problem);
            }
        }
        Ok(files)
    }

    async fn members(
        self,
        client: &Client,
        file: &GivenFile,
        members: Vec<CaseMember>,
    ) -> Result<Vec<GivenFile>, Unanswered> {
        let mut inputs = Vec::new();
        if members.is_empty() {
            return Ok(inputs);
        }
        let request = UnpackCaseFile { path: file.path.clone() };
        let unpacked = client.fetch(&request, std::slice::from_ref(&file.blob), self.progress_listener()).await?;
        for CaseMember { path, is_unpacked, start, end } in members {
            let holder: &Blob = if is_unpacked { &unpacked } else { &file.blob };
            let blob = holder.slice_with_f64_and_f64(start as f64, end as f64);
            inputs.push(GivenFile { path, blob: blob.map_err(|_| Unanswered::Failed(String::new()))? });
        }
        Ok(inputs)
    }
}

/// A colleague may send the case back with the very dump that is open.
async fn without_open_ones(inputs: Vec<GivenFile>) -> Vec<GivenFile> {
    let mut unseen = Vec::new();
    for input in inputs {
        if !is_open_already(&input).await {
            unseen.push(input);
        }
    }
    unseen
}

async fn is_open_already(input: &GivenFile) -> bool {
    for open in open_lookalikes(input) {
        if let (Ok(theirs), Ok(own)) = (end_of(&open).await, end_of(&input.blob).await)
            && theirs == own
        {
            return true;
        }
    }
    false
}

/// The open files with the same path and size.
fn open_lookalikes(input: &GivenFile) -> Vec<Blob> {
    let held = held();
    let batches = held.batches.borrow();
    let open = batches.iter().take(held.read.get()).filter(|(side, _)| *side == Side::Open);
    let is_alike = |file: &&GivenFile| file.path == input.path && file.blob.size() == input.blob.size();
    open.flat_map(|(_, batch)| &batch.files).filter(is_alike).map(|file| file.blob.clone()).collect()
}

async fn end_of(blob: &Blob) -> Result<String, String> {
    browser::text_of_part(blob, (blob.size() - COMPARED_BYTES).max(0.0), blob.size()).await
}
