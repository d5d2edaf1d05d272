// Processors and PTX versions.

// Each version implies the one before it.
defvar Versions = [32, 40, 41, 42, 43, 50, 60, 61, 62, 63, 64, 65, 70, 71, 72, 73, 74, 75, 76, 77, 78, 80, 81, 82, 83,
                   84, 85, 86, 87, 88, 90, 91, 92];
def PTX32 : Feature<"ptx32">;
foreach i = !range(1, !size(Versions)) in {
  defvar version = Versions[i];
  defvar previous = Versions[!sub(i, 1)];
  def PTX # version : Feature<"ptx" # version, [!cast<Feature>("PTX" # previous)]>;
}

// On where no version is asked for. The output then declares the lowest one that its instructions need.
def AnyVersion : Feature<"any-ptx">;

// An instruction that the source asks for requires `NeedsPTXnn`. One that is only a better choice requires `PTXnn`,
// so that it does not raise an open version.
foreach version = Versions in
  def NeedsPTX # version : Condition<(any_of !cast<Feature>("PTX" # version), AnyVersion), "ptx" # version>;

multiclass Chip<int number, list<Feature> implies, string suffix = ""> {
  def SM # number # !toupper(suffix) # NAME : Feature<"sm_" # number # suffix, implies>;
  def sm_ # number # suffix # NAME : Processor<"sm_" # number # suffix,
                                               [!cast<Feature>("SM" # number # !toupper(suffix))]>;
}

// A plain processor runs the code of all earlier ones. An `f` variant adds what its family has, and an `a` variant
// what only that processor has.
defm "" : Chip<70, [PTX60]>;
defm "" : Chip<72, [SM70, PTX61]>;
defm "" : Chip<75, [SM72, PTX63]>;
defm "" : Chip<80, [SM75, PTX70]>;
defm "" : Chip<86, [SM80, PTX71]>;
defm "" : Chip<87, [SM86, PTX74]>;
defm "" : Chip<88, [SM87, PTX90]>;
defm "" : Chip<89, [SM87, PTX78]>;
defm "" : Chip<90, [SM89]>;
defm "" : Chip<90, [SM90, PTX80], "a">;
defm "" : Chip<100, [SM90, PTX86]>;
defm "" : Chip<100, [SM100, PTX88], "f">;
defm "" : Chip<100, [SM100], "a">;
defm "" : Chip<101, [SM100]>;
defm "" : Chip<101, [SM101, PTX88], "f">;
defm "" : Chip<101, [SM101], "a">;
defm "" : Chip<103, [SM100, PTX88]>;
defm "" : Chip<103, [SM103], "f">;
defm "" : Chip<103, [SM103], "a">;
defm "" : Chip<110, [SM100, PTX90]>;
defm "" : Chip<110, [SM110], "f">;
defm "" : Chip<110, [SM110], "a">;
defm "" : Chip<120, [SM100, PTX87]>;
defm "" : Chip<120, [SM120, PTX88], "f">;
defm "" : Chip<120, [SM120], "a">;
defm "" : Chip<121, [SM120, PTX88]>;
defm "" : Chip<121, [SM121], "f">;
defm "" : Chip<121, [SM121], "a">;
