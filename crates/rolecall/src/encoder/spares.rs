//! Scratch space that threads borrow and hand back.

use std::sync::{Mutex, PoisonError};

pub(crate) struct Spares<T>(Mutex<Vec<T>>);

impl<T> Default for Spares<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Spares<T> {
    pub fn take(&self) -> Option<T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).pop()
    }

    pub fn put(&self, spare: T) {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(spare);
    }

    /// Runs `work` with a spare, or with a new one when all are in use.
    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R
    where
        T: Default,
    {
        let mut spare = self.take().unwrap_or_default();
        let result = work(&mut spare);
        self.put(spare);
        result
    }
}
