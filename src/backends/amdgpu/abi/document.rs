//! A tree of metadata, written as MessagePack or as YAML from which an assembler makes the same bytes.

use std::borrow::Cow;
use std::fmt::Write;

use rmp::encode::{self, ByteBuf};

pub enum Item<'a> {
    Number(u64),
    Flag(bool),
    /// One of our own words, which YAML takes as it is.
    Word(&'static str),
    Text(Cow<'a, str>),
    List(Vec<Item<'a>>),
    /// Sorted by key.
    Map(Vec<(&'static str, Item<'a>)>),
}

impl<'a> Item<'a> {
    pub fn map(mut entries: Vec<(&'static str, Item<'a>)>) -> Item<'a> {
        entries.sort_unstable_by_key(|entry| entry.0);
        Item::Map(entries)
    }

    pub fn text(bytes: &'a [u8]) -> Item<'a> {
        Item::Text(String::from_utf8_lossy(bytes))
    }

    pub fn numbers(numbers: impl IntoIterator<Item = u32>) -> Item<'a> {
        Item::List(numbers.into_iter().map(|number| Item::Number(number.into())).collect())
    }

    pub fn message_pack(&self) -> Vec<u8> {
        let mut out = ByteBuf::with_capacity(2048);
        self.pack(&mut out);
        out.into_vec()
    }

    /// Writing to memory cannot fail.
    fn pack(&self, out: &mut ByteBuf) {
        match self {
            Item::Number(number) => drop(encode::write_uint(out, *number)),
            Item::Flag(flag) => drop(encode::write_bool(out, *flag)),
            Item::Word(text) => drop(encode::write_str(out, text)),
            Item::Text(text) => drop(encode::write_str(out, text)),
            Item::List(items) => {
                let _ = encode::write_array_len(out, items.len() as u32);
                items.iter().for_each(|item| item.pack(out));
            }
            Item::Map(entries) => {
                let _ = encode::write_map_len(out, entries.len() as u32);
                for (key, item) in entries {
                    Item::Word(key).pack(out);
                    item.pack(out);
                }
            }
        }
    }

    pub fn yaml(&self) -> String {
        let mut out = "---".to_owned();
        self.write_yaml(&mut out, 0, false);
        out + "\n...\n"
    }

    /// Continues the line of its key, or with `follows_dash` that of its dash.
    fn write_yaml(&self, out: &mut String, indent: usize, follows_dash: bool) {
        let _ = match self {
            Item::Number(number) => write!(out, " {number}"),
            Item::Flag(flag) => write!(out, " {flag}"),
            Item::Word(word) => write!(out, " {word}"),
            // Without the tag, LLVM reads a quoted number as a number.
            Item::Text(text) => write!(out, " !str \"{}\"", escaped(text)),
            Item::List(items) if items.is_empty() => write!(out, " []"),
            Item::List(items) => items
                .iter()
                .try_for_each(|item| write!(out, "\n{:indent$}-", "").map(|()| item.write_yaml(out, indent + 2, true))),
            Item::Map(entries) => entries.iter().enumerate().try_for_each(|(index, (key, item))| {
                if index == 0 && follows_dash { write!(out, " {key}:") } else { write!(out, "\n{:indent$}{key}:", "") }
                    .map(|()| item.write_yaml(out, indent + 2, false))
            }),
        };
    }
}

/// The inside of a YAML string in double quotes. It holds nothing that ends a string or a statement in assembly text.
fn escaped(text: &str) -> impl std::fmt::Display {
    std::fmt::from_fn(move |f| {
        text.chars().try_for_each(|letter| match letter {
            ' '..='~' if !matches!(letter, '"' | '\\' | ';') => f.write_char(letter),
            '\0'..='\u{ffff}' => write!(f, "\\u{:04x}", u32::from(letter)),
            _ => write!(f, "\\U{:08x}", u32::from(letter)),
        })
    })
}
