//! Sharing a pass over the rows between threads.
//!
//! The rows are halved, and halved again, until each share is small, and the shares' results are
//! merged back in pairs. The halving depends on the data's shape alone. So the answer is the same to
//! the last bit on any number of threads, and rounding error grows only with log N.

use std::cell::Cell;
use std::ops::Range;
use std::sync::LazyLock;
use std::thread;

use crate::Matrix;

/// Fewer numbers than this take about as long to read as a thread takes to start.
const SHARE: usize = 1 << 18;

/// The most rows to add up one block after another.
const LONGEST_SHARE: usize = 1 << 15;

/// A copy of this many rows stays in the cache. A power of two would crowd a few cache sets.
pub(super) const BLOCK: usize = 376;

/// Rows that are read in place, or only once, arrive faster in longer runs.
pub(super) const LONG_BLOCK: usize = 3 * BLOCK;

static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

thread_local! {
    /// The cores that this thread may use, if not all of them.
    static ALLOWANCE: Cell<Option<usize>> = const { Cell::new(None) };
}

/// Part of each column of a matrix that is being written.
pub(crate) type Strip<'a> = Vec<&'a mut [f64]>;

/// Combines the results for two neighbouring shares.
pub(super) type Merge<'a, T> = &'a (dyn Fn(T, T) -> T + Sync);

/// Runs both, at once if there is a core to spare. Threads end with their work, because a pool
/// would be linked afresh into each notebook cell and never go away.
pub(super) fn both(first: &mut (dyn FnMut() + Send), second: &mut (dyn FnMut() + Send)) {
    let allowance = ALLOWANCE.get();
    let cores = allowance.unwrap_or_else(|| *CORES);
    if cfg!(target_family = "wasm") || cores == 1 {
        first();
        return second();
    }
    let with_half = |work: &mut dyn FnMut()| {
        ALLOWANCE.set(Some(cores.div_ceil(2)));
        work();
        ALLOWANCE.set(allowance);
    };
    let has_started = thread::scope(|scope| {
        let other = thread::Builder::new().spawn_scoped(scope, || with_half(second));
        with_half(first);
        other.is_ok()
    });
    if !has_started {
        second();
    }
}

fn halve<T: Send>(
    range: Range<usize>,
    longest: usize,
    strip: Strip,
    work: &(dyn Fn(Range<usize>, Strip) -> T + Sync),
    merge: Merge<T>,
) -> T {
    if range.len() <= longest.max(1) {
        return work(range, strip);
    }
    let half = range.len() / 2;
    let parts = strip.into_iter();
    let (mut upper, mut lower) = parts
        .map(|c| c.split_at_mut(c.len() / range.len() * half))
        .unzip();
    let run = |range, strip: &mut Strip| halve(range, longest, std::mem::take(strip), work, merge);
    let (mut first, mut second) = (None, None);
    both(
        &mut || first = Some(run(range.start..range.start + half, &mut upper)),
        &mut || second = Some(run(range.start + half..range.end, &mut lower)),
    );
    let (first, second) = first.zip(second).expect("both halves have run");
    merge(first, second)
}

pub(super) fn longest_share((n, d): (usize, usize)) -> usize {
    let longest = (SHARE / d.max(1)).clamp(64, LONGEST_SHARE);
    // A share may hold a D × D sum, which should be small beside its rows.
    longest.max((8 * d).min(n.div_ceil(2)))
}

/// Does `work` on each share of the rows of N × D data. It may write its own rows of `output`, and
/// what it returns is merged.
pub(super) fn over_rows<T: Send>(
    (n, d): (usize, usize),
    output: &mut [f64],
    work: &(dyn Fn(Range<usize>, Strip) -> T + Sync),
    merge: Merge<T>,
) -> T {
    let strip = output.chunks_mut(n.max(1)).collect();
    halve(0..n, longest_share((n, d)), strip, work, merge)
}

/// A share's rows, in blocks.
pub(super) fn blocks(share: Range<usize>, length: usize) -> impl Iterator<Item = Range<usize>> {
    let end = share.end;
    share
        .step_by(length)
        .map(move |start| start..end.min(start + length))
}

/// Lets `change` rewrite each block of the rows of `a`, reading about `d` numbers for each row.
pub(crate) fn update_rows(a: &mut Matrix, d: usize, change: &(dyn Fn(Range<usize>, Strip) + Sync)) {
    let work = |share: Range<usize>, mut strip: Strip| {
        for rows in blocks(share.clone(), LONG_BLOCK) {
            let within = rows.start - share.start..rows.end - share.start;
            change(
                rows,
                strip.iter_mut().map(|c| &mut c[within.clone()]).collect(),
            );
        }
    };
    over_rows((a.nrows(), d), a.as_mut_slice(), &work, &|(), ()| ());
}

/// Lets `change` rewrite each column of several matrices of `d` columns, reading about `n` numbers.
pub(super) fn update_columns(
    matrices: Strip,
    (n, d): (usize, usize),
    change: &(dyn Fn(usize, Strip) + Sync),
) {
    let work = |share: Range<usize>, mut strip: Strip| {
        for (done, j) in share.clone().enumerate() {
            let columns = strip.iter_mut().map(|part| {
                let rows = part.len() / share.len();
                &mut part[done * rows..][..rows]
            });
            change(j, columns.collect());
        }
    };
    halve(0..d, SHARE / n.max(1), matrices, &work, &|(), ()| ());
}

/// The results of `count` separate jobs, each of which reads about `size` numbers.
pub(crate) fn in_parallel<T: Send>(
    count: usize,
    size: usize,
    job: &(dyn Fn(usize) -> T + Sync),
) -> Vec<T> {
    let joined = |mut first: Vec<T>, second| {
        first.extend(second);
        first
    };
    let work = |jobs: Range<usize>, _: Strip| jobs.map(job).collect();
    halve(0..count, SHARE / size.max(1), Vec::new(), &work, &joined)
}

#[cfg(test)]
mod tests {
    use super::ALLOWANCE;
    use crate::prelude::*;

    #[test]
    fn results_do_not_depend_on_the_number_of_threads() -> Result<()> {
        let (n, mut random) = (66_000, Random::new(1));
        let x = random.normal_matrix(n, 4).add_scalar(3.0);
        let t = x.column(0) + random.normal_vector(n);
        let labels = Labels::new(t.iter().map(|&t| t > 3.0));
        let (phi, nearly_a_repeat) = (with_bias_column(&x), x.column(0) + &t * 1e-7);
        let hard = stack_columns(&[&phi, &nearly_a_repeat])?;
        let results = |cores: usize| -> Result<String> {
            ALLOWANCE.set(Some(cores));
            let fits = (
                Ridge::new(1.0).fit(&phi, &t)?,
                LeastSquares::new().fit(&hard, &t)?.weights(),
                Pca::new().fit(&x)?,
                GaussianClasses::shared().fit(&x, &labels)?,
                LogisticRegression::new().fit(&x, &labels)?,
            );
            Ok(format!("{fits:?} {:?}", fits.3.posteriors(&x)?.sum()))
        };
        assert_eq!(results(1)?, results(4)?);
        Ok(())
    }
}
