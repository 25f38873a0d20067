//! The Web Worker: passes messages to a [`Session`], and keeps bytes in Blobs, outside wasm memory.

pub mod blobs;
mod idle;
mod memory;

use std::cell::RefCell;
use std::rc::Rc;

use blobs::{BlobBytes, BlobStore};
use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use crate::api::protocol::{Notice, kind};
use crate::engine::session::{Answer, Session};
use crate::source::bytes::Bytes;

/// The least time between two notices of progress within one file, in milliseconds.
const PROGRESS_INTERVAL: f64 = 80.0;
fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

/// Each message ends with the size of wasm memory, which tells a dump that is too large from a fault of ours.
fn post(id: &JsValue, kind: &str, body: &JsValue) {
    scope().post_message(&Array::of4(id, &kind.into(), body, &memory::bytes().into())).unwrap_throw();
}

pub fn run() {
    std::panic::set_hook(Box::new(|panic| post(&0.into(), kind::PANIC, &panic.to_string().into())));
    memory::reserve_first_room();
    let mut session = Session::new(Rc::new(BlobStore::default()));
    let listener = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        idle::stop();
        answer(&mut session, &event.data().unchecked_into());
        blobs::release();
    });
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
    post(&0.into(), kind::DATA, &"null".into());
    idle::start();
}

fn answer(session: &mut Session, message: &Array) {
    let id = message.get(0);
    let blobs = message
        .get(2)
        .unchecked_into::<Array>()
        .iter()
        .map(|blob| Rc::new(BlobBytes::new(blob.unchecked_into())) as Rc<dyn Bytes>)
        .collect();
    let last = RefCell::new((0.0, String::new()));
    let notify = |notice: Notice| {
        memory::keep_free(if notice == Notice::Analysing { 8 } else { 32 });
        if let Notice::Progress { progress, .. } = &notice {
            // The page must know which file is being read, to name it should the worker die.
            let now = js_sys::Date::now();
            if now - last.borrow().0 < PROGRESS_INTERVAL && progress.path == last.borrow().1 {
                return;
            }
            last.replace((now, progress.path.clone()));
        }
        post(&id, kind::NOTICE, &serde_json::to_string(&notice).unwrap_or_default().into());
    };
    let answer = match serde_json::from_str(&message.get(1).as_string().unwrap_or_default()) {
        Ok(request) => session.answer(request, blobs, &notify),
        Err(error) => Answer::Error(error.to_string()),
    };
    match answer {
        Answer::Data(json) => post(&id, kind::DATA, &json.into()),
        Answer::Packed(packed) => post(&id, kind::PACKED, &serde_json::to_string(&packed).unwrap_or_default().into()),
        Answer::Error(text) => post(&id, kind::ERROR, &text.into()),
        Answer::File(mut text) => match BlobStore::copy_of(&mut text) {
            Ok(blob) => post(&id, kind::FILE, &blob),
            Err(error) => post(&id, kind::ERROR, &error.to_string().into()),
        },
    }
}
