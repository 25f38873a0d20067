//! The findings of both dumps, by what became of them.

use super::{Shown, links, paging, part_id};
use crate::api::view::{Cell, ComparedFold, ComparedLine, ComparedPart, ComparedSection, MarkedField};
use crate::diagnose::Evidence;
use crate::model::health::Health;
use crate::model::words;
use crate::report::compare::{Era, Located, Outcome, marks};
use crate::screens::finding::{changed_field, proofs};

pub const OUTCOME: &str = "findings";
pub const FINDING: &str = "finding";
const FIRST_ROWS: usize = 20;

fn outcome_name(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::New => "new",
        Outcome::Resolved => "resolved",
        Outcome::OnlyBefore => "only-before",
        Outcome::Persisting => "persisting",
        Outcome::UnconfirmedBefore => "unconfirmed-before",
        Outcome::UnconfirmedAfter => "unconfirmed-after",
    }
}

fn outcome_named(name: &str) -> Option<Outcome> {
    Outcome::ALL.into_iter().find(|outcome| outcome_name(*outcome) == name)
}

pub fn section(shown: &Shown) -> Option<ComparedSection> {
    let mut folds = Vec::new();
    for outcome in Outcome::ALL {
        let count = shown.selection.findings(outcome).len();
        let is_news = matches!(outcome, Outcome::New | Outcome::Resolved | Outcome::OnlyBefore);
        if count > 0 {
            folds.push(ComparedFold {
                id: part_id(OUTCOME, outcome_name(outcome)),
                name: outcome.title(shown.selection.compared.kinship.relation).into(),
                text: words::grouped(count as u64).into(),
                content: if is_news { rows(shown, outcome_name(outcome), 0) } else { None },
                ..ComparedFold::default()
            });
        }
    }
    let content = ComparedPart { folds, ..ComparedPart::default() };
    (!content.folds.is_empty()).then(|| ComparedSection { title: "Findings".into(), remark: String::new(), content })
}

pub fn rows(shown: &Shown, name: &str, offset: usize) -> Option<ComparedPart> {
    let outcome = outcome_named(name)?;
    let analysis = shown.selection.dumps.of(outcome.era());
    let indexes = shown.selection.findings(outcome);
    let (indexes, part) = paging::page(&indexes, part_id(OUTCOME, name), offset, FIRST_ROWS);
    let fold = |index: &usize| {
        let finding = &analysis.findings[*index];
        let label = match outcome {
            Outcome::Resolved => Cell::of("resolved").with(Health::Recovered),
            _ => Cell::of(finding.label()).with(finding.health()),
        };
        let id = part_id(FINDING, &format!("{name}:{index}"));
        ComparedFold { id, label, name: finding.name(), text: finding.headline.clone(), content: None }
    };
    Some(ComparedPart { folds: indexes.iter().map(fold).collect(), capture: analysis.dump.captured(), ..part })
}

/// `which` is the outcome and the index.
pub fn grounds(shown: &Shown, which: &str) -> Option<ComparedPart> {
    let (outcome, index) = which.split_once(':')?;
    let (era, index) = (outcome_named(outcome)?.era(), index.parse::<usize>().ok()?);
    let analysis = shown.selection.dumps.of(era);
    let finding = analysis.findings.get(index)?;
    let subject = shown.object_link(analysis.dump[finding.subject].title(), Located { era, id: finding.subject });
    let mut lines = vec![ComparedLine { label: Cell::of("Subject"), link: subject, remark: String::new() }];
    lines.extend(finding.evidence.iter().filter_map(|evidence| evidence_line(shown, era, evidence)));
    let change = finding.change.iter().map(|change| changed_field(&change.field)).map(|(path, before, after)| {
        let [before, after] = marks::marked(&before, &after);
        MarkedField { name: links::plain(path), before, after }
    });
    Some(ComparedPart {
        prose: finding.details.clone(),
        fields: change.collect(),
        lines,
        finding: Some((shown.side(era), index)),
        capture: analysis.dump.captured(),
        ..ComparedPart::default()
    })
}

fn evidence_line(shown: &Shown, era: Era, evidence: &Evidence) -> Option<ComparedLine> {
    let analysis = shown.selection.dumps.of(era);
    let place = proofs::place(analysis, evidence)?;
    let remark = place.title.rsplit('/').next().unwrap_or_default().to_owned();
    Some(ComparedLine {
        label: Cell::of("Evidence"),
        link: shown.text_link(evidence.text(&analysis.dump), era, place),
        remark,
    })
}
