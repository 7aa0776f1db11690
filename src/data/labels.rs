//! The class of each observation.

use std::collections::{BTreeSet, HashMap};

use crate::display::{Report, display_as_report};
use crate::linalg::{column, larger};
use crate::{Error, Matrix, Result, Vector, check};

/// The class of each of $N$ observations, out of $K$ named classes.
///
/// Classes are in sorted order, as numbers if every name is one, so the order of the rows never
/// decides which class comes first.
///
/// ```
/// use foml::prelude::*;
///
/// let labels = Labels::new(["pear", "apple", "pear"]);
/// assert_eq!(labels.classes(), ["apple", "pear"]);
/// assert_eq!(labels.indices(), [1, 0, 1]);
/// ```
#[derive(Clone, Debug, Eq)]
pub struct Labels {
    classes: Vec<String>,
    indices: Vec<usize>,
    /// Whether these were made from classes in another order, which a caller's matrix may share.
    pub(crate) has_unsorted_source: bool,
}

impl PartialEq for Labels {
    fn eq(&self, other: &Self) -> bool {
        self.classes == other.classes && self.indices == other.indices
    }
}

impl Labels {
    /// Labels from one name, number or `bool` per observation.
    pub fn new(names: impl IntoIterator<Item = impl ToString>) -> Self {
        let names = names.into_iter().map(|name| match name.to_string() {
            name if name == "-0" => "0".to_owned(),
            name => name,
        });
        Self::from_names(&Vec::from_iter(names))
    }

    fn from_names(names: &[String]) -> Self {
        let mut classes: Vec<&String> = BTreeSet::from_iter(names).into_iter().collect();
        let number = |name: &str| name.parse::<f64>().ok().filter(|value| value.is_finite());
        if classes.iter().all(|name| number(name).is_some()) {
            let key = |name: &str| number(name).unwrap_or_default();
            classes.sort_by(|a, b| key(a).total_cmp(&key(b)));
        }
        let index_of: HashMap<&String, usize> = classes.iter().copied().zip(0..).collect();
        Self {
            indices: names.iter().map(|name| index_of[name]).collect(),
            classes: classes.into_iter().cloned().collect(),
            has_unsorted_source: false,
        }
    }

    /// Labels from positions in a list of distinct class names, which is sorted if need be.
    /// A class may have no rows.
    pub fn from_indices(classes: &[String], indices: &[usize]) -> Result<Self> {
        let k = classes.len();
        let sorted = Self::from_names(classes);
        if sorted.classes.len() != k {
            return Err(Error::invalid("each class needs a name of its own"));
        }
        check::indices("class", indices, k)?;
        let mut labels = sorted.select_rows(indices)?;
        labels.has_unsorted_source = labels.classes != classes;
        Ok(labels)
    }

    /// For each row of the $N × K$ `scores`, the class with the largest. A tie goes to the first.
    pub fn from_largest(classes: &[String], scores: &Matrix) -> Result<Self> {
        check::same_size("each class needs one column", classes.len(), scores.ncols())?;
        check::finite("the scores", scores.as_slice(), scores.nrows())?;
        let (mut indices, mut best) = (vec![0; scores.nrows()], vec![f64::MIN; scores.nrows()]);
        for k in 0..classes.len() {
            for ((index, best), &score) in indices.iter_mut().zip(&mut best).zip(column(scores, k))
            {
                *index = if score > *best { k } else { *index };
                *best = larger(*best, score);
            }
        }
        Self::from_indices(classes, &indices)
    }

    /// Each name repeated its number of times: the labels for stacked samples from each class.
    pub fn repeated(counts: &[(&str, usize)]) -> Self {
        Self::new(
            counts
                .iter()
                .flat_map(|&(name, n)| std::iter::repeat_n(name, n)),
        )
    }

    /// The $K$ class names, sorted.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// For each observation, the position of its class in [`classes`](Self::classes).
    pub fn indices(&self) -> &[usize] {
        &self.indices
    }

    /// For each observation, the name of its class.
    pub fn names(&self) -> Vec<String> {
        let name = |&k: &usize| self.classes[k].clone();
        self.indices.iter().map(name).collect()
    }

    /// The number of observations, $N$.
    pub fn len(&self) -> usize {
        self.indices.len()
    }

