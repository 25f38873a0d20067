//! Everything that the panel shows about one object, event or file.

mod sections;

use std::collections::BTreeMap;

use super::list::files;
use crate::api::view::{Cell, Detail, PhaseView, Place, Section};
use crate::kinds;
use crate::link::{Event, Object, RecordId, Relation};
use crate::model::form::Form;
use crate::model::origin::Origin;
use crate::model::time::{MINUTE, Moment};
use crate::model::words;
use crate::query::{Analysis, Item};

const MOST_ROWS: usize = 300;

pub fn detail(analysis: &Analysis, key: &str) -> Option<Detail> {
    if let Some(index) = analysis.find_file(key) {
        return of_file(analysis, index);
    }
    Some(match analysis.find(key)? {
        Item::Object(id) => of_object(analysis, &analysis.dump[id]),
        Item::Event(id) => of_event(analysis, &analysis.dump[id]),
    })
}

fn origins<'a>(analysis: &Analysis, records: impl Iterator<Item = &'a RecordId>) -> Vec<Place> {
    records.take(50).map(|id| analysis.place(analysis.dump.record(*id).origin)).collect()
}

/// The form's limits, and the notes that the reader made inside the record.
fn caveats(analysis: &Analysis, id: RecordId) -> Vec<String> {
    let record = analysis.dump.record(id);
    let form = match record.form {
        Form::Rebuilt => "Rebuilt from text that had lost its line breaks.",
        Form::Described => "From `describe` text. A field that it does not print is unknown.",
        Form::Row if record.is_event() => "",
        Form::Row => "From a table's row. Most fields are unknown.",
        Form::Cut => "Its text was cut short, so its last fields may be missing.",
        Form::Whole | Form::Inferred => "",
    };
    let notes = analysis.dump.files[record.origin.file]
        .notes
        .iter()
        .filter(|note| note.at.is_some_and(|at| record.origin.range().contains(&at)));
    [form]
        .into_iter()
        .chain(notes.map(|note| note.text.as_str()).take(10))
        .filter(|text| !text.is_empty())
        .map(Into::into)
        .collect()
}

fn of_object(analysis: &Analysis, object: &Object) -> Detail {
    let dump = &analysis.dump;
    let mut caveats = object.records.first().map_or_else(Vec::new, |record| caveats(analysis, *record));
    if object.is_inferred() {
        let gone = if dump.is_absent(object) {
            " The dump's list of that kind lacks it, so it likely does not exist at capture."
        } else {
            ""
        };
        caveats.push(format!(
            "Inferred: other objects, events or logs name it, but the dump holds no record of it.{gone}"
        ));
    }
    caveats.extend(object.former.then(|| "An object of the same name has replaced it.".to_owned()));
    let concerns = |index: &usize| {
        analysis.findings[*index].subject == object.id || analysis.findings[*index].affected.contains(&object.id)
    };
    let pods = if object.is(kinds::POD) {
        vec![object]
    } else if object.kind.is_workload() {
        dump.pods_of(object)
    } else {
        Vec::new()
    };
    let events: Vec<&Event> = dump.events_of(object).rev().take(MOST_ROWS).collect();
    let row = |event: &&Event| {
        let reason = Cell {
            link: Some(analysis.key(Item::Event(event.id))),
            ..Cell::of(event.reason()).with(analysis.event_health(event))
        };
        let times = event.repeats("", "");
        vec![
            analysis.when_cell(event.last, event.file()),
            reason,
            Cell::of(times),
            Cell::of(words::shorten(event.message(), 2000)),
        ]
    };
    let family = pods.iter().copied().chain([object]).take(500);
    let moments: Vec<Moment> = family
        .flat_map(|member| dump.events_of(member))
        .flat_map(|event| [event.first, event.last])
        .flatten()
        .collect();
    let span = moments.iter().map(|moment| moment.earliest()).min().zip(moments.iter().map(|moment| moment.at).max());
    let mut logs = object.logs.clone();
    logs.sort_by_cached_key(|id| (dump.log(*id).1.origin.range().is_empty(), dump.log(*id).0.previous));
    Detail {
        kind: object.kind.name.to_string(),
        namespace: object.namespace.to_string(),
        name: object.display_name().into(),
        status: Cell::of(if object.is_inferred() { "inferred" } else { &object.status }).with(analysis.health(object)),
        caveats,
        findings: (0..analysis.findings.len())
            .filter(concerns)
            .take(20)
            .map(|index| analysis.finding_view(index))
            .collect(),
        sections: sections::of(analysis, object),
        events: Section {
            title: words::count(object.events.len(), "event"),
            columns: Vec::new(),
            rows: events.iter().map(row).collect(),
        },
        related: related(analysis, object),
        startup: pods
            .iter()
            .take(20)
            .map(|pod| (analysis.link(pod), startup(analysis, pod)))
            .filter(|(_, phases)| !phases.is_empty())
            .collect(),
        logs: logs.into_iter().map(|id| analysis.log_place(id)).collect(),
        moments: events
            .iter()
            .take(50)
            .filter_map(|event| {
                Some((event.reason().into(), analysis.when(event.last.filter(|last| last.is_dated())?, event.file())))
            })
            .collect(),
        origins: if object.is_inferred() {
            dump.origin(object).map(|origin| analysis.place(origin)).into_iter().collect()
        } else {
            origins(analysis, object.records.iter())
        },
        has_yaml: !object.is_inferred(),
        has_secret: object.records.iter().any(|record| dump.record(*record).secret.is_some()),
        span: span.map(|(start, end)| {
            (start - ((end - start) / 20).max(MINUTE / 6), end + ((end - start) / 20).max(MINUTE / 6))
        }),
    }
}

