//! A made-up dump, for a worker to read while it waits for the first real one.
//!
//! A browser compiles each wasm function when it is first called, and compiles it well only once it has run hot. Left
//! until the drop, that takes as long as reading two thousand pods does.

use std::rc::Rc;

use super::Engine;
use crate::api::choices::{ManagedFields, Secrets};
use crate::api::view::{Format, ListQuery, Scope};
use crate::report::export;
use crate::screens::overview;
use crate::source::bytes::{Input, Memory};

/// With `@` where the workload's number goes.
const WORKLOAD: &str = include_str!("rehearsal.yaml");

/// Type, reason and message.
const EVENTS: [[&str; 3]; 6] = [
    ["Warning", "FailedScheduling", "0/1 nodes are available: 1 Insufficient cpu."],
    ["Normal", "Scheduled", "Successfully assigned shop/web-@-bcdfg to node-1"],
    ["Warning", "FailedMount", r#"MountVolume.SetUp failed: configmap \"settings\" not found"#],
    ["Normal", "Pulled", r#"Successfully pulled image \"example.com/web:1.0\" in 471ms"#],
    ["Normal", "Started", "Started container web"],
    ["Warning", "BackOff", "Back-off restarting failed container web in pod web-@-bcdfg_shop(pod-@)"],
];

fn workload(number: usize) -> String {
    let event = |[kind, reason, message]: &[&str; 3]| {
        let time = format!("\"2026-01-01T10:00:{:02}Z\"", (number + reason.len()) % 60);
        format!(
            "- apiVersion: v1\n  count: 1\n  firstTimestamp: {time}\n  involvedObject:\n    kind: Pod\n    \
             name: web-@-bcdfg\n    namespace: shop\n    uid: pod-@\n  kind: Event\n  lastTimestamp: {time}\n  \
             message: \"{message}\"\n  metadata:\n    name: web-@.{reason}\n    namespace: shop\n  \
             reason: {reason}\n  type: {kind}\n"
        )
    };
    let events = EVENTS.iter().filter(|event| event[0] == "Normal" || number.is_multiple_of(10)).map(event);
    events.fold(WORKLOAD.to_owned(), |text, event| text + &event).replace('@', &number.to_string())
}

pub struct Rehearsal {
    /// The dump as YAML, and once that has been read, as JSON too.
    texts: Vec<Input>,
    round: usize,
}

impl Rehearsal {
    pub fn new(workloads: usize) -> Self {
        let items: String = (0..workloads).map(workload).collect();
        Self { texts: vec![Input::from_memory("", format!("apiVersion: v1\nitems:\n{items}kind: List\n"))], round: 0 }
    }

    /// Reads the dump in its next form, and asks what the first screens ask.
    pub fn round(&mut self) -> Engine {
        let mut engine = Engine::new(Rc::new(Memory::default()));
        engine.add(&self.texts[self.round % self.texts.len()], &[], &|_| {});
        engine.analyse();
        let analysis = &engine.analysis;
        let answers = (
            overview::summary(analysis, &engine.lists),
            overview::overview(analysis, &engine.timeline, &Scope::default(), 30),
            engine.lists.table(analysis, &ListQuery::default(), 0, 30),
        );
        drop(std::hint::black_box(answers));
        if self.texts.len() == 1 {
            let mut json = Vec::new();
            if engine
                .export(&export::everything(analysis), Format::Json, ManagedFields::Omitted, Secrets::Hidden, &mut json)
                .is_ok()
            {
                self.texts.push(Input::from_memory("", json));
            }
        }
        self.round += 1;
        engine
    }
}
