//! A scratch folder in which tests run the real tools through a shell.

use std::fs;
use std::panic::Location;
use std::path::{Path, PathBuf};
use std::process::Command;

/// An empty folder of one test's own.
pub struct Folder(pub PathBuf);

impl Folder {
    /// `name` need be unique only in the calling file.
    #[track_caller]
    pub fn new(name: &str, files: &[(&str, &str)]) -> Self {
        let caller = Path::new(Location::caller().file()).file_stem().unwrap();
        let path =
            Path::new(env!("CARGO_TARGET_TMPDIR")).join(env!("CARGO_CRATE_NAME")).join(caller).join(name);
        if path.exists() {
            fs::remove_dir_all(&path).unwrap();
        }
        fs::create_dir_all(&path).unwrap();
        files.iter().for_each(|(name, text)| fs::write(path.join(name), text).unwrap());
        Self(path)
    }

    /// Runs a shell script that finds the tools first, and returns its status, its output and its diagnostics.
    pub fn shell(&self, script: &str) -> (i32, String, String) {
        let path =
            format!("{}:/usr/bin:/bin", Path::new(env!("CARGO_BIN_EXE_embcc")).parent().unwrap().display());
        let mut shell = Command::new("/bin/sh");
        let output =
            shell.args(["-ec", script]).current_dir(&self.0).env_clear().env("PATH", path).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }

    #[track_caller]
    pub fn output(&self, script: &str) -> String {
        let (status, output, errors) = self.shell(script);
        assert_eq!((status, errors.as_str()), (0, ""), "{script}");
        output
    }

    #[track_caller]
    pub fn fails_with(&self, script: &str, message: &str) {
        let before = self.output("ls -Ail");
        let (status, _, errors) = self.shell(script);
        assert!(status == 1 && errors.contains(message), "{script}: status {status}: {errors}");
        assert_eq!(self.output("ls -Ail"), before, "{script}");
    }
}
