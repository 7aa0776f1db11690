//! Six small, real data sets, built into the crate. `docs/data.md` credits each.
//!
//! ```
//! # use foml::prelude::*;
//! let iris = datasets::iris().select_features(&["petal_length", "petal_width"])?;
//! assert_eq!(iris.x.shape(), (150, 2));
//! assert_eq!(iris.labels.classes(), ["setosa", "versicolor", "virginica"]);
//! # Ok::<(), Error>(())
//! ```

use super::{Dataset, RegressionDataset, Table};
use crate::{Labels, Matrix};

/// 150 irises of three species: sepal and petal length and width, in centimetres.
pub fn iris() -> Dataset {
    labelled(include_str!("../../data/iris.csv"))
}

/// 178 wines from three cultivars: 13 chemical measurements in very different units.
pub fn wine() -> Dataset {
    labelled(include_str!("../../data/wine.csv"))
}

/// 569 breast masses, benign or malignant: 30 measurements of their cell nuclei.
pub fn breast_cancer() -> Dataset {
    labelled(include_str!("../../data/breast_cancer.csv"))
}

/// 1,797 handwritten digits: 8 × 8 pixels, row by row, each from 0 (paper) to 16 (ink).
/// Three of the pixels are always 0.
pub fn digits() -> Dataset {
    labelled(include_str!("../../data/digits.csv"))
}

/// The 342 Palmer penguins that were measured, of three species: `bill_length_mm`,
/// `bill_depth_mm`, `flipper_length_mm` and `body_mass_g`.
pub fn penguins() -> Dataset {
    let table = penguins_table();
    let measurements = &table.names()[2..6];
    bundled(
        table
            .drop_missing(measurements)
            .and_then(|table| table.dataset(measurements, "species")),
    )
}

/// All 344 Palmer penguins as published, with their `island`, `sex`, `year` and missing values.
pub fn penguins_table() -> Table {
    bundled(Table::parse(include_str!("../../data/penguins.csv")))
}

/// Longley's 16 years of the US economy: employment against six nearly collinear features.
pub fn longley() -> RegressionDataset {
    let table = bundled(Table::parse(include_str!("../../data/longley.csv")));
    bundled(table.regression_dataset(&table.names()[..6], "employed"))
}

/// Plain numbers, with the class in the last column.
///
/// These files need none of a [`Table`]'s care, which would add a quarter to the book's WebAssembly.
fn labelled(text: &str) -> Dataset {
    let rows = text.lines().filter_map(|line| line.rsplit_once(','));
    let (features, classes): (Vec<_>, Vec<_>) = rows.unzip();
    let feature_names = Vec::from_iter(features[0].split(',').map(String::from));
    let cells = features[1..].iter().flat_map(|row| row.split(','));
    let values = cells.map(|cell| bundled(cell.parse()));
    Dataset {
        x: Matrix::from_row_iterator(features.len() - 1, feature_names.len(), values),
        feature_names,
        labels: Labels::new(&classes[1..]),
    }
}

fn bundled<T>(read: Result<T, impl std::fmt::Debug>) -> T {
    read.expect("the bundled data sets are valid")
}
