//! Turns plots into SVG.
//!
//! Data that differ only by rounding must give the same elements in the same order, so that
//! stored figures can be checked on any processor. Thresholds here are therefore never round.

mod axes;
mod backend;
mod cloud;
mod colour_bar;
mod geometry;
pub mod images;
mod legend;
mod marks;
mod panel;
mod strip;
pub mod svg;
pub mod text;

use legend::Legend;
use panel::{Cell, Panel};
use strip::Strip;
use svg::Svg;

use super::{Plot, Point};
use crate::{Error, Result};

/// The width of every figure, in pixels.
const WIDTH: f64 = 680.0;
const PADDING: f64 = 12.0;
const GUTTER: f64 = 14.0;

/// Draws plots in rows of `columns`, and returns the picture with its height.
pub fn plots(plots: Vec<Plot>, columns: usize) -> Result<(Svg, f64)> {
    let count = plots.len();
    let plots = each_panel(count, plots.into_iter().map(Plot::finish))?;
    let mut cell = cell(count, columns, None);
    let mut panels = lay_out(&plots, cell)?;
    if columns > 1 && panels.iter().all(|panel| panel.has_y_axis_of(&panels[0])) {
        // Twice, because larger frames may take finer ticks, whose labels are wider.
        for _ in 0..2 {
            let room = panels[0]
                .y_axis_breadth()
                .max(cell.shared_y_axis.unwrap_or(0.0));
            cell = self::cell(count, columns, Some(room));
            panels = lay_out(&plots, cell)?;
        }
    }
    let left = PADDING + cell.shared_y_axis.unwrap_or(0.0);
    let corner =
        |column: usize, top: f64| Point::new(left + column as f64 * (cell.width + GUTTER), top);

    let legends = Vec::from_iter(plots.iter().map(Legend::of));
    let shared = Legend::shared(&legends);
    let mut svg = Svg::default();
    let mut y = PADDING + 2.0;
    for (row, legends) in panels.chunks(columns).zip(legends.chunks(columns)) {
        let top = y + row.iter().map(Panel::title_height).fold(0.0, f64::max);
        let foot = top + row.iter().map(Panel::height).fold(0.0, f64::max);
        let mut legend_height: f64 = 0.0;
        for (column, (panel, legend)) in row.iter().zip(legends).enumerate() {
            let corner = corner(column, top);
            panel.draw(&mut svg, corner, column == 0)?;
            if shared.is_none() {
                let strip = Strip {
                    left: corner.x,
                    middle: panel.frame(corner).centre().x,
                    right: corner.x + cell.width,
                };
                legend_height = legend_height.max(legend.draw(&mut svg, strip, foot));
            }
        }
        y = foot + legend_height + GUTTER;
    }
    y -= GUTTER;
    if let Some(legend) = shared {
        let [first, last] =
            [0, columns - 1].map(|column| panels[0].frame(corner(column, 0.0)).centre().x);
        let strip = Strip {
            left: PADDING,
            middle: first.midpoint(last),
            right: WIDTH - PADDING,
        };
        y += legend.draw(&mut svg, strip, y);
    }
    Ok((svg, y + PADDING))
}

/// Collects a result for each of `count` panels. An error says which panel it is about.
fn each_panel<T>(count: usize, results: impl Iterator<Item = Result<T>>) -> Result<Vec<T>> {
    let locate = |number: usize, cause: Error| match count {
        1 => cause,
        _ => Error::invalid(format!("panel {number}: {cause}")),
    };
    results
        .zip(1..)
        .map(|(result, number)| result.map_err(|cause| locate(number, cause)))
        .collect()
}

/// Ticks depend on the frame, and the frame on the ticks, so this goes round a few times.
/// All panels take the widest margins, which makes their frames line up.
fn lay_out(plots: &[Plot], cell: Cell) -> Result<Vec<Panel<'_>>> {
    let mut panels: Vec<Panel> = Vec::new();
    for _ in 0..3 {
        let margins = [0, 1].map(|side| {
            panels
                .iter()
                .map(|panel| panel.margins[side])
                .fold(6.0, f64::max)
        });
        panels = each_panel(
            plots.len(),
            plots.iter().map(|plot| Panel::new(plot, cell, margins)),
        )?;
    }
    Ok(panels)
}

fn cell(count: usize, columns: usize, shared_y_axis: Option<f64>) -> Cell {
    let width =
        (WIDTH - 2.0 * PADDING - shared_y_axis.unwrap_or(0.0) + GUTTER) / columns as f64 - GUTTER;
    let one_row = count <= columns;
    let (frame_height, square_height) = match columns {
        1 if one_row => (320.0, 390.0),
        1 => (170.0, 300.0),
        2 if one_row => (246.0, 290.0),
        2 => (190.0, 290.0),
        3 => (176.0, 190.0),
        _ => (116.0, 130.0),
    };
    Cell {
        width,
        frame_height,
        square_height,
        alone: count == 1,
        shared_y_axis,
    }
}
