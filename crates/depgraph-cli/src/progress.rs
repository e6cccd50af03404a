//! A line on the terminal that shows that a long step is still running.

use std::io::{self, Write};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

pub struct Progress {
    running: Sender<()>,
    painter: JoinHandle<()>,
}

impl Progress {
    /// If the step takes long, stderr shows `activity` and the time so far.
    pub fn start(activity: String) -> Self {
        let (running, ended) = mpsc::channel();
        let start = Instant::now();
        let painter = thread::spawn(move || {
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
        Self { running, painter }
    }

    /// Returns once the line has been wiped.
    pub fn finish(self) {
        drop(self.running);
        let _ = self.painter.join();
    }
}
