mod java_types;
mod kotlin_types;

use crate::support::{assert_lines, check, check_outside, check_references, check_symbols, graph};

#[test]
fn a_variable_hides_a_type_only_in_expressions() {
    let user = "package p; class U { Object A; void f(Object B) { A.toString(); B.toString(); C.go(); } }";
    check(
        &[
            ("U.java", user),
            ("A.java", "package p; class A {}"),
            ("B.java", "package p; class B {}"),
            ("C.java", "package p; class C {}"),
        ],
        &["U.java -> C.java"],
    );
}

#[test]
fn an_inherited_nested_type_hides_one_of_the_package() {
    check(
        &[
            ("Base.java", "package p; class Base { static class Entry {} }"),
            ("Entry.java", "package p; class Entry {}"),
            ("Sub.java", "package p; class Sub extends Base { Entry entry; }"),
        ],
        &["Sub.java -> Base.java"],
    );
}

#[test]
fn a_static_import_reaches_an_inherited_member() {
    check_references(
        &[
            ("Base.java", "package p; public class Base { public static void any() {} }"),
            ("Facade.java", "package p; public class Facade extends Base {}"),
            ("U.java", "import static p.Facade.any; class U { void f() { any(); } }"),
        ],
        "U.f",
        &["Base.any call"],
    );
}

#[test]
fn recent_java_parses() {
    let user = "package p; import module java.base;\nclass U extends Base { U(int n) { check(n); super(n); }\n\
                void g(String @Marked ... rest) {}\n\
                int f(Object o) { return switch (o) { case Shape.Circle(var r) -> 1; case A _, B _ -> 2; case null, default -> 3; }; } }";
    let files = [
        ("U.java", user),
        ("Shape.java", "package p; interface Shape { record Circle(int r) {} }"),
        ("A.java", "package p; class A {}"),
        ("B.java", "package p; class B {}"),
        ("Marked.java", "package p; @interface Marked {}"),
    ];
    check(&files, &["U.java -> A.java", "U.java -> B.java", "U.java -> Marked.java", "U.java -> Shape.java"]);
    assert_eq!(graph(&files).skipped(), []);
}

#[test]
fn a_syntax_error_costs_no_edge() {
    check(
        &[
            ("U.java", "package p; import q.A;\nclass U { void f() { int x = (1 + ; }\n B b; void g( { C.go(); } }"),
            ("K.kt", "package p\nimport q.A\nfun f( {\n}\nfun g(b: B) = C()\n"),
            ("A.java", "package q; public class A {}"),
            ("B.java", "package p; class B {}"),
            ("C.java", "package p; class C {}"),
        ],
        &[
            "K.kt -> A.java",
            "K.kt -> B.java",
            "K.kt -> C.java",
            "U.java -> A.java",
            "U.java -> B.java",
            "U.java -> C.java",
        ],
    );
}

#[test]
fn maven_dependencies_decide_between_modules_with_one_package() {
    let pom = |name: &str, needs: &str| {
        format!(
            "<project><artifactId>{name}</artifactId><dependencies><dependency><artifactId>{needs}</artifactId></dependency></dependencies></project>"
        )
    };
    check(
        &[
            ("app/pom.xml", &pom("app", "mid")),
            ("mid/pom.xml", &pom("mid", "core")),
            ("one/pom.xml", &pom("core", "junit")),
            ("two/pom.xml", &pom("other", "junit")),
            ("app/src/main/java/p/App.java", "package p; class App { Util util; Stray stray; Fake fake; }"),
            ("app/src/test/java/p/Fake.java", "package p; class Fake { App app; }"),
            ("one/src/main/java/p/Util.java", "package p; class Util {}"),
            ("two/src/main/java/p/Util.java", "package p; class Util {} class Stray {}"),
        ],
        &[
            "app/src/main/java/p/App.java -> one/src/main/java/p/Util.java",
            "app/src/test/java/p/Fake.java -> app/src/main/java/p/App.java",
        ],
    );
}

