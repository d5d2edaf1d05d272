//! Tests of the language half, through the public API alone. They are one program, to link once.

mod deserialize;
mod files;
mod language;
mod limits;
mod messages;
mod properties;
mod records;

use tdforge_tablegen::{Error, Loader, Records};

#[track_caller]
fn load(text: &str) -> Records {
    Loader::new().load_text("test.td", text).unwrap()
}

#[track_caller]
fn refuse(text: &str) -> Error {
    Loader::new().load_text("test.td", text).expect_err("the text should be refused")
}

fn printed(records: &Records) -> String {
    let mut text = Vec::new();
    records.write_text(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}
