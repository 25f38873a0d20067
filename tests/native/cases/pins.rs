//! What a pin holds, and where it is found again.

use super::*;

const NO_REMARKS: [&str; 0] = [];

fn changed_mill(change: impl Fn(&str) -> String) -> Engine {
    open(&mill_files().into_iter().map(|(path, text)| (path, change(&text))).collect::<Vec<_>>())
}

#[test]
fn pins_stand_in_the_order_of_time_with_their_file_and_line() {
    let engine = mill();
    let case = mill_case(&engine);
    let pins = shown(&engine, &case);
    let notes: Vec<&str> = pins.iter().map(|(note, _)| *note).collect();
    assert_eq!(notes, ["finding", "range", "lines", "field", "event", "annotation", "object"]);
    let told = |position: usize| (&*pins[position].1.quote, &*pins[position].1.source);
    assert_eq!(told(1), ("1 event in the dump at that time. Warnings: 1 BackOff.", ""));
    let log = "namespaces/mill/pods/saw/app/app/logs/previous.log, lines 2–3";
    assert_eq!(told(2), ("2026-03-01T09:39:58Z ERROR blade is dull\n\tat Saw.cut(Saw.java:7)", log));
    assert_eq!(told(3), ("exitCode: 1", "pods.yaml, line 17"));
    assert_eq!(told(4), ("Back-off restarting failed container app", "events.yaml, line 7"));
    assert_eq!(told(5), ("mill.example.com/shift: night", "pods.yaml, line 5"));
    assert_eq!(pins[1].1.times.len(), 2);
}

#[test]
fn a_line_without_a_time_has_that_of_its_record() {
    let engine = mill();
    let case = case_of(&engine, &[(log_rows(&engine, 2, 2), "")]);
    assert_eq!(shown(&engine, &case)[0].1.times[0].when.map(|when| when.at), time::parse("2026-03-01T09:39:58Z"));
}

#[test]
fn pins_survive_any_packing() {
    let case = mill_case(&mill());
    let elsewhere: Vec<_> = mill_files().into_iter().rev().map(|(path, text)| (format!("a/b/{path}"), text)).collect();
    let transcript = format!("$ kubectl logs -n mill saw -c app --previous\n{LOG}");
    let packings = [
        open(&elsewhere),
        open(&[("other.zip", zip(&elsewhere))]),
        changed_mill(|text| format!("\u{feff}{}", text.replace('\n', "\r\n"))),
        open(&[("all.yaml", format!("{EVENTS}---\n{PODS}")), ("pasted text", transcript)]),
    ];
    for engine in &packings {
        assert_eq!(remarks(engine, &case), NO_REMARKS);
    }
    let sources: Vec<String> = shown(&packings[3], &case).into_iter().map(|(_, pin)| pin.source).collect();
    assert_eq!(sources[2..4], ["pasted text, lines 3–4", "all.yaml, line 28"]);
}

#[test]
fn what_is_pinned_already_is_not_pinned_twice() {
    let records = mill_case(&mill()).records();
    let other = open(&[("all.yaml", format!("{PODS}---\n{EVENTS}"))]);
    assert!(records.contains(&other.pin(&first_event(&other), &records).unwrap()));
    assert!(!records.contains(&other.pin(&first_event(&other), &[]).unwrap()));
}

#[test]
fn a_pin_that_cannot_be_placed_is_kept_and_marked() {
    let (case, other) = (mill_case(&mill()), open(&demo()));
    let (here, there) = (shown(&mill(), &case), shown(&other, &case));
    assert_eq!(there.len(), 7);
    for ((note, here), (_, there)) in here.iter().zip(&there) {
        assert!(there.remark.starts_with("Not placed: "), "{note}: {}", there.remark);
        assert_eq!((&there.title.text, &there.quote, &there.source), (&here.title.text, &here.quote, &here.source));
        assert_eq!((&there.place, &there.title.link, there.range), (&None, &None, None));
    }
    assert!(other.case_page(&case.records()).hint.starts_with("7 pins could not be placed"));
}

