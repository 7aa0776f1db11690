//! Handwritten digits, as points and as pictures.

use foml::prelude::*;

pub fn digit_scatter() -> Result<Figure> {
    let digits = datasets::digits();
    let z = Pca::new().components(2).fit(&digits.x)?.scores(&digits.x)?;
    Plot::new("z₁", "z₂")
        .equal_scales()
        .points_by_class(&z, &digits.labels)
        .figure(
            "Ten overlapping clusters.",
            "All 1,797 digits on their first two principal components.",
        )
}

pub fn digit_images() -> Result<Figure> {
    let digits = datasets::digits();
    let (pca, first) = (
        Pca::new().fit(&digits.x)?,
        digits.x.rows(0, 10).into_owned(),
    );
    let mut images = Images::new(8, 8)
        .range(0.0, 16.0)
        .row("original", &first)
        .titles(&digits.labels.names()[..10]);
    for m in [2, 5, 12, 30] {
        images = images.row(format!("M = {m}"), pca.keep(m)?.reconstruct(&first)?);
    }
    images
        .row("u₁ to u₁₀", pca.keep(10)?.components().transpose())
        .diverging()
        .figure(
            "Digits, sharper in each row.",
            "Reconstructions from M components, and the first ten components.",
        )
}
