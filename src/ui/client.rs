//! One worker, as the page sees it: requests that can be awaited, and an end that is always noticed.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use js_sys::{Array, Function, Promise};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ErrorEvent, MessageEvent, Worker};

use super::browser;
use crate::api::protocol::{Notice, Packed, Request, kind};

const START_MILLISECONDS: u32 = 20_000;

pub enum Reply {
    Data(String),
    File(Blob),
    Packed(Packed),
    Error(String),
    /// The worker was stopped on purpose.
    Stopped,
    Died(String),
}

impl Reply {
    pub fn data<T: DeserializeOwned>(&self) -> Option<T> {
        if let Self::Data(json) = self { serde_json::from_str(json).ok() } else { None }
    }
}

struct Pending {
    settle: Function,
    on_notice: Rc<dyn Fn(Notice)>,
}

#[derive(Default)]
pub struct Client {
    worker: RefCell<Option<Worker>>,
    started: RefCell<Option<Promise>>,
    listeners: RefCell<Vec<EventListener>>,
    pending: RefCell<BTreeMap<u32, Pending>>,
    last_id: Cell<u32>,
    /// `Some(None)` where it was stopped on purpose.
    ended: RefCell<Option<Option<String>>>,
    /// When the worker last spoke, or was first spoken to.
    heard: Cell<f64>,
    pub memory: Cell<f64>,
}

impl Client {
    pub fn start() -> Rc<Self> {
        let client = Rc::new(Self::default());
        // The worker announces itself with an answer to request 0.
        client.started.replace(Some(client.expect(0, Rc::new(drop))));
        let weak = Rc::downgrade(&client);
        wasm_bindgen_futures::spawn_local(async move {
            let worker = JsFuture::from(browser::start_worker()).await;
            match (worker, weak.upgrade()) {
                (Ok(worker), Some(client)) if client.ended.borrow().is_none() => {
                    client.adopt(worker.unchecked_into(), weak)
                }
                (Ok(worker), _) => worker.unchecked_into::<Worker>().terminate(),
                (Err(error), client) => client.iter().for_each(|client| {
                    client.end(Some(format!("it could not be started ({})", browser::describe(&error))))
                }),
            }
        });
        client
    }

    fn adopt(&self, worker: Worker, weak: Weak<Self>) {
        let listen = |name: &'static str, handle: fn(&Self, &web_sys::Event)| {
            let weak = weak.clone();
            EventListener::new(&worker, name, move |event| {
                weak.upgrade().iter().for_each(|client| handle(client, event))
            })
        };
        let on_error = |client: &Self, event: &web_sys::Event| {
            client
                .end(Some(event.dyn_ref::<ErrorEvent>().map_or("it could not be started".into(), ErrorEvent::message)))
        };
        self.listeners.replace(vec![
            listen("message", |client, event| {
                client.receive(event.unchecked_ref::<MessageEvent>().data().unchecked_into())
            }),
            listen("error", on_error),
        ]);
        self.worker.replace(Some(worker));
        let give_up = move || {
            weak.upgrade()
                .filter(|client| client.pending.borrow().contains_key(&0))
                .iter()
                .for_each(|client| client.end(Some("it did not start in time".into())))
        };
        Timeout::new(START_MILLISECONDS, give_up).forget();
    }

    fn expect(&self, id: u32, on_notice: Rc<dyn Fn(Notice)>) -> Promise {
        if self.pending.borrow().is_empty() {
            self.heard.set(js_sys::Date::now());
        }
        Promise::new(&mut |settle, _| {
            drop(self.pending.borrow_mut().insert(id, Pending { settle, on_notice: on_notice.clone() }))
        })
    }

    fn receive(&self, message: Array) {
        self.heard.set(js_sys::Date::now());
        self.memory.set(message.get(3).as_f64().unwrap_or(0.0));
        let id = message.get(0).as_f64().unwrap_or(0.0) as u32;
        let text = || message.get(2).as_string().unwrap_or_default();
        match message.get(1).as_string().as_deref() {
            Some(kind::PANIC) => self.end(Some(text())),
            Some(kind::NOTICE) => {
                let on_notice = self.pending.borrow().get(&id).map(|pending| pending.on_notice.clone());
                on_notice
                    .zip(serde_json::from_str(&text()).ok())
                    .into_iter()
                    .for_each(|(on_notice, notice)| on_notice(notice));
            }
            _ => drop(
                self.pending.borrow_mut().remove(&id).map(|pending| pending.settle.call1(&JsValue::NULL, &message)),
            ),
        }
    }

    /// Ending a worker is the only sure way to stop it, and the only way that wasm gives memory back.
    pub fn end(&self, cause: Option<String>) {
        self.ended.borrow_mut().get_or_insert(cause);
        self.worker.take().iter().for_each(Worker::terminate);
        self.pending.take().into_values().for_each(|pending| drop(pending.settle.call0(&JsValue::NULL)));
    }

    pub fn death(&self) -> Option<String> {
        self.ended.borrow().clone().flatten()
    }

    /// For how many seconds an answer has been awaited without any word.
    pub fn silence(&self) -> f64 {
        if self.pending.borrow().is_empty() { 0.0 } else { (js_sys::Date::now() - self.heard.get()) / 1000.0 }
    }

    pub async fn ask(&self, request: &Request, blobs: &[Blob], on_notice: Rc<dyn Fn(Notice)>) -> Reply {
        let started = self.started.borrow().clone();
        if let Some(started) = started {
            drop(JsFuture::from(started).await);
        }
        let id = self.last_id.replace(self.last_id.get() + 1) + 1;
        let message = Array::of3(
            &id.into(),
            &serde_json::to_string(request).unwrap_or_default().into(),
            &blobs.iter().collect::<Array>(),
        );
        let answer = self
            .worker
            .borrow()
            .as_ref()
            .and_then(|worker| worker.post_message(&message).ok())
            .map(|()| self.expect(id, on_notice));
        let answer = if let Some(answer) = answer {
            JsFuture::from(answer).await.ok().and_then(|answer| answer.dyn_into::<Array>().ok())
        } else {
            None
        };
        let Some(answer) = answer else { return self.death().map_or(Reply::Stopped, Reply::Died) };
        let text = answer.get(2).as_string().unwrap_or_default();
        match answer.get(1).as_string().as_deref() {
            Some(kind::DATA) => Reply::Data(text),
            Some(kind::FILE) => Reply::File(answer.get(2).unchecked_into()),
            Some(kind::PACKED) => serde_json::from_str(&text).map_or(Reply::Error(text), Reply::Packed),
            _ => Reply::Error(text),
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.end(None);
    }
}
