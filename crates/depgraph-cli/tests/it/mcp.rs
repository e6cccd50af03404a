//! `mcp`, as far as it can be tested without a client. `e2e/mcp` has the rest.
#![cfg(feature = "mcp")]

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::scratch::{Scratch, assert_has};

#[test]
fn a_line_that_is_not_json_gets_a_parse_error_and_the_server_goes_on() {
    let project = Scratch::new(&[("a.py", "import b\n"), ("b.py", "")]);
    let mut server = project.command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let mut ask = |line: &[u8]| -> Value {
        input.write_all(&[line, b"\n"].concat()).unwrap();
        serde_json::from_str(&output.next().unwrap().unwrap()).unwrap()
    };
    let request =
        |method: &str, params: Value| json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
    let parse_error = json!({ "jsonrpc": "2.0", "id": null, "error": { "code": -32700, "message": "Parse error" } });

    assert_eq!(ask(b"hello"), parse_error);
    let client = json!({ "name": "test", "version": "1" });
    let start =
        request("initialize", json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }));
    assert_eq!(ask(start.to_string().as_bytes())["result"]["serverInfo"]["name"], "depgraph");
    assert_eq!([ask(b"\n{\"id\": 2,"), ask(b"\"\xff\"")], [parse_error.clone(), parse_error]);
    let why = request("tools/call", json!({ "name": "why", "arguments": { "from": "a.py", "to": "b.py" } }));
    assert_has(ask(why.to_string().as_bytes())["result"]["content"][0]["text"].as_str().unwrap(), &["import b"]);

    drop(input);
    assert!(server.wait().unwrap().success());
}
