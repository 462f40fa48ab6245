//! Has saves written in the order that they were asked for, whichever threads they run on.

use std::sync::mpsc::{Receiver, Sender, channel};

/// Holds what hangs up when the last turn that was taken has ended.
#[derive(Default)]
pub struct Turns(Option<Receiver<()>>);

/// It ends when it is dropped.
pub struct Turn {
    previous: Option<Receiver<()>>,
    _running: Sender<()>,
}

impl Turns {
    pub fn take(&mut self) -> Turn {
        let (running, ended) = channel();
        Turn { previous: self.0.replace(ended), _running: running }
    }
}

impl Turn {
    /// Blocks until the one before it has ended.
    pub fn wait(&self) {
        self.previous.iter().flatten().for_each(|()| {});
    }
}