fn startup(analysis: &Analysis, pod: &Object) -> Vec<PhaseView> {
    let phases = analysis.dump.startup(pod);
    let zero = phases.iter().map(|phase| phase.start).min().unwrap_or(0);
    phases
        .iter()
        .map(|it| PhaseView {
            step: it.step.name().into(),
            start: it.start - zero,
            length: it.length,
            uncertain: it.slack > 0,
            detail: it.detail.into(),
        })
        .collect()
}

fn related(analysis: &Analysis, object: &Object) -> Vec<Section> {
    let dump = &analysis.dump;
    let mut groups = BTreeMap::<(Relation, bool), Vec<(&Object, bool)>>::new();
    let all = object.links.iter().map(|link| (link, false)).chain(object.backlinks.iter().map(|link| (link, true)));
    all.for_each(|(link, back)| {
        groups.entry((link.relation, back)).or_default().push((&dump[link.other], link.inferred))
    });
    groups
        .entry((Relation::OwnedBy, false))
        .or_default()
        .extend(dump.owners(object).skip(1).map(|owner| (owner, owner.is_inferred())));
    let grandchildren = dump.pods_of(object).into_iter().filter(|pod| pod.owner() != Some(object.id));
    groups.entry((Relation::OwnedBy, true)).or_default().extend(grandchildren.map(|pod| (pod, false)));
    let section = |((relation, back), mut members): ((Relation, bool), Vec<(&Object, bool)>)| {
        if back || relation != Relation::OwnedBy {
            members.sort_by_cached_key(|(member, _)| {
                (
                    std::cmp::Reverse(analysis.health(member).is_bad()),
                    member.is_inferred(),
                    &member.kind.name,
                    &member.name,
                )
            });
        }
        let row = |(member, inferred): &(&Object, bool)| {
            let note = if member.is_inferred() { "not in this dump" } else { &member.status };
            let namespace = Cell::of(if member.namespace == object.namespace { "" } else { &member.namespace });
            vec![
                analysis.titled_link(member),
                namespace,
                Cell::of(format!("{note}{}", if *inferred { " (link inferred)" } else { "" })),
            ]
        };
        let phrase = if back { relation.phrases().1 } else { relation.phrases().0 };
        let title = if members.len() > 1 { format!("{phrase} ({})", members.len()) } else { phrase.into() };
        Section { title, columns: Vec::new(), rows: members.iter().take(MOST_ROWS).map(row).collect() }
    };
    groups.into_iter().filter(|(_, members)| !members.is_empty()).map(section).collect()
}

