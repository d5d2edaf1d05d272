//! The JSON dump: one object on one line, with the keys of every object sorted.
//!
//! The text is written directly, since a tree of it would be many times the size of the records.

use std::fmt::Write as _;
use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::{Batch, sorted_classes, sorted_defs};
use crate::records::Records;
use crate::store::{ClassId, DefId, Event, Op, Printer, Store, Val};

/// A member of the outermost object.
#[derive(Clone, Copy)]
enum Member {
    Def(DefId),
    InstanceOf,
    Version,
}

pub(super) fn write<W: Write>(records: &Records, batch: &mut Batch<W>) -> io::Result<()> {
    let store = &records.store;
    let defs = sorted_defs(store);
    let mut members: Vec<_> = defs.iter().map(|&(name, def)| (name, Member::Def(def))).collect();
    for special in [("!instanceof", Member::InstanceOf), ("!tablegen_json_version", Member::Version)] {
        members.insert(members.partition_point(|&(name, _)| name < special.0), special);
    }
    let mut writer = Writer { records, store, batch, scratch: String::new() };
    // The order of the fields, worked out once for all the records that share them.
    let mut orders = FxHashMap::default();
    writer.separated(["{", "}\n"], members, |writer, (name, member)| {
        writer.string(name).raw(":");
        match member {
            Member::Def(def) => {
                let record = store.def(def);
                let order = orders.entry(record.shape()).or_insert_with(|| {
                    let mut order: Vec<u32> = (0..record.values.len() as u32).collect();
                    order.sort_unstable_by_key(|&index| store.symbols.text(store.fields(record)[index as usize].name));
                    order
                });
                writer.def(def, order)
            }
            Member::InstanceOf => writer.instances(&defs),
            Member::Version => writer.raw("1").batch.write_if_full(),
        }
    })
}

/// The offset of the first control character, quote or backslash. Tests eight bytes at a time.
fn first_to_escape(text: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::MAX / 255;
    let has_byte_below = |word: u64, bound: u8| word.wrapping_sub(ONES * u64::from(bound)) & !word & (ONES << 7) != 0;
    let is_plain = |&&bytes: &&[u8; 8]| {
        let word = u64::from_ne_bytes(bytes);
        let has = |byte: u8| has_byte_below(word ^ (ONES * u64::from(byte)), 1);
        !(has_byte_below(word, b' ') | has(b'"') | has(b'\\'))
    };
    let plain = 8 * text.as_chunks().0.iter().take_while(is_plain).count();
    text[plain..].iter().position(|&byte| byte < b' ' || byte == b'"' || byte == b'\\').map(|at| plain + at)
}

struct Writer<'a, W> {
    records: &'a Records,
    store: &'a Store,
    batch: &'a mut Batch<W>,
    scratch: String,
}

