//! The WebAssembly module of the book's live figures. `engine.js` is the other side of its interface.
//!
//! The build adds `cells.rs`, which lists the live cells in order.

use std::cell::RefCell;
use std::collections::BTreeMap;

use foml::plot::{Figure, FrameAxis};

mod cells;

/// Whatever `?` in a cell can pass on.
type Outcome<T> = Result<T, Box<dyn std::error::Error>>;
/// A cell's last expression, which is evaluated again whenever a control moves.
type Drawing = Box<dyn Fn() -> Outcome<Figure>>;
/// Runs all that comes before that expression, which is done once.
type Cell = fn() -> Outcome<Drawing>;

// A pointer and a length make one argument: a text in UTF-8, or numbers.
#[link(wasm_import_module = "page")]
unsafe extern "C" {
    fn count(name: *const u8, _: usize, written: *const f64, _: usize) -> usize;
    fn fill(setting: *mut f64, _: usize);
    fn text(key: *const u8, _: usize, value: *const u8, _: usize);
    fn axis(ends: *const f64, _: usize);
}

thread_local! {
    static DRAWINGS: RefCell<BTreeMap<usize, Drawing>> = RefCell::default();
}

/// Sends the page the figure of the cell at `index`, or else an error.
#[unsafe(no_mangle)]
pub extern "C" fn draw(index: usize) {
    // A panic then traps, and the page starts the module afresh.
    std::panic::set_hook(Box::new(|panic| {
        send_text(
            "error",
            panic.payload_as_str().unwrap_or("the cell panicked"),
        );
    }));
    foml::live::connect(setting);
    match figure(index) {
        Ok(figure) => send(&figure),
        Err(error) => send_text("error", &error.to_string()),
    }
}

fn figure(index: usize) -> Outcome<Figure> {
    DRAWINGS.with_borrow_mut(|drawings| {
        if !drawings.contains_key(&index) {
            drawings.insert(index, cells::CELLS[index]()?);
        }
        drawings[&index]()
    })
}

fn send(figure: &Figure) {
    send_text("svg", figure.svg());
    send_text("alt", figure.alt());
    send_text("caption", figure.caption());
    for frame in figure.frames() {
        send_text("title", &frame.title);
    }
    if let Some(last) = figure.frames().last() {
        last.axes.iter().for_each(send_axis);
    }
}

fn setting(name: &str, written: &[f64]) -> Vec<f64> {
    // SAFETY: the page reads and writes only within the lengths that it is given.
    unsafe {
        let length = count(name.as_ptr(), name.len(), written.as_ptr(), written.len());
        let mut setting = vec![0.0; length];
        fill(setting.as_mut_ptr(), length);
        setting
    }
}

fn send_text(key: &str, value: &str) {
    // SAFETY: as above.
    unsafe { text(key.as_ptr(), key.len(), value.as_ptr(), value.len()) }
}

fn send_axis(along: &FrameAxis) {
    send_text("label", &along.label);
    let ([low, high], [start, end]) = (along.values, along.pixels);
    let ends = [low, high, start, end, f64::from(along.log)];
    // SAFETY: as above.
    unsafe { axis(ends.as_ptr(), ends.len()) }
}
