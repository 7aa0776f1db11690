//! The core crate against answers that come from outside it.

mod classification;
mod decision;
mod descent;
mod display;
mod fit_example;
mod generative;
mod intercept;
mod labels;
mod large;
mod least_squares;
mod linalg;
mod logistic;
mod probability;
mod reduction;
mod regression;
mod selection;
mod support;
mod tables;
