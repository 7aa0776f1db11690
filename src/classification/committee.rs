//! K classes from two-class classifiers, and the regions where they disagree.

use crate::{Classifier, Labels, Matrix, Result, check};

/// Two-class classifiers that vote.
///
/// Each is trained on the classes "false" and "true". Where the vote is tied, [`decide`](Self::decide)
/// says so, and [`predict`](Classifier::predict) takes the tied class with the most training rows.
///
/// ```
/// # use foml::prelude::*;
/// let x = dmatrix![0.0, 4.0; 4.0, 0.0; 0.0, 0.0];
/// let rest = Committee::one_versus_rest(&x, &Labels::new("abc".chars()), |x, labels| {
///     LeastSquaresClassifier::new().fit(x, labels)
/// })?;
/// // Both "a" and "b" claim the second point.
/// assert_eq!(rest.decide(&dmatrix![0.0, 3.0; 3.0, 3.0])?, [Some(0), None]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Committee<M> {
    classes: Vec<String>,
    sizes: Vec<usize>,
    members: Vec<M>,
    /// For each member, the class that "false" votes for, if any, and the one that "true" does.
    ballots: Vec<[Option<usize>; 2]>,
}

impl<M: Classifier> Committee<M> {
    /// $K$ classifiers, each telling one class from all the others. A point is ambiguous when none
    /// claims it, or several do.
    pub fn one_versus_rest(
        x: &Matrix,
        labels: &Labels,
        fit: impl FnMut(&Matrix, &Labels) -> Result<M>,
    ) -> Result<Self> {
        let labels = labels.for_training(x)?;
        let ballots = (0..labels.classes().len()).map(|k| [None, Some(k)]);
        Self::fit(x, &labels, ballots.collect(), fit)
    }

    /// $K(K − 1)/2$ classifiers, one for each pair of classes: (0, 1), (0, 2), (1, 2), (0, 3), …
    /// A point is ambiguous when no class wins more pairs than every other.
    pub fn one_versus_one(
        x: &Matrix,
        labels: &Labels,
        fit: impl FnMut(&Matrix, &Labels) -> Result<M>,
    ) -> Result<Self> {
        let labels = labels.for_training(x)?;
        let k = labels.classes().len();
        check::size(
            "a classifier for each pair",
            k * k,
            x.ncols() + 1,
            "use one_versus_rest",
        )?;
        let ballots =
            (0..k).flat_map(|second| (0..second).map(move |first| [Some(first), Some(second)]));
        Self::fit(x, &labels, ballots.collect(), fit)
    }

    fn fit(
        x: &Matrix,
        labels: &Labels,
        ballots: Vec<[Option<usize>; 2]>,
        mut fit: impl FnMut(&Matrix, &Labels) -> Result<M>,
    ) -> Result<Self> {
        let class = |n: usize| Some(labels.indices()[n]);
        let member = |&[no, yes]: &[Option<usize>; 2]| {
            let takes_part = |&n: &usize| no.is_none() || class(n) == no || class(n) == yes;
            let rows: Vec<usize> = (0..labels.len()).filter(takes_part).collect();
            fit(
                &x.select_rows(&rows),
                &Labels::new(rows.iter().map(|&n| class(n) == yes)),
            )
        };
        Ok(Self {
            classes: labels.classes().to_vec(),
            sizes: labels.counts(),
            members: ballots.iter().map(member).collect::<Result<_>>()?,
            ballots,
        })
    }

    /// The two-class classifiers.
    pub fn members(&self) -> &[M] {
        &self.members
    }

    /// The $N × K$ counts of votes.
    pub fn votes(&self, x: &Matrix) -> Result<Matrix> {
        let mut votes = Matrix::zeros(x.nrows(), self.classes.len());
        for (member, ballot) in self.members.iter().zip(&self.ballots) {
            let answers = member.predict(x)?;
            check::same_size("each row needs one prediction", x.nrows(), answers.len())?;
            for (n, &answer) in answers.indices().iter().enumerate() {
                if let Some(k) = ballot[usize::from(answers.classes()[answer] == "true")] {
                    votes[(n, k)] += 1.0;
                }
            }
        }
        Ok(votes)
    }

    /// For each row, the position of the class with the most votes, or `None` if that is a tie.
    pub fn decide(&self, x: &Matrix) -> Result<Vec<Option<usize>>> {
        let votes = self.votes(x)?;
        let winner = |n: usize| {
            let (k, most) = votes.row(n).transpose().argmax();
            (votes.row(n).iter().filter(|&&count| count == most).count() == 1).then_some(k)
        };
        Ok((0..x.nrows()).map(winner).collect())
    }
}

impl<M: Classifier> Classifier for Committee<M> {
    fn classes(&self) -> &[String] {
        &self.classes
    }

    fn predict(&self, x: &Matrix) -> Result<Labels> {
        // A class's share of the training rows is less than a vote, so it only breaks ties.
        let n = self.sizes.iter().sum::<usize>() as f64;
        let scores = self
            .votes(x)?
            .map_with_location(|_, k, v| v + self.sizes[k] as f64 / n);
        Labels::from_largest(&self.classes, &scores)
    }
}
