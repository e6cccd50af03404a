use depgraph_core::{EdgeKind, Graph, SkipReason};
use depgraph_extract::{Extractor, Sources};

use crate::support::{Files, assert_lines};

fn graph(files: Files<'_>, symbols: bool) -> Graph {
    Extractor::new().http(true).symbols(symbols).run(&Sources::memory(files.iter().copied())).unwrap().into_graph()
}

/// `GET /a handler <- caller.ts:3`, or `? GET /a` for a call with no single match.
#[track_caller]
fn check(files: Files<'_>, expected: &[&str]) {
    for graph in [graph(files, false), graph(files, true)] {
        let endpoints = graph.endpoints().iter().map(|endpoint| {
            let callers =
                endpoint.callers.iter().map(|call| format!("<- {}:{}", graph.file(call.file).path, call.line));
            let words = [&endpoint.method, &endpoint.path, &endpoint.handler].map(String::clone).into_iter();
            words.chain(callers).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
        });
        let unmatched = graph.unmatched_calls().iter().map(|call| format!("? {} {}", call.method, call.path));
        assert_lines(endpoints.chain(unmatched), expected);
    }
}

const FAST_API: Files<'_> = &[
    ("app/__init__.py", ""),
    ("app/config.py", "class Settings:\n    API = '/api/v1'\nsettings = Settings()"),
    (
        "app/main.py",
        "from fastapi import FastAPI\nfrom .config import settings\nfrom .users import router as users\n\
         app = FastAPI()\napp.include_router(users, prefix=f'{settings.API}')",
    ),
    (
        "app/users.py",
        "from fastapi import APIRouter\nrouter = APIRouter(prefix='/users')\n@router.get('/{id}')\ndef show(id): pass\n\
         @router.post('')\nasync def create(): pass\n@router.get('/me')\ndef me(): pass",
    ),
    ("web/base.ts", "export const BASE = process.env.API ?? '/api/v1';"),
    (
        "web/users.ts",
        "import { BASE } from './base';\nexport const show = (id) => fetch(`${BASE}/users/${id}?full=1`);\n\
         export const add = () => fetch(BASE + '/users', { method: 'POST' });\n\
         fetch('https://example.com/api/v1/users/me');",
    ),
];

#[test]
fn a_python_handler_has_its_typescript_callers() {
    check(
        FAST_API,
        &[
            "GET /api/v1/users/{id} show <- web/users.ts:2",
            "POST /api/v1/users create <- web/users.ts:3",
            "GET /api/v1/users/me me",
            "? GET https://example.com/api/v1/users/me",
        ],
    );
    let graph = graph(FAST_API, true);
    let edge = graph.edge(graph.find("web/users.ts").unwrap(), graph.find("app/users.py").unwrap()).unwrap();
    assert_eq!((edge.kind, edge.weight()), (EdgeKind::Http, 2));
}

#[test]
fn flask_blueprints_and_python_clients() {
    let server = "from flask import Flask, Blueprint\nbp = Blueprint('a', __name__, url_prefix='/old')\n\
                  @bp.route('/item/<int:id>', methods=['GET', 'PUT'])\ndef item(id): pass\n\
                  def make():\n    app = Flask(__name__)\n    app.register_blueprint(bp, url_prefix='/shop')";
    let client = "import requests, httpx\nrequests.put(f'{host}/shop/item/{n}')\n\
                  with httpx.Client(base_url='http://localhost:5000/shop') as c:\n    c.get('/item/3')\nrow.get('/item')";
    check(
        &[("server.py", server), ("client.py", client)],
        &["GET /shop/item/{id} item <- client.py:4", "PUT /shop/item/{id} item <- client.py:2"],
    );
}

#[test]
fn django_includes() {
    let root = "from django.urls import path, include\nurlpatterns = [path('blog/', include('blog.urls'))]";
    let blog = "from django.urls import path, re_path, include\nfrom . import views\nurlpatterns = [\n\
                path('<slug:name>/', views.Post.as_view()),\npath('old/', include([re_path(r'^(?P<year>\\d+)/$', views.year)]))]";
    check(
        &[
            ("urls.py", root),
            ("blog/__init__.py", ""),
            ("blog/urls.py", blog),
            ("blog/views.py", "class Post: pass\ndef year(r): pass"),
        ],
        &["ANY /blog/{name}/ Post", "ANY /blog/old/{year}/ year"],
    );
}

