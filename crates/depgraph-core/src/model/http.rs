//! HTTP endpoints, and the calls to them.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::FileId;

/// A route that the tree serves.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
#[non_exhaustive]
pub struct Endpoint {
    /// In upper case. `ANY` if the route does not say.
    pub method: String,
    /// With every prefix composed. `{name}` stands for one segment and `{*name}` for the rest.
    pub path: String,
    /// The handler's file, or the route's if the handler is not in the tree.
    pub file: FileId,
    /// The line there.
    pub line: u32,
    /// The handler's qualified name. Empty if it has none.
    pub handler: String,
    /// The calls that match this endpoint and no other.
    pub callers: Vec<HttpCall>,
}

impl Endpoint {
    /// An endpoint with no named handler and no callers.
    #[doc(hidden)]
    pub fn new(method: impl Into<String>, path: impl Into<String>, file: FileId, line: u32) -> Self {
        Self { method: method.into(), path: path.into(), file, line, handler: String::new(), callers: Vec::new() }
    }
}

/// A request that the tree makes.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
#[non_exhaustive]
pub struct HttpCall {
    /// The calling file.
    pub file: FileId,
    /// The line there.
    pub line: u32,
    /// The source of the call.
    pub text: String,
    /// In upper case. `ANY` if it is computed.
    pub method: String,
    /// A path or an absolute URL, with no query. `{}` stands for a computed part.
    pub path: String,
    /// How many endpoints fit it equally well.
    pub matches: u32,
    /// Whether something computed comes before `path`: the address of any server, or more of the path.
    #[doc(hidden)]
    pub has_computed_start: bool,
    /// Whether it is handed to a function of the project that is not seen to reach an HTTP client, as for RPC.
    #[doc(hidden)]
    pub is_bridged: bool,
}

impl HttpCall {
    /// A call that matches nothing yet.
    #[doc(hidden)]
    pub fn new(
        method: impl Into<String>,
        path: impl Into<String>,
        file: FileId,
        line: u32,
        text: impl Into<String>,
    ) -> Self {
        let (text, method, path) = (text.into(), method.into(), path.into());
        Self { file, line, text, method, path, matches: 0, has_computed_start: false, is_bridged: false }
    }
}
