//! Diffs to records of any kinds, as one edit or one part of an undo step.

use std::any::Any;
use std::sync::Arc;

use terrane_base::Result;

use super::journal::Recorder;
use super::kind::encode;
use super::records::summarise;
use super::{Changed, Diff, Edits, Kind, Planned};

/// At most one diff for each record. Clones share them.
#[derive(Clone, Default)]
pub struct Delta(pub(super) Vec<Arc<dyn AnyDiffs>>);

pub(super) struct Diffs<K: Kind>(pub Vec<(K::Key, K::Diff)>);

/// Puts planned diffs in place. It adds what would undo them, and where the world changed.
type Install<'a> = Box<dyn FnOnce(&mut Recorder, &mut Delta, &mut Vec<Changed>) + 'a>;
/// Adds the diffs of one kind from the start of some bytes, and returns the rest.
pub(super) type ReadDiffs = for<'a> fn(&'a [u8], &mut Delta) -> Option<&'a [u8]>;

/// `Diffs` of any kind.
pub(super) trait AnyDiffs: Any + Send + Sync {
    fn plan<'a>(&self, edits: &'a Edits) -> Result<Install<'a>>;

    fn bytes(&self) -> usize;

    /// Appends them, and returns what reads them back.
    fn write(&self, out: &mut Vec<u8>) -> ReadDiffs;
}

impl Delta {
    pub fn of<K: Kind>(diffs: Vec<(K::Key, K::Diff)>) -> Self {
        let mut delta = Self::default();
        delta.set::<K>(diffs);
        delta
    }

    pub fn get<K: Kind>(&self) -> &[(K::Key, K::Diff)] {
        let own = self.0.iter().find_map(|own| (&**own as &dyn Any).downcast_ref::<Diffs<K>>());
        own.map_or(&[], |own| &own.0)
    }

    /// Replaces its diffs of one kind.
    pub fn set<K: Kind>(&mut self, mut diffs: Vec<(K::Key, K::Diff)>) {
        self.0.retain(|own| !(&**own as &dyn Any).is::<Diffs<K>>());
        if !diffs.is_empty() {
            diffs.shrink_to_fit();
            self.0.reserve_exact(1);
            self.0.push(Arc::new(Diffs::<K>(diffs)));
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.iter().map(|own| own.bytes()).sum()
    }
}

impl<K: Kind> AnyDiffs for Diffs<K> {
    fn plan<'a>(&self, edits: &'a Edits) -> Result<Install<'a>> {
        let (table, mut changes) = (edits.table::<K>(), Vec::new());
        let with_summary = |own: Planned<K>| {
            let summary =
                own.diff.outcome().map(|new| summarise::<K>(own.key, new, &K::encode(new)));
            (own, summary)
        };
        let plan = K::plan(table, &self.0, &mut changes)?.into_iter().map(with_summary).collect();
        Ok(Box::new(move |journal, inverse, all_changes| {
            inverse.set::<K>(table.install(plan, &mut changes, journal).0);
            all_changes.extend(changes);
        }))
    }

    fn bytes(&self) -> usize {
        /// The pointer to it, its counts and its vector.
        const OVERHEAD: usize = 56;
        let held: usize = self.0.iter().map(|(_, diff)| diff.heap_bytes()).sum();
        OVERHEAD + size_of_val(&self.0[..]) + held
    }

    fn write(&self, out: &mut Vec<u8>) -> ReadDiffs {
        out.extend(encode(&Vec::from_iter(self.0.iter().map(|(key, _)| key))));
        self.0.iter().for_each(|(_, diff)| diff.write(out));
        |bytes, delta| {
            let (keys, mut rest): (Vec<K::Key>, _) = postcard::take_from_bytes(bytes).ok()?;
            let read = |key| {
                let (diff, after) = K::Diff::read(key, rest)?;
                rest = after;
                Some((key, diff))
            };
            delta.set::<K>(keys.into_iter().map(read).collect::<Option<_>>()?);
            Some(rest)
        }
    }
}
