//! The TableGen language, and a generator of compiler back ends.
