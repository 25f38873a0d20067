//! Nodes, and the pods that they remove.

family! {
    "Nodes":
    node_not_ready,
    node_pressure,
    evicted,
}
