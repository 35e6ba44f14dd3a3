//! A drawing as SVG elements: for the page to keep up to date, or written out as a file.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::geometry::push_length;
use crate::{Anchor, Drawing, Ink, Label, Layer, Motion, Palette, Rect, Shape};

const SANS: &str = "Inter,system-ui,'Segoe UI',Roboto,Helvetica,Arial,'Liberation Sans',sans-serif";
const MONO: &str = "ui-monospace,Menlo,Consolas,'DejaVu Sans Mono','Liberation Mono',monospace";
/// From the middle of a line of text down to its baseline, as a share of the type size.
const BASELINE_DROP: f32 = 0.36;

type Value = Cow<'static, str>;

const ATTRIBUTES: usize = 9;
const PATH: [&str; ATTRIBUTES] = [
    "d",
    "fill",
    "stroke",
    "stroke-width",
    "stroke-dasharray",
    "opacity",
    "pathLength",
    "class",
    "style",
];
const TEXT: [&str; ATTRIBUTES] =
    ["x", "y", "fill", "font-size", "text-anchor", "font-weight", "font-family", "class", "style"];
/// The attributes that carry motion, which only the page plays.
const OF_MOTION: [&str; 3] = ["pathLength", "class", "style"];

/// A `path` or a `text`.
#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    tag: &'static str,
    names: &'static [&'static str; ATTRIBUTES],
    values: [Value; ATTRIBUTES],
    text: String,
    moves: bool,
    lasts: bool,
    /// A label's size, weight and family: all that the shaping of its text depends on.
    typeface: Option<(f32, bool, bool)>,
}

impl Element {
    pub fn tag(&self) -> &'static str {
        self.tag
    }

    /// Elements of one tag have the same names in the same order. An empty value means none.
    pub fn attributes(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.names.iter().copied().zip(self.values.iter().map(AsRef::as_ref))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn moves(&self) -> bool {
        self.moves
    }

    /// Whether both are the same text in the same type.
    pub fn is_set_like(&self, other: &Self) -> bool {
        self.typeface == other.typeface && self.text == other.text
    }
}

/// Text that stays text in XML and HTML.
pub fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => out += "&amp;",
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '"' => out += "&quot;",
            '\'' => out += "&#39;",
            // XML has no way to write these.
            '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}' => {
                out.push(' ');
            }
            other => out.push(other),
        }
    }
    out
}

fn length(value: f32) -> Value {
    let mut text = String::with_capacity(8);
    push_length(&mut text, value);
    text.into()
}

fn paint(ink: Ink, palette: Palette) -> Value {
    if ink == Ink::Hatch {
        format!("url(#{})", hatch_id(palette)).into()
    } else {
        palette.css(ink).into()
    }
}

/// Every SVG of a page uses the first pattern of a name, and Export shows either palette in either.
fn hatch_id(palette: Palette) -> &'static str {
    match palette {
        Palette::Light => "hatch",
        Palette::Dark => "dark-hatch",
    }
}

/// Where the drawing before had each of its sliding things.
type Places = BTreeMap<u32, Rect>;

fn places(drawing: &Drawing) -> Places {
    let shapes = drawing.shapes.iter().map(|shape| shape.motion);
    let motions = shapes.chain(drawing.labels.iter().map(|label| label.motion));
    let keyed = motions.filter_map(|motion| match motion {
        Motion::Slide { key, at } => Some((key, at)),
        _ => None,
    });
    keyed.collect()
}

/// The style that makes something drawn at `to` start from `from`.
fn starting_from(from: Rect, to: Rect, delay: u8) -> Value {
    // A place of no size cannot be stretched to another.
    const LEAST_SIDE: f32 = 0.1;
    let across = from.w / to.w.max(LEAST_SIDE);
    let down = from.h / to.h.max(LEAST_SIDE);
    let x = from.x - to.x * across;
    let y = from.y - to.y * down;
    format!("--from:matrix({across:.4},0,0,{down:.4},{x:.1},{y:.1});--delay:{delay}").into()
}

