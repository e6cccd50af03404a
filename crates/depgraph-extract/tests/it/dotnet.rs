mod types;

use crate::support::{assert_lines, check, check_outside, check_references, check_symbols, graph};

fn project(items: &str) -> String {
    format!("<Project Sdk=\"Microsoft.NET.Sdk\"><ItemGroup>{items}</ItemGroup></Project>")
}

#[test]
fn a_member_named_after_its_type_does_not_hide_it() {
    check(
        &[
            ("Color.cs", "enum Color { Red }"),
            ("Size.cs", "class Size {}"),
            ("Base.cs", "class Base { public Color Color { get; set; } public int Size; }"),
            ("Sub.cs", "class Sub : Base { void F() { Color = Color.Red; Size.ToString(); } }"),
        ],
        &["Base.cs -> Color.cs", "Sub.cs -> Base.cs", "Sub.cs -> Color.cs"],
    );
}

#[test]
fn names_that_are_not_types_give_no_edge() {
    let user = "class U { object F(object o) { G(Name: 1); var a = new { Name = 1 }; o = new X { Name = 2 };\n\
                if (o is { Name: 3 }) goto Name; Name: return o.Name; } [Name] void G<Name>(Name n) {} }";
    check(&[("U.cs", user), ("Name.cs", "class Name {}")], &[]);
}

#[test]
fn types_are_found_in_patterns_and_nameof() {
    let user = "class U { object F(object o) => o switch { A => nameof(B), C(var x) => typeof(D<,>), not E.Inner => o as F, _ => null }; }";
    let files = [
        ("U.cs", user),
        ("A.cs", "class A {}"),
        ("B.cs", "class B {}"),
        ("C.cs", "record C(int X);"),
        ("D.cs", "class D<K, V> {}"),
        ("E.cs", "class E { public class Inner {} }"),
        ("F.cs", "class F {}"),
    ];
    check(&files, &["U.cs -> A.cs", "U.cs -> B.cs", "U.cs -> C.cs", "U.cs -> D.cs", "U.cs -> E.cs", "U.cs -> F.cs"]);
}

#[test]
fn usings_are_relative_and_do_not_see_each_other() {
    check(
        &[
            ("U.cs", "namespace App { using Data; using Lib; using Deep; class U { Row row; Hidden hidden; } }"),
            ("Row.cs", "namespace App.Data { class Row {} }"),
            ("Other.cs", "namespace Data { class Row {} }"),
            ("Hidden.cs", "namespace Lib.Deep { class Hidden {} }"),
        ],
        &["U.cs -> Row.cs"],
    );
}

#[test]
fn branches_that_split_a_declaration_all_count() {
    let user = "class U\n#if X\n : A\n#elif Y\n : B<int>\n#else\n : C\n#endif\n{\n#if X\n void F(D d) {\n#else\n void F(E e) {\n#endif\n } }";
    let files = [
        ("U.cs", user),
        ("A.cs", "class A {}"),
        ("B.cs", "class B<T> {}"),
        ("C.cs", "class C {}"),
        ("D.cs", "class D {}"),
        ("E.cs", "class E {}"),
    ];
    check(&files, &["U.cs -> A.cs", "U.cs -> B.cs", "U.cs -> C.cs", "U.cs -> D.cs", "U.cs -> E.cs"]);
    assert_eq!(graph(&files).skipped(), []);
}

#[test]
fn a_directive_is_no_part_of_a_list() {
    let generic = "interface I<\n#if NEW\n out\n#endif\n T> { const string S = @\"\n#else\"; }";
    check(&[("I.cs", generic), ("U.cs", "class U { I<int> i; }"), ("NEW.cs", "class NEW {}")], &["U.cs -> I.cs"]);
}

#[test]
fn the_parts_of_a_partial_type_share_their_members() {
    let files = [
        ("One.cs", "partial class P : Base { void F() { G(); H(); Item.Go(); } }"),
        ("Two.cs", "partial class P { void G() {} object Item; }"),
        ("Base.cs", "class Base { public void H() {} }"),
        ("Item.cs", "class Item {}"),
        ("U.cs", "class U { P p; }"),
    ];
    check(&files, &["One.cs -> Base.cs", "U.cs -> One.cs", "U.cs -> Two.cs"]);
    check_references(&files, "P.F", &["P.G call", "Base.H call", "P.Item value"]);
}

