"""Table schemas, the manifest and publishing."""
