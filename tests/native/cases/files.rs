//! Case files: whole, packed again, newer and damaged.

use std::io::{Cursor, Read};

use dumpscope::source::bytes::Slice;

use super::*;

fn members(bytes: &[u8]) -> Files {
    let mut archive = ::zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let member = |index| {
        let (mut member, mut content) = (archive.by_index(index).unwrap(), Vec::new());
        member.read_to_end(&mut content).unwrap();
        (member.name().unwrap().into_owned(), content)
    };
    (0..::zip::ZipArchive::new(Cursor::new(bytes)).unwrap().len()).map(member).collect()
}

fn mill_case_file() -> Vec<u8> {
    case_file(&mill_case(&mill()), &[Input::from_memory("mill.tar.gz", mill_archive())])
}

fn with_case_json(change: impl Fn(String) -> String) -> Vec<u8> {
    let mut files = members(&mill_case_file());
    files[0].1 = change(String::from_utf8(files[0].1.clone()).unwrap()).into();
    zip(&files)
}

fn big_archive() -> Input {
    Input::from_memory("demo.tar.gz", std::fs::read(root().join("tests/fixtures/released/demo.tar.gz")).unwrap())
}

#[test]
fn it_is_one_zip_that_gives_back_the_case_and_the_very_inputs() {
    let inputs = [
        big_archive(),
        Input::from_memory("folder/pods.yaml", PODS),
        Input::from_memory("folder/pods.yaml", EVENTS),
        Input::from_memory("empty", ""),
    ];
    let case = mill_case(&mill());
    let bytes = case_file(&case, &inputs);
    let names: Vec<String> = members(&bytes).into_iter().map(|(name, _)| name).collect();
    assert_eq!(
        names,
        ["case.json", "dump/demo.tar.gz", "dump/folder/pods.yaml", "dump-2/folder/pods.yaml", "dump/empty"]
    );

    let input = Input::from_memory("a name that tells nothing", bytes);
    let opened = file::open(&input).unwrap();
    assert!(!opened.members.as_ref().unwrap()[0].is_unpacked, "an archive is not packed twice");
    let content = |input: &Input| (input.path.clone(), Slice::whole(input.bytes.clone()).to_vec().unwrap());
    assert!(file::inputs(&input, &opened, &store()).unwrap().iter().map(content).eq(inputs.iter().map(content)));
    assert_eq!(opened.case, Some(case));
}

