//! The helpers that chains get.

use crate::support::{CHAIN, Case, shop};

const GETTER: &str = "  getCustomer(): Customer {";

fn with_method(case: Case, method: &str) -> Case {
    case.edited("model.ts", GETTER, &format!("  {method}\n{GETTER}"))
}

#[test]
fn typescript_gets_types_imports_and_async() {
    let after = Case::fixture("typescript-chain").repaired();
    after.assert_has(
        "main.ts",
        &["order.getZip(\"home\").code", "  order.getZip(\"work\"),", "(await order.getCity(\"work\")) !== null"],
    );
    after.assert_has(
        "src/order.ts",
        &[
            "import type { City, Kind, Zip } from \"./places.js\";\n",
            "\n  getZip(kind: Kind): Zip {\n    return this.getCustomer().getAddress(kind).getCity().getZip();\n  }\n",
            "  async getCity(kind: Kind): Promise<City> {\n    return (await this.loadCustomer())",
            "  async fetchWeather(kind: Kind, day: Date, hours: number | undefined): Promise<string> {",
        ],
    );
    assert_eq!(after.text("src/order.ts").matches("getZip(kind").count(), 1);
}

#[test]
fn javascript_keeps_its_tabs_and_has_no_semicolons() {
    let after = Case::fixture("javascript-chain").repaired();
    after.assert_has(
        "model.js",
        &["\tgetZip(value) {\n\t\treturn this.getCustomer().getAddress().getCity().getZip(value)\n\t}\n"],
    );
}

#[test]
fn python_passes_keywords_on_and_avoids_a_name_of_a_subclass() {
    let after = Case::fixture("python-chain").repaired();
    after.assert_has(
        "main.py",
        &["order.get_city_tax(\"work\", Decimal(12), rounded=True)", "city = await order.get_city(\"home\")"],
    );
    after.assert_has(
        "shop/orders.py",
        &[
            "if TYPE_CHECKING:\n    from .places import City, Zip\n    from decimal import Decimal\n",
            "def get_city_tax(self, kind: str, amount: \"Decimal\", rounded: bool) -> \"Decimal\":",
            ".get_tax(amount, rounded=rounded)\n",
            "return Customer()  # always the same\n",
        ],
    );
}

#[test]
fn go_rust_and_java_name_the_result_in_the_owners_file() {
    Case::fixture("go-chain").repaired().assert_has("orders/orders.go", &[
        "import (\n\t\"time\"\n\n\t\"example.com/shop/people\"\n\t\"example.com/shop/places\"\n)",
        "func (o *Order) Zip(kind string) (places.Zip, error) {\n\treturn o.Customer().Address(kind).City().Zip()\n}",
    ]);
    Case::fixture("rust-chain").repaired().assert_has(
        "src/orders.rs",
        &[
            "use crate::places::Zip;\n",
            "use std::time::Duration;\n",
            "    pub fn delay(&self, days: u64) -> Option<Duration> {\n",
        ],
    );
    let java = Case::fixture("java-chain").repaired();
    java.assert_has(
        "shop/Order.java",
        &["import places.Zip;\n", "  public List<Zip> getZips(String kind, int count) throws IOException {"],
    );
    java.assert_has(
        "shop/Customer.java",
        &["  default void closeCity(String kind) {\n    getAddress(kind).getCity().close();\n  }"],
    );
}

#[test]
fn a_helper_that_exists_is_used() {
    let direct =
        with_method(shop(CHAIN), "postcode(): string { return this.getCustomer().getAddress().getCity().getZip(); }");
    let stepwise = with_method(shop(CHAIN), "postcode(): string { return this.customer.zip(); }").edited(
        "model.ts",
        "  getAddress()",
        "  zip() { return this.getAddress().getCity().getZip(); }\n  getAddress()",
    );
    for case in [direct, stepwise] {
        let after = case.repaired();
        after.assert_has("main.ts", &["order.postcode();"]);
        assert_eq!(after.text("model.ts"), case.text("model.ts"));
    }
}

#[test]
fn a_method_that_does_something_else_is_neither_used_nor_hidden() {
    with_method(shop(CHAIN), "getZip(): string { return \"2\"; }")
        .repaired()
        .assert_has("main.ts", &["order.getCityZip();"]);
    let inherited = shop(CHAIN).edited(
        "model.ts",
        "export class Order {",
        "class Base {\n  getZip = 1;\n}\nexport class Order extends Base {",
    );
    inherited.repaired().assert_has("main.ts", &["order.getCityZip();"]);
}

