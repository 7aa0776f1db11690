//! The levels at which a function is cut into contours, and the colours between them.

use super::input::{Values, check_finite};
use super::range::Span;
use super::style::{ColourBar, ColourMap};
use super::trace::{Grid, Set};
use crate::{Error, Result};

const MAX_LEVELS: usize = 256;

/// The sets strictly above each level, so that a plateau on a level stays out despite rounding.
pub(super) fn above(levels: &[f64]) -> Vec<Set> {
    let set = |&level: &f64| Set {
        key: level + (1e-13 * level.abs()).max(f64::MIN_POSITIVE),
        exact: false,
    };
    levels.iter().map(set).collect()
}

pub(super) fn span_of(grid: &Grid) -> Result<Span> {
    Span::of(&grid.values)
        .ok_or_else(|| Error::invalid("the function is not finite anywhere in the plot's ranges"))
}

pub(super) fn given_levels(given: &dyn Values) -> Result<Vec<f64>> {
    let mut levels = given.plot_values()?;
    check_finite("levels", &levels)?;
    levels.sort_by(f64::total_cmp);
    levels.dedup();
    if levels.len() > MAX_LEVELS {
        return Err(Error::invalid(format!(
            "up to {MAX_LEVELS} levels can be drawn, not {}",
            levels.len()
        )));
    }
    Ok(levels)
}

/// Colours for the bands between `edges`, diverging from `centre` or from a zero among them.
pub(super) fn colour_bar(name: &str, edges: Vec<f64>, centre: Option<f64>) -> ColourBar {
    let bands = edges.len() - 1;
    let (low, high) = (edges[0], edges[bands]);
    let colour = |band: usize| match centre.or((low < 0.0 && high > 0.0).then_some(0.0)) {
        Some(centre) => {
            let reach = (centre - low).max(high - centre);
            ColourMap::PaleDiverging
                .at(0.5 + (edges[band].midpoint(edges[band + 1]) - centre) / reach / 2.0)
        }
        None => ColourMap::Sequential.at(band as f64 / (bands - 1).max(1) as f64),
    };
    ColourBar {
        label: name.into(),
        colours: (0..bands).map(colour).collect(),
        edges,
    }
}
