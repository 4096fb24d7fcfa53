"""Right answers, worked out without any of the engine's reasoning or encodings."""