#[test]
fn a_chain_from_this_gets_its_helper_on_the_next_object() {
    let case =
        with_method(shop(""), "label() { return \"to \" + this.getCustomer().getAddress().getCity().getZip(); }");
    case.repaired().assert_has(
        "model.ts",
        &["\"to \" + this.getCustomer().getZip();", "return this.getAddress().getCity().getZip();"],
    );
}

#[test]
fn a_chain_from_an_own_method_of_unknown_result_gets_its_helper_beside_that() {
    let order = "class Order:\n    def __init__(self, customer):\n        self.customer = customer\n\n    \
        def get_customer(self):\n        return self.customer\n\n    \
        def label(self):\n        return 'to ' + self.get_customer().get_address().get_zip()\n";
    let case = Case::new(&[("order.py", order)]);
    case.repaired().assert_has("order.py", &["'to ' + self.get_zip()\n", "    def get_zip(self):\n"]);
    let gift = "class Gift(Order):\n    def label(self):\n        return 'to ' + super().get_customer().get_address().get_zip()\n";
    let base = order.split("    def label").next().unwrap();
    assert_eq!(Case::new(&[("order.py", &format!("{base}{gift}"))]).plan().changes(), []);
    let heir = Case::new(&[("order.py", &format!("{base}{}", gift.replace("super()", "self")))]);
    heir.repaired().assert_has("order.py", &["'to ' + self.get_zip()\n\n    def get_zip(self):\n"]);
}

#[test]
fn the_last_call_stays_where_a_helper_could_not_make_it() {
    let after = |code: &str| shop(code).repaired().text("main.ts").lines().last().unwrap().to_owned();
    assert_eq!(after("order.getCustomer().getAddress().getCity(next());"), "order.getAddress().getCity(next());");
    assert_eq!(after("order.getCustomer().getAddress()?.getCity().x;"), "order.getAddress()?.getCity().x;");
    Case::fixture("go-chain-shapes").repaired().assert_has(
        "main.go",
        &["defer order.City().SetZip(\"late\")", "order.City().Tag(\"a\", \"b\")", "order.City().SetZip(next())"],
    );
}

#[test]
fn the_first_call_stays_where_its_owner_cannot_take_a_helper() {
    let fake = "import { Order } from \"./model\";\nclass Fake implements Order {}\n";
    let (mock, double) = ("use({ getCustomer: jest.fn() });\n", "class Double {\n  getCustomer() {}\n}\n");
    for (path, text) in [("fake.ts", fake), ("a.test.ts", mock), ("b.test.ts", double)] {
        shop(CHAIN).with(path, text).repaired().assert_has("main.ts", &["order.getCustomer().getZip();"]);
    }
}

#[test]
fn a_python_test_fakes_a_method_only_with_something_to_call() {
    let model = "class City:\n    def zip(self): pass\nclass Customer:\n    def city(self):\n        return City()\n\
        class Order:\n    def customer(self):\n        return Customer()\nOrder().customer().city().zip()\n";
    let site = |test: &str| {
        let after = Case::new(&[("shop.py", model), ("test_shop.py", test)]).repaired();
        after.text("shop.py").lines().last().unwrap().to_owned()
    };
    assert_eq!(site("def customer():\n    customer = make(customer=1)\n"), "Order().zip()");
    for fake in ["order.customer = lambda: 1\n", "class Fake:\n    def customer(self): pass\n"] {
        assert_eq!(site(fake), "Order().customer().zip()");
    }
}

#[test]
fn a_callback_or_a_comment_tells_the_owner() {
    let code =
        format!("const all: Order[] = [];\nall.map((order) => {{ {CHAIN} }});\nall.forEach(order => {{ {CHAIN} }});");
    assert_eq!(shop(&code).repaired().text("main.ts").matches("order.getZip();").count(), 2);
    let script = |ty: &str| {
        let head = "import { Order } from './model';\n/**\n * @param {string} label\n * @param";
        shop("").with(
            "use.js",
            &format!("{head} {{{ty}}} order the order\n */\nexport function f(label, order) {{ {CHAIN} }}\n"),
        )
    };
    script("!Order").repaired().assert_has("use.js", &["order.getZip();"]);
    script("Other").assert_declined("is not known");
}

