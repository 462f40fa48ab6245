//! Tests of the public API. One binary, so that it is linked once.