/// The class and the style that `figure.css` plays a motion by.
fn class_and_style(motion: Motion, before: &Places, stretches: bool) -> (&'static str, Value) {
    let start = |from: Rect, to: Rect, delay: u8| {
        let from = if stretches { from } else { Rect::around(from.centre(), to.w, to.h) };
        starting_from(from, to, delay)
    };
    let class = match motion {
        Motion::Still => "",
        Motion::Fade => "fade",
        Motion::Late => "late",
        Motion::Draw => "draw",
        Motion::Early => "early",
        Motion::Fall => "fall",
        Motion::Travel { from, to, delay } => return ("travel", start(from, to, delay)),
        Motion::Slide { key, at } => match before.get(&key) {
            Some(&from) if from != at => return ("glide", start(from, at, 0)),
            _ => "",
        },
    };
    (class, Value::default())
}

fn path(Shape { style, motion, path }: &Shape, before: &Places, palette: Palette) -> Element {
    let (class, css) = class_and_style(*motion, before, true);
    let stroke = style.stroke.map(|(ink, width)| (paint(ink, palette), length(width)));
    let (stroke, width) = stroke.unwrap_or_default();
    let values = [
        path.data().to_owned().into(),
        style.fill.map_or("none".into(), |ink| paint(ink, palette)),
        stroke,
        width,
        style.dash.into(),
        if style.opacity < 1.0 { style.opacity.to_string().into() } else { Value::default() },
        if *motion == Motion::Draw { "1".into() } else { Value::default() },
        class.into(),
        css,
    ];
    Element {
        tag: "path",
        names: &PATH,
        values,
        text: String::new(),
        moves: !class.is_empty(),
        lasts: motion.lasts(),
        typeface: None,
    }
}

fn text(Label { at, text, font, motion }: &Label, before: &Places, palette: Palette) -> Element {
    let (class, css) = class_and_style(*motion, before, false);
    let anchor = match font.anchor {
        Anchor::Start => "",
        Anchor::Middle => "middle",
        Anchor::End => "end",
    };
    let values = [
        length(at.0),
        // Placed by its baseline, since slide programs ignore `dominant-baseline`.
        length(at.1 + font.size * BASELINE_DROP),
        paint(font.ink, palette),
        length(font.size),
        anchor.into(),
        if font.bold { "600".into() } else { Value::default() },
        if font.mono { MONO.into() } else { Value::default() },
        class.into(),
        css,
    ];
    Element {
        tag: "text",
        names: &TEXT,
        values,
        text: text.clone(),
        moves: !class.is_empty(),
        lasts: motion.lasts(),
        typeface: Some((font.size, font.bold, font.mono)),
    }
}

/// The shapes from the bottom up, and the labels that lie over them. Things slide from where the
/// drawing `before` had them.
pub fn elements(
    drawing: &Drawing,
    before: Option<&Drawing>,
    palette: Palette,
) -> [Vec<Element>; 2] {
    // After a change of size, nothing has moved: the whole figure is new.
    let before = before.filter(|before| view_box(before) == view_box(drawing));
    let before = before.map(places).unwrap_or_default();
    let shapes = Layer::ALL
        .into_iter()
        .flat_map(|layer| drawing.shapes.iter().filter(move |shape| shape.style.layer == layer));
    [
        shapes.map(|shape| path(shape, &before, palette)).collect(),
        drawing.labels.iter().map(|label| text(label, &before, palette)).collect(),
    ]
}

/// The pattern that [`Ink::Hatch`] refers to.
pub fn hatch(palette: Palette) -> String {
    format!(
        concat!(
            r#"<defs><pattern id="{id}" width="7" height="7" patternUnits="userSpaceOnUse">"#,
            r#"<path d="M0 0h7v7H0z" fill="{ground}"/>"#,
            r#"<path d="M-1 1l2-2M0 7l7-7M6 8l2-2" stroke="{stripes}" stroke-width="1.2"/>"#,
            "</pattern></defs>"
        ),
        id = hatch_id(palette),
        ground = palette.css(Ink::WastePale),
        stripes = palette.css(Ink::Hatch),
    )
}

