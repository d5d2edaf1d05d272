//! Checks keyed tables: each entry is of its column's kind, no row is hidden by others, and no key is missing.

use super::description::Description;
use super::{Result, errors, model};
use crate::{Datum, Error};

#[derive(Clone, Debug, PartialEq)]
pub enum Entry<'a> {
    Member(&'a str),
    Type(&'a str),
    Number(i64),
}

pub struct Row<'a> {
    /// For each column, the keys that match. None stands for all.
    pub keys: Vec<Vec<Entry<'a>>>,
    pub value: Entry<'a>,
}

impl Row<'_> {
    fn matches(&self, key: &[Entry]) -> bool {
        self.keys.iter().zip(key).all(|(column, entry)| column.is_empty() || column.contains(entry))
    }
}

pub fn rows<'a>(description: &Description<'a>, table: &'a model::KeyedTable) -> Result<Vec<Row<'a>>> {
    let error = |message: String| Error::at(&table.location, format!("table `{}`: {message}", table.id));
    let entry = |column: &str, datum: &'a Datum| {
        let space = |name: &str| description.model.spaces.iter().find(|space| space.id == name);
        match (column, datum) {
            ("Number", Datum::Int(number)) => Ok(Entry::Number(*number)),
            ("Number", Datum::Record(name)) if let Some(space) = space(name) => Ok(Entry::Number(space.number.into())),
            ("TypeKey", Datum::Record(name)) if description.types.get(name).is_some() => Ok(Entry::Type(name)),
            (_, Datum::Record(name)) if description.members.get(name).is_some_and(|member| member.owner == column) => {
                Ok(Entry::Member(name))
            }
            (_, Datum::Record(name)) => Err(error(format!("`{name}` is not a `{column}`"))),
            _ => Err(error(format!("{datum:?} is not a `{column}`"))),
        }
    };

    let mut rows = Vec::new();
    for row in &table.rows {
        let Some((value, keys)) = row.args.split_last().filter(|(_, keys)| keys.len() == table.keys.len()) else {
            return Err(error(format!("each row needs {} keys and a value", table.keys.len())));
        };
        let keys = table.keys.iter().zip(keys).map(|(column, key)| match &key.value {
            Datum::Unset => Ok(Vec::new()),
            Datum::List(keys) => keys.iter().map(|key| entry(column, key)).collect(),
            key => Ok(vec![entry(column, key)?]),
        });
        rows.push(Row { keys: keys.collect::<Result<_>>()?, value: entry(&table.value, &value.value)? });
    }

    // An enum's column has its members. Any other has the keys that rows name, and one that stands for all the rest.
    let mut all_keys: Vec<Vec<Entry>> = vec![Vec::new()];
    for (index, column) in table.keys.iter().enumerate() {
        let mut domain: Vec<Entry> = description.members_of(column).map(|member| Entry::Member(&member.id)).collect();
        if domain.is_empty() {
            for key in rows.iter().flat_map(|row| &row.keys[index]).chain([&Entry::Member("?")]) {
                domain.extend((!domain.contains(key)).then(|| key.clone()));
            }
        }
        all_keys = all_keys
            .iter()
            .flat_map(|key| domain.iter().map(move |e| [&key[..], std::slice::from_ref(e)].concat()))
            .collect();
    }
    let (mut is_used, mut holes) = (vec![false; rows.len()], Vec::new());
    for key in &all_keys {
        let mut matching = rows.iter().enumerate().filter(|(_, row)| row.matches(key));
        match matching.next() {
            Some((index, _)) => is_used[index] = true,
            None if table.partial => {}
            None => holes.push(display(key)),
        }
        if let Some((index, _)) = matching.find(|(_, row)| row.keys.iter().all(|column| !column.is_empty())) {
            return Err(error(format!("row {} has the key {} again", index + 1, display(key))));
        }
    }
    if !holes.is_empty() {
        return Err(error(format!("there is no row for {}", errors::listed(holes))));
    }
    match is_used.iter().position(|used| !used) {
        Some(index) => Err(error(format!("the rows before row {} leave nothing for it", index + 1))),
        None => Ok(rows),
    }
}

fn display(key: &[Entry]) -> String {
    let entries = key.iter().map(|entry| match entry {
        Entry::Member(name) | Entry::Type(name) => (*name).to_owned(),
        Entry::Number(number) => number.to_string(),
    });
    format!("({})", entries.collect::<Vec<_>>().join(", "))
}
