//! A case that goes with a clean copy.

use dumpscope::engine::clean;
use dumpscope::source::disk;

use super::*;

const PLANTED_POD: &str = "Pod/a/etcd-markednode-7";
const PLANTED_LOG: &str = "\
2026-03-01T09:00:00Z dialling 203.0.113.9 for Markedcustomer
-----BEGIN RSA PRIVATE KEY-----
MIIEowIBAAKCAQEAwJ1yHkzV0rXo3mQ8uN5cT7bL2dF9gK4sP6aZ1eY8iW3xC5vB
markedkey
-----END RSA PRIVATE KEY-----
2026-03-01T09:00:01Z done
";

fn planted_inputs() -> Vec<Input> {
    let log = "markednode-7/namespaces/a/pods/etcd-markednode-7/app/app/logs/current.log";
    let files = [("markednode-7/planted.yaml", fixture("planted.yaml")), (log, PLANTED_LOG.into())];
    vec![Input::from_memory("markednode-7.tar", tar(&files))]
}

fn engine_of(inputs: &[Input]) -> Engine {
    let mut engine = Engine::new(store());
    for input in inputs {
        engine.add(input, &[], &|_| ());
    }
    engine.analyse();
    engine
}

/// The steps that the page takes.
fn cleaned(inputs: &[Input], case: Case) -> (Case, Engine) {
    let case = engine_of(inputs).case_to_clean(case).unwrap();
    let choices = clean::Choices { own_words: vec!["markedcustomer".into()], excluded: Vec::new() };
    let (copy, mut cleaned) = clean::to_slice(inputs, &choices, &store(), &|_, _| ()).unwrap();
    let copy = engine_of(&[Input::from_memory("clean.tar.gz", copy.to_vec().unwrap())]);
    (copy.cleaned_case(&case, &mut cleaned).unwrap(), copy)
}

#[test]
fn no_original_gets_out_through_pins_notes_view_or_names() {
    let engine = engine_of(&planted_inputs());
    let log = detail::detail(&engine.analysis, PLANTED_POD).unwrap().logs.remove(0);
    let targets = [
        (PinTarget::Finding(0), "markednode-7 at 203.0.113.5"),
        (first_event(&engine), "ask markedadmin@mail.example.org"),
        (PinTarget::Item("Node//markednode-7.marked.corp".into()), ""),
        (field(&engine, PLANTED_POD, "nodeName"), ""),
        (field(&engine, PLANTED_POD, "image"), ""),
        (rows(log.clone(), 0, 0), "Markedcustomer called"),
        (rows(log, 3, 3), "only its neighbours show this to be a key"),
    ];
    let mut case = Case {
        title: "Markedcustomer".into(),
        notes: "password=markedsecret on 2001:db8::5".into(),
        dump: "markednode-7.tar".into(),
        view: format!("#/case?ns=a&sel={PLANTED_POD}&file=markednode-7.log&bytes=0-1"),
        previous_view: "#/logs?q=marked&pattern=marked&ns=marked&sel=Node//marked&cols=.marked".into(),
        ..case_of(&engine, &targets)
    };
    let elsewhere = open(&[("marked.yaml", PODS.replace("saw", "markedelsewhere"))]);
    case.pins.extend(case_of(&elsewhere, &[(PinTarget::Finding(0), "of another dump")]).pins);

    let (case, copy) = cleaned(&planted_inputs(), case);
    let text = document::write(&case).unwrap().to_lowercase();
    for original in ["marked", "203.0.113", "2001:db8::5"] {
        assert!(!text.contains(original), "{original} in {text}");
    }
    assert_eq!(case.pins.len(), 8);
    assert_eq!(remarks(&copy, &case), ["of another dump: Not placed: it was left out when the dump was cleaned."]);
    assert!(case.view.starts_with("#/case?ns=a&sel=Pod/a/etcd-"), "{}", case.view);

    let node = copy.analysis.dump.all(dumpscope::kinds::NODE).next().unwrap();
    let address = node.at("status.addresses").first().text_at("address");
    assert!(case.pins[0].note.ends_with(&format!(" at {address}")), "a note has the copy's stand-ins");
}

#[test]
fn every_kind_of_pin_is_placed_in_the_copy() {
    let (case, copy) = cleaned(&[Input::from_memory("mill.tar.gz", mill_archive())], mill_case(&mill()));
    assert_eq!((remarks(&copy, &case), case.pins.len()), (Vec::new(), 7));
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn pins_all_over_a_real_dump_are_placed_in_it_and_in_its_copy() {
    let folder = crate::corpus::corpus("lab/depot");
    let inputs = disk::find(&folder).into_iter().filter_map(|found| match found {
        disk::Found::File(input) => Some(Input { path: input.path.split_once("lab/")?.1.into(), ..input }),
        _ => None,
    });
    let inputs: Vec<Input> = inputs.collect();
    let engine = engine_of(&inputs);
    let (analysis, dump) = (&engine.analysis, &engine.analysis.dump);
    let mut targets: Vec<PinTarget> = (0..analysis.findings.len()).map(PinTarget::Finding).collect();
    targets.extend(dump.events.iter().step_by(5).map(|event| PinTarget::Item(analysis.key(Item::Event(event.id)))));
    for id in dump.log_ids().filter(|id| dump.log(*id).1.lines > 1).step_by(5) {
        targets.push(rows(analysis.log_place(id), 0, 1));
    }
    let case = case_of(&engine, &targets.into_iter().map(|target| (target, "")).collect::<Vec<_>>());
    assert!(case.pins.len() > 30);
    assert_eq!(remarks(&engine, &case), [""; 0]);
    let (case, copy) = cleaned(&inputs, case);
    assert_eq!(remarks(&copy, &case), [""; 0]);
}
