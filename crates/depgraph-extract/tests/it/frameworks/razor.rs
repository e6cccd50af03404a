use super::{check_links, check_routes, check_unseen};
use crate::support::Files;

const CLOCK: Files<'_> = &[
    ("_Imports.razor", "@using Tower.Hand"),
    ("App.razor", "<script src=\"~/js/tick.js\"></script>\n<Router />"),
    ("Pages/Clock.razor", "@page \"/clock\"\n<Hand />"),
    ("Pages/Clock.razor.cs", "namespace Tower;\npublic partial class Clock { void Wind() {} }"),
    ("Pages/Clock.razor.css", "b {}"),
    ("Hand.razor", "@inject Gear Part\n@Part.Angle()"),
    ("Gear.cs", "namespace Tower;\npublic class Gear { public int Angle() => 1; }"),
    ("wwwroot/js/tick.js", ""),
    ("tests/HandTests.cs", "class HandTests { void Turns() {\n  Render<Hand>(); } }"),
];

#[test]
fn a_component_has_its_parts_and_all_that_it_names() {
    check_links(
        CLOCK,
        &["razor component", "razor code-behind", "template variable", "static file"],
        &[
            "App.razor:1 -> _Imports.razor",
            "App.razor:1 -> wwwroot/js/tick.js",
            "App.razor:2 -> Pages/Clock.razor",
            "Pages/Clock.razor:1 -> _Imports.razor",
            "Pages/Clock.razor:1 -> Clock",
            "Pages/Clock.razor:1 -> Pages/Clock.razor.css",
            "Pages/Clock.razor:2 -> Hand.razor",
            "Clock:2 -> Pages/Clock.razor",
            "Hand.razor:1 -> _Imports.razor",
            "Hand.razor:2 -> *.Angle",
            "HandTests.Turns:2 -> Hand.razor",
        ],
    );
    check_unseen(CLOCK, &[]);
}

#[test]
fn a_test_written_in_razor_leaves_components_unread() {
    let test = ("tests/HandTests.razor", "@code { [Fact] void Turns() => Render(@<Hand />); }");
    check_unseen(&[CLOCK[5], CLOCK[6], test], &["Gear", "*.Angle"]);
}

#[test]
fn a_page_is_served_by_the_handlers_of_its_model() {
    let files: Files<'_> = &[
        ("Program.cs", ""),
        ("Pages/Bells/Index.cshtml", "@page"),
        ("Pages/Bells/Index.cshtml.cs", "class IndexModel : PageModel { public void OnPostRingAsync() {} }"),
        ("Areas/Admin/Pages/Edit.cshtml", "@page \"{id:int}\""),
        ("Areas/Admin/Pages/Edit.cshtml.cs", "class EditModel : PageModel { public void OnGet() {} }"),
    ];
    check_routes(
        files,
        &[
            "GET /Bells IndexModel",
            "GET /Bells/Index IndexModel",
            "POST /Bells IndexModel.OnPostRingAsync",
            "POST /Bells/Index IndexModel.OnPostRingAsync",
            "GET /Admin/Edit/{id} EditModel.OnGet",
        ],
    );
}
