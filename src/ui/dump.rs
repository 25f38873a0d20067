//! The open dump: the files that make it, the worker that holds it, and what to do when that worker must go.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo::timers::callback::Interval;
use leptos::prelude::*;
use serde::de::DeserializeOwned;
use wasm_bindgen_futures::spawn_local;
use web_sys::Blob;

use super::client::{Client, Reply};
use super::files::Batch;
use super::{app, browser, toast};
use crate::api::protocol::{Notice, Packed, Progress, Request, Side};
use crate::api::view::Summary;

/// After this long without a word from the worker, the user is offered a way out.
const SILENT_SECONDS: f64 = 15.0;
/// A worker that dies with this much memory has most likely run out of it.
const FULL_BYTES: f64 = 2.0 * (1 << 30) as f64;

#[derive(Clone, PartialEq)]
pub enum Phase {
    Empty,
    Loading,
    Ready,
    /// No file could be read. Each comes with its cause.
    Unread(Vec<(String, String)>),
    Died {
        cause: String,
        file: Option<String>,
        too_large: bool,
    },
}

#[derive(Clone, Default, PartialEq)]
pub struct Work {
    pub progress: Progress,
    pub total: u64,
    pub analysing: bool,
}

#[derive(Default)]
struct Held {
    client: RefCell<Option<Rc<Client>>>,
    /// The browser's handles to the files, kept so that they can be read again in a new worker.
    batches: RefCell<Vec<(Side, Batch)>>,
    /// How many of the batches the worker has finished.
    settled: Cell<usize>,
    excluded: RefCell<Vec<String>>,
    reading: RefCell<Option<String>>,
    unpacker: RefCell<Option<Rc<Client>>>,
}

thread_local! {
    static HELD: Rc<Held> = Rc::default();
}

fn held() -> Rc<Held> {
    HELD.with(Rc::clone)
}

fn client() -> Rc<Client> {
    held().client.borrow_mut().get_or_insert_with(Client::start).clone()
}

#[derive(Clone, Copy)]
pub struct Dump {
    pub phase: RwSignal<Phase>,
    pub summary: RwSignal<Summary>,
    pub compared: RwSignal<Option<Summary>>,
    pub loading: RwSignal<Work>,
    /// Set while a file is being unpacked again.
    pub unpacking: RwSignal<Option<Work>>,
    pub silent: RwSignal<bool>,
}

impl Dump {
    pub fn new() -> Self {
        let (summary, compared, loading, unpacking, silent) = Default::default();
        Self { phase: RwSignal::new(Phase::Empty), summary, compared, loading, unpacking, silent }
    }

    /// Starts the worker ahead of the first drop, and keeps an eye on it.
    pub fn watch(self) {
        client();
        let check = move || {
            let silent = client().silence() > SILENT_SECONDS;
            if silent != self.silent.get_untracked() {
                self.silent.set(silent);
            }
            client().death().into_iter().for_each(|cause| self.died(cause));
        };
        Interval::new(500, check).forget();
    }

    pub fn is_open(self) -> bool {
        !held().batches.borrow().is_empty()
    }

    pub fn add(self, side: Side, batch: Batch) {
        if batch.files.is_empty() && batch.unreadable.is_empty() {
            return toast("There were no files in that.");
        }
        held().batches.borrow_mut().push((side, batch));
        match self.phase.get_untracked() {
            Phase::Loading => {}
            Phase::Died { .. } => self.restart(),
            _ => self.load(),
        }
    }

    fn load(self) {
        let (held, client) = (held(), client());
        self.loading.set(Work::default());
        self.phase.set(Phase::Loading);
        spawn_local(async move {
            loop {
                let Some((side, batch)) = held.batches.borrow().get(held.settled.get()).cloned() else { break };
                let (paths, blobs): (Vec<String>, Vec<Blob>) = batch.files.into_iter().unzip();
                let request = Request::Add {
                    side,
                    paths,
                    unreadable: batch.unreadable,
                    excluded: held.excluded.borrow().clone(),
                };
                let reply = client.ask(&request, &blobs, self.progress_listener()).await;
                let summary: Summary = match (reply.data(), reply) {
                    (Some(summary), _) => summary,
                    (_, Reply::Died(cause) | Reply::Error(cause)) => return self.died(cause),
                    _ => return,
                };
                held.settled.set(held.settled.get() + 1);
                if side == Side::Open { self.summary.set(summary) } else { self.compared.set(Some(summary)) }
            }
            let summary = self.summary.get_untracked();
            if summary.anything_read {
                self.phase.set(Phase::Ready);
            } else {
                self.close();
                self.phase.set(Phase::Unread(summary.problems));
            }
        });
    }

    fn progress_listener(self) -> Rc<dyn Fn(Notice)> {
        let shown = Cell::new(0.0);
        Rc::new(move |notice| match notice {
            Notice::Progress { progress, total } => {
                held().reading.replace(Some(progress.path.clone()));
                if js_sys::Date::now() - shown.get() > 100.0 {
                    shown.set(js_sys::Date::now());
                    self.loading.set(Work { progress, total, analysing: false });
                }
            }
            _ => {
                held().reading.take();
                self.loading.update(|work| work.analysing = true);
            }
        })
    }

