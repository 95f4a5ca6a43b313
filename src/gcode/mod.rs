//! G-code: bytes to words to steps.
