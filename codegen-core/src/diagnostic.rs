//! The engine's one kind of error: a message about a place in the input.

/// Why input was refused. It is boxed, so that results stay small on the paths that succeed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Contents>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Contents {
    offset: Option<u32>,
    message: String,
    notes: Vec<String>,
}

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

impl Diagnostic {
    /// An error about the input as a whole.
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Contents { offset: None, message: message.into(), notes: Vec::new() }))
    }

    /// An error at a byte offset of the input.
    #[cold]
    pub fn at(offset: u32, message: impl Into<String>) -> Self {
        Self::new(message).or_at(offset)
    }

    /// Gives the error a place, unless it has one.
    pub fn or_at(mut self, offset: u32) -> Self {
        self.0.offset.get_or_insert(offset);
        self
    }

    pub(crate) fn moved(mut self, to: impl FnOnce(u32) -> u32) -> Self {
        self.0.offset = self.0.offset.map(to);
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    pub fn offset(&self) -> Option<u32> {
        self.0.offset
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }
}
