// Processors, their features, and conditions on those.

// What a rule or instruction can require.
class Predicate {
  // What an error message says is needed.
  string Text;
}

// A feature, which `-mattr=+NAME` turns on.
class Feature<string name, list<Feature> implies = []> : Predicate {
  let Text = name;
  list<Feature> Implies = implies;
}

// A combination of features and earlier conditions, with `all_of`, `any_of` and `none_of`.
class Condition<dag test, string text> : Predicate {
  let Text = text;
  dag Test = test;
}

// What applies only where its predicates hold. `let` or `Requires` sets them.
class Predicated {
  list<Predicate> Predicates = [];
}

// Sets the `Predicates` of the record that it is listed after.
class Requires<list<Predicate> predicates> {
  list<Predicate> Predicates = predicates;
}

// What `-mcpu=NAME` selects.
class Processor<string name, list<Feature> features> {
  string Name = name;
  list<Feature> Features = features;
}
