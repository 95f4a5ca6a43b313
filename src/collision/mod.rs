//! Distances between capsules.
