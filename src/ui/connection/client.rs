//! One worker, as the page sees it: requests that can be awaited, and an end that is always noticed.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use js_sys::{Array, Date, Function, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, ErrorEvent, Event, MessageEvent, Worker};

use super::message::{Letter, Message, Unanswered, decoded};
use crate::api::protocol::{FileRequest, MessageKind, Notice, Question, UNASKED};
use crate::ui::browser;

const START_MILLISECONDS: u32 = 20_000;

pub type OnNotice = Rc<dyn Fn(Notice)>;

struct Pending {
    /// Is called with the reply, or with nothing where the worker ends first.
    settle: Function,
    on_notice: OnNotice,
}

#[derive(Default)]
pub struct Client {
    worker: RefCell<Option<Worker>>,
    greeting: RefCell<Option<Promise>>,
    listeners: RefCell<Vec<EventListener>>,
    pending: RefCell<BTreeMap<u32, Pending>>,
    last_id: Cell<u32>,
    /// What every request gets once the worker has ended.
    ending: RefCell<Option<Unanswered>>,
    /// When the worker last spoke, or was first spoken to.
    last_heard: Cell<f64>,
    memory: Cell<f64>,
    /// The worker that shares the present load. It ends when this one does.
    helper: RefCell<Weak<Client>>,
}

impl Client {
    pub fn start() -> Rc<Self> {
        let client = Rc::new(Self::default());
        client.greeting.replace(Some(client.await_reply(UNASKED, &(Rc::new(drop) as OnNotice))));
        let weak = Rc::downgrade(&client);
        spawn_local(async move {
            let started = JsFuture::from(browser::start_worker()).await.map(JsValue::unchecked_into::<Worker>);
            let waiting = weak.upgrade().filter(|client| client.ending.borrow().is_none());
            match (started, waiting) {
                (Ok(worker), Some(client)) => client.adopt(worker),
                (Ok(worker), None) => worker.terminate(),
                (Err(error), Some(client)) => {
                    client.give_up(format!("it could not be started ({})", browser::describe(&error)));
                }
                (Err(_), None) => {}
            }
        });
        client
    }

    pub(super) fn start_helper(&self) -> Rc<Self> {
        let helper = Self::start();
        self.helper.replace(Rc::downgrade(&helper));
        helper
    }

    pub(super) fn helper(&self) -> Option<Rc<Self>> {
        self.helper.borrow().upgrade()
    }

