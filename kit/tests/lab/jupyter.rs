//! A Jupyter server, driven as its web page drives it. The benchmark uses this too.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use foml_kit::kernel::Client;
use regex::Regex;
use serde_json::{Value, json};

/// Long enough for a set-up from nothing, on a slow machine. Nothing waits this long if it works.
pub const PATIENCE: Duration = Duration::from_secs(3600);

pub struct Jupyter {
    pub process: Child,
    pub port: u16,
    /// The page that it offers to open.
    pub page: String,
    pub token: String,
    log: Receiver<String>,
    unread: Vec<String>,
    runtime_folder: PathBuf,
}

impl Jupyter {
    /// Runs `command`, a server that keeps its connection files under `data_folder`.
    pub fn start(command: &mut Command, data_folder: PathBuf) -> Self {
        // Jupyter chooses its port some time before it takes it, so two must not start together.
        static STARTING: Mutex<()> = Mutex::new(());
        let _turn = STARTING.lock().unwrap_or_else(PoisonError::into_inner);
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(process.stderr.take().unwrap()).lines();
        let (sender, log) = mpsc::channel();
        std::thread::spawn(move || {
            lines
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        let mut server = Self {
            process,
            port: 0,
            page: String::new(),
            token: String::new(),
            log,
            unread: Vec::new(),
            runtime_folder: data_folder.join("runtime"),
        };
        let address = Regex::new(r"http://127\.0\.0\.1:(\d+)(\S*)\?token=(\w+)").unwrap();
        let line = server.wait_for(|line| address.is_match(line));
        let (_, [port, page, token]) = address.captures(&line).unwrap().extract();
        (server.port, server.page, server.token) =
            (port.parse().unwrap(), page.into(), token.into());
        eventually("a listener", || server.connect().ok());
        server
    }

    fn connect(&self) -> std::io::Result<TcpStream> {
        TcpStream::connect(("127.0.0.1", self.port))
    }

    /// The next line of the log that `is_wanted`. Lines before it are left for the next search.
    pub fn wait_for(&mut self, is_wanted: impl Fn(&str) -> bool) -> String {
        loop {
            if let Some(at) = self.unread.iter().position(|line| is_wanted(line)) {
                return self.unread.remove(at);
            }
            match self.log.recv_timeout(PATIENCE) {
                Ok(line) => self.unread.push(line),
                Err(error) => panic!("{error}, after:\n{}", self.unread.join("\n")),
            }
        }
    }

    /// The whole response, status line first.
    pub fn request(&self, method: &str, path: &str, body: &str) -> String {
        let mut stream = self.connect().unwrap();
        let head = format!("Host: 127.0.0.1\r\nContent-Length: {}", body.len());
        write!(stream, "{method} {path} HTTP/1.0\r\n{head}\r\n\r\n{body}").unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    pub fn api(&self, method: &str, path: &str, body: Value) -> Value {
        let body = if body.is_null() {
            String::new()
        } else {
            body.to_string()
        };
        let response = self.request(method, &format!("/api/{path}?token={}", self.token), &body);
        assert!(response.starts_with("HTTP/1.1 2"), "{response}");
        serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap_or_default()
    }

    /// Starts a kernel as opening a notebook in `folder` would, and returns its id.
    pub fn open(&self, folder: &str) -> String {
        let kernel = self.api("POST", "kernels", json!({ "path": folder }));
        kernel["id"].as_str().unwrap().to_owned()
    }

    pub fn connection_file(&self, id: &str) -> PathBuf {
        self.runtime_folder.join(format!("kernel-{id}.json"))
    }

    pub fn join(&self, id: &str) -> Client {
        Client::join(&self.connection_file(id)).unwrap()
    }

    pub fn restart(&self, id: &str) -> Client {
        self.api("POST", &format!("kernels/{id}/restart"), Value::Null);
        self.join(id)
    }

    pub fn close(&self, id: &str) {
        self.api("DELETE", &format!("kernels/{id}"), Value::Null);
    }

    pub fn quit(&mut self) {
        self.api("POST", "shutdown", Value::Null);
        self.process.wait().unwrap();
    }
}

impl Drop for Jupyter {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Waits for something that is bound to happen, and gives up only if it clearly never will.
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    for _ in 0..12_000 {
        match look() {
            Some(found) => return found,
            None => std::thread::sleep(Duration::from_millis(25)),
        }
    }
    panic!("waited five minutes for {what}");
}
