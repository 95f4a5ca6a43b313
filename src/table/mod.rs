//! Rows of numbers from CSV and JSON.
