//! The target model: the records of each `core/` class as plain data, in the order of their definition.
//!
//! Each struct mirrors the class of the same name, whose comments describe the fields. Records refer to each other by
//! name.

#![allow(missing_docs)]

use serde::{Deserialize, Serialize};

pub use super::exports::{Export, Row};
use crate::{Dag, Error, Location, Records};

/// Defines the struct for the records of a class: their name, their `def` or the `defm` that made them, and the fields
/// that are listed.
macro_rules! records {
    ($($class:ident { $($(#[$attribute:meta])* $field:ident: $ty:ty),* $(,)? })*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "PascalCase")]
        pub struct $class {
            #[serde(rename = "Id", alias = "$name")]
            pub id: String,
            #[serde(rename = "At", alias = "$origin")]
            pub location: Location,
            $($(#[$attribute])* pub $field: $ty,)*
        }
    )*};
}

type Names = Vec<String>;

records! {
    ValueType { kind: String, bits: u32, lanes: u32 }
    TypeList { types: Names }
    Enum { generic: bool }
    Member { owner: String, text: String }
    KeyedTable { keys: Names, value: String, rows: Vec<Dag>, partial: bool }
    ConventionId { text: String, number: u16 }
    Builtin { parameters: Vec<Sort>, selection_only: bool }
    RustExpression { names: Names, expression: String }
    Profile { results: Dag, operands: Dag }
    Node {
        profile: Profile, properties: Vec<Property>, meaning: Vec<Dag>, primitive: String, opaque: String,
        error_bound: String, result_bits: u8, uniform_operands: Vec<u8>,
    }
    Intrinsic { name: String, node: String, dropped: u8, extra: Names }

    Predicate { text: String, implies: Option<Names>, test: Option<Dag> }
    Processor { name: String, features: Names }
    RegisterClass { types: Names, members: Names, prefix: String, text: String }
    TypesRequire { types: Names, predicates: Names }
    AsmConstraint { letter: String, r#type: String }
    Operand {
        class: Option<String>, accepts_constant: bool, accepts_symbol: bool, prefix: String, hex_digits: u8,
        omit_zero: bool, banks: Names, fixed: Names, tied: bool, early_clobber: bool, types: Names,
    }
    Alternative { pattern: Dag, results: Vec<Dag>, guards: Vec<Dag> }
    OperandMatcher { parts: Dag, syntax: String, alternatives: Vec<Alternative> }
    Instruction {
        results: Dag, operands: Dag, syntax: String, meaning: Vec<Dag>, guards: Vec<Dag>, modifiers: Dag,
        opaque: String, selectable: bool, cost: i64, opposite_of: Option<String>, predicates: Names,
        runs: Execution, traits: Names, clobbers: Names, reads: Names, latency: u16, forms: Vec<Dag>,
        #[serde(alias = "$location")] written_at: Location,
    }
    Layout { size: u8, syntax: String, fields: Vec<Dag> }
    Coding { cases: Vec<Dag> }
    Trait {}
    Sequence { parameters: Dag, steps: Vec<Dag> }
    Rule {
        pattern: Dag, results: Vec<Dag>, guards: Vec<Dag>, cost: i64, predicates: Names,
        #[serde(alias = "$location")] written_at: Location,
    }
    Refuse { nodes: Names, types: Names, reason: String, predicates: Names }
    OptionalFeatures { features: Names }
    EngineWay { way: Way, nodes: Names }
    Arrives { nodes: Names, types: Names, members: Names }
    Action { nodes: Names, types: Names, to: Option<String>, predicates: Names }
    AddressSpace {
        number: u16, pointer_bits: Vec<u32>, read_only: bool, private: bool, atomic_bits: u32, null_address: i64,
        overlaps: Vec<u16>, predicates: Names,
    }
    SyncScope { text: String, predicates: Names }
    VectorAccess {
        counts: Vec<u32>, element_bits: Vec<u32>, spaces: Vec<AddressSpace>, align: u32, plain_only: bool, predicates: Names,
    }
    ConventionAction { kind: ConventionActionKind, types: Names, first: u16, amount: u32, then: Option<Box<ConventionAction>> }
    CallingConv { actions: Vec<ConventionAction> }
    RegisterRange { first: u16, count: u16 }
    Convention {
        ids: Vec<ConventionId>, arguments: String, results: String, is_kernel: bool, preserved: Vec<RegisterRange>,
        has_hidden_inputs: bool, allows_tail_calls: bool,
    }
    Target {
        name: String, architectures: Names, data_layout: String, default_processor: String, jump: String,
        generic_space: AddressSpace, global_space: AddressSpace, stack_space: AddressSpace,
        parameter_space: AddressSpace, fenced_orderings: Names, unset_bits_are_zero: bool,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sort {
    NumberSort,
    ValueSort,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Property {
    Commutative,
    Lanewise,
    Variadic,
    Leaf,
    Terminator,
    MayTrap,
    MayLoad,
    MayStore,
    HasAccess,
    SideEffects,
    Convergent,
    Divergent,
    Uniform,
    WritesNothing,
    InWords,
    Wordwise,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Execution {
    Anywhere,
    OncePerWave,
    InEachLane,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Way {
    Lowered,
    OnlyFromRules,
    OnlyIfLegal,
    OnlyWithoutBanks,
    ExpandedByEngine,
    Promotable,
    FreeOfRules,
    FreeWithBanks,
    Widens,
    Narrows,
    KeepsWidth,
    MovesLanes,
    TakesConstant,
    CountsBits,
    OnlyUniform,
    OnlyAsOperand,
}

impl Property {
    /// Whether a rule's result must have the property if its pattern does.
    pub fn is_effect(self) -> bool {
        matches!(self, Self::MayLoad | Self::MayStore | Self::SideEffects | Self::Convergent | Self::Terminator)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ConventionActionKind {
    CCIfTypeKind,
    CCIfIntegerUpToKind,
    CCIfByValKind,
    CCPromoteKind,
    CCScalarSlotKind,
    CCByteSlotKind,
    CCIfInRegKind,
    CCIfNotInRegKind,
    CCRegisterKind,
    CCStackKind,
}

impl Node {
    pub fn has(&self, property: Property) -> bool {
        self.properties.contains(&property)
    }
}

/// Defines [`Model`], with the records of one class in each field.
macro_rules! model {
    (generic { $($generic:ident: $generic_ty:ty = $generic_class:literal,)* }
     target { $($field:ident: $ty:ty = $class:literal,)* }) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub struct Model {
            $(pub $generic: Vec<$generic_ty>,)*
            $(pub $field: Vec<$ty>,)*
            pub exports: Vec<Export>,
        }

        impl Model {
            /// Reads a description that includes `core/core.td`, or `core/generic.td` alone.
            pub fn new(records: &Records) -> Result<Model, Error> {
                let has_rules = records.get("value").is_some();
                Ok(Model {
                    $($generic: records.all($generic_class)?,)*
                    $($field: if has_rules { records.all($class)? } else { Vec::new() },)*
                    exports: if has_rules { super::exports::read(records)? } else { Vec::new() },
                })
            }
        }
    };
}

model! {
    generic {
        types: ValueType = "ValueType",
        type_lists: TypeList = "TypeList",
        type_variables: TypeList = "TypeVar",
        enums: Enum = "Enum",
        members: Member = "Member",
        tables: KeyedTable = "KeyedTable",
        convention_ids: ConventionId = "ConventionId",
        builtins: Builtin = "Builtin",
        rust_expressions: RustExpression = "RustExpression",
        nodes: Node = "SDNode",
        intrinsics: Intrinsic = "Intrinsic",
    }
    target {
        targets: Target = "Target",
        predicates: Predicate = "Predicate",
        processors: Processor = "Processor",
        classes: RegisterClass = "RegisterClass",
        type_requirements: TypesRequire = "TypesRequire",
        asm_constraints: AsmConstraint = "AsmConstraint",
        operands: Operand = "Operand",
        matchers: OperandMatcher = "OperandMatcher",
        instructions: Instruction = "Instruction",
        layouts: Layout = "Layout",
        codings: Coding = "Coding",
        traits: Trait = "Trait",
        sequences: Sequence = "Sequence",
        selections: Rule = "Pat",
        expansions: Rule = "Expand",
        combines: Rule = "Combine",
        actions: Action = "Action",
        refusals: Refuse = "Refuse",
        optional_features: OptionalFeatures = "OptionalFeatures",
        ways: EngineWay = "EngineWay",
        arrivals: Arrives = "Arrives",
        spaces: AddressSpace = "AddressSpace",
        scopes: SyncScope = "SyncScope",
        vector_accesses: VectorAccess = "VectorAccess",
        calling_convs: CallingConv = "CallingConv",
        conventions: Convention = "Convention",
    }
}
