//! `dumpscope serve`, asked by the real kubectl and by hand. `scripts/test` puts kubectl on the PATH.
#![cfg(unix)]

mod api;
mod guards;
mod logs;
mod replay;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::harness::*;

const DEMO: &str = "public/demo.tar.gz";

struct Server {
    process: Child,
    home: TempDir,
    variables: Vec<(String, String)>,
    address: String,
    secret: String,
}

struct Printed {
    status: i32,
    out: String,
    errors: String,
}

fn printed(command: &mut Command) -> Printed {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Printed { status: output.status.code().unwrap(), out, errors }
}

fn serve(home: &TempDir) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dumpscope"));
    command.arg("serve").current_dir(root()).env("HOME", home.path()).stdin(Stdio::null());
    command
}

fn signal(process: &Child, signal: Signal) {
    kill_process(Pid::from_child(process), signal).unwrap();
}

impl Server {
    fn start(arguments: &[&str]) -> Self {
        Self::start_in(TempDir::new().unwrap(), arguments)
    }

    fn of_files(files: &[(&str, &str)], flags: &[&str]) -> Self {
        let home = TempDir::new().unwrap();
        let archive = home.path().join("dump.tar.gz");
        std::fs::write(&archive, gzip(&tar(files))).unwrap();
        Self::start_in(home, &[flags, &[archive.to_str().unwrap()]].concat())
    }

    fn start_in(home: TempDir, arguments: &[&str]) -> Self {
        let mut process = serve(&home).args(arguments).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(process.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let exported = |line: String| {
            line.strip_prefix("export ")?.split_once('=').map(|(name, value)| (name.into(), value.into()))
        };
        let variables: Vec<(String, String)> = lines.filter_map(exported).take(2).collect();
        let config: Json = serde_yaml::from_str(&std::fs::read_to_string(&variables[0].1).unwrap()).unwrap();
        let url = text(&config["clusters"][0]["cluster"]["server"]);
        let (address, secret) = url.strip_prefix("http://").unwrap().split_once('/').unwrap();
        Self { process, home, variables, address: address.into(), secret: secret.into() }
    }

    fn kubeconfig(&self) -> PathBuf {
        assert_eq!(self.variables[0].0, "KUBECONFIG");
        self.variables[0].1.as_str().into()
    }

    fn run(&self, arguments: &[&str]) -> Printed {
        printed(
            Command::new("kubectl")
                .args(arguments)
                .env("HOME", self.home.path())
                .envs(self.variables.clone())
                .current_dir(root()),
        )
    }

    fn kubectl(&self, line: &str) -> Printed {
        self.run(&line.split(' ').collect::<Vec<_>>())
    }

    /// What a command that succeeds prints.
    fn ask(&self, line: &str) -> String {
        let Printed { status, out, errors } = self.kubectl(line);
        assert_eq!(status, 0, "{line}: {errors}");
        out
    }

    fn connect(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        // The server may have had enough before all of it is sent.
        let _ = stream.write_all(request.as_bytes());
        stream
    }

    /// The status and the body. In HTTP/1.0 the body comes as it is, up to the end of the connection.
    fn send(&self, request: &str) -> (u16, String) {
        let mut answer = Vec::new();
        let _ = self.connect(request).read_to_end(&mut answer);
        let answer = String::from_utf8(answer).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        (head.split(' ').nth(1).unwrap().parse().unwrap(), body.into())
    }

    fn request(&self, path: &str) -> String {
        format!("GET /{}{path} HTTP/1.0\r\nHost: {}\r\n\r\n", self.secret, self.address)
    }

    fn get(&self, path: &str) -> (u16, Json) {
        let (status, body) = self.send(&self.request(path));
        (status, body.parse().unwrap())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if self.process.try_wait().unwrap().is_none() {
            signal(&self.process, Signal::TERM);
            self.process.wait().unwrap();
        }
    }
}

fn squeezed_lines(text: &str) -> Vec<String> {
    text.lines().map(collapse).collect()
}
