//! The time, which `SOURCE_DATE_EPOCH` overrules so that output can be repeated.

use jiff::Timestamp;

use crate::error::{Error, ErrorKind, Result};

/// The time as exported documents state it.
pub fn generated() -> Result<String> {
    Ok(now()?.strftime("%Y-%m-%dT%H:%M:%SZ").to_string())
}

pub fn now() -> Result<Timestamp> {
    let Some(epoch) = std::env::var_os("SOURCE_DATE_EPOCH").filter(|epoch| !epoch.is_empty()) else {
        return Ok(Timestamp::now());
    };
    let epoch = epoch.to_string_lossy();
    epoch.trim().parse().ok().and_then(|seconds| Timestamp::from_second(seconds).ok()).ok_or_else(|| {
        Error::new(ErrorKind::Config, format!("SOURCE_DATE_EPOCH is `{epoch}`, which is not a time"))
            .with_help("set it to a number of seconds since 1970, or unset it")
    })
}
