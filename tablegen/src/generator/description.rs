//! A model with its names resolved and its opcodes numbered: what the rest of the generator looks things up in.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::Result;
use super::model::{self, Model, Property};
use super::types::TypeMask;
use crate::{DagArg, Datum, Error, Location};

/// Records of one class, by name, each with its position.
pub struct Index<'m, T>(FxHashMap<&'m str, (usize, &'m T)>);

impl<'m, T> Index<'m, T> {
    fn new(records: impl IntoIterator<Item = &'m T>, name: impl Fn(&'m T) -> &'m String) -> Self {
        Index(records.into_iter().enumerate().map(|(index, record)| (name(record).as_str(), (index, record))).collect())
    }

    pub fn get(&self, name: &str) -> Option<&'m T> {
        self.0.get(name).map(|entry| entry.1)
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.0.get(name).map(|entry| entry.0)
    }

    /// The position of a record that must exist. Only a model that was edited as RON can lack it.
    pub fn require(&self, name: &str, at: &Location) -> Result<usize> {
        self.position(name).ok_or_else(|| Error::at(at, format!("`{name}` is not of the class that is needed here")))
    }
}

pub struct Description<'m> {
    pub model: &'m Model,
    /// In the order of their opcodes: the generic nodes, the target's plain nodes, then its memory nodes.
    pub ordered_nodes: Vec<&'m model::Node>,
    pub generic_node_count: usize,
    pub nodes: Index<'m, model::Node>,
    pub types: Index<'m, model::ValueType>,
    pub enums: Index<'m, model::Enum>,
    pub members: Index<'m, model::Member>,
    pub tables: Index<'m, model::KeyedTable>,
    pub builtins: Index<'m, model::Builtin>,
    pub rust_expressions: Index<'m, model::RustExpression>,
    pub predicates: Index<'m, model::Predicate>,
    pub classes: Index<'m, model::RegisterClass>,
    pub operands: Index<'m, model::Operand>,
    pub matchers: Index<'m, model::OperandMatcher>,
    pub instructions: Index<'m, model::Instruction>,
    pub layouts: Index<'m, model::Layout>,
    pub codings: Index<'m, model::Coding>,
    pub type_variables: Index<'m, model::TypeList>,
    pub scalars: TypeMask,
    type_sets: FxHashMap<&'m str, TypeMask>,
    member_numbers: FxHashMap<&'m str, u8>,
}

impl<'m> Description<'m> {
    pub fn new(model: &'m Model) -> Result<Self> {
        let end = model.nodes.iter().position(|node| node.id == "builtin_op_end");
        let generic_node_count = end.ok_or_else(|| Error::new("a description must include \"core/core.td\""))? + 1;
        let mut ordered_nodes: Vec<_> = model.nodes.iter().collect();
        ordered_nodes[generic_node_count..].sort_by_key(|node| node.touches_memory());

        if let Some(extra) = model.types.get(TypeMask::CAPACITY) {
            return Err(Error::at(&extra.location, format!("there can be at most {} value types", TypeMask::CAPACITY)));
        }
        if let Some(extra) = model.predicates.get(256) {
            return Err(Error::at(&extra.location, "there can be at most 256 features and conditions"));
        }
        let types = Index::new(&model.types, |r| &r.id);
        let mut type_sets: FxHashMap<&str, TypeMask> =
            model.types.iter().enumerate().map(|(index, ty)| (ty.id.as_str(), TypeMask::only(index))).collect();
        for list in &model.type_lists {
            let members = list.types.iter().map(|name| types.require(name, &list.location));
            type_sets.insert(&list.id, members.collect::<Result<_>>()?);
        }
        let mut member_numbers = FxHashMap::default();
        for owner in &model.enums {
            type_sets.insert(&owner.id, TypeMask::only(types.require("tag", &owner.location)?));
            for (number, member) in model.members.iter().filter(|member| member.owner == owner.id).enumerate() {
                let number = u8::try_from(number).map_err(|_| Error::at(&member.location, "too many members"))?;
                member_numbers.insert(member.id.as_str(), number);
            }
        }

        Ok(Description {
            model,
            nodes: Index::new(ordered_nodes.iter().copied(), |r| &r.id),
            ordered_nodes,
            generic_node_count,
            scalars: (0..model.types.len()).filter(|&index| model.types[index].lanes == 0).collect(),
            types,
            enums: Index::new(&model.enums, |r| &r.id),
            members: Index::new(&model.members, |r| &r.id),
            tables: Index::new(&model.tables, |r| &r.id),
            builtins: Index::new(&model.builtins, |r| &r.id),
            rust_expressions: Index::new(&model.rust_expressions, |r| &r.id),
            predicates: Index::new(&model.predicates, |r| &r.id),
            classes: Index::new(&model.classes, |r| &r.id),
            operands: Index::new(&model.operands, |r| &r.id),
            matchers: Index::new(&model.matchers, |r| &r.id),
            instructions: Index::new(&model.instructions, |r| &r.id),
            layouts: Index::new(&model.layouts, |r| &r.id),
            codings: Index::new(&model.codings, |r| &r.id),
            type_variables: Index::new(&model.type_variables, |r| &r.id),
            type_sets,
            member_numbers,
        })
    }