#[test]
fn a_pin_never_passes_other_words_for_its_own() {
    let case = mill_case(&mill());
    let changed =
        changed_mill(|text| text.replace("night", "day").replace("09:39:58Z", "09:39:57Z").replace("17a", "17b"));
    let expected = [
        "lines: Not placed: these lines were not found in this dump.",
        "event: Not placed: this dump has no such event.",
        "annotation: In this dump it reads: mill.example.com/shift: day",
    ];
    assert_eq!(remarks(&changed, &case), expected);
    assert_eq!(shown(&changed, &case)[5].1.quote, "mill.example.com/shift: night");
}

#[test]
fn lines_far_into_a_log_and_after_a_very_long_one_keep_their_numbers() {
    let filler: String = (0..30_000).map(|number| format!("2026-03-01T09:00:00Z cut {number}\n")).collect();
    let log = format!("{filler}{}\nthe last line\n", "word ".repeat(40_000));
    let engine = open(&[("gather/pods.yaml", PODS), (LOG_PATH, &log)]);
    let place = detail::detail(&engine.analysis, POD).unwrap().logs.remove(0);
    let line_at =
        |offset: usize| PinTarget::Line(Place { focus: Some((offset as u64, offset as u64 + 1)), ..place.clone() });
    let case = case_of(&engine, &[(line_at(filler.len()), "long"), (line_at(log.len() - 14), "last")]);
    let pins = shown(&engine, &case);
    assert!(pins[0].1.quote.ends_with("word …") && pins[0].1.source.ends_with("line 30001"));
    assert!(pins[1].1.quote == "the last line" && pins[1].1.source.ends_with("line 30002"));
    let too_many = engine.pin(&rows(place, 0, 200), &[]).unwrap_err();
    assert!(too_many.contains("at most 200 lines, and these are 201"), "{too_many}");
}

#[test]
fn a_revealed_secret_stays_out_of_its_pin() {
    let (engine, key) = (open(&[("planted.yaml", fixture("planted.yaml"))]), "Secret/a/login");
    let original = detail::detail(&engine.analysis, key).unwrap().origins.remove(0);
    let targets = [field(&engine, key, "bWFya2Vkc2VjcmV0"), field(&engine, key, "metadata"), rows(original, 0, 8)];
    let text = document::write(&case_of(&engine, &targets.map(|target| (target, "")))).unwrap();
    assert!(text.contains("password: (hidden)") && text.contains("password: ****"), "{text}");
    assert!(!text.contains("bWFya2Vkc2VjcmV0") && !text.contains("markedsecret"), "{text}");
}

#[test]
fn an_event_with_only_an_age_is_pinned_by_that() {
    let table =
        "LAST SEEN   TYPE      REASON    OBJECT    MESSAGE\n5m          Warning   BackOff   pod/saw   Back-off\n";
    let engine = open(&[("pasted text", table)]);
    let case = case_of(&engine, &[(first_event(&engine), "")]);
    let case = document::read(document::write(&case).unwrap().as_bytes()).unwrap();
    let (_, pin) = &shown(&open(&[("events.txt", table)]), &case)[0];
    assert_eq!((&*pin.remark, pin.times[0].when.unwrap().ago), ("", 5 * time::MINUTE));
}

#[test]
fn merging_loses_no_note_and_repeats_none() {
    let mut mine = mill_case(&mill());
    let mut theirs = mine.clone();
    theirs.pins[0].note = "theirs".into();
    theirs.pins[1].note += ", and more";
    mine.pins.pop();
    mine.merge(theirs.clone());
    mine.merge(theirs);
    let notes: Vec<&str> = mine.pins.iter().map(|pin| &*pin.note).collect();
    assert_eq!(notes, ["annotation\n\ntheirs", "event, and more", "object", "field", "lines", "range", "finding"]);
    assert_eq!(mine.title, "The saw stops");
}
