//! A running kernel, spoken to through the Jupyter protocol as JupyterLab would.

use std::fs::{self, File};
use std::future::pending;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use jupyter_protocol::{
    self as protocol, ConnectionInfo, ExecuteRequest, ExecutionState, JupyterMessage,
    JupyterMessageContent as Content, KernelInfoRequest, Media,
};
use jupyter_zmq_client::{self as zmq, ClientIoPubConnection};
use tokio::runtime::Runtime;
use tokio::time::{sleep, timeout};
use uuid::Uuid;

use super::family::TICK;
use super::launch::Launch;
use super::running::{self, Running};

const START_LIMIT: Duration = Duration::from_secs(900);
const STOP_LIMIT: Duration = Duration::from_secs(5);
const PRINT_LIMIT_MB: usize = 4;

/// What the kernel made of some code.
#[derive(Debug, Default)]
pub struct Reply {
    /// The value that the code displayed.
    pub shown: Option<Media>,
    /// Compiler errors and crashes. evcxr reports neither a panic nor a failed `?` here.
    pub error: Option<String>,
}

pub struct Client {
    channels: Channels,
    /// The kernel, if it is ours to end.
    process: Option<Process>,
    /// Keeps the build folder, until the kernel has ended.
    launch: Option<Launch>,
    runtime: Runtime,
}

impl Client {
    /// Starts the tuned kernel for a notebook in `folder`.
    pub fn start(folder: &Path) -> Result<Self> {
        let launch = Launch::in_folder(folder)?;
        let mut client = Self::start_any(launch.folder(), |file| launch.command(file))?;
        client.launch = Some(launch);
        Ok(client)
    }

    /// Starts whichever kernel `command` names, given a connection file, which is put in `scratch`.
    pub fn start_any(
        scratch: &Path,
        command: impl FnOnce(&Path) -> Result<Command>,
    ) -> Result<Self> {
        let log = scratch.join("log");
        let kernel = Running::start(scratch, &Uuid::new_v4().to_string(), |file| {
            let mut command = command(file)?;
            command.stdout(Stdio::null()).stderr(File::create(&log)?);
            Ok(command)
        })?;
        Self::new(&kernel.info.clone(), Some(Process { kernel, log }))
    }

    /// Connects to a kernel that a Jupyter on this machine has started.
    pub fn join(connection_file: &Path) -> Result<Self> {
        Self::new(&running::read_connection(connection_file)?, None)
    }

    fn new(info: &ConnectionInfo, mut process: Option<Process>) -> Result<Self> {
        let runtime = running::runtime()?;
        let channels = runtime
            .block_on(watch(&mut process, START_LIMIT, Channels::connect(info)))
            .context("the kernel did not start")?;
        Ok(Self {
            channels,
            process,
            launch: None,
            runtime,
        })
    }

    /// Forgets every variable, item and dependency, and runs cells in a new process from now on.
    /// What rust-analyzer has read is kept, and so are settings such as `:opt`.
    pub fn clear(&mut self) -> Result<()> {
        let prelude = self.launch.as_ref().map(Launch::prelude).transpose()?;
        for code in [":clear", &prelude.unwrap_or_default()] {
            if let Some(error) = self.execute(code, START_LIMIT)?.error {
                bail!("cannot clear the kernel: {error}");
            }
        }
        Ok(())
    }

    /// Runs `code`. An `Err` means that the kernel is of no further use.
    pub fn execute(&mut self, code: &str, limit: Duration) -> Result<Reply> {
        let work = self.channels.execute(code);
        self.runtime.block_on(watch(&mut self.process, limit, work))
    }

    /// Everything printed so far to standard output and standard error, once both hold `marker`.
    ///
    /// Printed text travels apart from replies, and can arrive after the next cell has begun.
    pub fn printed_through(&mut self, marker: &str, limit: Duration) -> Result<[String; 2]> {
        let channels = &mut self.channels;
        let work = async {
            while !channels.printed.iter().all(|text| text.contains(marker)) {
                channels.receive().await?;
            }
            Ok(std::mem::take(&mut channels.printed))
        };
        self.runtime.block_on(watch(&mut self.process, limit, work))
    }
}

