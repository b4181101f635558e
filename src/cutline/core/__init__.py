"""The statistics. Nothing here imports a widget library."""
