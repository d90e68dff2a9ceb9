//! What the process needs from the system before any command runs.

use voxlean::AtomicFile;

use crate::Result;

/// Has Ctrl+C, or a request to end, leave no half-written file behind.
pub fn clean_up_when_interrupted() -> Result<()> {
    const SIGINT: i32 = 2;
    // This fails where Ctrl+C is ignored, as in a script's background job, and so leaves it that way.
    let _ = ctrlc::try_set_handler(|| end_by(SIGINT));
    #[cfg(unix)]
    {
        let mut signals = signal_hook::iterator::Signals::new([signal_hook::consts::SIGTERM])?;
        let wait = move || signals.forever().next().map(end_by);
        std::thread::Builder::new().name("signals".into()).spawn(wait)?;
    }
    Ok(())
}

fn end_by(signal: i32) {
    AtomicFile::discard_all();
    // A shell stops its loop only for a child that the signal itself has ended.
    #[cfg(unix)]
    let _ = signal_hook::low_level::emulate_default_handler(signal);
    std::process::exit(128 + signal)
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
