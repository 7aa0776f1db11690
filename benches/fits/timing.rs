//! One clock for the crate and for linfa. `peer.py` follows the same rule.

use std::hint::black_box;
use std::time::Instant;

/// An answer is given for this many rows, or eigenvalues.
pub const SHOWN: usize = 50;

/// The least time of three runs or more, made over a quarter of a second or more, and the last
/// result. Two seconds are enough whatever the number of runs.
pub fn least_time<T>(mut run: impl FnMut() -> T) -> (f64, T) {
    let (mut least, mut spent, mut runs) = (f64::INFINITY, 0.0, 0);
    loop {
        let start = Instant::now();
        let result = black_box(run());
        let seconds = start.elapsed().as_secs_f64();
        (least, spent, runs) = (least.min(seconds), spent + seconds, runs + 1);
        if spent > 2.0 || (spent > 0.25 && runs >= 3) {
            return (least, result);
        }
    }
}
