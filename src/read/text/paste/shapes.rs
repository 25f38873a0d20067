//! The messages that are known without their event. Each shape is a whole message with its names filled in, so that
//! prose about a fault does not pass for one.

use regex::Regex;

use crate::model::pattern::pattern;

#[derive(Clone, Copy)]
pub enum Meaning {
    /// A Warning with this reason, about this kind. An empty kind is left to the message.
    Warning {
        kind: &'static str,
        reason: &'static str,
    },
    /// Why a node is not ready.
    NodeUnready,
    /// The same, but only in a kubelet's words.
    NodeCutOff,
    NodeSilent,
    /// Its groups are an API group and its version.
    ApiUnavailable,
    /// Its group is a Deployment's name.
    RolloutStuck,
    /// kubectl got no answer. That is over where any output follows.
    NoAnswer,
}

pub struct Shape {
    /// The message starts where the match does.
    pub pattern: fn() -> &'static Regex,
    pub meaning: Meaning,
}

pub const COMMAND_FAILED: Meaning = warning("", "CommandFailed");

const fn warning(kind: &'static str, reason: &'static str) -> Meaning {
    Meaning::Warning { kind, reason }
}

const fn shape(meaning: Meaning, pattern: fn() -> &'static Regex) -> Shape {
    Shape { pattern, meaning }
}

