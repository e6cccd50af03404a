//! A project in a temporary folder, and runs of the binary in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub struct Scratch {
    /// Holds the project and, beside it, the cache.
    home: TempDir,
    root: PathBuf,
}

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let home = TempDir::new().unwrap();
        let scratch = Self { root: home.path().join("project"), home };
        fs::create_dir(&scratch.root).unwrap();
        for (path, contents) in files {
            scratch.write(path, contents);
        }
        scratch
    }

    /// Three domains and a layer. `cart` and `pay` form a tangle, which one import in `pay/refund.py` closes.
    pub fn shop() -> Self {
        Self::new(&[
            ("shop/__init__.py", ""),
            ("shop/cart/__init__.py", ""),
            ("shop/cart/total.py", "import shop.pay.card\nimport shop.cart.items\n"),
            ("shop/cart/items.py", "import shop.pay.card\nimport shop.utils.money\nimport requests\n"),
            ("shop/pay/__init__.py", ""),
            ("shop/pay/card.py", "import shop.utils.money\n\ndef undo():\n    import shop.pay.refund\n"),
            ("shop/pay/refund.py", "import shop.cart.items\n"),
            ("shop/mail/__init__.py", ""),
            ("shop/mail/send.py", "import os\n"),
            ("shop/mail/test_send.py", "import shop.mail.send\nimport shop.cart.total\n"),
            ("shop/utils/__init__.py", ""),
            ("shop/utils/money.py", ""),
        ])
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// The binary in the project's folder, with a cache of its own, on 2026-01-01.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_depgraph"));
        command.args(args).current_dir(&self.root).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command.env("DEPGRAPH_CACHE_DIR", self.home.path().join("cache")).env("SOURCE_DATE_EPOCH", "1767225600");
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    /// The stdout of a run that must succeed.
    #[track_caller]
    pub fn stdout(&self, args: &[&str]) -> String {
        let run = self.run(args);
        assert_eq!(run.code, 0, "{args:?}: {}", run.stderr);
        run.stdout
    }

    /// The JSON report of a run that must succeed.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        let report: Value = serde_json::from_str(&self.stdout(&[args, &["--format", "json"]].concat())).unwrap();
        assert_eq!(report["schema_version"], 1);
        report
    }

    /// The stderr of a run that must exit with 2 and write no report.
    #[track_caller]
    pub fn error(&self, args: &[&str]) -> String {
        let run = self.run(args);
        assert_eq!((run.code, run.stdout.as_str()), (2, ""), "{args:?}: {}", run.stderr);
        run.stderr
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

/// The values of `keys` in each object of a JSON list, joined by spaces.
pub fn rows(list: &Value, keys: &[&str]) -> Vec<String> {
    let cell = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let row = |object: &Value| keys.iter().map(|&key| cell(&object[key])).collect::<Vec<_>>().join(" ");
    list.as_array().unwrap().iter().map(row).collect()
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is missing from:\n{text}");
    }
}
