//! Case files that a release has written. They must open for good: never change these files, and never remove a test.

use super::*;

#[test]
fn a_case_file_of_format_1_opens() {
    let bytes = std::fs::read(root().join("tests/fixtures/released/case-1.zip")).unwrap();
    let (case, engine) = reopened("case-1.zip", &bytes);
    let case = case.unwrap();
    assert_eq!((&*case.title, &*case.notes), ("The saw stops", "It began on the night shift.\nAsk who sharpens."));
    assert_eq!((&*case.view, &*case.previous_view), ("#/case?ns=mill", "#/pods?ns=mill&q=saw"));

    let pins = shown(&engine, &case);
    assert!(pins.iter().all(|(_, pin)| pin.remark.is_empty()), "{pins:#?}");
    let pin = |wanted: &str| &pins.iter().find(|(note, _)| *note == wanted).unwrap().1;
    assert_eq!(pins.len(), 7);
    assert!(pin("finding").title.text.contains("crash-loop"));
    assert_eq!(pin("range").range, time::parse("2026-03-01T09:30:00Z").zip(time::parse("2026-03-01T09:45:00Z")));
    assert!(pin("lines").quote.contains("blade is dull") && pin("lines").source.ends_with("previous.log, lines 2–3"));
    assert_eq!((&*pin("field").quote, &*pin("field").source), ("exitCode: 1", "pods.yaml, line 17"));
    assert_eq!(pin("event").source, "events.yaml, line 7");
    assert_eq!(pin("annotation").source, "pods.yaml, line 5");
    assert_eq!(pin("object").title.link.as_deref(), Some("Pod/mill/saw"));
}
