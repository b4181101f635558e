"""Columns in whatever container they come: lists, arrays, frames and tensors."""