    /// The opcode of a node or an instruction.
    pub fn opcode(&self, name: &str) -> Option<usize> {
        self.nodes.position(name).or_else(|| Some(self.ordered_nodes.len() + self.instructions.position(name)?))
    }

    pub fn is_generic(&self, node: &model::Node) -> bool {
        self.nodes.position(&node.id) < Some(self.generic_node_count)
    }

    pub fn export(&self, class: &str) -> Option<&'m model::Export> {
        self.model.exports.iter().find(|export| export.class == class)
    }

    /// The position of a record among those of an exported class.
    pub fn row_position(&self, class: &str, id: &str) -> Option<usize> {
        self.export(class)?.rows.iter().position(|row| row.id == id)
    }

    pub fn member_number(&self, name: &str) -> Option<u8> {
        self.member_numbers.get(name).copied()
    }

    pub fn members_of(&self, owner: &str) -> impl Iterator<Item = &'m model::Member> {
        self.model.members.iter().filter(move |member| member.owner == owner)
    }

    /// The types of a value type, type list, operand or enum.
    pub fn type_set(&self, name: &str) -> Option<TypeMask> {
        self.type_sets.get(name).copied()
    }

    /// The name and the types of an entry in a list of results or operands.
    pub fn typed<'a>(&self, entry: &'a DagArg, at: &Location) -> Result<(&'a str, TypeMask)> {
        match &entry.value {
            Datum::Record(name) if self.type_sets.contains_key(name.as_str()) => Ok((name, self.type_sets[&**name])),
            _ => Err(Error::at(at, "each result and operand needs a type, a type list, an operand kind or an enum")),
        }
    }

    /// `scalars` and the vectors of them.
    pub fn with_vectors(&self, scalars: TypeMask) -> TypeMask {
        let types = &self.model.types;
        let is_element = |vector: &model::ValueType, index: usize| {
            let scalar = &types[index];
            scalar.lanes == 0 && scalar.kind == vector.kind && scalar.bits == vector.bits
        };
        let vectors = (0..types.len()).filter(|&v| scalars.iter().any(|scalar| is_element(&types[v], scalar)));
        scalars | vectors.collect()
    }

    pub fn is_float(&self, ty: usize) -> bool {
        self.type_set("AnyFloat").is_some_and(|floats| floats.contains(ty))
    }

    pub fn display_types(&self, mask: TypeMask) -> String {
        mask.iter().map(|index| self.model.types[index].id.as_str()).collect::<Vec<_>>().join(" or ")
    }

    pub fn predicate_ids(&self, names: &[String], at: &Location) -> Result<Vec<u8>> {
        let mut ids =
            names.iter().map(|name| Ok(self.predicates.require(name, at)? as u8)).collect::<Result<Vec<_>>>()?;
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }
}

impl model::Node {
    pub(super) fn touches_memory(&self) -> bool {
        self.has(Property::MayLoad) || self.has(Property::MayStore)
    }
}

/// A location as generated code gives it, which does not depend on where the descriptions are: `folder/file.td:line`.
pub fn place(location: &Location) -> String {
    let parts: Vec<_> = Path::new(&location.file).iter().map(|part| part.to_string_lossy()).collect();
    format!("{}:{}", parts[parts.len().saturating_sub(2)..].join("/"), location.line)
}