#[test]
fn gradle_projects_and_source_sets_decide_too() {
    check(
        &[
            ("app/build.gradle.kts", "dependencies { implementation(projects.lib.netCore) }"),
            ("lib/net-core/build.gradle", ""),
            ("other/build.gradle", "dependencies { api project(':app') }"),
            ("app/src/commonMain/kotlin/Clock.kt", "package p\nexpect fun now(): Long\n"),
            ("app/src/commonMain/kotlin/Use.kt", "package p\nval at = now() + Net.delay\n"),
            ("app/src/jvmMain/kotlin/Clock.kt", "package p\nactual fun now() = 1L\n"),
            ("app/src/jvmTest/kotlin/T.kt", "package p\nval t = now()\n"),
            ("lib/net-core/src/main/kotlin/Net.kt", "package p\nobject Net\n"),
            ("other/src/main/kotlin/Net.kt", "package p\nobject Net\n"),
        ],
        &[
            "app/src/commonMain/kotlin/Use.kt -> app/src/commonMain/kotlin/Clock.kt",
            "app/src/commonMain/kotlin/Use.kt -> lib/net-core/src/main/kotlin/Net.kt",
            "app/src/jvmTest/kotlin/T.kt -> app/src/jvmMain/kotlin/Clock.kt",
        ],
    );
}

#[test]
fn what_has_no_edge_is_accounted_for() {
    let user = "package com.acme; import java.util.List; import org.junit.Test; import com.google.common.base.*;\n\
                import com.acme.Gone; import com.acme.R; import static com.acme.U.inherited;\n\
                class U { java.io.File file; }";
    check_outside(
        &[("U.java", user)],
        &[
            "U.java: java.util standard",
            "U.java: java.io standard",
            "U.java: org.junit package",
            "U.java: com.google.common package",
            "U.java: com.acme.Gone not-found",
        ],
    );
}

#[test]
fn tests_are_known_by_source_set_then_by_convention() {
    let graph = graph(&[
        ("src/main/java/p/test/LoadTest.java", "package p.test; class LoadTest {}"),
        ("src/test/java/p/Helper.java", "package p; class Helper {}"),
        ("old/p/test/Kit.java", "package p.test; class Kit {}"),
        ("old/p/Checks.java", "package p; class Checks { @Test void runs() {} }"),
    ]);
    let tests = graph.files().iter().filter(|file| file.test).map(|file| file.path.clone());
    assert_lines(tests, &["old/p/Checks.java", "src/test/java/p/Helper.java"]);
}

#[test]
fn java_definitions_have_their_whole_spans() {
    let source = "@Entity\nclass A {\n  int x, y;\n  A() {}\n  @Override\n  void f() {\n    int local;\n  }\n  enum E { ONE }\n  record R(int n) {}\n}";
    check_symbols(
        &[("A.java", source)],
        &[
            "A class 1-11",
            "A.x field 3-3",
            "A.y field 3-3",
            "A.A constructor 4-4",
            "A.f method 5-8",
            "A.E class 9-9",
            "A.E.ONE field 9-9",
            "A.R class 10-10",
            "A.R.R constructor 10-10",
            "A.R.n method 10-10",
        ],
    );
}

#[test]
fn java_receivers_keep_their_types() {
    let source = "import java.util.List;\n\
        class Item { void a() {} void b() {} void c() {} void d() {} void e() {} enum Kind { BIG } Kind kind; }\n\
        class U { List<Item> items; void f(Object o) {\n\
          items.get(0).a(); for (var one : items) one.b(); items.stream().forEach(one -> one.c());\n\
          if (o instanceof Item item) { switch (item.kind) { case BIG: item.d(); } } unknown().e(); } }";
    check_references(
        &[("U.java", source)],
        "U.f",
        &[
            "U.items value",
            "Item type",
            "Item.a call inferred",
            "Item.b call inferred",
            "Item.c call inferred",
            "Item.d call inferred",
            "Item.kind value inferred",
            "Item.Kind.BIG value inferred",
            "?.e call",
        ],
    );
}

