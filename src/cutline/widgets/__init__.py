"""Traits, stops, the wire format and exports. The statistics are all in `core`."""
