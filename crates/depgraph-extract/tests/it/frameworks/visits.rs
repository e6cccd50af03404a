use super::check_links;
use crate::support::Files;

const VISITS: &[&str] = &["test client", "request to a computed URL"];

#[test]
fn supertest_visits_every_route_that_fits() {
    let files: Files<'_> = &[
        (
            "app.js",
            "import express from 'express';\nexport const app = express();\nfunction one() {}\nfunction mine() {}\n\
             function drop() {}\napp.get('/pots/:id', one);\napp.get('/pots/mine', mine);\napp.delete('/pots/:id', drop);",
        ),
        (
            "app.test.js",
            "import request from 'supertest';\nimport { app } from './app.js';\nconst agent = request(app);\n\
             agent.get('/pots/mine');\nrequest(app).del(`/pots/${id}`);\nagent.get('/lids');",
        ),
    ];
    check_links(files, VISITS, &["app.test.js:4 -> one", "app.test.js:4 -> mine", "app.test.js:5 -> drop"]);
}

#[test]
fn httptest_visits_a_handler_or_a_server() {
    let files: Files<'_> = &[
        ("go.mod", "module pots"),
        (
            "pots.go",
            "package pots\nimport \"net/http\"\nfunc list() {}\nfunc add() {}\nfunc Routes() {\n  \
             http.HandleFunc(\"GET /pots\", list)\n  http.HandleFunc(\"POST /pots\", add)\n}",
        ),
        (
            "pots_test.go",
            "package pots\nimport (\"net/http\"; \"net/http/httptest\")\nfunc TestPots() {\n  \
             httptest.NewRequest(http.MethodPost, \"/pots\", nil)\n  http.Get(server.URL + \"/pots\")\n}",
        ),
    ];
    check_links(files, VISITS, &["TestPots:4 -> add", "TestPots:5 -> list"]);
}
