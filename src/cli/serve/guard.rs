//! Lets in only those who have read the private kubeconfig.

use std::io;
use std::net::SocketAddr;

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use hyper::header::HOST;
use hyper::http::request::Parts;

use super::api::Refusal;

const SECRET_BYTES: usize = 24;

/// kubectl sends no token over plain HTTP, so the secret is the first part of each path. `kubectl get --raw` replaces the
/// whole path, but still sends the kubeconfig's `as` in this header.
const SECRET_HEADER: &str = "impersonate-user";

pub struct Guard {
    address: SocketAddr,
    pub secret: String,
}

impl Guard {
    pub fn new(address: SocketAddr) -> io::Result<Self> {
        let mut random = [0; SECRET_BYTES];
        getrandom::fill(&mut random).map_err(io::Error::other)?;
        Ok(Self { address, secret: URL_SAFE_NO_PAD.encode(random) })
    }

    pub fn url(&self) -> String {
        format!("http://{}/{}", self.address, self.secret)
    }

    /// The request's path without the secret.
    pub fn admit<'a>(&self, request: &'a Parts) -> Result<&'a str, Refusal> {
        // A web page can make its own name stand for the loopback address, and then sends that name.
        let own = self.address.to_string();
        let names_us = request.headers.get_all(HOST).iter().eq([own.as_str()])
            && request.uri.authority().is_none_or(|authority| *authority == *own);
        if !names_us {
            return Err(Refusal::forbidden(format!("dumpscope answers only to the host {own}")));
        }
        let path = request.uri.path().trim_start_matches('/');
        let (first, rest) = path.split_once('/').unwrap_or((path, ""));
        let user_is_secret = request.headers.get(SECRET_HEADER).map(|value| self.is_secret(value.as_bytes()));
        match (self.is_secret(first.as_bytes()), user_is_secret) {
            // Any answer to `auth can-i --as` would be taken for what the cluster's RBAC says.
            (true, Some(false)) => Err(Refusal::bad_request("dumpscope does not evaluate RBAC, so it takes no --as")),
            (true, _) => Ok(rest),
            (false, Some(true)) => Ok(path),
            (false, _) => Err(Refusal::unauthorized("use the kubeconfig that `dumpscope serve` wrote")),
        }
    }

    fn is_secret(&self, offered: &[u8]) -> bool {
        subtle::ConstantTimeEq::ct_eq(offered, self.secret.as_bytes()).into()
    }
}
