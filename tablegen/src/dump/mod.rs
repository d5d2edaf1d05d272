//! The two dumps of `llvm-tblgen`, to the byte. Both stream: they hold one batch of text at a time.

mod json;

use std::io::{self, Write};

use crate::limits::on_deep_stack;
use crate::records::Records;
use crate::store::{ClassId, DefId, Printer, Store};

/// Text on its way to a writer.
struct Batch<W> {
    text: String,
    out: W,
}

impl<W: Write> Batch<W> {
    /// Runs `work`, which may recurse as deep as a value is, and writes all that it leaves.
    fn run(out: W, work: impl FnOnce(&mut Self) -> io::Result<()> + Send) -> io::Result<()>
    where
        W: Send,
    {
        on_deep_stack(|| {
            let mut batch = Self { text: String::new(), out };
            work(&mut batch)?;
            batch.out.write_all(batch.text.as_bytes())?;
            batch.out.flush()
        })?
    }

    fn write_if_full(&mut self) -> io::Result<()> {
        const FULL: usize = 64 << 10;
        if self.text.len() >= FULL {
            self.out.write_all(self.text.as_bytes())?;
            self.text.clear();
        }
        Ok(())
    }
}

fn sorted_classes(store: &Store) -> Vec<ClassId> {
    let mut classes: Vec<ClassId> = store.class_ids().collect();
    classes.sort_unstable_by_key(|&class| store.class_name(class));
    classes
}

fn sorted_defs(store: &Store) -> Vec<(&str, DefId)> {
    let mut defs: Vec<_> = store.finished.iter().map(|&def| (store.def_name(def), def)).collect();
    defs.sort_by_key(|&(name, _)| name);
    defs
}

impl Records {
    /// Writes all classes and records as `llvm-tblgen --print-records` does. `out` needs no buffer.
    pub fn write_text(&self, out: impl Write + Send) -> io::Result<()> {
        let store = &self.store;
        Batch::run(out, |batch| {
            batch.text += "------------- Classes -----------------\n";
            for class in sorted_classes(store) {
                batch.text += "class ";
                Printer::new(store, &mut batch.text).class(class);
                batch.write_if_full()?;
            }
            batch.text += "------------- Defs -----------------\n";
            for (_, def) in sorted_defs(store) {
                batch.text += "def ";
                Printer::new(store, &mut batch.text).def(store.def(def));
                batch.write_if_full()?;
            }
            Ok(())
        })
    }

    /// Writes all records as `llvm-tblgen --dump-json` does. `out` needs no buffer.
    pub fn write_json(&self, out: impl Write + Send) -> io::Result<()> {
        Batch::run(out, |batch| json::write(self, batch))
    }
}
