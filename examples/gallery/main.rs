//! Draws one figure of each kind: `cargo run --example gallery -- FOLDER`.
//!
//! Open `index.html` in that folder, which is `target/gallery` unless given.

mod digits;
mod fields;
mod geometry;
mod made_up;
mod series;

use std::path::PathBuf;

use foml::prelude::*;

type Drawing = fn() -> Result<Figure>;

const GALLERY: [(&str, Drawing); 14] = [
    ("fit", series::fit),
    ("ensembles", series::ensembles),
    ("errors", series::errors),
    ("distributions", series::distributions),
    ("bars", series::bars),
    ("descent", fields::descent),
    ("maps", fields::maps),
    ("regions", fields::regions),
    ("ambiguous", fields::ambiguous),
    ("axes", geometry::principal_axes),
    ("projection", geometry::projection),
    ("turntable", geometry::turntable),
    ("digit-scatter", digits::digit_scatter),
    ("digit-images", digits::digit_images),
];

fn main() -> Result<()> {
    let folder = std::env::args_os()
        .nth(1)
        .map_or("target/gallery".into(), PathBuf::from);
    std::fs::create_dir_all(&folder).map_err(|cause| Error::file("write", &folder, cause))?;
    let mut page = String::from("<!doctype html><meta charset=\"utf-8\"><title>Figures</title>\n");
    for (name, draw) in GALLERY {
        let figure = draw()?;
        figure.save(folder.join(format!("{name}.svg")))?;
        page += &figure.html();
        println!("{name:14} {:5.1} KB", figure.svg().len() as f64 / 1000.0);
    }
    let index = folder.join("index.html");
    std::fs::write(&index, page).map_err(|cause| Error::file("write", &index, cause))
}
