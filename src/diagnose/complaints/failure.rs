//! The ways in which a program says that it cannot use a server.

use crate::model::pattern::contains_any;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Failure {
    Refused,
    TimedOut,
    /// The resolver says that the name does not exist.
    NameUnknown,
    /// The resolver does not answer.
    ResolverSilent,
    TooManyConnections,
    ReadOnly,
}

/// In lower case. The first that fits wins.
const WORDINGS: [(&[&str], Failure); 6] = [
    // MySQL's errors 1040 and 1203, PostgreSQL's 53300, and Redis past `maxclients`.
    (
        &[
            "too many connections",
            "max_user_connections",
            "too many clients already",
            "remaining connection slots are reserved",
            "max number of clients",
        ],
        Failure::TooManyConnections,
    ),
    // MySQL's errors 1290 and 1836, PostgreSQL's 25006, and a Redis replica.
    (
        &["read-only option", "running in read-only mode", "in a read-only transaction", "write against a read only"],
        Failure::ReadOnly,
    ),
    // Go's resolver names the server's port; the others give the C library's EAI_AGAIN.
    (
        &[
            ":53: i/o timeout",
            ":53: read: ",
            ":53: write: ",
            ":53: server misbehaving",
            ":53: connect: ",
            "eai_again",
            "temporary failure in name resolution",
            "resolving timed out",
            "no servers could be reached",
        ],
        Failure::ResolverSilent,
    ),
    // Go, Node.js, Java, the C library, curl, libpq, nginx and BusyBox.
    (
        &[
            "no such host",
            " enotfound",
            "unknownhost",
            "name or service not known",
            "name does not resolve",
            "could not resolve",
            "could not translate host",
            "unknown server host",
            "unknown mysql server host",
            "host not found",
            "bad address",
            "can't resolve",
            "nxdomain",
        ],
        Failure::NameUnknown,
    ),
    (
        &[
            "i/o timeout",
            "timed out",
            "etimedout",
            "deadline exceeded",
            "connecttimeout",
            "connect timeout",
            "timeout expired",
            "timeout exceeded",
        ],
        Failure::TimedOut,
    ),
    (
        &[
            "connection refused",
            "econnrefused",
            "could not connect",
            "cannot connect",
            "can't connect",
            "unable to connect",
            "failed to connect",
            "no route to host",
            "ehostunreach",
            "host is unreachable",
            "network is unreachable",
            "communications link failure",
            "no healthy upstream",
        ],
        Failure::Refused,
    ),
];

impl Failure {
    pub fn in_text(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        WORDINGS.iter().find(|(phrases, _)| contains_any(&text, phrases)).map(|(_, failure)| *failure)
    }

    /// Whether no connection came about.
    pub fn is_unreachable(self) -> bool {
        !matches!(self, Self::TooManyConnections | Self::ReadOnly)
    }
}
