"""What notebook hosts call for: freeing old widgets, a still picture, and their quirks."""
