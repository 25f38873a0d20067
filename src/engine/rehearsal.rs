//! A made-up dump, for a worker to read while it waits for the first real one.
//!
//! A browser compiles each wasm function when it is first called, and compiles it well only once it has run hot. Left
//! until the drop, that takes as long as reading two thousand pods does.

use std::hint::black_box;
use std::rc::Rc;

use super::Engine;
use crate::api::choices::{ManagedFields, Secrets};
use crate::api::view::{Format, ListQuery, Scope};
use crate::report::export;
use crate::screens::overview;
use crate::source::bytes::{Input, Memory};

/// With `@` where the workload's number goes.
const WORKLOAD: &str = include_str!("rehearsal.yaml");

/// It is an archive with logs, and has faults of many kinds.
const DEMO: &[u8] = include_bytes!("../../public/demo.tar.gz");

/// Only one workload in so many has warnings, as in a real dump.
const WORKLOADS_FOR_A_TROUBLED_ONE: usize = 10;

/// About what the first screens ask for.
const ROWS: usize = 30;

const SECONDS_OF_A_MINUTE: usize = 60;

/// Type, reason and message.
const EVENTS: [[&str; 3]; 6] = [
    ["Warning", "FailedScheduling", "0/1 nodes are available: 1 Insufficient cpu."],
    ["Normal", "Scheduled", "Successfully assigned shop/web-@-bcdfg to node-1"],
    ["Warning", "FailedMount", r#"MountVolume.SetUp failed: configmap \"settings\" not found"#],
    ["Normal", "Pulled", r#"Successfully pulled image \"example.com/web:1.0\" in 471ms"#],
    ["Normal", "Started", "Started container web"],
    ["Warning", "BackOff", "Back-off restarting failed container web in pod web-@-bcdfg_shop(pod-@)"],
];

fn event(event_type: &str, reason: &str, message: &str, second: usize) -> String {
    format!(
        r#"- apiVersion: v1
  count: 1
  firstTimestamp: "2026-01-01T10:00:{second:02}Z"
  involvedObject:
    kind: Pod
    name: web-@-bcdfg
    namespace: shop
    uid: pod-@
  kind: Event
  lastTimestamp: "2026-01-01T10:00:{second:02}Z"
  message: "{message}"
  metadata:
    name: web-@.{reason}
    namespace: shop
  reason: {reason}
  type: {event_type}
"#
    )
}

fn workload(number: usize) -> String {
    let is_troubled = number.is_multiple_of(WORKLOADS_FOR_A_TROUBLED_ONE);
    let mut text = WORKLOAD.to_owned();
    for [event_type, reason, message] in EVENTS {
        if event_type == "Normal" || is_troubled {
            // The times are scattered, so that sorting them has work to do.
            text += &event(event_type, reason, message, (number + reason.len()) % SECONDS_OF_A_MINUTE);
        }
    }
    text.replace('@', &number.to_string())
}

pub struct Rehearsal {
    /// The made-up dump as YAML, the demo, and once the first has been read, that as JSON too.
    texts: Vec<Input>,
    round: usize,
}

impl Rehearsal {
    pub fn new(workloads: usize) -> Self {
        let items: String = (0..workloads).map(workload).collect();
        let list = Input::from_memory("", format!("apiVersion: v1\nitems:\n{items}kind: List\n"));
        Self { texts: vec![list, Input::from_memory("", DEMO)], round: 0 }
    }

    /// Reads the dump in its next form, and asks what the first screens ask.
    pub fn round(&mut self) -> Engine {
        let mut engine = Engine::new(Rc::new(Memory::default()));
        engine.add(&self.texts[self.round % self.texts.len()], &[], &|_| {});
        engine.analyse();
        black_box(overview::summary(&engine.analysis, &engine.lists));
        black_box(overview::overview(&engine.analysis, &engine.timeline, &Scope::default(), ROWS));
        black_box(engine.lists.table(&engine.analysis, &ListQuery::default(), 0, ROWS));
        if self.round == 0 {
            self.texts.extend(as_json(&engine));
        }
        self.round += 1;
        engine
    }
}

fn as_json(engine: &Engine) -> Option<Input> {
    let mut json = Vec::new();
    let everything = export::everything(&engine.analysis);
    engine.export(&everything, Format::Json, ManagedFields::Omitted, Secrets::Hidden, &mut json).ok()?;
    Some(Input::from_memory("", json))
}
