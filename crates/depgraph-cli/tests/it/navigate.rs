//! `tree` and `why`.

use serde_json::json;

use crate::scratch::{Scratch, assert_has, rows};

#[test]
fn a_tree_has_each_file_at_its_distance() {
    let shop = Scratch::shop();
    let report = shop.json(&["tree", "shop/cart/total.py"]);
    assert_eq!(
        rows(&report["nodes"], &["id", "depth"]),
        ["shop/cart/items.py 1", "shop/pay/card.py 1", "shop/utils/money.py 2", "shop/pay/refund.py 2"]
    );
    let reversed = shop.json(&["tree", "shop/utils/money.py", "--reverse", "--depth", "1"]);
    assert_eq!(rows(&reversed["nodes"], &["id"]), ["shop/cart/items.py", "shop/pay/card.py"]);
    assert_eq!(reversed["beyond"], 3);
    insta::assert_snapshot!("tree", shop.stdout(&["tree", "shop/cart/items.py"]));
    insta::assert_snapshot!("tree-reverse", shop.stdout(&["tree", "shop/utils/money.py", "--reverse"]));
}

#[test]
fn a_long_chain_stays_narrow() {
    let project = Scratch::new(&[("m300.py", "")]);
    for n in 0..300 {
        project.write(&format!("m{n}.py"), format!("import m{}\n", n + 1));
    }
    assert_has(&project.stdout(&["tree", "m0.py"]), &["260 files beyond depth 40"]);
    let whole = project.stdout(&["tree", "m0.py", "--verbose"]);
    assert_has(&whole, &["[300] m300.py"]);
    assert!(whole.lines().all(|line| line.len() < 120));
}

#[test]
fn why_gives_the_shortest_chain_with_its_lines() {
    let shop = Scratch::shop();
    let report = shop.json(&["why", "shop/cart/total.py", "shop/pay/refund.py"]);
    assert_eq!(report["path"], json!(["shop/cart/total.py", "shop/pay/card.py", "shop/pay/refund.py"]));
    assert_eq!(rows(&report["chain"][1]["evidence"], &["line", "kind"]), ["4 lazy"]);
    insta::assert_snapshot!("why", shop.stdout(&["why", "shop/cart/total.py", "shop/pay/refund.py"]));
}

#[test]
fn why_takes_domains_and_says_when_there_is_no_chain() {
    let shop = Scratch::shop();
    assert_has(&shop.stdout(&["why", "cart", "pay"]), &["cart depends directly on pay, through 2 imports"]);
    assert_has(&shop.stdout(&["why", "mail", "pay"]), &["in 2 steps", "through test code"]);
    assert_has(&shop.stdout(&["why", "utils", "pay"]), &["utils does not depend on pay", "depgraph why pay utils"]);
    assert_eq!(shop.json(&["why", "utils", "pay"])["found"], false);
}

#[test]
fn why_tells_a_folder_from_what_it_holds() {
    let shop = Scratch::shop();
    shop.write("shop/main.py", "import shop.pay.card\n");
    let sources = |from| rows(&shop.json(&["why", from, "pay"])["direct"], &["from"]);
    assert_eq!(sources("shop"), ["shop/main.py"]);
    assert_eq!(sources("shop/"), ["shop/cart/items.py", "shop/cart/total.py", "shop/main.py"]);
}

#[test]
fn a_path_that_names_no_source_says_why() {
    let shop = Scratch::shop();
    shop.write("README.md", "");
    assert_has(&shop.error(&["tree", "shop/pay/crad.py"]), &["did you mean `shop/pay/card.py`?"]);
    assert_has(&shop.error(&["tree", "card.py"]), &["shop/pay/card.py"]);
    assert_has(&shop.error(&["tree", "README.md"]), &["holds no source"]);
    assert_has(&shop.error(&["tree", "shop/pay"]), &["holds 3 files"]);
    assert_has(&shop.error(&["why", "../elsewhere.py", "pay"]), &["outside the root"]);
}

#[test]
fn why_points_to_http_between_languages() {
    let project = Scratch::new(&[("web/page.ts", ""), ("server/a.py", ""), ("jobs/b.py", "")]);
    assert_has(&project.stdout(&["why", "web", "server"]), &["depgraph why --http web server"]);
    assert!(!project.stdout(&["why", "jobs", "server"]).contains("--http"));
}