fn of_event(analysis: &Analysis, event: &Event) -> Detail {
    let about = &analysis.dump[event.about];
    let facts = [
        ("About", analysis.titled_link(about)),
        ("Message", Cell::of(event.message())),
        ("Container", Cell::of(event.container().unwrap_or(""))),
        ("Count", Cell::of(event.count.map(|count| count.to_string()).unwrap_or_default())),
        ("First seen", analysis.when_cell(event.first, event.file())),
        ("Last seen", analysis.when_cell(event.last, event.file())),
        ("Age as printed", Cell::of(event.printed_age().unwrap_or(""))),
        ("Source", Cell::of(event.source())),
    ];
    Detail {
        kind: "Event".into(),
        namespace: about.namespace.to_string(),
        name: event.reason().into(),
        status: Cell::of(event.event_type()).with(analysis.event_health(event)),
        caveats: caveats(analysis, event.record),
        findings: analysis
            .findings
            .iter()
            .position(|finding| finding.events.contains(&event.id))
            .map(|index| analysis.finding_view(index))
            .into_iter()
            .collect(),
        sections: vec![sections::facts("", facts)],
        origins: origins(analysis, [&event.record].into_iter().chain(&event.others)),
        has_yaml: true,
        span: event.last.map(|last| (event.first.unwrap_or(last).earliest() - MINUTE, last.at + MINUTE)),
        ..Detail::default()
    }
}

fn of_file(analysis: &Analysis, index: usize) -> Option<Detail> {
    let file = analysis.dump.files.get(index)?;
    let mut kinds = BTreeMap::<&str, usize>::new();
    file.records.iter().for_each(|record| *kinds.entry(&record.kind.name).or_default() += 1);
    let facts = [
        ("Path", Cell::of(&file.path)),
        ("Format", Cell::of(file.format())),
        ("Size", Cell::of(file.length.map(words::bytes).unwrap_or_default())),
        (
            "Objects",
            Cell::of(kinds.iter().map(|(kind, count)| format!("{count} {kind}")).collect::<Vec<_>>().join(", ")),
        ),
    ];
    let notes = Section {
        title: "Notes".into(),
        columns: Vec::new(),
        rows: file.notes.iter().map(|note| vec![Cell::of(&note.text)]).collect(),
    };
    let whole = file.length.map(|end| Place {
        is_log: file.records.is_empty() && file.logs.len() == 1,
        ..analysis.place(Origin { file: index, start: 0, end })
    });
    let at = |title: String, focus: (u64, u64)| Some(Place { title, focus: Some(focus), ..whole.clone()? });
    let noted =
        file.notes.iter().filter_map(|note| at(words::shorten(&note.text, 90), note.at.map(|at| (at, at + 1))?));
    let unread = file.unread.iter().zip(1..).take(200).filter_map(|(range, number)| {
        at(format!("Not understood: stretch {number} of {}", file.unread.len()), (range.start, range.end))
    });
    Some(Detail {
        kind: "File".into(),
        name: file.path.rsplit('/').next().unwrap_or("").into(),
        status: Cell::of(file.status.name()).with(files::health(file.status)),
        sections: [sections::facts("", facts), notes].into_iter().filter(|section| !section.rows.is_empty()).collect(),
        origins: whole
            .clone()
            .map(|whole| Place { title: "Whole file".into(), ..whole })
            .into_iter()
            .chain(unread)
            .chain(noted)
            .collect(),
        has_secret: !file.sensitive.is_empty() || file.records.iter().any(|record| record.secret.is_some()),
        ..Detail::default()
    })
}
