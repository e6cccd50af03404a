//! Definitions, and what their uses lead to.

use crate::support::{check_references, check_symbols, graph_with_symbols};

#[test]
fn definitions_have_their_whole_spans() {
    let text = "@tag
export class Order {
  total = 0
  @log
  pay() {}
  cancel = () => {}
  constructor(private id: string) {}
}
export const make = (
) => { const local = () => 1 }
interface Line { price(): number }
enum State { Open, Paid = 2 }
namespace A.B { export const c = 1 }
type Id = string
const api = { get() {}, port: 1 }
export default () => {}";
    check_symbols(
        &[("a.ts", text)],
        &[
            "Order class 1-8",
            "Order.total field 3-3",
            "Order.pay method 4-5",
            "Order.cancel method 6-6",
            "Order.constructor constructor 7-7",
            "Order.id field 7-7",
            "make function 9-10",
            "Line interface 11-11",
            "Line.price method 11-11",
            "State class 12-12",
            "State.Open field 12-12",
            "State.Paid field 12-12",
            "A module 13-13",
            "A.B module 13-13",
            "A.B.c variable 13-13",
            "Id type 14-14",
            "api variable 15-15",
            "api.get method 15-15",
            "api.port field 15-15",
            "default function 16-16",
        ],
    );
}

#[test]
fn names_lead_through_barrels_but_default_passes_no_star() {
    check_references(
        &[
            (
                "a.ts",
                "export function one() {}\nconst two = () => {}\nexport { two as second }\nexport default function three() {}",
            ),
            ("index.ts", "export * from './a'\nexport { default as third } from './a'"),
            (
                "b.ts",
                "import none, { one, second, third } from '.'\nfunction use(one: number) { one(); second(); third(); none() }",
            ),
        ],
        "use",
        &["two call", "three call"],
    );
}

#[test]
fn receivers_resolve_through_types_and_values() {
    let text = "class Line { price() {} tax() {} note() {} }
        class Base { save() {} }
        class Order extends Base {
          constructor(readonly lines: Line[]) { super() }
          async first(): Promise<Line | undefined> {}
          async use(other: any) {
            for (const line of this.lines) line.price();
            (await this.first())?.tax()
            super.save()
            other.note()
          }
        }";
    check_references(
        &[("a.ts", text)],
        "Order.use",
        &[
            "Order.lines value",
            "Line.price call inferred",
            "Order.first call",
            "Line.tax call inferred",
            "Base.save call",
            "?.note call",
        ],
    );
}

#[test]
fn commonjs_exports_are_followed() {
    check_references(
        &[
            ("class.js", "class Cart { add() {} }\nmodule.exports = Cart\nmodule.exports.extra = () => {}"),
            ("object.js", "function one() {}\nmodule.exports = { one, two() {}, ...require('./named') }"),
            ("named.js", "exports.three = function () {}"),
            ("old.js", "function Old() {}\nOld.prototype.run = function () {}\nmodule.exports = Old"),
            (
                "b.js",
                "const Cart = require('./class'), { one, two: second, three } = require('./object')
                const { extra } = require('./class'), Old = require('./old')
                function use() { new Cart().add(); one(); second(); three(); extra(); new Old().run() }",
            ),
        ],
        "use",
        &[
            "Cart call",
            "Cart.add call inferred",
            "one call",
            "two call",
            "three call",
            "extra call",
            "Old call",
            "?.run call",
        ],
    );
}

#[test]
fn an_object_literal_is_a_namespace() {
    check_references(
        &[
            ("a.js", "function put() {}\nexport const api = { put, users: { list: () => {} } }"),
            ("b.js", "import { api } from './a'\nfunction use() { api.put(); api.users.list() }"),
        ],
        "use",
        &["api value", "put call", "api.users value", "api.users.list call"],
    );
}

#[test]
fn an_awaited_import_is_the_module() {
    check_references(
        &[
            ("a.js", "export function one() {}"),
            ("b.js", "async function use() { const { one } = await import('./a'); one() }"),
        ],
        "use",
        &["a.js value", "one import", "one call"],
    );
}