/// The first that fits wins: a message may quote another, and a tool's error may wrap any.
pub const SHAPES: &[Shape] = &[
    // The scheduler
    shape(warning("Pod", "FailedScheduling"), || {
        pattern!(
            r"\d+/\d+ nodes are available: \S|no nodes available to schedule pods|No nodes are available that match all",
            r"|pod has unbound (immediate )?PersistentVolumeClaims"
        )
    }),
    // The kubelet, with the words of runtimes and network plugins
    shape(warning("Pod", "NetworkNotReady"), || pattern!(r"network is not ready: \[?(container )?runtime network")),
    shape(warning("Pod", "FailedCreatePodSandBox"), || {
        pattern!(
            r#"[Ff]ailed (to )?create pod sandbox: \S|[Ff]ailed to create sandbox for pod \x22|"#,
            r#"failed to (setup network for sandbox|set up sandbox container) "\w|failed to create pod network sandbox k8s_"#,
            r#"|NetworkPlugin cni failed to set up pod "\w"#
        )
    }),
    shape(warning("Pod", "ErrImagePull"), || {
        pattern!(
            r#"([Ff]ailed to pull( and unpack)? image|Back-off pulling image|Failed to apply default image tag) "\w"#,
            r#"|container "[^"]+" in pod "[^"]+" is waiting to start: (trying and failing to pull|image can't be pulled)"#,
            r#"|Error response from daemon: (pull access denied for|manifest for|toomanyrequests|(Get|Head) "?https)"#,
            r#"|(ErrImagePull|ImagePullBackOff): "?(rpc error|initializing source|reading manifest)"#,
            r"|(initializing source docker://|toomanyrequests: You have reached)"
        )
    }),
    shape(warning("Pod", "FailedAttachVolume"), || {
        pattern!(r#"(AttachVolume\.\w+ failed|Multi-Attach error) for volume "\w"#)
    }),
    shape(warning("Pod", "FailedMount"), || {
        pattern!(
            r#"MountVolume\.\w+ failed for volume "\w|Unable to (attach or mount volumes: |mount volumes for pod ")"#
        )
    }),
    shape(warning("Pod", "Failed"), || {
        pattern!(
            r#"(failed to create (containerd|shim) task: .*)?OCI runtime (create|start) failed: \S"#,
            r#"|failed to create containerd (task|container): \S|container create failed: \S"#,
            r#"|container has runAsNonRoot and image (will run as root|has non-numeric user)"#,
            r#"|[Cc]ouldn't find key \S+ in (Secret|ConfigMap) \S+/|(Error|ConfigError): "?(secrets?|configmaps?) "[^"]+" not found"#
        )
    }),
    shape(warning("Pod", "Unhealthy"), || pattern!(r"(Liveness|Readiness|Startup) probe (failed|errored): \S")),
    shape(warning("Pod", "BackOff"), || {
        pattern!(r"[Bb]ack-off (\d\w+ )?restarting failed container(=| \S+ in pod |$)")
    }),
    shape(warning("Pod", "Evicted"), || {
        pattern!(
            r"The node (was low on resource: \w|had condition: \[)|Pod ephemeral local storage usage exceeds the total",
            r#"|Usage of EmptyDir volume "[^"]+" exceeds"#
        )
    }),
    shape(Meaning::NodeUnready, || {
        pattern!(
            r"([Cc]ontainer )?runtime network not ready.{1,20}NetworkReady=false|NetworkReady=false reason:NetworkPluginNotReady",
            r"|PLEG is not healthy: pleg |container runtime is down[\]\x22,]|failed to run Kubelet: \S"
        )
    }),
    shape(Meaning::NodeCutOff, || {
        pattern!(
            r#"(Unable to register node|Error updating node status, will retry|[Ff]ailed to list \*v1\.Node: ).*"#,
            r#"(connection refused|no route to host|i/o timeout|no such host|x509: |Unauthorized|is forbidden)"#,
            r#"|node "[a-z0-9.-]+" not found"#
        )
    }),
    shape(Meaning::NodeSilent, || pattern!(r"Kubelet stopped posting node status\.")),
    // Controllers
    shape(warning("PersistentVolumeClaim", "ProvisioningFailed"), || {
        pattern!(
            r#"[Ff]ailed to provision volume with StorageClass "\w|storageclass\.storage\.k8s\.io "[^"]+" not found"#
        )
    }),
    shape(warning("PersistentVolumeClaim", "FailedBinding"), || {
        pattern!(r"no persistent volumes available for this claim and no storage class is set")
    }),
    shape(warning("HorizontalPodAutoscaler", "FailedGetResourceMetric"), || {
        pattern!(r"failed to get (cpu|memory) utilization: \w|unable to get metrics for resource (cpu|memory): \w")
    }),
    shape(warning("Service", "SyncLoadBalancerFailed"), || {
        pattern!(r#"Error (syncing|creating) load balancer( \(will retry\))?: \w|Failed to allocate IP for "\w"#)
    }),
    shape(warning("Job", "BackoffLimitExceeded"), || pattern!(r"Job has reached the specified backoff limit$")),
    shape(Meaning::RolloutStuck, || pattern!(r#"deployment "([a-z0-9.-]+)" exceeded its progress deadline"#)),
    // The API server
    shape(warning("", "Forbidden"), || pattern!(r#"([a-z.]+ ("[^"]+" )?is forbidden: )?User "[^"]+" cannot [a-z]+ "#)),
    shape(warning("", "FailedCreate"), || {
        pattern!(
            r#"create Pod \S+ in StatefulSet \S+ failed error: |[a-z.]+ "[a-z0-9][^"]*" is forbidden: \S"#,
            r#"|admission webhook "[^"]+" denied the request|failed calling (admission )?webhook "\w"#,
            r#"|ValidatingAdmissionPolicy '[^']+' with binding '[^']+' denied request"#
        )
    }),
    shape(Meaning::ApiUnavailable, || {
        pattern!(
            r"(?:unable to retrieve the complete list of server APIs:|couldn't get resource list for) ",
            r"([a-z0-9.-]+)/(v\w+): (?:the server is currently unable|stale GroupVersion)"
        )
    }),
    // kubectl
    shape(Meaning::NoAnswer, || {
        pattern!(
            r"^(Unable to connect to the server: \S|The connection to the server \S+ was refused)",
            r"|^error: You must be logged in to the server|Kubernetes cluster unreachable: \S"
        )
    }),
    shape(COMMAND_FAILED, || {
        pattern!(
            r#"^(error: |Error from server.*|Error: )?.*no matches for kind "\w+" in version "\w"#,
            r#"|^(The|Error from server \(Invalid\):.*) [A-Za-z.]+ "[^"]+" is invalid:"#,
            r"|^error: error (validating|parsing) \S+: |^Error from server \((BadRequest\): error when|InternalError|Timeout|ServiceUnavailable)",
            r"|^error: Metrics API not available|^Error from server: (etcdserver: |error dialing backend: )"
        )
    }),
    // Helm, kubeadm and openshift-install
    shape(COMMAND_FAILED, || {
        pattern!(
            r"Error: (INSTALLATION|UPGRADE|ROLLBACK) FAILED: \S|^Error: (rendered manifests contain|release \S+ failed)",
            r"|^error execution phase [a-z/-]+: \S|^\[ERROR [A-Za-z0-9/.-]+\]: \S",
            r#"|Bootstrap failed to complete: \w|failed to initialize the cluster: \w|failed to fetch [A-Z][\w -]+: failed to "#
        )
    }),
];
