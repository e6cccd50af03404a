mod types;

use depgraph_core::Target;

use crate::support::{assert_lines, check, check_outside, check_references, check_symbols, graph, graph_with_symbols};

#[test]
fn only_real_directives_are_includes() {
    let main = "/* x */ #include \"a.h\"\n# /* y */ include \\\n \"b.h\"\n#error don't\n#import \"c.h\"\n\
        // joined \\\n#include \"no.h\"\n#define X \\\n#include \"no.h\"\nchar q = '\"'; int n = 0x1'0; /*\n\
        #include \"no.h\"\n*/ auto s = u8R\"(\n#include \"no.h\"\n)\";\n#include \"d.h\"";
    check(
        &[("m.cc", main), ("a.h", ""), ("b.h", ""), ("c.h", ""), ("d.h", ""), ("no.h", "")],
        &["m.cc -> a.h", "m.cc -> b.h", "m.cc -> c.h", "m.cc -> d.h"],
    );
}

#[test]
fn make_flags_are_searched_in_order_with_their_variables() {
    let makefile = "TOP = ..\nDIRS = $(TOP)/first \\\n $(TOP)/second\nCFLAGS += $(addprefix -I,$(DIRS)) -isystem ../sys\n# -I../no";
    check(
        &[
            ("src/Makefile", makefile),
            ("src/m.c", "#include <a.h>\n#include \"b.h\"\n#include <stdio.h>\n#include \"../up.h\""),
            ("first/a.h", "#include_next <a.h>"),
            ("second/a.h", ""),
            ("second/b.h", ""),
            ("no/b.h", ""),
            ("sys/stdio.h", ""),
            ("up.h", ""),
        ],
        &[
            "first/a.h -> second/a.h",
            "src/m.c -> first/a.h",
            "src/m.c -> second/b.h",
            "src/m.c -> sys/stdio.h",
            "src/m.c -> up.h",
        ],
    );
}

#[test]
fn a_folder_that_depends_on_the_target_is_no_guess() {
    let files = [
        ("Makefile", "ARCH := x86\nifeq ($(CPU),arm7)\n  ARCH := arm\nendif\nCFLAGS = -Iarch/$(ARCH)/include"),
        ("tools/Makefile", "CFLAGS = -I../arch/x86/include"),
        ("drivers/d.c", "#include <asm/io.h>"),
        ("arch/arm/boot.c", "#include <asm/io.h>"),
        ("arch/arm/include/asm/io.h", ""),
        ("arch/x86/include/asm/io.h", ""),
    ];
    check(&files, &["arch/arm/boot.c -> arch/arm/include/asm/io.h"]);
    check_outside(&files, &["drivers/d.c: asm/io.h ambiguous"]);
}

#[test]
fn each_cmake_target_finds_its_own_header() {
    let top = "project(demo)\nset(API ${PROJECT_SOURCE_DIR}/api) # (\ntarget_include_directories(a PRIVATE a/inc)\n\
        target_include_directories(b PRIVATE \"${CMAKE_CURRENT_SOURCE_DIR}/b/inc\")";
    check(
        &[
            ("CMakeLists.txt", top),
            (
                "b/CMakeLists.txt",
                "TARGET_INCLUDE_DIRECTORIES(b PUBLIC $<BUILD_INTERFACE:${API}> $<INSTALL_INTERFACE:x>)",
            ),
            ("a/m.c", "#include \"config.h\""),
            ("b/m.c", "#include \"config.h\"\n#include <api.h>"),
            ("a/inc/config.h", ""),
            ("b/inc/config.h", ""),
            ("api/api.h", ""),
            ("b/x/api.h", ""),
        ],
        &["a/m.c -> a/inc/config.h", "b/m.c -> b/inc/config.h", "b/m.c -> api/api.h"],
    );
}

