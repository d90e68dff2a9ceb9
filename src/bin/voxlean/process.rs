//! What the process needs from the system before any command runs.

use voxlean::AtomicFile;

use crate::Result;

/// Has Ctrl+C, or a request to end, leave no half-written file behind.
#[cfg(unix)]
pub fn clean_up_when_interrupted() -> Result<()> {
    use signal_hook::{consts::*, iterator::Signals, low_level::emulate_default_handler};

    // Not SIGHUP, which `nohup` must go on hiding.
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    let wait = move || {
        signals.forever().try_for_each(|signal| {
            AtomicFile::discard_all();
            emulate_default_handler(signal)
        })
    };
    Ok(std::thread::Builder::new().name("signals".into()).spawn(wait).map(drop)?)
}

/// Has Ctrl+C leave no half-written file behind.
#[cfg(windows)]
pub fn clean_up_when_interrupted() -> Result<()> {
    const INTERRUPTED: i32 = 130;
    Ok(ctrlc::set_handler(|| {
        AtomicFile::discard_all();
        std::process::exit(INTERRUPTED)
    })?)
}

/// For commands that open no window. Mesa looks for a Wayland server all the same, and without
/// `XDG_RUNTIME_DIR` libwayland prints an error, unless it is given a whole path to try. A process
/// cannot safely change its own environment, so this one starts afresh.
pub fn go_without_wayland() {
    #[cfg(target_os = "linux")]
    {
        use std::{env, os::unix::process::CommandExt, path::Path, process::Command};

        let is_path = |name| env::var_os(name).is_some_and(|value| Path::new(&value).is_absolute());
        if !(is_path("XDG_RUNTIME_DIR") || is_path("WAYLAND_DISPLAY"))
            && let Ok(program) = env::current_exe()
        {
            let mut again = Command::new(program);
            // If this fails, the only harm is the noise.
            let _ = again.args(env::args_os().skip(1)).env("WAYLAND_DISPLAY", "/dev/null").exec();
        }
    }
}
