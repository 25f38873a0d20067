//! The label and field selectors of a list.

use super::entry::Entry;
use super::resource::Resource;
use super::{Api, Refusal, Request, Target, events};
use crate::kinds::{self, KindId};
use crate::model::form::Form;
use crate::model::pattern::{groups, pattern};
use crate::model::selector::Selector;
use crate::model::tree::Value;

const ON_EVERY_KIND: [&str; 2] = ["metadata.name", "metadata.namespace"];

/// By the table in Kubernetes' documentation of field selectors.
const SELECTABLE: [(KindId, &str); 10] = [
    (
        kinds::POD,
        "spec.nodeName spec.restartPolicy spec.schedulerName spec.serviceAccountName spec.hostNetwork status.phase \
         status.podIP status.nominatedNodeName",
    ),
    (
        kinds::EVENT,
        "involvedObject.kind involvedObject.namespace involvedObject.name involvedObject.uid involvedObject.apiVersion \
         involvedObject.resourceVersion involvedObject.fieldPath reason reportingComponent source type",
    ),
    (kinds::SECRET, "type"),
    (kinds::SERVICE, "spec.clusterIP spec.type"),
    (kinds::NAMESPACE, "status.phase"),
    (kinds::REPLICA_SET, "status.replicas"),
    (kinds::REPLICATION_CONTROLLER, "status.replicas"),
    (kinds::JOB, "status.successful"),
    (kinds::NODE, "spec.unschedulable"),
    (kinds::CERTIFICATE_SIGNING_REQUEST, "spec.signerName"),
];

/// What a field that is not set counts as, where that is not empty.
const UNSET_VALUES: [(&str, &str); 4] = [
    ("spec.hostNetwork", "false"),
    ("spec.unschedulable", "false"),
    ("status.replicas", "0"),
    ("status.successful", "0"),
];

struct FieldTest {
    label: String,
    value: String,
    wants_equal: bool,
}

pub struct Selection {
    labels: Option<Selector>,
    fields: Vec<FieldTest>,
}

impl Selection {
    pub fn parse(api: &Api, target: &Target, request: &Request) -> Result<Self, Refusal> {
        let mut fields = Vec::new();
        for (label, value) in [("metadata.namespace", target.namespace), ("metadata.name", target.name)] {
            fields.extend(value.map(|value| FieldTest { label: label.into(), value: value.into(), wants_equal: true }));
        }
        for term in pattern!(r"(?:[^,\\]|\\.)+").find_iter(request.text("fieldSelector")) {
            fields.push(FieldTest::parse(api, &target.resource, term.as_str())?);
        }
        let labels = match request.text("labelSelector").trim() {
            "" => None,
            text => Some(
                Selector::parse(&pattern!(r"\s*([,=!<>])\s*").replace_all(text, "$1"))
                    .ok_or_else(|| Refusal::bad_request(format!("unable to parse the label selector {text:?}")))?,
            ),
        };
        Ok(Self { labels, fields })
    }

    /// `None` where the form of the entry does not carry what is asked of it.
    pub fn takes(&self, entry: &Entry) -> Option<bool> {
        let labels = entry.root().at("metadata.labels");
        let by_labels = self
            .labels
            .iter()
            .map(|selector| (labels.exists() || entry.form.is_complete()).then(|| selector.matches(labels)));
        let mut is_sure = true;
        for verdict in self.fields.iter().map(|test| test.holds(entry)).chain(by_labels) {
            if verdict == Some(false) {
                return verdict;
            }
            is_sure &= verdict.is_some();
        }
        is_sure.then_some(true)
    }
}

impl FieldTest {
    fn parse(api: &Api, resource: &Resource, term: &str) -> Result<Self, Refusal> {
        let Some([label, operator, value]) = groups(pattern!(r"^([^=!]+)(!=|==|=)(.*)$"), term) else {
            return Err(Refusal::bad_request(format!("invalid field selector: can't understand {term:?}")));
        };
        let own_label = if resource.group == events::GROUP { events::old_path(label) } else { label.into() };
        if !is_selectable(api, resource, &own_label) {
            return Err(Refusal::bad_request(format!("field label not supported: {label}")));
        }
        let value = pattern!(r"\\(.)").replace_all(value, "$1").into();
        Ok(Self { label: own_label, value, wants_equal: operator != "!=" })
    }

    fn holds(&self, entry: &Entry) -> Option<bool> {
        let root = entry.root();
        let field = match self.label.as_str() {
            "status.successful" => root.at("status.succeeded"),
            "source" => root.at("source.component").or(root.get("reportingComponent")),
            path => root.at(path),
        };
        let is_identity = self.label.starts_with("metadata.") || self.label.starts_with("involvedObject.");
        if !field.exists() && !is_identity && entry.form < Form::Described {
            return None;
        }
        let unset = UNSET_VALUES.iter().find(|(label, _)| *label == self.label).map_or("", |(_, value)| value);
        Some((field.non_empty().unwrap_or(unset) == self.value) == self.wants_equal)
    }
}

fn is_selectable(api: &Api, resource: &Resource, label: &str) -> bool {
    let mut built_in =
        SELECTABLE.iter().filter(|(kind, _)| resource.kind.is(*kind)).flat_map(|(_, labels)| labels.split(' '));
    let is_defined = || {
        let definition =
            api.engine.analysis.definition_of(&resource.kind).map_or(Value::default(), |found| found.root());
        let mut fields = definition.each("spec.versions").flat_map(|version| version.each("selectableFields"));
        fields.any(|field| field.text_at("jsonPath").strip_prefix('.') == Some(label))
    };
    ON_EVERY_KIND.contains(&label) || built_in.any(|known| known == label) || is_defined()
}
