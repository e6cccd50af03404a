//! `mcp`, as far as it can be tested without a client. `e2e/mcp` has the rest.
#![cfg(feature = "mcp")]

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::scratch::{Scratch, assert_has};

struct Server {
    process: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl Server {
    fn start(project: &Scratch) -> Self {
        let mut process = project.command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap()).lines();
        Self { process, output }
    }

    fn initialized(project: &Scratch) -> Self {
        let mut server = Self::start(project);
        server.initialize("2025-06-18");
        server
    }

    fn initialize(&mut self, version: &str) -> Value {
        let client = json!({ "name": "test", "version": "1" });
        self.ask("initialize", &json!({ "protocolVersion": version, "capabilities": {}, "clientInfo": client }))
    }

    fn exchange(&mut self, lines: &[u8]) -> Value {
        self.process.stdin.as_mut().unwrap().write_all(&[lines, b"\n"].concat()).unwrap();
        serde_json::from_str(&self.output.next().unwrap().unwrap()).unwrap()
    }

    fn ask(&mut self, method: &str, params: &Value) -> Value {
        self.exchange(request(1, method, params).as_bytes())["result"].take()
    }

    fn call(&mut self, tool: &str, arguments: &Value) -> Value {
        self.ask("tools/call", &json!({ "name": tool, "arguments": arguments }))
    }

    /// Whatever it still says once its input has ended.
    fn finish(mut self) -> Vec<String> {
        drop(self.process.stdin.take());
        let rest = self.output.map(Result::unwrap).collect();
        assert!(self.process.wait().unwrap().success());
        rest
    }
}

fn request(id: u32, method: &str, params: &Value) -> String {
    json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string()
}

fn text(result: &Value) -> &str {
    result["content"][0]["text"].as_str().unwrap()
}

fn column<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

#[test]
fn a_line_that_is_not_json_gets_a_parse_error_and_the_server_goes_on() {
    let project = Scratch::new(&[("a.py", "import b\n"), ("b.py", "")]);
    let mut server = Server::start(&project);
    let parse_error = json!({ "jsonrpc": "2.0", "id": null, "error": { "code": -32700, "message": "Parse error" } });

    assert_eq!(server.exchange(b"hello"), parse_error);
    assert_eq!(server.initialize("2025-06-18")["serverInfo"]["name"], "depgraph");
    assert_eq!([server.exchange(b"\n{\"id\": 2,"), server.exchange(b"\"\xff\"")], [parse_error.clone(), parse_error]);
    assert_has(text(&server.call("why", &json!({ "from": "a.py", "to": "b.py" }))), &["import b"]);
    server.finish();
}

#[test]
fn a_known_version_of_the_protocol_is_kept_and_an_unknown_one_gets_a_known_one() {
    let project = Scratch::new(&[("a.py", "")]);
    let agreed = |version| {
        let mut server = Server::start(&project);
        let agreed = server.initialize(version)["protocolVersion"].as_str().unwrap().to_owned();
        server.finish();
        agreed
    };
    for version in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        assert_eq!(agreed(version), version);
    }
    let offered = agreed("1999-01-01");
    assert!(offered.as_str() >= "2025-11-25" && agreed(&offered) == offered, "{offered}");
}

#[test]
fn a_cancelled_call_gets_no_answer_and_the_next_one_does() {
    let long = "def f():\n    return 1\n".repeat(5000);
    let project = Scratch::new(&[("a.py", &long)]);
    let mut server = Server::initialized(&project);
    let search = |id| request(id, "tools/call", &json!({ "name": "search", "arguments": { "query": "g" } }));
    let cancel =
        |id: u32| json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": id } });

    // In one write, so that the notices are there before any work can end. Nothing has the id 9.
    let lines = format!("{}\n{}\n{}\n{}", search(2), cancel(2), cancel(9), search(3));
    assert_eq!(server.exchange(lines.as_bytes())["id"], 3);
    assert_eq!(server.finish(), [""; 0]);
}

/// Descriptions may improve. Names and types may only grow.
#[test]
fn the_tools_are_as_released() {
    let project = Scratch::new(&[("a.py", "")]);
    let mut server = Server::initialized(&project);
    let mut lines = Vec::new();
    for tool in server.ask("tools/list", &json!({}))["tools"].as_array().unwrap() {
        lines.push(format!("{}, which requires {}", tool["name"].as_str().unwrap(), tool["inputSchema"]["required"]));
        for (name, mut schema) in tool["inputSchema"]["properties"].as_object().unwrap().clone() {
            schema.as_object_mut().unwrap().remove("description").unwrap();
            lines.push(format!("  {name}: {schema}"));
        }
    }
    insta::assert_snapshot!("tools", lines.join("\n"));
    server.finish();
}

