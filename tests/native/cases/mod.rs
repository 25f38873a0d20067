//! Pins, the one-page report and case files.

mod cleaning;
mod files;
mod pins;
mod released;
mod report;

use std::rc::Rc;

use dumpscope::api::choices::{ManagedFields, Secrets};
use dumpscope::api::questions::GetYaml;
use dumpscope::api::view::{Case, Pin, PinTarget, PinView, Place, TextQuery};
use dumpscope::engine::Engine;
use dumpscope::engine::case::file;
use dumpscope::model::time;
use dumpscope::query::Item;
use dumpscope::report::case::document;
use dumpscope::screens::detail;
use dumpscope::source::bytes::{Input, Memory, Store};

use crate::harness::*;

const POD: &str = "Pod/mill/saw";
const LOG_PATH: &str = "gather/namespaces/mill/pods/saw/app/app/logs/previous.log";

const PODS: &str = "\
apiVersion: v1
kind: Pod
metadata:
  annotations:
    mill.example.com/shift: night
  creationTimestamp: \"2026-03-01T09:00:00Z\"
  name: saw
  namespace: mill
spec:
  containers:
  - image: saw:7
    name: app
status:
  containerStatuses:
  - lastState:
      terminated:
        exitCode: 1
        finishedAt: \"2026-03-01T09:40:00Z\"
    name: app
    restartCount: 9
    state:
      waiting:
        reason: CrashLoopBackOff
  phase: Running
";

const EVENTS: &str = "\
apiVersion: v1
count: 9
firstTimestamp: \"2026-03-01T09:10:00Z\"
involvedObject: {kind: Pod, name: saw, namespace: mill}
kind: Event
lastTimestamp: \"2026-03-01T09:41:00Z\"
message: Back-off restarting failed container app
metadata: {name: saw.17a, namespace: mill}
reason: BackOff
type: Warning
";

const LOG: &str = "\
2026-03-01T09:39:50Z starting
2026-03-01T09:39:58Z \x1b[31mERROR\x1b[0m blade is dull
\tat Saw.cut(Saw.java:7)
2026-03-01T09:39:59Z giving up
";

fn mill_files() -> Vec<(String, String)> {
    let files = [("gather/pods.yaml", PODS), ("gather/events.yaml", EVENTS), (LOG_PATH, LOG)];
    files.map(|(path, text)| (path.to_owned(), text.to_owned())).into()
}

fn mill_archive() -> Vec<u8> {
    gzip(&tar(&mill_files()))
}

fn mill() -> Engine {
    open(&[("mill.tar.gz", mill_archive())])
}

/// The line of an object's YAML that holds a text.
fn field(engine: &Engine, key: &str, text: &str) -> PinTarget {
    let yaml = GetYaml { key: key.into(), managed_fields: ManagedFields::Omitted, secrets: Secrets::Shown };
    let shown = engine.yaml(key, yaml.managed_fields, yaml.secrets).unwrap().shown;
    PinTarget::Field { yaml, line: shown.lines().position(|line| line.contains(text)).unwrap() }
}

fn rows(place: Place, first: usize, last: usize) -> PinTarget {
    PinTarget::Rows { query: TextQuery { place, reveal: true, ..TextQuery::default() }, first, last }
}

fn log_rows(engine: &Engine, first: usize, last: usize) -> PinTarget {
    rows(detail::detail(&engine.analysis, POD).unwrap().logs.remove(0), first, last)
}

fn first_event(engine: &Engine) -> PinTarget {
    PinTarget::Item(engine.analysis.key(Item::Event(engine.analysis.dump.events[0].id)))
}

fn case_of(engine: &Engine, targets: &[(PinTarget, &str)]) -> Case {
    let pin =
        |(target, note): &(PinTarget, &str)| Pin { record: engine.pin(target, &[]).unwrap(), note: (*note).into() };
    Case { pins: targets.iter().map(pin).collect(), ..Case::default() }
}

/// One pin of each kind, in no order of time.
fn mill_case(engine: &Engine) -> Case {
    let at = |clock: &str| time::parse(&format!("2026-03-01T{clock}:00Z")).unwrap();
    let targets = [
        (field(engine, POD, "example.com/shift"), "annotation"),
        (first_event(engine), "event"),
        (PinTarget::Item(POD.into()), "object"),
        (field(engine, POD, "exitCode"), "field"),
        (log_rows(engine, 1, 2), "lines"),
        (PinTarget::Range(at("09:30"), at("09:45")), "range"),
        (PinTarget::Finding(0), "finding"),
    ];
    Case {
        title: "The saw stops".into(),
        notes: "It began on the night shift.\nAsk who sharpens.".into(),
        dump: "mill.tar.gz".into(),
        view: "#/case?ns=mill".into(),
        previous_view: "#/pods?ns=mill&q=saw".into(),
        ..case_of(engine, &targets)
    }
}

/// Each pin with its note, in the order of the screen.
fn shown<'a>(engine: &Engine, case: &'a Case) -> Vec<(&'a str, PinView)> {
    engine.case_page(&case.records()).pins.into_iter().map(|pin| (case.note(&pin.record), pin)).collect()
}

/// The notes of the pins that are marked, each with its mark.
fn remarks(engine: &Engine, case: &Case) -> Vec<String> {
    let marked = shown(engine, case).into_iter().filter(|(_, pin)| !pin.remark.is_empty());
    marked.map(|(note, pin)| format!("{note}: {}", pin.remark)).collect()
}

fn store() -> Rc<dyn Store> {
    Rc::new(Memory::default())
}

fn case_file(case: &Case, inputs: &[Input]) -> Vec<u8> {
    file::write(&document::write(case).unwrap(), inputs, &store(), &|_| ()).unwrap().to_vec().unwrap()
}

/// The case or the problem, and the dump, as a host opens them.
fn reopened(name: &str, bytes: &[u8]) -> (Result<Case, String>, Engine) {
    let input = Input::from_memory(name, bytes);
    let opened = file::open(&input).expect("it is taken for a case file");
    let mut engine = Engine::new(store());
    for input in file::inputs(&input, &opened, &store()).unwrap_or(vec![input]) {
        engine.add(&input, &[], &|_| ());
    }
    engine.analyse();
    (opened.case.ok_or(opened.problem), engine)
}