    /// Whether there are no observations.
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    /// The number of observations in each class, $Nₖ$.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.classes.len()];
        for &k in &self.indices {
            counts[k] += 1;
        }
        counts
    }

    /// The rows that belong to the class at position `k`.
    pub fn rows_of(&self, k: usize) -> Vec<usize> {
        (0..self.len()).filter(|&n| self.indices[n] == k).collect()
    }

    /// The rows of every class.
    pub(crate) fn rows_by_class(&self) -> Vec<Vec<usize>> {
        let mut rows: Vec<_> = self.counts().into_iter().map(Vec::with_capacity).collect();
        for (n, &k) in self.indices.iter().enumerate() {
            rows[k].push(n);
        }
        rows
    }

    /// The $N × K$ target matrix $T$, whose row $n$ has a 1 in the column of its class and 0 elsewhere.
    pub fn one_of_k(&self) -> Matrix {
        Matrix::from_fn(self.len(), self.classes.len(), |n, k| {
            f64::from(self.indices[n] == k)
        })
    }

    /// The labels of the given rows, in that order. All $K$ classes are kept, so that a class has
    /// the same position, and the same colour in a figure, in every subset.
    pub fn select_rows(&self, rows: &[usize]) -> Result<Self> {
        check::indices("row", rows, self.len())?;
        Ok(Self {
            classes: self.classes.clone(),
            indices: rows.iter().map(|&row| self.indices[row]).collect(),
            has_unsorted_source: self.has_unsorted_source,
        })
    }

    /// The target that is 1 for rows of the class at position `k`, and 0 for the rest.
    pub fn indicator(&self, k: usize) -> Vector {
        Vector::from_fn(self.len(), |n, _| f64::from(self.indices[n] == k))
    }

    /// The position of the class with this name.
    pub fn index_of(&self, class: &str) -> Result<usize> {
        find_class(&self.classes, class)
    }

    /// The same labels without the classes that have no rows.
    pub fn without_empty_classes(&self) -> Self {
        if self.counts().contains(&0) {
            Self::new(self.names())
        } else {
            self.clone()
        }
    }

    /// The same labels as positions among other `classes`, such as a model's. They must be sorted,
    /// and include every class that has rows here.
    pub fn with_classes(&self, classes: &[String]) -> Result<Self> {
        let sorted = Self::from_names(classes).classes;
        if sorted != classes {
            return Err(Error::invalid(format!(
                "`classes` is {}, but classes are always distinct and sorted: {}; put them, and \
                 the columns of any posteriors, in that order",
                super::listed(classes),
                super::listed(&sorted)
            )));
        }
        Ok(Self {
            indices: self.find_indices_in(classes)?,
            classes: sorted,
            has_unsorted_source: false,
        })
    }

    /// For each observation, the index of its class's name in `classes`.
    pub(crate) fn find_indices_in(&self, classes: &[String]) -> Result<Vec<usize>> {
        let present = self.without_empty_classes();
        let positions = present.classes.iter().map(|name| find_class(classes, name));
        let positions: Vec<usize> = positions.collect::<Result<_>>()?;
        Ok(present.indices.iter().map(|&k| positions[k]).collect())
    }

    /// `predictions` has a row for each of these, and names its classes in the same way.
    pub(crate) fn check_predictions(&self, predictions: &Self) -> Result<()> {
        check::paired(self.len(), predictions.len())?;
        let names = BTreeSet::from_iter(&self.classes);
        if predictions.classes.iter().any(|name| names.contains(name)) {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "the true classes ({}) and the predicted classes ({}) have no name in common; name \
             them alike, or call `with_classes` if they are different classes",
            super::listed(&self.classes),
            super::listed(&predictions.classes)
        )))
    }

    /// Checks that a classifier can learn these labels from `x`, and drops any empty class.
    pub(crate) fn for_training(&self, x: &Matrix) -> Result<Self> {
        check::matrix("the training data", x)?;
        self.paired_with(x)
    }

    /// The same without reading `x`, for a fit whose own first pass checks it.
    pub(crate) fn paired_with(&self, x: &Matrix) -> Result<Self> {
        check::not_empty("the training data", x)?;
        check::same_size("each row needs one label", x.nrows(), self.len())?;
        let labels = self.without_empty_classes();
        if let [class] = labels.classes() {
            return Err(Error::invalid(format!(
                "every row is in class {class:?}; a classifier needs rows from two classes or more"
            )));
        }
        let remedy = "check that the labels are classes, not measurements or identifiers";
        check::size(
            "the 1-of-K targets",
            self.len(),
            labels.classes.len(),
            remedy,
        )?;
        Ok(labels)
    }

    /// The number of rows in each class.
    pub fn report(&self) -> Report {
        Report::new()
            .text("class", &self.classes)
            .text("rows", self.counts())
    }

    /// `values` holds a distribution over the classes for each row.
    pub(crate) fn check_posteriors(&self, values: &Matrix) -> Result<()> {
        check::paired(self.len(), values.nrows())?;
        if self.has_unsorted_source {
            return Err(describe_ambiguous_order("the posteriors", &self.classes));
        }
        let rule = "the posteriors need a column for each class of the labels (see with_classes)";
        check::same_size(rule, self.classes().len(), values.ncols())?;
        check::posteriors(values)
    }
}

pub(crate) fn describe_ambiguous_order(matrix: &str, classes: &[String]) -> Error {
    Error::invalid(format!(
        "the labels were made with their classes in another order than {}, so the order in \
         {matrix} is ambiguous; use that order throughout, and confirm it with `with_classes`",
        super::listed(classes)
    ))
}

fn find_class(classes: &[String], class: &str) -> Result<usize> {
    let index = classes.iter().position(|name| name == class);
    index.ok_or_else(|| {
        let classes = super::listed(classes);
        Error::invalid(format!(
            "there is no class {class:?}; the classes are {classes}"
        ))
    })
}

display_as_report!(Labels);
