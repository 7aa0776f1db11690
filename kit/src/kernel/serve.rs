//! What Jupyter runs when it wants a kernel.
//!
//! In the lab this borrows a kernel from the pool, and passes bytes between Jupyter's ports and
//! the kernel's. The two share a key, so the kernel itself still checks each message's signature.

use std::io::Read;
use std::net::TcpStream;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use jupyter_protocol::Transport;
use tokio::net::TcpListener;

use super::family::{Family, TICK};
use super::launch::Launch;
use super::lease;
use super::running::{self, LOOPBACK, Ports};
use super::template::{self, Manner};

/// Jupyter starts this in the notebook's folder.
pub fn serve(connection_file: &Path) -> Result<ExitCode> {
    let folder = std::env::current_dir()?;
    let info = running::read_connection(connection_file)?;
    if info.transport == Transport::TCP
        && info.ip == LOOPBACK.to_string()
        && let Ok((lease, kernel)) = lease::request(&info.key, &folder)
    {
        return relay(running::ports(&info), kernel, lease);
    }
    run_alone(&folder, connection_file)
}

fn relay(jupyter: Ports, kernel: Ports, mut lease: TcpStream) -> Result<ExitCode> {
    running::runtime()?.block_on(async {
        for (from, to) in jupyter.into_iter().zip(kernel) {
            tokio::spawn(forward(TcpListener::bind((LOOPBACK, from)).await?, to));
        }
        // The pool sends nothing more, and hangs up when the kernel ends.
        let _ = tokio::task::spawn_blocking(move || lease.read(&mut [0])).await?;
        Ok(ExitCode::SUCCESS)
    })
}

async fn forward(listener: TcpListener, port: u16) {
    loop {
        let Ok((mut jupyter, _)) = listener.accept().await else {
            tokio::time::sleep(TICK).await;
            continue;
        };
        tokio::spawn(async move {
            let mut kernel = running::connect(port).await;
            jupyter.set_nodelay(true)?;
            kernel.set_nodelay(true)?;
            tokio::io::copy_bidirectional(&mut jupyter, &mut kernel).await
        });
    }
}

fn run_alone(folder: &Path, connection_file: &Path) -> Result<ExitCode> {
    let jupyter = parent();
    let launch = Launch::in_folder(folder)?;
    let mut kernel = Family::start(launch.command(connection_file)?)?;
    if let Some(course) = launch.course.clone().filter(|_| !launch.loads_crate) {
        // So that the next kernel can start with the crate loaded.
        std::thread::spawn(move || template::build(&course, Manner::Background));
    }
    while parent() == jupyter {
        if let Some(status) = kernel.status()? {
            return Ok(ExitCode::from(u8::from(!status.success())));
        }
        std::thread::sleep(TICK);
    }
    Ok(ExitCode::FAILURE)
}

/// Changes if the Jupyter that asked to be watched is killed.
fn parent() -> Option<u32> {
    std::env::var_os("JPY_PARENT_PID")?;
    cfg_select! {
        unix => Some(std::os::unix::process::parent_id()),
        _ => None,
    }
}
