//! Files and classes that do too much.

use std::fmt::Write;

use crate::support::Case;

/// `hub.ts` with `count` imports that start with `keyword`, and one function that uses them all.
fn hub(count: usize, keyword: &str) -> Case {
    let (mut case, mut imports, mut body) = (Case::new(&[]), "import fs from 'node:fs';\n".to_owned(), String::new());
    for number in 0..count {
        case = case.with(&format!("m{number}.ts"), &format!("export class M{number} {{}}\n"));
        _ = writeln!(imports, "{keyword} {{ M{number} }} from './m{number}';");
        _ = write!(body, "new M{number}(); ");
    }
    let code = if keyword == "import" { format!("export class Hub {{ run() {{ {body} }} }}\n") } else { String::new() };
    case.with(
        "hub.ts",
        &format!("{}{code}", if keyword == "export" { imports.split_once('\n').unwrap().1 } else { &imports }),
    )
}

/// The same with two classes, of which the first uses seven of the modules.
fn two_jobs(count: usize) -> Case {
    let case = hub(count, "import").edited("hub.ts", "class Hub", "class Mailer");
    case.edited("hub.ts", "new M7();", "} }\nexport class Hub { run() { new M7();")
}

#[test]
fn fan_out_counts_neither_the_standard_library_nor_types_nor_barrels() {
    assert_eq!(hub(10, "import").found(), [""; 0]);
    assert_eq!(two_jobs(11).found(), ["warning fan-out hub.ts:13"]);
    assert_eq!(two_jobs(15).found(), ["warning fan-out hub.ts:18"]);
    assert_eq!(two_jobs(16).found(), ["critical fan-out hub.ts:19"]);
    assert_eq!(hub(11, "import").edited("hub.ts", "new M3();", "let a: M3;").found(), [""; 0]);
    assert_eq!(hub(16, "import type").found(), [""; 0]);
    assert_eq!(hub(16, "export").found(), [""; 0]);
    let mut twins = Case::new(&[("hub.js", "")]);
    for number in 0..10 {
        let hub = format!("{}require('./m{number}').run()\n", twins.text("hub.js"));
        twins = twins.with("hub.js", &hub).with(&format!("m{number}.js"), "").with(&format!("m{number}.d.ts"), "");
    }
    assert_eq!(twins.found(), [""; 0]);
}

#[test]
fn a_hub_that_is_one_job_is_a_matter_of_style() {
    assert_eq!(hub(16, "import").found(), ["style fan-out hub.ts:18"]);
    let shared = two_jobs(11).edited("hub.ts", "new M10();", "new M10(); new M0(); new M1(); new M2(); new M3();");
    assert_eq!(shared.found(), ["style fan-out hub.ts:14"]);
    assert_eq!(hub(46, "import").found(), ["style fan-out hub.ts:48"]);
}

#[test]
fn samples_and_minified_code_are_not_worth_acting_on() {
    let (a, b) = ("import b\nb.x\n", "import a\nx = 1\n");
    assert_eq!(
        Case::new(&[("examples/a.py", a), ("examples/b.py", b)]).found(),
        ["style import-cycle examples/a.py:1"]
    );
    let mut text = two_jobs(11).text("hub.ts").to_owned();
    for (first, second) in ('a'..='j').flat_map(|first| (0..10).map(move |second| (first, second))) {
        _ = writeln!(text, "function {first}{second}() {{}}");
    }
    assert_eq!(two_jobs(11).with("hub.ts", &text).found(), [""; 0]);
}

#[test]
fn a_split_follows_responsibilities_and_keeps_old_paths() {
    let python = Case::fixture("python-hub").repaired();
    python.assert_has(
        "app/service_user.py",
        &["from app.user_mail import user_mail\n", "# All about the user.\ndef handle_user():"],
    );
    python.assert_has(
        "app/service.py",
        &["from app.service_user import SEPARATOR, handle_user, join", "def handle_order():"],
    );
    assert!(!python.text("app/service.py").contains("user_mail"));
    let typescript = Case::fixture("typescript-hub").repaired();
    typescript.assert_has("src/service.ts", &["export { handleUser } from \"./service-user.js\";"]);
    Case::fixture("javascript-hub")
        .repaired()
        .assert_has("lib/service-user.js", &["module.exports = { handleUser }\n"]);
}

