//! The requests for a clean copy. They need no open dump, so the page makes them of a worker that it may end.

use std::rc::Rc;

use super::{Call, Refusal};
use crate::api::questions::CleanDump;
use crate::api::view::CleanSummary;
use crate::engine::clean::{self, Cleaned};
use crate::source::bytes::{Input, Slice, Store};

const UNREADABLE: &str = "The browser could not open it.";

/// The last copy that was made.
pub struct Kept {
    pub copy: Slice,
    pub cleaned: Cleaned,
}

pub fn make(
    request: &CleanDump,
    store: &Rc<dyn Store>,
    call: &Call,
    kept: &mut Option<Kept>,
) -> Result<CleanSummary, Refusal> {
    let input =
        |(path, bytes): (&String, &Rc<_>)| Input { path: path.trim_start_matches('/').into(), bytes: Rc::clone(bytes) };
    let inputs: Vec<Input> = request.paths.iter().zip(call.blobs).map(input).collect();
    let progress = |progress, total| call.report_progress(progress, total);
    let (copy, mut cleaned) = clean::to_slice(&inputs, &request.words, store, &progress)?;
    cleaned.left_out.extend(request.unreadable.iter().map(|path| (path.clone(), UNREADABLE.into())));
    Ok(kept.insert(Kept { copy, cleaned }).cleaned.summary())
}

pub fn made(kept: Option<&Kept>) -> Result<&Kept, Refusal> {
    kept.ok_or_else(|| Refusal::Failed("No clean copy has been made.".into()))
}
