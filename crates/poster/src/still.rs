//! A drawing that fits a box of any shape with no program to lay it out: its shapes stretch, and
//! its labels move with them but keep their proportions.

use std::collections::BTreeSet;

use figure::{Drawing, Element, Ink, Label, PLAIN_FONT_PX, Palette};

/// The attributes of a label that stretching replaces.
const OF_PLACE: [&str; 3] = ["x", "y", "font-size"];

/// In the light colours, for the page: it relies on `poster.css`, and on the page's hatching.
pub fn svg(drawing: &Drawing) -> String {
    let (width, height) = figure::view_box(drawing);
    let [shapes, labels] = figure::elements(drawing, None, Palette::Light);
    let shapes: String =
        shapes.iter().map(|shape| format!("<path{}/>", attributes(shape))).collect();
    let text = |(Label { at: (x, y), text, font, .. }, element): (&Label, &Element)| {
        let across = 100.0 * x / drawing.width;
        let down = 100.0 * y / drawing.height;
        let size = font.size / PLAIN_FONT_PX;
        let (style, text) = (attributes(element), figure::escape(text));
        format!(
            r#"<text y="{down:.1}%" font-size="{size:.2}em"{style} x="{across:.1}%">{text}</text>"#
        )
    };
    let labels: String = drawing.labels.iter().zip(&labels).map(text).collect();
    format!(
        r#"<svg viewBox="0 0 {width} {height}" preserveAspectRatio="none">{shapes}</svg><svg>{labels}</svg>"#
    )
}

fn attributes(element: &Element) -> String {
    let given =
        element.attributes().filter(|(name, value)| !value.is_empty() && !OF_PLACE.contains(name));
    given.map(|(name, value)| format!(r#" {name}="{value}""#)).collect()
}

/// Style rules that repaint these drawings, and the hatching, in the dark colours.
pub fn dark_rules(drawings: &[Drawing]) -> String {
    let mut paints = vec![("fill", Ink::WastePale), ("stroke", Ink::Hatch)];
    for drawing in drawings {
        for shape in &drawing.shapes {
            paints.extend(shape.style.fill.map(|ink| ("fill", ink)));
            paints.extend(shape.style.stroke.map(|(ink, _)| ("stroke", ink)));
        }
        paints.extend(drawing.labels.iter().map(|label| ("fill", label.font.ink)));
    }
    let rule = |(property, ink)| {
        let [light, dark] = [Palette::Light, Palette::Dark].map(|palette| palette.css(ink));
        format!(r#".poster [{property}="{light}"]{{{property}:{dark}}}"#)
    };
    let rules: BTreeSet<String> = paints.into_iter().map(rule).collect();
    rules.into_iter().collect()
}
