//! Goes on after a mistake, so that one run reports them all. Several messages travel as one [`Error`].

use rustc_hash::FxHashSet;

use super::Result;
use crate::Error;

#[derive(Default)]
pub struct Errors(Vec<Error>);

impl Errors {
    pub fn add(&mut self, error: Error) {
        self.0.extend(split(&error));
    }

    /// The value, or else nothing, with the error kept.
    pub fn take<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.add(error)).ok()
    }

    /// Each distinct message, in the order of the source.
    pub fn finish(mut self) -> Result<()> {
        let mut seen = FxHashSet::default();
        self.0.retain(|error| seen.insert((error.location().cloned(), error.message().to_owned())));
        self.0.sort_by(|a, b| a.location().cmp(&b.location()));
        self.0.into_iter().reduce(|all, next| all.followed_by(*next.0)).map_or(Ok(()), Err)
    }
}

/// Like `collect`, but with every error.
pub fn all<T, C: FromIterator<T>>(results: impl IntoIterator<Item = Result<T>>) -> Result<C> {
    let mut errors = Errors::default();
    let values = results.into_iter().filter_map(|result| errors.take(result)).collect();
    errors.finish().map(|()| values)
}

/// Each message in `error`, with its notes.
pub fn split(error: &Error) -> Vec<Error> {
    let mut errors = vec![Error::from_part(error.0.head.clone())];
    for part in &error.0.notes {
        match errors.last_mut() {
            Some(last) if part.label != error.0.head.label => last.0.notes.push(part.clone()),
            _ => errors.push(Error::from_part(part.clone())),
        }
    }
    errors
}

/// The first few of `items`, for a message.
pub fn listed(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const SHOWN: usize = 8;
    let items: Vec<_> = items.into_iter().collect();
    let shown = items.iter().take(SHOWN).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if items.len() > SHOWN { format!("{shown} and {} more", items.len() - SHOWN) } else { shown }
}
