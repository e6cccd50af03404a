//! Astro's files, and what Nuxt lets a file leave out.

use crate::support::{check, check_references};

#[test]
fn astro_has_frontmatter_markup_and_scripts() {
    let page =
        "---\nimport Row from './Row.astro'\nimport { a, b, c, unused } from './lib'\nconst rows: string[] = a()\n---
        <p>It's unused</p>{rows.length ? <ul>{rows.map((row) => <Row title={b(row)}></Row>)}</ul> : c()}
        <script src='./menu.ts'></script><script>import './theme'</script><style>p { color: red }</style>";
    let lib = "export function a() {}\nexport function b() {}\nexport function c() {}\nexport function unused() {}";
    let files = [("page.astro", page), ("Row.astro", "<li/>"), ("lib.ts", lib), ("menu.ts", ""), ("theme.ts", "")];
    check(
        &files,
        &["page.astro -> Row.astro", "page.astro -> lib.ts", "page.astro -> menu.ts", "page.astro -> theme.ts"],
    );
    let imports =
        ["Row.astro import", "a import", "b import", "c import", "unused import", "lib.ts import", "theme.ts import"];
    check_references(
        &files,
        "page.astro",
        &[&imports[..], &["Row.astro call", "b call", "c call", "rows value"]].concat(),
    );
}

#[test]
fn no_string_or_comment_hides_a_use_in_astro() {
    for markup in [
        r#"{`<a href="${run()}">é</a>`}"#,
        r#"{"<b>" + run() + "</b>"}"#,
        r#"{"a}".replace(/</g, run())}"#,
        "{/* no <style> here */}\n{run()}",
        r#"{"<!--"}{run()}"#,
    ] {
        let page = format!("---\nfunction run() {{}}\n---\n{markup}");
        check_references(&[("page.astro", &page)], "page.astro", &["run call"]);
    }
}

const NUXT: [(&str, &str); 9] = [
    ("package.json", r#"{ "dependencies": { "nuxt": "^3" } }"#),
    ("nuxt.config.ts", "export default defineNuxtConfig({})"),
    ("components/shop/Badge.vue", ""),
    ("components/shop/ShopTill.vue", ""),
    ("components/Header.vue", ""),
    ("composables/basket.ts", "export async function useBasket() {}\nconst n = 1\nexport { n as limit }"),
    ("composables/deep/hidden.ts", "export const hidden = 1"),
    ("utils/format-price.ts", "export default function price() {}"),
    ("server/utils/db.ts", "export const db = 1"),
];

fn with_nuxt(path: &'static str, text: &'static str) -> Vec<(&'static str, &'static str)> {
    [&NUXT[..], &[(path, text)]].concat()
}

#[test]
fn nuxt_imports_components_by_tag_and_exports_by_name() {
    let page = "<script setup>useBasket(hidden, db)</script>
        <template><shop-badge/><LazyShopTill/><header/>{{ formatPrice(1) }}</template>";
    let files = with_nuxt("a.vue", page);
    let (badge, till) = ("components/shop/Badge.vue", "components/shop/ShopTill.vue");
    let edges = [badge, till, "composables/basket.ts", "utils/format-price.ts"].map(|to| format!("a.vue -> {to}"));
    check(&files, &edges.each_ref().map(String::as_str));
    let (badge, till) = (format!("{badge} value inferred"), format!("{till} value inferred"));
    check_references(&files, "a.vue", &["useBasket call", "price value inferred", &badge, &till]);
    check(&with_nuxt("server/api/a.ts", "db(useBasket)"), &["server/api/a.ts -> server/utils/db.ts"]);
}

#[test]
fn nuxt_imports_nothing_that_a_file_has_of_its_own() {
    let page = "<script setup>import ShopBadge from 'kit'\nconst { limit } = a.useBasket({ formatPrice: 1 })</script>
        <template><ShopBadge/>{{ limit }}</template>";
    check(&with_nuxt("a.vue", page), &[]);
    check(&with_nuxt("a.ts", "class A { public limit: number; useBasket?: Basket }"), &[]);
    check(&with_nuxt("a.ts", "limit")[1..], &[]);
    check(&with_nuxt("a.ts", "limit"), &["a.ts -> composables/basket.ts"]);
}
