use std::process::ExitCode;

use annotation_overlay::{cli::Cli, log};

fn main() -> std::io::Result<ExitCode> {
    // By default glibc keeps freed screenshots and gives each thread a heap: 2 MB more at the peak.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these only tune the allocator, and no other thread runs yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10);
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
    log::init();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let code = runtime.block_on(Cli::from_arguments().run());
    // A thread may be blocked on stdin for ever.
    runtime.shutdown_background();
    Ok(code)
}