#[test]
fn a_compilation_database_from_another_machine_wins_and_reaches_headers() {
    let database = r#"[
        {"directory": "/home/x/p/build", "file": "../src/m.c", "command": "cc -I \"../two\" -iquote /home/x/p/q -c m.c"},
        {"directory": "C:\\p", "file": "src\\n.c", "arguments": ["cl", "/Ione"]}]"#;
    check(
        &[
            ("build/compile_commands.json", database),
            ("Makefile", "CFLAGS = -Ione"),
            ("src/m.c", "#include <a.h>\n#include <q.h>"),
            ("src/n.c", "#include <a.h>"),
            ("one/a.h", ""),
            ("one/b.h", ""),
            ("two/a.h", "#include <b.h>"),
            ("two/b.h", ""),
            ("q/q.h", ""),
        ],
        &["src/m.c -> two/a.h", "src/n.c -> one/a.h", "two/a.h -> two/b.h"],
    );
}

#[test]
fn a_unique_match_is_inferred_and_a_tie_is_unresolved() {
    let main = "#include \"only.h\"\n#include \"tie.h\"\n#include \"gone.h\"\n#include <zlib.h>\n#include <sys/stat.h>\n\
        #include NAME\n#include \"config.h\"\n#include \"table.inc\"";
    let files =
        [("m.c", main), ("x/only.h", ""), ("x/tie.h", ""), ("y/tie.h", ""), ("config.h.in", ""), ("table.inc", "")];
    check(&files, &["m.c -> x/only.h"]);
    assert!(graph(&files).edges()[0].evidence[0].inferred);
    check_outside(
        &files,
        &[
            "m.c: tie.h ambiguous",
            "m.c: gone.h not-found",
            "m.c: zlib package",
            "m.c: sys/stat.h standard",
            "m.c: NAME computed",
            "m.c: config.h.in asset",
            "m.c: table.inc asset",
        ],
    );
}

#[test]
fn a_definition_leads_through_its_prototype_to_its_callers() {
    let files = [
        ("sum.h", "int sum(int a, int b);"),
        ("all.h", "#include \"sum.h\""),
        ("sum.c", "#include \"sum.h\"\nint sum(int a, int b) { return a + b; }"),
        ("use.c", "#include \"all.h\"\nint twice(int a) { return sum(a, a); }"),
        ("own.c", "int sum(int, int);\nint thrice(int sum2) { return sum(sum2, 1); }"),
    ];
    let graph = graph_with_symbols(&files);
    let symbols = graph.symbols().unwrap();
    let place = |id| format!("{}:{}", graph.file(symbols.get(id).file).path, symbols.get(id).name);
    let lines = symbols.references().iter().map(|reference| match reference.to {
        Target::Symbol(to) => format!("{} {:?} {}", place(reference.from), reference.kind, place(to)),
        other => panic!("unexpected {other:?}"),
    });
    assert_lines(
        lines,
        &[
            "sum.c:sum Override sum.h:sum",
            "sum.c:sum Override own.c:sum",
            "use.c:twice Call sum.h:sum",
            "own.c:thrice Call own.c:sum",
        ],
    );
}

#[test]
fn c_members_resolve_through_typedefs_pointers_and_macros() {
    let header = "typedef struct { int size; } box_t;\nstruct shelf { box_t boxes[4]; union { int id; }; };\n\
        enum { FULL };\n#define SIZE(b) ((b)->size + FULL)";
    let main =
        "#include \"a.h\"\nint f(struct shelf *s) { int FULL2 = s->id; return s->boxes[0].size + SIZE(s) + FULL2; }";
    let files = [("a.h", header), ("a.c", main)];
    check_references(
        &files,
        "f",
        &[
            "shelf type",
            "shelf.id value inferred",
            "shelf.boxes value inferred",
            "box_t.size value inferred",
            "SIZE call",
        ],
    );
    check_references(&files, "SIZE", &["?.size value", "FULL value"]);
}

