//! How a kernel is borrowed from the lab's pool: a line of JSON each way, on a loopback connection.
//! The kernel ends when the connection does, and the connection when the kernel does.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::running::{LOOPBACK, Ports};
use crate::files::digest;

/// Holds the pool's port, in the lab's Jupyter and all that it starts.
pub const POOL_VARIABLE: &str = "FOML_KERNEL_POOL";

const LONGEST_LINE: u64 = 1 << 16;
const TIME_TO_ASK: Duration = Duration::from_secs(60);

#[derive(Serialize, Deserialize)]
struct Request {
    /// Shows that the asker has the key, without giving the key to whoever is listening.
    key_digest: String,
    folder: PathBuf,
}

/// Borrows a kernel that has `key` and works in `folder`.
pub fn request(key: &str, folder: &Path) -> Result<(TcpStream, Ports)> {
    let port: u16 = std::env::var(POOL_VARIABLE)?.parse()?;
    let connection = TcpStream::connect((LOOPBACK, port))?;
    let request = Request {
        key_digest: digest(key),
        folder: dunce::canonicalize(folder)?,
    };
    send(&connection, &request)?;
    let ports = receive(&connection)?;
    Ok((connection, ports))
}

/// The pool's end of a request.
pub struct Lease {
    pub folder: PathBuf,
    connection: TcpStream,
}

impl Lease {
    /// Passes on each request that shows the key. A slow asker holds up nobody else.
    pub fn accept_all(listener: &TcpListener, key: &str, leases: &Sender<Self>) {
        for connection in listener.incoming().flatten() {
            let (key_digest, leases) = (digest(key), leases.clone());
            std::thread::spawn(move || -> Result<()> {
                connection.set_read_timeout(Some(TIME_TO_ASK))?;
                let request: Request = receive(&connection)?;
                ensure!(request.key_digest == key_digest, "another key");
                let folder = request.folder;
                Ok(leases.send(Self { folder, connection })?)
            });
        }
    }

    pub fn grant(&self, ports: Ports) -> Result<()> {
        send(&self.connection, &ports)?;
        Ok(self.connection.set_nonblocking(true)?)
    }

    pub fn is_open(&self) -> bool {
        let heard = self.connection.peek(&mut [0]);
        heard.is_err_and(|error| error.kind() == std::io::ErrorKind::WouldBlock)
    }
}

pub fn send(mut to: impl Write, message: &impl Serialize) -> Result<()> {
    let line = serde_json::to_string(message)? + "\n";
    Ok(to.write_all(line.as_bytes())?)
}

pub fn receive<T: DeserializeOwned>(from: impl Read) -> Result<T> {
    let mut line = String::new();
    BufReader::new(from.take(LONGEST_LINE)).read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}
