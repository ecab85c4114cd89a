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
