//! The Web Worker: passes messages to a [`Session`], and keeps bytes in Blobs, outside wasm memory.

pub mod blobs;
mod idle;
mod memory;
mod notices;
pub mod store;

use std::rc::Rc;

use js_sys::{Array, Uint8Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use self::blobs::BlobBytes;
use self::notices::Notifier;
use self::store::BlobStore;
use crate::api::protocol::{MessageKind, Request, UNASKED};
use crate::api::questions::{AddFiles, ReadOwnShare, TakeHelp};
use crate::engine::session::{Call, Refusal, Reply, Session};
use crate::source::bytes::Bytes;

pub fn run() {
    std::panic::set_hook(Box::new(|panic| {
        notices::name_culprit();
        post(UNASKED, MessageKind::Panic, &panic.to_string().into());
    }));
    memory::reserve_first_room();
    let store = Rc::new(BlobStore::default());
    let mut session = Session::new(store.clone());
    let listener = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        idle::stop();
        serve(&mut session, &store, &Message::read(&event.data().unchecked_into()));
        blobs::release_large_fetches();
    });
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
    post(UNASKED, MessageKind::Answer, &JsValue::NULL);
    idle::start();
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

/// Each message ends with the size of wasm memory, which tells a dump that is too large from a fault of ours.
fn post(id: u32, kind: MessageKind, body: &JsValue) {
    let kind = JsValue::from_str(kind.into());
    scope().post_message(&Array::of4(&id.into(), &kind, body, &memory::size().into())).unwrap_throw();
}

fn encoded(body: &impl Serialize) -> JsValue {
    Uint8Array::from(&postcard::to_allocvec(body).unwrap_throw()[..]).into()
}

/// What the page posts.
struct Message {
    id: u32,
    name: String,
    request: Vec<u8>,
    blobs: Vec<Rc<dyn Bytes>>,
}

impl Message {
    fn read(parts: &Array) -> Self {
        let name = parts.get(1).as_string().unwrap_or_default();
        let open = if name == TakeHelp::NAME { BlobBytes::of_helper } else { BlobBytes::new };
        let mut blobs = Vec::<Rc<dyn Bytes>>::new();
        for blob in parts.get(3).unchecked_into::<Array>().iter() {
            blobs.push(Rc::new(open(blob.unchecked_into())));
        }
        Self {
            id: parts.get(0).as_f64().unwrap_or_default() as u32,
            name,
            request: parts.get(2).unchecked_into::<Uint8Array>().to_vec(),
            blobs,
        }
    }
}

fn serve(session: &mut Session, store: &BlobStore, message: &Message) {
    let notifier = Notifier::new(message.id);
    let notify = |notice| notifier.send(notice);
    let call = Call { name: &message.name, request: &message.request, blobs: &message.blobs, notify: &notify };
    let mut reply = session.reply_to(&call).and_then(|reply| into_body(reply, store));
    // An answer that was made without some of its bytes would pass for "nothing found". Adding files is the exception:
    // there each file has a status of its own, and the rest loads.
    if let Some(failure) = blobs::take_failure()
        && ![AddFiles::NAME, ReadOwnShare::NAME, TakeHelp::NAME].contains(&message.name.as_str())
    {
        reply = Err(Refusal::Failed(format!("This could not be done: {failure}.")));
    }
    match reply {
        Ok((kind, body)) => post(message.id, kind, &body),
        Err(Refusal::Failed(cause)) => post(message.id, MessageKind::Failure, &cause.into()),
        Err(Refusal::Packed(file)) => post(message.id, MessageKind::Packed, &encoded(&file)),
    }
}

fn into_body(reply: Reply, store: &BlobStore) -> Result<(MessageKind, JsValue), Refusal> {
    match reply {
        Reply::Answer(bytes) => Ok((MessageKind::Answer, Uint8Array::from(&bytes[..]).into())),
        Reply::File(mut text) => Ok((MessageKind::File, BlobStore::copy_of(&mut text)?.into())),
        Reply::WholeStore => Ok((MessageKind::File, store.as_blob()?.into())),
    }
}
