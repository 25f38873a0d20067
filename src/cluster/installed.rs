//! The operators that the Operator Lifecycle Manager installs, each with the four objects that tell of it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Cluster;
use crate::kinds;
use crate::link::Object;
use crate::model::tree::Value;

/// Any part may be missing from the dump.
#[derive(Default)]
pub struct Installed<'a> {
    pub catalog: Option<&'a Object>,
    pub subscription: Option<&'a Object>,
    pub plan: Option<&'a Object>,
    /// The ClusterServiceVersion that is being installed, or else the one that is.
    pub version: Option<&'a Object>,
}

/// The ClusterServiceVersions that an InstallPlan installs.
pub fn planned_names(plan: &Object) -> impl Iterator<Item = &str> {
    plan.root().each("spec.clusterServiceVersionNames").map(Value::text)
}

/// The condition or the status that says why an InstallPlan failed, where it did.
pub fn plan_failure(plan: &Object) -> Option<Value<'_>> {
    let status = plan.at("status");
    let lookups = status.each("bundleLookups").flat_map(|lookup| lookup.each("conditions"));
    let failed_lookups = lookups.filter(|condition| condition.text_at("type") == "BundleLookupFailed");
    let mut reports = [plan.root().condition("Installed"), status].into_iter().chain(failed_lookups);
    let report = reports.find(|report| report.get("message").non_empty().is_some());
    (status.text_at("phase") == "Failed").then(|| report.unwrap_or(status))
}

/// It stands in every namespace that its operator watches.
fn is_copy(version: &Object) -> bool {
    version.at("status.reason").text() == "Copied" || version.at("metadata.labels").get("olm.copiedFrom").exists()
}

impl<'a> Cluster<'a> {
    /// One for each Subscription, and for each ClusterServiceVersion or failed InstallPlan that none accounts for.
    pub fn installed(&self) -> Vec<Installed<'a>> {
        let plans = self.objects(kinds::INSTALL_PLAN);
        let mut latest_plans = FxHashMap::default();
        let mut by_age = plans.clone();
        by_age.sort_by_key(|plan| self.dump.created(plan));
        for plan in by_age {
            latest_plans.extend(planned_names(plan).map(|name| ((&*plan.namespace, name), plan)));
        }
        let plan_for = |namespace: &str, name: &str| latest_plans.get(&(namespace, name)).copied();

        let mut rows = Vec::new();
        for subscription in self.objects(kinds::SUBSCRIPTION) {
            let (namespace, status) = (&*subscription.namespace, subscription.at("status"));
            let names = [status.text_at("currentCSV"), status.text_at("installedCSV")];
            let plan = status.at("installPlanRef.name").or(status.at("installplan.name")).non_empty();
            let source = ["spec.sourceNamespace", "spec.source"].map(|path| subscription.at(path).text());
            rows.push(Installed {
                catalog: self.named(kinds::CATALOG_SOURCE, source[0], source[1]),
                subscription: Some(subscription),
                plan: plan
                    .map_or(plan_for(namespace, names[0]), |plan| self.named(kinds::INSTALL_PLAN, namespace, plan)),
                version: names.iter().find_map(|name| self.named(kinds::CLUSTER_SERVICE_VERSION, namespace, name)),
            });
        }
        let shown: FxHashSet<_> = rows.iter().filter_map(|row| Some(row.version?.id)).collect();
        for version in self.objects(kinds::CLUSTER_SERVICE_VERSION) {
            if !shown.contains(&version.id) && !is_copy(version) {
                let plan = plan_for(&version.namespace, &version.name);
                rows.push(Installed { plan, version: Some(version), ..Installed::default() });
            }
        }
        let shown: FxHashSet<_> = rows.iter().filter_map(|row| Some(row.plan?.id)).collect();
        for plan in plans.into_iter().filter(|plan| plan_failure(plan).is_some() && !shown.contains(&plan.id)) {
            let is_latest =
                planned_names(plan).all(|name| plan_for(&plan.namespace, name).map(|own| own.id) == Some(plan.id));
            let is_left_behind =
                self.dump.owners(plan).any(|owner| owner.is(kinds::SUBSCRIPTION) && !owner.is_inferred());
            if is_latest && !is_left_behind {
                rows.push(Installed { plan: Some(plan), ..Installed::default() });
            }
        }
        rows
    }

    fn named(&self, kind: kinds::KindId, namespace: &str, name: &str) -> Option<&'a Object> {
        self.dump.find_named(kind, namespace, name).filter(|object| !object.is_inferred() && !object.former)
    }
}
