//! Numbers that stand for objects. All come from one counter, so none is used twice, by any
//! object of any type.

use std::any::Any;
use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use crate::call::{Failure, Result, TERRANE_ERROR_INTERNAL, TERRANE_ERROR_STALE};

/// An object that one call at a time may use.
pub(crate) type Exclusive<T> = Mutex<T>;

static OBJECTS: RwLock<BTreeMap<u64, Arc<dyn Any + Send + Sync>>> = RwLock::new(BTreeMap::new());

fn next_id() -> u64 {
    static COUNT: AtomicU64 = AtomicU64::new(1);
    COUNT.fetch_add(1, Relaxed)
}

pub(crate) fn stale(noun: &str) -> Failure {
    Failure(TERRANE_ERROR_STALE, format!("the {noun} is gone, or this never named one here"))
}

pub(crate) fn add(object: impl Any + Send + Sync) -> u64 {
    let id = next_id();
    OBJECTS.write().unwrap_or_else(PoisonError::into_inner).insert(id, Arc::new(object));
    id
}

pub(crate) fn get<T: Any + Send + Sync>(id: u64, noun: &str) -> Result<Arc<T>> {
    let found = OBJECTS.read().unwrap_or_else(PoisonError::into_inner).get(&id).cloned();
    found.and_then(|object| object.downcast().ok()).ok_or_else(|| stale(noun))
}

pub(crate) fn with<T: Any + Send, R>(
    id: u64,
    noun: &str,
    work: impl FnOnce(&mut T) -> Result<R>,
) -> Result<R> {
    let object = get::<Exclusive<T>>(id, noun)?;
    let broken = |_| {
        Failure(
            TERRANE_ERROR_INTERNAL,
            format!("the {noun} was broken by an earlier fault; destroy it"),
        )
    };
    work(&mut *object.lock().map_err(broken)?)
}

/// A call that is under way on another thread keeps the object until it ends.
pub(crate) fn remove<T: Any + Send + Sync>(id: u64, noun: &str) -> Result {
    // This is dropped after the lock, since that may wait for a save.
    let _object = get::<T>(id, noun)?;
    let removed = OBJECTS.write().unwrap_or_else(PoisonError::into_inner).remove(&id);
    removed.map(drop).ok_or_else(|| stale(noun))
}

/// Maps the library's ids to the numbers that C sees, and back, within one object.
pub(crate) struct IdMap<T> {
    noun: &'static str,
    ids: FxHashMap<u64, T>,
    numbers: FxHashMap<T, u64>,
}

impl<T: Copy + Eq + Hash> IdMap<T> {
    pub fn new(noun: &'static str) -> Self {
        Self { noun, ids: Default::default(), numbers: Default::default() }
    }

    /// An id keeps its number until it is forgotten.
    pub fn number(&mut self, id: T) -> u64 {
        *self.numbers.entry(id).or_insert_with(|| {
            let number = next_id();
            self.ids.insert(number, id);
            number
        })
    }

    pub fn id(&self, number: u64) -> Result<T> {
        self.ids.get(&number).copied().ok_or_else(|| stale(self.noun))
    }

    /// Gives the number that it had.
    pub fn forget(&mut self, id: T) -> u64 {
        let number = self.numbers.remove(&id).unwrap_or(0);
        self.ids.remove(&number);
        number
    }

    pub fn take(&mut self, number: u64) -> Result<T> {
        self.id(number).inspect(|&id| _ = self.forget(id))
    }
}
