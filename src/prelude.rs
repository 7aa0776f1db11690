//! Everything that a notebook needs: `use foml::prelude::*`.

// `dmatrix!` and `dvector!` expand to paths that start with `nalgebra`.
pub use nalgebra::{self, dmatrix, dvector};
pub use {rand_distr, statrs};

pub use crate::basis::Basis;
pub use crate::calculus::*;
pub use crate::classification::*;
pub use crate::data::*;
pub use crate::decision::*;
pub use crate::descent::*;
pub use crate::display::*;
pub use crate::linalg::*;
pub use crate::live::{
    addable, choice, draggable, log_slider, resample, slider, stepper, viewpoint,
};
pub use crate::plot::{Colour, Figure, Images, Marker, Plot, Side, pointwise};
pub use crate::probability::*;
pub use crate::reduction::*;
pub use crate::regression::*;
pub use crate::selection::*;
pub use crate::{Classifier, Error, PosteriorModel, Regressor, Result, Transform, assert_close};
