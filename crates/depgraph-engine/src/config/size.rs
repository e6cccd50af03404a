//! A size in bytes, as people write it.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Written")]
pub struct Size(u64);

/// A number of bytes, or text such as "16 MiB".
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number of bytes, or text such as \"16 MiB\"")]
enum Written {
    Bytes(u64),
    WithUnit(String),
}

impl Size {
    pub fn bytes(self) -> u64 {
        self.0
    }
}

impl TryFrom<Written> for Size {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        let text = match written {
            Written::Bytes(bytes) => return Ok(Self(bytes)),
            Written::WithUnit(text) => text,
        };
        let (digits, unit) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        let factor: Option<u64> = match unit.trim().to_ascii_lowercase().as_str() {
            "" | "b" => Some(1),
            "kb" => Some(1_000),
            "mb" => Some(1_000_000),
            "gb" => Some(1_000_000_000),
            "k" | "kib" => Some(1 << 10),
            "m" | "mib" => Some(1 << 20),
            "g" | "gib" => Some(1 << 30),
            _ => None,
        };
        let bytes = factor.zip(digits.parse().ok()).and_then(|(factor, number)| factor.checked_mul(number));
        bytes.map(Self).ok_or_else(|| format!("`{text}` is not a size such as \"16 MiB\""))
    }
}
