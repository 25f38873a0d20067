use crate::diagnose::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "api-service-unavailable",
    explanation: "An aggregated API does not answer. Autoscalers that need its metrics, and namespaces that cannot be \
        deleted without it, are part of this finding. Where its server has a finding, all of this is part of that one.",
    causes: &[],
    role: Role::Root,
    claims: no_signs,
    check,
};

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut drafts = Vec::new();
    for api in dump.stated(kinds::API_SERVICE) {
        let available = api.root().condition("Available");
        if !available.get("status").is_false() {
            continue;
        }
        let backend = api.at("spec.service");
        let service = dump.find_named(kinds::SERVICE, backend.text_at("namespace"), backend.text_at("name"));
        let reason = wording::in_brackets(available.get("reason").non_empty());
        let draft = Draft::new(Trouble::seen(api), format!("{} is not available{reason}", api.title()))
            .details(quoted(available.text_at("message")))
            .victims(undeletable_namespaces(dump, api).map(Trouble::seen))
            .since(available.get("lastTransitionTime").time().map(Moment::exact))
            .evidence([Evidence::field(api, available.get("status"), "Available is False")])
            .caused_by(service);
        drafts.push(draft.next([command::describe(api), service.and_then(command::describe)]));
    }
    drafts
}

/// The namespace controller deletes nothing while it cannot list every API.
fn undeletable_namespaces<'a>(dump: &'a Dump, api: &Object) -> impl Iterator<Item = &'a Object> {
    // An APIService is named `version.group`.
    let group_version = api.name.split_once('.').map(|(version, group)| format!(" {group}/{version}"));
    dump.stated(kinds::NAMESPACE).filter(move |namespace| {
        let failure = namespace.root().condition("NamespaceDeletionDiscoveryFailure");
        failure.get("status").is_true()
            && group_version.as_ref().is_some_and(|name| failure.text_at("message").contains(name))
    })
}