#[test]
fn absence_is_passed_on() {
    let chain = "order?.getCustomer()?.getAddress()?.getCity()";
    let after = shop(&format!("{chain} ?? 1;\n{chain}?.name;")).repaired();
    after.assert_has("main.ts", &["order?.getCity() ?? 1;", "order?.getCity()?.name;"]);
    after.assert_has("model.ts", &["  getCity() {\n    return this.getCustomer()?.getAddress()?.getCity();"]);
}

#[test]
fn rust_takes_question_marks_traits_and_macro_arguments() {
    let after = Case::fixture("rust-chain-shapes").repaired();
    after.assert_has("src/main.rs", &["order.city_code()?;", "sale.buyer().zip()", "println!(\"{}\", order.zip());"]);
    after.assert_has(
        "src/model.rs",
        &["pub fn city_code(&self) -> Result<u32, String> {\n        self.customer().address().load_city()?.code()\n"],
    );
}

#[test]
fn java_takes_records_globs_and_overloads() {
    let after = Case::fixture("java-chain-shapes").repaired();
    after.assert_has("Main.java", &["invoice.cityZip()", "order.cityCodes()", "order.city().format(3)"]);
    after.assert_has("shop/Invoice.java", &["{\n    public String cityZip() {\n        return order().getCustomer()"]);
    after.assert_has("shop/Order.java", &["import java.util.Map;\n", "public Map<String, Integer> cityCodes() {"]);
}

#[test]
fn a_java_mock_matters_only_if_a_test_names_the_method() {
    let test = |line: &str| {
        format!(
            "import shop.Order;\nclass ATest {{\n  @Test void a() {{\n    Order order = mock(Order.class);\n    {line}\n  }}\n}}\n"
        )
    };
    let after = |line| Case::fixture("java-chain").with("src/test/java/ATest.java", &test(line)).repaired();
    after("").assert_has("Main.java", &["order.getZips(\"home\", 2)"]);
    after("when(order.getCustomer());").assert_has("Main.java", &["order.getCustomer().getZips(\"home\", 2)"]);
}

#[test]
fn an_interface_that_may_get_a_proxy_gets_no_default_method() {
    let proxy = "import shop.Customer;\nclass Remote { Object made = proxy(Customer.class); }\n";
    let after = Case::fixture("java-chain").with("Remote.java", proxy).repaired();
    after.assert_has("Main.java", &["customer.getAddress(\"work\").closeCity();"]);
}

#[test]
fn a_name_that_other_code_would_notice_is_avoided() {
    let probed = shop(CHAIN).with("other.js", "export const has = (x) => typeof x.getZip === 'function';\n");
    probed.repaired().assert_has("main.ts", &["order.getCityZip();"]);
}

#[test]
fn a_helper_of_a_wider_type_is_not_used() {
    let case =
        with_method(shop(CHAIN), "any(): unknown { return this.getCustomer().getAddress().getCity().getZip(); }");
    case.repaired().assert_has("main.ts", &["order.getZip();"]);
}

#[test]
fn a_class_on_one_line_stays_on_it_and_a_component_may_hold_the_chain() {
    let model = "export class C { zip() { return 1; } }\nexport class B { city() { return new C(); } }\n\
        export class A { address() { return new B(); } }\n";
    let page =
        "<script setup>\nimport { A } from './model.js';\nconst zip = new A().address().city().zip();\n</script>\n";
    let after = Case::new(&[("model.js", model), ("Page.vue", page)]).repaired();
    after.assert_has("Page.vue", &["const zip = new A().zip();"]);
    after.assert_has("model.js", &["{ return new B(); } zip() { return this.address().city().zip(); } }\n"]);
}

#[test]
fn what_could_break_is_declined() {
    let fakes =
        "import { Customer, Order } from \"./model\";\nclass A implements Order {}\ninterface B extends Customer {}\n";
    shop(CHAIN).with("fake.ts", fakes).assert_declined("used as an interface");
    shop(CHAIN)
        .with("a.test.ts", "use({ getCustomer: jest.fn(), getAddress: jest.fn() });\n")
        .assert_declined("mocked");
    shop("order.getCustomer().getAddress().getCity(next()).getZip();").assert_declined("runs code");
    shop("order.getCustomer().getAddress() /* why */ .getCity().getZip();").assert_declined("comments");
    shop("order.getCustomer().getAddress()?.getCity().getZip().length;").assert_declined("`?`");
    let owned = Case::fixture("rust-chain")
        .edited("src/main.rs", "order.customer().address().city().delay(3)", "Some(1)")
        .edited("src/orders.rs", "-> &Address", "-> Address");
    owned.assert_declined("borrows");
}

