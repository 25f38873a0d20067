//! What `kubectl get` would print of a dump's objects.

use super::{Analysis, Item};
use crate::kinds::columns::{self, Column, Subject};
use crate::kinds::{self, Kind};
use crate::link::{Dump, Object, Relation};
use crate::model::time::Moment;
use crate::model::tree::Value;

impl Analysis {
    /// The CustomResourceDefinition of a kind. One that a table names without its group is found by its name alone.
    pub fn definition_of(&self, kind: &Kind) -> Option<&Object> {
        let group = kind.group();
        self.dump.stated(kinds::CUSTOM_RESOURCE_DEFINITION).find(|definition| {
            definition.at("spec.names.kind").text().eq_ignore_ascii_case(&kind.name)
                && (definition.at("spec.group").text() == group || (group.is_empty() && !kind.is_known()))
        })
    }

    pub fn kubectl_columns(&self, kind: &Kind) -> Vec<Column> {
        let definition = self.definition_of(kind).map_or(Value::default(), Object::root);
        let example = self.dump.stated(kind.id()).next().map_or(Value::default(), Object::root);
        columns::of(kind, definition, example)
    }

    pub fn kubectl_subject(&self, item: Item) -> Subject<'_> {
        let dump = &self.dump;
        let now =
            |file: usize| dump.clocks.get(file)?.capture.filter(|capture| capture.is_dated()).map(Moment::earliest);
        match item {
            Item::Object(id) => {
                let object = &dump[id];
                let counts_pods =
                    !object.form.is_complete() && object.kind.is_workload() && dump.covers(kinds::POD, object);
                Subject {
                    summary: object.summary.as_ref(),
                    age: dump.age(object),
                    ready_pods: counts_pods.then(|| ready_pods(dump, object)).flatten(),
                    now: now(object.file),
                    ..Subject::bare(object.root(), object.form)
                }
            }
            Item::Event(id) => {
                let event = &dump[id];
                let ago = |moment: Option<Moment>| Some(dump.ago(moment?, event.file()));
                let (age, first_age) = (ago(event.last), ago(event.first));
                let form = dump.record(event.record).form;
                Subject { age, first_age, now: now(event.file()), ..Subject::bare(event.root(), form) }
            }
        }
    }
}

/// Of its own pods and those of its ReplicaSets. `None` where a pod does not tell, or the dump links none to it.
fn ready_pods(dump: &Dump, workload: &Object) -> Option<i64> {
    let owned = |owner: &Object| owner.linked_from(Relation::OwnedBy).map(|id| &dump[id]).collect::<Vec<_>>();
    let mut members = owned(workload);
    members.extend(members.clone().into_iter().flat_map(owned));
    members.retain(|member| member.is(kinds::POD) && !member.is_inferred() && !member.former);
    let readiness =
        |pod: &&Object| pod.known("status.conditions").map(|_| pod.root().condition("Ready").get("status").is_true());
    let ready: Vec<bool> = members.iter().map(readiness).collect::<Option<_>>()?;
    let is_scaled_down = workload.at("status.replicas").integer() == Some(0);
    (!ready.is_empty() || is_scaled_down).then(|| ready.into_iter().map(i64::from).sum())
}
