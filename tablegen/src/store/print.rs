//! Writes types, values and records as `llvm-tblgen --print-records` does, to the byte.
//!
//! Recurses as deep as a value is, so a deep value needs the deep stack.

use std::fmt::Write;

use super::{ClassId, FieldDecl, Op, RecordData, Store, Sym, Ty, Type, Val};
use crate::limits::SHALLOW;

pub(crate) struct Printer<'a> {
    store: &'a Store,
    out: &'a mut String,
    /// Values are left out once `out` is this long.
    stop_at: usize,
}

impl Store {
    pub fn type_name(&self, ty: Ty) -> String {
        let mut text = String::new();
        Printer::new(self, &mut text).ty(ty);
        text
    }

    /// A value's text, cut off a little after `length` bytes.
    pub fn show_up_to(&self, val: Val, length: usize) -> String {
        let mut text = String::new();
        Printer::new(self, &mut text).up_to(length).value(val);
        text
    }

    /// A value's text, shortened for a message. This is safe on any stack.
    pub fn show(&self, val: Val) -> String {
        const LONGEST: usize = 160;
        if self.get(val).depth > SHALLOW {
            return "...".to_owned();
        }
        let mut text = self.show_up_to(val, LONGEST);
        if text.len() > LONGEST {
            text.truncate(text.floor_char_boundary(LONGEST));
            text.push_str("...");
        }
        text
    }

    /// A record's name without quotes, or the expression that will become it.
    pub fn show_name(&self, name: Val) -> String {
        self.as_str(name).map_or_else(|| self.show(name), str::to_owned)
    }

    /// ", because ..." for the usual reasons why a value stays symbolic, or nothing.
    pub fn why_symbolic(&self, mut val: Val) -> String {
        while let Some(&part) = self.operands(val).iter().find(|part| !part.is_concrete()) {
            val = part;
        }
        match (self.op(val), self.operands(val)) {
            (Op::Var, _) => format!(", because `{}` has none or depends on itself", self.show(val)),
            (Op::Element | Op::Slice, &[list, _]) if list != Val::UNSET => {
                format!(", because an index is outside a list of {}", self.operands(list).len())
            }
            (_, operands) if operands.contains(&Val::UNSET) => ", because an operand is `?`".to_owned(),
            (Op::Cast, &[operand]) => {
                format!(", because `{}` is no `{}`", self.show(operand), self.type_name(self.ty(val)))
            }
            _ => String::new(),
        }
    }

    /// "`value` of type `type`", for a message.
    pub fn describe(&self, val: Val) -> String {
        match self.ty(val) {
            Ty::UNSET => "`?`".to_owned(),
            Ty::ANY_RECORD => format!("`{}`, a record of no class", self.show(val)),
            ty => format!("`{}` of type `{}`", self.show(val), self.type_name(ty)),
        }
    }
}

impl<'a> Printer<'a> {
    pub fn new(store: &'a Store, out: &'a mut String) -> Self {
        Self { store, out, stop_at: usize::MAX }
    }