#[test]
fn what_the_kotlin_grammar_lacks_is_repaired() {
    let files = [
        ("A.kt", "object A { val b = 1 }\nopen class Open { companion object { fun f() = 1 } }"),
        ("B.kt", "class B : @Marked Open()\ncontext(log: Log) fun f() = A.b"),
        ("Log.kt", "class Log"),
        ("build.main.kts", "plugins {\n  java\n}\nimport Log\n"),
    ];
    check(&files, &["B.kt -> A.kt", "B.kt -> Log.kt", "build.main.kts -> Log.kt"]);
    assert_eq!(graph(&files).skipped(), []);
    check(&[("A.kt", "object A {val b = 1}\n"), ("B.kt", "val c = A.b")], &["B.kt -> A.kt"]);
}

#[test]
fn a_kotlin_type_is_not_read_as_an_expression() {
    let types = "val a = 1\n\ninternal sealed interface Shape {\n  fun f()\n}\n\n@Target(Log::class)\nclass Last {\n  fun g() {}\n}\n";
    let files =
        [("Types.kt", types), ("Log.kt", "class Log"), ("U.kt", "val shape: Shape"), ("V.kt", "val last: Last")];
    check(&files, &["Types.kt -> Log.kt", "U.kt -> Types.kt", "V.kt -> Types.kt"]);
    assert_eq!(graph(&files).skipped(), []);
}

#[test]
fn the_nearest_of_an_expect_and_its_actuals_is_meant() {
    check(
        &[
            ("common/src/Now.kt", "expect fun now(): Long"),
            ("jvm/src/Now.kt", "actual fun now() = 1L"),
            ("js/src/Now.kt", "actual fun now() = 2L"),
            ("jvm/src/U.kt", "val u = now()"),
            ("extra/V.kt", "val v = now()"),
        ],
        &["extra/V.kt -> common/src/Now.kt", "jvm/src/U.kt -> jvm/src/Now.kt"],
    );
}

#[test]
fn a_member_comes_before_an_extension() {
    check(
        &[
            ("Box.kt", "package p\nclass Box {\n  fun open() {}\n}\n"),
            ("Open.kt", "package p\nfun String.open() {}\n"),
            ("Shut.kt", "package p\ninfix fun Box.shut(times: Int) {}\n"),
            ("Size.kt", "package p\nval Box.size: Int\n  get() = 1\n"),
            ("Plain.kt", "package p\nfun length() = 0\n"),
            ("Use.kt", "package p\nfun f(box: Box) {\n  box.open()\n  box shut box.size\n  other().length()\n}\n"),
        ],
        &["Shut.kt -> Box.kt", "Size.kt -> Box.kt", "Use.kt -> Box.kt", "Use.kt -> Shut.kt", "Use.kt -> Size.kt"],
    );
}

#[test]
fn an_extension_must_fit_its_receiver() {
    let files = [
        ("Types.kt", "interface Flow\nclass Hot : Flow {\n  fun stop() {}\n}\nclass Job"),
        ("Flows.kt", "fun Flow.ensure() {}"),
        ("Jobs.kt", "fun Job.ensure() {}"),
        ("Each.kt", "fun Flow.forEach() {}\nfun Job.stop() {}\nfun Byte.and(mask: Int) = 0"),
        ("Later.kt", "fun Hot.stop(after: Int) {}"),
        (
            "Use.kt",
            "fun f(hot: Hot, list: Array<Int>) {\n  hot.ensure()\n  list.forEach()\n  unknown().stop()\n  1 and 2\n}",
        ),
        ("Overload.kt", "fun g(hot: Hot) = hot.stop(1)"),
    ];
    let graph = graph(&files);
    let edges = crate::support::edges(&graph).filter(|edge| !edge.ends_with("Types.kt"));
    assert_lines(edges, &["Use.kt -> Flows.kt"]);
    check_references(&files, "g", &["Hot type", "stop call inferred"]);
}

