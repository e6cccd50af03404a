//! Every command on a tree that is not what it should be, and on a disk that takes nothing.

use crate::impact::git;
use crate::scratch::{Scratch, assert_has};

/// Escape, bell, backspace, delete, a C1 control and a change of direction.
const CONTROLS: &str = "\x1bc\x07\x08\x7f\u{9b}\u{202e}";

fn commit(project: &Scratch) {
    for args in [&["init"][..], &["add", "--all"], &["commit", "--message", "Start"]] {
        git(project, args);
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    // Windows allows no C0 control in a name.
    let odd = if cfg!(unix) { format!("{CONTROLS}\r\n") } else { "\u{9b}\u{202e}".to_owned() };
    let (folder, escaped) = (format!("b{odd}"), odd.replace("\r\n", "\\r\\n"));
    let served = format!("{folder}/serve.ts");
    let serve = |parameters: &str| {
        format!(
            "import {{ call }} from '../a/call'; import express from 'express'; import './no{CONTROLS}';
            const app = express(); app.get('/x{CONTROLS}', serve); export function serve({parameters}) {{ call() }}"
        )
    };
    let call = format!(
        "import {{ serve }} from '../b{escaped}/serve'; export function call() {{ serve(); fetch('/x{CONTROLS}') }}"
    );
    let project = Scratch::new(&[
        ("a/call.ts", &call),
        (&served, &serve("")),
        (&format!("{folder}/serve.test.ts"), "import { serve } from './serve'; serve();"),
        (&format!("{folder}/binary.ts"), "\0"),
    ]);
    project.stdout(&["init"]);
    commit(&project);
    project.write(&served, serve("more: string"));

    let runs: [(&[&str], &[&str]); 14] = [
        (&["graph", "--level", "file"], &["text", "json", "mermaid", "dot", "list"]),
        (&["deps"], &["text", "md"]),
        (&["cycles"], &["text"]),
        (&["why", "a/call.ts", &served], &["text"]),
        (&["impact", "--changed", "HEAD"], &["text", "md", "json"]),
        (&["tests", "serve"], &["text", "list"]),
        (&["untangle"], &["text", "sarif"]),
        (&["api"], &["text"]),
        (&["review"], &["text"]),
        (&["check"], &["text", "sarif", "github"]),
        (&["diff", "HEAD"], &["text"]),
        // What a shell makes of `*` is the tree's text too.
        (&["tree", &format!("{served}x")], &["text"]),
        (&["graph", "--level", &folder], &["text"]),
        (&[&folder], &["text"]),
    ];
    for (args, formats) in runs {
        for format in formats {
            let run = project.run(&[args, &["--verbose", "--format", format]].concat());
            let shown = run.stdout + &run.stderr;
            let raw = shown.find(|c: char| c != '\n' && (c.is_control() || c == '\u{202e}'));
            assert_eq!(raw, None, "{args:?} as {format}: {shown:?}");
            assert_has(&shown, &["202e"]);
        }
    }
}

#[test]
fn init_takes_a_folder_whose_name_is_no_valid_glob() {
    let project = Scratch::new(&[("a[/x.py", "import b.y"), ("{c/z.py", "import b.y"), ("b/y.py", "")]);
    let discovered = project.json(&["matrix"]);
    project.stdout(&["init"]);
    assert_eq!(project.json(&["matrix"]), discovered);
}

#[cfg(unix)]
mod unix {
    use std::fs;
    use std::os::unix::fs::symlink;
    use std::path::{Path, PathBuf};
    use std::process::Command;

    use super::commit;
    use crate::scratch::{Run, Scratch, assert_has, rows};

    #[test]
    fn every_command_names_what_it_cannot_read_and_keeps_the_rest() {
        let project = Scratch::new(&[
            ("-dash.py", "import b.merged"),
            ("a/line\nbreak.py", "import b.merged, b.pipe"),
            ("b/merged.py", "<<<<<<< HEAD\nimport b.ours\n=======\nimport b.theirs\n>>>>>>> topic\n"),
            ("b/ours.py", ""),
            ("b/theirs.py", ""),
        ]);
        project.stdout(&["init"]);
        commit(&project);
        let at = |path: &str| project.root().join(path);
        project.write("../secret.py", "import secret_name");
        project.write("b/binary.py", "\x7fELF\0");
        fs::File::create(at("b/huge.py")).unwrap().set_len(100 << 20).unwrap();
        for (link, target) in [("b/loop.py", "loop.py"), ("b/up", ".."), ("b/out.py", "../../secret.py")] {
            symlink(target, at(link)).unwrap();
        }
        assert!(Command::new("mkfifo").args([at("b/pipe.py"), at("README.md")]).status().unwrap().success());

        let skipped = [
            "b/binary.py binary",
            "b/huge.py too-large",
            "b/loop.py unreadable",
            "b/out.py outside-root",
            "b/pipe.py unreadable",
        ];
        let commands =
            ["graph", "deps", "impact ./-dash.py", "tests --changed HEAD", "untangle", "api", "review", "check"];
        for command in commands {
            let run = project.run(&command.split(' ').chain(["--format", "json"]).collect::<Vec<_>>());
            assert_eq!(run.code, i32::from(command == "check"), "{command}: {}", run.stderr);
            let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
            assert_has(&rows(&report["skipped"], &["path", "reason"]).join("\n"), &skipped);
            assert!(!report.to_string().contains("secret_name"), "{command}");
        }
        assert_eq!(
            rows(&project.json(&["graph", "--level", "file"])["edges"], &["from", "to"]),
            [
                "-dash.py b/merged.py",
                "a/line\nbreak.py b/merged.py",
                "b/merged.py b/ours.py",
                "b/merged.py b/theirs.py"
            ]
        );
    }

    /// A run that can write no byte to a file. The signal for that ends it, unless `prelude` says otherwise.
    fn without_space(project: &Scratch, prelude: &str, args: &[&str]) -> Command {
        let (plain, mut shell) = (project.command(args), Command::new("sh"));
        shell.arg("-c").arg(format!("{prelude} ulimit -c 0; ulimit -f 0; exec \"$0\" \"$@\""));
        shell.arg(plain.get_program()).args(args).current_dir(project.root());
        shell.envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?))));
        shell
    }

    fn on_full_disk(project: &Scratch, args: &[&str]) -> Run {
        Run::of(&mut without_space(project, "trap '' XFSZ;", args))
    }

    fn files_under(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
        let (mut files, mut pending) = (Vec::new(), vec![folder.to_owned()]);
        while let Some(path) = pending.pop() {
            match fs::read_dir(&path) {
                Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
                Err(_) => files.push((path.clone(), fs::read(path).unwrap())),
            }
        }
        files.sort();
        files
    }

    #[test]
    fn a_failed_write_leaves_the_tree_as_it_was() {
        let project = Scratch::shop();
        let untouched = files_under(project.root());
        assert_eq!(on_full_disk(&project, &["init"]).code, 2);
        assert!(files_under(project.root()) == untouched);

        project.stdout(&["init"]);
        let commands = ["check --update-baseline", "export", "review", "impact undo --save"];
        let commands = commands.map(|command| command.split(' ').collect::<Vec<_>>());
        for command in &commands {
            project.stdout(command);
        }
        project.write("shop/mail/send.py", "import shop.cart.total\n");
        project.write("shop/utils/money.py", "import shop.mail.send\n");
        let before = files_under(project.root());
        for command in &commands {
            let run = on_full_disk(&project, command);
            assert_eq!(run.code, 2, "{command:?}");
            assert_has(&run.stderr, &["cannot write"]);
            assert!(files_under(project.root()) == before, "{command:?}");
        }
    }

    #[test]
    fn a_full_disk_or_a_kill_changes_no_answer_and_leaves_no_drafts_in_the_cache() {
        let project = Scratch::shop();
        let args = ["graph", "--level", "file", "--threads", "1"];
        let drafts = || {
            let files = files_under(&project.root().with_file_name("cache"));
            files.iter().filter(|(path, _)| path.file_name().unwrap().as_encoded_bytes().starts_with(b".")).count()
        };
        project.stdout(&args);
        project.write("shop/mail/send.py", "import shop.cart.total\n");
        let expected = project.stdout(&[&args[..], &["--no-cache"]].concat());

        let run = on_full_disk(&project, &args);
        assert_eq!((run.code, &run.stdout, drafts()), (0, &expected, 0));
        for _ in 0..3 {
            assert_eq!(without_space(&project, "", &args).output().unwrap().status.code(), None);
            assert_eq!(drafts(), 1);
        }
        assert_eq!((project.stdout(&args), drafts()), (expected, 0));
    }
}
