//! GPU back ends generated from TableGen descriptions.