#[test]
fn every_argument_that_a_tool_lists_is_one_that_it_takes() {
    let project = Scratch::new(&[("a.py", "")]);
    let mut server = Server::initialized(&project);
    for tool in server.ask("tools/list", &json!({}))["tools"].as_array().unwrap() {
        let sample = |(name, schema): (&String, &Value)| match schema["type"].as_str().unwrap() {
            "integer" => (name.clone(), json!(1)),
            "boolean" => (name.clone(), json!(true)),
            _ => (name.clone(), schema["enum"].get(0).cloned().unwrap_or(json!("a.py"))),
        };
        for other_subject in ["targets", "changed"] {
            let listed = tool["inputSchema"]["properties"].as_object().unwrap();
            let arguments = listed.iter().filter(|(name, _)| *name != other_subject).map(sample).collect();
            let result = server.call(tool["name"].as_str().unwrap(), &Value::Object(arguments));
            assert!(!text(&result).contains("unknown field"), "{}", text(&result));
        }
    }
    server.finish();
}

#[test]
fn search_ranks_by_fit_and_use_and_ignores_the_style_of_a_name() {
    let project = Scratch::new(&[
        ("web/urls.ts", "export function parseURL() {}\nexport class Link { reparseUrl() {} }\n"),
        ("net/urls.py", "def parse_url_part(): pass\ndef parse_urls(): pass\ndef parse_url():\n    parse_urls()\n"),
        ("tests/test_urls.py", "def parse_url(): pass\n"),
    ]);
    let mut server = Server::initialized(&project);
    let mut search = |query| server.call("search", &json!({ "query": query }));
    assert_eq!(
        column(&search("parse_url")["structuredContent"]["definitions"], "target"),
        [
            "net/urls.py::parse_url",
            "tests/test_urls.py::parse_url",
            "web/urls.ts::parseURL",
            "net/urls.py::parse_urls",
            "net/urls.py::parse_url_part",
            "web/urls.ts::Link.reparseUrl",
        ]
    );
    assert_eq!(column(&search("link.url")["structuredContent"]["definitions"], "name"), ["Link.reparseUrl"]);
    assert_has(text(&search("absent")), &["No definition for absent"]);
    assert_has(text(&search("::")), &["holds no part of a name"]);
    server.finish();
}

#[test]
fn context_has_the_source_the_callers_the_callees_the_tests_and_the_rules() {
    let rules = "[rules.layers]\norder = [\"web\", \"pay\"]\nreason = \"Payments are reused.\"\n\
                 [rules.quiet-web]\nkind = \"forbidden\"\nfrom = \"web\"\npackages = [\"smtplib\"]\n";
    let card = "def fee():\n    return 1\n\n\ndef charge(amount):\n    password = (\n        \"hunter2hunter2\")\n    \
                return amount + fee()\n";
    let project = Scratch::new(&[
        ("depgraph.toml", rules),
        ("pay/card.py", card),
        ("web/cart.py", "from pay.card import charge\n\ndef total():\n    return charge(2)\n"),
        ("tests/test_cart.py", "from web.cart import total\n\ndef test_total():\n    assert total()\n"),
        ("tests/test_other.py", "def test_nothing():\n    pass\n"),
    ]);
    let mut server = Server::initialized(&project);
    let result = server.call("context", &json!({ "target": "charge" }));
    assert!(!result.to_string().contains("hunter2"), "{result}");
    assert_has(text(&result), &["def charge(amount):", "return charge(2)", "web > pay", "Payments are reused."]);

    let found = &result["structuredContent"];
    assert_eq!(
        (&found["source"][0]["line"], &found["source"][0]["lines"][0]),
        (&json!(5), &json!("def charge(amount):"))
    );
    assert_eq!(found["source"][0]["lines"].as_array().unwrap().len(), 4);
    assert_eq!(column(&found["callers"], "text"), ["from pay.card import charge", "return charge(2)"]);
    assert_eq!(column(&found["callees"], "target"), ["fee"]);
    assert_eq!(found["test_files"], json!(["tests/test_cart.py"]));
    assert_eq!(column(&found["rules"], "name"), ["layers"]);

    let file = server.call("context", &json!({ "target": "web/cart.py" }));
    assert_eq!(file["structuredContent"]["source"][0]["lines"].as_array().unwrap().len(), 4);
    assert_eq!(column(&file["structuredContent"]["rules"], "name"), ["layers", "quiet-web"]);
    assert_has(text(&server.call("context", &json!({ "target": "tests" }))), &["holds 2 files"]);
    server.finish();
}