#[test]
fn express_mounts_and_wrapped_clients() {
    let app = "const express = require('express');\nconst app = express();\napp.use('/api', guard, require('./pets'));\napp.get('env');";
    let pets = "const router = require('express').Router();\nfunction list() {}\nrouter.get('/pets', list);\n\
                router.route('/pets/:id').get((q, s) => {}).delete(list);\nmodule.exports = router;";
    let http = "import axios from 'axios';\nexport const agent = axios.create({ baseURL: '/api' });\n\
                export function send(path, options) { return fetch(`/api${path}`, options); }";
    let page = "import { agent, send } from './http';\nagent.get('/pets', { params });\nsend(`/pets/${id}`, { method: 'DELETE' });";
    check(
        &[("app.js", app), ("pets.js", pets), ("http.js", http), ("page.js", page)],
        &["GET /api/pets list <- page.js:2", "GET /api/pets/{id}", "DELETE /api/pets/{id} list <- page.js:3"],
    );
}

#[test]
fn a_url_in_the_body_is_not_the_address() {
    let app = "const app = require('express')();\nfunction add() {}\napp.post('/links', add);";
    let page = "import axios from 'axios';\naxios.post('/links', { url });\naxios.post('/links', { url: '/other' });\n\
                fetch('/links', { method: 'POST', url: '/other' });";
    check(&[("app.js", app), ("page.js", page)], &["POST /links add <- page.js:2 <- page.js:3 <- page.js:4"]);
}

#[test]
fn an_awaited_call_with_two_type_arguments_needs_no_semicolon() {
    let page = "async function f() {\n  await api.put<A, B>('/a', x)\n  await api.put<A, B[]>('/b', x)\n}\n\
                async function g() {\n  return await api.put<A, B>('/c', x)\n}\n\
                const h = {\n  d: await api.put<A>('/d', x)\n}";
    check(&[("page.ts", page)], &["? PUT /a", "? PUT /b", "? PUT /c", "? PUT /d"]);
}

#[test]
fn nest_controllers_and_file_routes() {
    let cats = "import { Controller, Get, Post } from '@nestjs/common';\n@Controller('cats')\nexport class Cats {\n\
                @Get(':id')\nfind() {}\n@Post()\nadd() {}\n}\napp.setGlobalPrefix('v1');";
    check(
        &[
            ("cats.ts", cats),
            ("web/app/(shop)/api/[id]/route.ts", "export async function GET() {}\nexport const helper = 1;"),
            ("web/pages/api/old/index.ts", "export default function () {}"),
            ("kit/src/routes/feed/[...rest]/+server.ts", "export const POST = () => {};"),
        ],
        &[
            "GET /v1/cats/{id} Cats.find",
            "POST /v1/cats Cats.add",
            "GET /api/{id} GET",
            "ANY /api/old",
            "POST /feed/{*rest} POST",
        ],
    );
}

#[test]
fn go_routers_pass_through_functions() {
    let main = "package main\nimport (\"fmt\"; \"net/http\"; \"github.com/gin-gonic/gin\"; \"github.com/go-chi/chi/v5\")\n\
                func show() {}\nfunc register(g *gin.RouterGroup) { g.GET(\"/:id\", show) }\n\
                func admin() http.Handler { r := chi.NewRouter(); r.Route(\"/jobs\", func(r chi.Router) { r.Post(\"/\", show) }); return r }\n\
                func main() {\ne := gin.Default()\nregister(e.Group(\"/users\"))\nc := chi.NewRouter()\nc.Mount(\"/admin\", admin())\n\
                http.HandleFunc(\"GET /ping\", show)\nhttp.Get(fmt.Sprintf(\"%s/users/%d\", host, 1))\n\
                http.NewRequest(http.MethodPost, host+\"/admin/jobs\", nil)\n}";
    check(
        &[("go.mod", "module m"), ("main.go", main)],
        &["GET /users/{id} show <- main.go:12", "POST /admin/jobs/ show <- main.go:13", "GET /ping show"],
    );
}

#[test]
fn a_go_router_inside_wrappers_is_no_endpoint() {
    let main = "package main\nimport \"net/http\"\nfunc show() {}\n\
                func guard(next http.Handler) http.Handler { return http.HandlerFunc(func() {}) }\n\
                func index(all *http.ServeMux) http.Handler { return nil }\n\
                func api() http.Handler { m := http.NewServeMux(); m.HandleFunc(\"POST /v1/login\", show); return guard(m) }\n\
                func main() {\nroot := http.NewServeMux()\nv1 := api()\nroot.Handle(\"/v1/\", v1)\n\
                root.HandleFunc(\"POST /v1/login\", v1.ServeHTTP)\nroot.Handle(\"GET /routes\", index(root))\n\
                admin := http.NewServeMux()\nadmin.HandleFunc(\"GET /jobs\", show)\n\
                root.Handle(\"/admin/\", http.StripPrefix(\"/admin\", guard(admin)))\n}";
    check(
        &[("go.mod", "module m"), ("main.go", main)],
        &["POST /v1/login show", "GET /routes index", "GET /admin/jobs show"],
    );
}

