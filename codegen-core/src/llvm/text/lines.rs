//! The line table, from the `DILocation` nodes that instructions refer to. An inlined one gives its innermost line.
//!
//! Each location, scope and file is read once.

use rustc_hash::FxHashMap;

use super::Parser;
use crate::Result;
use crate::ir::Line;

#[derive(Default)]
struct Files {
    /// By the offset of a scope or a `DIFile`.
    of_node: FxHashMap<u32, u32>,
    of_path: FxHashMap<Vec<u8>, u32>,
}

impl<'a> Parser<'a> {
    pub(super) fn read_lines(&mut self) -> Result<()> {
        let locations = std::mem::take(&mut self.metadata.locations);
        let mut files = Files::default();
        self.module.lines.reserve(1 + locations.len());
        self.module.lines.push(Line::default());
        for location in locations {
            let offset = self.node_offset(location);
            let [line, column, scope] = self.fields(offset, [b"line", b"column", b"scope"])?;
            let (line, column) = (self.number_field(line)?, self.number_field(column)?);
            let scope = self.node_field(scope)?;
            let file = self.file_of_scope(scope, &mut files)?;
            self.module.lines.push(Line { file, line, column });
        }
        Ok(())
    }

    fn file_of_scope(&mut self, scope: Option<u32>, files: &mut Files) -> Result<u32> {
        let Some(scope) = scope else { return Ok(self.file_index(Vec::new(), files)) };
        if let Some(&index) = files.of_node.get(&scope) {
            return Ok(index);
        }
        let [file] = self.fields(scope, [b"file"])?;
        let file = self.node_field(file)?.unwrap_or(scope);
        let index = match files.of_node.get(&file) {
            Some(&index) => index,
            None => {
                let [name, directory] = self.fields(file, [b"filename", b"directory"])?;
                let path = join(self.string_field(directory)?, self.string_field(name)?);
                self.file_index(path, files)
            }
        };
        files.of_node.extend([(file, index), (scope, index)]);
        Ok(index)
    }

    fn file_index(&mut self, path: Vec<u8>, files: &mut Files) -> u32 {
        let path = if path.is_empty() { b"<unknown>".to_vec() } else { path };
        *files.of_path.entry(path).or_insert_with_key(|path| {
            self.module.files.push(path[..].into());
            self.module.files.len() as u32 - 1
        })
    }

    /// Where the values of the named fields are, in the node at `offset`. A tuple has no fields.
    fn fields<const N: usize>(&mut self, offset: u32, names: [&[u8]; N]) -> Result<[Option<u32>; N]> {
        let mut places = [None; N];
        self.input.seek(offset);
        self.input.expect(b'!')?;
        self.input.word();
        if self.input.eat(b'(') {
            let mut is_first = true;
            while places.contains(&None) && self.input.next_item(std::mem::take(&mut is_first), b')')? {
                let name = self.input.word();
                if self.input.eat(b':')
                    && let Some(index) = names.iter().position(|&wanted| wanted == name)
                {
                    places[index] = Some(self.input.offset());
                }
                self.skip_item()?;
            }
        }
        Ok(places)
    }

    fn field<T: Default>(&mut self, place: Option<u32>, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let Some(offset) = place else { return Ok(T::default()) };
        self.input.seek(offset);
        read(self)
    }

    fn number_field(&mut self, place: Option<u32>) -> Result<u32> {
        self.field(place, |parser| parser.input.number(0))
    }

    fn string_field(&mut self, place: Option<u32>) -> Result<&'a [u8]> {
        self.field(place, |parser| parser.input.string())
    }

    /// The offset of the node that a field names.
    fn node_field(&mut self, place: Option<u32>) -> Result<Option<u32>> {
        self.field(place, |parser| {
            if parser.input.eat_word("null") {
                return Ok(None);
            }
            parser.node_ref().map(|node| Some(parser.node_offset(node)))
        })
    }
}

fn join(directory: &[u8], name: &[u8]) -> Vec<u8> {
    let is_absolute = matches!(name, [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..]);
    match directory.last() {
        None => name.to_vec(),
        Some(_) if is_absolute => name.to_vec(),
        Some(b'/' | b'\\') => [directory, name].concat(),
        Some(_) => [directory, b"/", name].concat(),
    }
}
