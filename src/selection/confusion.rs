//! Which classes are mistaken for which.

use crate::data::describe_ambiguous_order;
use crate::display::{Report, display_as_report};
use crate::{Error, Labels, Matrix, Result, check};

/// The number of rows of each true class (a row of the table) given each prediction (a column).
///
/// ```
/// # use foml::prelude::*;
/// let table = ConfusionMatrix::new(&Labels::new("aaab".chars()), &Labels::new("aabb".chars()))?;
/// assert_eq!(table.counts(), dmatrix![2.0, 1.0; 0.0, 1.0]);
/// assert_close!([table.recall("b")?, table.precision("b")?], [1.0, 0.5]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ConfusionMatrix {
    classes: Labels,
    counts: Matrix,
    has_unsorted_source: bool,
}

impl ConfusionMatrix {
    /// Counts each pair. Its classes are those of either argument, sorted.
    pub fn new(truth: &Labels, predictions: &Labels) -> Result<Self> {
        truth.check_predictions(predictions)?;
        let classes = Labels::new(truth.classes().iter().chain(predictions.classes()));
        let k = classes.classes().len();
        check::size(
            "the confusion matrix",
            k,
            k,
            "check that the labels are classes",
        )?;
        let (of_truth, of_prediction) = classes.indices().split_at(truth.classes().len());
        let mut counts = Matrix::zeros(k, k);
        for (&t, &p) in truth.indices().iter().zip(predictions.indices()) {
            counts[(of_truth[t], of_prediction[p])] += 1.0;
        }
        // A class that only one side has can turn numerical order into alphabetical order.
        let is_in_order = of_truth.is_sorted() && of_prediction.is_sorted();
        Ok(Self {
            classes,
            counts,
            has_unsorted_source: truth.has_unsorted_source
                || predictions.has_unsorted_source
                || !is_in_order,
        })
    }

    /// The names of the rows and columns.
    pub fn classes(&self) -> &[String] {
        self.classes.classes()
    }

    /// The $K × K$ counts.
    pub fn counts(&self) -> Matrix {
        self.counts.clone()
    }

    /// Of the rows truly in this class, the fraction that were found.
    pub fn recall(&self, class: &str) -> Result<f64> {
        let k = self.classes.index_of(class)?;
        self.share(k, self.counts.row(k).sum(), "truly in")
    }

    /// Of the rows predicted to be in this class, the fraction that are.
    pub fn precision(&self, class: &str) -> Result<f64> {
        let k = self.classes.index_of(class)?;
        self.share(k, self.counts.column(k).sum(), "predicted to be in")
    }

    fn share(&self, k: usize, total: f64, relation: &str) -> Result<f64> {
        if total == 0.0 {
            let class = &self.classes()[k];
            return Err(Error::invalid(format!(
                "no row is {relation} class {class:?}, so the fraction is undefined"
            )));
        }
        Ok(self.counts[(k, k)] / total)
    }

    /// The mean cost of these decisions, where $Lₖⱼ$ is the cost of deciding $j$ when the truth is $k$.
    /// Both count through [`classes`](Self::classes). Decisions that were made with the classes in
    /// another order are refused.
    pub fn average_loss(&self, loss: &Matrix) -> Result<f64> {
        if self.has_unsorted_source {
            return Err(describe_ambiguous_order("the loss matrix", self.classes()));
        }
        check::matrix("the loss matrix", loss)?;
        let rule = "the loss matrix needs a row and a column for each class";
        check::same_size(rule, self.counts.nrows(), loss.nrows())?;
        check::same_size(rule, self.counts.ncols(), loss.ncols())?;
        Ok(loss.dot(&(&self.counts / self.counts.sum())))
    }

    /// The counts.
    pub fn report(&self) -> Report {
        let table = Report::new().title("Rows: true class. Columns: prediction.");
        table
            .numbers("", &self.counts)
            .row_names(self.classes())
            .column_names(self.classes())
    }
}

display_as_report!(ConfusionMatrix);
