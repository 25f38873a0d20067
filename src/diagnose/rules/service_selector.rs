use rustc_hash::FxHashMap;

use super::prelude::*;
use crate::diagnose::templates::Templates;

pub const RULE: Rule = Rule {
    name: "service-selector",
    explanation: "A service's selector matches no pod in a complete list of its namespace, and no workload's template either. The pod \
        whose labels come nearest is named. With neither such a pod nor a route that needs the service, it is `info`.",
    causes: &[],
    symptom: false,
    check,
};

/// The labels that a pod has where the selector asks for one that it lacks, if all others match.
fn nearly(service: &Object, pod: &Object) -> Option<String> {
    let (selector, labels) = (service.at("spec.selector"), pod.at("metadata.labels"));
    let mut wrong = selector.children().filter(|wanted| labels.get(wanted.key()).text() != wanted.text());
    let wanted = wrong.next().filter(|_| wrong.next().is_none())?;
    let own = labels.get(wanted.key());
    let other_key = labels
        .children()
        .find(|label| label.text() == wanted.text() && selector.get(label.key()).text() != label.text());
    let alike = own
        .non_empty()
        .is_some_and(|value| near_miss(wanted.text(), [value].into_iter()).is_some() || value == &*service.name);
    // Pods that another service already reaches are rarely the ones meant, unless the labels are nearly the same.
    let orphaned = pod.linked_from(Relation::Selects).next().is_none()
        && (selector.children().count() > 1 || pod::name_stem(&pod.name).starts_with(&*service.name));
    match other_key.or(own.exists().then_some(own)) {
        Some(label) if alike || other_key.is_some() || orphaned => {
            Some(format!("has {}={}", label.key(), label.text()))
        }
        None if orphaned => Some(format!("lacks the label {}", wanted.key())),
        _ => None,
    }
}

fn check(case: &mut Case) {
    let dump = case.dump;
    let templates = Templates::new(dump);
    let mut pods = FxHashMap::<&str, Vec<&Object>>::default();
    dump.stated(kinds::POD).for_each(|pod| pods.entry(&pod.namespace).or_default().push(pod));
    for service in dump
        .stated(kinds::SERVICE)
        .filter(|service| !service.at("spec.selector").is_empty() && service.at("spec.type").text() != "ExternalName")
    {
        if case.is_explained(service)
            || dump.selected(service).is_none_or(|pods| !pods.is_empty())
            || templates.behind(service).is_some()
        {
            continue;
        }
        let neighbours = pods.get(&*service.namespace).into_iter().flatten().take(5000);
        let meant = neighbours
            .filter_map(|pod| Some((*pod, nearly(service, pod)?)))
            .min_by_key(|(pod, _)| !pod.name.starts_with(&*service.name));
        let selector = service.at("spec.selector").pairs().join(",");
        let confirmed = dump.backends(service).is_some();
        let hint = meant
            .as_ref()
            .map_or(String::new(), |(pod, labels)| format!(" Pod {} {labels}, and was likely meant.", pod.name));
        let summary = format!(
            "{} {}reaches no pod: none has the labels {selector}.{hint}",
            service.title(),
            if confirmed { "" } else { "likely " }
        );
        let severity = match (meant.is_some(), service.linked_from(Relation::RoutesTo).next().is_some()) {
            (true, _) if confirmed => Severity::Critical,
            (false, false) => Severity::Info,
            _ => Severity::Warning,
        };
        let evidence = [
            Evidence::of_object(dump, service, "elector:", &format!("it selects {selector}")),
            meant.and_then(|(pod, labels)| Evidence::of_object(dump, pod, "abels:", &format!("it {labels}"))),
        ];
        let next = [command::kubectl(&service.namespace, "get pods --show-labels", &[]), command::describe(service)];
        case.report(
            Draft::new(Trouble::seen(service), summary)
                .severity(severity)
                .evidence(evidence.into_iter().flatten())
                .next(next),
        );
    }
}
