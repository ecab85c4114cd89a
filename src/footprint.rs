//! A host and a server mostly wait, for days. This keeps them small meanwhile, on glibc.

use std::{sync::Arc, time::Duration};

use tokio::{runtime::Builder, sync::Notify, time::sleep};

/// From a piece of work to the clearing up after it.
const DELAY: Duration = Duration::from_secs(2);

/// Call it before any other thread runs, and spawn what it gives. That sleeps while all else does.
pub fn keep_small(runtime: &mut Builder) -> impl Future<Output = ()> + use<> {
    // By default glibc learns to keep blocks as large as a screenshot, and gives each thread a heap.
    // SAFETY: these only set the allocator's tuning.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10);
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
    let woken = Arc::new(Notify::new());
    let signal = woken.clone();
    runtime.on_thread_unpark(move || signal.notify_waiters());
    async move {
        loop {
            sleep(DELAY).await;
            give_back_memory();
            woken.notified().await;
        }
    }
}

/// Frees the unused heap, and unmaps the program's code. What runs next comes back from the page
/// cache, which every process of ours shares.
fn give_back_memory() {
    unsafe extern "C" {
        static __executable_start: u8;
        static etext: u8;
    }
    let (start, end) = (&raw const __executable_start, &raw const etext);
    // SAFETY: the linker defines both symbols. Between them lie only unchanged, read-only pages of
    // our own file, so dropping them changes nothing that can be observed.
    unsafe {
        libc::malloc_trim(0);
        libc::madvise(start.cast_mut().cast(), end.addr() - start.addr(), libc::MADV_DONTNEED);
    }
}
