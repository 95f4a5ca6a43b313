//! Kinematic trees, the formats that describe them, and forward kinematics.
