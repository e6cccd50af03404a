//! What an argument of a tool may be.

use serde_json::{Value, json};

/// A name, a form and a description.
pub struct Parameter(pub &'static str, pub Form, pub &'static str);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Required,
    Optional,
    List,
    OneOf(&'static [&'static str]),
    Number,
    Switch,
}

impl Form {
    pub fn schema(self) -> Value {
        match self {
            Self::List => json!({ "type": "array", "items": { "type": "string" } }),
            Self::OneOf(values) => json!({ "type": "string", "enum": values }),
            Self::Number => json!({ "type": "integer", "minimum": 1 }),
            Self::Switch => json!({ "type": "boolean" }),
            Self::Required | Self::Optional => json!({ "type": "string" }),
        }
    }

    /// `value` as the schema has it, if it fits. A lone string will do for a list.
    pub fn accept(self, value: &Value) -> Option<Value> {
        let fits = match (self, value) {
            (Self::List, Value::String(_)) => return Some(json!([value])),
            (Self::List, Value::Array(items)) => items.iter().all(Value::is_string),
            (Self::OneOf(values), Value::String(text)) => values.contains(&text.as_str()),
            (Self::Number, _) => value.as_u64().is_some_and(|number| (1..=u32::MAX.into()).contains(&number)),
            (Self::Switch, Value::Bool(_)) | (Self::Required | Self::Optional, Value::String(_)) => true,
            _ => false,
        };
        fits.then(|| value.clone())
    }

    pub fn expected(self) -> String {
        match self {
            Self::List => "a list of strings".to_owned(),
            Self::OneOf(values) => format!("one of {}", values.join(", ")),
            Self::Number => "a whole number from 1".to_owned(),
            Self::Switch => "true or false".to_owned(),
            Self::Required | Self::Optional => "a string".to_owned(),
        }
    }
}