#[test]
fn a_java_helper_is_no_accessor_of_a_bean() {
    let site = |method: &str, call: &str| {
        let main = format!("class Main {{ void run(Order o) {{ o.getCustomer().getCard().{call}; }} }}\n");
        let case = Case::new(&[
            ("Order.java", "class Order {\n  public Customer getCustomer() { return null; }\n}\n"),
            ("Customer.java", "class Customer {\n  public Card getCard() { return null; }\n}\n"),
            ("Card.java", &format!("class Card {{\n  public {method}\n}}\n")),
            ("Main.java", &main),
        ]);
        case.repaired().text("Main.java").split([' ', ';']).find(|it| it.starts_with("o.")).unwrap().to_owned()
    };
    assert_eq!(site("String getPin() { return null; }", "getPin()"), "o.cardPin()");
    assert_eq!(site("String getPin(int at) { return null; }", "getPin(1)"), "o.cardPin(1)");
    assert_eq!(site("boolean isValid() { return true; }", "isValid()"), "o.cardValid()");
    assert_eq!(site("void setPin(int pin) {}", "setPin(1)"), "o.updateCardPin(1)");
}

#[test]
fn a_java_method_that_a_proxy_intercepts_is_still_called_from_outside() {
    let cached = "  @Cacheable(\"customers\")\n  public Customer getCustomer";
    let after =
        Case::fixture("java-chain").edited("shop/Order.java", "  public Customer getCustomer", cached).repaired();
    after.assert_has("Main.java", &["order.getCustomer().getZips(\"home\", 2)"]);
}

#[test]
fn a_look_alike_keeps_the_call_that_it_has() {
    let site = format!("export function zip(it: Order) {{ return {} }}", CHAIN.replace("order", "it"));
    shop(&site).repaired().assert_has("main.ts", &["it.getZip()"]);
    for other in [
        "class Quote { getCustomer() { return 1; } }",
        "zip({ getCustomer: () => 1 });",
        "zip({ getCustomer });",
        "zip({\n  'getCustomer': make,\n});",
        "zip({ async getCustomer() {} });",
        "quote.getCustomer = make;",
    ] {
        shop(&site).with("other.js", other).repaired().assert_has("main.ts", &["it.getCustomer().getZip()"]);
        shop(CHAIN).with("other.js", other).repaired().assert_has("main.ts", &["order.getZip()"]);
    }
    let heir =
        "import { Order } from './model';\nclass Gift extends Order {\n  getCustomer() { return this.customer; }\n}";
    shop(&site).with("gift.ts", heir).repaired().assert_has("main.ts", &["it.getZip()"]);

    let model = "class City:\n    def zip(self): pass\nclass Customer:\n    def city(self):\n        return City()\n\
        class Order:\n    def customer(self):\n        return Customer()\ndef z(o: Order):\n    return o.customer().city().zip()\n";
    let python = |other: &str| Case::new(&[("shop.py", model), ("other.py", other)]);
    for other in ["class Quote:\n    def customer(self): pass\n", "z(SimpleNamespace(customer=make))\n"] {
        python(other).repaired().assert_has("shop.py", &["o.customer().zip()"]);
    }
    python("class Quote:\n    def customer(self): pass\n    def city(self): pass\n")
        .assert_declined("look-alike of `Order`");
}

#[test]
fn a_run_that_stopped_after_its_helpers_goes_on_with_them() {
    for (fixture, owner) in
        [("javascript-chain", "model.js"), ("go-chain", "orders/orders.go"), ("java-chain", "shop/Order.java")]
    {
        let whole = Case::fixture(fixture).repaired();
        let resumed = Case::fixture(fixture).with(owner, whole.text(owner)).repaired();
        assert_eq!(resumed.text(owner), whole.text(owner));
    }
}

#[test]
fn a_comment_is_no_package_clause() {
    let comment = "/*\npackage notes\n*/\npackage places";
    let after = Case::fixture("go-chain").edited("places/places.go", "package places", comment).repaired();
    after.assert_has("orders/orders.go", &["\t\"example.com/shop/places\"\n", "(places.Zip, error)"]);
}
