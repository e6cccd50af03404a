//! A line on the terminal that shows that a long step is still running.

use std::io::{self, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

/// Runs `work`. If it takes long, stderr shows `activity` and the time so far until it ends.
pub fn show_while<T>(activity: &str, work: impl FnOnce() -> T) -> T {
    let (running, ended) = mpsc::channel::<()>();
    let start = Instant::now();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut width = 0;
            while ended.recv_timeout(if width == 0 { DELAY } else { TICK }) == Err(RecvTimeoutError::Timeout) {
                let line = format!("{activity}... {:.1} s", start.elapsed().as_secs_f64());
                width = line.len();
                let _ = write!(io::stderr(), "\r{line}");
            }
            if width > 0 {
                let _ = write!(io::stderr(), "\r{:width$}\r", "");
            }
        });
        let _running = running;
        work()
    })
}
