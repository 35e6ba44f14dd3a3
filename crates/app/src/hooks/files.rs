//! Reading the text of files that are chosen, or dropped anywhere on the page.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::file::callbacks::{FileReader, read_as_text};
use gloo::file::{File, FileList};
use lesson::{MAX_SUBMISSION_BYTES, MAX_SUBMISSIONS};
use store::{TextFile, Verb};
use wasm_bindgen::JsCast;
use yew::prelude::*;

use crate::app::App;

/// Just past the limit is enough for the reader of the text to refuse it, in any encoding.
const MOST_OF_A_FILE: u64 = 2 * MAX_SUBMISSION_BYTES as u64 + 4;
/// Bytes that are read at one time, so that a folder of videos cannot exhaust the page's memory.
const MOST_OF_ALL: u64 = 128 << 20;

/// A handler that reads files, and passes them on in their order once they have all arrived.
#[hook]
pub fn use_text_files(onread: Callback<Vec<TextFile>>) -> Callback<Option<web_sys::FileList>> {
    // Dropping a reader stops it.
    let readers = use_mut_ref(Vec::<FileReader>::new);
    Callback::from(move |files: Option<web_sys::FileList>| {
        if let Some(files) = files.map(FileList::from) {
            // One too many is enough to be told so.
            let files = &files[..files.len().min(MAX_SUBMISSIONS + 2)];
            readers.borrow_mut().extend(read_all(files, &onread));
        }
    })
}

fn read_all(files: &[File], onread: &Callback<Vec<TextFile>>) -> Vec<FileReader> {
    let arrived = Rc::new(RefCell::new(vec![None; files.len()]));
    let mut room = MOST_OF_ALL;
    let read = |(at, file): (usize, &File)| {
        let size = file.size().min(MOST_OF_A_FILE);
        let fits = size <= room;
        let size = if fits { size } else { 0 };
        room -= size;
        let name = file.name();
        let arrived = arrived.clone();
        let onread = onread.clone();
        read_as_text(&file.slice(0, size), move |text| {
            let text = match text {
                Ok(text) if fits => Ok(text),
                Ok(_) => Err("Too much was opened at once. Open this file again.".into()),
                Err(_) => {
                    Err("The file cannot be read. If it is a folder, open what it holds.".into())
                }
            };
            arrived.borrow_mut()[at] = Some(TextFile { name, text });
            if arrived.borrow().iter().all(Option::is_some) {
                onread.emit(arrived.take().into_iter().flatten().collect());
            }
        })
    };
    files.iter().enumerate().map(read).collect()
}

/// Opens files that are dropped where nothing else takes them.
#[hook]
pub fn use_drops(app: &App) {
    let open = use_text_files(app.on(Verb::OpenFiles));
    use_effect_with(app.view().is_slide(), move |&is_slide| {
        let listen = |kind: &'static str| {
            let open = open.clone();
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(&gloo::utils::window(), kind, options, move |event| {
                let dragged = event.dyn_ref::<DragEvent>().and_then(DragEvent::data_transfer);
                // Dragged text is for the field that it lands in.
                let files = dragged.filter(|it| it.types().includes(&"Files".into(), 0));
                if let Some(files) = files.filter(|_| !event.default_prevented()) {
                    event.prevent_default();
                    if kind == "drop" {
                        open.emit(files.files());
                    }
                }
            })
        };
        let listeners = (!is_slide).then(|| ["dragover", "drop"].map(listen));
        move || drop(listeners)
    });
}
