//! A preview of the book on this computer, rebuilt and reloaded whenever a file is saved.

use std::fs;
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use notify::{RecursiveMode, Watcher};
use tower_http::services::ServeDir;
use tower_livereload::LiveReloadLayer;

use super::address::GENERATED;
use super::edition::Press;
use super::{BOOK, Draft, Figures, SITE, draft, publish, search};
use crate::course::Course;

/// Saving a file is often several changes in quick succession.
const QUIET: Duration = Duration::from_millis(100);

/// Not `book/site`, which someone may publish: the preview's search index is made only on request.
const PREVIEW: &str = "target/book-preview";

const UNPOISONED: &str = "nothing panics with the latest draft locked";

pub fn serve(course: &Course, port: u16, figures: Figures) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let listener = runtime
        .block_on(tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)))
        .with_context(|| format!("cannot listen on port {port}; choose another with --port"))?;

    let (saved, saves) = mpsc::channel();
    let _watcher = watch(&course.root, saved)?;
    let mut press = Press::new(figures);
    let latest = Arc::new(Mutex::new(preview(course, &mut press)?));

    let live = LiveReloadLayer::new();
    let browsers = live.reloader();
    let root = course.root.clone();
    let shown = Arc::clone(&latest);
    std::thread::spawn(move || {
        let is_prose = |path: &PathBuf| {
            let folders = ["notebooks", BOOK];
            folders
                .iter()
                .any(|folder| path.starts_with(root.join(folder)))
        };
        while let Ok(first) = saves.recv() {
            let more = std::iter::from_fn(|| saves.recv_timeout(QUIET).ok());
            if !Vec::from_iter(more.chain([first])).iter().all(is_prose) {
                press.forget_exercises();
            }
            let start = Instant::now();
            match Course::containing(&root).and_then(|course| preview(&course, &mut press)) {
                Ok(draft) => {
                    let old = std::mem::replace(&mut *shown.lock().expect(UNPOISONED), draft);
                    browsers.reload();
                    println!("Rebuilt the book in {:.1} s", start.elapsed().as_secs_f64());
                    // Freeing it takes a moment, for which the browser need not wait.
                    drop(old);
                }
                Err(error) => eprintln!("error: {error:#}\nStill showing the last good build"),
            }
        }
    });

    let index = move || {
        let draft = Arc::clone(&latest.lock().expect(UNPOISONED));
        search_index(draft)
    };
    let app = axum::Router::new()
        .route(&format!("/{}", search::INDEX), axum::routing::get(index))
        .fallback_service(ServeDir::new(course.root.join(PREVIEW)))
        .layer(live)
        .layer(middleware::from_fn(local_and_fresh));
    println!(
        "The book is at http://{}/ (Ctrl+C stops it)",
        listener.local_addr()?
    );
    Ok(runtime.block_on(axum::serve(listener, app).into_future())?)
}

fn preview(course: &Course, press: &mut Press) -> Result<Arc<Draft>> {
    let (files, draft) = draft(course, press)?;
    publish::mirror(&files, &course.root.join(PREVIEW))?;
    Ok(Arc::new(draft))
}

async fn search_index(draft: Arc<Draft>) -> Response {
    let made = tokio::task::spawn_blocking(move || draft.search_index()).await;
    match made.unwrap_or_else(|panic| Err(panic.into())) {
        Ok(index) => ([(header::CONTENT_TYPE, "text/javascript")], index).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, format!("{error:#}")).into_response(),
    }
}

/// A web page could point a name of its own at this computer to read the preview, so other names
/// are refused. Nothing is cached, because two builds can fall within the same second.
async fn local_and_fresh(request: Request, next: Next) -> Response {
    let host = request
        .headers()
        .get(header::HOST)
        .and_then(|host| host.to_str().ok());
    let name = host.and_then(|host| host.split(':').next());
    if !matches!(name, Some("127.0.0.1" | "localhost")) {
        return StatusCode::FORBIDDEN.into_response();
    }
    let mut response = next.run(request).await;
    let never = HeaderValue::from_static("no-store");
    response.headers_mut().insert(header::CACHE_CONTROL, never);
    response
}

/// Any file of the course can be linked to or included, so all but the build products are watched.
fn watch(root: &Path, saved: mpsc::Sender<PathBuf>) -> Result<impl Watcher + use<>> {
    let sources = root.join(BOOK).join("src");
    let products = [
        root.join("target"),
        root.join(SITE),
        root.join(BOOK).join("node_modules"),
        sources.join(GENERATED),
        sources.join(search::INDEX),
    ];
    let top = root.to_owned();
    let matters = move |path: &PathBuf| {
        let mut parts = path.trim_prefix(&top).iter();
        !parts.any(|part| part.to_string_lossy().starts_with('.'))
            && !products.iter().any(|product| path.starts_with(product))
    };
    let entries = fs::read_dir(root)?.flatten().map(|entry| entry.path());
    let folders = Vec::from_iter(entries.filter(|path| path.is_dir() && matters(path)));

    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let Some(event) = event.ok().filter(|event| !event.kind.is_access()) else {
            return;
        };
        // Windows reports a folder as modified when a file in it is, a product included.
        let is_echo = |path: &PathBuf| event.kind.is_modify() && path.is_dir();
        for path in event
            .paths
            .iter()
            .filter(|path| matters(path) && !is_echo(path))
        {
            // The receiver lives as long as the server.
            let _ = saved.send(path.clone());
        }
    })?;
    watcher.watch(root, RecursiveMode::NonRecursive)?;
    for folder in folders {
        watcher.watch(&folder, RecursiveMode::Recursive)?;
    }
    Ok(watcher)
}
