//! The kinds of value: literals, references, and one for each operator.

macro_rules! ops {
    (
        plain { $($(#[$doc:meta])* $plain:ident,)* }
        operators { $($(#[$operator_doc:meta])* $op:ident = $name:literal,)* }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Op {
            $($(#[$doc])* $plain,)*
            $($(#[$operator_doc])* $op,)*
        }

        impl Op {
            pub const NAMES: &[&str] = &[$($name),*];

            /// The operator that is written `!name`.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$op),)*
                    _ => None,
                }
            }

            /// What follows the `!`; empty for the kinds that have a syntax of their own.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$op => $name,)*
                    _ => "",
                }
            }
        }
    };
}

ops! {
    plain {
        Unset,
        /// `data` is 0 or 1.
        Bit,
        /// `data` is the number.
        Int,
        /// `data` is the symbol.
        String,
        /// A string that was written `[{ }]`.
        Code,
        /// `data` is the record.
        Def,
        /// The operands are the bits, least significant first.
        Bits,
        List,
        /// The operands are pairs of a value and its name or `?`. The first pair is the operator.
        Dag,
        /// `data` is the symbol of a field, template argument or loop variable.
        Var,
        /// `anonymous_N`, which may still be renumbered. `data` is the symbol.
        AnonymousName,
        /// Bit `data` of the operand.
        BitOf,
        /// The operand's field with symbol `data`.
        Field,
        /// `Class<args>`. `data` is the class, and the operands are pairs of an index or name and a value.
        Instance,
        /// `list[index]`.
        Element,
        /// `list[indices]`.
        Slice,
        /// `from...to` in a slice.
        Span,
    }
    operators {
        Add = "add",
        And = "and",
        Cast = "cast",
        Con = "con",
        /// The operands are pairs of a test and a value.
        Cond = "cond",
        MakeDag = "dag",
        Div = "div",
        Empty = "empty",
        Eq = "eq",
        /// `data` is the type asked for, as it is for `IsA` and `Instances`.
        Exists = "exists",
        /// The bound variable is a string operand, as it is for `Foreach` and `Foldl`.
        Filter = "filter",
        Find = "find",
        Foldl = "foldl",
        Foreach = "foreach",
        Ge = "ge",
        GetDagArg = "getdagarg",
        GetDagName = "getdagname",
        GetDagOperator = "getdagop",
        GetDagOpName = "getdagopname",
        Gt = "gt",
        Head = "head",
        If = "if",
        Initialized = "initialized",
        Instances = "instances",
        Interleave = "interleave",
        IsA = "isa",
        Le = "le",
        ListConcat = "listconcat",
        ListFlatten = "listflatten",
        ListRemove = "listremove",
        ListSplat = "listsplat",
        LogTwo = "logtwo",
        Lt = "lt",
        Match = "match",
        Mul = "mul",
        Ne = "ne",
        Not = "not",
        Or = "or",
        Range = "range",
        Repr = "repr",
        SetDagArg = "setdagarg",
        SetDagName = "setdagname",
        SetDagOperator = "setdagop",
        SetDagOpName = "setdagopname",
        Shl = "shl",
        Size = "size",
        Sra = "sra",
        Srl = "srl",
        StrConcat = "strconcat",
        Sub = "sub",
        Subst = "subst",
        Substr = "substr",
        Tail = "tail",
        ToLower = "tolower",
        ToUpper = "toupper",
        Xor = "xor",
    }
}

impl Op {
    /// The operands that name the variables which this operator binds in its last operand.
    pub fn binders(self) -> std::ops::Range<usize> {
        match self {
            Self::Foreach | Self::Filter => 0..1,
            Self::Foldl => 2..4,
            _ => 0..0,
        }
    }
}
