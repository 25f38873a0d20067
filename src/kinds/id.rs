//! An id for every API group and kind, and names for those that code asks for.

/// Equal for one group and kind, whatever the version, in every dump. It is a hash, so that a constant can be one.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct KindId(u64);

/// The constants of the 64-bit FNV-1a hash.
const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0100_0000_01b3;

impl KindId {
    pub const fn of(group: &str, name: &str) -> Self {
        Self(FNV_OFFSET).mix(group).mix("/").mix(name)
    }

    const fn mix(mut self, text: &str) -> Self {
        let mut rest = text.as_bytes();
        while let [byte, after @ ..] = rest {
            self.0 = (self.0 ^ *byte as u64).wrapping_mul(FNV_PRIME);
            rest = after;
        }
        self
    }
}

pub const EVENT: KindId = KindId::of("", "Event");
pub const NODE: KindId = KindId::of("", "Node");
pub const NAMESPACE: KindId = KindId::of("", "Namespace");
pub const COMPONENT_STATUS: KindId = KindId::of("", "ComponentStatus");
pub const LEASE: KindId = KindId::of("coordination.k8s.io", "Lease");
pub const PRIORITY_CLASS: KindId = KindId::of("scheduling.k8s.io", "PriorityClass");
pub const RUNTIME_CLASS: KindId = KindId::of("node.k8s.io", "RuntimeClass");
pub const CUSTOM_RESOURCE_DEFINITION: KindId = KindId::of("apiextensions.k8s.io", "CustomResourceDefinition");
pub const API_SERVICE: KindId = KindId::of("apiregistration.k8s.io", "APIService");
pub const CONFIG_MAP: KindId = KindId::of("", "ConfigMap");
pub const SECRET: KindId = KindId::of("", "Secret");
pub const SERVICE_ACCOUNT: KindId = KindId::of("", "ServiceAccount");
pub const SERVICE: KindId = KindId::of("", "Service");
pub const ENDPOINTS: KindId = KindId::of("", "Endpoints");
pub const ENDPOINT_SLICE: KindId = KindId::of("discovery.k8s.io", "EndpointSlice");
pub const INGRESS: KindId = KindId::of("networking.k8s.io", "Ingress");
pub const INGRESS_CLASS: KindId = KindId::of("networking.k8s.io", "IngressClass");
pub const NETWORK_POLICY: KindId = KindId::of("networking.k8s.io", "NetworkPolicy");
pub const ROUTE: KindId = KindId::of("route.openshift.io", "Route");
pub const HTTP_ROUTE: KindId = KindId::of("gateway.networking.k8s.io", "HTTPRoute");
pub const IMAGE_STREAM: KindId = KindId::of("image.openshift.io", "ImageStream");
pub const BUILD_CONFIG: KindId = KindId::of("build.openshift.io", "BuildConfig");
pub const CLUSTER_OPERATOR: KindId = KindId::of("config.openshift.io", "ClusterOperator");
pub const CLUSTER_VERSION: KindId = KindId::of("config.openshift.io", "ClusterVersion");
pub const INFRASTRUCTURE: KindId = KindId::of("config.openshift.io", "Infrastructure");
pub const NETWORK: KindId = KindId::of("config.openshift.io", "Network");
pub const MACHINE_CONFIG_POOL: KindId = KindId::of("machineconfiguration.openshift.io", "MachineConfigPool");
pub const CLUSTER_SERVICE_VERSION: KindId = KindId::of("operators.coreos.com", "ClusterServiceVersion");
pub const CATALOG_SOURCE: KindId = KindId::of("operators.coreos.com", "CatalogSource");
pub const INSTALL_PLAN: KindId = KindId::of("operators.coreos.com", "InstallPlan");
pub const SUBSCRIPTION: KindId = KindId::of("operators.coreos.com", "Subscription");
pub const RESOURCE_QUOTA: KindId = KindId::of("", "ResourceQuota");
pub const LIMIT_RANGE: KindId = KindId::of("", "LimitRange");
pub const POD_DISRUPTION_BUDGET: KindId = KindId::of("policy", "PodDisruptionBudget");
pub const ROLE: KindId = KindId::of("rbac.authorization.k8s.io", "Role");
pub const ROLE_BINDING: KindId = KindId::of("rbac.authorization.k8s.io", "RoleBinding");
pub const CLUSTER_ROLE: KindId = KindId::of("rbac.authorization.k8s.io", "ClusterRole");
pub const CLUSTER_ROLE_BINDING: KindId = KindId::of("rbac.authorization.k8s.io", "ClusterRoleBinding");
pub const CERTIFICATE_SIGNING_REQUEST: KindId = KindId::of("certificates.k8s.io", "CertificateSigningRequest");
pub const MUTATING_WEBHOOK_CONFIGURATION: KindId =
    KindId::of("admissionregistration.k8s.io", "MutatingWebhookConfiguration");
pub const VALIDATING_WEBHOOK_CONFIGURATION: KindId =
    KindId::of("admissionregistration.k8s.io", "ValidatingWebhookConfiguration");
pub const VALIDATING_ADMISSION_POLICY: KindId = KindId::of("admissionregistration.k8s.io", "ValidatingAdmissionPolicy");
pub const PERSISTENT_VOLUME: KindId = KindId::of("", "PersistentVolume");
pub const PERSISTENT_VOLUME_CLAIM: KindId = KindId::of("", "PersistentVolumeClaim");
pub const STORAGE_CLASS: KindId = KindId::of("storage.k8s.io", "StorageClass");
pub const CSI_NODE: KindId = KindId::of("storage.k8s.io", "CSINode");
pub const CSI_DRIVER: KindId = KindId::of("storage.k8s.io", "CSIDriver");
pub const VOLUME_ATTACHMENT: KindId = KindId::of("storage.k8s.io", "VolumeAttachment");
pub const POD: KindId = KindId::of("", "Pod");
pub const DEPLOYMENT: KindId = KindId::of("apps", "Deployment");
pub const REPLICA_SET: KindId = KindId::of("apps", "ReplicaSet");
pub const STATEFUL_SET: KindId = KindId::of("apps", "StatefulSet");
pub const DAEMON_SET: KindId = KindId::of("apps", "DaemonSet");
pub const JOB: KindId = KindId::of("batch", "Job");
pub const CRON_JOB: KindId = KindId::of("batch", "CronJob");
pub const REPLICATION_CONTROLLER: KindId = KindId::of("", "ReplicationController");
pub const DEPLOYMENT_CONFIG: KindId = KindId::of("apps.openshift.io", "DeploymentConfig");
pub const CONTROLLER_REVISION: KindId = KindId::of("apps", "ControllerRevision");
pub const HORIZONTAL_POD_AUTOSCALER: KindId = KindId::of("autoscaling", "HorizontalPodAutoscaler");