    pub fn up_to(self, length: usize) -> Self {
        Self { stop_at: length, ..self }
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    fn sym(&mut self, sym: Sym) -> &mut Self {
        self.text(self.store.symbols.text(sym))
    }

    pub fn number(&mut self, number: i64) -> &mut Self {
        match number {
            0..10 => self.out.push(char::from(b'0' + number as u8)),
            _ => write!(self.out, "{number}").expect("a string accepts any text"),
        }
        self
    }

    fn separated<T>(&mut self, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut Self, T)) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            if self.out.len() > self.stop_at {
                break;
            }
            print(if index == 0 { self } else { self.text(", ") }, item);
        }
        self
    }

    fn values<'v>(&mut self, values: impl IntoIterator<Item = &'v Val>) -> &mut Self {
        self.separated(values, |this, &val| _ = this.value(val))
    }

    fn ty(&mut self, mut ty: Ty) -> &mut Self {
        let store = self.store;
        let mut lists = 0;
        loop {
            match store.types.get(ty) {
                Type::Unset => self.text("?"),
                Type::Bit => self.text("bit"),
                Type::Int => self.text("int"),
                Type::String => self.text("string"),
                Type::Dag => self.text("dag"),
                Type::Bits(width) => self.text("bits<").number(i64::from(*width)).text(">"),
                Type::Record(classes) if classes.len() == 1 => self.text(store.class_name(classes[0])),
                Type::Record(classes) => {
                    self.text("{").separated(classes, |this, &class| _ = this.text(store.class_name(class))).text("}")
                }
                Type::List(element) => {
                    (ty, lists) = (*element, lists + 1);
                    self.text("list<");
                    continue;
                }
            };
            self.out.extend(std::iter::repeat_n('>', lists));
            return self;
        }
    }

    fn unquoted(&mut self, val: Val) -> &mut Self {
        match self.store.as_sym(val) {
            Some(sym) => self.sym(sym),
            None => self.value(val),
        }
    }

    pub fn value(&mut self, val: Val) -> &mut Self {
        if self.out.len() > self.stop_at {
            return self;
        }
        let store = self.store;
        let (value, operands) = (store.get(val), store.operands(val));
        match value.op {
            Op::Unset => self.text("?"),
            Op::Bit | Op::Int => self.number(value.data as i64),
            Op::String => self.text("\"").sym(value.sym()).text("\""),
            Op::Code => self.text("[{").sym(value.sym()).text("}]"),
            Op::Def => self.unquoted(store.def(super::DefId(value.data as u32)).name),
            Op::Bits => self.text("{ ").values(operands.iter().rev()).text(" }"),
            Op::List => self.text("[").values(operands).text("]"),
            Op::Dag => self.dag(operands.as_chunks().0),
            Op::Var | Op::AnonymousName => self.sym(value.sym()),
            Op::BitOf => self.value(operands[0]).text("{").number(value.data as i64).text("}"),
            Op::Field => self.value(operands[0]).text(".").sym(value.sym()),
            Op::Instance => self.text(store.class_name(ClassId(value.data as u32))).text("<").pairs(operands).text(">"),
            Op::Element | Op::Slice => self.value(operands[0]).text("[").value(operands[1]).text("]"),
            Op::Span => self.value(operands[0]).text("...").value(operands[1]),
            Op::Cond => self.text("!cond(").pairs(operands).text(")"),
            _ => self.operation(val),
        }
    }

    fn pairs(&mut self, operands: &[Val]) -> &mut Self {
        self.separated(operands.as_chunks().0, |this, &[key, val]| _ = this.value(key).text(": ").value(val))
    }

    fn dag(&mut self, pairs: &[[Val; 2]]) -> &mut Self {
        let labelled = |this: &mut Self, &[val, name]: &[Val; 2]| {
            this.value(val);
            if name != Val::UNSET {
                this.text(":$").unquoted(name);
            }
        };
        labelled(self.text("("), &pairs[0]);
        self.text(if pairs.len() > 1 { " " } else { "" }).separated(&pairs[1..], labelled).text(")")
    }

    fn operation(&mut self, val: Val) -> &mut Self {
        let store = self.store;
        let value = store.get(val);
        self.text("!").text(value.op.name());
        match value.op {
            Op::Cast | Op::GetDagArg => self.text("<").ty(value.ty).text(">("),
            Op::IsA | Op::Exists | Op::Instances => self.text("<").ty(Ty(value.data as u32)).text(">("),
            _ => self.text("("),
        };
        self.separated(store.operands(val).iter().enumerate(), |this, (index, &operand)| {
            let _ = if value.op.binders().contains(&index) { this.unquoted(operand) } else { this.value(operand) };
        })
        .text(")")
    }

    fn declaration(&mut self, field: FieldDecl, val: Val) -> &mut Self {
        self.text(if field.symbolic_ok { "field " } else { "" });
        if field.ty == Ty::STRING && self.store.op(val) == Op::Code {
            self.text("code")
        } else {
            self.ty(field.ty)
        };
        self.text(" ").sym(field.name).text(" = ").value(val)
    }

    pub fn class(&mut self, class: ClassId) {
        let class = self.store.class(class);
        self.sym(class.name);
        if !class.parameters.is_empty() {
            self.text("<").separated(&class.parameters, |this, parameter| {
                let &super::Parameter { qualified: name, ty, symbolic_ok, pos, .. } = parameter;
                this.declaration(FieldDecl { name, ty, symbolic_ok, pos }, parameter.default);
            });
            self.text(">");
        }
        self.body(&class.record);
    }

    pub fn def(&mut self, record: &RecordData) {
        self.unquoted(record.name).body(record);
    }

    fn body(&mut self, record: &RecordData) {
        let store = self.store;
        self.text(if record.parents.is_empty() { " {" } else { " {\t//" });
        for class in store.superclasses(record) {
            self.text(" ").text(store.class_name(class));
        }
        self.text("\n");
        for symbolic_ok in [true, false] {
            for (&field, &val) in store.fields(record).iter().zip(&record.values) {
                if field.symbolic_ok == symbolic_ok {
                    self.text("  ").declaration(field, val).text(";\n");
                }
            }
        }
        self.text("}\n");
    }
}