    fn adopt(self: &Rc<Self>, worker: Worker) {
        let listen = |name: &'static str, handle: fn(&Self, &Event)| {
            let weak = Rc::downgrade(self);
            EventListener::new(&worker, name, move |event| {
                if let Some(client) = weak.upgrade() {
                    handle(&client, event);
                }
            })
        };
        self.listeners.replace(vec![listen("message", Self::on_message), listen("error", Self::on_error)]);
        self.worker.replace(Some(worker));
        let weak = Rc::downgrade(self);
        let check_greeting = move || {
            if let Some(client) = weak.upgrade().filter(|client| client.pending.borrow().contains_key(&UNASKED)) {
                client.give_up("it did not start in time".into());
            }
        };
        Timeout::new(START_MILLISECONDS, check_greeting).forget();
    }

    fn on_error(&self, event: &Event) {
        self.give_up(event.dyn_ref::<ErrorEvent>().map_or("it could not be started".into(), ErrorEvent::message));
    }

    fn on_message(&self, event: &Event) {
        let parts: Array = event.unchecked_ref::<MessageEvent>().data().unchecked_into();
        let message = Message::read(&parts);
        self.last_heard.set(Date::now());
        self.memory.set(message.memory);
        match message.kind {
            Some(MessageKind::Panic) => self.give_up(message.text()),
            Some(MessageKind::Notice) => self.pass_on_notice(&message),
            _ => {
                let pending = self.pending.borrow_mut().remove(&message.id);
                if let Some(pending) = pending {
                    let _ = pending.settle.call1(&JsValue::NULL, &parts);
                }
            }
        }
    }

    fn pass_on_notice(&self, message: &Message) {
        let on_notice = self.pending.borrow().get(&message.id).map(|pending| pending.on_notice.clone());
        match (decoded(&message.body), on_notice) {
            (Ok(notice), Some(on_notice)) => on_notice(notice),
            (Ok(_), None) => {}
            (Err(error), _) => self.give_up(format!("a message from it could not be read ({error})")),
        }
    }

    fn await_reply(&self, id: u32, on_notice: &OnNotice) -> Promise {
        if self.pending.borrow().is_empty() {
            self.last_heard.set(Date::now());
        }
        Promise::new(&mut |settle, _| {
            self.pending.borrow_mut().insert(id, Pending { settle, on_notice: on_notice.clone() });
        })
    }

    pub fn stop(&self) {
        self.end(Unanswered::Stopped);
    }

    pub fn give_up(&self, cause: String) {
        self.end(Unanswered::Died(cause));
    }

    /// Ending a worker is the only sure way to stop it, and the only way that wasm gives memory back.
    fn end(&self, ending: Unanswered) {
        self.ending.borrow_mut().get_or_insert(ending);
        if let Some(worker) = self.worker.take() {
            worker.terminate();
        }
        if let Some(helper) = self.helper() {
            helper.stop();
        }
        for pending in self.pending.take().into_values() {
            let _ = pending.settle.call0(&JsValue::NULL);
        }
    }

    fn ending(&self) -> Unanswered {
        self.ending.borrow().clone().unwrap_or(Unanswered::Stopped)
    }

    pub fn cause_of_death(&self) -> Option<String> {
        match self.ending() {
            Unanswered::Died(cause) => Some(cause),
            _ => None,
        }
    }

    /// For how many milliseconds a reply has been awaited without any word.
    pub fn silence(&self) -> f64 {
        if self.pending.borrow().is_empty() { 0.0 } else { Date::now() - self.last_heard.get() }
    }

    /// The size of the worker's wasm memory in bytes, when it last spoke.
    pub fn memory(&self) -> f64 {
        self.memory.get()
    }

    pub async fn ask<Q: Question>(
        &self,
        question: &Q,
        blobs: &[Blob],
        on_notice: OnNotice,
    ) -> Result<Q::Answer, Unanswered> {
        Ok(decoded(&self.send(&Letter::of(question)?, blobs, on_notice).await?)?)
    }

    pub async fn fetch(
        &self,
        request: &impl FileRequest,
        blobs: &[Blob],
        on_notice: OnNotice,
    ) -> Result<Blob, Unanswered> {
        Ok(self.send(&Letter::of(request)?, blobs, on_notice).await?.unchecked_into())
    }

    /// Gives the body of the reply.
    pub async fn send(&self, letter: &Letter, blobs: &[Blob], on_notice: OnNotice) -> Result<JsValue, Unanswered> {
        let greeting = self.greeting.borrow().clone();
        if let Some(greeting) = greeting {
            let _ = JsFuture::from(greeting).await;
        }
        let id = self.post(letter, blobs)?;
        let settled = JsFuture::from(self.await_reply(id, &on_notice)).await;
        let Ok(parts) = settled.and_then(JsValue::dyn_into::<Array>) else { return Err(self.ending()) };
        let reply = Message::read(&parts);
        match reply.kind {
            Some(MessageKind::Answer | MessageKind::File) => Ok(reply.body),
            Some(MessageKind::Packed) => Err(Unanswered::Packed(decoded(&reply.body)?)),
            _ => Err(Unanswered::Failed(reply.text())),
        }
    }

    /// Gives the id that the reply will have.
    fn post(&self, letter: &Letter, blobs: &[Blob]) -> Result<u32, Unanswered> {
        let Some(worker) = self.worker.borrow().clone() else { return Err(self.ending()) };
        let id = self.last_id.get() + 1;
        self.last_id.set(id);
        let blobs: Array = blobs.iter().collect();
        let request = Uint8Array::from(&letter.request[..]);
        match worker.post_message(&Array::of4(&id.into(), &letter.name.into(), &request, &blobs)) {
            Ok(()) => Ok(id),
            Err(error) => {
                Err(Unanswered::Failed(format!("The worker could not be reached: {}", browser::describe(&error))))
            }
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.stop();
    }
}
