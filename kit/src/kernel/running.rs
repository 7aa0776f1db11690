//! A kernel that we start ourselves, on loopback ports of our own choosing.

use std::fs;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use jupyter_protocol::{ConnectionInfo, Transport};
use tokio::net::TcpStream;
use tokio::runtime::Runtime;

use super::family::{Family, TICK};
use crate::cache;

pub const LOOPBACK: Ipv4Addr = Ipv4Addr::LOCALHOST;

/// Shell, broadcasts, input, control and heartbeat.
pub type Ports = [u16; 5];

pub struct Running {
    pub family: Family,
    pub info: ConnectionInfo,
}

impl Running {
    /// Writes a connection file in `folder`, and starts the `command` that reads it.
    pub fn start(
        folder: &Path,
        key: &str,
        command: impl FnOnce(&Path) -> Result<Command>,
    ) -> Result<Self> {
        let [shell_port, iopub_port, stdin_port, control_port, hb_port] = free_ports()?;
        let info = ConnectionInfo {
            ip: LOOPBACK.to_string(),
            transport: Transport::TCP,
            shell_port,
            iopub_port,
            stdin_port,
            control_port,
            hb_port,
            key: key.to_owned(),
            signature_scheme: "hmac-sha256".to_owned(),
            kernel_name: None,
        };
        // Whoever can read this file can run code on the kernel.
        let file = folder.join("connection.json");
        cache::write_private(&file, serde_json::to_vec(&info)?)?;
        let family = Family::start(command(&file)?)?;
        Ok(Self { family, info })
    }
}

pub fn ports(info: &ConnectionInfo) -> Ports {
    [
        info.shell_port,
        info.iopub_port,
        info.stdin_port,
        info.control_port,
        info.hb_port,
    ]
}

fn free_ports() -> Result<Ports> {
    let mut ports = Ports::default();
    let mut held = Vec::new();
    for port in &mut ports {
        let listener = TcpListener::bind((LOOPBACK, 0))?;
        *port = listener.local_addr()?.port();
        held.push(listener);
    }
    Ok(ports)
}

pub fn read_connection(file: &Path) -> Result<ConnectionInfo> {
    let read = || Ok::<_, anyhow::Error>(serde_json::from_slice(&fs::read(file)?)?);
    read().with_context(|| format!("cannot read the connection file {}", file.display()))
}

/// Connects to a kernel's port, as soon as the kernel has opened it.
pub async fn connect(port: u16) -> TcpStream {
    loop {
        match TcpStream::connect((LOOPBACK, port)).await {
            Ok(stream) => return stream,
            Err(_) => tokio::time::sleep(TICK).await,
        }
    }
}

pub fn runtime() -> Result<Runtime> {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    Ok(builder.enable_all().build()?)
}