#[test]
fn axum_and_actix() {
    let manifest =
        "[package]\nname = 'a'\nedition = '2021'\n[dependencies]\naxum = '1'\nactix-web = '4'\nreqwest = '1'";
    let main = "use axum::Router;\nuse actix_web::web;\nfn list() {}\nfn add() {}\n\
                fn notes() -> Router { Router::new().route(\"/\", get(list).post(add)) }\n\
                #[get(\"/{id}\")]\nfn show() {}\n\
                fn main() {\nlet app = Router::new().nest(\"/notes\", notes());\n\
                App::new().service(web::scope(\"/tags\").service(show).route(\"/new\", web::put().to(add)));\n\
                reqwest::get(format!(\"{base}/tags/{}\", 1));\n}";
    check(
        &[("Cargo.toml", manifest), ("src/main.rs", main)],
        &["GET /notes/ list", "POST /notes/ add", "GET /tags/{id} show <- src/main.rs:11", "PUT /tags/new add"],
    );
}

#[test]
fn spring_controllers() {
    let java = "import org.springframework.web.bind.annotation.*;\n@RestController\n@RequestMapping(Owners.BASE)\nclass Owners {\n\
                static final String BASE = \"/owners\";\n@GetMapping({\"/{id}\", \"/all\"})\nvoid show() {}\n\
                @RequestMapping(value = \"/new\", method = RequestMethod.POST)\nvoid add() {}\n}\n\
                interface Remote { @GetMapping(\"/far\") void far(); }";
    let kotlin = "import org.springframework.web.bind.annotation.*\n@RestController\n@RequestMapping(\"/pets\")\nclass Pets {\n\
                  @DeleteMapping(\"/{id}\")\nfun drop() {}\n}\n";
    check(
        &[("Owners.java", java), ("Pets.kt", kotlin)],
        &[
            "GET /owners/{id} Owners.show",
            "GET /owners/all Owners.show",
            "POST /owners/new Owners.add",
            "DELETE /pets/{id} Pets.drop",
        ],
    );
}

#[test]
fn only_the_real_scripts_of_a_component_make_requests() {
    let component = "<!-- <script>fetch('/old')</script> -->\n\
        <script setup lang=\"ts\" generic=\"T extends Array<string>\">fetch('/new')</script>";
    check(&[("a.vue", component)], &["? GET /new"]);
}

fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn many_mounts_and_long_chains_of_names_are_followed_whole() {
    let mounts = repeated(100, |n| format!("app.include_router(router, prefix='/v{n}')\n"));
    let server = format!(
        "from fastapi import FastAPI, APIRouter\napp = FastAPI()\nrouter = APIRouter()\n\
         @router.get('/a')\ndef a(): pass\n{mounts}"
    );
    let names = repeated(40, |n| format!("c{} = c{n}\n", n + 1));
    let client = format!("import httpx\nc0 = httpx.Client(base_url='/v99')\n{names}c40.get('/a')\n");
    let graph = graph(&[("server.py", &server), ("client.py", &client)], false);
    let called: Vec<_> = graph.endpoints().iter().filter(|one| !one.callers.is_empty()).map(|one| &one.path).collect();
    assert_eq!((graph.endpoints().len(), graph.skipped().len()), (100, 0));
    assert_eq!(called, ["/v99/a"]);
}

#[test]
fn a_limit_is_named_and_a_loop_reaches_none() {
    let routers = repeated(20, |n| format!("const r{} = express.Router().use('/a', r{n}).use('/b', r{n});\n", n + 1));
    let server =
        format!("import express from 'express';\nconst r0 = express.Router();\nr0.get('/x', () => 1);\n{routers}");
    let doubled = repeated(20, |n| format!("const p{} = p{n} + p{n};\n", n + 1));
    let client = format!("const p0 = '/a';\n{doubled}fetch(p20);\n");
    let looped = "import express from 'express';\nconst a = express.Router(), b = express.Router();\n\
                  a.use('/b', b);\nb.use('/a', a);\na.get('/x', () => 1);\nconst url = '/a' + url;\nfetch(url);\n";
    let graph = graph(&[("client.js", &client), ("loop.js", looped), ("server.js", &server)], false);
    let limits: Vec<_> = graph.skipped().iter().map(|skip| (skip.path.as_str(), skip.reason)).collect();
    assert_eq!(limits, [("client.js", SkipReason::Limit), ("server.js", SkipReason::Limit)]);
}
