//! `dumpscope serve`: the read side of the Kubernetes API, for kubectl and whatever else is built on it.
//!
//! `http` and `guard` let a request in, `api` answers it, and `child` runs the user's command. All of it runs on one
//! thread, as the engine does: a long answer is made a chunk at a time, whenever its client can take more.

mod api;
mod child;
mod guard;
mod http;
mod kubeconfig;

use std::ffi::OsString;
use std::io::{self, Write};
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::rc::Rc;

use clap::Args;
use tokio::net::TcpListener;
use tokio::task::LocalSet;

use self::api::Api;
use self::child::Signals;
use self::guard::Guard;
use self::kubeconfig::Kubeconfig;
use super::{Exit, complain, input};
use crate::api::choices::Secrets;

#[derive(Args)]
pub struct Arguments {
    /// Serve the values of Secrets
    #[arg(long)]
    show_secrets: bool,
    /// All paths together make one dump
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run this with KUBECONFIG set, and end with its exit status. Without it, serve until interrupted
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Exit {
    let engine = input::open(&arguments.paths);
    if !input::anything_read(&engine) {
        return Exit::NothingRead;
    }
    let api = Api::new(engine, Secrets::shown_if(arguments.show_secrets));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let served = runtime.and_then(|runtime| LocalSet::new().block_on(&runtime, serve(api, &arguments.command, out)));
    served.unwrap_or_else(|error| {
        complain(&format!("the dump could not be served: {error}"));
        Exit::Failure
    })
}

async fn serve(api: Api, command: &[OsString], out: &mut dyn Write) -> io::Result<Exit> {
    // From here on a signal must not end the process before the kubeconfig is removed.
    let mut signals = Signals::catch()?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let guard = Guard::new(listener.local_addr()?)?;
    let kubeconfig = Kubeconfig::write(&guard, api.usual_namespace())?;
    tokio::task::spawn_local(http::listen(listener, Rc::new(guard), Rc::new(api)));
    if let Some((program, arguments)) = command.split_first() {
        return child::run(program, arguments, &kubeconfig, &mut signals).await;
    }
    writeln!(out, "# The dump is served until Ctrl-C. In another terminal:\n{}", kubeconfig.exports())?;
    writeln!(out, "kubectl get pods -A")?;
    out.flush()?;
    signals.next().await;
    Ok(Exit::Success)
}
