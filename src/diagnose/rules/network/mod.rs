//! Pod networking, services and routes.

family! {
    "Network":
    sandbox_failed,
    service_selector,
    service_port,
    service_no_backends,
    load_balancer_pending,
    dependency_failing,
    route_backend,
    unknown_address,
}
