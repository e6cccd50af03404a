//! What a shallow clone must fetch to be compared with a base.

/// The remedy for a shallow clone that lacks `revision`, or the history back to it.
pub(super) fn remedy(revision: &str) -> String {
    let name = revision.split(['~', '^']).next().unwrap_or_default();
    let is_plain = |name: &str| {
        name.starts_with(char::is_alphanumeric) && name.chars().all(|one| one.is_alphanumeric() || "-_./".contains(one))
    };
    let is_commit = name.len() >= 40 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    // Such a clone mostly follows one branch, so a plain `--unshallow` brings no other.
    let source = match name.strip_prefix("origin/") {
        _ if name == "HEAD" || !is_plain(name) => String::new(),
        Some(branch) => format!(" origin +refs/heads/{branch}:refs/remotes/origin/{branch}"),
        None if is_commit => format!(" origin {name}"),
        None => format!(" origin {name}:{name}"),
    };
    format!("this clone is shallow, so fetch what it lacks with `git fetch --unshallow{source}`")
}
