"""What a widget has beyond its plots, one module or folder each."""
