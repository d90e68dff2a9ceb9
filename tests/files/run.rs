//! Runs the `voxlean` binary.

use std::{ffi::OsStr, process::Command};

use serde_json::Value;

pub struct Run(pub Command);

/// `arguments` are split at spaces.
pub fn voxlean(arguments: &str) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_voxlean"));
    command.args(arguments.split_whitespace());
    // As in a container, where Mesa is apt to add an error of its own to standard error.
    command.env_remove("XDG_RUNTIME_DIR");
    // So that no test writes to the cache or the state of whoever runs it.
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command.env("XDG_STATE_HOME", env!("CARGO_TARGET_TMPDIR"));
    Run(command)
}

impl Run {
    /// Adds an argument that may have spaces in it.
    pub fn on(mut self, path: impl AsRef<OsStr>) -> Self {
        self.0.arg(path);
        self
    }

    /// Standard output and standard error of a run that must end with `status`.
    #[track_caller]
    pub fn exits(mut self, status: i32) -> [String; 2] {
        let output = self.0.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert_eq!(output.status.code(), Some(status), "{:?}: {stderr}", self.0);
        [stdout, stderr]
    }

    /// The whole of standard output, which must be JSON.
    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.exits(0)[0]).unwrap()
    }

    /// Checks for status 1 and a single line that gives the problem, and then the remedy.
    #[track_caller]
    pub fn assert_refused(self, problem: &str, remedy: &str) {
        let [stdout, stderr] = self.exits(1);
        assert_eq!((&*stdout, stderr.lines().count()), ("", 1), "{stderr}");
        let sentence = stderr.strip_prefix("error: ").and_then(|text| text.rsplit_once("; "));
        let is_clear =
            sentence.is_some_and(|(why, how)| why.contains(problem) && how.contains(remedy));
        assert!(is_clear, "{stderr}");
    }
}

/// With `save` as its working folder.
pub fn within(save: &crate::save::Save, arguments: &str) -> Run {
    let mut run = voxlean(arguments);
    run.0.current_dir(save.path());
    run
}
