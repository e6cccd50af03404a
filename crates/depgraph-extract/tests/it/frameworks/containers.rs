use super::{check_links, check_routes, check_unseen};
use crate::support::Files;

const BELL: Files<'_> = &[
    (
        "src/main/java/z/Bell.java",
        "package z;\nimport org.springframework.web.bind.annotation.*;\n@RestController class Bell {\n  \
         @GetMapping(\"/bells/{id}\") String ring() { return \"ring\"; }\n}",
    ),
    (
        "src/main/java/z/Rope.java",
        "package z;\nimport org.springframework.cloud.openfeign.FeignClient;\nimport org.springframework.web.bind.annotation.*;\n\
         @FeignClient(path = \"/bells\") interface Rope {\n  @GetMapping(\"/{n}\") String pull();\n  @PostMapping(\"/{n}\") void cut();\n}",
    ),
    ("src/main/java/z/Tone.java", "package z;\npublic class Tone { public int getPitch() { return 1; } }"),
    ("src/main/java/z/Job.java", "package z;\nimport org.quartz.Scheduled;\n@Scheduled public class Job {}"),
    ("src/main/resources/templates/ring.html", "<p>\n<b th:text=\"${it.pitch}\"/>"),
    (
        "src/test/java/z/BellTest.java",
        "package z;\nimport org.springframework.boot.test.context.SpringBootTest;\n@SpringBootTest class BellTest {}",
    ),
    ("src/test/java/z/ToneTest.java", "package z;\nclass ToneTest {}"),
];

#[test]
fn a_test_with_a_spring_context_has_its_components_and_templates() {
    check_links(
        BELL,
        &["spring context", "spring component", "spring resource", "template variable", "declarative client"],
        &[
            "BellTest:2 -> boot",
            "src/test/java/z/BellTest.java:2 -> boot",
            "boot:1 -> Bell",
            "boot:1 -> Rope",
            "boot:1 -> src/main/resources/templates/ring.html",
            "src/main/resources/templates/ring.html:2 -> *.getPitch",
            "Rope.pull:5 -> Bell.ring",
        ],
    );
}

#[test]
fn another_librarys_annotation_stays_unseen() {
    check_unseen(&BELL[..5], &["Job"]);
}

#[test]
fn asp_net_serves_groups_attributes_and_conventions() {
    let files: Files<'_> = &[
        (
            "Program.cs",
            "var app = WebApplication.Create();\nvar api = app.MapGroup(\"/v1\");\n\
             api.MapGroup(\"tides\").MapGet(\"/{day:int}\", Tides.Height);\napp.MapDefaultControllerRoute();\n\
             static class Tides { public static int Height() => 3; }",
        ),
        (
            "Boats.cs",
            "using Microsoft.AspNetCore.Mvc;\n[Route(\"api/[controller]\")] public abstract class Api : ControllerBase {}\n\
             public class BoatsController : Api {\n  [HttpGet] public void List() {}\n  [HttpPut(\"{id}\")] public void Save() {}\n  \
             [HttpPost(\"~/launch\")] public void Launch() {}\n  [NonAction] public void Help() {}\n  void Hidden() {}\n}\n\
             public class HomeController : Controller { public void About() {} }",
        ),
    ];
    check_routes(
        files,
        &[
            "GET /v1/tides/{day} Tides.Height",
            "GET /api/Boats BoatsController.List",
            "PUT /api/Boats/{id} BoatsController.Save",
            "POST /launch BoatsController.Launch",
            "ANY /Home/About HomeController.About",
            "ANY /Home/About/{id} HomeController.About",
        ],
    );
}

#[test]
fn a_component_has_its_template_and_a_template_its_members() {
    let files: Files<'_> = &[
        (
            "dial.ts",
            "import { Component } from '@angular/core';\n@Component({ templateUrl: './dial.html', styleUrls: ['dial.css'] })\n\
             export class Dial {}",
        ),
        ("gauge.ts", "export class Gauge { level() {} }"),
        ("dial.html", "<b>\n{{ it.level() }}</b>"),
        ("dial.css", "level {}"),
    ];
    check_links(
        files,
        &["angular template", "template variable"],
        &["Dial:2 -> dial.html", "Dial:2 -> dial.css", "dial.html:2 -> *.level"],
    );
    check_unseen(files, &[]);
}