#[test]
fn helpers_that_several_parts_need_get_a_file_of_their_own() {
    let mut case = Case::fixture("python-hub");
    case.options.fan_out_warning = 7;
    let after = case.repaired();
    after.assert_has("app/service_shared.py", &["def join("]);
    after.assert_has("app/service_order.py", &["from app.service_shared import join\n"]);
}

#[test]
fn a_large_file_needs_consent() {
    let mut case = Case::fixture("python-hub").edited(
        "app/service.py",
        "SEPARATOR =",
        &format!("{}SEPARATOR =", "\n".repeat(400)),
    );
    case.assert_declined("only on request");
    assert!(case.plan().declined()[0].needs_consent);
    case.options.split_anyway.push("app/service.py".into());
    case.repaired();
}

#[test]
fn a_god_class_gets_a_plan_from_its_fields_and_no_edit() {
    let class = |each: usize| {
        let mut text = "class Store:\n    def __init__(self):\n        self.users = 1\n        self.stock = 2\n    def _hidden(self): pass\n".to_owned();
        for (name, field) in
            (0..each).map(|it| (format!("a{it}"), "users")).chain((0..5).map(|it| (format!("b{it}"), "stock")))
        {
            _ = writeln!(text, "    def {name}(self): return self.{field}");
        }
        Case::new(&[(
            "store.py",
            &text.replacen("    def _hidden", &format!("{}    def _hidden", "\n".repeat(450)), 1),
        )])
    };
    assert_eq!(class(5).found(), [""; 0]);
    assert_eq!(class(6).found(), ["warning god-class store.py:1"]);
    let plan = class(6).findings().remove(0).help.unwrap();
    assert!(
        plan.ends_with("`a4` and 1 more (with `users`); `b0`, `b1`, `b2`, `b3` and `b4` (with `stock`)."),
        "{plan}"
    );
    class(6).assert_declined("for a person to decide");
    let short = class(6).edited("store.py", &"\n".repeat(450), "");
    assert_eq!(short.found(), ["style god-class store.py:1"]);
    let layered = class(6).text("store.py").replace("return self.stock", "return self.a0()");
    assert_eq!(Case::new(&[("store.py", &layered)]).found(), ["style god-class store.py:1"]);
}

#[test]
fn a_long_class_is_one_only_if_it_uses_many_modules() {
    let long = |count| hub(count, "import").edited("hub.ts", "run() {", &format!("run() {{{}", "\n".repeat(200)));
    assert_eq!(long(8).found(), [""; 0]);
    assert_eq!(long(9).found(), ["style god-class hub.ts:11"]);
}

#[test]
fn a_split_that_takes_a_scrap_or_nearly_all_is_no_plan() {
    let padding = "let a = 1;\n".repeat(100);
    let scrap = two_jobs(11).edited("hub.ts", "new M10();", &format!("new M10(); {{ {padding} }}"));
    assert_eq!(scrap.found(), ["style fan-out hub.ts:13"]);
    let next_hub = hub(11, "import").edited("hub.ts", "class Hub", "class Mailer");
    let next_hub = next_hub.edited(
        "hub.ts",
        "new M9();",
        &format!("}} }}\nexport class Hub {{ run() {{ {} new M9();", "0; ".repeat(40)),
    );
    assert_eq!(next_hub.found(), ["style fan-out hub.ts:13"]);
}

#[test]
fn a_long_hub_gives_up_what_needs_nothing_of_the_rest() {
    let steps = |lines: usize| {
        let mut text = "export function format() { new M0(); step0(); step1(); step2(); step3(); }\n".to_owned();
        for number in 0..4 {
            _ = writeln!(text, "function step{number}() {{{}}}", "\n".repeat(lines));
        }
        text
    };
    let long = |steps: &str, calls: &str| {
        let case = hub(12, "import").edited("hub.ts", "new M0();", &format!("{calls}{}", "\n".repeat(800)));
        let text = format!("{}{steps}", case.text("hub.ts"));
        case.with("hub.ts", &text).findings().into_iter().find(|it| it.rule == "fan-out").unwrap().help.unwrap()
    };
    assert_eq!(
        long(&steps(120), "format();"),
        "Move `format` to a new file, with what it needs (`step0`, `step1`, `step2` and `step3`). That takes out 485 \
         of the 1299 lines, and the use of `m0.ts`. What stays needs only `format` of it."
    );
    assert!(long(&steps(120), "step0(); step1();").starts_with("There is no good split"));
    assert!(long(&steps(99), "format();").starts_with("There is no good split"));
}
