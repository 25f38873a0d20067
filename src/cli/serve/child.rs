//! Runs the user's command, and passes signals on to it.

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal};
use std::time::Duration;

use tokio::process::Command;

pub use self::platform::Signals;
use super::kubeconfig::Kubeconfig;
use crate::cli::{Exit, complain};

/// The statuses that shells give.
const CANNOT_RUN: u8 = 126;
const NOT_FOUND: u8 = 127;

/// How long a command that was told to end may take over it.
const GRACE: Duration = Duration::from_secs(3);

pub async fn run(
    program: &OsStr,
    arguments: &[OsString],
    kubeconfig: &Kubeconfig,
    signals: &mut Signals,
) -> io::Result<Exit> {
    let mut child = match Command::new(program).args(arguments).envs(kubeconfig.variables()).spawn() {
        Ok(child) => child,
        Err(error) => {
            complain(&format!("{} could not be run: {error}", program.display()));
            return Ok(Exit::Passed(if error.kind() == io::ErrorKind::NotFound { NOT_FOUND } else { CANNOT_RUN }));
        }
    };
    loop {
        let signal = tokio::select! {
            status = child.wait() => return Ok(Exit::Passed(platform::code(status?))),
            signal = signals.next() => signal,
        };
        platform::pass_on(signal, &child);
        // At a terminal, Ctrl-C may only stop a line of a shell or a pager, which then still needs the server.
        if platform::is_interrupt(signal) && io::stdin().is_terminal() {
            continue;
        }
        if tokio::time::timeout(GRACE, child.wait()).await.is_err() {
            child.kill().await?;
        }
    }
}

#[cfg(unix)]
mod platform {
    use std::io;
    use std::os::unix::process::ExitStatusExt;
    use std::process::ExitStatus;
    use std::task::Poll;

    use rustix::process::{Pid, Signal, kill_process};
    use tokio::process::Child;
    use tokio::signal::unix::{self, SignalKind};

    /// A shell adds this to the number of the signal that ended a command.
    const SIGNALLED: i32 = 128;

    pub struct Signals(Vec<(Signal, unix::Signal)>);

    impl Signals {
        pub fn catch() -> io::Result<Self> {
            let catch = |signal: Signal| Ok((signal, unix::signal(SignalKind::from_raw(signal.as_raw()))?));
            let caught: io::Result<_> =
                [Signal::INT, Signal::TERM, Signal::HUP, Signal::QUIT].into_iter().map(catch).collect();
            caught.map(Self)
        }

        pub async fn next(&mut self) -> Signal {
            std::future::poll_fn(|context| {
                let came = self
                    .0
                    .iter_mut()
                    .find_map(|(signal, stream)| stream.poll_recv(context).is_ready().then_some(*signal));
                came.map_or(Poll::Pending, Poll::Ready)
            })
            .await
        }
    }

    pub fn is_interrupt(signal: Signal) -> bool {
        signal == Signal::INT
    }

    pub fn pass_on(signal: Signal, child: &Child) {
        if let Some(process) = child.id().and_then(|id| Pid::from_raw(id as i32)) {
            // It may just have ended.
            let _ = kill_process(process, signal);
        }
    }

    pub fn code(status: ExitStatus) -> u8 {
        status.code().or(status.signal().map(|signal| SIGNALLED + signal)).unwrap_or(1) as u8
    }
}

#[cfg(not(unix))]
mod platform {
    use std::io;
    use std::process::ExitStatus;

    use tokio::process::Child;
    use tokio::signal::windows::{CtrlC, ctrl_c};

    #[derive(Clone, Copy)]
    pub struct Interrupt;

    pub struct Signals(CtrlC);

    impl Signals {
        pub fn catch() -> io::Result<Self> {
            ctrl_c().map(Self)
        }

        pub async fn next(&mut self) -> Interrupt {
            self.0.recv().await;
            Interrupt
        }
    }

    pub fn is_interrupt(_: Interrupt) -> bool {
        true
    }

    /// The console has told the command too.
    pub fn pass_on(_: Interrupt, _: &Child) {}

    pub fn code(status: ExitStatus) -> u8 {
        status.code().and_then(|code| code.try_into().ok()).unwrap_or(1)
    }
}
