use crate::scratch::{Scratch, assert_has, rows};

const TEAM: &str = ".claude/project-team.yaml";

fn domains(shop: &Scratch) -> Vec<String> {
    rows(&shop.json(&["deps"])["domains"], &["name", "files"])
}

#[test]
fn the_configuration_comes_before_the_team_file_and_that_before_the_folders() {
    let shop = Scratch::shop();
    shop.write(TEAM, "team: [ann]\ndomains:\n  - name: basket\n    path: shop/cart/\n    owner: ann\n  - {name: utils, path: shop/utils}\n");
    assert_eq!(domains(&shop), ["basket 3", "utils 2"]);

    let tables = "[domains]\nall = 'shop'\nmoney = ['shop/pay/**', 'shop/utils']\nmail = { path = 'shop/mail', dependencies = ['all'] }\n";
    shop.write("depgraph.toml", format!("\u{feff}{}", tables.replace('\n', "\r\n")));
    assert_eq!(domains(&shop), ["all 4", "mail 2", "money 5"]);
    assert_has(&shop.stdout(&[]), &["from depgraph.toml"]);
}

#[test]
fn empty_files_change_nothing() {
    let shop = Scratch::shop();
    let before = domains(&shop);
    shop.write("depgraph.toml", "");
    shop.write(TEAM, "# nothing yet\n");
    assert_eq!(domains(&shop), before);
}

#[test]
fn exclude_and_the_size_limit_leave_files_out() {
    let shop = Scratch::shop();
    shop.write("shop/pay/table.py", "x = 1\n".repeat(200));
    shop.write("depgraph.toml", "exclude = ['shop/mail']\nmax-file-size = '1 KiB'\n");
    assert_eq!(domains(&shop), ["cart 3", "pay 3"]);
    assert_has(&shop.run(&[]).stderr, &["warning: shop/pay/table.py"]);
    assert_eq!(shop.run(&["--quiet"]).stderr, "");
    assert_eq!(rows(&shop.json(&["--exclude", "shop/cart/**"])["domains"], &["name"]), ["pay"]);
}

#[test]
fn a_mistake_is_an_error_with_its_line() {
    for (name, text, expected) in [
        ("depgraph.toml", "\nexlude = []\n", &["depgraph.toml:2: unknown key `exlude`", "did you mean `exclude`?"][..]),
        ("depgraph.toml", "[domains\n", &["depgraph.toml:1:", "1 | [domains"]),
        ("depgraph.toml", "exclude = 3\n", &["depgraph.toml:1:", "expected a"]),
        ("depgraph.toml", "max-file-size = 'big'\n", &["`big` is not a size"]),
        ("depgraph.toml", "[domains.pay]\npth = 'shop/pay'\n", &["depgraph.toml:2:", "did you mean `path`?"]),
        (
            "depgraph.toml",
            "[domains]\npay = 'shop/pya'\n",
            &["depgraph.toml:2:", "matches no source file", "`shop/pay`?"],
        ),
        ("depgraph.toml", "[domains]\npay = 'shop/{a'\n", &["depgraph.toml:2:", "not a valid glob"]),
        (
            "depgraph.toml",
            "[domains]\npay = { path = 'shop', dependencies = ['pya'] }\n",
            &["`pya`, which is no domain"],
        ),
        (TEAM, "domains:\n  - name: pay\n    pth: shop/pay\n", &["project-team.yaml:2:", "did you mean `path`?"]),
        (TEAM, "domains:\n  - name: pay\n", &["project-team.yaml:2:", "needs a `name` and a `path`"]),
        (TEAM, "team: x\ndomains: [\n", &["project-team.yaml:"]),
        (TEAM, "domains: []\ndomains: []\n", &["project-team.yaml:2:", "`domains` is not allowed here"]),
    ] {
        let shop = Scratch::shop();
        shop.write(name, text);
        assert_has(&shop.error(&[]), expected);
    }
}

#[test]
fn aliases_that_expand_without_bound_are_refused() {
    let levels: Vec<_> = (0..40).map(|level| format!("a{}: &a{0} [*a{level}, *a{level}]", level + 1)).collect();
    let shop = Scratch::shop();
    shop.write(TEAM, format!("a0: &a0 x\n{}", levels.join("\n")));
    assert_has(&shop.error(&[]), &["project-team.yaml:", "its aliases expand too far"]);
}

#[test]
fn a_byte_order_mark_and_any_line_ending_change_nothing() {
    for end in ["\n", "\r\n", "\r"] {
        let shop = Scratch::shop();
        shop.write("depgraph.toml", format!("\u{feff}[domains]{end}money = 'shop/pay'{end}"));
        assert_has(&shop.stdout(&["deps"]), &["money"]);
    }
}

#[test]
fn a_stale_path_in_the_team_file_is_a_warning() {
    let shop = Scratch::shop();
    shop.write(TEAM, "domains:\n  - {name: pay, path: shop/pay}\n  - {name: soon, path: shop/soon}\n");
    let run = shop.run(&[]);
    assert_eq!(run.code, 0);
    assert_has(&run.stderr, &["project-team.yaml:3: `shop/soon` of the domain `soon` matches no source file"]);
}

#[test]
fn a_huge_or_foreign_file_is_refused() {
    for name in ["depgraph.toml", TEAM] {
        let shop = Scratch::shop();
        shop.write(name, "#".repeat((1 << 20) + 1));
        assert_has(&shop.error(&[]), &[name, "larger than 1 MiB"]);
        shop.write(name, b"\xff\xfea\0");
        assert_has(&shop.error(&[]), &[name, "not UTF-8"]);
    }
}

#[test]
fn a_team_path_that_looks_like_a_boolean_is_a_path() {
    let team = "domains:\n  - name: vertical\n    path: y\n";
    let project = Scratch::new(&[("y/a.py", ""), (".claude/project-team.yaml", team)]);
    assert_has(&project.stdout(&["deps"]), &["vertical"]);
}
