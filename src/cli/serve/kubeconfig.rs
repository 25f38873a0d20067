//! The private folder that holds the kubeconfig and kubectl's cache, and is removed when it is dropped.

use std::fs::OpenOptions;
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::PathBuf;

use itertools::Itertools;
use serde_json::json;
use tempfile::TempDir;

use super::guard::Guard;
use crate::report::yaml;

const NAME: &str = "dumpscope";
const FILE: &str = "kubeconfig";

pub struct Kubeconfig(TempDir);

impl Kubeconfig {
    pub fn write(guard: &Guard, namespace: &str) -> io::Result<Self> {
        let mut folder = tempfile::Builder::new();
        let mut file = OpenOptions::new();
        #[cfg(unix)]
        {
            folder.permissions(PermissionsExt::from_mode(0o700));
            file.mode(0o600);
        }
        let folder = folder.prefix("dumpscope-").tempdir()?;
        let config = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{ "name": NAME, "cluster": { "server": guard.url() } }],
            "users": [{ "name": NAME, "user": { "as": guard.secret } }],
            "contexts": [{ "name": NAME, "context": { "cluster": NAME, "user": NAME, "namespace": namespace } }],
            "current-context": NAME,
        });
        file.write(true).create_new(true).open(folder.path().join(FILE))?.write_all(yaml::write(&config).as_bytes())?;
        Ok(Self(folder))
    }

    /// kubectl names its cache after the server's address, which would leave the secret behind in the user's home.
    pub fn variables(&self) -> [(&'static str, PathBuf); 2] {
        [("KUBECONFIG", self.0.path().join(FILE)), ("KUBECACHEDIR", self.0.path().join("cache"))]
    }

    /// The variables as lines for a shell.
    pub fn exports(&self) -> String {
        let export = |(name, path): (&str, PathBuf)| {
            let path = path.to_string_lossy();
            if path.chars().all(|letter| letter.is_alphanumeric() || "/._-".contains(letter)) {
                return format!("export {name}={path}");
            }
            format!("export {name}='{}'", path.replace('\'', r"'\''"))
        };
        self.variables().into_iter().map(export).join("\n")
    }
}
