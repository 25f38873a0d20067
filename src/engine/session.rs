//! The worker's side of the protocol, apart from the browser.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::rc::Rc;

use serde::Serialize;

use super::{Engine, scan};
use crate::api::choices::{ManagedFields, Noise, Redaction, Secrets};
use crate::api::protocol::{LogTarget, MOST_HITS, Notice, Packed, Progress, Request, Side};
use crate::api::view::Format;
use crate::query::filter::text_pattern;
use crate::read::file::Status;
use crate::screens::compare;
use crate::screens::{detail, jump, map, overview};
use crate::source::bytes::{Bytes, Input, Slice, Store};

pub enum Answer {
    Data(String),
    File(Slice),
    Packed(Packed),
    Error(String),
}

fn data(value: &impl Serialize) -> Answer {
    serde_json::to_string(value).map_or_else(|error| Answer::Error(error.to_string()), Answer::Data)
}

fn file(text: Result<impl Into<Vec<u8>>, impl ToString>) -> Answer {
    text.map_or_else(|error| Answer::Error(error.to_string()), |text| Answer::File(Slice::in_memory(text)))
}

fn or_unpack(answer: Result<Answer, Option<Packed>>) -> Answer {
    answer.unwrap_or_else(|packed| packed.map_or(Answer::Error("This dump has no such text.".into()), Answer::Packed))
}

pub struct Session {
    store: Rc<dyn Store>,
    open: Engine,
    compared: Engine,
}

impl Session {
    pub fn new(store: Rc<dyn Store>) -> Self {
        Self { open: Engine::new(store.clone()), compared: Engine::new(store.clone()), store }
    }

    /// Before and after.
    fn sides(&self, swapped: bool) -> (&Engine, &Engine) {
        if swapped { (&self.compared, &self.open) } else { (&self.open, &self.compared) }
    }

    pub fn answer(&mut self, request: Request, blobs: Vec<Rc<dyn Bytes>>, notify: &dyn Fn(Notice)) -> Answer {
        let (engine, analysis) = (&self.open, &self.open.analysis);
        let total = blobs.iter().map(|blob| blob.length()).sum();
        let inputs = blobs.into_iter().map(|bytes| Input { path: String::new(), bytes });
        let scanned = |bytes| notify(Notice::Progress { progress: Progress { bytes, ..Progress::default() }, total });
        match request {
            Request::Add { side, paths, unreadable, excluded } => {
                let engine = if side == Side::Open { &mut self.open } else { &mut self.compared };
                let inputs = inputs.zip(paths).map(|(input, path)| Input { path, ..input });
                add(engine, inputs, &excluded, &|progress| notify(Notice::Progress { progress, total }));
                unreadable
                    .iter()
                    .for_each(|path| engine.add_unread(path, Status::Failed, "The browser could not open it.".into()));
                notify(Notice::Analysing);
                engine.analyse();
                data(&overview::summary(&engine.analysis, &engine.lists))
            }
            Request::ForgetCompared => {
                self.compared = Engine::new(self.store.clone());
                data(&())
            }
            Request::Overview { scope, limit } => data(&overview::overview(analysis, &engine.timeline, &scope, limit)),
            Request::Table { query, offset, limit } => data(&engine.lists.table(analysis, &query, offset, limit)),
            Request::Chart { query, offset, limit } => data(&engine.timeline.chart(analysis, &query, offset, limit)),
            Request::Text { query, offset, limit } => {
                or_unpack(engine.open_text(&query).map(|text| data(&text.page(offset, limit))))
            }
            Request::Seek { query, target } => or_unpack(engine.open_text(&query).map(|text| data(&text.seek(target)))),
            Request::Detail(key) => data(&detail::detail(analysis, &key)),
            Request::Yaml { key, managed_fields, reveal } => data(
                &engine
                    .yaml(&key, ManagedFields::kept_if(managed_fields), Secrets::shown_if(reveal))
                    .unwrap_or_default(),
            ),
            Request::Map { scope, centre } => data(&map::map(analysis, &scope, &centre)),
            Request::Suggest(text) => data(&jump::suggestions(analysis, &text)),
            Request::Compare { noise, swapped } => {
                data(&compare::view(&self.sides(swapped).0.analysis, &self.sides(swapped).1.analysis, noise))
            }
            Request::LogTargets(namespace) => data(&engine.log_targets(&namespace)),
            Request::Attach(index) => {
                inputs.for_each(|input| self.open.attach(index, Slice::whole(input.bytes)));
                data(&())
            }
            Request::Csv(query) => file(Ok::<_, String>(engine.lists.csv(analysis, &query))),
            Request::Objects(query) => {
                let mut text = Vec::new();
                file(
                    engine
                        .export(
                            &engine.lists.items(analysis, &query),
                            Format::Yaml,
                            ManagedFields::Omitted,
                            Secrets::Hidden,
                            &mut text,
                        )
                        .map(|()| text),
                )
            }
            Request::Log(origin) => or_unpack(engine.bytes(origin).map(Answer::File)),
            Request::Report { format, redact } => file(engine.report(format, Redaction::on_if(redact))),
            Request::Finding { index, redact } => file(engine.finding_as_markdown(index, Redaction::on_if(redact))),
            Request::Diff { format, noise, swapped, redact } => file(self.sides(swapped).0.diff(
                self.sides(swapped).1,
                format,
                Noise::shown_if(noise),
                Redaction::on_if(redact),
            )),
            Request::Unpack { ordinal } => {
                let text = inputs.into_iter().find_map(|input| scan::unpack(&input, ordinal, &self.store, &scanned));
                text.map_or(
                    Answer::Error(
                        "The file could not be unpacked again. Has the archive been moved or changed?".into(),
                    ),
                    Answer::File,
                )
            }
            Request::SearchLogs { targets, pattern } => {
                self.search_logs(inputs.collect(), &targets, &pattern, &scanned, notify)
            }
        }
    }

