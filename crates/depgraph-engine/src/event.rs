//! What the engine has to say while it works.

use std::fmt;
use std::sync::Arc;

use depgraph_core::Skipped;

/// Something that is no part of an answer. Its text may come from the analysed tree, and is not escaped.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A step that may take long has begun, such as "Reading the project".
    Started(&'a str),
    /// That step has ended, well or not.
    Finished,
    /// These files should have been read, and could not be. There is at least one.
    Unread(&'a [&'a Skipped]),
    /// Anything else that the user should know.
    Warning(&'a str),
}

#[derive(Clone)]
pub(crate) struct Listener(Arc<dyn Fn(Event) + Send + Sync>);

impl Listener {
    pub fn new(listen: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self(Arc::new(listen))
    }

    pub fn send(&self, event: Event) {
        (self.0)(event);
    }
}

impl fmt::Debug for Listener {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Listener")
    }
}