    fn died(self, cause: String) {
        if !matches!(self.phase.get_untracked(), Phase::Died { .. }) {
            let too_large =
                client().memory.get() > FULL_BYTES || cause.contains("emory") || cause.contains("capacity overflow");
            client().end(Some(cause.clone()));
            self.phase.set(Phase::Died { cause, file: held().reading.take(), too_large });
        }
    }

    /// Reads every kept file again in a new worker.
    pub fn restart(self) {
        let held = held();
        held.client.replace(Some(Client::start())).iter().for_each(|old| old.end(None));
        self.cancel_unpacking();
        held.settled.set(0);
        held.reading.take();
        self.compared.set(None);
        if self.is_open() { self.load() } else { self.phase.set(Phase::Empty) }
    }

    pub fn restart_without(self, file: String) {
        held().excluded.borrow_mut().push(file);
        self.restart();
    }

    /// Drops what is being added, and keeps what was open before.
    pub fn cancel(self) {
        held().batches.borrow_mut().truncate(held().settled.get());
        self.restart();
    }

    pub fn close(self) {
        held().batches.take();
        held().excluded.take();
        self.restart();
        self.summary.set(Summary::default());
    }

    pub fn forget_compared(self) {
        let held = held();
        held.batches.borrow_mut().retain(|(side, _)| *side == Side::Open);
        held.settled.set(held.batches.borrow().len());
        self.compared.set(None);
        spawn_local(async move { drop(self.ask(&Request::ForgetCompared).await) });
    }

    /// The open dump's inputs, numbered as the worker numbers them.
    pub fn inputs(self) -> Vec<Blob> {
        held()
            .batches
            .borrow()
            .iter()
            .filter(|(side, _)| *side == Side::Open)
            .flat_map(|(_, batch)| batch.files.iter().map(|file| file.1.clone()))
            .collect()
    }

    /// Asks the worker, first unpacking the file that the request needs, if any.
    pub async fn ask(self, request: &Request) -> Reply {
        let client = client();
        let mut reply = client.ask(request, &[], Rc::new(drop)).await;
        if let (Reply::Packed(packed), Request::Text { query, .. } | Request::Seek { query, .. }) = (&reply, request) {
            reply = match self.unpack(*packed).await {
                Reply::File(text) => {
                    client.ask(&Request::Attach(query.place.text.file), &[text], Rc::new(drop)).await;
                    client.ask(request, &[], Rc::new(drop)).await
                }
                Reply::Died(cause) => Reply::Error(format!("The file could not be unpacked: {cause}")),
                other => other,
            };
        }
        match &reply {
            Reply::Died(cause) => self.died(cause.clone()),
            Reply::Error(text) => toast(text),
            _ => {}
        }
        reply
    }

    async fn unpack(self, packed: Packed) -> Reply {
        let unpacker = Client::start();
        held().unpacker.replace(Some(unpacker.clone())).iter().for_each(|old| old.end(None));
        self.unpacking.set(Some(Work::default()));
        let on_notice = move |notice| {
            if let Notice::Progress { progress, total } = notice {
                self.unpacking.set(Some(Work { progress, total, analysing: false }));
            }
        };
        let reply = unpacker
            .ask(
                &Request::Unpack { ordinal: packed.ordinal },
                self.inputs().get(packed.input..=packed.input).unwrap_or_default(),
                Rc::new(on_notice),
            )
            .await;
        if !matches!(reply, Reply::Stopped) {
            // A Blob's bytes may still be on their way out of the worker that made it, until it has been read once.
            if let Reply::File(text) = &reply
                && let Ok(end) = text.slice_with_f64((text.size() - 1.0).max(0.0))
            {
                browser::text_of(&end).await;
            }
            self.cancel_unpacking();
        }
        reply
    }

    pub fn cancel_unpacking(self) {
        held().unpacker.take().iter().for_each(|unpacker| unpacker.end(None));
        self.unpacking.set(None);
    }

    pub fn save(self, request: Request, name: String) {
        spawn_local(async move {
            if let Reply::File(blob) = self.ask(&request).await {
                browser::save(&blob, &name);
            }
        });
    }
}

/// The worker's answer to whatever `request` gives now. One request is under way at a time and the latest waits its
/// turn, so that fast scrolling or typing builds no queue.
pub fn query<T: DeserializeOwned + Send + Sync + 'static>(
    request: impl Fn() -> Option<Request> + Send + Sync + 'static,
) -> RwSignal<Option<T>> {
    let answer = RwSignal::new(None);
    follow(Memo::new(move |_| request()), Rc::new(move |reply| drop(answer.try_set(reply.data()))));
    answer
}

pub fn follow(request: Memo<Option<Request>>, accept: Rc<dyn Fn(Reply)>) {
    let busy = Rc::new(Cell::new(false));
    Effect::new(move || {
        let Some(mut asked) = request.get().filter(|_| !busy.replace(true)) else { return };
        let (busy, accept) = (busy.clone(), accept.clone());
        spawn_local(async move {
            loop {
                accept(app().dump.ask(&asked).await);
                match request.try_get_untracked().flatten().filter(|latest| *latest != asked) {
                    Some(latest) => asked = latest,
                    None => return busy.set(false),
                }
            }
        });
    });
}
