//! OpenShift and its Operator Lifecycle Manager.

use crate::kinds::description::Description;
use crate::kinds::reference::{Reference, Relation};
use crate::kinds::{CLUSTER_SERVICE_VERSION, DEPLOYMENT};
use crate::model::tree::Value;

pub const FAMILY: &[Description] = &[
    Description { short_names: &["is"], ..Description::namespaced("image.openshift.io/v1", "ImageStream") },
    Description { short_names: &["bc"], ..Description::namespaced("build.openshift.io/v1", "BuildConfig") },
    Description { short_names: &["co"], ..Description::cluster_wide("config.openshift.io/v1", "ClusterOperator") },
    Description::cluster_wide("config.openshift.io/v1", "ClusterVersion"),
    Description {
        short_names: &["mcp"],
        ..Description::cluster_wide("machineconfiguration.openshift.io/v1", "MachineConfigPool")
    },
    Description {
        short_names: &["mc"],
        ..Description::cluster_wide("machineconfiguration.openshift.io/v1", "MachineConfig")
    },
    Description {
        short_names: &["csv"],
        references: of_service_version,
        ..Description::namespaced("operators.coreos.com/v1alpha1", "ClusterServiceVersion")
    },
    Description {
        short_names: &["catsrc"],
        ..Description::namespaced("operators.coreos.com/v1alpha1", "CatalogSource")
    },
    Description::namespaced("operators.coreos.com/v1alpha1", "InstallPlan"),
    Description {
        references: of_subscription,
        ..Description::namespaced("operators.coreos.com/v1alpha1", "Subscription")
    },
];

fn of_service_version(version: Value<'_>) -> Vec<Reference<'_>> {
    // A copy stands in every namespace that the operator watches, and installs nothing there.
    if version.text_at("status.reason") == "Copied" {
        return Vec::new();
    }
    let deployments = version.each("spec.install.spec.deployments");
    deployments.map(|deployment| Reference::new(Relation::Installs, DEPLOYMENT, deployment.text_at("name"))).collect()
}

fn of_subscription(subscription: Value<'_>) -> Vec<Reference<'_>> {
    vec![Reference::new(Relation::Installs, CLUSTER_SERVICE_VERSION, subscription.text_at("status.installedCSV"))]
}
