//! Which fields of an object are worth comparing, and which of their values may be shown.

use serde_json::{Map, Value as Json, json};

use crate::api::choices::Noise;
use crate::kinds;
use crate::link::{Dump, Object};
use crate::model::difference::{self, Difference};
use crate::model::form::{Form, PRINTED};
use crate::model::time;
use crate::model::tree::Tree;
use crate::privacy::secrets;

/// Fields that change by themselves. So does any field that holds a time.
const NOISE: [&str; 10] = [
    "resourceVersion",
    "uid",
    "selfLink",
    "generation",
    "observedGeneration",
    "containerID",
    "kubectl.kubernetes.io/last-applied-configuration",
    "control-plane.alpha.kubernetes.io/leader",
    "controller-uid",
    "batch.kubernetes.io/controller-uid",
];
/// Fields that a cluster assigns, which differ between two creations of the same thing.
const ASSIGNED: [&str; 24] = [
    "nodeName",
    "podIP",
    "podIPs",
    "hostIP",
    "hostIPs",
    "clusterIP",
    "clusterIPs",
    "nodePort",
    "ip",
    "addresses",
    "targetRef",
    "zone",
    "generateName",
    "ownerReferences",
    "volumeName",
    "matchFields",
    "machineID",
    "systemUUID",
    "bootID",
    "k8s.ovn.org/pod-networks",
    "k8s.v1.cni.cncf.io/network-status",
    "k8s.v1.cni.cncf.io/networks-status",
    "job-name",
    "batch.kubernetes.io/job-name",
];
/// Fields that `describe` or a table prints cut short, split up or in other words.
const RESHAPED: [&str; 10] =
    ["annotations", "args", "command", "data", "message", "value", "apiVersion", "subsets", "endpoints", "tolerations"];
/// Fields whose keys are the user's own, and so no noise, whatever their names.
const USER_DATA: [&str; 3] = ["data", "stringData", "binaryData"];
/// The volume of a pod's service account token, whose name goes on with a random suffix.
const TOKEN_VOLUME: &str = "kube-api-access";

/// OpenShift's counters of API calls, which never stand still.
pub const REQUEST_COUNT: &str = "APIRequestCount";

/// A table's row has little else to compare, so these columns stand in as fields.
pub const COLUMNS: [&str; 3] = [STATUS, READY, RESTARTS];
const STATUS: &str = "STATUS";
const READY: &str = "READY";
const RESTARTS: &str = "RESTARTS";

pub fn changed(before: &Dump, old: &Object, after: &Dump, new: &Object, noise: Noise) -> Vec<Difference> {
    if noise == Noise::Hidden && &*new.kind.name == REQUEST_COUNT {
        return Vec::new();
    }
    let sieve = Sieve { old, new, noise };
    let (old_secret, new_secret) = (secret_tree(before, old), secret_tree(after, new));
    let old_fields = sieve.fields(old, old_secret.unwrap_or(&old.tree));
    let new_fields = sieve.fields(new, new_secret.unwrap_or(&new.tree));
    let mut found = difference::between(&old_fields, &new_fields, [old.form, new.form]);
    if old_secret.is_some() || new_secret.is_some() {
        for difference in &mut found {
            hide_values(difference);
        }
    }
    found
}

fn secret_tree<'a>(dump: &'a Dump, object: &Object) -> Option<&'a Tree> {
    dump.record(*object.records.first()?).secret.as_deref()
}

/// That a Secret's value changed is told, but never the value.
fn hide_values(difference: &mut Difference) {
    if difference.path.starts_with(&["metadata", "labels"]) || difference.path.starts_with(&["status"]) {
        return;
    }
    for value in [&mut difference.before, &mut difference.after] {
        if !value.is_null() {
            *value = secrets::HIDDEN.into();
        }
    }
}

/// Takes out of two records what would differ without a change.
struct Sieve<'a> {
    old: &'a Object,
    new: &'a Object,
    noise: Noise,
}

impl Sieve<'_> {
    fn fields(&self, object: &Object, tree: &Tree) -> Json {
        let mut json = tree.root().to_json();
        self.sift(&mut json);
        if let Json::Object(fields) = &mut json {
            fields.remove("kind");
            fields.remove("apiVersion");
            if let Some(Json::Object(metadata)) = fields.get_mut("metadata") {
                metadata.remove("name");
            }
            if self.has_row() {
                add_columns(fields, object);
            }
        }
        json
    }

    fn sift(&self, json: &mut Json) {
        match json {
            Json::Object(entries) => {
                entries.retain(|key, value| !self.drops_key(key) && !self.drops_value(value));
                for (key, value) in entries {
                    if !USER_DATA.contains(&key.as_str()) {
                        self.sift(value);
                    }
                }
            }
            Json::Array(items) => {
                for item in items {
                    self.sift(item);
                }
            }
            Json::String(text) if self.noise == Noise::Hidden && is_token_volume(text) => *text = TOKEN_VOLUME.into(),
            _ => {}
        }
    }

    fn drops_key(&self, key: &str) -> bool {
        // A table prints a node as NotReady for both False and Unknown.
        let is_blurred = key == "conditions" && self.has_row() && self.new.is(kinds::NODE);
        let is_reshaped = self.has_two_shapes() && RESHAPED.contains(&key);
        matches!(key, PRINTED | "managedFields")
            || is_blurred
            || is_reshaped
            || (self.noise == Noise::Hidden && self.is_noise(key))
    }

    fn drops_value(&self, value: &Json) -> bool {
        value.is_null() || (self.noise == Noise::Hidden && value.as_str().and_then(time::parse).is_some())
    }

    fn is_noise(&self, key: &str) -> bool {
        let is_assigned = || ASSIGNED.contains(&key) || (key == "message" && self.new.is(kinds::POD));
        NOISE.contains(&key) || (self.is_created_twice() && is_assigned())
    }

    fn is_created_twice(&self) -> bool {
        let has_uids = !self.old.uid.is_empty() && !self.new.uid.is_empty();
        self.old.name != self.new.name || (has_uids && self.old.uid != self.new.uid)
    }

    fn poorer_form(&self) -> Form {
        self.old.form.min(self.new.form)
    }

    fn has_row(&self) -> bool {
        self.poorer_form() == Form::Row
    }

    fn has_two_shapes(&self) -> bool {
        self.old.form != self.new.form && !self.poorer_form().is_complete()
    }
}

fn is_token_volume(name: &str) -> bool {
    name.strip_prefix(TOKEN_VOLUME).is_some_and(|suffix| suffix.starts_with('-'))
}

fn add_columns(fields: &mut Map<String, Json>, object: &Object) {
    if object.is(kinds::NODE) {
        fields.insert(STATUS.into(), json!(object.status));
    }
    if let Some(summary) = &object.summary {
        fields.insert(STATUS.into(), json!(summary.status));
        fields.insert(READY.into(), json!(summary.ready_text()));
        fields.insert(RESTARTS.into(), json!(summary.known_restarts()));
    }
}
