//! The words under the memory: how to read it, and the key to its colours.

use engine::Grain;
use model::{Banks, Count, Space, Trace, each_lane};
use report::grain_name;
use words::{bytes, counted, hex, listed};

use super::{Options, Picture, Reveal, tally};
use crate::legend::{self, Swatch};
use crate::{Drawing, Font, Ink, Rect, SMALLEST_TYPE, font};

const NOTE: Font = font(SMALLEST_TYPE, Ink::Muted);
/// Between the key and the text on its line.
const DISTANCE: f32 = 14.0;

pub fn draw(drawing: &mut Drawing, picture: &Picture) {
    let layout = &picture.layout;
    let mut caption = layout.caption;
    if picture.options.reveal == Reveal::All && picture.options.parts.key {
        if !layout.has_low_tally() {
            let taken = tally::HEADING.width(&tally::heading(picture));
            draw_key(drawing, picture, layout.tally_heading, taken);
        } else if let Some(caption) = &mut caption {
            caption.w -= draw_key(drawing, picture, *caption, 0.0);
        }
    }
    let Some(caption) = caption else { return };
    let reading = how_to_read(picture);
    let remark = remark(picture);
    let mut wordings: Vec<String> = Vec::new();
    if let Some(remark) = remark {
        wordings.extend(reading.iter().map(|reading| format!("{reading} {remark}")));
        wordings.push(remark);
    }
    wordings.extend(reading);
    let text = NOTE.fitting(caption.w, &wordings).unwrap_or_default();
    drawing.text(NOTE, (caption.x, caption.centre().1), text);
}

/// From the longest wording to the shortest.
fn how_to_read(picture: &Picture) -> [String; 2] {
    let row = picture.contents.shape.bytes;
    match picture.trace.instruction.space {
        Space::Global => [
            format!("A row of memory is {row} bytes; a box is one 32-byte sector."),
            "A box is one 32-byte sector.".into(),
        ],
        Space::Local => [
            "A row holds one word of every thread's array; a box is one 32-byte sector.".into(),
            "A row holds one word of every thread's array.".into(),
        ],
        Space::Shared => {
            let Banks { count, word, .. } = Banks::of(picture.trace.gpu);
            let rule = format!("The {word}-byte word i is in bank i % {count}.");
            [format!("{rule} A bank serves one word per wavefront."), rule]
        }
        Space::Constant => [
            format!("A row is {row} bytes. Each wavefront serves one address."),
            "Each wavefront serves one address.".into(),
        ],
    }
}

/// What else this particular picture needs to have said.
fn remark(picture: &Picture) -> Option<String> {
    let Picture { contents, layout, .. } = picture;
    if let Some(request) = contents.only_request {
        return Some(format!("This is request {} of {}.", request + 1, picture.trace.served.len()));
    }
    if contents.anonymous {
        return Some("Write in the addresses of the rows that you need.".into());
    }
    if contents.rows.iter().any(|row| layout.metrics.hangs_bars(row)) {
        return Some(format!("Under a row, each bar is one {}.", grain_name(picture.grain())));
    }
    if contents.rows.iter().any(|row| row.levels() > 0) {
        return Some("Some bytes move more than once.".into());
    }
    let mut folds = contents.rows.iter().map(|row| row.folded).filter(|&folded| folded > 0);
    if let Some(first) = folds.next().filter(|_| !layout.metrics.labelled_gaps) {
        return Some(if folds.all(|folded| folded == first) {
            format!("A dashed line is {} untouched.", bytes(first))
        } else {
            "Dashed lines stand for untouched rows.".into()
        });
    }
    let outlined = contents
        .fetches
        .iter()
        .any(|fetch| fetch.bar().is_some_and(|bar| bar.bytes > contents.shape.box_bytes));
    outlined.then(|| format!("An outline is one {}.", grain_name(picture.grain())))
}

/// Draws the key at the right end of a line of which some is taken. Returns the room it takes.
fn draw_key(drawing: &mut Drawing, picture: &Picture, line: Rect, taken: f32) -> f32 {
    for [wanted, waste] in key_wordings(picture) {
        let entries = [(Swatch::Solid(Ink::Wanted), &*wanted), (Swatch::Hatched, &*waste)];
        let width = legend::width(&entries);
        if taken + DISTANCE + width <= line.w {
            legend::draw_line(drawing, (line.right() - width, line.centre().1), &entries);
            return width + DISTANCE;
        }
    }
    0.0
}

/// What blue and orange stand for, from the longest wording to the shortest.
fn key_wordings(picture: &Picture) -> Vec<[String; 2]> {
    if picture.grain() == Grain::Wavefront {
        let wordings = [["served at once", "has to wait its turn"], ["at once", "waits"]];
        return wordings.map(|pair| pair.map(str::to_owned)).into();
    }
    let mut wordings = vec![["wanted".to_owned(), "wasted".to_owned()]];
    let bars = picture.contents.fetches.iter().filter_map(|fetch| fetch.bar());
    let wanted_in_all: u64 = bars.clone().map(|bar| bar.wanted_bytes()).sum();
    // A word that moves twice is blue twice, but the model counts it as wanted once.
    if wanted_in_all == picture.trace.tally()[Count::Wanted] {
        let made = bars.take(picture.moment.fetched);
        let wanted: u64 = made.clone().map(|bar| bar.wanted_bytes()).sum();
        let moved: u64 = made.map(|bar| bar.bytes).sum();
        let counts =
            [format!("{} wanted", bytes(wanted)), format!("{} wasted", bytes(moved - wanted))];
        wordings.insert(0, counts);
    }
    wordings
}

/// The picture in words, for those who cannot see it. It gives away no more than the picture does.
pub fn describe(trace: &Trace, options: Options) -> String {
    let Some(served) = trace.served.first() else { return "Every thread is idle.".into() };
    let shown = served.request.active & options.lanes;
    let threads = listed(shown, "thread");
    let gpu = trace.gpu.title();
    if options.reveal != Reveal::All {
        return format!("On {gpu}, {threads} above rows of memory.");
    }
    let addresses: Vec<String> =
        each_lane(shown).map(|lane| hex(served.request.addresses[lane])).collect();
    let mut sentences = vec![format!("On {gpu}, {threads} at {}.", addresses.join(", "))];
    for (transfer, _) in served.transfers.iter().filter(|(sent, _)| sent.lanes & shown != 0) {
        let size = counted(transfer.bytes(), "byte");
        let threads = listed(transfer.lanes, "thread");
        sentences.push(format!("{size} at {} serve {threads}.", hex(transfer.address())));
    }
    if trace.is_banked() {
        sentences.push(format!("It takes {}.", counted(trace.tally()[Count::Passes], "wavefront")));
    }
    sentences.join(" ")
}