struct Process {
    kernel: Running,
    log: PathBuf,
}

/// Waits for `work`, but not for a kernel that has died or is past its time.
async fn watch<T>(
    process: &mut Option<Process>,
    limit: Duration,
    work: impl Future<Output = Result<T>>,
) -> Result<T> {
    tokio::select! {
        biased;
        error = death(process) => Err(error),
        done = timeout(limit, work) => match done {
            Ok(Ok(value)) => Ok(value),
            // A broken connection is usually the first sign of a death.
            Ok(Err(error)) => Err(timeout(STOP_LIMIT, death(process)).await.unwrap_or(error)),
            Err(_) => Err(anyhow!("timed out after {} s", limit.as_secs())),
        },
    }
}

async fn death(process: &mut Option<Process>) -> anyhow::Error {
    let Some(process) = process else {
        return pending().await;
    };
    loop {
        match process.kernel.family.status() {
            Ok(None) => sleep(TICK).await,
            Ok(Some(status)) => {
                let log = fs::read_to_string(&process.log).unwrap_or_default();
                return anyhow!(
                    "{}",
                    format!("the kernel died ({status})\n{log}").trim_end()
                );
            }
            Err(error) => return error,
        }
    }
}

struct Channels {
    shell: zmq::ClientShellConnection,
    iopub: ClientIoPubConnection,
    /// Standard output, then standard error.
    printed: [String; 2],
}

impl Channels {
    async fn connect(info: &ConnectionInfo) -> Result<Self> {
        // ZeroMQ would wait over a second between tries. This port is the last that evcxr opens.
        running::connect(info.iopub_port).await;
        let session = Uuid::new_v4().to_string();
        let identity = zmq::peer_identity_for_session(&session)?;
        let mut channels = Self {
            shell: zmq::create_client_shell_connection_with_identity(info, &session, identity)
                .await?,
            iopub: zmq::create_client_iopub_connection(info, "", &session).await?,
            printed: Default::default(),
        };
        // Broadcasts are lost until our subscription reaches the kernel, so ask until one is heard.
        loop {
            channels.shell.send(KernelInfoRequest {}.into()).await?;
            channels.shell.read().await?;
            if let Ok(heard) = timeout(Duration::from_millis(200), channels.receive()).await {
                return heard.map(|_| channels);
            }
        }
    }

    async fn execute(&mut self, code: &str) -> Result<Reply> {
        let request: JupyterMessage = ExecuteRequest::new(code.to_owned()).into();
        let id = request.header.msg_id.clone();
        self.shell.send(request).await?;
        let mut reply = Reply::default();
        loop {
            let message = self.receive().await?;
            if message
                .parent_header
                .is_none_or(|parent| parent.msg_id != id)
            {
                continue;
            }
            match message.content {
                Content::ExecuteResult(result) => reply.shown = Some(result.data),
                Content::DisplayData(display) => reply.shown = Some(display.data),
                Content::ErrorOutput(error) => {
                    let report = error.traceback.join("\n") + "\n";
                    let report = anstream::adapter::strip_str(&report).to_string();
                    reply.error.get_or_insert_default().push_str(&report);
                }
                Content::Status(status) if status.execution_state == ExecutionState::Idle => break,
                _ => {}
            }
        }
        if let Content::ExecuteReply(verdict) = self.shell.read().await?.content
            && verdict.status != protocol::ReplyStatus::Ok
        {
            reply
                .error
                .get_or_insert_with(|| "the kernel reported an error".to_owned());
        }
        Ok(reply)
    }

    async fn receive(&mut self) -> Result<JupyterMessage> {
        let message = self.iopub.read().await?;
        if let Content::StreamContent(stream) = &message.content {
            let text =
                &mut self.printed[usize::from(matches!(stream.name, protocol::Stdio::Stderr))];
            text.push_str(&stream.text);
            ensure!(
                text.len() <= PRINT_LIMIT_MB << 20,
                "the notebook printed more than {PRINT_LIMIT_MB} MB"
            );
        }
        Ok(message)
    }
}
