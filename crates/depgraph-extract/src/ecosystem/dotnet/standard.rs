//! What .NET supplies, and how a library is named after its namespaces.

use depgraph_core::Origin;

/// The members of `object`, and the names that a property's accessors and a top-level program are given.
pub(super) fn is_builtin(name: &str) -> bool {
    matches!(
        name,
        "Equals" | "GetHashCode" | "GetType" | "MemberwiseClone" | "ReferenceEquals" | "ToString" | "args" | "field"
    )
}

/// The namespaces that `ImplicitUsings` imports into every file.
pub(super) const IMPLICIT_USINGS: &[&str] = &[
    "System",
    "System.Collections.Generic",
    "System.IO",
    "System.Linq",
    "System.Net.Http",
    "System.Threading",
    "System.Threading.Tasks",
];

/// The namespaces that `ImplicitUsings` adds for an SDK.
pub(super) fn implicit_usings_of(sdk: &str) -> Vec<String> {
    let (hosting, web): (&[&str], &[&str]) =
        (&["Configuration", "DependencyInjection", "Hosting", "Logging"], &["Builder", "Hosting", "Http", "Routing"]);
    let (hosting, web) = match sdk {
        "Microsoft.NET.Sdk.Web" => (hosting, web),
        "Microsoft.NET.Sdk.Worker" | "Microsoft.NET.Sdk.BlazorWebAssembly" => (hosting, &[][..]),
        _ => return Vec::new(),
    };
    let hosting = hosting.iter().map(|name| format!("Microsoft.Extensions.{name}"));
    hosting.chain(web.iter().map(|name| format!("Microsoft.AspNetCore.{name}"))).collect()
}

/// The library that holds the namespace at the start of `path`, where no package reference says.
pub(super) fn library(path: &[&str]) -> (String, Origin) {
    let (parts, origin) = match path {
        ["System" | "Windows", ..] => (1, Origin::Standard),
        ["Microsoft", "CSharp" | "VisualBasic" | "Win32" | "AspNetCore", ..] => (2, Origin::Standard),
        ["Microsoft", "Extensions" | "VisualStudio", ..] => (3, Origin::Package),
        ["Microsoft" | "Newtonsoft" | "Google" | "Azure" | "Amazon" | "Unity", ..] => (2, Origin::Package),
        _ => (1, Origin::Package),
    };
    (path[..parts.min(path.len())].join("."), origin)
}
