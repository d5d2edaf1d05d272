// Tables of plain data, for the passes that no rule drives.

// Makes each record of the class `name` a Rust static with the given fields: `data::my_class::RECORD`, and all of them
// in `data::my_class::ALL`. `type` is the path of their struct below `tdforge_codegen_core`. Without one, the struct
// `data::MyClass` is generated too.
//
// A field's declared type decides what it becomes:
//   int, bits<n>, bit, string   a number, a number, `bool`, `&str`
//   list<T>                     a slice. For a value that may be absent, use a list of at most one
//   Instruction, SDNode         `Opcode`
//   Predicate, Member           its number, `u8`
//   AddressSpace                its number, `u16`
//   ValueType                   `Type`
//   Trait, list<Trait>          `Traits`
//   Sequence, an exported class a reference to its static
// The field "$name" is the record's name, and "$opcode" is the opcode of a record that is an instruction or a node.
class Export<string name, list<string> fields, string type = ""> {
  string Class = name;
  list<string> Fields = fields;
  string RustType = type;
}

// A kind of instruction that tables speak of, such as a hazard class. There can be 128.
class Trait;
