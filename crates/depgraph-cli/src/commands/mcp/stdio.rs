//! Standard input and output for the server, with an answer to each line that is not JSON.
//!
//! The library's transport drops such a line in silence, and its sender would wait for ever.

use std::io;
use std::sync::Arc;

use rmcp::transport::async_rw::DEFAULT_MAX_LINE_LENGTH;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream, Stdout};
use tokio::sync::Mutex;
use tokio::task::JoinHandle;

/// As JSON-RPC 2.0 gives it, in sections 5 and 5.1.
const PARSE_ERROR: &[u8] =
    b"{\"jsonrpc\":\"2.0\",\"id\":null,\"error\":{\"code\":-32700,\"message\":\"Parse error\"}}\n";
const PIPE_BYTES: usize = 64 << 10;

/// What the server reads and writes, and a task that ends once all that it wrote has gone out.
pub fn open() -> ((DuplexStream, DuplexStream), JoinHandle<()>) {
    let (to_server, server_input) = tokio::io::duplex(PIPE_BYTES);
    let (server_output, from_server) = tokio::io::duplex(PIPE_BYTES);
    let stdout = Arc::new(Mutex::new(tokio::io::stdout()));
    // A failure on either side closes a pipe, which the server takes for the client's leaving.
    tokio::spawn(receive(to_server, Arc::clone(&stdout)));
    let sent = tokio::spawn(async move { _ = send(from_server, &stdout).await });
    ((server_input, server_output), sent)
}

async fn receive(mut server: DuplexStream, stdout: Arc<Mutex<Stdout>>) -> io::Result<()> {
    let mut stdin = BufReader::new(tokio::io::stdin());
    let mut is_oversized = false;
    loop {
        let mut line = Vec::new();
        if (&mut stdin).take(DEFAULT_MAX_LINE_LENGTH as u64).read_until(b'\n', &mut line).await? == 0 {
            return Ok(());
        }
        // A line that is too long passes in pieces, and the library refuses it.
        let goes_on = line.len() == DEFAULT_MAX_LINE_LENGTH && !line.ends_with(b"\n");
        if is_oversized || goes_on || is_json_or_blank(&line) {
            server.write_all(&line).await?;
        } else {
            write_line(PARSE_ERROR, &stdout).await?;
        }
        is_oversized = goes_on;
    }
}

fn is_json_or_blank(line: &[u8]) -> bool {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    line.trim_ascii().is_empty() || serde_json::from_slice::<serde_json::Value>(line).is_ok()
}

async fn send(server: DuplexStream, stdout: &Mutex<Stdout>) -> io::Result<()> {
    let (mut server, mut line) = (BufReader::new(server), Vec::new());
    while server.read_until(b'\n', &mut line).await? > 0 {
        write_line(&line, stdout).await?;
        line.clear();
    }
    Ok(())
}

async fn write_line(line: &[u8], stdout: &Mutex<Stdout>) -> io::Result<()> {
    let mut stdout = stdout.lock().await;
    stdout.write_all(line).await?;
    stdout.flush().await
}
