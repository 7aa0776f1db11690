//! Setting rows aside to test on.

use crate::probability::Random;
use crate::{Error, Labels, Result, check};

/// Row numbers to train on and to test on, each in ascending order.
///
/// ```
/// # use foml::prelude::*;
/// let iris = datasets::iris();
/// let split = Split::stratified(&iris.labels, 0.2, 7)?;
/// assert_eq!(iris.select_rows(&split.test)?.labels.counts(), [10, 10, 10]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    /// The rows to fit to.
    pub train: Vec<usize>,
    /// The rows to measure on.
    pub test: Vec<usize>,
}

impl Split {
    /// Sets aside `test_fraction` of `n` rows, to the nearest row.
    pub fn random(n: usize, test_fraction: f64, seed: u64) -> Result<Self> {
        Self::from_groups(&shuffled(n, seed)?, test_fraction, seed)
    }

    /// Sets aside `test_fraction` of each class, to within a row. Every class keeps a training row.
    /// Rounding favours a class that would otherwise have no test row.
    pub fn stratified(labels: &Labels, test_fraction: f64, seed: u64) -> Result<Self> {
        Self::from_groups(&shuffled_by_class(labels, seed), test_fraction, seed)
    }

    fn from_groups(groups: &[Vec<usize>], fraction: f64, seed: u64) -> Result<Self> {
        check::fraction("the test fraction", fraction)?;
        let sizes = Vec::from_iter(groups.iter().map(Vec::len));
        let n = sizes.iter().sum();
        let mut is_test = vec![false; n];
        for (rows, count) in groups
            .iter()
            .zip(allocate_test_rows(&sizes, fraction, seed))
        {
            rows[..count].iter().for_each(|&row| is_test[row] = true);
        }
        let split = Self::by(n, &|row| is_test[row]);
        if split.test.is_empty() || fraction == 1.0 {
            return Err(Error::invalid(format!(
                "a test fraction of {fraction} of {n} rows leaves one side of the split empty; \
                 change the fraction, or add rows"
            )));
        }
        Ok(split)
    }

    pub(super) fn by(n: usize, is_test: &dyn Fn(usize) -> bool) -> Self {
        let (test, train) = (0..n).partition(|&row| is_test(row));
        Self { train, test }
    }
}

/// The number of test rows from each group: its share, rounded down or up.
fn allocate_test_rows(sizes: &[usize], fraction: f64, seed: u64) -> Vec<usize> {
    let compute_share = |row_count: usize| fraction * row_count as f64;
    let (mut counts, mut rounds_up) = (Vec::new(), Vec::new());
    let (mut row_count, mut total) = (0, 0);
    for &size in sizes {
        // Rounding the running total keeps the groups' rounding errors from adding up.
        row_count += size;
        let previous = std::mem::replace(&mut total, compute_share(row_count).round() as usize);
        let count = (compute_share(size) as usize).min(size.saturating_sub(1));
        counts.push(count);
        rounds_up.push(total - previous > count);
    }
    let mut candidates = Random::new(seed).permutation(sizes.len());
    candidates.retain(|&k| counts[k] + 1 < sizes[k] && compute_share(sizes[k]) > counts[k] as f64);
    candidates.sort_by_key(|&k| (counts[k] > 0, counts[k] > 0 && !rounds_up[k]));
    let has_untested_class = total > 0 && candidates.first().is_some_and(|&k| counts[k] == 0);
    let spare_count = total.saturating_sub(counts.iter().sum());
    for &k in candidates
        .iter()
        .take(spare_count.max(usize::from(has_untested_class)))
    {
        counts[k] += 1;
    }
    counts
}

/// All the rows as one group, in a random order.
pub(super) fn shuffled(n: usize, seed: u64) -> Result<Vec<Vec<usize>>> {
    check::size("the split", n, 1, "check the number of rows")?;
    Ok(vec![Random::new(seed).permutation(n)])
}

/// The rows of each class, in a random order.
pub(super) fn shuffled_by_class(labels: &Labels, seed: u64) -> Vec<Vec<usize>> {
    let mut groups = vec![Vec::new(); labels.classes().len()];
    for row in Random::new(seed).permutation(labels.len()) {
        groups[labels.indices()[row]].push(row);
    }
    groups
}
