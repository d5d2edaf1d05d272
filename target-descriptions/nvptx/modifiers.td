// Modifiers that several kinds of instructions share.

def Ftz : Enum;
def KeepDenormals : Member<Ftz, "">;
def FlushDenormals : Member<Ftz, ".ftz">;

// What the function's denormal mode asks of an f32 instruction.
defvar ModeFtz = (const (flushes_f32));

def Round : Enum;
def RN : Member<Round, ".rn">;
def RZ : Member<Round, ".rz">;
def RM : Member<Round, ".rm">;
def RP : Member<Round, ".rp">;
// To nearest, but ptxas may fuse a product and a sum that both say so.
def Fusable : Member<Round, "">;

def RoundOf : KeyedTable<[Rounding], Round> {
  let Rows = [(row ToNearestEven, RN), (row TowardZero, RZ), (row Downward, RM), (row Upward, RP)];
}

def IntegerRound : Enum;
def RNI : Member<IntegerRound, ".rni">;
def RZI : Member<IntegerRound, ".rzi">;
def RMI : Member<IntegerRound, ".rmi">;
def RPI : Member<IntegerRound, ".rpi">;

def IntegerRoundOf : KeyedTable<[Rounding], IntegerRound> {
  let Rows = [(row ToNearestEven, RNI), (row TowardZero, RZI), (row Downward, RMI), (row Upward, RPI)];
}

// How the names of intrinsics spell the roundings.
class NamedRounding<string name, Member mode> {
  string Name = name;
  Member Mode = mode;
}
defvar Roundings = [NamedRounding<"rn", ToNearestEven>, NamedRounding<"rz", TowardZero>,
                    NamedRounding<"rm", Downward>, NamedRounding<"rp", Upward>];

def DataType : Enum;
foreach kind = ["b", "s", "u"] in
  foreach width = [8, 16, 32, 64] in
    def Type_ # kind # width : Member<DataType, "." # kind # width>;

// For meanings: `value` as an instruction with the modifier `$ftz` sees or leaves it.
class Flushed<dag operand> {
  dag Dag = (select (const $ftz), (fflush operand), operand);
}
defvar FlushedA = Flushed<(value $a)>.Dag;
defvar FlushedB = Flushed<(value $b)>.Dag;
defvar FlushedC = Flushed<(value $c)>.Dag;
