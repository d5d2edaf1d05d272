//! Reads the records that an `Export` names into the model.

use serde::{Deserialize, Serialize};

use super::Result;
use crate::{Datum, Location, Record, Records};

/// The records of one exported class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Export {
    /// The name of the class.
    pub class: String,
    /// The path of its struct in the engine, or empty.
    pub rust_type: String,
    /// Where the `Export` is.
    pub location: Location,
    /// The name and the declared type of each field. Empty if there are no rows.
    pub fields: Vec<(String, String)>,
    /// In the order of their definition.
    pub rows: Vec<Row>,
}

/// One record of an exported class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The record's name.
    pub id: String,
    /// Where it is defined.
    pub location: Location,
    /// One for each field.
    pub values: Vec<Datum>,
}

pub fn read(records: &Records) -> Result<Vec<Export>> {
    records.of_class("Export")?.map(|export| read_one(records, export)).collect()
}

fn read_one(records: &Records, export: Record) -> Result<Export> {
    let (class, names): (String, Vec<String>) = (export.get("Class")?, export.get("Fields")?);
    let (mut fields, mut rows) = (Vec::new(), Vec::new());
    for record in records.of_class(&class).map_err(|_| export.error(format!("there is no class `{class}`")))? {
        let mut values = Vec::new();
        for name in &names {
            let (ty, value) = match (name.as_str(), record.field(name)) {
                ("$name", _) => ("string".to_owned(), Datum::String(record.name().to_owned())),
                ("$opcode", _) => ("Instruction".to_owned(), Datum::Record(record.name().to_owned())),
                (_, Some(field)) => (field.type_name(), field.deserialize()?),
                (_, None) => return Err(export.error(format!("`{class}` has no field `{name}`"))),
            };
            fields.extend(rows.is_empty().then(|| (name.trim_start_matches('$').to_owned(), ty)));
            values.push(value);
        }
        rows.push(Row { id: record.name().to_owned(), location: record.origin(), values });
    }
    Ok(Export { class, rust_type: export.get("RustType")?, location: export.location(), fields, rows })
}
