//! Standard output, buffered, and silent once its reader has gone.

use std::io::{self, BufWriter, Write};

use anstream::{AutoStream, ColorChoice};

/// Whether `--color`, the environment and the terminal ask for colour.
pub fn has_color() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

pub fn open() -> impl Write {
    // Without colour there is nothing to translate for old consoles, and nothing to strip.
    let stream = if has_color() { AutoStream::always(io::stdout()) } else { AutoStream::always_ansi(io::stdout()) };
    BufWriter::with_capacity(1 << 16, ClosablePipe(stream))
}

/// Drops what a closed pipe refuses, so that `depgraph check | head` still exits with the verdict.
struct ClosablePipe<W>(W);

impl<W: Write> Write for ClosablePipe<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush(), ())
    }
}

fn unless_closed<T>(result: io::Result<T>, pretended: T) -> io::Result<T> {
    result.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(pretended) } else { Err(error) })
}
