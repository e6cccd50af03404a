//! The skim against the full parse.

use proptest::prelude::*;

use super::super::lexer::lex;
use super::super::{ECOSYSTEM, Syntax};
use crate::ecosystem::equivalence::{check_text, check_trees, seeded};
use crate::facts::{Depth, Span};

/// Valid at the top of a script in every dialect.
const STATEMENTS: &[&str] = &[
    "import a, { b as c } from './a';",
    "import * as from from \"./from\"",
    "import './effect' // import './no'",
    "export * as default from './all';",
    "export { a as import, b } from './some'",
    "export { a }",
    "\u{feff}import\u{a0}é\u{3000}from\u{a0}'./wide';",
    "import data from './data.json' with { type: 'json' };",
];

/// Valid wherever a statement is.
const CODE: &[&str] = &[
    "const a = require('./a');",
    "var b = require(`./b`).b, c = () => require('./c'), d = require('./d')",
    "x = y ? z => z : require('./else');",
    "let f = v => v\nrequire('./next');",
    "load(import(/* chunk */ './chunk'), require(name), require.resolve('./path'));",
    "x = require(__dirname + '/near');",
    "x = /['`/]require('.\\/no')/.test(y) / require('./divisor') / 2;",
    "if (x) /\"/.test(y);",
    "x = y++ / 2 / require('./after');",
    "x = `import './no' ${`${require('./inner')}`} \\${require('./no')}`;",
    "x = { require(a) { return a; }, import: 1 }.require('./no');",
    "/* require('./no') */ x = 'require(\"./no\")';",
    "jest.mock('./mocked', () => require('./fake'));",
    "jest\n  .mock('./first')\n  .useFakeTimers();",
    "x = new URL('./worker.js', import.meta.url);",
    "x = class extends mix(require('./base')) { a = require('./field'); b(c = require('./default')) {} };",
];

const TYPED: &[&str] = &[
    "let t: import('./t').T<typeof import('./u')>;",
    "function typed<A>(a: A): Promise<{ b: A }> { return require('./typed'); }",
    "x = y! / require('./sure') / 2;",
    "x = (a: A): B<C, D> => { require('./arrow'); };",
    "x = y ? f(z) : require('./other');",
    "interface I<in out A> { require(a: A): void\n <B>(b: B): B }",
    "await import('./promise').then(f);",
];

const JSX: &[&str] = &[
    "x = <a b=\"require('./no')\" c={require('./attribute')}>don't import './no' {/* ' */}<B.C /></a>;",
    "x = y < z ? <>// {import('./fragment')}</> : <p>(1)</p>;",
];

/// What goes before and after some code.
const PLACES: &[(&str, &str)] = &[
    ("", ""),
    ("function f() {", "}"),
    ("if (a) {", "} else {}"),
    ("try {} catch (e) {", "}"),
    ("g(async () => {", "});"),
    ("class A { static {", "} }"),
    ("class B { get b() {", "} }"),
    ("for await (const a of b) {", "}"),
    ("switch (a) { case f(b): {", "} }"),
];

fn script(extra: &[&'static [&'static str]]) -> impl Strategy<Value = String> + use<> {
    let code = prop::sample::select([CODE, &extra.concat()].concat());
    let placed =
        (prop::sample::select(PLACES), code).prop_map(|((open, close), code)| format!("{open}\n{code}\n{close}"));
    let statement = prop_oneof![1 => prop::sample::select(STATEMENTS).prop_map(str::to_owned), 3 => placed];
    prop::collection::vec(statement, 1..8).prop_map(|statements| statements.join("\n"))
}

/// Neither side may lean on the other: the skim is sure, and the tree has no error.
fn check_independently(dialect: usize, syntax: Syntax, text: &str) {
    let dialect = &ECOSYSTEM.dialects[dialect];
    assert!(super::skim(&lex(text, Span::new(0, text.len()), syntax.has_jsx()), syntax).sure, "{text}");
    assert_eq!(dialect.parse(text, Depth::Symbols).unwrap().facts.unparsed_lines, [0u32; 0], "{text}");
    check_text(dialect, text, text);
}

#[test]
fn the_skim_agrees_with_the_parse_on_real_files() {
    check_trees(&ECOSYSTEM);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_skim_agrees_with_the_parse_on_generated_scripts(
        typescript in script(&[TYPED]),
        tsx in script(&[TYPED, JSX]),
        javascript in script(&[JSX]),
    ) {
        check_independently(0, Syntax::TypeScript, &typescript);
        check_independently(1, Syntax::Tsx, &tsx);
        check_independently(2, Syntax::JavaScript, &javascript);
    }

    #[test]
    fn the_skim_agrees_with_the_parse_on_a_file_that_is_cut_short(text in script(&[JSX]), cut in any::<prop::sample::Index>()) {
        let text = format!("<script>{text}</script><p a=\"{{é}}\" :b='é'>{{{{ é }}}}</p>");
        let text = &text[..text.floor_char_boundary(cut.index(text.len() + 1))];
        for dialect in ECOSYSTEM.dialects {
            check_text(dialect, text, text);
            check_text(dialect, text.trim_start_matches("<script>"), text);
        }
    }
}
