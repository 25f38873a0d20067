//! What a dying program's last words tell of the cause.

use crate::diagnose::complaints::Failure;
use crate::diagnose::excerpt::Excerpt;
use crate::diagnose::rules::prelude::*;

pub const START_ERROR: Cause = Cause::new("start-error", "the runtime cannot start the process at all");
pub const WRONG_PLATFORM: Cause = Cause::new("wrong-platform", "the program was built for another architecture");
pub const PERMISSION_DENIED: Cause = Cause::new("permission-denied", "it may not open a file or a port");
pub const PORT_IN_USE: Cause = Cause::new("port-in-use", "its port is taken");
pub const DEPENDENCY_UNREACHABLE: Cause =
    Cause::new("dependency-unreachable", "it cannot reach something that it needs");
pub const DNS: Cause = Cause::new("dns", "a host name does not resolve");
pub const LOGIN_REFUSED: Cause = Cause::new("login-refused", "something that it needs refuses its credentials");
pub const TLS: Cause = Cause::new("tls", "a certificate is not trusted, or a TLS handshake fails");
pub const MISSING_FILE: Cause = Cause::new("missing-file", "a file that it needs is not there");
pub const PANIC: Cause = Cause::new("panic", "the program panics, for none of the other causes");

#[derive(Clone, Copy)]
pub struct Reading {
    pub cause: Cause,
    /// What follows "Likely".
    pub likely: &'static str,
}

const fn means(cause: Cause, likely: &'static str) -> Reading {
    Reading { cause, likely }
}

/// In lower case: the words of the C library, of language runtimes, of TLS libraries and of databases. The first that
/// fits wins: a database's "access denied" is about a login and not about a file.
const EXACT_WORDS: [(&[&str], Reading); 6] = [
    (&["exec format error"], means(WRONG_PLATFORM, "its image is built for the wrong architecture")),
    (&["command not found", "executable file not found"], means(START_ERROR, "its command cannot be run")),
    (&["already in use", "eaddrinuse", "address in use"], means(PORT_IN_USE, "its port is taken")),
    (
        &[
            "x509: ",
            "tls: ",
            "certificate verify failed",
            "pkix path",
            "sslhandshakeexception",
            "certificate has expired",
            "self-signed certificate",
            "self signed certificate",
            "unable to verify the first certificate",
            "unable to get local issuer",
            "unable to find valid certification path",
        ],
        means(TLS, "a certificate is not accepted"),
    ),
    (
        &[
            "authentication failed",
            "access denied for user",
            "login failed",
            "invalid password",
            "wrongpass",
            "noauth",
            "access_refused",
            "login was refused",
            "invalid credentials",
            "bad credentials",
            "unauthorized",
            "auth failed",
        ],
        means(LOGIN_REFUSED, "its credentials are refused"),
    ),
    (
        &["permission denied", "operation not permitted", "read-only file system", "eacces", "accessdeniedexception"],
        means(PERMISSION_DENIED, "it lacks a permission"),
    ),
];

/// These also stand in the messages of other faults, so they count last.
const BROAD_WORDS: [(&[&str], Reading); 2] = [
    (
        &[
            "no such file or directory",
            "enoent",
            "filenotfound",
            "nosuchfileexception",
            "cannot find module",
            "no module named",
        ],
        means(MISSING_FILE, "a file that it needs is missing"),
    ),
    (&["panic: ", "panicked at", "fatal error: "], means(PANIC, "this is a fault in the program")),
];

/// By the quoted line, or else by the lines around it.
pub fn read(excerpt: &Excerpt) -> Option<Reading> {
    let quoted = excerpt.line.to_lowercase();
    read_exactly(&quoted).or_else(|| read_exactly(&excerpt.ending)).or_else(|| first_fit(&BROAD_WORDS, &quoted))
}

pub fn read_exactly(text: &str) -> Option<Reading> {
    first_fit(&EXACT_WORDS, text).or_else(|| match Failure::in_text(text)? {
        Failure::NameUnknown | Failure::ResolverSilent => Some(means(DNS, "a host name does not resolve")),
        Failure::Refused | Failure::TimedOut => {
            Some(means(DEPENDENCY_UNREACHABLE, "it cannot reach something that it needs"))
        }
        Failure::TooManyConnections | Failure::ReadOnly => None,
    })
}

fn first_fit(table: &[(&[&str], Reading)], text: &str) -> Option<Reading> {
    table.iter().find(|(phrases, _)| contains_any(text, phrases)).map(|(_, reading)| *reading)
}
