use std::process::ExitCode;

use annotation_overlay::cli::Cli;

fn main() -> std::io::Result<ExitCode> {
    // Stdout belongs to the protocol.
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_max_level(tracing::Level::WARN)
        .without_time()
        .init();
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    let resting = footprint::keep_small(&mut runtime);
    let runtime = runtime.enable_all().build()?;
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    runtime.spawn(resting);
    let code = runtime.block_on(Cli::from_arguments().run());
    // A thread may be blocked on stdin for ever.
    runtime.shutdown_background();
    Ok(code)
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod footprint;
