//! Notices when a recipe's files are written.

use std::time::{Duration, Instant};

use super::files::{Stamp, stamp};

/// Between looks at the disk.
const INTERVAL: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct Watch {
    files: Vec<(String, Stamp)>,
    looked: Option<Instant>,
}

impl Watch {
    /// Call it before the file is read, so that no write is missed.
    pub fn add(&mut self, path: &str) {
        if self.files.iter().all(|(own, _)| own != path) {
            self.files.push((path.into(), stamp(path)));
        }
    }

    pub fn has_changed(&mut self) -> bool {
        if self.files.is_empty() || self.looked.is_some_and(|own| own.elapsed() < INTERVAL) {
            return false;
        }
        self.looked = Some(Instant::now());
        self.files.iter().any(|(path, known)| stamp(path) != *known)
    }
}
