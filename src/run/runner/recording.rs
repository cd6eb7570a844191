//! What one run of a post leaves, and the limits on that.

use crate::cell::event::{ContentKind, Event};
use crate::disk::Digest;
use crate::run::process::End;
use serde::{Deserialize, Serialize};

pub const MAX_OUTPUTS: usize = 200_000;
pub const MAX_FIGURES: usize = 1_000;

/// The most that a post may send: room for 20 million points, or 5 million assertions.
pub const MAX_EVENTS: u64 = 512 << 20;

/// The file of printed text starts with this many zeros. A post that opens `/dev/stdout` as a file
/// empties it, and they go missing.
pub const MARGIN: usize = 4096;

/// All that one run of a post gave out.
#[derive(Clone, Serialize, Deserialize)]
pub struct Recording {
    #[serde(with = "serde_bytes")]
    pub(in crate::run) events: Vec<u8>,
    #[serde(with = "serde_bytes")]
    pub(in crate::run) printed: Vec<u8>,
    /// It opened its own output as a file, and what it had printed is lost.
    pub(in crate::run) erased: bool,
    pub(in crate::run) end: End,
    pub(in crate::run) uncut: bool,
}

impl Recording {
    /// That of a run that has yet to begin.
    pub fn empty(uncut: bool) -> Recording {
        let (events, printed) = (Vec::new(), Vec::new());
        Recording { events, printed, erased: false, end: End::Cancelled, uncut }
    }

    /// Whether the program ran to its end, with room on the disk for what it printed.
    pub fn is_complete(&self) -> bool {
        // `println!` panics with these words on a full disk.
        self.end == End::Exited(0)
            && memchr::memmem::find(&self.events, b"failed printing to std").is_none()
    }

    /// Its events, what it printed, and how many more printed bytes the events count.
    pub fn streams(&self) -> (&[u8], &[u8], usize) {
        (&self.events, &self.printed, MARGIN)
    }

    pub fn digest(&self) -> Digest {
        let contents = [&self.events, &self.printed].map(|bytes| Digest::of_bytes(bytes));
        Digest::of(&(contents, self.erased, self.end))
    }
}

/// Holds a post to its limits on outputs.
#[derive(Default)]
pub struct Tally {
    outputs: usize,
    figures: usize,
}

impl Tally {
    /// Counts `event`. If it is one too many, says of what.
    pub fn add(&mut self, event: &Event) -> Result<(), String> {
        use Event::*;
        self.outputs += usize::from(!matches!(
            event,
            Enter(_) | EnterTest(_) | Leave(_) | Failed(_) | Finished | Asserted(_)
        ));
        self.figures += usize::from(match event {
            Content(content) => matches!(content.kind, ContentKind::Svg | ContentKind::Png),
            _ => matches!(event, Plot(_)),
        });
        if self.figures > MAX_FIGURES {
            Err(format!("a post is limited to {MAX_FIGURES} figures"))
        } else if self.outputs > MAX_OUTPUTS {
            Err(format!("a post is limited to {MAX_OUTPUTS} outputs"))
        } else {
            Ok(())
        }
    }
}
