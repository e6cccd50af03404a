//! `impact` and `tests`, on real git repositories with fixed dates.

mod agreement;
mod breaks;
mod changes;
mod cosmetic;
mod git_states;
mod history;
mod ignores;
mod imports;
mod languages;
mod links;
mod locks;
mod pipeline;
mod removals;
mod report;
mod selection;
mod targets;
mod tightness;
mod unseen;
mod verdict;

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::scratch::Scratch;

/// What [`Scratch::command`] gives as the time.
const NOW: i64 = 1_767_225_600;

/// Git, with no settings of the user's, as `author` at `days_ago`.
fn git_as(folder: &Path, author: &str, days_ago: i64, args: &[&str]) {
    let date = format!("{} +0000", NOW - days_ago * 86_400);
    let mut command = Command::new("git");
    command.current_dir(folder).args(["-c", "init.defaultBranch=main", "-c", "core.autocrlf=false"]).args(args);
    command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", folder.join("no-such-file"));
    for role in ["AUTHOR", "COMMITTER"] {
        command.env(format!("GIT_{role}_NAME"), author).env(format!("GIT_{role}_DATE"), &date);
        command.env(format!("GIT_{role}_EMAIL"), format!("{author}@example.com"));
    }
    let output = command.output().unwrap();
    assert!(output.status.success(), "git {args:?}: {}", String::from_utf8_lossy(&output.stderr));
}

pub fn git(project: &Scratch, args: &[&str]) {
    git_as(project.root(), "ann", 0, args);
}

/// Writes `files`, and commits everything.
fn commit(project: &Scratch, days_ago: i64, files: &[(&str, &str)]) {
    for (path, contents) in files {
        project.write(path, contents);
    }
    git(project, &["add", "--all"]);
    git_as(project.root(), "ann", days_ago, &["commit", "--allow-empty", "--message", "Change"]);
}

/// A repository with one commit.
fn repository(days_ago: i64, files: &[(&str, &str)]) -> Scratch {
    let project = Scratch::new(&[]);
    git(&project, &["init"]);
    commit(&project, days_ago, files);
    project
}

/// The report on writing `after` over a commit of `before`. An empty text deletes its file.
fn changed(before: &[(&str, &str)], after: &[(&str, &str)]) -> Value {
    edited(before, after).json(&["impact", "--changed", "HEAD"])
}

fn edited(before: &[(&str, &str)], after: &[(&str, &str)]) -> Scratch {
    let project = repository(10, before);
    for (path, contents) in after {
        if contents.is_empty() {
            std::fs::remove_file(project.root().join(path)).unwrap();
        } else {
            project.write(path, contents);
        }
    }
    project
}

fn strings(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item.as_str().unwrap()).collect()
}

/// `price.net` is used by `cart`, which `checkout` uses, which `app` uses, which `main` uses. `label` uses only `name`.
const SHOP: [(&str, &str); 8] = [
    ("price.py", "def net(amount):\n    return amount\n\n\ndef name():\n    return 'price'\n"),
    ("cart.py", "from price import net\n\n\ndef total():\n    return net(1)\n"),
    ("checkout.py", "import cart\n\n\ndef pay():\n    return cart.total()\n"),
    ("app.py", "import checkout\n\n\ndef serve():\n    return checkout.pay()\n"),
    ("main.py", "import app\n\n\ndef main():\n    return app.serve()\n"),
    ("label.py", "import price\n\n\ndef show():\n    return price.name()\n"),
    ("tests/test_cart.py", "import cart\n\n\ndef test_total():\n    assert cart.total()\n"),
    ("tests/test_label.py", "import label\n\n\ndef test_show():\n    assert label.show()\n"),
];
