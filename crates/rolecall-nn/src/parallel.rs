//! Parallel loops on the rayon pool that the caller installed. Outside a pool they run on the
//! calling thread, so that the global pool never starts.

use rayon::prelude::*;

pub(crate) fn threads() -> usize {
    match rayon::current_thread_index() {
        Some(_) => rayon::current_num_threads(),
        None => 1,
    }
}

pub(crate) fn for_each<T: Send>(tasks: impl Iterator<Item = T>, work: impl Fn(T) + Sync) {
    if threads() == 1 {
        tasks.for_each(work);
    } else {
        let tasks: Vec<T> = tasks.collect();
        tasks.into_par_iter().with_max_len(1).for_each(&work);
    }
}

/// Values that one task of an element-wise loop takes.
pub(crate) const CHUNK: usize = 1 << 15;

pub(crate) fn copy(source: &[f32], target: &mut [f32]) {
    assert_eq!(source.len(), target.len());
    let chunks = source.chunks(4 * CHUNK).zip(target.chunks_mut(4 * CHUNK));
    for_each(chunks, |(source, target)| target.copy_from_slice(source));
}
