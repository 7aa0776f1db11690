//! The data that every library is given.

use std::fmt::{self, Display, Write};
use std::fs;
use std::path::PathBuf;
use std::str::FromStr;

use clap::ValueEnum;
use foml::prelude::*;
use tempfile::TempDir;

use crate::{Outcome, name};

#[derive(Clone, Copy)]
pub struct Size {
    pub rows: usize,
    pub columns: usize,
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('x');
        let size = numbers.and_then(|(n, d)| n.parse().ok().zip(d.parse().ok()));
        let (rows, columns) = size.ok_or("write a size as 200000x50")?;
        Ok(Self { rows, columns })
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Kind {
    /// Overlapping Gaussian classes, whose neighbouring columns have a correlation of 0.3
    Plain,
    /// A correlation of 0.95
    Correlated,
    /// Every column 100 standard deviations from the origin
    OffCentre,
    /// Columns' units from 0.01 to 100
    BadlyScaled,
    /// As many as 50 classes
    ManyClasses,
}

pub struct Problem {
    kind: Kind,
    pub x: Matrix,
    /// `x` after a column of ones.
    pub phi: Matrix,
    /// Whether each entry of `x` is above its column's centre.
    pub bits: Matrix,
    pub t: Vector,
    pub classes: Labels,
    pub two_classes: Labels,
    /// The least λ at which the lasso keeps no feature.
    pub largest_lambda: f64,
    /// Holds the arrays for the peers, column by column in little-endian `f64`.
    pub folder: TempDir,
}

impl Problem {
    pub fn new(Size { rows, columns }: Size, kind: Kind) -> Outcome<Self> {
        let mut random = Random::new(1);
        let most = match kind {
            Kind::ManyClasses => 50,
            _ if columns > 100 => 10,
            _ => 5,
        };
        // Each class needs more rows than columns to have a covariance of its own.
        let k = (rows / (2 * columns + 10)).clamp(2, most);
        let order = random.permutation(rows);
        let class_of: Vec<usize> = order.iter().map(|n| n % k).collect();

        let means = random.normal_matrix(k, columns) * (1.5 / (columns as f64).sqrt());
        let mut x = random.normal_matrix(rows, columns) + means.select_rows(&class_of);
        let rho: f64 = if kind == Kind::Correlated { 0.95 } else { 0.3 };
        for j in 1..columns {
            let mixed = x.column(j - 1) * rho + x.column(j) * (1.0 - rho * rho).sqrt();
            x.set_column(j, &mixed);
        }
        let bits = x.map(|entry| f64::from(entry > 0.0));
        let w = Vector::from_fn(columns, |j, _| f64::from(j % 3 == 0) * random.normal());
        let t = (&x * w + random.normal_vector(rows)).add_scalar(2.0);
        for mut column in x.column_iter_mut() {
            match kind {
                Kind::OffCentre => column.add_scalar_mut(100.0),
                Kind::BadlyScaled => column *= 10f64.powf(random.uniform(-2.0, 2.0)),
                _ => {}
            }
        }

        let folder = tempfile::tempdir()?;
        let numbered: Vec<f64> = class_of.iter().map(|&k| k as f64).collect();
        for (name, values) in [
            ("x", x.as_slice()),
            ("bits", bits.as_slice()),
            ("t", t.as_slice()),
            ("classes", &numbered),
        ] {
            let bytes: Vec<u8> = values.iter().flat_map(|v| v.to_le_bytes()).collect();
            fs::write(folder.path().join(name), bytes)?;
        }
        let phi = with_bias_column(&x);
        Ok(Self {
            largest_lambda: Lasso::largest_lambda(&phi, &t)?,
            classes: Labels::new(&class_of),
            two_classes: Labels::new(class_of.iter().map(|k| k % 2)),
            kind,
            x,
            phi,
            bits,
            t,
            folder,
        })
    }

    /// Saves `x` to seven decimal places, which at 200,000 × 50 makes 105 MB.
    pub fn save_csv(&self) -> Outcome<PathBuf> {
        let names: Vec<String> = (0..self.x.ncols()).map(|j| format!("x{j}")).collect();
        let mut text = names.join(",");
        for row in self.x.row_iter() {
            for (j, entry) in row.iter().enumerate() {
                write!(text, "{}{entry:.7}", if j == 0 { '\n' } else { ',' })?;
            }
        }
        let path = self.folder.path().join("x.csv");
        fs::write(&path, text)?;
        Ok(path)
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let ((n, d), k) = (self.x.shape(), self.classes.classes().len());
        write!(f, "{n} × {d}, {} data, {k} classes:", name(self.kind))
    }
}