#[test]
fn each_language_reaches_the_other() {
    let files = [
        ("Text.kt", "package p\nfun shout() {}\n"),
        ("Named.kt", "@file:JvmName(\"Loud\")\npackage p\nfun yell() {}\n"),
        ("User.kt", "package p\nclass User(val name: String) {\n  fun age(bean: Bean) = bean.years\n}\n"),
        (
            "Bean.java",
            "package p; class Bean { int getYears() { return 1; } void f(User user) { TextKt.shout(); Loud.yell(); user.getName(); } }",
        ),
    ];
    check(&files, &["Bean.java -> Named.kt", "Bean.java -> Text.kt", "Bean.java -> User.kt", "User.kt -> Bean.java"]);
    check_references(&files, "User.age", &["Bean type", "Bean.getYears value inferred"]);
}

#[test]
fn kotlin_receivers_keep_their_types() {
    let source = "open class Base\nclass Item : Base() {\n  fun a() {}\n  fun b() {}\n  fun c() {}\n  fun d() {}\n  fun e() {}\n\
        companion object {\n    fun make() = Item()\n  }\n}\n\
        fun Item.f(base: Base, items: List<Item>) {\n  a()\n  Item.make().apply { b() }\n  items.forEach { it.c() }\n\
        when (base) {\n    is Item -> base.d()\n  }\n  library { e() }\n}\n";
    check_references(
        &[("U.kt", source)],
        "f",
        &[
            "Base type",
            "Item type",
            "Item value",
            "Item.a call",
            "Item.b call",
            "Item.e call",
            "Item.Companion.make call",
            "Item.c call inferred",
            "Item.d call inferred",
        ],
    );
}

#[test]
fn a_lambda_reaches_the_members_of_its_receiver() {
    let source =
        "class Item {\n  fun a() {}\n  fun b() {}\n}\nfun f(item: Item) {\n  item.apply { a() }\n  build { b() }\n}\n";
    check_references(&[("U.kt", source)], "f", &["Item type", "Item.a call inferred", "?.b call"]);
}

#[test]
fn kotlin_definitions_have_their_whole_spans() {
    let source = "class A(val x: Int, y: Int) {\n  val z: Int\n    get() = x\n  @Test\n  fun `it runs`() {\n    fun local() {}\n    val v = 1\n  }\n}\n\
                  interface I\ntypealias T = A\nval top = 1\n";
    check_symbols(
        &[("A.kt", source)],
        &[
            "A class 1-9",
            "A.A constructor 1-1",
            "A.x field 1-1",
            "A.z field 2-3",
            "A.it runs method 4-8",
            "I interface 10-10",
            "T type 11-11",
            "top variable 12-12",
        ],
    );
}

#[test]
fn deep_nesting_overflows_nothing() {
    let (open, close) = ("f(".repeat(20_000), ")".repeat(20_000));
    check(
        &[
            ("U.java", &format!("class U {{ Object o = {open}new A(){close}; }}")),
            ("K.kt", &format!("val o = {open}A(){close}\n")),
            ("A.java", "class A {}"),
        ],
        &["K.kt -> A.java", "U.java -> A.java"],
    );
}

#[test]
fn an_extension_must_fit_a_receiver_that_is_not_written() {
    let files = [
        ("Types.kt", "interface Flow\nclass Job"),
        ("Flows.kt", "fun Flow.ensure() {}"),
        ("Jobs.kt", "fun Job.ensure() {}"),
        ("InClass.kt", "class Hot : Flow {\n  fun f() { ensure() }\n}"),
        ("InExtension.kt", "fun Job.g() { ensure() }"),
    ];
    let graph = graph(&files);
    let edges = crate::support::edges(&graph).filter(|edge| !edge.ends_with("Types.kt"));
    assert_lines(edges, &["InClass.kt -> Flows.kt", "InExtension.kt -> Jobs.kt"]);
}