#[test]
fn cpp_methods_resolve_through_namespaces_bases_and_smart_pointers() {
    let header = "namespace shop { namespace core {\nclass SHOP_EXPORT Base { public: virtual int total() const; };\n}\n\
        class Order : public core::Base { public: Order(int id); int tax(); enum Kind { Big }; int id_; };\nint rate(); }";
    let source = "#include \"a.h\"\nnamespace shop {\nOrder::Order(int id) : id_(id) {}\n\
        int Order::tax() { return total() * rate() + Big; }\n}\n\
        int run(std::vector<shop::Order> all) { auto one = std::make_unique<shop::Order>(1);\n\
        for (auto& each : all) each.tax(); return one->total(); }";
    let files = [("a.h", header), ("a.cc", source)];
    check_references(
        &files,
        "run",
        &["Order type", "Order call", "Order.Order call", "Order.tax call inferred", "Base.total call inferred"],
    );
    check_references(
        &files,
        "Order.tax",
        &["Order type", "Order.tax override", "Base.total call", "rate call", "Order.Kind.Big value"],
    );
}

#[test]
fn macros_and_conditionals_cost_no_definition() {
    let c = "#ifdef __cplusplus\nextern \"C\" {\n#endif\nAPI int one(void) NORETURN;\nEXPORT(char *) two(int a);\n\
        static int __init three(char __user *p)\n#if A\n{ if (p) {\n#else\n{ if (!p) {\n#endif\n\
        list_for_each(p, p) { p++; } } }\n#if 0\nit's prose\n#endif\n#ifdef __cplusplus\n}\n#endif\nBOOL\nfour(void) {}";
    let cpp = "class API Five final {\n Q_OBJECT\n public:\n  void six() LOCKS(mu);\n  int n GUARDED_BY(mu);\n};\n\
        TEST(Suite, Seven) { }\ntemplate <class T>\nT eight(T t) { return t; }";
    let files = [("a.c", c), ("b.cc", cpp)];
    check_symbols(
        &files,
        &[
            "one function 4-4",
            "two function 5-5",
            "three function 6-12",
            "four function 19-20",
            "Five class 1-6",
            "Five.six method 4-4",
            "Five.n field 5-5",
            "Suite.Seven function 7-7",
            "eight function 8-9",
        ],
    );
    assert_eq!(graph_with_symbols(&files).skipped(), []);
}

#[test]
fn macros_that_take_types_or_wrap_declarations_parse() {
    let c = "enum { A,\n EACH(X)\n MORE\n B };\nstruct base {\n FIELDS\n MORE_FIELDS\n};\n\
        struct job { int id; BOOL done : 1; };\nstatic shared size_t n = offsetof(struct job, id);\ntypedef int (WINAPI *hook)(int);\nUNUSED(static int one(int a)) { return a; }\n\
        generate(job, 2)\nasmlinkage char * FORMAT(1) two(va_list ap) { char *s = va_arg(ap, char *);\n\
        every(10) { } puts(\"a\" QUOTE(\"b\") \"c\"); return container_of(s, struct job, id); }";
    let files = [
        ("a.c", c),
        (
            "b.cc",
            "struct B { B() : next(0) {} B *const next GUARDED_BY(mu); signals: void f(); public slots: void g(); };\nB **all = new B *[2];",
        ),
    ];
    assert_eq!(graph_with_symbols(&files).skipped(), []);
    check_references(&files, "two", &["job type"]);
}

#[test]
fn a_namespace_shares_its_headers_but_not_its_units() {
    let files = [
        ("a.h", "namespace db { namespace config { static const int kLevels = 7; }\nint open(); }"),
        ("a.cc", "namespace db { static int helper() { return 1; } }"),
        ("b.cc", "#include \"a.h\"\nnamespace db { int open() { return config::kLevels + helper(); } }"),
    ];
    check_references(&files, "open", &["kLevels value", "open override"]);
    let graph = graph_with_symbols(&files);
    let is_own = |one: &depgraph_core::Reference| one.to == depgraph_core::Target::Symbol(one.from);
    assert!(!graph.symbols().unwrap().references().iter().any(is_own));
}

#[test]
fn deep_and_broken_code_keeps_its_includes() {
    let deep = format!(
        "int a = {}1{};\nint {}p;\n#include \"a.h\"",
        "(".repeat(20_000),
        ")".repeat(20_000),
        "*".repeat(20_000)
    );
    check(
        &[("m.c", &deep), ("n.cc", "class { ) \"\n#include \"a.h\"\n#include"), ("a.h", "")],
        &["m.c -> a.h", "n.cc -> a.h"],
    );
}
