// Calling conventions: where each argument and result goes.

class CCKind;
def CCIfTypeKind : CCKind;
def CCIfIntegerUpToKind : CCKind;
def CCIfByValKind : CCKind;
def CCPromoteKind : CCKind;
def CCScalarSlotKind : CCKind;
def CCByteSlotKind : CCKind;

class CCAction<CCKind kind> {
  CCKind Kind = kind;
  list<ValueType> Types = [];
  int Amount = 0;
  CCAction Then = ?;
}

class CCIfType<list<ValueType> types, CCAction action> : CCAction<CCIfTypeKind> {
  let Types = types;
  let Then = action;
}

class CCIfIntegerUpTo<int width, CCAction action> : CCAction<CCIfIntegerUpToKind> {
  let Amount = width;
  let Then = action;
}

// The argument is a pointer to an object that is passed by value. Actions see the object's type.
class CCIfByVal<CCAction action> : CCAction<CCIfByValKind> {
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
}
