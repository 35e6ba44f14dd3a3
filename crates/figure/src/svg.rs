//! Writing a drawing as SVG. All text passes through [`escape`] here, and nowhere else.

use std::fmt::Write;

use crate::geometry::push_length;
use crate::{Drawing, Font, Ink, Layer, Motion, Palette};

pub const SANS: &str = "Inter,system-ui,'Segoe UI',Roboto,Helvetica,Arial,'Liberation Sans',sans-serif";
pub const MONO: &str = "ui-monospace,Menlo,Consolas,'DejaVu Sans Mono','Liberation Mono',monospace";

/// Where an SVG is going.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    /// Inside the page, whose style sheet plays its motions and which describes it to screen readers.
    Page,
    /// A file of its own: still, on paper, and titled.
    File,
}

/// Text that stays text in XML and HTML.
pub fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => out += "&amp;",
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '"' => out += "&quot;",
            '\'' => out += "&#39;",
            // XML has no way to write these.
            '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}' => out.push(' '),
            c => out.push(c),
        }
    }
    out
}

struct Writer {
    out: String,
    palette: Palette,
    medium: Medium,
}

impl Writer {
    fn attribute(&mut self, name: &str, value: &str) {
        self.out.extend([" ", name, "=\"", value, "\""]);
    }

    fn length(&mut self, name: &str, value: f32) {
        self.out.extend([" ", name, "=\""]);
        push_length(&mut self.out, value);
        self.out.push('"');
    }

    fn ink(&mut self, name: &str, ink: Option<Ink>) {
        match ink {
            None => self.attribute(name, "none"),
            Some(Ink::Hatch) => self.attribute(name, "url(#hatch)"),
            Some(ink) => self.attribute(name, &format!("#{:06x}", self.palette.rgb(ink))),
        }
    }

    fn motion(&mut self, motion: Motion) {
        match motion {
            _ if self.medium == Medium::File => {}
            Motion::Still => {}
            Motion::Fade => self.attribute("class", "fade"),
            Motion::Late => self.attribute("class", "late"),
            Motion::Draw => self.out += r#" class="draw" pathLength="1""#,
            Motion::Travel { from, to, delay } => {
                let (sx, sy) = (from.w / to.w.max(0.1), from.h / to.h.max(0.1));
                let (dx, dy) = ((from.x - to.x * sx) as i32, (from.y - to.y * sy) as i32);
                let (sx, sy) = ((sx * 1e4) as i32, (sy * 1e4) as i32);
                let _ = write!(
                    self.out,
                    r#" class="travel" style="--from:matrix({sx}e-4,0,0,{sy}e-4,{dx},{dy});--beat:{delay}""#
                );
            }
        }
    }

    fn font(&mut self, font: Font) {
        self.length("font-size", font.size);
        self.ink("fill", Some(font.ink));
        self.attribute("text-anchor", ["start", "middle", "end"][font.anchor as usize]);
        if font.bold {
            self.attribute("font-weight", "600");
        }
        if font.mono {
            self.attribute("font-family", MONO);
        }
    }
}

pub fn svg(drawing: &Drawing, palette: Palette, medium: Medium) -> String {
    let mut w = Writer { out: String::with_capacity(32 << 10), palette, medium };
    let (width, height) = (drawing.width.ceil() as u32, drawing.height.ceil() as u32);
    let _ = write!(
        w.out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" stroke-linejoin="round""#
    );
    w.attribute("font-family", SANS);
    if medium == Medium::File {
        let _ = write!(
            w.out,
            r#" width="{width}" height="{height}" style="font-variant-ligatures:no-contextual" role="img"><title>{}</title>"#,
            escape(&drawing.description)
        );
        let _ = write!(w.out, r##"<rect width="{width}" height="{height}" fill="#{:06x}"/>"##, palette.rgb(Ink::Paper));
    } else {
        w.out += r#" aria-hidden="true">"#;
    }
    if drawing.shapes.iter().any(|shape| shape.style.fill == Some(Ink::Hatch)) {
        w.out += r#"<defs><pattern id="hatch" width="6" height="6" patternUnits="userSpaceOnUse"><path d="M-1 1l2-2M0 6l6-6M5 7l2-2""#;
        w.ink("stroke", Some(Ink::Outline));
        w.out += "/></pattern></defs>";
    }
    for layer in Layer::ALL {
        for shape in drawing.shapes.iter().filter(|shape| shape.style.layer == layer) {
            w.out += "<path";
            w.ink("fill", shape.style.fill);
            if let Some((ink, width)) = shape.style.stroke {
                w.ink("stroke", Some(ink));
                w.length("stroke-width", width);
            }
            if !shape.style.dash.is_empty() {
                w.attribute("stroke-dasharray", shape.style.dash);
            }
            w.motion(shape.motion);
            w.attribute("d", &shape.path.0);
            w.out += "/>";
        }
    }
    let mut groups: Vec<(Font, Motion)> = Vec::new();
    for label in &drawing.labels {
        if !groups.contains(&(label.font, label.motion)) {
            groups.push((label.font, label.motion));
        }
    }
    for (font, motion) in groups {
        w.out += "<g";
        w.font(font);
        w.motion(motion);
        w.out.push('>');
        for label in drawing.labels.iter().filter(|label| (label.font, label.motion) == (font, motion)) {
            w.out += "<text";
            w.length("x", label.at.0);
            // Placed by its baseline, since slide programs ignore `dominant-baseline`.
            w.length("y", label.at.1 + font.size * 0.36);
            w.out.extend([">", &escape(&label.text), "</text>"]);
        }
        w.out += "</g>";
    }
    w.out + "</svg>"
}