#[test]
fn it_opens_as_people_pass_it_on() {
    let case = mill_case(&mill());
    let mut zipped_again: Files =
        members(&mill_case_file()).into_iter().rev().map(|(name, bytes)| (format!("ticket 7/{name}"), bytes)).collect();
    zipped_again.push(("__MACOSX/ticket 7/._case.json".into(), vec![0; 9]));
    for bytes in [zip(&zipped_again), with_case_json(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")))] {
        let (opened, engine) = reopened("again.zip", &bytes);
        assert_eq!(opened.as_ref(), Ok(&case));
        assert_eq!(report(&engine), report(&mill()));
    }
    for (name, bytes) in [("alone.zip", case_file(&case, &[])), ("renamed", members(&mill_case_file()).remove(0).1)] {
        let (opened, engine) = reopened(name, &bytes);
        assert_eq!((opened.as_ref(), engine.analysis.dump.files.len()), (Ok(&case), 0));
    }
}

#[test]
fn another_programs_case_json_is_part_of_its_dump() {
    let foreign = r#"{"version": 3, "ticket": "0123"}"#;
    assert_eq!(file::open(&Input::from_memory("case.json", foreign)), None);
    assert_eq!(file::open(&Input::from_memory("x.zip", zip(&[("case.json", foreign), ("pods.yaml", PODS)]))), None);
}

#[test]
fn a_newer_or_damaged_case_is_named_and_its_dump_still_opens() {
    let spoilt = [
        (
            with_case_json(|text| text.replace("\"version\": 1", "\"version\": 2")),
            "newer version of dumpscope: it has format 2",
        ),
        (with_case_json(|_| r#"{"version": 99, "pins": 7}"#.into()), "it has format 99"),
        (with_case_json(|text| text[..200].into()), "is damaged"),
        (with_case_json(|_| "\0\0\0".into()), "at line 1 column 1"),
        (with_case_json(|text| text.replace("\"version\": 1,", "")), "it states no version"),
        (with_case_json(|text| text + &" ".repeat(32 << 20)), "larger than the limit of 32 MiB"),
    ];
    for (bytes, cause) in spoilt {
        let (opened, engine) = reopened("ticket.zip", &bytes);
        let problem = opened.unwrap_err();
        assert!(problem.starts_with("The case file ticket.zip ") && problem.contains(cause), "{problem}");
        assert_eq!(report(&engine), report(&mill()));
    }
}

#[test]
fn a_flipped_byte_costs_only_the_member_that_it_is_in() {
    let case = mill_case(&mill());
    let whole = case_file(&case, &[Input::from_memory("pods.yaml", PODS), big_archive()]);
    let flipped = |position: usize| {
        let mut bytes = whole.clone();
        bytes[position] ^= 0xff;
        reopened("ticket.zip", &bytes)
    };
    for position in [0, 100] {
        let (opened, engine) = flipped(position);
        assert!(opened.unwrap_err().contains("is damaged"));
        assert!(engine.analysis.find(POD).is_some());
    }
    let (opened, engine) = flipped(whole.len() / 2);
    assert_eq!(opened, Ok(case));
    assert!(engine.analysis.find(POD).is_some() && notes(&report(&engine)).contains("corrupt"));
}

#[test]
fn a_file_that_is_cut_short_keeps_its_notes_and_what_precedes_the_cut() {
    let case = mill_case(&mill());
    let whole = case_file(&case, &[big_archive()]);
    let (opened, engine) = reopened("ticket.zip", &whole[..whole.len() * 3 / 4]);
    assert_eq!(opened, Ok(case));
    assert!(!engine.analysis.dump.objects.is_empty() && notes(&report(&engine)).contains("truncated"));
    assert!(reopened("ticket.zip", &whole[..200]).0.unwrap_err().contains("is damaged"));
}

#[test]
fn a_pin_that_cannot_be_read_costs_no_other_and_is_written_back() {
    let bytes = with_case_json(|text| {
        let text = text.replace("\"kind\": \"object\"", "\"kind\": \"chart\", \"axis\": 3");
        text.replace("\"count\": 2", "\"count\": \"two\"")
            .replace("\"uncertainty_ms\": 0", "\"uncertainty_ms\": 9223372036854775807")
    });
    let (case, engine) = reopened("ticket.zip", &bytes);
    let case = case.unwrap();
    let unread = "Not placed: this version of dumpscope cannot read this pin.";
    assert_eq!(remarks(&engine, &case), [format!("object: {unread}"), format!("lines: {unread}")]);
    assert!(shown(&engine, &case)[6].1.quote.contains("blade is dull"));
    assert!(document::write(&case).unwrap().contains("\"axis\": 3"));
}

#[test]
fn the_command_line_reads_it_as_the_dump_that_it_holds() {
    let (status, out, errors) = run("report --format json -", &mill_case_file());
    assert_eq!((status, out.parse::<Json>().unwrap(), &*errors), (0, report(&mill()), ""));
    assert!(run("logs -", &mill_case_file()).1.contains("giving up"));

    let (status, _, errors) = run("report -", &with_case_json(|text| text.replace("\"version\": 1", "\"version\": 2")));
    assert!(status == 0 && errors.contains("newer version"), "{errors}");
    let (status, _, errors) = run("report -", &case_file(&Case::default(), &[]));
    assert!(status == 2 && errors.contains("saved without its dump"), "{errors}");
}
