//! Lets a process outlive the terminal or the agent that starts it.

use std::io;

use tokio::process::Command;

#[cfg(unix)]
pub fn detach(command: &mut Command) {
    let new_session = || {
        // SAFETY: it takes no arguments and touches no memory.
        if unsafe { libc::setsid() } < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
    };
    // SAFETY: `setsid` may be called between fork and exec.
    unsafe { command.pre_exec(new_session) };
}

#[cfg(windows)]
pub fn detach(command: &mut Command) {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, DETACHED_PROCESS};

    command.creation_flags(DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP);
    // Whoever reads our output would otherwise wait until the browser closes.
    for stream in [io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        _ = set_inherited(stream, false);
    }
}

#[cfg(windows)]
pub fn set_inherited(handle: std::os::windows::io::RawHandle, inherited: bool) -> io::Result<()> {
    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

    let flags = if inherited { HANDLE_FLAG_INHERIT } else { 0 };
    // SAFETY: it touches no memory, and fails on a handle that is not open.
    match unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, flags) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
