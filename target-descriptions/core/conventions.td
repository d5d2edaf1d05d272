// Calling conventions: where each argument and result goes.

// Which class a `CCAction` is of.
class CCKind;
def CCIfTypeKind : CCKind;
def CCIfIntegerUpToKind : CCKind;
def CCIfByValKind : CCKind;
def CCPromoteKind : CCKind;
def CCScalarSlotKind : CCKind;
def CCByteSlotKind : CCKind;
def CCIfInRegKind : CCKind;
def CCIfNotInRegKind : CCKind;
def CCRegisterKind : CCKind;
def CCStackKind : CCKind;

// One step of a `CallingConv`. Descriptions use the classes that follow.
class CCAction<CCKind kind> {
  CCKind Kind = kind;
  list<ValueType> Types = [];
  int First = 0;
  int Amount = 0;
  CCAction Then = ?;
}

// Takes `action` for a value of one of `types`.
class CCIfType<list<ValueType> types, CCAction action> : CCAction<CCIfTypeKind> {
  let Types = types;
  let Then = action;
}

// Takes `action` for an integer of at most `width` bits.
class CCIfIntegerUpTo<int width, CCAction action> : CCAction<CCIfIntegerUpToKind> {
  let Amount = width;
  let Then = action;
}

// The argument is a pointer to an object that is passed by value. Actions see the object's type.
class CCIfByVal<CCAction action> : CCAction<CCIfByValKind> {
  let Then = action;
}

// The value has the attribute `inreg`, or lacks it.
class CCIfInReg<CCAction action> : CCAction<CCIfInRegKind> {
  let Then = action;
}
class CCIfNotInReg<CCAction action> : CCAction<CCIfNotInRegKind> {
  let Then = action;
}

// Extends an integer as its attributes say, and goes on to the next action.
class CCPromoteToType<ValueType type> : CCAction<CCPromoteKind> {
  let Types = [type];
}

// A slot of its own, declared with the value's type.
def CCAssignToScalarSlot : CCAction<CCScalarSlotKind>;

// A slot of its own, declared as bytes with the type's alignment, but at most `limit`.
class CCAssignToByteSlot<int limit> : CCAction<CCByteSlotKind> {
  let Amount = limit;
}

// The registers of `bank` from number `from` to number `to`, both included.
class RegisterRange<Bank bank, int from, int to> {
  int First = !add(bank.First, from);
  int Count = !add(!sub(to, from), 1);
}

// On a target with banks each value is cut into parts of one register, which the actions see as `i32`.
//
// The first register of the range that is still free. If there is none, it goes on to the next action.
class CCAssignToReg<RegisterRange range> : CCAction<CCRegisterKind> {
  let First = range.First;
  let Amount = range.Count;
}

// The next bytes above the caller's stack pointer. Their size and alignment are multiples of `granule`.
class CCAssignToStack<int granule> : CCAction<CCStackKind> {
  let Amount = granule;
}

// The actions are tried in order until one assigns the value. If none does, the value is refused.
class CallingConv<list<CCAction> actions> {
  list<CCAction> Actions = actions;
}

// The rules for functions that have one of the conventions `ids`.
class Convention<list<ConventionId> ids, CallingConv arguments, CallingConv results> {
  list<ConventionId> Ids = ids;
  CallingConv Arguments = arguments;
  CallingConv Results = results;
  bit IsKernel = false;

  // For a target with banks. A result that finds no registers goes through memory, by a hidden first argument.
  list<RegisterRange> Preserved = []; // What a callee must leave as it found it.
  bit HasHiddenInputs = false;        // Callers pass on the values that the runtime gave their kernel.
  bit AllowsTailCalls = false;
}

// The registers and the code of calls and frames, for a target with banks. The stack grows upward.
class StackModel {
  FixedRegister StackPointer;
  FixedRegister FramePointer;  // Holds the base of the frame in a function that calls.
  FixedRegister ReturnAddress;
  FixedRegister TailCallee;    // No convention passes anything in it or preserves it.
  int Align;                   // Of the stack pointer.
  int MaxOffset;               // The largest that `Save` and `Restore` take.

  Sequence End;          // (ins): ends a kernel.
  Sequence Call;         // (ins $callee): writes `ReturnAddress`.
  Sequence Jump;         // (ins $address)
  Sequence Copy;         // (ins $to, $from), for one scalar register.
  Sequence Advance;      // (ins $register, $bytes)
  Sequence AllLanes;     // (ins): activates every lane.
  Sequence ActiveLanes;  // (ins): undoes that.
  Sequence Save;         // (ins $register, $base, $offset), for one register of any per-lane bank.
  Sequence Restore;      // (ins $register, $base, $offset)
  Sequence WriteLane;    // (ins $vector, $scalar, $lane)
  Sequence ReadLane;     // (ins $vector, $scalar, $lane)
}
def : Export<"StackModel", ["StackPointer", "FramePointer", "ReturnAddress", "TailCallee", "Align", "MaxOffset", "End",
                            "Call", "Jump", "Copy", "Advance", "AllLanes", "ActiveLanes", "Save", "Restore",
                            "WriteLane", "ReadLane"], "machine::frame::StackModel">;
