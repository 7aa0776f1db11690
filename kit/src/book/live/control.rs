//! The controls of `foml::live`, read from their calls so that a page has them before any script runs.

use anyhow::{Context, Result, bail, ensure};
use proc_macro2::TokenStream;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Expr, ExprLit, Lit, RangeLimits, Token, UnOp};

const PLAIN: &str = "write its arguments as plain numbers, strings and `low..=high` ranges, which the book can read without running the cell";
/// A slider of fractions has at least this many steps, and fewer than ten times as many.
const STEPS: f64 = 50.0;

#[derive(Debug, Clone)]
pub struct Control {
    /// Its label, and the name by which the module asks for its setting.
    pub name: String,
    pub kind: Kind,
}

#[derive(Debug, Clone)]
pub enum Kind {
    Slider(Slider),
    LogSlider(Slider),
    Stepper(Slider),
    /// One of the two angles of a viewpoint.
    Angle(Slider),
    Choice {
        options: Vec<String>,
        chosen: usize,
    },
    Seed(u32),
    Points {
        addable: bool,
    },
}

#[derive(Debug, Clone, Copy)]
pub struct Slider {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    pub whole: bool,
}

/// The controls that a call of `function` makes: none, unless it is one of `foml::live`.
pub fn read(function: &str, arguments: TokenStream) -> Result<Vec<Control>> {
    // Not every bracket after a name holds expressions, but a control's does.
    let arguments = Punctuated::<Expr, Token![,]>::parse_terminated.parse2(arguments);
    let arguments = Vec::from_iter(arguments.into_iter().flatten());
    let controls = declared(function, &arguments).with_context(|| {
        match arguments.first().and_then(|name| text(name).ok()) {
            Some(name) => format!("in the {function} \"{name}\""),
            None => format!("in `{function}`"),
        }
    })?;
    let controls = controls.into_iter();
    Ok(controls
        .map(|(name, kind)| Control { name, kind })
        .collect())
}

fn declared(function: &str, arguments: &[Expr]) -> Result<Vec<(String, Kind)>> {
    let (name, kind) = match (function, arguments) {
        ("slider", [name, value, range]) => (name, Kind::Slider(slider(value, range)?)),
        ("log_slider", [name, value, range]) => {
            let slider = slider(value, range)?;
            ensure!(slider.low > 0.0, "its range must be above zero");
            (name, Kind::LogSlider(slider))
        }
        ("stepper", [name, step, last]) => {
            let slider = Slider::new(step, 0.0, number(last)?)?;
            (name, Kind::Stepper(slider))
        }
        ("choice", [name, value, options]) => (name, choice(&text(value)?, options)?),
        ("draggable" | "addable", [name, _]) => {
            let addable = function == "addable";
            (name, Kind::Points { addable })
        }
        ("resample", [seed]) => {
            let seed = u32::try_from(number(seed)? as u64);
            let seed = seed.ok().context("the seed must be below 2³²")?;
            return Ok(vec![("seed".into(), Kind::Seed(seed))]);
        }
        ("viewpoint", [azimuth, elevation]) => {
            let angle = |name: &str, value, most: f64| {
                Slider::new(value, -most, most).map(|slider| (name.into(), Kind::Angle(slider)))
            };
            let angles = [
                angle("azimuth", azimuth, 180.0),
                angle("elevation", elevation, 80.0),
            ];
            return angles.into_iter().collect();
        }
        _ => return Ok(Vec::new()),
    };
    let name = text(name)?;
    ensure!(!name.trim().is_empty(), "it needs a name, for its label");
    Ok(vec![(name, kind)])
}

fn slider(value: &Expr, range: &Expr) -> Result<Slider> {
    match range {
        Expr::Range(range) if matches!(range.limits, RangeLimits::Closed(_)) => {
            let [low, high] = [&range.start, &range.end].map(|end| end.as_deref().context(PLAIN));
            Slider::new(value, number(low?)?, number(high?)?)
        }
        _ => bail!(PLAIN),
    }
}

fn choice(value: &str, options: &Expr) -> Result<Kind> {
    let options: Vec<String> = match options {
        Expr::Reference(reference) => return choice(value, &reference.expr),
        Expr::Array(array) => array.elems.iter().map(text).collect::<Result<_>>()?,
        _ => bail!(PLAIN),
    };
    let chosen = options.iter().position(|option| option == value);
    let chosen = chosen.with_context(|| format!("\"{value}\" is not one of its options"))?;
    Ok(Kind::Choice { options, chosen })
}

