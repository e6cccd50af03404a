//! What counts as an import, and of which kind.

use depgraph_core::EdgeKind;
use depgraph_extract::{Extractor, Sources};

use crate::support::{assert_lines, check, graph, graph_with_symbols};

/// Checks the edges from `text` to the files `a.js` to `f.js`, written as `a` or `a lazy`.
#[track_caller]
fn check_kinds(name: &str, text: &str, expected: &[&str]) {
    let mut files = ["a.js", "b.js", "c.js", "d.js", "e.js", "f.js"].map(|target| (target, "")).to_vec();
    files.push((name, text));
    let expected: Vec<String> =
        expected.iter().map(|edge| format!("{name} -> {}.js{}", &edge[..1], &edge[1..])).collect();
    check(&files, &expected.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn require_is_lazy_only_inside_a_function() {
    let text = "if (x) { require('./a') }
        const f = () => require('./b'), c = require('./c')
        function g(d = require('./d')) {}
        class E extends mix(require('./e')) { f() { require('./f') } }";
    check_kinds("x.js", text, &["a", "b lazy", "c", "d lazy", "e", "f lazy"]);
}

#[test]
fn an_import_call_is_a_type_only_in_a_type() {
    let text = "let a: import('./a'), b = { b: import('./b') }
        type C = import('./c').C<1>[]
        const d: () => void = require('./d')
        const e = f as typeof import('./e')";
    check_kinds("x.ts", text, &["a type", "b lazy", "c type", "d", "e type"]);
}

#[test]
fn escapes_in_a_specifier_are_read() {
    check_kinds(
        "x.js",
        r"import './\x61'; import './\u0062'; require('./\u{63}'); require('.\\d')",
        &["a", "b", "c", "d"],
    );
    check(&[("x.js", r"import './it\'s'"), ("it's.js", "")], &["x.js -> it's.js"]);
}

#[test]
fn comments_name_types() {
    let text = "/// <reference path='a.js' />
        /** @import { B } from './b' */
        /** @param {Map<string, import('./c').C>} c Not import('./d').
         * @example { import('./e') } */";
    check_kinds("x.js", text, &["a type", "b type", "c type"]);
}

#[test]
fn paths_from_the_files_own_location_are_literal() {
    let text = "require(path.join(__dirname, 'a')); require(`${__dirname}/b`); require(path.join(root, 'c'))
        new Worker(new URL('d.js', import.meta.url)); import.meta.glob(['./{e,f}.js', '!./f.js'])";
    check_kinds("x.js", text, &["a", "b", "d lazy", "e lazy"]);
}

#[test]
fn a_loader_of_many_files_is_resolved_or_reported() {
    let text = "require.context('./a', true); import.meta.webpackContext('./b'); import.meta.glob(patterns)
        import.meta.glob('unknown/*.js'); import.meta.globEager('./a/*.js')";
    let files = [("x.js", text), ("a/one.js", "")];
    crate::support::check(&files, &["x.js -> a/one.js lazy"]);
    for graph in [crate::support::graph(&files), crate::support::graph_with_symbols(&files)] {
        crate::support::assert_lines(
            graph.unresolved().iter().map(|one| format!("{} {}", one.specifier, one.reason.as_str())),
            &["'./a', true computed", "'./b' computed", "patterns computed", "unknown/*.js computed"],
        );
    }
}

#[test]
fn the_package_of_a_url_is_its_host_alone() {
    let text = "import 'https://bob:hunter@one.example/x'; import 'https://two.example?key=hunter'";
    crate::support::check_outside(&[("x.js", text)], &["x.js: one.example package", "x.js: two.example package"]);
}

#[test]
fn a_require_that_the_loader_supplies_is_real() {
    let text =
        "const require = createRequire(import.meta.url); require('./a'); define(function (require) { require('./b') })";
    check_kinds("x.js", text, &["a", "b lazy"]);
}

#[test]
fn an_unclosed_bracket_or_element_costs_no_other_edge() {
    let text = "import './a'\nfunction f() { return g(<p>it's }\nimport './b'\nconst s = 'open\nexport * from './c'";
    check_kinds("x.jsx", text, &["a", "b", "c"]);
}

#[test]
fn modern_syntax_parses() {
    let text = "export type * as a from './a'
        export { b } from './b' with { type: 'js' }
        import defer * as c from './c'
        interface Box<in out A, out B = A> {
          <C>(c: C): import('./d').D<C>
          <C>(c: C, a: A): void
          <const C>(): C
        }
        type Hint<A extends string> = `use \\`${A}\\``";
    check_kinds("x.ts", text, &["a type", "b", "c", "d type"]);
    assert_eq!(graph_with_symbols(&[("x.ts", text)]).skipped(), []);
}

#[test]
fn common_flow_parses() {
    let text = "// @flow
        export type Props = {| ...Base, +done?: ?() => void, rest: { a: 1, ... } |};
        const all = { ...defaults, size: a ? b : c };";
    assert_eq!(graph_with_symbols(&[("x.js", text)]).skipped(), []);
}

#[test]
fn flow_types_parse_wherever_they_stand() {
    for text in [
        "type Ref<T> = T => mixed; type Pair<-A, +B = mixed> = { +[string]: ?A, set: number => void, ... };",
        "function f(config: $ReadOnly<{...Config, ...}>, each: Node => any, ref: (null | List<T>) => mixed) {}",
        "function f(on: (...Arguments<K>) => void, object: interface {}): [boolean, (boolean) => void] {}",
        "class A { get(): number => Output { return a ? (b) : c => d; } }",
        "let handler: ?(...Array<mixed>) => void = null;",
    ] {
        assert_eq!(graph_with_symbols(&[("x.js", &format!("// @flow\n{text}"))]).skipped(), [], "{text}");
    }
}

#[test]
fn a_flow_function_type_names_its_types_and_an_arrow_stays_code() {
    let text = "// @flow
        class In {} class Out {} function local() {} function used() {}
        function f(each: In => Out) { return run(each ? null : local => local(used())); }";
    crate::support::check_references(&[("x.js", text)], "f", &["In type", "Out type", "used call"]);
}

#[test]
fn an_import_that_only_types_use_is_erased() {
    let erased = |config: &str| {
        let text = "import { A } from './a'; import { B } from './b'; import * as c from './c'; import './d'
            import { E } from './e'; import { F } from './f'
            export class X extends B implements c.C { a?: typeof A; f(E: E) { return E } }
            export { F }";
        let mut files = ["a.ts", "b.ts", "c.ts", "d.ts", "e.ts", "f.ts"].map(|name| (name, "import './x'")).to_vec();
        files.extend([("x.ts", text), ("tsconfig.json", config)]);
        let graph = Extractor::new().erased_imports(true).run(&Sources::memory(files)).unwrap().into_graph();
        let types = graph.edges().iter().filter(|edge| edge.evidence[0].runtime_kind() == EdgeKind::Type);
        types.map(|edge| graph.file(edge.to).path.clone()).collect::<Vec<_>>()
    };
    assert_lines(erased("{}"), &["a.ts", "c.ts", "e.ts"]);
    assert_lines(erased(r#"{ "compilerOptions": { "verbatimModuleSyntax": true } }"#), &[]);
}

#[test]
fn depth_and_length_have_no_limit() {
    const TIMES: usize = 10_000;
    for (open, close) in
        [("(", ")"), ("() => ", ""), ("{a: ", "}"), ("`${", "}`"), ("<a>{", "}</a>"), ("require(", ")"), ("a.b + ", "")]
    {
        let text = format!("import './a'; const x = {}1{}; require('./b')", open.repeat(TIMES), close.repeat(TIMES));
        let files = [("x.jsx", text.as_str()), ("a.js", ""), ("b.js", "")];
        assert_eq!((graph(&files).edges().len(), graph_with_symbols(&files).edges().len()), (2, 2), "{open}");
    }
}
