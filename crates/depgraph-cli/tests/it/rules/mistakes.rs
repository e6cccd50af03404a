use super::project;
use crate::scratch::assert_has;

#[test]
fn a_rule_never_passes_by_accident() {
    for (config, expected) in [
        ("[rules.layers]\nordr = []", &["depgraph.toml:2: unknown key `ordr`", "did you mean `order`?"][..]),
        ("[rules.layers]\norder = [\n'web',\n'biling',\n]", &["depgraph.toml:4:", "did you mean `billing`?"]),
        ("[rules.forbidden]\nto = 'src/ordrs/**'", &["depgraph.toml:2:", "did you mean `src/orders/**`?"]),
        ("[rules.forbidden]\nto = 'src/{a'", &["depgraph.toml:2:", "not a valid glob"]),
        ("\n[rules.no-cycle]", &["depgraph.toml:2:", "needs a `kind`", "did you mean `no-cycles`?"]),
        ("[rules.a]\nkind = 'layer'", &["depgraph.toml:2:", "did you mean `layers`?"]),
        ("[rules.no-cycles]\n\nfrom = 'web'", &["depgraph.toml:3:", "has no `from`"]),
        ("[rules.no-cycles]\nedges = []", &["depgraph.toml:2:", "counts no edge"]),
        ("[rules.no-cycles]\nexcept = 'src'", &["applies to no file"]),
        ("[rules.no-cycles]\nwithin = 'web'", &["only one domain"]),
        ("[rules.layers]\norder = ['web']", &["two or more layers"]),
        ("[rules.layers]\norder = ['web', 'db', 'web']", &["also listed"]),
        ("[rules.forbidden]\nfrom = 'web'", &["`to` or `packages`"]),
        ("[rules.forbidden]\nfrom = 'src/*'\nto = 'src/*'", &["`independent`"]),
        ("[rules.forbidden]\nfrom = '**/test_*'\nto = 'db'", &["depgraph.toml:2:", "tests = true"]),
        ("[rules.independent]\nmembers = 'src'", &["only one member"]),
        ("[rules.coupling]", &["`max-ca` or `max-ce`"]),
        ("[rules.domain-dependencies]", &["a domain with `dependencies`"]),
        ("[[rules]]\nkind = 'layers'", &["depgraph.toml:1:", "[rules.NAME]"]),
        ("", &["no rules", "depgraph init"]),
    ] {
        assert_has(&project(config).error(&["check"]), expected);
    }
}

#[test]
fn a_package_that_is_nearly_an_imported_one_gives_a_warning() {
    for package in ["reqests", "requests.auth"] {
        let run = project(&format!("[rules.forbidden]\npackages = '{package}'")).run(&["check"]);
        assert_eq!(run.code, 0);
        assert_has(&run.stderr, &["did you mean `requests`?"]);
    }
    assert_eq!(project("[rules.forbidden]\npackages = 'django'").run(&["check"]).stderr, "");
}

#[test]
fn an_unknown_domain_in_the_team_file_stops_a_check() {
    let project = project("");
    let team = "domains:\n- {name: db, path: src/db}\n- {name: web, path: src/web, dependencies: [bd]}\n";
    project.write(".claude/project-team.yaml", team);
    assert_has(&project.error(&["check"]), &["project-team.yaml:3:", "did you mean `db`?"]);
}