/// The literal in `expression`, and the sign before it.
fn literal(expression: &Expr) -> Result<(f64, &Lit)> {
    match expression {
        Expr::Lit(ExprLit { lit, .. }) => Ok((1.0, lit)),
        Expr::Unary(minus) if matches!(minus.op, UnOp::Neg(_)) => {
            literal(&minus.expr).map(|(sign, lit)| (-sign, lit))
        }
        _ => bail!(PLAIN),
    }
}

fn number(expression: &Expr) -> Result<f64> {
    match literal(expression)? {
        (sign, Lit::Int(number)) => Ok(sign * number.base10_parse::<f64>()?),
        (sign, Lit::Float(number)) => Ok(sign * number.base10_parse::<f64>()?),
        _ => bail!(PLAIN),
    }
}

fn text(expression: &Expr) -> Result<String> {
    match literal(expression)? {
        (_, Lit::Str(text)) => Ok(text.value()),
        _ => bail!(PLAIN),
    }
}

impl Slider {
    fn new(written: &Expr, low: f64, high: f64) -> Result<Self> {
        let value = number(written)?;
        ensure!(low < high, "its range must run from low to high");
        ensure!((high - low).is_finite(), "its range must be finite");
        ensure!(
            (low..=high).contains(&value),
            "{value} is outside its range, {low} to {high}"
        );
        let whole = matches!(literal(written)?.1, Lit::Int(number) if number.suffix() != "f64");
        Ok(Self {
            value,
            low,
            high,
            whole,
        })
    }

    /// Where the thumb can rest on an even scale: both ends, the written value, and round numbers.
    pub fn even_stops(self) -> Vec<f64> {
        let power = ((self.high - self.low) / STEPS).log10().floor() as i32;
        let power = if self.whole { power.max(0) } else { power };
        let [first, last] = [self.low, self.high].map(|end| (end / 10f64.powi(power)) as i64);
        self.stops((first..=last).map(|count| decimal(count, power)))
    }

    /// The same on a log scale, in numbers of two digits, and of three where the range is narrow.
    pub fn log_stops(self) -> Vec<f64> {
        let (low, high) = (self.low.log10(), self.high.log10());
        let (per_decade, digits) = match high - low {
            ..1.0 => (200.0, 3),
            ..5.0 => (20.0, 2),
            _ => (10.0, 2),
        };
        let notches = (low * per_decade) as i32..=(high * per_decade) as i32;
        self.stops(notches.map(|notch| {
            let exponent = f64::from(notch) / per_decade;
            let power = exponent.floor() + 1.0 - f64::from(digits);
            decimal(10f64.powf(exponent - power).round() as i64, power as i32)
        }))
    }

    fn stops(self, round: impl Iterator<Item = f64>) -> Vec<f64> {
        let inside = round.filter(|stop| (self.low..=self.high).contains(stop));
        let mut stops = Vec::from_iter(inside.chain([self.low, self.value, self.high]));
        stops.sort_by(f64::total_cmp);
        stops.dedup();
        stops
    }
}

/// `digits` × 10^`power`, as if typed. Multiplying would make 0.30000000000000004 of 3 × 0.1.
fn decimal(digits: i64, power: i32) -> f64 {
    format!("{digits}e{power}").parse().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slider(arguments: &str) -> Slider {
        match read("slider", arguments.parse().unwrap()).unwrap()[0].kind {
            Kind::Slider(slider) => slider,
            ref other => panic!("{other:?}"),
        }
    }

    #[test]
    fn an_even_slider_stops_at_round_numbers_and_at_the_written_one() {
        assert_eq!(
            slider(r#""n", 2, -1..=3"#).even_stops(),
            [-1., 0., 1., 2., 3.]
        );
        let stops = slider(r#""x", 0.125, 0.095..=1.0"#).even_stops();
        assert_eq!(stops[..6], [0.095, 0.1, 0.11, 0.12, 0.125, 0.13]);
        assert_eq!((stops.len(), stops[22], stops[92]), (93, 0.3, 1.0));
    }

    #[test]
    fn a_log_slider_stops_at_every_power_of_ten_and_evenly_between() {
        let stops = slider(r#""λ", 0.3, 1e-8..=1e3"#).log_stops();
        assert_eq!(stops[..4], [1e-8, 1.3e-8, 1.6e-8, 2e-8]);
        assert_eq!((stops[70], stops[75], stops[111]), (0.1, 0.3, 1e3));
    }
}
