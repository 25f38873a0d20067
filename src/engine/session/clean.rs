//! The requests for a clean copy. They need no open dump, so the page makes them of a worker that it may end.

use std::rc::Rc;

use super::{Call, Refusal};
use crate::api::questions::CleanDump;
use crate::api::view::CleanSummary;
use crate::engine::clean::{self, Choices, Cleaned};
use crate::engine::load::LEFT_OUT;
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
    let (mut inputs, mut unread) = (Vec::new(), Vec::new());
    for (path, bytes) in request.paths.iter().zip(call.blobs) {
        if request.excluded.contains(path) {
            unread.push((path.clone(), LEFT_OUT.into()));
        } else {
            inputs.push(Input { path: place_in_copy(path), bytes: Rc::clone(bytes) });
        }
    }
    unread.extend(request.unreadable.iter().map(|path| (path.clone(), UNREADABLE.into())));
    let excluded = request.excluded.iter().map(|path| place_in_copy(path)).collect();
    let choices = Choices { own_words: request.words.clone(), excluded };
    let progress = |progress, total| call.report_progress(progress, total);
    let (copy, mut cleaned) = clean::to_slice(&inputs, &choices, store, &progress)?;
    cleaned.left_out.append(&mut unread);
    Ok(kept.insert(Kept { copy, cleaned }).cleaned.summary())
}

fn place_in_copy(path: &str) -> String {
    path.trim_start_matches('/').into()
}

pub fn made(kept: Option<&Kept>) -> Result<&Kept, Refusal> {
    kept.ok_or_else(|| Refusal::Failed("No clean copy has been made.".into()))
}