impl<W: Write> Writer<'_, W> {
    fn raw(&mut self, text: &str) -> &mut Self {
        self.batch.text.push_str(text);
        self
    }

    fn string(&mut self, text: &str) -> &mut Self {
        self.raw("\"").escaped(text).raw("\"")
    }

    fn escaped(&mut self, mut text: &str) -> &mut Self {
        while let Some(at) = first_to_escape(text.as_bytes()) {
            self.raw(&text[..at]);
            match text.as_bytes()[at] {
                b'"' => _ = self.raw("\\\""),
                b'\\' => _ = self.raw("\\\\"),
                b'\n' => _ = self.raw("\\n"),
                b'\r' => _ = self.raw("\\r"),
                b'\t' => _ = self.raw("\\t"),
                control => write!(self.batch.text, "\\u{control:04x}").expect("a string accepts any text"),
            }
            text = &text[at + 1..];
        }
        self.raw(text)
    }

    fn number(&mut self, number: i64) -> &mut Self {
        Printer::new(self.store, &mut self.batch.text).number(number);
        self
    }

    fn separated<T>(
        &mut self,
        [open, close]: [&str; 2],
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> io::Result<()>,
    ) -> io::Result<()> {
        self.raw(open);
        for (index, item) in items.into_iter().enumerate() {
            write(if index == 0 { self } else { self.raw(",") }, item)?;
        }
        self.raw(close).batch.write_if_full()
    }

    fn strings<'s>(&mut self, strings: impl IntoIterator<Item = &'s str>) -> io::Result<()> {
        self.separated(["[", "]"], strings, |writer, text| writer.string(text).batch.write_if_full())
    }

    fn instances(&mut self, defs: &[(&str, DefId)]) -> io::Result<()> {
        let store = self.store;
        let mut instances: FxHashMap<ClassId, Vec<DefId>> = FxHashMap::default();
        for &(_, def) in defs {
            for class in store.superclasses(store.def(def)) {
                instances.entry(class).or_default().push(def);
            }
        }
        self.separated(["{", "}"], sorted_classes(store), |writer, class| {
            let defs = instances.remove(&class).unwrap_or_default();
            writer.string(store.class_name(class)).raw(":").strings(defs.into_iter().map(|def| store.def_name(def)))
        })
    }

    fn def(&mut self, def: DefId, order: &[u32]) -> io::Result<()> {
        let (store, record) = (self.store, self.store.def(def));
        let fields = store.fields(record);
        self.raw(if record.anonymous { "{\"!anonymous\":true" } else { "{\"!anonymous\":false" });
        let symbolic = fields.iter().filter(|field| field.symbolic_ok);
        self.raw(",\"!fields\":").strings(symbolic.map(|field| store.symbols.text(field.name)))?;

        let expansions = store.events(record.history).filter(|&(event, _)| event == Event::Expanded { in_loop: false });
        let places: smallvec::SmallVec<[_; 8]> = expansions.map(|(_, pos)| pos).chain([record.pos]).collect();
        self.raw(",\"!locs\":").separated(["[", "]"], places.into_iter().rev(), |writer, pos| {
            let (file, line) = writer.records.sources.line(pos);
            writer.raw("\"").escaped(file).raw(":").number(i64::from(line)).raw("\"");
            Ok(())
        })?;

        self.raw(",\"!name\":").string(store.def_name(def));
        self.raw(",\"!superclasses\":")
            .strings(store.superclasses(record).into_iter().map(|class| store.class_name(class)))?;
        for &index in order {
            let name = store.symbols.text(fields[index as usize].name);
            self.raw(",\"").raw(name).raw("\":").value(record.values[index as usize])?;
        }
        self.raw("}").batch.write_if_full()
    }

    fn value(&mut self, val: Val) -> io::Result<()> {
        let store = self.store;
        let (value, operands) = (store.get(val), store.operands(val));
        match value.op {
            Op::Unset => self.raw("null"),
            Op::Bit | Op::Int => self.number(value.data as i64),
            Op::String | Op::Code => self.string(store.symbols.text(value.sym())),
            Op::Bits | Op::List => return self.separated(["[", "]"], operands, |writer, &part| writer.value(part)),
            Op::Def => {
                let name = store.def_name(DefId(value.data as u32));
                self.raw("{\"def\":").string(name).raw(",\"kind\":\"def\",\"printable\":").string(name).raw("}")
            }
            Op::Dag => return self.dag(val),
            Op::Var => self.raw("{\"kind\":\"var\"").printable(val).variable(val),
            Op::BitOf if store.op(operands[0]) == Op::Var => {
                self.raw("{\"index\":").number(value.data as i64).raw(",\"kind\":\"varbit\"");
                self.printable(val).variable(operands[0])
            }
            _ => self.raw("{\"kind\":\"complex\"").printable(val).raw("}"),
        };
        self.batch.write_if_full()
    }

    fn printable(&mut self, val: Val) -> &mut Self {
        let mut text = std::mem::take(&mut self.scratch);
        text.clear();
        Printer::new(self.store, &mut text).value(val);
        self.raw(",\"printable\":").string(&text);
        self.scratch = text;
        self
    }

    fn variable(&mut self, val: Val) -> &mut Self {
        let store = self.store;
        self.raw(",\"var\":").string(store.symbols.text(store.get(val).sym())).raw("}")
    }

    fn dag(&mut self, val: Val) -> io::Result<()> {
        let store = self.store;
        let pairs = store.as_dag(val).unwrap_or_default();
        self.separated(["{\"args\":[", "],\"kind\":\"dag\""], &pairs[1..], |writer, pair| {
            writer.separated(["[", "]"], pair, |writer, &part| writer.value(part))
        })?;
        let [operator, name] = pairs[0];
        if name != Val::UNSET {
            self.raw(",\"name\":").value(name)?;
        }
        self.raw(",\"operator\":").value(operator)?;
        self.printable(val).raw("}").batch.write_if_full()
    }
}
