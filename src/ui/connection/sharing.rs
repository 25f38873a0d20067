//! Has a second worker read the logs of a large input, while the first reads its objects.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::Promise;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::Blob;

use super::asking::taken_over;
use super::client::OnNotice;
use super::{Client, Unanswered};
use crate::api::protocol::Notice;
use crate::api::questions::{AddFiles, ReadHelpersShare, ReadOwnShare, TakeHelp};
use crate::api::view::Summary;

/// Less is read in about the time that a second worker takes to start.
const LEAST_SHARED_BYTES: u64 = 1 << 20;

impl Client {
    /// As asking it [`AddFiles`], and with the same result, whatever becomes of the helper.
    pub async fn add_files(
        &self,
        request: AddFiles,
        blobs: &[Blob],
        on_notice: OnNotice,
    ) -> Result<Summary, Unanswered> {
        let total = blobs.iter().map(Blob::size).sum::<f64>() as u64;
        if !is_worth_sharing(&request, total) {
            return self.ask(&request, blobs, on_notice).await;
        }
        let AddFiles { side, paths, unreadable, .. } = request;
        let bar = Rc::new(SharedBar { on_notice: on_notice.clone(), latest: Cell::default(), helper: Cell::default() });
        let help = ask_helper(self.start_helper(), paths.clone(), blobs.to_vec(), bar.clone());
        self.ask(&ReadOwnShare { side, paths }, blobs, Rc::new(move |notice| bar.hear_own(notice))).await?;
        let help = JsFuture::from(help).await.and_then(JsValue::dyn_into::<Blob>).ok();
        self.ask(&TakeHelp { side, unreadable, total }, help.as_slice(), on_notice).await
    }
}

/// After a file has stopped a worker, one worker reads alone, so that a second culprit can be named.
fn is_worth_sharing(request: &AddFiles, bytes: u64) -> bool {
    let cores = leptos::prelude::window().navigator().hardware_concurrency();
    cores > 1.0 && request.excluded.is_empty() && bytes >= LEAST_SHARED_BYTES
}

/// Gives the helper's file, or null where the helper fails or dies.
fn ask_helper(helper: Rc<Client>, paths: Vec<String>, blobs: Vec<Blob>, bar: Rc<SharedBar>) -> Promise {
    future_to_promise(async move {
        let listener = bar.clone();
        let on_notice = Rc::new(move |notice| listener.hear_helper(&notice));
        let help = match helper.fetch(&ReadHelpersShare { paths }, &blobs, on_notice).await {
            Ok(file) => taken_over(file).await,
            failed => failed,
        };
        helper.stop();
        bar.helper.set(None);
        Ok(help.map_or(JsValue::NULL, JsValue::from))
    })
}

/// Shows the progress of whichever worker is behind.
struct SharedBar {
    on_notice: OnNotice,
    latest: Cell<Option<Notice>>,
    /// How many bytes the helper has passed, while it is at work.
    helper: Cell<Option<u64>>,
}

impl SharedBar {
    fn hear_own(&self, notice: Notice) {
        self.latest.set(Some(notice));
        self.show();
    }

    fn hear_helper(&self, notice: &Notice) {
        if let Notice::Progress { progress, .. } = notice {
            self.helper.set(Some(progress.bytes));
            self.show();
        }
    }

    fn show(&self) {
        let latest = self.latest.take();
        if let Some(mut notice) = latest.clone() {
            if let (Notice::Progress { progress, .. }, Some(helper)) = (&mut notice, self.helper.get()) {
                progress.bytes = progress.bytes.min(helper);
            }
            (self.on_notice)(notice);
        }
        self.latest.set(latest);
    }
}