pub fn view_box(drawing: &Drawing) -> (u32, u32) {
    (drawing.width.ceil() as u32, drawing.height.ceil() as u32)
}

/// A file of its own: still, on paper, and titled.
pub fn svg(drawing: &Drawing, palette: Palette) -> String {
    let (width, height) = view_box(drawing);
    let mut out = format!(
        concat!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" "#,
            r#"width="{width}" height="{height}" role="img" stroke-linejoin="round" "#,
            r#"font-family="{sans}" style="font-variant-ligatures:no-contextual">"#,
            "<title>{title}</title>",
            r#"<rect width="{width}" height="{height}" fill="{paper}"/>{hatch}"#,
        ),
        width = width,
        height = height,
        sans = SANS,
        title = escape(&drawing.description),
        paper = palette.css(Ink::Paper),
        hatch = hatch(palette),
    );
    let elements = elements(drawing, None, palette);
    for element in elements.iter().flatten().filter(|element| element.lasts) {
        let tag = element.tag;
        out += &format!("<{tag}");
        for (name, value) in element.attributes() {
            if !value.is_empty() && !OF_MOTION.contains(&name) {
                out += &format!(r#" {name}="{value}""#);
            }
        }
        out += &format!(">{}</{tag}>", escape(&element.text));
    }
    out + "</svg>"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Style, font, rect};

    fn sliding_box(at: Rect) -> Drawing {
        let mut drawing = Drawing::new(100.0, 100.0, String::new());
        drawing.with_motion(Motion::Slide { key: 7, at }, |drawing| {
            drawing.rect(Style::WANTED, at, 0.0);
            drawing.text(font(12.0, Ink::Text), at.centre(), "7");
        });
        drawing
    }

    fn styles(drawing: &Drawing, before: Option<&Drawing>) -> [String; 2] {
        elements(drawing, before, Palette::Light).map(|elements| {
            elements[0].attributes().find(|(name, _)| *name == "style").unwrap().1.to_owned()
        })
    }

    #[test]
    fn a_keyed_shape_stretches_from_its_old_place_and_its_label_only_moves() {
        let old = sliding_box(rect(0.0, 0.0, 10.0, 10.0));
        let new = sliding_box(rect(40.0, 20.0, 20.0, 10.0));
        let [shape, label] = styles(&new, Some(&old));
        assert!(shape.starts_with("--from:matrix(0.5000,0,0,1.0000,-20.0,-20.0)"), "{shape}");
        assert!(label.starts_with("--from:matrix(1.0000,0,0,1.0000,-45.0,-20.0)"), "{label}");
        assert_eq!(styles(&new, Some(&new)), ["", ""]);
        assert_eq!(styles(&new, None), ["", ""]);
    }

    #[test]
    fn each_palette_refers_to_a_hatching_of_its_own() {
        let mut drawing = Drawing::new(10.0, 10.0, String::new());
        drawing.rect(Layer::Marks.fill(Ink::Hatch), rect(0.0, 0.0, 5.0, 5.0), 0.0);
        for (palette, id) in [(Palette::Light, "hatch"), (Palette::Dark, "dark-hatch")] {
            let file = svg(&drawing, palette);
            assert!(file.contains(&format!(r#"id="{id}""#)), "{file}");
            assert!(file.contains(&format!("url(#{id})")), "{file}");
        }
    }

    #[test]
    fn a_file_leaves_out_motion_and_what_does_not_last() {
        let mut drawing = Drawing::new(10.0, 10.0, "a < b".into());
        for (motion, text) in [(Motion::Early, "gone"), (Motion::Late, "<kept>")] {
            drawing.with_motion(motion, |drawing| {
                drawing.text(font(12.0, Ink::Text), (0.0, 0.0), text)
            });
        }
        let file = svg(&drawing, Palette::Light);
        assert!(file.contains("&lt;kept&gt;") && file.contains("<title>a &lt; b</title>"));
        assert!(!file.contains("gone") && !file.contains("class="));
    }
}
