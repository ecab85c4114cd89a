use std::process::ExitCode;

use annotation_overlay::cli::Cli;

fn main() -> std::io::Result<ExitCode> {
    stay_small();
    // Stdout belongs to the protocol.
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_max_level(tracing::Level::WARN)
        .without_time()
        .init();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.spawn(unmap_start_up_code());
    let code = runtime.block_on(Cli::from_arguments().run());
    // A thread may be blocked on stdin for ever.
    runtime.shutdown_background();
    Ok(code)
}

/// By default glibc learns to keep blocks as large as a screenshot, and gives each thread a heap.
fn stay_small() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these only set the allocator's tuning, before any other thread runs.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10);
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}

/// Relocation tables, the argument parser and the handshake never run again, yet would stay
/// resident for as long as a host or server lives. What is needed comes back from the page cache.
async fn unmap_start_up_code() {
    tokio::time::sleep(std::time::Duration::from_millis(300)).await;
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the linker defines both symbols. Between them lie only unchanged, read-only pages of
    // our own file, so dropping them changes nothing that can be observed.
    unsafe {
        unsafe extern "C" {
            static __executable_start: u8;
            static etext: u8;
        }
        let (start, end) = (&raw const __executable_start, &raw const etext);
        libc::madvise(start.cast_mut().cast(), end.addr() - start.addr(), libc::MADV_DONTNEED);
    }
}
