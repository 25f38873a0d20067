//! The parts of the Compare screen.

use dumpscope::api::protocol::Side;
use dumpscope::api::view::{ComparedPart, ComparisonQuery, PartName};
use dumpscope::report::compare::Dumps;
use dumpscope::screens::compare::Comparisons;

use super::edited;
use crate::harness::*;

#[test]
fn every_fold_opens_and_links_into_its_own_dump() {
    let (before, after) = (open(&demo()), open(&edited(|text| text.replace("app: whishlist", "app: wishlist"))));
    let dumps = Dumps { before: &before.analysis, after: &after.analysis };
    for (earlier, is_foreign) in [(Side::Open, false), (Side::Compared, true)] {
        let (comparisons, query) = (Comparisons::default(), ComparisonQuery { earlier, ..ComparisonQuery::default() });
        let part = |name: PartName| comparisons.part(dumps, &query, &name).unwrap_or_else(|| panic!("{name:?}"));
        let mut waiting: Vec<ComparedPart> =
            comparisons.page(dumps, &query).sections.into_iter().map(|own| own.content).collect();
        let (mut findings, mut resolved) = (0, None);
        while let Some(own) = waiting.pop() {
            findings += usize::from(own.finding.is_some());
            waiting.extend(own.more.map(|(_, name)| part(name)));
            for fold in own.folds {
                waiting.push(part(PartName { id: fold.id, offset: 0 }));
                resolved = resolved.or(waiting.last().filter(|_| fold.label.text == "resolved").cloned());
            }
        }
        assert_eq!(
            findings,
            column(&report(&before)["findings"], "state").iter().filter(|it| **it == "active").count()
        );
        let resolved = resolved.unwrap();
        assert_eq!(resolved.finding.unwrap().0, earlier);
        assert_eq!(resolved.lines[0].link.key.is_none(), is_foreign);
        assert_eq!(resolved.lines[1].link.place.as_ref().unwrap().file.starts_with("compared:"), is_foreign);
    }
}

#[test]
fn an_object_without_a_namespace_is_named_without_a_slash() {
    let node = |zone: &str| {
        let metadata = json!({ "name": "n1", "labels": { "zone": zone } });
        open(&[("x", json!({ "apiVersion": "v1", "kind": "Node", "metadata": metadata }).to_string())])
    };
    let (before, after) = (node("a"), node("b"));
    let dumps = Dumps { before: &before.analysis, after: &after.analysis };
    let name = PartName { id: "kind:Node".into(), offset: 0 };
    let rows = Comparisons::default().part(dumps, &ComparisonQuery::default(), &name).unwrap();
    assert_eq!((&*rows.folds[0].name, rows.folds[0].text.to_string()), ("n1", "zone a → b".into()));
}
