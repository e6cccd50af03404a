//! What holds for every command: the root, the global flags, errors and streams.

use std::process::Stdio;

use crate::scratch::{Run, Scratch, assert_has};

#[test]
fn no_source_and_no_folder_are_errors() {
    let empty = Scratch::new(&[("notes.txt", "")]);
    assert_has(&empty.error(&[]), &["error:", "no source"]);
    assert_has(&empty.error(&["--root", "nowhere"]), &["cannot open `nowhere`", "help:"]);
    assert_has(&empty.error(&["--root", "notes.txt"]), &["is not a folder"]);
}

#[test]
fn the_root_is_found_from_below_and_paths_are_tried_from_both() {
    let shop = Scratch::shop();
    let from_pay = |file| Run::of(shop.command(&["tree", file]).current_dir(shop.root().join("shop/pay"))).stdout;
    let expected = shop.stdout(&["tree", "shop/pay/card.py"]);
    assert_ne!(from_pay("card.py"), expected);
    shop.write(".git/HEAD", "");
    assert_eq!([from_pay("card.py"), from_pay("shop/pay/card.py"), from_pay("../pay/card.py")], [&*expected; 3]);
    shop.write("shop/depgraph.toml", "");
    assert!(from_pay("card.py").starts_with("pay/card.py"));
}

#[test]
fn flags_go_before_or_after_and_change_no_answer() {
    let shop = Scratch::shop();
    let expected = shop.stdout(&["cycles", "--format", "json"]);
    assert_eq!(shop.stdout(&["--format", "json", "--threads", "1", "cycles"]), expected);
    assert_eq!(shop.stdout(&["--no-cache", "cycles", "--threads", "3", "--format=json"]), expected);
}

#[test]
fn a_format_that_a_command_lacks_is_refused() {
    assert_has(&Scratch::shop().error(&["matrix", "--format", "sarif"]), &["no `sarif` format", "text, md, json"]);
}

#[test]
fn colour_is_for_terminals_or_on_request() {
    let shop = Scratch::shop();
    let has_colour = |args: &[&str]| shop.stdout(args).contains('\u{1b}');
    assert!(has_colour(&["--color", "always"]));
    assert!(!has_colour(&[]) && !has_colour(&["--color", "always", "--format", "md"]));
    let forced = |variable| {
        let mut command = shop.command(&[]);
        Run::of(command.env("CLICOLOR_FORCE", "1").env(variable, "1")).stdout.contains('\u{1b}')
    };
    assert!(forced("UNRELATED") && !forced("NO_COLOR"));
}

#[test]
fn a_closed_pipe_keeps_the_exit_code() {
    let shop = Scratch::shop();
    for (args, code) in [(&["cycles"][..], 0), (&["cycles", "--fail-on", "HIGH"], 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::of(shop.command(args).stdout(Stdio::from(writer)));
        assert_eq!((run.code, run.stderr.as_str()), (code, ""));
    }
}

#[test]
fn a_bad_source_date_is_an_error() {
    let shop = Scratch::shop();
    let run = Run::of(shop.command(&["export"]).env("SOURCE_DATE_EPOCH", "yesterday"));
    assert_eq!(run.code, 2);
    assert_has(&run.stderr, &["SOURCE_DATE_EPOCH is `yesterday`"]);
}

#[cfg(unix)]
#[test]
fn control_characters_in_names_do_not_reach_the_terminal() {
    let project = Scratch::new(&[("a\u{1b}[2J/x.py", "import b.y\n"), ("b/y.py", "")]);
    for args in [&["deps"][..], &["matrix"], &["graph", "--format", "list"], &["tree", "b/y.py", "--reverse"]] {
        let text = project.stdout(args);
        assert!(text.contains(r"a\u{1b}[2J") && !text.contains('\u{1b}'), "{text}");
    }
}

#[test]
fn completions_and_manual_pages_know_the_commands() {
    let shop = Scratch::shop();
    assert_has(&shop.stdout(&["completions", "fish"]), &["complete -c depgraph", "cycles", "no-cache"]);
    assert_has(&shop.stdout(&["man", "cycles"]), &[".TH depgraph-cycles 1", "level"]);
    assert_has(&shop.error(&["man", "cycels"]), &["did you mean `cycles`?"]);
}
