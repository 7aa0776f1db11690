//! The HTML of a live figure. All of it is in the page from the start, so nothing moves on loading.

use anyhow::{Result, ensure};

use super::Cell;
use super::control::{Control, Kind, Slider};
use crate::book::address::{GENERATED, address};
use crate::book::html::{Element, Node};
use crate::text::among;

/// Adds `cell`'s controls to the figure in `content`. The runtime is in `folder`.
pub fn add(content: &mut Element, cell: &Cell, index: usize, folder: &str) -> Result<()> {
    let file = |name: &str| address(&format!("{GENERATED}/{folder}/{name}"));
    let mut figures = 0;
    content.visit(&mut |figure| {
        if figure.name != "figure" {
            return Ok(());
        }
        figures += 1;
        figure.set("data-live", &cell.name);
        figure.set("data-cell", &index.to_string());
        let (captions, picture): (Vec<_>, _) = std::mem::take(&mut figure.children)
            .into_iter()
            .partition(|node| matches!(node, Node::Element(e) if e.name == "figcaption"));
        let stage = Element {
            children: picture,
            ..part("div", "stage")
        };
        let style = Element::new("link").with("rel", "stylesheet");
        let script = Element::new("script").with("defer", "");
        let parts = [
            style.with("href", &file("live.css")),
            stage,
            panel(&cell.controls),
            script.with("src", &file("load.js")),
        ];
        figure.children = parts.into_iter().map(Node::from).chain(captions).collect();
        Ok(())
    })?;
    ensure!(
        figures == 1,
        "a live cell must show one figure, but its stored output has {figures}; run `foml notebooks refresh`"
    );
    Ok(())
}

/// Whether `element` is of use only on a screen. Lessons cannot write any of these themselves.
pub fn is_machinery(element: &Element) -> bool {
    among("fieldset link script", &element.name)
}

fn part(element: &str, class: &str) -> Element {
    Element::new(element).with("class", &format!("live-{class}"))
}

fn button(action: &str, text: &str) -> Element {
    Element::new("button")
        .with("type", "button")
        .with("data-action", action)
        .holding(text)
}

fn input(kind: &str) -> Element {
    // Otherwise a browser restores old values on reload, beside the stored picture.
    Element::new("input")
        .with("type", kind)
        .with("autocomplete", "off")
}

fn panel(controls: &[Control]) -> Element {
    let mut rows = part("fieldset", "controls")
        .with("disabled", "")
        .with("aria-label", "The figure's controls");
    let mut foot = part("div", "foot");
    for control in controls {
        let named = |element: Element, kind: &str| {
            let element = element.with("data-control", kind);
            element.with("data-name", &control.name)
        };
        let name = control.name.as_str();
        let row = match &control.kind {
            Kind::Slider(range) => named(slider(name, range, &range.even_stops()), "slider"),
            Kind::LogSlider(range) => named(slider(name, range, &range.log_stops()), "slider"),
            Kind::Angle(range) => named(slider(name, range, &range.even_stops()), "angle"),
            Kind::Stepper(range) => named(stepper(name, range), "stepper"),
            Kind::Choice { options, chosen } => named(choice(name, options, *chosen), "choice"),
            Kind::Points { addable } => named(points(name, *addable), "points"),
            Kind::Seed(seed) => {
                let again = button("resample", "New sample").with("value", &seed.to_string());
                foot = foot.holding(named(again, "seed"));
                continue;
            }
        };
        rows = rows.holding(row);
    }
    let hint = controls.iter().find_map(|control| match control.kind {
        Kind::Angle(_) => Some("Drag the picture to turn it."),
        Kind::Points { addable: true } => Some("Drag a point, or click or tap to add one."),
        Kind::Points { addable: false } => Some("Drag the ringed points."),
        _ => None,
    });
    let hint = part("span", "hint").holding(hint.unwrap_or_default());
    rows.holding(foot.holding(hint).holding(button("reset", "Reset")))
}

fn row(name: &str) -> Element {
    let label = part("span", "name").with("aria-hidden", "true");
    part("div", "row").holding(label.holding(name))
}

/// The thumb's position is an index into `stops`. The field beside it takes any value in range.
fn slider(name: &str, slider: &Slider, stops: &[f64]) -> Element {
    let position = stops.partition_point(|&stop| stop < slider.value);
    let list = Vec::from_iter(stops.iter().copied().map(number)).join(" ");
    let track = input("range")
        .with("aria-label", name)
        .with("aria-valuetext", &number(slider.value))
        .with("data-stops", &list)
        .with("max", &(stops.len() - 1).to_string())
        .with("value", &position.to_string());
    let field = input("number")
        .with("aria-label", &format!("{name}, as a number"))
        .with("min", &number(slider.low))
        .with("max", &number(slider.high))
        .with("step", if slider.whole { "1" } else { "any" })
        .with("value", &number(slider.value));
    row(name).holding(track).holding(field)
}

fn number(value: f64) -> String {
    if value == 0.0 || (1e-4..1e6).contains(&value.abs()) {
        format!("{}", value + 0.0)
    } else {
        format!("{value:e}")
    }
}

fn stepper(name: &str, steps: &Slider) -> Element {
    let buttons = part("div", "buttons")
        .holding(button("back", "Back"))
        .holding(button("play", "Play"))
        .holding(button("step", "Step"));
    slider(name, steps, &steps.even_stops()).holding(buttons)
}

fn choice(name: &str, options: &[String], chosen: usize) -> Element {
    let group = part("div", "options")
        .with("role", "radiogroup")
        .with("aria-label", name);
    let options = options.iter().enumerate().map(|(index, option)| {
        let mut radio = input("radio");
        if index == chosen {
            radio.set("checked", "");
        }
        let label = Element::new("label").holding(radio);
        label.holding(option.as_str())
    });
    row(name).holding(options.fold(group, Element::holding))
}

/// The points themselves, and the names of their axes, come from the module.
fn points(name: &str, addable: bool) -> Element {
    let coordinate = |axis: &str| {
        let label = Element::new("label").holding(Element::new("span").holding(axis));
        label.holding(input("number"))
    };
    let which = Element::new("select").with("aria-label", &format!("{name}: which point"));
    let editor = part("div", "buttons")
        .with("role", "group")
        .with("aria-label", name)
        .holding(which)
        .holding(coordinate("x"))
        .holding(coordinate("y"));
    row(name).holding(if addable {
        editor
            .holding(button("add", "Add"))
            .holding(button("remove", "Remove"))
    } else {
        let together = Element::new("label").holding(input("checkbox"));
        editor.holding(together.holding("move all together"))
    })
}