    fn search_logs(
        &self,
        inputs: Vec<Input>,
        targets: &[LogTarget],
        pattern: &str,
        scanned: &dyn Fn(u64),
        notify: &dyn Fn(Notice),
    ) -> Answer {
        let pattern = match text_pattern(pattern) {
            Ok(pattern) => pattern,
            Err(hint) => return Answer::Error(hint),
        };
        let (batch, mut count) = (RefCell::new(Vec::new()), 0);
        let flush = || {
            Some(batch.take()).filter(|hits| !hits.is_empty()).into_iter().for_each(|hits| notify(Notice::Hits(hits)))
        };
        for own in targets.chunk_by(|one, other| one.member.input == other.member.input) {
            let number = own[0].member.input;
            let Some(input) = inputs.get(number).filter(|_| count < MOST_HITS) else { break };
            let before: u64 = inputs[..number].iter().map(|input| input.bytes.length()).sum();
            let progress = |bytes| {
                flush();
                scanned(before + bytes);
            };
            scan::search(input, own, &pattern, &self.store, &progress, &mut |hit| {
                batch.borrow_mut().push(hit);
                count += 1;
                if count < MOST_HITS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        }
        flush();
        data(&count)
    }
}

fn add(engine: &mut Engine, inputs: impl Iterator<Item = Input>, excluded: &[String], report: &dyn Fn(Progress)) {
    let mut done = Progress::default();
    for input in inputs {
        let latest = RefCell::new(done.clone());
        engine.add(&input, excluded, &|own| {
            latest.replace(Progress {
                bytes: done.bytes + own.bytes,
                files: done.files + own.files,
                objects: done.objects + own.objects,
                path: own.path.clone(),
            });
            report(latest.borrow().clone());
        });
        done = Progress { bytes: done.bytes + input.bytes.length(), ..latest.take() };
    }
}
