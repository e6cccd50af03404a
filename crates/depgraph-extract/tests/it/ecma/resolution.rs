//! Which file a specifier means.

use crate::support::{assert_lines, check, check_outside, graph};

const WORKSPACE: (&str, &str) = ("package.json", r#"{ "workspaces": ["packages/*"] }"#);

#[test]
fn the_compiler_takes_typescript_first_and_node_takes_javascript() {
    check(
        &[("a.ts", "import './x'"), ("b.js", "require('./x')"), ("x.ts", ""), ("x.js", "")],
        &["a.ts -> x.ts", "b.js -> x.js"],
    );
}

#[test]
fn a_declaration_and_its_twin_both_get_an_edge() {
    check(&[("a.ts", "import './x.mjs'"), ("x.d.mts", ""), ("x.mjs", "")], &["a.ts -> x.d.mts", "a.ts -> x.mjs"]);
}

#[test]
fn a_typescript_extension_may_mean_its_declaration() {
    check(&[("a.d.ts", "import './x.ts'"), ("x.d.ts", "")], &["a.d.ts -> x.d.ts"]);
}

#[test]
fn a_cycle_of_extends_ends_and_later_bases_win() {
    check(
        &[
            ("tsconfig.json", r#"{ "extends": ["./one", "./two.json"] }"#),
            ("one.json", r#"{ "extends": "./tsconfig.json", "compilerOptions": { "baseUrl": "old" } }"#),
            ("two.json", r#"{ "compilerOptions": { "baseUrl": "new" } }"#),
            ("a.ts", "import 'x'"),
            ("old/x.ts", ""),
            ("new/x.ts", ""),
        ],
        &["a.ts -> new/x.ts"],
    );
}

#[test]
fn a_shared_configuration_is_found_in_the_workspace() {
    check(
        &[
            WORKSPACE,
            ("packages/config/package.json", r#"{ "name": "@w/config" }"#),
            ("packages/config/base.json", r#"{ "compilerOptions": { "paths": { "~/*": ["${configDir}/src/*"] } } }"#),
            ("packages/app/tsconfig.json", r#"{ "extends": "@w/config/base.json" }"#),
            ("packages/app/a.ts", "import '~/x'"),
            ("packages/app/src/x.ts", ""),
        ],
        &["packages/app/a.ts -> packages/app/src/x.ts"],
    );
}

#[test]
fn root_dirs_are_one_folder() {
    let config = r#"{ "compilerOptions": { "rootDirs": ["src", "made"] } }"#;
    check(
        &[("tsconfig.json", config), ("src/v/a.ts", "import './x'"), ("made/v/x.ts", "")],
        &["src/v/a.ts -> made/v/x.ts"],
    );
}

#[test]
fn source_wins_under_any_condition() {
    let manifest = r#"{ "name": "p", "exports": { "types": "./x.d.ts", "p/dev": "./src/x.ts", "import": "./x.js" } }"#;
    check(
        &[("package.json", manifest), ("a.ts", "import 'p'"), ("x.d.ts", ""), ("x.js", ""), ("src/x.ts", "")],
        &["a.ts -> src/x.ts"],
    );
}

#[test]
fn conditions_follow_the_form_and_the_configuration() {
    let manifest = r##"{ "imports": { "#x": { "edge": "./e.js", "require": "./r.cjs", "import": "./i.js" } } }"##;
    check(
        &[
            ("package.json", manifest),
            ("a.js", "import '#x'"),
            ("b.cjs", "require('#x')"),
            ("edge/jsconfig.json", r#"{ "compilerOptions": { "customConditions": ["edge"] } }"#),
            ("edge/c.js", "import '#x'"),
            ("e.js", ""),
            ("r.cjs", ""),
            ("i.js", ""),
        ],
        &["a.js -> i.js", "b.cjs -> r.cjs", "edge/c.js -> e.js"],
    );
}

#[test]
fn a_bundled_package_leads_to_its_source_by_inference() {
    let files = [
        ("pnpm-workspace.yaml", "packages:\n  - 'libs/**'\n  - '!**/fixtures/**'\n"),
        ("libs/fixtures/ui/package.json", r#"{ "name": "ui" }"#),
        ("libs/web/ui/package.json", r#"{ "name": "ui", "main": "dist/cjs/index.cjs" }"#),
        ("libs/web/ui/src/index.tsx", ""),
        ("a.ts", "import 'ui'"),
    ];
    check(&files, &["a.ts -> libs/web/ui/src/index.tsx"]);
    let graph = graph(&files);
    assert!(graph.edges()[0].evidence[0].inferred);
    assert_lines(graph.packages().iter().map(|package| package.folder.clone()), &["libs/web/ui"]);
}

#[test]
fn a_member_does_not_hide_another_version_from_the_registry() {
    check_outside(
        &[
            WORKSPACE,
            ("packages/react/package.json", r#"{ "name": "react", "version": "0.1.0" }"#),
            ("packages/react/index.js", ""),
            ("packages/app/package.json", r#"{ "dependencies": { "react": "^18.2.0" } }"#),
            ("packages/app/a.js", "import 'react'"),
        ],
        &["packages/app/a.js: react package"],
    );
}

#[test]
fn a_path_dependency_needs_no_workspace() {
    check(
        &[
            ("app/package.json", r#"{ "dependencies": { "other": "file:../common" } }"#),
            ("app/a.js", "require('other/x')"),
            ("common/package.json", r#"{ "name": "common" }"#),
            ("common/x.js", ""),
        ],
        &["app/a.js -> common/x.js"],
    );
}

#[test]
fn literal_aliases_of_bundlers_apply() {
    let vite = "const root = path.dirname(fileURLToPath(import.meta.url))
        export default { resolve: { alias: [
            { find: '@', replacement: fileURLToPath(new URL('./src', import.meta.url)) },
            { find: 'ui', replacement: path.resolve(root, 'src', 'ui') },
            { find: 'far', replacement: compute() },
        ] } }";
    check(
        &[
            ("v/vite.config.js", vite),
            ("v/a.js", "import '@/x'; import 'ui'; import 'far'"),
            ("v/src/x.js", ""),
            ("v/src/ui/index.js", ""),
            ("w/package.json", "{}"),
            ("w/build/webpack.base.js", "module.exports = { alias: { x$: path.join(__dirname, '../x.js') } }"),
            ("w/a.js", "require('raw-loader!x?inline')"),
            ("w/x.js", ""),
            ("s/svelte.config.js", "export default { kit: { alias: { '$ui/*': 'src/ui/*' } } }"),
            ("s/a.js", "import '$ui/x'"),
            ("s/src/ui/x.js", ""),
        ],
        &["v/a.js -> v/src/x.js", "v/a.js -> v/src/ui/index.js", "w/a.js -> w/x.js", "s/a.js -> s/src/ui/x.js"],
    );
}

#[test]
fn react_native_imports_every_platform() {
    let manifest = r#"{ "dependencies": { "react-native": "*" } }"#;
    check(
        &[("package.json", manifest), ("a.js", "import './x'"), ("x.ios.js", ""), ("x.android.js", "")],
        &["a.js -> x.ios.js", "a.js -> x.android.js"],
    );
}

#[test]
fn what_has_no_edge_is_named() {
    let text = "import 'node:fs/promises'; import 'path'; import '@a/b/c'; import './a.css'; import './gone';
        import '@/gone'; import './$types'; import 'npm:left@1/x'; import(name); jest.mock('./virtual')";
    check_outside(
        &[("a.ts", text), ("a.css", "")],
        &[
            "a.ts: fs standard",
            "a.ts: path standard",
            "a.ts: @a/b package",
            "a.ts: left package",
            "a.ts: a.css asset",
            "a.ts: ./gone not-found",
            "a.ts: @/gone not-found",
            "a.ts: name computed",
        ],
    );
}

#[test]
fn a_skipped_file_is_not_replaced_by_a_namesake() {
    check_outside(
        &[("a.js", "require('./x.min')"), ("x.min.js", "a()"), ("x.min/index.js", "")],
        &["a.js: ./x.min skipped"],
    );
}

#[test]
fn generated_code_is_read_however_dense() {
    let generated = format!("/* Automatically generated. */\n{}", "if(a){b()}".repeat(500));
    check(&[("a.js", "require('./check')"), ("check.js", &generated)], &["a.js -> check.js"]);
}

#[test]
fn tests_entries_and_barrels_are_known() {
    let graph = graph(&[
        ("package.json", r#"{ "bin": { "x": "out/cli.js" }, "scripts": { "seed": "tsx tools/seed.ts" } }"#),
        ("tsconfig.json", r#"{ "compilerOptions": { "outDir": "out" }, "include": ["src"] }"#),
        ("src/cli.ts", "import { a } from './a'; export const b = a();"),
        ("src/index.ts", "export * from './a'; import b from './b'; export { b };"),
        ("src/index.cjs", "'use strict';\nmodule.exports = { a: require('./a') };"),
        ("src/a.spec.ts", ""),
        ("src/contest.ts", ""),
        ("tools/seed.ts", ""),
        ("vite.config.ts", ""),
    ]);
    let roles = graph.files().iter().flat_map(|file| {
        let roles = [(file.test, "test"), (file.entry, "entry"), (file.barrel, "barrel")];
        roles.into_iter().filter(|role| role.0).map(move |role| format!("{} {}", file.path, role.1))
    });
    assert_lines(
        roles,
        &[
            "src/cli.ts entry",
            "tools/seed.ts entry",
            "vite.config.ts entry",
            "src/index.ts barrel",
            "src/index.cjs barrel",
            "src/a.spec.ts test",
        ],
    );
}
