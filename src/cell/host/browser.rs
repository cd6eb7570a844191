//! A post as a WebAssembly module, of which the page's worker makes an instance for each run.
//!
//! `std` here is that of `src/browser/std`, whose files are in memory.

use super::worker;
use crate::cell::channel::{self, EVENTS_FILE, PRINTED_FILE};
use crate::cell::failure::Outcome;
use crate::cell::{cache, harness};
use std::path::Path;
use std::{fs, io};

const FOLDER: &str = "/docbuild";
const STANDARD_OUTPUT: &str = "/dev/stdout";

/// The arguments are the labels of the moved controls, each ended by a zero; their values; and the
/// name and the bytes of each file. The replies are the events; the printed text; and the files by
/// which a later run can skip the cached cells.
///
/// `cached_steps` has the step of each cached cell.
pub fn main(post: fn() -> Outcome, cached_steps: &[usize]) {
    run(post, cached_steps).expect("files in memory can be written");
}

fn run(post: fn() -> Outcome, cached_steps: &[usize]) -> io::Result<()> {
    let mut arguments = worker::arguments();
    let labels = text(arguments.next().unwrap_or_default());
    let values = arguments.next().unwrap_or_default();
    let values = values.as_chunks().0.iter().map(|bytes| f64::from_le_bytes(*bytes));
    let moved = labels.split_terminator('\0').map(String::from).zip(values).collect();
    let has_moved = !labels.is_empty();
    while let (Some(name), Some(bytes)) = (arguments.next(), arguments.next()) {
        fs::write(text(name), bytes)?;
    }

    let folder = Path::new(FOLDER);
    fs::write(STANDARD_OUTPUT, "")?;
    fs::hard_link(STANDARD_OUTPUT, folder.join(PRINTED_FILE))?;
    channel::open(folder)?;
    harness::run(post, moved);

    let (events, printed) = (fs::read(folder.join(EVENTS_FILE))?, fs::read(STANDARD_OUTPUT)?);
    worker::reply(&events);
    worker::reply(&printed);
    for (number, &step) in cached_steps.iter().enumerate() {
        if let Ok(result) = fs::read(folder.join(cache::result_file(number)))
            && let Some(replay) = cache::replay_of(step, &events, &printed, 0)
            && let Some(offer) = cache::offer(&result, &replay)
        {
            worker::reply(format!("{FOLDER}/{}", cache::offer_file(number, has_moved)));
            worker::reply(offer);
        }
    }
    Ok(())
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).expect("the page sends UTF-8")
}
