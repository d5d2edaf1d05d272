// The register files of a target whose registers we assign.
//
// A register is a run of 32-bit units, and all units of a target have numbers below 1024. A value of the type `i1` is a
// lane mask: one bit for each lane of the wave, arbitrary for those that are not active.

// `count` units from `first` that the allocator may hand out.
class Bank<string prefix, int first, int count> {
  string Prefix = prefix;
  int First = first;
  int Count = count;
  // Each lane has its own copy, and only active lanes write theirs.
  bit PerLane = false;
}
def : Export<"Bank", ["Prefix", "First", "Count", "PerLane"], "machine::Bank">;

// A register that a description can name. A `count` of 0 makes it as wide as a lane mask.
class FixedRegister<int first, int count> {
  int First = first;
  int Count = count;
}
def : Export<"FixedRegister", ["First", "Count"], "machine::FixedRegister">;

// Where an instruction runs. A node that is marked `per_lane` never gets a rule with an instruction that runs
// `OncePerWave`. Any other node gets a rule with one that runs `InEachLane` only if no other rule matches.
class Execution;
def Anywhere : Execution;
def OncePerWave : Execution;
def InEachLane : Execution;
