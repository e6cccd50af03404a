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

#[test]
fn a_controller_serves_the_mappings_of_its_interfaces_and_bases() {
    let files: Files<'_> = &[
        (
            "Api.java",
            "import org.springframework.web.bind.annotation.*;\n@RequestMapping(\"/bells\") interface Api {\n  \
             @GetMapping(\"/{id}\") String one(int id);\n  @PutMapping(\"/old\") void save();\n}\n\
             abstract class Base { @DeleteMapping void clear() {} }",
        ),
        (
            "Bells.java",
            "import org.springframework.web.bind.annotation.*;\n@RestController class Bells extends Base implements Api {\n  \
             public String one(int id) { return \"\"; }\n  @PutMapping(\"/new\") public void save() {}\n}",
        ),
    ];
    check_routes(files, &["GET /bells/{id} Bells.one", "PUT /bells/new Bells.save", "DELETE /bells Base.clear"]);
}

#[test]
fn nest_composes_its_prefix_a_version_and_the_path_of_a_module() {
    let files: Files<'_> = &[
        (
            "main.ts",
            "import { RouterModule } from '@nestjs/core';\nimport { Tides } from './tides';\napp.enableVersioning();\n\
             app.setGlobalPrefix('api', { exclude: ['ping', { path: 'sea/tides/:day', method: RequestMethod.PUT }] });\n\
             RouterModule.register([{ path: 'sea', children: [{ path: 'tides', module: Tides }] }]);",
        ),
        (
            "tides.ts",
            "import { Controller, Get, Module, Put, Sse, Version } from '@nestjs/common';\n\
             @Controller() class Days {\n  @Get(':day') @Version('2') one() {}\n  @Put(':day') save() {}\n  @Sse() watch() {}\n}\n\
             @Controller('ping') class Ping { @Get() pong() {} }\n@Module({ controllers: [Days] }) export class Tides {}",
        ),
        ("client/pages/api/keys.component.ts", "export class Keys {}"),
    ];
    check_routes(
        files,
        &[
            "GET /api/v2/sea/tides/{day} Days.one",
            "PUT /sea/tides/{day} Days.save",
            "GET /api/sea/tides Days.watch",
            "GET /ping Ping.pong",
        ],
    );
}

#[test]
fn a_pipe_makes_a_parameters_class_and_inject_a_service() {
    let files: Files<'_> = &[
        ("form.ts", "import { IsInt } from 'class-validator';\nexport class Form { @IsInt() size: number; }"),
        (
            "pots.ts",
            "import { Controller } from '@nestjs/common';\nimport { Form } from './form';\n\
             @Controller() export class Pots { add(form: Form) {} }",
        ),
        (
            "page.ts",
            "import { inject } from '@angular/core';\nclass Store {}\nexport class Page { store = inject(Store); }",
        ),
    ];
    check_links(files, &["nest pipe", "injection"], &["Pots.add:3 -> Form", "Page.store:3 -> Store"]);
    check_unseen(files, &[]);
}

#[test]
fn asp_net_serves_hubs_and_drops_constraints() {
    let program = "app.MapHub<Chat>(\"/chat\");\napp.MapHealthChecks(\"/up\");\n\
        app.MapMethods(\"/a/{name:minlength(1)}/{page:int=1}\", [\"PUT\"], () => 1);\nclass Chat {}";
    check_routes(&[("Program.cs", program)], &["ANY /chat Chat", "ANY /up", "PUT /a/{name}", "PUT /a/{name}/{page}"]);
}

#[test]
fn asp_net_knows_its_marks_under_a_global_using() {
    let files: Files<'_> = &[
        ("Usings.cs", "global using MediatR;\nglobal using Microsoft.AspNetCore.Mvc;\nglobal using Quartz;"),
        ("Sell.cs", "public class Sell : IRequestHandler<int, int> { [HttpPost(\"a\")] public void Handle() {} }"),
        ("Sweep.cs", "public class Sweep : IJob {}"),
    ];
    check_unseen(files, &["Sweep"]);
}

#[test]
fn the_web_sdk_brings_its_own_implicit_usings() {
    let project = "<Project Sdk=\"Microsoft.NET.Sdk.Web\"><PropertyGroup><ImplicitUsings>enable</ImplicitUsings>\
        </PropertyGroup></Project>";
    let graph = super::graph(&[
        ("Shop.csproj", project),
        ("Stage.cs", "namespace Microsoft.Extensions.Hosting;\nstatic class Stage {}"),
        ("Start.cs", "class Start { Stage stage; }"),
    ]);
    assert!(graph.edge(graph.find("Start.cs").unwrap(), graph.find("Stage.cs").unwrap()).is_some());
}