#[test]
fn a_project_sees_what_it_references() {
    check(
        &[
            (
                "app/App.csproj",
                &project(
                    r#"<ProjectReference Include="..\mid\Mid.csproj"/><Compile Include="..\shared\*.cs"/><Compile Remove="old/**"/>"#,
                ),
            ),
            ("mid/Mid.csproj", &project(r#"<ProjectReference Include="$(Root)core\Core.csproj"/>"#)),
            ("core/Core.csproj", &project("")),
            ("other/Other.csproj", &project("")),
            ("app/U.cs", "using Core; class U { Util util; Stray stray; Linked linked; Old old; Secret secret; }"),
            ("app/old/Old.cs", "class Old {}"),
            ("shared/Linked.cs", "class Linked {}"),
            ("core/Util.cs", "public class Util {}"),
            ("core/Secret.cs", "namespace Core; class Secret {}"),
            ("other/Util.cs", "public class Util {} public class Stray {}"),
        ],
        &["app/U.cs -> core/Util.cs", "app/U.cs -> shared/Linked.cs"],
    );
}

#[test]
fn project_usings_stay_in_their_project() {
    let usings = r#"<Using Include="Lib.Tools" Static="true"/><Using Include="Lib.Long" Alias="Short"/>"#;
    check(
        &[
            ("a/Directory.Build.props", r#"<Project><ItemGroup><Using Include="Lib.Data"/></ItemGroup></Project>"#),
            ("a/A.csproj", &project(usings)),
            ("a/U.cs", "class U { Row row; Short s; Nested nested; Pass pass; }"),
            ("a/Usings.cs", "global using Pass = Lib.Ticket;"),
            ("a/Row.cs", "namespace Lib.Data; public class Row {}"),
            ("a/Long.cs", "namespace Lib; public class Long {}"),
            ("a/Ticket.cs", "namespace Lib; public class Ticket {}"),
            ("a/Tools.cs", "namespace Lib; public class Tools { public class Nested {} }"),
            ("b/B.csproj", &project(r#"<ProjectReference Include="../a/A.csproj"/>"#)),
            ("b/V.cs", "class V { Row row; Pass pass; }"),
        ],
        &[
            "a/U.cs -> a/Long.cs",
            "a/U.cs -> a/Row.cs",
            "a/U.cs -> a/Ticket.cs",
            "a/U.cs -> a/Tools.cs",
            "a/Usings.cs -> a/Ticket.cs",
        ],
    );
}

#[test]
fn a_broken_project_file_is_reported_and_costs_no_edge() {
    let files = [
        ("A.csproj", "<Project"),
        ("A.cs", "class A { B b; void F( { } C c; }"),
        ("B.cs", "class B {}"),
        ("C.cs", "class C {}"),
    ];
    check(&files, &["A.cs -> B.cs", "A.cs -> C.cs"]);
    assert_lines(graph(&files).skipped().iter().map(|one| one.path.clone()), &["A.cs", "A.csproj"]);
}

#[test]
fn what_has_no_edge_is_accounted_for() {
    check_outside(
        &[
            ("A.csproj", &project(r#"<PackageReference Include="Acme.Billing"/>"#)),
            (
                "U.cs",
                "using System.IO; using Xunit; using Acme.Billing.Tax; using Acme.Gone; namespace Acme; class U {}",
            ),
        ],
        &["U.cs: System standard", "U.cs: Xunit package", "U.cs: Acme.Billing package", "U.cs: Acme.Gone not-found"],
    );
}

#[test]
fn definitions_have_their_whole_spans() {
    let source = "namespace N;\n[Table]\nclass A<T> {\n  int x, y;\n  A() {}\n  int P {\n    get => x;\n  }\n  void F() { void Local() {} }\n\
                  public static A<T> operator +(A<T> a, A<T> b) => a;\n}\nrecord R(int N);\nenum E { One }";
    check_symbols(
        &[("A.cs", source)],
        &[
            "A class 2-11",
            "A.x field 4-4",
            "A.y field 4-4",
            "A.A constructor 5-5",
            "A.P field 6-8",
            "A.F method 9-9",
            "A.operator + method 10-10",
            "R class 12-12",
            "R.R constructor 12-12",
            "R.N field 12-12",
            "E class 13-13",
            "E.One field 13-13",
        ],
    );
}

#[test]
fn receivers_keep_their_types() {
    let source = "class Item { public Item(int n) {} public void A() {} public void B() {} public void C() {} public void D() {} public int N; }\n\
        static class More { public static void Shout(this string text) {} }\n\
        class U { async Task F(List<Item> items, Task<Item> later) {\n\
          items[0]?.A(); (await later).B(); items.Where(x => true).Select(x => x.C()); \"\".Shout();\n\
          var made = new Item(1) { N = 2 }; made.D(); } }";
    check_references(
        &[("U.cs", source)],
        "U.F",
        &[
            "Item type",
            "Item call",
            "Item.Item call",
            "Item.A call inferred",
            "Item.B call inferred",
            "Item.C call inferred",
            "Item.D call inferred",
            "Item.N value inferred",
            "More.Shout call",
        ],
    );
}

#[test]
fn deep_nesting_overflows_nothing() {
    let (open, close) = ("F(".repeat(20_000), ")".repeat(20_000));
    check(
        &[("U.cs", &format!("class U {{ object o = {open}new A(){close}; }}")), ("A.cs", "class A {}")],
        &["U.cs -> A.cs"],
    );
}

#[test]
fn property_names_ignore_case() {
    let targets = r#"<Project><Import Project="$(MsBuildThisFileDirectory)eng/$(kind).targets"/></Project>"#;
    check(
        &[
            ("Directory.Build.targets", targets),
            ("eng/Test.targets", r#"<Project><ItemGroup><Using Include="Helpers"/></ItemGroup></Project>"#),
            ("app/app.csproj", r#"<Project Sdk="s"><PropertyGroup><Kind>Test</Kind></PropertyGroup></Project>"#),
            ("app/A.cs", "class A : Fake {}"),
            ("app/Fake.cs", "namespace Helpers; class Fake {}"),
        ],
        &["app/A.cs -> app/Fake.cs"],
    );
}