#[test]
fn elements_use_their_components() {
    let text = "const Row = () => <li/>, li = 1\nconst List = () => <ul><Row></Row><li/></ul>";
    check_references(&[("a.tsx", text)], "List", &["Row call"]);
}

#[test]
fn markup_uses_components_and_script_names() {
    let vue = "<template><my-row :a='label(1)' v-focus/>{{ total }} unused</template>
        <script setup>import MyRow from './Row.vue'
        const label = () => {}, total = 1, vFocus = {}, unused = 2</script>";
    check_references(
        &[("List.vue", vue), ("Row.vue", "")],
        "List.vue",
        &["Row.vue import", "Row.vue call", "label call", "total value", "vFocus call"],
    );
    let svelte = "<script>import Row from './Row.svelte'\nconst count = store(), tip = () => {}</script>
        {#if $count}<Row title=\"a {'}'} b\" use:tip/>{/if}";
    check_references(
        &[("List.svelte", svelte), ("Row.svelte", "")],
        "List.svelte",
        &["Row.svelte import", "Row.svelte call", "count value", "tip value"],
    );
}

#[test]
fn only_typescript_counts_parameters() {
    let graph = graph_with_symbols(&[
        ("a.ts", "function typed(this: Window, a: (x: 1) => void, b = 1, c?: 2, ...d: 3[]) {}"),
        ("b.js", "function plain(a) {}"),
    ]);
    let parameters = |name: &str| {
        let symbol = graph.symbols().unwrap().all().iter().find(|symbol| &*symbol.name == name).unwrap();
        symbol.parameters.as_ref().map(|all| all.iter().map(|one| (&*one.name, one.optional)).collect::<Vec<_>>())
    };
    assert_eq!(parameters("typed"), Some(vec![("a", false), ("b", true), ("c", true), ("d", true)]));
    assert_eq!(parameters("plain"), None);
}

#[test]
fn a_module_that_is_passed_on_uses_all_its_exports() {
    let files = [
        ("a.js", "export function one() {}\nexport * from './b'\nfunction hidden() {}"),
        ("b.js", "export const two = 2\nexport default function three() {}"),
        (
            "c.js",
            "import * as a from './a'\nconst pick = key => a[key], name = () => a.one\nconst page = () => import('./b')",
        ),
    ];
    check_references(&files, "pick", &["a.js value", "one value inferred", "two value inferred"]);
    check_references(&files, "name", &["a.js value", "one value"]);
    check_references(&files, "page", &["b.js value", "two value inferred", "three value inferred"]);
}

#[test]
fn require_follows_a_module_that_forwards_another() {
    check_references(
        &[
            ("lib/cart.js", "module.exports = class Cart {}"),
            ("index.js", "module.exports = require('./lib/cart')"),
            ("a.js", "const Cart = require('.')\nfunction use() { new Cart() }"),
        ],
        "use",
        &["Cart call"],
    );
}

#[test]
fn members_assigned_to_a_class_are_its_own() {
    let text =
        "class Job {}\nJob.LIMIT = 3\nJob.Step = class { run() {} }\nconst use = () => new Job.Step().run(Job.LIMIT)";
    check_references(
        &[("a.js", text)],
        "use",
        &["Job value", "Job.LIMIT value", "Job.Step call", "Job.Step.run call inferred"],
    );
}

#[test]
fn using_and_infer_bind_locals() {
    let text = "const file = 1, open = () => {}; type E = 1
        async function use<T>(): T extends () => infer E ? E : 0 { await using file = open(); return file }";
    check_references(&[("a.ts", text)], "use", &["open call"]);
}

#[test]
fn members_assigned_to_an_exported_function_can_be_destructured() {
    check_references(
        &[
            ("a.js", "function app() {}\napp.route = function () {}\nmodule.exports = app\nexports.json = () => {}"),
            ("b.js", "const { route, json } = require('./a')\nfunction use() { route(); json() }"),
        ],
        "use",
        &["app.route call", "json call"],
    );
}
