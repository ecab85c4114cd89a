//! How the model's values are stored in columns.

use rusqlite::{
    Result, ToSql,
    types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef},
};
use serde::{
    Serialize,
    de::{DeserializeOwned, IntoDeserializer, value},
};

use crate::model::*;

/// A value kept as JSON text.
pub struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self) -> Result<ToSqlOutput<'_>> {
        serde_json::to_string(&self.0).map(ToSqlOutput::from).map_err(unwritable)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}

fn unwritable(error: serde_json::Error) -> rusqlite::Error {
    rusqlite::Error::ToSqlConversionFailure(error.into())
}

/// Keeps each type as the text that it has on the wire.
macro_rules! as_text {
    ($($name:ty),*) => {$(
        impl ToSql for $name {
            fn to_sql(&self) -> Result<ToSqlOutput<'_>> {
                let text = serde_json::to_value(self).and_then(serde_json::from_value::<String>);
                text.map(ToSqlOutput::from).map_err(unwritable)
            }
        }

        impl FromSql for $name {
            fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
                serde::Deserialize::deserialize(value.as_str()?.into_deserializer())
                    .map_err(FromSqlError::other::<value::Error>)
            }
        }
    )*};
}

as_text!(NoteId, ActionId, PictureId, SessionId, AgentId, Status, EventKind, Project);

/// No project is '', so that it can be part of a key.
pub fn project_text(project: Option<&Project>) -> String {
    project.map(Project::to_string).unwrap_or_default()
}

pub fn project_from(text: String) -> Option<Project> {
    (!text.is_empty()).then(|| text.into())
}
